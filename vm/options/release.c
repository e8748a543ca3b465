#include "vm/options/release.h"
#include "base/check.h"
#include <string.h>

static const Release releases[] = {
    {
        .name = "17",
        .feature = 17,
        .class_version = 61,
        .jni_version = 10 << 16,
        .management_version = 0x20030000,
        .source_launcher = "jdk.compiler/com.sun.tools.javac.launcher.Main",
        .main_report = MAIN_IS_TRADITIONAL,
        .thread_task = "target",
        .groups_list_threads = true,
        .waiters_contend = true,
        .agent_failure = "to init",
        .buffer_constructor = "(JI)V",
        .has_security_manager = true,
        .frames_hold_member_names = true,
        .reflection_inflates = true,
        .awaits_first_request = true,
        .bootstraps_take_index = true,
        .lambdas_are_numbered = true,
    },
    {
        .name = "21",
        .feature = 21,
        .class_version = 65,
        .jni_version = 21 << 16,
        .management_version = 0x20040000,
        .describes_missing_fields = true,
        .refuses_trailing_slash = true,
        .has_concurrent_gc_bean = true,
        .source_launcher = "jdk.compiler/com.sun.tools.javac.launcher.Main",
        .main_report = MAIN_IN_TYPE_FIELD,
        .waiters_contend = true,
        .thread_holder = "java/lang/Thread$FieldHolder",
        .thread_task = "task",
        .has_virtual_threads = true,
        .agent_failure = "Agent_OnLoad",
        .warns_of_late_agents = true,
        .buffer_constructor = "(JJ)V",
        .has_security_manager = true,
        .frames_hold_member_names = true,
    },
    {
        .name = "25",
        .feature = 25,
        .class_version = 69,
        .jni_version = 24 << 16,
        .management_version = 0x20040000,
        .describes_missing_fields = true,
        .refuses_trailing_slash = true,
        .has_concurrent_gc_bean = true,
        .source_launcher = "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher",
        .main_report = MAIN_IN_FLAGS,
        .thread_holder = "java/lang/Thread$FieldHolder",
        .thread_task = "task",
        .has_virtual_threads = true,
        .monitors_unmount = true,
        .agent_failure = "Agent_OnLoad",
        .warns_of_late_agents = true,
        .buffer_constructor = "(JJ)V",
        .verifies_redefined_boot_classes = true,
        .shows_all_as_super = true,
        .explains_sealing = true,
        .verifies_special_owner = true,
        .itables_hold_errors = true,
        .says_not_direct = true,
        .reads_stack_maps_lazily = true,
        .find_native_takes_method = true,
        .lambdas_mark_bridges = true,
        .prepend_takes_prefix = true,
        .refuses_reflected_access = true,
    },
};

const Release *vm_release = releases;

bool release_choose(const char *java_version) {
    const size_t length = strcspn(java_version, ".-+");
    for (const Release *release = releases; release < releases + COUNT_OF(releases); release++) {
        if (strlen(release->name) != length || strncmp(release->name, java_version, length) != 0) continue;
        vm_release = release;
        return true;
    }
    return false;
}
