/* thaw-pack makes one folder that runs a Java program from a snapshot. docs/pack.md is its manual.
 *
 * The folder is a run-time image with Thaw for its VM, and with the parts that vm/launcher/packed_tool.h names. It is
 * built in a scratch folder, and gets its name only when it has passed its check. */
#include "base/text.h"
#include "files.h"
#include "oci.h"
#include "order.h"
#include "runtime.h"
#include "scratch.h"
#include "snapshot/file/installation.h"
#include "tools/common/process.h"
#include "vm/launcher/packed_layout.h"
#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <sys/stat.h>
#include <unistd.h>

/* Has the digest of all else in the folder, by which a later run knows that replacing it loses nothing. */
#define SEAL "/launch/digest"
/* The compiler asks the C library what the processor has, so this gives stored code that any x86-64 runs. */
#define OLDEST_PROCESSOR "GLIBC_TUNABLES=glibc.cpu.hwcaps=-POPCNT,-LZCNT,-BMI1,-BMI2,-FMA,-AVX"

static Order order;

static PRINTF_LIKE(1) void say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}

static double megabytes(const char *path) { return (double)tree_size(path) / 1e6; }

static void move(const char *from, const char *to) {
    if (rename(from, to)) stop("cannot move %s to %s: %m", from, to);
}

static char *seal_of(const char *folder) { return memory_format("%016" PRIx64, tree_digest(folder, SEAL)); }

static bool count_file(__attribute__((unused)) const FTSENT *file, const char *name, void *count) {
    ++*(size_t *)count;
    return !*name;
}

static void check_folder_is_replaceable(const char *folder) {
    size_t count = 0;
    tree_walk(folder, false, count_file, &count);
    if (count == 1) return;
    const Words seal = words_read(memory_format("%s" SEAL, folder));
    if (!seal.count) stop("%s exists, and thaw-pack did not make it; choose another --output", folder);
    if (strcmp(seal.items[0], seal_of(folder)) != 0)
        stop("%s has been changed since thaw-pack made it; remove it, or choose another --output", folder);
}

static void check_destinations(void) {
    struct stat status;
    if (!lstat(order.output, &status)) {
        if (!S_ISDIR(status.st_mode)) stop("%s exists, and is no folder; choose another --output", order.output);
        check_folder_is_replaceable(order.output);
    }
    if (order.oci && !lstat(order.oci, &status) && !(S_ISREG(status.st_mode) && oci_is_own(order.oci)))
        stop("%s exists, and thaw-pack did not make it; choose another --oci", order.oci);
}

/* A folder on the class path may hold what is being made. */
static void copy_program(const char *app) {
    Words skipped = {0};
    words_append(&skipped, scratch_folders());
    WORDS_ADD(&skipped, order.output, order.oci);
    folder_make(app);
    for (size_t i = 0; i < order.program.files.count; i++) {
        const char *const file = order.program.files.items[i];
        tree_copy(file, program_place(&order.program, file, app), &skipped);
    }
    for (size_t i = 0; i < order.included.count; i++) {
        const char *const file = order.included.items[i], *const place = path_join(app, basename(file));
        if (!access(place, F_OK)) stop("cannot include %s: the program has a file of that name", file);
        tree_copy(file, place, &skipped);
    }
    free(skipped.items);
}

static void write_quoted(FILE *file, const Words *words) {
    for (size_t i = 0; i < words->count; i++) {
        fputc('"', file);
        for (const char *at = words->items[i]; *at; at++) {
            if (strchr("\"\\\n\r", *at)) fputc('\\', file);
            fputc(*at == '\n' ? 'n' : *at == '\r' ? 'r' : *at, file);
        }
        fputs("\"\n", file);
    }
}

/* From now on the tool's name, in a command, starts the launcher in `folder` with these further options. */
static void set_launcher(const char *folder, Words options) {
    const char *const path = memory_format(PACKED_ARGUMENTS, folder, order.name);
    FILE *const file = file_create(path);
    write_quoted(file, &options);
    write_quoted(file, &order.program.words);
    file_finish(file, path);
    free(options.items);
    const char *const link = path_join(scratch_path("path"), order.name);
    unlink(link);
    link_make(memory_format("%s/bin/%s", folder, order.name), link);
}

static int run_command(const char *command, const char *variable) {
    Words words = {0};
    WORDS_ADD(&words, "env", memory_format("PATH=%s:%s", scratch_path("path"), getenv("PATH") ?: "/usr/bin:/bin"),
              variable);
    WORDS_ADD(&words, "/bin/sh", "-c", command);
    return scratch_run(words);
}

/* `lacking` has the modules that the command used on the whole JDK, and that it has not been given now. */
static void require_success(const char *kind, const char *command, int status, const Words *lacking) {
    if (!status) return;
    scratch_show_output();
    if (lacking && lacking->count)
        say("On the whole JDK it used modules that --modules leaves out: %s",
            text_join(lacking->items, lacking->count));
    stop("the %s command failed with status %d: %s", kind, status, command);
}

static void require_file(const char *path, const char *command, const char *what) {
    if (!access(path, F_OK)) return;
    scratch_show_output();
    stop("the training command %s: %s", what, command);
}

/* Only a run shows what reflection and services load. The launcher gets a folder of links for that. A JVM that the
 * program starts from there must not have a default snapshot made for that folder in the user's cache. */
