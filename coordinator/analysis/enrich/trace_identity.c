#include "coordinator/analysis/enrich/trace_identity.h"

#include "proto/model/sharding.h"

// For a path, or a chain of them.
static struct bytes renamed(struct file_names *files, struct bytes chain, struct buffer *text)
{
    text->size = 0;
    for (const char *end = chain.data + chain.size; chain.size;) {
        struct bytes path = chain_next_header(&chain);
        buffer_add(text, file_names_add(files, path));
        if (path.data + path.size < end)
            buffer_add_text(text, CHAIN_JOINT);
    }
    return buffer_bytes(text);
}

void traces_identify(struct trace_table *table, const struct trace_table *as_read,
                     struct file_names *files)
{
    const struct depot *depot = as_read->shelf.depot;
    struct buffer name = {0}, context = {0};
    *table = (struct trace_table){0};
    for (size_t i = 0; i < as_read->traces.count; i++) {
        struct trace trace = as_read->traces.items[i];
        trace.path = trace_table_keep(table, trace_string(as_read, trace.path));
        trace.source =
            trace_table_keep(table, renamed(files, trace_string(as_read, trace.source), &name));
        array_push(&table->traces, trace);
    }
    for (enum cost_kind kind = COST_HEADER; kind <= COST_INCLUDE_CHAIN; kind++) {
        for (struct cost_reader costs = cost_reader_open(as_read, kind);
             cost_reader_next(&costs);) {
            costs.row.family = costs.row.name = renamed(files, costs.row.name, &name);
            costs.row.context = renamed(files, costs.row.context, &context);
            trace_table_add_row(table, &costs.row);
            if (depot && trace_sharding.weight(table) > depot->room)
                trace_sharding.store(table, depot);
        }
    }
    table_type_of(TABLE_TRACES)->finish(table, 1);
    table->base = as_read;
    buffer_free(&name);
    buffer_free(&context);
}
