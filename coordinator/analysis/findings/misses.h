// Misses as they leave their partition: a few numbers for each, to rank them all by, and apart from
// those a quote for each, of which only the winners' are read.
#pragma once

#include "coordinator/analysis/findings/findings.h"
#include "coordinator/analysis/findings/triage.h"
#include "coordinator/merge/board.h"

// Where a miss's quote is.
struct miss_number {
    uint32_t letter, index;
};

struct miss_position {
    struct remark_place place; // the file is an id among the paths that go with it
    struct miss_number number;
};

// The order of the whole remark table.
int miss_position_compare(const struct miss_position *a, const struct miss_position *b,
                          const struct interner *paths);

struct listed_miss {
    uint64_t subject; // with the cause, which finding it belongs to
    uint64_t site;    // within that: one place in the project's source, however often it was missed
    uint64_t hotness, estimate;
    uint64_t host; // if its hotness adds up with other functions': which one it is in. Or else 0
    bool vague;    // as in struct miss
    bool partial;  // other compiles of its function succeeded
    enum cause_id cause;
    struct miss_position at;
};

struct miss_list {
    ARRAY(struct listed_miss) all; // by position
    struct interner paths;
};

// Puts them in the table's order.
void misses_sort(struct triage *triage);

// For sorted misses. No finding changes by it.
void misses_drop_outweighed(struct triage *triage);

// Of a build that is not split.
struct miss_list misses_list(const struct triage *triage);

// In one that is, the partitions send theirs in the board's buckets, by site. The coordinator makes
// an order for each bucket, and that task receives them.
void misses_send(const struct triage *triage);
struct reduce_order *misses_route(const struct board *board);
struct miss_list misses_receive(const struct reduction *task);

// What a finding shows of a miss. The last three are for its title.
struct miss_text {
    struct finding_place place;
    struct bytes callee, topic, spills;
};

// Fills in a text for each of the misses.
void misses_quote(const struct triage *triage, const struct miss_number *misses, size_t count,
                  struct miss_text *texts, struct arena *arena);
