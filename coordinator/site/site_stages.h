// How workers write the HTML report of a build that is split.
//
//     analyse   each partition writes the slices that go by function, and packs its rows by place
//     slices    each task takes the rows of a few slices from all partitions, and writes them
//     narrow    the tasks' candidates for the digests and the overview become one list, in steps
//     digest    the bundles of one large file come together
//
// The coordinator writes the sheets but the long ones (long_sheets.h), the sources and the indexes.
#pragma once

#include "coordinator/site/data.h"
#include "coordinator/site/row_pack.h"

struct site_candidates {
    struct unpacked_rows of_orders, hottest;
};

// The coordinator's part, once the sources are read. Free both candidates whatever happens.
void site_stages_run(struct site_data *data, struct optional_number hottest,
                     struct site_candidates *candidates);

// Writes the parts that these tasks sent, and takes note of their slices.
void site_receive_slices(struct site_data *data, const struct depot *depot,
                         const struct reduce_order *orders, size_t count);

// The workers' (site_tasks.c).
void site_run_partition(struct site_data *data);
void site_run_slices(struct reduction *task);
void site_run_narrow(struct reduction *task);
void site_run_digest(struct reduction *task);
