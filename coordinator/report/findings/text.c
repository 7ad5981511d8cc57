#include "coordinator/report/findings/formats.h"

#include "coordinator/names/short_name.h"
#include "coordinator/print/sheet_text.h"
#include "coordinator/report/findings/wording.h"
#include "proto/base/utf8.h"

enum {
    WIDTH = 100,
    INDENT = 5,
    PLACES_IN_REPORT = 3,
    FINDINGS_IN_SUMMARY = 5, // and then only set-up mistakes
};

struct printer {
    struct buffer *out;
    struct buffer paragraph;
};

// Prints the paragraph and empties it. Lines are not broken inside backquotes, so that a flag or a
// pragma can be copied.
static void print_paragraph(struct printer *printer, int indent)
{
    struct bytes rest = buffer_bytes(&printer->paragraph);
    buffer_printf(printer->out, "%*s", indent, "");
    for (size_t column = (size_t)indent; rest.size;) {
        size_t size = 0;
        for (bool code = false; size < rest.size && (code || rest.data[size] != ' '); size++)
            code ^= rest.data[size] == '`';
        struct bytes word = {rest.data, size};
        if (column > (size_t)indent) {
            bool fits = column + 1 + utf8_length(word) <= WIDTH;
            buffer_printf(printer->out, "%s%*s", fits ? "" : "\n", fits ? 1 : indent, "");
            column = fits ? column + 1 : (size_t)indent;
        }
        buffer_add(printer->out, word);
        column += utf8_length(word);
        rest = bytes_after(rest, size + 1);
    }
    buffer_add_byte(printer->out, '\n');
    printer->paragraph.size = 0;
}

static void print_title(struct buffer *out, const struct findings *findings,
                        const struct finding *finding, size_t number)
{
    buffer_printf(out, "%*zu. ", INDENT - 2, number);
    finding_add_title(out, finding);
    if (finding->hotness) {
        buffer_add_text(out, " (");
        finding_add_weight(out, findings, finding);
        buffer_add_byte(out, ')');
    }
    buffer_add_byte(out, '\n');
}

// On one line, as compilers print it, so that an editor can jump there.
static void print_place(struct buffer *out, const struct report *report,
                        const struct finding_place *place, bool with_detail)
{
    if (!place->file.size && !place->function.size)
        return;
    buffer_add_repeated(out, ' ', INDENT);
    if (place->file.size)
        finding_add_location(out, place->file, place->line);
    if (place->function.size) {
        buffer_add_text(out, place->file.size ? ": in " : "in ");
        short_name_add(out, place->function);
    }
    if (with_detail && (place->reason || place->note.size)) {
        buffer_add_text(out, ": ");
        finding_add_detail(out, report, place);
    }
    buffer_add_byte(out, '\n');
}

static void print_advice(struct printer *printer, const struct finding *finding)
{
    buffer_printf(&printer->paragraph, "Fix: %s", cause_of(finding->cause)->advice);
    print_paragraph(printer, INDENT);
}

static void print_note(struct printer *printer, const struct findings *findings)
{
    findings_add_ranking_note(&printer->paragraph, findings);
    if (printer->paragraph.size)
        print_paragraph(printer, 0);
}

void findings_print_text(const struct report *report, struct buffer *out)
{
    const struct findings *findings = &report->findings;
    if (!findings->rows.count)
        return;
    struct printer printer = {.out = out};
    buffer_add_text(out, "\nWhat to fix first\n=================\n");
    print_note(&printer, findings);
    size_t shown = 0;
    for (size_t i = 0; i < findings->rows.count; i++) {
        const struct finding *finding = &findings->rows.items[i];
        if (!finding_leads(findings, i))
            continue;
        buffer_add_byte(out, '\n');
        print_title(out, findings, finding, ++shown);
        buffer_add_text(&printer.paragraph, cause_of(finding->cause)->explanation);
        print_paragraph(&printer, INDENT);
        print_advice(&printer, finding);
        for (size_t j = 0; j < finding->place_count && j < PLACES_IN_REPORT; j++)
            print_place(out, report, &finding->places[j], true);
    }
    uint64_t unshown = findings->rows.count - shown + findings->left_out;
    if (unshown) {
        buffer_add_text(out, "\n  and ");
        format_number(out, COLUMN_COUNT, unshown);
        buffer_add_text(out, " more: optmill query --table findings");
        buffer_add_text(out, findings->left_out ? " --max-findings N\n" : "\n");
    }
    buffer_free(&printer.paragraph);
}

void findings_print_summary(const struct report *report, struct buffer *out)
{
    const struct findings *findings = &report->findings;
    if (!findings->rows.count)
        return;
    struct printer printer = {.out = out};
    buffer_add_text(out, "\nWhat to fix first\n");
    bool advised[CAUSE_COUNT] = {0};
    for (size_t i = 0, shown = 0; i < findings->rows.count; i++) {
        const struct finding *finding = &findings->rows.items[i];
        if (cause_of(finding->cause)->area != AREA_SETUP && shown >= FINDINGS_IN_SUMMARY)
            continue;
        print_title(out, findings, finding, ++shown);
        if (finding->place_count)
            print_place(out, report, &finding->places[0], false);
        if (!advised[finding->cause])
            print_advice(&printer, finding);
        advised[finding->cause] = true;
    }
    if (findings->ranking == RANKED_BY_ESTIMATE)
        print_note(&printer, findings);
    buffer_free(&printer.paragraph);
}
