#include "proto/model/object/location_shards.h"

#include "proto/base/hash.h"
#include "proto/base/sort.h"
#include "proto/model/object/location_codec.h"
#include "proto/model/object/location_merge.h"

#include <assert.h>

static_assert(RANKING_COUNT - MOST_RANKINGS == 0, "a summary has a count for each");

// As in optimized C++ with debug information.
enum { WEIGHT_PER_BYTE = 4, OBJECT_BYTES_PER_WEIGHT = 2 };

static uint64_t weight(const void *table)
{
    return ((const struct location_table *)table)->merged_bytes * WEIGHT_PER_BYTE;
}

static uint64_t guess(const struct input *input)
{
    bool has_rows = input->kind == INPUT_OBJECT && !(input->options & OBJECT_TOTALS_ONLY);
    return has_rows ? input->size / input->parts / OBJECT_BYTES_PER_WEIGHT : 0;
}

static void cut_outline(struct location_unit unit, uint64_t content, struct buffer *out)
{
    unit.function_count = unit.set_count = 0;
    object_cut_begin(out, MARK_OUTLINE, content);
    location_unit_encode(&unit, out);
}

static void cut_pieces(const struct location_unit *unit, uint64_t content, struct bytes body,
                       struct arena *arena, struct segment_cut *cut)
{
    struct sort_entry *functions = sort_entries_new(unit->function_count);
    struct sort_entry *sets = sort_entries_new(unit->set_count);
    SORT_BY(functions, unit->function_count, id,
            shard_of(hash_bytes(unit->functions[id].name), cut->count));
    SORT_BY(sets, unit->set_count, id, shard_of(unit->sets[id].function, cut->count));
    struct location_part part = {
        .functions = arena_alloc(arena, unit->function_count, sizeof *part.functions),
        .sets = arena_alloc(arena, unit->set_count, sizeof *part.sets)};
    for (size_t shard = 0, f = 0, s = 0; shard < cut->count; shard++) {
        for (part.function_count = 0; f < unit->function_count && functions[f].key == shard; f++)
            part.functions[part.function_count++] = unit->functions[functions[f].id];
        for (part.set_count = 0; s < unit->set_count && sets[s].key == shard; s++)
            part.sets[part.set_count++] = unit->sets[sets[s].id];
        bool has_body = shard == shard_of(content, cut->count);
        if (!part.function_count && !part.set_count && !has_body)
            continue;
        struct buffer *out = &cut->pieces[shard];
        object_cut_begin(out, MARK_PIECE, content);
        object_source_encode(&unit->source, out);
        buffer_add_sized(out, has_body ? body : BYTES(""));
        location_part_encode(&part, out);
        for (size_t i = f - part.function_count; i < f; i++)
            buffer_add_uleb(out, functions[i].id);
    }
    free(functions);
    free(sets);
}

static bool split(struct bytes segment, uint32_t version, struct segment_cut *cut,
                  struct error *err)
{
    struct location_table scratch = {0};
    struct location_unit unit;
    struct cursor c = cursor_over(segment, err), start = c;
    const struct origin nowhere = {&(struct input){.path = ""}, 1, .version = version};
    if (location_unit_decode(&c, &nowhere, &scratch, &unit)) {
        unit.source.whole_path = cursor_uleb(&start);
        struct buffer body = {0};
        uint64_t content = location_body_encode(&unit, &body);
        cut_outline(unit, content, &cut->kept);
        cut_pieces(&unit, content, buffer_bytes(&body), &scratch.arena, cut);
        buffer_free(&body);
    }
    interner_free(&scratch.strings);
    arena_free(&scratch.arena);
    return cursor_ok(&c);
}

bool location_merge_piece(struct location_table *table, struct cursor *c,
                          const struct origin *origin, uint64_t content)
{
    struct location_piece piece = {object_source_decode(c, origin, &table->strings),
                                   .content = content};
    piece.body = arena_copy(&table->arena, cursor_sized(c));
    piece.part = location_part_decode(c, 0, table);
    piece.part.places = arena_alloc(&table->arena, piece.part.function_count, sizeof(uint32_t));
    for (size_t i = 0; i < piece.part.function_count; i++)
        piece.part.places[i] = cursor_uleb32(c);
    if (cursor_finish(c))
        array_push(&table->pieces, piece);
    return cursor_ok(c);
}

