#include "coordinator/report/diff/history_report.h"

#include "coordinator/analysis/diff/metric_words.h"
#include "coordinator/print/sheet_text.h"
#include "coordinator/report/diff/printers.h"
#include "proto/base/number.h"

enum { HISTORY_SCHEMA = 1 };

const char *history_step_page(struct arena *arena, size_t base, size_t night)
{
    return arena_printf(arena, "step-%zu-%zu.html", base + 1, night + 1);
}

static struct cell cell_label(const struct history *history, size_t night)
{
    return night == NEVER ? cell_blank() : cell_text(bytes_of(history->nights.items[night].label));
}

static struct cell cell_because(const struct past_loss *loss)
{
    return loss->closed_because ? cell_text(bytes_of(loss->closed_because)) : cell_blank();
}

static void add_night_sheet(struct sheet_list *sheets, const struct history *history, size_t most)
{
    static const struct column columns[] = {
        {"night", "Night", COLUMN_PATH, NULL},     {"lost", "Lost", COLUMN_COUNT, NULL},
        {"gained", "Gained", COLUMN_COUNT, NULL},  {"changed", "Changed", COLUMN_COUNT, NULL},
        {"size", "Code size", COLUMN_BYTES, NULL}, {"note", "Note", COLUMN_TEXT, NULL},
    };
    struct sheet *sheet =
        sheet_list_add(sheets, &(struct sheet_layout){"nights", "History", "Nights", NULL, columns,
                                                      .column_count = COUNT_OF(columns)});
    for (size_t i = history->nights.count - number_min(history->nights.count, most);
         i < history->nights.count; i++) {
        const struct night *night = &history->nights.items[i];
        struct cell counts[CHANGE_KIND_COUNT];
        for (enum change_kind kind = CHANGE_LOST; kind < CHANGE_KIND_COUNT; kind++)
            counts[kind] = i ? cell_number(night->changes[kind]) : cell_blank();
        const char *note = night->incomplete ? "inputs are missing or damaged" : night->worst_loss;
        sheet_add_row(sheet, cell_label(history, i), counts[CHANGE_LOST], counts[CHANGE_GAINED],
                      counts[CHANGE_OF_REASON],
                      night->known[METRIC_SIZE] ? cell_number(night->totals[METRIC_SIZE])
                                                : cell_blank(),
                      note ? cell_text(bytes_of(note)) : cell_blank());
    }
}

static void add_loss_sheet(struct sheet_list *sheets, const struct history *history)
{
    static const struct column columns[] = {
        {"cause", "What", COLUMN_TEXT, NULL},       {"count", "Places", COLUMN_COUNT, NULL},
        {"hotness", "Hotness", COLUMN_COUNT, NULL}, {"first", "First night", COLUMN_PATH, NULL},
        {"closed", "Closed", COLUMN_PATH, NULL},    {"because", "Because", COLUMN_TEXT, NULL},
    };
    struct sheet *sheet =
        sheet_list_add(sheets, &(struct sheet_layout){"losses", "History", "Losses", NULL, columns,
                                                      .column_count = COUNT_OF(columns)});
    for (size_t i = 0; i < history->losses.count; i++) {
        const struct past_loss *loss = &history->losses.items[i];
        sheet_add_row(sheet, cell_text(loss->title), cell_number(loss->count),
                      loss->hotness ? cell_number(loss->hotness) : cell_blank(),
                      cell_label(history, loss->night), cell_label(history, loss->closed),
                      cell_because(loss));
    }
}

void history_print_text(const struct history *history, size_t most_rows, struct buffer *out)
{
    struct sheet_list list = {0};
    add_night_sheet(&list, history, most_rows);
    add_loss_sheet(&list, history);
    for (size_t i = 0; i < list.sheets.count; i++) {
        const struct sheet *sheet = list.sheets.items[i];
        size_t count = sheet_row_count(sheet);
        if (count) {
            buffer_printf(out, "%s%s\n", i ? "\n" : "", sheet->layout.title);
            sheet_print_text(sheet, number_min(count, most_rows), out);
        }
        if (count > most_rows)
            buffer_printf(out, "  ... and %zu more\n", count - most_rows);
    }
    sheet_list_free(&list);
}

static void add_json_night(struct json_writer *json, const struct night *night)
{
    json_begin_object(json, NULL);
    json_text(json, "night", night->label);
    diff_add_json_text(json, "commit", night->commit);
    json_bool(json, "incomplete", night->incomplete);
    for (enum change_kind kind = CHANGE_LOST; kind < CHANGE_KIND_COUNT; kind++)
        json_uint(json, change_kind_name(kind), night->changes[kind]);
    json_uint(json, "outstanding", night->outstanding);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        const struct metric_words *words = metric_words_of(metric);
        if (words->total_title)
            diff_add_json_figure(json, words->key, words->total_type, night->known[metric],
                                 night->totals[metric]);
    }
    json_end_object(json);
}

static void add_json_loss(struct json_writer *json, const struct history *history,
                          const struct past_loss *loss, struct arena *arena)
{
    json_begin_object(json, NULL);
    json_bytes(json, "title", loss->title);
    json_bytes(json, "function", loss->function);
    json_bytes(json, "pass", loss->pass);
    diff_add_json_text(json, "callee", loss->callee);
    diff_add_json_text(json, "file", loss->file);
    json_uint(json, "line", loss->line);
    json_uint(json, "hotness", loss->hotness);
    json_bytes(json, "reason", loss->reason);
    json_uint(json, "count", loss->count);
    json_uint(json, "outstanding", loss->outstanding);
    diff_add_json_text(json, "first_night", cell_bytes(cell_label(history, loss->night)));
    diff_add_json_text(json, "regained", cell_bytes(cell_label(history, loss->closed)));
    diff_add_json_text(json, "closed_because", cell_bytes(cell_because(loss)));
    diff_add_json_commits(json, &loss->commits);
    json_text(json, "page", history_step_page(arena, loss->base, loss->night));
    json_end_object(json);
}

void history_print_json(const struct history *history, struct buffer *out)
{
    struct json_writer json;
    struct arena arena = {0};
    json_open(&json, out, JSON_INDENTED);
    json_begin_object(&json, NULL);
    json_uint(&json, "schema", HISTORY_SCHEMA);
    json_begin_array(&json, "nights");
    for (size_t i = 0; i < history->nights.count; i++)
        add_json_night(&json, &history->nights.items[i]);
    json_end_array(&json);
    json_begin_array(&json, "losses");
    for (size_t i = 0; i < history->losses.count; i++)
        add_json_loss(&json, history, &history->losses.items[i], &arena);
    json_end_array(&json);
    json_end_object(&json);
    json_close(&json);
    arena_free(&arena);
}
