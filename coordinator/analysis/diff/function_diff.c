// Compares the functions of one share.
//
// A loss needs evidence that the code is still there: a miss where there was a success, or, for a
// pass that fails in silence, other passes' remarks at the same spot. Deleted code leaves neither.
#include "coordinator/analysis/diff/share.h"

#include "coordinator/analysis/diff/alignment.h"
#include "coordinator/analysis/diff/changes.h"
#include "proto/base/number.h"
#include "proto/base/parallel.h"

// The tracks of one function.
struct function_pair {
    struct change_writer *writer;
    const bool *damaged;
    bool emitted[SIDE_COUNT];
    const struct track *tracks[SIDE_COUNT];
    size_t counts[SIDE_COUNT];
    // Worked out when a first spot differs.
    bool studied, same_reasons;
    const struct event *stray_reasons[SIDE_COUNT];
};

// Moves the events of `question` from the front of a spot's `rest` into an answer.
static struct answer take_answer(const struct function_pair *pair, enum side side,
                                 const struct spot *spot, size_t *taken, uint64_t question)
{
    const struct remark *rows = pair->writer->decisions[side].identities->table->rows.items;
    struct answer answer = {spot, &spot->events[*taken], .stray_reason = pair->stray_reasons[side]};
    for (; *taken < spot->event_count && spot->events[*taken].question == question; ++*taken) {
        const struct event *event = &spot->events[*taken];
        answer.count++;
        answer.done += event->outcome == OUTCOME_DONE ? rows[event->row].count : 0;
        answer.missed += event->outcome == OUTCOME_MISSED ? rows[event->row].count : 0;
    }
    return answer;
}

static bool spot_does_as_much(const struct spot *spot, const struct event *done)
{
    for (const struct event *event = spot->events; event < spot->events + spot->event_count;
         event++)
        if (event->outcome == OUTCOME_DONE && event->question == done->question &&
            event->ends_scalar_loop >= done->ends_scalar_loop)
            return true;
    return false;
}

// Such as a loop that is now vectorized instead of unrolled, or unrolled away instead of in part.
static bool is_optimized_otherwise(const struct spot *had, const struct spot *has)
{
    for (size_t i = 0; i < has->event_count; i++)
        if (has->events[i].outcome == OUTCOME_DONE && !spot_does_as_much(had, &has->events[i]))
            return true;
    return false;
}

// Whether the side `without` lacks an optimization that the other has. One spot may stand for
// several inlined copies, and a pass may try twice, so it is the counts that tell.
static bool lacks(const struct function_pair *pair, const struct answer *answers, enum side without)
{
    const struct answer *had = &answers[side_other(without)], *has = &answers[without];
    if (has->done >= had->done)
        return false;
    if (has->missed > had->missed)
        return true;
    bool emitted = pair->emitted[without];
    if (has->done || pair->damaged[without])
        return false;
    if (has->missed)
        return has->events->awaits_link && emitted;
    // Where remarks were recorded for chosen passes only, code generation's are the first to go.
    bool complete = emitted || !pair->writer->decisions->pairing->any_emitted[side_other(without)];
    return had->events->fails_silently && complete && had->spot->line &&
           !is_optimized_otherwise(had->spot, has->spot);
}

static bool has_other_reason(const struct answer *answer, const struct answer *other)
{
    for (size_t i = 0; i < answer->count; i++)
        if ((answer->events[i].outcome == OUTCOME_DONE) == (answer->done > 0) &&
            !answer_includes(other, &answer->events[i]))
            return true;
    return false;
}

static bool reason_differs(const struct function_pair *pair, const struct answer *answers)
{
    const struct answer *before = &answers[OLD], *now = &answers[NEW];
    bool both_done = before->done && now->done;
    bool both_missed = !before->done && !now->done && before->missed && now->missed;
    if (pair->same_reasons || (!both_done && !both_missed))
        return false;
    bool dropped = has_other_reason(before, now), added = has_other_reason(now, before);
    // A copy that was added or deleted brings its reasons along.
    bool same_copies = before->done == now->done && before->missed == now->missed &&
                       !pair->damaged[OLD] && !pair->damaged[NEW];
    return same_copies ? dropped || added : dropped && added;
}

// The sum of the reasons does not depend on which loop each was given to.
static uint64_t study_side(struct function_pair *pair, enum side side)
{
    uint64_t sum = 0;
    for (size_t t = 0; t < pair->counts[side]; t++) {
        const struct track *track = &pair->tracks[side][t];
        for (const struct spot *spot = track->spots; spot < track->spots + track->spot_count;
             spot++)
            for (size_t i = 0; i < spot->event_count; i++) {
                const struct event *event = &spot->events[i];
                sum += hash_mix(event->question, event->reason + event->outcome);
                if (event->outcome == OUTCOME_REASON &&
                    (!i || event[-1].question != event->question))
                    pair->stray_reasons[side] = event;
            }
    }
    return sum;
}

