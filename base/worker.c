#include "base/worker.h"
#include "base/float_mode.h"
#include "base/memory.h"
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>

typedef struct {
    const char *name;
    void *(*body)(void *argument);
    void *argument;
} Task;

static void *run(void *record) {
    const Task task = *(const Task *)record;
    free(record);
    prctl(PR_SET_NAME, task.name);
    float_mode_enter_java();
    return task.body(task.argument);
}

bool worker_start(const char *name, size_t stack_size, void *(*body)(void *argument), void *argument) {
    Task *task = memory_allocate(sizeof *task);
    *task = (Task){name, body, argument};
    sigset_t blocked;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV); /* A fault must still give a crash report. */
    sigdelset(&blocked, SIGBUS);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setsigmask_np(&attributes, &blocked);
    const bool started = !pthread_create(&(pthread_t){0}, &attributes, run, task);
    pthread_attr_destroy(&attributes);
    if (!started) free(task);
    return started;
}
