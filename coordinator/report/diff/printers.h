// A comparison in each of its forms.
#pragma once

#include "coordinator/analysis/diff/comparison.h"
#include "coordinator/print/json_writer.h"
#include "coordinator/print/sheet.h"

enum diff_length {
    DIFF_VERDICT, // for the top of another report
    DIFF_BRIEF,   // for a terminal
    DIFF_FULL,
};

void diff_print_text(const struct comparison *comparison, enum diff_length length,
                     struct buffer *out);
void diff_print_markdown(const struct comparison *comparison, struct buffer *out);
void diff_print_sarif(const struct comparison *comparison, struct buffer *out);
void diff_print_json(const struct comparison *comparison, struct buffer *out,
                     struct json_drain drain);

// Null if it is empty.
void diff_add_json_text(struct json_writer *json, const char *key, struct bytes text);

// Null unless it is known, and a percentage with its decimals.
void diff_add_json_figure(struct json_writer *json, const char *key, enum column_type type,
                          bool known, uint64_t value);

// The member "commits".
void diff_add_json_commits(struct json_writer *json, const struct commit_list *commits);

// The members "verdict", "old", "new" and "counts" of the open object.
void diff_add_json_summary(const struct comparison *comparison, struct json_writer *json);
