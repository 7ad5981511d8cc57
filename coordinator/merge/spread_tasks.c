#include "coordinator/merge/spread.h"

#include "proto/model/remarks/remark_extract.h"
#include "proto/model/remarks/remark_image.h"

struct opened {
    struct remark_segment segment;
    struct arena arena;
    struct error damage;
};

// Call close_segment either way.
static bool open_segment(struct opened *opened, struct bytes encoded)
{
    *opened = (struct opened){0};
    return remark_segment_decode(encoded, &opened->segment, &opened->damage);
}

static void close_segment(struct opened *opened)
{
    remark_segment_free(&opened->segment);
    arena_free(&opened->arena);
}

static void add_sources(struct remark_segment *segment, struct bytes folder)
{
    uint32_t count = (uint32_t)segment->strings.count;
    bool *is_file = remark_segment_find_files(segment);
    array_push(&segment->strings, folder);
    for (uint32_t id = 0; id < count; id++)
        if (is_file[id])
            array_push(&segment->sources, (struct remark_source){id, count});
    free(is_file);
}

static void add_outline(const struct remark_table *table, struct buffer *out)
{
    remark_extract_rows(table, NULL, 0, EXTRACT_SOURCES | EXTRACT_ALL_TOPICS, out);
}

void spread_run_survey(struct reduction *task)
{
    unsigned grain = 1 + (unsigned)cursor_below(&task->terms, ROWS_PER_SAMPLE);
    struct buffer listed = {0}, content = {0}, picks = {0}, damages = {0}, outline = {0},
                  result = {0};
    struct cursor folders = reduction_open(task, PORT_FOLDERS, &listed);
    struct table_set outlines;
    table_set_init(&outlines);
    for (size_t i = 0; i < task->inputs.all.count && cursor_left(&folders); i++, outline.size = 0) {
        struct bytes folder = cursor_sized(&folders);
        struct opened opened;
        if (open_segment(&opened,
                         task->depot.load(&task->depot, &task->inputs.all.items[i], &content))) {
            if (folder.size)
                add_sources(&opened.segment, folder);
            struct remark_table table = remark_table_over(&opened.segment, &opened.arena);
            name_sample_pick(&table, grain, &picks);
            add_outline(&table, &outline);
            table_set_add_segment(&outlines, TABLE_REMARKS, buffer_bytes(&outline), 0);
        } else {
            buffer_add_uleb(&damages, i);
            buffer_add_sized(&damages, bytes_of(opened.damage.what));
        }
        close_segment(&opened);
    }
    table_set_finish(&outlines, 1);
    add_outline(outlines.tables[TABLE_REMARKS], &outline);
    buffer_add_sized(&result, buffer_bytes(&picks));
    buffer_add_sized(&result, buffer_bytes(&outline));
    buffer_add(&result, buffer_bytes(&damages));
    task->depot.store(&task->depot, PORT_SURVEY, 0, buffer_bytes(&result));

    table_set_free(&outlines);
    struct buffer *buffers[] = {&listed, &content, &picks, &damages, &outline, &result};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
}

// The survey has named those that are damaged.
static void split_segment(struct bytes encoded, const struct blocks *starts, struct buffer *pieces)
{
    struct opened opened;
    if (open_segment(&opened, encoded)) {
        struct remark_table table = remark_table_over(&opened.segment, &opened.arena);
        uint32_t *blocks = blocks_of_rows(starts, &table);
        remark_extract_pieces(&table, blocks, pieces);
        free(blocks);
    }
    close_segment(&opened);
}

void spread_run_split(struct reduction *task)
{
    const struct depot *depot = &task->depot;
    struct buffer content = {0};
    struct cursor c = reduction_open(task, PORT_BLOCKS, &content);
    struct blocks starts;
    blocks_decode(&starts, &c);
    struct buffer *pieces = memory_zeroed(starts.own.count, sizeof *pieces);
    for (size_t i = 0; i < task->inputs.all.count; i++) {
        const struct parcel *parcel = &task->inputs.all.items[i];
        if (parcel->port == PORT_SEGMENT)
            split_segment(depot->load(depot, parcel, &content), &starts, pieces);
        if (parcel->port != PORT_PIECES)
            continue;
        for (c = cursor_over(depot->load(depot, parcel, &content), depot->err); cursor_left(&c);)
            split_segment(cursor_sized(&c), &starts, pieces);
    }
    depot_store_each(depot, PORT_PIECES, pieces, starts.own.count, NULL);
    free(pieces);
    buffer_free(&content);
    blocks_free(&starts);
}

void spread_merge_pieces(const struct reduction *task, enum port port, uint32_t key,
                         struct table_set *tables)
{
    const struct depot *depot = &task->depot;
    const struct origin origin = {&(struct input){.path = "", .kind = INPUT_SNAPSHOT},
                                  .input_count = 1};
    struct buffer content = {0};
    for (size_t i = 0; i < task->inputs.all.count; i++) {
        const struct parcel *parcel = &task->inputs.all.items[i];
        if (parcel->port != port || parcel->key != key)
            continue;
        for (struct cursor c = cursor_over(depot->load(depot, parcel, &content), depot->err);
             cursor_left(&c);)
            table_set_merge(tables, TABLE_REMARKS, cursor_sized(&c), &origin, depot->err);
    }
    buffer_free(&content);
}

bool spread_load_partition(struct reduction *task, struct table_set *tables, struct blocks *blocks)
{
    blocks_decode(blocks, &task->terms);
    table_set_init(tables);
    tables->dataset.blocks = blocks;
    struct buffer content = {0};
    struct cursor image = reduction_open(task, PORT_IMAGE, &content);
    if (cursor_left(&image)) {
        table_set_finish(tables, 1);
        remark_image_load(tables->tables[TABLE_REMARKS], buffer_bytes(&content), task->depot.err);
    } else {
        reduction_open(task, NEWS_TOPICS, &content);
        table_set_add_segment(tables, TABLE_REMARKS, buffer_bytes(&content), 0);
        spread_merge_pieces(task, PORT_PIECES, 0, tables);
        table_set_finish(tables, 1);
        content.size = 0;
        remark_image_encode(tables->tables[TABLE_REMARKS], &content);
        task->depot.store(&task->depot, PORT_IMAGE, 0, buffer_bytes(&content));
    }
    buffer_free(&content);
    return depot_ok(&task->depot);
}
