// The findings as sheets, and in report.json.
#include "coordinator/print/sheet_text.h"
#include "coordinator/report/findings/wording.h"

#define SECTION "What to fix first"

static const struct column finding_columns[] = {
    {"finding", "#", COLUMN_NUMBER, "finding_places"},
    {"title", "Finding", COLUMN_TEXT, NULL},
    {"hotness", "Hotness", COLUMN_COUNT, NULL},
    {"share", "Of the first", COLUMN_PERCENT, NULL},
    {"count", "Places", COLUMN_COUNT, NULL},
    {"function", "Function", COLUMN_FUNCTION, NULL},
    {"file", "File", COLUMN_SOURCE, NULL},
    {"line", "Line", COLUMN_LINE, NULL},
    {"callee", "Callee", COLUMN_SYMBOL, NULL},
    {"cause", "Cause", COLUMN_TEXT, NULL},
    {"area", "Area", COLUMN_TEXT, NULL},
    {"advice", "Advice", COLUMN_TEXT, NULL},
    {"explanation", "Explanation", COLUMN_TEXT, NULL},
    {"evidence", "Evidence", COLUMN_TEXT, NULL},
    {"leads", "Leads", COLUMN_NUMBER, NULL},
    {"time_share", "Of the run's time", COLUMN_PERCENT, NULL},
    {"listed", "Places listed", COLUMN_COUNT, NULL},
    {"per", "One for each", COLUMN_TEXT, NULL},
    {"wording", "Its remarks say", COLUMN_TEXT, NULL},
    {"named_places", "Places named", COLUMN_TEXT, NULL},
};

static const struct column place_columns[] = {
    {"finding", "#", COLUMN_NUMBER, "findings"},
    {"function", "Function", COLUMN_FUNCTION, NULL},
    {"file", "File", COLUMN_SOURCE, NULL},
    {"line", "Line", COLUMN_LINE, NULL},
    {"hotness", "Hotness", COLUMN_COUNT, NULL},
    {"cause", "Cause", COLUMN_TEXT, NULL},
    {"detail", "Detail", COLUMN_TEXT, NULL},
    {"named_places", "Places named", COLUMN_TEXT, NULL},
};

static const struct column fate_columns[] = {
    {"fate", "Fate", COLUMN_TEXT, NULL},
    {"remarks", "Missed remarks", COLUMN_COUNT, NULL},
    {"meaning", "Meaning", COLUMN_TEXT, NULL},
};

static const struct {
    const char *key, *meaning;
} fates[FATE_COUNT] = {
    [FATE_REPORTED] = {"reported", "part of a finding"},
    [FATE_BOOKKEEPING] = {"bookkeeping", "a record of what a pass tried or counted"},
    [FATE_MADE_GOOD] = {"made_good", "a later pass did it after all"},
    [FATE_SUPERSEDED] = {"superseded", "the optimizer came back to the same code"},
    [FATE_NOT_OWNED] = {"not_owned", "in a library's own function"},
    [FATE_NOTHING_TO_DO] = {"nothing_to_do", "no one change to the project would mend it"},
};

// Empties `text`.
static struct cell take_text(struct sheet *sheet, struct buffer *text)
{
    struct bytes copy = arena_copy(&sheet->arena, buffer_bytes(text));
    text->size = 0;
    return cell_text(copy);
}

static struct cell cell_unless_zero(uint64_t number)
{
    return number ? cell_number(number) : cell_blank();
}

static uint64_t weight_of(const struct findings *findings, const struct finding *finding)
{
    return findings->ranking == RANKED_BY_ESTIMATE ? finding->estimate : finding->hotness;
}

static void add_named_place(struct buffer *out, struct bytes file, uint32_t line)
{
    if (!line)
        return;
    buffer_add_text(out, out->size ? "\t" : "");
    finding_add_location(out, file, line);
}

// A detail names files without their folders. These are the whole paths, in the same order.
static struct cell named_places(struct sheet *sheet, const struct finding_place *place,
                                struct buffer *text)
{
    const struct quote *quote = place->reason;
    if (quote)
        add_named_place(text, quote->file, quote->line);
    for (size_t i = 0; quote && i < quote->count; i++)
        if (!remark_key_names_function(quote->arguments[i].key))
            add_named_place(text, quote->arguments[i].file, quote->arguments[i].line);
    return take_text(sheet, text);
}

