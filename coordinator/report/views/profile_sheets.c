#include "coordinator/report/views/profile_sheets.h"

#include "coordinator/analysis/profile/count_summary.h"

#define SECTION "Profiles"
#define COLUMNS(array) .section = SECTION, .columns = (array), .column_count = COUNT_OF(array)

enum { BRIEF_ROWS = 10 };

static const struct column kind_columns[] = {
    {"kind", "Kind", COLUMN_TEXT, NULL},           {"functions", "Functions", COLUMN_COUNT, NULL},
    {"contexts", "Contexts", COLUMN_COUNT, NULL},  {"total", "Total", COLUMN_COUNT, NULL},
    {"hot_count", "Hot from", COLUMN_COUNT, NULL}, {"stale_percent", "Stale", COLUMN_PERCENT, NULL},
};

static const struct sheet_layout kinds = {
    .name = PROFILE_KINDS_SHEET,
    .title = "Profiles by kind",
    .note =
        "Kinds count different things and are never added. Staleness needs the build's objects.",
    COLUMNS(kind_columns),
    .brief_rows = BRIEF_ROWS,
};

static const struct column warning_columns[] = {
    {"function", "Function", COLUMN_SYMBOL, NULL},
    {"kind", "Kind", COLUMN_TEXT, NULL},
    {"message", "Warning", COLUMN_TEXT, NULL},
};

static const struct sheet_layout warnings = {
    .name = "profile_warnings",
    .title = "Profiles that disagree",
    COLUMNS(warning_columns),
    .brief_rows = BRIEF_ROWS,
};

static const struct column function_columns[] = {
    {"function", "Function", COLUMN_FUNCTION, NULL},
    {"kind", "Kind", COLUMN_TEXT, NULL},
    {"self", "Own", COLUMN_COUNT, NULL},
    {"share", "Share", COLUMN_PERCENT, NULL},
    {"total", "With inlined", COLUMN_COUNT, NULL},
    {"entries", "Entries", COLUMN_COUNT, NULL},
    {"peak", "Hottest block", COLUMN_COUNT, NULL},
};

static const struct sheet_layout functions = {
    .name = "hot_functions",
    .role = SHEET_HOT_FUNCTIONS,
    .title = "Hottest functions",
    .note =
        "Own counts a function's own code, wherever that was inlined. With inlined counts only its "
        "stand-alone copy, with all that was inlined into it: 0 if it only ran inside others.",
    COLUMNS(function_columns),
    .chart = CHART_BARS,
    .chart_column = 3,
    .brief_rows = BRIEF_ROWS,
};

static const struct column line_columns[] = {
    {"file", "File", COLUMN_SOURCE, NULL},           {"line", "Line", COLUMN_LINE, NULL},
    {"function", "Function", COLUMN_FUNCTION, NULL}, {"kind", "Kind", COLUMN_TEXT, NULL},
    {"samples", "Samples", COLUMN_COUNT, NULL},
};

static const struct sheet_layout lines = {
    .name = "hot_lines",
    .title = "Hottest lines",
    .note =
        "The samples of each line over all inlined copies: all of them from perf, and otherwise "
        "its hottest block's. A row without a line is code that the compiler made up.",
    COLUMNS(line_columns),
    .chart = CHART_LINE_HEAT,
    .chart_column = 4,
    .brief_rows = BRIEF_ROWS,
};

static const struct column context_columns[] = {
    {"function", "Function", COLUMN_FUNCTION, NULL},
    {"caller", "Called from", COLUMN_SYMBOL, NULL},
    {"kind", "Kind", COLUMN_TEXT, NULL},
    {"samples", "Samples", COLUMN_COUNT, NULL},
    {"share", "Share", COLUMN_PERCENT, NULL},
    {"context", "Context", COLUMN_TEXT, NULL},
};

static const struct sheet_layout contexts = {
    .name = "hot_contexts",
    .title = "Hottest calling contexts",
    .note = "At most the hottest 1,000. A context starts with the outermost caller.",
    COLUMNS(context_columns),
    .chart = CHART_BARS,
    .chart_column = 4,
    .brief_rows = BRIEF_ROWS / 2,
};

static const struct column stale_columns[] = {
    {"function", "Function", COLUMN_FUNCTION, NULL},
    {"kind", "Kind", COLUMN_TEXT, NULL},
    {"reason", "Why", COLUMN_TEXT, NULL},
    {"samples", "Samples", COLUMN_COUNT, NULL},
    {"share", "Share", COLUMN_PERCENT, NULL},
};

static const struct sheet_layout stale = {
    .name = "stale_functions",
    .title = "Stale samples",
    .note = "The compiler cannot use these: no object defines the function (gone), or its probe "
            "checksum is another (changed).",
    COLUMNS(stale_columns),
    .chart = CHART_BARS,
    .chart_column = 4,
    .brief_rows = BRIEF_ROWS,
};

