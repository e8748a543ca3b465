#include "runtime.h"
#include "archives.h"
#include "base/text.h"
#include "files.h"
#include "jimage.h"
#include "scratch.h"
#include "snapshot/file/installation.h"
#include "tools/common/process.h"

/* False unless the JDK has that module. */
static bool add_module(Words *modules, const char *name) {
    const Bytes descriptor = jimage_find(name, "module-info", ".class");
    if (descriptor.data && !words_contain(modules, name)) VEC_PUSH(modules, name);
    jimage_release(descriptor);
    return descriptor.data;
}

void runtime_add_modules(Words *modules, const char *list) {
    for (char *rest = memory_format("%s", list), *name; (name = strsep(&rest, ","));)
        if (!add_module(modules, name)) stop("the JDK has no module '%s'", name);
}

static char *join_with_commas(const Words *names) {
    char *const list = text_join(names->items, names->count);
    for (char *space = list; (space = strchr(space, ' '));) *space = ',';
    return list;
}

/* Any other snapshot option could write to the user's cache. */
static Words thaw_on(const char *jdk) {
    Words words = {0};
    WORDS_ADD(&words, "env", memory_format("JAVA_HOME=%s", jdk), path_join(installation_folder(), "bin/thaw"),
              "-Xsnapshot:off", "-XX:-UsePerfData", "-Duser.language=en");
    return words;
}

/* The names that --list-modules prints: all, or only those that are not the JDK's, which have their URL beside them. */
static Words list_modules(Words words, bool only_own) {
    VEC_PUSH(&words, "--list-modules");
    scratch_run_step("resolving the modules", words);
    const Words lines = scratch_output();
    Words names = {0};
    for (size_t i = 0; i < lines.count; i++)
        if (!only_own || strstr(lines.items[i], " file:"))
            VEC_PUSH(&names, memory_format("%.*s", (int)strcspn(lines.items[i], "@ "), lines.items[i]));
    return names;
}

static Words list_module_path(const Program *program, const Words *roots) {
    Words words = thaw_on(program->jdk);
    WORDS_ADD(&words, "--module-path", program->module_path);
    if (roots) WORDS_ADD(&words, "--limit-modules", join_with_commas(roots));
    return list_modules(words, !roots);
}

static void add_those_of_jdk(Words *modules, Words names) {
    for (size_t i = 0; i < names.count; i++) add_module(modules, names.items[i]);
}

/* A line is "PACKAGE -> PACKAGE MODULE", with words before an internal package's module, and that in parentheses. */
static void add_dependence(Words *modules, const char *line) {
    static const char *const cryptography[] = {" -> java.net ", " -> java.net.", " -> javax.net", " -> java.security ",
                                               " -> javax.crypto"};
    if (*line != ' ') return;
    const char *const last = strrchr(line, ' ') + 1, *const name = last + (*last == '(');
    add_module(modules, memory_format("%.*s", (int)strcspn(name, ")"), name));
    /* Nothing names this provider, and few servers can be reached over TLS without it. */
    for (size_t i = 0; i < COUNT_OF(cryptography); i++)
        if (strstr(line, cryptography[i])) add_module(modules, "jdk.crypto.ec");
}

void runtime_add_referenced(Words *modules, const Program *program, const char *app) {
    add_those_of_jdk(modules, program->named_modules);
    const Words own = program->module_path ? list_module_path(program, NULL) : (Words){0};
    if (own.count) add_those_of_jdk(modules, list_module_path(program, &own));

    const char *const classes = scratch_path("classes.jar");
    archive_gather_classes(app, classes);
    Words words = thaw_on(program->jdk);
    WORDS_ADD(&words, "-m", "jdk.jdeps/com.sun.tools.jdeps.Main", "-verbose:package", classes);
    scratch_run_step("jdeps", words);
    const Words lines = scratch_output();
    for (size_t i = 0; i < lines.count; i++) add_dependence(modules, lines.items[i]);
}

/* Asking for any locale loads the providers of jdk.localedata. It is large, and needed only if they have the answer. */
void runtime_add_used(Words *modules, const char *log) {
    const Words lines = words_read(log);
    for (size_t i = 0; i < lines.count; i++) {
        const char *const line = lines.items[i];
        if (!text_starts_with(line, "jdk.localedata/") || !text_ends_with(line, "/provider"))
            add_module(modules, memory_format("%.*s", (int)strcspn(line, "/"), line));
    }
}

Words runtime_link(const Words *modules, const char *jdk, const char *image) {
    Words jlink = thaw_on(jdk), replace = {0};
    WORDS_ADD(&jlink, "-m", "jdk.jlink/jdk.tools.jlink.internal.Main", "--no-header-files", "--no-man-pages",
              "--strip-native-commands", "--add-modules", join_with_commas(modules), "--output", image);
    scratch_run_step("jlink", jlink);
    WORDS_ADD(&replace, path_join(installation_folder(), "lib/thaw-link"), "--bare", image);
    scratch_run_step("putting Thaw in the image", replace);
    return list_modules(thaw_on(image), false);
}
