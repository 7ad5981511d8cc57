#include "coordinator/analysis/diff/past_steps.h"

struct past_step {
    const char *excuse;
    struct id_map lost, gained; // identities
};

static void add_identity(void *identities, struct change *change)
{
    id_map_add(identities, decision_identity(change->key));
}

static struct id_map identities_of(const struct remark_diff *diff, enum change_kind kind)
{
    struct id_map identities = {0};
    remark_diff_each(diff, kind, add_identity, &identities);
    return identities;
}

void past_steps_add(struct past_steps *steps, const struct remark_diff *diff, const char *night)
{
    const struct change_list *lists = diff->lists;
    if (lists[CHANGE_LOST].count > lists[CHANGE_LOST].reverts && lists[CHANGE_GAINED].count)
        array_push(&steps->rows,
                   (struct past_step){
                       arena_printf(&steps->arena,
                                    "it came with the losses of %s, which are reverted", night),
                       identities_of(diff, CHANGE_LOST), identities_of(diff, CHANGE_GAINED)});
}

bool *past_steps_find_reverted(const struct past_steps *steps, const struct remark_diff *diff)
{
    if (!steps || !steps->rows.count)
        return NULL;
    bool *reverted = memory_alloc(steps->rows.count, sizeof *reverted);
    struct id_map gained = identities_of(diff, CHANGE_GAINED);
    for (size_t s = 0; s < steps->rows.count; s++) {
        const struct id_map *lost = &steps->rows.items[s].lost;
        size_t regained = 0;
        for (size_t i = 0; i < lost->keys.count; i++)
            regained += id_map_find(&gained, lost->keys.items[i], &(uint32_t){0});
        reverted[s] = 2 * regained > lost->keys.count;
    }
    id_map_free(&gained);
    return reverted;
}

void past_steps_excuse(const struct past_steps *steps, const bool *reverted, struct change *loss)
{
    for (size_t s = 0; reverted && s < steps->rows.count; s++) {
        const struct past_step *step = &steps->rows.items[s];
        if (reverted[s] &&
            id_map_find(&step->gained, decision_identity(loss->key), &(uint32_t){0})) {
            loss->reverts = true;
            loss->suppressed = step->excuse;
        }
    }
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
