import java.util.Arrays;

/** How long each round of a repeated piece of work took in one run of a VM, in order, and from where the VM was warm. */
record Rounds(double[] times) {
    private static final double TOLERANCE = 1.05;
    private static final int FEWEST_ROUNDS = 8; // Fewer would look level by chance.

    static double median(double[] values) {
        double[] sorted = values.clone();
        Arrays.sort(sorted);
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    double median(int from, int to) {
        return median(Arrays.copyOfRange(times, from, to));
    }

    /** The first round from which a quarter of the run is as fast as its last quarter. */
    int firstLevel() {
        int quarter = Math.ceilDiv(times.length, 4), first = 0;
        double last = median(times.length - quarter, times.length);
        while (median(first, first + quarter) > last * TOLERANCE) first++;
        return first;
    }

    /** A VM that still gained speed in the second half of its run may have more to gain. */
    boolean hasLevelledOff() {
        return times.length >= FEWEST_ROUNDS && firstLevel() <= times.length / 2;
    }
}
