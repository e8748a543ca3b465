/* A fault is settled in its handler. For the signals that Java handles, and SIGQUIT, the handler only counts its
 * signal, and the dispatcher does the rest. */
#include "vm/core/threads/signals.h"
#include "options.h"
#include "vm/core/hooks.h"
#include "vm/core/objects/string.h"
#include "vm/core/threads/call.h"
#include "vm/core/threads/crash.h"
#include "vm/core/threads/mapping_fault.h"
#include "vm/core/threads/native.h"
#include "vm/core/threads/os_stack.h"
#include "vm/core/threads/thread_private.h"
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>

/* Signal chaining shares signals with the rest of the process: with handlers that were installed before the VM's, and,
 * if the JDK's libjsig.so is loaded, with those that libraries install later. */

typedef void SignalHandler(int number, siginfo_t *info, void *context);

/* glibc's other name for sigaction, which libjsig does not interpose. */
int libc_sigaction(int number, const struct sigaction *action, struct sigaction *old) __asm__("__sigaction");

static struct sigaction displaced[NSIG];
static struct sigaction *(*libjsig_action)(int number);

/* Signals that are installed before the claims end stay the VM's under libjsig, which allows one such period. */
static void chaining_begin_claims(void) {
    libjsig_action = dlsym(RTLD_DEFAULT, "JVM_get_signal_action");
    if (libjsig_action) ((void (*)(void))dlsym(RTLD_DEFAULT, "JVM_begin_signal_setting"))();
}

/* From here on libjsig only records what others set for those signals. */
static void chaining_end_claims(void) {
    if (libjsig_action) ((void (*)(void))dlsym(RTLD_DEFAULT, "JVM_end_signal_setting"))();
}

/* Remembers the handler that it displaces. With -XX:+AllowUserSignalHandlers another's handler stays. */
static void chaining_install(int number, SignalHandler *handler) {
    struct sigaction old;
    if (vm_options.allow_user_signal_handlers && !libc_sigaction(number, NULL, &old) && old.sa_handler != SIG_DFL &&
        old.sa_handler != SIG_IGN)
        return;
    const struct sigaction action = {.sa_sigaction = handler,
                                     .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART};
    sigaction(number, &action, &displaced[number]);
}

/* Runs the displaced handler, with its flags and mask. False if there is none. Ignoring counts as handling, but not for
 * a fault, which would only come again. */
static bool chaining_pass_on(int number, siginfo_t *info, void *context) {
    struct sigaction *const current = (libjsig_action ? libjsig_action(number) : NULL) ?: &displaced[number];
    struct sigaction action = *current;
    if (action.sa_handler == SIG_DFL || vm_options.no_signal_chaining) return false;
    if (action.sa_handler == SIG_IGN) return !info || info->si_code <= 0;
    if (action.sa_flags & SA_RESETHAND) current->sa_handler = SIG_DFL;
    if (!(action.sa_flags & SA_NODEFER)) sigaddset(&action.sa_mask, number);
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, &action.sa_mask, &before);
    if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(number, info, context);
    else
        action.sa_handler(number);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return true;
}

void chaining_bypass(int number, sighandler_t handler) {
    libc_sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART | SA_ONSTACK}, NULL);
}

enum { HANDLER_JAVA = 2 }; /* Signal.handle0 counts -1, 0 and 1 as SIG_ERR, SIG_DFL and SIG_IGN do. */

static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE};
static const char dispatcher_name[] = "Signal Dispatcher";
static uint32_t pending[NSIG];
static uint32_t arrivals; /* A futex. */
static bool thread_offered, java_is_up;

static void announce(void) {
    __atomic_add_fetch(&arrivals, 1, __ATOMIC_SEQ_CST);
    futex_wake(&arrivals, 1);
}

static void on_signal(int number) {
    const int saved_errno = errno;
    __atomic_add_fetch(&pending[number], 1, __ATOMIC_SEQ_CST);
    announce();
    errno = saved_errno;
}

bool signals_claim(int number, siginfo_t *info, void *context) {
    const bool is_fault = info && context && info->si_code > 0;
    if (number == SIGSEGV && is_fault &&
        (vm_hooks.handle_code_fault(info->si_addr, context) || os_stack_absorb_fault(info->si_addr)))
        return true;
    if (number == SIGBUS && is_fault && info->si_code == BUS_ADRERR && mapping_fault_absorb(info->si_addr, context))
        return true;
    /* The failed write tells of these two. Unlike SIG_IGN, a handler is not inherited by child processes. */
    return chaining_pass_on(number, info, context) || number == SIGPIPE || number == SIGXFSZ;
}

static void on_shared_signal(int number, siginfo_t *info, void *context) {
    const int saved_errno = errno;
    if (number != SIGPIPE && number != SIGXFSZ) crash_resume_report();
    if (!signals_claim(number, info, context)) crash_report(number, info, context);
    errno = saved_errno;
}

/* Gives the old handler, or SIG_ERR. */
static sighandler_t set_handler(int number, sighandler_t handler) {
    struct sigaction old;
    const struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    return sigaction(number, &action, &old) ? SIG_ERR : old.sa_handler;
}

/* An abort gets a report, unless the process has its own use for it. */
static void report_aborts(void) {
    struct sigaction old;
    sigaction(SIGABRT,
              &(struct sigaction){.sa_sigaction = crash_report, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER},
              &old);
    if (old.sa_handler != SIG_DFL) sigaction(SIGABRT, &old, NULL);
}

