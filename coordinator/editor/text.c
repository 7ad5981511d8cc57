#include "coordinator/editor/text.h"

#include "proto/base/sort.h"

static void find_lines(struct text *text)
{
    const char *data = buffer_text(&text->content);
    text->starts.count = 0;
    array_push(&text->starts,
               text->content.size - bytes_skip_bom(buffer_bytes(&text->content)).size);
    for (size_t i = 0; i < text->content.size; i++)
        if (data[i] == '\n' || (data[i] == '\r' && data[i + 1] != '\n'))
            array_push(&text->starts, i + 1);
}

void text_set(struct text *text, struct bytes content)
{
    text->content.size = 0;
    buffer_add(&text->content, content);
    find_lines(text);
}

void text_replace(struct text *text, size_t start, size_t end, struct bytes replacement)
{
    struct buffer *content = &text->content;
    size_t tail = content->size - end;
    buffer_reserve(content, replacement.size);
    memmove(content->data + start + replacement.size, content->data + end, tail);
    content->size = start;
    if (replacement.size)
        memcpy(content->data + start, replacement.data, replacement.size);
    content->size += replacement.size + tail;
    find_lines(text);
}

void text_free(struct text *text)
{
    buffer_free(&text->content);
    array_free(&text->starts);
}

struct bytes text_line(const struct text *text, size_t line)
{
    if (line >= text->starts.count)
        return BYTES("");
    size_t end = line + 1 < text->starts.count ? text->starts.items[line + 1] : text->content.size;
    struct bytes found =
        bytes_between(text->content.data + text->starts.items[line], text->content.data + end);
    found.size -= bytes_ends_with(found, BYTES("\n"));
    found.size -= bytes_ends_with(found, BYTES("\r"));
    return found;
}

struct bytes text_line_end(const struct text *text)
{
    struct bytes first = text_line(text, 0);
    return text->starts.count > 1
               ? bytes_between(first.data + first.size, text->content.data + text->starts.items[1])
               : BYTES("\n");
}

static bool continues_character(char byte)
{
    return ((uint8_t)byte & 0xC0) == 0x80;
}

// All of a character's units are counted at its first byte.
static unsigned units_of(char byte, enum encoding encoding)
{
    if (encoding == ENCODING_UTF8)
        return 1;
    return continues_character(byte)                             ? 0
           : encoding == ENCODING_UTF16 && (uint8_t)byte >= 0xF0 ? 2
                                                                 : 1;
}

size_t text_offset(const struct text *text, struct position position, enum encoding encoding)
{
    if (position.line >= text->starts.count)
        return text->content.size;
    struct bytes line = text_line(text, position.line);
    size_t byte = 0;
    for (uint64_t units = 0; byte < line.size; byte++) {
        units += units_of(line.data[byte], encoding);
        if (units > position.character)
            break;
    }
    return text->starts.items[position.line] + byte;
}

size_t text_line_at(const struct text *text, size_t offset)
{
    return COUNT_BEFORE(text->starts.count - 1, i, text->starts.items[i + 1] <= offset);
}

struct position text_position(const struct text *text, size_t line, size_t byte,
                              enum encoding encoding)
{
    struct bytes content = text_line(text, line);
    struct position position = {line, 0};
    for (size_t i = 0; i < byte && i < content.size; i++)
        position.character += units_of(content.data[i], encoding);
    return position;
}

size_t text_column_byte(const struct text *text, size_t line, uint64_t column)
{
    struct bytes content = text_line(text, line);
    size_t mark = !line && text->starts.count ? text->starts.items[0] : 0, byte = 0;
    if (column > mark && column - mark <= content.size) {
        for (byte = column - mark - 1; byte && continues_character(content.data[byte]);)
            byte--;
        return byte;
    }
    while (byte < content.size && (content.data[byte] == ' ' || content.data[byte] == '\t'))
        byte++;
    return byte;
}
