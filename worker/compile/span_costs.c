// Compilers list spans as they end, so walking the list backwards meets each span before those
// inside it. A stack for each family of spans then holds the ancestors of the span at hand.
#include "worker/compile/span_costs.h"

#include "proto/base/number.h"
#include "proto/base/sort.h"
#include "worker/compile/template_family.h"

enum { CHAIN_LENGTH_LIMIT = 32, CHAIN_SIZE_LIMIT = 16384 };

#define NO_COST UINT32_MAX

enum family { FAMILY_HEADERS, FAMILY_TEMPLATES, FAMILY_PASSES, FAMILY_COUNT };

struct frame {
    struct span *span;
    uint64_t start;    // the span's, but not before its parent's
    uint32_t costs[3]; // that the span counts towards, or NO_COST
    uint32_t function; // a string: what a pass works on
    uint32_t chain;    // a string: how a header that this one includes is reached; or NO_COST
};

// How far back in time a cost is already counted.
struct cover {
    uint64_t from;
    uint32_t run;
};

struct walk {
    struct trace_table *table;
    ARRAY(struct frame) stacks[FAMILY_COUNT];
    ARRAY(struct cover) covers;                  // by cost
    uint32_t run;                                // numbers the threads, from 1
    uint32_t nothing, class_word, function_word; // strings
    uint64_t outermost_passes_us;
    struct buffer text;
};

static struct bytes text_of(const struct walk *walk, uint32_t id)
{
    return trace_string(walk->table, id);
}

static uint32_t intern(struct walk *walk, struct bytes text)
{
    return interner_add(&walk->table->strings, text);
}

static uint32_t cost_of(struct walk *walk, enum cost_kind kind, uint32_t name, uint32_t context)
{
    uint32_t id = trace_table_cost(walk->table, kind, name, context);
    while (walk->covers.count <= id)
        array_push(&walk->covers, (struct cover){0});
    return id;
}

// The frame at `depth` stands for the innermost of the headers named.
static uint32_t chain_through(struct walk *walk, size_t depth)
{
    struct frame *frame = &walk->stacks[FAMILY_HEADERS].items[depth];
    if (frame->chain != NO_COST)
        return frame->chain;
    if (!depth)
        return frame->chain = frame->span->detail;
    struct bytes outer = text_of(walk, frame[-1].chain);
    if (bytes_ends_with(outer, BYTES(CHAIN_JOINT "...")))
        return frame->chain = frame[-1].chain;
    bool fits = depth < CHAIN_LENGTH_LIMIT && outer.size < CHAIN_SIZE_LIMIT;
    walk->text.size = 0;
    buffer_add(&walk->text, outer);
    buffer_add_text(&walk->text, CHAIN_JOINT);
    buffer_add(&walk->text, fits ? text_of(walk, frame->span->detail) : BYTES("..."));
    return frame->chain = intern(walk, buffer_bytes(&walk->text));
}

static void place_header(struct walk *walk, struct frame *frame)
{
    size_t depth = walk->stacks[FAMILY_HEADERS].count;
    uint32_t chain = depth ? chain_through(walk, depth - 1) : walk->nothing;
    frame->costs[0] = cost_of(walk, COST_HEADER, frame->span->detail, walk->nothing);
    frame->costs[1] = cost_of(walk, COST_INCLUDE_CHAIN, frame->span->detail, chain);
}

static void place_template(struct walk *walk, struct frame *frame)
{
    const struct span *span = frame->span;
    bool is_class = span->role == SPAN_CLASS_TEMPLATE;
    uint32_t word = is_class ? walk->class_word : walk->function_word;
    size_t known = walk->table->costs.count;
    frame->costs[0] = cost_of(walk, COST_TEMPLATE, span->detail, word);
    struct cost *cost = &walk->table->costs.items[frame->costs[0]];
    if (frame->costs[0] == known) {
        walk->text.size = 0;
        template_family_add(&walk->text, text_of(walk, span->detail));
        cost->family = intern(walk, buffer_bytes(&walk->text));
    }
    frame->costs[1] = cost_of(walk, COST_FAMILY, cost->family, word);
}