void signals_install(void) {
    chaining_begin_claims();
    for (size_t i = 0; i < COUNT_OF(faults); i++) chaining_install(faults[i], on_shared_signal);
    chaining_install(SIGPIPE, on_shared_signal);
    chaining_install(SIGXFSZ, on_shared_signal);
    chaining_end_claims();
    report_aborts();
    if (!vm_options.reduce_signal_usage) set_handler(SIGQUIT, on_signal);
}

static bool starts_shutdown(int number) { return number == SIGHUP || number == SIGINT || number == SIGTERM; }

void signals_unblock(sigset_t *before) {
    sigset_t needed;
    sigemptyset(&needed);
    for (size_t i = 0; i < COUNT_OF(faults); i++) sigaddset(&needed, faults[i]);
    for (int number = 1; number <= SIGTERM && !vm_options.reduce_signal_usage; number++)
        if (starts_shutdown(number)) sigaddset(&needed, number);
    pthread_sigmask(SIG_UNBLOCK, &needed, before);
}

/* One thread is enough for SIGQUIT, and the others pass their masks on to child processes. */
static void unblock_requests(void) {
    sigset_t requests;
    sigemptyset(&requests);
    if (!vm_options.reduce_signal_usage) sigaddset(&requests, SIGQUIT);
    pthread_sigmask(SIG_UNBLOCK, &requests, NULL);
}

/* The caller is not running. */
static int await_signal(void) {
    for (;;) {
        const uint32_t seen = __atomic_load_n(&arrivals, __ATOMIC_SEQ_CST);
        for (int number = 1; number < NSIG && __atomic_load_n(&java_is_up, __ATOMIC_SEQ_CST); number++) {
            if (!__atomic_load_n(&pending[number], __ATOMIC_SEQ_CST)) continue;
            __atomic_sub_fetch(&pending[number], 1, __ATOMIC_SEQ_CST);
            return number;
        }
        futex_wait(&arrivals, seen, DEADLINE_NEVER);
    }
}

static void dispatch(Thread *t, int number) {
    if (number == SIGQUIT)
        vm_hooks.answer_quit(t);
    else if (!call_direct(t, KNOWN_METHOD(t, "jdk/internal/misc/Signal", "dispatch", "(I)V"), ARGS({.i = number}),
                          NULL))
        exception_describe(t);
}

static _Noreturn void dispatch_for_ever(Thread *t) {
    unblock_requests();
    for (;;) {
        thread_block(t);
        const int number = await_signal();
        thread_unblock(t);
        const RootScope scope = scope_open(t);
        dispatch(t, number);
        scope_close(t, scope);
    }
}

void signals_offer_thread(void) { thread_offered = true; }

void signals_serve(void) {
    unblock_requests();
    for (;;) {
        const int number = await_signal();
        Thread *const t = thread_attach_service(dispatcher_name);
        if (t) {
            dispatch(t, number);
            dispatch_for_ever(t);
        }
        /* The heap is too full for Java to handle it. The process can still be ended. */
        if (number != SIGQUIT && set_handler(number, SIG_DFL) != SIG_ERR) raise(number);
    }
}

bool signals_start_dispatcher(Thread *t) {
    __atomic_store_n(&java_is_up, true, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&arrivals, __ATOMIC_SEQ_CST)) announce();
    return thread_offered || thread_start_service(t, dispatcher_name, dispatch_for_ever);
}

NATIVE(find_signal, "jdk/internal/misc/Signal.findSignal0") {
    if (!args[0].ref) return throw_null_pointer(t);
    char *const name = string_to_utf8(args[0].ref);
    result->i = !strcmp(name, "IO") ? SIGIO : !strcmp(name, "CLD") ? SIGCLD : -1; /* Second names of POLL and CHLD. */
    for (int number = 1; number < SIGRTMIN; number++)
        if (sigabbrev_np(number) && !strcmp(sigabbrev_np(number), name)) result->i = number;
    free(name);
    return true;
}

static bool is_refused(int number) {
    return number == SIGQUIT || number == SIGSEGV || number == SIGFPE || number == SIGILL ||
           (starts_shutdown(number) && vm_options.reduce_signal_usage);
}

/* Whoever started the process (nohup, say) may have ruled out that a signal ends it. */
static bool stays_ignored(int number) {
    struct sigaction old;
    return starts_shutdown(number) && !sigaction(number, NULL, &old) && old.sa_handler == SIG_IGN;
}

NATIVE(handle_signal, "jdk/internal/misc/Signal.handle0") {
    const int number = args[0].i;
    const sighandler_t handler = args[1].j == HANDLER_JAVA ? on_signal : (sighandler_t)args[1].j;
    const sighandler_t old = is_refused(number)      ? SIG_ERR
                             : stays_ignored(number) ? SIG_IGN
                                                     : set_handler(number, handler);
    result->j = old == on_signal ? HANDLER_JAVA : (int64_t)old;
    return true;
}

NATIVE(raise_signal, "jdk/internal/misc/Signal.raise0") {
    const int number = args[0].i;
    if (!vm_options.reduce_signal_usage || !(starts_shutdown(number) || number == SIGQUIT)) raise(number);
    return true;
}
