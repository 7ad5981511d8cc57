// What a build was made from, and how: the facts by which a comparison knows what it can trust.
#pragma once

#include "proto/base/arena.h"
#include "proto/base/array.h"
#include "proto/model/table.h"

enum fact_kind {
    FACT_COMMIT, // no subject; the text is the checkout's commit
    // The subject is a tidy path, and the number a hash of the file's content. In the repository,
    // the text is "COMMIT:PATH", as git names a file.
    FACT_SOURCE,
    FACT_UNIT, // the subject is a compile unit's name; the number has unit_trait bits
    // The subject is a file as a recording names it. The number is the line on which a loop with
    // samples starts, in the high half, and the one on which it ends.
    FACT_LOOP,
    FACT_KIND_COUNT
};

// What a unit's debug information says. With neither of the last two, it does not tell.
enum unit_trait { UNIT_BY_CLANG = 1, UNIT_OPTIMIZED = 2, UNIT_NOT_OPTIMIZED = 4 };

struct fact {
    enum fact_kind kind;
    struct bytes subject, text;
    uint64_t number;
};

// Once finished: in order of the fields, without repeats.
struct provenance_table {
    ARRAY(struct fact) rows;
    struct arena arena;
};

// A segment is any number of facts, one after another.
void fact_encode(const struct fact *fact, struct buffer *segment);

// The facts of a kind about a subject, from the result up to `*end`.
size_t provenance_find(const struct provenance_table *table, enum fact_kind kind,
                       struct bytes subject, size_t *end);

// NULL unless there is exactly one: merged snapshots may disagree.
const struct fact *provenance_sole(const struct provenance_table *table, enum fact_kind kind,
                                   struct bytes subject);
