// `each` stands for what a `for` takes out.
class String
trait Iterable[T] {
  def each(): T
  def head: T
  def last: T
  def headOption: Option[T]
  def toList: List[T]
  def foreach(action: T => Unit): Unit
  def map[R](convert: T => R): Iterable[R]
  def filter(test: T => Boolean): Iterable[T]
  def find(test: T => Boolean): Option[T]
  def exists(test: T => Boolean): Boolean
  def forall(test: T => Boolean): Boolean
}
trait Seq[T] extends Iterable[T] { def apply(index: Int): T }
class List[T](items: T*) extends Seq[T]
class Vector[T](items: T*) extends Seq[T]
class Array[T](items: T*) extends Seq[T]
class Option[T](value: T) extends Iterable[T] { def get: T; def getOrElse(other: T): T }
class Future[T] { def each(): T; def map[R](convert: T => R): Future[R]; def foreach(action: T => Unit): Unit }
