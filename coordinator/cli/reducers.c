#include "coordinator/cli/reducers.h"

#include "coordinator/analysis/diff/abridge.h"
#include "coordinator/analysis/diff/share.h"
#include "coordinator/analysis/enrich/enrich.h"
#include "coordinator/analysis/findings/speed.h"
#include "coordinator/llvm/sample_shard_jobs.h"
#include "coordinator/llvm/split_difference.h"
#include "coordinator/merge/notes.h"
#include "coordinator/merge/shards.h"
#include "coordinator/merge/snapshot_writer.h"
#include "coordinator/merge/spread.h"
#include "coordinator/report/query_rows.h"
#include "coordinator/report/report.h"
#include "coordinator/site/long_sheets.h"
#include "coordinator/site/site.h"
#include "coordinator/site/site_stages.h"

void partitions_brief(struct board *board, const struct filter_settings *filter,
                      const struct findings_settings *findings, enum partition_goal goal)
{
    struct buffer news = {0};
    options_encode(&filter_options, filter, &news);
    options_encode(&findings_options, findings, &news);
    buffer_add_byte(&news, filter->search_passes);
    buffer_add_byte(&news, goal);
    board_announce(board, NEWS_SETTINGS, buffer_bytes(&news));
    buffer_free(&news);
}

struct partition_task {
    struct filter_settings patterns;
    struct findings_settings findings;
    enum partition_goal goal;
    struct remark_filter *filter;
    struct board *board;
    struct table_set tables;
    struct blocks blocks;
    struct enriched enriched;
    struct report report;
    struct arena arena;
};

static bool take_briefing(struct partition_task *own, struct error *err)
{
    struct cursor c = cursor_over(board_announce(own->board, NEWS_SETTINGS, BYTES("")), err);
    options_decode(&filter_options, &own->patterns, &c, &own->arena);
    options_decode(&findings_options, &own->findings, &c, &own->arena);
    own->patterns.search_passes = cursor_below(&c, 2);
    own->goal = (enum partition_goal)cursor_below(&c, GOAL_COUNT);
    own->filter = cursor_finish(&c) ? remark_filter_new(&own->patterns, err) : NULL;
    return own->filter;
}

// This keeps step with make_reports in analyze.c, with report_build, and with write_snapshot in
// large_builds.c, meeting for meeting.
static void analyse(struct partition_task *own)
{
    own->tables.dataset.board = own->board;
    const struct dataset *dataset = &own->enriched.dataset;
    if (!enrich(&own->enriched, &own->tables.dataset, 1))
        return;
    if (own->goal != GOAL_ROWS &&
        !report_judge(&own->report,
                      &(struct report_request){.dataset = dataset,
                                               .filter = own->filter,
                                               .findings = &own->findings,
                                               .remarks_only = own->goal == GOAL_LISTING,
                                               .threads = 1}))
        return;
    if (own->goal == GOAL_LISTING)
        query_send_remarks(&own->report, own->blocks.grain);
    else if (own->goal != GOAL_SHEETS)
        snapshot_send_partitions(dataset);
    struct site *site = own->goal >= GOAL_SITE ? site_begin(&own->report) : NULL;
    if (board_meet(own->board) && site)
        site_write_partition(site);
    site_free(site);
}

static void run_partition(struct reduction *task)
{
    struct partition_task own = {.board = board_join(task)};
    if (spread_load_partition(task, &own.tables, &own.blocks) &&
        take_briefing(&own, task->depot.err))
        analyse(&own);
    report_free(&own.report);
    enriched_free(&own.enriched);
    blocks_free(&own.blocks);
    table_set_free(&own.tables);
    remark_filter_free(own.filter);
    board_close(own.board);
    arena_free(&own.arena);
}

const struct reducer reducers[] = {
    // Remarks.
    {"survey", spread_run_survey},
    {"split", spread_run_split},
    {"merge", run_partition},
    {"analyse", run_partition},
    {"combine", notes_combine},
    {"sites", speed_run_sites},
    {"groups", speed_run_groups},
    {"slices", site_run_slices},
    {"narrow", site_run_narrow},
    {"digest", site_run_digest},
    // Comparisons.
    {"compare", abridge_run_compare},
    {"abridge", abridge_run_abridge},
    {"share", share_run_deal},
    {"roster", share_run_question},
    {"outline", share_run_question},
    {"window", share_run_question},
    {"align", share_run_question},
    {"pick", share_run_question},
    {"difference", split_difference_run},
    // Any other table.
    {"deal", shards_run_deal},
    {"shard", shards_run_merge},
    // The tables' own work on their shards.
    {"write-samples", sample_shards_run_job},
    {"cells", long_sheets_run_cells},
    {0},
};
