#include "coordinator/report/report.h"

#include "coordinator/print/sheet_text.h"
#include "coordinator/report/diff/printers.h"
#include "coordinator/report/findings/formats.h"

enum { MOST_SKIPPED_LISTED = 20 };

static void add_count(struct buffer *out, uint64_t count, const char *after)
{
    format_number(out, COLUMN_COUNT, count);
    buffer_add_text(out, after);
}

static void print_counts(const struct report *report, struct buffer *out)
{
    const uint64_t *counts = report->counts.of;
    if (counts[REMARKS_READ] || report_filtered_out(report)) {
        add_count(out, counts[REMARKS_READ],
                  counts[REMARKS_READ] == 1 ? " remark read, " : " remarks read, ");
        add_count(out, counts[REMARKS_LOCATED], " with a place in the source, ");
        add_count(out, counts[REMARKS_UNIQUE], " of those unique.\n");
    }
    if (report_filtered_out(report))
        add_count(out, report_filtered_out(report), " more left out by the filters.\n");
    const struct problem_table *problems = report->dataset->tables[TABLE_PROBLEMS];
    size_t damaged = problem_table_damaged(problems), skipped = problems->rows.count - damaged;
    if (damaged)
        add_count(out, damaged,
                  damaged == 1 ? " problem in the input.\n" : " problems in the input.\n");
    if (skipped)
        add_count(out, skipped, skipped == 1 ? " input skipped.\n" : " inputs skipped.\n");
}

static void print_heading(const char *title, struct buffer *out)
{
    buffer_printf(out, "\n%s\n", title);
    buffer_add_repeated(out, '=', strlen(title));
    buffer_add_byte(out, '\n');
}

static void print_problems(const struct problem_table *table, struct buffer *out)
{
    size_t damaged = problem_table_damaged(table);
    for (size_t i = 0; i < table->rows.count; i++) {
        if (i == 0 || i == damaged)
            print_heading(i < damaged ? "Damaged inputs" : "Skipped inputs", out);
        if (i == damaged + MOST_SKIPPED_LISTED) {
            buffer_printf(out, "  and %zu more: optmill query --table skipped\n",
                          table->rows.count - i);
            return;
        }
        buffer_add_text(out, "  ");
        problem_describe(&table->rows.items[i], out);
        buffer_add_byte(out, '\n');
    }
}

static void print_sheets(const struct sheet_list *list, bool of_verdict, struct buffer *out)
{
    const char *section = "";
    for (size_t i = 0; i < list->sheets.count; i++) {
        const struct sheet *sheet = list->sheets.items[i];
        const struct sheet_layout *layout = &sheet->layout;
        size_t rows = sheet_total_rows(sheet);
        if (!rows || !layout->brief_rows || of_verdict != (layout->role == SHEET_VERDICT))
            continue;
        if (!of_verdict && strcmp(section, layout->section) != 0)
            print_heading(section = layout->section, out);
        buffer_printf(out, "\n%s\n", layout->title);
        if (layout->note)
            buffer_printf(out, "%s\n", layout->note);
        sheet_print_text(sheet, layout->brief_rows, out);
        if (rows > layout->brief_rows && !of_verdict) {
            buffer_add_text(out, "  and ");
            add_count(out, rows - layout->brief_rows, " more: optmill query --table ");
            buffer_printf(out, "%s\n", layout->name);
        }
    }
}

static void print_verdict(const struct report *report, struct buffer *out)
{
    if (!report->comparison)
        return;
    diff_print_text(report->comparison, DIFF_VERDICT, out);
    print_sheets(&report->sheets, true, out);
    buffer_add_byte(out, '\n');
}

void report_print_text(const struct report *report, struct buffer *out)
{
    print_verdict(report, out);
    buffer_add_text(out, "optmill report\n\n");
    print_counts(report, out);
    findings_print_text(report, out);
    print_problems(report->dataset->tables[TABLE_PROBLEMS], out);
    print_sheets(&report->sheets, false, out);
}

void report_print_summary(const struct report *report, struct buffer *out)
{
    print_verdict(report, out);
    print_counts(report, out);
    findings_print_summary(report, out);
}
