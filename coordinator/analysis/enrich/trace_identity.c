#include "coordinator/analysis/enrich/trace_identity.h"

#include "proto/base/buffer.h"
#include "proto/base/sort.h"

struct renaming {
    struct trace_table *table;
    struct file_names *files;
    uint32_t *new_ids; // by string as read: 1 + its new one, or 0
    struct buffer text;
};

// For a path, or a chain of them.
static uint32_t renamed(struct renaming *renaming, uint32_t id)
{
    if (renaming->new_ids[id])
        return renaming->new_ids[id] - 1;
    renaming->text.size = 0;
    struct bytes chain = trace_string(renaming->table, id);
    for (const char *end = chain.data + chain.size; chain.size;) {
        struct bytes path = chain_next_header(&chain);
        buffer_add(&renaming->text, file_names_add(renaming->files, path));
        if (path.data + path.size < end)
            buffer_add_text(&renaming->text, CHAIN_JOINT);
    }
    renaming->new_ids[id] =
        1 + interner_add(&renaming->table->strings, buffer_bytes(&renaming->text));
    return renaming->new_ids[id] - 1;
}

static int compare_texts(const struct trace_table *table, uint32_t a, uint32_t b)
{
    return a == b ? 0 : bytes_compare(trace_string(table, a), trace_string(table, b));
}

static int compare_costs(const void *left, const void *right, void *table)
{
    const struct cost *a = left, *b = right;
    int order = compare_texts(table, a->name, b->name);
    return order ? order : compare_texts(table, a->context, b->context);
}

// The new strings' ids are in no order, so their texts decide.
static void sort_again(struct trace_table *table, enum cost_kind kind)
{
    struct cost_range range = trace_table_costs(table, kind);
    sort_items((struct cost *)range.items, range.count, sizeof *range.items, compare_costs, table);
}

void traces_identify(struct trace_table *table, const struct trace_table *as_read,
                     struct file_names *files)
{
    *table = (struct trace_table){0};
    interner_extend(&table->strings, &as_read->strings);
    struct renaming renaming = {
        table, files, .new_ids = memory_zeroed(interner_count(&table->strings), sizeof(uint32_t))};
    for (size_t i = 0; i < as_read->traces.count; i++) {
        array_push(&table->traces, as_read->traces.items[i]);
        array_last(&table->traces)->source = renamed(&renaming, as_read->traces.items[i].source);
    }
    array_reserve(&table->costs, as_read->costs.count);
    for (size_t i = 0; i < as_read->costs.count; i++) {
        struct cost cost = as_read->costs.items[i];
        if (cost.kind != COST_HEADER && cost.kind != COST_INCLUDE_CHAIN) {
            array_push(&table->costs, cost);
            continue;
        }
        cost.family = cost.name = renamed(&renaming, cost.name);
        cost.context = renamed(&renaming, cost.context);
        trace_table_add_cost(table, &cost);
    }
    sort_again(table, COST_HEADER);
    sort_again(table, COST_INCLUDE_CHAIN);
    free(renaming.new_ids);
    buffer_free(&renaming.text);
}
