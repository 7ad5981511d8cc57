// optmill profdata merge: adds profiles together.
#include "coordinator/analysis/enrich/name_recovery.h"
#include "coordinator/analysis/profile/profile_warnings.h"
#include "coordinator/cli/profdata_write.h"
#include "coordinator/cli/weighted_inputs.h"
#include "coordinator/console/output_file.h"
#include "proto/base/path.h"
#include "proto/base/sort.h"
#include "proto/model/problem_table.h"
#include "proto/wire/claim.h"

enum { DEFAULT_TRACE_LENGTH = 10000 };

enum failure_mode { FAIL_IF_ANY, FAIL_IF_ALL, FAIL_NEVER, FAILURE_MODE_COUNT };

struct merge_settings {
    struct profdata_settings common;
    struct write_settings write;
    struct text_list weighted, lists;
    const char *failure_mode, *program;
    bool only_list;
    struct optional_number threads, most_warnings;
};

#define FIELD(name) offsetof(struct merge_settings, name)

static const struct option options[] = {
    {"weighted-input", 0, OPTION_LIST, FIELD(weighted), "WEIGHT,FILE", "count a file WEIGHT times"},
    {"input-files", 'f', OPTION_LIST, FIELD(lists), "FILE",
     "read more inputs from FILE: [WEIGHT,]PATH on each line"},
    {"failure-mode", 0, OPTION_TEXT, FIELD(failure_mode), "any|all|warn",
     "fail if any input is damaged (the default), if all are, or never"},
    {"dump-input-file-list", 0, OPTION_FLAG, FIELD(only_list), NULL,
     "only list the inputs, each after its weight"},
    {"binary-file", 0, OPTION_TEXT, FIELD(program), "PROGRAM",
     "the program that wrote the raw profiles, if built with -profile-correlate=binary"},
    {"debug-info", 0, OPTION_TEXT, FIELD(program), "PROGRAM",
     "the same for -profile-correlate=debug-info; or its separate debug file"},
    // There are no such warnings: what would be one is an error.
    {"max-debug-info-correlation-warnings", 0, OPTION_NUMBER, FIELD(most_warnings), "N", NULL},
    {"num-threads", 0, OPTION_NUMBER, FIELD(threads), "N", NULL},
};

static const struct option_group input_options = {"Inputs", options, COUNT_OF(options)};

struct merge {
    const struct invocation *call;
    const struct profdata_settings *settings;
    enum failure_mode mode;
    struct weighted_inputs inputs;
    struct profile_writer writer;
};

static bool parse_mode(const char *text, enum failure_mode *mode, struct error *err)
{
    static const char *const names[FAILURE_MODE_COUNT] = {"any", "all", "warn"};
    for (*mode = FAIL_IF_ANY; *mode < FAILURE_MODE_COUNT; ++*mode)
        if (!text || strcmp(text, names[*mode]) == 0)
            return true;
    return fail_with(err, "--failure-mode is any, all or warn, not \"%s\"", text);
}

static bool list_inputs(struct merge *merge, const struct merge_settings *settings)
{
    for (size_t i = 0; i < merge->call->operands.count; i++)
        weighted_inputs_add(&merge->inputs, bytes_of(merge->call->operands.items[i]), 1);
    struct error err = {0};
    for (size_t i = 0; i < settings->weighted.count; i++) {
        if (!weighted_inputs_parse(&merge->inputs, bytes_of(settings->weighted.items[i]), &err)) {
            usage_error(merge->call->command, "--weighted-input: %s", err.what);
            return false;
        }
    }
    for (size_t i = 0; i < settings->lists.count; i++) {
        if (!weighted_inputs_load(&merge->inputs, settings->lists.items[i], &err)) {
            complain_about(settings->lists.items[i], &err);
            return false;
        }
    }
    return true;
}

// Discovery offers the programs among the inputs to each profile that needs one.
static bool add_program(struct merge *merge, struct merge_settings *settings)
{
    if (!settings->program || settings->common.sample)
        return true;
    struct buffer head = {0};
    struct error err = {0};
    struct bytes path = bytes_of(settings->program);
    if (profdata_read_head(settings->program, &head, &err) &&
        !claim_input(&(struct candidate){.name = path_name(path), .head = buffer_bytes(&head)})
             .linked)
        fail_with(&err, "profiles are correlated only with a linked ELF file, and this is none");
    buffer_free(&head);
    if (error_is_set(&err)) {
        complain_about(settings->program, &err);
        return false;
    }
    weighted_inputs_add(&merge->inputs, path, 1);
    settings->common.instr_options |= INSTR_OPTION_CORRELATED;
    return true;
}

// Lists the inputs again without the damaged ones. False if none of those added to the sum.
static bool list_whole_inputs(const struct profdata *data, struct weighted_inputs *whole)
{
    const struct problem_table *problems = data->pipeline.merged.tables[TABLE_PROBLEMS];
    struct interner damaged = {0};
    for (size_t i = 0; i < problem_table_damaged(problems); i++)
        interner_add(&damaged, bytes_of(problems->rows.items[i].path));
    const struct profile_input *files = data->samples->inputs.files.items;
    size_t count = data->samples->inputs.files.count;
    struct sort_entry *order = sort_entries_new(count);
    for (size_t i = 0; i < count; i++)
        order[i].key = files[i].position;
    sort_by_key(order, count);
    for (size_t i = 0; i < count; i++) {
        const struct profile_input *file = &files[order[i].id];
        uint32_t id;
        if (!interner_find(&damaged, bytes_of(file->path), &id))
            weighted_inputs_add(whole, bytes_of(file->path), file->weight);
    }
    free(order);
    interner_free(&damaged);
    return whole->paths.count < count;
}

