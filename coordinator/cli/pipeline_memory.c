#include "coordinator/cli/pipeline_memory.h"

#include "coordinator/console/messages.h"
#include "coordinator/merge/shards.h"
#include "coordinator/merge/spread.h"
#include "proto/base/number.h"
#include "proto/model/profile/sample_table.h"
#include "proto/model/remarks/digest_table.h"

#include <inttypes.h>

// How far off the guess may be. Beyond that, to begin merging here would be wasted.
enum { GUESS_MARGIN = 4 };

// Of the memory, each table but the remarks may take this part. On a farm, one that workers can
// merge takes no more than the other.
enum { PARTS_FOR_TABLES = 12 };
#define SMALL_TABLE (64 * MIB)

// A command may fill several at once, and has its tables to hold as well.
uint64_t pipeline_room_of_a_pile(const struct pipeline *pipeline)
{
    enum { PILES_IN_MEMORY = 32 };
    return number_max(pipeline->farm.memory / PILES_IN_MEMORY, 4 * MIB) / grain_of_run();
}

// On a farm, all that is not small is split, since the coordinator would keep the workers waiting;
// and so it is with a cache, which then spares the partitions that are last night's.
void pipeline_allow_spilling(struct pipeline *pipeline, unsigned parts)
{
    const struct farm *farm = &pipeline->farm;
    uint64_t rows = farm->memory / parts / WEIGHT_PER_REMARK;
    if (farm->listen || farm->cache.shown)
        rows = number_min(rows, SMALL_BUILD_ROWS);
    rows /= grain_of_run();
    // Which remarks are merged first is a matter of chance, so tasks that had them would never be
    // found in the cache.
    uint64_t surely = farm->cache.shown ? rows + rows / 2 : rows * GUESS_MARGIN;
    struct spill *spill = &pipeline->merged.spills[TABLE_REMARKS];
    spill->depot = &pipeline->work.depot;
    spill->limit = rows * WEIGHT_PER_REMARK;
    spill->at_once = discovery_likely_remarks(&pipeline->found) > surely;
}

// Inputs that repeat one another fit however many they are. So their sum counts only where merging
// here has a price: on a farm, and with a cache, for the same reasons as with remarks.
static uint64_t guess_weight(const struct pipeline *pipeline, const struct sharding *sharding)
{
    bool sum = sharding->split && (pipeline->farm.listen || pipeline->farm.cache.shown);
    uint64_t weight = 0;
    for (size_t i = 0; i < pipeline->found.inputs.count; i++) {
        uint64_t guess = sharding->guess(&pipeline->found.inputs.items[i]);
        weight = sum ? number_add(weight, guess) : number_max(weight, guess);
    }
    return weight;
}

void pipeline_allow_sharding(struct pipeline *pipeline, const struct pipeline_request *request)
{
    const struct farm *farm = &pipeline->farm;
    uint64_t limit = farm->memory / PARTS_FOR_TABLES;
    ((struct sample_table *)pipeline->merged.tables[TABLE_SAMPLES])->keeps_outlines =
        request->sample_outlines;
    for (enum table_id id = 0; id < TABLE_COUNT; id++) {
        if (!(request->bounded & TABLE_BIT(id)))
            continue;
        struct spill *spill = &pipeline->merged.spills[id];
        spill->depot = &pipeline->work.depot;
        const struct sharding *sharding = table_type_of(id)->sharding;
        spill->limit = (farm->listen && sharding->split ? number_min(limit, SMALL_TABLE) : limit) /
                       grain_of_run();
        spill->at_once = guess_weight(pipeline, sharding) > spill->limit;
        if (!spill->at_once)
            continue;
        // With a folder from the start, not even the first results pass through the coordinator.
        spill->depot->store(spill->depot, 0, 0, BYTES(""));
        pipeline->merged.spilling |= TABLE_BIT(id);
    }
}

// The rest is for results on their way, and for the count.
void pipeline_keep_digests(struct pipeline *pipeline)
{
    pipeline->merged.only_digests = true;
    digest_table_bound(pipeline->merged.tables[TABLE_DIGESTS], &pipeline->work.depot,
                       pipeline->farm.memory / 4 / grain_of_run());
}

static bool run_reduce_tasks(const struct reduce_farm *farm, const char *reducer,
                             struct reduce_order *orders, size_t count)
{
    struct pipeline *pipeline = farm->context;
    return depot_ok(farm->depot) &&
           dispatch_reduce(pipeline->dispatcher, reducer, orders, count, farm->depot->err);
}

static void drop_parcels(const struct reduce_farm *farm, const struct parcels *parcels)
{
    work_folder_drop(&((struct pipeline *)farm->context)->work, parcels);
}

static void fence_parcels(const struct reduce_farm *farm)
{
    work_folder_begin_file(&((struct pipeline *)farm->context)->work);
}

void pipeline_allow_reducing(struct pipeline *pipeline)
{
    pipeline->reducing = (struct reduce_farm){
        .run = run_reduce_tasks,
        .drop = drop_parcels,
        .fence = fence_parcels,
        .context = pipeline,
        .depot = &pipeline->work.depot,
        .workers = dispatch_expected_workers(pipeline->dispatcher),
        .memory = pipeline->farm.memory,
        .cached = pipeline->farm.cache.shown != NULL,
        .grain = grain_of_run(),
    };
}

bool pipeline_order(struct pipeline *pipeline, bool keep_workers)
{
    struct table_set *merged = &pipeline->merged;
    shards_merge(merged, &pipeline->reducing, pipeline->threads);
    keep_workers = keep_workers || merged->outgrown;
    bool split = merged->spills[TABLE_REMARKS].segments.count &&
                 spread_survey(merged, &pipeline->reducing, pipeline->threads, &pipeline->blocks);
    if (!split && !(keep_workers && depot_ok(&pipeline->work.depot)) &&
        !pipeline_end_reducing(pipeline))
        return false;
    table_set_finish(merged, pipeline->threads);
    memory_return_spare();
    if (merged->outgrown && !depot_ok(&pipeline->work.depot))
        return pipeline_end_reducing(pipeline);
    if (split) {
        merged->dataset.board = spread_split(merged, &pipeline->reducing, &pipeline->blocks);
        merged->dataset.depot = &pipeline->work.depot;
    }
    run_log_end_stage(&pipeline->log, "order");
    return true;
}

bool pipeline_end_reducing(struct pipeline *pipeline)
{
    dispatch_dismiss(pipeline->dispatcher);
    if (error_is_set(&pipeline->work.err))
        complain("%s", pipeline->work.err.what);
    return !error_is_set(&pipeline->work.err);
}

unsigned pipeline_packing_threads(const struct pipeline *pipeline)
{
    const uint64_t memory_per_thread = 64 * MIB;
    return (unsigned)number_min(pipeline->threads, 1 + pipeline->farm.memory / memory_per_thread);
}

void pipeline_warn_of_memory(const struct pipeline *pipeline)
{
    uint64_t peak = pipeline->settings->farm.memory ? run_log_peak_memory(&pipeline->log) : 0;
    if (peak <= pipeline->farm.memory || !pipeline->log.stages.count || *pipeline->warned_of_memory)
        return;
    *pipeline->warned_of_memory = true;
    complain("warning: a process held %" PRIu64 " MiB, which is more than --memory %s; "
             "docs/scaling.md says what cannot be split",
             number_divide_up(peak, MIB), pipeline->settings->farm.memory);
}
