#include "coordinator/cli/pipeline.h"

#include "coordinator/farm/dispatch.h"
#include "coordinator/merge/snapshot.h"
#include "proto/base/file.h"
#include "proto/base/number.h"
#include "proto/base/parallel.h"

#include <fcntl.h>
#include <unistd.h>

enum { MAX_LOCAL_WORKERS = 1024, MAX_SKIPPED_LISTED = 20 };

#define PATH_LIST_MAX_SIZE (1 * GIB)

#define FIELD(name) offsetof(struct pipeline_settings, name)
static const struct option options[] = {
    {"jobs", 'j', OPTION_NUMBER, FIELD(jobs), "N",
     "local worker processes (default: one for each CPU)"},
    {"files-from", 0, OPTION_LIST, FIELD(files_from), "FILE",
     "also read the paths in FILE, one a line or between NULs; - is standard input"},
    {"no-progress", 0, OPTION_FLAG, FIELD(no_progress), NULL, "show no progress bar"},
    {"time-report", 0, OPTION_FLAG, FIELD(time_report), NULL, "print where this run's time went"},
    {"stats", 0, OPTION_FLAG, FIELD(stats), NULL, "print this run's counters"},
    {"info-output-file", 0, OPTION_TEXT, FIELD(info_output_file), "FILE",
     "append those two tables to FILE, not to standard error"},
};

const struct option_group pipeline_options = {"Reading", options, COUNT_OF(options)};

static void add_listed_paths(struct bytes list, struct text_list *paths, struct arena *arena)
{
    if (memchr(list.data, '\0', list.size)) {
        list = arena_copy(arena, list);
        for (const char *path = list.data; path < list.data + list.size; path += strlen(path) + 1)
            if (*path)
                text_list_add(arena, paths, path);
        return;
    }
    for (struct bytes rest = bytes_skip_bom(list), line; bytes_next_line(&rest, &line);)
        if (bytes_trim(line).size)
            text_list_add(arena, paths, arena_copy(arena, line).data);
}

static bool read_path_list(const char *name, struct text_list *paths, struct arena *arena)
{
    struct buffer list = {0};
    struct error err = {0};
    int fd = strcmp(name, "-") == 0 ? dup(STDIN_FILENO) : open(name, O_RDONLY | O_CLOEXEC);
    bool ok = fd >= 0 ? file_read_rest(fd, PATH_LIST_MAX_SIZE, &list, &err)
                      : fail_with(&err, "cannot open: %m");
    if (fd >= 0)
        close(fd);
    if (ok)
        add_listed_paths(buffer_bytes(&list), paths, arena);
    else
        complain_about(name, &err);
    buffer_free(&list);
    return ok;
}

static bool gather_paths(struct pipeline *pipeline, const struct pipeline_request *request,
                         const struct invocation *call)
{
    const struct text_list *lists = &request->settings->files_from;
    for (size_t i = 0; i < request->paths.count; i++)
        text_list_add(call->arena, &pipeline->paths, request->paths.items[i]);
    for (size_t i = 0; i < lists->count; i++)
        if (!read_path_list(lists->items[i], &pipeline->paths, call->arena))
            return false;
    if (!request->paths.count && !lists->count)
        usage_error(call->command, "name a folder or a file to read");
    return request->paths.count || lists->count;
}

// A socket for each worker, a file for each thread, and libzmq's own.
static bool reserve_descriptors(size_t workers)
{
    struct error err = {0};
    if (!file_reserve_descriptors(2 * workers + 32, &err))
        complain("%s", err.what);
    return !error_is_set(&err);
}

static void find_inputs(struct pipeline *pipeline, const struct pipeline_request *request,
                        struct arena *arena, struct discovery *found)
{
    uint64_t *weights = arena_alloc(arena, pipeline->paths.count + 1, sizeof *weights);
    for (size_t i = 0; i < pipeline->paths.count; i++)
        weights[i] = request->weights && i < request->paths.count ? request->weights[i] : 1;
    discover(found,
             &(struct discovery_request){
                 .paths = pipeline->paths,
                 .weights = weights,
                 .kinds = request->kinds,
                 .fallback = request->fallback,
                 .options = request->options,
                 .keep_repeats = request->keep_repeats,
                 .every_file = request->every_file,
                 .directory_order = request->directory_order,
                 .threads = pipeline->threads,
             },
             &pipeline->dataset);
}

// Adds to `used` how many inputs were ours.
static bool read_in_workers(struct pipeline *pipeline, struct discovery *found,
                            const struct invocation *call, size_t *used)
{
    if (!found->inputs.count)
        return true;
    const struct pipeline_settings *settings = pipeline->settings;
    struct dispatch_request request = {
        .inputs = found->inputs.items,
        .input_count = found->inputs.count,
        .workers = settings->jobs.given ? settings->jobs.value : parallel_cpu_count(),
        .start_idle_workers = settings->jobs.given,
        .show_progress = !settings->no_progress,
        .merger = merger_start(&pipeline->dataset, found->inputs.items, found->inputs.count,
                               pipeline->threads),
        .log = &pipeline->log,
        .interrupt = call->interrupt,
    };
    struct error err = {0};
    bool ok = dispatch_run(&request, &err);
    *used += found->inputs.count - merger_finish(request.merger);
    if (!ok)
        complain("%s", err.what);
    return ok;
}

