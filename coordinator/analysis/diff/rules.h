// The gate's rules and suppressions, as --fail-on and --suppress spell them.
#pragma once

#include "coordinator/analysis/diff/metric_diff.h"
#include "coordinator/console/options.h"

struct rule_settings {
    struct text_list fail_on, suppress;
};

enum rule_test {
    TEST_LOSSES,
    TEST_EACH,  // how much worse each function or file got
    TEST_TOTAL, // how much worse the build got
    TEST_BOTH,
    TEST_LEVEL, // where the new build stands
    TEST_GAPS,  // only a suppression may name this one
};

struct rule_type {
    const char *name;
    enum rule_test test;
    enum metric metric;
};

// Globs, or NULL for anything.
struct scope {
    const char *function, *callee, *pass, *file;
};

// A suppression is a rule without a threshold, and its type may be NULL for all.
struct rule {
    const struct rule_type *type;
    const char *label; // "size=5%"
    bool relative;
    // In hundredths of a percent if relative, or else in the metric's own unit.
    uint64_t threshold;
    struct scope scope;
    const char *reason; // or NULL
};

struct rule_list {
    struct rule *items;
    size_t count, capacity;
};

struct rule_book {
    struct rule_list rules, suppressions;
    struct arena arena;
};

// Call rule_book_free either way.
bool rule_book_parse(struct rule_book *book, const struct rule_settings *settings,
                     struct error *err);
void rule_book_free(struct rule_book *book);

// What a rule or suppression may be about. Whatever does not apply is empty.
struct target {
    struct bytes function, callee, pass, file;
};

bool scope_covers(const struct scope *scope, const struct target *target);
