/* The C library's fork runs every library's atfork handlers and takes its own locks, any of which may be held by a
 * thread that the stopped world keeps waiting. So the copy is made by the bare system call, with only the VM's own
 * allocator locked.
 *
 * A lock that a thread in native code held at that instant stays locked in the copy for ever. So the copy first tries
 * the locks that it will need. If it gets stuck, it ends, and the VM forks again. Should it get stuck later, on a lock
 * that it rarely needs, a watchdog ends it. */
#include "snapshot/write/fork.h"
#include "base/allocator.h"
#include "base/clock.h"
#include "base/float_mode.h"
#include "base/memory.h"
#include "process.h"
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    KEPT_FILE = STDERR_FILENO + 1,
    MOST_ATTEMPTS = 60,
    /* Later attempts get longer, as the copy may only be short of processor time. */
    FIRST_PROBE_MICROS = 5000,
    PROBE_MICROS_PER_ATTEMPT = 1000,
    PROBE_STACK_SIZE = 256 * 1024,
    UNCACHED_BLOCK_SIZE = 48 * 1024, /* Allocators serve smaller ones from a cache of the thread's, with no lock. */
    DEATH_CHECK_MILLIS = 5,
    MOST_IDLE_SECONDS = 5,
};

typedef enum { STAGE_STARTING, STAGE_PROBING, STAGE_WORKING, STAGE_SUCCEEDED } Stage;

/* Shared between the VM and its copy. */
typedef struct {
    sem_t is_working;
    Stage stage;
    Error error;
} Outcome;

typedef struct {
    const ForkedJob *job;
    bool is_detached, has_world;
    int kept_file; /* If it is detached. */
    pid_t vm, child;
    int status; /* As waitpid gives it. */
    int attempt;
    Outcome *outcome;
} Copy;

/* What follows runs in the copy. */

static Outcome *own_outcome;

static _Noreturn void end_early(const char *cause) {
    error_set(&own_outcome->error, ERR_PROCESS_LOST, "the writing process ended early: %s", cause);
    _exit(EXIT_FAILURE);
}

static void on_fault(int number) { end_early(sigdescr_np(number)); }

static void on_alarm(__attribute__((unused)) int number) {
    static int64_t last_cpu_time;
    static int idle_seconds;
    const int64_t cpu_time = clock_nanos(CLOCK_PROCESS_CPUTIME_ID);
    idle_seconds = cpu_time - last_cpu_time < NANOS_PER_MILLI ? idle_seconds + 1 : 0;
    last_cpu_time = cpu_time;
    if (own_outcome->stage == STAGE_PROBING || idle_seconds == MOST_IDLE_SECONDS)
        end_early("it needs a lock that another thread held at the fork");
    alarm(1);
}

/* The copy starts with every signal blocked. */
static void take_signal(int number, sighandler_t handler) {
    chaining_bypass(number, handler);
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}

static void die_quietly(void) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS};
    for (size_t i = 0; i < COUNT_OF(faults); i++) take_signal(faults[i], on_fault);
    take_signal(SIGALRM, on_alarm);
    fatal_divert(end_early);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

/* A connection or a pipe that the program closes must close. */
static void close_files(const Copy *copy) {
    if (copy->is_detached) dup2(copy->kept_file, KEPT_FILE);
    closefrom(KEPT_FILE + copy->is_detached);
    for (int stream = STDIN_FILENO; stream <= (copy->job->keeps_stderr ? STDOUT_FILENO : STDERR_FILENO); stream++) {
        close(stream);
        open("/dev/null", O_RDWR);
    }
}

/* If memory runs out, the kernel must choose the copy and not the program. */
static void volunteer_for_oom_killer(void) {
    FILE *score = fopen("/proc/self/oom_score_adj", "we");
    if (!score) return;
    fputs("1000", score);
    fclose(score);
}

static void *use_allocator(__attribute__((unused)) void *argument) {
    void *volatile block = process_malloc(UNCACHED_BLOCK_SIZE);
    free(block);
    return NULL;
}

/* Those of the process's malloc, of the list of streams, and of thread stacks and thread-local storage. */
static void probe_locks(int attempt) {
    own_outcome->stage = STAGE_PROBING;
    setitimer(
        ITIMER_REAL,
        &(struct itimerval){.it_value.tv_usec = FIRST_PROBE_MICROS + (suseconds_t)attempt * PROBE_MICROS_PER_ATTEMPT},
        NULL);
    use_allocator(NULL);
    volunteer_for_oom_killer();
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, PROBE_STACK_SIZE);
    if (!pthread_create(&thread, &attributes, use_allocator, NULL)) pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    alarm(0);
    own_outcome->stage = STAGE_WORKING;
}

