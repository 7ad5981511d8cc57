// An inlining remark ends in " at callsite f:3:7 @ g:1:5". The first of those functions holds the
// remark's line, 3 lines below its own first. Nothing else tells of functions that leave no code.
#pragma once

#include "proto/model/remarks/remark_table.h"

struct call_site {
    uint32_t function; // a string
    uint32_t function_line;
};

// The string that opens the chain. False if no remark has one.
bool call_site_marker(const struct remark_table *table, uint32_t *marker);

bool call_site_of(const struct remark_table *table, const struct remark *remark, uint32_t marker,
                  struct call_site *site);
