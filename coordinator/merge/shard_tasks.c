#include "coordinator/merge/shards.h"

void spilled_encode_origin(const struct spilled *segment, struct buffer *out)
{
    const uint64_t numbers[] = {segment->version, segment->kind,    segment->position,
                                segment->part,    segment->ordinal, segment->weight};
    buffer_add_ulebs(out, numbers, COUNT_OF(numbers));
    buffer_add(out, (struct bytes){segment->path, strlen(segment->path) + 1});
}

// All that follows the version.
static struct origin decode_origin(struct cursor *c, struct input *input)
{
    *input = (struct input){.kind = (enum input_kind)cursor_below(c, INPUT_KIND_COUNT)};
    input->position = cursor_uleb32(c);
    input->part = cursor_uleb32(c);
    struct origin origin = {input, 1, .ordinal = cursor_uleb32(c)};
    input->weight = cursor_uleb(c);
    struct bytes path = cursor_string(c);
    input->path = cursor_ok(c) ? path.data : "";
    return origin;
}

// NULL if the terms name no table that has shards.
static const struct table_type *read_table(struct cursor *terms)
{
    const struct table_type *type = table_type_of((enum table_id)cursor_below(terms, TABLE_COUNT));
    if (!type->sharding || !type->sharding->split)
        cursor_fail(terms, "the table has no shards");
    return cursor_ok(terms) ? type : NULL;
}

struct dealing {
    const struct table_type *type;
    struct segment_cut cut;
    struct buffer *dealt; // by shard: origins, each followed by its piece
    struct buffer kept;
};

static void deal_segment(struct dealing *dealing, struct bytes segment, struct cursor *origins)
{
    uint32_t version = (uint32_t)cursor_below(origins, dealing->type->version + 1);
    const char *start = (const char *)origins->file + origins->pos;
    decode_origin(origins, &(struct input){0});
    struct bytes origin = bytes_between(start, (const char *)origins->file + origins->pos);
    struct segment_cut *cut = &dealing->cut;
    struct error damage = {0};
    bool ok = dealing->type->sharding->split(segment, version, cut, &damage);
    for (size_t i = 0; i < cut->count; buffer_free(&cut->pieces[i++])) {
        if (!ok || !cut->pieces[i].size)
            continue;
        buffer_add(&dealing->dealt[i], origin);
        buffer_add_sized(&dealing->dealt[i], buffer_bytes(&cut->pieces[i]));
    }
    buffer_add_sized(&dealing->kept, ok ? buffer_bytes(&cut->kept) : BYTES(""));
    buffer_add_sized(&dealing->kept, bytes_of(damage.what));
    buffer_free(&cut->kept);
}

void shards_run_deal(struct reduction *task)
{
    const struct depot *depot = &task->depot;
    struct dealing dealing = {.type = read_table(&task->terms)};
    size_t count = dealing.cut.count = 1 + cursor_below(&task->terms, MOST_SHARDS);
    dealing.cut.pieces = memory_zeroed(count, sizeof *dealing.cut.pieces);
    dealing.dealt = memory_zeroed(count, sizeof *dealing.dealt);
    struct buffer listed = {0}, content = {0};
    struct cursor origins = reduction_open(task, PORT_ORIGINS, &listed);
    for (size_t i = 0; dealing.type && i < task->inputs.all.count && cursor_left(&origins); i++)
        deal_segment(&dealing, depot->load(depot, &task->inputs.all.items[i], &content), &origins);
    depot_store_each(depot, PORT_PIECES, dealing.dealt, count, NULL);
    depot->store(depot, PORT_KEPT, 0, buffer_bytes(&dealing.kept));

    free(dealing.cut.pieces);
    free(dealing.dealt);
    buffer_free(&dealing.kept);
    buffer_free(&listed);
    buffer_free(&content);
}

static void merge_pieces(const struct table_type *type, void *table, struct cursor c)
{
    while (cursor_left(&c)) {
        struct input input;
        struct origin origin = decode_origin(&c, &input);
        struct bytes piece = cursor_sized(&c);
        if (cursor_ok(&c))
            type->merge(table, piece, &origin, c.err);
    }
}

void shards_run_merge(struct reduction *task)
{
    struct depot *depot = &task->depot;
    const struct table_type *type = read_table(&task->terms);
    if (!type)
        return;
    void *table = type->create();
    struct buffer content = {0};
    for (size_t i = 0; i < task->inputs.all.count; i++) {
        const struct parcel *parcel = &task->inputs.all.items[i];
        if (parcel->port == PORT_PIECES)
            merge_pieces(type, table,
                         cursor_over(depot->load(depot, parcel, &content), depot->err));
    }
    struct cursor brief = reduction_open(task, PORT_BRIEF, &content);
    if (depot_ok(depot))
        type->sharding->send(table, &brief, depot);
    buffer_free(&content);
    type->destroy(table);
}
