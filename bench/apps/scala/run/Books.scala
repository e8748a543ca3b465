package ledger

import java.time.LocalDate
import scala.io.Source
import scala.util.{Try, Using}

object Books:
  private val Transfer = """(\S+) (\w+) > (\w+) (\d+) (.*)""".r

  private def account(name: String) = Account(name, if name.startsWith("bank") then Kind.Asset else Kind.Expense)

  def parse(line: String): Option[Entry] = line.trim match
    case Transfer(date, from, to, amount, note) =>
      for
        day <- Try(LocalDate.parse(date)).toOption
        cents <- amount.toLongOption.map(Cents(_))
      yield Entry(day, note, List(Posting(account(from), cents.negated), Posting(account(to), cents)))
    case _ => None

  def main(args: Array[String]): Unit =
    val entries = Using.resource(Source.fromFile(args(0)))(_.getLines().flatMap(parse).toList)
    entries.foldLeft[Either[Problem, Ledger]](Right(Ledger()))((ledger, entry) => ledger.flatMap(_.post(entry))) match
      case Left(problem) => sys.error(problem.message)
      case Right(ledger) => for (name, cents) <- ledger.balances do println(s"${name.padTo(16, ' ')}${cents.text}")
