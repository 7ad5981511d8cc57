// Decides in which crate's file each line of a Rust build's remarks lies.
#pragma once

#include "coordinator/analysis/enrich/crate_claims.h"

struct rooted_file {
    uint32_t file, root;
    bool contested; // several crates have a file of this spelling
};

// It is empty unless the remarks are Rust's.
struct crate_lines {
    struct interner roots;                // as in crate_claims
    uint32_t *row_roots, *argument_roots; // by row and by argument
    // Each of the build's files, under each root that it has lines in. A partition has none.
    ARRAY(struct rooted_file) files;
};

// False as board_meet is. Free the lines either way.
bool crate_lines_build(struct crate_lines *lines, const struct dataset *as_read);
void crate_lines_free(struct crate_lines *lines);
