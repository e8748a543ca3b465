/* What the invocation API shares with the rest of the VM: the host's hooks, and the process's end. */
#pragma once
#include "types.h"
#include <jni.h>

typedef struct {
    bool is_over;                   /* JNI_CreateJavaVM has failed or DestroyJavaVM has run. There is no second VM. */
    bool is_being_created;          /* Other threads must not find a VM that is not ready for them. */
    void (*exit_hook)(jint status); /* From the host's options, or NULL. */
} JniHost;
extern JniHost jni_host;

/* NULL unless the host has given one. jio_fprintf prints through it. */
extern jint (*jni_vfprintf_hook)(FILE *file, const char *format, va_list arguments);
JNIEXPORT int jio_fprintf(FILE *file, const char *format, ...);

/* Exits, once `t` has halted the world. The libraries' exit handlers find their thread detached, and if the VM
 * `is_destroyed` because its last thread ended, they find no VM at all. */
_Noreturn void jni_exit_process(Thread *t, int status, bool is_destroyed);
