#include "coordinator/llvm/sample_listing.h"

#include "coordinator/analysis/profile/sample_overlap.h"
#include "coordinator/llvm/profile_listing.h"
#include "coordinator/llvm/sample_json.h"
#include "coordinator/llvm/sample_writer.h"
#include "proto/base/hash.h"

#include <inttypes.h>

enum { STEP = 2, MAX_COLUMN = 24, ENTRY_COLUMN = 42, NAME_COLUMN = 58 };

struct lister {
    const struct profile_names *names;
    const struct sample_tree *tree;
    struct sample_tree targets;
    struct buffer *out;
};

static void add_indented(struct buffer *out, size_t indent, const char *text)
{
    buffer_add_repeated(out, ' ', indent);
    buffer_add_text(out, text);
}

static void add_location(struct buffer *out, size_t indent, const struct sample_entry *entry)
{
    buffer_add_repeated(out, ' ', indent);
    sample_location_print(sample_offset(entry), sample_discriminator(entry), out);
    buffer_add_text(out, ": ");
}

static void add_named_counts(const struct lister *lister, const struct sample_tree *list)
{
    for (size_t i = 0; i < list->count; i++) {
        buffer_add_byte(lister->out, ' ');
        profile_name_print(lister->names, list->items[i].name, lister->out);
        buffer_printf(lister->out, ":%" PRIu64, list->items[i].count);
    }
}

static void add_vtables(const struct lister *lister, size_t indent, struct sample_tree *left,
                        const struct sample_entry *record)
{
    struct sample_tree vtables = sample_vtables_take(left, sample_location_of(record));
    if (!vtables.count)
        return;
    add_location(lister->out, indent, record);
    buffer_add_text(lister->out, "vtables:");
    add_named_counts(lister, &vtables);
    buffer_add_text(lister->out, " \n");
}

static void add_body(struct lister *lister, size_t node, size_t indent)
{
    const struct sample_tree *tree = lister->tree;
    struct buffer *out = lister->out;
    struct sample_tree vtables = sample_vtables_of(tree, node);
    size_t at = sample_tree_first(tree, node, SAMPLE_BODY);
    size_t end = sample_tree_first(tree, node, SAMPLE_NODE), records = 0;
    for (size_t i = at; i < end; i++)
        records += sample_type_of(&tree->items[i]) == SAMPLE_BODY;
    buffer_printf(out, "%zu sampled lines\n", records);
    add_indented(out, indent,
                 records ? "Samples collected in the function's body {\n"
                         : "No samples collected in the function's body\n");
    while (at < end) {
        const struct sample_entry *body = &tree->items[at];
        add_location(out, indent + STEP, body);
        buffer_add_decimal(out, body->count);
        at = sample_targets_of(tree, at, &lister->targets);
        buffer_add_text(out, lister->targets.count ? ", calls:" : "");
        add_named_counts(lister, &lister->targets);
        buffer_add_byte(out, '\n');
        add_vtables(lister, indent + STEP, &vtables, body);
    }
    if (records)
        add_indented(out, indent, "}\n");
}

// Returns the index after the node.
static size_t add_node(struct lister *lister, size_t node, size_t indent)
{
    const struct sample_tree *tree = lister->tree;
    const struct sample_entry *entries = tree->items;
    struct buffer *out = lister->out;
    if (entries[node].checksum)
        buffer_printf(out, "CFG checksum %" PRIu64 "\n", entries[node].checksum);
    buffer_printf(out, "%" PRIu64 ", %" PRIu64 ", ", entries[node].count,
                  node ? 0 : entries[1].count);
    add_body(lister, node, indent);

    uint32_t depth = sample_depth(&entries[node]) + 1;
    size_t at = sample_tree_first(tree, node, SAMPLE_NODE);
    if (!sample_tree_has(tree, at, depth, SAMPLE_NODE)) {
        add_indented(out, indent, "No inlined callsites in this function\n");
        return at;
    }
    add_indented(out, indent, "Samples collected in inlined callsites {\n");
    for (struct sample_tree vtables = sample_vtables_of(tree, node);
         sample_tree_has(tree, at, depth, SAMPLE_NODE);) {
        const struct sample_entry *callee = &entries[at];
        add_location(out, indent + STEP, callee);
        buffer_add_text(out, "inlined callee: ");
        profile_name_print(lister->names, callee->name, out);
        buffer_add_text(out, ": ");
        at = add_node(lister, at, indent + 2 * STEP);
        if (at == tree->count || entries[at].key != callee->key)
            add_vtables(lister, indent + STEP, &vtables, callee);
    }
    add_indented(out, indent, "}\n");
    return at;
}

