#include "proto/model/remarks/remark_merge.h"

#include "proto/base/path.h"
#include "proto/model/remarks/remark_segment.h"

// A lookup goes from a slot to an entry to its content. Each is fetched this many items ahead.
enum { SLOTS_AHEAD = 24, ENTRIES_AHEAD = 12, CONTENT_AHEAD = 6 };

// What one adds to the table's weight, besides its content.
enum { ROW_WEIGHT = 130, STRING_WEIGHT = 80, RECORD_WEIGHT = 40 };

// One segment on its way in, with the table's id for each of its own.
struct arrival {
    struct remark_merge *merge;
    struct remark_segment segment;
    uint32_t *strings, *topics, *arguments, *messages;
    uint64_t weight;
    struct arena arena;
};

// Items grouped by stripe, so that each lock is taken once.
struct spread {
    uint32_t *items;
    uint64_t *hashes; // in the same order
    size_t starts[REMARK_STRIPES + 1];
};

struct remark_merge *remark_merge_new(void)
{
    struct remark_merge *merge = memory_zeroed(1, sizeof *merge);
    pthread_mutex_init(&merge->lock, NULL);
    for (size_t i = 0; i < REMARK_STRIPES; i++)
        pthread_mutex_init(&merge->stripes[i].lock, NULL);
    return merge;
}

void remark_merge_free(struct remark_merge *merge)
{
    if (!merge)
        return;
    for (size_t i = 0; i < REMARK_STRIPES; i++) {
        struct remark_stripe *stripe = &merge->stripes[i];
        interner_free(&stripe->arguments);
        interner_free(&stripe->messages);
        remark_set_free(&stripe->remarks);
        pthread_mutex_destroy(&stripe->lock);
    }
    interner_free(&merge->topics);
    id_map_free(&merge->source_files);
    array_free(&merge->source_folders);
    interner_free(&merge->folders);
    pthread_mutex_destroy(&merge->lock);
    free(merge);
}

static size_t stripe_of(uint64_t hash)
{
    return (hash >> 32) % REMARK_STRIPES;
}

static struct spread spread_by_hash(struct arena *arena, const uint64_t *hashes, size_t count)
{
    struct spread spread = {.items = arena_alloc(arena, count, sizeof *spread.items),
                            .hashes = arena_alloc(arena, count, sizeof *spread.hashes)};
    size_t next[REMARK_STRIPES];
    for (size_t i = 0; i < count; i++)
        spread.starts[stripe_of(hashes[i]) + 1]++;
    for (size_t p = 0; p < REMARK_STRIPES; p++) {
        next[p] = spread.starts[p];
        spread.starts[p + 1] += spread.starts[p];
    }
    for (size_t i = 0; i < count; i++) {
        size_t at = next[stripe_of(hashes[i])]++;
        spread.items[at] = (uint32_t)i;
        spread.hashes[at] = hashes[i];
    }
    return spread;
}

// `hashes` holds those of the `left` items that are still to come. GCC drops a call that only
// prefetches, unless it is inlined first.
static inline __attribute__((always_inline)) void
prefetch_interned(const struct interner *interner, const uint64_t *hashes, size_t left)
{
    uint32_t id;
    if (left > SLOTS_AHEAD)
        hash_index_prefetch(&interner->index, hashes[SLOTS_AHEAD]);
    if (left > ENTRIES_AHEAD && hash_index_peek(&interner->index, hashes[ENTRIES_AHEAD], &id))
        __builtin_prefetch(&interner->strings.items[id]);
    if (left > CONTENT_AHEAD && hash_index_peek(&interner->index, hashes[CONTENT_AHEAD], &id))
        __builtin_prefetch(interner_get(interner, id).data);
}

static inline __attribute__((always_inline)) void prefetch_row(const struct remark_set *set,
                                                               const uint64_t *hashes, size_t left)
{
    uint32_t id;
    if (left > SLOTS_AHEAD)
        hash_index_prefetch(&set->index, hashes[SLOTS_AHEAD]);
    if (left > CONTENT_AHEAD && hash_index_peek(&set->index, hashes[CONTENT_AHEAD], &id))
        __builtin_prefetch(&set->rows.items[id]);
}

