// Decides in which crate's file each line of a Rust build's remarks lies.
#pragma once

#include "coordinator/analysis/enrich/crate_claims.h"

struct crate_lines {
    struct crate_claims claims;
    // Ids in claims.roots, by row and by argument. NULL unless the remarks are Rust's.
    uint32_t *row_roots, *argument_roots;
};

void crate_lines_build(struct crate_lines *lines, const struct remark_table *table,
                       const struct function_table *functions);
void crate_lines_free(struct crate_lines *lines);
