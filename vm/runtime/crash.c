#include "vm/runtime/crash.h"
#include "vm/runtime/chaining.h"
#include "vm/runtime/thread_private.h"
#include <dlfcn.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#define UNW_LOCAL_ONLY
#include <libunwind.h>

enum { MAX_NATIVE_FRAMES = 64, REPORT_SECONDS = 10 };

static int reporter; /* The OS thread that writes the report. */
static sigjmp_buf abandon_section;
static void (*abort_hook)(void);

static void print_native_frame(int depth, uintptr_t pc, const char *function, uintptr_t offset) {
    Dl_info library;
    dprintf(STDERR_FILENO, "  #%-2d 0x%012lx", depth, pc);
    if (function) dprintf(STDERR_FILENO, " %s+0x%lx", function, offset);
    if (pc - (uintptr_t)space_base < (size_t)SPACE_LOADERS)
        dprintf(STDERR_FILENO, " compiled Java code");
    else if (dladdr((void *)pc, &library))
        dprintf(STDERR_FILENO, " (%s+0x%lx)", library.dli_fname, pc - (uintptr_t)library.dli_fbase);
    dprintf(STDERR_FILENO, "\n");
}

static void print_native_stack(void *context) {
    unw_cursor_t cursor;
    if (unw_init_local2(&cursor, context, UNW_INIT_SIGNAL_FRAME)) return;
    int depth = 0;
    do {
        char name[256];
        unw_word_t pc = 0, offset = 0;
        unw_get_reg(&cursor, UNW_REG_IP, &pc);
        const bool named = !unw_get_proc_name(&cursor, name, sizeof name, &offset);
        print_native_frame(depth, pc, named ? name : NULL, offset);
    } while (++depth < MAX_NATIVE_FRAMES && unw_step(&cursor) > 0);
}

static void print_java_stack(void *thread) { thread_print_stack(thread, STDERR_FILENO); }

/* The state that a section reads may be what is broken, so a fault in one ends only that section. */
static void print_section(const char *title, void (*print)(void *argument), void *argument) {
    dprintf(STDERR_FILENO, "\n%s:\n", title);
    if (sigsetjmp(abandon_section, true))
        dprintf(STDERR_FILENO, "  (unreadable from here on)\n");
    else
        print(argument);
}

static void print_report(int number, const siginfo_t *info, void *context) {
    Thread *const t = thread_current();
    dprintf(STDERR_FILENO, "\nthaw: crashed with SIG%s", sigabbrev_np(number));
    if (info->si_code > 0) dprintf(STDERR_FILENO, " at address %p", info->si_addr);
    dprintf(STDERR_FILENO, " in thread %d of process %d\n", gettid(), getpid());
    if (t && t->activity) dprintf(STDERR_FILENO, "The VM was busy with: %s\n", t->activity);
    if (t) print_section("Java stack", print_java_stack, t);
    print_section("Native stack", print_native_stack, context);
}

void crash_resume_report(void) {
    const int writer = __atomic_load_n(&reporter, __ATOMIC_RELAXED);
    if (writer && writer == gettid()) siglongjmp(abandon_section, 1);
}

void crash_set_abort_hook(void (*hook)(void)) { abort_hook = hook; }

void crash_abort(void) {
    chaining_bypass(SIGABRT, SIG_DFL);
    if (abort_hook) abort_hook();
    abort();
}

void crash_report(int number, siginfo_t *info, void *context) {
    crash_resume_report();
    if (!__sync_bool_compare_and_swap(&reporter, 0, gettid()))
        for (;;) pause();
    /* Printing can wait for a lock that the crashed code holds. */
    chaining_bypass(SIGALRM, SIG_DFL);
    alarm(REPORT_SECONDS);
    print_report(number, info, context);
    crash_abort();
}
