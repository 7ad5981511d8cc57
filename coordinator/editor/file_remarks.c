#include "coordinator/editor/file_remarks.h"

#include "coordinator/analysis/remarks/snapshot_search.h"
#include "proto/base/number.h"
#include "proto/base/parallel.h"
#include "proto/base/path.h"
#include "proto/base/sort.h"

static const char *pattern_for(struct bytes path, struct arena *arena)
{
    struct buffer pattern = {0};
    for (size_t i = 0; i < path.size; i++)
        buffer_printf(&pattern, "\\x%02x", (uint8_t)path.data[i]);
    const char *whole = arena_printf(arena, "^%s\\z", buffer_text(&pattern));
    buffer_free(&pattern);
    return whole;
}

static void search(struct served_report *report, const struct reported_file *file,
                   struct table_set *found)
{
    struct arena arena = {0};
    struct filter_settings settings = {0};
    for (size_t i = 0; i < file->paths.count; i++)
        text_list_add(&arena, &settings.include[FIELD_PATH],
                      pattern_for(interner_get(&report->paths, file->paths.items[i]), &arena));
    struct remark_filter *filter = remark_filter_new(&settings, &(struct error){0});
    if (filter && file->paths.count)
        snapshot_search(&report->snapshot, filter, found, parallel_cpu_count());
    remark_filter_free(filter);
    arena_free(&arena);
}

// The filter also passes another crate's file that the compiler spelled like this one's path.
static bool is_of_file(const struct served_report *report, const struct reported_file *file,
                       struct bytes spelled)
{
    struct buffer path = {0};
    uint32_t id;
    path_tidy(spelled, &path);
    bool found =
        interner_find(&report->paths, buffer_bytes(&path), &id) && reported_file_has(file, id);
    buffer_free(&path);
    return found;
}

static int compare_places(const void *a, const void *b, void *context)
{
    (void)context;
    const struct remark *one = *(const struct remark *const *)a;
    const struct remark *other = *(const struct remark *const *)b;
    int order = number_compare(sort_pair(one->place.line, one->place.column),
                               sort_pair(other->place.line, other->place.column));
    return order ? order : (one > other) - (one < other);
}

struct file_remarks *file_remarks_read(struct served_report *report,
                                       const struct reported_file *file)
{
    struct file_remarks *remarks = memory_zeroed(1, sizeof *remarks);
    table_set_init(&remarks->found);
    if (report->snapshot.indexed)
        search(report, file, &remarks->found);
    table_set_finish(&remarks->found, parallel_cpu_count());
    const struct remark_table *table = remarks->table =
        (report->snapshot.indexed ? &remarks->found : &report->tables)->tables[TABLE_REMARKS];
    bool wanted = false;
    for (size_t i = 0; i < table->rows.count && remark_is_located(&table->rows.items[i]); i++) {
        const struct remark *row = &table->rows.items[i];
        if (!i || row->place.file != row[-1].place.file)
            wanted = is_of_file(report, file, remark_string(table, row->place.file));
        if (wanted && row->place.line)
            array_push(&remarks->rows, row);
    }
    sort_items(remarks->rows.items, remarks->rows.count, sizeof *remarks->rows.items,
               compare_places, NULL);
    remark_names_init(&remarks->names, table);
    remarks->rules = remark_rules_match(table);
    return remarks;
}

void file_remarks_free(struct file_remarks *remarks)
{
    if (!remarks)
        return;
    array_free(&remarks->rows);
    remark_names_free(&remarks->names);
    free(remarks->rules);
    table_set_free(&remarks->found);
    free(remarks);
}

size_t file_remarks_seek(const struct file_remarks *remarks, uint64_t line)
{
    return COUNT_BEFORE(remarks->rows.count, i, remarks->rows.items[i]->place.line < line);
}
