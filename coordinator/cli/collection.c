#include "coordinator/cli/collection.h"

#include "coordinator/build/replay.h"
#include "coordinator/console/messages.h"
#include "coordinator/console/output_folder.h"
#include "proto/base/file.h"
#include "proto/base/number.h"
#include "proto/base/parallel.h"

#include <dirent.h>
#include <unistd.h>

#define FIELD(name) offsetof(struct collection_settings, name)

static const struct option options[] = {
    {"run", 0, OPTION_TEXT, FIELD(run), "COMMAND",
     "a typical workload, for the shell; it runs in the private copy"},
    {"profiler", 0, OPTION_TEXT, FIELD(profiler), "KIND",
     "perf, instrument, or auto: perf where it is allowed (the default)"},
    {"checkout", 0, OPTION_TEXT, FIELD(workshop.checkout), "DIR",
     "what to copy (default: the top of the git repository, or else this folder)"},
};

const struct option_group collection_options = {"Building", options, COUNT_OF(options)};

static bool choose_profiler(const char *name, enum profiler *profiler, struct error *err)
{
    static const char *const names[PROFILER_COUNT] = {"auto", "perf", "instrument"};
    size_t chosen = PROFILER_AUTO;
    bool ok =
        !name || option_choose("--profiler", bytes_of(name), names, PROFILER_COUNT, &chosen, err);
    *profiler = (enum profiler)chosen;
    return ok;
}

static const char *log_of(const struct collection *collection, bool quiet)
{
    return quiet ? workshop_path(&collection->shop, "log") : NULL;
}

static void show_log(const char *log)
{
    struct buffer text = {0};
    struct error ignored = {0};
    if (log && file_load(log, GIB, &text, &ignored))
        file_write(STDERR_FILENO, buffer_bytes(&text), &ignored);
    buffer_free(&text);
}

static bool replay_database(struct collection *collection, const char *database,
                            const struct pipeline_settings *pipeline)
{
    struct replay replay = {
        database, collection->steps.outputs = workshop_path(&collection->shop, "objects"),
        &collection->orders,
        pipeline->jobs.value ? (unsigned)pipeline->jobs.value : parallel_cpu_count(),
        .show_progress = !pipeline->no_progress};
    if (!replay_run(&replay, &collection->shop))
        return false;
    if (replay.failures)
        fail_with(&collection->collected.build_fault,
                  "%zu of %zu entries did not compile, so this report is incomplete",
                  replay.failures, replay.entries);
    return true;
}

static bool run_build(struct collection *collection, struct text_list words, const char *log)
{
    struct workshop *shop = &collection->shop;
    if (shop->copy != shop->checkout)
        complain("building in a private copy of %s", shop->checkout);
    if (!workshop_refresh(shop))
        return false;
    int status = workshop_run(shop, &(struct errand){workshop_words(shop, words),
                                                     .orders = &collection->orders, .errors = log})
                     .status;
    if (status) {
        show_log(log);
        fail_with(&collection->collected.build_fault,
                  "it ended with status %d, so this report is incomplete", status);
    }
    return true;
}

static void explain_nothing_compiled(const struct collection *collection,
                                     const struct collection_settings *settings)
{
    if (error_is_set(&collection->collected.build_fault))
        complain("the build failed before it compiled anything; its own output is above");
    else if (settings->database)
        complain("%s has no entry for clang or GCC, so nothing was compiled", settings->database);
    else
        complain("the build compiled nothing. If it was up to date, give a command that builds "
                 "everything, such as "
                 "`make -B` or `sh -c 'make clean && make'`. A compiler that is linked statically, "
                 "or started with a "
                 "cleared environment or by a server (Bazel, SCons), is not seen: use -p, or "
                 "docs/inputs.md");
}

