#include "coordinator/analysis/enrich/trace_identity.h"

#include "proto/base/buffer.h"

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
    const struct bytes joint = BYTES(" > ");
    renaming->text.size = 0;
    for (struct bytes chain = trace_string(renaming->table, id); chain.size;) {
        const char *end = bytes_find(chain, joint);
        struct bytes path = end ? bytes_between(chain.data, end) : chain;
        buffer_add(&renaming->text, file_names_add(renaming->files, path));
        buffer_add(&renaming->text, end ? joint : BYTES(""));
        chain = bytes_after(chain, path.size + joint.size);
    }
    renaming->new_ids[id] =
        1 + interner_add(&renaming->table->strings, buffer_bytes(&renaming->text));
    return renaming->new_ids[id] - 1;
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
    free(renaming.new_ids);
    buffer_free(&renaming.text);
}
