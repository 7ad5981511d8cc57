#include "coordinator/llvm/sample_encoder.h"

#include "coordinator/llvm/sample_shard_jobs.h"
#include "proto/base/parallel.h"
#include "proto/base/sort.h"

// How many records of each sort a node has, which the encoding states ahead of them.
struct child_counts {
    uint32_t bodies, callees;
};

struct function_encoder {
    const struct sample_encoder *encoder;
    const struct sample_tree *tree;
    ARRAY(struct child_counts) children; // by entry
    struct sample_tree targets;
    struct buffer functions, metadata;
};

static const struct sample_function *function_at(const struct sample_encoder *encoder, size_t i)
{
    return encoder->output->profile->functions.items[i];
}

static bool has_contexts(const struct sample_encoder *encoder)
{
    return encoder->output->profile->kind & SAMPLE_CONTEXTS;
}

// Threads mark the same names, and reading first keeps them from fighting over the memory.
static inline void mark_name(const struct sample_encoder *encoder, uint32_t name)
{
    if (!__atomic_load_n(&encoder->name_indexes[name], __ATOMIC_RELAXED))
        __atomic_store_n(&encoder->name_indexes[name], 1, __ATOMIC_RELAXED);
}

static void survey_run(struct sample_encoder *encoder, size_t run, struct count_summary *summary)
{
    uint32_t named = 1 << SAMPLE_NODE | 1 << SAMPLE_TARGET;
    named |= encoder->output->vtables ? 1 << SAMPLE_VTABLE : 0;
    for (size_t i = encoder->run_starts[run]; i < encoder->run_starts[run + 1]; i++) {
        const struct sample_function *function = function_at(encoder, i);
        for (size_t frame = 0; frame < function->key.count; frame++)
            mark_name(encoder, function->key.items[frame].name);
        const struct sample_entry *entries = function->tree.items;
        for (size_t at = 0; at < function->tree.count; at++)
            mark_name(encoder, entries[named >> sample_type_of(&entries[at]) & 1 ? at : 0].name);
        if (!has_contexts(encoder))
            count_summary_add_function(summary, function);
    }
}

// Summing the contexts takes longer than a run, so it is the first task.
static void survey_part(void *context, size_t task)
{
    struct sample_encoder *encoder = context;
    struct count_summary summary = {0};
    if (task)
        survey_run(encoder, task - 1, &summary);
    else if (has_contexts(encoder))
        count_summary_add_contexts(&summary, encoder->output->profile);
    pthread_mutex_lock(&encoder->lock);
    count_summary_take(&encoder->summary, &summary);
    pthread_mutex_unlock(&encoder->lock);
}

void sample_encoder_survey(struct sample_encoder *encoder)
{
    encoder->run_starts = sample_runs(encoder->output->profile, &encoder->run_count);
    parallel_for(encoder->run_count + 1, encoder->output->threads, survey_part, encoder);
}

static void number_names(struct sample_encoder *encoder)
{
    for (uint32_t name = 0; name < profile_names_count(encoder->output->names); name++) {
        if (!encoder->name_indexes[name])
            continue;
        encoder->name_indexes[name] = (uint32_t)encoder->listed.count;
        array_push(&encoder->listed, name);
    }
}

static void number_keys(struct sample_encoder *encoder)
{
    size_t count = encoder->output->profile->functions.count;
    struct sort_entry *order = sort_entries_new(count);
    for (size_t i = 0; i < count; i++)
        order[i].key = function_at(encoder, i)->key_rank;
    sort_by_key(order, count);
    encoder->by_key = memory_alloc(count, sizeof *encoder->by_key);
    for (uint32_t rank = 0; rank < count; rank++) {
        uint32_t i = encoder->by_key[rank] = order[rank].id;
        encoder->key_indexes[i] =
            has_contexts(encoder)
                ? rank
                : encoder->name_indexes[sample_function_name(function_at(encoder, i))];
    }
    free(order);
}

