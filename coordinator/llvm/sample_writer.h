// Writes a finished sample profile in LLVM's encodings, and what those writers share.
#pragma once

#include "coordinator/console/output_file.h"
#include "coordinator/merge/table_set.h"
#include "proto/model/profile/sample_shards.h"

struct sample_output {
    const struct profile_names *names;
    const struct sample_profile *profile;
    unsigned threads;
    // NULL unless the profile is an outline, whose trees are in these shards. It then has some of
    // the functions of `unfiltered`, and a failure goes to the depot's error.
    const struct shards *shards;
    const struct sample_profile *unfiltered;
    // Only extbinary has these.
    bool use_md5, compress, partial, vtables;
};

// False if it left out vtable counts, as LLVM does at a place that has no other record.
bool sample_write_text(const struct sample_output *output, struct output_file *file);

// The same for the functions from `first` up to `end`, which must have their trees.
bool sample_print_functions(const struct sample_output *output, size_t first, size_t end,
                            struct buffer *out);

// Only for line-based profiles without contexts.
void sample_write_binary(const struct sample_output *output, struct output_file *file);

// Returns whether names were written as hashes, as they are when some are known only so.
bool sample_write_extbinary(const struct sample_output *output, struct output_file *file);

// Whether extbinary has room for the profile's attributes.
static inline bool sample_profile_stores_attributes(const struct sample_profile *profile)
{
    return profile->kind & SAMPLE_CONTEXTS || profile->attributes & SAMPLE_SHOULD_BE_INLINED;
}

struct segment_sink sample_file_sink(struct output_file *file);

// Splits the functions into runs of about the same number of entries, for threads to share.
// Run i is from starts[i] up to starts[i + 1]. The caller frees the starts.
size_t *sample_runs(const struct sample_profile *profile, size_t *count);

// Replaces `targets` with those of the body record at `at`, the most called first.
// Returns the index after them.
size_t sample_targets_of(const struct sample_tree *tree, size_t at, struct sample_tree *targets);

// The vtables of the node at `node`, by location: a borrowed part of the tree.
struct sample_tree sample_vtables_of(const struct sample_tree *tree, size_t node);

// Those at `location`. Takes them, and all before them, off `vtables`.
struct sample_tree sample_vtables_take(struct sample_tree *vtables, uint64_t location);
