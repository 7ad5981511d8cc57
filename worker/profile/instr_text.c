// Parses .proftext: header lines, then records with one item on each line.
#include "worker/profile/instr_file.h"

#include "proto/base/number.h"

#include <errno.h>
#include <strings.h>

enum { LONGEST_NUMBER = 32, SMALLEST_ITEM = 2 };

struct parser {
    struct instr_file *file;
    struct bytes rest;
    struct bytes item; // the line in hand; empty at the end
    uint64_t line;
};

static void advance(struct parser *parser)
{
    while (bytes_next_line(&parser->rest, &parser->item)) {
        parser->line++;
        parser->item = bytes_trim(parser->item);
        if (parser->item.size && parser->item.data[0] != '#')
            return;
    }
    parser->item = BYTES("");
}

static bool expected(const struct parser *parser, const char *what)
{
    return fail_at_line(parser->file->err, parser->line, "expected %s%s", what,
                        parser->item.size ? "" : ", but the file ends");
}

// Decimal, or hexadecimal after "0x".
static bool to_number(struct bytes text, uint64_t *number)
{
    if (!bytes_starts_with(text, BYTES("0x")) && !bytes_starts_with(text, BYTES("0X")))
        return bytes_to_uint(text, number);
    char digits[LONGEST_NUMBER] = {0}, *end;
    memcpy(digits, text.data, number_min(text.size, sizeof digits - 1));
    errno = 0;
    *number = strtoull(digits, &end, 16);
    return !errno && (size_t)(end - digits) == text.size;
}

static bool take_number(struct parser *parser, uint64_t most, const char *what, uint64_t *number)
{
    if (!to_number(parser->item, number) || *number > most)
        return expected(parser, what);
    advance(parser);
    return true;
}

// How many more items the file can hold, which bounds a declared count.
static uint64_t items_left(const struct parser *parser)
{
    return number_divide_up(parser->rest.size, SMALLEST_ITEM);
}

// A weight, and a line of names with a comma after each.
static bool parse_trace(struct parser *parser)
{
    struct instr_file *file = parser->file;
    struct instr_trace trace = {0};
    if (!take_number(parser, UINT64_MAX, "the weight of a trace", &trace.weight))
        return false;
    if (!parser->item.size)
        return expected(parser, "the functions of a trace");
    size_t most = 1;
    for (size_t i = 0; i < parser->item.size; i++)
        most += parser->item.data[i] == ',';
    uint64_t *guids = arena_alloc(file->arena, most, sizeof *guids);
    for (struct bytes rest = parser->item; rest.size;) {
        const char *comma = memchr(rest.data, ',', rest.size);
        struct bytes name = comma ? bytes_between(rest.data, comma) : rest;
        rest = bytes_after(rest, name.size + 1);
        if (bytes_trim(name).size)
            guids[trace.length++] =
                profile_name_guid(file->names, profile_names_add(file->names, bytes_trim(name)));
    }
    trace.guids = guids;
    array_push(&file->traces, trace);
    advance(parser);
    return true;
}

static bool parse_traces(struct parser *parser)
{
    uint64_t count;
    if (!take_number(parser, items_left(parser), "the number of traces", &count) ||
        !take_number(parser, UINT64_MAX, "the size of the stream of traces",
                     &parser->file->traced_runs))
        return false;
    for (; count; count--)
        if (!parse_trace(parser))
            return false;
    return true;
}

static bool parse_header_line(struct parser *parser)
{
    static const struct {
        const char *text;
        uint32_t set, clear;
    } headers[] = {
        {":fe", 0, 0},
        {":ir", INSTR_IR, 0},
        {":csir", INSTR_IR | INSTR_CONTEXT_SENSITIVE, 0},
        {":entry_first", INSTR_ENTRY_FIRST, 0},
        {":not_entry_first", 0, INSTR_ENTRY_FIRST},
        {":instrument_loop_entries", INSTR_LOOP_ENTRIES, 0},
        {":single_byte_coverage", INSTR_BYTE_COVERAGE, 0},
        {":temporal_prof_traces", INSTR_TEMPORAL, 0},
    };
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        if (strlen(headers[i].text) != parser->item.size ||
            strncasecmp(headers[i].text, parser->item.data, parser->item.size) != 0)
            continue;
        parser->file->flags = (parser->file->flags | headers[i].set) & ~headers[i].clear;
        parser->file->has_flags = true;
        advance(parser);
        return headers[i].set != INSTR_TEMPORAL || parse_traces(parser);
    }
    return expected(parser, "a known header line, such as :ir");
}

