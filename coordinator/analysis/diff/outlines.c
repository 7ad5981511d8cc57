#include "coordinator/analysis/diff/outlines.h"

#include "coordinator/analysis/diff/decisions.h"
#include "coordinator/names/demangle.h"
#include "coordinator/names/same_function.h"
#include "proto/base/parallel.h"

// A callee's name tells more than a loop does.
enum { LOOP_WEIGHT = 1, CALL_WEIGHT = 2 };

static const struct round {
    bool outcomes, loops, positions;
    unsigned least_weight;
} rounds[] = {
    {true, true, true, 1},
    {false, true, true, 2},
    {false, false, true, 2}, // loops have remarks only where a function is not inlined away
    {false, true, false, 4}, // lines were added too
};

struct outline {
    uint64_t hash;
    unsigned weight;
};

static void add_spot(struct outline *outline, const struct track *track, const struct spot *spot,
                     const struct round *round)
{
    // On its first line, columns move with the length of the name.
    uint64_t position = (uint64_t)(spot->line - track->start) << 32 |
                        (spot->line == track->start ? 0 : spot->column);
    uint64_t what = 0;
    unsigned weight = 0;
    for (size_t i = 0; i < spot->event_count; i++) {
        const struct event *event = &spot->events[i];
        if (event->subject == SUBJECT_CALLEE && (!i || event[-1].question != event->question)) {
            what += event->question;
            weight = CALL_WEIGHT;
        } else if (event->subject == SUBJECT_LOOP && event->outcome != OUTCOME_REASON &&
                   round->loops && !weight) {
            weight = LOOP_WEIGHT;
        }
    }
    if (!weight)
        return;
    outline->hash = hash_mix(hash_mix(outline->hash, round->outcomes ? spot->signature : what),
                             round->positions ? position : 0);
    outline->weight += weight;
}

// 0 if it is too slight. The function's body is taken to end before the line `end`.
static uint64_t outline_of(const struct track *track, uint32_t end, const struct round *round)
{
    struct outline outline = {.hash = track->file};
    for (size_t i = 0; i < track->spot_count; i++)
        if (track->spots[i].line >= track->start && track->spots[i].line < end)
            add_spot(&outline, track, &track->spots[i], round);
    return outline.weight >= round->least_weight ? outline.hash | 1 : 0;
}

struct outlining {
    const struct share *share;
    struct pairing pairing;
    struct buffer outlines[SIDE_COUNT];
};

static void add_outline(const struct decisions *decisions, const struct track *track,
                        struct buffer *out)
{
    const struct identities *own = decisions->identities;
    uint32_t path = decisions->paths[own->all.items[track->function].home.file];
    uint32_t end = pairing_next_start(decisions->pairing, decisions->side, path, track->start);
    buffer_add_little_endian(out, own->keys.keys.items[track->function], sizeof(uint64_t));
    buffer_add_uleb(out, sort_pair(path, track->start));
    for (size_t i = 0; i < COUNT_OF(rounds); i++)
        buffer_add_uleb(out, outline_of(track, end, &rounds[i]));
    buffer_add_sized(
        out, remark_string(own->table, own->table->rows.items[track->spots->events->row].function));
}

static void outline_side(void *context, size_t side)
{
    struct outlining *work = context;
    const struct identities *own = &work->share->sides[side];
    bool *single = memory_alloc(own->all.count, sizeof *single);
    for (size_t i = 0; i < own->all.count; i++)
        single[i] = !share_is_giant(work->share, own->keys.keys.items[i]) &&
                    identities_find_compiled(&work->share->sides[side_other(side)],
                                             own->keys.keys.items[i]) == NO_PARTNER;
    struct decisions decisions = {own, &work->pairing, .side = side};
    decisions_build(&decisions, single);
    for (size_t i = 0; i < decisions.tracks.count; i++)
        if (decisions.tracks.items[i].start)
            add_outline(&decisions, &decisions.tracks.items[i], &work->outlines[side]);
    decisions_free(&decisions);
    free(single);
}

void share_outline(const struct share *share, struct cursor *brief)
{
    struct outlining work = {.share = share};
    pairing_decode(&work.pairing, brief);
    parallel_for(SIDE_COUNT, share->threads, outline_side, &work);
    depot_store_each(share->depot, PORT_OUTLINES, work.outlines, SIDE_COUNT, NULL);
    pairing_free(&work.pairing);
}

