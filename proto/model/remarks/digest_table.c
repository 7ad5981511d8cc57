#include "proto/model/remarks/digest_table.h"

#include "proto/base/id_map.h"
#include "proto/base/interner.h"
#include "proto/base/sort.h"
#include "proto/base/word.h"
#include "proto/model/remarks/remark_digest.h"

#include <pthread.h>

enum { STRIPES = 256 }; // by a digest's last byte

// Buffers that went on doubling would take twice the room.
enum { PIECE_SIZE = 2000 };

struct sighting {
    uint64_t input;  // its position, then its part
    uint64_t within; // the segment's ordinal, then the topic's number there
};

// Rows as a segment has them, but with the number of a label: a pass and a name.
struct stripe {
    struct buffer rows;
    ARRAY(struct bytes) held; // earlier rows, in the arena
    struct parcels spilled;
};

struct digest_table {
    pthread_mutex_t lock;
    struct interner names;
    struct id_map labels;          // pairs of names
    ARRAY(struct sighting) firsts; // by label
    struct stripe stripes[STRIPES];
    struct arena arena;
    const struct depot *depot; // or NULL
    uint64_t held, limit;
};

static void *create(void)
{
    struct digest_table *table = memory_zeroed(1, sizeof *table);
    pthread_mutex_init(&table->lock, NULL);
    return table;
}

static void destroy(void *self)
{
    struct digest_table *table = self;
    for (size_t i = 0; i < STRIPES; i++) {
        buffer_free(&table->stripes[i].rows);
        array_free(&table->stripes[i].held);
        array_free(&table->stripes[i].spilled.all);
    }
    arena_free(&table->arena);
    interner_free(&table->names);
    id_map_free(&table->labels);
    array_free(&table->firsts);
    pthread_mutex_destroy(&table->lock);
    free(table);
}

void digest_table_bound(struct digest_table *table, const struct depot *depot, uint64_t limit)
{
    table->depot = depot;
    table->limit = limit;
}

static uint32_t merge_label(struct digest_table *table, struct cursor *c, struct sighting here)
{
    uint32_t pass = interner_add(&table->names, cursor_sized(c));
    uint32_t name = interner_add(&table->names, cursor_sized(c));
    uint32_t label = id_map_add(&table->labels, sort_pair(pass, name));
    if (label == table->firsts.count)
        array_push(&table->firsts, here);
    struct sighting *first = &table->firsts.items[label];
    if (here.input != first->input ? here.input < first->input : here.within < first->within)
        *first = here;
    return label;
}

static void spill(struct digest_table *table)
{
    struct buffer rows = {0};
    for (struct stripe *stripe = table->stripes; stripe < table->stripes + STRIPES; stripe++) {
        buffer_add(&rows, buffer_bytes(&stripe->rows));
        for (size_t i = 0; i < stripe->held.count; i++)
            buffer_add(&rows, stripe->held.items[i]);
        if (rows.size)
            array_push(&stripe->spilled.all,
                       table->depot->store(table->depot, 0, 0, buffer_bytes(&rows)));
        rows.size = stripe->rows.size = stripe->held.count = 0;
    }
    buffer_free(&rows);
    arena_free(&table->arena);
    table->held = 0;
}

static void add_row(struct digest_table *table, uint32_t label, const char *digest)
{
    struct stripe *stripe = &table->stripes[(uint8_t)digest[REMARK_DIGEST_SIZE - 1]];
    buffer_add_uleb(&stripe->rows, label);
    buffer_add(&stripe->rows, (struct bytes){digest, REMARK_DIGEST_SIZE});
    if (stripe->rows.size < PIECE_SIZE)
        return;
    array_push(&stripe->held, arena_copy(&table->arena, buffer_bytes(&stripe->rows)));
    stripe->rows.size = 0;
}

static bool merge(void *self, struct bytes segment, const struct origin *origin, struct error *err)
{
    struct digest_table *table = self;
    struct cursor c = cursor_over(segment, err);
    size_t count = cursor_count(&c, 2);
    uint32_t *labels = memory_alloc(count, sizeof *labels);
    uint64_t input = sort_pair(origin->inputs->position, origin->inputs->part);
    pthread_mutex_lock(&table->lock);
    for (uint32_t i = 0; i < count; i++)
        labels[i] = merge_label(table, &c, (struct sighting){input, sort_pair(origin->ordinal, i)});
    table->held += cursor_left(&c);
    while (cursor_left(&c)) {
        uint64_t topic = cursor_below(&c, count);
        struct bytes digest = cursor_bytes(&c, REMARK_DIGEST_SIZE);
        if (cursor_ok(&c))
            add_row(table, labels[topic], digest.data);
    }
    if (table->depot && table->held > table->limit)
        spill(table);
    pthread_mutex_unlock(&table->lock);
    free(labels);
    return cursor_ok(&c);
}

