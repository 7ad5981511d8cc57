#include "coordinator/report/views/compile_sheets.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

typedef void add_row_function(struct sheet *sheet, const struct stat_table *table,
                              const struct stat_sum *sum);

// Fills a sheet of totals, and a sheet of the files behind each.
static void add_rows(const struct stat_totals *totals, struct sheet *sheet, add_row_function *add,
                     struct sheet *files, add_row_function *add_file)
{
    size_t count = totals->totals.count;
    struct sort_entry *order = sort_entries_new(count);
    SORT_BY(order, count, id, ~totals->totals.items[id].all.values[0]);
    for (size_t i = 0; i < count; i++) {
        const struct stat_total *total = &totals->totals.items[order[i].id];
        add(sheet, totals->table, &total->all);
        for (size_t file = 0; file < total->files.count; file++)
            add_file(files, totals->table, &total->files.items[file]);
    }
    free(order);
}

static struct cell string_cell(const struct stat_table *table, uint32_t id)
{
    return cell_text(stat_string(table, id));
}

static struct cell time_cell(uint64_t nanoseconds)
{
    return cell_number(timer_microseconds(nanoseconds));
}

// The last three are there only if some compile measured them.
static const struct column timer_columns[] = {
    {"timer", "Timer", COLUMN_TEXT, "timer_files"},
    {"group", "Group", COLUMN_TEXT, NULL},
    {"wall_us", "Wall", COLUMN_MICROSECONDS, NULL},
    {"user_us", "User", COLUMN_MICROSECONDS, NULL},
    {"system_us", "System", COLUMN_MICROSECONDS, NULL},
    {"rows", "Rows", COLUMN_COUNT, NULL},
    {"files", "Files", COLUMN_COUNT, NULL},
    {"memory_taken", "Memory taken", COLUMN_BYTES, NULL},
    {"memory_freed", "Memory freed", COLUMN_BYTES, NULL},
    {"instructions", "Instructions", COLUMN_COUNT, NULL},
};

static void add_timer(struct sheet *sheet, const struct stat_table *table,
                      const struct stat_sum *sum)
{
    uint64_t memory = sum->values[MEASURE_MEMORY];
    bool freed = (int64_t)memory < 0;
    const struct cell cells[] = {string_cell(table, sum->name),
                                 string_cell(table, sum->group),
                                 time_cell(sum->values[MEASURE_WALL]),
                                 time_cell(sum->values[MEASURE_USER]),
                                 time_cell(sum->values[MEASURE_SYSTEM]),
                                 cell_number(sum->count),
                                 cell_number(sum->files),
                                 cell_number(freed ? 0 : memory),
                                 cell_number(freed ? -memory : 0),
                                 cell_number(sum->values[MEASURE_INSTRUCTIONS])};
    sheet_add_cells(sheet, cells, sheet->layout.column_count);
}

static size_t timer_column_count(const struct stat_totals *timers)
{
    size_t count = COUNT_OF(timer_columns) - 3;
    for (size_t i = 0; i < timers->totals.count; i++) {
        if (timers->totals.items[i].all.values[MEASURE_INSTRUCTIONS])
            return COUNT_OF(timer_columns);
        if (timers->totals.items[i].all.values[MEASURE_MEMORY])
            count = COUNT_OF(timer_columns) - 1;
    }
    return count;
}

static void add_timer_file(struct sheet *sheet, const struct stat_table *table,
                           const struct stat_sum *sum)
{
    sheet_add_row(sheet, string_cell(table, sum->name), string_cell(table, sum->group),
                  string_cell(table, sum->path), time_cell(sum->values[MEASURE_WALL]));
}

static void add_timer_groups(struct sheet_list *sheets, const struct stat_totals *timers)
{
    static const struct column columns[] = {
        {"group", "Group", COLUMN_TEXT, "timers"},
        {"wall_us", "Wall", COLUMN_MICROSECONDS, NULL},
        {"user_us", "User", COLUMN_MICROSECONDS, NULL},
        {"system_us", "System", COLUMN_MICROSECONDS, NULL},
        {"tables", "Tables", COLUMN_COUNT, NULL},
    };
    static const struct sheet_layout layout = {
        .name = "timer_groups",
        .section = STATISTICS_SECTION,
        .title = "Timer groups",
        .note = "Groups overlap, so do not add them: clang and frontend time whole compiles; "
                "analysis, sdag, regalloc and dwarf time parts of passes.",
        .columns = columns,
        .column_count = COUNT_OF(columns),
        .brief_rows = 10,
    };
    const struct stat_table *table = timers->table;
    struct stat_sum *groups = memory_zeroed(interner_count(&table->strings), sizeof *groups);
    struct stat_reader reader = {.table = table};
    for (size_t i = 0; i < table->blocks.count; i++) {
        const struct stat_block *block = &table->blocks.items[i];
        if (!block->row_count || timers->twins[i] != STAT_NO_TWIN)
            continue;
        struct stat_rows rows = stat_reader_get(&reader, i);
        struct stat_sum *group = &groups[rows.items->group];
        group->count++;
        for (enum measure measure = 0; measure <= MEASURE_SYSTEM; measure++)
            group->values[measure] =
                number_add(group->values[measure], timer_block_total(table, block, rows, measure));
    }
    struct sheet *sheet = sheet_list_add(sheets, &layout);
    stat_reader_free(&reader);
    struct sort_entry *order = sort_entries_new(interner_count(&table->strings));
    SORT_BY(order, interner_count(&table->strings), id, ~groups[id].values[0]);
    for (size_t i = 0; i < interner_count(&table->strings); i++) {
        const struct stat_sum *group = &groups[order[i].id];
        if (group->count)
            sheet_add_row(sheet, string_cell(table, order[i].id),
                          time_cell(group->values[MEASURE_WALL]),
                          time_cell(group->values[MEASURE_USER]),
                          time_cell(group->values[MEASURE_SYSTEM]), cell_number(group->count));
    }
    free(order);
    free(groups);
}

