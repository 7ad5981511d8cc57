// How much of each variable's life a debugger can see, and where that is lost.
#include "coordinator/report/views/location_sheets.h"
#include "coordinator/report/views/location_summary.h"
#include "coordinator/report/views/view.h"
#include "proto/base/path.h"
#include "proto/base/sort.h"
#include "proto/model/object/location_rows.h"

#define SECTION "Debug information"
#define WORST_FIRST \
    "The project's own code is first, and then the worst: by the bytes of variables' scopes that " \
    "have no location. A variable that the compiler dropped has no scope, so it counts as " \
    "without " \
    "location but does not lower Covered."

#define COVERAGE_COLUMNS \
    {"uncovered_bytes", "Not covered", COLUMN_BYTES, NULL}, \
        {"coverage", "Covered", COLUMN_PERCENT, NULL}, \
        {"lost", "Without location", COLUMN_COUNT, NULL}, \
        {"variables", "Variables", COLUMN_COUNT, NULL}, \
    { \
        "scope_bytes", "In scope", COLUMN_BYTES, NULL \
    }

// After a first column: those that say whether anything is lost.
enum { LOSS_COLUMNS = 1 << 1 | 1 << 3 };

#define COVERAGE_CELLS(coverage) \
    cell_number(coverage_uncovered(&(coverage))), coverage_share(&(coverage)), \
        cell_number((coverage).lost), cell_number((coverage).samples), \
        cell_number((coverage).scope_bytes)

// A unit or a directory, before sorting.
struct place {
    struct coverage coverage;
    const struct location_unit *unit;
    struct bytes unit_path, directory;
};

struct places {
    ARRAY(struct place) rows;
};

// A variable with no entry at all has no scope bytes either.
static struct cell coverage_share(const struct coverage *coverage)
{
    if (!coverage->scope_bytes && coverage->lost)
        return cell_number(0);
    return cell_share(coverage->covered_bytes, coverage->scope_bytes);
}

// Ties keep the table's order. Frees the places.
static void add_worst_first(struct sheet *sheet, struct places *places, const struct report *report,
                            void (*add_row)(struct sheet *sheet, const struct place *place))
{
    size_t count = places->rows.count;
    const struct place *rows = places->rows.items;
    struct sort_entry *order = sort_entries_new(count);
    for (size_t i = 0; i < count; i++)
        order[i].key = ~rows[i].coverage.lost;
    sort_by_key(order, count);
    for (size_t i = 0; i < count; i++)
        order[i].key = ~coverage_uncovered(&rows[order[i].id].coverage);
    sort_by_key(order, count);
    SORT_BY(order, count, row, !ownership_owns_path(&report->ownership, rows[row].unit_path));
    for (size_t i = 0; i < count; i++)
        add_row(sheet, &rows[order[i].id]);
    free(order);
    array_free(&places->rows);
}

static struct cell line_cell(uint64_t line)
{
    return line ? cell_number(line) : cell_blank();
}

static void add_histogram(struct sheet_list *sheets, const struct location_totals *totals)
{
    static const struct column columns[] = {
        {"bucket", "Scope covered", COLUMN_TEXT, NULL},
        {"variables", "Variables", COLUMN_COUNT, NULL},
        {"share", "Share", COLUMN_PERCENT, NULL},
        {"params", "Parameters", COLUMN_COUNT, NULL},
        {"locals", "Locals", COLUMN_COUNT, NULL},
    };
    static const struct sheet_layout layout = {
        .name = "location_buckets",
        .section = SECTION,
        .title = "Variables by location coverage",
        .columns = columns,
        .column_count = COUNT_OF(columns),
        .chart = CHART_HISTOGRAM,
        .chart_column = 1,
        .brief_rows = LOCATION_BUCKETS,
    };
    struct sheet *sheet = sheet_list_add(sheets, &layout);
    const struct location_histogram *all = &totals->groups[LOCATION_VARIABLES];
    sheet->layout.note = arena_printf(
        &sheet->arena,
        "A debugger can show variables over %u%% of the code in their scopes, and %u%% of them "
        "have a location somewhere. Each inlined copy counts.",
        location_percent(all->covered_bytes, all->scope_bytes),
        location_percent(totals->with_location, totals->source_variables));
    for (size_t i = 0; all->processed && i < LOCATION_BUCKETS; i++)
        sheet_add_row(sheet, cell_text(bytes_of(location_bucket_label(i))),
                      cell_number(all->buckets[i]), cell_share(all->buckets[i], all->processed),
                      cell_number(totals->groups[LOCATION_PARAMS].buckets[i]),
                      cell_number(totals->groups[LOCATION_LOCALS].buckets[i]));
}

