// A listing is a count of problems, the problems, and then the files.
#include "coordinator/farm/offer.h"

#include "proto/base/cursor.h"
#include "proto/base/number.h"

#include <limits.h>

enum { MAX_OFFERED_INPUTS = 1 << 22 };

void offer_encode_request(const struct discovery_request *request, struct buffer *out)
{
    buffer_add_uleb(out, request->kinds);
    buffer_add_uleb(out, request->fallback);
    buffer_add_uleb(out, request->keep_repeats);
    buffer_add_uleb(out, request->every_file);
    buffer_add_uleb(out, request->directory_order);
}

static void decode_request(struct cursor *c, struct discovery_request *request)
{
    request->kinds = cursor_uleb32(c);
    request->fallback = (enum input_kind)cursor_below(c, INPUT_KIND_COUNT);
    request->keep_repeats = cursor_below(c, 2);
    request->every_file = cursor_below(c, 2);
    request->directory_order = cursor_below(c, 2);
}

static void encode_listing(const struct discovery *found, const struct problem_table *problems,
                           struct buffer *out)
{
    buffer_add_uleb(out, problems->rows.count);
    for (size_t i = 0; i < problems->rows.count; i++) {
        buffer_add_sized(out, bytes_of(problems->rows.items[i].path));
        buffer_add_uleb(out, problems->rows.items[i].severity);
        buffer_add_sized(out, bytes_of(problems->rows.items[i].message));
    }
    for (size_t i = 0; i < found->inputs.count; i += found->inputs.items[i].parts) {
        const struct input *input = &found->inputs.items[i];
        buffer_add_sized(out, bytes_of(input->path));
        buffer_add_uleb(out, input->kind);
        buffer_add_uleb(out, input->parts - 1);
        buffer_add_uleb(out, input->size);
        buffer_add_uleb(out, input->named);
        buffer_add_uleb(out, input->position);
        buffer_add_uleb(out, found->marks.items[i].stamp);
        buffer_add_uleb(out, found->marks.items[i].likeness);
    }
}

void offer_list(const void *context, struct bytes request, struct buffer *listing)
{
    const uint32_t no_options[INPUT_KIND_COUNT] = {0};
    struct discovery_request search = *(const struct discovery_request *)context;
    search.options = no_options;
    struct error ignored = {0}, snapshot = {0};
    struct cursor c = cursor_over(request, &ignored);
    decode_request(&c, &search);

    struct table_set merged;
    struct discovery found;
    table_set_init(&merged);
    discover(&found, &search, &merged);
    fail_with(&snapshot, "a snapshot cannot be offered; copy it to the coordinator");
    for (size_t i = 0; i < found.snapshots.count; i++)
        table_set_add_problem(&merged, found.snapshots.items[i].path, SEVERITY_DAMAGED, &snapshot);
    encode_listing(&found, merged.tables[TABLE_PROBLEMS], listing);
    discovery_free(&found);
    table_set_free(&merged);
}

static const char *decode_path(struct cursor *c, struct arena *arena, size_t limit)
{
    struct bytes path = cursor_sized(c);
    if (path.size >= limit || (path.size && memchr(path.data, '\0', path.size)))
        cursor_fail(c, "a path is too long or holds a NUL");
    return arena_copy(arena, path).data;
}

// `dataset` may be NULL.
static void decode_problems(struct cursor *c, struct arena *arena, struct table_set *merged)
{
    for (size_t count = cursor_count(c, 3); count && cursor_ok(c); count--) {
        const char *path = decode_path(c, arena, SIZE_MAX);
        enum severity severity = (enum severity)cursor_below(c, SEVERITY_COUNT);
        struct bytes message = cursor_sized(c);
        struct error err = {0};
        fail_with(&err, "%.*s", BYTES_FORMAT(message));
        if (merged)
            table_set_add_problem(merged, path, severity, &err);
    }
}

static struct input decode_file(struct cursor *c, struct arena *arena, struct file_marks *marks)
{
    struct input input = {.path = decode_path(c, arena, PATH_MAX), .weight = 1};
    input.kind = (enum input_kind)cursor_below(c, INPUT_SNAPSHOT);
    input.parts = (uint32_t)cursor_below(c, MAX_OFFERED_INPUTS) + 1;
    input.size = cursor_uleb(c);
    input.named = cursor_below(c, 2);
    input.position = cursor_uleb32(c);
    marks->stamp = cursor_uleb(c);
    marks->likeness = cursor_uleb(c);
    return input;
}

bool offer_is_well_formed(struct bytes listing, struct error *err)
{
    struct arena arena = {0};
    struct cursor c = cursor_over(listing, err);
    decode_problems(&c, &arena, NULL);
    for (uint64_t inputs = 0; cursor_left(&c);) {
        inputs += decode_file(&c, &arena, &(struct file_marks){0}).parts;
        if (inputs > MAX_OFFERED_INPUTS)
            cursor_fail(&c, "an offer has more than 4,194,304 inputs");
    }
    arena_free(&arena);
    return cursor_ok(&c);
}

void offer_add(struct bytes listing, uint32_t site, const struct discovery_request *request,
               struct discovery *found, struct table_set *merged)
{
    struct error checked = {0};
    struct cursor c = cursor_over(listing, &checked);
    decode_problems(&c, &found->arena, merged);
    for (uint32_t first_position = found->file_count; cursor_left(&c);) {
        struct file_marks marks;
        struct input input = decode_file(&c, &found->arena, &marks);
        input.site = site;
        input.options = request->options[input.kind];
        input.position += first_position;
        found->file_count = (uint32_t)number_max(found->file_count, input.position + 1);
        for (; input.part < input.parts; input.part++) {
            array_push(&found->inputs, input);
            array_push(&found->marks, marks);
        }
    }
}

struct first_sites {
    struct interner keys;
    ARRAY(uint32_t) sites;
};

// Within one site, discovery has already decided what is a repeat.
static bool is_from_another_site(struct first_sites *seen, const void *key, size_t size,
                                 uint32_t site)
{
    uint32_t id = interner_add(&seen->keys, (struct bytes){key, size});
    if (id == seen->sites.count)
        array_push(&seen->sites, site);
    return seen->sites.items[id] != site;
}

void offer_drop_repeats(struct discovery *found, struct offer_overlap *overlaps)
{
    struct first_sites seen = {0};
    size_t kept = 0;
    for (size_t i = 0; i < found->inputs.count; i++) {
        struct input input = found->inputs.items[i];
        struct file_marks marks = found->marks.items[i];
        if (is_from_another_site(&seen, &marks, sizeof marks, input.site)) {
            overlaps[input.site].repeats += !input.part;
            continue;
        }
        if (is_from_another_site(&seen, &marks.likeness, sizeof marks.likeness, input.site))
            overlaps[input.site].copies += !input.part;
        found->inputs.items[kept] = input;
        found->marks.items[kept++] = marks;
    }
    found->inputs.count = found->marks.count = kept;
    interner_free(&seen.keys);
    array_free(&seen.sites);
}
