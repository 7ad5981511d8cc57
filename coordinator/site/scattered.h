// The table is ordered by place, and code from many headers is inlined into one function. So its
// remarks may lie in more slices than its page could load. Those are written again, by function.
#pragma once

#include "coordinator/site/catalog.h"
#include "coordinator/site/id_list.h"

// Zero-initialise it.
struct scattered {
    struct id_list rows; // by function, and then in the table's order
    uint32_t *starts;    // by string, and then the end; NULL until gathered
    size_t first_slice;
};

void scattered_gather(struct scattered *scattered, const struct catalog *catalog,
                      size_t remarks_per_slice);
void scattered_free(struct scattered *scattered);
