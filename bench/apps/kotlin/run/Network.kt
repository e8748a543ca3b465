package transit

import java.time.Duration
import java.util.PriorityQueue

enum class Mode(val fare: Int) { WALK(0), BUS(180), TRAM(220), RAIL(450) }

data class Stop(val name: String, val zone: Int = 1)

data class Leg(val from: Stop, val to: Stop, val mode: Mode, val time: Duration)

sealed class Plan {
    data class Found(val legs: List<Leg>) : Plan() {
        val time: Duration get() = legs.fold(Duration.ZERO) { sum, leg -> sum + leg.time }
        val fare by lazy { legs.map { it.mode }.distinct().sumOf(Mode::fare) }
    }

    data object Unreachable : Plan()
}

class Network private constructor(private val legs: Map<Stop, List<Leg>>) {
    fun plan(from: Stop, to: Stop, allowed: (Leg) -> Boolean = { true }): Plan {
        val queue = PriorityQueue<Plan.Found>(compareBy { it.time })
        val settled = hashSetOf<Stop>()
        queue += Plan.Found(emptyList())
        while (queue.isNotEmpty()) {
            val best = queue.poll()
            val here = best.legs.lastOrNull()?.to ?: from
            if (here == to) return best
            if (!settled.add(here)) continue
            legs[here].orEmpty().filter(allowed).mapTo(queue) { best.copy(legs = best.legs + it) }
        }
        return Plan.Unreachable
    }

    class Builder {
        private val legs = mutableListOf<Leg>()

        fun line(mode: Mode, minutes: Long, vararg stops: Stop) {
            for ((a, b) in stops.asList().zipWithNext()) {
                legs += Leg(a, b, mode, Duration.ofMinutes(minutes))
                legs += Leg(b, a, mode, Duration.ofMinutes(minutes))
            }
        }

        internal fun legsByStop() = legs.groupBy { it.from }
    }

    companion object {
        operator fun invoke(describe: Builder.() -> Unit) = Network(Builder().apply(describe).legsByStop())
    }
}
