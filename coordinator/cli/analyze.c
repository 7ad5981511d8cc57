#include "coordinator/cli/analyze.h"

#include "coordinator/cli/baseline.h"
#include "coordinator/cli/diff_files.h"
#include "coordinator/cli/pipeline_memory.h"
#include "coordinator/cli/reducers.h"
#include "coordinator/console/manifest.h"
#include "coordinator/merge/snapshot_writer.h"
#include "coordinator/print/format.h"
#include "proto/base/parallel.h"

#define FIELD(name) offsetof(struct analyze_settings, name)
static const struct option options[] = {
    {"output", 'o', OPTION_TEXT, FIELD(output), "DIR", "where to write (default: optmill-report)"},
    {"format", 0, OPTION_TEXT, FIELD(formats), "LIST", FORMAT_HELP},
    {"baseline", 0, OPTION_LIST, FIELD(baselines), "OLD",
     "compare with this build, report or snapshot, and put the verdict first; given several "
     "nights, oldest first, with the last that had each file whole"},
    {"llvm-compatible", 0, OPTION_FLAG, FIELD(llvm_compatible), NULL,
     "count location coverage as llvm-dwarfdump does, faults included"},
    {"demangler", 0, OPTION_TEXT, FIELD(demangler), "COMMAND",
     "demangle remarks' names with this filter, not with the built-in demangler"},
    {"no-highlight", 0, OPTION_FLAG, FIELD(site.no_highlight), NULL,
     "show sources without colours"},
};

const struct option_group analyze_options = {"Options", options, COUNT_OF(options)};

static const struct {
    const char *file;
    void (*print)(const struct report *report, struct buffer *out);
} outputs[FORMAT_COUNT] = {
    [FORMAT_HTML] = {"index.html", NULL},
    [FORMAT_JSON] = {"report.json", report_print_json},
    [FORMAT_TEXT] = {"report.txt", report_print_text},
    [FORMAT_SARIF] = {"report.sarif", report_print_sarif},
    [FORMAT_MARKDOWN] = {"report.md", report_print_markdown},
};

struct analysis {
    const struct analyze_settings *settings;
    const struct invocation *call;
    const char *output;
    unsigned formats;
    struct remark_filter *filter;
    struct output_folder *folder;
    struct pipeline pipeline;
    struct baseline baseline;
    struct snapshot_writer *snapshot;
    struct report_request request;
    struct report report;
    struct site *site; // NULL without HTML
    bool reported;
};

static void append_to_snapshot(void *folder, struct bytes more)
{
    output_folder_append(folder, SNAPSHOT_NAME, more);
}

static void write_reports(struct analysis *analysis)
{
    struct report *report = &analysis->report;
    report->sources =
        source_finder_new(&analysis->settings->site.sources, analysis->pipeline.paths,
                          report->dataset->tables[TABLE_REMARKS], report->dataset->files);
    for (enum format format = 0; format < FORMAT_COUNT; format++) {
        if (!(analysis->formats & 1U << format) || !outputs[format].print)
            continue;
        struct buffer text = {0};
        outputs[format].print(&analysis->report, &text);
        output_folder_write(analysis->folder, outputs[format].file, buffer_bytes(&text));
        buffer_free(&text);
    }
    source_finder_free(report->sources);
    for (size_t i = 0; view_at(i); i++)
        if (view_at(i)->export)
            view_at(i)->export(&analysis->report, analysis->folder);
    if (report->comparison)
        diff_files_write(report->comparison, analysis->formats, true, analysis->folder);
    if (analysis->site) {
        struct site_settings site = analysis->settings->site;
        site.input_paths = analysis->pipeline.paths;
        site.farm = &analysis->pipeline.reducing;
        site_write(analysis->site, &site, analysis->folder);
    }
}

static void begin_site(struct analysis *analysis)
{
    if (analysis->formats & 1U << FORMAT_HTML)
        analysis->site = site_begin(&analysis->report);
}

static void compare(struct analysis *analysis)
{
    analysis->request.comparison =
        baseline_compare(&analysis->baseline, &analysis->pipeline,
                         &analysis->settings->site.sources, analysis->call->arena);
}

// The findings and the site's catalog keep just one thread busy, so the others write the snapshot.
static void report_or_pack(void *context, size_t job)
{
    struct analysis *analysis = context;
    if (job) {
        snapshot_writer_run(analysis->snapshot, job - 1);
        return;
    }
    compare(analysis);
    analysis->reported = report_build(&analysis->report, &analysis->request);
    run_log_end_stage(&analysis->pipeline.log, "analyse");
    if (!analysis->reported)
        return;
    begin_site(analysis);
    write_reports(analysis);
}

static void begin_snapshot(struct analysis *analysis)
{
    analysis->snapshot = pipeline_begin_snapshot(
        &analysis->pipeline, (struct snapshot_sink){append_to_snapshot, analysis->folder});
    run_log_end_stage(&analysis->pipeline.log, "snapshot");
}

static void report_while_packing(struct analysis *analysis)
{
    parallel_for(1 + snapshot_writer_job_count(analysis->snapshot), analysis->pipeline.threads,
                 report_or_pack, analysis);
    snapshot_writer_finish(analysis->snapshot);
}

