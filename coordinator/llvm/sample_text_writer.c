// The text form of a sample profile, byte for byte as LLVM 22 writes it.
#include "coordinator/llvm/sample_shard_jobs.h"

#include <stdatomic.h>

// A line's indent and numbers take no more than its depth and this.
enum { LINE_ROOM = 64, USUAL_INDENT = 32 };

struct text_job {
    const struct sample_output *output;
    const size_t *starts;
    atomic_bool lost_vtables;
};

struct printer {
    const struct profile_names *names;
    bool with_checksums;
    const struct sample_tree *tree;
    struct sample_tree targets;
    struct buffer *out;
    bool lost_vtables;
};

static inline char *put_number(char *at, uint64_t number)
{
    if (number < 10) {
        *at = (char)('0' + number);
        return at + 1;
    }
    if (number < 100) {
        at[0] = (char)('0' + (uint32_t)number / 10);
        at[1] = (char)('0' + (uint32_t)number % 10);
        return at + 2;
    }
    size_t digits = 3;
    for (uint64_t rest = number; rest >= 1000; rest /= 10)
        digits++;
    for (size_t i = digits; i--; number /= 10)
        at[i] = (char)('0' + number % 10);
    return at + digits;
}

static inline char *put_indent(struct buffer *out, size_t depth)
{
    char *at = buffer_reserve(out, depth + LINE_ROOM);
    memset(at, ' ', USUAL_INDENT);
    if (depth > USUAL_INDENT)
        memset(at, ' ', depth);
    return at + depth;
}

// Starts a line with "  3.1: ", and leaves room for a number.
static inline char *put_location(struct buffer *out, const struct sample_entry *entry)
{
    char *at = put_number(put_indent(out, sample_depth(entry)), sample_offset(entry));
    if (sample_discriminator(entry)) {
        *at++ = '.';
        at = put_number(at, sample_discriminator(entry));
    }
    at[0] = ':';
    at[1] = ' ';
    return at + 2;
}

static inline void advance_to(struct buffer *out, const char *at)
{
    out->size = (size_t)(at - out->data);
}

// "name:count" and one more character.
static inline void print_named(const struct printer *printer, const struct sample_entry *entry,
                               char after)
{
    profile_name_print(printer->names, entry->name, printer->out);
    char *at = buffer_reserve(printer->out, LINE_ROOM);
    *at++ = ':';
    at = put_number(at, entry->count);
    *at++ = after;
    advance_to(printer->out, at);
}

static void print_vtables(const struct printer *printer, struct sample_tree *left,
                          const struct sample_entry *record)
{
    struct sample_tree vtables = sample_vtables_take(left, sample_location_of(record));
    if (!vtables.count)
        return;
    advance_to(printer->out, put_location(printer->out, record));
    buffer_add(printer->out, BYTES("vtables "));
    for (size_t i = 0; i < vtables.count; i++)
        print_named(printer, &vtables.items[i], ' ');
    buffer_add_byte(printer->out, '\n');
}

static inline size_t print_body(struct printer *printer, size_t at)
{
    const struct sample_tree *tree = printer->tree;
    char *end = put_number(put_location(printer->out, &tree->items[at]), tree->items[at].count);
    bool calls = at + 1 < tree->count && sample_type_of(&tree->items[at + 1]) == SAMPLE_TARGET;
    *end++ = calls ? ' ' : '\n';
    advance_to(printer->out, end);
    if (!calls)
        return at + 1;
    at = sample_targets_of(tree, at, &printer->targets);
    for (size_t i = 0; i < printer->targets.count; i++)
        print_named(printer, &printer->targets.items[i],
                    i + 1 < printer->targets.count ? ' ' : '\n');
    return at;
}

static void print_metadata(struct buffer *out, size_t depth, struct bytes label, uint64_t number)
{
    char *at = put_number(mempcpy(put_indent(out, depth), label.data, label.size), number);
    *at++ = '\n';
    advance_to(out, at);
}

