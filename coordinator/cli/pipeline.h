// From paths to a dataset: discover, shard, read in workers, merge. Every command that reads inputs
// goes through here, and binds pipeline_options.
#pragma once

#include "coordinator/analysis/enrich/enrich.h"
#include "coordinator/analysis/remarks/remark_filter.h"
#include "coordinator/cli/command.h"
#include "coordinator/farm/discover.h"
#include "coordinator/farm/dispatch.h"
#include "coordinator/farm/farm.h"
#include "coordinator/farm/run_log.h"
#include "coordinator/merge/blocks.h"
#include "coordinator/merge/reduce.h"
#include "coordinator/merge/snapshot.h"
#include "coordinator/merge/snapshot_writer.h"
#include "coordinator/sources/sources.h"

struct pipeline_settings {
    struct optional_number jobs;
    struct text_list files_from;
    bool no_progress, time_report, stats;
    const char *info_output_file;
    struct farm_settings farm;
};

extern const struct option_group pipeline_options;

#define REMARK_KINDS \
    (KIND_BIT(INPUT_REMARKS_YAML) | KIND_BIT(INPUT_REMARKS_BITSTREAM) | KIND_BIT(INPUT_REMARKS_GCC))

// A build that is too large to be compared whole: see large_builds.h.
struct large_build {
    struct text_list paths;
    bool was_snapshot; // or else this run has made it one
    struct input input;
    struct snapshot snapshot;
    const struct abridged *abridged;
    const struct share_plan *plan;
};

// What `collect` knows of the inputs that it has made.
struct collected {
    // As in discovery_request.
    void (*describe)(const void *context, struct input *input, struct surroundings *surroundings,
                     struct arena *arena);
    const void *context;
    struct error build_fault, workload_fault; // each makes the report incomplete
};

struct pipeline_request {
    const struct pipeline_settings *settings;
    struct text_list paths;
    const uint64_t *weights; // one for each path, or NULL

    uint32_t kinds;           // KIND_BITs of what to read besides snapshots; 0 for everything
    enum input_kind fallback; // the reader for a named file that no wanted kind claims
    uint32_t options[INPUT_KIND_COUNT]; // become input.options

    bool keep_repeats;    // a file that is reached twice counts twice
    bool every_file;      // a file in a folder counts as named
    bool directory_order; // number files as folders list them, not by name
    bool may_be_damaged;  // if nothing can be read, that is a problem in the tables and no failure
    bool whole_snapshots; // nothing is taken from a damaged one
    bool only_counts;     // all remarks end up in TABLE_DIGESTS, and no table is put in order

    bool keep_workers; // until pipeline_end_reducing, for `reducing`
    bool may_split;    // the command can work with a board
    // Unless it is 0, remarks that outgrow this part of the memory are spilled, and then the
    // workers stay. The command must call pipeline_order itself, if it wants that.
    unsigned memory_parts;
    // The TABLE_BITs of those whose rows may stay in the work folder (proto/model/sharding.h). If
    // any do, so do the workers.
    uint32_t bounded;
    bool sample_outlines; // will do: see sample_shards.h
    // For a command that wants only the remarks that this lets through; or NULL.
    const struct remark_filter *search;
    const struct collected *collected;  // or NULL
    const struct large_build *stand_in; // read in place of the paths; or NULL
};

// It must not move.
struct pipeline {
    struct table_set merged;
    struct enriched enriched; // after pipeline_enrich
    unsigned threads;         // for the coordinator's own parallel work
    struct run_log log;
    bool read_snapshot;
    bool searched;          // the request's search was applied, so the tables hold nothing else
    struct text_list paths; // the request's, then those of --files-from
    const struct pipeline_settings *settings;
    bool *warned_of_memory;

    // The workers stay as long as the dataset has a board.
    struct farm farm;
    struct discovery_request search;
    struct discovery found;
    struct dispatcher *dispatcher;
    struct work_folder work;
    struct reduce_farm reducing;
    struct blocks blocks; // if it has
};

// False, after a complaint, if there is nothing to report on: no input, or no worker.
// Call pipeline_close either way.
bool pipeline_run(struct pipeline *pipeline, const struct pipeline_request *request,
                  const struct invocation *call);

// The same, but reads nothing: for a command that needs only `reducing`.
bool pipeline_gather_workers(struct pipeline *pipeline, const struct pipeline_request *request,
                             const struct invocation *call);

// Adds to the tables what the sources are like now, unless the tables are from an earlier time.
void pipeline_record_checkout(struct pipeline *pipeline, const struct source_settings *sources);

// What `enrich` needs of a build that is to be reported or stored. pipeline_enrich calls it.
void pipeline_cut_into_blocks(struct pipeline *pipeline);

// The dataset for analysis and reports. It also warns of profiles that disagree. NULL
// only if it has a board.
const struct dataset *pipeline_enrich(struct pipeline *pipeline);

// Once it is enriched.
struct snapshot_writer *pipeline_begin_snapshot(struct pipeline *pipeline,
                                                struct snapshot_sink sink);

// Lets the workers go. False, after a complaint, if any of their reduce tasks failed.
bool pipeline_end_reducing(struct pipeline *pipeline);

// Names the damaged inputs on standard error, and with `skipped` the skipped ones too.
// Returns EXIT_INPUT_DAMAGED or EXIT_DONE.
int pipeline_complain(const struct pipeline *pipeline, bool skipped);

// Prints the tables of --time-report and --stats, and frees everything.
void pipeline_close(struct pipeline *pipeline);