// For a build that is split or has shards, or is compared by its snapshot. This keeps step with
// analyse in reducers.c, meeting for meeting.
static void report_after_packing(struct analysis *analysis, struct board *board)
{
    struct pipeline *pipeline = &analysis->pipeline;
    bool ok = report_judge(&analysis->report, &analysis->request);
    if (ok)
        begin_site(analysis);
    ok = ok && board_meet(board);
    if (ok)
        snapshot_writer_run_all(analysis->snapshot, board ? 1 : pipeline_packing_threads(pipeline));
    snapshot_writer_finish(analysis->snapshot);
    if (!ok || (baseline_is_large(&analysis->baseline) &&
                !baseline_abridge(
                    &analysis->baseline, pipeline,
                    output_folder_staged(analysis->folder, SNAPSHOT_NAME, analysis->call->arena),
                    &analysis->settings->site.sources, analysis->call)))
        return;
    compare(analysis);
    report_conclude(&analysis->report, &analysis->request);
    run_log_end_stage(&pipeline->log, "analyse");
    write_reports(analysis);
    analysis->reported = true;
}

static bool make_reports(struct analysis *analysis)
{
    struct pipeline *pipeline = &analysis->pipeline;
    struct board *board = pipeline->merged.dataset.board;
    partitions_brief(board, &analysis->settings->filter, &analysis->settings->findings,
                     analysis->formats & 1U << FORMAT_HTML ? GOAL_SITE : GOAL_SNAPSHOT);
    const struct dataset *dataset = pipeline_enrich(pipeline);
    if (!dataset)
        return pipeline_end_reducing(pipeline);
    run_log_end_stage(&pipeline->log, "enrich");
    begin_snapshot(analysis);
    analysis->request = (struct report_request){.dataset = dataset,
                                                .filter = analysis->filter,
                                                .findings = &analysis->settings->findings,
                                                .demangler = analysis->settings->demangler,
                                                .threads = pipeline->threads};
    if (dataset->depot || baseline_is_large(&analysis->baseline))
        report_after_packing(analysis, board);
    else
        report_while_packing(analysis);
    return pipeline_end_reducing(pipeline) && analysis->reported;
}

static void print_summary(const struct analysis *analysis)
{
    struct buffer text = {0};
    report_print_summary(&analysis->report, &text);
    print_outcome(&text, analysis->output, outputs[__builtin_ctz(analysis->formats)].file,
                  analysis->call->arena);
}

static int read_and_report(struct analysis *analysis)
{
    const struct analyze_settings *settings = analysis->settings;
    struct pipeline *pipeline = &analysis->pipeline;
    struct pipeline_request request = {
        .settings = &settings->pipeline,
        .paths = analysis->call->operands,
        .kinds = settings->kinds,
        .fallback = INPUT_REMARKS_YAML,
        .options[INPUT_OBJECT] = settings->llvm_compatible,
    };
    if (!baseline_open(&analysis->baseline, settings->baselines, &settings->gate, &request,
                       &settings->site.sources, analysis->call))
        return EXIT_NOTHING_PRODUCED;
    request.collected = settings->collected;
    request.keep_workers = baseline_is_large(&analysis->baseline);
    request.may_split = !settings->baselines.count || request.keep_workers;
    request.bounded = request.may_split ? BOUNDED_TABLES : 0;
    if (!pipeline_run(pipeline, &request, analysis->call))
        return EXIT_NOTHING_PRODUCED;
    pipeline_record_checkout(pipeline, &settings->site.sources);
    if (!make_reports(analysis))
        return EXIT_NOTHING_PRODUCED;
    const struct comparison *comparison = analysis->report.comparison;
    run_log_end_stage(&pipeline->log, "render");
    run_log_write(&pipeline->log, analysis->folder);
    int status = comparison ? comparison_conclude(comparison) : pipeline_complain(pipeline, false);
    if (!output_folder_commit(analysis->folder))
        return EXIT_NOTHING_PRODUCED;
    if (!settings->quiet)
        print_summary(analysis);
    return status;
}

const char *analyze_output(const struct analyze_settings *settings)
{
    return settings->output ? settings->output : "optmill-report";
}

bool analyze_check(const struct analyze_settings *settings, struct error *err)
{
    if (formats_parse(settings->formats, &(unsigned){0}, err) &&
        source_settings_check(&settings->site.sources, err))
        remark_filter_free(remark_filter_new(&settings->filter, err));
    return !error_is_set(err);
}

int analyze_run(const struct analyze_settings *settings, const struct invocation *call)
{
    struct analysis analysis = {
        .settings = settings, .call = call, .output = analyze_output(settings)};
    struct error err = {0};
    if (!analyze_check(settings, &err))
        return usage_error(call->command, "%s", err.what);
    formats_parse(settings->formats, &analysis.formats, &err);
    analysis.filter = remark_filter_new(&settings->filter, &err);

    analysis.folder = output_folder_open(analysis.output, call->interrupt);
    int status = analysis.folder ? read_and_report(&analysis) : EXIT_NOTHING_PRODUCED;
    output_folder_close(analysis.folder);
    site_free(analysis.site);
    report_free(&analysis.report);
    baseline_close(&analysis.baseline);
    pipeline_close(&analysis.pipeline);
    remark_filter_free(analysis.filter);
    return status;
}

static int run(const struct invocation *call)
{
    return analyze_run(call->settings, call);
}

const struct command analyze_command = {
    .name = "analyze",
    .operands = "PATH...",
    .summary = "Find every input under the paths, and write the reports.",
    .settings_size = sizeof(struct analyze_settings),
    .groups = {{&analyze_options, 0},
               {&gate_options, FIELD(gate)},
               {&source_options, FIELD(site.sources)},
               {&findings_options, FIELD(findings)},
               {&filter_options, FIELD(filter)},
               {&pipeline_options, FIELD(pipeline)}},
    .run = run,
};
