#include "vm/launcher/jdk_tools.h"
#include <unistd.h>

#define ALL_MODULES "--add-modules=ALL-DEFAULT"

typedef struct {
    const char *name, *main;
    const char *options[4];
} Tool;

static const Tool tools[] = {
    {"jar", "jdk.jartool/sun.tools.jar.Main", {}},
    {"jarsigner", "jdk.jartool/sun.security.tools.jarsigner.Main", {}},
    {"javac", "jdk.compiler/com.sun.tools.javac.Main", {ALL_MODULES}},
    {"javadoc", "jdk.javadoc/jdk.javadoc.internal.tool.Main", {ALL_MODULES}},
    {"javap", "jdk.jdeps/com.sun.tools.javap.Main", {}},
    {"jcmd", "jdk.jcmd/sun.tools.jcmd.JCmd", {}},
    {"jconsole",
     "jdk.jconsole/sun.tools.jconsole.JConsole",
     {ALL_MODULES, "--add-opens=java.base/java.io=jdk.jconsole", "-Djconsole.showOutputViewer"}},
    {"jdb", "jdk.jdi/com.sun.tools.example.debug.tty.TTY", {}},
    {"jdeprscan", "jdk.jdeps/com.sun.tools.jdeprscan.Main", {}},
    {"jdeps", "jdk.jdeps/com.sun.tools.jdeps.Main", {}},
    {"jfr", "jdk.jfr/jdk.jfr.internal.tool.Main", {}},
    {"jhsdb", "jdk.hotspot.agent/sun.jvm.hotspot.SALauncher", {}},
    {"jimage", "jdk.jlink/jdk.tools.jimage.Main", {}},
    {"jinfo", "jdk.jcmd/sun.tools.jinfo.JInfo", {}},
    {"jlink", "jdk.jlink/jdk.tools.jlink.internal.Main", {ALL_MODULES}},
    {"jmap", "jdk.jcmd/sun.tools.jmap.JMap", {}},
    {"jmod", "jdk.jlink/jdk.tools.jmod.Main", {}},
    {"jnativescan", "jdk.jdeps/com.sun.tools.jnativescan.Main", {}},
    {"jpackage", "jdk.jpackage/jdk.jpackage.main.Main", {}},
    {"jps", "jdk.jcmd/sun.tools.jps.Jps", {}},
    {"jrunscript", "java.scripting/com.sun.tools.script.shell.Main", {ALL_MODULES}},
    {"jshell", "jdk.jshell/jdk.internal.jshell.tool.JShellToolProvider", {}},
    {"jstack", "jdk.jcmd/sun.tools.jstack.JStack", {}},
    {"jstat", "jdk.jcmd/sun.tools.jstat.Jstat", {}},
    {"jstatd", "jdk.jstatd/sun.tools.jstatd.Jstatd", {}},
    {"jwebserver", "jdk.httpserver/sun.net.httpserver.simpleserver.JWebServer", {}},
    {"keytool", "java.base/sun.security.tools.keytool.Main", {}},
    {"rmiregistry", "java.rmi/sun.rmi.registry.RegistryImpl", {}},
    {"serialver", "jdk.compiler/sun.tools.serialver.SerialVer", {}},
};

static const char *vm_option_in(const char *word) {
    return strlen(word) > strlen("-J") ? after_prefix(word, "-J") : NULL;
}

/* The tools leave wildcards in a class path to their launcher. */
static const char *expand_class_path(const char *previous, const char *word) {
    const char *const joined = after_prefix(word, "--class-path=");
    if (joined) return memory_format("--class-path=%s", class_path_expand(joined));
    return word_matches("-cp -classpath --class-path", previous) ? class_path_expand(word) : word;
}

static Arguments launcher_words(const Tool *tool, const char *const *words) {
    Arguments all = {0};
    for (const char *const *option = tool->options; *option; option++) VEC_PUSH(&all, *option);
    for (const char *const *word = words; *word; word++)
        if (vm_option_in(*word)) VEC_PUSH(&all, vm_option_in(*word));
    VEC_PUSH(&all, "-m");
    VEC_PUSH(&all, tool->main);
    for (const char *const *word = words; *word; word++)
        if (!vm_option_in(*word)) VEC_PUSH(&all, expand_class_path(all.items[all.count - 1], *word));
    VEC_PUSH(&all, NULL);
    return all;
}

/* tools/thaw-link runs the tool again, and then puts Thaw in the image. It has to see all the options. */
static bool hand_over_to_linker(const char *home, const char *name, const char *const *words, Error *error) {
    const char *const tool = memory_format("%s/bin/%s", home, name), *const thaw = realpath(tool, NULL);
    if (!thaw) return error_from_errno(error, "cannot find %s", tool);
    Arguments all = {0};
    VEC_PUSH(&all, memory_format("%.*s../lib/thaw-link", (int)(basename(thaw) - thaw), thaw));
    VEC_PUSH(&all, tool);
    bool is_read = true;
    for (const char *const *word = words; is_read && *word; word++)
        if (**word == '@' && (*word)[1] && (*word)[1] != '@')
            is_read = argfile_read(*word + 1, &all, error);
        else
            VEC_PUSH(&all, *word);
    VEC_PUSH(&all, NULL);
    if (is_read && execv(all.items[0], (char *const *)all.items))
        error_from_errno(error, "cannot run %s", all.items[0]);
    free(all.items);
    return false;
}

bool jdk_tool_parse_command(Command *command, const char *name, const char *const *words, Error *error) {
    const bool makes_images = word_matches("jlink jpackage", name);
    if (makes_images && !getenv("THAW_LINKING"))
        return hand_over_to_linker(command->settings.java_home, name, words, error);
    for (const Tool *tool = tools; tool < tools + COUNT_OF(tools); tool++) {
        if (strcmp(tool->name, name) != 0) continue;
        command->is_tool = true;
        settings_set_property("application.home", command->settings.java_home);
        const char *const class_path = getenv("CLASSPATH");
        if (class_path) settings_set_property("env.class.path", class_path_expand(class_path));
        const Arguments all = launcher_words(tool, words);
        const bool parsed = command_parse(command, all.items, error);
        free(all.items);
        /* Without jmods they copy the JDK's own files, and check that none has changed. */
        if (parsed && makes_images) settings_set_property("java.home", vm_options.java_home);
        return parsed;
    }
    return error_set(error, ERR_USAGE, "Thaw does not know the JDK's tool %s", name);
}