void timer_sheets_add(struct sheet_list *sheets, const struct stat_totals *timers)
{
    const struct sheet_layout layout = {
        .name = "timers",
        .section = STATISTICS_SECTION,
        .title = "Timers",
        .note =
            "What a compile printed as both text and JSON counts once. Add only within a group.",
        .columns = timer_columns,
        .column_count = timer_column_count(timers),
        .chart = CHART_BARS,
        .chart_column = 2,
        .brief_rows = 10,
    };
    static const struct column file_columns[] = {
        {"timer", "Timer", COLUMN_TEXT, NULL},
        {"group", "Group", COLUMN_TEXT, NULL},
        {"file", "File", COLUMN_PATH, NULL},
        {"wall_us", "Wall", COLUMN_MICROSECONDS, NULL},
    };
    static const struct sheet_layout file_layout = {
        .name = "timer_files",
        .section = STATISTICS_SECTION,
        .title = "Files behind each timer",
        .columns = file_columns,
        .column_count = COUNT_OF(file_columns),
    };
    add_timer_groups(sheets, timers);
    struct sheet *sheet = sheet_list_add(sheets, &layout);
    add_rows(timers, sheet, add_timer, sheet_list_add(sheets, &file_layout), add_timer_file);
}

static void add_counter(struct sheet *sheet, const struct stat_table *table,
                        const struct stat_sum *sum)
{
    static const char *const rules[] = {
        [COUNTER_SUM] = "sum", [COUNTER_LARGEST] = "largest", [COUNTER_MEAN] = "mean"};
    sheet_add_row(sheet, string_cell(table, sum->name), string_cell(table, sum->group),
                  cell_number(sum->values[0]),
                  cell_text(bytes_of(rules[counter_rule_of(stat_string(table, sum->name))])),
                  cell_number(sum->files), cell_number(sum->largest),
                  string_cell(table, sum->path));
}

static void add_counter_file(struct sheet *sheet, const struct stat_table *table,
                             const struct stat_sum *sum)
{
    sheet_add_row(sheet, string_cell(table, sum->name), string_cell(table, sum->group),
                  string_cell(table, sum->path), cell_number(sum->values[0]));
}

void counter_sheets_add(struct sheet_list *sheets, const struct stat_totals *counters)
{
    static const struct column columns[] = {
        {"counter", "Counter", COLUMN_TEXT, "counter_files"},
        {"component", "Component", COLUMN_TEXT, NULL},
        {"total", "Total", COLUMN_COUNT, NULL},
        {"rule", "As", COLUMN_TEXT, NULL},
        {"files", "Files", COLUMN_COUNT, NULL},
        {"largest", "Largest", COLUMN_COUNT, NULL},
        {"largest_file", "In", COLUMN_PATH, NULL},
    };
    static const struct sheet_layout layout = {
        .name = "counters",
        .section = STATISTICS_SECTION,
        .title = "Counters",
        .note = "JSON names a counter and text describes it, so the two forms have separate rows.",
        .columns = columns,
        .column_count = COUNT_OF(columns),
        .chart = CHART_BARS,
        .chart_column = 2,
        .brief_rows = 10,
    };
    static const struct column file_columns[] = {
        {"counter", "Counter", COLUMN_TEXT, NULL},
        {"component", "Component", COLUMN_TEXT, NULL},
        {"file", "File", COLUMN_PATH, NULL},
        {"value", "Value", COLUMN_COUNT, NULL},
    };
    static const struct sheet_layout file_layout = {
        .name = "counter_files",
        .section = STATISTICS_SECTION,
        .title = "Files behind each counter",
        .columns = file_columns,
        .column_count = COUNT_OF(file_columns),
    };
    struct sheet *sheet = sheet_list_add(sheets, &layout);
    add_rows(counters, sheet, add_counter, sheet_list_add(sheets, &file_layout), add_counter_file);
}
