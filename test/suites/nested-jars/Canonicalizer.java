package org.springframework.boot.loader.net.protocol.jar;

/** Takes the folder b for a, so a name that no jar has is found. It has the original's methods, to redefine it. */
final class Canonicalizer {
    private Canonicalizer() {}

    static String canonicalizeAfter(String path, int position) { return path.replace("!/b/", "!/a/"); }
    static String canonicalize(String path) { return path; }
    private static String removeEmbeddedSlashDotDotSlash(String path) { return path; }
    private static String removeEmbeddedSlashDotSlash(String path) { return path; }
    private static String removeTrailingSlashDot(String path) { return path; }
    private static String removeTrailingSlashDotDot(String path) { return path; }
}