// For each unit in order: its key, and then 1 + its file if it is counted, or else 0.
static void brief(void *opaque, struct buffer *out)
{
    struct location_table *table = opaque;
    location_table_order_units(table);
    table->shards = object_shards_new(table->units.count, LOCATION_ORDER);
    for (size_t file = 0, i = 0; file < table->files.count; file++) {
        for (size_t left = table->files.items[file].unit_count; left; left--) {
            const struct location_unit *unit = &table->units.items[i++];
            buffer_add_little_endian(out, object_cut_key(&unit->source, unit->content), HASH_SIZE);
            buffer_add_uleb(out, unit->counted ? 1 + file : 0);
        }
    }
}

// Units of one key are alike to the byte, so any of its pieces serves for each.
static void place_pieces(struct location_table *table, struct cursor *briefing,
                         const struct depot *depot)
{
    struct id_map keys = {0};
    uint32_t *pieces = memory_alloc(table->pieces.count, sizeof *pieces); // by id in `keys`
    for (uint32_t i = 0; i < table->pieces.count; i++) {
        const struct location_piece *piece = &table->pieces.items[i];
        pieces[id_map_add(&keys, object_cut_key(&piece->source, piece->content))] = i;
    }
    // `left` keeps a damaged briefing from multiplying the work.
    for (uint32_t unit = 0, id, left = (uint32_t)table->pieces.count; left && cursor_left(briefing);
         unit++) {
        uint64_t key = cursor_uint(briefing, HASH_SIZE);
        uint32_t file = cursor_uleb32(briefing);
        if (!id_map_find(&keys, key, &id))
            continue;
        left--;
        struct location_piece *piece = &table->pieces.items[pieces[id]];
        if (piece->body.size)
            object_store_packed(depot, unit, &piece->source, piece->body);
        piece->part.unit = unit;
        piece->part.file = file - 1;
        if (file)
            array_push(&table->parts, piece->part);
    }
    id_map_free(&keys);
    free(pieces);
}

// The summary has the rankings' counts, the sums of the sets, and then the variables' files.
static void send(void *shard, struct cursor *briefing, const struct depot *depot)
{
    struct location_table *table = shard;
    place_pieces(table, briefing, depot);
    location_merge_parts(table);
    struct buffer summary = {0};
    for (enum location_ranking ranking = 0; ranking < RANKING_COUNT; ranking++)
        buffer_add_uleb(&summary, location_rows_store(table, ranking, depot));
    buffer_add_uleb(&summary, table->set_sums.count);
    for (size_t i = 0; i < table->set_sums.count; i++) {
        const struct set_sums *sums = &table->set_sums.items[i];
        const uint64_t numbers[] = {sums->file, sums->apart.source_variables,
                                    sums->apart.unique_variables, sums->merged.source_variables,
                                    sums->merged.unique_variables};
        buffer_add_ulebs(&summary, numbers, COUNT_OF(numbers));
    }
    for (size_t i = 0; i < table->variable_files.count; i++)
        buffer_add_sized(&summary, table->variable_files.items[i]);
    depot->store(depot, PORT_OF_SUMMARY, 0, buffer_bytes(&summary));
    buffer_free(&summary);
}

static void receive(void *opaque, const struct parcels *sent, const struct depot *depot)
{
    struct location_table *table = opaque;
    struct buffer content = {0};
    struct cursor c = object_shards_receive(table->shards, sent, depot, &content);
    for (size_t left = cursor_count(&c, 1); left; left--) {
        uint32_t file = (uint32_t)cursor_below(&c, table->files.count);
        uint64_t n[4];
        cursor_ulebs(&c, n, COUNT_OF(n));
        if (cursor_ok(&c))
            array_push(&table->set_sums, (struct set_sums){file, {n[0], n[1]}, {n[2], n[3]}});
    }
    while (cursor_left(&c))
        array_push(&table->variable_files, object_text_keep(&table->strings, cursor_sized(&c)));
    buffer_free(&content);
}

const struct sharding location_sharding = {
    .weight = weight,
    // A shard also has the bodies, and its functions once more, merged.
    .most_weight_per_byte = 2 * WEIGHT_PER_BYTE,
    .guess = guess,
    .split = split,
    .brief = brief,
    .send = send,
    .receive = receive,
};
