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

static uint64_t read_word(struct cursor *c)
{
    return cursor_uint(c, INSTR_WORD);
}

static inline uint64_t read_pointer(const struct raw_profile *raw, struct cursor *c)
{
    return raw->pointer_size == sizeof(uint64_t) ? cursor_uint(c, sizeof(uint64_t))
                                                 : cursor_uint(c, sizeof(uint32_t));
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

// Finds `size` bytes of `part`, which lies `delta` from the first record, by a pointer that is
// relative to the record `record_offset` bytes further on.
static bool follow_pointer(struct raw_profile *raw, struct cursor *part, uint64_t pointer,
                           uint64_t delta, uint64_t record_offset, uint64_t size)
{
    uint64_t offset = pointer - delta + record_offset;
    if (raw->pointer_size == sizeof(uint32_t))
        offset = (uint32_t)offset;
    if (number_add(offset, size) > cursor_left(part) || size > raw->room)
        return refuse_record(raw, "a record's counters or bitmap lie outside the file's");
    raw->room -= size;
    part->pos += offset;
    return true;
}

static bool read_counters(struct raw_profile *raw, struct instr_record *record, uint64_t pointer,
                          uint64_t record_offset)
{
    struct cursor c = raw->counters;
    uint32_t flags = raw->file->flags, count = record->shape.counter_count;
    size_t width = flags & INSTR_BYTE_COVERAGE ? 1 : INSTR_WORD;
    size_t timestamp = flags & INSTR_TEMPORAL ? INSTR_WORD / width : 0;
    if (count <= timestamp)
        return refuse_record(raw, "a record has no counters");
    if (!follow_pointer(raw, &c, pointer, raw->counters_delta, record_offset,
                        (uint64_t)count * width))
        return false;
    uint64_t time = timestamp ? read_word(&c) : 0;
    if (time && time != UINT64_MAX) // with byte coverage, a counter starts as all ones
        array_push(&raw->file->first_calls,
                   (struct first_call){time, profile_name_guid(raw->file->names, record->name)});
    record->shape.counter_count = count -= (uint32_t)timestamp;
    uint64_t *counters =
        arena_alloc_aligned(raw->file->arena, count * sizeof *counters, alignof(uint64_t));
    size_t start = c.pos;
    uint64_t all_bits = 0;
    // follow_pointer has checked that all are there.
    for (size_t i = 0; i < count && width == 1; i++)
        counters[i] = !c.file[start + i];
    for (size_t i = 0; i < count && width != 1; i++) {
        uint64_t word = word_load(c.file + start + i * INSTR_WORD);
        all_bits |= counters[i] = c.big_endian ? __builtin_bswap64(word) : word;
    }
    record->counters = counters;
    if (all_bits > MAX_PLAUSIBLE_COUNT)
        check_counts(raw, record, start);
    return true;
}

static bool read_bitmap(struct raw_profile *raw, struct instr_record *record, uint64_t pointer,
                        uint64_t record_offset)
{
    struct cursor c = raw->bitmap;
    uint32_t size = record->shape.bitmap_size;
    if (!size)
        return true;
    if (!follow_pointer(raw, &c, pointer, raw->bitmap_delta, record_offset, size))
        return false;
    record->bitmap = memcpy(arena_alloc(raw->file->arena, size, 1), c.file + c.pos, size);
    return true;
}

static bool read_record(struct raw_profile *raw, const struct instr_name_list *names,
                        uint64_t record_offset)
{
    struct cursor c = cursor_slice(&raw->records, raw->record_size);
    bool has_bitmaps = raw->version >= RAW_WITH_BITMAPS;
    uint64_t guid = read_word(&c);
    struct instr_record record = {.hash = read_word(&c)};
    uint64_t counters = read_pointer(raw, &c);
    if (raw->version >= RAW_WITH_UNIFORMITY)
        read_pointer(raw, &c); // to the uniform counters
    uint64_t bitmap = has_bitmaps ? read_pointer(raw, &c) : 0;
    uint64_t address = read_pointer(raw, &c);
    read_pointer(raw, &c); // to the values, while the program ran
    record.shape.counter_count = (uint32_t)cursor_uint(&c, sizeof(uint32_t));
    for (size_t kind = 0; kind < raw->value_kinds; kind++)
        record.shape.site_counts[kind] = (uint32_t)cursor_uint(&c, sizeof(uint16_t));
    c.pos += raw->value_kinds % 2 * sizeof(uint16_t); // padding, or a GPU's wave size
    record.shape.bitmap_size = has_bitmaps ? (uint32_t)cursor_uint(&c, sizeof(uint32_t)) : 0;

    if (raw->program && is_dropped(raw, counters))
        return cursor_ok(&c);
    if (raw->program) // which then records no values
        memset(record.shape.site_counts, 0, sizeof record.shape.site_counts);

    // Names are mostly listed in the order of the records.
    uint32_t listed = raw->next_name;
    if ((listed >= names->names.count || names->guids.keys.items[listed] != guid) &&
        !id_map_find(&names->guids, guid, &listed))
        return refuse_record(raw, "no name in the file has the hash of this record's");
    raw->next_name = listed + 1;
    record.name = names->names.items[listed];
    if (address && id_map_add(&raw->function_addresses, address) == raw->function_guids.count)
        array_push(&raw->function_guids, guid);
    if (!read_counters(raw, &record, counters, record_offset) ||
        !read_bitmap(raw, &record, bitmap, record_offset))
        return false;
    array_push(&raw->file->records, record);
    return true;
}

static bool read_counted_function(struct raw_profile *raw, const struct counted_function *function)
{
    if (is_dropped(raw, function->address))
        return true;
    struct instr_record record = {.name = profile_names_add(raw->file->names, function->name),
                                  .hash = function->hash,
                                  .shape.counter_count =
                                      (uint32_t)number_min(function->counter_count, UINT32_MAX)};
    record.shape.bitmap_size =
        (uint32_t)number_divide_up(number_min(function->bitmap_bits, UINT32_MAX), CHAR_BIT);
    if (!read_counters(raw, &record, function->address, 0) ||
        !read_bitmap(raw, &record, function->bitmap_address, 0))
        return false;
    array_push(&raw->file->records, record);
    return true;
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
        struct cursor c = cursor_slice(&raw->vtables, raw->vtable_size);
        struct placement place = {.guid = read_word(&c)};
        place.address = read_pointer(raw, &c);
        place.size = cursor_uint(&c, sizeof(uint32_t));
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

// Addresses differ from run to run. One that nothing in the profile has becomes 0.
static void replace_addresses(const struct raw_profile *raw, struct instr_values *values)
{
    for (size_t i = 0; i < values->count; i++) {
        struct instr_value *value = &values->items[i];
        uint32_t id;
        if (instr_value_kind(value) == VALUE_CALL_TARGET)
            value->value = id_map_find(&raw->function_addresses, value->value, &id)
                               ? raw->function_guids.items[id]
                               : 0;
        else if (instr_value_kind(value) == VALUE_VTABLE)
            value->value = vtable_at(&raw->vtable_places, value->value);
    }
}

static void read_values(const struct raw_profile *raw, struct cursor *c,
                        struct instr_record *record)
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
    replace_addresses(raw, &raw->file->values);
    instr_file_keep_values(raw->file, record);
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
    size_t first = file->records.count;
    for (uint64_t offset = 0; cursor_left(&raw->records); offset += raw->record_size)
        if (!read_record(raw, names, raw->program ? 0 : offset))
            return false;
    for (size_t i = 0; raw->program && i < raw->program->functions.count; i++)
        if (!read_counted_function(raw, &raw->program->functions.items[i]))
            return false;
    for (size_t i = first; i < file->records.count && cursor_ok(c); i++)
        read_values(raw, c, &file->records.items[i]);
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
        id_map_free(&raw.function_addresses);
        array_free(&raw.function_guids);
        array_free(&raw.vtable_places);
        while (cursor_left(&c) && !c.file[c.pos])
            c.pos++;
    }
    if (file->first_calls.count)
        make_trace(file);
    return cursor_ok(&c);
}
