// Everything that differs between two builds, and what the gate makes of it.
#pragma once

#include "coordinator/analysis/diff/gaps.h"
#include "coordinator/analysis/diff/rules.h"

enum rule_status { RULE_HELD, RULE_FIRED, RULE_UNCHECKED };

struct rule_result {
    const struct rule *rule;
    enum rule_status status;
    size_t breaches;
    const char *obstacle; // why it is unchecked
};

// One place where a rule fired. For lost optimizations, one cause.
struct breach {
    const struct rule *rule;
    struct bytes function, file; // either may be empty
    uint32_t line;
    const char *message; // what happened, and by how much
};

enum verdict { VERDICT_PASS, VERDICT_FAIL, VERDICT_INCOMPLETE };

// "pass", "fail" or "incomplete".
const char *verdict_name(enum verdict verdict);

struct gate {
    enum verdict verdict;
    ARRAY(struct rule_result) results; // by rule
    ARRAY(struct breach) breaches;     // by rule, the worst first
    size_t *suppression_uses;
    struct arena arena;
};

struct build {
    const char *label; // the path that the user gave
    const struct dataset *dataset;
    struct source_finder *sources;
};

// It borrows from the builds and the rules.
struct comparison {
    struct build builds[SIDE_COUNT];
    const struct rule_book *book;
    struct remark_diff remarks;
    struct metric_diff metrics;
    struct gaps gaps;
    struct gate gate;
};

void comparison_build(struct comparison *comparison, struct build old_build, struct build new_build,
                      const struct rule_book *book, unsigned threads);
void comparison_free(struct comparison *comparison);

// How many gaps keep the comparison from being a pass.
size_t comparison_open_gaps(const struct comparison *comparison);
