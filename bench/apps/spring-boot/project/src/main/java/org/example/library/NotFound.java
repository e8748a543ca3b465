package org.example.library;

public class NotFound extends RuntimeException {
    public NotFound(String kind, long id) { super("There is no " + kind + " " + id); }
}
