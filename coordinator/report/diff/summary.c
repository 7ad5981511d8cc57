#include "coordinator/report/diff/summary.h"

#include "coordinator/analysis/diff/metric_words.h"
#include "coordinator/print/row_source.h"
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
        if (gate->covered)
            buffer_printf(out, ", with %zu suppressed", gate->covered);
    } else {
        buffer_add_text(out, comparison->remarks.lists[CHANGE_LOST].count
                                 ? "Optimizations were lost"
                                 : "No loss was found");
    }
}

const char *summary_tone(const struct comparison *comparison)
{
    const struct gate *gate = &comparison->gate;
    if (gate->verdict != VERDICT_PASS)
        return gate->verdict == VERDICT_FAIL ? "bad" : "warn";
    return !gate->results.count && comparison->remarks.lists[CHANGE_LOST].count ? "bad" : "good";
}

void summary_add_counts(struct buffer *out, const struct comparison *comparison)
{
    if (!comparison->remarks.compared) {
        buffer_add_text(out, "no remarks to compare");
        return;
    }
    for (enum change_kind kind = CHANGE_LOST; kind < CHANGE_KIND_COUNT; kind++) {
        size_t count = comparison->remarks.lists[kind].count;
        buffer_add_text(out, kind == CHANGE_LOST ? "" : ", ");
        format_number(out, COLUMN_COUNT, count);
        if (kind == CHANGE_LOST)
            buffer_add_text(out, count == 1 ? " optimization" : " optimizations");
        buffer_printf(out, " %s", change_kind_name(kind));
    }
}

void summary_add_extent(struct buffer *out, const struct change_cause *cause)
{
    format_number(out, COLUMN_COUNT, cause->count);
    buffer_add_text(out, cause->count == 1 ? " place" : " places");
    if (cause->hotness) {
        buffer_add_text(out, ", hotness ");
        format_number(out, COLUMN_COUNT, cause->hotness);
    }
    if (cause->suppressed)
        buffer_printf(out, ", %zu suppressed", cause->suppressed);
}

const char *rule_status_name(enum rule_status status)
{
    static const char *const names[] = {"held", "fired", "unchecked", "suppressed"};
    return names[status];
}

void summary_add_rule(struct buffer *out, const struct rule_result *result)
{
    static const char *const words[] = {"held", "fired", "was not checked",
                                        "would have fired, but is suppressed"};
    buffer_printf(out, "%s %s", result->rule->label, words[result->status]);
    if (result->idle_glob)
        buffer_printf(out, ", but %s matches nothing in either build", result->idle_glob);
    if (result->obstacle)
        buffer_printf(out, ": %s", result->obstacle);
    if (result->rule->reason)
        buffer_printf(out, " (%s)", result->rule->reason);
}

void summary_add_breach(struct buffer *out, const struct breach *breach)
{
    buffer_add_text(out, breach->message);
    if (breach->suppressed)
        buffer_printf(out, " (suppressed: %s)", breach->suppressed);
}

void summary_add_commit(struct buffer *out, const struct commit *commit)
{
    enum { SHORT_ID = 10 };
    buffer_printf(out, "%.*s %.*s", SHORT_ID, commit->id.data, BYTES_FORMAT(commit->subject));
}

enum { SHIFT_RANKS = 3 };

static int shift_rank(const struct shifts *shifts, size_t number)
{
    struct shift_mark mark = shifts_mark_of(shifts, number);
    return mark.fired ? 0 : mark.suppressed ? 1 : 2;
}

size_t summary_row_of_shift(const struct shifts *shifts, size_t number)
{
    size_t row = 0;
    for (size_t other = 0; other < shifts_count(shifts); other++)
        row += shift_rank(shifts, other) < shift_rank(shifts, number) + (other < number);
    return row;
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
        sheets,
        &(struct sheet_layout){TOTALS_SHEET, "Figures", "The whole build", NULL, columns,
                               COUNT_OF(columns), .brief_rows = METRIC_COUNT, .anchored = true});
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

