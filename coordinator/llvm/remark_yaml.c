#include "coordinator/llvm/remark_yaml.h"

#include "proto/base/utf8.h"

#include <ctype.h>
#include <inttypes.h>
#include <strings.h>

enum { VALUE_COLUMN = 17 }; // counted from the key's start

// A word that no YAML reader takes for a number, a truth value or nothing.
static bool is_plain(struct bytes text)
{
    static const char *const special[] = {"y",   "n",    "yes",   "no",  "on",
                                          "off", "true", "false", "null"};
    if (!text.size || (!isalpha((unsigned char)text.data[0]) && text.data[0] != '_'))
        return false;
    for (size_t i = 1; i < text.size; i++)
        if (!isalnum((unsigned char)text.data[i]) && text.data[i] != '_' && text.data[i] != '-' &&
            text.data[i] != '.')
            return false;
    for (size_t i = 0; text.size < sizeof "false" && i < COUNT_OF(special); i++)
        if (strlen(special[i]) == text.size && !strncasecmp(special[i], text.data, text.size))
            return false;
    return true;
}

static bool is_printable_ascii(char byte)
{
    return byte >= ' ' && byte <= '~';
}

static void add_escaped(struct buffer *out, struct bytes text)
{
    struct buffer scratch = {0};
    text = utf8_repaired(text, &scratch);
    buffer_add_byte(out, '"');
    for (size_t at = 0; at < text.size;) {
        uint32_t code = (unsigned char)text.data[at++];
        unsigned following = code >= 0xF0 ? 3 : code >= 0xE0 ? 2 : code >= 0xC0;
        if (following)
            code &= 0x3FU >> following;
        for (; following; following--)
            code = code << 6 | ((unsigned char)text.data[at++] & 0x3FU);
        if (code == '"' || code == '\\' || code == '\n')
            buffer_add(out, (struct bytes){(char[]){'\\', code == '\n' ? 'n' : (char)code}, 2});
        else if (code < 0x80 && is_printable_ascii((char)code))
            buffer_add_byte(out, (uint8_t)code);
        else
            buffer_printf(out, code > 0xFFFF ? "\\U%08" PRIX32 : "\\u%04" PRIX32, code);
    }
    buffer_add_byte(out, '"');
    buffer_free(&scratch);
}

static void add_scalar(struct buffer *out, struct bytes text)
{
    if (is_plain(text)) {
        buffer_add(out, text);
        return;
    }
    for (size_t i = 0; i < text.size; i++) {
        if (!is_printable_ascii(text.data[i])) {
            add_escaped(out, text);
            return;
        }
    }
    char *next = buffer_reserve(out, 2 * text.size + 2);
    *next++ = '\'';
    for (size_t i = 0; i < text.size; i++)
        if ((*next++ = text.data[i]) == '\'')
            *next++ = '\'';
    *next++ = '\'';
    out->size = (size_t)(next - out->data);
}

static void add_field(struct buffer *out, struct bytes key, struct bytes value)
{
    size_t start = out->size;
    add_scalar(out, key);
    buffer_add_byte(out, ':');
    size_t width = out->size - start;
    buffer_add_repeated(out, ' ', width < VALUE_COLUMN ? VALUE_COLUMN - width : 1);
    add_scalar(out, value);
    buffer_add_byte(out, '\n');
}

static void add_place(struct buffer *out, const char *indent, const struct remark_table *table,
                      struct remark_place place)
{
    if (place.file == REMARK_NO_FILE)
        return;
    buffer_add_text(out, indent);
    buffer_add_text(out, "DebugLoc:        { File: ");
    add_scalar(out, remark_string(table, place.file));
    buffer_add_text(out, ", Line: ");
    buffer_add_decimal(out, place.line);
    buffer_add_text(out, ", Column: ");
    buffer_add_decimal(out, place.column);
    buffer_add_text(out, " }\n");
}

void remark_yaml_begin(struct buffer *out, const struct remark_table *table,
                       const struct remark *remark)
{
    const struct remark_topic *topic = remark_topic_of(table, remark);
    buffer_add_text(out, "--- !");
    buffer_add_text(out, remark_kind_name(topic->kind));
    buffer_add_byte(out, '\n');
    add_field(out, BYTES("Pass"), remark_string(table, topic->pass));
    add_field(out, BYTES("Name"), remark_string(table, topic->name));
    add_place(out, "", table, remark->place);
    add_field(out, BYTES("Function"), remark_string(table, remark->function));
    buffer_add_text(out, "Hotness:         ");
    buffer_add_decimal(out, remark->hotness);
    struct remark_message message = table->messages.items[remark->message];
    buffer_add_text(out, message.count ? "\nArgs:\n" : "\n");
    for (size_t i = 0; i < message.count; i++) {
        const struct remark_argument *argument = &table->arguments.items[message.arguments[i]];
        buffer_add_text(out, "  - ");
        add_field(out, remark_string(table, argument->key), remark_string(table, argument->value));
        add_place(out, "    ", table, argument->place);
    }
}

void remark_yaml_end(struct buffer *out, bool added, uint64_t hottest)
{
    buffer_add_text(out, added ? "Added:           true\n" : "Added:           false\n");
    buffer_add_text(out, "max_hotness:     ");
    buffer_add_decimal(out, hottest);
    buffer_add_text(out, "\n...\n");
}
