// All perf recordings of a build, as one tree of stacks for each event.
#pragma once

#include "proto/base/interner.h"
#include "proto/model/table.h"

// For input.options: the reader gives TABLE_SAMPLES, as a compiler wants them, in place of this.
enum { PERF_OPTION_AS_SAMPLE_PROFILE = 1 };

#define FRAME_NONE UINT32_MAX

// Texts are ids in the table's strings. Only the frames of the sampled address itself have a file
// and a line; their callers' are empty and 0.
struct frame_key {
    uint32_t parent; // FRAME_NONE for an event, whose name stands in `function`
    uint32_t function, file, line, binary;
    uint32_t inlined; // 1 if it is, into its parent
};

struct recorded_frame {
    struct frame_key key;
    // Of the stacks that end here. A period is how many events a sample stands for.
    uint64_t samples, period;
};

// Zero-initialise it.
struct recording_table {
    struct interner strings;
    ARRAY(struct recorded_frame) frames; // a parent comes before its children
    struct hash_index index;             // until finished
};

extern const struct table_type recording_table_type;

uint32_t recording_add_frame(struct recording_table *table, struct frame_key key);
void recording_table_free(struct recording_table *table);

static inline struct bytes recording_text(const struct recording_table *table, uint32_t id)
{
    return interner_get(&table->strings, id);
}

bool recording_has_lines(const struct recording_table *table);

// Whether its samples are spread evenly over the time that the program ran.
bool event_is_time(struct bytes name);

struct recorded_event {
    struct bytes name;
    uint32_t root; // its frame
    uint64_t samples, period;
};

// The one to rank by comes first: time before all else, and then the one with most samples.
void recorded_events_sort(struct recorded_event *events, size_t count);

struct recorded_events {
    ARRAY(struct recorded_event) all; // in that order
    uint32_t *roots;                  // by frame
};

struct recorded_events recording_events(const struct recording_table *table);
void recorded_events_free(struct recorded_events *events);
// A period as a number of the event's average samples. Where periods are equal, those are the
// samples themselves.
uint64_t event_weigh(const struct recorded_event *event, uint64_t period);
