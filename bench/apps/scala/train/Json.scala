package json

import scala.annotation.tailrec

enum Json:
  case Null
  case Bool(value: Boolean)
  case Num(value: BigDecimal)
  case Str(value: String)
  case Arr(items: Vector[Json])
  case Obj(fields: Map[String, Json])

  def render: String = this match
    case Null        => "null"
    case Bool(value) => value.toString
    case Num(value)  => value.toString
    case Str(value)  => s"\"$value\""
    case Arr(items)  => items.map(_.render).mkString("[", ",", "]")
    case Obj(fields) => fields.toList.sortBy(_._1).map((name, value) => s"\"$name\":${value.render}").mkString("{", ",", "}")

  @tailrec final def at(path: List[String]): Option[Json] = (this, path) match
    case (_, Nil)                                             => Some(this)
    case (Obj(fields), name :: rest) if fields.contains(name) => fields(name).at(rest)
    case _                                                    => None

trait Codec[A]:
  def write(value: A): Json
  def read(json: Json): Either[String, A]

object Codec:
  def apply[A](using codec: Codec[A]): Codec[A] = codec

  def from[A](out: A => Json)(in: PartialFunction[Json, A]): Codec[A] = new Codec[A]:
    def write(value: A) = out(value)
    def read(json: Json) = in.lift(json).toRight(s"unexpected ${json.render}")

  given Codec[Int] = from[Int](Json.Num(_)) { case Json.Num(n) if n.isValidInt => n.toInt }
  given Codec[String] = from[String](Json.Str(_)) { case Json.Str(text) => text }

  given [A: Codec]: Codec[List[A]] with
    def write(values: List[A]) = Json.Arr(values.toVector.map(Codec[A].write))
    def read(json: Json) = json match
      case Json.Arr(items) =>
        items.foldRight[Either[String, List[A]]](Right(Nil)): (item, rest) =>
          for head <- Codec[A].read(item); tail <- rest yield head :: tail
      case other => Left(s"no array: ${other.render}")

extension [A: Codec](value: A) def toJson: Json = Codec[A].write(value)