static bool add_functions(const char *wanted, const struct profile_names *names,
                          const struct sample_profile *profile, struct buffer *out)
{
    struct lister lister = {.names = names, .out = out};
    uint64_t guid = wanted ? hash_md5_low(bytes_of(wanted)) : 0;
    struct buffer key = {0};
    for (size_t i = 0; i < profile->functions.count; i++) {
        const struct sample_function *function = profile->functions.items[i];
        key.size = 0;
        sample_key_print(names, &function->key, &key);
        if (wanted && profile_name_guid(names, sample_function_name(function)) != guid &&
            strcmp(buffer_text(&key), wanted) != 0)
            continue;
        buffer_printf(out, "Function: %s: ", buffer_text(&key));
        lister.tree = &function->tree;
        add_node(&lister, 0, 0);
    }
    buffer_free(&key);
    array_free(&lister.targets);
    if (wanted && !lister.tree)
        buffer_add_text(out, "Function: : 0, 0, 0 sampled lines\n"
                             "No samples collected in the function's body\n"
                             "No inlined callsites in this function\n");
    return !wanted || lister.tree;
}

static void add_hot_row(const struct profile_names *names, const struct sample_profile *profile,
                        const struct sample_function *function, uint64_t total, struct buffer *out)
{
    buffer_printf(out, " %" PRIu64 " (%.2f%%)", sample_function_total(function),
                  listing_percent(sample_function_total(function), total));
    listing_pad(out, MAX_COLUMN);
    buffer_add_decimal(out, block_tally_of(&function->tree, 0, 0).largest);
    listing_pad(out, ENTRY_COLUMN);
    bool trusts_head = profile->kind & SAMPLE_CONTEXTS && sample_function_head(function);
    buffer_add_decimal(out, trusts_head ? sample_function_head(function)
                                        : sample_tree_entries(&function->tree, 0));
    listing_pad(out, NAME_COLUMN);
    sample_key_print(names, &function->key, out);
    buffer_add_byte(out, '\n');
}

static void add_hot_functions(uint64_t most, uint64_t hot_count, const struct profile_names *names,
                              const struct sample_profile *profile, struct buffer *out)
{
    uint64_t total = sample_profile_total(profile), hot_total = 0;
    size_t hot = 0;
    struct buffer rows = {0};
    for (size_t i = 0; i < profile->functions.count; i++) {
        const struct sample_function *function = profile->functions.items[i];
        if (block_tally_of(&function->tree, 0, 0).largest < hot_count)
            continue;
        hot_total += sample_function_total(function);
        if (++hot <= most || !most)
            add_hot_row(names, profile, function, total, &rows);
    }
    buffer_printf(out,
                  "%zu out of %zu functions with profile (%.2f%%) are considered hot functions "
                  "(max sample >= %" PRIu64 ").\n%" PRIu64 " out of %" PRIu64
                  " profile counts (%.2f%%) are from hot functions.\n"
                  " Total sample (%%)       Max sample        Entry sample    Function name\n",
                  hot, profile->functions.count, listing_percent(hot, profile->functions.count),
                  hot_count, hot_total, total, listing_percent(hot_total, total));
    buffer_add(out, buffer_bytes(&rows));
    buffer_free(&rows);
}

bool sample_listing_print(const struct sample_listing *listing, const struct profile_names *names,
                          const struct sample_profile *profile, struct buffer *out)
{
    if (listing->json)
        sample_json_print(names, profile, out);
    bool found = listing->json || add_functions(listing->function, names, profile, out);
    if (listing->symbols && interner_count(&profile->symbols))
        buffer_add_text(out, "======== Dump profile symbol list ========\n");
    for (uint32_t i = 0; listing->symbols && i < interner_count(&profile->symbols); i++)
        buffer_printf(out, "%s\n", interner_get(&profile->symbols, i).data);
    struct count_summary summary;
    count_summary_of_samples(&summary, profile);
    if (listing->summary) {
        listing_add_totals(&summary, out);
        listing_add_cutoffs(&summary, out);
    }
    if (listing->hot_functions)
        add_hot_functions(listing->most_hot_functions,
                          count_summary_cutoff(&summary, SUMMARY_HOT_CUTOFF)->smallest, names,
                          profile, out);
    return found;
}
