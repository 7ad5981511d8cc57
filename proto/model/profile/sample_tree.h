// One function of a sample profile, as a flat list of entries in depth-first order:
//
//     node            the function; count is its total
//       head          its entry count
//       vtable        one count of a vtable seen at a location
//       body          the samples at a location
//         target      a function called from there
//       node          an inlined callee, with the same children except the head
//
// Two sorted trees merge in one pass, like two sorted lists. Nodes that differ in checksum stay
// side by side until every input is in and the winner is known.
#pragma once

#include "proto/base/array.h"

#include <stdbool.h>
#include <stdint.h>

// Siblings sort in this order.
enum sample_type { SAMPLE_HEAD, SAMPLE_VTABLE, SAMPLE_BODY, SAMPLE_TARGET, SAMPLE_NODE };

enum {
    SAMPLE_MAX_INLINING = 1000,
    SAMPLE_MAX_DEPTH = SAMPLE_MAX_INLINING + 2, // of the deepest callee's call targets
    SAMPLE_MAX_OFFSET = 0xFFFF,
};

enum sample_attribute {
    SAMPLE_WAS_INLINED = 1,
    SAMPLE_SHOULD_BE_INLINED = 2,
    SAMPLE_ALSO_IN_CALLEE = 4, // the samples are counted in the callee's own profile too
    SAMPLE_ATTRIBUTE_MASK = 15,
};

// A node's stamp. The smallest wins a merge, so attributes come from the earliest input.
enum {
    STAMP_APART = 1 << 4,     // a probe profile's node without a checksum: one for each input
    STAMP_LOST = 1 << 5,      // in a snapshot: the node lost to a rival
    STAMP_POSITION_SHIFT = 6, // of the input
    STAMP_MAX_POSITION = UINT32_MAX >> STAMP_POSITION_SHIFT,
};

struct sample_entry {
    uint64_t key; // see sample_key
    uint64_t count;
    uint64_t checksum; // of a node
    uint32_t name;     // of a node, target or vtable
    uint32_t stamp;    // of a node; in a reader and in a finished table, just its attributes
};

struct sample_tree {
    struct sample_entry *items;
    size_t count, capacity;
};

// A node that lost to an earlier one with another checksum.
struct sample_conflict {
    uint32_t name, position;
    uint64_t kept, dropped; // checksums
};

struct sample_conflicts {
    struct sample_conflict *items;
    size_t count, capacity;
};

enum { KEY_OFFSET_SHIFT = 32, KEY_TYPE_SHIFT = 48, KEY_DEPTH_SHIFT = 52, KEY_DEPTH_MAX = 0x3FF };

// A line offset or probe index, and a discriminator, as one number that sorts by both.
static inline uint64_t sample_location(uint32_t offset, uint32_t discriminator)
{
    return (uint64_t)offset << KEY_OFFSET_SHIFT | discriminator;
}

// Deeper entries sort first: in a merge they still belong to the sibling before.
static inline uint64_t sample_key(uint32_t depth, enum sample_type type, uint64_t location)
{
    return (uint64_t)(KEY_DEPTH_MAX - depth) << KEY_DEPTH_SHIFT | (uint64_t)type << KEY_TYPE_SHIFT |
           location;
}

static inline uint32_t sample_depth(const struct sample_entry *entry)
{
    return KEY_DEPTH_MAX - (uint32_t)(entry->key >> KEY_DEPTH_SHIFT);
}

static inline enum sample_type sample_type_of(const struct sample_entry *entry)
{
    return (enum sample_type)((entry->key & ((UINT64_C(1) << KEY_DEPTH_SHIFT) - 1)) >>
                              KEY_TYPE_SHIFT);
}

static inline uint64_t sample_location_of(const struct sample_entry *entry)
{
    return entry->key & ((UINT64_C(1) << KEY_TYPE_SHIFT) - 1);
}

static inline uint32_t sample_offset(const struct sample_entry *entry)
{
    return (uint32_t)(sample_location_of(entry) >> KEY_OFFSET_SHIFT);
}

static inline uint32_t sample_discriminator(const struct sample_entry *entry)
{
    return (uint32_t)entry->key;
}

static inline uint32_t sample_attributes(const struct sample_entry *entry)
{
    return entry->stamp & SAMPLE_ATTRIBUTE_MASK;
}

static inline bool sample_type_has_name(enum sample_type type)
{
    return (1U << SAMPLE_VTABLE | 1U << SAMPLE_TARGET | 1U << SAMPLE_NODE) >> type & 1;
}

// Whether there is an entry at `at`, of this depth and type.
static inline bool sample_tree_has(const struct sample_tree *tree, size_t at, uint32_t depth,
                                   enum sample_type type)
{
    return at < tree->count &&
           tree->items[at].key >> KEY_TYPE_SHIFT == sample_key(depth, type, 0) >> KEY_TYPE_SHIFT;
}

// The index after the entry at `at` and all below it.
static inline size_t sample_tree_skip(const struct sample_tree *tree, size_t at)
{
    uint32_t depth = sample_depth(&tree->items[at]);
    do
        at++;
    while (at < tree->count && sample_depth(&tree->items[at]) > depth);
    return at;
}

// The index of a node's first child of this type or a later one; failing that, what follows it.
static inline size_t sample_tree_first(const struct sample_tree *tree, size_t node,
                                       enum sample_type type)
{
    uint64_t bound = sample_key(sample_depth(&tree->items[node]) + 1, type, 0);
    size_t at = node + 1;
    while (at < tree->count && tree->items[at].key < bound)
        at++;
    return at;
}

// How often a node was entered, going by its first record as LLVM does.
uint64_t sample_tree_entries(const struct sample_tree *tree, size_t node);

// Entries that a sum lacks, and the index where they belong.
struct sample_gap {
    size_t at;
    const struct sample_entry *entries;
    size_t count;
};

// Working memory for the functions below. Zero-initialise it; one thread at a time.
struct sample_scratch {
    struct sample_tree tree;
    ARRAY(uint32_t) ends, stack;
    ARRAY(struct sample_gap) gaps;
};

void sample_scratch_free(struct sample_scratch *scratch);

// Sorts siblings by type, location and name, and sums those that are the same.
void sample_tree_sort(struct sample_tree *tree, struct sample_scratch *scratch);

// A sum of sorted trees. Adding a tree costs as much as the sum is large, so much smaller ones wait
// in a smaller sum of their own. Zero-initialise it.
struct sample_sum {
    struct sample_tree tree;
    struct sample_sum *smaller;
};

void sample_sum_add(struct sample_sum *sum, const struct sample_tree *tree,
                    struct sample_scratch *scratch);

// Adds all that waits to sum->tree.
void sample_sum_finish(struct sample_sum *sum, struct sample_scratch *scratch);

void sample_sum_free(struct sample_sum *sum);

// Applies LLVM's rule to a sorted tree: of nodes that differ in checksum the earliest is kept, with
// those before it that had none. If any is dropped, it is added to `conflicts`, and `rivals` gets
// the tree as it was, with STAMP_LOST in its stamps in place of positions.
void sample_tree_settle(struct sample_tree *tree, struct sample_tree *rivals,
                        struct sample_conflicts *conflicts, struct sample_scratch *scratch);
