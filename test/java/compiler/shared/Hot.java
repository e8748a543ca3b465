import java.util.*;

/** Runs a case until its code is hot and then on its rare paths, and prints a hash of the results and the errors. */
class Hot {
    static final int USUAL = 700, UNUSUAL = 200;

    /** `odd` is 0 until the code is hot, and then counts. */
    interface Case { Object run(int n, int odd) throws Exception; }

    static void repeat(String name, Case body) {
        long hash = 0;
        Set<String> errors = new TreeSet<>();
        for (int n = 0; n < USUAL + UNUSUAL; n++) {
            try {
                hash = hash * 31 + body.run(n, Math.max(n - USUAL, 0)).toString().hashCode();
            } catch (Exception e) {
                errors.add(e.toString());
                hash++;
            }
        }
        System.out.println(name + " " + hash + " " + errors);
    }
}
