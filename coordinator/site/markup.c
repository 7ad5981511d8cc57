#include "coordinator/site/markup.h"

#include "coordinator/names/namesakes.h"
#include "proto/base/path.h"
#include "proto/base/utf8.h"

#include <ctype.h>

enum {
    LONGEST_WHOLE_NAME = 4000,
    LONGEST_PATH = 40, // bytes, before only a file's name is shown
};

#define ELLIPSIS "\xE2\x80\xA6"
#define REPLACEMENT "\xEF\xBF\xBD"

static const char *entity_for(char byte)
{
    switch (byte) {
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '&':
        return "&amp;";
    case '"':
        return "&quot;";
    case '\'':
        return "&#39;";
    default:
        return (uint8_t)byte < ' ' && !isspace((uint8_t)byte) ? REPLACEMENT : NULL;
    }
}

void html_add_text(struct buffer *out, struct bytes text)
{
    struct buffer scratch = {0};
    text = utf8_repaired(text, &scratch);
    for (size_t i = 0; i < text.size; i++) {
        const char *entity = entity_for(text.data[i]);
        if (entity)
            buffer_add_text(out, entity);
        else
            buffer_add_byte(out, (uint8_t)text.data[i]);
    }
    buffer_free(&scratch);
}

void html_add_excerpt(struct buffer *out, struct bytes text, size_t length)
{
    struct bytes excerpt = utf8_prefix(text, length);
    html_add_text(out, excerpt);
    if (excerpt.size < text.size)
        buffer_add_text(out, ELLIPSIS);
}

void html_add_element(struct buffer *out, const char *tag, const char *classes, struct bytes text)
{
    if (classes)
        buffer_printf(out, "<%s class=\"%s\">", tag, classes);
    else
        buffer_printf(out, "<%s>", tag);
    html_add_text(out, text);
    buffer_printf(out, "</%s>", tag);
}

void html_add_url_value(struct buffer *out, struct bytes text)
{
    struct buffer scratch = {0};
    text = utf8_repaired(text, &scratch);
    for (size_t i = 0; i < text.size; i++) {
        uint8_t byte = (uint8_t)text.data[i];
        if (isalnum(byte) || (byte && strchr("_-./", byte)))
            buffer_add_byte(out, byte);
        else
            buffer_printf(out, "%%%02X", byte);
    }
    buffer_free(&scratch);
}

void html_add_function_key(struct buffer *out, struct function_address function)
{
    struct buffer key = {0};
    namesake_add_key(&key, function.name, function.home);
    html_add_url_value(out, buffer_bytes(&key));
    buffer_free(&key);
}

static void begin_link(struct buffer *out, const char *site, const char *route)
{
    buffer_add_text(out, "<a href=\"");
    html_add_text(out, bytes_of(site));
    buffer_add_text(out, route);
}

// Ends a name that has been opened, together with its link if it has one.
static void finish_name(struct buffer *out, struct bytes readable, bool linked)
{
    struct buffer brief = {0};
    bool shortened = name_shorten(readable, &brief);
    html_add_text(out, buffer_bytes(&brief));
    if (linked)
        buffer_add_text(out, "</a>");
    if (shortened) {
        buffer_add_text(out, "<details><summary title=\"Show the whole name\"></summary>");
        buffer_add_text(out, "<code>");
        html_add_excerpt(out, readable, LONGEST_WHOLE_NAME);
        buffer_add_text(out, "</code></details>");
    }
    buffer_add_text(out, "</span>");
    buffer_free(&brief);
}

void html_add_function(struct buffer *out, const char *site, struct function_address function,
                       struct bytes readable)
{
    buffer_add_text(out, "<span class=\"name\">");
    if (site) {
        begin_link(out, site, "#/function?name=");
        html_add_function_key(out, function);
        buffer_add_text(out, "\">");
    }
    finish_name(out, readable, site != NULL);
}

void html_add_definition(struct buffer *out, const char *site, struct bytes readable,
                         struct bytes file, uint64_t line)
{
    buffer_add_text(out, "<span class=\"name\">");
    html_begin_source_link(out, site, file, line, NULL);
    finish_name(out, readable, true);
}

void html_add_callee(struct buffer *out, struct function_address function, struct bytes readable)
{
    buffer_add_text(out, "<span class=\"name\"><a href=\"#/source?of=");
    html_add_function_key(out, function);
    buffer_add_text(out, "\">");
    finish_name(out, readable, true);
}

void html_begin_source_link(struct buffer *out, const char *site, struct bytes file, uint64_t line,
                            const char *settings)
{
    begin_link(out, site, "#/source?path=");
    html_add_url_value(out, file);
    if (line) {
        buffer_add_text(out, "&amp;line=");
        buffer_add_decimal(out, line);
    }
    buffer_add_text(out, settings ? settings : "");
    buffer_add_text(out, "\">");
}

void html_add_place(struct buffer *out, const char *site, struct bytes path, uint64_t line)
{
    html_add_place_with(out, site, path, line, NULL);
}

void html_add_place_with(struct buffer *out, const char *site, struct bytes path, uint64_t line,
                         const char *settings)
{
    buffer_add_text(out, "<span class=\"place\" title=\"");
    html_add_text(out, path);
    buffer_add_text(out, "\">");
    if (site)
        html_begin_source_link(out, site, path, line, settings);
    html_add_text(out, path.size > LONGEST_PATH ? path_name(path) : path);
    if (line) {
        buffer_add_byte(out, ':');
        buffer_add_decimal(out, line);
    }
    buffer_add_text(out, site ? "</a></span>" : "</span>");
}

void html_add_prose(struct buffer *out, struct bytes text)
{
    for (const char *open; (open = bytes_find(text, BYTES("`")));) {
        struct bytes rest = bytes_between(open + 1, text.data + text.size);
        const char *close = bytes_find(rest, BYTES("`"));
        if (!close)
            break;
        html_add_text(out, bytes_between(text.data, open));
        html_add_element(out, "code", NULL, bytes_between(rest.data, close));
        text = bytes_between(close + 1, text.data + text.size);
    }
    html_add_text(out, text);
}
