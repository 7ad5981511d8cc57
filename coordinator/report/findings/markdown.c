#include "coordinator/report/findings/formats.h"

#include "coordinator/print/markdown.h"
#include "coordinator/print/sheet_text.h"
#include "coordinator/report/findings/wording.h"

#include <ctype.h>

enum { PLACES_LISTED = 3 };

static void print_place(const struct report *report, const struct finding_place *place,
                        struct buffer *scratch, struct buffer *out)
{
    if (!place->file.size && !place->function.size)
        return;
    buffer_add_text(out, "- ");
    markdown_add_place(out, place->file, place->line, false);
    if (place->function.size) {
        buffer_add_text(out, place->file.size ? " in " : "In ");
        markdown_add_function(out, place->function, false);
    }
    scratch->size = 0;
    finding_add_detail(scratch, report, place);
    buffer_add_text(out, scratch->size ? ": " : "");
    markdown_add_text(out, buffer_bytes(scratch));
    buffer_add_byte(out, '\n');
}

static void print_finding(const struct report *report, const struct finding *finding, size_t number,
                          struct buffer *scratch, struct buffer *out)
{
    const struct cause *cause = cause_of(finding->cause);
    scratch->size = 0;
    finding_add_title(scratch, finding);
    buffer_printf(out, "### %zu. ", number);
    markdown_add_prose(out, buffer_bytes(scratch), false);
    buffer_add_text(out, "\n\n");
    if (finding->hotness) {
        size_t start = out->size;
        finding_add_weight(out, &report->findings, finding);
        out->data[start] = (char)toupper(out->data[start]);
        buffer_add_text(out, ". ");
    }
    markdown_add_prose(out, bytes_of(cause->explanation), false);
    buffer_add_text(out, "\n\n**Fix:** ");
    markdown_add_prose(out, bytes_of(cause->advice), false);
    buffer_add_text(out, "\n\n");
    size_t list_start = out->size;
    for (size_t i = 0; i < finding->place_count && i < PLACES_LISTED; i++)
        print_place(report, &finding->places[i], scratch, out);
    buffer_add_text(out, out->size > list_start ? "\n" : "");
}

void findings_print_markdown(const struct report *report, struct buffer *out)
{
    const struct findings *findings = &report->findings;
    buffer_add_text(out, "## What to fix first\n\n");
    struct buffer scratch = {0};
    findings_add_ranking_note(&scratch, findings);
    buffer_add_text(&scratch, findings->rows.count ? "" : "Nothing was found.");
    markdown_add_prose(out, buffer_bytes(&scratch), false);
    buffer_add_text(out, scratch.size ? "\n\n" : "");
    for (size_t i = 0, shown = 0; i < findings->rows.count; i++)
        if (finding_leads(findings, i))
            print_finding(report, &findings->rows.items[i], ++shown, &scratch, out);
    buffer_free(&scratch);
}
