package ledger

import java.time.{LocalDate, YearMonth}
import scala.collection.immutable.SortedMap

opaque type Cents = Long

object Cents:
  def apply(value: Long): Cents = value
  extension (cents: Cents)
    def negated: Cents = -cents
    def isZero: Boolean = cents == 0L
    def text: String = f"${cents / 100}%d.${(cents % 100).abs}%02d"

  given Monoid[Cents] with
    val empty = 0L
    def combine(a: Cents, b: Cents) = a + b

trait Monoid[A]:
  def empty: A
  def combine(a: A, b: A): A

extension [A](values: Iterable[A])
  def foldMap[B](f: A => B)(using monoid: Monoid[B]): B = values.foldLeft(monoid.empty)((sum, a) => monoid.combine(sum, f(a)))

enum Kind:
  case Asset, Liability, Income, Expense

final case class Account(name: String, kind: Kind)
final case class Posting(account: Account, amount: Cents)
final case class Entry(day: LocalDate, note: String, postings: List[Posting])

enum Problem(val message: String):
  case Unbalanced(by: Cents) extends Problem(s"out by ${by.text}")
  case Closed(month: YearMonth) extends Problem(s"$month is closed")

final case class Ledger(entries: Vector[Entry] = Vector.empty, closed: Set[YearMonth] = Set.empty):
  def post(entry: Entry): Either[Problem, Ledger] =
    val month = YearMonth.from(entry.day)
    entry.postings.foldMap(_.amount) match
      case _ if closed(month) => Left(Problem.Closed(month))
      case sum if !sum.isZero => Left(Problem.Unbalanced(sum))
      case _                  => Right(copy(entries = entries :+ entry))

  def balances: SortedMap[String, Cents] =
    val postings = for entry <- entries; posting <- entry.postings yield posting
    SortedMap.from(postings.groupBy(_.account.name).view.mapValues(_.foldMap(_.amount)))
