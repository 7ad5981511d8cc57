// Counts of remarks, by kind, pass and name.
#include "coordinator/report/views/view.h"
#include "proto/base/sort.h"

enum breakdown { BY_KIND, BY_PASS, BY_NAME, BREAKDOWN_COUNT };

#define COUNT_COLUMNS \
    {"unique", "Remarks", COLUMN_COUNT, NULL}, \
    { \
        "share", "Share", COLUMN_PERCENT, NULL \
    }
#define OUTCOME_COLUMNS \
    {"missed", "Missed", COLUMN_COUNT, NULL}, \
    { \
        "passed", "Passed", COLUMN_COUNT, NULL \
    }

static const struct column kind_columns[] = {{"kind", "Kind", COLUMN_TEXT, NULL}, COUNT_COLUMNS};
static const struct column pass_columns[] = {
    {"pass", "Pass", COLUMN_TEXT, NULL}, COUNT_COLUMNS, OUTCOME_COLUMNS};
static const struct column name_columns[] = {{"name", "Pass and name", COLUMN_TEXT, NULL},
                                             COUNT_COLUMNS};

static const struct sheet_layout layouts[BREAKDOWN_COUNT] = {
    [BY_KIND] = {"remarks_by_kind", "Remarks", "Remarks by kind",
                 "Remarks that have a place in the source, each counted once.", kind_columns,
                 COUNT_OF(kind_columns), CHART_SHARES, 1, REMARK_KIND_COUNT, .of_remarks = true},
    [BY_PASS] = {"remarks_by_pass", "Remarks", "Remarks by pass", NULL, pass_columns,
                 COUNT_OF(pass_columns), CHART_BARS, 1, 10, .of_remarks = true},
    [BY_NAME] = {"remarks_by_name", "Remarks", "Remarks by name", NULL, name_columns,
                 COUNT_OF(name_columns), CHART_NONE, 0, 10, .of_remarks = true},
};

static struct bytes label_of(const struct remark_table *table, const struct remark_topic *topic,
                             enum breakdown breakdown, struct arena *arena)
{
    if (breakdown == BY_KIND)
        return bytes_of(remark_kind_name((enum remark_kind)topic->kind));
    if (breakdown == BY_PASS)
        return remark_string(table, topic->pass);
    return bytes_of(arena_printf(arena, "%s/%s", remark_string(table, topic->pass).data,
                                 remark_string(table, topic->name).data));
}

struct tally {
    struct bytes label;
    uint64_t unique, by_kind[REMARK_KIND_COUNT];
};

static void fill(struct sheet *sheet, enum breakdown breakdown, const struct remark_table *table,
                 const uint64_t *by_topic, uint64_t total)
{
    struct interner labels = {0};
    struct tally *tallies = memory_zeroed(table->topics.count, sizeof *tallies);
    for (size_t i = 0; i < table->topics.count; i++) {
        const struct remark_topic *topic = &table->topics.items[i];
        struct bytes label = label_of(table, topic, breakdown, &sheet->arena);
        struct tally *tally = &tallies[interner_add(&labels, label)];
        tally->label = label;
        tally->unique += by_topic[i];
        tally->by_kind[topic->kind] += by_topic[i];
    }
    size_t count = interner_count(&labels);
    struct sort_entry *order = sort_strings(labels.strings.items, count);
    SORT_BY(order, count, id, ~tallies[id].unique);
    for (size_t i = 0; i < count && tallies[order[i].id].unique; i++) {
        const struct tally *tally = &tallies[order[i].id];
        struct cell cells[] = {
            cell_text(tally->label),
            cell_number(tally->unique),
            cell_share(tally->unique, total),
            cell_number(tally->by_kind[REMARK_MISSED] + tally->by_kind[REMARK_FAILURE]),
            cell_number(tally->by_kind[REMARK_PASSED]),
        };
        sheet_add_cells(sheet, cells, sheet->layout.column_count);
    }
    free(order);
    free(tallies);
    interner_free(&labels);
}

static void build(const struct report *report, struct sheet_list *sheets)
{
    for (enum breakdown breakdown = 0; breakdown < BREAKDOWN_COUNT; breakdown++)
        fill(sheet_list_add(sheets, &layouts[breakdown]), breakdown, report->remarks.table,
             report->counts.by_topic.items, report->counts.of[REMARKS_UNIQUE]);
}

static void summarize(const struct report *report, struct json_writer *json)
{
    static const char *const keys[BREAKDOWN_COUNT] = {"by_kind", "by_pass", "by_name"};
    const uint64_t *counts = report->counts.of;
    json_begin_object(json, "remarks");
    json_uint(json, "read", counts[REMARKS_READ]);
    json_uint(json, "located", counts[REMARKS_LOCATED]);
    json_uint(json, "unique", counts[REMARKS_UNIQUE]);
    json_uint(json, "filtered_out", report_filtered_out(report));
    for (enum breakdown breakdown = 0; breakdown < BREAKDOWN_COUNT; breakdown++) {
        const struct sheet *sheet = sheet_list_find(&report->sheets, layouts[breakdown].name);
        json_begin_object(json, keys[breakdown]);
        for (size_t i = 0; i < sheet_row_count(sheet); i++) {
            json_key(json, cell_bytes(sheet_row(sheet, i)[0]));
            json_uint(json, NULL, sheet_row(sheet, i)[1].number);
        }
        json_end_object(json);
    }
    json_end_object(json);
}

const struct view remark_view = {.build = build, .summarize = summarize};
