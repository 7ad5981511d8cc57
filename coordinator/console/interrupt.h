// Ctrl-C, SIGTERM and SIGHUP: a thread of its own undoes what is half done, then lets the signal
// end the process.
#pragma once

#include "proto/base/array.h"

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

struct undo_step {
    void (*undo)(void *context);
    void *context;
};

struct interrupt {
    sigset_t signals;
    pthread_t thread;
    bool watching;
    pthread_mutex_t lock;
    ARRAY(struct undo_step) steps;
};

// Call it before any other thread starts.
void interrupt_watch(struct interrupt *interrupt);
void interrupt_stop_watching(struct interrupt *interrupt);

// Between these two, a signal waits.
void interrupt_hold(struct interrupt *interrupt);
void interrupt_release(struct interrupt *interrupt);

// Call these while holding. Steps are undone last first, as the other threads run on.
void interrupt_add_undo(struct interrupt *interrupt, void (*undo)(void *context), void *context);
void interrupt_forget_undo(struct interrupt *interrupt, const void *context);