static uint64_t *hash_each(struct arena *arena, const struct bytes *items, size_t count)
{
    uint64_t *hashes = arena_alloc(arena, count, sizeof *hashes);
    for (size_t i = 0; i < count; i++)
        hashes[i] = hash_bytes(items[i]);
    return hashes;
}

// Interns records in the stripes' interner at `field`, and returns their ids.
static uint32_t *intern_striped(struct arrival *arrival, size_t field, const struct bytes *records,
                                size_t count)
{
    uint32_t *ids = arena_alloc(&arrival->arena, count, sizeof *ids);
    struct spread spread =
        spread_by_hash(&arrival->arena, hash_each(&arrival->arena, records, count), count);
    for (uint32_t p = 0; p < REMARK_STRIPES; p++) {
        struct remark_stripe *stripe = &arrival->merge->stripes[p];
        struct interner *interner = (struct interner *)((char *)stripe + field);
        pthread_mutex_lock(&stripe->lock);
        for (size_t at = spread.starts[p]; at < spread.starts[p + 1]; at++) {
            uint32_t i = spread.items[at];
            prefetch_interned(interner, spread.hashes + at, spread.starts[p + 1] - at);
            uint32_t known = interner_count(interner);
            uint32_t id = interner_add_hashed(interner, records[i], spread.hashes[at]);
            arrival->weight += id == known ? RECORD_WEIGHT + 2 * records[i].size : 0;
            ids[i] = id * REMARK_STRIPES + p;
        }
        pthread_mutex_unlock(&stripe->lock);
    }
    return ids;
}

static void merge_strings(struct arrival *arrival, struct interner *strings)
{
    const struct bytes *items = arrival->segment.strings.items;
    size_t count = arrival->segment.strings.count;
    uint64_t *hashes = hash_each(&arrival->arena, items, count);
    arrival->strings = arena_alloc(&arrival->arena, count, sizeof *arrival->strings);
    pthread_mutex_lock(&arrival->merge->lock);
    for (size_t i = 0; i < count; i++) {
        prefetch_interned(strings, hashes + i, count - i);
        uint32_t known = interner_count(strings);
        arrival->strings[i] = interner_add_hashed(strings, items[i], hashes[i]);
        arrival->weight += arrival->strings[i] == known ? STRING_WEIGHT + items[i].size : 0;
    }
    pthread_mutex_unlock(&arrival->merge->lock);
}

static void merge_topics(struct arrival *arrival)
{
    const struct remark_segment *segment = &arrival->segment;
    struct remark_merge *merge = arrival->merge;
    arrival->topics = arena_alloc(&arrival->arena, segment->topics.count, sizeof *arrival->topics);
    pthread_mutex_lock(&merge->lock);
    for (size_t i = 0; i < segment->topics.count; i++) {
        struct remark_topic topic = segment->topics.items[i];
        topic.pass = arrival->strings[topic.pass];
        topic.name = arrival->strings[topic.name];
        arrival->topics[i] = interner_add(&merge->topics, REMARK_RECORD_BYTES(&topic));
    }
    pthread_mutex_unlock(&merge->lock);
}

// Of several folders the bytewise first is kept, which no order of arrival changes.
static void merge_source(struct remark_merge *merge, uint32_t file, struct bytes folder)
{
    uint32_t id = id_map_add(&merge->source_files, file);
    if (id == merge->source_folders.count)
        array_push(&merge->source_folders, interner_add(&merge->folders, folder));
    uint32_t *kept = &merge->source_folders.items[id];
    if (bytes_compare(folder, interner_get(&merge->folders, *kept)) < 0)
        *kept = interner_add(&merge->folders, folder);
}

