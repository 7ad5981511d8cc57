#include "coordinator/analysis/profile/profile_overlap.h"

#include "coordinator/analysis/profile/instr_overlap.h"
#include "coordinator/analysis/profile/sample_overlap.h"
#include "proto/base/number.h"

#include <math.h>
#include <stdio.h>

enum { SHARE_SCALE = 10000 };

static void add_overlap(struct profile_overlaps *overlaps, const char *kind, double similarity)
{
    struct profile_overlap overlap = {.similarity =
                                          (uint64_t)lround(fmax(similarity, 0) * SHARE_SCALE)};
    snprintf(overlap.kind, sizeof overlap.kind, "%s", kind);
    array_push(overlaps, overlap);
}

static void add_samples(struct profile_overlaps *overlaps, const struct sample_side *sides)
{
    const struct sample_profile *old = sides[SIDE_BASE].profile, *new = sides[SIDE_TEST].profile;
    if (!sample_profile_count(old) || !sample_profile_count(new))
        return;
    struct sample_overlap found;
    sample_overlap_build(&found, sides);
    add_overlap(overlaps, sample_kind_name(old->kind), found.whole.similarity);
    array_free(&found.matches);
}

static void add_records(struct profile_overlaps *overlaps, const struct instr_table *old_table,
                        size_t old_kind, const struct instr_table *new_table, size_t new_kind)
{
    const struct instr_profile *old = &old_table->profiles.items[old_kind],
                               *new = &new_table->profiles.items[new_kind];
    if ((old->flags ^ new->flags) & INSTR_KIND_FLAGS || !old->record_count || !new->record_count)
        return;
    struct arena arena = {0};
    add_overlap(
        overlaps, instr_kind_name(new->flags, &arena),
        instr_overlap_of_kinds(old_table, old_kind, new_table, new_kind).overlap.of[MEASURE_EDGES]);
    arena_free(&arena);
}

void profile_overlaps_build(struct profile_overlaps *overlaps, const struct dataset *old_build,
                            const struct dataset *new_build)
{
    const struct sample_table *old_samples = old_build->tables[TABLE_SAMPLES];
    const struct sample_table *new_samples = new_build->tables[TABLE_SAMPLES];
    for (size_t kind = 0; kind < SAMPLE_KIND_COUNT; kind++)
        add_samples(overlaps,
                    (struct sample_side[]){{&old_samples->names, &old_samples->profiles[kind]},
                                           {&new_samples->names, &new_samples->profiles[kind]}});
    const struct instr_table *old = old_build->tables[TABLE_INSTRUMENTATION];
    const struct instr_table *new = new_build->tables[TABLE_INSTRUMENTATION];
    for (size_t o = 0; o < old->profiles.count; o++)
        for (size_t n = 0; n < new->profiles.count; n++)
            add_records(overlaps, old, o, new, n);
}
