import org.mozilla.javascript.*;

/** Runs JavaScript with objects, closures, arrays and JSON, both in Rhino's interpreter and compiled to bytecode. */
public class RhinoScript {
    static final int ROUNDS = 18 * Integer.getInteger("length", 1);
    static final String SCRIPT = """
            function Town(id, seed) { this.id = id; this.x = seed % 997; this.y = seed % 613; this.roads = []; }
            Town.prototype.distanceTo = function (other) {
                var dx = this.x - other.x, dy = this.y - other.y;
                return Math.round(Math.sqrt(dx * dx + dy * dy));
            };
            function plan(seed) {
                function next() { return seed = (seed * 16807 + 11) % 2147483647; }
                var towns = [], best = {t0: 0}, open = [0];
                for (var i = 0; i < 1200; i++) towns.push(new Town(i, next()));
                towns.forEach(function (town) { for (var k = 0; k < 6; k++) town.roads.push(next() % towns.length); });
                for (var at = 0; at < open.length; at++) {
                    var from = towns[open[at]];
                    from.roads.forEach(function (id) {
                        var length = best['t' + from.id] + from.distanceTo(towns[id]), known = best['t' + id];
                        if (known === undefined || length < known) { best['t' + id] = length; open.push(id); }
                    });
                }
                var rows = Object.keys(best).map(function (key) { return {town: key.toUpperCase(), length: best[key]}; });
                rows.sort(function (a, b) { return a.length - b.length || (a.town < b.town ? -1 : 1); });
                return JSON.parse(JSON.stringify(rows)).reduce(function (sum, row) { return (sum * 31 + row.length + row.town.length) % 1000003; }, 0);
            }
            """;

    static Function compile(Context context, int optimization) {
        context.setOptimizationLevel(optimization);
        Scriptable scope = context.initStandardObjects();
        context.evaluateString(scope, SCRIPT, "plan.js", 1, null);
        return (Function) scope.get("plan", scope);
    }

    static String call(Context context, Function plan, int seed) {
        return Context.toString(plan.call(context, plan.getParentScope(), plan.getParentScope(), new Object[] {seed}));
    }

    public static void main(String[] args) {
        Context context = Context.enter();
        Function interpreted = compile(context, -1), compiled = compile(context, 9);
        for (int seed = 1; seed <= ROUNDS; seed++) System.out.println(call(context, interpreted, seed) + " " + call(context, compiled, seed));
    }
}
