package transit

interface Printer<T> { fun print(value: T): String }

class PlanPrinter(private val width: Int) : Printer<Plan> {
    override fun print(value: Plan) = when (value) {
        Plan.Unreachable -> "No route"
        is Plan.Found -> value.legs.withIndex().joinToString("\n", postfix = "\n${value.fare.asMoney()}") { (index, leg) ->
            "${index + 1}. ${leg.from.name.padEnd(width)} ${leg.mode.name.lowercase()} ${leg.time.toMinutes()} min"
        }
    }
}

private fun Int.asMoney() = "%d.%02d".format(this / 100, this % 100)

inline fun <T> timed(label: String, block: () -> T): T {
    val start = System.nanoTime()
    try {
        return block()
    } finally {
        System.err.println("$label: ${(System.nanoTime() - start) / 1000} us")
    }
}

fun main(args: Array<String>) {
    val stops = listOf("Mill", "Market", "Wharf", "Park", "Airport").mapIndexed { i, name -> Stop(name, 1 + i / 3) }
    val (mill, market, wharf, park, airport) = stops
    val network = Network {
        line(Mode.BUS, 7, mill, market, wharf, park)
        line(Mode.RAIL, 12, market, airport)
        line(Mode.WALK, 25, park, airport)
    }
    val ends = args.take(2).mapNotNull { name -> stops.find { it.name.equals(name, ignoreCase = true) } }
    check(ends.size == 2) { "name two of ${stops.map(Stop::name)}" }
    val plan = timed("plan") { network.plan(ends[0], ends[1]) { "--no-rail" !in args || it.mode != Mode.RAIL } }
    println(PlanPrinter(stops.maxOf { it.name.length }).print(plan))
}
