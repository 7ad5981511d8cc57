// The parts that say where to find the others: functions, files and the manifest.
#include "coordinator/site/data.h"

#include "coordinator/print/json_writer.h"
#include "coordinator/site/chart.h"
#include "coordinator/site/sheet_html.h"

enum { FUNCTIONS_PER_BUCKET = 16384, NOT_SOUGHT = SOURCE_FOUND + 1 };

// For each function or file, the slices that mention it.
struct mentions {
    size_t *starts; // by id, and then the end
    uint32_t *slices;
};

static const struct id_map *mentioned_in(const struct slice *slice, bool files)
{
    return files ? &slice->files : &slice->functions;
}

static struct mentions mentions_build(const struct site_data *data, bool files, size_t id_count)
{
    size_t *starts = memory_zeroed(id_count + 1, sizeof *starts);
    for (size_t slice = 0; slice < data->slices.count; slice++) {
        const struct id_map *ids = mentioned_in(&data->slices.items[slice], files);
        for (size_t i = 0; i < ids->keys.count; i++)
            starts[ids->keys.items[i]]++;
    }
    for (size_t id = 0; id < id_count; id++)
        starts[id + 1] += starts[id];
    // Filling each list from its end leaves `starts` at the beginnings.
    uint32_t *slices = memory_alloc(starts[id_count], sizeof *slices);
    for (size_t slice = data->slices.count; slice--;) {
        const struct id_map *ids = mentioned_in(&data->slices.items[slice], files);
        for (size_t i = 0; i < ids->keys.count; i++)
            slices[--starts[ids->keys.items[i]]] = (uint32_t)slice;
    }
    return (struct mentions){starts, slices};
}

static void mentions_add(const struct mentions *mentions, size_t id, struct part *part)
{
    part_add_number(part, mentions->starts[id + 1] - mentions->starts[id]);
    for (size_t i = mentions->starts[id]; i < mentions->starts[id + 1]; i++)
        part_add_number(part, mentions->slices[i]);
}

static void mentions_free(struct mentions *mentions)
{
    free(mentions->starts);
    free(mentions->slices);
}

uint64_t data_write_functions(struct site_data *data)
{
    const struct catalog *catalog = data->catalog;
    size_t buckets = 1 + sheet_row_count(catalog->functions) / FUNCTIONS_PER_BUCKET;
    struct part *parts = memory_zeroed(buckets, sizeof *parts);
    struct mentions mentions = mentions_build(data, false, catalog_string_count(catalog));
    for (uint32_t id = 0; id < catalog_string_count(catalog); id++) {
        if (!(catalog->roles.items[id] & ROLE_FUNCTION))
            continue;
        uint32_t hash = data->name_hashes[id];
        struct part *part = &parts[hash % buckets];
        part_add_number(part, hash);
        part_add_number(part, id);
        mentions_add(&mentions, id, part);
    }
    uint64_t hash = 0;
    for (size_t bucket = 0; bucket < buckets; bucket++)
        hash += part_write(&parts[bucket], data->folder, "functions", bucket);
    mentions_free(&mentions);
    free(parts);
    data->function_buckets = buckets;
    return hash;
}

uint64_t data_write_files(struct site_data *data)
{
    const struct catalog *catalog = data->catalog;
    struct part part = {0};
    struct mentions mentions = mentions_build(data, true, interner_count(&catalog->paths));
    for (uint32_t id = 0; id < interner_count(&catalog->paths); id++) {
        const struct site_file *file = &catalog->files.items[id];
        part_add_text(&part, interner_get(&catalog->paths, id));
        part_add_number(&part, file->sought ? file->status : NOT_SOUGHT);
        part_add_number(&part, file->foreign);
        part_add_number(&part, file->line_count);
        part_add_number(&part, file->totals.all);
        part_add_number(&part, file->totals.notable);
        part_add_number(&part, file->totals.hottest_notable);
        mentions_add(&mentions, id, &part);
    }
    mentions_free(&mentions);
    return part_write(&part, data->folder, "files", 0);
}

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
        chart_add(&drawing, sheet);
    json_bytes(json, "drawing", buffer_bytes(&drawing));
    buffer_free(&drawing);
}

static void add_sheet(struct json_writer *json, const struct sheet *sheet, size_t first_slice)
{
    const struct sheet_layout *layout = &sheet->layout;
    json_begin_object(json, NULL);
    json_text(json, "name", layout->name);
    json_text(json, "role", roles[layout->role]);
    json_text(json, "section", layout->section);
    json_text(json, "title", layout->title);
    json_text(json, "note", layout->note ? layout->note : "");
    json_text(json, "chart", charts[layout->chart]);
    json_uint(json, "chartColumn", layout->chart_column);
    json_uint(json, "largest", chart_largest(sheet, sheet_row_count(sheet)));
    add_drawing(json, sheet);
    json_uint(json, "rowCount", sheet_row_count(sheet));
    json_uint(json, "firstSlice", first_slice);
    json_uint(json, "rowsPerSlice", data_rows_per_slice(sheet));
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

// For each name that several functions share: its string, the first of theirs, and the end of
// theirs.
static void add_namesakes(struct json_writer *json, const struct remark_table *remarks)
{
    json_begin_array(json, "namesakes");
    for (uint32_t i = 0, end; i < remarks->namesakes.count; i = end - remarks->first_namesake) {
        json_begin_array(json, NULL);
        json_uint(json, NULL, remarks->namesakes.items[i].name);
        json_uint(json, NULL, namesakes_called(remarks, remarks->namesakes.items[i].name, &end));
        json_uint(json, NULL, end);
        json_end_array(json);
    }
    json_end_array(json);
}

static void add_sheets(struct json_writer *json, const struct catalog *catalog)
{
    size_t slice = number_divide_up(catalog->shown.count, REMARKS_PER_SLICE);
    json_begin_array(json, "sheets");
    for (size_t i = 0; i < catalog->sheets.count; i++) {
        const struct sheet *sheet = catalog->sheets.items[i];
        add_sheet(json, sheet, slice);
        slice += number_divide_up(sheet_row_count(sheet), data_rows_per_slice(sheet));
    }
    json_end_array(json);
}

uint64_t data_write_manifest(struct site_data *data, bool highlight)
{
    const struct catalog *catalog = data->catalog;
    struct buffer text = {0};
    struct json_writer json;
    json_open(&json, &text, JSON_LINES);
    json_begin_object(&json, NULL);
    json_uint(&json, "remarkCount", catalog->shown.count);
    json_uint(&json, "remarksPerSlice", REMARKS_PER_SLICE);
    json_uint(&json, "remarkStringCount", interner_count(&catalog->remarks->strings));
    json_uint(&json, "stringBlocksPerPart", STRING_BLOCKS_PER_PART);
    json_uint(&json, "filesPerSourcePart", FILES_PER_SOURCE_PART);
    json_uint(&json, "functionBuckets", data->function_buckets);
    json_uint(&json, "hottest", catalog->totals.hottest);
    json_bool(&json, "highlight", highlight);
    json_begin_array(&json, "stringStarts");
    for (size_t i = 0; i < data->string_starts.count; i++)
        json_uint(&json, NULL, data->string_starts.items[i]);
    json_end_array(&json);
    add_namesakes(&json, catalog->remarks);
    add_topics(&json, catalog->remarks);
    add_sheets(&json, catalog);
    json_end_object(&json);
    json_close(&json);

    struct part part = {0};
    part_add_text(&part, buffer_bytes(&text));
    buffer_free(&text);
    return part_write(&part, data->folder, "manifest", 0);
}
