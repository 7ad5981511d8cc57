#include "coordinator/farm/pause.h"

#include "proto/base/clock.h"

enum { TENDING_INTERVAL_US = 50 * 1000 };

static void *tend_until_ended(void *context)
{
    struct pause *pause = context;
    pthread_mutex_lock(&pause->lock);
    while (pause->lasts) {
        pause->tend(pause->context);
        clock_wait(&pause->ended, &pause->lock, TENDING_INTERVAL_US);
    }
    pthread_mutex_unlock(&pause->lock);
    return NULL;
}

void pause_begin(struct pause *pause, void (*tend)(void *context), void *context)
{
    *pause = (struct pause){tend, context, .lock = PTHREAD_MUTEX_INITIALIZER,
                            .ended = PTHREAD_COND_INITIALIZER, .lasts = true};
    if (pthread_create(&pause->thread, NULL, tend_until_ended, pause) != 0)
        pause->lasts = false;
}

void pause_end(struct pause *pause)
{
    if (!pause->lasts)
        return;
    pthread_mutex_lock(&pause->lock);
    pause->lasts = false;
    pthread_cond_signal(&pause->ended);
    pthread_mutex_unlock(&pause->lock);
    pthread_join(pause->thread, NULL);
}
