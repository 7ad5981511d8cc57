#include "proto/model/profile/sample_table.h"

#include "proto/base/number.h"
#include "proto/model/profile/sample_order.h"

#include <stdalign.h>

enum { FUNCTIONS_PER_SEGMENT = 8192 };

const char *sample_kind_name(uint32_t kind)
{
    static const char *const names[SAMPLE_KIND_COUNT] = {"line", "probe", "context-line",
                                                         "context-probe"};
    return names[kind];
}

uint64_t sample_profile_total(const struct sample_profile *profile)
{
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

static void free_profile(struct sample_profile *profile)
{
    for (size_t i = 0; i < profile->functions.count; i++) {
        sample_sum_free(&profile->functions.items[i]->sum);
        array_free(&profile->functions.items[i]->conflicts);
        array_free(&profile->functions.items[i]->rivals);
    }
    array_free(&profile->functions);
    interner_free(&profile->symbols);
    interner_free(&profile->keys);
}

static void destroy(void *self)
{
    struct sample_table *table = self;
    for (size_t kind = 0; kind < SAMPLE_KIND_COUNT; kind++)
        free_profile(&table->profiles[kind]);
    profile_names_free(&table->names);
    profile_inputs_free(&table->inputs);
    arena_free(&table->arena);
    pthread_mutex_destroy(&table->lock);
    for (size_t i = 0; i < SAMPLE_TREE_LOCKS; i++)
        pthread_mutex_destroy(&table->tree_locks[i]);
    free(table);
}

static void note_input(struct sample_profile *profile, uint32_t position, uint32_t traits)
{
    if (!profile->present || position < profile->first_position)
        profile->first_position = position;
    if (!(traits & SAMPLE_SILENT_ON_FLOW) && position >= profile->flow_position) {
        profile->flow_position = position;
        profile->flow_sensitive = traits & SAMPLE_FLOW_SENSITIVE;
    }
    profile->present = true;
}

static void add_function(struct sample_table *table, struct sample_profile *profile,
                         const struct sample_frames *key, const struct sample_tree *tree,
                         struct sample_scratch *scratch)
{
    struct bytes frames = {(const char *)key->items, key->count * sizeof *key->items};
    pthread_mutex_lock(&table->lock);
    uint32_t id = interner_add(&profile->keys, frames);
    if (id == profile->functions.count) {
        struct sample_function *added = arena_alloc(&table->arena, 1, sizeof *added);
        void *copy = arena_alloc_aligned(&table->arena, frames.size, alignof(struct sample_frame));
        added->key = (struct sample_frames){memcpy(copy, frames.data, frames.size), key->count, 0};
        array_push(&profile->functions, added);
    }
    struct sample_function *function = profile->functions.items[id];
    pthread_mutex_unlock(&table->lock);

    pthread_mutex_lock(&table->tree_locks[id % SAMPLE_TREE_LOCKS]);
    sample_sum_add(&function->sum, tree, scratch);
    pthread_mutex_unlock(&table->tree_locks[id % SAMPLE_TREE_LOCKS]);
}

static void add_functions(struct sample_table *table, struct sample_profile *profile,
                          struct cursor *c, const struct sample_decoding *decoding)
{
    struct sample_frames key = {0};
    struct sample_tree tree = {0};
    struct sample_scratch scratch = {0};
    while (cursor_left(c) && sample_segment_next(c, decoding, &key, &tree, &scratch))
        add_function(table, profile, &key, &tree, &scratch);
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
    uint32_t *name_ids = profile_names_take(&table->names, &names);
    for (size_t left = cursor_count(&c, 1); left && cursor_ok(&c); left--)
        interner_add(&profile->symbols, cursor_sized(&c));
    if (cursor_ok(&c)) {
        note_input(profile, input->position, decoding.traits);
        profile_inputs_add(&table->inputs, input);
    }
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
        interner_free(&table->profiles[kind].keys);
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
    size_t needed = number_divide_up(profile->functions.count, FUNCTIONS_PER_SEGMENT);
    return profile->present ? number_max(needed, 1) : 0;
}

static size_t segment_count(const void *self)
{
    const struct sample_table *table = self;
    size_t count = 0;
    for (size_t kind = 0; kind < SAMPLE_KIND_COUNT; kind++)
        count += segments_of(&table->profiles[kind]);
    return count;
}

// A segment of a snapshot, which lists only the names that it uses.
struct snapshot_segment {
    const struct profile_names *names;
    struct sample_segment segment;
    struct id_map used;
    struct sample_frames key;
};

static uint32_t use_name(struct snapshot_segment *out, uint32_t id)
{
    uint32_t index = id_map_add(&out->used, id);
    if (index == out->segment.name_count) {
        profile_name_encode(profile_name_text(out->names, id), profile_name_guid(out->names, id),
                            &out->segment.names);
        out->segment.name_count++;
    }
    return index;
}

static void encode_function(struct snapshot_segment *out, const struct sample_function *function)
{
    const struct sample_tree *tree = function->rivals.count ? &function->rivals : &function->tree;
    out->key.count = 0;
    for (size_t i = 0; i < function->key.count; i++) {
        struct sample_frame frame = function->key.items[i];
        frame.name = use_name(out, frame.name);
        array_push(&out->key, frame);
    }
    for (const struct sample_entry *entry = tree->items; entry <= array_last(tree); entry++) {
        if (!sample_depth(entry)) // rivals may be roots
            sample_segment_begin_function(&out->segment, &out->key);
        enum sample_type type = sample_type_of(entry);
        uint32_t index = sample_segment_add_entry(
            &out->segment, sample_depth(entry), type, sample_location_of(entry),
            sample_type_has_name(type) ? use_name(out, entry->name) : 0, entry->count);
        if (entry->checksum || entry->stamp)
            sample_segment_add_metadata(&out->segment, index, entry->checksum, entry->stamp);
    }
}

static void encode(const void *self, size_t segment, struct buffer *encoded)
{
    const struct sample_table *table = self;
    const struct sample_profile *profile = table->profiles;
    for (; segment >= segments_of(profile); profile++)
        segment -= segments_of(profile);

    struct snapshot_segment out = {.names = &table->names};
    out.segment.traits = profile->kind | (profile->flow_sensitive ? SAMPLE_FLOW_SENSITIVE : 0);
    size_t end = number_min((segment + 1) * FUNCTIONS_PER_SEGMENT, profile->functions.count);
    for (size_t i = segment * FUNCTIONS_PER_SEGMENT; i < end; i++)
        encode_function(&out, profile->functions.items[i]);
    for (uint32_t i = 0; !segment && i < interner_count(&profile->symbols); i++)
        sample_segment_add_symbol(&out.segment, interner_get(&profile->symbols, i));
    for (size_t i = 0; !segment && i < table->names.rivals.count; i++)
        sample_segment_add_name(&out.segment, table->names.rivals.items[i]);
    buffer_add(encoded, sample_segment_finish(&out.segment));

    sample_segment_free(&out.segment);
    id_map_free(&out.used);
    array_free(&out.key);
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
};
