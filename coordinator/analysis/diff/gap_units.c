// A source file whose remarks are absent was either deleted or not compiled. It counts as deleted
// only on evidence: nothing else in the build mentions it, and its neighbours are there on disk.
#include "coordinator/analysis/diff/gaps.h"

#include "coordinator/analysis/diff/unchanged_remarks.h"
#include "coordinator/analysis/remarks/ownership.h"
#include "coordinator/names/compiled_file.h"
#include "coordinator/names/short_name.h"
#include "proto/base/number.h"

// Where nothing else tells, a file lacks a stage's remarks once this many of its functions do, and
// none has them.
enum { FEWEST_LACKING = 3 };

enum stage { STAGE_OPTIMIZER, STAGE_CODEGEN, STAGE_COUNT };

enum holding { HOLDS_REMARKS = 1, HOLDS_OBJECT = 2, HOLDS_TIMES = 4 };

// What is known of one source file in one build.
struct unit {
    unsigned holdings;
    // Of the functions with remarks in it: how many there are, and what the other build says.
    uint32_t functions, compiled_there, only_called_there;
    uint32_t with_stage[STAGE_COUNT], without_stage[STAGE_COUNT];
    bool has_gap;
    bool emits_callee;             // it has code for a function that the other build only inlined
    unsigned traits;               // of its objects
    const struct compile *compile; // one of its objects, a misfit if any is; or NULL
};

struct search {
    struct gaps *gaps;
    const struct remark_diff *remarks;
    const struct build *builds;
    struct compiles compiles[SIDE_COUNT];
    struct ownership ownership;    // of the new build, once it is needed
    unsigned holdings[SIDE_COUNT]; // of any unit
    struct interner paths[SIDE_COUNT];
    ARRAY(struct unit) units[SIDE_COUNT]; // by id in `paths`
    uint32_t *remarked[SIDE_COUNT];       // by the roster's path: such an id, or NO_PARTNER
    struct matching files;
};

// NULL for a header.
static struct unit *unit_of(struct search *search, enum side side, struct bytes path,
                            enum holding holding)
{
    if (!file_is_compiled_alone(path))
        return NULL;
    uint32_t id = interner_add(&search->paths[side], path);
    if (id == search->units[side].count)
        array_push(&search->units[side], (struct unit){0});
    search->units[side].items[id].holdings |= holding;
    search->holdings[side] |= holding;
    return &search->units[side].items[id];
}

static void count_function(struct unit *unit, unsigned own, unsigned there, bool any_emitted_there)
{
    unit->functions++;
    unit->compiled_there += (there & FUNCTION_COMPILED) != 0;
    unit->only_called_there += there && !(there & FUNCTION_COMPILED);
    unit->emits_callee |= own & FUNCTION_EMITTED && there && !(there & FUNCTION_EMITTED);
    if (own & FUNCTION_OPTIMIZED && there & FUNCTION_EMITTED)
        (there & FUNCTION_OPTIMIZED ? unit->with_stage : unit->without_stage)[STAGE_OPTIMIZER]++;
    if (own & FUNCTION_EMITTED && any_emitted_there && there & FUNCTION_COMPILED)
        (there & FUNCTION_EMITTED ? unit->with_stage : unit->without_stage)[STAGE_CODEGEN]++;
}

static void study_function(void *context, const struct roster_function *function)
{
    const struct search *search = context;
    const struct partners *partners = &search->remarks->partners;
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        const struct roster_facts *facts = &function->sides[side];
        for (size_t i = 0; i < facts->file_count; i++) {
            uint32_t id = search->remarked[side][facts->files[i]];
            if (id != NO_PARTNER)
                count_function(&search->units[side].items[id], facts->uses,
                               partners_uses(partners, function, side),
                               partners->pairing.any_emitted[side_other(side)]);
        }
    }
}

static void study_remarks(struct search *search)
{
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        const struct interner *paths = &search->remarks->roster.sides[side].paths;
        search->remarked[side] = memory_alloc(interner_count(paths), sizeof(uint32_t));
        for (uint32_t id = 0; id < interner_count(paths); id++)
            search->remarked[side][id] =
                unit_of(search, side, interner_get(paths, id), HOLDS_REMARKS)
                    ? (uint32_t)search->units[side].count - 1
                    : NO_PARTNER;
    }
    roster_each_function(&search->remarks->roster, study_function, search);
}