static bool parse_counters(struct parser *parser, struct instr_record *record)
{
    uint64_t count;
    if (!take_number(parser, items_left(parser), "the number of counters that follow", &count))
        return false;
    record->shape.counter_count = (uint32_t)count;
    record->counters = arena_alloc(parser->file->arena, count, sizeof(uint64_t));
    for (size_t i = 0; i < count; i++)
        if (!take_number(parser, UINT64_MAX, "a counter", &record->counters[i]))
            return false;
    return count || expected(parser, "at least one counter");
}

static bool parse_bitmap(struct parser *parser, struct instr_record *record)
{
    uint64_t size, byte;
    if (!bytes_starts_with(parser->item, BYTES("$")) ||
        !to_number(bytes_trim(bytes_after(parser->item, 1)), &size))
        return true;
    if (size > items_left(parser))
        return expected(parser, "the number of bitmap bytes that follow");
    advance(parser);
    record->shape.bitmap_size = (uint32_t)size;
    record->bitmap = arena_alloc(parser->file->arena, size, 1);
    for (size_t i = 0; i < size; i++) {
        if (!take_number(parser, UINT8_MAX, "a bitmap byte", &byte))
            return false;
        record->bitmap[i] = (uint8_t)byte;
    }
    return true;
}

static bool parse_value(struct parser *parser, uint32_t site)
{
    struct instr_file *file = parser->file;
    struct instr_value value = {.site = site};
    struct bytes item = parser->item;
    const char *colon = memrchr(item.data, ':', item.size);
    if (!colon || colon == item.data ||
        !to_number(bytes_between(colon + 1, item.data + item.size), &value.count))
        return expected(parser, "VALUE:COUNT");
    struct bytes text = bytes_between(item.data, colon);
    if (instr_value_kind(&value) == VALUE_MEMORY_SIZE) {
        if (!to_number(text, &value.value))
            return expected(parser, "SIZE:COUNT");
    } else if (!bytes_equal(text, BYTES(INSTR_UNKNOWN_TARGET))) {
        uint32_t name = profile_names_add(file->names, text);
        value.value = profile_name_guid(file->names, name);
    }
    array_push(&file->values, value);
    advance(parser);
    return true;
}

static bool parse_sites(struct parser *parser, struct instr_record *record)
{
    uint64_t kind, sites, values;
    if (!take_number(parser, VALUE_KIND_COUNT - 1, "a kind of value, from 0 to 2", &kind))
        return false;
    if (kind >= VALUE_KIND_COUNT || record->shape.site_counts[kind])
        return expected(parser, "each kind of value once");
    if (!take_number(parser, INSTR_MAX_SITES, "the number of sites, at most 65535", &sites))
        return false;
    record->shape.site_counts[kind] = (uint32_t)sites;
    for (uint32_t site = 0; site < sites; site++) {
        if (!take_number(parser, UINT32_MAX, "the number of values", &values))
            return false;
        for (; values; values--)
            if (!parse_value(parser, instr_site((uint32_t)kind, site)))
                return false;
    }
    return true;
}

static bool parse_values(struct parser *parser, struct instr_record *record)
{
    uint64_t kinds;
    if (!bytes_to_uint(parser->item, &kinds))
        return true;
    if (!kinds || kinds > VALUE_KIND_COUNT)
        return expected(parser, "a function's name, or a number of value kinds from 1 to 3");
    for (advance(parser); kinds; kinds--)
        if (!parse_sites(parser, record))
            return false;
    instr_file_keep_values(parser->file, record);
    return true;
}

static bool parse_record(struct parser *parser)
{
    struct bytes name = parser->item;
    struct instr_record record = {0};
    advance(parser);
    if (!take_number(parser, UINT64_MAX, "the hash of the function named before", &record.hash) ||
        !parse_counters(parser, &record) || !parse_bitmap(parser, &record) ||
        !parse_values(parser, &record))
        return false;
    record.name = profile_names_add(parser->file->names, name);
    array_push(&parser->file->records, record);
    parser->file->has_flags = true;
    return true;
}

bool instr_text_parse(struct instr_file *file, struct bytes content)
{
    if (memchr(content.data, '\0', content.size))
        return fail_with(file->err, "not an instrumentation profile: its magic is unknown");
    struct parser parser = {.file = file, .rest = bytes_skip_bom(content)};
    advance(&parser);
    while (bytes_starts_with(parser.item, BYTES(":")))
        if (!parse_header_line(&parser))
            return false;
    while (parser.item.size)
        if (!parse_record(&parser))
            return false;
    return true;
}
