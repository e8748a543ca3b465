package inventory

import java.io.File
import java.time.LocalDate

fun interface Check<in T> { fun problem(value: T): String? }

object Checks {
    val notInFuture = Check<Movement> { if (it.day > LocalDate.of(2030, 1, 1)) "dated ${it.day}" else null }
    val all: List<Check<Movement>> by lazy { listOf(notInFuture) }
}

inline fun <reified T : Movement> Sequence<Movement>.total(amount: (T) -> Int): Int = filterIsInstance<T>().sumOf(amount)

private fun String.toMovement(): Movement? {
    val (kind, code, date, amount) = split(',').map(String::trim).takeIf { it.size >= 4 } ?: return null
    val sku = Sku(code)
    val day = LocalDate.parse(date)
    return when (kind) {
        "in" -> Movement.Received(sku, day, amount.toInt(), supplier = null)
        "out" -> Movement.Sold(sku, day, amount.toInt())
        else -> amount.toIntOrNull()?.let { Movement.Counted(sku, day, it) }
    }
}

fun movements(file: File): Sequence<Movement> = sequence {
    for (line in file.readLines()) if (!line.startsWith("#")) yield(line.toMovement() ?: continue)
}

fun main(args: Array<String>) {
    val stock = Stock(listOf(Item(Sku("A1"), "Flour", Unit.KILOGRAM), Item(Sku("B2"), "Tins")))
        .onLow { item, level -> println("${item.name} is down to $level") }
    val all = movements(File(args.first()))
    for (movement in all.filter { m -> Checks.all.none { it.problem(m) != null } }) {
        try {
            stock.record(movement)
        } catch (e: Shortage) {
            System.err.println(e.message)
        }
    }
    println(stock.report + "Sold: " + all.total<Movement.Sold> { it.amount })
}
