// The two tracks are aligned as a text diff aligns lines, by the heaviest chain of pairs in order.
// A pair weighs more for each sign that it is the same code: the same decisions, the same column,
// and the same distance from the pair before it.
#include "coordinator/analysis/diff/alignment.h"

#include "proto/base/number.h"
#include "proto/base/sort.h"

// Equal decisions outweigh an equal position, so that deleting a loop does not turn the next one
// into its changed self. Two pairs in position outweigh one equal pair, so that a swap is seen.
enum {
    WEIGHT_ANY = 2,
    WEIGHT_SAME_DECISIONS = 8,
    WEIGHT_SAME_QUESTIONS = 3,
    WEIGHT_SOME_QUESTIONS = 2,
    WEIGHT_SAME_COLUMN = 2,
    WEIGHT_IN_STEP = 3,
};

enum { MOST_CELLS = 1 << 16 };

struct aligner {
    const struct track *tracks[SIDE_COUNT];
    struct matching *pairs;
};

struct window {
    uint32_t first[SIDE_COUNT], end[SIDE_COUNT];
};

// How far the last pair moved. Differences wrap round, which keeps them comparable.
struct drift {
    uint32_t lines, columns;
};

struct chain {
    uint32_t weight;
    uint32_t last; // the cell of its last pair, or 0
};

bool tracks_agree(const struct track *old_track, const struct track *new_track)
{
    if (old_track->spot_count != new_track->spot_count)
        return false;
    for (size_t i = 0; i < old_track->spot_count; i++)
        if (old_track->spots[i].signature != new_track->spots[i].signature)
            return false;
    return true;
}

static const struct spot *spot_of(const struct aligner *aligner, enum side side, size_t index)
{
    return &aligner->tracks[side]->spots[index];
}

static struct drift drift_of(const struct aligner *aligner, size_t old_index, size_t new_index)
{
    const struct spot *a = spot_of(aligner, OLD, old_index), *b = spot_of(aligner, NEW, new_index);
    return (struct drift){b->line - a->line, b->column - a->column};
}

static struct drift drift_of_start(const struct aligner *aligner)
{
    uint32_t old_start = aligner->tracks[OLD]->start, new_start = aligner->tracks[NEW]->start;
    return (struct drift){old_start && new_start ? new_start - old_start : 0, 0};
}

// A bit for the subject of each question that both spots ask.
static unsigned shared_subjects(const struct spot *a, const struct spot *b)
{
    unsigned subjects = 0;
    for (size_t i = 0, j = 0; i < a->event_count && j < b->event_count;) {
        int order = number_compare(a->events[i].question, b->events[j].question);
        if (!order)
            subjects |= 1U << a->events[i].subject;
        i += order <= 0;
        j += order >= 0;
    }
    return subjects;
}

// 0 if the two cannot be the same code. A new indentation moves each depth by another amount.
static uint32_t weigh(const struct spot *a, const struct spot *b, struct drift drift,
                      bool may_be_reindented)
{
    bool in_step = b->line - a->line == drift.lines;
    bool same_column = a->column == b->column || b->column - a->column == drift.columns;
    uint32_t weight = WEIGHT_ANY + in_step * WEIGHT_IN_STEP + same_column * WEIGHT_SAME_COLUMN;
    if (a->signature == b->signature)
        return weight + WEIGHT_SAME_DECISIONS;
    unsigned subjects = shared_subjects(a, b);
    if (!subjects)
        return in_step && same_column ? weight : 0;
    // A callee's name identifies a call, and loops are few. Loads are many and all alike.
    bool distinctive = subjects & (1U << SUBJECT_CALLEE | 1U << SUBJECT_LOOP);
    bool reindented = may_be_reindented && drift.columns &&
                      (a->shape == b->shape || subjects & 1U << SUBJECT_INSTRUCTION);
    if (!distinctive && !same_column && !reindented)
        return 0;
    return weight + (a->shape == b->shape ? WEIGHT_SAME_QUESTIONS : WEIGHT_SOME_QUESTIONS);
}

static void align_exactly(const struct aligner *aligner, struct window window)
{
    // Row and column 0 stand for no spot at all.
    uint32_t rows = window.end[OLD] - window.first[OLD] + 1;
    uint32_t width = window.end[NEW] - window.first[NEW] + 1;
    uint32_t old_base = window.first[OLD] - 1, new_base = window.first[NEW] - 1;
    struct drift entry = window.first[OLD] && window.first[NEW]
                             ? drift_of(aligner, old_base, new_base)
                             : drift_of_start(aligner);
    struct chain *cells = memory_zeroed((size_t)rows * width, sizeof *cells);
    for (uint32_t i = 1; i < rows; i++) {
        for (uint32_t j = 1, at = i * width + 1; j < width; j++, at++) {
            struct chain before = cells[at - width - 1];
            struct drift drift = before.last ? drift_of(aligner, old_base + before.last / width,
                                                        new_base + before.last % width)
                                             : entry;
            uint32_t weight = weigh(spot_of(aligner, OLD, old_base + i),
                                    spot_of(aligner, NEW, new_base + j), drift, true);
            cells[at] =
                cells[at - 1].weight > cells[at - width].weight ? cells[at - 1] : cells[at - width];
            if (weight && before.weight + weight > cells[at].weight)
                cells[at] = (struct chain){before.weight + weight, at};
        }
    }
    for (uint32_t at = cells[rows * width - 1].last; at; at = cells[at - width - 1].last)
        matching_join(aligner->pairs, old_base + at / width, new_base + at % width);
    free(cells);
}