static void study_readings(struct search *search, enum side side, const struct metric_diff *metrics)
{
    const struct interner *coded = &metrics->metrics[METRIC_SIZE].of_functions[side].files;
    const struct readings *times = &metrics->metrics[METRIC_COMPILE_TIME].readings[side];
    for (uint32_t id = 0; id < interner_count(coded); id++)
        unit_of(search, side, interner_get(coded, id), HOLDS_OBJECT);
    for (size_t i = 0; i < times->count; i++)
        unit_of(search, side, times->items[i].file, HOLDS_TIMES);
}

static void note_code(void *check, const struct roster_frame *frame)
{
    compiles_note_code(check, frame->name, frame->file, frame->line);
}

static void study_compiles(struct search *search, enum side side)
{
    struct compiles *compiles = &search->compiles[side];
    const struct roster *roster = &search->remarks->roster;
    struct compile_check *check = compiles_begin(compiles, search->builds[side].dataset);
    if (check && roster->sides[side].any_cold)
        roster_each_frame(roster, side, note_code, check);
    compiles_finish(check);
    for (size_t i = 0; i < compiles->rows.count; i++) {
        const struct compile *compile = &compiles->rows.items[i];
        uint32_t id;
        if (!interner_find(&search->paths[side], compile->path, &id))
            continue;
        struct unit *unit = &search->units[side].items[id];
        unit->traits |= compile->traits;
        if (!unit->compile || compile->fit > unit->compile->fit)
            unit->compile = compile;
    }
}

// Renamed files, which the remarks know by their functions.
static void adopt_renames(struct search *search)
{
    const struct matching *files = &search->remarks->partners.pairing.files;
    for (uint32_t i = 0, before, now; i < files->counts[OLD]; i++) {
        uint32_t partner = files->partners[OLD][i];
        if (partner != NO_PARTNER && (before = search->remarked[OLD][i]) != NO_PARTNER &&
            (now = search->remarked[NEW][partner]) != NO_PARTNER &&
            matching_is_single(&search->files, OLD, before) &&
            matching_is_single(&search->files, NEW, now))
            matching_join(&search->files, before, now);
    }
}

static size_t common_prefix(struct bytes a, struct bytes b)
{
    size_t size = 0;
    while (size < a.size && size < b.size && a.data[size] == b.data[size])
        size++;
    return size;
}

static bool source_exists(const struct search *search, struct bytes path)
{
    struct buffer content = {0};
    bool exists =
        source_finder_read(search->builds[NEW].checkout.finder, path, &content) != SOURCE_MISSING;
    buffer_free(&content);
    return exists;
}

// Where an old file would be in the new tree, going by the way `neighbour` moved.
static struct bytes path_in_new_tree(const struct search *search, struct bytes path,
                                     uint32_t neighbour)
{
    struct bytes from = interner_get(&search->paths[OLD], neighbour);
    struct bytes to = interner_get(&search->paths[NEW], search->files.partners[OLD][neighbour]);
    size_t kept = 0;
    while (kept < from.size && kept < to.size &&
           from.data[from.size - 1 - kept] == to.data[to.size - 1 - kept])
        kept++;
    from.size -= kept;
    to.size -= kept;
    if (!bytes_starts_with(path, from))
        return path;
    return bytes_of(arena_printf(&search->gaps->arena, "%.*s%.*s", BYTES_FORMAT(to),
                                 BYTES_FORMAT(bytes_after(path, from.size))));
}

// The checkout may have it again by now.
static bool was_absent_from_commit(const struct search *search, struct bytes path)
{
    const struct checkout *now = &search->builds[NEW].checkout;
    struct git_file file;
    if (!now->repository || !checkout_git_file(&search->builds[OLD].checkout, path, &file) ||
        bytes_equal(file.commit, checkout_commit(now)) || git_lacks(now->repository, file))
        return false;
    file.commit = checkout_commit(now);
    return git_lacks(now->repository, file);
}

