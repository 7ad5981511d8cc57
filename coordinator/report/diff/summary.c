#include "coordinator/report/diff/summary.h"

#include "coordinator/analysis/diff/metric_words.h"
#include "coordinator/print/sheet_text.h"

enum { BRIEF_ROWS = 5 };

void summary_add_verdict(struct buffer *out, const struct comparison *comparison)
{
    const struct gate *gate = &comparison->gate;
    if (gate->verdict == VERDICT_FAIL) {
        const char *before = "Failed: ";
        for (size_t i = 0; i < gate->results.count; i++) {
            if (gate->results.items[i].status == RULE_FIRED) {
                buffer_printf(out, "%s%s", before, gate->results.items[i].rule->label);
                before = " and ";
            }
        }
        buffer_add_text(out, " fired");
    } else if (gate->verdict == VERDICT_INCOMPLETE) {
        buffer_add_text(out, comparison_open_gaps(comparison)
                                 ? "Incomplete: inputs are missing or damaged"
                                 : "Incomplete: a rule could not be checked");
    } else if (gate->results.count) {
        buffer_add_text(out, "Passed: no rule fired");
    } else {
        buffer_add_text(out, comparison->remarks.lists[CHANGE_LOST].changes.count
                                 ? "Optimizations were lost"
                                 : "No loss was found");
    }
}

const char *summary_tone(const struct comparison *comparison)
{
    const struct gate *gate = &comparison->gate;
    if (gate->verdict != VERDICT_PASS)
        return gate->verdict == VERDICT_FAIL ? "bad" : "warn";
    return !gate->results.count && comparison->remarks.lists[CHANGE_LOST].changes.count ? "bad"
                                                                                        : "good";
}

void summary_add_counts(struct buffer *out, const struct comparison *comparison)
{
    if (!comparison->remarks.compared) {
        buffer_add_text(out, "no remarks to compare");
        return;
    }
    for (enum change_kind kind = CHANGE_LOST; kind < CHANGE_KIND_COUNT; kind++) {
        size_t count = comparison->remarks.lists[kind].changes.count;
        buffer_add_text(out, kind == CHANGE_LOST ? "" : ", ");
        format_number(out, COLUMN_COUNT, count);
        if (kind == CHANGE_LOST)
            buffer_add_text(out, count == 1 ? " optimization" : " optimizations");
        buffer_printf(out, " %s", change_kind_name(kind));
    }
}

static size_t count_suppressed(const struct change_cause *cause)
{
    size_t count = 0;
    for (size_t i = 0; i < cause->count; i++)
        count += cause->changes[i].suppressed != NULL;
    return count;
}

void summary_add_extent(struct buffer *out, const struct change_cause *cause)
{
    format_number(out, COLUMN_COUNT, cause->count);
    buffer_add_text(out, cause->count == 1 ? " place" : " places");
    if (cause->hotness) {
        buffer_add_text(out, ", hotness ");
        format_number(out, COLUMN_COUNT, cause->hotness);
    }
    size_t suppressed = count_suppressed(cause);
    if (suppressed)
        buffer_printf(out, ", %zu suppressed", suppressed);
}

const char *rule_status_name(enum rule_status status)
{
    static const char *const names[] = {"held", "fired", "unchecked"};
    return names[status];
}

void summary_add_rule(struct buffer *out, const struct rule_result *result)
{
    buffer_printf(out, "%s %s", result->rule->label,
                  result->status == RULE_UNCHECKED ? "was not checked"
                                                   : rule_status_name(result->status));
    if (result->obstacle)
        buffer_printf(out, ": %s", result->obstacle);
    if (result->rule->reason)
        buffer_printf(out, " (%s)", result->rule->reason);
}

void summary_add_suppression(struct buffer *out, const struct comparison *comparison, size_t index)
{
    const struct rule *suppression = &comparison->book->suppressions.items[index];
    size_t uses = comparison->gate.suppression_uses[index];
    buffer_printf(out, "suppression %s ", suppression->label);
    if (uses)
        buffer_printf(out, "covers %zu", uses);
    else
        buffer_add_text(out, "is unused");
    buffer_printf(out, " (%s)", suppression->reason);
}

void summary_add_gap(struct buffer *out, const struct gap *gap)
{
    buffer_add_text(out, gap->message);
    if (gap->suppressed)
        buffer_printf(out, " (suppressed: %s)", gap->suppressed);
}

const char *change_kind_title(enum change_kind kind)
{
    static const char *const titles[CHANGE_KIND_COUNT] = {"Lost", "Gained", "Changed"};
    return titles[kind];
}

// Takes the text, and leaves its buffer empty.
static struct cell keep(struct sheet *sheet, struct buffer *text)
{
    struct cell cell = cell_text(arena_copy(&sheet->arena, buffer_bytes(text)));
    buffer_free(text);
    return cell;
}

static struct cell cell_formatted(struct sheet *sheet, enum column_type type, uint64_t number)
{
    struct buffer text = {0};
    format_number(&text, type, number);
    return keep(sheet, &text);
}

