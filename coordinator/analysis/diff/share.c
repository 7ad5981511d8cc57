#include "coordinator/analysis/diff/share.h"

#include "coordinator/analysis/diff/blend.h"
#include "coordinator/merge/spread.h"
#include "proto/base/parallel.h"
#include "proto/model/remarks/remark_extract.h"

static void identify_side(void *sides, size_t side)
{
    identities_build(&((struct identities *)sides)[side]);
}

void share_open(struct share *share)
{
    parallel_for(SIDE_COUNT, share->threads, identify_side, share->sides);
}

void share_close(struct share *share)
{
    identities_free(&share->sides[OLD]);
    identities_free(&share->sides[NEW]);
}

void share_answer(const struct share *share, enum share_question question, struct cursor *brief)
{
    static void (*const answers[ASK_COUNT])(const struct share *, struct cursor *) = {
        [ASK_ROSTER] = share_list_roster, [ASK_OUTLINES] = share_outline, [ASK_MOVES] = share_move,
        [ASK_CHANGES] = share_compare,    [ASK_GLOB] = share_fit_glob,    [ASK_PATCH] = share_patch,
        [ASK_PICK] = share_pick};
    answers[question](share, brief);
}

void share_store_rows(const struct share *share, enum side side, const bool *wanted, enum port port)
{
    enum { MOST_ROWS = 1 << 16 };
    const struct remark_table *table = share->sides[side].table;
    ARRAY(uint32_t) rows = {0};
    for (uint32_t i = 0; i < table->rows.count; i++)
        if (wanted[table->rows.items[i].function])
            array_push(&rows, table->rows_as_read ? table->rows_as_read[i] : i);
    struct buffer segment = {0}, piece = {0};
    for (size_t at = 0; at < rows.count; at += MOST_ROWS, segment.size = piece.size = 0) {
        remark_extract_rows(table->as_read, rows.items + at, number_min(rows.count - at, MOST_ROWS),
                            0, &segment);
        if (port != PORT_SEGMENT)
            buffer_add_sized(&piece, buffer_bytes(&segment));
        share->depot->store(share->depot, port, side, buffer_bytes(piece.size ? &piece : &segment));
    }
    buffer_free(&segment);
    buffer_free(&piece);
    array_free(&rows);
}

static struct blend *load_side(const struct reduction *task, enum side side)
{
    static const enum port ports[] = {PORT_PIECES, PORT_SINGLES, PORT_MOVED};
    struct blend *blend = blend_new(NULL);
    for (size_t i = 0; i < COUNT_OF(ports); i++)
        spread_merge_pieces(task, ports[i], side, &blend->merged);
    // Crates were told apart when the build was whole.
    ((struct remark_table *)blend->merged.tables[TABLE_REMARKS])->rooted = true;
    blend_finish(blend, 1);
    return blend;
}

void share_run_question(struct reduction *task)
{
    enum share_question question = (enum share_question)cursor_below(&task->terms, ASK_COUNT);
    struct blend *sides[SIDE_COUNT] = {load_side(task, OLD), load_side(task, NEW)};
    struct share share = {
        {{.table = &sides[OLD]->enriched.remarks}, {.table = &sides[NEW]->enriched.remarks}},
        &task->inputs,
        &task->depot,
        .threads = 1};
    struct buffer content = {0};
    struct cursor brief = reduction_open(task, PORT_BRIEF, &content);
    share_open(&share);
    share_answer(&share, question, &brief);
    share_close(&share);
    buffer_free(&content);
    blend_free(sides[OLD]);
    blend_free(sides[NEW]);
}
