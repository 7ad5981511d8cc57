#include "proto/model/profile/sample_tree.h"

#include "proto/base/number.h"
#include "proto/base/sort.h"

enum { FEW_SIBLINGS = 12, SMALL_TREE = 256, MUCH_SMALLER = 8, SMALLER = 4 };

// Copies a tree into scratch->tree, a level at a time. The siblings in hand lie on scratch->stack
// as indexes.
struct rebuild {
    struct sample_entry *from;
    struct sample_scratch *scratch;
    // Only to settle rivals, the siblings that share a location and a name. `marked` is a copy of
    // `from`, whose stamps get the outcome.
    struct sample_conflicts *conflicts;
    struct sample_entry *marked;
};

static uint32_t arrival_of(const struct sample_entry *entry)
{
    return entry->stamp / STAMP_LOST;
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
    // An input that lists a node twice need state its attributes only once.
    uint32_t earlier = sum->stamp < entry->stamp ? sum->stamp : entry->stamp;
    bool same_input = (sum->stamp ^ entry->stamp) <= SAMPLE_ATTRIBUTE_MASK;
    sum->stamp = same_input ? sum->stamp | entry->stamp : earlier;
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

// Moves the rivals that count to the front, and returns how many they are.
static size_t settle_rivals(const struct rebuild *rebuild, uint32_t *rivals, size_t count)
{
    sort_items(rivals, count, sizeof *rivals, compare_arrivals, rebuild->from);
    uint64_t checksum = 0;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const struct sample_entry *rival = &rebuild->from[rivals[i]];
        checksum = checksum ? checksum : rival->checksum;
        uint32_t *mark = &rebuild->marked[rivals[i]].stamp;
        if (rival->checksum == checksum) {
            *mark = (*mark & STAMP_APART) | sample_attributes(&rebuild->from[rivals[0]]);
            rivals[kept++] = rivals[i];
            continue;
        }
        *mark |= STAMP_LOST;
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
    if (rebuild->conflicts) {
        copy_as_one(rebuild, rivals, settle_rivals(rebuild, rivals, count));
        return;
    }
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
        if (end - start == 1)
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

// Whether some entry shares its place with the sibling before it.
static bool has_rivals(const struct sample_tree *tree)
{
    const struct sample_entry none = {0}, *before[SAMPLE_MAX_DEPTH + 2];
    before[0] = &none;
    for (size_t i = 0; i < tree->count; i++) {
        const struct sample_entry *entry = &tree->items[i];
        uint32_t depth = sample_depth(entry);
        if (same_place(before[depth], entry))
            return true;
        before[depth] = entry;
        before[depth + 1] = &none;
    }
    return false;
}

// Sorts the siblings that have the key of the one at `first`, but not what is below them.
// False, with nothing changed, if some must be summed.
static bool sort_run(struct sample_tree *tree, size_t first, struct sample_scratch *scratch)
{
    struct sample_entry *entries = tree->items;
    scratch->stack.count = 0;
    size_t end = first;
    for (; end < tree->count && entries[end].key == entries[first].key;
         end = sample_tree_skip(tree, end))
        array_push(&scratch->stack, (uint32_t)end);
    uint32_t *siblings = scratch->stack.items;
    sort_siblings(entries, siblings, scratch->stack.count);
    struct sample_entry *out = array_reserve(&scratch->tree, end - first);
    for (size_t i = 0; i < scratch->stack.count; i++) {
        if (i && !compare_entries(&entries[siblings[i - 1]], &entries[siblings[i]]))
            return false;
        size_t size = sample_tree_skip(tree, siblings[i]) - siblings[i];
        out = mempcpy(out, &entries[siblings[i]], size * sizeof *out);
    }
    memcpy(entries + first, scratch->tree.items, (end - first) * sizeof *entries);
    return true;
}

// In a tree as LLVM writes it, only the names at one location can be out of our order, and sorting
// just those is far less work. False if that is not enough.
static bool sort_runs(struct sample_tree *tree, struct sample_scratch *scratch)
{
    const struct sample_entry none = {0};
    struct {
        const struct sample_entry *last;
        size_t run; // the first sibling with the last one's key
    } levels[SAMPLE_MAX_DEPTH + 2];
    levels[0].last = &none;
    for (size_t at = 0; at < tree->count;) {
        const struct sample_entry *entry = &tree->items[at];
        uint32_t depth = sample_depth(entry);
        const struct sample_entry *last = levels[depth].last;
        if (last->key < entry->key) {
            levels[depth].run = at;
        } else if (compare_entries(last, entry) >= 0) {
            // Going over a run again goes over those inside it again, which are by then in order.
            if (last->key != entry->key || !sort_run(tree, levels[depth].run, scratch))
                return false;
            at = levels[depth].run;
            levels[depth].last = &none;
            continue;
        }
        levels[depth].last = entry;
        levels[depth + 1].last = &none;
        at++;
    }
    return true;
}

void sample_tree_sort(struct sample_tree *tree, struct sample_scratch *scratch)
{
    if (!sort_runs(tree, scratch))
        tree->count =
            rebuild_span((struct rebuild){.from = tree->items, .scratch = scratch}, tree->count);
}

static void copy_tree(struct sample_tree *copy, const struct sample_tree *tree)
{
    copy->count = copy->capacity = tree->count;
    copy->items = memory_resize(copy->items, tree->count, sizeof *tree->items);
    memcpy(copy->items, tree->items, tree->count * sizeof *tree->items);
}

// Adds the counts of the entries that both have, and lists the others as gaps. Returns their sum.
static size_t add_common(struct sample_tree *sum, const struct sample_tree *tree,
                         struct sample_scratch *scratch)
{
    struct sample_entry *held = sum->items, *held_end = held + sum->count;
    const struct sample_entry *added = tree->items, *added_end = added + tree->count;
    size_t missing = 0;
    scratch->gaps.count = 0;
    while (added < added_end) {
        int order = held < held_end ? compare_entries(held, added) : 1;
        if (!order) {
            add_entry(held++, added++);
        } else if (order < 0) {
            held++;
        } else {
            const struct sample_entry *first = added++;
            while (added < added_end && (held == held_end || compare_entries(held, added) > 0))
                added++;
            missing += (size_t)(added - first);
            array_push(&scratch->gaps, (struct sample_gap){(size_t)(held - sum->items), first,
                                                           (size_t)(added - first)});
        }
    }
    return missing;
}

static void add_tree(struct sample_tree *sum, const struct sample_tree *tree,
                     struct sample_scratch *scratch)
{
    if (!sum->count) {
        copy_tree(sum, tree);
        return;
    }
    size_t missing = add_common(sum, tree, scratch), end = sum->count;
    sum->count += missing;
    // Trees are many and long-lived, so they get little room to spare.
    if (sum->count > sum->capacity) {
        sum->capacity = sum->count + sum->count / MUCH_SMALLER;
        sum->items = memory_resize(sum->items, sum->capacity, sizeof *sum->items);
    }
    for (size_t i = scratch->gaps.count; i--;) {
        struct sample_gap gap = scratch->gaps.items[i];
        struct sample_entry *at = sum->items + gap.at;
        memmove(at + missing, at, (end - gap.at) * sizeof *at);
        missing -= gap.count;
        memcpy(at + missing, gap.entries, gap.count * sizeof *at);
        end = gap.at;
    }
}

void sample_sum_free(struct sample_sum *sum)
{
    if (sum->smaller)
        sample_sum_free(sum->smaller);
    free(sum->smaller);
    free(sum->tree.items);
    *sum = (struct sample_sum){0};
}

void sample_sum_finish(struct sample_sum *sum, struct sample_scratch *scratch)
{
    if (!sum->smaller)
        return;
    sample_sum_finish(sum->smaller, scratch);
    add_tree(&sum->tree, &sum->smaller->tree, scratch);
    sample_sum_free(sum->smaller);
    free(sum->smaller);
    sum->smaller = NULL;
}

void sample_sum_add(struct sample_sum *sum, const struct sample_tree *tree,
                    struct sample_scratch *scratch)
{
    if (sum->tree.count <= SMALL_TREE + tree->count * MUCH_SMALLER) {
        add_tree(&sum->tree, tree, scratch);
        return;
    }
    if (!sum->smaller)
        sum->smaller = memory_zeroed(1, sizeof *sum->smaller);
    sample_sum_add(sum->smaller, tree, scratch);
    if (sum->smaller->tree.count * SMALLER > sum->tree.count)
        sample_sum_finish(sum, scratch);
}

void sample_tree_settle(struct sample_tree *tree, struct sample_tree *rivals,
                        struct sample_conflicts *conflicts, struct sample_scratch *scratch)
{
    if (!has_rivals(tree))
        return;
    copy_tree(rivals, tree);
    for (size_t i = 0; i < rivals->count; i++)
        rivals->items[i].stamp %= STAMP_LOST;
    size_t conflicts_before = conflicts->count;
    tree->count =
        rebuild_span((struct rebuild){tree->items, scratch, conflicts, rivals->items}, tree->count);
    if (conflicts->count == conflicts_before)
        array_free(rivals);
    else
        sample_tree_sort(rivals, scratch);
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
    array_free(&scratch->gaps);
}
