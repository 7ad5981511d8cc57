// A loss needs evidence that the code is still there: a miss where there was a success, or, for a
// pass that fails in silence, other passes' remarks at the same spot. Deleted code leaves neither.
#include "coordinator/analysis/diff/remark_diff.h"

#include "coordinator/analysis/diff/alignment.h"
#include "coordinator/analysis/diff/changes.h"
#include "proto/base/number.h"
#include "proto/base/parallel.h"

// The tracks of one function.
struct function_pair {
    struct remark_diff *diff;
    const bool *damaged;
    uint32_t function;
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
    const struct remark *rows = pair->diff->identities.sides[side].table->rows.items;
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
    const struct decisions *decisions = pair->diff->decisions;
    bool emitted = decisions[without].emitted[pair->function];
    if (has->done || pair->damaged[without])
        return false;
    if (has->missed)
        return has->events->awaits_link && emitted;
    // Where remarks were recorded for chosen passes only, code generation's are the first to go.
    bool complete = emitted || !decisions[side_other(without)].any_emitted;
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
            changes_add(pair->diff, CHANGE_LOST, answers);
        else if (lacks(pair, answers, OLD))
            changes_add(pair->diff, CHANGE_GAINED, answers);
        else if (before->signature != now->signature && reason_differs(pair, answers))
            changes_add(pair->diff, CHANGE_OF_REASON, answers);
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

static void compare_functions(struct remark_diff *diff, const bool *damaged)
{
    size_t at[SIDE_COUNT] = {0};
    for (uint32_t function = 0; function < diff->identities.function_count; function++) {
        struct function_pair pair = {diff, damaged, .function = function};
        for (enum side side = OLD; side < SIDE_COUNT; side++) {
            const struct decisions *own = &diff->decisions[side];
            for (; at[side] < own->tracks.count && own->tracks.items[at[side]].function == function;
                 at[side]++)
                if (!pair.counts[side]++)
                    pair.tracks[side] = &own->tracks.items[at[side]];
        }
        if (pair.counts[OLD] && pair.counts[NEW])
            compare_function(&pair);
    }
}

static void arrange_side(void *context, size_t side)
{
    struct remark_diff *diff = context;
    decisions_build(&diff->decisions[side], diff->identities.function_count);
}

static void arrange(struct remark_diff *diff, const struct remark_table *old_table,
                    const struct remark_table *new_table, unsigned threads)
{
    identities_build(&diff->identities, old_table, new_table, &diff->renames, threads);
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        diff->decisions[side] = (struct decisions){
            &diff->identities.sides[side],
            .placeless = !interner_count(&diff->identities.paths[side_other(side)])};
    parallel_for(SIDE_COUNT, threads, arrange_side, diff);
}

static void free_arrangement(struct remark_diff *diff)
{
    decisions_free(&diff->decisions[OLD]);
    decisions_free(&diff->decisions[NEW]);
    identities_free(&diff->identities);
}

static void find_hottest(struct remark_diff *diff, const struct remark_table *table)
{
    for (size_t i = 0; i < table->rows.count; i++)
        diff->hottest = number_max(diff->hottest, remark_hotness(table, &table->rows.items[i]));
    diff->has_hotness = diff->hottest > 0;
}

void remark_diff_build(struct remark_diff *diff, const struct dataset *const datasets[SIDE_COUNT],
                       unsigned threads)
{
    const struct remark_table *old_table = datasets[OLD]->tables[TABLE_REMARKS],
                              *new_table = datasets[NEW]->tables[TABLE_REMARKS];
    // A damaged side may lack any remark, so nothing is read from its silence.
    bool damaged[SIDE_COUNT];
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        damaged[side] = problem_table_damaged(datasets[side]->tables[TABLE_PROBLEMS]) > 0;
    *diff = (struct remark_diff){.compared = old_table->rows.count && new_table->rows.count};
    find_hottest(diff, old_table);
    find_hottest(diff, new_table);
    arrange(diff, old_table, new_table, threads);
    // A second look finds the callers of the functions that the first matched.
    for (int look = 0; look < 2 && renames_find(&diff->renames, diff->decisions); look++) {
        free_arrangement(diff);
        arrange(diff, old_table, new_table, threads);
    }
    compare_functions(diff, damaged);
    for (enum change_kind kind = CHANGE_LOST; kind < CHANGE_KIND_COUNT; kind++)
        changes_group(diff, kind);
}

void remark_diff_free(struct remark_diff *diff)
{
    for (enum change_kind kind = CHANGE_LOST; kind < CHANGE_KIND_COUNT; kind++) {
        for (size_t i = 0; i < diff->lists[kind].causes.count; i++)
            array_free(&diff->lists[kind].causes.items[i].commits);
        array_free(&diff->lists[kind].changes);
        array_free(&diff->lists[kind].causes);
    }
    free_arrangement(diff);
    renames_free(&diff->renames);
    arena_free(&diff->arena);
}
