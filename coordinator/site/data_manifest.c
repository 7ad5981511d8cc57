// The manifest, which every page but the overview loads. Nothing in it grows with the rows.
#include "coordinator/site/data.h"

#include "coordinator/print/json_writer.h"
#include "coordinator/site/chart.h"
#include "coordinator/site/leaders.h"
#include "coordinator/site/sheet_html.h"

// A page numbers the strings of an indexed report as it loads them, and has room for so many.
enum { STRINGS_IN_A_BROWSER = 1 << 23 };

static const char *const column_types[] = {
    [COLUMN_TEXT] = "text",     [COLUMN_SYMBOL] = "symbol",     [COLUMN_FUNCTION] = "function",
    [COLUMN_PATH] = "path",     [COLUMN_SOURCE] = "source",     [COLUMN_LINE] = "line",
    [COLUMN_NUMBER] = "number", [COLUMN_HEX] = "hex",           [COLUMN_COUNT] = "count",
    [COLUMN_BYTES] = "bytes",   [COLUMN_MICROSECONDS] = "time", [COLUMN_PERCENT] = "percent",
};

static const char *const charts[] = {
    [CHART_NONE] = "none",      [CHART_BARS] = "bars", [CHART_HISTOGRAM] = "histogram",
    [CHART_SHARES] = "shares",  [CHART_TREE] = "tree", [CHART_FLAME] = "flame",
    [CHART_LINE_HEAT] = "heat",
};

static const char *const roles[] = {
    [SHEET_TABLE] = "table",       [SHEET_FINDINGS] = "findings",       [SHEET_VERDICT] = "verdict",
    [SHEET_HOT_FUNCTIONS] = "hot", [SHEET_ALL_FUNCTIONS] = "functions",
};

// The browser draws flame graphs itself, so that they zoom.
static void add_drawing(struct json_writer *json, const struct sheet *sheet)
{
    struct buffer drawing = {0};
    if (sheet->layout.chart != CHART_FLAME)
        chart_add(&drawing, NULL, sheet);
    json_bytes(json, "drawing", buffer_bytes(&drawing));
    buffer_free(&drawing);
}