// `sources` may know names that `data` has only as hashes.
static bool write_sum(const struct merge *merge, struct profdata *data,
                      const struct dataset *sources)
{
    if (!profdata_settle(data, merge->settings))
        return false;
    if (!merge->settings->sample) {
        profile_warnings_complain(&data->pipeline.merged.dataset);
        return profile_writer_records(&merge->writer, data);
    }
    recover_sample_names(data->samples, sources, false, data->pipeline.threads);
    profile_warnings_complain(&data->pipeline.merged.dataset);
    return profile_writer_samples(&merge->writer, data, merge->call->interrupt);
}

static bool refuse_nothing(void)
{
    complain("no profile can be merged");
    return false;
}

// A sample profile is added piece by piece, so what precedes its damage is already in the sum.
// Damage is rare, and merging the others again costs less than keeping every file apart.
static bool write_without_damaged(const struct merge *merge, struct profdata *data)
{
    struct weighted_inputs whole = {0};
    bool ok;
    if (!list_whole_inputs(data, &whole)) {
        bool empty = !whole.paths.count && !data->records->profiles.count;
        ok = empty && merge->mode == FAIL_IF_ALL
                 ? refuse_nothing()
                 : write_sum(merge, data, &data->pipeline.merged.dataset);
    } else if (whole.paths.count) {
        struct profdata_settings settings = *merge->settings;
        settings.pipeline.files_from.count = 0;
        pipeline_end_reducing(&data->pipeline);
        struct profdata again;
        ok = profdata_read(&again, &settings, whole.paths, whole.weights.items, merge->call) &&
             pipeline_complain(&again.pipeline, false) == EXIT_DONE &&
             write_sum(merge, &again, &data->pipeline.merged.dataset);
        profdata_close(&again);
    } else {
        ok = merge->mode == FAIL_NEVER ? output_file_save(merge->settings->output, BYTES(""))
                                       : refuse_nothing();
    }
    weighted_inputs_free(&whole);
    return ok;
}

static bool has_only_programs(const struct profdata_settings *settings, const struct profdata *data)
{
    if (settings->sample)
        return !data->samples->inputs.files.count;
    return settings->instr_options & INSTR_OPTION_CORRELATED && !data->records->inputs.files.count;
}

static bool merge_inputs(const struct merge *merge)
{
    struct profdata data;
    bool ok = profdata_read(&data, merge->settings, merge->inputs.paths,
                            merge->inputs.weights.items, merge->call);
    if (ok && pipeline_complain(&data.pipeline, true) == EXIT_DONE)
        ok = has_only_programs(merge->settings, &data)
                 ? refuse_nothing()
                 : write_sum(merge, &data, &data.pipeline.merged.dataset);
    else if (ok)
        ok = merge->mode == FAIL_IF_ANY ? refuse_nothing() : write_without_damaged(merge, &data);
    profdata_close(&data);
    return ok;
}

static int run(const struct invocation *call)
{
    struct merge_settings *settings = call->settings;
    struct optional_number *jobs = &settings->common.pipeline.jobs;
    if (settings->threads.given)
        *jobs = settings->threads;
    jobs->given = jobs->value > 0; // llvm-profdata's 0 means every CPU
    struct merge merge = {.call = call, .settings = &settings->common};
    struct error err = {0};
    bool ok = parse_mode(settings->failure_mode, &merge.mode, &err) &&
              (settings->only_list ||
               profile_writer_init(&merge.writer, &settings->write, &settings->common, &err));
    if (!ok)
        usage_error(call->command, "%s", err.what);
    struct optional_number length = settings->write.trace_length;
    settings->common.instr_options =
        instr_options_for_traces(length.given ? length.value : DEFAULT_TRACE_LENGTH) |
        (merge.mode == FAIL_NEVER ? INSTR_OPTION_ANY_COUNTS : 0);
    settings->common.outline_will_do = true;
    ok = ok && list_inputs(&merge, settings);
    if (ok && settings->only_list)
        ok = weighted_inputs_print(&merge.inputs);
    else
        ok = ok && add_program(&merge, settings) && merge_inputs(&merge);
    profile_writer_free(&merge.writer);
    weighted_inputs_free(&merge.inputs);
    return ok ? EXIT_DONE : PROFDATA_FAILED;
}

const struct command profdata_merge_command = {
    .name = "profdata merge",
    .operands = "PATH...",
    .summary = "Add sample or instrumentation profiles together.",
    .stands_in_for = "llvm-profdata",
    .style = FLAGS_LLVM,
    .usage_status = PROFDATA_FAILED,
    .settings_size = sizeof(struct merge_settings),
    .groups = {{&input_options, 0}, {&write_options, FIELD(write)}, PROFDATA_GROUPS},
    .run = run,
};
