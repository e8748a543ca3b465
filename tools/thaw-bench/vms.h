/* The VMs that are compared: Thaw in four ways, and its peers. */
#pragma once
#include "tools/common/process.h"

typedef enum { JDK_17, JDK_21, JDK_25, JDK_COUNT } Jdk;

typedef struct {
    const char *name;
    const char *description;
    bool is_thaw;
    Jdk jdk;                    /* Of a peer. */
    const char *const *options; /* For training and for runs. NULL, or a list that ends with NULL. */
    const char *train_option;   /* The file's path is appended to these two. NULL if the VM is not trained. */
    const char *restore_option;
    const char *strict_option; /* Makes a run fail if it cannot use the file. */
} Vm;

typedef enum {
    VM_JDK17,
    VM_JDK17_CDS,
    VM_JDK17_CDS_TUNED,
    VM_JDK25_AOT,
    VM_JDK25_AOT_TUNED,
    VM_THAW_OFF,
    VM_THAW_DEFAULT,
    VM_THAW_AUTO,
    VM_THAW,
    VM_COUNT
} VmId;

extern const Vm vms[VM_COUNT];

typedef struct {
    const char *thaw;            /* The executable. */
    const char *jdks[JDK_COUNT]; /* Their home folders; NULL for one that is absent. */
    Jdk library;                 /* The one that Thaw runs on. */
    bool chosen[VM_COUNT];
    unsigned runs;
    bool per_class; /* Report what each class costs beyond those of the first job. */
} Setup;

/* Plain HotSpot of this JDK says what the VM's right output is. */
static inline Jdk vm_jdk(const Setup *setup, const Vm *vm) { return vm->is_thaw ? setup->library : vm->jdk; }

int jdk_release(Jdk jdk);
/* The full version from the `release` file in a JDK's home folder, or NULL if that is not the JDK asked for. */
char *jdk_version(Jdk jdk, const char *home);
bool jdk_is_at(Jdk jdk, const char *home);
/* The home folder of such a JDK under /usr/lib/jvm, or NULL. */
const char *jdk_find(Jdk jdk);