static void merge_sources(struct arrival *arrival, const struct input *input)
{
    const struct remark_segment *segment = &arrival->segment;
    bool *is_file = input->kind == INPUT_SNAPSHOT ? NULL : remark_segment_find_files(segment);
    pthread_mutex_lock(&arrival->merge->lock);
    for (size_t i = 0; is_file && i < segment->strings.count; i++)
        if (is_file[i])
            merge_source(arrival->merge, arrival->strings[i], path_folder(bytes_of(input->path)));
    for (size_t i = 0; i < segment->sources.count; i++) {
        struct remark_source source = segment->sources.items[i];
        merge_source(arrival->merge, arrival->strings[source.file],
                     segment->strings.items[source.folder]);
    }
    pthread_mutex_unlock(&arrival->merge->lock);
    free(is_file);
}

static void merge_arguments(struct arrival *arrival)
{
    size_t count = arrival->segment.arguments.count;
    struct bytes *records = arena_alloc(&arrival->arena, count, sizeof *records);
    for (size_t i = 0; i < count; i++) {
        struct remark_argument *argument = &arrival->segment.arguments.items[i];
        argument->key = arrival->strings[argument->key];
        argument->value = arrival->strings[argument->value];
        argument->place = remark_place_renumbered(argument->place, arrival->strings);
        records[i] = REMARK_RECORD_BYTES(argument);
    }
    arrival->arguments =
        intern_striped(arrival, offsetof(struct remark_stripe, arguments), records, count);
}

static void merge_messages(struct arrival *arrival)
{
    const struct remark_segment *segment = &arrival->segment;
    uint32_t *arguments = segment->message_arguments.items;
    for (size_t i = 0; i < segment->message_arguments.count; i++)
        arguments[i] = arrival->arguments[arguments[i]];
    size_t count = segment->message_sizes.count;
    struct bytes *records = arena_alloc(&arrival->arena, count, sizeof *records);
    for (size_t i = 0; i < count; i++) {
        struct remark_message message = {arguments, segment->message_sizes.items[i]};
        records[i] = remark_message_bytes(message);
        arguments += message.count;
    }
    arrival->messages =
        intern_striped(arrival, offsetof(struct remark_stripe, messages), records, count);
}

static void merge_rows(struct arrival *arrival)
{
    struct remark *rows = arrival->segment.rows.items;
    size_t count = arrival->segment.rows.count;
    uint64_t *hashes = arena_alloc(&arrival->arena, count, sizeof *hashes);
    for (size_t i = 0; i < count; i++) {
        rows[i].topic = arrival->topics[rows[i].topic];
        rows[i].function = arrival->strings[rows[i].function];
        rows[i].message = arrival->messages[rows[i].message];
        rows[i].place = remark_place_renumbered(rows[i].place, arrival->strings);
        hashes[i] = remark_hash(&rows[i]);
    }
    struct spread spread = spread_by_hash(&arrival->arena, hashes, count);
    for (size_t p = 0; p < REMARK_STRIPES; p++) {
        struct remark_stripe *stripe = &arrival->merge->stripes[p];
        pthread_mutex_lock(&stripe->lock);
        size_t known = stripe->remarks.rows.count;
        for (size_t at = spread.starts[p]; at < spread.starts[p + 1]; at++) {
            prefetch_row(&stripe->remarks, spread.hashes + at, spread.starts[p + 1] - at);
            remark_set_add(&stripe->remarks, &rows[spread.items[at]], spread.hashes[at]);
        }
        arrival->weight += (stripe->remarks.rows.count - known) * ROW_WEIGHT;
        pthread_mutex_unlock(&stripe->lock);
    }
}

bool remark_merge_segment(struct remark_table *table, struct bytes encoded,
                          const struct origin *origin, struct error *err)
{
    struct arrival arrival = {.merge = table->merge};
    bool ok = remark_segment_decode(encoded, &arrival.segment, err);
    if (ok) {
        merge_strings(&arrival, &table->strings);
        merge_topics(&arrival);
        merge_sources(&arrival, origin->inputs);
        merge_arguments(&arrival);
        merge_messages(&arrival);
        merge_rows(&arrival);
        table->merge->weight += arrival.weight;
    }
    remark_segment_free(&arrival.segment);
    arena_free(&arrival.arena);
    return ok;
}
