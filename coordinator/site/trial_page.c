#include "coordinator/site/trial_page.h"

#include "coordinator/report/trial_report.h"
#include "coordinator/site/markup.h"
#include "coordinator/site/page.h"

#include <math.h>

// Empties `text`.
static void take(struct buffer *out, const char *tag, const char *classes, struct buffer *text)
{
    if (text->size)
        html_add_element(out, tag, classes, buffer_bytes(text));
    text->size = 0;
}

static const char *tone_of(enum trial_verdict verdict)
{
    return verdict == TRIAL_FASTER                                    ? "good"
           : verdict == TRIAL_SLOWER || verdict == TRIAL_WRONG_OUTPUT ? "bad"
           : verdict == TRIAL_BUILD_FAILED                            ? "warn"
                                                                      : "";
}

// On one scale for all trials, with no change in the middle.
static double position_of(double ratio, double reach)
{
    return 50 + 48 * fmax(-1, fmin(1, log(ratio) / reach));
}

static void add_interval(struct buffer *out, struct estimate estimate, double reach)
{
    if (estimate.pairs)
        buffer_printf(out,
                      "<svg class=\"interval\" aria-hidden=\"true\"><line class=\"zero\" "
                      "x1=\"50%%\" x2=\"50%%\" y2=\"100%%\"/>"
                      "<line x1=\"%.1f%%\" x2=\"%.1f%%\" y1=\"50%%\" y2=\"50%%\"/><circle "
                      "cx=\"%.1f%%\" cy=\"50%%\" r=\"4\"/></svg>",
                      position_of(estimate.low, reach), position_of(estimate.high, reach),
                      position_of(estimate.ratio, reach));
}

static void add_changes(struct buffer *out, const struct trial *trial, struct buffer *text)
{
    trial_add_flags(text, trial);
    take(out, "pre", NULL, text);
    struct arena arena = {0};
    struct edited_line line;
    for (size_t at = 0; edits_next_line(&trial->edits, &at, &line, &arena);) {
        buffer_add_text(out, "<div class=\"change\">");
        html_add_place(out, NULL, bytes_of(line.file->path), line.number);
        buffer_printf(text, "- %.*s", BYTES_FORMAT(bytes_trim(line.old)));
        take(out, "pre", "bad", text);
        buffer_printf(text, "+ %.*s", BYTES_FORMAT(bytes_trim(line.new)));
        take(out, "pre", "good", text);
        buffer_add_text(out, "</div>");
    }
    arena_free(&arena);
}

static void add_trial(struct buffer *out, const struct trials *trials, const struct trial *trial,
                      double reach)
{
    struct buffer text = {0};
    buffer_printf(out, "<article class=\"panel trial\"><header class=\"%s\"><b>%s</b><h3>",
                  tone_of(trial->verdict), trial_verdict_name(trial->verdict));
    html_add_prose(out, trial->title);
    buffer_add_text(out, "</h3>");
    add_interval(out, trial->estimate, reach);
    buffer_add_text(out, "</header><p class=\"facts\">");
    trial_add_change(&text, trial);
    take(out, "strong", NULL, &text);
    trial_add_cost(&text, trials, trial);
    take(out, "span", NULL, &text);
    if (trial->estimate.pairs)
        buffer_printf(out, "<span>%zu pairs of runs</span>", trial->estimate.pairs);
    html_add_place(out, NULL, trial->file, trial->line);
    buffer_add_text(out, trial->in_best ? "<span class=\"tag\">in the best</span></p>" : "</p>");
    if (trial->remedy)
        buffer_printf(&text, "Remedy: %s. ", trial->remedy);
    if (trial->detail)
        buffer_printf(&text, "Why: %s.", trial->detail);
    take(out, "p", NULL, &text);
    if (trial->caution && trial->verdict != TRIAL_NOT_AUTOMATIC)
        buffer_printf(&text, "Caution: %s.", trial->caution);
    take(out, "p", "caution warn", &text);
    add_changes(out, trial, &text);
    buffer_add_text(out, "</article>\n");
    buffer_free(&text);
}

void trials_print_html(const struct trials *trials, struct buffer *out)
{
    const struct page_link links[] = {{"best.patch", "best.patch"}, {"try.json", "try.json"}};
    page_begin(out, &(struct page){"optmill try", links, COUNT_OF(links), NULL});
    struct buffer text = {0};
    trials_add_conclusion(&text, trials);
    buffer_printf(out, "<section class=\"banner %s\"><h1>What the advice gains</h1>",
                  tone_of(trials->best.verdict));
    for (struct bytes rest = buffer_bytes(&text), line; bytes_next_line(&rest, &line);) {
        buffer_add_text(out, "<p>");
        html_add_prose(out, line);
        buffer_add_text(out, "</p>");
    }
    buffer_free(&text);
    buffer_add_text(out, "</section><p class=\"note\">Each build ran ");
    html_add_element(out, "code", NULL, bytes_of(trials->workload));
    buffer_add_text(
        out,
        " in turn with the original. All intervals hold together 19 times in 20. A change of a few "
        "percent may come from where the code happens to lie, and may not outlast the next "
        "edit.</p>\n");
    double reach = log(1.1);
    for (size_t i = 0; i < trials->all.count; i++)
        if (trials->all.items[i].estimate.pairs)
            reach = fmax(reach, 1.5 * fabs(log(trials->all.items[i].estimate.ratio)));
    for (enum trial_verdict verdict = TRIAL_FASTER; verdict <= TRIAL_NOT_AUTOMATIC; verdict++)
        for (size_t i = 0; i < trials->all.count; i++)
            if (trials->all.items[i].verdict == verdict)
                add_trial(out, trials, &trials->all.items[i], reach);
    page_end(out);
}
