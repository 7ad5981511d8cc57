// One instrumentation profile, parsed and not yet added to its group's sum, so that a damaged file
// adds nothing. Also what the parsers of its three forms share.
#pragma once

#include "proto/model/profile/instr_set.h"
#include "worker/object/counter_map.h"

// The names in one raw profile's list. Runs of one program all have the same list, so it is
// unpacked and hashed once for a group.
struct instr_name_list {
    struct id_map guids;
    ARRAY(uint32_t) names; // by id in `guids`
};

struct instr_name_lists {
    struct interner packed;
    ARRAY(struct instr_name_list) lists; // by id in `packed`
};

struct first_call {
    uint64_t time, guid;
};

struct instr_file {
    struct job *job;
    struct counter_maps *programs;
    struct profile_names *names;
    struct instr_name_lists *name_lists;
    struct arena *arena; // for the records' counters, bitmaps and values
    struct error *err;
    // Optional. An indexed profile calls it between functions, and it may take the records.
    void (*drain)(struct instr_file *file);
    void *context;

    bool has_flags;
    uint32_t flags; // instr_flag
    bool is_indexed;
    bool has_uniformity;     // whether a GPU's threads took the same branches
    struct error corruption; // the first count that no run can reach
    ARRAY(struct instr_record) records;
    ARRAY(struct bytes) binary_ids;
    ARRAY(struct instr_trace) traces;     // their GUIDs are in the arena
    uint64_t traced_runs;                 // that the traces are a sample of
    ARRAY(struct first_call) first_calls; // of a raw profile, which has one trace
    struct instr_values values;           // of the record in hand
};

bool instr_raw_parse(struct instr_file *file, struct bytes content);
bool instr_indexed_parse(struct instr_file *file, struct bytes content);
bool instr_text_parse(struct instr_file *file, struct bytes content);

// Takes the flags from a version word that `c` has just read. Returns the version.
uint32_t instr_file_take_version(struct instr_file *file, struct cursor *c, uint64_t word);

// Reads to the end of `c`.
void instr_file_read_binary_ids(struct instr_file *file, struct cursor *c);

// Reads chunks of names to the end of `c`. The list is valid until the next call; NULL on failure.
const struct instr_name_list *instr_file_read_names(struct instr_file *file, struct cursor *c);

// Reads a value block into file->values, and how many sites it has into `site_counts`.
void instr_file_read_values(struct instr_file *file, struct cursor *c,
                            uint32_t site_counts[VALUE_KIND_COUNT]);

// Gives `record` a copy of file->values, and empties those.
void instr_file_keep_values(struct instr_file *file, struct instr_record *record);

void instr_file_free(struct instr_file *file);
void instr_name_lists_free(struct instr_name_lists *lists);
