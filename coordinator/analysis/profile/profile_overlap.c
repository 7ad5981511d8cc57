#include "coordinator/analysis/profile/profile_overlap.h"

#include "coordinator/analysis/profile/instr_overlap.h"
#include "coordinator/analysis/profile/sample_overlap.h"
#include "proto/base/number.h"

#include <math.h>
#include <stdio.h>

enum { SHARE_SCALE = 10000 };

static void add_overlap(struct profile_overlaps *overlaps, const char *kind, double similarity,
                        struct profile_overlap overlap)
{
    snprintf(overlap.kind, sizeof overlap.kind, "%s", kind);
    overlap.similarity = (uint64_t)lround(fmax(similarity, 0) * SHARE_SCALE);
    array_push(overlaps, overlap);
}

static void add_samples(struct profile_overlaps *overlaps, const struct sample_side *sides)
{
    const struct sample_profile *old = sides[SIDE_BASE].profile, *new = sides[SIDE_TEST].profile;
    if (!old->functions.count || !new->functions.count)
        return;
    struct sample_overlap found;
    sample_overlap_build(&found, sides);
    add_overlap(overlaps, sample_kind_name(old->kind), found.whole.similarity,
                (struct profile_overlap){.old_total = sample_profile_total(old),
                                         .new_total = sample_profile_total(new),
                                         .common_functions = found.functions.both,
                                         .only_old = old->functions.count - found.functions.both,
                                         .only_new = new->functions.count - found.functions.both});
    array_free(&found.matches);
}

static void add_records(struct profile_overlaps *overlaps, struct instr_side old,
                        struct instr_side new)
{
    if ((old.profile->flags ^ new.profile->flags) & INSTR_KIND_FLAGS ||
        !old.profile->records.count || !new.profile->records.count)
        return;
    bool context_sensitive = instr_profile_is_context_sensitive(new.profile);
    struct instr_overlap found;
    instr_overlap_build(&found, old, new, context_sensitive);
    const struct instr_match *whole = &found.whole;
    uint64_t common = whole->test.entries - whole->only_in_test.entries;
    struct arena arena = {0};
    add_overlap(overlaps, instr_kind_name(new.profile->flags, &arena),
                whole->overlap.of[MEASURE_EDGES],
                (struct profile_overlap){.old_total = instr_profile_total(old.profile),
                                         .new_total = instr_profile_total(new.profile),
                                         .common_functions = common,
                                         .only_old = whole->base.entries -
                                                     number_min(common, whole->base.entries),
                                         .only_new = whole->only_in_test.entries});
    arena_free(&arena);
    array_free(&found.matches);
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
            add_records(overlaps, (struct instr_side){&old->set.names, &old->profiles.items[o]},
                        (struct instr_side){&new->set.names, &new->profiles.items[n]});
}
