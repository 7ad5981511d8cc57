// Names the headers and source files of time traces by their one path, as remarks and objects are.
#pragma once

#include "coordinator/names/file_names.h"
#include "proto/model/compile/trace_table.h"

// A header's spellings become one row. The result borrows the text of `as_read`; its strings, and
// so its headers, are not in order. Free it with trace_table_free.
void traces_identify(struct trace_table *table, const struct trace_table *as_read,
                     struct file_names *files);