// Returns how many were read.
static size_t load_snapshots(struct pipeline *pipeline, const struct discovery *found)
{
    size_t loaded = 0;
    for (size_t i = 0; i < found->snapshots.count; i++) {
        const struct input *input = &found->snapshots.items[i];
        struct error err = {0};
        if (snapshot_load(&pipeline->dataset, input, pipeline->threads, &err))
            loaded++;
        else
            dataset_add_problem(&pipeline->dataset, input->path, SEVERITY_DAMAGED, &err);
    }
    return loaded;
}

static void finish_problems(struct pipeline *pipeline)
{
    table_type_of(TABLE_PROBLEMS)->finish(pipeline->dataset.tables[TABLE_PROBLEMS], 1);
}

static void complain_of_no_input(struct pipeline *pipeline)
{
    finish_problems(pipeline);
    pipeline_complain(pipeline, true);
    const struct problem_table *problems = pipeline->dataset.tables[TABLE_PROBLEMS];
    if (problems->rows.count)
        complain("no input could be read");
    else
        complain(
            "no input found in %s; docs/inputs.md says which flags make a compiler leave some, "
            "such as -fsave-optimization-record",
            pipeline->paths.count == 1 ? pipeline->paths.items[0] : "the given paths");
}

bool pipeline_run(struct pipeline *pipeline, const struct pipeline_request *request,
                  const struct invocation *call)
{
    struct optional_number jobs = request->settings->jobs;
    *pipeline = (struct pipeline){.settings = request->settings, .threads = parallel_cpu_count()};
    if (jobs.value)
        pipeline->threads = (unsigned)number_min(pipeline->threads, jobs.value);
    dataset_init(&pipeline->dataset);
    run_log_start(&pipeline->log);
    if (jobs.given && (!jobs.value || jobs.value > MAX_LOCAL_WORKERS)) {
        usage_error(call->command, "-j takes 1 to %d", MAX_LOCAL_WORKERS);
        return false;
    }
    if (!reserve_descriptors(number_max(jobs.value, pipeline->threads)) ||
        !gather_paths(pipeline, request, call))
        return false;

    struct discovery found;
    find_inputs(pipeline, request, call->arena, &found);
    run_log_end_stage(&pipeline->log, "discover");
    size_t used = load_snapshots(pipeline, &found);
    bool ok = read_in_workers(pipeline, &found, call, &used);
    run_log_end_stage(&pipeline->log, "merge");
    if (ok && !used) {
        complain_of_no_input(pipeline);
    } else if (ok && request->leave_unfinished) {
        finish_problems(pipeline);
    } else if (ok) {
        dataset_finish(&pipeline->dataset, pipeline->threads);
        run_log_end_stage(&pipeline->log, "order");
    }
    discovery_free(&found);
    return ok && used;
}

int pipeline_complain(const struct pipeline *pipeline, bool skipped)
{
    const struct problem_table *problems = pipeline->dataset.tables[TABLE_PROBLEMS];
    size_t damaged = problem_table_damaged(problems);
    size_t listed =
        skipped ? number_min(problems->rows.count, damaged + MAX_SKIPPED_LISTED) : damaged;
    struct buffer line = {0};
    for (size_t i = 0; i < listed; i++) {
        line.size = 0;
        problem_describe(&problems->rows.items[i], &line);
        complain("%s%s", i < damaged ? "" : "skipped ", buffer_text(&line));
    }
    buffer_free(&line);
    if (skipped && listed < problems->rows.count)
        complain("skipped %zu more; `optmill query --table skipped` lists all",
                 problems->rows.count - listed);
    return damaged ? EXIT_INPUT_DAMAGED : EXIT_DONE;
}

// One write to a file opened for appending, so that the tables of parallel runs do not interleave.
static void print_tables(const struct pipeline *pipeline)
{
    const struct pipeline_settings *settings = pipeline->settings;
    const char *path = settings->info_output_file;
    bool both = path && !settings->time_report && !settings->stats;
    struct buffer text = {0};
    if (settings->time_report || both)
        run_log_print_times(&pipeline->log, &text);
    if (settings->stats || both)
        run_log_print_counters(&pipeline->log, &text);
    if (!text.size)
        return;
    int fd = !path                    ? dup(STDERR_FILENO)
             : strcmp(path, "-") == 0 ? dup(STDOUT_FILENO)
                                      : open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    struct error err = {0};
    if (!(fd >= 0 ? file_write(fd, buffer_bytes(&text), &err) : fail_with(&err, "cannot open: %m")))
        complain_about(path ? path : "standard error", &err);
    if (fd >= 0)
        close(fd);
    buffer_free(&text);
}

void pipeline_close(struct pipeline *pipeline)
{
    if (!pipeline->settings)
        return;
    if (pipeline->log.stages.count)
        print_tables(pipeline);
    run_log_free(&pipeline->log);
    dataset_free(&pipeline->dataset);
}
