#include "coordinator/analysis/diff/blend.h"

#include "proto/model/remarks/remark_extract.h"

struct blend *blend_new(const struct share_plan *plan)
{
    struct blend *blend = memory_zeroed(1, sizeof *blend);
    blend->plan = plan;
    table_set_init(&blend->merged);
    share_plan_begin_tables(plan, &blend->merged);
    return blend;
}

void blend_finish(struct blend *blend, unsigned threads)
{
    share_plan_end_tables(blend->plan, &blend->merged, threads);
    table_set_finish(&blend->merged, threads);
    enrich(&blend->enriched, &blend->merged.dataset, threads);
}

void blend_free(struct blend *blend)
{
    if (!blend)
        return;
    enriched_free(&blend->enriched);
    table_set_free(&blend->merged);
    array_free(&blend->remarks.all);
    free(blend);
}

void blend_add_sources(struct blend *blend, const struct build *build)
{
    struct buffer segment = {0};
    remark_extract_rows(build->dataset->as_read->tables[TABLE_REMARKS], NULL, 0, EXTRACT_SOURCES,
                        &segment);
    table_set_add_segment(&blend->merged, TABLE_REMARKS, buffer_bytes(&segment), 0);
    buffer_free(&segment);
}

void blend_add_table(struct blend *blend, enum table_id id, const struct build *build)
{
    table_set_add_table(&blend->merged, id, build->dataset->as_read->tables[id]);
    if (id != TABLE_REMARKS || !share_plan_cuts(blend->plan))
        return;
    array_append(&blend->remarks.all, build->remarks->all.items, build->remarks->all.count);
    blend_add_sources(blend, build);
}

void blend_add_remarks(struct blend *blend, const struct shares *shares,
                       const struct parcels *answers)
{
    struct parcels segments = parcels_at(answers, PORT_SEGMENT);
    if (share_plan_cuts(blend->plan))
        array_append(&blend->remarks.all, segments.all.items, segments.all.count);
    else
        for (struct answers rows = shares_answers(shares, &segments, PORT_SEGMENT);
             answers_next(&rows);)
            table_set_add_segment(&blend->merged, TABLE_REMARKS, buffer_bytes(&rows.content), 0);
    array_free(&segments.all);
}

struct build blend_as_build(const struct blend *blend)
{
    return (struct build){
        .dataset = &blend->enriched.dataset, .plan = blend->plan, .remarks = &blend->remarks};
}
