// The records of an instrumentation table that outgrows memory, and its parts.
#include "proto/model/profile/instr_table.h"

#include "proto/base/hash.h"
#include "proto/base/number.h"
#include "proto/model/sharding.h"

static uint64_t weight(const void *table)
{
    return ((const struct instr_table *)table)->weight;
}

static uint64_t guess(const struct input *input)
{
    return input->kind == INPUT_INSTR_PROFILE ? 2 * input_part_size(input) : 0;
}

// A pile's record has a GUID and a name, and may go on with one of the set's as it lies in memory.
static void store_one(struct pile *pile, uint64_t guid, struct bytes name,
                      const struct instr_record *record, struct buffer *out)
{
    buffer_add_uleb(out, guid);
    buffer_add_sized(out, name);
    if (record) {
        buffer_add(out, (struct bytes){(const char *)record, sizeof *record});
        buffer_add_ulebs(out, record->counters, record->shape.counter_count);
        buffer_add(out, (struct bytes){(const char *)record->bitmap, record->shape.bitmap_size});
        buffer_add(out, (struct bytes){(const char *)record->values.items,
                                       record->values.count * sizeof *record->values.items});
    }
    pile_add(pile, out);
}

static void restore_one(struct instr_set *set, struct cursor *c, struct arena *scratch)
{
    uint64_t guid = cursor_uleb(c);
    struct bytes text = cursor_sized(c);
    uint32_t name = text.size ? profile_names_add(&set->names, text)
                              : profile_names_add_guid(&set->names, guid);
    if (!cursor_left(c))
        return;
    struct instr_record record;
    memcpy(&record, cursor_bytes(c, sizeof record).data, sizeof record);
    record.name = name;
    record.counters = arena_alloc(scratch, record.shape.counter_count, sizeof *record.counters);
    cursor_ulebs(c, record.counters, record.shape.counter_count);
    record.bitmap = (uint8_t *)cursor_bytes(c, record.shape.bitmap_size).data;
    struct bytes values = cursor_bytes(c, cursor_left(c));
    record.values.items = memcpy(arena_alloc(scratch, values.size, 1), values.data, values.size);
    instr_set_add(set, &record, 1);
}

static void store(void *opaque, const struct depot *depot)
{
    struct instr_table *table = opaque;
    struct instr_set *set = &table->set;
    const struct profile_names *names = &set->names;
    table->stored.order = "n";
    table->shelf.depot = table->stored.depot = depot;
    struct buffer out = {0};
    bool *has_record = memory_zeroed(profile_names_count(names), sizeof *has_record);
    for (size_t i = 0; i < set->records.count; i++) {
        uint32_t name = set->records.items[i].name;
        has_record[name] = true;
        store_one(&table->stored, profile_name_guid(names, name), profile_name_text(names, name),
                  &set->records.items[i], &out);
    }
    for (uint32_t name = 0; name < profile_names_count(names); name++)
        if (!has_record[name])
            store_one(&table->stored, profile_name_guid(names, name),
                      profile_name_text(names, name), NULL, &out);
    for (size_t i = 0; i < names->rivals.count; i++)
        store_one(&table->stored, hash_md5_low(names->rivals.items[i]), names->rivals.items[i],
                  NULL, &out);
    free(has_record);
    buffer_free(&out);

    struct instr_set head = {.binary_ids = set->binary_ids, .traces = set->traces};
    array_append(&head.kinds, set->kinds.items, set->kinds.count);
    set->binary_ids = (struct interner){0};
    set->traces = (struct instr_traces){0};
    instr_set_free(set);
    *set = head;
    table->weight = 0;
}

const struct sharding instr_sharding = {.weight = weight, .guess = guess, .store = store};

static struct instr_table *begin_part(const struct instr_table *outline)
{
    struct instr_table *part = instr_table_type.create();
    part->outline = outline;
    array_append(&part->set.kinds, outline->set.kinds.items, outline->set.kinds.count);
    return part;
}

static void add_to_outline(struct instr_table *table, const struct instr_table *part)
{
    const struct profile_names *names = &part->set.names;
    for (size_t i = 0; i < names->rivals.count; i++) {
        uint32_t id = 0;
        id_map_find(&names->guids, hash_md5_low(names->rivals.items[i]), &id);
        profile_names_adopt(&table->set.names, names, id);
        profile_names_add(&table->set.names, names->rivals.items[i]);
    }
    for (size_t i = 0; i < table->profiles.count; i++) {
        struct instr_profile *sum = &table->profiles.items[i];
        const struct instr_profile *more = &part->profiles.items[i];
        sum->saturated |= more->saturated;
        sum->record_count += more->record_count;
        sum->plain_count += more->plain_count;
        for (size_t indexed = 0; indexed < 2; indexed++) {
            sum->sources.seen[indexed] |= more->sources.seen[indexed];
            sum->sources.fingerprints[indexed] += more->sources.fingerprints[indexed];
        }
        for (size_t at = 0; at < more->conflicts.count; at++) {
            struct instr_conflict conflict = more->conflicts.items[at];
            conflict.name = profile_names_adopt(&table->set.names, names, conflict.name);
            array_push(&sum->conflicts, conflict);
        }
    }
}

