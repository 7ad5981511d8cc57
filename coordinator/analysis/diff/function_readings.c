#include "coordinator/analysis/diff/function_readings.h"

#include "coordinator/analysis/diff/matching.h"
#include "coordinator/names/same_function.h"
#include "proto/base/hash.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

// A record has a hash of the stable name, the line, the name and the file; whether the stable name
// is the name itself; and the figures.
void function_readings_add(struct function_readings *readings, const struct reading *reading,
                           const struct renames *renames, const struct depot *depot)
{
    struct buffer *record = &readings->record;
    readings->all.order = "nnt";
    readings->all.depot = depot;
    readings->stable.size = 0;
    stable_name_add(&readings->stable, reading->name);
    struct bytes stable = buffer_bytes(&readings->stable);
    buffer_add_ulebs(record,
                     (uint64_t[]){renames_apply(renames, hash_bytes(stable)), reading->line}, 2);
    buffer_add_sized(record, reading->name);
    const uint64_t numbers[] = {interner_add(&readings->files, reading->file),
                                bytes_equal(stable, reading->name), reading->value,
                                reading->extent};
    buffer_add_ulebs(record, numbers, COUNT_OF(numbers));
    pile_add(&readings->all, record);
}

struct label {
    uint32_t file;    // a number that both builds share
    bool is_original; // the stable name is the name itself
};

struct side_walk {
    const struct function_readings *readings;
    struct pile_reader *reader;
    struct cursor *next; // NULL at the end
    uint64_t next_key;
    // Of the stable name in hand, by line.
    struct readings group;
    ARRAY(struct label) labels;
    struct readings singles; // of all names so far
};

struct walk {
    struct side_walk sides[SIDE_COUNT];
    struct matching files;
    struct arena group_names, single_names;
    void (*take)(void *context, const struct reading *before, const struct reading *now);
    void *context;
};

static void advance(struct side_walk *own)
{
    own->next = pile_next(own->reader);
    own->next_key = own->next ? cursor_uleb(own->next) : UINT64_MAX;
}

static void read_group(struct walk *walk, enum side side, uint64_t key)
{
    struct side_walk *own = &walk->sides[side];
    own->group.count = own->labels.count = 0;
    for (; own->next && own->next_key == key; advance(own)) {
        struct reading reading = {.line = cursor_uleb32(own->next)};
        reading.name = arena_copy(&walk->group_names, cursor_sized(own->next));
        uint64_t n[4];
        cursor_ulebs(own->next, n, COUNT_OF(n));
        reading.file = interner_get(&own->readings->files, (uint32_t)n[0]);
        reading.value = n[2];
        reading.extent = n[3];
        array_push(&own->group, reading);
        array_push(
            &own->labels,
            (struct label){matching_common_number(&walk->files, side, (uint32_t)n[0]), n[1]});
    }
}

// Lambdas that share a stable name pair in order of line, if their file has as many as before.
static void offer_in_order(struct matching *matching, enum side side, const struct side_walk *own)
{
    size_t count = own->group.count;
    struct sort_entry *order = sort_entries_new(count);
    SORT_BY(order, count, id, own->labels.items[id].file);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && order[end].key == order[first].key)
            end++;
        for (size_t i = first; i < end; i++)
            matching_offer(matching, side, order[i].id,
                           hash_mix(hash_mix(hash_mix(0, order[i].key), end - first), i - first));
    }
    free(order);
}

static void match_group(struct matching *matching, const struct side_walk sides[SIDE_COUNT])
{
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        offer_in_order(matching, side, &sides[side]);
    matching_settle(matching);
    // Then a function whose clones came or went, and one that moved to another file.
    for (int any_file = 0; any_file <= 1; any_file++) {
        for (enum side side = OLD; side < SIDE_COUNT; side++)
            for (size_t i = 0; i < sides[side].group.count; i++)
                if (any_file || sides[side].labels.items[i].is_original)
                    matching_offer(matching, side, i,
                                   any_file ? 0 : sides[side].labels.items[i].file);
        matching_settle(matching);
    }
}

static void pair_group(struct walk *walk)
{
    const struct readings *before = &walk->sides[OLD].group, *now = &walk->sides[NEW].group;
    if (before->count == 1 && now->count == 1) {
        walk->take(walk->context, before->items, now->items);
        return;
    }
    struct matching matching;
    matching_init(&matching, before->count, now->count);
    match_group(&matching, walk->sides);
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < walk->sides[side].group.count; i++) {
            struct reading reading = walk->sides[side].group.items[i];
            if (matching_is_single(&matching, side, i)) {
                reading.name = arena_copy(&walk->single_names, reading.name);
                array_push(&walk->sides[side].singles, reading);
            } else if (side == OLD) {
                walk->take(walk->context, &reading, &now->items[matching.partners[OLD][i]]);
            }
        }
    }
    matching_free(&matching);
}

// Their parameters may have changed.
static void pair_singles(const struct walk *walk)
{
    const struct readings *before = &walk->sides[OLD].singles, *now = &walk->sides[NEW].singles;
    struct matching matching;
    struct buffer stem = {0};
    matching_init(&matching, before->count, now->count);
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < walk->sides[side].singles.count; i++, stem.size = 0)
            if (stable_name_add_without_parameters(&stem, walk->sides[side].singles.items[i].name))
                matching_offer(&matching, side, i, hash_bytes(buffer_bytes(&stem)));
    matching_settle(&matching);
    for (size_t i = 0; i < before->count; i++)
        walk->take(walk->context, &before->items[i],
                   matching_is_single(&matching, OLD, i) ? NULL
                                                         : &now->items[matching.partners[OLD][i]]);
    for (size_t i = 0; i < now->count; i++)
        if (matching_is_single(&matching, NEW, i))
            walk->take(walk->context, NULL, &now->items[i]);
    matching_free(&matching);
    buffer_free(&stem);
}

void function_readings_pair(struct function_readings readings[SIDE_COUNT],
                            void (*take)(void *context, const struct reading *before,
                                         const struct reading *now),
                            void *context)
{
    struct walk walk = {.take = take, .context = context};
    struct side_walk *sides = walk.sides;
    matching_of_paths(&walk.files, (struct interner[]){readings[OLD].files, readings[NEW].files});
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        pile_finish(&readings[side].all);
        sides[side] = (struct side_walk){&readings[side], .reader = pile_open(&readings[side].all)};
        advance(&sides[side]);
    }
    while (sides[OLD].next || sides[NEW].next) {
        char space[1024];
        walk.group_names = arena_starting_in(space, sizeof space);
        uint64_t key = number_min(sides[OLD].next_key, sides[NEW].next_key);
        read_group(&walk, OLD, key);
        read_group(&walk, NEW, key);
        pair_group(&walk);
        arena_free(&walk.group_names);
    }
    pair_singles(&walk);
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        pile_close(sides[side].reader);
        pile_free(&readings[side].all);
        array_free(&sides[side].group);
        array_free(&sides[side].labels);
        array_free(&sides[side].singles);
    }
    matching_free(&walk.files);
    arena_free(&walk.single_names);
}

void function_readings_free(struct function_readings *readings)
{
    interner_free(&readings->files);
    pile_free(&readings->all);
    buffer_free(&readings->record);
    buffer_free(&readings->stable);
}
