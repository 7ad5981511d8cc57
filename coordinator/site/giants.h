// A giant's remarks (merge/blocks.h) lie in several blocks, and perhaps partitions. The site lists
// its functions once, in the block of its first stretch, with the figures of all. It makes no copy
// of their remarks.
#pragma once

#include "coordinator/analysis/remarks/frames.h"
#include "coordinator/site/catalog.h"

// Takes any of the catalog's strings.
bool is_giant(const struct catalog *catalog, uint32_t id);

// A partition's, before a meeting.
void giants_share(const struct catalog *catalog);

// After it: their totals become the whole build's where they are listed, and 0 elsewhere.
void giants_take_totals(struct catalog *catalog);

// The largest of each measure that any partition has of the function.
struct frame giants_frame(const struct catalog *catalog, uint32_t id);
