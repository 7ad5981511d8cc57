// Everything that differs between two builds, and what the gate makes of it.
#pragma once

#include "coordinator/analysis/diff/gaps.h"
#include "coordinator/analysis/diff/rules.h"

enum rule_status { RULE_HELD, RULE_FIRED, RULE_UNCHECKED, RULE_SUPPRESSED };

struct rule_result {
    const struct rule *rule;
    enum rule_status status;
    size_t breaches, covered; // the second would have been, but for a suppression
    const char *obstacle;     // why it is unchecked
    const char *idle_glob;    // "file=scr/*" if that matches nothing in either build, or NULL
};

// One place where a rule fired. For lost optimizations, one cause.
struct breach {
    const struct rule *rule;
    struct bytes function, file; // either may be empty
    uint32_t line;
    const char *message;    // what happened, and by how much
    const char *suppressed; // the reason, if it is covered
    // Its row: one of these, or neither for a total.
    size_t cause_plus_one; // by rank
    size_t shift_plus_one; // by number
};

enum verdict { VERDICT_PASS, VERDICT_FAIL, VERDICT_INCOMPLETE };

// "pass", "fail" or "incomplete".
const char *verdict_name(enum verdict verdict);

struct gate {
    enum verdict verdict;
    ARRAY(struct rule_result) results; // by rule
    size_t covered;                    // of all rules
    struct pile breaches;              // see gate.h
    size_t *suppression_uses;
    struct arena arena;
};

// It borrows from the builds and the rules, and must not move.
struct comparison {
    struct build builds[SIDE_COUNT];
    const struct rule_book *book;
    struct remark_diff remarks;
    struct metric_diff metrics;
    struct gaps gaps;
    struct gate gate;
    ARRAY(const char *) notes; // what a reader should know of how the two were matched
    struct arena arena;
};

void comparison_build(struct comparison *comparison, struct build old_build, struct build new_build,
                      const struct rule_book *book, unsigned threads);
// Gives each cause its commits (commits.c). That runs git, so it is left until they are wanted.
void comparison_find_commits(struct comparison *comparison);

void comparison_free(struct comparison *comparison);

// How many gaps keep the comparison from being a pass.
size_t comparison_open_gaps(const struct comparison *comparison);
