// Markdown, as GitHub and GitLab show it in a comment or a job summary. Any bytes may be given:
// they stay on one line and stay text, also in a table's cell, and they mention nobody.
#pragma once

#include "coordinator/print/sheet.h"
#include "proto/base/buffer.h"
#include "proto/model/problem_table.h"

void markdown_add_text(struct buffer *out, struct bytes text);

// As a code span. Inside a table, set `in_table`: there a "|" needs a backslash even in code.
void markdown_add_code(struct buffer *out, struct bytes text, bool in_table);

// Text in which `backquotes` mark code, as in a finding's title and advice.
void markdown_add_prose(struct buffer *out, struct bytes text, bool in_table);

// A linkage name, demangled and shortened, as code.
void markdown_add_function(struct buffer *out, struct bytes linkage_name, bool in_table);

// "file.c:12" as code. Line 0 is no line.
void markdown_add_place(struct buffer *out, struct bytes file, uint64_t line, bool in_table);

// A table of the sheet's first `rows` rows, a line on how many more there are, and a blank line.
void markdown_add_sheet(struct buffer *out, const struct sheet *sheet, size_t rows);

// A list of the first few damaged inputs and a blank line; nothing if there are none.
void markdown_add_problems(struct buffer *out, const struct problem_table *problems);

// Cuts a finished document, at the end of a line, to what a pull-request comment may hold.
void markdown_fit_comment(struct buffer *document);
