#include "coordinator/sources/function_lines.h"

#include "proto/base/array.h"
#include "proto/base/number.h"

#include <ctype.h>

enum { MOST_HEADING_LINES = 12 };

struct lines {
    struct bytes *items;
    size_t count, capacity;
};

static struct lines lines_of(struct bytes text)
{
    struct lines lines = {0};
    for (struct bytes line; bytes_next_line(&text, &line);)
        array_push(&lines, line);
    return lines;
}

static bool opens_function(struct bytes line)
{
    return line.size && (line.data[0] == '{' ||
                         (isalpha((unsigned char)line.data[0]) && bytes_find(line, BYTES("("))));
}

static bool ends_something_else(struct bytes line)
{
    line = bytes_trim(line);
    return !line.size || strchr("};{:", line.data[line.size - 1]) ||
           bytes_ends_with(line, BYTES("*/")) || bytes_starts_with(line, BYTES("//")) ||
           bytes_starts_with(line, BYTES("#include"));
}

// Where a comment or a quotation that starts `rest` ends; or else its next byte.
static struct bytes after_token(struct bytes rest)
{
    bool block = bytes_starts_with(rest, BYTES("/*"));
    if (block || bytes_starts_with(rest, BYTES("//"))) {
        const char *end = bytes_find(bytes_after(rest, 2), block ? BYTES("*/") : BYTES("\n"));
        return end ? bytes_between(end + 1, rest.data + rest.size) : BYTES("");
    }
    bool quoted = rest.data[0] == '"' || rest.data[0] == '\'';
    for (size_t i = 1; quoted && i < rest.size && rest.data[i] != '\n';
         i += 1 + (rest.data[i] == '\\'))
        if (rest.data[i] == rest.data[0])
            return bytes_after(rest, i + 1);
    return bytes_after(rest, 1);
}

static const char *closing_brace(struct bytes rest)
{
    for (size_t depth = 0; rest.size; rest = after_token(rest)) {
        depth += rest.data[0] == '{';
        if ((rest.data[0] == ';' && !depth) || (rest.data[0] == '}' && depth <= 1))
            return rest.data;
        depth -= rest.data[0] == '}';
    }
    return NULL;
}

struct line_range function_lines(struct bytes text, size_t line, bool is_start)
{
    struct lines lines = lines_of(text);
    struct line_range range = {0};
    if (line && line <= lines.count) {
        range = (struct line_range){line, line};
        while (!is_start && range.first > 1 && !opens_function(lines.items[range.first - 1]))
            range.first--;
        const char *end =
            closing_brace(bytes_between(lines.items[range.first - 1].data, text.data + text.size));
        while (end && range.last < lines.count && lines.items[range.last].data <= end)
            range.last++;
        for (size_t i = 0; i < MOST_HEADING_LINES && range.first > 1 &&
                           !ends_something_else(lines.items[range.first - 2]);
             i++)
            range.first--;
    }
    array_free(&lines);
    return range;
}

struct line_range line_range_in_version(struct line_range range, struct bytes text,
                                        struct bytes version)
{
    struct lines from = lines_of(text), to = lines_of(version);
    size_t most = number_min(from.count, to.count), head = 0, tail = 0;
    while (head < most && bytes_equal(from.items[head], to.items[head]))
        head++;
    while (head + tail < most &&
           bytes_equal(from.items[from.count - 1 - tail], to.items[to.count - 1 - tail]))
        tail++;
    if (range.first > head)
        range.first =
            range.first > from.count - tail ? range.first + to.count - from.count : head + 1;
    if (range.last > head)
        range.last =
            range.last > from.count - tail ? range.last + to.count - from.count : to.count - tail;
    array_free(&from);
    array_free(&to);
    return range.first <= range.last ? range : (struct line_range){0};
}
