// Cuts each giant (share.h) into *windows*: some of its old lines, and the new lines that became of
// them. Lines move, so a cut is made where a few in a row ask the same questions in both builds.
#include "coordinator/analysis/diff/share.h"

#include "coordinator/analysis/diff/pairing.h"
#include "proto/base/sort.h"
#include "proto/model/remarks/remark_extract.h"

enum {
    WINDOW_ROWS = 1 << 15,
    LINES_THAT_AGREE = 8,
    PROBES = 16,
    ROW_BITS = 12, // of a line's id, below a hash of its questions
    MOST_ROWS = (1 << ROW_BITS) - 1,
};

// Those that have events. The key is the place; once it is cut, the id is the line's window.
struct lines {
    struct sort_entry *items;
    size_t count, capacity;
};

struct cutting {
    const struct share *share;
    struct pairing pairing;
    uint32_t window_count; // of all giants so far

    uint64_t giant;
    struct lines lines[SIDE_COUNT];
    bool emitted[SIDE_COUNT];
    enum side side; // that is being read
};

// Files go by the number that both builds share.
static uint64_t place_of(const struct cutting *work, const struct remark_table *table,
                         const struct remark *row)
{
    uint32_t path = NO_PARTNER;
    if (!remark_is_located(row) || !work->pairing.paths[side_other(work->side)].keys.count)
        return UINT64_MAX;
    id_map_find(&work->pairing.paths[work->side], hash_bytes(remark_string(table, row->place.file)),
                &path);
    return sort_pair(matching_common_number(&work->pairing.files, work->side, path),
                     row->place.line);
}

static bool is_event(const struct cutting *work, const struct identities *part,
                     const struct remark *row)
{
    return identities_key(part, row->function) == work->giant &&
           identities_use_of(part, row) == FUNCTION_OPTIMIZED;
}

static void add_line(struct lines *lines, struct sort_entry line)
{
    struct sort_entry *last = lines->count ? array_last(lines) : NULL;
    if (!last || last->key != line.key)
        array_push(lines, line);
    else
        last->id =
            (uint32_t)((number_max(last->id, line.id) & ~MOST_ROWS) |
                       number_min((last->id & MOST_ROWS) + (line.id & MOST_ROWS), MOST_ROWS));
}

static void list_lines(void *context, const struct identities *part)
{
    struct cutting *work = context;
    const struct remark_table *table = part->table;
    uint32_t own = identities_find_compiled(part, work->giant);
    work->emitted[work->side] |= own != NO_PARTNER && part->all.items[own].uses & FUNCTION_EMITTED;
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct remark *row = &table->rows.items[i];
        if (!is_event(work, part, row))
            continue;
        const struct remark_argument *callee = identities_callee(part, row);
        uint64_t place = place_of(work, table, row),
                 subject =
                     callee ? identities_key(part, callee->value)
                            : hash_bytes(remark_string(table, remark_topic_of(table, row)->pass));
        uint32_t hash = (uint32_t)hash_mix(subject, place >> 32);
        add_line(&work->lines[work->side], (struct sort_entry){place, hash << ROW_BITS | 1});
    }
}

static void gather_lines(struct cutting *work)
{
    struct lines *lines = &work->lines[work->side];
    share_each_part(work->share, work->side, list_lines, work);
    sort_by_key(lines->items, lines->count);
    size_t count = lines->count;
    lines->count = 0;
    for (size_t i = 0; i < count; i++)
        add_line(lines, lines->items[i]);
}

// The line that follows so many rows from `first` on, or else the end.
static size_t skip_rows(const struct lines *lines, size_t first, uint64_t rows)
{
    for (uint64_t skipped = 0; first < lines->count && skipped < rows; first++)
        skipped += lines->items[first].id & MOST_ROWS;
    return first;
}

static bool lines_agree(const struct lines *own, size_t at, const struct lines *other, size_t there)
{
    for (size_t i = 0; i < LINES_THAT_AGREE; i++)
        if (at + i >= own->count || there + i >= other->count ||
            (own->items[at + i].id ^ other->items[there + i].id) >> ROW_BITS)
            return false;
    return true;
}

// Seeks the place of one of `side`'s lines on the other side, the nearest first. `cut` has where
// the window starts, and gets where it ends.
static bool find_cut(const struct lines *lines, enum side side, size_t at, size_t cut[SIDE_COUNT])
{
    const struct lines *own = &lines[side], *other = &lines[side_other(side)];
    size_t first = cut[side_other(side)], expected = first + (at - cut[side]);
    for (size_t step = 0;
         at < own->count && (expected + step < other->count || step <= expected - first); step++) {
        size_t there = expected + step;
        if (!lines_agree(own, at, other, there) &&
            (step > expected - first || !lines_agree(own, at, other, there = expected - step)))
            continue;
        cut[side] = at;
        cut[side_other(side)] = there;
        return true;
    }
    return false;
}

