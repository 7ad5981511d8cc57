#include "proto/model/sample_tree.h"

#include "proto/base/number.h"
#include "proto/base/sort.h"

enum { FEW_SIBLINGS = 12 };

// What a rebuild does with sibling nodes that share a location and a name.
enum rival_rule { RIVALS_KEEP, RIVALS_RANK, RIVALS_SETTLE };

// Copies a tree into scratch->tree, a level at a time. The siblings in hand lie on scratch->stack
// as indexes.
struct rebuild {
    struct sample_entry *from;
    struct sample_scratch *scratch;
    enum rival_rule rule;
    struct sample_conflicts *conflicts;
};

static uint32_t arrival_of(const struct sample_entry *entry)
{
    return entry->stamp >> STAMP_RANK_SHIFT;
}

static bool same_place(const struct sample_entry *a, const struct sample_entry *b)
{
    return a->key == b->key && a->name == b->name;
}

static inline int compare_entries(const struct sample_entry *a, const struct sample_entry *b)
{
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    if (a->name != b->name)
        return a->name < b->name ? -1 : 1;
    if (a->checksum != b->checksum)
        return a->checksum < b->checksum ? -1 : 1;
    return a->stamp & STAMP_APART ? number_compare(arrival_of(a), arrival_of(b)) : 0;
}

static inline void add_entry(struct sample_entry *sum, const struct sample_entry *entry)
{
    sum->count = number_add(sum->count, entry->count);
    sum->stamp = sum->stamp < entry->stamp ? sum->stamp : entry->stamp;
}

static int compare_indexes(const void *a, const void *b, void *context)
{
    const struct sample_entry *entries = context;
    return compare_entries(&entries[*(const uint32_t *)a], &entries[*(const uint32_t *)b]);
}

static int compare_arrivals(const void *a, const void *b, void *context)
{
    const struct sample_entry *entries = context;
    const struct sample_entry *left = &entries[*(const uint32_t *)a];
    const struct sample_entry *right = &entries[*(const uint32_t *)b];
    int order = number_compare(arrival_of(left), arrival_of(right));
    return order ? order : number_compare(left->checksum, right->checksum);
}

// Siblings are nearly always in order but for a few, which suits insertion.
static void sort_siblings(const struct sample_entry *entries, uint32_t *siblings, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        uint32_t moved = siblings[i];
        size_t at = i;
        for (; at && compare_entries(&entries[siblings[at - 1]], &entries[moved]) > 0; at--)
            siblings[at] = siblings[at - 1];
        siblings[at] = moved;
        if (i - at > FEW_SIBLINGS) {
            sort_items(siblings, count, sizeof *siblings, compare_indexes, entries);
            return;
        }
    }
}

static void rank_rivals(struct sample_entry *entries, uint32_t *rivals, size_t count)
{
    sort_items(rivals, count, sizeof *rivals, compare_arrivals, entries);
    uint32_t rank = 0, previous = arrival_of(&entries[rivals[0]]);
    for (size_t i = 0; i < count; i++) {
        struct sample_entry *rival = &entries[rivals[i]];
        rank += arrival_of(rival) != previous && rank < STAMP_MAX_RANK;
        previous = arrival_of(rival);
        rival->stamp = rank << STAMP_RANK_SHIFT | (rival->stamp & ((1U << STAMP_RANK_SHIFT) - 1));
    }
    sort_siblings(entries, rivals, count);
}

// Moves the rivals that count to the front, and returns how many they are.
static size_t settle_rivals(const struct rebuild *rebuild, uint32_t *rivals, size_t count)
{
    sort_items(rivals, count, sizeof *rivals, compare_arrivals, rebuild->from);
    uint64_t checksum = 0;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const struct sample_entry *rival = &rebuild->from[rivals[i]];
        checksum = checksum ? checksum : rival->checksum;
        if (rival->checksum == checksum)
            rivals[kept++] = rivals[i];
        else
            array_push(rebuild->conflicts,
                       (struct sample_conflict){rival->name, rival->stamp >> STAMP_POSITION_SHIFT,
                                                checksum, rival->checksum});
    }
    return kept;
}

