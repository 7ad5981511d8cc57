// Which remarks the user wants to see.
#pragma once

#include "coordinator/analysis/remarks/pattern_words.h"
#include "coordinator/analysis/remarks/selection.h"
#include "coordinator/console/options.h"
#include "coordinator/names/remark_names.h"

enum remark_field {
    FIELD_PASS,
    FIELD_NAME,
    FIELD_KIND,
    FIELD_FUNCTION,
    FIELD_PATH,
    FIELD_TEXT,
    REMARK_FIELD_COUNT
};

// Patterns are Perl's regular expressions.
struct filter_settings {
    struct text_list include[REMARK_FIELD_COUNT], exclude[REMARK_FIELD_COUNT];
    struct optional_number min_hotness, max_hotness;
    bool search_passes; // a pattern may match part of a pass, as opt-viewer's does
};

extern const struct option_group filter_options;

// NULL, with `err` set, if a pattern is wrong.
struct remark_filter *remark_filter_new(const struct filter_settings *settings, struct error *err);
void remark_filter_free(struct remark_filter *filter); // takes NULL

// A filter serves one thread at a time. This is one for another, which borrows the patterns.
struct remark_filter *remark_filter_share(const struct remark_filter *filter);

bool remark_filter_is_active(const struct remark_filter *filter); // takes NULL

// The wanted rows of the names' table; the caller frees `rows`.
struct remark_selection remark_filter_select(const struct remark_filter *filter,
                                             const struct remark_names *names);

// For another table's text, given in each of its forms: a symbol mangled and readable, or a path
// and its spellings. A pattern matches if it matches any.
bool remark_filter_allows(const struct remark_filter *filter, enum remark_field field,
                          const struct bytes *forms, size_t count);
bool remark_filter_uses(const struct remark_filter *filter, enum remark_field field);

// What an index can be asked. There are no choices if the filter names no function.
uint64_t remark_filter_min_hotness(const struct remark_filter *filter);
void remark_filter_add_function_words(const struct remark_filter *filter,
                                      struct pattern_words *words);
