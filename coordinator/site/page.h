// The shell that every page shares. Pages use no inline style or script, so they keep their looks
// under the content security policy of a CI server. web/base.css lists the classes on offer.
#pragma once

#include "coordinator/console/output_folder.h"
#include "proto/base/buffer.h"

struct page_link {
    const char *title, *address;
};

struct page {
    const char *title;
    const struct page_link *links; // in the top bar
    size_t link_count;
    const char *script; // the address of a script to run, or NULL
};

// Everything up to the page's own content, which goes inside <main>.
void page_begin(struct buffer *out, const struct page *page);
void page_end(struct buffer *out);

// Writes site/style.css, which a page at the top of the folder needs.
void page_write_stylesheet(struct output_folder *folder);

// A heading that "#s-TITLE" leads to, and that opens a <section>.
void page_begin_section(struct buffer *out, const char *title);
void page_end_section(struct buffer *out);
void page_add_section_link(struct buffer *out, const char *title);

// One large figure with its label. Put a few in a <div class="tiles">.
void page_add_tile(struct buffer *out, const char *label, uint64_t count);