static void add_totals(struct sheet_list *sheets, const struct metric_diff *metrics)
{
    static const struct column columns[] = {{"figure", "Figure", COLUMN_TEXT, NULL},
                                            {"old", "Old", COLUMN_TEXT, NULL},
                                            {"new", "New", COLUMN_TEXT, NULL},
                                            {"change", "Change", COLUMN_TEXT, NULL}};
    struct sheet *sheet = sheet_list_add(
        sheets, &(struct sheet_layout){"diff_totals", "Figures", "The whole build", NULL, columns,
                                       COUNT_OF(columns), .brief_rows = METRIC_COUNT});
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        const struct metric_change *change = &metrics->metrics[metric];
        const struct metric_words *words = metric_words_of(metric);
        if (!change->has_total || !metric_is_compared(change))
            continue;
        struct buffer text = {0};
        difference_add(&text, words->total_type, change->totals);
        if (metric == METRIC_COMPILE_TIME && change->totals[OLD] != change->totals[NEW] &&
            change->judged[OLD] == change->judged[NEW])
            buffer_add_text(&text, ", not clear of the noise");
        sheet_add_row(sheet, cell_text(bytes_of(words->total_title)),
                      metric == METRIC_OVERLAP
                          ? cell_blank()
                          : cell_formatted(sheet, words->total_type, change->totals[OLD]),
                      cell_formatted(sheet, words->total_type, change->totals[NEW]),
                      keep(sheet, &text));
    }
}

static void add_shift(struct sheet *sheet, const struct shift *shift, enum column_type type,
                      bool placed)
{
    struct buffer text = {0};
    if (shift->present[OLD] && shift->present[NEW])
        difference_add(&text, type, shift->values);
    else
        buffer_printf(&text, "only in %s", side_name(shift->present[OLD] ? OLD : NEW));
    const struct cell cells[] = {
        cell_text(shift->name),
        shift->present[OLD] ? cell_number(shift->values[OLD]) : cell_blank(),
        shift->present[NEW] ? cell_number(shift->values[NEW]) : cell_blank(),
        keep(sheet, &text),
        cell_text(shift->file),
        shift->line ? cell_number(shift->line) : cell_blank(),
    };
    sheet_add_cells(sheet, cells, COUNT_OF(cells) - (placed ? 0 : 2));
}

static void add_shifts(struct sheet_list *sheets, const struct metric_diff *metrics,
                       enum metric metric)
{
    const struct metric_change *change = &metrics->metrics[metric];
    const struct metric_words *words = metric_words_of(metric);
    const struct column columns[] = {
        {words->item_key, words->item_title, words->item_type, NULL},
        {"old", "Old", words->value_type, NULL},
        {"new", "New", words->value_type, NULL},
        {"change", "Change", COLUMN_TEXT, NULL},
        {"file", "Source", COLUMN_SOURCE, NULL},
        {"line", "Line", COLUMN_LINE, NULL},
    };
    bool placed = words->item_type == COLUMN_SYMBOL && metric != METRIC_STALENESS;
    struct sheet *sheet = sheet_list_add(
        sheets, &(struct sheet_layout){words->key, "Figures", words->title,
                                       .column_count = COUNT_OF(columns) - (placed ? 0 : 2),
                                       .brief_rows = BRIEF_ROWS});
    sheet->layout.columns =
        memcpy(arena_alloc(&sheet->arena, 1, sizeof columns), columns, sizeof columns);
    if (metric == METRIC_COVERAGE)
        sheet->layout.note = "The most bytes of coverage lost first.";
    if (metric == METRIC_COMPILE_TIME)
        sheet->layout.note =
            arena_printf(&sheet->arena,
                         "Only files that moved by over %.1f times more than the build as a whole.",
                         (double)metrics->time_noise / 100);
    for (size_t i = 0; i < change->shifts.count; i++)
        add_shift(sheet, &change->shifts.items[i], words->value_type, placed);
}

void summary_add_figures(struct sheet_list *sheets, const struct comparison *comparison)
{
    add_totals(sheets, &comparison->metrics);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        add_shifts(sheets, &comparison->metrics, metric);
}

struct sheet *summary_add_causes(struct sheet_list *sheets, const struct comparison *comparison,
                                 enum change_kind kind)
{
    static const struct column columns[] = {
        {"cause", "What", COLUMN_TEXT, NULL},
        {"count", "Places", COLUMN_COUNT, NULL},
        {"hotness", "Hotness", COLUMN_COUNT, NULL},
        {"file", "First at", COLUMN_SOURCE, NULL},
        {"line", "Line", COLUMN_LINE, NULL},
        {"reason", "The compiler now", COLUMN_TEXT, NULL},
    };
    struct sheet *sheet = sheet_list_add(
        sheets, &(struct sheet_layout){change_kind_name(kind), "Changes", change_kind_title(kind),
                                       NULL, columns, COUNT_OF(columns), .brief_rows = BRIEF_ROWS});
    const struct change_list *list = &comparison->remarks.lists[kind];
    for (size_t i = 0; i < list->causes.count; i++) {
        const struct change_cause *cause = &list->causes.items[i];
        const struct change_side *now = &cause->changes->sides[NEW];
        struct buffer title = {0};
        buffer_add(&title, cause->title);
        if (count_suppressed(cause) == cause->count)
            buffer_printf(&title, " (suppressed: %s)", cause->changes->suppressed);
        sheet_add_row(sheet, keep(sheet, &title), cell_number(cause->count),
                      comparison->remarks.has_hotness ? cell_number(cause->hotness) : cell_blank(),
                      cell_text(now->file), cell_number(now->line),
                      cell_text(cause->changes->reason));
    }
    return sheet;
}
