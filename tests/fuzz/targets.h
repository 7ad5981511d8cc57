// The fuzz targets: each gives arbitrary bytes to a parser, and what comes of them to its users.
#pragma once

#include "coordinator/merge/memory_depot.h"
#include "coordinator/merge/table_set.h"

#include <stdio.h>
#include <stdlib.h>

struct fuzz_case {
    struct bytes data;
    enum input_kind kind; // for a reader's target
    // Whether to go on to the reports, which take far longer than reading.
    bool thorough;
    // If set, a reader's target leaves seeds for the targets of our own encodings in this folder.
    const char *seed_folder;
};

struct fuzz_target {
    const char *name; // also of its folder in tests/data/fuzz
    void (*run)(const struct fuzz_case *given);
    enum input_kind kind;
};

// NULL past the last.
const struct fuzz_target *fuzz_target_at(size_t index);

// inputs.c
void fuzz_reader(const struct fuzz_case *given);
void fuzz_symbolizer(const struct fuzz_case *given);
void fuzz_probes(const struct fuzz_case *given);
void fuzz_split_dwarf(const struct fuzz_case *given);

// encodings.c
void fuzz_result(const struct fuzz_case *given);

// farm.c
void fuzz_message(const struct fuzz_case *given);
void fuzz_cache_entry(const struct fuzz_case *given);

// snapshots.c
void fuzz_snapshot(const struct fuzz_case *given);
void fuzz_partition(const struct fuzz_case *given);

// parcels.c
void fuzz_parcels(const struct fuzz_case *given);

// settings.c
void fuzz_config(const struct fuzz_case *given);
void fuzz_symbol(const struct fuzz_case *given);

// editor.c
void fuzz_editor(const struct fuzz_case *given);

// Merges a task's result. False, with `err` set, if any of it is refused.
bool fuzz_merge_result(struct table_set *merged, struct bytes result, const struct input *inputs,
                       size_t count, struct error *err);

// `partition` may be NULL, or gets a case for fuzz_partition.
void fuzz_write_snapshot(const struct dataset *dataset, struct buffer *snapshot,
                         struct buffer *partition);

// Makes `merged`, and finishes it. False if any part is damaged.
bool fuzz_read_snapshot(struct bytes content, struct table_set *merged, bool search);

// Checks that a finished dataset survives a snapshot, then prints every report of it (reports.c).
void fuzz_reports(const struct dataset *dataset);

// Does nothing if there is none of this name.
void fuzz_run_reducer(struct bytes name, struct reduction *task);

// As a case for fuzz_parcels.
void fuzz_encode_task(const struct memory_depot *own, const char *reducer,
                      const struct reduce_order *order, struct buffer *out);

void fuzz_save_seed(const struct fuzz_case *given, const char *target, struct bytes seed);

// Has the farm compare the dataset's remarks with half of them, in every way (comparison_seeds.c).
void fuzz_compare_with_half(const struct dataset *dataset, const struct reduce_farm *farm);

// Saves such cases, for the dataset's remarks (parcel_seeds.c).
void fuzz_save_tasks(const struct fuzz_case *given, const struct dataset *dataset);

// A file in memory that holds `content`. Close `fd`.
struct memory_file {
    int fd;
    char path[32];
};

struct memory_file memory_file_of(struct bytes content);

// A new temporary folder. The caller removes it and frees the name.
char *fuzz_folder_new(void);

// What must hold for every input. The rest is a printf format.
#define fuzz_require(condition, ...) \
    do { \
        if (!(condition)) { \
            fprintf(stderr, "broken promise: " __VA_ARGS__); \
            abort(); \
        } \
    } while (0)
