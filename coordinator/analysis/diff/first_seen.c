#include "coordinator/analysis/diff/first_seen.h"

#include "coordinator/names/namesakes.h"
#include "coordinator/names/same_function.h"

static struct blend *copy_of(const struct dataset *as_read)
{
    struct blend *copy = blend_new();
    for (enum table_id id = 0; id < TABLE_COUNT; id++)
        if (id != TABLE_TRACES)
            table_set_add_table(&copy->merged, id, as_read->tables[id]);
    return copy;
}

// A function that was inlined was compiled, even if it has no remarks.
static void list_compiled(struct id_map *known, const struct side_identities *side)
{
    const struct remark_table *table = side->table;
    bool *compiled = memory_zeroed(interner_count(&table->strings), sizeof *compiled);
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct remark *row = &table->rows.items[i];
        const struct remark_argument *callee = remark_topic_of(table, row)->kind == REMARK_PASSED
                                                   ? identities_callee(side, row)
                                                   : NULL;
        compiled[row->function] = true;
        if (callee)
            compiled[callee->value] = true;
    }
    for (uint32_t id = 0; id < interner_count(&table->strings); id++)
        if (compiled[id])
            id_map_add(known, stable_name_hash(remark_string(table, id)));
    free(compiled);
}

// By string of the old side: the functions that lose something and were not known. NULL if none.
static bool *find_newcomers(struct id_map *known, const struct remark_diff *diff)
{
    const struct side_identities *before = &diff->identities.sides[OLD];
    const struct change_list *lost = &diff->lists[CHANGE_LOST];
    bool *by_number = NULL;
    for (size_t i = 0; i < lost->changes.count; i++) {
        struct bytes name = lost->changes.items[i].sides[OLD].function;
        size_t count = known->keys.count;
        uint32_t string;
        if (id_map_add(known, stable_name_hash(name)) < count ||
            !interner_find(&before->table->strings, name, &string))
            continue;
        // A namesake's own string follows that of its name, which may have no number.
        uint32_t end, first = namesakes_called(before->table, string, &end);
        while (before->functions[string] == NO_PARTNER && first < end)
            string = first++;
        by_number = by_number ? by_number
                              : memory_zeroed(diff->identities.function_count, sizeof *by_number);
        by_number[before->functions[string]] = true;
    }
    if (!by_number)
        return NULL;
    uint32_t count = interner_count(&before->table->strings);
    bool *by_string = memory_alloc(count, sizeof *by_string);
    for (uint32_t id = 0; id < count; id++)
        by_string[id] = before->functions[id] != NO_PARTNER && by_number[before->functions[id]];
    free(by_number);
    return by_string;
}

void first_seen_extend(struct blend **first_seen, struct id_map *known,
                       const struct comparison *step, unsigned threads)
{
    const struct remark_diff *diff = &step->remarks;
    if (!*first_seen) {
        *first_seen = copy_of(step->builds[NEW].dataset->as_read);
        blend_finish(*first_seen, threads);
        list_compiled(known, &diff->identities.sides[NEW]);
    }
    bool *newcomers = find_newcomers(known, diff);
    if (newcomers) {
        struct blend *more = copy_of(&(*first_seen)->merged.dataset);
        blend_add_remarks(more, diff->identities.sides[OLD].table, newcomers);
        blend_finish(more, threads);
        blend_free(*first_seen);
        *first_seen = more;
        free(newcomers);
    }
    for (uint32_t i = 0, id; i < diff->renames.rows.count; i++)
        if (id_map_find(known, diff->renames.old_keys.keys.items[i], &id))
            id_map_add(known, diff->renames.rows.items[i].new_key);
}