static void add_directory_row(struct sheet *sheet, const struct place *place)
{
    sheet_add_row(sheet, cell_text(place->directory), COVERAGE_CELLS(place->coverage));
}

static void add_unit_row(struct sheet *sheet, const struct place *place)
{
    sheet_add_row(sheet, cell_text(place->unit_path), COVERAGE_CELLS(place->coverage),
                  cell_number(place->unit->totals.code_size), cell_text(place->directory),
                  cell_text(place->unit->source.path));
}

static void add_directories_and_units(struct sheet_list *sheets, const struct location_table *table,
                                      const struct report *report)
{
    static const struct column directory_columns[] = {
        {"directory", "Directory", COLUMN_PATH, "location_units"},
        COVERAGE_COLUMNS,
    };
    static const struct sheet_layout directory_layout = {
        .name = "location_directories",
        .section = SECTION,
        .title = "Location coverage by directory",
        .note = "Of the compile units in each. " WORST_FIRST,
        .columns = directory_columns,
        .column_count = COUNT_OF(directory_columns),
        .chart = CHART_BARS,
        .chart_column = 1,
        .brief_rows = 5,
    };
    static const struct column unit_columns[] = {
        {"unit", "Unit", COLUMN_PATH, "location_unit_functions"},
        COVERAGE_COLUMNS,
        {"code_size", "Code size", COLUMN_BYTES, NULL},
        {"directory", "Directory", COLUMN_PATH, NULL},
        {"object", "Read from", COLUMN_PATH, NULL},
    };
    static const struct sheet_layout unit_layout = {
        .name = "location_units",
        .section = SECTION,
        .title = "Location coverage by compile unit",
        .note = WORST_FIRST,
        .details_if = LOSS_COLUMNS,
        .columns = unit_columns,
        .column_count = COUNT_OF(unit_columns),
        .chart = CHART_BARS,
        .chart_column = 1,
        .brief_rows = 5,
    };
    struct places directories = {0}, units = {0};
    struct interner names = {0};
    for (size_t i = 0; i < table->units.count; i++) {
        const struct location_unit *unit = &table->units.items[i];
        struct bytes path = file_names_path(report->dataset->files, unit->name);
        struct place place = {.coverage = location_totals_coverage(&unit->totals),
                              .unit = unit,
                              .unit_path = path,
                              .directory = path_folder(path)};
        if (!unit->counted || !place.coverage.samples)
            continue;
        array_push(&units.rows, place);
        uint32_t id = interner_add(&names, place.directory);
        if (id >= directories.rows.count)
            array_push(&directories.rows, place);
        else
            coverage_add(&directories.rows.items[id].coverage, &place.coverage);
    }
    interner_free(&names);
    add_worst_first(sheet_list_add(sheets, &directory_layout), &directories, report,
                    add_directory_row);
    add_worst_first(sheet_list_add(sheets, &unit_layout), &units, report, add_unit_row);
}

static void add_function_row(struct sheet *sheet, const struct dataset *dataset,
                             const struct location_row *row)
{
    (void)dataset;
    sheet_add_row(sheet, cell_text(row->name), COVERAGE_CELLS(row->coverage),
                  cell_number(row->code_size), cell_number(row->inlined_copies),
                  cell_text(row->file), line_cell(row->line));
}

