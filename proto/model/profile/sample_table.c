#include "proto/model/profile/sample_table.h"

#include "proto/base/number.h"
#include "proto/model/profile/sample_order.h"
#include "proto/model/profile/sample_rows.h"
#include "proto/model/profile/sample_shards.h"

#include <stdalign.h>

// With their share of the hash tables, and for a name a text of the usual length.
enum { WEIGHT_OF_FUNCTION = 200, WEIGHT_OF_NAME = 200 };

const char *sample_kind_name(uint32_t kind)
{
    static const char *const names[SAMPLE_KIND_COUNT] = {"line", "probe", "context-line",
                                                         "context-probe"};
    return names[kind];
}

uint64_t sample_profile_total(const struct sample_profile *profile)
{
    if (profile->shelf.depot)
        return profile->shelved_total;
    uint64_t total = 0;
    for (size_t i = 0; i < profile->functions.count; i++)
        total = number_add(total, sample_function_total(profile->functions.items[i]));
    return total;
}

void sample_key_print(const struct profile_names *names, const struct sample_frames *key,
                      struct buffer *out)
{
    for (size_t i = 0; i < key->count; i++) {
        profile_name_print(names, key->items[i].name, out);
        if (i + 1 < key->count) {
            buffer_add_byte(out, ':');
            sample_location_print(key->items[i].offset, key->items[i].discriminator, out);
            buffer_add(out, BYTES(" @ "));
        }
    }
}

static void *create(void)
{
    struct sample_table *table = memory_zeroed(1, sizeof *table);
    for (uint32_t kind = 0; kind < SAMPLE_KIND_COUNT; kind++)
        table->profiles[kind].kind = kind;
    pthread_mutex_init(&table->lock, NULL);
    for (size_t i = 0; i < SAMPLE_TREE_LOCKS; i++)
        pthread_mutex_init(&table->tree_locks[i], NULL);
    return table;
}

void sample_profile_end_merging(struct sample_profile *profile)
{
    interner_free(&profile->keys);
    array_free(&profile->by_key);
    array_free(&profile->by_name);
}

static void free_profile(struct sample_profile *profile)
{
    for (size_t i = 0; i < profile->functions.count; i++) {
        sample_sum_free(&profile->functions.items[i]->sum);
        array_free(&profile->functions.items[i]->conflicts);
        array_free(&profile->functions.items[i]->rivals);
    }
    array_free(&profile->functions);
    array_free(&profile->segment_ends);
    shelf_free(&profile->shelf);
    interner_free(&profile->symbols);
    sample_profile_end_merging(profile);
}

static void destroy(void *self)
{
    struct sample_table *table = self;
    for (size_t kind = 0; kind < SAMPLE_KIND_COUNT; kind++)
        free_profile(&table->profiles[kind]);
    profile_names_free(&table->names);
    profile_inputs_free(&table->inputs);
    array_free(&table->segments.all);
    arena_free(&table->arena);
    pthread_mutex_destroy(&table->lock);
    for (size_t i = 0; i < SAMPLE_TREE_LOCKS; i++)
        pthread_mutex_destroy(&table->tree_locks[i]);
    free(table);
}

static void note_input(struct sample_table *table, struct sample_profile *profile,
                       const struct input *input, uint32_t traits)
{
    uint32_t position = input->position;
    if (!profile->present || position < profile->first_position)
        profile->first_position = position;
    if (!(traits & SAMPLE_SILENT_ON_FLOW) && position >= profile->flow_position) {
        profile->flow_position = position;
        profile->flow_sensitive = traits & SAMPLE_FLOW_SENSITIVE;
    }
    profile_inputs_add(&table->inputs, input);
}

static struct bytes bytes_of_key(const struct sample_frames *key)
{
    return (struct bytes){(const char *)key->items, key->count * sizeof *key->items};
}

static struct sample_function **place_of(struct sample_profile *profile,
                                         const struct sample_frames *key)
{
    if (key->count == 1) {
        while (profile->by_name.count <= key->items->name)
            array_push(&profile->by_name, NULL);
        return &profile->by_name.items[key->items->name];
    }
    uint32_t id = interner_add(&profile->keys, bytes_of_key(key));
    if (id == profile->by_key.count)
        array_push(&profile->by_key, NULL);
    return &profile->by_key.items[id];
}

struct sample_function *sample_profile_function(struct sample_table *table,
                                                struct sample_profile *profile,
                                                const struct sample_frames *key)
{
    struct sample_function **place = place_of(profile, key);
    if (*place)
        return *place;
    struct bytes frames = bytes_of_key(key);
    struct sample_function *added = arena_alloc(&table->arena, 1, sizeof *added);
    void *copy = arena_alloc_aligned(&table->arena, frames.size, alignof(struct sample_frame));
    added->key = (struct sample_frames){memcpy(copy, frames.data, frames.size), key->count, 0};
    array_push(&profile->functions, added);
    table->weight += WEIGHT_OF_FUNCTION + 2 * frames.size;
    return *place = added;
}

static size_t room_of(const struct sample_sum *sum)
{
    return sum ? sum->tree.capacity * sizeof *sum->tree.items + room_of(sum->smaller) : 0;
}

