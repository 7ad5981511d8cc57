#include "coordinator/analysis/diff/share_load.h"

#include "coordinator/analysis/remarks/frames.h"
#include "coordinator/merge/spread.h"
#include "coordinator/names/same_function.h"
#include "proto/base/sort.h"
#include "proto/model/remarks/remark_extract.h"
#include "proto/model/remarks/remark_image.h"

struct piece {
    struct bytes encoded;
    struct remark_table table; // its strings can be had only by id
    uint64_t *keys;            // by string: a function's key, once it is known
};

static const enum port ports[] = {PORT_PIECES, PORT_SINGLES, PORT_MOVED};

static void open_piece(struct bytes encoded, struct error *err,
                       void (*visit)(void *context, struct piece *piece), void *context)
{
    struct remark_segment segment = {0};
    struct arena arena = {0};
    if (remark_segment_decode(encoded, &segment, err))
        visit(context,
              &(struct piece){encoded, remark_table_over(&segment, &arena),
                              arena_alloc(&arena, segment.strings.count, sizeof(uint64_t))});
    remark_segment_free(&segment);
    arena_free(&arena);
}

static void each_piece(const struct share *share, enum side side,
                       void (*visit)(void *context, struct piece *piece), void *context)
{
    const struct depot *depot = share->depot;
    struct buffer content = {0};
    for (size_t port = 0; port < COUNT_OF(ports); port++) {
        struct parcels own = parcels_at(share->inputs, ports[port]);
        for (size_t i = 0; i < own.all.count; i++) {
            if (own.all.items[i].key != side)
                continue;
            for (struct cursor c =
                     cursor_over(depot->load(depot, &own.all.items[i], &content), depot->err);
                 cursor_left(&c);)
                open_piece(cursor_sized(&c), depot->err, visit, context);
        }
        array_free(&own.all);
    }
    buffer_free(&content);
}

static uint64_t key_of_row(struct piece *piece, size_t row)
{
    uint32_t name = piece->table.rows.items[row].function;
    if (!piece->keys[name])
        piece->keys[name] = stable_name_hash(remark_string(&piece->table, name));
    return piece->keys[name];
}

struct counting {
    struct share *share;
    uint64_t total;
    struct id_map keys;
    ARRAY(uint64_t) rows; // by id in `keys`
};

static void count_all(void *context, struct piece *piece)
{
    ((struct counting *)context)->total += piece->table.rows.count;
}

static void count_by_function(void *context, struct piece *piece)
{
    struct counting *work = context;
    for (size_t row = 0; row < piece->table.rows.count; row++) {
        uint32_t id = id_map_add(&work->keys, key_of_row(piece, row));
        if (id == work->rows.count)
            array_push(&work->rows, 0);
        if (++work->rows.items[id] == GIANT_ROWS / work->share->grain + 1)
            id_map_add(&work->share->giants, work->keys.keys.items[id]);
    }
}

void share_find_giants(struct share *share)
{
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        struct counting work = {.share = share};
        each_piece(share, side, count_all, &work);
        if (work.total > GIANT_ROWS / share->grain)
            each_piece(share, side, count_by_function, &work);
        id_map_free(&work.keys);
        array_free(&work.rows);
    }
}

static struct blend *finish(struct blend *blend)
{
    // Crates were told apart when the build was whole.
    ((struct remark_table *)blend->merged.tables[TABLE_REMARKS])->rooted = true;
    blend_finish(blend, 1);
    return blend;
}

struct visiting {
    const struct share *share;
    part_visitor *visit;
    void *context;
};

static void visit_if_giant(void *context, struct piece *piece)
{
    const struct visiting *work = context;
    size_t row = 0;
    while (row < piece->table.rows.count && !share_is_giant(work->share, key_of_row(piece, row)))
        row++;
    if (row == piece->table.rows.count)
        return;
    struct blend *blend = blend_new(NULL);
    table_set_add_segment(&blend->merged, TABLE_REMARKS, piece->encoded, 0);
    struct identities part = {.table = &finish(blend)->enriched.remarks};
    identities_build(&part);
    work->visit(work->context, &part);
    identities_free(&part);
    blend_free(blend);
}

void share_visit_pieces(const struct share *share, enum side side, part_visitor *visit,
                        void *context)
{
    each_piece(share, side, visit_if_giant, &(struct visiting){share, visit, context});
}

struct loading {
    const struct share *share;
    struct blend *blend;
    ARRAY(uint32_t) rows;
};

static void add_rows(struct loading *work, const struct remark_table *table)
{
    struct buffer segment = {0};
    remark_extract_rows(table, work->rows.items, work->rows.count, 0, &segment);
    table_set_add_segment(&work->blend->merged, TABLE_REMARKS, buffer_bytes(&segment), 0);
    buffer_free(&segment);
    work->rows.count = 0;
}

static void add_others(void *context, struct piece *piece)
{
    struct loading *work = context;
    for (uint32_t row = 0; row < piece->table.rows.count; row++)
        if (!share_is_giant(work->share, key_of_row(piece, row)))
            array_push(&work->rows, row);
    add_rows(work, &piece->table);
}

// Its frames; the first of each kind in each file, and where it starts; and any that is hotter.
static void add_stubs(void *context, const struct identities *part)
{
    struct loading *work = context;
    const struct remark_table *table = part->table;
    bool *is_frame = frames_find_topics(table);
    struct id_map kinds = {0};
    uint64_t hottest[HOTNESS_ESTIMATED + 1] = {0};
    for (uint32_t i = 0; i < table->rows.count; i++) {
        const struct remark *row = &table->rows.items[i];
        if (!share_is_giant(work->share, identities_key(part, row->function)))
            continue;
        struct remark_place start = identities_start(part, row);
        uint64_t kind = hash_mix(
            sort_pair(row->function, row->place.file),
            hash_mix(identities_use_of(part, row), sort_pair(row->hotness_source, !row->hotness)));
        size_t known = kinds.keys.count;
        if (id_map_add(&kinds, hash_mix(kind, sort_pair(start.file, start.line))) == known ||
            is_frame[row->topic] || row->hotness > hottest[row->hotness_source])
            array_push(&work->rows, remark_row_as_read(table, i));
        hottest[row->hotness_source] = number_max(hottest[row->hotness_source], row->hotness);
    }
    add_rows(work, table->as_read);
    id_map_free(&kinds);
    free(is_frame);
}

struct blend *share_load(const struct share *share, enum side side, bool stubs)
{
    struct loading work = {share, .blend = blend_new(NULL)};
    bool has_giants = share->giants.keys.count;
    for (size_t i = 0; !has_giants && i < COUNT_OF(ports); i++)
        spread_merge_pieces(&(struct reduction){.inputs = *share->inputs, .depot = *share->depot},
                            ports[i], side, &work.blend->merged);
    if (has_giants)
        each_piece(share, side, add_others, &work);
    if (has_giants && stubs)
        share_visit_pieces(share, side, add_stubs, &work);
    array_free(&work.rows);
    return finish(work.blend);
}
