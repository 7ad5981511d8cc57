#include "coordinator/names/probe_names.h"

#include "coordinator/names/same_function.h"
#include "coordinator/names/short_name.h"

#include <inttypes.h>

struct bytes probe_function_name(const struct probe_table *table, uint64_t guid,
                                 struct arena *arena)
{
    const struct probe_descriptor *descriptor = probe_table_find(table, guid);
    return descriptor ? descriptor->name : bytes_of(arena_printf(arena, "%" PRIu64, guid));
}

const char *probe_type_name(unsigned type)
{
    static const char *const names[] = {"Block", "IndirectCall", "DirectCall"};
    return type < COUNT_OF(names) ? names[type] : "Unknown";
}

void probe_add_call_site(const struct probe_table *table, uint64_t caller, uint64_t index,
                         bool readable, struct buffer *out)
{
    struct arena arena = {0};
    struct bytes name = probe_function_name(table, caller, &arena);
    if (readable)
        short_name_add(out, function_stem(name));
    else
        buffer_add(out, name);
    buffer_printf(out, ":%" PRIu64, index);
    arena_free(&arena);
}

void probe_add_inline_stack(const struct probe_table *table, const struct probe_file *file,
                            uint32_t frame, bool readable, struct buffer *out)
{
    const struct probe_frame *chain[PROBE_MAX_DEPTH];
    for (size_t i = 0, count = probe_inline_chain(file, frame, chain); i < count; i++) {
        buffer_add_text(out, i ? " @ " : "");
        probe_add_call_site(table, file->frames.items[chain[i]->parent].guid, chain[i]->call_index,
                            readable, out);
    }
}