/* The signal is one that the last steps of a write can hold off. */
static void end_with(pid_t vm) {
    take_signal(SIGPWR, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGPWR);
    if (getppid() != vm) _exit(EXIT_FAILURE);
}

/* A second fork leaves a host with no child to reap. From there on the process can be ended like any other. */
static void detach(void) {
    setsid();
    const pid_t orphan = _Fork();
    if (orphan < 0) end_early(strerrordesc_np(errno));
    if (orphan) _exit(EXIT_SUCCESS);
    for (int number = 1; number < NSIG; number++) take_signal(number, number == SIGXFSZ ? SIG_IGN : SIG_DFL);
    die_quietly();
}

static _Noreturn void run_copy(const Copy *copy) {
    allocator_after_fork_in_child();
    own_outcome = copy->outcome;
    float_mode_enter_java();
    die_quietly();
    alarm(1);
    os_stack_grow(); /* The handler that would do it on demand is gone. */
    close_files(copy);
    probe_locks(copy->attempt);
    if (copy->is_detached)
        detach();
    else
        end_with(copy->vm);
    sem_post(&own_outcome->is_working);
    if (copy->has_world) alarm(1); /* Any other job may be waiting for a process of its own. */
    if (copy->job->work(copy->job->argument, &own_outcome->error)) own_outcome->stage = STAGE_SUCCEEDED;
    _exit(EXIT_SUCCESS);
}

/* What follows runs in the VM. */

/* With no exit signal, only __WALL finds the child. User-mode emulators know no such child. */
static pid_t clone_process(void) {
    const pid_t child = (pid_t)syscall(SYS_clone, 0, NULL, NULL, NULL, NULL);
    return child < 0 && errno == EINVAL ? _Fork() : child;
}

static bool has_ended(pid_t child) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT | __WALL) || info.si_pid;
}

static void await_working_or_ended(const Copy *copy) {
    struct timespec until;
    do {
        const Deadline deadline = deadline_after_millis(DEATH_CHECK_MILLIS);
        until = (struct timespec){deadline / NANOS_PER_SECOND, deadline % NANOS_PER_SECOND};
    } while (sem_clockwait(&copy->outcome->is_working, CLOCK_MONOTONIC, &until) && !has_ended(copy->child));
}

static bool start(Thread *t, Copy *copy, Error *error) {
    *copy->outcome = (Outcome){.stage = STAGE_STARTING};
    sem_init(&copy->outcome->is_working, true, 0);
    sigset_t all, before;
    sigfillset(&all);
    if (t) world_stop(t);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    allocator_before_fork();
    copy->child = clone_process();
    if (!copy->child) run_copy(copy);
    if (copy->child < 0) error_set(error, ERR_PROCESS_LOST, "cannot start the writing process: %m");
    allocator_after_fork_in_parent();
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (copy->child > 0) await_working_or_ended(copy);
    if (t) world_resume(t);
    return copy->child > 0;
}

static void wait_for_end(void *context) {
    Copy *copy = context;
    while (waitpid(copy->child, &copy->status, __WALL) < 0 && errno == EINTR) continue;
}

static bool await(Thread *t, Copy *copy, Error *error) {
    copy->status = 0;
    thread_run_blocked(t, wait_for_end, copy);
    const int status = copy->status;
    const Outcome *outcome = copy->outcome;
    if (copy->is_detached ? outcome->stage >= STAGE_WORKING && !status : outcome->stage == STAGE_SUCCEEDED) return true;
    if (outcome->error.kind) return error_set(error, outcome->error.kind, "%s", outcome->error.message);
    return error_set(error, ERR_PROCESS_LOST, "the writing process ended early: %s",
                     WIFSIGNALED(status) ? sigdescr_np(WTERMSIG(status)) : "no cause is known");
}

static bool run(Thread *t, Copy copy, Error *error) {
    copy.outcome = mmap(NULL, sizeof *copy.outcome, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (copy.outcome == MAP_FAILED) return error_set(error, ERR_PROCESS_LOST, "cannot start the writing process: %m");
    copy.vm = getpid();
    copy.has_world = t;
    bool succeeded;
    do {
        copy.attempt++;
        succeeded = start(t, &copy, error) && await(t, &copy, error);
    } while (copy.outcome->stage == STAGE_PROBING && copy.attempt < MOST_ATTEMPTS);
    munmap(copy.outcome, sizeof *copy.outcome);
    return succeeded;
}

bool fork_and_run(Thread *t, const ForkedJob *job, Error *error) { return run(t, (Copy){.job = job}, error); }

bool fork_and_detach(Thread *t, const ForkedJob *job, int kept_file, Error *error) {
    return run(t, (Copy){.job = job, .is_detached = true, .kept_file = kept_file}, error);
}
