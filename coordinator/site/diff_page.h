// A comparison as a page.
#pragma once

#include "coordinator/analysis/diff/comparison.h"
#include "coordinator/site/page.h"

// The page's name in a report that has a baseline.
#define DIFF_PAGE "diff.html"

// Opens a <section> with the verdict, the rules and what was not compared. Its links lead to
// `page`, which is "" for the same one.
void diff_begin_html_verdict(const struct comparison *comparison, const char *page,
                             struct buffer *out);

// A whole page, with `links` in its top bar. It needs page_write_stylesheet.
void diff_print_html(const struct comparison *comparison, const struct page_link *links,
                     size_t link_count, struct buffer *out);
