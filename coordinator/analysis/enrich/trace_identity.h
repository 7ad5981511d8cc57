// Names the headers and source files of time traces by their one path, as remarks and objects are.
#pragma once

#include "coordinator/names/file_names.h"
#include "proto/model/compile/trace_table.h"

// A header's spellings become one row. The result borrows the text of `as_read`; its costs are in
// the order of their texts, but its strings are not. Free it with trace_table_free.
void traces_identify(struct trace_table *table, const struct trace_table *as_read,
                     struct file_names *files);
