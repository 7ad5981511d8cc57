#include "proto/model/provenance_table.h"

#include "proto/base/cursor.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

void fact_encode(const struct fact *fact, struct buffer *segment)
{
    buffer_add_uleb(segment, fact->kind);
    buffer_add_sized(segment, fact->subject);
    buffer_add_sized(segment, fact->text);
    buffer_add_uleb(segment, fact->number);
}

static bool merge(void *self, struct bytes segment, const struct origin *origin, struct error *err)
{
    (void)origin;
    struct provenance_table *table = self;
    struct cursor c = cursor_over(segment, err);
    while (cursor_left(&c)) {
        struct fact fact = {.kind = (enum fact_kind)cursor_below(&c, FACT_KIND_COUNT)};
        fact.subject = arena_copy(&table->arena, cursor_sized(&c));
        fact.text = arena_copy(&table->arena, cursor_sized(&c));
        fact.number = cursor_uleb(&c);
        if (cursor_ok(&c))
            array_push(&table->rows, fact);
    }
    return cursor_ok(&c);
}

static int compare_to_key(const struct fact *fact, enum fact_kind kind, struct bytes subject)
{
    int order = number_compare(fact->kind, kind);
    return order ? order : bytes_compare(fact->subject, subject);
}

static int compare_facts(const void *left, const void *right, void *context)
{
    (void)context;
    const struct fact *a = left, *b = right;
    int order = compare_to_key(a, b->kind, b->subject);
    order = order ? order : bytes_compare(a->text, b->text);
    return order ? order : number_compare(a->number, b->number);
}

// It may be called again, after more facts were merged.
static void finish(void *self, unsigned threads)
{
    (void)threads;
    struct provenance_table *table = self;
    table->rows.count =
        sort_unique(table->rows.items, table->rows.count, sizeof(struct fact), compare_facts);
}

size_t provenance_find(const struct provenance_table *table, enum fact_kind kind,
                       struct bytes subject, size_t *end)
{
    *end = COUNT_BEFORE(table->rows.count, i,
                        compare_to_key(&table->rows.items[i], kind, subject) <= 0);
    return COUNT_BEFORE(*end, i, compare_to_key(&table->rows.items[i], kind, subject) < 0);
}

const struct fact *provenance_sole(const struct provenance_table *table, enum fact_kind kind,
                                   struct bytes subject)
{
    size_t end, first = provenance_find(table, kind, subject, &end);
    return end - first == 1 ? &table->rows.items[first] : NULL;
}

static size_t segment_count(const void *self)
{
    return ((const struct provenance_table *)self)->rows.count > 0;
}

static void encode(const void *self, size_t segment, struct buffer *out)
{
    (void)segment;
    const struct provenance_table *table = self;
    for (size_t i = 0; i < table->rows.count; i++)
        fact_encode(&table->rows.items[i], out);
}

static void *create(void)
{
    return memory_zeroed(1, sizeof(struct provenance_table));
}

static void destroy(void *self)
{
    struct provenance_table *table = self;
    array_free(&table->rows);
    arena_free(&table->arena);
    free(table);
}

const struct table_type provenance_table_type = {
    .name = "provenance",
    .version = 1,
    .create = create,
    .destroy = destroy,
    .merge = merge,
    .finish = finish,
    .segment_count = segment_count,
    .encode = encode,
};