// An IR pass's detail names a module, a call-graph unit, a function or a loop.
static uint32_t function_of_pass(struct walk *walk, const struct span *span,
                                 const struct frame *parent)
{
    uint32_t inherited = parent ? parent->function : walk->nothing;
    struct bytes detail = text_of(walk, span->detail);
    if (span->on_unit)
        return span->detail;
    if (!detail.size || (parent && parent->span->detail == span->detail))
        return inherited;
    if (inherited != walk->nothing && !parent->span->on_unit)
        return inherited;
    const char *tail = bytes_find(detail, BYTES(" in function "));
    if (tail)
        return intern(walk,
                      bytes_between(tail + strlen(" in function "), detail.data + detail.size));
    // LLVM 14 gives a module's path where later versions give "[module]".
    bool outermost = !parent || parent->span->role == SPAN_OPTIMIZER;
    bool is_module = *detail.data == '[' || (outermost && strpbrk(detail.data, "./"));
    return is_module ? walk->nothing : span->detail;
}

static void place_pass(struct walk *walk, struct frame *frame, const struct frame *parent)
{
    const struct span *span = frame->span;
    bool in_codegen = span->role == SPAN_CODEGEN_FUNCTION || span->role == SPAN_CODEGEN_PASS;
    if (span->role == SPAN_CODEGEN_FUNCTION)
        frame->function = span->detail;
    else if (span->role == SPAN_CODEGEN_PASS)
        frame->function = parent ? parent->function : walk->nothing;
    else
        frame->function = function_of_pass(walk, span, parent);
    if (!parent && !in_codegen && !span->only_context)
        walk->outermost_passes_us = number_add(walk->outermost_passes_us, span->end - span->start);

    if (frame->function != walk->nothing)
        frame->costs[0] =
            cost_of(walk, in_codegen ? COST_FUNCTION_CODEGEN : COST_FUNCTION_OPTIMIZER,
                    frame->function, walk->nothing);
    if (span->role == SPAN_OPTIMIZER || span->role == SPAN_MANAGER ||
        span->role == SPAN_CODEGEN_FUNCTION)
        return;
    uint32_t pass = in_codegen ? span->detail : span->name;
    frame->costs[1] = cost_of(walk, COST_PASS_IN_FILE, pass, STRING_INPUT_PATH);
    if (frame->function != walk->nothing)
        frame->costs[2] = cost_of(walk, COST_PASS_IN_FUNCTION, pass, frame->function);
}

static bool is_function_cost(const struct cost *cost)
{
    return cost->kind == COST_FUNCTION_OPTIMIZER || cost->kind == COST_FUNCTION_CODEGEN;
}

static void count_span(struct walk *walk, const struct frame *frame, uint32_t id)
{
    struct cover *cover = &walk->covers.items[id];
    if (cover->run != walk->run)
        *cover = (struct cover){UINT64_MAX, walk->run};
    uint64_t end = number_min(frame->span->end, cover->from);
    cover->from = number_min(cover->from, frame->start);
    if (frame->span->only_context)
        return;
    struct cost *cost = &walk->table->costs.items[id];
    cost->count++;
    cost->longest_us = number_max(cost->longest_us, frame->span->end - frame->start);
    if (!is_function_cost(cost))
        cost->total_us = number_add(cost->total_us, end - number_min(end, frame->start));
}

static void leave(struct walk *walk, enum family family)
{
    const struct frame *frame = &walk->stacks[family].items[--walk->stacks[family].count];
    if (frame->span->only_context)
        return;
    uint64_t duration = frame->span->end - frame->start;
    uint64_t self = duration - number_min(duration, frame->span->nested_us);
    for (size_t i = 0; i < COUNT_OF(frame->costs); i++) {
        if (frame->costs[i] == NO_COST)
            continue;
        struct cost *cost = &walk->table->costs.items[frame->costs[i]];
        cost->self_us = number_add(cost->self_us, self);
        // A call-graph unit's span also holds the work on its other functions.
        if (is_function_cost(cost))
            cost->total_us = cost->self_us;
    }
}

