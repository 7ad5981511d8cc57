// Misses as they leave their partition: a few numbers for each, to rank them all by, and apart from
// those a quote for each, of which only the winners' are read.
#pragma once

#include "coordinator/analysis/findings/findings.h"
#include "coordinator/analysis/findings/triage.h"

struct listed_miss {
    uint64_t subject; // with the cause, which finding it belongs to
    uint64_t site;    // within that: one place in the project's source, however often it was missed
    uint64_t hotness, estimate;
    uint64_t host; // if its hotness adds up with other functions': which one it is in. Or else 0
    bool vague;    // as in struct miss
    bool partial;  // other compiles of its function succeeded
    enum cause_id cause;
    struct remark_place place; // the file is a rank among all
    uint32_t letter, index;    // where its quote is
};

struct miss_list {
    ARRAY(struct listed_miss) all; // in the order of the whole remark table
};

// Puts them in the table's order.
void misses_sort(struct triage *triage);

void misses_send(const struct triage *triage);

// The triage's own, and all partitions'.
struct miss_list misses_gather(const struct triage *triage);

// What a finding shows of a miss. The last three are for its title.
struct miss_text {
    struct finding_place place;
    struct bytes callee, topic, spills;
};

// Fills in a text for each of the misses.
void misses_quote(const struct triage *triage, const struct listed_miss *const *misses,
                  size_t count, struct miss_text *texts, struct arena *arena);
