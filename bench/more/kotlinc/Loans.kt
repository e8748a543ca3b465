data class Loan(val reader: String, val title: String, val daysLate: Int? = null)

class Desk(private val loans: List<Loan>) {
    val fines by lazy { loans.groupBy(Loan::reader).mapValues { (_, own) -> own.sumBy { 20 * (it.daysLate ?: 0) } } }

    fun reminders() = sequence {
        for ((reader, cents) in fines) if (cents > 0) yield("$reader owes $cents cents")
    }
}

fun main() = Desk(listOf(Loan("Ada", "Emma", 3), Loan("Bo", "Ulysses"))).reminders().forEach(::println)
