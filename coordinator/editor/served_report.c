#include "coordinator/editor/served_report.h"

#include "coordinator/merge/partition_guide.h"
#include "proto/base/file.h"
#include "proto/base/number.h"
#include "proto/base/parallel.h"
#include "proto/base/path.h"

static void add_path(struct served_report *report, struct bytes path, struct bytes spelled)
{
    if (!path.size)
        return;
    interner_add(&report->paths, path);
    if (!bytes_equal(path, spelled))
        file_names_add(&report->spellings, spelled);
}

static bool take_file(void *report, struct guide_file file)
{
    add_path(report, file.path, file.spelled);
    return false;
}

// False if the snapshot has none that this version reads.
static bool read_guide(struct served_report *report)
{
    struct guide_reader guide;
    guide_reader_open(&guide, &report->snapshot);
    report->hottest = guide_keep_hot(&guide, 0, NULL);
    for (size_t part = 0; part < guide.files.count; part++)
        guide_mark_files(&guide, part, take_file, report, NULL);
    bool found = guide.hotness.count || !guide.partitions;
    guide_reader_close(&guide);
    return found;
}

static void read_by_index(struct served_report *report)
{
    struct snapshot *snapshot = &report->snapshot;
    size_t sources = SIZE_MAX; // the last partition has them, and no rows
    for (size_t part = 0; part < snapshot->parts.count; part++) {
        if (snapshot_part_is(snapshot, part, table_type_of(TABLE_PROVENANCE)->name))
            snapshot_merge_part(snapshot, part, &report->tables);
        else if (snapshot_part_is(snapshot, part, table_type_of(TABLE_REMARKS)->name))
            sources = part;
    }
    if (sources != SIZE_MAX)
        snapshot_merge_part(snapshot, sources, &report->tables);
    table_set_finish(&report->tables, 1);
}

static void read_whole(struct served_report *report)
{
    snapshot_merge_all(&report->snapshot, &report->tables, parallel_cpu_count());
    table_set_finish(&report->tables, parallel_cpu_count());
    const struct remark_table *table = report->tables.tables[TABLE_REMARKS];
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct remark *row = &table->rows.items[i];
        report->hottest = number_max(report->hottest, row->hotness);
        if (!remark_is_located(row) || (i && row->place.file == row[-1].place.file))
            continue;
        struct bytes spelled = remark_string(table, row->place.file);
        add_path(report, file_names_add(&report->spellings, spelled), spelled);
    }
}

struct served_report *served_report_open(const char *snapshot_path,
                                         const struct source_settings *sources, const char *root,
                                         struct error *err)
{
    struct served_report *report = memory_zeroed(1, sizeof *report);
    struct bytes path = arena_copy(&report->arena, bytes_of(snapshot_path));
    report->input =
        (struct input){.path = path.data, .kind = INPUT_SNAPSHOT, .parts = 1, .weight = 1};
    table_set_init(&report->tables);
    if (!snapshot_open(&report->snapshot, &report->input, err)) {
        served_report_close(report);
        return NULL;
    }
    report->written = file_modified(report->snapshot.fd);
    if (report->snapshot.indexed && read_guide(report))
        read_by_index(report);
    else
        read_whole(report);
    report->root = root;
    report->folders[0] = arena_copy(&report->arena, path_folder(path)).data;
    report->folders[1] = root;
    report->finder = source_finder_new(sources, (struct text_list){report->folders, root ? 2 : 1},
                                       report->tables.tables[TABLE_REMARKS], &report->spellings);
    return report;
}

void served_report_close(struct served_report *report)
{
    if (!report)
        return;
    if (report->finder)
        source_finder_free(report->finder);
    snapshot_close(&report->snapshot);
    table_set_free(&report->tables);
    interner_free(&report->paths);
    file_names_free(&report->spellings);
    array_free(&report->sites);
    arena_free(&report->arena);
    free(report);
}

bool served_report_add_findings(struct served_report *report, const char *json_path,
                                struct error *err)
{
    const struct json_node *summary = json_tree_load(json_path, &report->arena, err);
    if (!summary || json_count_at(summary, "schema") != 1)
        return fail_with(err, "expected a report with \"schema\": 1");
    size_t rank = 1;
    for (const struct json_node *finding = json_items_at(summary, "findings"); finding;
         finding = finding->next, rank++)
        for (const struct json_node *place = json_items_at(finding, "places"); place;
             place = place->next) {
            struct bytes file = json_string_at(place, "file");
            if (file.size)
                array_push(&report->sites, (struct finding_site){interner_add(&report->paths, file),
                                                                 rank, finding, place});
        }
    return true;
}

const struct error *served_report_damage(const struct served_report *report)
{
    const struct snapshot *snapshot = &report->snapshot;
    for (size_t part = 0; part < snapshot->parts.count; part++)
        if (snapshot->parts.items[part].damage)
            return snapshot->parts.items[part].damage;
    return error_is_set(&snapshot->index_damage) ? &snapshot->index_damage : NULL;
}