static uint64_t twin_key(const struct spot *spot)
{
    return hash_mix(spot->signature, spot->column);
}

static bool are_twins(const struct aligner *aligner, size_t old_index, size_t new_index)
{
    return twin_key(spot_of(aligner, OLD, old_index)) == twin_key(spot_of(aligner, NEW, new_index));
}

static uint64_t cell_count(struct window window)
{
    return (uint64_t)(window.end[OLD] - window.first[OLD]) * (window.end[NEW] - window.first[NEW]);
}

// A window that is too large loses its equal ends, and is then cut into even pieces.
static void align_window(const struct aligner *aligner, struct window window)
{
    while (cell_count(window) > MOST_CELLS &&
           are_twins(aligner, window.first[OLD], window.first[NEW]))
        matching_join(aligner->pairs, window.first[OLD]++, window.first[NEW]++);
    while (cell_count(window) > MOST_CELLS &&
           are_twins(aligner, window.end[OLD] - 1, window.end[NEW] - 1))
        matching_join(aligner->pairs, --window.end[OLD], --window.end[NEW]);
    if (!cell_count(window))
        return;
    uint64_t pieces = 1;
    while (cell_count(window) / pieces / pieces > MOST_CELLS)
        pieces++;
    for (uint64_t i = 0; i < pieces; i++) {
        struct window piece;
        for (enum side side = OLD; side < SIDE_COUNT; side++) {
            uint64_t size = window.end[side] - window.first[side];
            piece.first[side] = window.first[side] + (uint32_t)(size * i / pieces);
            piece.end[side] = window.first[side] + (uint32_t)(size * (i + 1) / pieces);
        }
        align_exactly(aligner, piece);
    }
}

// Joins the longest chain, in order on both sides, of the spots that are each other's only twin.
static void join_landmarks(const struct aligner *aligner)
{
    struct matching unique;
    matching_init(&unique, aligner->pairs->counts[OLD], aligner->pairs->counts[NEW]);
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < unique.counts[side]; i++)
            matching_offer(&unique, side, i, twin_key(spot_of(aligner, side, i)));
    matching_settle(&unique);

    const uint32_t *partners = unique.partners[OLD];
    uint32_t *ends = memory_alloc(unique.counts[OLD], sizeof *ends); // by a chain's length - 1
    uint32_t *previous = memory_alloc(unique.counts[OLD], sizeof *previous);
    size_t longest = 0;
    for (uint32_t i = 0; i < unique.counts[OLD]; i++) {
        if (partners[i] == NO_PARTNER)
            continue;
        size_t low = COUNT_BEFORE(longest, k, partners[ends[k]] < partners[i]);
        previous[i] = low ? ends[low - 1] : NO_PARTNER;
        ends[low] = i;
        longest += low == longest;
    }
    for (uint32_t i = longest ? ends[longest - 1] : NO_PARTNER; i != NO_PARTNER; i = previous[i])
        matching_join(aligner->pairs, i, partners[i]);
    free(ends);
    free(previous);
    matching_free(&unique);
}

static void align_in_order(const struct aligner *aligner)
{
    const struct matching *pairs = aligner->pairs;
    struct window whole = {.end = {pairs->counts[OLD], pairs->counts[NEW]}}, gap = {0};
    if (cell_count(whole) > MOST_CELLS)
        join_landmarks(aligner);
    for (uint32_t i = 0; i <= whole.end[OLD]; i++) {
        if (i < whole.end[OLD] && matching_is_single(pairs, OLD, i))
            continue;
        gap.end[OLD] = i;
        gap.end[NEW] = i < whole.end[OLD] ? pairs->partners[OLD][i] : whole.end[NEW];
        align_window(aligner, gap);
        gap = (struct window){.first = {gap.end[OLD] + 1, gap.end[NEW] + 1}};
    }
}

static bool most_columns_moved(const struct aligner *aligner)
{
    const struct matching *pairs = aligner->pairs;
    size_t paired = 0, moved = 0;
    for (uint32_t i = 0; i < pairs->counts[OLD]; i++) {
        if (matching_is_single(pairs, OLD, i))
            continue;
        paired++;
        moved += drift_of(aligner, i, pairs->partners[OLD][i]).columns != 0;
    }
    return 2 * moved > paired;
}

