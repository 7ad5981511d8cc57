// Where the run time goes, by each kind of profile, and how well the profiles fit the build.
#include "coordinator/analysis/enrich/profile_heat.h"
#include "coordinator/analysis/enrich/recording_heat.h"
#include "coordinator/analysis/profile/call_tree.h"
#include "coordinator/analysis/profile/count_summary.h"
#include "coordinator/analysis/profile/profile_warnings.h"
#include "coordinator/analysis/profile/staleness.h"
#include "coordinator/names/same_function.h"
#include "coordinator/names/short_name.h"
#include "coordinator/print/ranker.h"
#include "coordinator/print/sheet_data.h"
#include "coordinator/report/views/profile_sheets.h"
#include "coordinator/report/views/recording_sheets.h"
#include "coordinator/report/views/view.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

enum { FLAME_RESOLUTION = 2000, MOST_CONTEXTS = 1000 };

struct builder {
    const struct dataset *dataset;
    struct profile_sheets sheets;
    struct ranker functions, lines, stale;
    // The profile in hand.
    uint64_t number;
    struct cell kind;
    const struct profile_heat *heat;
    size_t function_count;
};

// For text that would not outlive the sheets.
static struct cell copied(const struct builder *builder, struct bytes text)
{
    return cell_text(arena_copy(&builder->sheets.kinds->arena, text));
}

static struct cell known_or_blank(uint64_t number)
{
    return number ? cell_number(number) : cell_blank();
}

static void add_lines(struct builder *builder, const struct function_heat *function)
{
    struct ranker *rows = &builder->lines;
    for (size_t i = 0; i < function->line_count; i++) {
        const struct line_heat *line = &function->lines[i];
        if (line->hosted || !line->count)
            continue;
        buffer_add_ulebs(&rows->key, (uint64_t[]){builder->number, line->count}, 2);
        buffer_add_sized(&rows->key, line->file);
        buffer_add_uleb(&rows->key, line->line);
        ranker_add_row(rows, cell_text(line->file), known_or_blank(line->line),
                       cell_text(function->name), builder->kind, cell_number(line->count));
    }
}

static void add_function(void *context, const struct function_heat *function)
{
    struct builder *builder = context;
    const struct profile_heat *heat = builder->heat;
    struct ranker *rows = &builder->functions;
    builder->function_count++;
    add_lines(builder, function);
    // perf would list a function whose samples all lie in inlined code.
    if (!function->self && !(heat->recorded && (function->total || function->period)))
        return;
    buffer_add_ulebs(&rows->key, (uint64_t[]){builder->number, function->self}, 2);
    buffer_add_sized(&rows->key, function->name);
    buffer_add_sized(&rows->key, rows->home = function->home);
    ranker_add_row(rows, cell_text(function->name), builder->kind, cell_number(function->self),
                   heat->recorded ? cell_share(function->period, heat->period)
                                  : cell_share(function->self, heat->total),
                   cell_number(function->total), known_or_blank(function->entries),
                   cell_number(function->peak));
}

static void add_cutoffs(const struct builder *builder, const struct count_summary *summary)
{
    for (size_t i = 0; summary->sum && i < SUMMARY_CUTOFFS; i++) {
        const struct count_cutoff *cutoff = &summary->cutoffs[i];
        sheet_add_row(builder->sheets.cutoffs, builder->kind, cell_number(cutoff->share),
                      cell_number(cutoff->smallest), cell_number(cutoff->counts),
                      cell_share(cutoff->counts, summary->counts));
    }
}

// "main:3 @ caller:1.2 @ leaf", with names as short as their source has them.
static void add_readable_context(const struct profile_names *names, const struct sample_frames *key,
                                 struct buffer *out)
{
    for (size_t i = 0; i < key->count; i++) {
        struct bytes name = profile_name_text(names, key->items[i].name);
        if (!name.size)
            profile_name_print(names, key->items[i].name, out);
        else
            short_name_add(out, function_c_name(name).size ? function_c_name(name)
                                                           : function_stem(name));
        if (i + 1 < key->count) {
            buffer_add_byte(out, ':');
            sample_location_print(key->items[i].offset, key->items[i].discriminator, out);
            buffer_add_text(out, " @ ");
        }
    }
}

