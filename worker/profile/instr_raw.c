// Parses the records and values of .profraw.
#include "worker/profile/instr_raw.h"

#include "proto/base/number.h"
#include "proto/base/sort.h"
#include "proto/base/word.h"

#include <inttypes.h>
#include <limits.h>
#include <stdalign.h>

// LLVM's bound: at one count a nanosecond, it takes two years to get there.
#define MAX_PLAUSIBLE_COUNT (UINT64_C(1) << 56)

enum { TARGET_MARKS = 4093 }; // a prime, as addresses are aligned

// The fields of a record that is known to be whole.
struct fields {
    const char *at;
    bool big_endian, has_long_pointers;
};

static struct fields fields_of(const struct raw_profile *raw, struct bytes record)
{
    return (struct fields){record.data, raw->counters.big_endian,
                           raw->pointer_size == sizeof(uint64_t)};
}

static inline uint64_t take_field(struct fields *fields, size_t width)
{
    uint64_t word = 0;
    memcpy(&word, fields->at, width);
    fields->at += width;
    word = le64toh(word);
    return fields->big_endian ? __builtin_bswap64(word) >> (INSTR_WORD - width) * CHAR_BIT : word;
}

static inline uint64_t take_pointer(struct fields *fields)
{
    return fields->has_long_pointers ? take_field(fields, sizeof(uint64_t))
                                     : take_field(fields, sizeof(uint32_t));
}

// For the record that was read last.
static bool refuse_record(const struct raw_profile *raw, const char *why)
{
    struct error *err = raw->file->err;
    return raw->program ? fail_with(err, "in %s: %s", raw->program->path, why)
                        : fail_at(err, raw->records.pos - raw->record_size, "%s", why);
}

// A program also keeps the records of functions that the linker has dropped, or has kept one of.
static bool is_dropped(struct raw_profile *raw, uint64_t address)
{
    size_t seen = raw->counter_addresses.keys.count;
    return address - raw->counters_delta >= cursor_left(&raw->counters) ||
           id_map_add(&raw->counter_addresses, address) < seen;
}

static void check_counts(const struct raw_profile *raw, const struct instr_record *record,
                         size_t at)
{
    for (size_t i = 0; i < record->shape.counter_count; i++)
        if (record->counters[i] > MAX_PLAUSIBLE_COUNT)
            fail_at(&raw->file->corruption, at + i * INSTR_WORD,
                    "the profile is corrupt: no run can count to %" PRIu64
                    ", as a counter of %s has",
                    record->counters[i], profile_name_text(raw->file->names, record->name).data);
}

// Finds where `size` bytes of `part` start in it. The part lies `delta` from the first record, and
// the pointer is relative to the first record too.
static inline bool follow_pointer(struct raw_profile *raw, const struct cursor *part,
                                  uint64_t pointer, uint64_t delta, uint64_t size, uint64_t *offset)
{
    *offset = raw->pointer_size == sizeof(uint32_t) ? (uint32_t)(pointer - delta) : pointer - delta;
    if (number_add(*offset, size) > cursor_left(part) || size > raw->room)
        return refuse_record(raw, "a record's counters or bitmap lie outside the file's");
    raw->room -= size;
    return true;
}

static size_t counter_width(const struct raw_profile *raw)
{
    return raw->file->flags & INSTR_BYTE_COVERAGE ? 1 : INSTR_WORD;
}

// The caller has checked that all are there.
static uint64_t *decode_counters(struct raw_profile *raw, size_t offset, size_t count)
{
    uint64_t *counters =
        arena_alloc_aligned(raw->file->arena, count * sizeof *counters, alignof(uint64_t));
    const uint8_t *bytes = raw->counters.file + raw->counters.pos + offset;
    uint64_t all_bits = 0;
    if (counter_width(raw) == 1)
        for (size_t i = 0; i < count; i++)
            counters[i] = !bytes[i];
    else if (raw->counters.big_endian)
        for (size_t i = 0; i < count; i++)
            all_bits |= counters[i] = __builtin_bswap64(word_load(bytes + i * INSTR_WORD));
    else
        for (size_t i = 0; i < count; i++)
            all_bits |= counters[i] = word_load(bytes + i * INSTR_WORD);
    raw->has_large_counts |= all_bits > MAX_PLAUSIBLE_COUNT;
    return counters;
}

