#include "coordinator/console/interrupt.h"

#include <unistd.h>

// Sent to the watching thread alone, to end it.
#define WAKE_UP SIGURG

static void *watch(void *context)
{
    struct interrupt *interrupt = context;
    for (siginfo_t info;;) {
        int number = sigwaitinfo(&interrupt->signals, &info);
        if (number == WAKE_UP && info.si_pid == getpid())
            return NULL;
        if (number < 0 || number == WAKE_UP)
            continue;
        interrupt_hold(interrupt);
        for (size_t i = interrupt->steps.count; i--;)
            interrupt->steps.items[i].undo(interrupt->steps.items[i].context);
        pthread_sigmask(SIG_UNBLOCK, &interrupt->signals, NULL);
        raise(number);
        // A container's first process is deaf to its own signals.
        _exit(128 + number);
    }
}

void interrupt_watch(struct interrupt *interrupt)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    *interrupt = (struct interrupt){0};
    pthread_mutex_init(&interrupt->lock, NULL);
    sigemptyset(&interrupt->signals);
    sigaddset(&interrupt->signals, WAKE_UP);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        // As under nohup.
        struct sigaction action;
        if (sigaction(endings[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&interrupt->signals, endings[i]);
    }
    pthread_sigmask(SIG_BLOCK, &interrupt->signals, NULL);
    interrupt->watching = pthread_create(&interrupt->thread, NULL, watch, interrupt) == 0;
    if (!interrupt->watching)
        pthread_sigmask(SIG_UNBLOCK, &interrupt->signals, NULL);
}

void interrupt_stop_watching(struct interrupt *interrupt)
{
    if (interrupt->watching) {
        pthread_kill(interrupt->thread, WAKE_UP);
        pthread_join(interrupt->thread, NULL);
    }
    array_free(&interrupt->steps);
    pthread_mutex_destroy(&interrupt->lock);
}

void interrupt_hold(struct interrupt *interrupt)
{
    pthread_mutex_lock(&interrupt->lock);
}

void interrupt_release(struct interrupt *interrupt)
{
    pthread_mutex_unlock(&interrupt->lock);
}

void interrupt_add_undo(struct interrupt *interrupt, void (*undo)(void *context), void *context)
{
    array_push(&interrupt->steps, (struct undo_step){undo, context});
}

void interrupt_forget_undo(struct interrupt *interrupt, const void *context)
{
    size_t kept = 0;
    for (size_t i = 0; i < interrupt->steps.count; i++)
        if (interrupt->steps.items[i].context != context)
            interrupt->steps.items[kept++] = interrupt->steps.items[i];
    interrupt->steps.count = kept;
}
