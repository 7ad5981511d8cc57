// The functions of a sample table that outgrows memory, and the reader that hides where they are.
// A record has a function's key, tree and rivals as they lie in memory, since only this process
// reads it.
#include "proto/model/profile/sample_order.h"

#include "proto/base/number.h"
#include "proto/model/pile.h"

// By kind and total, and then by key.
#define FUNCTION_ORDER "nNt"

#define add_array(out, array) \
    buffer_add_sized(out, (struct bytes){(const char *)(array)->items, \
                                         (array)->count * sizeof *(array)->items})

#define take_array(c, array) \
    do { \
        struct bytes content_ = cursor_sized(c); \
        (array)->count = content_.size / sizeof *(array)->items; \
        memcpy(array_reserve(array, (array)->count), content_.data, content_.size); \
    } while (0)

// Bytes that sort as keys do.
static void add_sortable_key(const struct sample_frames *key, struct buffer *out)
{
    buffer_add_uleb(out, key->count * 3 * sizeof(uint32_t));
    for (const struct sample_frame *frame = key->items; frame <= array_last(key); frame++) {
        const uint32_t numbers[] = {frame->name, frame->offset, frame->discriminator};
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            buffer_add_little_endian(out, __builtin_bswap32(numbers[i]), sizeof(uint32_t));
    }
}

static void pile_up(const struct sample_table *table, struct sample_table *part, struct pile *pile)
{
    uint32_t *ids = memory_zeroed(profile_names_count(&part->names), sizeof *ids);
    for (uint32_t id = 0; id < profile_names_count(&part->names); id++)
        if (!id_map_find(&table->names.guids, profile_name_guid(&part->names, id), &ids[id]))
            fail_with(table->depot->err, "a worker's samples have a name that it did not list");
    struct sample_scratch scratch = {0};
    struct buffer record = {0};
    for (size_t kind = 0; kind < SAMPLE_KIND_COUNT && depot_ok(table->depot); kind++) {
        for (size_t i = 0; i < part->profiles[kind].functions.count; i++) {
            struct sample_function *function = part->profiles[kind].functions.items[i];
            for (size_t at = 0; at < function->key.count; at++)
                function->key.items[at].name = ids[function->key.items[at].name];
            sample_tree_rename(&function->tree, ids, &scratch);
            sample_tree_rename(&function->rivals, ids, &scratch);
            buffer_add_ulebs(&record, (uint64_t[]){kind, sample_function_total(function)}, 2);
            add_sortable_key(&function->key, &record);
            add_array(&record, &function->key);
            add_array(&record, &function->tree);
            add_array(&record, &function->rivals);
            pile_add(pile, &record);
        }
    }
    buffer_free(&record);
    sample_scratch_free(&scratch);
    free(ids);
}

void sample_table_shelve(struct sample_table *table)
{
    const struct depot *depot = table->depot;
    const struct input input = {.path = "", .kind = INPUT_SNAPSHOT, .parts = 1, .weight = 1};
    struct pile pile = {FUNCTION_ORDER, .depot = depot};
    struct buffer content = {0};
    for (size_t i = 0; i < table->segments.all.count && depot_ok(depot); i++) {
        struct sample_table *part = sample_table_type.create();
        sample_table_type.merge(part, depot->load(depot, &table->segments.all.items[i], &content),
                                &(struct origin){&input, .input_count = 1}, depot->err);
        sample_table_type.finish(part, 1);
        pile_up(table, part, &pile);
        sample_table_type.destroy(part);
    }
    for (size_t kind = 0; kind < SAMPLE_KIND_COUNT; kind++)
        table->profiles[kind].shelf.depot = depot;
    content.size = 0;
    pile_finish(&pile);
    struct pile_reader *reader = pile_open(&pile);
    for (struct cursor *c; (c = pile_next(reader));) {
        struct sample_profile *profile = &table->profiles[cursor_uleb(c)];
        profile->shelved_total = number_add(profile->shelved_total, cursor_uleb(c));
        buffer_add(&content, record_rest("t", c));
        shelf_add(&profile->shelf, &content);
    }
    pile_close(reader);
    pile_free(&pile);
    for (size_t kind = 0; kind < SAMPLE_KIND_COUNT; kind++)
        shelf_finish(&table->profiles[kind].shelf);
    buffer_free(&content);
}

static void copy_conflicts(struct sample_table *copy, struct sample_profile *to,
                           const struct sample_profile *from)
{
    for (size_t i = 0; i < from->functions.count; i++) {
        const struct sample_function *outline = from->functions.items[i];
        struct sample_function *function = sample_profile_function(copy, to, &outline->key);
        array_append(&function->tree, outline->tree.items, outline->tree.count);
        array_append(&function->conflicts, outline->conflicts.items, outline->conflicts.count);
    }
    sample_profile_end_merging(to);
}

void sample_table_copy_outline(struct sample_table *copy, const struct sample_table *table)
{
    const struct profile_names *names = &table->names;
    for (uint32_t id = 0; id < profile_names_count(names); id++)
        profile_names_adopt(&copy->names, names, id);
    for (size_t i = 0; i < names->rivals.count; i++)
        profile_names_add(&copy->names, names->rivals.items[i]);
    for (size_t kind = 0; kind < SAMPLE_KIND_COUNT; kind++) {
        const struct sample_profile *from = &table->profiles[kind];
        struct sample_profile *to = &copy->profiles[kind];
        to->present = from->present;
        to->flow_sensitive = from->flow_sensitive;
        to->saturated = from->saturated;
        interner_extend(&to->symbols, &from->symbols);
        copy_conflicts(copy, to, from);
    }
    copy->depot = table->depot;
    array_append(&copy->segments.all, table->segments.all.items, table->segments.all.count);
}

const struct sample_function *sample_reader_get(struct sample_reader *reader, size_t number)
{
    const struct sample_profile *profile = reader->profile;
    if (!profile->shelf.depot)
        return profile->functions.items[number];
    reader->shelved.shelf = &profile->shelf;
    struct cursor c = shelf_get(&reader->shelved, number);
    struct sample_function *function = &reader->function;
    take_array(&c, &function->key);
    take_array(&c, &function->tree);
    take_array(&c, &function->rivals);
    if (cursor_ok(&c))
        return function;
    // The run has failed, but its callers go on for a while.
    array_push(&function->key, (struct sample_frame){0});
    array_push(&function->tree, (struct sample_entry){.key = sample_key(0, SAMPLE_NODE, 0)});
    array_push(&function->tree, (struct sample_entry){.key = sample_key(1, SAMPLE_HEAD, 0)});
    return function;
}

void sample_reader_free(struct sample_reader *reader)
{
    shelf_reader_free(&reader->shelved);
    array_free(&reader->function.key);
    array_free(&reader->function.tree);
    array_free(&reader->function.rivals);
}
