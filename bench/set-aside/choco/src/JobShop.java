import java.nio.file.*;
import java.util.*;
import org.chocosolver.solver.*;
import org.chocosolver.solver.search.strategy.Search;
import org.chocosolver.solver.variables.*;

/** Finds the shortest schedule. Each line of the file is a job, whose steps are MACHINE:HOURS. */
public class JobShop {
    private static final int HORIZON = 60;

    public static void main(String[] args) throws Exception {
        var model = new Model("job shop");
        var machines = new TreeMap<String, List<Task>>();
        var starts = new ArrayList<IntVar>();
        IntVar end = model.intVar("end", 0, HORIZON);
        for (String job : Files.readAllLines(Path.of(args[0]))) {
            IntVar ready = model.intVar(0);
            for (String step : job.split(" ")) {
                String[] parts = step.split(":");
                var task = new Task(model.intVar("start " + starts.size(), 0, HORIZON), Integer.parseInt(parts[1]));
                model.arithm(task.getStart(), ">=", ready).post();
                machines.computeIfAbsent(parts[0], name -> new ArrayList<>()).add(task);
                starts.add(task.getStart());
                ready = task.getEnd();
            }
            model.arithm(end, ">=", ready).post();
        }
        for (List<Task> tasks : machines.values()) {
            IntVar[] loads = tasks.stream().map(task -> model.intVar(1)).toArray(IntVar[]::new);
            model.cumulative(tasks.toArray(Task[]::new), loads, model.intVar(1)).post();
        }
        starts.add(end);
        model.getSolver().setSearch(Search.minDomLBSearch(starts.toArray(IntVar[]::new)));
        Solution best = model.getSolver().findOptimalSolution(end, Model.MINIMIZE);
        for (IntVar start : starts) System.out.println(start.getName() + " " + best.getIntVal(start));
    }
}
