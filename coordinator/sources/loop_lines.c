#include "coordinator/sources/loop_lines.h"

#include "proto/base/path.h"
#include "proto/base/sort.h"
#include "proto/model/provenance_table.h"

#include <ctype.h>

struct open_loop {
    uint32_t first;
    size_t indent;
};

struct sampled_file {
    struct bytes name;
    const struct sort_entry *lines; // in the low half of each key, in order
    size_t count;
    struct buffer *segment;
};

static bool starts_with_word(struct bytes code, const char *word)
{
    size_t size = strlen(word);
    return bytes_starts_with(code, bytes_of(word)) &&
           (code.size == size || (!isalnum((uint8_t)code.data[size]) && code.data[size] != '_'));
}

static bool starts_loop(struct bytes code)
{
    const char *label_end = code.data[0] == '\'' ? bytes_find(code, BYTES(": ")) : NULL; // Rust's
    if (label_end)
        code = bytes_between(label_end + 2, code.data + code.size);
    return starts_with_word(code, "for") || starts_with_word(code, "while") ||
           starts_with_word(code, "do") || starts_with_word(code, "loop");
}

// Directives, comments and labels are indented as their authors like.
static bool tells_nothing(struct bytes code)
{
    return !code.size || code.data[0] == '#' || code.data[0] == '{' ||
           bytes_starts_with(code, BYTES("//")) || bytes_starts_with(code, BYTES("/*")) ||
           bytes_starts_with(code, BYTES("* ")) || bytes_starts_with(code, BYTES("*/")) ||
           bytes_ends_with(code, BYTES(":"));
}

static size_t indent_of(struct bytes line)
{
    enum { TAB_STOP = 8 };
    size_t indent = 0;
    for (size_t i = 0; i < line.size && (line.data[i] == ' ' || line.data[i] == '\t'); i++)
        indent += line.data[i] == '\t' ? TAB_STOP - indent % TAB_STOP : 1;
    return indent;
}

static void add_loop(const struct sampled_file *file, uint32_t first, uint32_t last)
{
    size_t at = COUNT_BEFORE(file->count, i, (uint32_t)file->lines[i].key < first);
    if (first < last && at < file->count && (uint32_t)file->lines[at].key <= last)
        fact_encode(&(struct fact){FACT_LOOP, file->name, BYTES(""), sort_pair(first, last)},
                    file->segment);
}

static void find_loops(const struct sampled_file *file, struct bytes text)
{
    ARRAY(struct open_loop) open = {0};
    uint32_t number = 1;
    for (struct bytes rest = bytes_skip_bom(text), line; bytes_next_line(&rest, &line); number++) {
        struct bytes code = bytes_trim(line);
        if (tells_nothing(code))
            continue;
        size_t indent = indent_of(line);
        for (; open.count && indent <= array_last(&open)->indent; open.count--) {
            bool own_brace = indent == array_last(&open)->indent && code.data[0] == '}';
            add_loop(file, array_last(&open)->first, number - !own_brace);
        }
        if (starts_loop(code))
            array_push(&open, (struct open_loop){number, indent});
    }
    array_free(&open);
}

void loop_lines_record(struct source_finder *finder, const struct recording_table *recordings,
                       struct buffer *segment)
{
    size_t count = recordings->frames.count;
    const struct recorded_frame *frames = recordings->frames.items;
    struct sort_entry *lines = sort_entries_new(count);
    SORT_BY(lines, count, id, sort_pair(frames[id].key.file, frames[id].key.line));
    struct buffer path = {0}, text = {0};
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && lines[end].key >> 32 == lines[first].key >> 32)
            end++;
        struct sampled_file file = {recording_text(recordings, (uint32_t)(lines[first].key >> 32)),
                                    lines + first, end - first, segment};
        path.size = 0;
        path_tidy(file.name, &path);
        if (file.name.size &&
            source_finder_read(finder, buffer_bytes(&path), &text) == SOURCE_FOUND)
            find_loops(&file, buffer_bytes(&text));
    }
    buffer_free(&text);
    buffer_free(&path);
    free(lines);
}
