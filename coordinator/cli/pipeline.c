#include "coordinator/cli/pipeline.h"

#include "coordinator/analysis/diff/share_plan.h"
#include "coordinator/analysis/profile/profile_warnings.h"
#include "coordinator/analysis/remarks/snapshot_search.h"
#include "coordinator/cli/pipeline_memory.h"
#include "coordinator/merge/board.h"
#include "coordinator/sources/checkout.h"
#include "proto/base/file.h"
#include "proto/base/number.h"
#include "proto/base/parallel.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_SKIPPED_LISTED = 20 };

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
    {"cache", 0, OPTION_TEXT, FIELD(farm.cache), "DIR|URL",
     "keep each input's result in a folder, or in redis://HOST:PORT/DB"},
    {"cache-size", 0, OPTION_TEXT, FIELD(farm.cache_size), "SIZE",
     "the most that a cache folder may hold (default: 5G)"},
    {"memory", 0, OPTION_TEXT, FIELD(farm.memory), "SIZE",
     "the most that any one process holds, as 512M or 2G (default: half of what there is)"},
    {"work-dir", 0, OPTION_TEXT, FIELD(farm.work_dir), "DIR",
     "where tables go that outgrow --memory (default: $TMPDIR, or /var/tmp)"},
    {"listen", 0, OPTION_TEXT, FIELD(farm.listen), "ENDPOINT",
     "also take remote workers, at tcp://ADDRESS:PORT or ipc://PATH; with -j0, only those"},
    {"key", 0, OPTION_TEXT, FIELD(farm.key), "FILE",
     "the coordinator's key from `optmill keygen`; needed off loopback"},
    {"min-workers", 0, OPTION_NUMBER, FIELD(farm.min_workers), "N",
     "wait for N remote worker processes, and their offers, before reading"},
    {"worker-timeout", 0, OPTION_NUMBER, FIELD(farm.worker_timeout), "SECONDS",
     "how long to wait for workers that are needed (default: 300)"},
    {"lease", 0, OPTION_NUMBER, FIELD(farm.lease), "SECONDS",
     "how long a silent remote worker keeps its task (default: 30)"},
    {"slurm", 0, OPTION_NUMBER, FIELD(farm.slurm), "N", "start N workers with srun"},
    {"slurm-node", 0, OPTION_LIST, FIELD(farm.slurm_nodes), "NODE:N:MB",
     "in a Slurm allocation, keep N workers on NODE, within MB megabytes"},
    {"slurm-option", 0, OPTION_LIST, FIELD(farm.slurm_options), "OPTION",
     "pass OPTION to srun, as in --slurm-option=--partition=build"},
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
    // Workers may bring all the inputs.
    bool any = request->paths.count || lists->count || request->settings->farm.listen;
    if (!any)
        usage_error(call->command, "name a folder or a file to read");
    return any;
}

// A socket for each worker, a file for each thread, and libzmq's own.
static bool reserve_descriptors(size_t workers)
{
    struct error err = {0};
    if (!file_reserve_descriptors(2 * workers + 32, &err))
        complain("%s", err.what);
    return !error_is_set(&err);
}

static struct discovery_request plan_search(const struct pipeline *pipeline,
                                            const struct pipeline_request *request,
                                            struct arena *arena)
{
    uint64_t *weights = arena_alloc(arena, pipeline->paths.count + 1, sizeof *weights);
    for (size_t i = 0; i < pipeline->paths.count; i++)
        weights[i] = request->weights && i < request->paths.count ? request->weights[i] : 1;
    return (struct discovery_request){
        .paths = pipeline->paths,
        .weights = weights,
        .kinds = request->kinds,
        .fallback = request->fallback,
        .options = request->options,
        .keep_repeats = request->keep_repeats,
        .every_file = request->every_file,
        .directory_order = request->directory_order,
        .describe = request->collected ? request->collected->describe : NULL,
        .context = request->collected ? request->collected->context : NULL,
        .threads = pipeline->threads,
    };
}

// Adds to `used` how many inputs were ours.
static bool read_in_workers(struct pipeline *pipeline, bool anyway, struct interrupt *interrupt,
                            size_t *used)
{
    const struct pipeline_settings *settings = pipeline->settings;
    // Snapshots alone, such as a baseline, need no farm unless they are large.
    bool expects_offers = pipeline->farm.listen && !pipeline->found.snapshots.count &&
                          (settings->farm.min_workers.given || !pipeline->paths.count);
    if (!anyway && !pipeline->found.inputs.count && !expects_offers &&
        !table_set_is_large(&pipeline->merged))
        return true;
    pipeline->dispatcher = dispatch_new(&(struct dispatch_request){
        .farm = &pipeline->farm,
        .search = &pipeline->search,
        .found = &pipeline->found,
        .start_idle_workers = settings->jobs.given,
        .show_progress = !settings->no_progress,
        .merged = &pipeline->merged,
        .work = &pipeline->work,
        .log = &pipeline->log,
        .interrupt = interrupt,
    });
    struct error err = {0};
    bool ok = dispatch_read(pipeline->dispatcher, used, &err);
    if (!ok)
        complain("%s", err.what);
    pipeline_allow_reducing(pipeline);
    return ok;
}

