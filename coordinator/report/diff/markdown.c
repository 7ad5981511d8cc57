// A comparison as a pull-request comment: the verdict and losses in view, the rest folded.
#include "coordinator/report/diff/printers.h"

#include "coordinator/print/markdown.h"
#include "coordinator/report/diff/summary.h"
#include "proto/base/number.h"

enum { MOST_ROWS = 10 };

// Takes the text, and leaves its buffer empty.
static void add_line(struct buffer *out, const char *before, struct buffer *text)
{
    buffer_add_text(out, before);
    markdown_add_text(out, buffer_bytes(text));
    buffer_add_byte(out, '\n');
    buffer_free(text);
}

static void add_gate(struct buffer *out, const struct comparison *comparison)
{
    const struct gate *gate = &comparison->gate;
    struct buffer text = {0};
    for (size_t i = 0; i < gate->results.count; i++) {
        const struct rule_result *result = &gate->results.items[i];
        size_t count = result->breaches + result->covered;
        summary_add_rule(&text, result);
        add_line(out, "- ", &text);
        struct breach_walk walk = breaches_of(comparison, i, MOST_ROWS);
        for (const struct breach *breach; (breach = breaches_next(&walk));) {
            buffer_add_text(out, "  - ");
            if (breach->file.size)
                markdown_add_place(out, breach->file, breach->line, false);
            summary_add_breach(&text, breach);
            add_line(out, breach->file.size ? " " : "", &text);
        }
        if (count > MOST_ROWS)
            buffer_printf(out, "  - and %zu more\n", count - MOST_ROWS);
    }
    if (gate->results.count)
        buffer_add_byte(out, '\n');
}

static void add_gaps(struct buffer *out, const struct gaps *gaps)
{
    if (!gaps->rows.count)
        return;
    buffer_add_text(out, "### Not compared\n\n");
    struct buffer text = {0};
    for (size_t i = 0; i < number_min(gaps->rows.count, MOST_ROWS); i++) {
        summary_add_gap(&text, &gaps->rows.items[i]);
        add_line(out, "- ", &text);
    }
    if (gaps->rows.count > MOST_ROWS)
        buffer_printf(out, "- and %zu more\n", gaps->rows.count - MOST_ROWS);
    buffer_add_byte(out, '\n');
}

static void add_callers(struct buffer *out, struct cause_walk *walk)
{
    struct id_map callers = {0};
    markdown_add_function(out, walk->cause.first.callee, false);
    for (const struct change *change; (change = changes_next(walk));) {
        size_t known = callers.keys.count;
        if (id_map_add(&callers, hash_bytes(change->function)) < known || known >= MOST_ROWS)
            continue;
        buffer_add_text(out, known ? ", " : " is now called from ");
        markdown_add_function(out, change->function, false);
    }
    if (callers.keys.count > MOST_ROWS)
        buffer_printf(out, " and %zu more", callers.keys.count - MOST_ROWS);
    buffer_add_text(out, ".\n\n");
    id_map_free(&callers);
}

static void add_commits(struct buffer *out, const struct change_cause *cause)
{
    if (!cause->commits.count)
        return;
    struct buffer text = {0};
    buffer_printf(&text, "%.*s: these commits touched the code.", BYTES_FORMAT(cause->title));
    add_line(out, "", &text);
    for (size_t i = 0; i < number_min(cause->commits.count, MOST_ROWS); i++) {
        summary_add_commit(&text, &cause->commits.items[i]);
        add_line(out, "- ", &text);
    }
    if (cause->commits.count > MOST_ROWS)
        buffer_printf(out, "- and %zu more\n", cause->commits.count - MOST_ROWS);
    buffer_add_byte(out, '\n');
}

static void add_notes(struct buffer *out, const struct comparison *comparison)
{
    struct buffer text = {0};
    for (size_t i = 0; i < number_min(comparison->notes.count, MOST_ROWS); i++) {
        buffer_add_text(&text, comparison->notes.items[i]);
        add_line(out, i ? "- " : "### Notes\n\n- ", &text);
    }
    if (comparison->notes.count > MOST_ROWS)
        buffer_printf(out, "- and %zu more\n", comparison->notes.count - MOST_ROWS);
    buffer_add_text(out, comparison->notes.count ? "\n" : "");
}

static void add_sheet(struct buffer *out, const struct sheet *sheet, bool folded)
{
    if (!sheet_row_count(sheet))
        return;
    if (folded)
        buffer_printf(out, "<details><summary>%s (%zu)</summary>\n\n", sheet->layout.title,
                      sheet_total_rows(sheet));
    else
        buffer_printf(out, "### %s\n\n", sheet->layout.title);
    markdown_add_sheet(out, sheet, MOST_ROWS);
    if (folded)
        buffer_add_text(out, "</details>\n\n");
}

void diff_print_markdown(const struct comparison *comparison, struct buffer *out)
{
    struct buffer text = {0};
    summary_add_verdict(&text, comparison);
    add_line(out, "## optmill: ", &text);
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        buffer_add_text(out, side == OLD ? "\nFrom " : " to ");
        markdown_add_code(out, bytes_of(comparison->builds[side].label), false);
    }
    summary_add_counts(&text, comparison);
    add_line(out, ": ", &text);
    buffer_add_byte(out, '\n');
    add_gate(out, comparison);
    add_gaps(out, &comparison->gaps);
    add_notes(out, comparison);

    struct sheet_list list = {0};
    add_sheet(out, summary_add_causes(&list, comparison, CHANGE_LOST, MOST_ROWS), false);
    const struct change_list *lost = &comparison->remarks.lists[CHANGE_LOST];
    for (struct cause_walk walk = causes_of(lost, MOST_ROWS); causes_next(&walk);) {
        if (walk.cause.first.callee.size)
            add_callers(out, &walk);
        add_commits(out, &walk.cause);
    }
    size_t totals = list.sheets.count;
    summary_add_figures(&list, comparison);
    summary_add_causes(&list, comparison, CHANGE_GAINED, MOST_ROWS);
    summary_add_causes(&list, comparison, CHANGE_OF_REASON, MOST_ROWS);
    for (size_t i = totals; i < list.sheets.count; i++)
        add_sheet(out, list.sheets.items[i], i > totals);
    sheet_list_free(&list);
    markdown_fit_comment(out);
}
