#include "coordinator/analysis/profile/call_tree.h"

#include "proto/base/hash.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

#define NO_FRAME UINT32_MAX
#define TOO_SMALL (NO_FRAME - 1)

enum { MOST_BOUNDS = 1 << 20, BOUNDS_PER_FUNCTION = 16 };

struct growth {
    struct id_map ids; // of a parent and a name
    struct call_tree frames;
};

static uint32_t parent_of(const struct growth *growth, uint32_t frame)
{
    return (uint32_t)(growth->ids.keys.items[frame] >> 32);
}

static uint32_t add_frame(struct growth *growth, uint32_t parent, uint32_t name, uint64_t samples)
{
    uint32_t id = id_map_add(&growth->ids, (uint64_t)parent << 32 | name);
    if (id == growth->frames.count) {
        uint32_t depth = parent == NO_FRAME ? 0 : growth->frames.items[parent].depth + 1;
        array_push(&growth->frames, (struct call_frame){name, depth, 0});
    }
    growth->frames.items[id].samples = number_add(growth->frames.items[id].samples, samples);
    return id;
}

// Nearly all frames of a large profile are too small to be shown. So a first pass adds each one's
// samples to the bound that its path's hash picks, and the second grows only those that may count.
struct sieve {
    struct growth *growth; // NULL in the first pass
    uint64_t *bounds, smallest;
    size_t count;
};

struct path {
    uint64_t hash;
    uint32_t frame;
};

static struct path step(const struct sieve *sieve, struct path from, uint32_t name,
                        uint64_t samples)
{
    struct path path = {hash_mix(from.hash + 1, (uint64_t)name << 32), TOO_SMALL};
    uint64_t *bound = &sieve->bounds[path.hash % sieve->count];
    if (!sieve->growth)
        *bound = number_add(*bound, samples);
    else if (from.frame != TOO_SMALL && *bound >= sieve->smallest)
        path.frame = add_frame(sieve->growth, from.frame, name, samples);
    return path;
}

static void add_function(const struct sieve *sieve, const struct sample_function *function)
{
    struct path parents[SAMPLE_MAX_INLINING + 2];
    // What each open node has left for its callees, which a damaged profile can exceed.
    uint64_t left[SAMPLE_MAX_INLINING + 2];
    parents[0] = (struct path){.frame = NO_FRAME};
    left[0] = sample_function_total(function);
    for (size_t i = 0; i + 1 < function->key.count; i++)
        parents[0] = step(sieve, parents[0], function->key.items[i].name, left[0]);
    for (size_t at = 0; at < function->tree.count; at++) {
        const struct sample_entry *node = &function->tree.items[at];
        if (sample_type_of(node) != SAMPLE_NODE)
            continue;
        uint32_t depth = sample_depth(node);
        left[depth + 1] = number_min(node->count, left[depth]);
        left[depth] -= left[depth + 1];
        parents[depth + 1] = step(sieve, parents[depth], node->name, left[depth + 1]);
    }
}

static void add_functions(const struct sieve *sieve, const struct sample_profile *profile)
{
    struct sample_reader reader = {.profile = profile};
    for (size_t i = 0; i < sample_profile_count(profile); i++) {
        const struct sample_function *function = sample_reader_get(&reader, i);
        if (!(profile->kind & SAMPLE_CONTEXTS) && sample_function_total(function) < sieve->smallest)
            break;
        add_function(sieve, function);
    }
    sample_reader_free(&reader);
}

// Frames get their places from the largest down. A parent is no smaller than its children, and was
// added before them, so it is placed first.
static void list_frames(struct call_tree *tree, const struct growth *growth, uint64_t smallest)
{
    const struct call_frame *frames = growth->frames.items;
    struct sort_entry *order = memory_alloc(growth->frames.count, sizeof *order);
    size_t count = 0;
    for (uint32_t id = 0; id < growth->frames.count; id++)
        if (frames[id].samples >= smallest)
            order[count++] = (struct sort_entry){~frames[id].samples, id};
    sort_by_key(order, count);
    uint32_t *sizes = memory_zeroed(growth->frames.count, sizeof *sizes); // of subtrees
    for (size_t i = count; i--;) {
        uint32_t id = order[i].id, parent = parent_of(growth, id);
        sizes[id]++;
        if (parent != NO_FRAME)
            sizes[parent] += sizes[id];
    }
    uint32_t *next_places = memory_zeroed(growth->frames.count, sizeof *next_places), next_root = 0;
    array_reserve(tree, count);
    tree->count = count;
    for (size_t i = 0; i < count; i++) {
        uint32_t id = order[i].id, parent = parent_of(growth, id);
        uint32_t *place = parent == NO_FRAME ? &next_root : &next_places[parent];
        tree->items[*place] = frames[id];
        next_places[id] = *place + 1;
        *place += sizes[id];
    }
    free(next_places);
    free(sizes);
    free(order);
}

void call_tree_build(struct call_tree *tree, const struct sample_profile *profile,
                     uint64_t resolution)
{
    uint64_t smallest = number_max(number_divide_up(sample_profile_total(profile), resolution), 1);
    struct growth growth = {0};
    size_t count = number_min(BOUNDS_PER_FUNCTION * sample_profile_count(profile) + 1, MOST_BOUNDS);
    struct sieve sieve = {NULL, memory_zeroed(count, sizeof *sieve.bounds), smallest, count};
    add_functions(&sieve, profile);
    sieve.growth = &growth;
    add_functions(&sieve, profile);
    free(sieve.bounds);
    list_frames(tree, &growth, smallest);
    id_map_free(&growth.ids);
    array_free(&growth.frames);
}

void call_tree_of_recording(struct call_tree *tree, const struct recording_table *table,
                            const struct recorded_events *events, uint64_t resolution)
{
    const struct recorded_event *event = events->all.items;
    struct growth growth = {0};
    uint32_t *grown = memory_alloc(table->frames.count, sizeof *grown);
    for (size_t i = 0; i < table->frames.count; i++) {
        const struct recorded_frame *frame = &table->frames.items[i];
        grown[i] =
            events->roots[i] != event->root || i == event->root
                ? NO_FRAME
                : add_frame(&growth, grown[frame->key.parent], frame->key.function, frame->period);
    }
    struct call_frame *frames = growth.frames.items;
    for (uint32_t id = (uint32_t)growth.frames.count; id--;) {
        uint32_t parent = parent_of(&growth, id);
        if (parent != NO_FRAME)
            frames[parent].samples = number_add(frames[parent].samples, frames[id].samples);
        frames[id].samples = event_weigh(event, frames[id].samples);
    }
    list_frames(tree, &growth, number_max(number_divide_up(event->samples, resolution), 1));
    free(grown);
    id_map_free(&growth.ids);
    array_free(&growth.frames);
}
