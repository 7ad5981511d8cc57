#include "coordinator/merge/blocks.h"

#include "coordinator/names/compiled_file.h"
#include "proto/base/number.h"
#include "proto/base/path.h"
#include "proto/base/sort.h"

enum { FUNCTIONS_PER_SAMPLE = 128, FEWEST_PICKS = 8, MOST_PICKS = 24, ONE_CUT_IN = 4 };

// Of the second sample. A block of real code seldom has half as many as the most.
enum { MOST_PLACES = 96, PLACES_PER_STRETCH = 32 };

enum pick_kind { PICK_FUNCTION, PICK_ROW, PICK_PLACE, PICK_KIND_COUNT };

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

// Keeps a file's lines in order, however its folder is spelled. `files` has, by string, what it
// has found out before.
static uint64_t rank_of_place(const struct remark_table *table, struct remark_place place,
                              uint64_t *files)
{
    enum { COLUMN_BITS = 16, LINE_BITS = 28, FILE_SHIFT = COLUMN_BITS + LINE_BITS };
    if (place.file == REMARK_NO_FILE)
        return 0;
    if (!files[place.file]) {
        struct buffer tidy = {0};
        path_tidy(remark_string(table, place.file), &tidy);
        files[place.file] = (hash_bytes(path_name(buffer_bytes(&tidy))) | 1) << FILE_SHIFT;
        buffer_free(&tidy);
    }
    return files[place.file] | number_min(place.line, (1 << LINE_BITS) - 1) << COLUMN_BITS |
           number_min(place.column, (1 << COLUMN_BITS) - 1);
}

static void add_pick(struct buffer *picks, uint64_t hash, enum pick_kind kind, struct bytes name)
{
    buffer_add_little_endian(picks, hash, sizeof hash);
    buffer_add_byte(picks, kind);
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
    uint64_t *messages = hash_messages(table, strings),
             *files = memory_zeroed(count, sizeof *files);
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct remark *row = &table->rows.items[i];
        const struct remark_topic *topic = remark_topic_of(table, row);
        uint64_t function = strings[row->function] >> 1;
        uint64_t hash = hash_mix(hash_mix(function + topic->kind, messages[row->message]),
                                 hash_of_place(strings, row->place) + strings[topic->name]);
        if (is_sampled(hash, ROWS_PER_SAMPLE, grain))
            add_pick(picks, hash, PICK_ROW, remark_string(table, row->function));
        uint64_t with_line = hash_mix(hash, row->place.line);
        if (is_sampled(with_line, ROWS_PER_SAMPLE, grain)) {
            add_pick(picks, with_line, PICK_PLACE, remark_string(table, row->function));
            buffer_add_uleb(picks, rank_of_place(table, row->place, files));
        }
        if (!seen[row->function] && is_sampled(function, FUNCTIONS_PER_SAMPLE, grain))
            add_pick(picks, function, PICK_FUNCTION, remark_string(table, row->function));
        seen[row->function] = true;
    }
    free(strings);
    free(messages);
    free(files);
    free(seen);
}

void name_sample_add(struct name_sample *sample, struct cursor *picks)
{
    while (cursor_left(picks)) {
        uint64_t hash = cursor_uint(picks, sizeof hash);
        enum pick_kind kind = (enum pick_kind)cursor_below(picks, PICK_KIND_COUNT);
        struct bytes name = cursor_sized(picks);
        uint64_t place = kind == PICK_PLACE ? cursor_uleb(picks) : 0;
        size_t known = sample->picks.keys.count;
        if (id_map_add(&sample->picks, hash) < known)
            continue;
        uint32_t id = interner_add(&sample->names, name);
        if (id == sample->counts.count)
            array_push(&sample->counts, (struct sampled_name){0});
        struct sampled_name *counts = &sample->counts.items[id];
        counts->rows += kind == PICK_ROW;
        counts->picks += kind != PICK_PLACE;
        if (kind == PICK_PLACE)
            array_push(&counts->places, place);
    }
}

static struct block *add_block(struct blocks *blocks, struct bytes start)
{
    array_push(&blocks->own, (struct block){.start = arena_copy(&blocks->arena, start)});
    return array_last(&blocks->own);
}

static void add_stretches(struct blocks *blocks, struct bytes name, const uint64_t *places,
                          size_t count)
{
    struct sort_entry *order = sort_entries_new(count);
    SORT_BY(order, count, id, places[id]);
    // The first block starts at the empty name already.
    struct block *block = name.size ? add_block(blocks, name) : blocks->own.items;
    block->is_stretch = true;
    for (size_t i = 0; i < count; i++, block->samples++) {
        if (block->samples < PLACES_PER_STRETCH || order[i].key == order[i - 1].key)
            continue;
        block = add_block(blocks, name);
        block->is_stretch = true;
        block->from = order[i].key;
    }
    free(order);
}

// The block at hand.
struct filling {
    size_t picks, rows, places;
};

