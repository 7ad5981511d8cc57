#include "coordinator/analysis/diff/past_steps.h"

struct past_step {
    const char *excuse;
    struct id_map lost, gained; // identities
};

static struct id_map identities_of(const struct change_list *list)
{
    struct id_map identities = {0};
    for (size_t i = 0; i < list->changes.count; i++)
        id_map_add(&identities, decision_identity(list->changes.items[i].key));
    return identities;
}

void past_steps_add(struct past_steps *steps, const struct remark_diff *diff, const char *night)
{
    const struct change_list *lists = diff->lists;
    bool any_stands = false;
    for (size_t i = 0; i < lists[CHANGE_LOST].changes.count; i++)
        any_stands |= !lists[CHANGE_LOST].changes.items[i].reverts;
    if (any_stands && lists[CHANGE_GAINED].changes.count)
        array_push(&steps->rows,
                   (struct past_step){
                       arena_printf(&steps->arena,
                                    "it came with the losses of %s, which are reverted", night),
                       identities_of(&lists[CHANGE_LOST]), identities_of(&lists[CHANGE_GAINED])});
}

void past_steps_excuse_reverts(const struct past_steps *steps, struct remark_diff *diff)
{
    struct id_map gained = identities_of(&diff->lists[CHANGE_GAINED]);
    struct change_list *lost = &diff->lists[CHANGE_LOST];
    for (size_t s = 0; s < steps->rows.count; s++) {
        const struct past_step *step = &steps->rows.items[s];
        size_t regained = 0;
        uint32_t id;
        for (size_t i = 0; i < step->lost.keys.count; i++)
            regained += id_map_find(&gained, step->lost.keys.items[i], &id);
        for (size_t i = 0; i < lost->changes.count && 2 * regained > step->lost.keys.count; i++) {
            struct change *loss = &lost->changes.items[i];
            if (id_map_find(&step->gained, decision_identity(loss->key), &id)) {
                loss->reverts = true;
                loss->suppressed = step->excuse;
            }
        }
    }
    id_map_free(&gained);
}

void past_steps_free(struct past_steps *steps)
{
    for (size_t i = 0; i < steps->rows.count; i++) {
        id_map_free(&steps->rows.items[i].lost);
        id_map_free(&steps->rows.items[i].gained);
    }
    array_free(&steps->rows);
    arena_free(&steps->arena);
}