static void push_siblings(struct sample_scratch *scratch, uint32_t first, uint32_t end)
{
    for (uint32_t at = first; at < end; at = scratch->ends.items[at])
        scratch->stack.items[scratch->stack.count++] = at;
}

static void copy_siblings(const struct rebuild *rebuild, size_t first);

// Copies `count` entries as one, and then all their children.
static void copy_as_one(const struct rebuild *rebuild, const uint32_t *same, size_t count)
{
    struct sample_scratch *scratch = rebuild->scratch;
    struct sample_entry *sum = &scratch->tree.items[scratch->tree.count++];
    *sum = rebuild->from[same[0]];
    for (size_t i = 1; i < count; i++) {
        add_entry(sum, &rebuild->from[same[i]]);
        sum->checksum = rebuild->from[same[i]].checksum;
    }
    size_t first_child = scratch->stack.count;
    for (size_t i = 0; i < count; i++)
        push_siblings(scratch, same[i] + 1, scratch->ends.items[same[i]]);
    if (scratch->stack.count > first_child)
        copy_siblings(rebuild, first_child);
}

static void copy_rivals(const struct rebuild *rebuild, uint32_t *rivals, size_t count)
{
    if (rebuild->rule == RIVALS_SETTLE) {
        copy_as_one(rebuild, rivals, settle_rivals(rebuild, rivals, count));
        return;
    }
    if (rebuild->rule == RIVALS_RANK)
        rank_rivals(rebuild->from, rivals, count);
    for (size_t start = 0, end = 1; start < count; start = end++) {
        while (end < count && !compare_indexes(&rivals[start], &rivals[end], rebuild->from))
            end++;
        copy_as_one(rebuild, rivals + start, end - start);
    }
}

// Copies the siblings that lie on the stack from `first` up, and pops them.
static void copy_siblings(const struct rebuild *rebuild, size_t first)
{
    const struct sample_entry *from = rebuild->from;
    uint32_t *siblings = rebuild->scratch->stack.items + first;
    size_t count = rebuild->scratch->stack.count - first;
    sort_siblings(from, siblings, count);
    for (size_t start = 0, end = 1; start < count; start = end++) {
        while (end < count && same_place(&from[siblings[start]], &from[siblings[end]]))
            end++;
        if (end - start == 1 && rebuild->rule != RIVALS_RANK)
            copy_as_one(rebuild, siblings + start, 1);
        else
            copy_rivals(rebuild, siblings + start, end - start);
    }
    rebuild->scratch->stack.count = first;
}

// For each entry, the index after all that is below it.
static void find_ends(const struct sample_entry *entries, uint32_t count, uint32_t *ends)
{
    for (uint32_t at = count; at--;) {
        uint32_t end = at + 1;
        while (end < count && sample_depth(&entries[end]) > sample_depth(&entries[at]))
            end = ends[end];
        ends[at] = end;
    }
}

// Rebuilds a run of siblings in place. Returns its new size, which is no larger.
static size_t rebuild_span(struct rebuild rebuild, size_t count)
{
    struct sample_scratch *scratch = rebuild.scratch;
    array_reserve(&scratch->tree, count);
    array_reserve(&scratch->ends, count);
    array_reserve(&scratch->stack, count);
    scratch->tree.count = scratch->stack.count = 0;
    find_ends(rebuild.from, (uint32_t)count, scratch->ends.items);
    push_siblings(scratch, 0, (uint32_t)count);
    copy_siblings(&rebuild, 0);
    memcpy(rebuild.from, scratch->tree.items, scratch->tree.count * sizeof *rebuild.from);
    return scratch->tree.count;
}

// Whether some entry is out of order, or with `ties` shares its place with the sibling before it.
static bool has_disorder(const struct sample_tree *tree, bool ties)
{
    const struct sample_entry none = {0}, *before[SAMPLE_MAX_DEPTH + 2];
    before[0] = &none;
    for (size_t i = 0; i < tree->count; i++) {
        const struct sample_entry *entry = &tree->items[i];
        uint32_t depth = sample_depth(entry);
        if (before[depth]->key >= entry->key &&
            (ties ? same_place(before[depth], entry) : compare_entries(before[depth], entry) >= 0))
            return true;
        before[depth] = entry;
        before[depth + 1] = &none;
    }
    return false;
}

