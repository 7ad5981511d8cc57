// What settled edits make of their files.
#include "coordinator/analysis/trials/edits.h"

#include "proto/base/number.h"

enum { CONTEXT_LINES = 3 };

// Appends `part` of the file with the edits that lie in it, and moves past those.
static void apply_within(const struct edits *edits, size_t *at, struct bytes part,
                         struct buffer *out)
{
    const struct edited_file *file = edits->items[*at].file;
    const char *done = part.data, *end = part.data + part.size;
    for (; *at < edits->count && edits->items[*at].file == file &&
           file->text.data + edits->items[*at].offset < end;
         ++*at) {
        const struct edit *edit = &edits->items[*at];
        buffer_add(out, bytes_between(done, file->text.data + edit->offset));
        buffer_add_text(out, edit->added);
        done = file->text.data + edit->offset + edit->removed;
    }
    buffer_add(out, bytes_between(done, end));
}

void edits_apply(const struct edits *edits, size_t *at, struct buffer *out)
{
    apply_within(edits, at, edits->items[*at].file->text, out);
}

bool edits_next_line(const struct edits *edits, size_t *at, struct edited_line *line,
                     struct arena *arena)
{
    if (*at == edits->count)
        return false;
    const struct edit *edit = &edits->items[*at];
    *line = (struct edited_line){.file = edit->file};
    for (struct bytes rest = edit->file->text; bytes_next_line(&rest, &line->old);) {
        line->number++;
        if (line->old.data + line->old.size > edit->file->text.data + edit->offset)
            break;
    }
    struct buffer changed = {0};
    apply_within(edits, at, line->old, &changed);
    line->new = arena_copy(arena, buffer_bytes(&changed));
    buffer_free(&changed);
    return true;
}

static void print_line(char mark, struct bytes text, struct bytes ending, struct buffer *out)
{
    buffer_add_byte(out, (uint8_t)mark);
    buffer_add(out, text);
    buffer_add(out, ending);
    if (!bytes_ends_with(ending, BYTES("\n")))
        buffer_add_text(out, "\n\\ No newline at end of file\n");
}

// The lines are of one file, and close enough to share their context.
static void print_hunk(const struct edited_line *lines, size_t count, struct buffer *out)
{
    uint32_t first = lines->number - (uint32_t)number_min(lines->number - 1, CONTEXT_LINES),
             number = 0;
    struct buffer body = {0};
    const struct edited_line *next = lines;
    struct bytes rest = lines->file->text;
    for (struct bytes line;
         number < lines[count - 1].number + CONTEXT_LINES && bytes_next_line(&rest, &line);) {
        const char *following =
            rest.size ? rest.data : lines->file->text.data + lines->file->text.size;
        struct bytes ending = bytes_between(line.data + line.size, following);
        bool changed = ++number == (next < lines + count ? next->number : 0);
        if (number >= first)
            print_line(changed ? '-' : ' ', line, ending, &body);
        if (changed)
            print_line('+', next++->new, ending, &body);
    }
    buffer_printf(out, "@@ -%u,%u +%u,%u @@\n", first, number - first + 1, first,
                  number - first + 1);
    buffer_add(out, buffer_bytes(&body));
    buffer_free(&body);
}

void edits_print_patch(const struct edits *edits, struct buffer *out)
{
    struct arena arena = {0};
    struct edited_line *lines = arena_alloc(&arena, edits->count + 1, sizeof *lines);
    size_t count = 0;
    for (size_t at = 0; edits_next_line(edits, &at, &lines[count], &arena);)
        count++;
    for (size_t first = 0, end; first < count; first = end) {
        const char *path = lines[first].file->path, *tab = strchr(path, ' ') ? "\t" : "";
        if (!first || lines[first - 1].file != lines[first].file)
            buffer_printf(out, "--- a/%s%s\n+++ b/%s%s\n", path, tab, path, tab);
        for (end = first + 1; end < count && lines[end].file == lines[first].file &&
                              lines[end].number - lines[end - 1].number <= 2 * CONTEXT_LINES;)
            end++;
        print_hunk(lines + first, end - first, out);
    }
    arena_free(&arena);
}