static bool begins_block(struct filling filling, struct bytes name, const struct sampled_name *own)
{
    if (filling.places + own->places.count > MOST_PLACES)
        return true;
    return filling.picks && own->picks &&
           (filling.picks + own->picks > MOST_PICKS ||
            (filling.picks >= FEWEST_PICKS && (hash_bytes(name) >> 32) % ONE_CUT_IN == 0));
}

void blocks_from_sample(struct blocks *blocks, struct name_sample *sample)
{
    *blocks = (struct blocks){.grain = sample->grain};
    add_block(blocks, BYTES(""));
    struct sort_entry *order = sort_strings(sample->names.strings.items, sample->counts.count);
    struct filling filling = {0};
    for (size_t i = 0; i < sample->counts.count; i++) {
        struct bytes name = interner_get(&sample->names, order[i].id);
        struct sampled_name *own = &sample->counts.items[order[i].id];
        if (own->places.count > MOST_PLACES) {
            add_stretches(blocks, name, own->places.items, own->places.count);
            filling = (struct filling){.places = MOST_PLACES + 1};
        } else {
            if (name.size && begins_block(filling, name, own)) {
                add_block(blocks, name);
                filling = (struct filling){0};
            }
            filling = (struct filling){filling.picks + own->picks, filling.rows + own->rows,
                                       filling.places + own->places.count};
            bool misled = filling.places > 2 * (filling.rows + FEWEST_PICKS);
            array_last(&blocks->own)->samples = (uint32_t)(misled ? filling.places : filling.rows);
        }
        array_free(&own->places);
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
    for (const struct block *block = blocks->own.items + first; block < blocks->own.items + end;
         block++) {
        buffer_add_sized(out, block->start);
        buffer_add_ulebs(out, (uint64_t[]){block->is_stretch, block->from}, 2);
    }
}

void blocks_decode(struct blocks *blocks, struct cursor *c)
{
    *blocks = (struct blocks){.grain = 1 + (unsigned)cursor_below(c, ROWS_PER_SAMPLE)};
    for (size_t left = 1 + cursor_count(c, 1); left; left--) {
        struct block *block = add_block(blocks, cursor_sized(c));
        block->is_stretch = cursor_below(c, 2);
        block->from = cursor_uleb(c);
    }
}

void blocks_free(struct blocks *blocks)
{
    array_free(&blocks->own);
    arena_free(&blocks->arena);
}

uint64_t block_hash(const struct block *block)
{
    return block->from ? hash_mix(hash_bytes(block->start), block->from) : hash_bytes(block->start);
}

static bool starts_by(const struct block *block, struct bytes name, uint64_t place)
{
    int order = bytes_compare(block->start, name);
    return order ? order < 0 : block->from <= place;
}

static uint32_t find_place(const struct blocks *blocks, struct bytes name, uint64_t place)
{
    return (uint32_t)COUNT_BEFORE(blocks->own.count - 1, i,
                                  starts_by(&blocks->own.items[i + 1], name, place));
}

size_t blocks_find(const struct blocks *blocks, struct bytes name)
{
    return find_place(blocks, name, 0);
}

static bool is_stretch_of(const struct block *block, struct bytes name)
{
    return block->is_stretch && bytes_equal(block->start, name);
}

const struct block *blocks_find_giant(const struct blocks *blocks, struct bytes name)
{
    const struct block *block = &blocks->own.items[blocks_find(blocks, name)];
    return is_stretch_of(block, name) ? block : NULL;
}

uint32_t *blocks_of_rows(const struct blocks *blocks, const struct remark_table *table)
{
    uint32_t strings = interner_count(&table->strings);
    uint32_t *of_rows = memory_alloc(table->rows.count, sizeof *of_rows);
    uint32_t *last_plus_one = memory_zeroed(strings, sizeof *last_plus_one);
    uint64_t *files = memory_zeroed(strings, sizeof *files);
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct remark *row = &table->rows.items[i];
        struct bytes name = remark_string(table, row->function);
        if (!last_plus_one[row->function])
            last_plus_one[row->function] = 1 + find_place(blocks, name, UINT64_MAX);
        of_rows[i] = last_plus_one[row->function] - 1;
        if (is_stretch_of(&blocks->own.items[of_rows[i]], name))
            of_rows[i] = find_place(blocks, name, rank_of_place(table, row->place, files));
    }
    free(last_plus_one);
    free(files);
    return of_rows;
}

uint32_t *blocks_number_stretches(const struct blocks *blocks, const struct remark_table *table)
{
    bool any = false;
    for (size_t i = 0; i < blocks->own.count; i++)
        any |= blocks->own.items[i].is_stretch;
    uint32_t *numbers = any ? blocks_of_rows(blocks, table) : NULL;
    for (size_t i = 0; any && i < table->rows.count; i++)
        numbers[i] = is_stretch_of(&blocks->own.items[numbers[i]],
                                   remark_string(table, table->rows.items[i].function))
                         ? numbers[i] + 1
                         : 0;
    return numbers;
}