// The longest piece of the remark that others of its kind have too.
static struct cell wording_of(const struct finding_place *place)
{
    struct bytes longest = {0};
    for (size_t i = 0; place->reason && i < place->reason->count; i++) {
        const struct quoted_argument *argument = &place->reason->arguments[i];
        struct bytes words = bytes_trim(argument->value);
        if (bytes_equal(argument->key, BYTES("String")) && words.size > longest.size)
            longest = words;
    }
    return cell_text(longest);
}

static struct cell grouping_of(const struct cause *cause)
{
    return cell_text(cause->grouping == GROUP_BY_CALLEE     ? BYTES("callee")
                     : cause->grouping == GROUP_BY_FUNCTION ? BYTES("function")
                                                            : BYTES(""));
}

static void add_left_out_note(struct buffer *out, const struct findings *findings)
{
    if (!findings->left_out)
        return;
    buffer_add_text(out, out->size ? " " : "");
    format_number(out, COLUMN_COUNT, findings->left_out);
    buffer_add_text(out, " more on speed are left out: raise `--max-findings` to list them.");
}

static void add_finding_sheet(const struct report *report, struct sheet_list *sheets)
{
    const struct findings *findings = &report->findings;
    struct sheet *sheet =
        sheet_list_add(sheets, &(struct sheet_layout){.name = "findings",
                                                      .role = SHEET_FINDINGS,
                                                      .of_remarks = true,
                                                      .section = SECTION,
                                                      .title = "Findings",
                                                      .columns = finding_columns,
                                                      .column_count = COUNT_OF(finding_columns)});
    struct buffer text = {0};
    findings_add_ranking_note(&text, findings);
    add_left_out_note(&text, findings);
    sheet->layout.note = text.size ? take_text(sheet, &text).text : NULL;
    uint64_t most = 0;
    for (size_t i = 0; i < findings->rows.count; i++) {
        const struct finding *finding = &findings->rows.items[i];
        const struct cause *cause = cause_of(finding->cause);
        struct finding_place place = finding_first_place(finding);
        most = most ? most : weight_of(findings, finding);
        finding_add_title(&text, finding);
        struct cell title = take_text(sheet, &text);
        finding_add_detail(&text, report, &place);
        struct cell evidence = take_text(sheet, &text);
        sheet_add_row(sheet, cell_number(i + 1), title, cell_unless_zero(finding->hotness),
                      cause->area == AREA_SPEED ? cell_share(weight_of(findings, finding), most)
                                                : cell_blank(),
                      cell_number(finding->count), cell_text(place.function), cell_text(place.file),
                      cell_unless_zero(place.line), cell_text(finding->callee),
                      cell_text(bytes_of(cause->name)), cell_text(bytes_of(area_name(cause->area))),
                      cell_text(bytes_of(cause->advice)), cell_text(bytes_of(cause->explanation)),
                      evidence, cell_number(finding_leads(findings, i)),
                      finding_time_share(findings, finding), cell_number(finding->place_count),
                      grouping_of(cause), wording_of(&place), named_places(sheet, &place, &text));
    }
    buffer_free(&text);
}

static void add_place_sheet(const struct report *report, struct sheet_list *sheets)
{
    struct sheet *sheet = sheet_list_add(
        sheets, &(struct sheet_layout){.name = "finding_places",
                                       .of_remarks = true,
                                       .section = SECTION,
                                       .title = "Places of the findings",
                                       .note = "The 20 weightiest places of each finding.",
                                       .columns = place_columns,
                                       .column_count = COUNT_OF(place_columns)});
    struct buffer text = {0};
    for (size_t i = 0; i < report->findings.rows.count; i++) {
        const struct finding *finding = &report->findings.rows.items[i];
        for (size_t j = 0; j < finding->place_count; j++) {
            const struct finding_place *place = &finding->places[j];
            finding_add_detail(&text, report, place);
            struct cell detail = take_text(sheet, &text);
            sheet_add_row(sheet, cell_number(i + 1), cell_text(place->function),
                          cell_text(place->file), cell_unless_zero(place->line),
                          cell_unless_zero(place->hotness),
                          cell_text(bytes_of(cause_of(finding->cause)->name)), detail,
                          named_places(sheet, place, &text));
        }
    }
    buffer_free(&text);
}

