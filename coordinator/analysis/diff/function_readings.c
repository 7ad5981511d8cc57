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
};

struct walk {
    struct side_walk sides[SIDE_COUNT];
    struct matching files;
    struct arena group_names;
    struct pile singles; // by a hash of the name without its parameters
    struct buffer record, stem;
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

static void give_single(const struct walk *walk, enum side side, const struct reading *reading)
{
    walk->take(walk->context, side == OLD ? reading : NULL, side == NEW ? reading : NULL);
}

// Its parameters may have changed.
static void add_single(struct walk *walk, enum side side, const struct reading *reading)
{
    walk->stem.size = 0;
    if (!stable_name_add_without_parameters(&walk->stem, reading->name)) {
        give_single(walk, side, reading);
        return;
    }
    uint32_t file = 0;
    interner_find(&walk->sides[side].readings->files, reading->file, &file);
    const uint64_t numbers[] = {hash_bytes(buffer_bytes(&walk->stem)),
                                side,
                                file,
                                reading->line,
                                reading->value,
                                reading->extent};
    buffer_add_ulebs(&walk->record, numbers, COUNT_OF(numbers));
    buffer_add(&walk->record, reading->name);
    pile_add(&walk->singles, &walk->record);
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
                add_single(walk, side, &reading);
            } else if (side == OLD) {
                walk->take(walk->context, &reading, &now->items[matching.partners[OLD][i]]);
            }
        }
    }
    matching_free(&matching);
}

// Takes those that share the next one's stem.
static struct cursor *read_singles(struct walk *walk, struct pile_reader *reader, struct cursor *c)
{
    walk->sides[OLD].group.count = walk->sides[NEW].group.count = 0;
    for (uint64_t stem = cursor_peek_uleb(*c); c && cursor_peek_uleb(*c) == stem;
         c = pile_next(reader)) {
        uint64_t n[6];
        cursor_ulebs(c, n, COUNT_OF(n));
        struct side_walk *own = &walk->sides[n[1]];
        array_push(&own->group,
                   (struct reading){arena_copy(&walk->group_names, cursor_bytes(c, cursor_left(c))),
                                    interner_get(&own->readings->files, (uint32_t)n[2]),
                                    (uint32_t)n[3], n[4], n[5]});
    }
    return c;
}

static void pair_singles(struct walk *walk)
{
    const struct readings *before = &walk->sides[OLD].group, *now = &walk->sides[NEW].group;
    pile_finish(&walk->singles);
    struct pile_reader *reader = pile_open(&walk->singles);
    for (struct cursor *c = pile_next(reader); c; arena_free(&walk->group_names)) {
        c = read_singles(walk, reader, c);
        bool is_pair = before->count == 1 && now->count == 1;
        if (is_pair)
            walk->take(walk->context, before->items, now->items);
        for (enum side side = OLD; !is_pair && side < SIDE_COUNT; side++)
            for (size_t i = 0; i < walk->sides[side].group.count; i++)
                give_single(walk, side, &walk->sides[side].group.items[i]);
    }
    pile_close(reader);
}

void function_readings_pair(struct function_readings readings[SIDE_COUNT],
                            void (*take)(void *context, const struct reading *before,
                                         const struct reading *now),
                            void *context)
{
    struct walk walk = {
        .singles = {"nn", .depot = readings[NEW].all.depot}, .take = take, .context = context};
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
    }
    matching_free(&walk.files);
    pile_free(&walk.singles);
    buffer_free(&walk.record);
    buffer_free(&walk.stem);
}

void function_readings_free(struct function_readings *readings)
{
    interner_free(&readings->files);
    pile_free(&readings->all);
    buffer_free(&readings->record);
    buffer_free(&readings->stable);
}
