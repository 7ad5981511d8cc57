#include "coordinator/site/giants.h"

#include "coordinator/merge/blocks.h"
#include "proto/base/number.h"

static const struct block *first_stretch_here(const struct catalog *catalog, uint32_t id)
{
    return catalog->remarks->stretches
               ? blocks_find_giant(catalog->report->dataset->blocks, catalog_string(catalog, id))
               : NULL;
}

bool is_giant(const struct catalog *catalog, uint32_t id)
{
    return first_stretch_here(catalog, id);
}

static uint64_t figures_key(const struct catalog *catalog, uint32_t id)
{
    return note_key(NOTE_GIANT_FIGURES, catalog_key(catalog, id));
}

// The stretch keeps two partitions' equal figures from counting as one value.
static void tell_figures(const struct catalog *catalog, const struct frames *frames, uint32_t id,
                         const struct block *stretch)
{
    struct buffer value = {0};
    struct frame frame = frames_largest(frames, id);
    buffer_add_uleb(&value, stretch->from);
    remark_totals_encode(&catalog->function_totals[id], &value);
    for (size_t i = 0; i < FRAME_MEASURE_COUNT; i++)
        buffer_add_ulebs(&value, (uint64_t[]){frame.known[i], frame.measures[i]}, 2);
    board_tell(catalog->report->dataset->board, figures_key(catalog, id), buffer_bytes(&value));
    buffer_free(&value);
}

void giants_share(const struct catalog *catalog)
{
    struct board *board = catalog->report->dataset->board;
    if (!catalog->remarks->stretches || !board_is_partitions(board))
        return;
    struct frames frames;
    frames_build(&frames, &catalog->shown);
    for (uint32_t id = 0; id < catalog_string_count(catalog); id++) {
        const struct block *stretch = first_stretch_here(catalog, id);
        if (stretch && catalog->function_totals[id].all)
            tell_figures(catalog, &frames, id, stretch);
        if (stretch && !stretch->from)
            board_ask(board, figures_key(catalog, id));
    }
    frames_free(&frames);
}

static struct frame add_up(const struct catalog *catalog, uint32_t id, struct remark_totals *totals)
{
    struct frame frame = {.function = id};
    struct answer answer = board_answer(catalog->report->dataset->board, figures_key(catalog, id));
    for (size_t left = answer.count; left; left--) {
        struct cursor c = cursor_slice(&answer.values, cursor_uleb(&answer.values));
        cursor_uleb(&c);
        remark_totals_merge(totals, &c);
        for (size_t i = 0; i < FRAME_MEASURE_COUNT; i++) {
            frame.known[i] |= cursor_below(&c, 2);
            frame.measures[i] = number_max(frame.measures[i], cursor_uleb(&c));
        }
    }
    return frame;
}

void giants_take_totals(struct catalog *catalog)
{
    for (uint32_t id = 0; id < interner_count(&catalog->remarks->strings); id++) {
        if (!is_giant(catalog, id))
            continue;
        catalog->function_totals[id] = (struct remark_totals){0};
        add_up(catalog, id, &catalog->function_totals[id]);
    }
}

struct frame giants_frame(const struct catalog *catalog, uint32_t id)
{
    return add_up(catalog, id, &(struct remark_totals){0});
}
