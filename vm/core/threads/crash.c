#include "vm/core/threads/crash.h"
#include "base/owned_files.h"
#include "base/text.h"
#include "options.h"
#include "process.h"
#include "vm/core/threads/thread_private.h"
#include "vm/options/on_error.h"
#include <dlfcn.h>
#include <setjmp.h>
#include <signal.h>
#define UNW_LOCAL_ONLY
#include <libunwind.h>

enum { MAX_NATIVE_FRAMES = 64, REPORT_SECONDS = 10 };

static int reporter; /* The OS thread that writes the report. */
static int output = STDERR_FILENO;
static sigjmp_buf abandon_section;
static volatile bool is_in_section;
static void (*abort_hook)(void);

static void print_native_frame(int depth, uintptr_t pc, const char *function, uintptr_t offset) {
    Dl_info library;
    text_print(output, "  #%-2d 0x%012lx", depth, pc);
    if (function) text_print(output, " %s+0x%lx", function, offset);
    if (pc - (uintptr_t)space_base < (size_t)SPACE_LOADERS)
        text_print(output, " compiled Java code");
    else if (dladdr((void *)pc, &library))
        text_print(output, " (%s+0x%lx)", library.dli_fname, pc - (uintptr_t)library.dli_fbase);
    text_print(output, "\n");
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

static void print_java_stack(void *thread) { thread_print_stack(thread, output); }

/* The state that a section reads may be what is broken, so a fault in one ends only that section. */
static void print_section(const char *title, void (*print)(void *argument), void *argument) {
    text_print(output, "\n%s:\n", title);
    is_in_section = true;
    if (sigsetjmp(abandon_section, true))
        text_print(output, "  (unreadable from here on)\n");
    else
        print(argument);
    is_in_section = false;
}

static void print_report(int number, const siginfo_t *info, void *context) {
    Thread *const t = thread_current();
    text_print(output, "\nthaw: crashed with SIG%s", sigabbrev_np(number));
    if (info->si_code > 0) text_print(output, " at address %p", info->si_addr);
    text_print(output, " in thread %d of process %d\n", gettid(), getpid());
    if (t && t->activity) text_print(output, "The VM was busy with: %s\n", t->activity);
    if (t) print_section("Java stack", print_java_stack, t);
    print_section("Native stack", print_native_stack, context);
}

static _Noreturn void abort_at_once(__attribute__((unused)) int number) {
    owned_files_remove();
    if (vm_options.no_core_dump) _exit(EXIT_FAILURE);
    chaining_bypass(SIGABRT, SIG_DFL);
    abort();
}

void crash_resume_report(void) {
    const int writer = __atomic_load_n(&reporter, __ATOMIC_RELAXED);
    if (!writer || writer != gettid()) return;
    if (is_in_section) siglongjmp(abandon_section, 1);
    abort_at_once(SIGABRT);
}

void crash_set_abort_hook(void (*hook)(void)) { abort_hook = hook; }

void crash_abort(void) {
    if (abort_hook) abort_hook();
    abort_at_once(SIGABRT);
}

void crash_report(int number, siginfo_t *info, void *context) {
    crash_resume_report();
    if (!__sync_bool_compare_and_swap(&reporter, 0, gettid()))
        for (;;) pause();
    /* Printing can wait for a lock that the crashed code holds. */
    chaining_bypass(SIGALRM, abort_at_once);
    alarm(REPORT_SECONDS);
    print_report(number, info, context);
    if ((output = on_error_open_file()) >= 0) print_report(number, info, context);
    alarm(0); /* A command may be a debugger. */
    on_error_run("OnError", vm_options.crash_commands);
    crash_abort();
}
