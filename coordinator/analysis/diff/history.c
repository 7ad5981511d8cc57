#include "coordinator/analysis/diff/history.h"

#include "coordinator/analysis/diff/first_seen.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

#define REGAINED "regained"

// A place that is still lost.
struct open_place {
    struct decision_key key;
    size_t loss;
    bool is_call, renamed;
};

// How often each decision is in a list. Decisions of one function and subject stand for one
// another.
struct tally {
    struct id_map identities;
    ARRAY(size_t) counts;
    size_t total;
    const struct id_map *except; // functions whose changes do not count, or NULL
};

static void tally_add(struct tally *tally, struct decision_key key)
{
    uint32_t id = id_map_add(&tally->identities, decision_identity(key));
    if (id == tally->counts.count)
        array_push(&tally->counts, 0);
    tally->counts.items[id]++;
    tally->total++;
}

static void tally_change(void *context, struct change *change)
{
    struct tally *tally = context;
    if (!tally->except || !id_map_find(tally->except, change->key.function, &(uint32_t){0}))
        tally_add(tally, change->key);
}

static bool tally_take(struct tally *tally, struct decision_key key)
{
    uint32_t id;
    if (!tally->counts.count || !id_map_find(&tally->identities, decision_identity(key), &id) ||
        !tally->counts.items[id])
        return false;
    tally->counts.items[id]--;
    return true;
}

static void tally_free(struct tally *tally)
{
    id_map_free(&tally->identities);
    array_free(&tally->counts);
}

static void close_place(struct history *history, const struct open_place *place,
                        const char *because)
{
    struct past_loss *loss = &history->losses.items[place->loss];
    if (--loss->outstanding)
        return;
    loss->closed = history->nights.count - 1;
    loss->closed_because = because;
}

static struct commit_list copy_commits(struct arena *arena, const struct commit_list *commits)
{
    struct commit_list copy = {arena_alloc(arena, commits->count + 1, sizeof(struct commit)),
                               commits->count, 0};
    for (size_t i = 0; i < commits->count; i++)
        copy.items[i] = (struct commit){arena_copy(arena, commits->items[i].id),
                                        arena_copy(arena, commits->items[i].subject)};
    return copy;
}

static void add_loss(struct history *history, const struct change_cause *cause,
                     const struct change *first, size_t base)
{
    struct arena *arena = &history->arena;
    array_push(&history->losses, (struct past_loss){
                                     .title = arena_copy(arena, cause->title),
                                     .reason = arena_copy(arena, first->reason),
                                     .pass = arena_copy(arena, first->pass),
                                     .callee = arena_copy(arena, first->callee),
                                     .function = arena_copy(arena, first->function),
                                     .file = arena_copy(arena, first->sides[NEW].file),
                                     .line = first->sides[NEW].line,
                                     .night = history->nights.count - 1,
                                     .base = base,
                                     .rank = cause->rank + 1,
                                     .closed = NEVER,
                                     .commits = copy_commits(arena, &cause->commits),
                                 });
    struct night *night = array_last(&history->nights);
    if (!night->worst_loss)
        night->worst_loss = array_last(&history->losses)->title.data;
}

// All but those of the functions in `replaced`, and those that `known` has.
static void add_losses(struct history *history, const struct change_list *lost, size_t base,
                       const struct id_map *replaced, struct tally *known)
{
    for (struct cause_walk walk = causes_of(lost, SIZE_MAX); causes_next(&walk);) {
        size_t index = history->losses.count;
        for (const struct change *change; (change = changes_next(&walk));) {
            uint32_t id;
            if (id_map_find(replaced, change->key.function, &id) || tally_take(known, change->key))
                continue;
            if (history->losses.count == index)
                add_loss(history, &walk.cause, change, base);
            struct past_loss *loss = array_last(&history->losses);
            loss->outstanding = ++loss->count;
            loss->hotness = number_add(loss->hotness, change->hotness);
            array_push(&history->places,
                       (struct open_place){change->key, index, .is_call = change->callee.size});
            array_last(&history->nights)->changes[CHANGE_LOST]++;
        }
    }
    array_last(&history->nights)->outstanding = history->places.count;
}

static void follow_renames(struct history *history, const struct renames *renames,
                           const struct id_map *replaced)
{
    for (size_t i = 0; i < history->places.count; i++) {
        struct open_place *place = &history->places.items[i];
        struct decision_key key = {renames_apply(renames, place->key.function),
                                   renames_apply(renames, place->key.subject)};
        uint32_t id;
        if (decision_identity(key) == decision_identity(place->key) ||
            id_map_find(replaced, key.function, &id))
            continue;
        place->key = key;
        place->renamed = true;
    }
}

// The newest go first.
static void close_regained(struct history *history, const struct remark_diff *diff,
                           const struct id_map *replaced)
{
    struct tally gains = {.except = replaced};
    remark_diff_each(diff, CHANGE_GAINED, tally_change, &gains);
    struct open_place *places = history->places.items;
    size_t first_kept = history->places.count;
    for (size_t i = history->places.count; i--;) {
        if (tally_take(&gains, places[i].key))
            close_place(history, &places[i], REGAINED);
        else
            places[--first_kept] = places[i];
    }
    history->places.count -= first_kept;
    if (first_kept)
        memmove(places, places + first_kept, history->places.count * sizeof *places);
    tally_free(&gains);
}

