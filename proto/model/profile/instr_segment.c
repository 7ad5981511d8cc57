// Encodes an instr_set as segments, and merges segments into one. The layout is in instr_set.h.
#include "proto/model/profile/instr_set.h"

#include "proto/base/hash.h"
#include "proto/base/number.h"

enum { SMALLEST_KIND = 2, SMALLEST_VALUE = 10 };

struct encoder {
    struct id_map used; // the set's names, numbered as the segment lists them
    struct buffer records;
};

static void encode_record(struct encoder *encoder, const struct instr_record *record)
{
    struct buffer *out = &encoder->records;
    buffer_add_uleb(out, id_map_add(&encoder->used, record->name));
    buffer_add_little_endian(out, record->hash, sizeof record->hash);
    buffer_add_uleb(out, record->shape.flags);
    buffer_add_uleb(out, record->shape.is_indexed);
    buffer_add_uleb(out, instr_record_position(record));
    buffer_add_uleb(out, (uint32_t)record->arrival);
    buffer_add_uleb(out, record->shape.counter_count);
    for (size_t i = 0; i < record->shape.counter_count; i++)
        buffer_add_uleb(out, record->counters[i]);
    buffer_add_sized(out, (struct bytes){(const char *)record->bitmap, record->shape.bitmap_size});
    for (size_t kind = 0; kind < VALUE_KIND_COUNT; kind++)
        buffer_add_uleb(out, record->shape.site_counts[kind]);
    buffer_add_uleb(out, record->values.count);
    for (size_t i = 0; i < record->values.count; i++) {
        const struct instr_value *value = &record->values.items[i];
        buffer_add_uleb(out, value->site);
        buffer_add_little_endian(out, value->value, sizeof value->value);
        buffer_add_uleb(out, value->count);
    }
}

// Those of the names that the segment uses.
static size_t encode_rivals(const struct profile_names *names, const struct id_map *used,
                            struct buffer *out)
{
    size_t count = 0;
    for (size_t i = 0; i < names->rivals.count; i++) {
        uint32_t id;
        if (id_map_find(&names->guids, hash_md5_low(names->rivals.items[i]), &id) &&
            id_map_find(used, id, &id)) {
            profile_name_encode(names->rivals.items[i], 0, out);
            count++;
        }
    }
    return count;
}

void instr_set_encode_some(const struct instr_set *set, struct instr_selection selection,
                           struct buffer *out)
{
    struct encoder encoder = {0};
    for (size_t i = 0; i < selection.name_count; i++)
        id_map_add(&encoder.used, selection.names[i].id);
    for (size_t i = 0; i < selection.record_count; i++)
        encode_record(&encoder, &set->records.items[selection.records[i].id]);

    size_t kinds = selection.with_head ? set->kinds.count : 0;
    uint32_t all_flags = 0;
    buffer_add_uleb(out, kinds);
    for (size_t i = 0; i < kinds; i++) {
        all_flags |= set->kinds.items[i].flags;
        buffer_add_uleb(out, set->kinds.items[i].flags);
        buffer_add_uleb(out, set->kinds.items[i].first_position);
    }
    uint32_t binary_ids = selection.with_head ? interner_count(&set->binary_ids) : 0;
    buffer_add_uleb(out, binary_ids);
    for (uint32_t i = 0; i < binary_ids; i++)
        buffer_add_sized(out, interner_get(&set->binary_ids, i));

    struct buffer rivals = {0};
    buffer_add_uleb(out,
                    encoder.used.keys.count + encode_rivals(&set->names, &encoder.used, &rivals));
    for (size_t i = 0; i < encoder.used.keys.count; i++) {
        uint32_t name = (uint32_t)encoder.used.keys.items[i];
        profile_name_encode(profile_name_text(&set->names, name),
                            profile_name_guid(&set->names, name), out);
    }
    buffer_add(out, buffer_bytes(&rivals));
    buffer_free(&rivals);

    if (all_flags & INSTR_TEMPORAL)
        instr_traces_encode(&set->traces, out);
    buffer_add(out, buffer_bytes(&encoder.records));
    id_map_free(&encoder.used);
    buffer_free(&encoder.records);
}

// Call targets and vtables have names that no record has.
void instr_set_encode(const struct instr_set *set, struct buffer *out)
{
    size_t names = profile_names_count(&set->names);
    struct sort_entry *ids = sort_entries_new(number_max(names, set->records.count));
    instr_set_encode_some(set, (struct instr_selection){ids, ids, names, set->records.count, true},
                          out);
    free(ids);
}