static void read_timestamp(struct raw_profile *raw, const struct instr_record *record,
                           size_t offset)
{
    struct cursor c = raw->counters;
    c.pos += offset;
    uint64_t time = cursor_uint(&c, INSTR_WORD);
    if (time && time != UINT64_MAX) // with byte coverage, a counter starts as all ones
        array_push(&raw->file->first_calls,
                   (struct first_call){time, profile_name_guid(raw->file->names, record->name)});
}

static inline bool read_counters(struct raw_profile *raw, struct instr_record *record,
                                 uint64_t pointer)
{
    uint32_t count = record->shape.counter_count;
    bool is_byte = counter_width(raw) == 1;
    uint32_t timestamp = !(raw->file->flags & INSTR_TEMPORAL) ? 0 : is_byte ? INSTR_WORD : 1;
    uint64_t offset;
    if (count <= timestamp)
        return refuse_record(raw, "a record has no counters");
    if (!follow_pointer(raw, &raw->counters, pointer, raw->counters_delta,
                        (uint64_t)count * counter_width(raw), &offset))
        return false;
    if (timestamp) {
        read_timestamp(raw, record, offset);
        offset += INSTR_WORD;
        record->shape.counter_count = count -= timestamp;
    }
    record->counters = is_byte || offset % INSTR_WORD ? decode_counters(raw, offset, count)
                                                      : raw->words + offset / INSTR_WORD;
    if (raw->has_large_counts)
        check_counts(raw, record, raw->counters.pos + offset);
    return true;
}

static bool read_bitmap(struct raw_profile *raw, struct instr_record *record, uint64_t pointer)
{
    uint32_t size = record->shape.bitmap_size;
    uint64_t offset;
    if (!follow_pointer(raw, &raw->bitmap, pointer, raw->bitmap_delta, size, &offset))
        return false;
    record->bitmap = memcpy(arena_alloc(raw->file->arena, size, 1),
                            raw->bitmap.file + raw->bitmap.pos + offset, size);
    return true;
}

// A record is built in its place, and counts once it is kept.
static struct instr_record *next_record(struct instr_file *file)
{
    struct instr_record *record =
        array_reserve(&file->records, file->records.count + 1) + file->records.count;
    // Clearing it whole would take as long as all the rest.
    record->shape = (struct instr_shape){0};
    record->bitmap = NULL;
    record->values = (struct instr_values){0};
    return record;
}

static inline bool keep_record(struct raw_profile *raw, struct instr_record *record,
                               uint64_t counters, uint64_t bitmap)
{
    bool ok = read_counters(raw, record, counters) &&
              (!record->shape.bitmap_size || read_bitmap(raw, record, bitmap));
    raw->file->records.count += ok;
    return ok;
}

static bool find_name(struct raw_profile *raw, const struct instr_name_list *names, uint64_t guid,
                      uint32_t *name)
{
    // Names are mostly listed in the order of the records.
    uint32_t listed = raw->next_name;
    if ((listed >= names->names.count || names->guids.keys.items[listed] != guid) &&
        !id_map_find(&names->guids, guid, &listed))
        return refuse_record(raw, "no name in the file has the hash of this record's");
    raw->next_name = listed + 1;
    *name = names->names.items[listed];
    return true;
}