bool digest_table_merge_remarks(struct digest_table *table, struct bytes encoded,
                                const struct origin *origin, struct error *err)
{
    struct remark_segment segment = {0};
    struct buffer digests = {0};
    bool ok = remark_segment_decode(encoded, &segment, err);
    if (ok)
        remark_digests_encode(&segment, &digests);
    ok = ok && merge(table, buffer_bytes(&digests), origin, err);
    remark_segment_free(&segment);
    buffer_free(&digests);
    return ok;
}

// Those of one stripe. The index has the first four bytes of each.
struct seen_digests {
    ARRAY(uint64_t) rests;
    struct hash_index index;
};

static bool is_new(struct seen_digests *seen, const char *digest)
{
    uint64_t rest = word_load(digest + REMARK_DIGEST_SIZE - sizeof rest);
    struct hash_probe probe = hash_index_probe(&seen->index, word_load(digest));
    for (uint32_t id; hash_index_next(&seen->index, &probe, &id);)
        if (seen->rests.items[id] == rest)
            return false;
    hash_index_insert(&seen->index, probe, (uint32_t)seen->rests.count);
    array_push(&seen->rests, rest);
    return true;
}

static void count_new(struct bytes rows, struct seen_digests *seen, uint64_t *counts, size_t labels)
{
    struct error err = {0};
    for (struct cursor c = cursor_over(rows, &err); cursor_left(&c);) {
        uint64_t label = cursor_below(&c, labels);
        struct bytes digest = cursor_bytes(&c, REMARK_DIGEST_SIZE);
        if (cursor_ok(&c))
            counts[label] += is_new(seen, digest.data);
    }
}

static uint64_t *count_by_label(const struct digest_table *table)
{
    size_t labels = table->firsts.count;
    uint64_t *counts = memory_zeroed(labels, sizeof *counts);
    struct seen_digests seen = {0};
    struct buffer content = {0};
    for (size_t i = 0; i < STRIPES; i++) {
        const struct stripe *stripe = &table->stripes[i];
        for (size_t at = 0; at < stripe->spilled.all.count; at++)
            count_new(table->depot->load(table->depot, &stripe->spilled.all.items[at], &content),
                      &seen, counts, labels);
        for (size_t at = 0; at < stripe->held.count; at++)
            count_new(stripe->held.items[at], &seen, counts, labels);
        count_new(buffer_bytes(&stripe->rows), &seen, counts, labels);
        seen.rests.count = 0;
        hash_index_clear(&seen.index);
    }
    array_free(&seen.rests);
    hash_index_free(&seen.index);
    buffer_free(&content);
    return counts;
}

struct remark_tally *digest_table_tally(const struct digest_table *table, size_t *count)
{
    uint64_t *counts = count_by_label(table);
    size_t labels = table->firsts.count;
    struct sort_entry *order = sort_entries_new(labels);
    SORT_BY(order, labels, id, table->firsts.items[id].within);
    SORT_BY(order, labels, id, table->firsts.items[id].input);
    struct remark_tally *tallies = memory_alloc(labels, sizeof *tallies);
    *count = 0;
    for (size_t i = 0; i < labels; i++) {
        uint64_t names = table->labels.keys.items[order[i].id];
        if (counts[order[i].id])
            tallies[(*count)++] = (struct remark_tally){
                interner_get(&table->names, (uint32_t)(names >> 32)),
                interner_get(&table->names, (uint32_t)names), counts[order[i].id]};
    }
    free(order);
    free(counts);
    return tallies;
}

static void finish(void *table, unsigned threads)
{
    (void)table;
    (void)threads;
}

// A snapshot holds the remarks themselves.
static size_t count_segments(const void *table)
{
    (void)table;
    return 0;
}

const struct table_type digest_table_type = {
    .name = "digests",
    .version = 1,
    .create = create,
    .destroy = destroy,
    .merge = merge,
    .concurrent = true,
    .finish = finish,
    .segment_count = count_segments,
};
