#include "coordinator/site/slice_cuts.h"

#include "coordinator/merge/blocks.h"
#include "coordinator/names/compiled_file.h"
#include "coordinator/site/digest.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

// A slice has 16 picks on average, and seldom under half or over twice its usual rows.
enum { ROWS_PER_PICK = REMARKS_PER_SLICE / 16, FEWEST_PICKS = 13, MOST_PICKS = 22, ONE_CUT_IN = 4 };

void slice_cuts_pick(const struct catalog *catalog, unsigned grain, struct buffer *picks)
{
    const struct remark *previous = NULL;
    bool compiled = false;
    uint64_t spot = 0, *turns = memory_zeroed(catalog_string_count(catalog), sizeof *turns),
             *names = memory_zeroed(catalog_string_count(catalog), sizeof *names);
    for (size_t row = 0; row < catalog->shown.count; row++) {
        const struct remark *remark = selection_at(&catalog->shown, row);
        if (!names[remark->function])
            names[remark->function] = catalog_key(catalog, remark->function);
        if (!previous || previous->function != remark->function ||
            !same_place(previous->place, remark->place))
            spot = hash_mix(names[remark->function],
                            sort_pair(remark->place.line, remark->place.column));
        if (!previous || previous->place.file != remark->place.file)
            compiled = remark_is_located(remark) &&
                       file_is_compiled_alone(catalog_string(catalog, remark->place.file));
        previous = remark;
        // Every edit moves the lines of a compiled file. But no partition has all of a giant's
        // turns.
        bool by_turn =
            compiled && !remark_stretch(catalog->remarks, selection_row(&catalog->shown, row));
        uint64_t hash = by_turn ? hash_mix(names[remark->function], turns[remark->function]++)
                                : hash_mix(0, spot++);
        if (!is_sampled(hash, ROWS_PER_PICK, grain))
            continue;
        buffer_add_ulebs(
            picks,
            (uint64_t[]){hash, remark_is_located(remark), remark->place.line, remark->place.column},
            4);
        buffer_add_sized(picks, remark_is_located(remark)
                                    ? catalog_string(catalog, remark->place.file)
                                    : BYTES(""));
        buffer_add_sized(picks, catalog_string(catalog, remark->function));
    }
    free(names);
    free(turns);
}

void slice_cuts_add_picks(struct slice_cuts *cuts, const struct catalog *catalog,
                          struct cursor *picks)
{
    while (cursor_left(picks)) {
        uint64_t n[4];
        cursor_ulebs(picks, n, COUNT_OF(n));
        struct slice_cut pick = {{REMARK_NO_FILE, (uint32_t)n[2], (uint32_t)n[3]}, .hash = n[0]};
        struct bytes path = cursor_sized(picks);
        if (n[1] && !interner_find(&catalog->paths, path, &pick.place.file))
            cursor_fail(picks, "a partition has a file that it did not list");
        pick.function = arena_copy(&cuts->arena, cursor_sized(picks));
        if (cursor_ok(picks))
            array_push(&cuts->all, pick);
    }
}

static int compare_cuts(const struct slice_cut *a, const struct slice_cut *b)
{
    int order = number_compare(sort_pair(a->place.file, a->place.line),
                               sort_pair(b->place.file, b->place.line));
    order = order ? order : number_compare(a->place.column, b->place.column);
    return order ? order : bytes_compare(a->function, b->function);
}

static int compare_picks(const void *left, const void *right, void *context)
{
    (void)context;
    const struct slice_cut *a = left, *b = right;
    int order = compare_cuts(a, b);
    return order ? order : number_compare(a->hash, b->hash);
}

// Then the cuts stay where they are when its lines move.
static void move_to_starts_of_small_files(struct slice_cut *picks, size_t count)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && picks[end].place.file == picks[first].place.file)
            end++;
        for (size_t i = first; i < end && end - first < FEWEST_PICKS; i++)
            picks[i] = (struct slice_cut){{.file = picks[i].place.file}, BYTES(""), picks[i].hash};
    }
}

void slice_cuts_choose(struct slice_cuts *cuts)
{
    struct slice_cut *picks = cuts->all.items, previous = {0};
    size_t count = cuts->all.count;
    sort_items(picks, count, sizeof *picks, compare_picks, NULL);
    move_to_starts_of_small_files(picks, count);
    cuts->all.count = 0;
    for (size_t i = 0, run = 0; i < count; i++, run++) {
        struct slice_cut pick = picks[i];
        bool due =
            run >= MOST_PICKS || (run >= FEWEST_PICKS && (pick.hash >> 32) % ONE_CUT_IN == 0);
        if (due && compare_cuts(&previous, &pick)) {
            picks[cuts->all.count++] = pick;
            run = 0;
        }
        previous = pick;
    }
}

void slice_cuts_encode(const struct slice_cuts *cuts, struct buffer *out)
{
    buffer_add_uleb(out, cuts->all.count);
    for (size_t i = 0; i < cuts->all.count; i++) {
        struct remark_place place = cuts->all.items[i].place;
        buffer_add_ulebs(out, (uint64_t[]){place.file, place.line, place.column}, 3);
        buffer_add_sized(out, cuts->all.items[i].function);
    }
}

void slice_cuts_decode(struct slice_cuts *cuts, struct cursor *c)
{
    for (size_t left = cursor_count(c, 4); left; left--) {
        uint64_t n[3];
        cursor_ulebs(c, n, COUNT_OF(n));
        array_push(&cuts->all,
                   (struct slice_cut){{(uint32_t)n[0], (uint32_t)n[1], (uint32_t)n[2]},
                                      .function = arena_copy(&cuts->arena, cursor_sized(c))});
    }
}

void slice_cuts_free(struct slice_cuts *cuts)
{
    array_free(&cuts->all);
    arena_free(&cuts->arena);
}

static bool precedes(const struct catalog *catalog, size_t row, const struct slice_cut *cut)
{
    const struct remark *remark = selection_at(&catalog->shown, row);
    struct slice_cut own = {remark->place, .function = catalog_string(catalog, remark->function)};
    own.place.file = catalog_file(catalog, remark->place);
    return compare_cuts(&own, cut) < 0;
}

void slice_cuts_apply(const struct slice_cuts *cuts, struct catalog *catalog)
{
    size_t start = 0, count = catalog->shown.count;
    array_push(&catalog->slice_starts, 0);
    for (size_t i = 0; i < cuts->all.count; i++) {
        start +=
            COUNT_BEFORE(count - start, row, precedes(catalog, start + row, &cuts->all.items[i]));
        array_push(&catalog->slice_starts, (uint32_t)start);
    }
    if (catalog->totals.all)
        array_push(&catalog->slice_starts, (uint32_t)count);
}
