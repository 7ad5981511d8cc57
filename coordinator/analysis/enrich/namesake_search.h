// Finds the linkage names that stand for several functions: those that are defined in several
// files.
#pragma once

#include "proto/model/remarks/remark_table.h"

// Fills in the table's namesakes from its homes, and gives each its string.
void namesakes_search(struct remark_table *table);
