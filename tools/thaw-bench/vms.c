#include "vms.h"
#include "base/text.h"
#include <glob.h>

static const char *const tuned[] = {"-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", NULL};
static const char *const no_snapshot[] = {"-Xsnapshot:off", NULL};

#define APP_CDS                                                                              \
    .train_option = "-XX:ArchiveClassesAtExit=", .restore_option = "-XX:SharedArchiveFile=", \
    .strict_option = "-Xshare:on"
#define AOT_CACHE \
    .train_option = "-XX:AOTCacheOutput=", .restore_option = "-XX:AOTCache=", .strict_option = "-XX:AOTMode=on"

const Vm vms[VM_COUNT] = {
    [VM_JDK17] = {"jdk17", "java 17", .jdk = JDK_17},
    [VM_JDK17_CDS] = {"jdk17-cds", "java 17, AppCDS", .jdk = JDK_17, APP_CDS},
    [VM_JDK17_CDS_TUNED] = {"jdk17-cds-tuned", "java 17, AppCDS, tuned", .jdk = JDK_17, .options = tuned, APP_CDS},
    [VM_JDK25_AOT] = {"jdk25-aot", "java 25, AOT cache", .jdk = JDK_25, AOT_CACHE},
    [VM_JDK25_AOT_TUNED] = {"jdk25-aot-tuned", "java 25, AOT cache, tuned", .jdk = JDK_25, .options = tuned, AOT_CACHE},
    [VM_THAW_OFF] = {"thaw-off", "thaw, no snapshot", .is_thaw = true, .options = no_snapshot},
    [VM_THAW_DEFAULT] = {"thaw-default", "thaw, default snapshot", .is_thaw = true},
    [VM_THAW_AUTO] = {"thaw-auto", "thaw, -Xsnapshot=FILE", .is_thaw = true,
                      .train_option = "-Xsnapshot=", .restore_option = "-Xsnapshot:restore="},
    [VM_THAW] = {"thaw", "thaw, trained snapshot", .is_thaw = true,
                 .train_option = "-Xsnapshot:write=", .restore_option = "-Xsnapshot:restore="},
};

int jdk_release(Jdk jdk) { return (const int[]){[JDK_17] = 17, [JDK_21] = 21, [JDK_25] = 25}[jdk]; }

char *jdk_version(Jdk jdk, const char *home) {
    static const char key[] = "JAVA_VERSION=\"";
    char *path = memory_format("%s/release", home);
    const Words lines = words_read(path);
    char *version = NULL;
    for (size_t i = 0; i < lines.count && !version; i++) {
        if (!text_starts_with(lines.items[i], key)) continue;
        const char *value = lines.items[i] + strlen(key);
        if (strtol(value, NULL, 10) == jdk_release(jdk)) version = strndup(value, strcspn(value, "\""));
    }
    free(lines.items), free(path);
    return version;
}

bool jdk_is_at(Jdk jdk, const char *home) {
    char *version = jdk_version(jdk, home);
    const bool found = version != NULL;
    free(version);
    return found;
}

const char *jdk_find(Jdk jdk) {
    glob_t homes = {0};
    glob("/usr/lib/jvm/*", 0, NULL, &homes);
    const char *found = NULL;
    for (size_t i = 0; i < homes.gl_pathc && !found; i++)
        if (jdk_is_at(jdk, homes.gl_pathv[i])) found = realpath(homes.gl_pathv[i], NULL);
    globfree(&homes);
    return found;
}