static struct night night_of(struct history *history, const struct comparison *step)
{
    const struct change_list *lists = step->remarks.lists;
    struct night night = {
        .label = arena_printf(&history->arena, "%s", step->builds[NEW].label),
        .commit = arena_copy(&history->arena, checkout_commit(&step->builds[NEW].checkout)),
        .changes = {[CHANGE_GAINED] = lists[CHANGE_GAINED].count,
                    [CHANGE_OF_REASON] = lists[CHANGE_OF_REASON].count},
    };
    for (size_t i = 0; i < step->gaps.rows.count; i++) {
        const struct gap *gap = &step->gaps.rows.items[i];
        night.incomplete |= gap_is_open(gap) && gap->side == NEW;
    }
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        const struct metric_change *change = &step->metrics.metrics[metric];
        bool of_step = metric == METRIC_OVERLAP;
        night.known[metric] = change->has_total && change->present[NEW] &&
                              (!of_step || (history->nights.count && change->present[OLD]));
        night.totals[metric] = change->totals[NEW];
    }
    return night;
}

void history_add_night(struct history *history, const struct comparison *step,
                       const struct last_seen *after, unsigned threads)
{
    const struct id_map *replaced = after ? &after->replaced : &(struct id_map){0};
    struct night night = night_of(history, step);
    array_push(&history->nights, night);
    first_seen_extend(&history->first_seen, &history->known, step, threads);
    follow_renames(history, &step->remarks.partners.renames, replaced);
    close_regained(history, &step->remarks, replaced);
    add_losses(history, &step->remarks.lists[CHANGE_LOST], history->nights.count - 2, replaced,
               &(struct tally){0});
}

static bool was_deleted(const struct gaps *gaps, struct bytes file)
{
    for (size_t i = 0; i < gaps->rows.count; i++)
        if (gaps->rows.items[i].kind == GAP_DELETED && bytes_equal(gaps->rows.items[i].path, file))
            return true;
    return false;
}

// `names` has the stable names that the state after the night still uses.
static const char *why_closed(const struct history *history, const struct open_place *place,
                              const struct gaps *gaps, const struct id_map *names)
{
    const struct past_loss *loss = &history->losses.items[place->loss];
    uint32_t id;
    if (loss->night + 1 == history->nights.count)
        return "the first night did not have it either";
    if (was_deleted(gaps, loss->file))
        return "its file was deleted";
    if (!id_map_find(names, place->key.function, &id))
        return "its function was deleted or renamed";
    if (place->is_call && !id_map_find(names, place->key.subject, &id))
        return "its callee was renamed, or is no longer called";
    return place->renamed ? "after a rename it can no longer be matched with the first night"
                          : "its code was deleted or rewritten";
}

bool history_settle(struct history *history, const struct comparison *step,
                    const struct remark_diff *direct)
{
    struct tally still_lost = {0};
    struct id_map names = {0};
    remark_diff_each(direct, CHANGE_LOST, tally_change, &still_lost);
    size_t kept = 0;
    for (size_t i = 0; i < history->places.count; i++) {
        const struct open_place *place = &history->places.items[i];
        if (tally_take(&still_lost, place->key)) {
            history->places.items[kept++] = *place;
            continue;
        }
        if (!names.keys.count)
            roster_add_keys(&direct->roster, FUNCTION_COMPILED | FUNCTION_CALLED, &names);
        close_place(history, place, why_closed(history, place, &step->gaps, &names));
    }
    array_last(&history->nights)->outstanding = history->places.count = kept;
    tally_free(&still_lost);
    id_map_free(&names);
    return kept < still_lost.total;
}

void history_add_hidden_losses(struct history *history, const struct remark_diff *direct)
{
    struct tally open = {0};
    for (size_t i = 0; i < history->places.count; i++)
        tally_add(&open, history->places.items[i].key);
    add_losses(history, &direct->lists[CHANGE_LOST], 0, &(struct id_map){0}, &open);
    tally_free(&open);
}

static int compare_losses(const void *left, const void *right, void *context)
{
    (void)context;
    const struct past_loss *a = left, *b = right;
    int order = number_compare(!a->outstanding, !b->outstanding);
    order = order ? order : number_compare(b->hotness, a->hotness);
    order = order ? order : number_compare(b->night, a->night);
    order = order ? order : number_compare(b->base, a->base);
    return order ? order : number_compare(a->rank, b->rank);
}

void history_rank(struct history *history)
{
    sort_items(history->losses.items, history->losses.count, sizeof *history->losses.items,
               compare_losses, NULL);
}

void history_free(struct history *history)
{
    array_free(&history->nights);
    array_free(&history->losses);
    blend_free(history->first_seen);
    id_map_free(&history->known);
    array_free(&history->places);
    arena_free(&history->arena);
}
