// Every remark of a line, a paragraph each: the misses first, and the hottest first.
#include "coordinator/editor/features.h"
#include "coordinator/names/short_name.h"
#include "coordinator/print/sheet_text.h"
#include "coordinator/report/findings/wording.h"
#include "proto/base/number.h"
#include "proto/base/path.h"
#include "proto/base/sort.h"
#include "proto/base/utf8.h"

// A line of a C++ library's header may have tens of thousands, more than an editor can lay out.
enum { MOST_REMARKS_SHOWN = 1000 };

static unsigned rank_of_kind(uint32_t kind)
{
    return remark_kind_is_miss(kind) ? 0 : kind == REMARK_PASSED ? 2 : 1;
}

static bool is_elsewhere(struct remark_place place, struct remark_place own)
{
    return place.file != REMARK_NO_FILE && place.line && memcmp(&place, &own, sizeof place) != 0;
}

static void add_message(struct buffer *out, const struct file_remarks *remarks,
                        const struct remark *row)
{
    const struct remark_table *table = remarks->table;
    struct remark_message message = table->messages.items[row->message];
    struct buffer text = {0};
    for (size_t i = 0; i < message.count; i++) {
        const struct remark_argument *argument = &table->arguments.items[message.arguments[i]];
        if (remarks->names.names_function[argument->key]) {
            short_name_add(&text, remark_string(table, argument->value));
            continue;
        }
        utf8_add_printable(&text, remark_string(table, argument->value));
        // Such as the store that a load was clobbered by.
        if (is_elsewhere(argument->place, row->place)) {
            buffer_add_text(&text, " (");
            finding_add_location(&text, path_name(remark_string(table, argument->place.file)),
                                 argument->place.line);
            buffer_add_byte(&text, ')');
        }
    }
    buffer_add(out, bytes_trim(buffer_bytes(&text)));
    buffer_free(&text);
}

static void add_remark(struct buffer *out, const struct file_remarks *remarks,
                       const struct remark *row)
{
    const struct remark_table *table = remarks->table;
    const struct remark_topic *topic = remark_topic_of(table, row);
    buffer_printf(out, "%s: ", remark_kind_name((enum remark_kind)topic->kind));
    add_message(out, remarks, row);
    buffer_add_text(out, "\n  [");
    utf8_add_printable(out, remark_string(table, topic->pass));
    buffer_add_byte(out, '/');
    utf8_add_printable(out, remark_string(table, topic->name));
    buffer_add_text(out, "] in ");
    short_name_add(out, remark_string(table, row->function));
    if (row->place.column)
        buffer_printf(out, ", column %u", (unsigned)row->place.column);
    if (row->hotness) {
        buffer_add_text(out,
                        row->hotness_source == HOTNESS_ESTIMATED ? ", hotness ~" : ", hotness ");
        format_number(out, COLUMN_COUNT, row->hotness);
    }
    buffer_add_byte(out, '\n');
}

static void add_remarks(struct buffer *out, const struct file_remarks *remarks, size_t first,
                        size_t count)
{
    const struct remark *const *rows = remarks->rows.items + first;
    struct sort_entry *order = sort_entries_new(count);
    SORT_BY(order, count, id, ~rows[id]->hotness);
    SORT_BY(order, count, id, rank_of_kind(remark_topic_of(remarks->table, rows[id])->kind));
    for (size_t i = 0; i < number_min(count, MOST_REMARKS_SHOWN); i++)
        add_remark(out, remarks, rows[order[i].id]);
    if (count > MOST_REMARKS_SHOWN)
        buffer_printf(out, "%zu more; `optmill query --path` lists them\n",
                      count - MOST_REMARKS_SHOWN);
    free(order);
}

bool hover_answer(const struct document_request *request, struct error *err)
{
    struct position position;
    if (!position_read(json_at(request->params, "position"), &position, err))
        return false;
    size_t line = line_map_earlier(&request->document->maps[SINCE_REPORT], position.line);
    const struct file_remarks *remarks =
        line == NO_LINE ? NULL : workspace_remarks(request->workspace, request->document);
    size_t first = remarks ? file_remarks_seek(remarks, line + 1) : 0;
    size_t end = remarks ? file_remarks_seek(remarks, line + 2) : 0;
    if (first == end) {
        json_null(request->json, "result");
        return true;
    }
    // No line starts with the user's text, so none can close the fence.
    bool fenced = request->workspace->client.reads_markdown;
    struct buffer text = {0};
    buffer_add_text(&text, fenced ? "```text\n" : "");
    add_remarks(&text, remarks, first, end - first);
    buffer_add_text(&text, fenced ? "```" : "");
    json_begin_object(request->json, "result");
    json_begin_object(request->json, "contents");
    json_text(request->json, "kind", fenced ? "markdown" : "plaintext");
    json_bytes(request->json, "value", bytes_trim(buffer_bytes(&text)));
    json_end_object(request->json);
    json_end_object(request->json);
    buffer_free(&text);
    return true;
}
