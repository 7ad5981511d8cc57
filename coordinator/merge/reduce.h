// What the stages that run on workers have in common: the means to run them, and the names of all
// that passes between them. docs/scaling.md has the course of a run.
#pragma once

#include "proto/model/parcel.h"

// What a parcel holds.
enum port {
    PORT_SEGMENT, // as a reader gave it
    PORT_FOLDERS, // of those segments' inputs
    PORT_SURVEY,
    PORT_BLOCKS,
    PORT_PIECES, // segments for one partition
    PORT_IMAGE,  // a partition, merged and in order
    PORT_NOTES,
    PORT_ANSWERS,
    PORT_CONCLUSION, // stands for a meeting's answers
    PORT_GLOSSES,

    // News, from the coordinator to all partitions.
    NEWS_TOPICS,
    NEWS_SETTINGS,
    NEWS_LISTING,
    NEWS_HAS_CRATES,
    NEWS_CRATE_ROOTS,
    NEWS_CENSUS,
    NEWS_WANTS, // what the coordinator's other tables need of the remarks
    NEWS_HEAT,
    NEWS_PROJECT_ROOT,
    NEWS_HAS_OBJECTS,
    NEWS_HAS_DEMANGLER,
    NEWS_SITE,

    // Letters, from the partitions to the coordinator.
    LETTER_CRATE_SURVEY,
    LETTER_CRATE_DOUBTS,
    LETTER_NAMES,
    LETTER_STARTS,
    LETTER_HOMES,
    LETTER_SNAPSHOT,
    LETTER_MISSES,
    LETTER_QUOTES,
    LETTER_EMITTED,
    LETTER_CATALOG,
    LETTER_PLAN,
    LETTER_FUNCTIONS,
    LETTER_LEADERS,
    LETTER_SLICES,

    // Ranking the misses.
    PORT_MISS_GROUPS,
    // The HTML report's own stages.
    PORT_ROWS, // regrouped by place
    PORT_FILE,
    PORT_ORDER_DIGEST,
    PORT_FILE_DIGEST,
    PORT_HOTTEST,
    // Abridging builds for a comparison.
    PORT_STORED_PARTITION,
    PORT_WANTS,
    PORT_DAMAGE,
    // Merging the other tables (shards.h).
    PORT_ORIGINS,
    PORT_KEPT,
    PORT_BRIEF,
    // Comparing (shares.h).
    PORT_CALLEES,
    PORT_SINGLES,
    PORT_MOVED,
    PORT_WINDOW,
    PORT_ROSTER_HEAD,
    PORT_ROSTER_FUNCTIONS,
    PORT_OLD_FRAMES,
    PORT_NEW_FRAMES,
    PORT_OUTLINES,
    PORT_CHANGES,
    PORT_KEYS,
};

// What a note on the board is about. Most are keyed by a function or a place too.
enum note {
    NOTE_CENSUS,
    NOTE_HOMES,
    NOTE_NAME_OF_HASH,
    NOTE_HEAT,
    NOTE_FUNCTION_HEAT,
    NOTE_LINE_HEAT,
    NOTE_LOOP_EXTENT,
    NOTE_TRIAGE,
    NOTE_CALLS,
    NOTE_WALKS_A_TREE,
    NOTE_DEFINED,
    NOTE_CALLEE_AT_PLACE,
    NOTE_LOOP_AT_PLACE,
    NOTE_FIRST_LINES,
    NOTE_HOLDER,
    NOTE_MISSED_LOAD,
    NOTE_STANDING_CALLS,
    NOTE_LIBRARY_CALLS,
    NOTE_UNSEEN_CALLS,
    NOTE_FATES,
    NOTE_COUNTS,
    NOTE_TOPIC_COUNTS,
    NOTE_HAS_PAGE,
    NOTE_OBJECT_FUNCTION,
    NOTE_CRATE_OF_LINE,
    NOTE_COMPILES,
    NOTE_GIANT_FIGURES,
};

// At least, so that the workers finish together.
enum { REDUCE_TASKS_PER_WORKER = 2 };

// The coordinator's way to have tasks run.
struct reduce_farm {
    // False, with the depot's error set, if any fails for good.
    bool (*run)(const struct reduce_farm *farm, const char *reducer, struct reduce_order *orders,
                size_t count);
    // Frees the room of these parcels, and of all that were stored with them.
    void (*drop)(const struct reduce_farm *farm, const struct parcels *parcels);
    // What the coordinator stores from now on is not stored with anything earlier.
    void (*fence)(const struct reduce_farm *farm);
    void *context;
    const struct depot *depot;
    size_t workers;
    uint64_t memory; // for each
    bool cached;     // so that small tasks pay: less is done again
    unsigned grain;  // see blocks.h
};

// How many of a build's rows one task should have. Some rows take a hundred times the memory of
// others, so there is a limit on its input's bytes too. Both are powers of two, so that they stay
// the same from night to night.
uint64_t reduce_rows_per_task(const struct reduce_farm *farm, uint64_t rows, unsigned grain);
uint64_t reduce_bytes_per_task(const struct reduce_farm *farm, unsigned grain);

// Cuts a row of items into tasks of half the limit or more. Their hashes choose where, so that the
// cuts after a changed item soon fall where they did before. Set `limit` and zero the rest.
struct task_cutter {
    uint64_t limit, size;
    bool begun;
};

// Takes the next item, and says whether it is a task's first.
bool task_cutter_begins(struct task_cutter *cutter, uint64_t hash, uint64_t size);

uint64_t parcels_size(const struct parcels *parcels);

// Those at one port, for the caller to free.
struct parcels parcels_at(const struct parcels *parcels, enum port port);

// Appends the orders' outputs, in turn.
void parcels_add_outputs(struct parcels *parcels, const struct reduce_order *orders, size_t count);

// Hands each output at the port to the order that its key names. There its key is 0, since the
// same task may have another number tomorrow.
void reduce_route(const struct reduce_order *from, size_t from_count, enum port port,
                  struct reduce_order *to, size_t to_count);

// The same for one task's, which get `sender` as their key.
void reduce_route_from(const struct parcels *outputs, uint32_t sender, enum port port,
                       struct reduce_order *to, size_t to_count);

// Moves the inputs of the orders after `first` to that one, up to `end` or as long as they fit.
// Returns the first that was not moved.
size_t reduce_orders_join(struct reduce_order *orders, size_t first, size_t end,
                          uint64_t most_bytes);

// The content of the task's parcel at this port, in `content`. It is empty if there is none.
struct cursor reduction_open(const struct reduction *task, uint32_t port, struct buffer *content);

// Stores each buffer that is not empty, with its index as the key, and frees them all. The parcels
// are added to `stored`, unless that is NULL.
void depot_store_each(const struct depot *depot, enum port port, struct buffer *buffers,
                      size_t count, struct parcels *stored);

// Drops the outputs of all orders, or just frees the orders.
void reduce_orders_drop(const struct reduce_farm *farm, const struct reduce_order *orders,
                        size_t count);
void reduce_orders_free(struct reduce_order *orders, size_t count);
