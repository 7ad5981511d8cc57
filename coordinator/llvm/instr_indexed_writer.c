// The indexed form of an instrumentation profile: a hash table on disk, which clang reads.
#include "coordinator/analysis/profile/count_summary.h"
#include "coordinator/llvm/instr_writer.h"
#include "proto/base/compression.h"
#include "proto/base/sort.h"

enum { SUMMARY_FIELDS = 6, ZLIB_SMALLEST = 9 };

// Where the header's offsets are.
enum { TABLE_AT = 32, BINARY_IDS_AT = 48, TRACES_AT = 56, VTABLE_NAMES_AT = 64 };

static void add_word(struct buffer *out, uint64_t word)
{
    buffer_add_little_endian(out, word, INSTR_WORD);
}

static void pad(struct buffer *out, size_t start)
{
    buffer_add_repeated(out, '\0', instr_padding(out->size - start));
}

static void patch(struct buffer *out, size_t at, uint64_t value, size_t width)
{
    for (size_t i = 0; i < width; i++)
        out->data[at + i] = (char)(value >> 8 * i);
}

static void add_summary(const struct instr_profile *profile, bool context_sensitive,
                        struct buffer *out)
{
    struct count_summary summary;
    count_summary_of_records(&summary, profile, context_sensitive);
    const uint64_t words[] = {
        SUMMARY_FIELDS,        SUMMARY_CUTOFFS, summary.functions,     summary.counts,
        summary.largest_entry, summary.largest, summary.largest_inner, summary.sum};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        add_word(out, words[i]);
    for (size_t i = 0; i < SUMMARY_CUTOFFS; i++) {
        add_word(out, summary.cutoffs[i].share);
        add_word(out, summary.cutoffs[i].smallest);
        add_word(out, summary.cutoffs[i].counts);
    }
}

static void add_values(const struct instr_record *record, struct buffer *out)
{
    size_t start = out->size, at = 0;
    buffer_add_little_endian(out, 0, sizeof(uint32_t));
    buffer_add_little_endian(out, instr_record_value_kinds(record), sizeof(uint32_t));
    for (uint32_t kind = 0; kind < VALUE_KIND_COUNT; kind++) {
        uint32_t sites = record->shape.site_counts[kind];
        if (!sites)
            continue;
        buffer_add_little_endian(out, kind, sizeof(uint32_t));
        buffer_add_little_endian(out, sites, sizeof(uint32_t));
        size_t first = at;
        for (uint32_t site = 0; site < sites; site++)
            buffer_add_byte(
                out, (uint8_t)instr_values_take(&record->values, &at, instr_site(kind, site)));
        pad(out, start);
        for (; first < at; first++) {
            add_word(out, record->values.items[first].value);
            add_word(out, record->values.items[first].count);
        }
    }
    patch(out, start, out->size - start, sizeof(uint32_t));
}

// The record at `first`, and those after it that have its name.
static void add_entry(const struct instr_output *output, size_t first, struct buffer *out)
{
    const struct instr_record *record = &output->profile->records.items[first];
    const struct instr_record *last = array_last(&output->profile->records);
    uint32_t name = record->name;
    struct bytes text = profile_name_text(&output->set->names, name);
    add_word(out, profile_name_guid(&output->set->names, name));
    add_word(out, text.size);
    size_t size_at = out->size;
    add_word(out, 0);
    buffer_add(out, text);
    size_t start = out->size;
    for (; record <= last && record->name == name; record++) {
        add_word(out, record->hash);
        add_word(out, record->shape.counter_count);
        for (size_t i = 0; i < record->shape.counter_count; i++)
            add_word(out, record->counters[i]);
        add_word(out, record->shape.bitmap_size);
        for (size_t i = 0; i < record->shape.bitmap_size; i++)
            add_word(out, record->bitmap[i]);
        add_values(record, out);
    }
    patch(out, size_at, out->size - start, INSTR_WORD);
}

static size_t bucket_count(size_t names)
{
    size_t buckets = 1;
    while (names > 2 && buckets <= names * 4 / 3)
        buckets *= 2;
    return buckets;
}