void sample_tree_sort(struct sample_tree *tree, struct sample_scratch *scratch)
{
    if (has_disorder(tree, false))
        tree->count =
            rebuild_span((struct rebuild){tree->items, scratch, RIVALS_KEEP, NULL}, tree->count);
}

// Trees are many and long-lived, so they get no room to spare.
static void replace_from(struct sample_tree *tree, size_t at, const struct sample_entry *entries,
                         size_t count)
{
    tree->count = tree->capacity = at + count;
    tree->items = memory_resize(tree->items, tree->count, sizeof *entries);
    memcpy(tree->items + at, entries, count * sizeof *entries);
}

// Merges what is left of both trees, from the first entry that `sum` lacks.
static void add_rest(struct sample_tree *sum, size_t at, const struct sample_entry *added,
                     const struct sample_entry *added_end, struct sample_tree *merged)
{
    const struct sample_entry *held = sum->items + at, *held_end = sum->items + sum->count;
    array_reserve(merged, (size_t)(held_end - held) + (size_t)(added_end - added));
    struct sample_entry *out = merged->items;
    while (held < held_end && added < added_end) {
        int order = compare_entries(held, added);
        *out = order > 0 ? *added++ : *held++;
        if (!order)
            add_entry(out, added++);
        out++;
    }
    out = mempcpy(out, held, (size_t)(held_end - held) * sizeof *out);
    out = mempcpy(out, added, (size_t)(added_end - added) * sizeof *out);
    replace_from(sum, at, merged->items, (size_t)(out - merged->items));
}

void sample_tree_add(struct sample_tree *sum, const struct sample_tree *tree,
                     struct sample_scratch *scratch)
{
    if (!sum->count) {
        replace_from(sum, 0, tree->items, tree->count);
        return;
    }
    // After a few inputs most trees bring nothing new, and are added in place.
    const struct sample_entry *added = tree->items, *added_end = added + tree->count;
    size_t at = 0;
    for (int order; added < added_end && at < sum->count &&
                    (order = compare_entries(&sum->items[at], added)) <= 0;
         at++)
        if (!order)
            add_entry(&sum->items[at], added++);
    if (added < added_end)
        add_rest(sum, at, added, added_end, &scratch->tree);
}

void sample_tree_settle(struct sample_tree *tree, struct sample_tree *rivals,
                        struct sample_conflicts *conflicts, struct sample_scratch *scratch)
{
    if (has_disorder(tree, true)) {
        size_t conflicts_before = conflicts->count;
        replace_from(rivals, 0, tree->items, tree->count);
        tree->count = rebuild_span((struct rebuild){tree->items, scratch, RIVALS_SETTLE, conflicts},
                                   tree->count);
        if (conflicts->count == conflicts_before)
            array_free(rivals);
        else
            rivals->count = rebuild_span(
                (struct rebuild){rivals->items, scratch, RIVALS_RANK, NULL}, rivals->count);
    }
    for (size_t i = 0; i < tree->count; i++)
        tree->items[i].stamp = sample_attributes(&tree->items[i]);
}

uint64_t sample_tree_entries(const struct sample_tree *tree, size_t node)
{
    const struct sample_entry *entries = tree->items;
    uint32_t depth = sample_depth(&entries[node]) + 1;
    size_t body = sample_tree_first(tree, node, SAMPLE_BODY);
    size_t callee = sample_tree_first(tree, node, SAMPLE_NODE);
    bool has_callee = sample_tree_has(tree, callee, depth, SAMPLE_NODE);
    uint64_t count = 0;
    if (body < callee &&
        (!has_callee || sample_location_of(&entries[body]) < sample_location_of(&entries[callee])))
        count = entries[body].count;
    else if (has_callee)
        for (size_t at = callee; at < tree->count && entries[at].key == entries[callee].key;
             at = sample_tree_skip(tree, at))
            count = number_add(count, sample_tree_entries(tree, at));
    return count ? count : entries[node].count > 0;
}

void sample_scratch_free(struct sample_scratch *scratch)
{
    array_free(&scratch->tree);
    array_free(&scratch->ends);
    array_free(&scratch->stack);
}