// Only the finished alignment shows whether the function was indented anew. If not, one edited line
// must not let the next load pair with any other.
static void part_unless_reindented(const struct aligner *aligner)
{
    if (most_columns_moved(aligner))
        return;
    struct matching *pairs = aligner->pairs;
    struct drift before = drift_of_start(aligner);
    for (uint32_t i = 0; i < pairs->counts[OLD]; i++) {
        uint32_t partner = pairs->partners[OLD][i];
        if (partner == NO_PARTNER)
            continue;
        if (weigh(spot_of(aligner, OLD, i), spot_of(aligner, NEW, partner), before, false))
            before = drift_of(aligner, i, partner);
        else
            pairs->partners[OLD][i] = pairs->partners[NEW][partner] = NO_PARTNER;
    }
}

static bool is_unchanged(const struct aligner *aligner, enum side side, size_t index)
{
    uint32_t partner = aligner->pairs->partners[side][index];
    return partner != NO_PARTNER && spot_of(aligner, side, index)->signature ==
                                        spot_of(aligner, side_other(side), partner)->signature;
}

// By spot: whether the other side has an exact twin to spare. The caller frees both arrays.
static void find_twins(const struct aligner *aligner, bool *has_twin[SIDE_COUNT])
{
    struct id_map keys[SIDE_COUNT] = {0};
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < aligner->pairs->counts[side]; i++)
            if (!is_unchanged(aligner, side, i))
                id_map_add(&keys[side], twin_key(spot_of(aligner, side, i)));
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        has_twin[side] = memory_zeroed(aligner->pairs->counts[side], sizeof(bool));
        for (uint32_t i = 0, id; i < aligner->pairs->counts[side]; i++)
            has_twin[side][i] =
                !is_unchanged(aligner, side, i) &&
                id_map_find(&keys[side_other(side)], twin_key(spot_of(aligner, side, i)), &id);
    }
    id_map_free(&keys[OLD]);
    id_map_free(&keys[NEW]);
}

// A differing pair is better explained as code that moved if one of them has a twin elsewhere;
// unless it lies in the function's own body, exactly where it lay before.
static void part_moved_code(const struct aligner *aligner, bool *const has_twin[SIDE_COUNT])
{
    struct matching *pairs = aligner->pairs;
    uint32_t start = aligner->tracks[OLD]->start;
    bool in_body = false;
    struct drift before = {0};
    for (uint32_t i = 0; i < pairs->counts[OLD]; i++) {
        if (!in_body && start && spot_of(aligner, OLD, i)->line >= start) {
            in_body = true;
            before = drift_of_start(aligner);
        }
        uint32_t partner = pairs->partners[OLD][i];
        if (partner == NO_PARTNER)
            continue;
        struct drift drift = drift_of(aligner, i, partner);
        bool in_place = in_body && drift.lines == before.lines && !drift.columns;
        if (!in_place && (has_twin[OLD][i] || has_twin[NEW][partner]))
            pairs->partners[OLD][i] = pairs->partners[NEW][partner] = NO_PARTNER;
        else
            before = drift;
    }
}

static bool is_loose_call(const struct aligner *aligner, enum side side, size_t index)
{
    const struct spot *spot = spot_of(aligner, side, index);
    uint32_t partner = aligner->pairs->partners[side][index];
    return shared_subjects(spot, spot) & 1U << SUBJECT_CALLEE &&
           (partner == NO_PARTNER ||
            !shared_subjects(spot, spot_of(aligner, side_other(side), partner)));
}

// A call that moved past other code is still known by its callee, whatever has taken its place.
static void pair_moved_calls(const struct aligner *aligner, bool *const has_twin[SIDE_COUNT])
{
    struct matching calls, *pairs = aligner->pairs;
    matching_init(&calls, pairs->counts[OLD], pairs->counts[NEW]);
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < pairs->counts[side]; i++)
            if (!has_twin[side][i] && is_loose_call(aligner, side, i))
                matching_offer(&calls, side, i, spot_of(aligner, side, i)->shape);
    matching_settle(&calls);
    for (uint32_t i = 0; i < pairs->counts[OLD]; i++) {
        const uint32_t call[SIDE_COUNT] = {i, calls.partners[OLD][i]};
        if (call[NEW] == NO_PARTNER)
            continue;
        for (enum side side = OLD; side < SIDE_COUNT; side++)
            if (!matching_is_single(pairs, side, call[side]))
                pairs->partners[side_other(side)][pairs->partners[side][call[side]]] = NO_PARTNER;
        matching_join(pairs, call[OLD], call[NEW]);
    }
    matching_free(&calls);
}

void tracks_align(struct matching *spots, const struct track *old_track,
                  const struct track *new_track)
{
    struct aligner aligner = {{old_track, new_track}, spots};
    matching_init(spots, old_track->spot_count, new_track->spot_count);
    align_in_order(&aligner);
    part_unless_reindented(&aligner);
    bool *has_twin[SIDE_COUNT];
    find_twins(&aligner, has_twin);
    part_moved_code(&aligner, has_twin);
    pair_moved_calls(&aligner, has_twin);
    free(has_twin[OLD]);
    free(has_twin[NEW]);
}
