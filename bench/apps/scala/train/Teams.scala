package json

opaque type Score = Int

object Score:
  inline def apply(points: Int): Score = points max 0
  extension (score: Score) def points: Int = score

final case class Team(name: String, scores: List[Int] = Nil):
  lazy val best: Option[Score] = scores.maxOption.map(Score(_))

object Team:
  given Codec[Team] with
    def write(team: Team) = Json.Obj(Map("name" -> team.name.toJson, "scores" -> team.scores.toJson))
    def read(json: Json) =
      def field[A: Codec](name: String) = json.at(List(name)).toRight(s"no $name").flatMap(Codec[A].read)
      for
        name <- field[String]("name")
        scores <- field[List[Int]]("scores")
      yield Team(name, scores)

@main def teams(names: String*): Unit =
  val all = names.zipWithIndex.map((name, i) => Team(name, (1 to 3).map(_ * i).toList)).toList
  var total = 0
  for team <- all if team.scores.nonEmpty do total += team.scores.sum
  try println(f"${all.toJson.render} $total%5d ${Codec[List[Team]].read(all.toJson).isRight}")
  catch case e: ArithmeticException => Console.err.println(e.getMessage)
