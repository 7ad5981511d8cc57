// Enriched remark tables, made to order.
#pragma once

#include "coordinator/analysis/enrich/enrich.h"
#include "coordinator/merge/table_set.h"

// Ends with a row that has no topic.
struct test_remark {
    enum remark_kind kind;
    const char *topic; // "inline/Inlined"
    const char *function;
    uint32_t line, column;
    const char *callee, *file; // may be NULL; the file is then a.c
    uint64_t hotness;
};

// It must not move.
struct test_build {
    struct table_set merged;
    struct enriched enriched;
    const struct remark_table *remarks;
};

void test_build_init(struct test_build *build, const struct test_remark *remarks);
void test_build_free(struct test_build *build);
