#include "coordinator/editor/frames.h"

#include "proto/base/json_reader.h"
#include "proto/base/number.h"

#include <inttypes.h>
#include <strings.h>

#define LENGTH_FIELD BYTES("Content-Length:")

enum { LONGEST_HEADER = 4096, LONGEST_BODY = JSON_TOKEN_LIMIT };

void frame_reader_add(struct frame_reader *reader, struct bytes more)
{
    if (reader->taken)
        buffer_consume(&reader->input, reader->taken);
    reader->taken = 0;
    buffer_add(&reader->input, more);
}

void frame_reader_free(struct frame_reader *reader)
{
    buffer_free(&reader->input);
}

static struct bytes unread(const struct frame_reader *reader)
{
    return bytes_after(buffer_bytes(&reader->input), reader->taken);
}

static bool starts_with_length(struct bytes text)
{
    return text.size >= LENGTH_FIELD.size &&
           strncasecmp(text.data, LENGTH_FIELD.data, LENGTH_FIELD.size) == 0;
}

// False while there is more to drop.
static bool drop_unwanted(struct frame_reader *reader)
{
    size_t skipped = number_min(reader->to_skip, unread(reader).size);
    reader->taken += skipped;
    reader->to_skip -= skipped;
    while (reader->is_lost && unread(reader).size >= LENGTH_FIELD.size) {
        reader->is_lost = !starts_with_length(unread(reader));
        reader->taken += reader->is_lost;
    }
    return !reader->to_skip && !reader->is_lost;
}

static bool is_field(struct bytes line)
{
    size_t name = 0;
    while (name < line.size &&
           (line.data[name] == '-' || (unsigned)(line.data[name] | ' ') - 'a' < 26))
        name++;
    return name && name < line.size && line.data[name] == ':';
}

// Returns the header's size, or 0 if it is bad or not yet whole.
static size_t read_header(struct bytes input, uint64_t *length, struct error *err)
{
    struct bytes start = {input.data, number_min(input.size, LONGEST_HEADER)}, rest = start, line;
    bool has_length = false;
    while (!error_is_set(err) && bytes_find(rest, BYTES("\n")) && bytes_next_line(&rest, &line)) {
        if (!line.size && has_length)
            return start.size - rest.size;
        if (!line.size)
            fail_with(err, "a header has no Content-Length");
        else if (!is_field(line))
            fail_with(err, "expected a header, such as \"Content-Length: 52\"");
        else if (starts_with_length(line))
            has_length = bytes_to_uint(bytes_trim(bytes_after(line, LENGTH_FIELD.size)), length) ||
                         fail_with(err, "Content-Length is not a number");
    }
    if (start.size == LONGEST_HEADER)
        fail_with(err, "a header is longer than the limit of %d bytes", LONGEST_HEADER);
    return 0;
}

bool frame_reader_next(struct frame_reader *reader, struct bytes *body, struct error *err)
{
    if (!drop_unwanted(reader))
        return false;
    // Some clients end a body with a line break that they do not count.
    while (unread(reader).size && (*unread(reader).data == '\r' || *unread(reader).data == '\n'))
        reader->taken++;
    uint64_t length = 0;
    size_t header = read_header(unread(reader), &length, err);
    if (error_is_set(err)) {
        reader->taken++;
        reader->is_lost = true;
    } else if (header && length > LONGEST_BODY) {
        fail_with(err, "a message of %" PRIu64 " bytes is longer than the limit of %d", length,
                  LONGEST_BODY);
        reader->taken += header;
        // No editor holds that much text, so such a length is itself the fault.
        reader->is_lost = length > GIB;
        reader->to_skip = reader->is_lost ? 0 : length;
    } else if (header && length <= unread(reader).size - header) {
        *body = (struct bytes){unread(reader).data + header, length};
        reader->taken += header + length;
    } else {
        return false;
    }
    return true;
}

void frame_add(struct buffer *out, struct bytes body)
{
    buffer_printf(out, "Content-Length: %zu\r\n\r\n", body.size);
    buffer_add(out, body);
}