// Returns whether any of it could be read.
static bool load_snapshot(struct pipeline *pipeline, const struct pipeline_request *request,
                          const struct input *input, bool alone)
{
    struct snapshot snapshot;
    struct error err = {0};
    bool ok = snapshot_open(&snapshot, input, &err) &&
              (!request->whole_snapshots || snapshot_is_whole(&snapshot, &err));
    pipeline->searched =
        ok && alone && snapshot.indexed && remark_filter_is_active(request->search);
    if (pipeline->searched)
        snapshot_search(&snapshot, request->search, &pipeline->merged, pipeline->threads);
    else if (ok)
        snapshot_merge_all(&snapshot, &pipeline->merged, pipeline->threads);
    else
        table_set_add_problem(&pipeline->merged, input->path, SEVERITY_DAMAGED, &err);
    ok = ok && snapshot_report_damage(&snapshot, &pipeline->merged);
    snapshot_close(&snapshot);
    return ok;
}

// Returns how many were read.
static size_t load_snapshots(struct pipeline *pipeline, const struct pipeline_request *request,
                             const struct discovery *found)
{
    bool alone =
        found->snapshots.count == 1 && !found->inputs.count && !request->settings->farm.listen;
    size_t loaded = 0;
    for (size_t i = 0; i < found->snapshots.count; i++)
        loaded += load_snapshot(pipeline, request, &found->snapshots.items[i], alone);
    return loaded;
}

static void finish_problems(struct pipeline *pipeline)
{
    table_type_of(TABLE_PROBLEMS)->finish(pipeline->merged.tables[TABLE_PROBLEMS], 1);
}

static void complain_of_no_input(struct pipeline *pipeline)
{
    finish_problems(pipeline);
    pipeline_complain(pipeline, true);
    const struct problem_table *problems = pipeline->merged.tables[TABLE_PROBLEMS];
    if (problems->rows.count)
        complain("no input could be read");
    else
        complain(
            "no input found in %s; docs/inputs.md says which flags make a compiler leave some, "
            "such as -fsave-optimization-record",
            pipeline->paths.count == 1 ? pipeline->paths.items[0] : "the given paths");
}

// Whether the one path is a snapshot, or what is left of one, such as an empty file.
static bool accept_as_damaged(struct pipeline *pipeline)
{
    const char *path = pipeline->paths.items[0];
    struct stat status;
    if (!pipeline->read_snapshot && (stat(path, &status) != 0 || !S_ISREG(status.st_mode)))
        return false;
    struct error err = {0};
    fail_with(&err, "it holds nothing to read");
    if (!problem_table_damaged(pipeline->merged.tables[TABLE_PROBLEMS]))
        table_set_add_problem(&pipeline->merged, path, SEVERITY_DAMAGED, &err);
    return true;
}

static bool begin(struct pipeline *pipeline, const struct pipeline_request *request,
                  const struct invocation *call)
{
    struct optional_number jobs = request->settings->jobs;
    *pipeline = (struct pipeline){.settings = request->settings,
                                  .threads = parallel_cpu_count(),
                                  .warned_of_memory = call->warned_of_memory};
    if (jobs.value)
        pipeline->threads = (unsigned)number_min(pipeline->threads, jobs.value);
    table_set_init(&pipeline->merged);
    run_log_start(&pipeline->log);
    work_folder_open(&pipeline->work, request->settings->farm.work_dir, call->interrupt);
    struct error err = {0};
    if (!farm_init(&pipeline->farm, &request->settings->farm, jobs, call->arena, &err))
        usage_error(call->command, "%s", err.what);
    if (error_is_set(&err) || !reserve_descriptors(number_max(jobs.value, pipeline->threads)) ||
        !gather_paths(pipeline, request, call))
        return false;
    pipeline->work.depot.room = pipeline_room_of_a_pile(pipeline);
    pipeline->search = plan_search(pipeline, request, call->arena);
    return true;
}

bool pipeline_gather_workers(struct pipeline *pipeline, const struct pipeline_request *request,
                             const struct invocation *call)
{
    return begin(pipeline, request, call) &&
           read_in_workers(pipeline, true, call->interrupt, &(size_t){0});
}

