// Mistakes in how a build was made or handed over, which leave the rest of a report short or wrong.
#include "coordinator/analysis/findings/finders.h"

#include "coordinator/analysis/profile/staleness.h"
#include "coordinator/names/namesakes.h"
#include "proto/model/compile/trace_table.h"
#include "proto/model/object/location_table.h"
#include "proto/model/problem_table.h"

#include <inttypes.h>

enum {
    NOTABLY_STALE = 500, // hundredths of a percent
    WHOLLY_STALE = 10000,
    // Without LTO a call is seen later only where a header's function is compiled in two files.
    CALLS_NEVER_SEEN_PER_SEEN = 4,
};

// How many inputs were passed over with this in the reason.
static size_t count_skipped(const struct dataset *dataset, const char *reason)
{
    const struct problem_table *problems = dataset->tables[TABLE_PROBLEMS];
    size_t count = 0;
    for (size_t i = 0; i < problems->rows.count; i++)
        count += problems->rows.items[i].severity == SEVERITY_SKIPPED &&
                 strstr(problems->rows.items[i].message, reason);
    return count;
}

static bool holds_lto_objects(const struct dataset *dataset)
{
    return count_skipped(dataset, "LLVM bitcode") || count_skipped(dataset, "GCC LTO object");
}

// Which kinds of pass have spoken.
struct voices {
    bool optimizer, linker, gcc;
    bool late; // passes that run only in the linker when LTO is on
};

static struct voices voices_of(const struct triage *triage)
{
    const struct remark_table *table = triage->table;
    struct voices voices = {.late = triage_saw_code(triage)};
    for (size_t i = 0; i < table->topics.count; i++) {
        const struct remark_topic *topic = &table->topics.items[i];
        const struct pass *pass = remark_pass(table, topic);
        bool gcc = remark_topic_is_gccs(table, topic);
        // At -O0 the always-inliner still runs, under the name of the inliner.
        voices.optimizer |= !pass->runs_unoptimized &&
                            !bytes_equal(remark_string(table, topic->name), BYTES("AlwaysInline"));
        voices.linker |= pass->job == JOB_LINK;
        voices.gcc |= gcc;
        voices.late |= gcc && pass->left_to_linker;
    }
    return voices;
}

enum lto_state findings_lto_state(const struct findings_request *request,
                                  const struct triage *triage)
{
    const struct function_table *functions = request->dataset->tables[TABLE_FUNCTIONS];
    struct voices voices = voices_of(triage);
    if (voices.linker || triage->tally[TALLY_SEEN_LATER] * CALLS_NEVER_SEEN_PER_SEEN >
                             triage->tally[TALLY_NEVER_SEEN])
        return LTO_LINKED;
    if (holds_lto_objects(request->dataset))
        return voices.late ? LTO_LINKED : LTO_LINK_MISSING;
    // With no objects to go by, a filter on passes would look the same.
    bool suspect = !voices.late && voices.optimizer && !voices.gcc && !functions->fact_count;
    return suspect ? LTO_LINK_PERHAPS_MISSING : LTO_OFF;
}

// Whether the inputs are what a compiler leaves, as against profiles alone.
static bool holds_compiles(const struct dataset *dataset)
{
    const struct function_table *functions = dataset->tables[TABLE_FUNCTIONS];
    const struct trace_table *traces = dataset->tables[TABLE_TRACES];
    return functions->fact_count || traces->traces.count || holds_lto_objects(dataset);
}

static void check_debug_info(struct findings *findings, const struct dataset *dataset)
{
    const struct location_table *locations = dataset->tables[TABLE_LOCATIONS];
    uint64_t rows = dataset->census[CENSUS_ROWS], unlocated = dataset->census[CENSUS_UNLOCATED];
    size_t bare = count_skipped(dataset, "no debug information");
    // Any build has a few remarks without a place, and a few objects written in assembly.
    struct bytes figure = {0};
    if (unlocated > rows / 2)
        figure = findings_printf(findings, "%" PRIu64 " of %" PRIu64 " remarks have no source line",
                                 unlocated, rows);
    else if (bare > locations->files.count)
        figure = findings_printf(findings, "%zu of %zu object files %s none", bare,
                                 bare + locations->files.count, bare == 1 ? "holds" : "hold");
    if (figure.size)
        findings_add(findings, CAUSE_NO_DEBUG_INFO)->figure = figure;
}

// Remarks take their hotness from a profile beside them, so none having any is the sign.
static bool remarks_miss_profile(const struct dataset *dataset, const struct triage *triage)
{
    if (triage->tally[TALLY_HOT])
        return false;
    return dataset->profile_fit ? dataset->profile_fit == PROFILE_MISSES
                                : triage->tally[TALLY_PROFILED] > 0;
}

