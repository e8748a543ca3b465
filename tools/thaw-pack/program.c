#include "program.h"
#include "files.h"
#include "snapshot/class_path/manifest.h"
#include "vm/launcher/packed_tool.h"
#include <err.h>
#include <sys/stat.h>
#include <unistd.h>

static void add_file(Program *program, const char *path);

static void add_links(Program *program, const char *jar, char *urls) {
    for (const char *url; (url = strtok_r(urls, " ", &urls));) {
        const char *const path = manifest_resolve_url(jar, url);
        if (access(path, F_OK)) continue; /* As the loader does. */
        if (*url == '/' || after_prefix(url, "file:/"))
            errx(2, "the manifest of %s names %s by an absolute path, which would lead out of the folder", jar, url);
        add_file(program, memory_format("%.*s", (int)(strlen(path) - (path[strlen(path) - 1] == '/')), path));
    }
}

static void add_file(Program *program, const char *path) {
    if (!program->root) program->root = path_folder(path);
    if (words_contain(&program->files, path)) return;
    VEC_PUSH(&program->files, path);
    while (!path_is_within(path_folder(path), program->root)) program->root = path_folder(program->root);
    ByteVec text = {0};
    if (jar_read_entry(path, "META-INF/MANIFEST.MF", &text, &(bool){false}, &(Error){0})) {
        const Bytes manifest = {text.items, text.count};
        add_links(program, path, manifest_class_path(manifest));
        add_links(program, path, manifest_value(manifest, "Boot-Class-Path: "));
    }
    free(text.items);
}

char *program_place(const Program *program, const char *file, const char *app) {
    const char *const rest = file + strlen(program->root);
    return path_join(app, rest + (*rest == '/'));
}

/* Adds the files of a path with colons, and gives it as the launcher needs it. The class path's loader goes by a file's
 * real place, and the module system takes a module's name from the file's own. */
static const char *move_path(Program *program, const char *list, bool resolves_names) {
    const char *moved = NULL;
    for (char *rest = memory_format("%s", list), *entry; (entry = strsep(&rest, ":"));) {
        struct stat status;
        const char *const given = *entry ? entry : ".";
        if (stat(given, &status)) err(2, "cannot find %s", given);
        const char *const path =
            resolves_names || S_ISDIR(status.st_mode) ? realpath(given, NULL) : path_in_real_folder(given);
        add_file(program, path);
        const char *const place = program_place(program, path, PACKED_APP_MARK);
        moved = moved ? memory_format("%s:%s", moved, place) : place;
    }
    return moved;
}

static const char *move_option(Program *program, const char *option) {
    const bool is_agent = word_matches("-javaagent:* -agentpath:*", option);
    const char *const before = is_agent || after_prefix(option, "-Xbootclasspath/a:")            ? strchr(option, ':')
                               : word_matches("--module-path=* --upgrade-module-path=*", option) ? strchr(option, '=')
                               : after_prefix(option, "--patch-module=") ? strchr(strchr(option, '=') + 1, '=')
                                                                         : NULL;
    if (!before) return option;
    const char *const start = before + 1, *const end = strchrnul(start, is_agent ? '=' : '\0');
    return memory_format("%.*s%s%s", (int)(start - option), option,
                         move_path(program, memory_format("%.*s", (int)(end - start), start), is_agent), end);
}

static void note_modules(Program *program, const char *option) {
    if (!word_matches("--add-modules=* --add-opens=* --add-exports=* --add-reads=* --patch-module=* "
                      "--limit-modules=* --enable-native-access=*",
                      option))
        return;
    char *rest = memory_format("%s", strchr(option, '=') + 1);
    rest[strcspn(rest, "/=")] = '\0';
    for (const char *name; (name = strsep(&rest, ","));) VEC_PUSH(&program->named_modules, name);
}

static void take_option(Program *program, const char *option) {
    if (word_matches("-Xsnapshot:compress -Xsnapshot:reproducible", option))
        return VEC_PUSH(&program->training_options, option);
    if (word_matches("-Xsnapshot* -XX:VMOptionsFile=* -XX:Flags=*", option))
        errx(2, "a packed program cannot have the option %s", option);
    note_modules(program, option);
    if (!after_prefix(option, "-Djava.class.path=")) VEC_PUSH(&program->words, move_option(program, option));
}

static void take_command(Program *program, const Command *command) {
    Words *const words = &program->words;
    words->count = program->training_options.count = program->named_modules.count = 0;
    for (size_t i = 0; i < vm_options.vm_arguments.count; i++) take_option(program, vm_options.vm_arguments.items[i]);
    if (command->splash_image)
        VEC_PUSH(words, memory_format("-splash:%s", move_path(program, command->splash_image, true)));
    if (*vm_options.class_path)
        WORDS_ADD(words, command->mode == LAUNCH_JAR ? "-jar" : "-cp", move_path(program, vm_options.class_path, true));
    if (command->mode == LAUNCH_MODULE) {
        VEC_PUSH(words, "-m");
        VEC_PUSH(&program->named_modules, options_property("jdk.module.main"));
    }
    if (command->mode != LAUNCH_JAR) VEC_PUSH(words, command->target);
    for (size_t i = 0; i < command->arguments.count; i++) VEC_PUSH(words, command->arguments.items[i]);
}

Program program_parse(const char *const *words) {
    static Command command;
    Error error;
    if (!command_parse(&command, words, &error)) errx(2, "%s", error.message);
    if (command.action != ACTION_RUN || !command.mode || command.mode == LAUNCH_SOURCE ||
        (command.mode == LAUNCH_CLASS && !*vm_options.class_path))
        errx(2, "say what to pack after the --: -jar JAR, or -cp PATH CLASS, or -p PATH -m MODULE");
    Program program = {.jdk = vm_options.java_home, .module_path = options_property("jdk.module.path")};
    /* The places depend on the root, which is known only after a first pass. */
    for (int pass = 0; pass < 2; pass++) take_command(&program, &command);
    return program;
}
