// SARIF 2.1.0, for code scanning services and editors: one run, with results in the order given.
// Any bytes may be given as text. The file keeps to what GitHub takes: see docs/limits.md.
#pragma once

#include "coordinator/print/json_writer.h"
#include "coordinator/sources/review_paths.h"
#include "proto/model/problem_table.h"

enum sarif_level { SARIF_NOTE, SARIF_WARNING, SARIF_ERROR };

// A kind of result. Its texts must last until sarif_close.
struct sarif_rule {
    const char *id, *title;
    const char *description, *help; // or NULL
};

// Whatever is empty or 0 is left out, but a result without any file is put on one of the project's.
struct sarif_place {
    struct bytes file; // as reports name it
    uint64_t line, column;
    struct bytes function; // a linkage name
    struct bytes note;
};

struct sarif_result {
    struct sarif_rule rule; // the first with each id is kept
    enum sarif_level level;
    struct bytes message;
    struct sarif_place place;
    const struct sarif_place *related;
    size_t related_count;
    // What makes this the same result as last night's, so it should hold no line numbers.
    struct bytes identity;
    uint64_t hotness, count; // properties; left out if 0
};

struct sarif_writer {
    struct json_writer json;
    struct interner rule_ids;
    ARRAY(struct sarif_rule) rules;
    ARRAY(const struct problem *) problems;
    struct review_paths paths;
    struct bytes any_file; // empty until it is needed
    const struct buffer *out;
    size_t results, left_out;
    struct buffer text;
};

// Appends to `out`. The results are about the build that has these sources and tables.
void sarif_open(struct sarif_writer *sarif, struct source_finder *sources,
                const void *const tables[TABLE_COUNT], struct buffer *out);
void sarif_add_result(struct sarif_writer *sarif, const struct sarif_result *result);

// The damaged inputs become the run's notifications. The table must last until sarif_close.
void sarif_add_problems(struct sarif_writer *sarif, const struct problem_table *problems);

void sarif_close(struct sarif_writer *sarif);