bool collection_build(struct collection *collection, const struct collection_settings *settings,
                      const struct analyze_settings *analysis, const char *output, bool quiet,
                      const struct invocation *call)
{
    struct error err = {0};
    if (!settings->database == !call->operands.count)
        fail_with(&err,
                  settings->database
                      ? "-p takes the place of a build command"
                      : "give the build command after --, as in `optmill %s -- make -j8`",
                  call->command->name);
    if (!choose_profiler(settings->profiler, &(enum profiler){0}, &err) || error_is_set(&err) ||
        !analyze_check(analysis, &err)) {
        usage_error(call->command, "%s", err.what);
        return false;
    }
    // Before the build, and not after it.
    struct output_folder *folder = output_folder_open(output, call->interrupt);
    output_folder_close(folder);
    if (!folder)
        return false;
    struct workshop_settings workshop = settings->workshop;
    workshop.in_place |= settings->database != NULL;
    if (!workshop_open(&collection->shop, &workshop, analysis->pipeline.farm.work_dir, output,
                       call->arena, call->interrupt))
        return false;
    collection->orders.steps = workshop_path(&collection->shop, "steps");
    struct steps *steps = &collection->steps;
    steps->tree = workshop_surroundings(&collection->shop);
    if (!(settings->database ? replay_database(collection, settings->database, &analysis->pipeline)
                             : run_build(collection, call->operands, log_of(collection, quiet))))
        return false;
    steps_load(steps, collection->orders.steps);
    if (!steps->compiles)
        explain_nothing_compiled(collection, settings);
    else if (!steps->optimized)
        complain(
            "every file was compiled without optimization (-O0), so there is little to report. "
            "Build as you ship: "
            "with -O2, -DCMAKE_BUILD_TYPE=Release, --buildtype=release or `cargo build --release`");
    return steps->compiles;
}

static bool is_empty(const char *path)
{
    DIR *folder = opendir(path);
    size_t entries = 0;
    while (folder && readdir(folder))
        entries++;
    if (folder)
        closedir(folder);
    return entries <= 2;
}

void collection_profile(struct collection *collection, const struct collection_settings *settings,
                        bool quiet, const struct invocation *call)
{
    if (!settings->run)
        return;
    if (error_is_set(&collection->collected.build_fault)) {
        complain("the workload is not run, since the build failed");
        return;
    }
    struct error *fault = &collection->collected.workload_fault;
    struct workload workload = {settings->run, .build = call->operands,
                                .profiles = collection->profiles =
                                    workshop_path(&collection->shop, "profiles"),
                                .log = log_of(collection, quiet)};
    choose_profiler(settings->profiler, &workload.profiler, fault);
    if (!workload_profile(&workload, &collection->shop, &collection->steps, fault))
        show_log(workload.log);
    else if (is_empty(workload.profiles))
        fail_with(fault, "it left no profile: does it run the program that was built, and does "
                         "that exit normally?");
}

struct text_list collection_inputs(struct collection *collection, struct analyze_settings *analysis)
{
    const struct workshop *shop = &collection->shop;
    collection->collected.describe = steps_describe;
    collection->collected.context = &collection->steps;
    analysis->collected = &collection->collected;
    // The copy has what the build generated, and crates name their files from where Cargo ran.
    struct text_list folders = {0}, *given = &analysis->site.sources.folders, paths = {0};
    text_list_add(shop->arena, &folders, shop->checkout);
    text_list_add(shop->arena, &folders, shop->copy);
    if (steps_program(&collection->steps, COMPILER_RUSTC))
        text_list_add(shop->arena, &folders, shop->start);
    for (size_t i = 0; i < given->count; i++)
        text_list_add(shop->arena, &folders, given->items[i]);
    *given = folders;
    text_list_add(shop->arena, &paths, collection->orders.steps);
    if (collection->profiles)
        text_list_add(shop->arena, &paths, collection->profiles);
    return paths;
}

void collection_close(struct collection *collection)
{
    steps_free(&collection->steps);
    workshop_close(&collection->shop);
}
