// Keeps the first few of any number of rows, in memory for twice that few. Zero-initialise it.
#pragma once

#include "coordinator/site/id_list.h"

// The smaller keys come first, and of equal keys the earlier row.
struct contender {
    uint64_t keys[4];
    uint32_t row;
};

struct shortlist {
    ARRAY(struct contender) kept;
    bool trimmed; // so the one at the limit is the one to beat
};

void shortlist_offer(struct shortlist *list, size_t limit, const struct contender *contender);

// Appends the winners' rows, and frees the list.
void shortlist_finish(struct shortlist *list, size_t limit, struct id_list *winners);
