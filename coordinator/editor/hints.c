// Inlay hints: "inlined" before a call, and "vectorized" and "hot" at the end of a line.
#include "coordinator/editor/features.h"
#include "coordinator/print/sheet_text.h"
#include "proto/base/id_map.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

#include <inttypes.h>

enum { HOT_ONE_IN = 20 }; // of the hotness of the build's hottest remark

struct hinting {
    const struct file_remarks *remarks;
    const struct text *text, *compiled;
    enum encoding encoding;
    uint64_t hottest;
    uint32_t callee_key, width_key; // strings, if the table has them
    struct json_writer *json;
};

struct hint {
    struct buffer label, tooltip;
};

// Some rows of one line.
struct rows {
    const struct remark *const *items;
    size_t count;
};

// A place is compiled once for each function that it is in, and each may fare differently.
struct tally {
    struct id_map done, all;
};

static void tally_add(struct tally *tally, uint64_t key, bool done)
{
    id_map_add(&tally->all, key);
    if (done)
        id_map_add(&tally->done, key);
}

static void tally_free(struct tally *tally)
{
    id_map_free(&tally->done);
    id_map_free(&tally->all);
}

// Starts a part of the hint. Some editors would run two hints at one place together.
static void hint_extend(struct hint *hint)
{
    buffer_add_text(&hint->label, hint->label.size ? ", " : "");
    buffer_add_text(&hint->tooltip, hint->tooltip.size ? "; " : "");
}

static void hint_add_tally(struct hint *hint, const struct tally *tally, const char *done)
{
    size_t count = tally->done.keys.count, all = tally->all.keys.count;
    if (!count)
        return;
    hint_extend(hint);
    buffer_printf(&hint->label, "%s%s", count < all ? "partly " : "", done);
    buffer_printf(&hint->tooltip, "%s %zu of the %zu times that it was compiled", done, count, all);
}

// Writes the hint, unless it is empty, and frees it.
static void hint_finish(struct hint *hint, const struct hinting *hinting, size_t line, size_t byte)
{
    struct json_writer *json = hinting->json;
    if (hint->label.size) {
        json_begin_object(json, NULL);
        position_write(json, "position",
                       text_position(hinting->text, line, byte, hinting->encoding));
        json_bytes(json, "label", buffer_bytes(&hint->label));
        json_bytes(json, "tooltip", buffer_bytes(&hint->tooltip));
        json_bool(json, byte == LINE_END ? "paddingLeft" : "paddingRight", true);
        json_end_object(json);
    }
    buffer_free(&hint->label);
    buffer_free(&hint->tooltip);
}

static uint32_t callee_of(const struct hinting *hinting, const struct remark *row)
{
    const struct remark_argument *callee =
        remark_find_argument(hinting->remarks->table, row, hinting->callee_key);
    return callee ? callee->value : 0;
}

// The rows are of one column.
static void hint_call(const struct hinting *hinting, size_t line, struct rows rows)
{
    struct tally calls = {0};
    struct id_map inlined = {0};
    for (size_t i = 0; i < rows.count; i++)
        if (file_remarks_rule(hinting->remarks, rows.items[i])->role == ROLE_CALL_INLINED)
            id_map_add(&inlined, callee_of(hinting, rows.items[i]));
    for (size_t i = 0; i < rows.count && inlined.keys.count; i++) {
        enum role role = file_remarks_rule(hinting->remarks, rows.items[i])->role;
        uint32_t callee = callee_of(hinting, rows.items[i]), id;
        // Under LTO, the linker inlines what the compiler could not see.
        if (role == ROLE_CALL_INLINED || role == ROLE_CALL_REFUSED ||
            (role == ROLE_CALL_UNSEEN && !id_map_find(&inlined, callee, &id)))
            tally_add(&calls, sort_pair(rows.items[i]->function, callee),
                      role == ROLE_CALL_INLINED);
    }
    struct remark_place place = rows.items[0]->place;
    struct hint hint = {0};
    hint_add_tally(&hint, &calls, "inlined");
    hint_finish(&hint, hinting, line,
                text_column_byte(hinting->compiled, place.line - 1, place.column));
    id_map_free(&inlined);
    tally_free(&calls);
}

static void hint_inlined(const struct hinting *hinting, size_t line, struct rows rows)
{
    for (size_t first = 0, end = 0; first < rows.count; first = end) {
        while (end < rows.count && rows.items[end]->place.column == rows.items[first]->place.column)
            end++;
        hint_call(hinting, line, (struct rows){rows.items + first, end - first});
    }
}

