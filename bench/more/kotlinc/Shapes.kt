sealed class Shape
data class Circle(val radius: Double) : Shape()
data class Box(val width: Double, val height: Double) : Shape()

fun Shape.area() = when (this) {
    is Circle -> Math.PI * radius * radius
    is Box -> width * height
}