static void add_shift(struct sheet *sheet, const struct shift_walk *walk, enum column_type type,
                      bool placed)
{
    const struct shift *shift = &walk->shift;
    struct shift_mark mark = shifts_mark_of(walk->shifts, walk->number);
    struct buffer text = {0};
    if (shift->present[OLD] && shift->present[NEW])
        difference_add(&text, type, shift->values);
    else
        buffer_printf(&text, "only in %s", side_name(shift->present[OLD] ? OLD : NEW));
    if (mark.suppressed)
        buffer_printf(&text, " (suppressed: %s)", mark.suppressed);
    else if (mark.fired)
        buffer_add_text(&text, " (fired)");
    const struct cell cells[] = {
        cell_text(arena_copy(&sheet->arena, shift->name)),
        shift->present[OLD] ? cell_number(shift->values[OLD]) : cell_blank(),
        shift->present[NEW] ? cell_number(shift->values[NEW]) : cell_blank(),
        keep(sheet, &text),
        cell_text(arena_copy(&sheet->arena, shift->file)),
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
                                       .brief_rows = BRIEF_ROWS, .anchored = true});
    sheet->layout.columns =
        memcpy(arena_alloc(&sheet->arena, 1, sizeof columns), columns, sizeof columns);
    if (metric == METRIC_COVERAGE)
        sheet->layout.note = "The most bytes of coverage lost first.";
    if (metric == METRIC_COMPILE_TIME)
        sheet->layout.note =
            arena_printf(&sheet->arena,
                         "Only files that moved by over %.1f times more than the build as a whole.",
                         (double)metrics->time_noise / 100);
    for (int rank = change->shifts.marks ? 0 : SHIFT_RANKS - 1; rank < SHIFT_RANKS; rank++) {
        struct shift_walk walk = {.shifts = &change->shifts};
        while (sheet_row_count(sheet) < SUMMARY_MOST_SHIFTS && shifts_next(&walk))
            if (shift_rank(walk.shifts, walk.number) == rank)
                add_shift(sheet, &walk, words->value_type, placed);
        shifts_stop(&walk);
    }
    sheet->rows_elsewhere = shifts_count(&change->shifts) - sheet_row_count(sheet);
}

void summary_add_figures(struct sheet_list *sheets, const struct comparison *comparison)
{
    add_totals(sheets, &comparison->metrics);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        add_shifts(sheets, &comparison->metrics, metric);
}

struct cause_rows {
    const struct remark_diff *diff;
    enum change_kind kind;
    struct cause_walk walk;
};

static void *open_causes(const void *context, uint64_t *count)
{
    struct cause_rows *rows = memory_copy(context, 1, sizeof *rows);
    rows->walk = causes_of(&rows->diff->lists[rows->kind], SIZE_MAX);
    *count = rows->walk.list->cause_count;
    return rows;
}

static bool add_cause(void *reader, struct sheet *sheet)
{
    struct cause_rows *rows = reader;
    const struct change_cause *cause = causes_next(&rows->walk);
    if (!cause)
        return false;
    const struct change_side *now = &cause->first.sides[NEW];
    struct buffer title = {0};
    buffer_add(&title, cause->title);
    if (cause->suppressed == cause->count)
        buffer_printf(&title, " (suppressed: %s)", cause->first.suppressed);
    sheet_add_row(sheet, keep(sheet, &title), cell_number(cause->count),
                  rows->diff->has_hotness ? cell_number(cause->hotness) : cell_blank(),
                  cell_text(arena_copy(&sheet->arena, now->file)), cell_number(now->line),
                  cell_text(arena_copy(&sheet->arena, cause->first.reason)));
    return true;
}

static void close_causes(void *reader)
{
    causes_stop(&((struct cause_rows *)reader)->walk);
    free(reader);
}

struct sheet *summary_add_causes(struct sheet_list *sheets, const struct comparison *comparison,
                                 enum change_kind kind, size_t first_rows)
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
                                       NULL, columns, COUNT_OF(columns),
                                       .brief_rows = first_rows ? first_rows : BRIEF_ROWS});
    struct cause_rows *rows = arena_alloc(&sheet->arena, 1, sizeof *rows);
    *rows = (struct cause_rows){&comparison->remarks, .kind = kind};
    row_source_fill((struct row_source){open_causes, add_cause, close_causes, rows}, sheet,
                    first_rows || comparison->remarks.lists[kind].records.runs.count);
    return sheet;
}