static const struct column cutoff_columns[] = {
    {"kind", "Kind", COLUMN_TEXT, NULL},
    {"cutoff", "Millionths of all counts", COLUMN_COUNT, NULL},
    {"smallest_count", "Smallest count", COLUMN_COUNT, NULL},
    {"blocks", "Blocks", COLUMN_COUNT, NULL},
    {"block_share", "Of all blocks", COLUMN_PERCENT, NULL},
};

static const struct sheet_layout cutoffs = {
    .name = "profile_cutoffs",
    .title = "Cutoffs",
    .note = "How few blocks make up each share of the counts. The compiler calls a block hot from "
            "the smallest count at 990,000.",
    COLUMNS(cutoff_columns),
    .brief_rows = SUMMARY_CUTOFFS,
};

#define SMALL_FRAMES " Frames under 0.05% of the samples are left out; Hottest functions has them."

static const struct column flame_columns[] = {
    {"function", "Function", COLUMN_FUNCTION, NULL},
    {"depth", "Depth", COLUMN_NUMBER, NULL},
    {"samples", "Samples", COLUMN_COUNT, NULL},
};

static const struct sheet_layout recorded_flame = {
    .name = "flame_perf",
    .title = "Flame graph: perf",
    .note = "Each function stands over those inlined into it and, with `perf record -g`, those "
            "that it called." SMALL_FRAMES,
    COLUMNS(flame_columns),
    .chart = CHART_FLAME,
    .chart_column = 2,
    .brief_rows = BRIEF_ROWS,
};

static const struct column binary_columns[] = {
    {"binary", "Binary", COLUMN_PATH, NULL},
    {"event", "Event", COLUMN_TEXT, NULL},
    {"samples", "Samples", COLUMN_COUNT, NULL},
    {"period", "Period", COLUMN_COUNT, NULL},
    {"share", "Share", COLUMN_PERCENT, NULL},
    {"without_line", "Without a line", COLUMN_COUNT, NULL},
};

static const struct sheet_layout binaries = {
    .name = "perf_binaries",
    .title = "Samples by binary",
    .note = "A share is of the event's period: all that its samples stand for. Lines need a binary "
            "built with -g.",
    COLUMNS(binary_columns),
    .chart = CHART_BARS,
    .chart_column = 4,
    .brief_rows = BRIEF_ROWS,
};

static const struct column recorded_columns[] = {
    {"file", "File", COLUMN_SOURCE, NULL},
    {"line", "Line", COLUMN_LINE, NULL},
    {"function", "Function", COLUMN_SYMBOL, NULL},
    {"inlined_at", "Inlined at", COLUMN_TEXT, NULL},
    {"symbol", "In the code of", COLUMN_SYMBOL, NULL},
    {"binary", "Binary", COLUMN_PATH, NULL},
    {"event", "Event", COLUMN_TEXT, NULL},
    {"samples", "Samples", COLUMN_COUNT, NULL},
    {"period", "Period", COLUMN_COUNT, NULL},
};

static const struct sheet_layout recorded_places = {
    .name = "perf_samples",
    .title = "Samples by line and inlined call",
    .note = "Every sample of the recordings. The calls that a line was inlined through are listed "
            "from the innermost.",
    COLUMNS(recorded_columns),
};

static struct sheet *add_flame(struct sheet_list *list, uint32_t kind)
{
    static const char *const texts[SAMPLE_KIND_COUNT][2] = {
        {"flame_line", "Flame graph: line profile"},
        {"flame_probe", "Flame graph: probe profile"},
        {"flame_context_line", "Flame graph: line profile with contexts"},
        {"flame_context_probe", "Flame graph: probe profile with contexts"},
    };
    const struct sheet_layout layout = {
        .name = texts[kind][0],
        .title = texts[kind][1],
        .note = kind & SAMPLE_CONTEXTS
                    ? "Each function stands over those that it called." SMALL_FRAMES
                    : "Each function stands over those inlined into it." SMALL_FRAMES,
        COLUMNS(flame_columns),
        .chart = CHART_FLAME,
        .chart_column = 2,
        .brief_rows = BRIEF_ROWS,
    };
    return sheet_list_add(list, &layout);
}

struct profile_sheets profile_sheets_add(struct sheet_list *list)
{
    struct profile_sheets sheets = {.kinds = sheet_list_add(list, &kinds)};
    sheets.warnings = sheet_list_add(list, &warnings);
    sheets.functions = sheet_list_add(list, &functions);
    sheets.lines = sheet_list_add(list, &lines);
    sheets.contexts = sheet_list_add(list, &contexts);
    sheets.recorded_flame = sheet_list_add(list, &recorded_flame);
    sheets.binaries = sheet_list_add(list, &binaries);
    sheets.recorded_places = sheet_list_add(list, &recorded_places);
    for (uint32_t kind = 0; kind < SAMPLE_KIND_COUNT; kind++)
        sheets.flames[kind] = add_flame(list, kind);
    sheets.stale = sheet_list_add(list, &stale);
    sheets.cutoffs = sheet_list_add(list, &cutoffs);
    return sheets;
}
