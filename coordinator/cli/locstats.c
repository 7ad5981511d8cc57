// optmill locstats: llvm-locstats's table, for any number of files.
#include "coordinator/analysis/enrich/object_repeats.h"
#include "coordinator/cli/pipeline.h"
#include "coordinator/console/output_file.h"
#include "coordinator/llvm/location_histogram.h"
#include "coordinator/report/report.h"
#include "coordinator/report/views/location_summary.h"

// llvm-locstats's status for bad flags, and for input that gives no numbers.
enum { LOCSTATS_FAILED = 1 };

struct locstats_settings {
    struct pipeline_settings pipeline;
    bool only_variables, only_parameters, ignore_entry_values;
    bool compare, draw_plot, json, llvm_compatible;
    const char *plot_file;
};

#define FIELD(name) offsetof(struct locstats_settings, name)

static const struct option options[] = {
    {"only-variables", 0, OPTION_FLAG, FIELD(only_variables), NULL, "count only local variables"},
    {"only-formal-parameters", 0, OPTION_FLAG, FIELD(only_parameters), NULL,
     "count only parameters"},
    {"ignore-debug-entry-values", 0, OPTION_FLAG, FIELD(ignore_entry_values), NULL,
     "do not count a location that needs the value at the function's entry"},
    {"draw-plot", 0, OPTION_FLAG, FIELD(draw_plot), NULL, "draw a bar chart in place of the table"},
    {"compare", 0, OPTION_FLAG, FIELD(compare), NULL, "draw two files or folders side by side"},
    {"plot-file", 0, OPTION_TEXT, FIELD(plot_file), "FILE",
     "where the chart goes (default: locstats.svg)"},
    {"json", 0, OPTION_FLAG, FIELD(json), NULL, "print all numbers as JSON, also file by file"},
    {"llvm-compatible", 0, OPTION_FLAG, FIELD(llvm_compatible), NULL,
     "count exactly as llvm-dwarfdump 22 does, faults included"},
};

static const struct option_group locstats_options = {"Coverage", options, COUNT_OF(options)};

static void add_json(const struct dataset *dataset, struct json_writer *json)
{
    const struct location_table *table = dataset->tables[TABLE_LOCATIONS];
    json_begin_object(json, NULL);
    report_add_problems(dataset, json);
    location_summary_json(&table->totals, json);
    json_begin_array(json, "files");
    for (size_t i = 0; i < table->files.count; i++) {
        const struct location_file *file = &table->files.items[i];
        json_begin_object(json, NULL);
        json_bytes(json, "path", file->path);
        json_uint(json, "units", file->unit_count);
        json_uint(json, "repeated_units", file->repeated_units);
        location_summary_json(&file->totals, json);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

static enum location_group chosen_group(const struct locstats_settings *settings)
{
    if (settings->only_variables)
        return LOCATION_LOCALS;
    return settings->only_parameters ? LOCATION_PARAMS : LOCATION_VARIABLES;
}

// Returns an exit status.
static int measure(const struct invocation *call, struct text_list paths,
                   struct location_summary *summary, struct json_writer *json)
{
    const struct locstats_settings *settings = call->settings;
    struct pipeline_request request = {
        .settings = &settings->pipeline,
        .paths = paths,
        .kinds = KIND_BIT(INPUT_OBJECT),
        .fallback = INPUT_OBJECT,
        .bounded = TABLE_BIT(TABLE_LOCATIONS),
        .options[INPUT_OBJECT] = OBJECT_TOTALS_ONLY | OBJECT_NO_PROBES |
                                 (settings->llvm_compatible ? OBJECT_LLVM_COMPATIBLE : 0)};
    struct pipeline pipeline;
    int status = LOCSTATS_FAILED;
    if (pipeline_run(&pipeline, &request, call)) {
        const struct location_table *table = pipeline.merged.tables[TABLE_LOCATIONS];
        object_repeats_list_units(table, pipeline.merged.tables[TABLE_PROBLEMS]);
        status = pipeline_complain(&pipeline, true);
        if (status == EXIT_INPUT_DAMAGED && !table->units.count)
            status = LOCSTATS_FAILED;
        *summary = location_summary_select(&table->totals, chosen_group(settings),
                                           settings->ignore_entry_values);
        summary->label = paths.count == 1 ? paths.items[0] : "all inputs";
        if (settings->json)
            add_json(&pipeline.merged.dataset, json);
    }
    pipeline_close(&pipeline);
    return status;
}

static bool save_plot(const struct locstats_settings *settings,
                      const struct location_summary *summaries, size_t count)
{
    struct buffer plot = {0};
    location_summary_plot(summaries, count, &plot);
    bool ok = output_file_save(settings->plot_file, buffer_bytes(&plot));
    buffer_free(&plot);
    return ok;
}

// Adds the table to `out`, or draws the plot and says so there. JSON leaves no room for either
// text.
static bool present(const struct locstats_settings *settings,
                    const struct location_summary *summaries, size_t count, struct buffer *out)
{
    bool plot = settings->compare || settings->draw_plot;
    bool measured = summaries[0].scope_bytes && summaries[count - 1].scope_bytes;
    if (plot && measured && !save_plot(settings, summaries, count))
        return false;
    if (settings->json)
        return true;
    if (!measured)
        buffer_add_text(out, "No scope bytes found.\n");
    else if (plot)
        buffer_printf(out, "The plot was saved within \"%s\".\n", settings->plot_file);
    else
        location_summary_print(summaries, out);
    return true;
}

static int run(const struct invocation *call)
{
    struct locstats_settings *settings = call->settings;
    if (settings->only_variables && settings->only_parameters)
        return usage_error(call->command,
                           "use only one of --only-variables and --only-formal-parameters");
    if (settings->compare && call->operands.count != 2)
        return usage_error(call->command, "--compare takes two files or folders");
    if (!call->operands.count && !settings->pipeline.files_from.count)
        return usage_error(call->command, "name a file or folder");
    if (!settings->plot_file)
        settings->plot_file = "locstats.svg";

    struct buffer out = {0};
    struct json_writer json;
    json_open(&json, &out, JSON_INDENTED);
    bool pair = settings->compare && settings->json;
    if (pair)
        json_begin_array(&json, NULL);
    struct location_summary summaries[2];
    size_t count = settings->compare ? 2 : 1;
    int status = EXIT_DONE;
    for (size_t i = 0; i < count && status != LOCSTATS_FAILED; i++) {
        struct text_list paths =
            settings->compare ? (struct text_list){&call->operands.items[i], 1} : call->operands;
        int result = measure(call, paths, &summaries[i], &json);
        status = result == EXIT_DONE ? status : result;
    }
    if (pair)
        json_end_array(&json);
    json_close(&json);
    if (status != LOCSTATS_FAILED &&
        !(present(settings, summaries, count, &out) && print_result(buffer_bytes(&out))))
        status = LOCSTATS_FAILED;
    buffer_free(&out);
    return status;
}

const struct command locstats_command = {
    .name = "locstats",
    .operands = "PATH...",
    .summary = "Say how much of each variable's life a debugger can see.",
    .stands_in_for = "llvm-locstats",
    .style = FLAGS_LLVM,
    .usage_status = LOCSTATS_FAILED,
    .settings_size = sizeof(struct locstats_settings),
    .groups = {{&locstats_options, 0}, {&pipeline_options, FIELD(pipeline)}},
    .run = run,
};
