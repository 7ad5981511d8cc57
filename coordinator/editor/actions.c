// A trial that was faster is a code action, at its finding and at each line that it edits. It is
// offered whole or not at all, since only the whole was measured.
#include "coordinator/editor/features.h"
#include "coordinator/editor/file_uri.h"
#include "proto/base/file.h"

// An edit where its line is now.
struct placed_edit {
    const struct offer_edit *edit;
    const struct document *document; // NULL if the file is not open
    struct range range;
    struct bytes text; // with the file's own line ends
};

static struct bytes with_line_ends(struct bytes text, struct bytes line_end, struct arena *arena)
{
    struct buffer out = {0};
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '\n')
            buffer_add(&out, line_end);
        else if (!bytes_starts_with(bytes_after(text, i), BYTES("\r\n")))
            buffer_add_byte(&out, (uint8_t)text.data[i]);
    }
    struct bytes copy = arena_copy(arena, buffer_bytes(&out));
    buffer_free(&out);
    return copy;
}

static bool place_in(struct placed_edit *placed, const struct text *text, size_t line,
                     enum encoding encoding, struct arena *arena)
{
    if (!offer_edit_fits(placed->edit, text, line))
        return false;
    placed->range = (struct range){{line, 0}, text_position(text, line, LINE_END, encoding)};
    placed->text = with_line_ends(placed->edit->new, text_line_end(text), arena);
    return true;
}

static bool place(struct placed_edit *placed, const struct document_request *request,
                  const struct offer_edit *edit, struct arena *arena)
{
    enum encoding encoding = request->workspace->client.encoding;
    const struct document *document = document_is_at(request->document, edit->path)
                                          ? request->document
                                          : workspace_find_file(request->workspace, edit->path);
    *placed = (struct placed_edit){edit, .document = document};
    if (document)
        return place_in(placed, &document->text,
                        line_map_now(&document->maps[SINCE_TRIALS], edit->line), encoding, arena);
    struct buffer content = {0};
    struct text saved = {0};
    if (file_load(edit->path, LARGEST_TEXT, &content, &(struct error){0}))
        text_set(&saved, buffer_bytes(&content));
    bool fits = place_in(placed, &saved, edit->line, encoding, arena);
    text_free(&saved);
    buffer_free(&content);
    return fits;
}

static bool is_within(const struct document *document, const char *path, size_t tried_line,
                      struct range range)
{
    size_t line = line_map_now(&document->maps[SINCE_TRIALS], tried_line);
    return document_is_at(document, path) && line != NO_LINE && range.start.line <= line &&
           line <= range.end.line;
}

static bool is_offered_at(const struct offer *trial, const struct document *document,
                          struct range range)
{
    for (size_t i = 0; i < trial->edit_count; i++)
        if (is_within(document, trial->edits[i].path, trial->edits[i].line, range))
            return true;
    return is_within(document, trial->path, trial->line, range);
}

static bool share_file(const struct placed_edit *a, const struct placed_edit *b)
{
    return strcmp(a->edit->path, b->edit->path) == 0;
}

// Writes those of the edits that are to the first one's file.
static void add_file(struct json_writer *json, const struct placed_edit *edits, size_t count,
                     bool with_version, struct arena *arena)
{
    const struct document *document = edits->document;
    struct bytes uri = document ? document->uri : file_uri_of(edits->edit->path, arena);
    if (with_version) {
        json_begin_object(json, NULL);
        json_begin_object(json, "textDocument");
        json_bytes(json, "uri", uri);
        if (document)
            json_uint(json, "version", document->version);
        else
            json_null(json, "version");
        json_end_object(json);
    }
    json_key(json, with_version ? BYTES("edits") : uri);
    json_begin_array(json, NULL);
    for (size_t i = 0; i < count; i++) {
        if (!share_file(edits, &edits[i]))
            continue;
        json_begin_object(json, NULL);
        range_write(json, "range", edits[i].range);
        json_bytes(json, "newText", edits[i].text);
        json_end_object(json);
    }
    json_end_array(json);
    if (with_version)
        json_end_object(json);
}

static void add_files(struct json_writer *json, const struct placed_edit *edits, size_t count,
                      bool with_versions, struct arena *arena)
{
    for (size_t i = 0; i < count; i++) {
        size_t first = 0;
        while (!share_file(&edits[first], &edits[i]))
            first++;
        if (first == i)
            add_file(json, edits + i, count - i, with_versions, arena);
    }
}

static void add_action(const struct document_request *request, const struct offer *trial,
                       struct arena *arena)
{
    struct placed_edit *edits = arena_alloc(arena, trial->edit_count, sizeof *edits);
    for (size_t i = 0; i < trial->edit_count; i++)
        if (!place(&edits[i], request, &trial->edits[i], arena))
            return;
    struct json_writer *json = request->json;
    json_begin_object(json, NULL);
    json_bytes(json, "title", trial->title);
    json_text(json, "kind", "quickfix");
    json_begin_object(json, "edit");
    if (request->workspace->client.checks_versions) {
        json_begin_array(json, "documentChanges");
        add_files(json, edits, trial->edit_count, true, arena);
        json_end_array(json);
    } else {
        json_begin_object(json, "changes");
        add_files(json, edits, trial->edit_count, false, arena);
        json_end_object(json);
    }
    json_end_object(json);
    json_end_object(json);
}

bool actions_answer(const struct document_request *request, struct error *err)
{
    struct range range;
    if (!range_read(json_at(request->params, "range"), &range, err))
        return false;
    bool wanted = !json_items_at(request->params, "context.only") ||
                  json_lists_at(request->params, "context.only", "quickfix");
    const struct offers *trials = &request->workspace->trials;
    struct arena arena = {0};
    json_begin_array(request->json, "result");
    for (size_t i = 0; wanted && i < trials->faster.count; i++)
        if (is_offered_at(&trials->faster.items[i], request->document, range))
            add_action(request, &trials->faster.items[i], &arena);
    json_end_array(request->json);
    arena_free(&arena);
    return true;
}
