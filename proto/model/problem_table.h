// Inputs that were damaged, and inputs that were recognised but held nothing to read.
#pragma once

#include "proto/base/arena.h"
#include "proto/base/array.h"
#include "proto/model/table.h"

enum severity {
    SEVERITY_DAMAGED, // makes the exit status 3
    SEVERITY_SKIPPED,
    SEVERITY_COUNT
};

struct problem {
    const char *path, *message;
    enum severity severity;
    enum error_place place;
    uint64_t position;
};

// Once finished: the damaged rows first, then by path and position, without repeats.
struct problem_table {
    ARRAY(struct problem) rows;
    struct arena arena;
    bool finished;
};

// For the coordinator's own findings. It may be called on a finished table, which stays in order.
void problem_table_add(struct problem_table *table, const char *path, enum severity severity,
                       const struct error *err);

size_t problem_table_damaged(const struct problem_table *table);

// A segment about the origin's input. `suffix` follows its path, as "(member.o)" does an archive's.
void problem_encode(const char *suffix, enum severity severity, const struct error *err,
                    struct buffer *segment);

// Appends "PATH:LINE: MESSAGE" or "PATH: offset 0x8: MESSAGE", safe for a terminal.
void problem_describe(const struct problem *problem, struct buffer *out);
