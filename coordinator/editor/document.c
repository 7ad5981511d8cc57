#include "coordinator/editor/document.h"

#include "coordinator/editor/file_uri.h"
#include "proto/base/file.h"

struct document *document_new(struct bytes uri)
{
    struct document *document = memory_zeroed(1, sizeof *document);
    document->uri = arena_copy(&document->arena, uri);
    document->path = file_uri_path(uri, &document->arena);
    if (document->path)
        document->real_path = file_real_path(document->path, &document->arena);
    return document;
}

void document_free(struct document *document)
{
    document_drop_remarks(document);
    for (size_t i = 0; i < LINE_MAP_COUNT; i++)
        line_map_free(&document->maps[i]);
    array_free(&document->file.paths);
    text_free(&document->text);
    arena_free(&document->arena);
    free(document);
}

void document_drop_remarks(struct document *document)
{
    file_remarks_free(document->remarks);
    document->remarks = NULL;
}

void document_tie_to_report(struct document *document, const struct served_report *report)
{
    struct line_map *map = &document->maps[SINCE_REPORT];
    document->file.paths.count = map->now.count = 0;
    if (report && document->path)
        reported_file_find(&document->file, report, document->path, document->real_path);
    bool is_known = document->file.paths.count &&
                    reported_file_read(&document->file, report, document->real_path,
                                       buffer_bytes(&document->text.content), &map->earlier);
    document->is_outdated = document->file.paths.count && !is_known;
    if (is_known)
        line_map_settle(map, &document->text);
    else
        line_map_free(map);
}

// How many of the trials' edits are to this file; and if `text` is given, fit it as it is.
static size_t count_edits(const struct document *document, const struct offers *trials,
                          const struct text *text)
{
    size_t count = 0;
    for (size_t i = 0; i < trials->faster.count; i++)
        for (size_t j = 0; j < trials->faster.items[i].edit_count; j++) {
            const struct offer_edit *edit = &trials->faster.items[i].edits[j];
            count += document_is_at(document, edit->path) &&
                     (!text || offer_edit_fits(edit, text, edit->line));
        }
    return count;
}

static bool is_tried(const struct document *document, const struct offers *trials)
{
    for (size_t i = 0; i < trials->faster.count; i++)
        if (document_is_at(document, trials->faster.items[i].path))
            return true;
    return count_edits(document, trials, NULL);
}

// Nothing records the text that the trials ran on, so it is the one that their edits fit best.
void document_tie_to_trials(struct document *document, const struct offers *trials)
{
    struct line_map *map = &document->maps[SINCE_TRIALS];
    if (!is_tried(document, trials)) {
        line_map_free(map);
        return;
    }
    struct buffer content = {0};
    struct text saved = {0};
    if (file_load(document->real_path, LARGEST_TEXT, &content, &(struct error){0}))
        text_set(&saved, buffer_bytes(&content));
    const struct text *texts[] = {&saved, &document->maps[SINCE_REPORT].earlier, &map->earlier,
                                  &document->text};
    const struct text *best = texts[0];
    for (size_t i = 1; i < COUNT_OF(texts); i++)
        if (!text_line_count(best) ||
            count_edits(document, trials, texts[i]) > count_edits(document, trials, best))
            best = texts[i];
    if (best != &map->earlier) {
        text_set(&map->earlier, buffer_bytes(&best->content));
        map->now.count = 0;
    }
    line_map_settle(map, &document->text);
    text_free(&saved);
    buffer_free(&content);
}

void document_settle(struct document *document)
{
    for (size_t i = 0; i < LINE_MAP_COUNT; i++)
        line_map_settle(&document->maps[i], &document->text);
}
