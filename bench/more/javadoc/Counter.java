/** Counts upwards from zero. */
public class Counter {
    /** The count so far. */
    protected int count;

    /**
     * Adds to {@link #count}.
     * @param step how much
     * @return the new count
     */
    public int add(int step) { return count += step; }
}