// Why an old file that the new build knows nothing of cannot be taken as deleted, or NULL.
static const char *doubt_deletion(const struct search *search, uint32_t id)
{
    enum { REACH = 64 }; // ids are nearly in order of path
    struct bytes path = interner_get(&search->paths[OLD], id);
    uint32_t neighbour = NO_PARTNER, end = number_min(id + REACH, search->files.counts[OLD]);
    size_t best = 0;
    if (was_absent_from_commit(search, path))
        return NULL;
    for (uint32_t i = id - number_min(id, REACH); i < end; i++) {
        size_t shared = 1 + common_prefix(path, interner_get(&search->paths[OLD], i));
        if (!matching_is_single(&search->files, OLD, i) && shared > best) {
            neighbour = i;
            best = shared;
        }
    }
    for (uint32_t i = 0; neighbour == NO_PARTNER && i < search->files.counts[NEW]; i++)
        neighbour = search->files.partners[NEW][i];
    if (neighbour != NO_PARTNER)
        path = path_in_new_tree(search, path, neighbour);
    if (source_exists(search, path))
        return "though the source file is still there";
    uint32_t witness = neighbour == NO_PARTNER ? 0 : search->files.partners[OLD][neighbour];
    if (search->files.counts[NEW] &&
        source_exists(search, interner_get(&search->paths[NEW], witness)))
        return NULL;
    return "and no sources are at hand to show that it was deleted (pass --source-dir)";
}

static const char *holding_name(unsigned holdings)
{
    return holdings & HOLDS_REMARKS  ? "remarks"
           : holdings & HOLDS_OBJECT ? "object code"
                                     : "timings";
}

// Says which file the last gap is about.
static void place_gap(struct search *search, enum side side, uint32_t id, uint32_t tables)
{
    struct gap *gap = array_last(&search->gaps->rows);
    uint32_t partner = search->files.partners[side][id];
    gap->tables = tables;
    search->units[side].items[id].has_gap |= tables & CODE_TABLES;
    gap->files[side] = arena_copy(&search->gaps->arena, interner_get(&search->paths[side], id));
    if (partner == NO_PARTNER)
        return;
    search->units[side_other(side)].items[partner].has_gap |= tables & CODE_TABLES;
    gap->files[side_other(side)] =
        arena_copy(&search->gaps->arena, interner_get(&search->paths[side_other(side)], partner));
}

// The object's own word counts. Without it, a callee that is no longer inlined and has no remark to
// say why is a sign too.
static bool is_no_longer_optimized(const struct unit *before, const struct unit *now)
{
    if (now->traits & UNIT_OPTIMIZED)
        return false;
    uint32_t had = before->without_stage[STAGE_OPTIMIZER],
             has = before->with_stage[STAGE_OPTIMIZER];
    if (now->traits & UNIT_NOT_OPTIMIZED)
        return before->traits & UNIT_OPTIMIZED ||
               (!(before->traits & UNIT_NOT_OPTIMIZED) && had && !has);
    return !has && had >= (now->emits_callee ? 1 : FEWEST_LACKING);
}

static void check_stages(struct search *search, uint32_t id)
{
    uint32_t partner = search->files.partners[OLD][id];
    const struct unit *unit = &search->units[OLD].items[id],
                      *now = partner == NO_PARTNER ? &(struct unit){0}
                                                   : &search->units[NEW].items[partner];
    struct bytes path = interner_get(&search->paths[OLD], id);
    if (is_no_longer_optimized(unit, now))
        gaps_add(search->gaps, GAP_MISSING, NEW, path,
                 "the new build has no remarks from the optimizer for %.*s: %s", BYTES_FORMAT(path),
                 now->traits & UNIT_NOT_OPTIMIZED ? "was it compiled without -O? Its object says so"
                                                  : "was it compiled without -O?");
    else if (unit->without_stage[STAGE_CODEGEN] >= FEWEST_LACKING &&
             !unit->with_stage[STAGE_CODEGEN])
        gaps_add(search->gaps, GAP_MISSING, NEW, path,
                 "the new build has no remarks from code generation for %.*s: is a remark file cut "
                 "short, or one of the link's missing?",
                 BYTES_FORMAT(path));
    else
        return;
    place_gap(search, OLD, id, CODE_TABLES);
}

static bool is_the_projects(struct search *search, struct bytes path)
{
    if (!search->ownership.rules)
        ownership_build(&search->ownership, search->builds[NEW].dataset->tables[TABLE_REMARKS],
                        NULL, NULL);
    return ownership_owns_path(&search->ownership, path);
}