static void count_children(struct function_encoder *coder)
{
    const struct sample_tree *tree = coder->tree;
    struct child_counts *children = array_reserve(&coder->children, tree->count);
    struct child_counts *parents[SAMPLE_MAX_DEPTH + 2], above_root = {0};
    parents[0] = &above_root;
    for (size_t at = 0; at < tree->count; at++) {
        uint32_t depth = sample_depth(&tree->items[at]);
        parents[depth]->bodies += sample_type_of(&tree->items[at]) == SAMPLE_BODY;
        parents[depth]->callees += sample_type_of(&tree->items[at]) == SAMPLE_NODE;
        children[at] = (struct child_counts){0};
        parents[depth + 1] = &children[at];
    }
}

static inline void encode_location(const struct sample_entry *entry, struct buffer *out)
{
    buffer_add_uleb(out, sample_offset(entry));
    buffer_add_uleb(out, sample_discriminator(entry));
}

static inline void encode_named_counts(struct function_encoder *coder,
                                       const struct sample_tree *list)
{
    buffer_add_uleb(&coder->functions, list->count);
    for (size_t i = 0; i < list->count; i++) {
        buffer_add_uleb(&coder->functions, coder->encoder->name_indexes[list->items[i].name]);
        buffer_add_uleb(&coder->functions, list->items[i].count);
    }
}

static void encode_vtables(struct function_encoder *coder, struct sample_tree vtables)
{
    size_t locations = 0;
    for (size_t i = 0; i < vtables.count; i++)
        locations += !i || vtables.items[i].key != vtables.items[i - 1].key;
    buffer_add_uleb(&coder->functions, locations);
    while (vtables.count) {
        encode_location(vtables.items, &coder->functions);
        struct sample_tree here = sample_vtables_take(&vtables, sample_location_of(vtables.items));
        encode_named_counts(coder, &here);
    }
}

// A node from its total on, and its metadata from its checksum on. Returns the index after it.
static size_t encode_node(struct function_encoder *coder, size_t node, bool with_metadata)
{
    const struct sample_encoder *encoder = coder->encoder;
    const struct sample_entry *entries = coder->tree->items;
    struct buffer *out = &coder->functions, *metadata = &coder->metadata;
    struct child_counts children = coder->children.items[node];
    if (with_metadata && encoder->with_checksums)
        buffer_add_uleb(metadata, entries[node].checksum);
    if (with_metadata && encoder->with_attributes)
        buffer_add_uleb(metadata, sample_attributes(&entries[node]));
    with_metadata = with_metadata && !has_contexts(encoder);
    if (with_metadata)
        buffer_add_uleb(metadata, children.callees);

    struct sample_tree vtables = sample_vtables_of(coder->tree, node);
    size_t at = (size_t)(vtables.items - entries) + vtables.count;
    buffer_add_uleb(out, entries[node].count);
    buffer_add_uleb(out, children.bodies);
    for (uint32_t left = children.bodies; left; left--) {
        encode_location(&entries[at], out);
        buffer_add_uleb(out, entries[at].count);
        at = sample_targets_of(coder->tree, at, &coder->targets);
        encode_named_counts(coder, &coder->targets);
    }
    buffer_add_uleb(out, children.callees);
    for (uint32_t left = children.callees; left; left--) {
        size_t start = out->size;
        encode_location(&entries[at], out);
        buffer_add_uleb(out, encoder->name_indexes[entries[at].name]);
        if (with_metadata)
            buffer_add(metadata, bytes_after(buffer_bytes(out), start));
        at = encode_node(coder, at, with_metadata);
    }
    if (encoder->output->vtables)
        encode_vtables(coder, vtables);
    return at;
}