// Its pointers are relative to `record_offset`.
static bool read_record(struct raw_profile *raw, const struct instr_name_list *names,
                        uint64_t record_offset)
{
    struct bytes whole = cursor_bytes(&raw->records, raw->record_size);
    if (!whole.size)
        return false;
    struct fields fields = fields_of(raw, whole);
    bool has_bitmaps = raw->version >= RAW_WITH_BITMAPS;
    uint64_t guid = take_field(&fields, INSTR_WORD);
    struct instr_record *record = next_record(raw->file);
    record->hash = take_field(&fields, INSTR_WORD);
    uint64_t counters = take_pointer(&fields);
    if (raw->version >= RAW_WITH_UNIFORMITY)
        take_pointer(&fields); // to the uniform counters
    uint64_t bitmap = has_bitmaps ? take_pointer(&fields) : 0;
    uint64_t address = take_pointer(&fields);
    take_pointer(&fields); // to the values, while the program ran
    struct instr_shape *shape = &record->shape;
    shape->counter_count = (uint32_t)take_field(&fields, sizeof(uint32_t));
    shape->site_counts[VALUE_CALL_TARGET] = (uint32_t)take_field(&fields, sizeof(uint16_t));
    shape->site_counts[VALUE_MEMORY_SIZE] = (uint32_t)take_field(&fields, sizeof(uint16_t));
    if (raw->value_kinds > VALUE_VTABLE) {
        shape->site_counts[VALUE_VTABLE] = (uint32_t)take_field(&fields, sizeof(uint16_t));
        take_field(&fields, sizeof(uint16_t)); // padding, or a GPU's wave size
    }
    shape->bitmap_size = has_bitmaps ? (uint32_t)take_field(&fields, sizeof(uint32_t)) : 0;

    if (raw->program && is_dropped(raw, counters))
        return true;
    if (raw->program) // which then records no values
        memset(shape->site_counts, 0, sizeof shape->site_counts);
    if (!find_name(raw, names, guid, &record->name))
        return false;
    if (address)
        array_push(&raw->function_places, (struct placement){.address = address, .guid = guid});
    return keep_record(raw, record, counters + record_offset, bitmap + record_offset);
}

static bool read_counted_function(struct raw_profile *raw, const struct counted_function *function)
{
    if (is_dropped(raw, function->address))
        return true;
    struct instr_record *record = next_record(raw->file);
    record->name = profile_names_add(raw->file->names, function->name);
    record->hash = function->hash;
    record->shape.counter_count = (uint32_t)number_min(function->counter_count, UINT32_MAX);
    record->shape.bitmap_size =
        (uint32_t)number_divide_up(number_min(function->bitmap_bits, UINT32_MAX), CHAR_BIT);
    return keep_record(raw, record, function->address, function->bitmap_address);
}

static int compare_places(const void *a, const void *b, void *context)
{
    (void)context;
    const struct placement *left = a, *right = b;
    return left->address != right->address ? number_compare(left->address, right->address)
                                           : number_compare(left->guid, right->guid);
}

static void read_vtables(struct raw_profile *raw)
{
    while (cursor_left(&raw->vtables)) {
        struct fields fields = fields_of(raw, cursor_bytes(&raw->vtables, raw->vtable_size));
        struct placement place = {.guid = take_field(&fields, INSTR_WORD)};
        place.address = take_pointer(&fields);
        place.size = take_field(&fields, sizeof(uint32_t));
        array_push(&raw->vtable_places, place);
    }
    sort_items(raw->vtable_places.items, raw->vtable_places.count, sizeof(struct placement),
               compare_places, NULL);
}

static uint64_t vtable_at(const struct placements *places, uint64_t address)
{
    size_t low = COUNT_BEFORE(places->count, i, places->items[i].address <= address);
    const struct placement *place = low ? &places->items[low - 1] : NULL;
    return place && address - place->address < place->size ? place->guid : 0;
}

// Addresses differ from run to run. One that nothing in the profile has becomes 0. Few functions
// are called indirectly, so those are indexed and the rest looked up.
static void replace_call_targets(const struct raw_profile *raw)
{
    uint64_t *guids = arena_alloc(raw->file->arena, raw->targets.keys.count, sizeof *guids);
    bool may_be_target[TARGET_MARKS] = {0};
    for (size_t i = 0; i < raw->targets.keys.count; i++)
        may_be_target[raw->targets.keys.items[i] % TARGET_MARKS] = true;
    // Backwards, so that of several functions at one address the first is named.
    for (size_t i = raw->calls.count ? raw->function_places.count : 0; i--;) {
        const struct placement *function = &raw->function_places.items[i];
        uint32_t id;
        if (may_be_target[function->address % TARGET_MARKS] &&
            id_map_find(&raw->targets, function->address, &id))
            guids[id] = function->guid;
    }
    for (size_t i = 0; i < raw->calls.count; i++)
        raw->calls.items[i]->value = guids[raw->calls.items[i]->value];
}

