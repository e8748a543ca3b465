class Deep {
    /** A Throwable that was made below this many further frames. */
    static Throwable below(int depth) {
        return depth == 0 ? new Throwable() : below(depth - 1);
    }
}
