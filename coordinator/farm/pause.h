// Between stages the coordinator has work of its own, which may take longer than a lease. Meanwhile
// a thread answers the remote workers, or they would take it for gone.
#pragma once

#include <pthread.h>
#include <stdbool.h>

// Zero-initialise it.
struct pause {
    void (*tend)(void *context);
    void *context;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t ended;
    bool lasts;
};

// Calls `tend` now and then, until pause_end returns.
void pause_begin(struct pause *pause, void (*tend)(void *context), void *context);

// Does nothing unless one has begun.
void pause_end(struct pause *pause);
