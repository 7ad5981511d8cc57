#include "coordinator/analysis/diff/share.h"

#include "coordinator/analysis/diff/share_load.h"
#include "coordinator/merge/blocks.h"
#include "proto/base/parallel.h"
#include "proto/model/remarks/remark_extract.h"

static void identify_side(void *sides, size_t side)
{
    identities_build(&((struct identities *)sides)[side]);
}

void share_open(struct share *share)
{
    parallel_for(SIDE_COUNT, share->threads, identify_side, share->sides);
    for (enum side side = OLD; share->is_whole && side < SIDE_COUNT; side++)
        for (size_t i = 0; i < share->sides[side].all.count; i++)
            if (share->sides[side].all.items[i].rows > GIANT_ROWS / share->grain)
                id_map_add(&share->giants, share->sides[side].keys.keys.items[i]);
}

void share_close(struct share *share)
{
    identities_free(&share->sides[OLD]);
    identities_free(&share->sides[NEW]);
    id_map_free(&share->giants);
}

void share_each_part(const struct share *share, enum side side, part_visitor *visit, void *context)
{
    if (share->giants.keys.count && share->is_whole)
        visit(context, &share->sides[side]);
    else if (share->giants.keys.count)
        share_visit_pieces(share, side, visit, context);
}

void share_answer(const struct share *share, enum share_question question, struct cursor *brief)
{
    static void (*const answers[ASK_COUNT])(const struct share *, struct cursor *) = {
        [ASK_ROSTER] = share_list_roster,  [ASK_OUTLINES] = share_outline,
        [ASK_MOVES] = share_move,          [ASK_CHANGES] = share_compare,
        [ASK_GLOB] = share_fit_glob,       [ASK_PATCH] = share_patch,
        [ASK_WINDOWS] = share_cut_windows, [ASK_PICK] = share_pick};
    answers[question](share, brief);
}

void share_store_rows(void *choice, const struct identities *own)
{
    enum { MOST_ROWS = 1 << 16 };
    const struct row_choice *what = choice;
    const struct depot *depot = what->share->depot;
    const struct remark_table *table = own->table;
    ARRAY(uint32_t) rows = {0};
    for (uint32_t i = 0; i < table->rows.count; i++) {
        const struct remark *row = &table->rows.items[i];
        if (share_is_giant(what->share, identities_key(own, row->function)) == what->of_giants &&
            what->wanted(what->context, own, row))
            array_push(&rows, remark_row_as_read(table, i));
    }
    struct buffer segment = {0}, piece = {0};
    for (size_t at = 0; at < rows.count; at += MOST_ROWS, segment.size = piece.size = 0) {
        remark_extract_rows(table->as_read, rows.items + at, number_min(rows.count - at, MOST_ROWS),
                            0, &segment);
        if (what->port != PORT_SEGMENT)
            buffer_add_sized(&piece, buffer_bytes(&segment));
        depot->store(depot, what->port, what->side, buffer_bytes(piece.size ? &piece : &segment));
    }
    buffer_free(&segment);
    buffer_free(&piece);
    array_free(&rows);
}

void share_run_question(struct reduction *task)
{
    enum share_question question = (enum share_question)cursor_below(&task->terms, ASK_COUNT);
    struct share share = {.inputs = &task->inputs,
                          .depot = &task->depot,
                          .threads = 1,
                          .grain = 1 + (unsigned)cursor_below(&task->terms, ROWS_PER_SAMPLE)};
    if (!cursor_below(&task->terms, 2))
        share_find_giants(&share);
    struct blend *sides[SIDE_COUNT];
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        share.emitted[side] = cursor_below(&task->terms, 2);
        sides[side] = share_load(&share, side, question == ASK_ROSTER);
        share.sides[side].table = &sides[side]->enriched.remarks;
    }
    struct buffer content = {0};
    struct cursor brief = reduction_open(task, PORT_BRIEF, &content);
    share_open(&share);
    share_answer(&share, question, &brief);
    share_close(&share);
    buffer_free(&content);
    blend_free(sides[OLD]);
    blend_free(sides[NEW]);
}
