#include "coordinator/report/html/part.h"

#include "proto/base/hash.h"
#include "proto/base/memory.h"
#include "proto/base/utf8.h"

#include <stdlib.h>

enum { TEXT_END = 0x1F, REPLACEMENT = 0xFFFD, BLOCK = 16 };

static bool is_special(uint8_t byte)
{
    return (byte < ' ') | (byte > '~') | (byte == '"') | (byte == '\\');
}

// How many leading bytes are ASCII that a script's string holds as it is.
static size_t plain_size(struct bytes text)
{
    size_t size = 0;
    // Without a branch inside, a block takes a few vector instructions.
    for (; size + BLOCK <= text.size; size += BLOCK) {
        uint8_t special = 0;
        for (size_t i = 0; i < BLOCK; i++)
            special |= is_special((uint8_t)text.data[size + i]);
        if (special)
            break;
    }
    while (size < text.size && !is_special((uint8_t)text.data[size]))
        size++;
    return size;
}

static void add_special(struct buffer *out, uint8_t byte)
{
    if (byte == '\n')
        buffer_add(out, BYTES("\\n"));
    else if (byte == '\r')
        buffer_add(out, BYTES("\\r"));
    else if (byte == '"')
        buffer_add(out, BYTES("\\\""));
    else if (byte == '\\')
        buffer_add(out, BYTES("\\\\"));
    else if (byte > '~' || byte == '\t' || byte == '\f' || byte == '\v')
        buffer_add_byte(out, byte);
    else
        utf8_add_code_point(out, REPLACEMENT);
}

void part_add_text(struct part *part, struct bytes text)
{
    struct buffer scratch = {0};
    for (bool repaired = false;;) {
        size_t plain = plain_size(text);
        buffer_add(&part->texts, (struct bytes){text.data, plain});
        text = bytes_after(text, plain);
        if (!text.size)
            break;
        if (!repaired && (uint8_t)text.data[0] > '~') {
            text = utf8_repaired(text, &scratch);
            repaired = true;
        }
        add_special(&part->texts, (uint8_t)text.data[0]);
        text = bytes_after(text, 1);
    }
    buffer_add_byte(&part->texts, TEXT_END);
    buffer_free(&scratch);
}

uint64_t part_write(struct part *part, struct output_folder *folder, const char *kind, size_t index)
{
    struct buffer script = {0};
    buffer_printf(&script, "optmillPart(\"%s-%zu\", \"", kind, index);
    buffer_reserve(&script, part->numbers.size + part->texts.size + BLOCK);
    buffer_add(&script, buffer_bytes(&part->numbers));
    buffer_add_text(&script, "\", \"");
    buffer_add(&script, buffer_bytes(&part->texts));
    buffer_add_text(&script, "\");\n");

    char *name = memory_printf("site/data/%s-%zu.js", kind, index);
    output_folder_write(folder, name, buffer_bytes(&script));
    uint64_t hash = hash_bytes(buffer_bytes(&script));
    free(name);
    buffer_free(&script);
    buffer_free(&part->numbers);
    buffer_free(&part->texts);
    return hash;
}
