interface Action {
    Object run() throws Throwable;
}
