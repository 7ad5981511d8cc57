// Seeds for parcels.c: the tasks of split runs, which are all done in this process.
#include "coordinator/analysis/enrich/enrich.h"
#include "coordinator/cli/reducers.h"
#include "coordinator/console/interrupt.h"
#include "coordinator/llvm/sample_writer.h"
#include "coordinator/merge/shards.h"
#include "coordinator/merge/spread.h"
#include "coordinator/report/query_rows.h"
#include "coordinator/report/report.h"
#include "coordinator/site/site.h"
#include "proto/base/file.h"
#include "proto/base/number.h"
#include "proto/model/remarks/remark_extract.h"
#include "tests/fuzz/targets.h"

struct recorder {
    const struct fuzz_case *given;
    struct memory_depot own;
    struct depot depot;
    struct reduce_farm farm;
};

static void record(const struct recorder *recorder, const char *reducer,
                   const struct reduce_order *order)
{
    struct buffer seed = {0};
    fuzz_encode_task(&recorder->own, reducer, order, &seed);
    fuzz_save_seed(recorder->given, "parcels", buffer_bytes(&seed));
    buffer_free(&seed);
}

// So small a build does not come to the stages that follow this one.
static void record_after_slices(const struct recorder *recorder, const struct reduce_order *slices)
{
    struct reduce_order next = {0};
    for (size_t i = 0; i < slices->inputs.all.count; i++)
        if (slices->inputs.all.items[i].port != PORT_ROWS)
            array_push(&next.inputs.all, slices->inputs.all.items[i]);
    array_append(&next.inputs.all, slices->outputs.all.items, slices->outputs.all.count);
    record(recorder, "narrow", &next);
    buffer_add_uleb(&next.terms, 0);
    record(recorder, "digest", &next);
    buffer_free(&next.terms);
    array_free(&next.inputs.all);
}

static bool run_and_record(const struct reduce_farm *farm, const char *reducer,
                           struct reduce_order *orders, size_t count)
{
    struct recorder *recorder = farm->context;
    struct memory_depot *own = &recorder->own;
    for (struct reduce_order *order = orders; order && order < orders + count; order++) {
        record(recorder, reducer, order);
        own->stored.all.count = 0;
        fuzz_run_reducer(bytes_of(reducer),
                         &(struct reduction){cursor_over(buffer_bytes(&order->terms), &own->err),
                                             order->inputs, recorder->depot});
        fuzz_require(depot_ok(farm->depot), "our own task \"%s\" fails: %s\n", reducer,
                     own->err.what);
        array_append(&order->outputs.all, own->stored.all.items, own->stored.all.count);
        if (strcmp(reducer, "slices") == 0)
            record_after_slices(recorder, order);
    }
    return true;
}

static void keep(const struct reduce_farm *farm, const struct parcels *parcels)
{
    (void)farm, (void)parcels;
}

static void fence(const struct reduce_farm *farm)
{
    (void)farm;
}

// spread_survey takes so few remarks back, so `outline` stands in for what it leaves of a large
// build.
static void spread(const struct dataset *dataset, const struct reduce_farm *farm,
                   struct table_set *outline, struct blocks *blocks)
{
    const struct remark_table *remarks = dataset->tables[TABLE_REMARKS];
    struct table_set spilled;
    table_set_init(&spilled);
    spilled.spills[TABLE_REMARKS].depot = farm->depot;
    table_set_add_table(&spilled, TABLE_REMARKS, remarks);
    spread_survey(&spilled, farm, 1, blocks);
    blocks_free(blocks);
    blocks_of_table(blocks, remarks, grain_of_run());

    struct buffer segment = {0};
    remark_extract_rows(remarks, NULL, 0, EXTRACT_SOURCES | EXTRACT_ALL_TOPICS, &segment);
    table_set_init(outline);
    table_set_add_segment(outline, TABLE_REMARKS, buffer_bytes(&segment), 0);
    table_set_finish(outline, 1);
    array_append(&outline->spills[TABLE_REMARKS].segments,
                 spilled.spills[TABLE_REMARKS].segments.items,
                 spilled.spills[TABLE_REMARKS].segments.count);
    outline->dataset.blocks = blocks;
    outline->dataset.board = spread_split(outline, farm, blocks);
    buffer_free(&segment);
    table_set_free(&spilled);
}

static void write_site(struct site *site)
{
    char *path = fuzz_folder_new();
    struct interrupt interrupt = {.lock = PTHREAD_MUTEX_INITIALIZER};
    struct output_folder *folder = output_folder_open(path, &interrupt);
    fuzz_require(folder, "no output folder\n");
    site_write(site, &(struct site_settings){.no_highlight = true}, folder);
    output_folder_close(folder);
    array_free(&interrupt.steps);
    file_remove_tree(path);
    free(path);
}

