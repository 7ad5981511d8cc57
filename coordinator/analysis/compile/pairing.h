// Pairs what one compile left in one form with what it left in another, one to one. Nothing in the
// files names the compile, so callers try several kinds of evidence in turn, the strongest first.
#pragma once

#include "proto/base/array.h"
#include "proto/base/bytes.h"

#define UNPAIRED SIZE_MAX

struct pairing_item {
    uint64_t key, value;
    size_t id;
};

struct pairing_side {
    size_t *partners; // by id: an id of the other side, or UNPAIRED
    ARRAY(struct pairing_item) offered;
};

// Two values are near if they differ by at most `absolute` and one `divisor`th of the larger.
struct nearness {
    uint64_t absolute, divisor;
};

#define ANY_VALUE ((struct nearness){0, 1})

void pairing_side_init(struct pairing_side *side, size_t id_count);
void pairing_side_free(struct pairing_side *side);

// Enters an id for the next round, unless it has a partner.
void pairing_offer(struct pairing_side *side, size_t id, uint64_t key, uint64_t value);

// Pairs offers that have the same key and near values, and withdraws the rest.
void pairing_round(struct pairing_side *a, struct pairing_side *b, struct nearness nearness);

// What the files that one compile leaves have in common: "d/x" for d/x.c.json and d/x.time.txt.
struct bytes compile_stem(struct bytes path);
