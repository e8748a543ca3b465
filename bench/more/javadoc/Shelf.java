import java.util.*;

/**
 * Holds items in the order of their {@code compareTo}.
 * @param <T> the kind of item
 */
public abstract class Shelf<T extends Comparable<T>> implements Iterable<T> {
    /** Where an item is taken from. */
    public enum End { /** The least item. */ FRONT, /** The greatest. */ BACK }

    /**
     * Removes an item.
     * @param end where from
     * @return the item
     * @throws NoSuchElementException if the shelf is empty
     * @see #all()
     */
    public abstract T take(End end);

    /** @deprecated Iterate instead. */
    @Deprecated public abstract List<T> all();
}