void sample_encode_functions(const struct sample_encoder *encoder, size_t first, size_t end,
                             struct encoded_run *out)
{
    bool with_metadata = encoder->with_checksums || encoder->with_attributes;
    struct function_encoder coder = {encoder, .functions = out->parts[ENCODED_FUNCTIONS],
                                     .metadata = out->parts[ENCODED_METADATA]};
    for (size_t i = first; i < end; i++) {
        coder.tree = &function_at(encoder, i)->tree;
        count_children(&coder);
        encoder->offsets[i] = coder.functions.size;
        buffer_add_uleb(&coder.functions, sample_function_head(function_at(encoder, i)));
        buffer_add_uleb(&coder.functions, encoder->key_indexes[i]);
        if (with_metadata)
            buffer_add_uleb(&coder.metadata, encoder->key_indexes[i]);
        encode_node(&coder, 0, with_metadata);
    }
    *out = (struct encoded_run){{coder.functions, coder.metadata}};
    array_free(&coder.children);
    array_free(&coder.targets);
}

// The summary takes longer than a run, so it is the first task.
static void encode_run(void *context, size_t task)
{
    struct sample_encoder *encoder = context;
    if (task)
        sample_encode_functions(encoder, encoder->run_starts[task - 1], encoder->run_starts[task],
                                &encoder->runs[task - 1]);
    else
        count_summary_finish(&encoder->summary);
}

static void encode_runs(struct sample_encoder *encoder)
{
    encoder->runs = memory_zeroed(encoder->run_count, sizeof *encoder->runs);
    parallel_for(encoder->run_count + 1, encoder->output->threads, encode_run, encoder);
    for (size_t run = 0; run < encoder->run_count; run++) {
        for (size_t i = encoder->run_starts[run]; i < encoder->run_starts[run + 1]; i++)
            encoder->offsets[i] += encoder->sizes[ENCODED_FUNCTIONS];
        for (size_t part = 0; part < ENCODED_PART_COUNT; part++)
            encoder->sizes[part] += encoder->runs[run].parts[part].size;
    }
}

void sample_encoder_init(struct sample_encoder *encoder, const struct sample_output *output)
{
    const struct sample_profile *profile = output->profile;
    *encoder = (struct sample_encoder){
        .output = output,
        .with_checksums = profile->kind & SAMPLE_PROBES,
        .with_attributes = sample_profile_stores_attributes(profile),
        .name_indexes = memory_zeroed(profile_names_count(output->names), sizeof(uint32_t)),
        .key_indexes = memory_alloc(profile->functions.count, sizeof(uint32_t)),
        .offsets = memory_alloc(profile->functions.count, sizeof(uint64_t)),
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
}

void sample_encoder_run(struct sample_encoder *encoder, const struct sample_output *output)
{
    sample_encoder_init(encoder, output);
    (output->shards ? sample_shards_survey : sample_encoder_survey)(encoder);
    number_names(encoder);
    number_keys(encoder);
    if (output->shards) {
        count_summary_finish(&encoder->summary);
        sample_shards_encode(encoder);
    } else {
        encode_runs(encoder);
    }
}

void sample_encoder_pour(const struct sample_encoder *encoder, enum encoded_part part,
                         const struct segment_sink *sink)
{
    if (encoder->orders)
        sample_shards_pour(encoder->output, encoder->orders, SAMPLE_PORT_FUNCTIONS + part, sink);
    for (size_t run = 0; run < encoder->run_count; run++)
        sink->take(sink->context, buffer_bytes(&encoder->runs[run].parts[part]));
}

void sample_encoder_free(struct sample_encoder *encoder)
{
    for (size_t run = 0; encoder->runs && run < encoder->run_count; run++)
        for (size_t part = 0; part < ENCODED_PART_COUNT; part++)
            buffer_free(&encoder->runs[run].parts[part]);
    if (encoder->orders)
        reduce_orders_free(encoder->orders, encoder->output->shards->sent.count);
    free(encoder->runs);
    free(encoder->run_starts);
    free(encoder->offsets);
    free(encoder->key_indexes);
    free(encoder->by_key);
    free(encoder->name_indexes);
    array_free(&encoder->listed);
}
