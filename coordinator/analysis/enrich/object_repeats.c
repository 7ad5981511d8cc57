#include "coordinator/analysis/enrich/object_repeats.h"

static void list(struct problem_table *problems, struct bytes path, size_t repeated, size_t all,
                 const char *what, struct bytes other, bool counted)
{
    struct error note = {0};
    fail_with(&note, "%zu of its %zu %s also in other inputs, such as %.*s: %s", repeated, all,
              what, BYTES_FORMAT(other),
              counted ? "counted twice, as llvm-dwarfdump would" : "counted once");
    problem_table_add(problems, path.data, SEVERITY_SKIPPED, &note);
}

void object_repeats_list_units(const struct location_table *table, struct problem_table *problems)
{
    for (size_t i = 0; i < table->files.count; i++) {
        const struct location_file *file = &table->files.items[i];
        if (!file->repeated_units)
            continue;
        const struct location_unit *unit = &table->units.items[file->first_unit];
        while (!unit->repeat_of.size)
            unit++;
        list(problems, file->path, file->repeated_units, file->unit_count,
             file->repeated_units == 1 ? "compile units is" : "compile units are", unit->repeat_of,
             unit->counted);
    }
}

void object_repeats_list_probes(const struct probe_table *table, struct problem_table *problems)
{
    for (size_t i = 0; i < table->files.count; i++) {
        const struct probe_file *file = &table->files.items[i];
        if (file->repeated_bodies)
            list(problems, file->source.path, file->repeated_bodies, file->bodies.count,
                 file->repeated_bodies == 1 ? "probe trees is" : "probe trees are", file->repeat_of,
                 false);
    }
}
