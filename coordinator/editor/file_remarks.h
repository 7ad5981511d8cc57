// The remarks of one source file, from the partitions that have any.
#pragma once

#include "coordinator/analysis/remarks/remark_rules.h"
#include "coordinator/editor/reported_file.h"
#include "coordinator/names/remark_names.h"

struct file_remarks {
    const struct remark_table *table;  // may have other files' rows too
    ARRAY(const struct remark *) rows; // by line and column
    struct remark_names names;
    uint8_t *rules;         // by row of the table
    struct table_set found; // unless the report holds all remarks
};

// Free it before the report is closed.
struct file_remarks *file_remarks_read(struct served_report *report,
                                       const struct reported_file *file);
void file_remarks_free(struct file_remarks *remarks); // takes NULL

// The index of the first row on or after a line, which counts from 1.
size_t file_remarks_seek(const struct file_remarks *remarks, uint64_t line);

static inline const struct remark_rule *file_remarks_rule(const struct file_remarks *remarks,
                                                          const struct remark *row)
{
    return &remark_rules[remarks->rules[row - remarks->table->rows.items]];
}
