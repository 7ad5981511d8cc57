#include "coordinator/cli/large_builds.h"

#include "coordinator/cli/compared_build.h"
#include "coordinator/cli/pipeline_memory.h"
#include "coordinator/cli/reducers.h"
#include "coordinator/cli/seen_build.h"
#include "coordinator/console/messages.h"
#include "coordinator/merge/partition.h"
#include "coordinator/merge/snapshot_writer.h"
#include "proto/base/number.h"
#include "proto/base/parallel.h"
#include "proto/wire/parcel_file.h"

// A comparison holds two builds, and as much again to match them.
enum { BUILDS_IN_MEMORY = 5 };

static bool open_snapshot(struct large_build *build, const char *path, struct error *err)
{
    build->input = (struct input){path, INPUT_SNAPSHOT, .parts = 1, .weight = 1};
    if (snapshot_open(&build->snapshot, &build->input, err) && build->snapshot.indexed)
        return true;
    snapshot_close(&build->snapshot);
    build->snapshot.input = NULL;
    return fail_with(err, "the snapshot has no index");
}

static uint64_t likely_rows(const struct snapshot *snapshot)
{
    uint64_t partitions = 0;
    for (size_t part = 0; part < snapshot->parts.count; part++)
        partitions += snapshot_part_is(snapshot, part, table_type_of(TABLE_REMARKS)->name);
    return partitions * PARTITION_USUAL_ROWS;
}

// The memory that its other rows take.
static uint64_t likely_other_weight(const struct snapshot *snapshot, const struct discovery *found)
{
    enum { WEIGHT_PER_PACKED_BYTE = 24 };
    uint64_t weight = 0;
    for (enum table_id id = 0; id < TABLE_COUNT; id++) {
        if (!(BOUNDED_TABLES & TABLE_BIT(id)))
            continue;
        for (size_t part = 0; snapshot->input && part < snapshot->parts.count; part++)
            if (snapshot_part_is(snapshot, part, table_type_of(id)->name))
                weight += snapshot->parts.items[part].size * WEIGHT_PER_PACKED_BYTE;
        for (size_t i = 0; i < found->inputs.count; i++)
            weight += table_type_of(id)->sharding->guess(&found->inputs.items[i]);
    }
    return weight;
}

// Opens its snapshot too, if that is all it is. Abridging one is quicker than loading it. Anything
// else must be made a snapshot first, which pays only if memory is short.
static bool is_large(struct large_build *build, const struct pipeline_request *like,
                     struct arena *arena)
{
    struct farm farm;
    struct table_set problems;
    struct discovery found;
    farm_init(&farm, &like->settings->farm, like->settings->jobs, arena, &(struct error){0});
    table_set_init(&problems);
    discover(&found,
             &(struct discovery_request){.paths = build->paths,
                                         .kinds = like->kinds,
                                         .options = like->options,
                                         .threads = parallel_cpu_count()},
             &problems);
    unsigned grain = grain_of_run();
    uint64_t small = 2 * SMALL_BUILD_ROWS / grain,
             room = farm.memory / WEIGHT_PER_REMARK / BUILDS_IN_MEMORY / grain;
    bool large = discovery_likely_remarks(&found) > room;
    build->was_snapshot = found.snapshots.count;
    if (found.snapshots.count == 1 && !found.inputs.count &&
        open_snapshot(build, arena_printf(arena, "%s", found.snapshots.items->path),
                      &(struct error){0}))
        large = likely_rows(&build->snapshot) > number_min(small, room);
    large |= likely_other_weight(&build->snapshot, &found) > room * WEIGHT_PER_REMARK;
    discovery_free(&found);
    table_set_free(&problems);
    farm_free(&farm);
    return large;
}

static void forget_snapshot(struct large_build *build)
{
    if (build->snapshot.input)
        snapshot_close(&build->snapshot);
    build->snapshot.input = NULL;
}

static void append_to_depot(void *depot, struct bytes more)
{
    ((const struct depot *)depot)->store(depot, 0, 0, more);
}

// This keeps step with analyse in reducers.c, meeting for meeting.
static bool write_snapshot(struct pipeline *pipeline, struct depot *depot)
{
    struct board *board = pipeline->merged.dataset.board;
    partitions_brief(board, &(struct filter_settings){0}, &(struct findings_settings){0},
                     GOAL_ROWS);
    pipeline_cut_into_blocks(pipeline);
    if (enrich(&pipeline->enriched, &pipeline->merged.dataset, pipeline->threads) &&
        board_meet(board)) {
        struct snapshot_writer *writer =
            pipeline_begin_snapshot(pipeline, (struct snapshot_sink){append_to_depot, depot});
        snapshot_writer_run_all(writer, pipeline_packing_threads(pipeline));
        snapshot_writer_finish(writer);
    }
    return pipeline_end_reducing(pipeline);
}

static bool open_or_complain(struct large_build *build, const char *path)
{
    struct error err = {0};
    if (!open_snapshot(build, path, &err))
        complain_about(path, &err);
    return !error_is_set(&err);
}

