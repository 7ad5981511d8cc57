// Each place of a finding is a diagnostic. They need no remarks, so they come at once.
#include "coordinator/editor/features.h"

#include <ctype.h>

enum { SEVERITY_OF_LEADERS = 2, SEVERITY_OF_OTHERS = 3, SEVERITY_OF_NOTE = 4, LEADERS = 10 };

static bool is_in_word(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$' || (uint8_t)byte >= 0x80;
}

// The word that starts at a byte of the line, or else one character.
static struct range range_at(const struct text *text, size_t line, size_t start,
                             enum encoding encoding)
{
    struct bytes content = text_line(text, line);
    size_t end = start;
    while (end < content.size && is_in_word(content.data[end]))
        end++;
    return (struct range){text_position(text, line, start, encoding),
                          text_position(text, line, end + (end == start), encoding)};
}

static void add_diagnostic(struct json_writer *json, struct range range, unsigned severity,
                           struct bytes code, struct bytes message)
{
    json_begin_object(json, NULL);
    range_write(json, "range", range);
    json_uint(json, "severity", severity);
    json_bytes(json, "code", code);
    json_text(json, "source", "optmill");
    json_bytes(json, "message", message);
    json_end_object(json);
}

static void add_message(struct buffer *out, const struct finding_site *site)
{
    buffer_printf(out, "#%zu ", site->rank);
    buffer_add(out, json_string_at(site->finding, "title"));
    struct bytes more[] = {json_string_at(site->place, "detail"),
                           json_string_at(site->finding, "advice")};
    for (size_t i = 0; i < COUNT_OF(more); i++) {
        buffer_add_text(out, more[i].size ? "\n" : "");
        buffer_add(out, more[i]);
    }
}

static void add_findings(const struct workspace *workspace, const struct document *document,
                         struct json_writer *json)
{
    struct buffer message = {0};
    struct interner shown = {0};
    const struct line_map *map = &document->maps[SINCE_REPORT];
    for (size_t i = 0; i < workspace->report->sites.count; i++) {
        const struct finding_site *site = &workspace->report->sites.items[i];
        if (!reported_file_has(&document->file, site->path))
            continue;
        // A finding without a line is about the whole file.
        uint64_t reported = json_count_at(site->place, "line");
        size_t line = reported ? line_map_now(map, reported - 1) : 0;
        if (line == NO_LINE)
            continue;
        size_t start =
            text_column_byte(&map->earlier, reported - 1, json_count_at(site->place, "column"));
        struct range range = range_at(&document->text, line, start, workspace->client.encoding);
        // One place may be in a finding once for each function that it was inlined into.
        uint64_t key[] = {site->rank, line, range.start.character};
        uint32_t count = interner_count(&shown);
        if (interner_add(&shown, (struct bytes){(const char *)key, sizeof key}) < count)
            continue;
        message.size = 0;
        add_message(&message, site);
        add_diagnostic(json, range,
                       site->rank <= LEADERS ? SEVERITY_OF_LEADERS : SEVERITY_OF_OTHERS,
                       json_string_at(site->finding, "cause"), buffer_bytes(&message));
    }
    interner_free(&shown);
    buffer_free(&message);
}

static void begin_list(struct outgoing *message, const struct document *document)
{
    outgoing_notification(message, "textDocument/publishDiagnostics");
    json_begin_object(&message->json, "params");
    json_bytes(&message->json, "uri", document->uri);
    json_uint(&message->json, "version", document->version);
    json_begin_array(&message->json, "diagnostics");
}

static void send_list(struct client *client, struct outgoing *message)
{
    json_end_array(&message->json);
    json_end_object(&message->json);
    client_send(client, message);
}

void diagnostics_publish(struct workspace *workspace, const struct document *document)
{
    struct outgoing message;
    begin_list(&message, document);
    if (document->is_outdated)
        add_diagnostic(&message.json, (struct range){0}, SEVERITY_OF_NOTE, BYTES("outdated"),
                       BYTES("This file has changed since the report was written, so its remarks "
                             "are not shown. Build and analyze again."));
    else if (document->file.paths.count)
        add_findings(workspace, document, &message.json);
    send_list(&workspace->client, &message);
}

void diagnostics_withdraw(struct client *client, const struct document *document)
{
    struct outgoing message;
    begin_list(&message, document);
    send_list(client, &message);
}
