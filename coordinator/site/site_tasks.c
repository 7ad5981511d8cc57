#include "coordinator/site/site_stages.h"

#include "coordinator/site/catalog_share.h"
#include "coordinator/site/giants.h"
#include "coordinator/site/hottest.h"
#include "coordinator/site/mentions.h"
#include "proto/model/remarks/remark_image.h"

// What NEWS_SITE has before the plan.
struct site_terms {
    size_t slices_per_pack;
    struct optional_number hottest;
};

static struct site_terms read_news(struct site_data *data, struct cursor c)
{
    struct site_terms terms = {.slices_per_pack = 1 + (size_t)cursor_uleb32(&c)};
    terms.hottest.given = cursor_below(&c, 2);
    terms.hottest.value = cursor_uleb(&c);
    data_plan_decode(data, &c);
    return terms;
}

// Frees the buffer.
static void store(const struct depot *depot, enum port port, size_t key, struct buffer *content)
{
    depot->store(depot, port, (uint32_t)key, buffer_bytes(content));
    buffer_free(content);
}

static void regroup_rows(const struct catalog *catalog, size_t slices_per_pack,
                         const struct depot *depot)
{
    const uint32_t *starts = catalog->slice_starts.items;
    size_t slices = catalog->slice_starts.count - 1;
    for (size_t first = 0; first < slices; first += slices_per_pack) {
        size_t end = starts[number_min(first + slices_per_pack, slices)];
        if (starts[first] == end)
            continue;
        struct buffer pack = {0};
        row_pack_range(catalog, starts[first], end, &pack);
        store(depot, PORT_ROWS, first / slices_per_pack, &pack);
    }
}

void site_run_partition(struct site_data *data)
{
    struct board *board = data->catalog->report->dataset->board;
    const struct depot *depot = data->sink.depot = board_depot(board);
    struct site_terms terms =
        read_news(data, cursor_over(board_announce(board, NEWS_SITE, BYTES("")), depot->err));
    if (!depot_ok(depot))
        return;
    catalog_take_pages(data->catalog);
    giants_take_totals(data->catalog);
    slice_cuts_apply(&data->plan.cuts, data->catalog);
    data_plan_blocks(data);
    data_send_slices(data);
    mentions_find_in_remarks(data);
    struct buffer functions = data_list_functions(data);
    store(depot, LETTER_FUNCTIONS, 0, &functions);
    store(depot, LETTER_LEADERS, 0, &data->own_leaders);
    regroup_rows(data->catalog, terms.slices_per_pack, depot);
}

// A task that has rows of any functions, and of the rest of the report only the plan.
struct site_task {
    struct reduction *task;
    struct buffer topic_bytes;
    struct remark_segment topic_segment;
    struct remark_table topics;
    struct arena arena;
    struct catalog whole;
    struct site_data data;
    struct site_terms terms;
    struct unpacked_rows rows;
};

// Call close_task either way.
static bool open_task(struct site_task *own, struct reduction *task)
{
    *own = (struct site_task){task, .whole = {.topics = &own->topics},
                              .data = {&own->whole, .sink.depot = &task->depot, .threads = 1}};
    reduction_open(task, NEWS_TOPICS, &own->topic_bytes);
    if (!depot_ok(&task->depot) || !remark_segment_decode(buffer_bytes(&own->topic_bytes),
                                                          &own->topic_segment, task->depot.err))
        return false;
    own->topics = remark_table_over(&own->topic_segment, &own->arena);
    struct buffer news = {0};
    own->terms = read_news(&own->data, reduction_open(task, NEWS_SITE, &news));
    buffer_free(&news);
    return depot_ok(&task->depot);
}

// In place of any that it had.
static struct catalog *take_rows(struct site_task *own, enum port port)
{
    unpacked_rows_free(&own->rows);
    rows_unpack(&own->rows, &own->whole, &own->task->inputs, port, &own->task->depot);
    return &own->rows.catalog;
}

static void close_task(struct site_task *own)
{
    unpacked_rows_free(&own->rows);
    data_free(&own->data);
    catalog_free(&own->whole);
    remark_segment_free(&own->topic_segment);
    buffer_free(&own->topic_bytes);
    arena_free(&own->arena);
}

// Frees the digest.
static void store_digest(const struct site_task *own, enum port port, size_t key,
                         struct digest digest)
{
    struct buffer pack = {0};
    row_pack_digest(&own->rows.catalog, &digest, &pack);
    if (digest.bundles.count)
        store(&own->task->depot, port, key, &pack);
    buffer_free(&pack);
    array_free(&digest.bundles);
}

void site_run_slices(struct reduction *task)
{
    struct site_task own;
    if (open_task(&own, task)) {
        struct catalog *catalog = take_rows(&own, PORT_ROWS);
        slice_cuts_apply(&own.data.plan.cuts, catalog);
        data_claim_remarks(&own.data, catalog);
        data_send_slices(&own.data);
        store_digest(&own, PORT_ORDER_DIGEST, 0, digest_of_stretch(catalog));
        store_digest(&own, PORT_HOTTEST, 0, hottest_candidates(catalog, own.terms.hottest));
        const struct id_list *files = &own.data.plan.digested_files;
        for (size_t i = 0; i < files->ids.count; i++)
            store_digest(&own, PORT_FILE_DIGEST, i, digest_of_file(catalog, files->ids.items[i]));
    }
    close_task(&own);
}

static bool take_bundles(struct site_task *own, enum port port)
{
    return take_rows(own, port)->spans;
}

void site_run_narrow(struct reduction *task)
{
    struct site_task own;
    if (open_task(&own, task)) {
        if (take_bundles(&own, PORT_ORDER_DIGEST))
            store_digest(&own, PORT_ORDER_DIGEST, 0, digest_of_stretch(&own.rows.catalog));
        if (take_bundles(&own, PORT_HOTTEST))
            store_digest(&own, PORT_HOTTEST, 0,
                         hottest_candidates(&own.rows.catalog, own.terms.hottest));
    }
    close_task(&own);
}

// Looks at one slicer's bundles at a time. Those at its first place may join the ones before.
static bool has_too_many_bundles(struct site_task *own)
{
    const struct parcels *inputs = &own->task->inputs;
    size_t count = 0, most = MOST_BUNDLES_OF_A_FILE / own->data.plan.grain;
    for (size_t i = 0; i < inputs->all.count && count <= most; i++) {
        unpacked_rows_free(&own->rows);
        rows_unpack(&own->rows, &own->whole, &(struct parcels){{&inputs->all.items[i], 1, 1}},
                    PORT_FILE_DIGEST, &own->task->depot);
        const struct remark *rows = own->rows.table.rows.items;
        for (size_t at = 0; at < own->rows.table.rows.count; at++)
            count += !same_place(rows[at].place, rows->place);
    }
    return count > most;
}

void site_run_digest(struct reduction *task)
{
    struct site_task own;
    const struct id_list *files = &own.data.plan.digested_files;
    size_t index = open_task(&own, task) ? cursor_below(&task->terms, files->ids.count) : 0;
    if (depot_ok(&task->depot) && !has_too_many_bundles(&own) &&
        take_bundles(&own, PORT_FILE_DIGEST)) {
        data_claim_file_digest(&own.data, index, &own.rows.catalog);
        data_send_slices(&own.data);
    }
    close_task(&own);
}
