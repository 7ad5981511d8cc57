// optmill opt-diff: stands in for opt-diff.py.
#include "coordinator/cli/pipeline.h"
#include "coordinator/cli/pipeline_memory.h"
#include "coordinator/llvm/difference_files.h"
#include "coordinator/llvm/remark_yaml.h"
#include "coordinator/llvm/split_difference.h"
#include "proto/base/number.h"
#include "proto/base/parallel.h"

enum { USUAL_MAX_SIZE = 100000, SCRIPT_FAILED = 1 };

// Of the memory, for each build.
enum { MEMORY_PARTS = 4 };

struct opt_diff_settings {
    struct optional_number max_size;
    const char *output;
    bool quiet;
    struct pipeline_settings pipeline;
};

static const struct option options[] = {
    {"output", 'o', OPTION_TEXT, offsetof(struct opt_diff_settings, output), "NAME",
     "name the files so, with {} for each one's number (default: diff{}.opt.yaml)"},
    {"max-size", 'm', OPTION_NUMBER, offsetof(struct opt_diff_settings, max_size), "N",
     "put at most N remarks in a file (default: 100000)"},
    {"no-progress-indicator", 'n', OPTION_FLAG, offsetof(struct opt_diff_settings, quiet), NULL,
     "show no progress"},
};

static const struct option_group opt_diff_options = {"Options", options, COUNT_OF(options)};

// Of builds that are held whole.
struct difference {
    const struct difference_files *files;
    const struct remark_table *tables[SIDE_COUNT];
    uint64_t hottest[SIDE_COUNT];
    ARRAY(const struct remark *) rows; // the removed ones first
    size_t removed;
    struct error *errors; // by file
};

struct place {
    const struct difference *difference;
    size_t row;
};

static bool add_next_row(void *context, struct buffer *out)
{
    struct place *place = context;
    const struct difference *difference = place->difference;
    if (place->row == difference->rows.count)
        return false;
    enum side side = place->row < difference->removed ? OLD : NEW;
    remark_yaml_begin(out, difference->tables[side], difference->rows.items[place->row++]);
    remark_yaml_end(out, side == NEW, difference->hottest[side]);
    return true;
}

static void write_file(void *context, size_t number)
{
    const struct difference *difference = context;
    difference_files_write(difference->files, number, add_next_row,
                           &(struct place){difference, number * difference->files->per_file},
                           &difference->errors[number]);
}

static bool write_whole(const struct difference_files *files, struct pipeline *pipelines)
{
    struct difference difference = {.files = files};
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        if (!pipeline_order(&pipelines[side], false))
            return false;
        difference.tables[side] = pipelines[side].merged.tables[TABLE_REMARKS];
    }
    bool *only[SIDE_COUNT];
    exact_difference(difference.tables, pipelines->threads, only);
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        difference.removed = difference.rows.count;
        difference.hottest[side] = exact_difference_hottest(difference.tables[side]);
        for (size_t i = 0; i < difference.tables[side]->rows.count; i++)
            if (only[side][i])
                array_push(&difference.rows, &difference.tables[side]->rows.items[i]);
        free(only[side]);
    }
    size_t count = number_divide_up(difference.rows.count, files->per_file), good = 0;
    difference.errors = memory_zeroed(count, sizeof *difference.errors);
    parallel_for(count, pipelines->threads, write_file, &difference);
    while (good < count && !error_is_set(&difference.errors[good]))
        good++;
    if (good < count)
        complain("%s", difference.errors[good].what);
    free(difference.errors);
    array_free(&difference.rows);
    return good == count;
}

struct documents {
    struct split_difference difference;
    struct pile_reader *reader;
};

static bool add_next_document(void *context, struct buffer *out)
{
    struct documents *documents = context;
    struct cursor *record = pile_next(documents->reader);
    if (record)
        split_difference_add(&documents->difference, record, out);
    return record;
}