static void add_contexts(const struct builder *builder, const struct profile_names *names,
                         const struct sample_profile *profile)
{
    struct sheet *sheet = builder->sheets.contexts;
    uint64_t total = sample_profile_total(profile);
    struct buffer key = {0};
    struct sample_reader reader = {.profile = profile};
    for (size_t i = 0; i < number_min(sample_profile_count(profile), MOST_CONTEXTS); i++) {
        const struct sample_function *function = sample_reader_get(&reader, i);
        const struct sample_frames *frames = &function->key;
        key.size = 0;
        add_readable_context(names, frames, &key);
        struct bytes caller =
            frames->count > 1
                ? profile_name_shown(names, frames->items[frames->count - 2].name, &sheet->arena)
                : BYTES("");
        sheet_add_row(
            sheet,
            cell_text(profile_name_shown(names, sample_function_name(function), &sheet->arena)),
            cell_text(caller), builder->kind, cell_number(sample_function_total(function)),
            cell_share(sample_function_total(function), total),
            copied(builder, buffer_bytes(&key)));
    }
    sample_reader_free(&reader);
    buffer_free(&key);
}

static void add_flame(struct sheet *sheet, const struct profile_names *names,
                      const struct sample_profile *profile)
{
    struct call_tree tree = {0};
    call_tree_build(&tree, profile, FLAME_RESOLUTION);
    for (size_t i = 0; i < tree.count; i++)
        sheet_add_row(sheet,
                      cell_text(profile_name_shown(names, tree.items[i].name, &sheet->arena)),
                      cell_number(tree.items[i].depth), cell_number(tree.items[i].samples));
    array_free(&tree);
}

// Returns the stale share.
static struct cell add_stale(struct builder *builder, uint32_t kind)
{
    struct staleness staleness;
    staleness_of_kind(&staleness, builder->dataset, kind);
    for (size_t i = 0; i < staleness.functions.count; i++) {
        const struct stale_function *function = &staleness.functions.items[i];
        ranker_add_row(&builder->stale, cell_text(function->name), builder->kind,
                       cell_text(function->reason == STALE_GONE ? BYTES("gone") : BYTES("changed")),
                       cell_number(function->samples),
                       cell_share(function->samples, staleness.total));
    }
    struct cell share = staleness.known ? cell_number(staleness_share(&staleness)) : cell_blank();
    staleness_free(&staleness);
    return share;
}

static void add_heat(struct builder *builder, struct profile_heat *heat)
{
    builder->kind = copied(builder, bytes_of(heat->kind));
    builder->number++;
    builder->heat = heat;
    builder->function_count = 0;
    profile_heat_each(heat, add_function, builder);
    profile_heat_free(heat);
}

static void add_samples(struct builder *builder, const struct sample_table *table,
                        const struct sample_profile *profile)
{
    struct profile_heat heat;
    profile_heat_from_samples(&heat, builder->dataset, profile->kind);
    add_heat(builder, &heat);
    struct count_summary summary;
    count_summary_of_samples(&summary, profile);
    add_cutoffs(builder, &summary);
    bool has_contexts = profile->kind & SAMPLE_CONTEXTS;
    if (has_contexts)
        add_contexts(builder, &table->names, profile);
    add_flame(builder->sheets.flames[profile->kind], &table->names, profile);
    sheet_add_row(builder->sheets.kinds, builder->kind, cell_number(summary.functions),
                  has_contexts ? cell_number(sample_profile_count(profile)) : cell_blank(),
                  cell_number(sample_profile_total(profile)),
                  cell_number(count_summary_cutoff(&summary, SUMMARY_HOT_CUTOFF)->smallest),
                  add_stale(builder, profile->kind));
}

static void add_records(struct builder *builder, size_t kind)
{
    struct profile_heat heat;
    profile_heat_from_records(&heat, builder->dataset, kind);
    add_heat(builder, &heat);
    struct count_summary summary;
    count_summary_of_kind(&summary, builder->dataset->tables[TABLE_INSTRUMENTATION], kind);
    add_cutoffs(builder, &summary);
    sheet_add_row(builder->sheets.kinds, builder->kind, cell_number(summary.functions),
                  cell_blank(), cell_number(summary.sum),
                  cell_number(count_summary_cutoff(&summary, SUMMARY_HOT_CUTOFF)->smallest),
                  cell_blank());
}

