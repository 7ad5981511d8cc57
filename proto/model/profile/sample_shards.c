#include "proto/model/profile/sample_shards.h"

#include "proto/base/hash.h"
#include "proto/base/number.h"
#include "proto/model/profile/sample_rows.h"

enum { EVICTED_SEGMENT_SIZE = 1 << 20 };
enum { SMALLEST_NAME = 2, SMALLEST_OUTLINE = 7, SMALLEST_CONFLICT = 4 };

static uint64_t weight(const void *self)
{
    return ((const struct sample_table *)self)->weight;
}

static uint64_t guess(const struct input *input)
{
    enum { WEIGHT_PER_BYTE = 4, PACKING = 8 };
    return input->kind == INPUT_SAMPLE_PROFILE
               ? input_part_size(input) * WEIGHT_PER_BYTE * (input->compressed ? PACKING : 1)
               : 0;
}

static void deal_functions(struct cursor *c, const struct sample_decoding *decoding,
                           struct sample_rows *shards, size_t count)
{
    struct sample_frames key = {0};
    struct sample_tree tree = {0};
    while (cursor_left(c) && sample_key_decode(c, decoding, &key) &&
           sample_tree_decode(c, decoding, &key, &tree, NULL)) {
        uint32_t name = array_last(&key)->name;
        struct bytes text = shards->texts[name];
        sample_rows_add(
            &shards[shard_of(text.size ? hash_md5_low(text) : shards->guids[name], count)], &key,
            &tree);
    }
    array_free(&key);
    array_free(&tree);
}

// The coordinator keeps the traits, the symbols, and the names that no function uses.
static bool split(struct bytes segment, uint32_t version, struct segment_cut *cut,
                  struct error *err)
{
    (void)version;
    struct cursor c = cursor_over(segment, err), functions = sample_segment_split(&c);
    uint32_t traits = (uint32_t)cursor_below(&c, SAMPLE_TRAIT_LIMIT);
    struct listed_names names;
    listed_names_decode(&names, &c, cursor_count(&c, SMALLEST_NAME));
    const struct sample_decoding decoding = {traits, names.ids, names.count, .weight = 1};
    struct sample_rows kept = {names.texts, names.guids, .segment.traits = decoding.traits};
    struct sample_rows *shards = memory_alloc(cut->count, sizeof *shards);
    for (size_t i = 0; i < cut->count; i++)
        shards[i] = kept;
    for (size_t left = cursor_count(&c, 1); left && cursor_ok(&c); left--)
        sample_segment_add_symbol(&kept.segment, cursor_sized(&c));
    if (cursor_finish(&c))
        deal_functions(&functions, &decoding, shards, cut->count);

    bool *used = memory_zeroed(decoding.name_count, sizeof *used);
    for (size_t i = 0; i < cut->count; i++) {
        sample_rows_mark_used(&shards[i], used);
        if (shards[i].segment.function_count)
            sample_rows_finish(&shards[i], &cut->pieces[i]);
    }
    for (uint32_t name = 0; name < decoding.name_count; name++)
        if (!used[name])
            sample_rows_use_name(&kept, name);
    sample_rows_finish(&kept, &cut->kept);
    free(used);
    free(shards);
    listed_names_free(&names);
    return cursor_ok(&c);
}

// Returns the first function that it left.
static size_t evict_some(const struct profile_names *names, struct sample_profile *profile,
                         size_t first, struct buffer *out)
{
    struct sample_rows rows = {names->texts.items, names->guids.keys.items,
                               .segment.traits = profile->kind | SAMPLE_PLACED};
    struct sample_scratch scratch = {0};
    size_t end = first;
    while (end < profile->functions.count && rows.segment.functions.size < EVICTED_SEGMENT_SIZE) {
        struct sample_function *function = profile->functions.items[end++];
        sample_sum_finish(&function->sum, &scratch);
        sample_rows_add(&rows, &function->key, &function->tree);
        sample_sum_free(&function->sum);
    }
    for (size_t i = 0; !first && i < names->rivals.count; i++)
        sample_segment_add_name(&rows.segment, names->rivals.items[i]);
    sample_scratch_free(&scratch);
    sample_rows_finish(&rows, out);
    return end;
}

// A finished table would have forgotten which input was first.
static void evict(void *self, const struct segment_sink *sink)
{
    struct sample_table *table = self;
    struct buffer segment = {0};
    for (size_t kind = 0; kind < SAMPLE_KIND_COUNT; kind++) {
        struct sample_profile *profile = &table->profiles[kind];
        for (size_t next = 0; next < profile->functions.count; segment.size = 0) {
            next = evict_some(&table->names, profile, next, &segment);
            sink->take(sink->context, buffer_bytes(&segment));
        }
        array_free(&profile->functions);
        sample_profile_end_merging(profile);
    }
    arena_free(&table->arena);
    buffer_free(&segment);
}