static bool make_snapshot(struct large_builds *builds, struct large_build *build,
                          struct pipeline_request request, const struct source_settings *sources,
                          const struct invocation *call)
{
    struct work_folder *folder = &builds->snapshots;
    struct compared_build read = {0};
    request.may_split = true;
    request.bounded = BOUNDED_TABLES;
    work_folder_begin_file(folder);
    bool ok = compared_build_read(&read, build->paths.items[0], &request, sources, call) &&
              write_snapshot(&read.pipeline, &folder->depot);
    compared_build_close(&read);
    if (!depot_ok(&folder->depot))
        complain("%s", folder->err.what);
    if (!ok || !depot_ok(&folder->depot))
        return false;
    char *path = parcel_file_path(folder->path, folder->file);
    ok = open_or_complain(build, arena_printf(call->arena, "%s", path));
    free(path);
    return ok;
}

static void free_builds(struct large_builds *builds)
{
    for (size_t i = 0; i < builds->count; i++)
        forget_snapshot(&builds->all[i]);
    free(builds->all);
    builds->all = NULL;
}

bool large_builds_open(struct large_builds *builds, struct text_list paths,
                       const struct pipeline_request *like, enum large_reading reading,
                       const struct source_settings sources[2], const struct invocation *call)
{
    builds->count = paths.count + (reading == LARGE_BASELINES);
    builds->all = memory_zeroed(builds->count, sizeof *builds->all);
    bool any = false;
    for (size_t i = 0; i < builds->count; i++) {
        builds->all[i].paths =
            i < paths.count ? (struct text_list){&paths.items[i], 1} : like->paths;
        any |= is_large(&builds->all[i], like, call->arena);
    }
    if (!any) {
        free_builds(builds);
        return true;
    }
    builds->abridged = memory_zeroed(builds->count, sizeof *builds->abridged);
    work_folder_open(&builds->snapshots, like->settings->farm.work_dir, call->interrupt);
    for (size_t i = 0; i < paths.count; i++) {
        struct large_build *build = &builds->all[i];
        struct pipeline_request request =
            reading != LARGE_PAIR ? seen_build_request(like, i > 0) : *like;
        if (build->snapshot.input && request.whole_snapshots &&
            !snapshot_is_whole(&build->snapshot, &(struct error){0}))
            forget_snapshot(build);
        if (!build->snapshot.input &&
            !make_snapshot(builds, build, request, &sources[i + 1 == builds->count], call))
            return false;
    }
    return true;
}

// A failure is left in the pipeline.
static void abridge_on(struct large_builds *builds, const struct rule_list *rules,
                       struct pipeline *pipeline)
{
    for (size_t i = 0; i < builds->count; i++) {
        builds->abridged[i].snapshot = &builds->all[i].snapshot;
        builds->all[i].abridged = &builds->abridged[i];
        builds->all[i].plan = &builds->plan;
    }
    abridge(builds->abridged, builds->count, rules, &pipeline->reducing);
    builds->plan =
        share_plan_for(builds->abridged, builds->count, &pipeline->reducing, pipeline->farm.listen);
    run_log_end_stage(&pipeline->log, "abridge");
}

bool large_builds_abridge(struct large_builds *builds, const struct rule_list *rules,
                          const struct pipeline_request *like, const struct invocation *call)
{
    if (!builds->all)
        return true;
    struct pipeline_request request = *like;
    request.paths = builds->all[0].paths;
    if (!pipeline_gather_workers(&builds->workers, &request, call))
        return false;
    abridge_on(builds, rules, &builds->workers);
    return depot_ok(&builds->workers.work.depot) || large_builds_conclude(builds);
}

bool large_builds_conclude(struct large_builds *builds)
{
    if (!builds->workers.settings)
        return true;
    run_log_end_stage(&builds->workers.log, "compare");
    return pipeline_end_reducing(&builds->workers);
}

bool large_builds_abridge_with(struct large_builds *builds, const struct rule_list *rules,
                               struct pipeline *last, const char *snapshot)
{
    struct large_build *build = &builds->all[builds->count - 1];
    forget_snapshot(build);
    build->paths = last->paths;
    if (!open_or_complain(build, snapshot))
        return false;
    abridge_on(builds, rules, last);
    return depot_ok(&last->work.depot);
}

struct pipeline_request large_builds_request(const struct large_builds *builds, size_t build,
                                             const struct pipeline_request *like)
{
    struct pipeline_request request = *like;
    request.stand_in = builds->all ? &builds->all[build] : NULL;
    return request;
}

void large_builds_close(struct large_builds *builds)
{
    if (!builds->all)
        return;
    for (size_t i = 0; i < builds->count; i++)
        abridged_free(&builds->abridged[i]);
    free(builds->abridged);
    free_builds(builds);
    pipeline_close(&builds->workers);
    work_folder_close(&builds->snapshots);
}
