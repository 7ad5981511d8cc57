#include "coordinator/merge/blocks.h"

#include "coordinator/names/compiled_file.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

enum { FUNCTIONS_PER_SAMPLE = 128, FEWEST_PICKS = 16, MOST_PICKS = 48, ONE_CUT_IN = 16 };

unsigned grain_of_run(void)
{
    const char *text = getenv(GRAIN_VARIABLE);
    uint64_t grain;
    return text && bytes_to_uint(bytes_of(text), &grain) && grain
               ? (unsigned)number_min(grain, ROWS_PER_SAMPLE)
               : 1;
}

// The lowest bit of a string's hash says whether it names a compiled file.
static uint64_t hash_of_place(const uint64_t *strings, struct remark_place place)
{
    if (place.file == REMARK_NO_FILE)
        return 0;
    return hash_mix(strings[place.file],
                    sort_pair(strings[place.file] & 1 ? 0 : place.line, place.column));
}

// By message. Messages that differ only in their keys are rare, and may count as one.
static uint64_t *hash_messages(const struct remark_table *table, const uint64_t *strings)
{
    uint64_t *arguments = memory_alloc(table->arguments.count, sizeof *arguments);
    uint64_t *messages = memory_zeroed(table->messages.count, sizeof *messages);
    for (size_t i = 0; i < table->arguments.count; i++)
        arguments[i] = strings[table->arguments.items[i].value] ^
                       hash_of_place(strings, table->arguments.items[i].place);
    for (size_t i = 0; i < table->messages.count; i++)
        for (size_t at = 0; at < table->messages.items[i].count; at++)
            messages[i] = messages[i] * 3 + arguments[table->messages.items[i].arguments[at]];
    free(arguments);
    return messages;
}

static void add_pick(struct buffer *picks, uint64_t hash, bool is_row, struct bytes name)
{
    buffer_add_little_endian(picks, hash, sizeof hash);
    buffer_add_byte(picks, is_row);
    buffer_add_sized(picks, name);
}

void name_sample_pick(const struct remark_table *table, unsigned grain, struct buffer *picks)
{
    uint32_t count = interner_count(&table->strings);
    uint64_t *strings = memory_alloc(count, sizeof *strings);
    bool *seen = memory_zeroed(count, sizeof *seen);
    for (uint32_t id = 0; id < count; id++)
        strings[id] = hash_bytes(remark_string(table, id)) << 1 |
                      file_is_compiled_alone(remark_string(table, id));
    uint64_t *messages = hash_messages(table, strings);
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct remark *row = &table->rows.items[i];
        const struct remark_topic *topic = remark_topic_of(table, row);
        uint64_t function = strings[row->function] >> 1;
        uint64_t hash = hash_mix(hash_mix(function + topic->kind, messages[row->message]),
                                 hash_of_place(strings, row->place) + strings[topic->name]);
        if (is_sampled(hash, ROWS_PER_SAMPLE, grain))
            add_pick(picks, hash, true, remark_string(table, row->function));
        if (!seen[row->function] && is_sampled(function, FUNCTIONS_PER_SAMPLE, grain))
            add_pick(picks, function, false, remark_string(table, row->function));
        seen[row->function] = true;
    }
    free(strings);
    free(messages);
    free(seen);
}

void name_sample_add(struct name_sample *sample, struct cursor *picks)
{
    while (cursor_left(picks)) {
        uint64_t hash = cursor_uint(picks, sizeof hash);
        bool is_row = cursor_below(picks, 2);
        struct bytes name = cursor_sized(picks);
        size_t known = sample->picks.keys.count;
        if (id_map_add(&sample->picks, hash) < known)
            continue;
        uint32_t id = interner_add(&sample->names, name);
        if (id == sample->counts.count)
            array_push(&sample->counts, (struct sampled_name){0});
        sample->counts.items[id].rows += is_row;
        sample->counts.items[id].picks++;
    }
}

static void add_block(struct blocks *blocks, struct bytes start)
{
    array_push(&blocks->own, (struct block){.start = arena_copy(&blocks->arena, start)});
}

void blocks_from_sample(struct blocks *blocks, struct name_sample *sample)
{
    *blocks = (struct blocks){.grain = sample->grain};
    add_block(blocks, BYTES(""));
    struct sort_entry *order = sort_strings(sample->names.strings.items, sample->counts.count);
    for (size_t i = 0, picks = 0; i < sample->counts.count; i++) {
        struct bytes name = interner_get(&sample->names, order[i].id);
        struct sampled_name counts = sample->counts.items[order[i].id];
        if (picks && (picks + counts.picks > MOST_PICKS ||
                      (picks >= FEWEST_PICKS && (hash_bytes(name) >> 32) % ONE_CUT_IN == 0))) {
            add_block(blocks, name);
            picks = 0;
        }
        picks += counts.picks;
        array_last(&blocks->own)->samples += counts.rows;
    }
    free(order);
    id_map_free(&sample->picks);
    interner_free(&sample->names);
    array_free(&sample->counts);
}

void blocks_of_table(struct blocks *blocks, const struct remark_table *table, unsigned grain)
{
    struct name_sample sample = {.grain = grain};
    struct buffer picks = {0};
    struct error err = {0};
    if (table->rows.count > SMALL_BUILD_ROWS / grain)
        name_sample_pick(table, grain, &picks);
    struct cursor c = cursor_over(buffer_bytes(&picks), &err);
    name_sample_add(&sample, &c);
    blocks_from_sample(blocks, &sample);
    buffer_free(&picks);
}

void blocks_encode(const struct blocks *blocks, size_t first, size_t end, struct buffer *out)
{
    const uint64_t numbers[] = {blocks->grain - 1, end - first - 1};
    buffer_add_ulebs(out, numbers, COUNT_OF(numbers));
    for (size_t i = first; i < end; i++)
        buffer_add_sized(out, blocks->own.items[i].start);
}

void blocks_decode(struct blocks *blocks, struct cursor *c)
{
    *blocks = (struct blocks){.grain = 1 + (unsigned)cursor_below(c, ROWS_PER_SAMPLE)};
    for (size_t left = 1 + cursor_count(c, 1); left; left--)
        add_block(blocks, cursor_sized(c));
}

void blocks_free(struct blocks *blocks)
{
    array_free(&blocks->own);
    arena_free(&blocks->arena);
}

size_t blocks_find(const struct blocks *blocks, struct bytes name)
{
    return COUNT_BEFORE(blocks->own.count - 1, i,
                        bytes_compare(blocks->own.items[i + 1].start, name) <= 0);
}
