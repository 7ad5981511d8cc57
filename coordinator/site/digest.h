// Stand-ins for more remarks than a page could load.
//
// The site folds the remarks on one topic at one spot into a group, and shows the best. A spot
// is a place, and also a function if the place has no line. Its switches take or leave remarks by
// topic and standing. So a page looks the same if it is given just one remark for each bundle:
// those that agree in spot, topic and standing. A digest is a list of bundles, and is written as
// remarks are.
//
// Bundles of bundles are bundles. So tasks choose among their own rows, and then among their
// choices.
#pragma once

#include "coordinator/site/catalog.h"

enum { GROUPS_PER_TOPIC = 200 };

struct bundle {
    uint32_t first, last; // rows
    uint32_t best;        // of the hottest, the first of the most repeated
    uint64_t size;        // how many remarks
    uint64_t count, hotness;
    uint64_t best_count;
};

struct digest {
    ARRAY(struct bundle) bundles; // by first row
};

// As sortGroups in web/remark_list.js has them.
enum remark_order { ORDER_HOTNESS, ORDER_TIMES, ORDER_SOURCE, ORDER_COUNT };

// For each order, every bundle of each topic's first GROUPS_PER_TOPIC groups, under any setting of
// the switches.
void digests_of_orders(struct digest of_order[ORDER_COUNT], const struct catalog *catalog);

// Of a stretch of the table: all that those may need, with the spots at its ends, which may go on.
struct digest digest_of_stretch(const struct catalog *catalog);

// Every bundle of a file.
struct digest digest_of_file(const struct catalog *catalog, uint32_t file);

// The most that a page, and the task that writes them, should hold of one file.
enum { MOST_BUNDLES_OF_A_FILE = 1 << 18 };

// Whether it is within that, and far shorter than its remarks.
bool digest_pays(const struct digest *digest, unsigned grain);

struct bundle bundle_of_row(const struct catalog *catalog, uint32_t row);
struct span bundle_span(const struct catalog *catalog, const struct bundle *bundle);

static inline bool same_place(struct remark_place a, struct remark_place b)
{
    return a.file == b.file && a.line == b.line && a.column == b.column;
}
