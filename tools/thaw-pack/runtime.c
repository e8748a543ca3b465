#include "runtime.h"
#include "archives.h"
#include "base/space.h"
#include "base/text.h"
#include "files.h"
#include "jimage.h"
#include "scratch.h"
#include "snapshot/file/installation.h"
#include "tools/common/process.h"
#include "vm/classfile/parser.h"
#include "vm/launcher/settings.h"

static bool jdk_has(const char *module, const char *name, const char *extension) {
    const Bytes resource = jimage_find(module, name, extension);
    jimage_release(resource);
    return resource.data;
}

/* False unless the JDK has that module. */
static bool add_module(Words *modules, const char *name) {
    if (!jdk_has(name, "module-info", ".class")) return false;
    if (!words_contain(modules, name)) VEC_PUSH(modules, name);
    return true;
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

typedef struct {
    Words *modules, all_modules;
    SegmentList segments;
} Search;

/* The image has an entry for each package, which spares most names the search. */
static bool is_in_jdk_package(const char *name) {
    char *const package = memory_format("%.*s", (int)((strrchr(name, '/') ?: name) - name), name);
    for (char *at = package; *at; at++) *at = (char)dot_for_slash(*at);
    const bool exists = jdk_has("packages", package, "");
    free(package);
    return exists;
}

static void add_module_of(Search *search, const char *name) {
    if (!is_in_jdk_package(name)) return;
    /* Nothing names this provider, and few servers can be reached over TLS without it. */
    if (word_matches("java/net/* javax/net/* java/security/* javax/crypto/*", name))
        add_module(search->modules, "jdk.crypto.ec");
    for (size_t i = 0; i < search->all_modules.count; i++)
        if (jdk_has(search->all_modules.items[i], name, ".class") &&
            add_module(search->modules, search->all_modules.items[i]))
            return;
}

/* For a descriptor or a signature, in which a class is "Lname;" or "Lname<". Other text gives no name of the JDK's. */
static void add_modules_of_types(Search *search, const char *text) {
    for (const char *at = text; (at = strchr(at, 'L'));) {
        const size_t length = strcspn(++at, ";<:");
        char *const name = memory_format("%.*s", (int)length, at);
        add_module_of(search, name);
        free(name);
        at += length;
    }
}

/* A file that the parser refuses would not be loaded either. */
static void add_modules_of_class(Bytes file, void *context) {
    Search *const search = context;
    LOCAL_SYMBOLS(symbols);
    ExtentVec blocks = {0};
    Class *const cls = segment_allocate(&search->segments, sizeof *cls);
    segment_note_block(&blocks, cls, sizeof *cls);
    const ParseOptions options = {
        .segments = &search->segments, .blocks = &blocks, .symbols = &symbols, .preview = true};
    const bool is_parsed = classfile_parse(file, &options, cls, &(Error){0});
    for (uint16_t i = 1; is_parsed && i < cls->pool_count; i++) {
        if (pool_tag(cls, i) == POOL_CLASS) add_module_of(search, pool_symbol(cls, i)->text);
        if (pool_tag(cls, i) == POOL_UTF8) add_modules_of_types(search, pool_symbol(cls, i)->text);
    }
    segment_take_back(&search->segments, &blocks);
    free(blocks.items);
}

void runtime_add_referenced(Words *modules, const Program *program, const char *app) {
    add_those_of_jdk(modules, program->named_modules);
    const Words own = program->module_path ? list_module_path(program, NULL) : (Words){0};
    if (own.count) add_those_of_jdk(modules, list_module_path(program, &own));

    Error error;
    if (!space_reserve(0, &error)) stop("%s", error.message);
    Search search = {.modules = modules, .all_modules = list_modules(thaw_on(program->jdk), false)};
    archive_visit_classes(app, (ClassVisitor){add_modules_of_class, &search});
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