static void encode_names(const struct profile_names *names, struct buffer *out)
{
    buffer_add_uleb(out, profile_names_count(names) + names->rivals.count);
    for (uint32_t id = 0; id < profile_names_count(names); id++)
        profile_name_encode(profile_name_text(names, id), profile_name_guid(names, id), out);
    for (size_t i = 0; i < names->rivals.count; i++)
        profile_name_encode(names->rivals.items[i], 0, out);
}

static void encode_outline(const struct sample_function *function, struct buffer *out)
{
    sample_key_encode(&function->key, out);
    buffer_add_uleb(out, sample_function_total(function));
    buffer_add_uleb(out, sample_function_head(function));
    buffer_add_uleb(out, function->conflicts.count);
    for (size_t i = 0; i < function->conflicts.count; i++) {
        const struct sample_conflict *conflict = &function->conflicts.items[i];
        buffer_add_ulebs(
            out,
            (uint64_t[]){conflict->name, conflict->position, conflict->kept, conflict->dropped}, 4);
    }
}

static void send(void *self, struct cursor *brief, const struct depot *depot)
{
    (void)brief;
    const struct sample_table *table = self;
    struct buffer out = {0};
    sample_table_type.finish(self, 1);
    encode_names(&table->names, &out);
    depot->store(depot, SHARD_NAMES, 0, buffer_bytes(&out));
    buffer_free(&out);
    for (size_t kind = 0; kind < SAMPLE_KIND_COUNT; kind++) {
        const struct sample_profile *profile = &table->profiles[kind];
        const uint64_t facts[] = {profile->saturated, profile->has_vtables, profile->attributes,
                                  profile->functions.count};
        buffer_add_ulebs(&out, facts, COUNT_OF(facts));
        for (size_t i = 0; i < profile->functions.count; i++)
            encode_outline(profile->functions.items[i], &out);
    }
    depot->store(depot, SHARD_OUTLINE, 0, buffer_bytes(&out));
    for (size_t i = 0; i < sample_table_type.segment_count(table); i++) {
        out.size = 0;
        sample_table_type.encode(table, i, &out);
        depot->store(depot, SHARD_ROWS, 0, buffer_bytes(&out));
    }
    buffer_free(&out);
}

static void receive_function(struct sample_table *table, const struct sample_frames *key,
                             struct cursor *c, const struct sample_decoding *decoding)
{
    struct sample_entry root[] = {{sample_key(0, SAMPLE_NODE, 0), .name = array_last(key)->name},
                                  {.key = sample_key(1, SAMPLE_HEAD, 0)}};
    root[0].count = cursor_uleb(c);
    root[1].count = cursor_uleb(c);
    size_t conflicts = cursor_count(c, SMALLEST_CONFLICT);
    if (!conflicts && !table->keeps_outlines)
        return;
    struct sample_function *function =
        sample_profile_function(table, &table->profiles[decoding->traits], key);
    free(function->tree.items);
    function->tree = (struct sample_tree){memory_copy(root, 2, sizeof *root), 2, 2};
    for (; conflicts; conflicts--) {
        struct sample_conflict conflict = {
            .name = decoding->name_ids[cursor_below(c, decoding->name_count)]};
        conflict.position = cursor_uleb32(c);
        conflict.kept = cursor_uleb(c);
        conflict.dropped = cursor_uleb(c);
        array_push(&function->conflicts, conflict);
    }
}

static void receive(void *self, const struct parcels *sent, const struct depot *depot)
{
    struct sample_table *table = self;
    if (sent->all.count <= SHARD_OUTLINE) {
        fail_with(depot->err, "a worker sent no outline of its samples");
        return;
    }
    struct buffer content = {0};
    struct cursor c =
        cursor_over(depot->load(depot, &sent->all.items[SHARD_NAMES], &content), depot->err);
    struct profile_name_list names;
    profile_name_list_decode(&names, &c);
    struct sample_decoding decoding = {.name_count = names.count};
    uint32_t *ids = profile_names_take(&table->names, &names);
    decoding.name_ids = ids;
    c = cursor_over(depot->load(depot, &sent->all.items[SHARD_OUTLINE], &content), depot->err);
    struct sample_frames key = {0};
    for (; decoding.traits < SAMPLE_KIND_COUNT; decoding.traits++) {
        struct sample_profile *profile = &table->profiles[decoding.traits];
        profile->saturated |= cursor_below(&c, 2);
        profile->has_vtables |= cursor_below(&c, 2);
        profile->attributes |= (uint32_t)cursor_below(&c, SAMPLE_ATTRIBUTE_MASK + 1);
        for (size_t left = cursor_count(&c, SMALLEST_OUTLINE);
             left && sample_key_decode(&c, &decoding, &key); left--)
            receive_function(table, &key, &c, &decoding);
    }
    if (!table->keeps_outlines) {
        table->depot = depot;
        array_append(&table->segments.all, sent->all.items + SHARD_ROWS,
                     sent->all.count - SHARD_ROWS);
    }
    array_free(&key);
    free(ids);
    buffer_free(&content);
}

const struct sharding sample_sharding = {
    .weight = weight,
    .most_weight_per_byte = 8,
    .guess = guess,
    .split = split,
    .evict = evict,
    .send = send,
    .receive = receive,
};
