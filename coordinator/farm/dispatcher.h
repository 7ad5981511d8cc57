// The state that dispatch.c (the course of a run), peers.c (workers' comings and goings) and
// exchange.c (their messages) share.
#pragma once

#include "coordinator/console/messages.h"
#include "coordinator/farm/dispatch.h"
#include "coordinator/farm/file_service.h"
#include "coordinator/farm/local_workers.h"
#include "coordinator/farm/pause.h"
#include "coordinator/farm/progress.h"
#include "coordinator/farm/scheduler.h"
#include "coordinator/farm/slurm.h"
#include "coordinator/merge/merger.h"
#include "proto/base/interner.h"
#include "proto/base/number.h"
#include "proto/wire/transport.h"

enum errand {
    ERRAND_LIST, // its offer
    ERRAND_READ,
    ERRAND_REDUCE,
    ERRAND_OUTDONE, // of a stage that is over
};

// A connection that has said hello.
struct peer {
    struct address address;
    size_t logged; // its index in the run log
    uint32_t site;
    bool gone, knows_work_folder;
    uint32_t spilling; // the tables that it was told to keep there
    uint64_t last_heard_us, last_step_us, steps;

    uint64_t attempt; // 0 while it is free
    enum errand errand;
    size_t task;
    uint64_t start_us, start_wall_us, bytes_read;
    unsigned owed_credits;
    struct buffer result;
};

// The workers that offer the same files. Site 0 stands for the coordinator's, which all can read.
struct site {
    const char *offer;
    size_t workers;
    uint64_t last_served_us;
    unsigned blame; // for failed listings
    bool is_being_listed, is_listed;
    struct buffer listing;
};

struct reduce_stage {
    const char *reducer;
    struct reduce_order *orders; // by task
    struct error *err;           // set once a task has failed for good
};

struct dispatcher {
    const struct dispatch_request *request;
    struct dispatch_request own_request;
    struct farm *farm;
    struct transport *transport;
    struct local_workers locals;
    struct slurm_job slurm;
    size_t wanted_locals, failed_starts;
    const char *folder, *cache_addresses[CHANNEL_COUNT];

    ARRAY(struct peer) peers;
    struct interner addresses; // an address's id is its peer's index
    size_t remote_workers, expected_workers;
    ARRAY(struct site) sites;

    struct scheduler scheduler;
    enum errand errand;    // what the scheduler's tasks are; ERRAND_LIST until all inputs are known
    struct merger *merger; // while reading
    struct reduce_stage stage;
    struct pause pause;
    struct file_service files;
    uint64_t run, attempts, bytes_done, bytes_held, inputs_abandoned;
    bool has_warned_of_cache, has_dismissed, has_closer;
    pthread_t closer; // waits for the dismissed workers, and closes the sockets

    // Stands still while the coordinator itself does, so that its pauses cost no worker its lease.
    uint64_t now_us;
    uint64_t last_tick_us, last_tending_us, last_beat_us;
    struct progress progress;
    struct arena arena;
    struct buffer scratch;
};

// peers.c
struct peer *peer_find(struct dispatcher *dispatcher, struct address address); // NULL if gone
struct peer *peer_add(struct dispatcher *dispatcher, struct address address, struct bytes name,
                      uint32_t site);
const char *peer_name(const struct dispatcher *dispatcher, const struct peer *peer);
void peer_send(struct dispatcher *dispatcher, struct peer *peer, struct message message);
void peer_assign(struct dispatcher *dispatcher, struct peer *peer);
struct buffer peer_release(struct dispatcher *dispatcher, struct peer *peer); // gives the result
void peer_lose(struct dispatcher *dispatcher, struct peer *peer, enum blame blame, const char *how);
void peer_fail_task(struct dispatcher *dispatcher, struct peer *peer, enum blame blame,
                    const char *how);
void peer_pay_credits(struct dispatcher *dispatcher, struct peer *peer);
void peers_tend(struct dispatcher *dispatcher);

// exchange.c. Waits for one message and acts on it; false if none came.
bool exchange_once(struct dispatcher *dispatcher, int timeout_ms);

// reduce_exchange.c: the same for the messages of a reduce task.
void reduce_answer_fetch(struct dispatcher *dispatcher, struct peer *peer,
                         const struct message *fetch, struct error *err);
void reduce_store(struct dispatcher *dispatcher, const struct peer *peer, struct bytes packed,
                  struct error *err);
void reduce_complete(struct dispatcher *dispatcher, struct peer *peer,
                     const struct telemetry *telemetry, struct error *err);

// The most that results on their way in may take of the coordinator's memory.
static inline uint64_t dispatcher_room(const struct dispatcher *dispatcher)
{
    return number_min(64 * MIB, dispatcher->farm->memory / 32);
}

// Complains, around the progress bar.
#define dispatcher_say(dispatcher, ...) \
    (progress_erase(&(dispatcher)->progress), complain(__VA_ARGS__))