static bool seek_location(const struct sample_tree *tree, size_t *at, size_t end, uint64_t location)
{
    while (*at < end && sample_location_of(&tree->items[*at]) < location)
        *at = sample_tree_skip(tree, *at);
    return *at < end && sample_location_of(&tree->items[*at]) == location;
}

static bool all_have_records(const struct sample_tree *tree, size_t node, size_t end,
                             struct sample_tree vtables)
{
    size_t body = sample_tree_first(tree, node, SAMPLE_BODY);
    size_t callees = sample_tree_first(tree, node, SAMPLE_NODE), callee = callees;
    for (size_t i = 0; i < vtables.count; i++) {
        uint64_t location = sample_location_of(&vtables.items[i]);
        if (!seek_location(tree, &body, callees, location) &&
            !seek_location(tree, &callee, end, location))
            return false;
    }
    return true;
}

// All that is below a node. Returns the index after it.
static size_t print_children(struct printer *printer, size_t node)
{
    const struct sample_tree *tree = printer->tree;
    const struct sample_entry *entries = tree->items;
    uint32_t depth = sample_depth(&entries[node]) + 1;
    struct sample_tree vtables = sample_vtables_of(tree, node), left = vtables;
    size_t at = (size_t)(vtables.items - entries) + vtables.count;
    while (sample_tree_has(tree, at, depth, SAMPLE_BODY)) {
        const struct sample_entry *body = &entries[at];
        at = print_body(printer, at);
        if (left.count)
            print_vtables(printer, &left, body);
    }
    for (left = vtables; sample_tree_has(tree, at, depth, SAMPLE_NODE);) {
        const struct sample_entry *callee = &entries[at];
        advance_to(printer->out, put_location(printer->out, callee));
        print_named(printer, callee, '\n');
        at = print_children(printer, at);
        if (left.count && (at == tree->count || entries[at].key != callee->key))
            print_vtables(printer, &left, callee);
    }
    if (vtables.count && !all_have_records(tree, node, at, vtables))
        printer->lost_vtables = true;
    if (printer->with_checksums)
        print_metadata(printer->out, depth, BYTES("!CFGChecksum: "), entries[node].checksum);
    if (sample_attributes(&entries[node]))
        print_metadata(printer->out, depth, BYTES("!Attributes: "),
                       sample_attributes(&entries[node]));
    return at;
}

bool sample_print_functions(const struct sample_output *output, size_t first, size_t end,
                            struct buffer *out)
{
    const struct sample_profile *profile = output->profile;
    bool in_brackets = profile->kind & SAMPLE_CONTEXTS;
    struct printer printer = {
        .names = output->names, .with_checksums = profile->kind & SAMPLE_PROBES, .out = out};
    for (size_t i = first; i < end; i++) {
        const struct sample_function *function = profile->functions.items[i];
        buffer_add(out, in_brackets ? BYTES("[") : BYTES(""));
        sample_key_print(printer.names, &function->key, out);
        buffer_add(out, in_brackets ? BYTES("]:") : BYTES(":"));
        buffer_add_decimal(out, sample_function_total(function));
        buffer_add_byte(out, ':');
        buffer_add_decimal(out, sample_function_head(function));
        buffer_add_byte(out, '\n');
        printer.tree = &function->tree;
        print_children(&printer, 0);
    }
    array_free(&printer.targets);
    return !printer.lost_vtables;
}

static void print_run(void *context, size_t run, struct buffer *out)
{
    struct text_job *job = context;
    if (!sample_print_functions(job->output, job->starts[run], job->starts[run + 1], out))
        job->lost_vtables = true;
}

bool sample_write_text(const struct sample_output *output, struct output_file *file)
{
    struct segment_sink sink = sample_file_sink(file);
    if (output->shards)
        return sample_shards_print(output, &sink);
    size_t runs, *starts = sample_runs(output->profile, &runs);
    struct text_job job = {.output = output, .starts = starts};
    output_file_write_pieces(file, runs, output->threads, print_run, &job);
    free(starts);
    return !job.lost_vtables;
}
