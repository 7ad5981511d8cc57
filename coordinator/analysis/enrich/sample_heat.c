// The heat of a sample profile.
#include "coordinator/analysis/enrich/profile_heat.h"

#include "coordinator/analysis/enrich/declarations.h"
#include "proto/base/number.h"
#include "proto/model/profile/sample_table.h"

struct name_sums {
    const struct declaration *declared; // NULL where lines cannot be placed
    uint64_t self, total, entries, peak;
    bool seen;
};

struct gathering {
    struct profile_heat *heat;
    const struct profile_names *names;
    struct name_sums *sums; // by name
    const struct sample_tree *tree;
    ARRAY(struct line_heat) own, hosted; // of the node and of the tree in hand
};

static void add_to(uint64_t *sum, uint64_t count)
{
    *sum = number_add(*sum, count);
}

static void hand_in_lines(const struct gathering *gathering, uint32_t name,
                          const struct line_heat *lines, size_t count)
{
    if (count)
        profile_heat_add(gathering->heat,
                         &(struct function_heat){.guid = profile_name_guid(gathering->names, name),
                                                 .lines = lines,
                                                 .line_count = count});
}

// Blocks on one line are alternatives or run in turn, so the line ran as often as the hottest.
// A call that was inlined has no record, and ran as often as its callee was entered.
static void add_lines(struct gathering *gathering, size_t node)
{
    const struct sample_tree *tree = gathering->tree;
    uint32_t depth = sample_depth(&tree->items[node]) + 1;
    const struct declaration *declared = gathering->sums[tree->items[node].name].declared;
    struct line_heat line = {declared->file, .file_key = hash_bytes(declared->file)};
    size_t body = sample_tree_first(tree, node, SAMPLE_BODY);
    size_t callee = sample_tree_first(tree, node, SAMPLE_NODE);
    for (;;) {
        bool has_body = sample_tree_has(tree, body, depth, SAMPLE_BODY);
        bool has_callee = sample_tree_has(tree, callee, depth, SAMPLE_NODE);
        if (!has_body && !has_callee)
            return;
        uint32_t offset =
            (uint32_t)number_min(has_body ? sample_offset(&tree->items[body]) : UINT32_MAX,
                                 has_callee ? sample_offset(&tree->items[callee]) : UINT32_MAX);
        uint64_t count = 0;
        for (; sample_tree_has(tree, body, depth, SAMPLE_BODY) &&
               sample_offset(&tree->items[body]) == offset;
             body = sample_tree_skip(tree, body))
            count = number_max(count, tree->items[body].count);
        for (; sample_tree_has(tree, callee, depth, SAMPLE_NODE) &&
               sample_offset(&tree->items[callee]) == offset;
             callee = sample_tree_skip(tree, callee))
            count = number_max(count, sample_tree_entries(tree, callee));
        line.line = declaration_line_at(declared, offset);
        line.count = count;
        array_push(&gathering->own, line);
        if (tree->items[node].name != tree->items[0].name) {
            array_push(&gathering->hosted, line);
            array_last(&gathering->hosted)->hosted = true;
        }
    }
}

// Returns the index after the node.
static size_t add_node(struct gathering *gathering, size_t node)
{
    const struct sample_tree *tree = gathering->tree;
    const struct sample_entry *entry = &tree->items[node];
    if (node && sample_attributes(entry) & SAMPLE_ALSO_IN_CALLEE)
        return sample_tree_skip(tree, node);
    uint64_t self = entry->count, peak = 0;
    size_t at = node + 1;
    while (at < tree->count && sample_depth(&tree->items[at]) > sample_depth(entry)) {
        const struct sample_entry *child = &tree->items[at];
        if (sample_type_of(child) == SAMPLE_BODY)
            peak = number_max(peak, child->count);
        if (sample_type_of(child) == SAMPLE_NODE)
            self -= number_min(self, child->count);
        at = sample_type_of(child) == SAMPLE_NODE ? add_node(gathering, at) : at + 1;
    }
    struct name_sums *function = &gathering->sums[entry->name];
    function->seen = true;
    add_to(&function->self, self);
    add_to(&function->total, node ? 0 : entry->count);
    add_to(&function->peak, peak);
    add_to(&function->entries,
           number_max(sample_tree_entries(tree, node), node ? 0 : tree->items[1].count));
    if (function->declared) {
        gathering->own.count = 0;
        add_lines(gathering, node);
        hand_in_lines(gathering, entry->name, gathering->own.items, gathering->own.count);
    }
    return at;
}

static void hand_in_sums(const struct gathering *gathering)
{
    struct buffer shown = {0};
    for (uint32_t name = 0; name < profile_names_count(gathering->names); name++, shown.size = 0) {
        const struct name_sums *sums = &gathering->sums[name];
        if (!sums->seen)
            continue;
        profile_name_print(gathering->names, name, &shown);
        profile_heat_add(gathering->heat,
                         &(struct function_heat){
                             buffer_bytes(&shown), profile_name_guid(gathering->names, name),
                             .self = sums->self, .total = sums->total, .entries = sums->entries,
                             .peak = sums->peak, .has_lines = sums->declared});
    }
    buffer_free(&shown);
}

void profile_heat_from_samples(struct profile_heat *heat, const struct dataset *dataset,
                               uint32_t kind)
{
    const struct sample_table *table = dataset->tables[TABLE_SAMPLES];
    const struct profile_names *names = &table->names;
    profile_heat_begin(heat, dataset);
    heat->kind = sample_kind_name(kind);
    struct gathering gathering = {
        heat, names, .sums = memory_zeroed(profile_names_count(names), sizeof *gathering.sums)};
    for (uint32_t name = 0; !(kind & SAMPLE_PROBES) && name < profile_names_count(names); name++)
        gathering.sums[name].declared = declarations_find(
            dataset->declarations, profile_name_guid(names, name), profile_name_text(names, name));
    struct sample_reader reader = {.profile = &table->profiles[kind]};
    for (size_t i = 0; i < sample_profile_count(reader.profile); i++, gathering.hosted.count = 0) {
        gathering.tree = &sample_reader_get(&reader, i)->tree;
        add_node(&gathering, 0);
        hand_in_lines(&gathering, gathering.tree->items[0].name, gathering.hosted.items,
                      gathering.hosted.count);
    }
    hand_in_sums(&gathering);
    profile_heat_finish(heat);
    sample_reader_free(&reader);
    free(gathering.sums);
    array_free(&gathering.own);
    array_free(&gathering.hosted);
}
