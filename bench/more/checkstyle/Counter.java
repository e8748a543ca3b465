/** Counts. */
public class Counter {
    int Count;
    public void add() { Count++; }
}