static Words try_on_whole_jdk(const char *app) {
    static const char *const parts[] = {"lib", "conf", "release"};
    const char *const trial = scratch_path("trial"), *const log = scratch_path("used");
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        link_make(path_join(order.program.jdk, parts[i]), path_join(trial, parts[i]));
    link_make(app, memory_format(PACKED_APP, trial));
    link_make(path_join(installation_folder(), "bin/thaw"), memory_format("%s/bin/%s", trial, order.name));
    link_make(order.name, path_join(trial, "bin/java"));
    Words options = {0}, used = {0};
    WORDS_ADD(&options, "-Xsnapshot:off", memory_format("-Xmodules:log=%s", log));
    set_launcher(trial, options);
    for (size_t i = 0; i < order.trainings.count; i++) {
        const char *const command = order.trainings.items[i];
        say("Trying: %s", command);
        require_success("training", command, run_command(command, "THAW_OPTIONS=-Xsnapshot:off"), NULL);
        require_file(log, command, memory_format("did not run %s, or killed it", order.name));
        runtime_add_used(&used, log);
        unlink(log);
    }
    return used;
}

/* Gives those of `used` that the image lacks. */
static Words link_runtime(const char *folder, const char *app, const Words *used) {
    if (!order.has_all_modules) {
        say("Looking for the modules that the classes need");
        for (size_t i = 0; i < used->count; i++) runtime_add_modules(&order.modules, used->items[i]);
        runtime_add_referenced(&order.modules, &order.program, app);
    }
    say("Linking the run-time image");
    const Words linked = runtime_link(&order.modules, order.program.jdk, folder);
    say("    %s", text_join(linked.items, linked.count));
    Words lacking = {0};
    for (size_t i = 0; i < used->count; i++)
        if (!words_contain(&linked, used->items[i])) VEC_PUSH(&lacking, used->items[i]);
    return lacking;
}

/* Each run starts from the snapshot of those before it, and adds to it. */
static void train(const char *folder, const Words *lacking) {
    const char *const snapshot = memory_format(PACKED_SNAPSHOT, folder, order.name);
    Words options = {0};
    VEC_PUSH(&options, memory_format("-Xsnapshot:write=%s", snapshot));
    words_append(&options, &order.program.training_options);
    if (!words_contain(&options, "-Xsnapshot:reproducible")) VEC_PUSH(&options, "-Xsnapshot:profile");
    if (!order.keeps_private) VEC_PUSH(&options, "-Xsnapshot:public");
    set_launcher(folder, options);
    for (size_t i = 0; i < order.trainings.count; i++) {
        const char *const command = order.trainings.items[i];
        say("Training: %s", command);
        require_success("training", command, run_command(command, OLDEST_PROCESSOR), lacking);
        require_file(snapshot, command, "left no snapshot");
    }
}

static void check(const char *folder, const Words *lacking) {
    Words options = {0}, launcher = {0};
    WORDS_ADD(&options, "--dry-run", memory_format("-Xsnapshot:restore=" PACKED_SNAPSHOT, folder, order.name));
    set_launcher(folder, options);
    tree_share(folder);
    VEC_PUSH(&launcher, memory_format("%s/bin/%s", folder, order.name));
    scratch_run_step("starting from the snapshot", launcher);
    set_launcher(folder, (Words){0});
    for (size_t i = 0; i < order.checks.count; i++) {
        say("Checking: %s", order.checks.items[i]);
        require_success("check", order.checks.items[i], run_command(order.checks.items[i], NULL), lacking);
    }
}

static void seal(const char *folder) {
    const char *const path = memory_format("%s" SEAL, folder), *const digest = seal_of(folder);
    FILE *const file = file_create(path);
    fprintf(file, "%s\n", digest);
    file_finish(file, path);
    tree_share(path);
}

/* Gives the finished folder. It is checked in another place than it was trained in. */
static const char *build(void) {
    const char *const app = scratch_path("app"), *const trained = scratch_path("trained");
    const char *const folder = scratch_path("moved");
    copy_program(app);
    say("Copied the program: %.1f MB", megabytes(app));
    const uint64_t digest = tree_digest(app, NULL);
    const Words used = try_on_whole_jdk(app), lacking = link_runtime(trained, app, &used);
    move(app, memory_format(PACKED_APP, trained));
    link_make("thaw", memory_format("%s/bin/%s", trained, order.name));
    tree_share(trained);
    train(trained, &lacking);
    link_make(basename(memory_format(PACKED_SNAPSHOT, trained, order.name)),
              memory_format(PACKED_JAVA_SNAPSHOT, trained));
    move(trained, folder);
    check(folder, &lacking);
    if (digest != tree_digest(memory_format(PACKED_APP, folder), NULL))
        stop("the program has written to its own folder, which its users may be unable to do");
    seal(folder);
    return folder;
}

/* The old folder goes with the scratch folder. */
static void publish(const char *folder, const char *image) {
    check_destinations();
    process_stop_if_interrupted();
    const char *const old = scratch_path("old");
    if (rename(order.output, old) && errno != ENOENT) stop("cannot replace %s: %m", order.output);
    const bool has_folder = !rename(folder, order.output);
    if (has_folder && (!image || !rename(image, order.oci))) return;
    const int cause = errno;
    if (has_folder) rename(order.output, folder);
    rename(old, order.output);
    stop("cannot write %s: %s", has_folder ? order.oci : order.output, strerror(cause));
}

int main(int argc, char **argv) {
    order = order_parse(argc, argv);
    check_destinations();
    scratch_set_up(order.output);
    const char *const image = order.oci ? path_join(scratch_folder_beside(order.oci), "image") : NULL;
    const char *const folder = build();
    if (image) {
        say("Writing the container image");
        oci_write(image, folder, order.name, order.reference);
    }
    publish(folder, image);
    say("Packed %s/bin/%s: %.1f MB, of which the snapshot has %.1f", order.output, order.name, megabytes(order.output),
        megabytes(memory_format(PACKED_SNAPSHOT, order.output, order.name)));
    if (image) say("Packed %s as %s: %.1f MB", order.oci, order.reference, megabytes(order.oci));
    return EXIT_SUCCESS;
}
