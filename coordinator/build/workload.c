#include "coordinator/build/workload.h"

#include "coordinator/build/gcov_profile.h"
#include "coordinator/console/messages.h"
#include "proto/base/file.h"
#include "proto/base/path.h"

// cpu-clock works in virtual machines too. -N keeps private builds out of the user's ~/.debug.
static struct text_list under_perf(const struct workshop *shop, const char *output,
                                   const char *command)
{
    struct text_list words = {0}, shell = workshop_shell(shop, command);
    words_split(BYTES("perf record -q -N -e cpu-clock -o"), &words, shop->arena);
    text_list_add(shop->arena, &words, output);
    text_list_add(shop->arena, &words, "--");
    for (size_t i = 0; i < shell.count; i++)
        text_list_add(shop->arena, &words, shell.items[i]);
    return words;
}

static bool perf_is_allowed(const struct workshop *shop)
{
    return !workshop_run(shop,
                         &(struct errand){under_perf(shop, workshop_path(shop, "probe.data"), ":"),
                                          .errors = "/dev/null"})
                .status;
}

static bool check_end(struct errand_end end, struct error *err)
{
    return !end.status ||
           fail_with(err, "it ended with status %d, so the profile may not be typical", end.status);
}

// "x86_64-linux-gnu-g++-12" has "x86_64-linux-gnu-gcov-12" beside it.
static const char *gcov_beside(const char *compiler, struct arena *arena)
{
    const char *name = path_name(bytes_of(compiler)).data, *word = strstr(name, "gcc");
    word = word ? word : strstr(name, "g++");
    return word ? arena_printf(arena, "%.*sgcov%s", (int)(word - compiler), compiler,
                               word + strlen("gcc"))
                : "gcov";
}

static bool read_gcc_counts(const struct workload *workload, const struct workshop *shop,
                            const char *compiler, struct error *err)
{
    struct errand gcov = {.output = workshop_path(shop, "gcov.json"), .errors = "/dev/null"};
    const char *words[] = {"find",
                           shop->seen_as,
                           "-name",
                           "*.gcda",
                           "-exec",
                           gcov_beside(compiler, shop->arena),
                           "--json-format",
                           "--stdout",
                           "{}",
                           "+"};
    gcov.words = (struct text_list){words, COUNT_OF(words)};
    if (workshop_run(shop, &gcov).status)
        return fail_with(err, "%s could not read GCC's counts", words[5]);
    return gcov_convert(gcov.output, arena_printf(shop->arena, "%s/gcov.prof", workload->profiles),
                        err);
}

static bool count_in_second_build(const struct workload *workload, struct workshop *shop,
                                  const struct steps *steps, struct error *err)
{
    const struct wrapper_orders orders = {.flags = {[COMPILER_CLANG] = "-fprofile-generate",
                                                    [COMPILER_GCC] = "--coverage",
                                                    [COMPILER_RUSTC] = "-Cprofile-generate"}};
    if (!workshop_refresh(shop))
        return fail_with(err, "the checkout could not be copied again");
    // What the build itself runs is no part of the workload.
    struct errand build = {workshop_words(shop, workload->build), .orders = &orders,
                           .errors = workload->log, .variable = "LLVM_PROFILE_FILE=/dev/null"};
    int status = workshop_run(shop, &build).status;
    if (status)
        return fail_with(err, "the instrumented build ended with status %d, so there is no profile",
                         status);
    const char *forget[] = {"find", shop->seen_as, "-name", "*.gcda", "-delete"};
    workshop_run(shop, &(struct errand){.words = {forget, COUNT_OF(forget)}});

    struct errand run = {workshop_shell(shop, workload->command), .errors = workload->log,
                         .variable = arena_printf(shop->arena, "LLVM_PROFILE_FILE=%s/%%m.profraw",
                                                  workload->profiles)};
    check_end(workshop_run(shop, &run), err);
    const char *gcc = steps_program(steps, COMPILER_GCC);
    return (!gcc || read_gcc_counts(workload, shop, gcc, err)) && !error_is_set(err);
}

bool workload_profile(const struct workload *workload, struct workshop *shop,
                      const struct steps *steps, struct error *err)
{
    if (!file_make_folders(workload->profiles, err))
        return false;
    if (workload->profiler != PROFILER_INSTRUMENT && perf_is_allowed(shop)) {
        complain("profiling the workload with perf");
        const char *recording = arena_printf(shop->arena, "%s/perf.data", workload->profiles);
        return check_end(
            workshop_run(shop, &(struct errand){under_perf(shop, recording, workload->command),
                                                .errors = workload->log}),
            err);
    }
    const char *no_perf = "perf is not installed, or kernel.perf_event_paranoid forbids it";
    if (workload->profiler == PROFILER_PERF)
        return fail_with(err, "there is no profile: %s", no_perf);
    if (!workload->build.count || shop->copy == shop->checkout)
        return fail_with(err, "there is no profile: it takes perf, or a second build in a private "
                              "copy, which -p and --in-place do not make");
    complain("profiling the workload with a second, instrumented build%s%s",
             workload->profiler ? "" : ": ", workload->profiler ? "" : no_perf);
    return count_in_second_build(workload, shop, steps, err);
}
