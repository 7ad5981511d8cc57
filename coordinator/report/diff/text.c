#include "coordinator/report/diff/printers.h"

#include "coordinator/names/short_name.h"
#include "coordinator/print/sheet_text.h"
#include "coordinator/report/diff/summary.h"
#include "proto/base/number.h"
#include "proto/base/utf8.h"

#include <inttypes.h>

struct limits {
    size_t causes, places, rows;
};

static const struct limits limits_by_length[] = {
    [DIFF_VERDICT] = {0, 0, 3}, [DIFF_BRIEF] = {5, 5, 5}, [DIFF_FULL] = {500, 100, 100}};

struct printer {
    const struct comparison *comparison;
    struct limits limits;
    struct buffer *out;
    struct buffer line; // may hold any bytes until end_line
};

static void end_line(struct printer *printer)
{
    utf8_add_printable(printer->out, buffer_bytes(&printer->line));
    buffer_add_byte(printer->out, '\n');
    printer->line.size = 0;
}

static void add_remainder(struct printer *printer, int indent, size_t count, size_t shown)
{
    if (count > shown)
        buffer_printf(printer->out, "%*s... and %zu more\n", indent, "", count - shown);
}

static void add_place(struct buffer *line, struct bytes file, uint32_t number, uint32_t column)
{
    if (!file.size)
        return;
    buffer_add(line, file);
    if (number)
        buffer_printf(line, ":%" PRIu32, number);
    if (column)
        buffer_printf(line, ":%" PRIu32, column);
    buffer_add_text(line, ": ");
}

static void print_gate(struct printer *printer)
{
    const struct gate *gate = &printer->comparison->gate;
    const struct rule_list *suppressions = &printer->comparison->book->suppressions;
    struct buffer *line = &printer->line;
    if (gate->results.count || suppressions->count)
        buffer_add_text(printer->out, "\nGate\n");
    for (size_t i = 0; i < gate->results.count; i++) {
        const struct rule_result *result = &gate->results.items[i];
        size_t count = result->breaches + result->covered;
        buffer_add_text(line, "  ");
        summary_add_rule(line, result);
        end_line(printer);
        struct breach_walk walk = breaches_of(printer->comparison, i, printer->limits.rows);
        for (const struct breach *breach; (breach = breaches_next(&walk));) {
            buffer_add_text(line, "    ");
            add_place(line, breach->file, breach->line, 0);
            summary_add_breach(line, breach);
            end_line(printer);
        }
        add_remainder(printer, 4, count, printer->limits.rows);
    }
    for (size_t i = 0; i < suppressions->count; i++) {
        buffer_add_text(line, "  ");
        summary_add_suppression(line, printer->comparison, i);
        end_line(printer);
    }
}

static void print_gaps(struct printer *printer)
{
    const struct gaps *gaps = &printer->comparison->gaps;
    if (gaps->rows.count)
        buffer_add_text(printer->out, "\nNot compared\n");
    for (size_t i = 0; i < number_min(gaps->rows.count, 2 * printer->limits.rows); i++) {
        buffer_add_text(&printer->line, "  ");
        summary_add_gap(&printer->line, &gaps->rows.items[i]);
        end_line(printer);
    }
    add_remainder(printer, 2, gaps->rows.count, 2 * printer->limits.rows);
}

static void print_notes(struct printer *printer)
{
    const struct comparison *comparison = printer->comparison;
    if (comparison->notes.count)
        buffer_add_text(printer->out, "\nNotes\n");
    for (size_t i = 0; i < number_min(comparison->notes.count, printer->limits.rows); i++) {
        buffer_printf(&printer->line, "  %s", comparison->notes.items[i]);
        end_line(printer);
    }
    add_remainder(printer, 2, comparison->notes.count, printer->limits.rows);
}

static void print_cause(struct printer *printer, struct cause_walk *walk)
{
    const struct change_cause *cause = &walk->cause;
    struct buffer *line = &printer->line;
    const struct change *first = &cause->first, *change;
    buffer_printf(line, "%3zu. %.*s (", cause->rank + 1, BYTES_FORMAT(cause->title));
    summary_add_extent(line, cause);
    buffer_add_byte(line, ')');
    end_line(printer);
    if (first->sides[OLD].reason.size) {
        buffer_printf(line, "     was: %.*s", BYTES_FORMAT(first->sides[OLD].reason));
        end_line(printer);
    }
    buffer_printf(line, "     now: %.*s", BYTES_FORMAT(first->reason));
    end_line(printer);
    for (size_t i = 0; i < number_min(cause->commits.count, printer->limits.places); i++) {
        buffer_add_text(line, "     commit: ");
        summary_add_commit(line, &cause->commits.items[i]);
        end_line(printer);
    }
    add_remainder(printer, 5, cause->commits.count, printer->limits.places);
    for (size_t i = 0; i < printer->limits.places && (change = changes_next(walk)); i++) {
        const struct change_side *now = &change->sides[NEW];
        buffer_add_text(line, "       ");
        add_place(line, now->file, now->line, now->column);
        buffer_add_text(line, "in ");
        short_name_add(line, change->function);
        if (change->hotness) {
            buffer_add_text(line, ", hotness ");
            format_number(line, COLUMN_COUNT, change->hotness);
        }
        if (change->suppressed)
            buffer_printf(line, " (suppressed: %s)", change->suppressed);
        end_line(printer);
    }
    add_remainder(printer, 7, cause->count, printer->limits.places);
}

static void print_changes(struct printer *printer, enum change_kind kind, size_t most)
{
    const struct change_list *list = &printer->comparison->remarks.lists[kind];
    if (list->cause_count)
        buffer_printf(printer->out, "\n%s\n", change_kind_title(kind));
    for (struct cause_walk walk = causes_of(list, most); causes_next(&walk);)
        print_cause(printer, &walk);
    add_remainder(printer, 2, list->cause_count, most);
}

static void print_figures(struct printer *printer)
{
    struct sheet_list list = {0};
    summary_add_figures(&list, printer->comparison);
    for (size_t i = 0; i < list.sheets.count; i++) {
        const struct sheet *sheet = list.sheets.items[i];
        size_t count = sheet_total_rows(sheet);
        size_t shown =
            number_min(count, number_max(printer->limits.rows, sheet->layout.brief_rows));
        if (!count)
            continue;
        buffer_printf(printer->out, "\n%s\n", sheet->layout.title);
        if (sheet->layout.note)
            buffer_printf(printer->out, "  %s\n", sheet->layout.note);
        sheet_print_text(sheet, shown, printer->out);
        add_remainder(printer, 2, count, shown);
    }
    sheet_list_free(&list);
}

void diff_print_text(const struct comparison *comparison, enum diff_length length,
                     struct buffer *out)
{
    struct printer printer = {comparison, limits_by_length[length], .out = out};
    summary_add_verdict(&printer.line, comparison);
    end_line(&printer);
    buffer_printf(&printer.line, "From %s to %s: ", comparison->builds[OLD].label,
                  comparison->builds[NEW].label);
    summary_add_counts(&printer.line, comparison);
    end_line(&printer);
    print_gate(&printer);
    print_gaps(&printer);
    print_notes(&printer);
    if (length != DIFF_VERDICT) {
        print_changes(&printer, CHANGE_LOST, printer.limits.causes);
        size_t most = length == DIFF_FULL ? printer.limits.causes : 2;
        print_changes(&printer, CHANGE_GAINED, most);
        print_changes(&printer, CHANGE_OF_REASON, most);
        print_figures(&printer);
    }
    buffer_free(&printer.line);
}