static void add_fate_sheet(const struct report *report, struct sheet_list *sheets)
{
    struct sheet *sheet =
        sheet_list_add(sheets, &(struct sheet_layout){.name = "triage",
                                                      .of_remarks = true,
                                                      .section = SECTION,
                                                      .title = "What became of the missed remarks",
                                                      .columns = fate_columns,
                                                      .column_count = COUNT_OF(fate_columns)});
    const uint64_t *counts = report->findings.fate_counts;
    for (size_t fate = FATE_REPORTED; fate < FATE_COUNT; fate++)
        if (counts[fate])
            sheet_add_row(sheet, cell_text(bytes_of(fates[fate].key)), cell_number(counts[fate]),
                          cell_text(bytes_of(fates[fate].meaning)));
}

static void build(const struct report *report, struct sheet_list *sheets)
{
    add_finding_sheet(report, sheets);
    add_place_sheet(report, sheets);
    add_fate_sheet(report, sheets);
}

static void summarize_place(const struct report *report, const struct finding_place *place,
                            struct buffer *text, struct json_writer *json)
{
    json_bytes(json, "function", place->function);
    json_bytes(json, "file", place->file);
    json_uint(json, "line", place->line);
    json_uint(json, "column", place->column);
    text->size = 0;
    finding_add_detail(text, report, place);
    json_bytes(json, "detail", buffer_bytes(text));
}

static void summarize_finding(const struct report *report, size_t index, struct buffer *text,
                              struct json_writer *json)
{
    const struct finding *finding = &report->findings.rows.items[index];
    const struct cause *cause = cause_of(finding->cause);
    struct finding_place first = finding_first_place(finding);
    text->size = 0;
    finding_add_title(text, finding);
    json_begin_object(json, NULL);
    json_text(json, "cause", cause->name);
    json_text(json, "area", area_name(cause->area));
    json_bytes(json, "title", buffer_bytes(text));
    json_text(json, "explanation", cause->explanation);
    json_text(json, "advice", cause->advice);
    summarize_place(report, &first, text, json);
    json_bytes(json, "callee", finding->callee);
    json_uint(json, "hotness", finding->hotness);
    if (report->findings.run_samples)
        json_number(json, "time_share", "%.2f",
                    (double)finding_time_share(&report->findings, finding).number / 100);
    json_uint(json, "estimate", finding->estimate);
    json_uint(json, "count", finding->count);
    json_begin_array(json, "places");
    for (size_t i = 0; i < finding->place_count; i++) {
        json_begin_object(json, NULL);
        summarize_place(report, &finding->places[i], text, json);
        json_uint(json, "hotness", finding->places[i].hotness);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

static void summarize(const struct report *report, struct json_writer *json)
{
    static const char *const rankings[] = {[RANKED_BY_ESTIMATE] = "estimate",
                                           [RANKED_BY_PROFILE] = "profile",
                                           [RANKED_BY_REMARKS] = "remarks",
                                           [RANKED_BY_RECORDING] = "profile"};
    struct buffer text = {0};
    json_begin_array(json, "findings");
    for (size_t i = 0; i < report->findings.rows.count; i++)
        summarize_finding(report, i, &text, json);
    json_end_array(json);
    buffer_free(&text);

    const uint64_t *counts = report->findings.fate_counts;
    json_begin_object(json, "triage");
    json_text(json, "ranked_by", rankings[report->findings.ranking]);
    json_uint(json, "findings_left_out", report->findings.left_out);
    json_begin_object(json, "missed_remarks");
    for (size_t fate = FATE_REPORTED; fate < FATE_COUNT; fate++)
        json_uint(json, fates[fate].key, counts[fate]);
    json_end_object(json);
    json_end_object(json);
}

const struct view finding_view = {.build = build, .summarize = summarize};