static void add_functions(struct sample_table *table, struct sample_profile *profile,
                          struct cursor *c, struct sample_decoding *decoding)
{
    struct sample_frames key = {0};
    struct sample_tree tree = {0};
    struct sample_scratch scratch = {0};
    uint64_t grown = 0;
    while (cursor_left(c) && sample_key_decode(c, decoding, &key)) {
        pthread_mutex_lock(&table->lock);
        struct sample_function *function = *place_of(profile, &key);
        pthread_mutex_unlock(&table->lock);

        pthread_mutex_t *lock = &table->tree_locks[array_last(&key)->name % SAMPLE_TREE_LOCKS];
        pthread_mutex_lock(lock);
        decoding->wanted_next = function ? function->tree : (struct sample_tree){0};
        pthread_mutex_unlock(lock);
        if (!sample_tree_decode(c, decoding, &key, &tree, &scratch))
            break;
        // Only now, since no function may be left without a tree.
        if (!function) {
            pthread_mutex_lock(&table->lock);
            function = sample_profile_function(table, profile, &key);
            pthread_mutex_unlock(&table->lock);
        }
        pthread_mutex_lock(lock);
        grown -= room_of(&function->sum);
        sample_sum_add(&function->sum, &tree, &scratch);
        grown += room_of(&function->sum);
        pthread_mutex_unlock(lock);
    }
    table->weight += grown;
    array_free(&key);
    array_free(&tree);
    sample_scratch_free(&scratch);
}

static bool merge(void *self, struct bytes segment, const struct origin *origin, struct error *err)
{
    struct sample_table *table = self;
    const struct input *input = &origin->inputs[0];
    struct cursor c = cursor_over(segment, err);
    struct cursor functions = sample_segment_split(&c);
    struct sample_decoding decoding = {
        .traits = (uint32_t)cursor_below(&c, SAMPLE_TRAIT_LIMIT),
        .weight = input->weight,
        .position = (uint32_t)number_min(input->position, STAMP_MAX_POSITION),
    };
    struct sample_profile *profile = &table->profiles[decoding.traits % SAMPLE_KIND_COUNT];

    struct profile_name_list names;
    profile_name_list_decode(&names, &c);
    decoding.name_count = names.count;

    pthread_mutex_lock(&table->lock);
    uint32_t known = profile_names_count(&table->names);
    uint32_t *name_ids = profile_names_take(&table->names, &names);
    table->weight += (uint64_t)WEIGHT_OF_NAME * (profile_names_count(&table->names) - known);
    for (size_t left = cursor_count(&c, 1); left && cursor_ok(&c); left--)
        interner_add(&profile->symbols, cursor_sized(&c));
    if (cursor_ok(&c) && !(decoding.traits & SAMPLE_PLACED))
        note_input(table, profile, input, decoding.traits);
    profile->present |= cursor_ok(&c);
    pthread_mutex_unlock(&table->lock);

    decoding.name_ids = name_ids;
    if (cursor_finish(&c))
        add_functions(table, profile, &functions, &decoding);
    free(name_ids);
    return cursor_ok(&c);
}

static void finish(void *self, unsigned threads)
{
    struct sample_table *table = self;
    for (size_t kind = 0; kind < SAMPLE_KIND_COUNT; kind++) {
        sample_profile_end_merging(&table->profiles[kind]);
        free(interner_sort(&table->profiles[kind].symbols));
    }
    sample_table_sort(table, true, threads);
}

void sample_table_reorder(struct sample_table *table, unsigned threads)
{
    sample_table_sort(table, false, threads);
}

static size_t segments_of(const struct sample_profile *profile)
{
    return profile->present ? number_max(profile->segment_ends.count, 1) : 0;
}

static size_t segment_count(const void *self)
{
    const struct sample_table *table = self;
    size_t count = 0;
    for (size_t kind = 0; kind < SAMPLE_KIND_COUNT; kind++)
        count += segments_of(&table->profiles[kind]);
    return count;
}

static void encode(const void *self, size_t segment, struct buffer *encoded)
{
    const struct sample_table *table = self;
    const struct sample_profile *profile = table->profiles;
    for (; segment >= segments_of(profile); profile++)
        segment -= segments_of(profile);

    struct sample_rows rows = {table->names.texts.items, table->names.guids.keys.items,
                               .segment.traits = profile->kind};
    rows.segment.traits |= profile->flow_sensitive ? SAMPLE_FLOW_SENSITIVE : 0;
    const size_t *ends = profile->segment_ends.items;
    struct sample_reader reader = {.profile = profile};
    for (size_t i = segment ? ends[segment - 1] : 0;
         profile->segment_ends.count && i < ends[segment]; i++) {
        const struct sample_function *function = sample_reader_get(&reader, i);
        sample_rows_add(&rows, &function->key,
                        function->rivals.count ? &function->rivals : &function->tree);
    }
    sample_reader_free(&reader);
    for (uint32_t i = 0; !segment && i < interner_count(&profile->symbols); i++)
        sample_segment_add_symbol(&rows.segment, interner_get(&profile->symbols, i));
    for (size_t i = 0; !segment && i < table->names.rivals.count; i++)
        sample_segment_add_name(&rows.segment, table->names.rivals.items[i]);
    sample_rows_finish(&rows, encoded);
}

const struct table_type sample_table_type = {
    .name = "samples",
    .version = 1,
    .create = create,
    .destroy = destroy,
    .merge = merge,
    .concurrent = true,
    .finish = finish,
    .segment_count = segment_count,
    .encode = encode,
    .sharding = &sample_sharding,
};
