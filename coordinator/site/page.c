#include "coordinator/site/page.h"

#include "coordinator/print/sheet_text.h"
#include "coordinator/site/assets.h"
#include "coordinator/site/markup.h"
#include "proto/base/hash.h"

#include <ctype.h>
#include <inttypes.h>

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
    "script-src 'self' file:; style-src 'self' file:; img-src data:; base-uri 'none'\">\n"
    "<link rel=\"icon\" href=\"data:,\">\n";

static const char brand[] =
    "<a class=\"brand\" href=\"#\"><svg viewBox=\"0 0 24 24\" aria-hidden=\"true\">"
    "<path d=\"M12 12V1l8 5zM12 12h11l-5 8zM12 12v11l-8-5zM12 12H1l5-8z\"/></svg>optmill</a>\n";

void page_begin(struct buffer *out, const struct page *page)
{
    buffer_add_text(out, head);
    html_add_element(out, "title", NULL, bytes_of(page->title));
    buffer_printf(out, "\n<link rel=\"stylesheet\" href=\"site/style.css?%" PRIx64 "\">\n",
                  hash_bytes(asset_style_css));
    if (page->script) {
        buffer_add_text(out, "<script defer src=\"");
        html_add_text(out, bytes_of(page->script));
        buffer_add_text(out, "\"></script>\n");
    }
    buffer_printf(out, "</head>\n<body>\n<header class=\"top\">\n%s<nav>", brand);
    for (size_t i = 0; i < page->link_count; i++) {
        buffer_add_text(out, "<a href=\"");
        html_add_text(out, bytes_of(page->links[i].address));
        buffer_add_text(out, "\">");
        html_add_text(out, bytes_of(page->links[i].title));
        buffer_add_text(out, "</a>");
    }
    buffer_add_text(out, "</nav>\n</header>\n<main id=\"overview\">\n");
}

void page_end(struct buffer *out)
{
    buffer_add_text(out, "</main>\n</body>\n</html>\n");
}

void page_write_stylesheet(struct output_folder *folder)
{
    output_folder_write(folder, "site/style.css", asset_style_css);
}

static void add_section_id(struct buffer *out, const char *title)
{
    buffer_add_text(out, "s-");
    for (const unsigned char *at = (const unsigned char *)title; *at; at++)
        buffer_add_byte(out, isalnum(*at) ? (uint8_t)tolower(*at) : '-');
}

void page_begin_section(struct buffer *out, const char *title)
{
    buffer_add_text(out, "<section id=\"");
    add_section_id(out, title);
    buffer_add_text(out, "\">\n");
    html_add_element(out, "h2", NULL, bytes_of(title));
}

void page_end_section(struct buffer *out)
{
    buffer_add_text(out, "</section>\n");
}

void page_add_section_link(struct buffer *out, const char *title)
{
    buffer_add_text(out, "<a href=\"#");
    add_section_id(out, title);
    buffer_add_text(out, "\">");
    html_add_text(out, bytes_of(title));
    buffer_add_text(out, "</a>");
}

void page_add_tile(struct buffer *out, const char *label, uint64_t count)
{
    buffer_add_text(out, "<div class=\"tile\"><b>");
    format_number(out, COLUMN_COUNT, count);
    buffer_add_text(out, "</b>");
    html_add_element(out, "span", NULL, bytes_of(label));
    buffer_add_text(out, "</div>");
}
