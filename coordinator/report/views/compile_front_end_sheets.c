#include "coordinator/print/ranker.h"
#include "coordinator/report/views/compile_sheets.h"
#include "proto/base/path.h"

struct cost_lister {
    const struct trace_table *traces;
    struct ranker rows;
    struct buffer text;
};

static const struct column header_columns[] = {
    {"header", "Header", COLUMN_SOURCE, "include_chains"},
    {"total_us", "Total", COLUMN_MICROSECONDS, NULL},
    {"self_us", "Self", COLUMN_MICROSECONDS, NULL},
    {"count", "Included", COLUMN_COUNT, NULL},
    {"longest_us", "Longest", COLUMN_MICROSECONDS, NULL},
};

static void add_header(struct cost_lister *lister, const struct cost_row *cost)
{
    ranker_add_row(&lister->rows, cell_text(cost->name), cell_number(cost->total_us),
                   cell_number(cost->self_us), cell_number(cost->count),
                   cell_number(cost->longest_us));
}

static const struct column chain_columns[] = {
    {"header", "Header", COLUMN_SOURCE, NULL},
    {"total_us", "Total", COLUMN_MICROSECONDS, NULL},
    {"count", "Included", COLUMN_COUNT, NULL},
    {"chain", "Through", COLUMN_TEXT, NULL},
    {"example_file", "For example in", COLUMN_PATH, NULL},
};

// The first header keeps its folder, being the one that a source file names. The folders of the
// others would hide the chain.
static struct bytes short_chain(struct bytes chain, struct buffer *text)
{
    if (!chain.size)
        return BYTES("(directly)");
    text->size = 0;
    for (const char *end = chain.data + chain.size; chain.size;) {
        struct bytes header = chain_next_header(&chain);
        buffer_add(text, text->size ? path_name(header) : header);
        if (header.data + header.size < end)
            buffer_add_text(text, CHAIN_JOINT);
    }
    return buffer_bytes(text);
}

static void add_chain(struct cost_lister *lister, const struct cost_row *cost)
{
    ranker_add_row(&lister->rows, cell_text(cost->name), cell_number(cost->total_us),
                   cell_number(cost->count), cell_text(short_chain(cost->context, &lister->text)),
                   cell_text(traced_file(lister->traces, cost->longest_path)));
}

static const struct column family_columns[] = {
    {"family", "Template", COLUMN_TEXT, "templates"},
    {"kind", "Kind", COLUMN_TEXT, NULL},
    {"total_us", "Total", COLUMN_MICROSECONDS, NULL},
    {"self_us", "Self", COLUMN_MICROSECONDS, NULL},
    {"count", "Instantiated", COLUMN_COUNT, NULL},
};

static const struct column template_columns[] = {
    {"template", "Instantiation", COLUMN_TEXT, NULL},
    {"kind", "Kind", COLUMN_TEXT, NULL},
    {"total_us", "Total", COLUMN_MICROSECONDS, NULL},
    {"self_us", "Self", COLUMN_MICROSECONDS, NULL},
    {"count", "Instantiated", COLUMN_COUNT, NULL},
    {"family", "Template", COLUMN_TEXT, NULL},
};

static void add_template(struct cost_lister *lister, const struct cost_row *cost)
{
    const struct cell cells[] = {cell_text(cost->name),       cell_text(cost->context),
                                 cell_number(cost->total_us), cell_number(cost->self_us),
                                 cell_number(cost->count),    cell_text(cost->family)};
    ranker_add_cells(&lister->rows, cells);
}

static const struct column activity_columns[] = {
    {"activity", "Activity", COLUMN_TEXT, NULL},
    {"total_us", "Total", COLUMN_MICROSECONDS, NULL},
    {"count", "Spans", COLUMN_COUNT, NULL},
    {"costliest_file", "Costs most in", COLUMN_PATH, NULL},
};

static void add_activity(struct cost_lister *lister, const struct cost_row *cost)
{
    ranker_add_row(&lister->rows, cell_text(cost->name), cell_number(cost->total_us),
                   cell_number(cost->count),
                   cell_text(traced_file(lister->traces, cost->longest_path)));
}

#define COLUMNS(list) .columns = list, .column_count = COUNT_OF(list), .section = COMPILE_SECTION

static const struct cost_sheet {
    enum cost_kind kind;
    void (*add)(struct cost_lister *lister, const struct cost_row *cost);
    struct sheet_layout layout;
} cost_sheets[] = {
    {COST_HEADER,
     add_header,
     {.name = "headers",
      .title = "Headers by total cost",
      .note = "Total includes the headers that one includes; self leaves them out.",
      COLUMNS(header_columns),
      .chart = CHART_BARS,
      .chart_column = 1,
      .brief_rows = 10}},
    {COST_INCLUDE_CHAIN,
     add_chain,
     {.name = "include_chains",
      .title = "Include chains",
      .note = "How source files reach each header, the outermost include first.",
      COLUMNS(chain_columns),
      .brief_rows = 5}},
    {COST_FAMILY,
     add_template,
     {.name = "template_families",
      .title = "Templates by family",
      .note = "All instantiations of one template. One inside another of the family counts once.",
      COLUMNS(family_columns),
      .chart = CHART_BARS,
      .chart_column = 2,
      .brief_rows = 10}},
    {COST_TEMPLATE,
     add_template,
     {.name = "templates",
      .title = "Template instantiations",
      .note = "Total includes the instantiations that one sets off; self leaves them out.",
      COLUMNS(template_columns),
      .chart = CHART_BARS,
      .chart_column = 2,
      .brief_rows = 5}},
    {COST_ACTIVITY,
     add_activity,
     {.name = "compile_activities",
      .title = "The compiler's own totals",
      .note =
          "These include spans too short for a trace to list. They overlap, so do not add them.",
      COLUMNS(activity_columns),
      .chart = CHART_BARS,
      .chart_column = 1}},
};

void front_end_sheets_add(struct sheet_list *sheets, const struct trace_table *traces,
                          const struct depot *depot)
{
    struct cost_lister lister = {.traces = traces};
    for (size_t s = 0; s < COUNT_OF(cost_sheets); s++) {
        lister.rows = ranker_begin(sheet_list_add(sheets, &cost_sheets[s].layout), "N", depot);
        lister.rows.borrows = !depot && cost_sheets[s].kind != COST_INCLUDE_CHAIN;
        for (struct cost_reader costs = cost_reader_open(traces, cost_sheets[s].kind);
             cost_reader_next(&costs);) {
            buffer_add_uleb(&lister.rows.key, costs.row.total_us);
            cost_sheets[s].add(&lister, &costs.row);
        }
        ranker_end(&lister.rows);
    }
    buffer_free(&lister.text);
}
