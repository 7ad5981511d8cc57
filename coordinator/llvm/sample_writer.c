#include "coordinator/llvm/sample_writer.h"

#include "proto/base/number.h"
#include "proto/base/sort.h"

enum { ENTRIES_PER_RUN = 16 * 1024 };

static void write_to_file(void *file, struct bytes content)
{
    output_file_write(file, content);
}

struct segment_sink sample_file_sink(struct output_file *file)
{
    return (struct segment_sink){write_to_file, file};
}

size_t *sample_runs(const struct sample_profile *profile, size_t *count)
{
    ARRAY(size_t) starts = {0};
    for (size_t i = 0, entries = ENTRIES_PER_RUN; i < profile->functions.count; i++) {
        if (entries >= ENTRIES_PER_RUN) {
            array_push(&starts, i);
            entries = 0;
        }
        entries += profile->functions.items[i]->tree.count + profile->functions.items[i]->key.count;
    }
    *count = starts.count;
    array_push(&starts, profile->functions.count);
    return starts.items;
}

static int compare_targets(const void *a, const void *b, void *context)
{
    (void)context;
    const struct sample_entry *left = a, *right = b;
    return left->count != right->count ? number_compare(right->count, left->count)
                                       : number_compare(left->name, right->name);
}

size_t sample_targets_of(const struct sample_tree *tree, size_t at, struct sample_tree *targets)
{
    targets->count = 0;
    for (at++; at < tree->count && sample_type_of(&tree->items[at]) == SAMPLE_TARGET; at++)
        array_push(targets, tree->items[at]);
    if (targets->count > 1)
        sort_items(targets->items, targets->count, sizeof *targets->items, compare_targets, NULL);
    return at;
}

struct sample_tree sample_vtables_of(const struct sample_tree *tree, size_t node)
{
    size_t first = sample_tree_first(tree, node, SAMPLE_VTABLE);
    size_t end = sample_tree_first(tree, node, SAMPLE_BODY);
    return (struct sample_tree){tree->items + first, end - first, 0};
}

struct sample_tree sample_vtables_take(struct sample_tree *vtables, uint64_t location)
{
    size_t first = 0;
    while (first < vtables->count && sample_location_of(&vtables->items[first]) < location)
        first++;
    size_t end = first;
    while (end < vtables->count && sample_location_of(&vtables->items[end]) == location)
        end++;
    struct sample_tree taken = {vtables->items + first, end - first, 0};
    *vtables = (struct sample_tree){vtables->items + end, vtables->count - end, 0};
    return taken;
}
