// Stand-ins for more remarks than a page could load.
//
// The site folds the remarks on one topic at one spot into a group, and shows the hottest. A spot
// is a place, and also a function if the place has no line. Its switches take or leave remarks by
// topic and standing. So a page looks the same if it is given just one remark for each bundle:
// those that agree in spot, topic and standing. A digest is a list of bundles, and is written as
// remarks are.
#pragma once

#include "coordinator/site/catalog.h"

enum { GROUPS_PER_TOPIC = 200 };

struct bundle {
    uint32_t first, last; // rows
    uint32_t best;        // the first of the hottest
    uint32_t size;        // how many remarks
    uint64_t count, hotness;
};

struct digest {
    ARRAY(struct bundle) bundles; // by first row
    size_t first_slice, end_slice;
};

// As sortGroups in web/remark_list.js has them.
enum remark_order { ORDER_HOTNESS, ORDER_TIMES, ORDER_SOURCE, ORDER_COUNT };

// Zero-initialise it.
struct digests {
    // Every bundle of each topic's first GROUPS_PER_TOPIC groups, under any setting of the
    // switches.
    struct digest of_order[ORDER_COUNT];
    ARRAY(uint64_t) tally; // of all remarks, by topic and standing
    // By id: every bundle of a file that has many remarks and far fewer bundles; or else none.
    ARRAY(struct digest) of_file;
};

// These two may run at the same time. A file has many remarks if it has over `few`.
void digests_of_orders(struct digests *digests, const struct catalog *catalog);
void digests_of_files(struct digests *digests, const struct catalog *catalog, size_t few);

void digests_free(struct digests *digests);

static inline bool same_place(struct remark_place a, struct remark_place b)
{
    return a.file == b.file && a.line == b.line && a.column == b.column;
}