// Adds to `used` how many inputs could be read.
static bool read_stand_in(struct pipeline *pipeline, const struct large_build *build, size_t *used)
{
    const struct abridged *abridged = build->abridged;
    pipeline->read_snapshot = build->was_snapshot;
    share_plan_begin_tables(build->plan, &pipeline->merged);
    abridged_merge(abridged, !share_plan_cuts(build->plan), &pipeline->merged, pipeline->threads);
    share_plan_end_tables(build->plan, &pipeline->merged, pipeline->threads);
    *used += snapshot_report_damage(abridged->snapshot, &pipeline->merged);
    if (!depot_ok(abridged->depot))
        complain("%s", abridged->depot->err->what);
    return depot_ok(abridged->depot);
}

static bool read_paths(struct pipeline *pipeline, const struct pipeline_request *request,
                       const struct invocation *call, size_t *used)
{
    discover(&pipeline->found, &pipeline->search, &pipeline->merged);
    run_log_end_stage(&pipeline->log, "discover");
    const struct collected *collected = request->collected;
    if (collected && error_is_set(&collected->build_fault))
        table_set_add_problem(&pipeline->merged, "the build", SEVERITY_DAMAGED,
                              &collected->build_fault);
    if (collected && error_is_set(&collected->workload_fault))
        table_set_add_problem(&pipeline->merged, "the workload", SEVERITY_DAMAGED,
                              &collected->workload_fault);
    // A report leaves half of the memory for the other tables, and for itself.
    if (request->may_split || request->memory_parts)
        pipeline_allow_spilling(pipeline, request->may_split ? 2 : request->memory_parts);
    if (request->only_counts)
        pipeline_keep_digests(pipeline);
    pipeline_allow_sharding(pipeline, request);
    *used += load_snapshots(pipeline, request, &pipeline->found);
    pipeline->read_snapshot = pipeline->found.snapshots.count;
    return read_in_workers(pipeline, request->keep_workers, call->interrupt, used);
}

bool pipeline_run(struct pipeline *pipeline, const struct pipeline_request *request,
                  const struct invocation *call)
{
    if (!begin(pipeline, request, call))
        return false;
    size_t used = 0;
    bool ok = request->stand_in ? read_stand_in(pipeline, request->stand_in, &used)
                                : read_paths(pipeline, request, call, &used);
    if (!ok || (!table_set_is_large(&pipeline->merged) && !request->keep_workers))
        pipeline_end_reducing(pipeline);
    discovery_free(&pipeline->found);
    run_log_end_stage(&pipeline->log, "merge");

    if (ok && !used && request->may_be_damaged)
        used = accept_as_damaged(pipeline);
    if (ok && !used)
        complain_of_no_input(pipeline);
    else if (ok && request->only_counts)
        finish_problems(pipeline);
    else if (ok && !request->memory_parts)
        ok = pipeline_order(pipeline, request->keep_workers);
    return ok && used;
}

void pipeline_record_checkout(struct pipeline *pipeline, const struct source_settings *sources)
{
    if (pipeline->read_snapshot)
        return;
    struct buffer segment = {0};
    checkout_record(sources, pipeline->paths, pipeline->merged.tables[TABLE_REMARKS],
                    pipeline->merged.tables[TABLE_RECORDINGS], pipeline->threads, &segment);
    table_set_add_segment(&pipeline->merged, TABLE_PROVENANCE, buffer_bytes(&segment), 0);
    table_type_of(TABLE_PROVENANCE)->finish(pipeline->merged.tables[TABLE_PROVENANCE], 1);
    buffer_free(&segment);
}

void pipeline_cut_into_blocks(struct pipeline *pipeline)
{
    if (!pipeline->merged.dataset.board)
        blocks_of_table(&pipeline->blocks, pipeline->merged.tables[TABLE_REMARKS], grain_of_run());
    pipeline->merged.dataset.blocks = &pipeline->blocks;
}

const struct dataset *pipeline_enrich(struct pipeline *pipeline)
{
    profile_warnings_complain(&pipeline->merged.dataset);
    pipeline_cut_into_blocks(pipeline);
    bool ok = enrich(&pipeline->enriched, &pipeline->merged.dataset, pipeline->threads);
    return ok ? &pipeline->enriched.dataset : NULL;
}

struct snapshot_writer *pipeline_begin_snapshot(struct pipeline *pipeline,
                                                struct snapshot_sink sink)
{
    return snapshot_writer_new(&pipeline->enriched.dataset, sink);
}

int pipeline_complain(const struct pipeline *pipeline, bool skipped)
{
    const struct problem_table *problems = pipeline->merged.tables[TABLE_PROBLEMS];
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
    dispatch_close(pipeline->dispatcher);
    work_folder_close(&pipeline->work);
    if (pipeline->log.stages.count)
        print_tables(pipeline);
    pipeline_warn_of_memory(pipeline);
    board_close(pipeline->merged.dataset.board);
    blocks_free(&pipeline->blocks);
    farm_free(&pipeline->farm);
    run_log_free(&pipeline->log);
    enriched_free(&pipeline->enriched);
    table_set_free(&pipeline->merged);
}
