import scala.annotation.tailrec

case class Leg(from: Symbol, to: Symbol, minutes: Int)

object Routes {
  implicit class Network(legs: Seq[Leg]) {
    def quickest(start: Symbol): Map[Symbol, Int] = {
      @tailrec def relax(known: Map[Symbol, Int]): Map[Symbol, Int] = {
        val better = for {
          Leg(from, to, minutes) <- legs
          time <- known.get(from) if known.get(to).forall(_ > time + minutes)
        } yield to -> (time + minutes)
        if (better.isEmpty) known else relax(known + better.minBy(_._2))
      }
      relax(Map(start -> 0))
    }
  }

  lazy val times = List(Leg('port, 'mill, 7), Leg('mill, 'farm, 4), Leg('port, 'farm, 15)).quickest('port)

  def main(args: Array[String]): Unit = times foreach { case (stop, time) => println(s"${stop.name}: $time") }
}