static enum family family_of(enum span_role role)
{
    if (role == SPAN_HEADER)
        return FAMILY_HEADERS;
    return role == SPAN_CLASS_TEMPLATE || role == SPAN_FUNCTION_TEMPLATE ? FAMILY_TEMPLATES
                                                                         : FAMILY_PASSES;
}

// A span of no length may stand at its parent's very start.
static bool encloses(const struct frame *frame, const struct span *span)
{
    return span->end > frame->start || span->start == frame->start;
}

static void enter(struct walk *walk, struct span *span)
{
    enum family family = family_of(span->role);
    while (walk->stacks[family].count && !encloses(array_last(&walk->stacks[family]), span))
        leave(walk, family);
    struct frame *parent = walk->stacks[family].count ? array_last(&walk->stacks[family]) : NULL;
    if (span->role == SPAN_POSSIBLE_PASS && !parent &&
        !bytes_equal(text_of(walk, span->detail), BYTES("[module]")))
        return;
    struct frame frame = {.span = span,
                          .start = parent ? number_max(span->start, parent->start) : span->start,
                          .costs = {NO_COST, NO_COST, NO_COST},
                          .chain = NO_COST};
    if (parent && !span->only_context)
        parent->span->nested_us = number_add(parent->span->nested_us, span->end - frame.start);
    if (family == FAMILY_HEADERS)
        place_header(walk, &frame);
    else if (family == FAMILY_TEMPLATES)
        place_template(walk, &frame);
    else
        place_pass(walk, &frame, parent);
    for (size_t i = 0; i < COUNT_OF(frame.costs); i++)
        if (frame.costs[i] != NO_COST)
            count_span(walk, &frame, frame.costs[i]);
    array_push(&walk->stacks[family], frame);
}

static void leave_thread(struct walk *walk)
{
    for (enum family family = 0; family < FAMILY_COUNT; family++)
        while (walk->stacks[family].count)
            leave(walk, family);
    walk->run++;
}

static bool ends_before(const struct span *a, const struct span *b)
{
    return a->end < b->end || (a->end == b->end && (a->start >= b->start || b->start == b->end));
}

static bool listed_as_they_end(const struct span *spans, size_t count)
{
    struct id_map threads = {0};
    bool in_order = true;
    for (size_t i = 0, runs = 0; in_order && i < count; i++)
        if (i && spans[i].thread == spans[i - 1].thread)
            in_order = ends_before(&spans[i - 1], &spans[i]);
        else
            in_order = id_map_add(&threads, spans[i].thread) == runs++;
    id_map_free(&threads);
    return in_order;
}

// For a trace that another tool has saved again.
static void sort_spans(struct span *spans, size_t count)
{
    struct sort_entry *order = sort_entries_new(count);
    for (size_t i = 0; i < count; i++)
        order[i].key = ~spans[i].start;
    sort_by_key(order, count);
    for (size_t i = 0; i < count; i++)
        order[i].key = spans[order[i].id].end;
    sort_by_key(order, count);
    for (size_t i = 0; i < count; i++)
        order[i].key = spans[order[i].id].thread;
    sort_by_key(order, count);
    struct span *listed = memcpy(memory_alloc(count, sizeof *spans), spans, count * sizeof *spans);
    for (size_t i = 0; i < count; i++)
        spans[i] = listed[order[i].id];
    free(listed);
    free(order);
}

uint64_t span_costs_add(struct trace_table *table, struct span *spans, size_t count)
{
    if (count && !listed_as_they_end(spans, count))
        sort_spans(spans, count);
    struct walk walk = {.table = table, .run = 1};
    walk.nothing = intern(&walk, BYTES(""));
    walk.class_word = intern(&walk, BYTES("class"));
    walk.function_word = intern(&walk, BYTES("function"));
    for (size_t i = count; i--;) {
        enter(&walk, &spans[i]);
        if (!i || spans[i - 1].thread != spans[i].thread)
            leave_thread(&walk);
    }
    for (size_t family = 0; family < FAMILY_COUNT; family++)
        array_free(&walk.stacks[family]);
    array_free(&walk.covers);
    buffer_free(&walk.text);
    return walk.outermost_passes_us;
}
