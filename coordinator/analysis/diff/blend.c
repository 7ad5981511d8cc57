#include "coordinator/analysis/diff/blend.h"

struct blend *blend_new(void)
{
    struct blend *blend = memory_zeroed(1, sizeof *blend);
    table_set_init(&blend->merged);
    return blend;
}

void blend_finish(struct blend *blend, unsigned threads)
{
    table_set_finish(&blend->merged, threads);
    enrich(&blend->enriched, &blend->merged.dataset, threads);
}

void blend_free(struct blend *blend)
{
    if (!blend)
        return;
    enriched_free(&blend->enriched);
    table_set_free(&blend->merged);
    free(blend);
}

void blend_add_remarks(struct blend *blend, const struct remark_table *table, const bool *wanted)
{
    struct remark_table part = *table->as_read;
    memset(&part.rows, 0, sizeof part.rows);
    for (size_t i = 0; i < table->rows.count; i++)
        if (wanted[table->rows.items[i].function])
            array_push(&part.rows, *remark_as_read(table, &table->rows.items[i]));
    table_set_add_table(&blend->merged, TABLE_REMARKS, &part);
    array_free(&part.rows);
}
