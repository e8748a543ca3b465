package inventory

import java.time.LocalDate

enum class Unit(val symbol: String) { PIECE("pc"), KILOGRAM("kg"), LITRE("l") }

@JvmInline
value class Sku(val code: String) {
    init { require(code.isNotBlank()) { "an empty code" } }
}

data class Item(val sku: Sku, val name: String, val unit: Unit = Unit.PIECE, val reorderAt: Int = 10)

sealed interface Movement {
    val sku: Sku
    val day: LocalDate

    data class Received(override val sku: Sku, override val day: LocalDate, val amount: Int, val supplier: String?) : Movement
    data class Sold(override val sku: Sku, override val day: LocalDate, val amount: Int) : Movement
    data class Counted(override val sku: Sku, override val day: LocalDate, val found: Int) : Movement
}

class Shortage(item: Item, missing: Int) : RuntimeException("${item.name}: $missing ${item.unit.symbol} short")

class Stock(items: Iterable<Item>) {
    private val catalog = items.associateBy { it.sku }
    private val levels = mutableMapOf<Sku, Int>()
    private val listeners = mutableListOf<(Item, Int) -> kotlin.Unit>()

    operator fun get(sku: Sku): Int = levels[sku] ?: 0

    fun onLow(listener: (Item, Int) -> kotlin.Unit) = apply { listeners += listener }

    fun record(movement: Movement) {
        val item = catalog[movement.sku] ?: error("unknown ${movement.sku}")
        val level = when (movement) {
            is Movement.Received -> this[item.sku] + movement.amount
            is Movement.Sold -> this[item.sku] - movement.amount
            is Movement.Counted -> movement.found
        }
        if (level < 0) throw Shortage(item, -level)
        levels[item.sku] = level
        if (level <= item.reorderAt) listeners.forEach { it(item, level) }
    }

    val report: String
        get() = buildString {
            for ((unit, group) in catalog.values.groupBy(Item::unit).toSortedMap()) {
                appendLine(unit.name.lowercase())
                group.sortedBy { it.name }.forEach { appendLine("  ${it.name.padEnd(20)}${this@Stock[it.sku]}") }
            }
        }
}
