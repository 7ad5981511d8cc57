#include "coordinator/analysis/profile/profile_warnings.h"

#include "coordinator/console/messages.h"
#include "proto/base/hash.h"
#include "proto/model/profile/instr_table.h"
#include "proto/model/profile/sample_table.h"

#include <inttypes.h>

enum { MOST_SHOWN_OF_AN_INPUT = 3 };

static void add(struct profile_warnings *warnings, const char *kind, struct bytes function,
                const char *path, const char *message)
{
    array_push(&warnings->rows, (struct profile_warning){kind, function, message, path});
}

static void add_rivals(struct profile_warnings *warnings, const struct profile_names *names,
                       const char *consequence)
{
    for (size_t i = 0; i < names->rivals.count; i++) {
        uint32_t id = 0;
        id_map_find(&names->guids, hash_md5_low(names->rivals.items[i]), &id);
        add(warnings, "", names->rivals.items[i], NULL,
            arena_printf(&warnings->arena, "its name has the same MD5 hash as %.*s, so %s",
                         BYTES_FORMAT(profile_name_text(names, id)), consequence));
    }
}

static void add_samples(struct profile_warnings *warnings, const struct sample_table *table,
                        const struct sample_profile *profile)
{
    const char *kind = sample_kind_name(profile->kind);
    for (size_t i = 0; i < profile->functions.count; i++) {
        const struct sample_conflicts *conflicts = &profile->functions.items[i]->conflicts;
        for (size_t at = 0; at < conflicts->count; at++) {
            const struct sample_conflict *conflict = &conflicts->items[at];
            add(warnings, kind, profile_name_shown(&table->names, conflict->name, &warnings->arena),
                profile_inputs_path(&table->inputs, conflict->position),
                arena_printf(&warnings->arena,
                             "function hash mismatch: samples with checksum %" PRIu64
                             " are left out, as an earlier input has %" PRIu64,
                             conflict->dropped, conflict->kept));
        }
    }
    if (profile->saturated)
        add(warnings, kind, BYTES(""), NULL, "counter overflow: some counts stop at 2^64-1");
}

static void add_records(struct profile_warnings *warnings, const struct instr_table *table,
                        const struct instr_profile *profile)
{
    static const char *const mismatches[] = {
        [MISMATCH_COUNTERS] = "counter mismatch: an earlier input has other counters under the "
                              "same hash, so these are left out",
        [MISMATCH_BITMAP] = "bitmap mismatch: an earlier input's has another size, so this bitmap "
                            "and these values are left out",
        [MISMATCH_VALUE_SITES] = "value site mismatch: an earlier input has another number of "
                                 "sites, so these values are left out",
    };
    const char *kind = instr_kind_name(profile->flags, &warnings->arena);
    for (size_t i = 0; i < profile->conflicts.count; i++) {
        const struct instr_conflict *conflict = &profile->conflicts.items[i];
        add(warnings, kind, profile_name_text(&table->set.names, conflict->name),
            profile_inputs_path(&table->inputs, conflict->position),
            mismatches[conflict->mismatch]);
    }
    if (profile->saturated)
        add(warnings, kind, BYTES(""), NULL, "counter overflow: some counts stop at 2^64-3");
    if (profile->repetition == INSTR_BOTH_COUNTED)
        add(warnings, kind, BYTES(""), NULL,
            "indexed and raw profiles differ and were added; runs that both hold count twice");
}

void profile_warnings_build(struct profile_warnings *warnings, const struct dataset *dataset)
{
    const struct sample_table *samples = dataset->tables[TABLE_SAMPLES];
    const struct instr_table *records = dataset->tables[TABLE_INSTRUMENTATION];
    add_rivals(warnings, &samples->names, "their samples are added under that name");
    add_rivals(warnings, &records->set.names, "its records go under that name");
    for (size_t kind = 0; kind < SAMPLE_KIND_COUNT; kind++)
        add_samples(warnings, samples, &samples->profiles[kind]);
    for (size_t i = 0; i < records->profiles.count; i++)
        add_records(warnings, records, &records->profiles.items[i]);
}

void profile_warnings_free(struct profile_warnings *warnings)
{
    array_free(&warnings->rows);
    arena_free(&warnings->arena);
}

void profile_warnings_complain(const struct dataset *dataset)
{
    struct profile_warnings warnings = {0};
    profile_warnings_build(&warnings, dataset);
    struct interner paths = {0};
    size_t *counts = memory_zeroed(warnings.rows.count, sizeof *counts);
    for (size_t i = 0; i < warnings.rows.count; i++) {
        const struct profile_warning *row = &warnings.rows.items[i];
        if (row->path &&
            ++counts[interner_add(&paths, bytes_of(row->path))] > MOST_SHOWN_OF_AN_INPUT)
            continue;
        complain("warning: %s%s%.*s%s%s", row->path ? row->path : "", row->path ? ": " : "",
                 BYTES_FORMAT(row->function), row->function.size ? ": " : "", row->message);
    }
    for (uint32_t i = 0; i < interner_count(&paths); i++)
        if (counts[i] > MOST_SHOWN_OF_AN_INPUT)
            complain("warning: %s: and %zu more mismatches", interner_get(&paths, i).data,
                     counts[i] - MOST_SHOWN_OF_AN_INPUT);
    free(counts);
    interner_free(&paths);
    profile_warnings_free(&warnings);
}