static void add_functions(struct sheet_list *sheets, const struct report *report)
{
    static const struct column columns[] = {
        {"function", "Function", COLUMN_FUNCTION, "location_variables"},
        COVERAGE_COLUMNS,
        {"code_size", "Code out of line", COLUMN_BYTES, NULL},
        {"inlined_copies", "Inlined copies", COLUMN_COUNT, NULL},
        {"file", "File", COLUMN_SOURCE, NULL},
        {"line", "Line", COLUMN_LINE, NULL},
    };
    static const struct sheet_layout layout = {
        .name = "location_functions",
        .section = SECTION,
        .title = "Location coverage by function",
        .note = "Of each function's own variables, wherever it was inlined. " WORST_FIRST,
        .details_if = LOSS_COLUMNS,
        .columns = columns,
        .column_count = COUNT_OF(columns),
        .chart = CHART_BARS,
        .chart_column = 1,
        .brief_rows = 10,
    };
    location_sheet_fill(sheet_list_add(sheets, &layout), report, RANKING_FUNCTIONS,
                        add_function_row);
}

static void add_unit_function_row(struct sheet *sheet, const struct dataset *dataset,
                                  const struct location_row *row)
{
    const struct location_table *table = dataset->tables[TABLE_LOCATIONS];
    sheet_add_row(sheet, cell_text(row->name), COVERAGE_CELLS(row->coverage),
                  cell_text(file_names_path(dataset->files, table->units.items[row->unit].name)));
    sheet_set_home(sheet, sheet_row_count(sheet) - 1, file_names_path(dataset->files, row->file));
}

static void add_unit_functions(struct sheet_list *sheets, const struct report *report)
{
    static const struct column columns[] = {
        {"function", "Function", COLUMN_SYMBOL, "location_variables"},
        COVERAGE_COLUMNS,
        {"unit", "Unit", COLUMN_PATH, NULL},
    };
    static const struct sheet_layout layout = {
        .name = "location_unit_functions",
        .section = SECTION,
        .title = "Functions that lose locations, unit by unit",
        .note = WORST_FIRST,
        .columns = columns,
        .column_count = COUNT_OF(columns),
    };
    location_sheet_fill(sheet_list_add(sheets, &layout), report, RANKING_UNIT_FUNCTIONS,
                        add_unit_function_row);
}

static void add_variable_row(struct sheet *sheet, const struct dataset *dataset,
                             const struct location_row *row)
{
    (void)dataset;
    static const char *const kinds[LOCATION_GROUP_COUNT] = {"member", "parameter", "local"};
    sheet_add_row(sheet, cell_text(row->variable.size ? row->variable : BYTES("(unnamed)")),
                  cell_text(bytes_of(kinds[row->group])), COVERAGE_CELLS(row->coverage),
                  cell_text(row->name), cell_text(row->variable_file),
                  line_cell(row->variable_line ? row->variable_line : row->line));
    sheet_set_home(sheet, sheet_row_count(sheet) - 1, row->file);
}

static void add_variables(struct sheet_list *sheets, const struct report *report)
{
    static const struct column columns[] = {
        {"variable", "Variable", COLUMN_TEXT, NULL},
        {"kind", "Kind", COLUMN_TEXT, NULL},
        COVERAGE_COLUMNS,
        {"function", "Function", COLUMN_FUNCTION, NULL},
        {"file", "File", COLUMN_SOURCE, NULL},
        {"line", "Line", COLUMN_LINE, NULL},
    };
    static const struct sheet_layout layout = {
        .name = "location_variables",
        .section = SECTION,
        .title = "Variables that lose their locations",
        .note = "A variable counts once in each copy of its function. " WORST_FIRST,
        .columns = columns,
        .column_count = COUNT_OF(columns),
        .brief_rows = 10,
    };
    location_sheet_fill(sheet_list_add(sheets, &layout), report, RANKING_VARIABLES,
                        add_variable_row);
}

static void build(const struct report *report, struct sheet_list *sheets)
{
    const struct location_table *table = report->dataset->tables[TABLE_LOCATIONS];
    add_histogram(sheets, &table->totals);
    add_directories_and_units(sheets, table, report);
    add_functions(sheets, report);
    add_variables(sheets, report);
    add_unit_functions(sheets, report);
}

static void summarize(const struct report *report, struct json_writer *json)
{
    const struct location_table *table = report->dataset->tables[TABLE_LOCATIONS];
    location_summary_json(&table->totals, json);
}

const struct view location_view = {.build = build, .summarize = summarize};
