#include "coordinator/analysis/diff/first_seen.h"

static struct blend *copy_of(const struct build *build)
{
    struct blend *copy = blend_new(build->plan);
    for (enum table_id id = 0; id < TABLE_COUNT; id++)
        if (id != TABLE_TRACES)
            blend_add_table(copy, id, build);
    return copy;
}

struct arrivals {
    struct id_map *known;
    struct id_map newcomers; // the functions that lose something and were not known
};

static void note_loss(void *context, struct change *loss)
{
    struct arrivals *arrivals = context;
    size_t count = arrivals->known->keys.count;
    if (id_map_add(arrivals->known, loss->sides[OLD].home.key) == count)
        id_map_add(&arrivals->newcomers, loss->sides[OLD].home.key);
}

static void add_newcomers(struct blend **first_seen, const struct id_map *newcomers,
                          const struct comparison *step, unsigned threads)
{
    struct build so_far = blend_as_build(*first_seen);
    struct blend *more = copy_of(&so_far);
    struct buffer brief = {0};
    id_map_encode(newcomers, &brief);
    struct parcels answers = shares_ask(step->remarks.shares, ASK_PICK, &brief);
    blend_add_remarks(more, step->remarks.shares, &answers);
    blend_add_sources(more, &step->builds[OLD]);
    array_free(&answers.all);
    blend_finish(more, threads);
    blend_free(*first_seen);
    *first_seen = more;
}

void first_seen_extend(struct blend **first_seen, struct id_map *known,
                       const struct comparison *step, unsigned threads)
{
    const struct remark_diff *diff = &step->remarks;
    if (!*first_seen) {
        *first_seen = copy_of(&step->builds[NEW]);
        blend_finish(*first_seen, threads);
        // A function that was inlined was compiled, even if it has no remarks.
        roster_add_keys(&diff->roster, FUNCTION_COMPILED | FUNCTION_INLINED, known);
    }
    struct arrivals arrivals = {.known = known};
    remark_diff_each(diff, CHANGE_LOST, note_loss, &arrivals);
    if (arrivals.newcomers.keys.count)
        add_newcomers(first_seen, &arrivals.newcomers, step, threads);
    id_map_free(&arrivals.newcomers);
    const struct renames *renames = &diff->partners.renames;
    for (uint32_t i = 0, id; i < renames->rows.count; i++)
        if (id_map_find(known, renames->old_keys.keys.items[i], &id))
            id_map_add(known, renames->rows.items[i].new_key);
}
