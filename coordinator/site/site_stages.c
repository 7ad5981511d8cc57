#include "coordinator/site/site_stages.h"

#include "proto/base/parallel.h"

enum { PACKS_PER_TASK = 4, LISTS_PER_NARROWING = 16 };

struct stages {
    struct site_data *data;
    struct board *board;
    const struct reduce_farm *farm;
    size_t slices_per_pack, packs_per_task;
};

// Gives each the plan, and runs them.
static void run(const struct stages *stages, const char *reducer, struct reduce_order *orders,
                size_t count)
{
    const struct parcels *news = board_news(stages->board);
    for (size_t i = 0; i < count; i++)
        for (size_t at = 0; at < news->all.count; at++)
            if (news->all.items[at].port == NEWS_SITE || news->all.items[at].port == NEWS_TOPICS)
                array_push(&orders[i].inputs.all, news->all.items[at]);
    stages->farm->run(stages->farm, reducer, orders, count);
}

struct receiving {
    struct site_data *data;
    const struct depot *depot;
    const struct reduce_order *orders;
    struct error *errors; // by order
};

static void receive_files(void *context, size_t order)
{
    const struct receiving *receiving = context;
    struct site_data *data = receiving->data;
    struct depot depot = *receiving->depot;
    depot.err = &receiving->errors[order];
    data->stamp += parts_receive(&receiving->orders[order].outputs, &depot, data->sink.folder);
}

void site_receive_slices(struct site_data *data, const struct depot *depot,
                         const struct reduce_order *orders, size_t count)
{
    struct buffer content = {0};
    struct receiving receiving = {data, depot, orders,
                                  memory_zeroed(count, sizeof *receiving.errors)};
    parallel_for(depot_ok(depot) ? count : 0, data->threads, receive_files, &receiving);
    for (size_t i = 0; i < count; i++) {
        if (error_is_set(&receiving.errors[i]))
            fail_with(depot->err, "%s", receiving.errors[i].what);
        struct cursor c =
            reduction_open(&(struct reduction){.inputs = orders[i].outputs, .depot = *depot},
                           LETTER_SLICES, &content);
        data_decode_slices(data, &c);
    }
    free(receiving.errors);
    buffer_free(&content);
}

static void announce_plan(const struct stages *stages, struct optional_number hottest)
{
    struct buffer news = {0};
    buffer_add_ulebs(&news, (uint64_t[]){stages->slices_per_pack - 1, hottest.given, hottest.value},
                     3);
    data_plan_encode(stages->data, &news);
    board_announce(stages->board, NEWS_SITE, buffer_bytes(&news));
    buffer_free(&news);
}

static void digest_files(const struct stages *stages, const struct reduce_order *slicers,
                         size_t slicer_count)
{
    size_t count = stages->data->plan.digested_files.ids.count;
    struct reduce_order *orders = memory_zeroed(count, sizeof *orders);
    for (size_t i = 0; i < count; i++)
        buffer_add_uleb(&orders[i].terms, i);
    reduce_route(slicers, slicer_count, PORT_FILE_DIGEST, orders, count);
    run(stages, "digest", orders, count);
    site_receive_slices(stages->data, stages->farm->depot, orders, count);
    reduce_orders_free(orders, count);
}

// Takes over the orders.
static void narrow(const struct stages *stages, struct reduce_order *orders, size_t count,
                   struct site_candidates *candidates)
{
    while (count > 1) {
        size_t fewer = number_divide_up(count, LISTS_PER_NARROWING);
        struct reduce_order *next = memory_zeroed(fewer, sizeof *next);
        for (size_t i = 0; i < count; i++) {
            reduce_route(&orders[i], 1, PORT_ORDER_DIGEST, &next[i / LISTS_PER_NARROWING], 1);
            reduce_route(&orders[i], 1, PORT_HOTTEST, &next[i / LISTS_PER_NARROWING], 1);
        }
        run(stages, "narrow", next, fewer);
        reduce_orders_drop(stages->farm, orders, count);
        reduce_orders_free(orders, count);
        orders = next;
        count = fewer;
    }
    const struct parcels none = {0}, *lists = count ? &orders->outputs : &none;
    rows_unpack(&candidates->of_orders, stages->data->catalog, lists, PORT_ORDER_DIGEST,
                stages->farm->depot);
    rows_unpack(&candidates->hottest, stages->data->catalog, lists, PORT_HOTTEST,
                stages->farm->depot);
    reduce_orders_free(orders, count);
}

// Each takes the packs of a few runs of slices.
static struct reduce_order *plan_slicers(const struct stages *stages, size_t *count)
{
    size_t partition_count,
        runs = number_divide_up(data_remark_slices(stages->data), stages->slices_per_pack);
    const struct reduce_order *partitions = board_last_orders(stages->board, &partition_count);
    struct reduce_order *orders = memory_zeroed(runs, sizeof *orders);
    reduce_route(partitions, partition_count, PORT_ROWS, orders, runs);
    *count = 0;
    for (size_t first = 0, end; first < runs; first = end) {
        end = reduce_orders_join(orders, first, number_min(first + stages->packs_per_task, runs),
                                 reduce_bytes_per_task(stages->farm, stages->data->plan.grain));
        orders[(*count)++] = orders[first];
    }
    return orders;
}

void site_stages_run(struct site_data *data, struct optional_number hottest,
                     struct site_candidates *candidates)
{
    struct board *board = data->catalog->report->dataset->board;
    const struct reduce_farm *farm = board_farm(board);
    size_t packs = farm->cached ? 1 : PACKS_PER_TASK;
    uint64_t rows = reduce_rows_per_task(farm, data->catalog->totals.all, data->plan.grain) / packs;
    struct stages stages = {data, board, farm,
                            number_max(1, rows * data->plan.grain / REMARKS_PER_SLICE), packs};
    announce_plan(&stages, hottest);
    board_meet(board);
    board_drop_partitions(board);
    size_t count;
    const struct reduce_order *partitions = board_last_orders(board, &count);
    site_receive_slices(data, farm->depot, partitions, count);

    struct reduce_order *slicers = plan_slicers(&stages, &count);
    run(&stages, "slices", slicers, count);
    site_receive_slices(data, farm->depot, slicers, count);
    digest_files(&stages, slicers, count);
    narrow(&stages, slicers, count, candidates);
}
