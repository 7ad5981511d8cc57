#include "coordinator/analysis/profile/sample_overlap.h"

#include "coordinator/analysis/profile/count_summary.h"
#include "proto/base/hash.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

#include <math.h>

struct comparison {
    const struct sample_side *sides;
    struct sample_overlap *overlap;
    uint64_t hot_counts[SIDE_COUNT];

    // Of the function in hand.
    const struct sample_tree *trees[SIDE_COUNT];
    struct sample_match *match;
    double distance; // between the two spreads of samples over its records: from 0 to 2
};

// A record or callee, keyed so that the two profiles agree although they number names apart.
struct child {
    uint64_t key, guid;
    size_t at;
};

struct children {
    struct child *items;
    size_t count, capacity;
};

struct block_tally block_tally_of(const struct sample_tree *tree, size_t node, uint64_t hot_count)
{
    struct block_tally tally = {0};
    for (size_t at = node, end = sample_tree_skip(tree, node); at < end; at++) {
        if (sample_type_of(&tree->items[at]) != SAMPLE_BODY)
            continue;
        tally.sum = number_add(tally.sum, tree->items[at].count);
        tally.largest = number_max(tally.largest, tree->items[at].count);
        tally.hot += tree->items[at].count >= hot_count;
    }
    return tally;
}

static double part_of(uint64_t part, uint64_t whole)
{
    return whole ? (double)part / (double)whole : 0;
}

static void add_members(struct set_overlap *sets, bool in_base, bool in_test, uint64_t count)
{
    sets->sides[SIDE_BASE] += in_base ? count : 0;
    sets->sides[SIDE_TEST] += in_test ? count : 0;
    sets->both += in_base && in_test ? count : 0;
    sets->either += in_base || in_test ? count : 0;
}

static void add_hot_blocks(struct comparison *c, const uint64_t samples[SIDE_COUNT],
                           uint64_t blocks)
{
    add_members(&c->overlap->hot_blocks, samples[SIDE_BASE] >= c->hot_counts[SIDE_BASE],
                samples[SIDE_TEST] >= c->hot_counts[SIDE_TEST], blocks);
}

static void add_blocks(struct comparison *c, const uint64_t samples[SIDE_COUNT], uint64_t blocks)
{
    struct set_overlap *sums = &c->match->samples;
    sums->both = number_add(sums->both, number_min(samples[SIDE_BASE], samples[SIDE_TEST]));
    sums->either = number_add(sums->either, number_max(samples[SIDE_BASE], samples[SIDE_TEST]));
    c->distance += fabs(part_of(samples[SIDE_BASE], sums->sides[SIDE_BASE]) -
                        part_of(samples[SIDE_TEST], sums->sides[SIDE_TEST]));
    add_hot_blocks(c, samples, blocks);
}

static void add_unmatched(struct comparison *c, enum overlap_side side, size_t at)
{
    struct block_tally tally = block_tally_of(c->trees[side], at, c->hot_counts[side]);
    uint64_t samples[SIDE_COUNT] = {0};
    samples[side] = tally.sum;
    c->match->unique[side] = number_add(c->match->unique[side], tally.sum);
    add_blocks(c, samples,
               sample_type_of(&c->trees[side]->items[at]) == SAMPLE_BODY ? 1 : tally.hot);
}

static int compare_children(const void *a, const void *b, void *context)
{
    (void)context;
    const struct child *left = a, *right = b;
    return left->key != right->key ? number_compare(left->key, right->key)
                                   : number_compare(left->guid, right->guid);
}

static struct children children_of(const struct comparison *c, enum overlap_side side, size_t node)
{
    const struct sample_tree *tree = c->trees[side];
    struct children children = {0};
    size_t end = sample_tree_skip(tree, node);
    for (size_t at = sample_tree_first(tree, node, SAMPLE_BODY); at < end;
         at = sample_tree_skip(tree, at)) {
        const struct sample_entry *entry = &tree->items[at];
        bool named = sample_type_of(entry) == SAMPLE_NODE;
        uint64_t guid = named ? profile_name_guid(c->sides[side].names, entry->name) : 0;
        array_push(&children, (struct child){entry->key, guid, at});
    }
    sort_items(children.items, children.count, sizeof *children.items, compare_children, NULL);
    return children;
}

static void compare_nodes(struct comparison *c, size_t base_node, size_t test_node)
{
    struct children base = children_of(c, SIDE_BASE, base_node);
    struct children test = children_of(c, SIDE_TEST, test_node);
    for (size_t b = 0, t = 0; b < base.count || t < test.count;) {
        int order = b == base.count   ? 1
                    : t == test.count ? -1
                                      : compare_children(&base.items[b], &test.items[t], NULL);
        if (order) {
            add_unmatched(c, order < 0 ? SIDE_BASE : SIDE_TEST,
                          order < 0 ? base.items[b++].at : test.items[t++].at);
            continue;
        }
        size_t in_base = base.items[b++].at, in_test = test.items[t++].at;
        const struct sample_entry *entry = &c->trees[SIDE_BASE]->items[in_base];
        if (sample_type_of(entry) == SAMPLE_NODE)
            compare_nodes(c, in_base, in_test);
        else
            add_blocks(c, (uint64_t[]){entry->count, c->trees[SIDE_TEST]->items[in_test].count}, 1);
    }
    array_free(&base);
    array_free(&test);
}

