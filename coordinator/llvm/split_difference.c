#include "coordinator/llvm/split_difference.h"

#include "coordinator/llvm/remark_yaml.h"
#include "coordinator/merge/spread.h"

// By side, file, line and column, and then by partition, which is to say by function.
#define DOCUMENT_ORDER "ntnn"

void split_difference_find(struct split_difference *difference,
                           struct table_set *builds[SIDE_COUNT], const struct reduce_farm *farm,
                           unsigned threads)
{
    *difference = (struct split_difference){.documents = {DOCUMENT_ORDER, .depot = farm->depot}};
    size_t count;
    struct reduce_order *orders = spread_alike(builds, SIDE_COUNT, farm, threads, &count);
    for (size_t i = 0; i < count; i++)
        buffer_add_uleb(&orders[i].terms, farm->grain - 1);
    farm->run(farm, "difference", orders, count);
    struct buffer content = {0};
    for (size_t i = 0; i < count && depot_ok(farm->depot); i++) {
        pile_add_run(&difference->documents, &orders[i].outputs, 0);
        struct cursor c =
            reduction_open(&(struct reduction){.inputs = orders[i].outputs, .depot = *farm->depot},
                           PORT_HOTTEST, &content);
        for (enum side side = OLD; side < SIDE_COUNT; side++)
            difference->hottest[side] = number_max(difference->hottest[side], cursor_uleb(&c));
    }
    buffer_free(&content);
    reduce_orders_free(orders, count);
}

void split_difference_add(const struct split_difference *difference, struct cursor *record,
                          struct buffer *out)
{
    enum side side = (enum side)cursor_below(record, SIDE_COUNT);
    buffer_add(out, record_rest(&DOCUMENT_ORDER[1], record));
    remark_yaml_end(out, side == NEW, difference->hottest[side]);
}

static void write_side(struct run_writer *run, const struct remark_table *table, const bool *only,
                       enum side side)
{
    struct buffer record = {0};
    for (size_t i = 0; i < table->rows.count; i++, record.size = 0) {
        const struct remark *row = &table->rows.items[i];
        if (!only[i])
            continue;
        buffer_add_uleb(&record, side);
        buffer_add_sized(&record, remark_string(table, row->place.file));
        buffer_add_ulebs(&record, (uint64_t[]){row->place.line, row->place.column}, 2);
        remark_yaml_begin(&record, table, row);
        run_writer_add(run, buffer_bytes(&record));
    }
    buffer_free(&record);
}

void split_difference_run(struct reduction *task)
{
    struct run_writer run = {&task->depot,
                             .grain = 1 + (unsigned)cursor_below(&task->terms, ROWS_PER_SAMPLE)};
    struct table_set builds[SIDE_COUNT];
    const struct remark_table *tables[SIDE_COUNT];
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        table_set_init(&builds[side]);
        spread_merge_pieces(task, PORT_PIECES, side, &builds[side]);
        table_set_finish(&builds[side], 1);
        tables[side] = builds[side].tables[TABLE_REMARKS];
    }
    bool *only[SIDE_COUNT];
    exact_difference(tables, 1, only);
    struct buffer hottest = {0};
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        write_side(&run, tables[side], only[side], side);
        buffer_add_uleb(&hottest, exact_difference_hottest(tables[side]));
        free(only[side]);
        table_set_free(&builds[side]);
    }
    run_writer_finish(&run, NULL);
    task->depot.store(&task->depot, PORT_HOTTEST, 0, buffer_bytes(&hottest));
    buffer_free(&hottest);
}
