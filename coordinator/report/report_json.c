// docs/schema/report.schema.json describes what this writes.
#include "coordinator/report/report.h"

#include "coordinator/print/sheet_data.h"
#include "proto/base/number.h"

enum { REPORT_SCHEMA = 1 };

static void add_problems(struct json_writer *json, const struct problem_table *table,
                         enum severity severity, const char *key, const char *message_key)
{
    json_begin_array(json, key);
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct problem *problem = &table->rows.items[i];
        if (problem->severity != severity)
            continue;
        json_begin_object(json, NULL);
        json_text(json, "path", problem->path);
        json_text(json, message_key, problem->message);
        if (problem->place != ERROR_NO_PLACE)
            json_uint(json, problem->place == ERROR_AT_LINE ? "line" : "offset", problem->position);
        json_end_object(json);
    }
    json_end_array(json);
}

static void add_tables(struct json_writer *json, const struct sheet_list *list)
{
    json_begin_object(json, "tables");
    for (size_t i = 0; i < list->sheets.count; i++) {
        const struct sheet *sheet = list->sheets.items[i];
        size_t shown = number_min(sheet->layout.brief_rows, sheet_row_count(sheet));
        if (!shown)
            continue;
        json_begin_object(json, sheet->layout.name);
        json_text(json, "title", sheet->layout.title);
        json_uint(json, "count", sheet_total_rows(sheet));
        json_begin_array(json, "rows");
        for (size_t row = 0; row < shown; row++)
            sheet_row_to_json(&sheet->layout, sheet_row(sheet, row), json);
        json_end_array(json);
        json_end_object(json);
    }
    json_end_object(json);
}

void report_add_problems(const struct dataset *dataset, struct json_writer *json)
{
    const struct problem_table *problems = dataset->tables[TABLE_PROBLEMS];
    add_problems(json, problems, SEVERITY_DAMAGED, "problems", "message");
    add_problems(json, problems, SEVERITY_SKIPPED, "skipped", "reason");
}

void report_print_json(const struct report *report, struct buffer *out)
{
    struct json_writer json;
    json_open(&json, out, JSON_INDENTED);
    json_begin_object(&json, NULL);
    json_uint(&json, "schema", REPORT_SCHEMA);
    report_add_problems(report->dataset, &json);
    for (size_t i = 0; view_at(i); i++)
        if (view_at(i)->summarize)
            view_at(i)->summarize(report, &json);
    add_tables(&json, &report->sheets);
    json_end_object(&json);
    json_close(&json);
}