static void advance_cut(const struct lines *lines, uint64_t rows, size_t cut[SIDE_COUNT])
{
    size_t plain[SIDE_COUNT];
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        plain[side] = skip_rows(&lines[side], cut[side], rows);
    for (size_t probe = 0; probe < PROBES; probe++)
        for (enum side side = OLD; side < SIDE_COUNT; side++)
            if (find_cut(lines, side, skip_rows(&lines[side], plain[side], probe * rows / PROBES),
                         cut))
                return;
    memcpy(cut, plain, sizeof plain);
}

// Of a long run of lines that the other side lacks, only the ends can have partners there.
static void assign(struct lines *lines, size_t first, size_t end, uint64_t rows, uint32_t window)
{
    size_t head = skip_rows(lines, first, 2 * rows), tail = end;
    for (uint64_t kept = 0; tail > first && kept < 2 * rows; tail--)
        kept += lines->items[tail - 1].id & MOST_ROWS;
    for (size_t i = first; i < end; i++)
        lines->items[i].id = i < head || i >= tail ? window : EXTRACT_NO_PIECE;
}

static uint32_t cut_lines(struct lines *lines, uint64_t rows)
{
    uint32_t count = 0;
    for (size_t cut[SIDE_COUNT] = {0}; cut[OLD] < lines[OLD].count || cut[NEW] < lines[NEW].count;
         count++) {
        const size_t first[SIDE_COUNT] = {cut[OLD], cut[NEW]};
        advance_cut(lines, rows, cut);
        for (enum side side = OLD; side < SIDE_COUNT; side++)
            assign(&lines[side], first[side], cut[side], rows, count);
    }
    return count;
}

// With all that enriching has found out, since a window is enriched by itself.
static void store_windows(void *context, const struct identities *part)
{
    const struct cutting *work = context;
    const struct lines *lines = &work->lines[work->side];
    struct remark_table events = *part->table;
    memset(&events.rows, 0, sizeof events.rows);
    ARRAY(uint32_t) windows = {0};
    uint32_t count = 0;
    for (size_t i = 0; i < part->table->rows.count; i++) {
        const struct remark *row = &part->table->rows.items[i];
        if (!is_event(work, part, row))
            continue;
        uint64_t place = place_of(work, part->table, row);
        array_push(
            &windows,
            lines->items[COUNT_BEFORE(lines->count - 1, at, lines->items[at].key < place)].id);
        count = (uint32_t)number_max(count, (uint32_t)(*array_last(&windows) + 1));
        array_push(&events.rows, *row);
        array_last(&events.rows)->hotness = remark_hotness(part->table, row);
        array_last(&events.rows)->hotness_source = remark_hotness_source(part->table, row);
    }
    struct buffer *pieces = memory_zeroed(count, sizeof *pieces);
    remark_extract_pieces(&events, windows.items, pieces);
    const struct depot *depot = work->share->depot;
    for (uint32_t i = 0; i < count; buffer_free(&pieces[i++]))
        if (pieces[i].size)
            depot->store(depot, PORT_WINDOW,
                         window_key((struct window_piece){work->window_count + i, work->side,
                                                          work->emitted[work->side]}),
                         buffer_bytes(&pieces[i]));
    free(pieces);
    array_free(&windows);
    array_free(&events.rows);
}

void share_cut_windows(const struct share *share, struct cursor *brief)
{
    struct cutting work = {.share = share};
    pairing_decode(&work.pairing, brief);
    for (size_t i = 0; i < share->giants.keys.count; i++) {
        work.giant = share->giants.keys.items[i];
        for (work.side = OLD; work.side < SIDE_COUNT; work.side++) {
            work.emitted[work.side] = false;
            gather_lines(&work);
        }
        uint32_t count = work.lines[OLD].count && work.lines[NEW].count
                             ? cut_lines(work.lines, WINDOW_ROWS / share->grain)
                             : 0;
        for (work.side = OLD; work.side < SIDE_COUNT; work.side++) {
            if (count)
                share_each_part(share, work.side, store_windows, &work);
            array_free(&work.lines[work.side]);
        }
        work.window_count += count;
    }
    pairing_free(&work.pairing);
}
