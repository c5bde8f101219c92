#include "base/interrupt.h"

#include <signal.h>
#include <sys/signalfd.h>

/* A signal that the caller had us ignore, as nohup does, would become pending if blocked. */
static sigset_t interrupts(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&set, numbers[i]);
    }
    return set;
}

void interrupts_defer(void)
{
    const sigset_t set = interrupts();
    pthread_sigmask(SIG_BLOCK, &set, NULL);
}

void interrupts_deliver(void)
{
    const sigset_t set = interrupts();
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}

bool interrupt_is_pending(void)
{
    sigset_t pending;
    sigpending(&pending);
    return sigismember(&pending, SIGINT) || sigismember(&pending, SIGTERM) ||
           sigismember(&pending, SIGHUP);
}

bool interrupt_check(Error *error)
{
    return !interrupt_is_pending() || FAIL(error, STATUS_UNABLE, "interrupted");
}

int interrupt_open(void)
{
    const sigset_t set = interrupts();
    return signalfd(-1, &set, SFD_CLOEXEC);
}