struct decoder {
    struct cursor c;
    const struct origin *origin;
    uint32_t *name_ids;
    size_t name_count;
    ARRAY(uint64_t) counters;
    ARRAY(uint8_t) bitmap;
    struct instr_values values;
};

static uint32_t decode_position(struct decoder *decoder)
{
    uint64_t input = cursor_below(&decoder->c, decoder->origin->input_count);
    return decoder->origin->inputs[input].position;
}

static uint32_t decode_flags(struct cursor *c, uint32_t known)
{
    uint64_t flags = cursor_uleb(c);
    return (uint32_t)(flags & ~(uint64_t)known ? cursor_fail(c, "a flag is unknown") : flags);
}

static void decode_values(struct decoder *decoder, struct instr_record *record)
{
    struct cursor *c = &decoder->c;
    for (size_t kind = 0; kind < VALUE_KIND_COUNT; kind++)
        record->shape.site_counts[kind] = (uint32_t)cursor_below(c, INSTR_MAX_SITES + 1);
    decoder->values.count = 0;
    for (size_t left = cursor_count(c, SMALLEST_VALUE); left; left--) {
        struct instr_value value = {.site =
                                        (uint32_t)cursor_below(c, instr_site(VALUE_KIND_COUNT, 0))};
        value.value = cursor_uint(c, sizeof value.value);
        value.count = cursor_uleb(c);
        if ((value.site & INSTR_MAX_SITES) >= record->shape.site_counts[instr_value_kind(&value)])
            cursor_fail(c, "a value has no site");
        array_push(&decoder->values, value);
    }
    record->values = decoder->values;
}

static bool decode_record(struct decoder *decoder, struct instr_record *record)
{
    struct cursor *c = &decoder->c;
    uint64_t name = cursor_below(c, decoder->name_count);
    *record = (struct instr_record){.hash = cursor_uint(c, sizeof record->hash)};
    record->shape.flags = decode_flags(c, INSTR_KIND_FLAGS);
    record->shape.is_indexed = (uint32_t)cursor_below(c, 2);
    uint32_t position = decode_position(decoder);
    record->arrival = instr_arrival(position, cursor_uleb32(c));

    record->shape.counter_count = (uint32_t)cursor_count(c, 1);
    record->counters = array_reserve(&decoder->counters, record->shape.counter_count);
    for (size_t i = 0; i < record->shape.counter_count; i++)
        record->counters[i] = cursor_uleb(c);
    if (!record->shape.counter_count)
        cursor_fail(c, "a record has no counters");

    struct bytes bitmap = cursor_sized(c);
    record->shape.bitmap_size = (uint32_t)bitmap.size;
    record->bitmap = array_reserve(&decoder->bitmap, bitmap.size);
    if (bitmap.size)
        memcpy(record->bitmap, bitmap.data, bitmap.size);

    decode_values(decoder, record);
    if (cursor_ok(c))
        record->name = decoder->name_ids[name];
    return cursor_ok(c);
}

bool instr_set_merge(struct instr_set *set, struct bytes segment, const struct origin *origin,
                     struct error *err)
{
    struct decoder decoder = {.c = cursor_over(segment, err), .origin = origin};
    struct cursor *c = &decoder.c;
    uint32_t all_flags = 0;
    for (size_t left = cursor_count(c, SMALLEST_KIND); left; left--) {
        uint32_t flags = decode_flags(c, INSTR_KEPT_FLAGS), position = decode_position(&decoder);
        all_flags |= flags;
        if (cursor_ok(c))
            instr_set_add_kind(set, flags, position);
    }
    for (size_t left = cursor_count(c, 1); left && cursor_ok(c); left--)
        interner_add(&set->binary_ids, cursor_sized(c));
    struct profile_name_list names;
    profile_name_list_decode(&names, c);
    decoder.name_count = names.count;
    decoder.name_ids = profile_names_take(&set->names, &names);
    if (all_flags & INSTR_TEMPORAL)
        instr_traces_decode(&set->traces, c, origin);
    for (struct instr_record record; cursor_left(c) && decode_record(&decoder, &record);) {
        instr_set_add_kind(set, record.shape.flags, instr_record_position(&record));
        instr_set_add(set, &record, origin->inputs[0].weight);
    }
    free(decoder.name_ids);
    array_free(&decoder.counters);
    array_free(&decoder.bitmap);
    array_free(&decoder.values);
    return cursor_finish(c);
}
