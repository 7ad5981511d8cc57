// Parses .profdata: a hash table on disk, whose buckets are read here one after another.
#include "worker/profile/instr_file.h"

#include "proto/base/number.h"

enum { CUTOFF_WORDS = 3 };

struct indexed_header {
    uint32_t version;
    uint64_t table_at, binary_ids_at, traces_at, vtable_names_at;
};

static uint64_t read_word(struct cursor *c)
{
    return cursor_uint(c, INSTR_WORD);
}

// A count of words, and those words.
static struct cursor take_words(struct cursor *c)
{
    return cursor_slice(c, number_multiply(read_word(c), INSTR_WORD));
}

// A count of bytes, those bytes, and padding.
static struct cursor take_padded_bytes(struct cursor *c)
{
    struct cursor bytes = cursor_slice(c, read_word(c));
    cursor_bytes(c, instr_padding(cursor_left(&bytes)));
    return bytes;
}

static void skip_summary(struct cursor *c)
{
    uint64_t fields = read_word(c), cutoffs = read_word(c);
    uint64_t words = number_add(fields, number_multiply(cutoffs, CUTOFF_WORDS));
    cursor_bytes(c, number_multiply(words, INSTR_WORD));
}

static bool read_header(struct instr_file *file, struct cursor *c, struct indexed_header *header)
{
    read_word(c); // the magic
    uint32_t version = header->version = instr_file_take_version(file, c, read_word(c));
    if (version < INDEXED_OLDEST || version > INDEXED_NEWEST)
        return fail_at(c->err, INSTR_WORD,
                       "indexed profile version %u is not supported: only %d to %d are", version,
                       INDEXED_OLDEST, INDEXED_NEWEST);
    read_word(c); // unused
    if (read_word(c))
        cursor_fail(c, "names are hashed with something other than MD5");
    header->table_at = read_word(c);
    if (version >= INDEXED_WITH_MEMORY_PROFILE)
        read_word(c);
    if (version >= INDEXED_WITH_BINARY_IDS)
        header->binary_ids_at = read_word(c);
    if (version >= INDEXED_WITH_TRACES)
        header->traces_at = read_word(c);
    if (version >= INDEXED_WITH_VTABLES)
        header->vtable_names_at = read_word(c);
    if (version >= INDEXED_WITH_SUMMARY)
        skip_summary(c);
    if (file->flags & INSTR_CONTEXT_SENSITIVE)
        skip_summary(c);
    return cursor_ok(c);
}

static void read_bitmap(struct instr_file *file, struct cursor *c, uint32_t version,
                        struct instr_record *record)
{
    size_t width = version >= INDEXED_WITH_UNIFORMITY ? 1 : INSTR_WORD;
    struct cursor bitmap = width == 1 ? take_padded_bytes(c) : take_words(c);
    record->shape.bitmap_size = (uint32_t)(cursor_left(&bitmap) / width);
    record->bitmap = arena_alloc(file->arena, record->shape.bitmap_size, 1);
    for (size_t i = 0; i < record->shape.bitmap_size; i++)
        record->bitmap[i] = (uint8_t)cursor_uint(&bitmap, width);
}

static void read_record(struct instr_file *file, struct cursor *c, uint32_t version, uint32_t name)
{
    struct instr_record record = {.name = name, .hash = read_word(c)};
    struct cursor counters =
        version >= INDEXED_WITH_SEVERAL_RECORDS ? take_words(c) : cursor_slice(c, cursor_left(c));
    record.shape.counter_count = (uint32_t)(cursor_left(&counters) / INSTR_WORD);
    if (!record.shape.counter_count)
        cursor_fail(c, "a record has no counters");
    record.counters = arena_alloc(file->arena, record.shape.counter_count, sizeof(uint64_t));
    for (size_t i = 0; i < record.shape.counter_count; i++)
        record.counters[i] = read_word(&counters);
    if (version >= INDEXED_WITH_BITMAPS)
        read_bitmap(file, c, version, &record);
    if (version >= INDEXED_WITH_UNIFORMITY) {
        struct cursor uniformity = take_padded_bytes(c);
        file->has_uniformity |= cursor_left(&uniformity) > 0;
    }
    if (version >= INDEXED_WITH_VALUES)
        instr_file_read_values(file, c, record.shape.site_counts);
    instr_file_keep_values(file, &record);
    array_push(&file->records, record);
}

static void read_entry(struct instr_file *file, struct cursor *c, uint32_t version)
{
    read_word(c); // the name's hash
    uint64_t name_size = read_word(c), data_size = read_word(c);
    struct bytes text = cursor_bytes(c, name_size);
    if (!text.size)
        cursor_fail(c, "a function has no name");
    struct cursor data = cursor_slice(c, data_size);
    if (!cursor_ok(c))
        return;
    uint32_t name = profile_names_add(file->names, text);
    while (cursor_left(&data) && cursor_ok(c))
        read_record(file, &data, version, name);
}

// The bytes that a size at `offset` announces.
static struct cursor part_at(struct cursor file, uint64_t offset)
{
    cursor_seek(&file, offset);
    return cursor_slice(&file, offset ? read_word(&file) : 0);
}

static void read_traces(struct instr_file *file, struct cursor c, uint64_t offset)
{
    cursor_seek(&c, offset);
    uint64_t count = read_word(&c);
    file->traced_runs = read_word(&c);
    for (; count && cursor_ok(&c); count--) {
        struct instr_trace trace = {.weight = read_word(&c)};
        struct cursor stored = take_words(&c);
        trace.length = cursor_left(&stored) / INSTR_WORD;
        uint64_t *guids = arena_alloc(file->arena, trace.length, sizeof *guids);
        for (size_t i = 0; i < trace.length; i++)
            guids[i] = read_word(&stored);
        trace.guids = guids;
        array_push(&file->traces, trace);
    }
}

bool instr_indexed_parse(struct instr_file *file, struct bytes content)
{
    struct cursor c = cursor_over(content, file->err);
    struct indexed_header header = {0};
    file->is_indexed = true;
    if (!read_header(file, &c, &header))
        return false;

    struct cursor table = c;
    cursor_seek(&table, header.table_at);
    uint64_t buckets = read_word(&table), names = read_word(&table);
    cursor_bytes(&table, number_multiply(buckets, INSTR_WORD));
    while (names && cursor_ok(&c)) {
        uint64_t entries = cursor_uint(&c, sizeof(uint16_t));
        if (!entries || entries > names)
            cursor_fail(&c, "the buckets do not hold the stated number of names");
        for (; entries && cursor_ok(&c); entries--, names--)
            read_entry(file, &c, header.version);
        if (file->drain && cursor_ok(&c))
            file->drain(file);
    }

    if (file->flags & INSTR_TEMPORAL && header.traces_at)
        read_traces(file, c, header.traces_at);
    struct cursor binary_ids = part_at(c, header.binary_ids_at);
    instr_file_read_binary_ids(file, &binary_ids);
    struct cursor vtable_names = part_at(c, header.vtable_names_at);
    return instr_file_read_names(file, &vtable_names);
}
