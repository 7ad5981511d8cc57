// Users' text in a page. Any bytes may be given: they stay text, and the page stays valid UTF-8.
#pragma once

#include "coordinator/names/short_name.h"
#include "proto/base/path.h"

// For an element's content, or an attribute's value in double quotes.
void html_add_text(struct buffer *out, struct bytes text);

// The first `length` characters, and "…" if there are more.
void html_add_excerpt(struct buffer *out, struct bytes text, size_t length);

// <TAG class="CLASSES">text</TAG>; `classes` may be NULL.
void html_add_element(struct buffer *out, const char *tag, const char *classes, struct bytes text);

// Text in which `backquotes` mark code, as in findings.
void html_add_prose(struct buffer *out, struct bytes text);

// What leads to a function's page.
struct function_address {
    struct bytes name; // its linkage name
    struct bytes home; // its file if it has namesakes, or else empty
};

// In the functions below, `site` is the address of the index.html that links lead into: "" for this
// page itself, or NULL for no links.

// A function's short name, which leads to its page, and a control that shows the whole.
void html_add_function(struct buffer *out, const char *site, struct function_address function,
                       struct bytes readable);

// The same, but it leads to the line that defines the function. `site` is not NULL.
void html_add_definition(struct buffer *out, const char *site, struct bytes readable,
                         struct bytes file, uint64_t line);

// The same for a function whose definition the page must look up.
void html_add_callee(struct buffer *out, struct function_address function, struct bytes readable);

// "file.c:12", with the whole path as its tooltip. Line 0 is no line.
void html_add_place(struct buffer *out, const char *site, struct bytes path, uint64_t line);

// The same, with more settings for the link: "&amp;NAME=VALUE" and so on, or NULL.
void html_add_place_with(struct buffer *out, const char *site, struct bytes path, uint64_t line,
                         const char *settings);

// Opens an <a> that leads to a source line, or for line 0 to the file.
void html_begin_source_link(struct buffer *out, const char *site, struct bytes file, uint64_t line,
                            const char *settings);

// Percent-encodes one value in an address.
void html_add_url_value(struct buffer *out, struct bytes text);
void html_add_function_key(struct buffer *out, struct function_address function);