// Then nothing was lost in it, remarks or not.
static bool has_same_object(const struct unit *other, const struct compile *compile)
{
    return other && other->compile &&
           memcmp(&other->compile->unit->totals, &compile->unit->totals,
                  sizeof compile->unit->totals) == 0;
}

// Whether the file's remarks are those of its object.
static void check_fit(struct search *search, enum side side, uint32_t id,
                      struct unchanged_remarks *unchanged)
{
    const struct compile *compile = search->units[side].items[id].compile;
    uint32_t partner = search->files.partners[side][id];
    const struct unit *other =
        partner == NO_PARTNER ? NULL : &search->units[side_other(side)].items[partner];
    if (!compile || search->units[side].items[id].has_gap)
        return;
    struct compile found = *compile;
    if (side == NEW && !found.fit && other && other->compile && !other->compile->fit)
        unchanged_remarks_check(unchanged, other->compile, &found);
    if (found.fit == FIT_STALE) {
        struct buffer name = {0};
        short_name_add(&name, found.function);
        gaps_add(
            search->gaps, GAP_MISSING, side, found.path,
            "the %s build's remarks for %.*s are stale, as a compiler cache leaves them: %s %s",
            side_name(side), BYTES_FORMAT(found.path), buffer_text(&name), found.misfit);
        buffer_free(&name);
    } else if (found.fit == FIT_NO_REMARKS && side == NEW && !has_same_object(other, compile) &&
               is_the_projects(search, found.path)) {
        gaps_add(
            search->gaps, GAP_MISSING, NEW, found.path,
            "the new build has an object but no remarks for %.*s, as a compiler cache leaves it",
            BYTES_FORMAT(found.path));
    } else {
        return;
    }
    place_gap(search, side, id, CODE_TABLES);
}

// Reports what the other side lacks of one of `side`'s files.
static void check_unit(struct search *search, enum side side, uint32_t id)
{
    enum side other = side_other(side);
    const struct unit *unit = &search->units[side].items[id];
    struct bytes path = interner_get(&search->paths[side], id);
    uint32_t partner = search->files.partners[side][id];
    unsigned there = partner == NO_PARTNER ? 0 : search->units[other].items[partner].holdings;
    unsigned lacking = unit->holdings & search->holdings[other] & ~there;
    if (side == OLD)
        check_stages(search, id);
    // Its functions may have moved to another file. One proves nothing: every program has a main.
    if (!lacking ||
        (!there && unit->compiled_there > 1 && unit->compiled_there * 2 > unit->functions))
        return;
    const char *doubt = there                     ? "though other inputs speak of it"
                        : unit->only_called_there ? "though it calls its functions"
                        : side == OLD             ? doubt_deletion(search, id)
                                                  : NULL;
    if (doubt)
        gaps_add(search->gaps, GAP_MISSING, other, path, "the %s build has no %s for %.*s, %s",
                 side_name(other), holding_name(lacking), BYTES_FORMAT(path), doubt);
    else
        gaps_add(search->gaps, side == OLD ? GAP_DELETED : GAP_ADDED, other, path, "%.*s %s",
                 BYTES_FORMAT(path), side == OLD ? "was deleted" : "is only in the new build");
    place_gap(search, side, id,
              !doubt ? 0
                     : (lacking & ~HOLDS_TIMES ? CODE_TABLES : 0) |
                           (lacking & HOLDS_TIMES ? TIME_TABLES : 0));
}

void gaps_find_in_units(struct gaps *gaps, const struct build builds[SIDE_COUNT],
                        const struct remark_diff *remarks, const struct metric_diff *metrics)
{
    struct search *search = &(struct search){gaps, remarks, .builds = builds};
    study_remarks(search);
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        study_readings(search, side, metrics);
        study_compiles(search, side);
    }
    matching_of_paths(&search->files, search->paths);
    adopt_renames(search);
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        for (uint32_t id = 0; id < search->units[side].count; id++)
            check_unit(search, side, id);
    struct unchanged_remarks unchanged = {builds, .roster = &remarks->roster};
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        for (uint32_t id = 0; id < search->units[side].count; id++)
            check_fit(search, side, id, &unchanged);
    unchanged_remarks_free(&unchanged);
    ownership_free(&search->ownership);
    matching_free(&search->files);
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        free(search->remarked[side]);
        compiles_free(&search->compiles[side]);
        interner_free(&search->paths[side]);
        array_free(&search->units[side]);
    }
}