static bool says_vectorized(const struct file_remarks *remarks, const struct remark *row)
{
    const struct remark_topic *topic = remark_topic_of(remarks->table, row);
    enum job job = remark_pass(remarks->table, topic)->job;
    if (job == JOB_VECTORIZE_STRAIGHT_CODE)
        return topic->kind == REMARK_PASSED;
    return (job == JOB_VECTORIZE || job == JOB_VECTORIZE_ON_REQUEST) &&
           file_remarks_rule(remarks, row)->role == ROLE_LOOP_DONE;
}

static void add_vectorized(struct hint *hint, const struct hinting *hinting, struct rows rows)
{
    const struct remark_table *table = hinting->remarks->table;
    struct tally loops = {0};
    uint64_t widest = 0, width;
    for (size_t i = 0; i < rows.count; i++) {
        const struct remark *row = rows.items[i];
        bool done = says_vectorized(hinting->remarks, row);
        if (done || file_remarks_rule(hinting->remarks, row)->role == ROLE_LOOP_SCALAR)
            tally_add(&loops, sort_pair(row->function, row->place.column), done);
        const struct remark_argument *factor = remark_find_argument(table, row, hinting->width_key);
        if (done && factor && bytes_to_uint(remark_string(table, factor->value), &width))
            widest = number_max(widest, width);
    }
    hint_add_tally(hint, &loops, "vectorized");
    if (widest)
        buffer_printf(&hint->label, " ×%" PRIu64, widest);
    tally_free(&loops);
}

static void add_hot(struct hint *hint, const struct hinting *hinting, struct rows rows)
{
    uint64_t hotness = 0;
    for (size_t i = 0; i < rows.count; i++)
        hotness = number_max(hotness, rows.items[i]->hotness);
    if (!hotness || hotness < number_divide_up(hinting->hottest, HOT_ONE_IN))
        return;
    hint_extend(hint);
    buffer_printf(&hint->label, "hot %.0f%%",
                  100 * (double)hotness / (double)number_max(hotness, hinting->hottest));
    buffer_add_text(&hint->tooltip, "hotness ");
    format_number(&hint->tooltip, COLUMN_COUNT, hotness);
    buffer_add_text(&hint->tooltip, ", where the build's hottest remark has ");
    format_number(&hint->tooltip, COLUMN_COUNT, hinting->hottest);
}

static void hint_line(const struct hinting *hinting, unsigned kinds, size_t line, struct rows rows)
{
    struct hint at_end = {0};
    if (kinds >> HINT_INLINED & 1)
        hint_inlined(hinting, line, rows);
    if (kinds >> HINT_VECTORIZED & 1)
        add_vectorized(&at_end, hinting, rows);
    if (kinds >> HINT_HOT & 1)
        add_hot(&at_end, hinting, rows);
    hint_finish(&at_end, hinting, line, LINE_END);
}

static uint32_t string_called(const struct remark_table *table, struct bytes text)
{
    uint32_t id;
    return interner_find(&table->strings, text, &id) ? id : UINT32_MAX;
}

static void add_hints(const struct document_request *request, const struct file_remarks *remarks,
                      struct range range)
{
    const struct workspace *workspace = request->workspace;
    struct hinting hinting = {remarks,
                              &request->document->text,
                              &request->document->maps[SINCE_REPORT].earlier,
                              workspace->client.encoding,
                              workspace->report->hottest,
                              string_called(remarks->table, BYTES("Callee")),
                              string_called(remarks->table, BYTES("VectorizationFactor")),
                              request->json};
    for (size_t first = 0, end; first < remarks->rows.count; first = end) {
        uint64_t reported = remarks->rows.items[first]->place.line;
        size_t line = line_map_now(&request->document->maps[SINCE_REPORT], reported - 1);
        end = file_remarks_seek(remarks, reported + 1);
        // A range does not include its end.
        if (line == NO_LINE || line < range.start.line || line > range.end.line ||
            (line == range.end.line && line > range.start.line && !range.end.character))
            continue;
        hint_line(&hinting, workspace->settings->hints, line,
                  (struct rows){remarks->rows.items + first, end - first});
    }
}

bool hints_answer(const struct document_request *request, struct error *err)
{
    struct range range;
    if (!range_read(json_at(request->params, "range"), &range, err))
        return false;
    const struct file_remarks *remarks = workspace_remarks(request->workspace, request->document);
    json_begin_array(request->json, "result");
    if (remarks)
        add_hints(request, remarks, range);
    json_end_array(request->json);
    return true;
}
