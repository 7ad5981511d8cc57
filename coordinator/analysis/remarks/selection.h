// Some of a remark table's rows, in the table's order. It is what the user's filters leave.
#pragma once

#include "proto/base/sort.h"
#include "proto/model/remarks/remark_table.h"

struct remark_selection {
    const struct remark_table *table;
    uint32_t *rows; // NULL for all
    size_t count;
};

static inline struct remark_selection selection_of_all(const struct remark_table *table)
{
    return (struct remark_selection){table, NULL, table->rows.count};
}

static inline uint32_t selection_row(const struct remark_selection *selection, size_t index)
{
    return selection->rows ? selection->rows[index] : (uint32_t)index;
}

static inline const struct remark *selection_at(const struct remark_selection *selection,
                                                size_t index)
{
    return &selection->table->rows.items[selection_row(selection, index)];
}

static inline bool selection_holds(const struct remark_selection *selection, uint32_t row)
{
    if (!selection->rows)
        return true;
    size_t index = COUNT_BEFORE(selection->count, i, selection->rows[i] < row);
    return index < selection->count && selection->rows[index] == row;
}