static void add_recordings(struct builder *builder)
{
    const struct recording_table *table = builder->dataset->tables[TABLE_RECORDINGS];
    struct recorded_events events = recording_events(table);
    for (size_t i = 0; i < events.all.count; i++) {
        struct profile_heat heat;
        profile_heat_from_recording(&heat, builder->dataset, &events, i);
        add_heat(builder, &heat);
        sheet_add_row(builder->sheets.kinds, builder->kind, cell_number(builder->function_count),
                      cell_blank(), cell_number(events.all.items[i].samples), cell_blank(),
                      cell_blank());
    }
    if (events.all.count) {
        struct call_tree tree = {0};
        call_tree_of_recording(&tree, table, &events, FLAME_RESOLUTION);
        for (size_t i = 0; i < tree.count; i++)
            sheet_add_row(builder->sheets.recorded_flame,
                          cell_text(recording_text(table, tree.items[i].name)),
                          cell_number(tree.items[i].depth), cell_number(tree.items[i].samples));
        array_free(&tree);
        recording_sheets_fill(&builder->sheets, builder->dataset, &events);
    }
    recorded_events_free(&events);
}

static int compare_warnings(const void *a, const void *b, void *context)
{
    (void)context;
    const struct profile_warning *left = a, *right = b;
    int order = strcmp(left->kind, right->kind);
    order = order ? order : bytes_compare(left->function, right->function);
    return order ? order : strcmp(left->message, right->message);
}

// A snapshot does not know how many inputs lost in one way, so each way is listed once.
static void add_warnings(const struct builder *builder)
{
    struct profile_warnings warnings = {0};
    profile_warnings_build(&warnings, builder->dataset);
    struct profile_warning *rows = warnings.rows.items;
    sort_items(rows, warnings.rows.count, sizeof *rows, compare_warnings, NULL);
    for (size_t i = 0; i < warnings.rows.count; i++)
        if (!i || compare_warnings(&rows[i - 1], &rows[i], NULL))
            sheet_add_row(builder->sheets.warnings, copied(builder, rows[i].function),
                          copied(builder, bytes_of(rows[i].kind)),
                          copied(builder, bytes_of(rows[i].message)));
    profile_warnings_free(&warnings);
}

static void build(const struct report *report, struct sheet_list *sheets)
{
    const struct sample_table *samples = report->dataset->tables[TABLE_SAMPLES];
    const struct instr_table *records = report->dataset->tables[TABLE_INSTRUMENTATION];
    struct builder builder = {.dataset = report->dataset, .sheets = profile_sheets_add(sheets)};
    const struct depot *depot = report->dataset->depot;
    builder.functions = ranker_begin(builder.sheets.functions, "nNtt", depot);
    builder.lines = ranker_begin(builder.sheets.lines, "nNtn", depot);
    builder.stale = ranker_begin(builder.sheets.stale, "", depot);
    add_recordings(&builder);
    for (size_t kind = 0; kind < SAMPLE_KIND_COUNT; kind++)
        if (samples->profiles[kind].present)
            add_samples(&builder, samples, &samples->profiles[kind]);
    for (size_t i = 0; i < records->profiles.count; i++)
        add_records(&builder, i);
    add_warnings(&builder);
    ranker_end(&builder.functions);
    ranker_end(&builder.lines);
    ranker_end(&builder.stale);
}

static void summarize(const struct report *report, struct json_writer *json)
{
    const struct sheet *kinds = sheet_list_find(&report->sheets, PROFILE_KINDS_SHEET);
    json_begin_array(json, "profiles");
    for (size_t row = 0; kinds && row < sheet_row_count(kinds); row++)
        sheet_row_to_json(&kinds->layout, sheet_row(kinds, row), json);
    json_end_array(json);
}

const struct view profile_view = {.build = build, .summarize = summarize};