static void add_stale_profile(struct findings *findings, const struct dataset *dataset,
                              const struct staleness *staleness)
{
    uint64_t share = staleness_share(staleness);
    struct finding *finding = findings_add(findings, CAUSE_STALE_PROFILE);
    finding->figure = findings_printf(findings, "%" PRIu64 "%%", share / 100);
    finding->count = staleness->functions.count;
    for (size_t i = 0; i < staleness->functions.count && i < FINDING_MOST_PLACES; i++) {
        const struct stale_function *stale = &staleness->functions.items[i];
        struct function function =
            name_is_shared(dataset->tables[TABLE_REMARKS], stale->name)
                ? (struct function){.file = BYTES("")}
                : function_table_find(dataset->tables[TABLE_FUNCTIONS], stale->name);
        findings_add_place(
            findings, finding,
            (struct finding_place){
                .function = arena_copy(&findings->arena, stale->name),
                .file = function.file,
                .line = function.line,
                .note = findings_printf(findings, "%" PRIu64 " samples, but %s", stale->samples,
                                        stale->reason == STALE_GONE
                                            ? "no object defines the function"
                                            : "the function's control flow has changed"),
            });
    }
}

static void check_profile(struct findings *findings, const struct findings_request *request,
                          const struct triage *triage)
{
    struct staleness staleness = {0};
    staleness_build(&staleness, request->dataset);
    uint64_t share = staleness.known ? staleness_share(&staleness) : 0;
    if ((share == WHOLLY_STALE && !staleness.changed) ||
        remarks_miss_profile(request->dataset, triage))
        findings_add(findings, CAUSE_PROFILE_MISMATCH);
    else if (share >= NOTABLY_STALE)
        add_stale_profile(findings, request->dataset, &staleness);
    staleness_free(&staleness);
}

static void check_fit(struct findings *findings, const struct findings_request *request,
                      const struct compiles *compiles, enum remark_fit fit, enum cause_id cause)
{
    struct finding *finding = NULL;
    size_t count = 0;
    for (size_t i = 0; i < compiles->rows.count; i++) {
        const struct compile *compile = &compiles->rows.items[i];
        if (compile->fit != fit || !ownership_owns_path(request->ownership, compile->path))
            continue;
        if (!count++) {
            finding = findings_add(findings, cause);
            finding->subject = compile->path;
        }
        struct bytes note = fit == FIT_STALE
                                ? findings_printf(findings, "this function %s", compile->misfit)
                                : compile->unit->source.path;
        findings_add_place(findings, finding,
                           (struct finding_place){arena_copy(&findings->arena, compile->function),
                                                  compile->path, .note = note});
    }
    if (!finding)
        return;
    finding->count = count;
    finding->figure = findings_printf(findings, "%zu of %zu object%s %s", count, compiles->held,
                                      compiles->held == 1 ? "" : "s", count == 1 ? "has" : "have");
    if (count > 1)
        finding->subject =
            findings_printf(findings, "%.*s and others", BYTES_FORMAT(finding->subject));
}

void findings_add_setup(struct findings *findings, const struct findings_request *request,
                        const struct triage *triage, const struct compiles *compiles,
                        enum lto_state lto)
{
    if (!request->dataset->census[CENSUS_ROWS] && holds_compiles(request->dataset))
        findings_add(findings, CAUSE_NO_REMARKS);
    check_fit(findings, request, compiles, FIT_NO_REMARKS, CAUSE_OBJECTS_WITHOUT_REMARKS);
    check_fit(findings, request, compiles, FIT_STALE, CAUSE_STALE_REMARKS);
    if (lto == LTO_LINK_MISSING)
        findings_add(findings, CAUSE_NO_LINK_REMARKS)->figure = BYTES("are");
    if (lto == LTO_LINKED && findings->ranking == RANKED_BY_REMARKS && triage_saw_code(triage) &&
        !triage->tally[TALLY_HOT_FRAMES])
        findings_add(findings, CAUSE_NO_LINK_HOTNESS);
    check_debug_info(findings, request->dataset);
    check_profile(findings, request, triage);
}

static bool has_finding(const struct findings *findings, enum cause_id cause)
{
    for (size_t i = 0; i < findings->rows.count; i++)
        if (findings->rows.items[i].cause == cause)
            return true;
    return false;
}

static bool any_is_optimized(const struct compiles *compiles)
{
    for (size_t i = 0; i < compiles->rows.count; i++)
        if (compiles->rows.items[i].traits & UNIT_OPTIMIZED)
            return true;
    return false;
}

void findings_add_suspected(struct findings *findings, const struct findings_request *request,
                            const struct triage *triage, const struct compiles *compiles,
                            enum lto_state lto)
{
    if (!request->dataset->census[CENSUS_ROWS] && !holds_compiles(request->dataset))
        findings_add(findings, CAUSE_NO_REMARKS);
    if (lto == LTO_LINK_PERHAPS_MISSING)
        findings_add(findings, CAUSE_NO_LINK_REMARKS)->figure = BYTES("may be");
    if (triage_saw_code(triage) && !voices_of(triage).optimizer && !any_is_optimized(compiles))
        findings_add(findings, CAUSE_NOT_OPTIMIZED);
    // Asked for remarks, clang writes line tables even without -g.
    const struct location_table *locations = request->dataset->tables[TABLE_LOCATIONS];
    if (locations->files.count && !locations->totals.groups[LOCATION_VARIABLES].processed &&
        !has_finding(findings, CAUSE_NO_DEBUG_INFO))
        findings_add(findings, CAUSE_NO_DEBUG_INFO)->figure =
            BYTES("no object describes a variable");
}
