// Where an indexed report's slices of remarks begin. A cut is a place and a function, chosen by a
// hash of content as blocks are (blocks.h). So every partition knows the slice of each of its rows,
// though no one has counted the rows before it.
#pragma once

#include "coordinator/site/catalog.h"

enum { REMARKS_PER_SLICE = 16384 }; // on average

struct slice_cut {
    struct remark_place place; // the file is the catalog's id
    struct bytes function;
    uint64_t hash;
};

// Zero-initialise it.
struct slice_cuts {
    ARRAY(struct slice_cut) all; // one for each slice but the first
    struct arena arena;
};

// Appends some of the catalog's rows, which may become cuts.
void slice_cuts_pick(const struct catalog *catalog, unsigned grain, struct buffer *picks);

// Takes in all picks, in order of their functions, once the files are numbered. Then chooses.
void slice_cuts_add_picks(struct slice_cuts *cuts, const struct catalog *catalog,
                          struct cursor *picks);
void slice_cuts_choose(struct slice_cuts *cuts);

void slice_cuts_encode(const struct slice_cuts *cuts, struct buffer *out);
void slice_cuts_decode(struct slice_cuts *cuts, struct cursor *c);
void slice_cuts_free(struct slice_cuts *cuts);

// Fills in the catalog's slice_starts.
void slice_cuts_apply(const struct slice_cuts *cuts, struct catalog *catalog);
