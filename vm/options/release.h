/* The JDK releases that Thaw runs on, and all that it must know about how their libraries differ. No other code tests a
 * release's number: it reads a member of `vm_release`. A native that only some releases declare needs no member here,
 * as it is bound by name and descriptor. docs/internals/releases.md says how to add a release. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

#define RELEASES_IN_WORDS "17, 21 or 25"

/* How LauncherHelper tells which main method it has chosen. */
typedef enum { MAIN_IS_TRADITIONAL, MAIN_IN_TYPE_FIELD, MAIN_IN_FLAGS } MainReport;

typedef struct {
    const char *name; /* As java.specification.version has it. */
    uint16_t feature; /* The same as a number, which chooses among the versions in a multi-release jar. */
    uint16_t class_version;
    int32_t jni_version, management_version;
    bool describes_missing_fields; /* HotSpot's NoSuchFieldError has more than the name. */
    bool explains_sealing;         /* Its error for an unpermitted subclass says which rule is broken. */
    bool refuses_trailing_slash;   /* In a class's name, also before version 49. */
    bool verifies_special_owner;   /* A Methodref of invokespecial may not name an indirect superinterface either. */
    bool itables_hold_errors;      /* Its AbstractMethodError for invokeinterface is that of invokevirtual. */
    bool says_not_direct;          /* Where earlier ones call an interface indirect. */
    bool awaits_first_request;     /* A loader that is not parallel-capable gets one request for a name at a time. */
    bool reads_stack_maps_lazily;  /* It ignores what follows a StackMapTable that has no frames. */

    const char *source_launcher; /* The module and class that run a source file. */
    MainReport main_report;

    /* The class that has a thread's priority, daemon, threadStatus and stackSize; NULL if Thread itself does. */
    const char *thread_holder;
    const char *thread_task; /* The field beside those that has its Runnable. */
    bool groups_list_threads;
    bool has_virtual_threads;
    bool monitors_unmount; /* A virtual thread may leave its carrier while it holds, awaits or waits in a monitor. */
    bool waiters_contend;  /* JVMTI counts a thread in Object.wait among those that wait to enter. */

    const char *agent_failure; /* What HotSpot says that an agent's library has failed. */
    bool warns_of_late_agents;
    bool verifies_redefined_boot_classes;
    bool shows_all_as_super; /* GetClassModifiers gives ACC_SUPER for interfaces and arrays too. */

    const char *buffer_constructor; /* The descriptor of DirectByteBuffer's, for memory that is not its own. */
    bool has_security_manager;
    bool has_concurrent_gc_bean;   /* Tools that run on an earlier release warn of a collector that they do not know. */
    bool find_native_takes_method; /* ClassLoader.findNative also wants the class and name of the native method. */
    bool reflection_inflates;      /* Else it runs on method handles. */
    bool frames_hold_member_names; /* Else a StackWalker's frames are all ClassFrameInfos. */

    bool bootstraps_take_index; /* linkCallSite and linkDynamicConstant want the constant's index. */
    bool lambdas_are_numbered;  /* Host$$Lambda$7 rather than Host$$Lambda. */
    bool lambdas_mark_bridges;  /* With ACC_BRIDGE. */
    bool prepend_takes_prefix;  /* StringConcatHelper.prepend always writes two parts. */
    /* Reflection on an access mode of VarHandle is unsupported, not an unbound native. */
    bool refuses_reflected_access;
} Release;

/* The oldest until release_choose says otherwise, which the launcher does before boot. */
extern const Release *vm_release;

/* Takes the JAVA_VERSION of a JDK's `release` file. False if Thaw does not run on that. */
bool release_choose(const char *java_version);