// Either function may be NULL.
static struct function_match compare_functions(struct comparison *c,
                                               const struct sample_function *base,
                                               const struct sample_function *test)
{
    const struct sample_function *functions[SIDE_COUNT] = {base, test};
    struct function_match result = {.function = test, .in_base = base};
    struct sample_match *match = &result.match, *whole = &c->overlap->whole;
    struct block_tally tallies[SIDE_COUNT] = {0};
    bool hot[SIDE_COUNT] = {false};
    double weights[SIDE_COUNT];
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        if (functions[side]) {
            c->trees[side] = &functions[side]->tree;
            tallies[side] = block_tally_of(c->trees[side], 0, c->hot_counts[side]);
            hot[side] = tallies[side].largest >= c->hot_counts[side];
        }
        match->samples.sides[side] = tallies[side].sum;
        weights[side] = part_of(tallies[side].sum, whole->samples.sides[side]);
    }
    result.largest = tallies[SIDE_TEST].largest;
    add_members(&c->overlap->functions, base, test, 1);
    add_members(&c->overlap->hot_functions, hot[SIDE_BASE], hot[SIDE_TEST], 1);
    if (base && test) {
        c->match = match;
        c->distance = 0;
        compare_nodes(c, 0, 0);
        match->similarity =
            (2 - c->distance) / 2 * (1 - fabs(weights[SIDE_BASE] - weights[SIDE_TEST]));
    } else {
        enum overlap_side side = base ? SIDE_BASE : SIDE_TEST;
        match->samples.either = match->unique[side] = tallies[side].sum;
        add_hot_blocks(c, match->samples.sides, tallies[side].hot);
    }
    whole->similarity += match->similarity * (weights[SIDE_BASE] + weights[SIDE_TEST]) / 2;
    whole->samples.both = number_add(whole->samples.both, match->samples.both);
    whole->samples.either = number_add(whole->samples.either, match->samples.either);
    for (size_t side = 0; side < SIDE_COUNT; side++)
        whole->unique[side] = number_add(whole->unique[side], match->unique[side]);
    return result;
}

static uint64_t key_of(const struct sample_side *side, const struct sample_function *function)
{
    uint64_t key = 0;
    for (const struct sample_frame *frame = function->key.items;
         frame <= array_last(&function->key); frame++)
        key = hash_mix(hash_mix(key + 1, profile_name_guid(side->names, frame->name)),
                       sample_location(frame->offset, frame->discriminator));
    return key;
}

static void measure_side(struct comparison *c, enum overlap_side side)
{
    const struct sample_profile *profile = c->sides[side].profile;
    struct count_summary summary;
    count_summary_of_samples(&summary, profile);
    c->hot_counts[side] = count_summary_cutoff(&summary, SUMMARY_HOT_CUTOFF)->smallest;
    uint64_t *sum = &c->overlap->whole.samples.sides[side];
    struct sample_reader reader = {.profile = profile};
    for (size_t i = 0; i < sample_profile_count(profile); i++)
        *sum = number_add(*sum, block_tally_of(&sample_reader_get(&reader, i)->tree, 0, 0).sum);
    sample_reader_free(&reader);
}

void sample_overlap_build(struct sample_overlap *overlap,
                          const struct sample_side sides[SIDE_COUNT])
{
    *overlap = (struct sample_overlap){0};
    struct comparison c = {.sides = sides, .overlap = overlap};
    measure_side(&c, SIDE_BASE);
    measure_side(&c, SIDE_TEST);
    struct sample_reader base = {.profile = sides[SIDE_BASE].profile},
                         test = {.profile = sides[SIDE_TEST].profile};
    size_t base_count = sample_profile_count(base.profile);
    struct id_map base_keys = {0};
    for (size_t i = 0; i < base_count; i++)
        id_map_add(&base_keys, key_of(&sides[SIDE_BASE], sample_reader_get(&base, i)));
    bool *matched = memory_zeroed(base_count, sizeof *matched);
    for (size_t i = 0; i < sample_profile_count(test.profile); i++) {
        const struct sample_function *function = sample_reader_get(&test, i);
        uint32_t id;
        bool found = id_map_find(&base_keys, key_of(&sides[SIDE_TEST], function), &id);
        if (found)
            matched[id] = true;
        struct function_match match =
            compare_functions(&c, found ? sample_reader_get(&base, id) : NULL, function);
        if (!test.profile->shelf.depot)
            array_push(&overlap->matches, match);
    }
    for (size_t i = 0; i < base_count; i++)
        if (!matched[i])
            compare_functions(&c, sample_reader_get(&base, i), NULL);
    free(matched);
    id_map_free(&base_keys);
    sample_reader_free(&base);
    sample_reader_free(&test);
}