static void read_values(struct raw_profile *raw, struct cursor *c, struct instr_record *record)
{
    uint32_t site_counts[VALUE_KIND_COUNT] = {0};
    if (!memcmp(site_counts, record->shape.site_counts, sizeof site_counts))
        return;
    if (!cursor_left(c)) {
        cursor_fail(c, "the file ends before its values: it is cut short");
        return;
    }
    instr_file_read_values(raw->file, c, site_counts);
    memcpy(record->shape.site_counts, site_counts, sizeof site_counts);
    instr_file_keep_values(raw->file, record);
    for (size_t i = 0; i < record->values.count; i++) {
        struct instr_value *value = &record->values.items[i];
        if (instr_value_kind(value) == VALUE_CALL_TARGET) {
            value->value = id_map_add(&raw->targets, value->value);
            array_push(&raw->calls, value);
        } else if (instr_value_kind(value) == VALUE_VTABLE) {
            value->value = vtable_at(&raw->vtable_places, value->value);
        }
    }
}

static bool read_profile(struct raw_profile *raw, struct cursor *c)
{
    struct instr_file *file = raw->file;
    if (!instr_raw_read_header(raw, c) || !instr_file_read_names(file, &raw->vtable_names))
        return false;
    read_vtables(raw);
    const struct instr_name_list *names = instr_file_read_names(file, &raw->names);
    if (!names)
        return false;
    size_t first = file->records.count, count = cursor_left(&raw->records) / raw->record_size;
    array_reserve(&file->records, first + count);
    array_reserve(&raw->function_places, count);
    if (counter_width(raw) == INSTR_WORD)
        raw->words = decode_counters(raw, 0, cursor_left(&raw->counters) / INSTR_WORD);
    for (uint64_t offset = 0; cursor_left(&raw->records); offset += raw->record_size)
        if (!read_record(raw, names, raw->program ? 0 : offset))
            return false;
    for (size_t i = 0; raw->program && i < raw->program->functions.count; i++)
        if (!read_counted_function(raw, &raw->program->functions.items[i]))
            return false;
    for (size_t i = first; i < file->records.count && cursor_ok(c); i++)
        read_values(raw, c, &file->records.items[i]);
    replace_call_targets(raw);
    return cursor_ok(c);
}

static int compare_calls(const void *a, const void *b, void *context)
{
    (void)context;
    const struct first_call *left = a, *right = b;
    return left->time != right->time ? number_compare(left->time, right->time)
                                     : number_compare(left->guid, right->guid);
}

static void make_trace(struct instr_file *file)
{
    size_t length = file->first_calls.count;
    sort_items(file->first_calls.items, length, sizeof(struct first_call), compare_calls, NULL);
    uint64_t *guids = arena_alloc(file->arena, length, sizeof *guids);
    for (size_t i = 0; i < length; i++)
        guids[i] = file->first_calls.items[i].guid;
    array_push(&file->traces,
               (struct instr_trace){.is_raw = true, .guids = guids, .length = length});
    file->traced_runs = 1;
}

bool instr_raw_parse(struct instr_file *file, struct bytes content)
{
    struct cursor c = cursor_over(content, file->err);
    while (cursor_left(&c) && cursor_ok(&c)) {
        struct raw_profile raw = {.file = file};
        read_profile(&raw, &c);
        id_map_free(&raw.counter_addresses);
        id_map_free(&raw.targets);
        array_free(&raw.calls);
        array_free(&raw.function_places);
        array_free(&raw.vtable_places);
        while (cursor_left(&c) && !c.file[c.pos])
            c.pos++;
    }
    if (file->first_calls.count)
        make_trace(file);
    return cursor_ok(&c);
}