// The coordinator's side.

struct outlined {
    enum side side;
    uint32_t single;
    uint64_t start, outlines[COUNT_OF(rounds)];
    struct bytes name;
};

// Passes over those that have a partner. `answers` must be taken to the end.
static bool next_outlined(struct answers *answers, const struct id_map *keys,
                          const struct matching *singles, struct outlined *found)
{
    for (struct cursor *c = &answers->c; cursor_left(c) || answers_next(answers);) {
        found->side = answers->key ? NEW : OLD;
        uint64_t key = cursor_uint(c, sizeof key);
        found->start = cursor_uleb(c);
        cursor_ulebs(c, found->outlines, COUNT_OF(rounds));
        found->name = cursor_sized(c);
        if (id_map_find(&keys[found->side], key, &found->single) &&
            matching_is_single(singles, found->side, found->single))
            return true;
    }
    return false;
}

// A hash of the readable name without its template arguments, or a return type that they decide.
static uint64_t template_key(struct bytes name)
{
    struct buffer text = {0};
    if (!stable_name_add_without_parameters(&text, name))
        demangle(function_stem(name), &text);
    uint64_t key = 0;
    for (size_t i = 0, depth = 0; i < text.size; i++) {
        char letter = text.data[i];
        depth += letter == '<' && i; // Rust's "<Type>::method" opens with one
        if (!depth)
            key = letter == ' ' ? 0 : hash_mix(key, (uint8_t)letter);
        depth -= letter == '>' && depth;
    }
    buffer_free(&text);
    return key;
}

// Two functions with one outline.
struct lookalike {
    uint32_t single; // the old one
    uint64_t start;
    struct bytes names[SIDE_COUNT];
};

static int compare_lookalikes(const void *left, const void *right, void *context)
{
    (void)context;
    const struct lookalike *a = left, *b = right;
    return a->start != b->start ? number_compare(a->start, b->start)
                                : bytes_compare(a->names[OLD], b->names[OLD]);
}

static void add_renames(struct answers outlines, const struct id_map *keys,
                        const struct matching *alike, struct matching *singles,
                        struct renames *renames)
{
    struct id_map olds = {0};
    ARRAY(struct lookalike) pairs = {0};
    struct arena arena = {0};
    for (struct outlined one; next_outlined(&outlines, keys, singles, &one);) {
        if (matching_is_single(alike, one.side, one.single))
            continue;
        uint32_t old = one.side == OLD ? one.single : alike->partners[NEW][one.single];
        uint32_t id = id_map_add(&olds, old);
        if (id == pairs.count)
            array_push(&pairs, (struct lookalike){old, .names = {BYTES(""), BYTES("")}});
        pairs.items[id].names[one.side] = arena_copy(&arena, one.name);
        pairs.items[id].start += one.side == OLD ? one.start : 0;
    }
    sort_items(pairs.items, pairs.count, sizeof *pairs.items, compare_lookalikes, NULL);
    for (size_t i = 0; i < pairs.count; i++) {
        const struct lookalike *pair = &pairs.items[i];
        // A template's instance for another type has its outline, and is another function.
        if (template_key(pair->names[OLD]) == template_key(pair->names[NEW]))
            continue;
        matching_join(singles, pair->single, alike->partners[OLD][pair->single]);
        renames_add(renames, pair->names);
    }
    id_map_free(&olds);
    array_free(&pairs);
    arena_free(&arena);
}

bool outlines_pair(struct answers outlines, const struct id_map keys[SIDE_COUNT],
                   struct matching *singles, struct renames *renames)
{
    size_t known = renames->rows.count;
    struct matching alike;
    matching_init(&alike, singles->counts[OLD], singles->counts[NEW]);
    for (size_t round = 0; round < COUNT_OF(rounds); round++) {
        struct answers again = outlines;
        for (struct outlined one; next_outlined(&again, keys, singles, &one);)
            if (one.outlines[round])
                matching_offer(&alike, one.side, one.single, one.outlines[round]);
        matching_settle(&alike);
    }
    add_renames(outlines, keys, &alike, singles, renames);
    matching_free(&alike);
    return renames->rows.count > known;
}