static size_t count_names(const struct pile *stored)
{
    size_t count = 0;
    uint64_t previous = 0;
    struct pile_reader *reader = pile_open(stored);
    for (struct cursor *c; (c = pile_next(reader));) {
        uint64_t guid = cursor_uleb(c);
        count += !count || guid != previous;
        previous = guid;
    }
    pile_close(reader);
    return count;
}

static void shelve_parts(struct instr_table *table)
{
    struct buffer segment = {0};
    struct arena scratch = {0};
    struct pile_reader *reader = pile_open(&table->stored);
    struct cursor *c = pile_next(reader);
    for (size_t number = 0; number < table->segment_count; number++) {
        struct instr_table *part = begin_part(table);
        for (; c && shard_of(cursor_peek_uleb(*c), table->segment_count) == number;
             c = pile_next(reader))
            restore_one(&part->set, c, &scratch);
        arena_free(&scratch);
        if (!number)
            interner_extend(&part->set.binary_ids, &table->set.binary_ids);
        instr_table_type.finish(part, 1);
        instr_set_encode_some(&part->set,
                              (struct instr_selection){part->names_by_segment,
                                                       part->records_by_segment,
                                                       profile_names_count(&part->set.names),
                                                       part->set.records.count, !number},
                              &segment);
        shelf_add(&table->shelf, &segment);
        add_to_outline(table, part);
        instr_table_type.destroy(part);
    }
    pile_close(reader);
    shelf_finish(&table->shelf);
    buffer_free(&segment);
}

// True if the parts took no notice of one.
static bool settle_repetitions(struct instr_table *table)
{
    bool any = false;
    for (size_t i = 0; i < table->profiles.count; i++) {
        struct instr_profile *profile = &table->profiles.items[i];
        profile->repetition = instr_repetition_of(&profile->sources);
        any |= profile->repetition == INSTR_REPEATED;
    }
    return any;
}

static void forget_parts(struct instr_table *table)
{
    shelf_free(&table->shelf);
    for (size_t i = 0; i < table->profiles.count; i++) {
        struct instr_profile *profile = &table->profiles.items[i];
        array_free(&profile->conflicts);
        *profile = (struct instr_profile){profile->flags, profile->first_position,
                                          .repetition = profile->repetition};
    }
}

static void order_conflicts(struct instr_table *table)
{
    uint32_t *new_ids = profile_names_sort(&table->set.names);
    for (size_t i = 0; i < table->profiles.count; i++) {
        size_t count = table->profiles.items[i].conflicts.count;
        struct instr_conflict *conflicts = table->profiles.items[i].conflicts.items,
                              *unordered = memory_copy(conflicts, count, sizeof *conflicts);
        struct sort_entry *order = sort_entries_new(count);
        SORT_BY(order, count, id, new_ids[unordered[id].name]);
        for (size_t at = 0; at < count; at++) {
            conflicts[at] = unordered[order[at].id];
            conflicts[at].name = (uint32_t)order[at].key;
        }
        free(order);
        free(unordered);
    }
    free(new_ids);
}

void instr_table_shelve(struct instr_table *table)
{
    store(table, table->shelf.depot);
    pile_finish(&table->stored);
    // Without records, that only puts the kinds in order and gives each its profile.
    const struct depot *depot = table->shelf.depot;
    table->shelf.depot = NULL;
    instr_table_type.finish(table, 1);
    table->shelf.depot = depot;
    table->segment_count =
        table->profiles.count ? instr_segments_for(count_names(&table->stored)) : 0;
    shelve_parts(table);
    if (settle_repetitions(table)) {
        forget_parts(table);
        shelve_parts(table);
    }
    pile_free(&table->stored);
    order_conflicts(table);
}

const struct instr_table *instr_parts_get(struct instr_parts *parts, size_t number)
{
    const struct instr_table *whole = parts->whole;
    if (!whole->shelf.count)
        return whole;
    if (parts->loaded && parts->number == number)
        return parts->loaded;
    instr_parts_free(parts);
    struct instr_table *part = parts->loaded = begin_part(whole);
    parts->number = number;
    struct buffer segment = {0};
    instr_table_type.encode(whole, number, &segment);
    instr_set_merge(&part->set, buffer_bytes(&segment),
                    &(struct origin){&(struct input){.weight = 1}, .input_count = 1},
                    &(struct error){0});
    buffer_free(&segment);
    instr_table_type.finish(part, 1);
    for (size_t i = 0; i < whole->profiles.count; i++) {
        part->profiles.items[i].record_count = whole->profiles.items[i].record_count;
        part->profiles.items[i].plain_count = whole->profiles.items[i].plain_count;
    }
    return part;
}

void instr_parts_free(struct instr_parts *parts)
{
    if (parts->loaded)
        instr_table_type.destroy(parts->loaded);
    parts->loaded = NULL;
}
