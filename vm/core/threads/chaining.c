#include "vm/core/threads/chaining.h"
#include "options.h"
#include <dlfcn.h>
#include <pthread.h>

/* glibc's other name for sigaction, which libjsig does not interpose. */
int libc_sigaction(int number, const struct sigaction *action, struct sigaction *old) __asm__("__sigaction");

static struct sigaction displaced[NSIG];
static struct sigaction *(*libjsig_action)(int number);

void chaining_begin_claims(void) {
    libjsig_action = dlsym(RTLD_DEFAULT, "JVM_get_signal_action");
    if (libjsig_action) ((void (*)(void))dlsym(RTLD_DEFAULT, "JVM_begin_signal_setting"))();
}

/* From here on libjsig only records what others set for those signals. */
void chaining_end_claims(void) {
    if (libjsig_action) ((void (*)(void))dlsym(RTLD_DEFAULT, "JVM_end_signal_setting"))();
}

void chaining_install(int number, SignalHandler *handler) {
    struct sigaction old;
    if (vm_options.allow_user_signal_handlers && !libc_sigaction(number, NULL, &old) && old.sa_handler != SIG_DFL &&
        old.sa_handler != SIG_IGN)
        return;
    const struct sigaction action = {.sa_sigaction = handler,
                                     .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART};
    sigaction(number, &action, &displaced[number]);
}

bool chaining_pass_on(int number, siginfo_t *info, void *context) {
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
