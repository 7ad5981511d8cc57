#include "coordinator/analysis/diff/history.h"

#include "proto/base/number.h"
#include "proto/base/sort.h"

// A place that is still lost. Those with one identity form a stack.
struct lost_place {
    uint32_t loss, previous;
};

static uint32_t *newest_place(struct history *history, const struct change *change)
{
    uint32_t id = id_map_add(&history->identities, change->identity);
    if (id == history->newest_places.count)
        array_push(&history->newest_places, NO_PARTNER);
    return &history->newest_places.items[id];
}

static bool is_outstanding(struct history *history, const struct change_cause *cause)
{
    for (size_t i = 0; i < cause->count; i++)
        if (*newest_place(history, &cause->changes[i]) == NO_PARTNER)
            return false;
    return true;
}

static void add_loss(struct history *history, const struct change_cause *cause, size_t base,
                     size_t rank)
{
    struct arena *arena = &history->arena;
    const struct change *first = cause->changes;
    for (size_t i = 0; i < cause->count; i++) {
        uint32_t *newest = newest_place(history, &cause->changes[i]);
        array_push(&history->places, (struct lost_place){history->losses.count, *newest});
        *newest = history->places.count - 1;
    }
    array_push(&history->losses, (struct past_loss){
                                     .title = arena_copy(arena, cause->title),
                                     .reason = arena_copy(arena, first->reason),
                                     .pass = arena_copy(arena, first->pass),
                                     .callee = arena_copy(arena, first->callee),
                                     .function = arena_copy(arena, first->function),
                                     .file = arena_copy(arena, first->sides[NEW].file),
                                     .line = first->sides[NEW].line,
                                     .hotness = cause->hotness,
                                     .count = cause->count,
                                     .outstanding = cause->count,
                                     .night = history->nights.count - 1,
                                     .base = base,
                                     .rank = rank,
                                     .regained = NEVER,
                                 });
    struct night *night = array_last(&history->nights);
    night->outstanding = history->outstanding += cause->count;
    night->changes[CHANGE_LOST] += cause->count;
    if (!night->worst_loss)
        night->worst_loss = array_last(&history->losses)->title.data;
}

static void regain(struct history *history, const struct change *gain)
{
    uint32_t *newest = newest_place(history, gain);
    if (*newest == NO_PARTNER)
        return;
    struct past_loss *loss = &history->losses.items[history->places.items[*newest].loss];
    *newest = history->places.items[*newest].previous;
    history->outstanding--;
    if (!--loss->outstanding)
        loss->regained = history->nights.count;
}

void history_add_night(struct history *history, const struct comparison *comparison)
{
    const struct change_list *lists = comparison->remarks.lists;
    for (size_t i = 0; i < lists[CHANGE_GAINED].changes.count; i++)
        regain(history, &lists[CHANGE_GAINED].changes.items[i]);
    struct night night = {
        .label = arena_printf(&history->arena, "%s", comparison->builds[NEW].label),
        .changes = {[CHANGE_GAINED] = lists[CHANGE_GAINED].changes.count,
                    [CHANGE_OF_REASON] = lists[CHANGE_OF_REASON].changes.count},
        .outstanding = history->outstanding,
    };
    for (size_t i = 0; i < comparison->gaps.rows.count; i++) {
        const struct gap *gap = &comparison->gaps.rows.items[i];
        night.incomplete |= gap_is_open(gap) && gap->side == NEW;
    }
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        const struct metric_change *change = &comparison->metrics.metrics[metric];
        bool of_step = metric == METRIC_OVERLAP;
        night.known[metric] = change->has_total && change->present[NEW] &&
                              (!of_step || (history->nights.count && change->present[OLD]));
        night.totals[metric] = change->totals[NEW];
    }
    array_push(&history->nights, night);
    for (size_t i = 0; i < lists[CHANGE_LOST].causes.count; i++)
        add_loss(history, &lists[CHANGE_LOST].causes.items[i], history->nights.count - 2, i + 1);
}

bool history_add_hidden_losses(struct history *history, const struct comparison *comparison,
                               size_t base)
{
    const struct change_list *lost = &comparison->remarks.lists[CHANGE_LOST];
    ARRAY(size_t) hidden = {0};
    for (size_t i = 0; i < lost->causes.count; i++)
        if (!is_outstanding(history, &lost->causes.items[i]))
            array_push(&hidden, i);
    for (size_t i = 0; i < hidden.count; i++)
        add_loss(history, &lost->causes.items[hidden.items[i]], base, hidden.items[i] + 1);
    bool any = hidden.count > 0;
    array_free(&hidden);
    return any;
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
    id_map_free(&history->identities);
    array_free(&history->newest_places);
    array_free(&history->places);
    arena_free(&history->arena);
}
