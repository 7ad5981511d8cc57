// A segment is a run of rows, each: whether its path follows the origin's, the path, severity,
// place, position, message.
#include "proto/model/problem_table.h"

#include "proto/base/cursor.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"
#include "proto/base/utf8.h"

#include <inttypes.h>

static void *create(void)
{
    return memory_zeroed(1, sizeof(struct problem_table));
}

static void destroy(void *self)
{
    struct problem_table *table = self;
    array_free(&table->rows);
    arena_free(&table->arena);
    free(table);
}

static void encode_row(const struct problem *problem, bool follows_origin, struct buffer *out)
{
    buffer_add_uleb(out, follows_origin);
    buffer_add_sized(out, bytes_of(problem->path));
    buffer_add_uleb(out, problem->severity);
    buffer_add_uleb(out, problem->place);
    buffer_add_uleb(out, problem->position);
    buffer_add_sized(out, bytes_of(problem->message));
}

void problem_encode(const char *suffix, enum severity severity, const struct error *err,
                    struct buffer *segment)
{
    encode_row(&(struct problem){suffix, err->what, severity, err->place, err->position}, true,
               segment);
}

static bool merge(void *self, struct bytes segment, const struct origin *origin, struct error *err)
{
    struct problem_table *table = self;
    struct cursor c = cursor_over(segment, err);
    while (cursor_left(&c)) {
        bool follows_origin = cursor_below(&c, 2);
        struct bytes path = cursor_sized(&c);
        struct problem problem;
        problem.severity = (enum severity)cursor_below(&c, SEVERITY_COUNT);
        problem.place = (enum error_place)cursor_below(&c, ERROR_AT_OFFSET + 1);
        problem.position = cursor_uleb(&c);
        problem.message = arena_copy(&table->arena, cursor_sized(&c)).data;
        problem.path = arena_printf(&table->arena, "%s%.*s",
                                    follows_origin ? origin->inputs->path : "", BYTES_FORMAT(path));
        if (follows_origin && problem.place == ERROR_AT_LINE)
            problem.position += origin->inputs->first_line;
        if (cursor_ok(&c))
            array_push(&table->rows, problem);
    }
    return cursor_ok(&c);
}

static int compare_problems(const void *left, const void *right, void *unused)
{
    (void)unused;
    const struct problem *a = left, *b = right;
    int order = number_compare(a->severity, b->severity);
    order = order ? order : strcmp(a->path, b->path);
    order = order ? order : number_compare(a->place, b->place);
    order = order ? order : number_compare(a->position, b->position);
    return order ? order : strcmp(a->message, b->message);
}

static void finish(void *self, unsigned threads)
{
    (void)threads;
    struct problem_table *table = self;
    table->rows.count =
        sort_unique(table->rows.items, table->rows.count, sizeof(struct problem), compare_problems);
    table->finished = true;
}

void problem_table_add(struct problem_table *table, const char *path, enum severity severity,
                       const struct error *err)
{
    array_push(&table->rows, (struct problem){arena_copy(&table->arena, bytes_of(path)).data,
                                              arena_copy(&table->arena, bytes_of(err->what)).data,
                                              severity, err->place, err->position});
    if (table->finished)
        finish(table, 1);
}

size_t problem_table_damaged(const struct problem_table *table)
{
    size_t count = 0;
    for (size_t i = 0; i < table->rows.count; i++)
        count += table->rows.items[i].severity == SEVERITY_DAMAGED;
    return count;
}

void problem_describe(const struct problem *problem, struct buffer *out)
{
    utf8_add_printable(out, bytes_of(problem->path));
    if (problem->place == ERROR_AT_LINE)
        buffer_printf(out, ":%" PRIu64, problem->position);
    else if (problem->place == ERROR_AT_OFFSET)
        buffer_printf(out, ": offset 0x%" PRIx64, problem->position);
    buffer_add_text(out, ": ");
    utf8_add_printable(out, bytes_of(problem->message));
}

static size_t segment_count(const void *self)
{
    const struct problem_table *table = self;
    return table->rows.count > 0;
}

static void encode(const void *self, size_t segment, struct buffer *out)
{
    (void)segment;
    const struct problem_table *table = self;
    for (size_t i = 0; i < table->rows.count; i++)
        encode_row(&table->rows.items[i], false, out);
}

const struct table_type problem_table_type = {
    .name = "problems",
    .version = 1,
    .create = create,
    .destroy = destroy,
    .merge = merge,
    .finish = finish,
    .segment_count = segment_count,
    .encode = encode,
};
