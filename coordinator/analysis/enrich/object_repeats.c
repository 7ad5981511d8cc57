#include "coordinator/analysis/enrich/object_repeats.h"

#include "proto/model/object/location_table.h"
#include "proto/model/object/probe_table.h"
#include "proto/model/problem_table.h"

static void list(struct dataset *dataset, struct bytes path, size_t repeated, size_t all,
                 const char *what, struct bytes other, bool counted)
{
    struct error note = {0};
    fail_with(&note, "%zu of its %zu %s also in other inputs, such as %.*s: %s", repeated, all,
              what, BYTES_FORMAT(other),
              counted ? "counted twice, as llvm-dwarfdump would" : "counted once");
    problem_table_add(dataset->tables[TABLE_PROBLEMS], path.data, SEVERITY_SKIPPED, &note);
}

void object_repeats_list_units(struct dataset *dataset)
{
    const struct location_table *table = dataset->tables[TABLE_LOCATIONS];
    for (size_t i = 0; i < table->files.count; i++) {
        const struct location_file *file = &table->files.items[i];
        if (!file->repeated_units)
            continue;
        const struct location_unit *unit = &table->units.items[file->first_unit];
        while (!unit->repeat_of.size)
            unit++;
        list(dataset, file->path, file->repeated_units, file->unit_count,
             file->repeated_units == 1 ? "compile units is" : "compile units are", unit->repeat_of,
             unit->counted);
    }
}

void object_repeats_list_probes(struct dataset *dataset)
{
    const struct probe_table *table = dataset->tables[TABLE_PROBES];
    for (size_t i = 0; i < table->files.count; i++) {
        const struct probe_file *file = &table->files.items[i];
        if (file->repeated_bodies)
            list(dataset, file->source.path, file->repeated_bodies, file->bodies.count,
                 file->repeated_bodies == 1 ? "probe trees is" : "probe trees are", file->repeat_of,
                 false);
    }
}
