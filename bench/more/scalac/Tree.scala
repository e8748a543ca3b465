sealed trait Tree[+A] {
  def fold[B](empty: B)(node: (B, A, B) => B): B = this match {
    case Leaf => empty
    case Node(left, value, right) => node(left.fold(empty)(node), value, right.fold(empty)(node))
  }
}
case object Leaf extends Tree[Nothing]
case class Node[A](left: Tree[A], value: A, right: Tree[A]) extends Tree[A]
