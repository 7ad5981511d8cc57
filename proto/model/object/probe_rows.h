// What became of the probes of a table's counted bodies: sums by function, where they were inlined,
// and which were copied. It is the same whether the table holds its probes or its shards do.
#pragma once

#include "proto/model/object/object_shards.h"
#include "proto/model/object/probe_table.h"

struct probed_function {
    uint64_t guid;
    uint64_t first; // the file and the frame that first have it
    uint64_t probes, distinct, calls, inlined_copies, duplicated;
};

// Each goes by `weight`, the largest first, and then by the table's order.
enum probe_ranking {
    RANKING_TREES,      // each frame of the bodies that have several; by the body's probes
    RANKING_DUPLICATES, // each probe that one inline context has several of; by their number
    PROBE_RANKING_COUNT
};

// Of a shard's runs. A file's rows are all in one, so those of a tree stay together.
#define PROBE_ORDER "Nn"

// The key of one more run, which has a function's GUID and a probe's index for each distinct probe.
enum { RUN_OF_INDEXES = PROBE_RANKING_COUNT };

struct probe_row {
    uint64_t weight, file, guid;
    uint64_t probes, own_probes, call_index, depth; // of a frame
    uint64_t index, discriminator, type;            // of a probe
    // For a probe, `depth` times: a GUID of 8 bytes, from the root on, and the index of its call.
    struct bytes callers;
};

// Zero-initialise it.
struct probe_tally {
    struct id_map guids;
    struct id_map indexes; // of the distinct probes: a function, and the probe's index
    ARRAY(struct probed_function) functions; // by id in `guids`

    ARRAY(struct ranked_probes) members[PROBE_RANKING_COUNT];
    uint64_t row_counts[MOST_RANKINGS];
};

// Files come in the table's order, and `number` is this one's place there.
void probe_tally_add_file(struct probe_tally *tally, const struct probe_file *file,
                          uint32_t number);
void probe_tally_free(struct probe_tally *tally);

// For a shard: stores its runs and its summary.
void probe_tally_store(const struct probe_tally *tally, const struct depot *depot);
void probe_tally_add_summary(struct probe_tally *tally, struct cursor *c);

// Once all summaries are added.
void probe_tally_count_distinct(struct probe_tally *tally, const struct object_shards *shards);

// Of a finished table.
struct probe_rows *probe_rows_open(const struct probe_table *table, enum probe_ranking ranking);
void probe_rows_close(struct probe_rows *rows);
uint64_t probe_rows_count(const struct probe_table *table, enum probe_ranking ranking);

// Valid until the next call. NULL at the end, after which it must not be called.
const struct probe_row *probe_rows_next(struct probe_rows *rows);
