interface Action {
    void run() throws Throwable;
}