static void add_sheet(struct json_writer *json, const struct site_data *data,
                      const struct sheet *sheet, struct slice_run slices)
{
    const struct sheet_layout *layout = &sheet->layout;
    size_t step = data_rows_per_slice(data, layout->column_count),
           next = slices.first + slices.count;
    bool has_leaders = next < data->slices.count && data->slices.items[next].kind == SLICE_LEADERS;
    json_begin_object(json, NULL);
    json_text(json, "name", layout->name);
    json_text(json, "role", roles[layout->role]);
    json_text(json, "section", layout->section);
    json_text(json, "title", layout->title);
    json_text(json, "note", layout->note ? layout->note : "");
    json_text(json, "chart", charts[layout->chart]);
    json_uint(json, "chartColumn", layout->chart_column);
    json_uint(json, "detailsIf", layout->details_if);
    json_uint(json, "largest",
              layout->chart == CHART_NONE ? 0 : chart_largest(sheet, sheet_row_count(sheet)));
    add_drawing(json, sheet);
    json_uint(json, "rowCount", sheet_total_rows(sheet));
    json_uint(json, "firstSlice", slices.first);
    json_uint(json, "sliceCount", slices.count);
    json_uint(json, "rowsPerSlice", step);
    json_uint(json, "leaders", has_leaders ? leaders_per_column(sheet, step) : 0);
    json_bool(json, "inOrder", !data->bare_functions || sheet != data->catalog->functions);
    json_begin_array(json, "columns");
    for (size_t i = 0; i < layout->column_count; i++) {
        const struct column *column = &layout->columns[i];
        json_begin_object(json, NULL);
        json_text(json, "key", column->key);
        json_text(json, "title", column->title);
        json_text(json, "type", column_types[column->type]);
        json_text(json, "details", column->details ? column->details : "");
        if (sheet_line_column(sheet, i) < layout->column_count)
            json_uint(json, "lineColumn", sheet_line_column(sheet, i));
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

static void add_topics(struct json_writer *json, const struct remark_table *remarks)
{
    json_begin_array(json, "topics");
    for (size_t i = 0; i < remarks->topics.count; i++) {
        const struct remark_topic *topic = &remarks->topics.items[i];
        json_begin_object(json, NULL);
        json_text(json, "kind", remark_kind_name(topic->kind));
        json_text(json, "family", kind_family(topic->kind));
        json_text(json, "sign", side_sign(topic->side));
        json_bytes(json, "pass", remark_string(remarks, topic->pass));
        json_bytes(json, "name", remark_string(remarks, topic->name));
        json_end_object(json);
    }
    json_end_array(json);
}

static void add_sheets(struct json_writer *json, const struct site_data *data)
{
    const struct catalog *catalog = data->catalog;
    json_begin_array(json, "sheets");
    for (size_t i = 0; i < data->sheet_slices.count; i++)
        add_sheet(json, data,
                  i < catalog->listed_sheets ? catalog->sheets.items[i] : catalog->functions,
                  data->sheet_slices.items[i]);
    json_end_array(json);
}

static void add_index(struct json_writer *json, const struct site_data *data)
{
    static const char *const orders[ORDER_COUNT] = {
        [ORDER_HOTNESS] = "hotness", [ORDER_TIMES] = "count", [ORDER_SOURCE] = "source"};
    json_begin_object(json, "index");
    json_uint(json, "gramShards", data_gram_shards(data));
    json_uint(json, "groupsPerTopic", GROUPS_PER_TOPIC);
    json_begin_array(json, "orders");
    for (size_t order = 0; order < ORDER_COUNT; order++) {
        json_begin_object(json, NULL);
        json_text(json, "key", orders[order]);
        json_uint(json, "slice", data->plan.first_digest + order);
        json_end_object(json);
    }
    json_end_array(json);
    json_begin_array(json, "tally");
    for (size_t i = 0; i < data->catalog->tally.count; i++)
        json_uint(json, NULL, data->catalog->tally.items[i]);
    json_end_array(json);
    json_end_object(json);
}

static uint64_t write_slice_totals(const struct site_data *data)
{
    struct part part = {0};
    for (size_t i = 0; i < data->slices.count && data->slices.items[i].kind == SLICE_REMARKS; i++) {
        part_add_number(&part, data->slices.items[i].totals.hottest);
        part_add_number(&part, data->slices.items[i].totals.notable);
    }
    return part_write(&part, data->sink, "slices", 0);
}

static size_t most_remarks_in_a_slice(const struct site_data *data)
{
    size_t most = 1;
    for (size_t i = 0; i < data->slices.count; i++)
        if (data->slices.items[i].kind != SLICE_CELLS &&
            data->slices.items[i].kind != SLICE_LEADERS)
            most = number_max(most, data->slices.items[i].size);
    return most;
}

uint64_t data_write_manifest(struct site_data *data, bool highlight)
{
    const struct catalog *catalog = data->catalog;
    struct buffer text = {0};
    struct json_writer json;
    json_open(&json, &text, JSON_LINES);
    json_begin_object(&json, NULL);
    json_uint(&json, "remarkCount", catalog->totals.all);
    json_uint(&json, "remarkSlices", data_remark_slices(data));
    json_uint(&json, "remarksPerSlice", most_remarks_in_a_slice(data));
    json_uint(&json, "stringCount",
              catalog->indexed ? STRINGS_IN_A_BROWSER : catalog_string_count(catalog));
    json_uint(&json, "remarkStringCount",
              catalog->indexed ? 0 : interner_count(&catalog->remarks->strings));
    json_uint(&json, "fileCount", catalog->files.count);
    json_uint(&json, "filesPerSlice", FILES_PER_SLICE);
    json_uint(&json, "firstFileSlice", data->first_file_slice);
    json_uint(&json, "firstDigestSlice", data->plan.first_digest);
    json_uint(&json, "filesPerSourcePart", FILES_PER_SOURCE_PART);
    json_uint(&json, "pathBuckets", data_path_buckets(data));
    json_uint(&json, "functionBuckets", data_function_buckets(data));
    json_uint(&json, "namesakesPerPart", NAMESAKES_PER_PART);
    json_uint(&json, "hottest", catalog->totals.hottest);
    json_bool(&json, "highlight", highlight);
    json_begin_array(&json, "stringStarts");
    for (size_t i = 0; i < data->string_starts.count; i++)
        json_uint(&json, NULL, data->string_starts.items[i]);
    json_end_array(&json);
    if (catalog->indexed)
        add_index(&json, data);
    add_topics(&json, catalog->remarks);
    add_sheets(&json, data);
    json_end_object(&json);
    json_close(&json);

    struct part part = {0};
    part_add_text(&part, buffer_bytes(&text));
    buffer_free(&text);
    return part_write(&part, data->sink, "manifest", 0) +
           (catalog->indexed ? write_slice_totals(data) : 0);
}