// The new build's workers do the work, and know only their own run's folder.
static void hand_over_spilled(struct pipeline *from, struct pipeline *to)
{
    struct spill *spill = &from->merged.spills[TABLE_REMARKS];
    struct depot source = from->work.depot;
    source.err = to->work.depot.err;
    struct buffer content = {0};
    for (size_t i = 0; i < spill->segments.count; i++) {
        struct parcel *parcel = &spill->segments.items[i].parcel;
        *parcel = to->work.depot.store(&to->work.depot, parcel->port, parcel->key,
                                       source.load(&source, parcel, &content));
    }
    buffer_free(&content);
    work_folder_empty(&from->work);
}

static bool write_split(const struct difference_files *files, struct pipeline *pipelines)
{
    struct pipeline *now = &pipelines[NEW];
    hand_over_spilled(&pipelines[OLD], now);
    struct documents documents;
    split_difference_find(&documents.difference,
                          (struct table_set *[]){&pipelines[OLD].merged, &now->merged},
                          &now->reducing, now->threads);
    documents.reader = pile_open(&documents.difference.documents);
    struct error err = {0};
    for (size_t number = 0;
         difference_files_write(files, number, add_next_document, &documents, &err);)
        number++;
    pile_close(documents.reader);
    pile_free(&documents.difference.documents);
    if (error_is_set(&err))
        complain("%s", err.what);
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        table_set_finish(&pipelines[side].merged, 1);
    run_log_end_stage(&now->log, "difference");
    return pipeline_end_reducing(now) && !error_is_set(&err);
}

static int run(const struct invocation *call)
{
    struct opt_diff_settings *settings = call->settings;
    struct difference_files files = {
        .pattern = settings->output ? settings->output : "diff{}.opt.yaml",
        .per_file = settings->max_size.given ? number_min(settings->max_size.value, SIZE_MAX)
                                             : USUAL_MAX_SIZE};
    if (call->operands.count != SIDE_COUNT || settings->pipeline.files_from.count)
        return usage_error(call->command, "name the old and the new file or folder");
    if (!files.per_file)
        return usage_error(call->command, "--max-size must be at least 1");
    if (!difference_files_check(&files))
        return usage_error(call->command, "--output takes {} or {:.0f} for a file's number, and "
                                          "{{ or }} for a brace");
    settings->pipeline.no_progress |= settings->quiet;

    struct pipeline pipelines[SIDE_COUNT];
    size_t opened = 0;
    bool ok = true, split = false;
    for (; ok && opened < SIDE_COUNT; opened++) {
        const struct pipeline_request request = {
            &settings->pipeline,          .paths = {&call->operands.items[opened], 1},
            .kinds = REMARK_KINDS,        .fallback = INPUT_REMARKS_YAML,
            .memory_parts = MEMORY_PARTS, .keep_workers = split};
        ok = (settings->quiet || print_result(BYTES("Reading YAML files...\n")));
        ok = pipeline_run(&pipelines[opened], &request, call) && ok;
        split = split || pipelines[opened].merged.spilling;
        if (ok && opened == OLD)
            ok = pipeline_end_reducing(&pipelines[OLD]);
    }
    ok = ok && (split ? write_split : write_whole)(&files, pipelines);
    int status = EXIT_DONE;
    for (size_t side = 0; ok && side < SIDE_COUNT; side++)
        if (pipeline_complain(&pipelines[side], false) != EXIT_DONE)
            status = EXIT_INPUT_DAMAGED;
    while (opened)
        pipeline_close(&pipelines[--opened]);
    return ok ? status : SCRIPT_FAILED;
}

const struct command opt_diff_command = {
    .name = "opt-diff",
    .operands = "OLD NEW",
    .summary = "Write the remarks that only one of two builds has, as YAML.",
    .stands_in_for = "opt-diff.py",
    .style = FLAGS_PYTHON,
    .settings_size = sizeof(struct opt_diff_settings),
    .groups = {{&opt_diff_options, 0},
               {&pipeline_options, offsetof(struct opt_diff_settings, pipeline)}},
    .run = run,
};