static void compare_spots(struct function_pair *pair, const struct spot *before,
                          const struct spot *now)
{
    if (!pair->studied && before->signature != now->signature) {
        pair->studied = true;
        pair->same_reasons = study_side(pair, OLD) == study_side(pair, NEW);
    }
    for (size_t i = 0, j = 0; i < before->event_count || j < now->event_count;) {
        uint64_t question =
            number_min(i < before->event_count ? before->events[i].question : UINT64_MAX,
                       j < now->event_count ? now->events[j].question : UINT64_MAX);
        struct answer answers[SIDE_COUNT] = {take_answer(pair, OLD, before, &i, question),
                                             take_answer(pair, NEW, now, &j, question)};
        if (lacks(pair, answers, NEW))
            changes_add(pair->writer, CHANGE_LOST, answers);
        else if (lacks(pair, answers, OLD))
            changes_add(pair->writer, CHANGE_GAINED, answers);
        else if (before->signature != now->signature && reason_differs(pair, answers))
            changes_add(pair->writer, CHANGE_OF_REASON, answers);
    }
}

static void compare_tracks(struct function_pair *pair, const struct track *before,
                           const struct track *now)
{
    if (tracks_agree(before, now)) {
        for (size_t i = 0; i < before->spot_count; i++)
            compare_spots(pair, &before->spots[i], &now->spots[i]);
        return;
    }
    struct matching spots;
    tracks_align(&spots, before, now);
    for (size_t i = 0; i < before->spot_count; i++)
        if (!matching_is_single(&spots, OLD, i))
            compare_spots(pair, &before->spots[i], &now->spots[spots.partners[OLD][i]]);
    matching_free(&spots);
}

// Tracks pair by file. If one is left over on each side, that code moved to another file.
static void compare_function(struct function_pair *pair)
{
    const struct track *left_over[SIDE_COUNT] = {0};
    size_t at[SIDE_COUNT] = {0}, left_over_counts[SIDE_COUNT] = {0};
    while (at[OLD] < pair->counts[OLD] || at[NEW] < pair->counts[NEW]) {
        uint64_t files[SIDE_COUNT];
        for (enum side side = OLD; side < SIDE_COUNT; side++)
            files[side] =
                at[side] < pair->counts[side] ? pair->tracks[side][at[side]].file : UINT64_MAX;
        enum side behind = files[OLD] < files[NEW] ? OLD : NEW;
        if (files[OLD] == files[NEW]) {
            compare_tracks(pair, &pair->tracks[OLD][at[OLD]++], &pair->tracks[NEW][at[NEW]++]);
            continue;
        }
        if (files[behind] != REMARK_NO_FILE) {
            left_over[behind] = &pair->tracks[behind][at[behind]];
            left_over_counts[behind]++;
        }
        at[behind]++;
    }
    if (left_over_counts[OLD] == 1 && left_over_counts[NEW] == 1 &&
        !left_over[OLD]->start == !left_over[NEW]->start)
        compare_tracks(pair, left_over[OLD], left_over[NEW]);
}

static void compare_functions(const struct share *share, struct change_writer *writer)
{
    const struct decisions *decisions = writer->decisions;
    const struct identities *before = decisions[OLD].identities, *now = decisions[NEW].identities;
    for (uint32_t id = 0; id < before->all.count; id++) {
        uint64_t key = pairing_key(decisions->pairing, OLD, before->keys.keys.items[id]);
        const uint32_t ids[SIDE_COUNT] = {id, identities_find_compiled(now, key)};
        struct function_pair pair = {writer, .damaged = decisions->pairing->damaged};
        for (enum side side = OLD; side < SIDE_COUNT && ids[NEW] != NO_PARTNER; side++) {
            pair.tracks[side] = decisions_of(&decisions[side], ids[side], &pair.counts[side]);
            pair.emitted[side] =
                share->emitted[side] ||
                decisions[side].identities->all.items[ids[side]].uses & FUNCTION_EMITTED;
        }
        if (pair.counts[OLD] && pair.counts[NEW])
            compare_function(&pair);
    }
}

struct arranging {
    const struct share *share;
    struct decisions *decisions;
};

static void arrange_side(void *context, size_t side)
{
    const struct arranging *work = context;
    const struct id_map *keys = &work->share->sides[side].keys;
    bool *wanted = memory_alloc(keys->keys.count, sizeof *wanted);
    for (size_t i = 0; i < keys->keys.count; i++)
        wanted[i] = !share_is_giant(work->share, keys->keys.items[i]);
    decisions_build(&work->decisions[side], wanted);
    free(wanted);
}

void share_compare(const struct share *share, struct cursor *brief)
{
    struct pairing pairing;
    pairing_decode(&pairing, brief);
    struct decisions decisions[SIDE_COUNT] = {{&share->sides[OLD], &pairing, .side = OLD},
                                              {&share->sides[NEW], &pairing, .side = NEW}};
    parallel_for(SIDE_COUNT, share->threads, arrange_side, &(struct arranging){share, decisions});
    struct change_writer writer = {decisions, .depot = share->depot};
    compare_functions(share, &writer);
    changes_finish(&writer);
    decisions_free(&decisions[OLD]);
    decisions_free(&decisions[NEW]);
    pairing_free(&pairing);
}
