#include "coordinator/analysis/diff/unchanged_remarks.h"

#include "proto/base/path.h"

// As many instructions can take more bytes, with larger constants or other alignment; but not
// twice as many.
enum { SIZE_RATIO = 2, LEAST_SIZE_CHANGE = 32 };

struct instruction_counts {
    uint64_t by_side[SIDE_COUNT]; // 0 where it is not known
};

static uint64_t key_of(struct bytes name, struct bytes file)
{
    return hash_mix(hash_bytes(name), hash_bytes(path_name(file)));
}

struct study {
    struct unchanged_remarks *unchanged;
    enum side side;
};

static void study_frame(void *context, const struct roster_frame *frame)
{
    const struct study *study = context;
    struct unchanged_remarks *unchanged = study->unchanged;
    if (!frame->file.size)
        return;
    uint32_t id = id_map_add(&unchanged->functions, key_of(frame->name, frame->file));
    if (id == unchanged->instructions.count)
        array_push(&unchanged->instructions, (struct instruction_counts){0});
    unchanged->instructions.items[id].by_side[study->side] = frame->instructions;
}

static bool remarks_are_unchanged(struct unchanged_remarks *unchanged,
                                  const struct location_unit *unit)
{
    for (enum side side = OLD; side < SIDE_COUNT && !unchanged->studied; side++)
        roster_each_frame(unchanged->roster, side, study_frame, &(struct study){unchanged, side});
    unchanged->studied = true;
    size_t alike = 0;
    for (size_t i = 0; i < unit->function_count; i++) {
        const struct location_function *function = &unit->functions[i];
        uint32_t id;
        if (!function->copies ||
            !id_map_find(&unchanged->functions, key_of(function->name, function->file), &id))
            continue;
        const uint64_t *counts = unchanged->instructions.items[id].by_side;
        if (counts[OLD] != counts[NEW] || !counts[NEW])
            return false;
        alike++;
    }
    return alike;
}

// What differs between two objects' accounts of one function, or NULL. A header's function may have
// its remarks from another file's compile.
static const char *plain_difference(const struct location_function *a,
                                    const struct location_function *b, struct bytes path)
{
    if (!bytes_equal(path_name(b->file), path_name(path)) || a->copies != b->copies)
        return NULL;
    uint64_t less = number_min(a->code_size, b->code_size),
             more = number_max(a->code_size, b->code_size);
    if (more / SIZE_RATIO >= less && more - less >= LEAST_SIZE_CHANGE)
        return "has another size in the object, though the remarks are the old build's";
    if (a->copies && !a->inlined_copies != !b->inlined_copies)
        return "is inlined differently in the object, though the remarks are the old build's";
    return NULL;
}

static void find_misfit(const struct location_unit *old_unit, const struct location_unit *new_unit,
                        struct compile *now)
{
    struct id_map names = {0};
    ARRAY(const struct location_function *) old_functions = {0};
    for (size_t i = 0; i < old_unit->function_count; i++)
        if (id_map_add(&names, hash_bytes(old_unit->functions[i].name)) == old_functions.count)
            array_push(&old_functions, &old_unit->functions[i]);
    for (size_t i = 0; i < new_unit->function_count && old_functions.count && !now->fit; i++) {
        uint32_t id;
        now->function = new_unit->functions[i].name;
        if (id_map_find(&names, hash_bytes(now->function), &id) &&
            (now->misfit =
                 plain_difference(old_functions.items[id], &new_unit->functions[i], now->path)))
            now->fit = FIT_STALE;
    }
    id_map_free(&names);
    array_free(&old_functions);
}

void unchanged_remarks_check(struct unchanged_remarks *unchanged, const struct compile *before,
                             struct compile *now)
{
    if (before->unit->totals.code_size == now->unit->totals.code_size)
        return;
    const struct table_type *type = table_type_of(TABLE_LOCATIONS);
    struct location_table *scratch = type->create();
    struct location_unit new_unit = location_table_whole_unit(
        unchanged->builds[NEW].dataset->tables[TABLE_LOCATIONS], now->unit, scratch);
    if (remarks_are_unchanged(unchanged, &new_unit)) {
        struct location_unit old_unit = location_table_whole_unit(
            unchanged->builds[OLD].dataset->tables[TABLE_LOCATIONS], before->unit, scratch);
        find_misfit(&old_unit, &new_unit, now);
        now->function = arena_copy(&unchanged->arena, now->function);
    }
    type->destroy(scratch);
}

void unchanged_remarks_free(struct unchanged_remarks *unchanged)
{
    id_map_free(&unchanged->functions);
    array_free(&unchanged->instructions);
    arena_free(&unchanged->arena);
}