static void add_table(const struct instr_output *output, struct buffer *out)
{
    const struct instr_record *records = output->profile->records.items;
    struct sort_entry *firsts = memory_alloc(output->profile->records.count, sizeof *firsts);
    size_t names = 0;
    for (uint32_t i = 0; i < output->profile->records.count; i++)
        if (!i || records[i].name != records[i - 1].name)
            firsts[names++] =
                (struct sort_entry){profile_name_guid(&output->set->names, records[i].name), i};
    size_t buckets = bucket_count(names);
    for (size_t i = 0; i < names; i++)
        firsts[i].key &= buckets - 1;
    sort_by_key(firsts, names);

    uint64_t *offsets = memory_zeroed(buckets, sizeof *offsets);
    for (size_t start = 0, end = 0; start < names;) {
        while (end < names && firsts[end].key == firsts[start].key)
            end++;
        offsets[firsts[start].key] = out->size;
        buffer_add_little_endian(out, end - start, sizeof(uint16_t));
        for (; start < end; start++)
            add_entry(output, firsts[start].id, out);
    }
    pad(out, 0);
    patch(out, TABLE_AT, out->size, INSTR_WORD);
    add_word(out, buckets);
    add_word(out, names);
    for (size_t i = 0; i < buckets; i++)
        add_word(out, offsets[i]);
    free(offsets);
    free(firsts);
}

static void add_binary_ids(const struct interner *ids, struct buffer *out)
{
    size_t start = out->size;
    patch(out, BINARY_IDS_AT, start, INSTR_WORD);
    add_word(out, 0);
    for (uint32_t i = 0; i < interner_count(ids); i++) {
        add_word(out, interner_get(ids, i).size);
        buffer_add(out, interner_get(ids, i));
        pad(out, 0);
    }
    patch(out, start, out->size - start - INSTR_WORD, INSTR_WORD);
}

static void join_vtable_names(const struct instr_output *output, struct buffer *joined)
{
    struct id_map seen = {0};
    for (size_t i = 0; i < output->profile->records.count; i++) {
        const struct instr_values *values = &output->profile->records.items[i].values;
        for (size_t at = 0; at < values->count; at++) {
            const struct instr_value *value = &values->items[at];
            size_t known = seen.keys.count;
            if (instr_value_kind(value) != VALUE_VTABLE || id_map_add(&seen, value->value) < known)
                continue;
            struct bytes name = instr_value_name(output->set, value);
            if (name.size && joined->size)
                buffer_add_byte(joined, INSTR_NAME_SEPARATOR);
            buffer_add(joined, name);
        }
    }
    id_map_free(&seen);
}

static void add_vtable_names(const struct instr_output *output, struct buffer *out)
{
    size_t start = out->size;
    patch(out, VTABLE_NAMES_AT, start, INSTR_WORD);
    add_word(out, 0);
    struct buffer joined = {0}, packed = {0};
    if (output->vtable_names)
        join_vtable_names(output, &joined);
    if (joined.size) {
        compress_zlib(buffer_bytes(&joined), ZLIB_SMALLEST, &packed);
        buffer_add_uleb(out, joined.size);
        buffer_add_sized(out, buffer_bytes(&packed));
    }
    patch(out, start, out->size - start - INSTR_WORD, INSTR_WORD);
    pad(out, 0);
    buffer_free(&joined);
    buffer_free(&packed);
}

static void add_traces(const struct trace_sample *traces, struct buffer *out)
{
    patch(out, TRACES_AT, out->size, INSTR_WORD);
    add_word(out, traces->count);
    add_word(out, traces->runs);
    for (size_t i = 0; i < traces->count; i++) {
        const struct instr_trace *trace = &traces->items[i];
        add_word(out, trace->weight);
        add_word(out, trace->length);
        for (size_t at = 0; at < trace->length; at++)
            add_word(out, trace->guids[at]);
    }
}

void instr_write_indexed(const struct instr_output *output, struct buffer *out)
{
    const struct instr_profile *profile = output->profile;
    uint32_t version = output->previous_version ? INDEXED_WITH_BITMAPS : INDEXED_WRITTEN;
    bool has_vtables = version >= INDEXED_WITH_VTABLES;
    out->size = 0;
    add_word(out, INSTR_INDEXED_MAGIC);
    add_word(out, (uint64_t)profile->flags << INSTR_FLAG_SHIFT | version);
    buffer_add_repeated(out, '\0', VTABLE_NAMES_AT + (has_vtables ? INSTR_WORD : 0) - out->size);
    add_summary(profile, false, out);
    if (profile->flags & INSTR_CONTEXT_SENSITIVE)
        add_summary(profile, true, out);
    add_table(output, out);
    add_binary_ids(&output->set->binary_ids, out);
    if (has_vtables)
        add_vtable_names(output, out);
    if (profile->flags & INSTR_TEMPORAL)
        add_traces(&output->traces, out);
}