static void record_analysis(const struct dataset *dataset, const struct reduce_farm *farm,
                            enum partition_goal goal)
{
    static const struct filter_settings filter;
    static const struct findings_settings findings;
    struct table_set outline;
    struct blocks blocks;
    spread(dataset, farm, &outline, &blocks);
    struct board *board = outline.dataset.board;
    partitions_brief(board, &filter, &findings, goal);
    query_announce(board, &(struct row_request){.sort = "hotness", .limit = UINT64_MAX});
    struct enriched enriched;
    struct report report;
    struct report_request request = {&enriched.dataset, .findings = &findings,
                                     .remarks_only = goal == GOAL_LISTING, .threads = 1};
    enrich(&enriched, &outline.dataset, 1);
    report_judge(&report, &request);
    struct site *site = goal == GOAL_SITE ? site_begin(&report) : NULL;
    board_meet(board);
    if (site) {
        report_conclude(&report, &request);
        write_site(site);
    }
    site_free(site);
    report_free(&report);
    enriched_free(&enriched);
    board_close(board);
    blocks_free(&blocks);
    table_set_free(&outline);
}

static void record_object_shards(const struct dataset *dataset, const struct reduce_farm *farm)
{
    struct table_set spilled;
    table_set_init(&spilled);
    for (enum table_id id = TABLE_FUNCTIONS; id <= TABLE_PROBES; id++) {
        spilled.spills[id].depot = farm->depot;
        table_set_add_table(&spilled, id, dataset->tables[id]);
    }
    shards_merge(&spilled, farm, 1);
    table_set_finish(&spilled, 1);
    table_set_free(&spilled);
}

// No sheet of so small a build is long. This one has a function, its file and a number.
static void record_cells(const struct reduce_farm *farm)
{
    const struct depot *depot = farm->depot;
    struct reduce_order *order = memory_zeroed(1, sizeof *order);
    const uint64_t terms[] = {7, 0, SHEET_TABLE, COLUMN_FUNCTION, 1, COLUMN_SOURCE, 0, COLUMN_COUNT,
                              0};
    buffer_add_ulebs(&order->terms, terms, COUNT_OF(terms));
    array_push(&order->inputs.all, depot->store(depot, NEWS_SITE, 0, BYTES("\1h\1\11\0")));
    array_push(&order->inputs.all,
               depot->store(depot, PORT_ROWS, 0, BYTES("\1h\5_Z1gv\1h\1\3\0\1g\0\0\0")));
    farm->run(farm, "cells", order, 1);
    reduce_orders_free(order, 1);
}

static void record_sample_shards(const struct dataset *dataset, const struct reduce_farm *farm)
{
    struct table_set outline;
    table_set_init(&outline);
    ((struct sample_table *)outline.tables[TABLE_SAMPLES])->keeps_outlines = true;
    outline.spills[TABLE_SAMPLES].depot = farm->depot;
    table_set_add_table(&outline, TABLE_SAMPLES, dataset->tables[TABLE_SAMPLES]);
    shards_merge(&outline, farm, 1);
    table_set_finish(&outline, 1);
    const struct sample_table *table = outline.tables[TABLE_SAMPLES];
    struct output_file file;
    output_file_open(&file, "/dev/null", NULL);
    for (size_t kind = 0; kind < SAMPLE_KIND_COUNT; kind++) {
        const struct sample_profile *profile = &table->profiles[kind];
        struct sample_output output = {&table->names, profile, 1, &outline.shards[TABLE_SAMPLES],
                                       .unfiltered = profile};
        if (profile->present && sample_write_text(&output, &file))
            sample_write_extbinary(&output, &file);
    }
    output_file_close(&file);
    table_set_free(&outline);
}

void fuzz_save_tasks(const struct fuzz_case *given, const struct dataset *dataset)
{
    struct recorder recorder = {.given = given};
    recorder.depot = memory_depot_open(&recorder.own);
    recorder.farm =
        (struct reduce_farm){run_and_record,  keep,         fence,         &recorder,
                             &recorder.depot, .workers = 1, .memory = GIB, .grain = grain_of_run()};
    if (((const struct remark_table *)dataset->tables[TABLE_REMARKS])->rows.count) {
        record_analysis(dataset, &recorder.farm, GOAL_SITE);
        record_analysis(dataset, &recorder.farm, GOAL_LISTING);
        fuzz_compare_with_half(dataset, &recorder.farm);
        record_cells(&recorder.farm);
    }
    record_sample_shards(dataset, &recorder.farm);
    record_object_shards(dataset, &recorder.farm);
    memory_depot_close(&recorder.own);
}
