#include "coordinator/site/part.h"

#include "coordinator/merge/reduce.h"
#include "proto/base/hash.h"
#include "proto/base/memory.h"
#include "proto/base/number.h"
#include "proto/base/utf8.h"
#include "proto/base/word.h"

#include <ctype.h>
#include <stdlib.h>

enum { TEXT_END = 0x1F, REPLACEMENT = 0xFFFD, BLOCK = 16 };

// The compiler's own vectors: an instruction for each operator, or a loop on a host without them.
typedef uint8_t byte_block __attribute__((vector_size(BLOCK)));

// Of a byte or a block.
#define IS_UNPRINTABLE(bytes) \
    ((((bytes) < ' ') | ((bytes) > '~')) & ((bytes) != '\n') & ((bytes) != '\t'))

static const uint8_t escapes[256] = {['\n'] = 'n', ['\r'] = 'r', ['"'] = '"', ['\\'] = '\\'};

static byte_block block_at(const char *at)
{
    byte_block block;
    memcpy(&block, at, sizeof block);
    return block;
}

static bool any_is_set(byte_block block)
{
    return word_load(&block) | word_load((const char *)&block + sizeof(uint64_t));
}

static bool needs_escapes(byte_block block)
{
    return any_is_set(
        (byte_block)((block == '\n') | (block == '\r') | (block == '"') | (block == '\\')));
}

static size_t printable_size(struct bytes text)
{
    size_t size = 0;
    for (; size + BLOCK <= text.size; size += BLOCK) {
        byte_block block = block_at(text.data + size);
        if (any_is_set((byte_block)IS_UNPRINTABLE(block)))
            break;
    }
    while (size < text.size && !IS_UNPRINTABLE((uint8_t)text.data[size]))
        size++;
    return size;
}

void part_clean_text(struct buffer *out, struct bytes text)
{
    struct buffer scratch = {0};
    for (bool repaired = false;; text = bytes_after(text, 1)) {
        size_t plain = printable_size(text);
        buffer_add(out, (struct bytes){text.data, plain});
        text = bytes_after(text, plain);
        if (!text.size)
            break;
        if (!repaired && (uint8_t)text.data[0] > '~') {
            text = utf8_repaired(text, &scratch);
            repaired = true;
        }
        uint8_t byte = (uint8_t)text.data[0];
        if (byte > '~' || isspace(byte))
            buffer_add_byte(out, byte);
        else
            utf8_add_code_point(out, REPLACEMENT);
    }
    buffer_free(&scratch);
}

void part_add_text(struct part *part, struct bytes text)
{
    part_clean_text(&part->texts, text);
    buffer_add_byte(&part->texts, TEXT_END);
}

void part_add_clean_text(struct part *part, struct bytes text)
{
    buffer_add(&part->texts, text);
    buffer_add_byte(&part->texts, TEXT_END);
}

// Source text has too many line ends to stop at each, so a block with any is copied byte by byte.
static void add_escaped(struct buffer *out, struct bytes text)
{
    char *next = buffer_reserve(out, 2 * text.size);
    for (size_t at = 0; at < text.size; at += BLOCK) {
        struct bytes block = {text.data + at, number_min(BLOCK, text.size - at)};
        if (block.size == BLOCK && !needs_escapes(block_at(block.data))) {
            next = mempcpy(next, block.data, BLOCK);
            continue;
        }
        for (size_t i = 0; i < block.size; i++) {
            uint8_t byte = (uint8_t)block.data[i];
            *next = '\\';
            next += escapes[byte] != 0;
            *next++ = (char)(escapes[byte] ? escapes[byte] : byte);
        }
    }
    out->size = (size_t)(next - out->data);
}

void part_free(struct part *part)
{
    buffer_free(&part->numbers);
    buffer_free(&part->texts);
}

#define OPENING "optmillPart(\""

// A script starts with its own name. A worker cannot name a file of another kind.
static uint64_t write_script(struct bytes script, struct output_folder *folder, struct error *err)
{
    struct bytes rest = bytes_after(script, strlen(OPENING)), name = {rest.data, 0};
    while (name.size < rest.size &&
           (isalnum((uint8_t)rest.data[name.size]) || rest.data[name.size] == '-'))
        name.size++;
    if (!name.size)
        return fail_with(err, "a part of the HTML report has no name");
    char *path = memory_printf("site/data/%.*s.js", BYTES_FORMAT(name));
    output_folder_write(folder, path, script);
    free(path);
    return hash_bytes(script);
}

uint64_t part_write(struct part *part, struct part_sink sink, const char *kind, size_t index)
{
    struct buffer script = {0};
    buffer_reserve(&script, part->numbers.size + 2 * part->texts.size + 2 * BLOCK);
    buffer_printf(&script, OPENING "%s-%zu\", () => {// ", kind, index);
    buffer_add(&script, buffer_bytes(&part->numbers));
    buffer_add_text(&script, "\n}, \"");
    add_escaped(&script, buffer_bytes(&part->texts));
    buffer_add_text(&script, "\");\n");
    uint64_t hash =
        sink.folder ? write_script(buffer_bytes(&script), sink.folder, &(struct error){0})
                    : sink.depot->store(sink.depot, PORT_FILE, 0, buffer_bytes(&script)).checksum;
    buffer_free(&script);
    part_free(part);
    return hash;
}

uint64_t parts_receive(const struct parcels *parcels, const struct depot *depot,
                       struct output_folder *folder)
{
    struct buffer script = {0};
    uint64_t hash = 0;
    for (size_t i = 0; i < parcels->all.count && depot_ok(depot); i++)
        if (parcels->all.items[i].port == PORT_FILE)
            hash += write_script(depot->load(depot, &parcels->all.items[i], &script), folder,
                                 depot->err);
    buffer_free(&script);
    return hash;
}
