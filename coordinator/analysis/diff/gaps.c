// A source file whose remarks are absent was either deleted or not compiled. It counts as deleted
// only on evidence: nothing else in the build mentions it, and its neighbours are there on disk.
#include "coordinator/analysis/diff/gaps.h"

#include "proto/base/number.h"
#include "proto/base/sort.h"
#include "proto/model/problem_table.h"

// A file lacks a stage's remarks once this many of its functions do, and none has them.
enum { FEWEST_LACKING = 3 };

enum stage { STAGE_OPTIMIZER, STAGE_CODEGEN, STAGE_COUNT };

enum holding { HOLDS_REMARKS = 1, HOLDS_OBJECT = 2, HOLDS_TIMES = 4 };

// What is known of one source file in one build.
struct unit {
    unsigned holdings;
    // Of the functions with remarks in it: how many there are, and what the other build says.
    uint32_t functions, compiled_there, only_called_there;
    uint32_t with_stage[STAGE_COUNT], without_stage[STAGE_COUNT];
};

struct search {
    struct gaps *gaps;
    const struct remark_diff *remarks;
    struct source_finder *sources;
    unsigned holdings[SIDE_COUNT]; // of any unit
    struct interner paths[SIDE_COUNT];
    ARRAY(struct unit) units[SIDE_COUNT]; // by id in `paths`
    struct matching files;
};

const char *gap_kind_name(enum gap_kind kind)
{
    static const char *const names[GAP_KIND_COUNT] = {"damaged", "missing", "deleted", "added"};
    return names[kind];
}

__attribute__((format(printf, 5, 6))) static void add_gap(struct gaps *gaps, enum gap_kind kind,
                                                          enum side side, struct bytes path,
                                                          const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    array_push(&gaps->rows,
               (struct gap){kind, side, arena_copy(&gaps->arena, path),
                            .message = arena_vprintf(&gaps->arena, format, arguments)});
    va_end(arguments);
}

static void add_damaged(struct gaps *gaps, enum side side, const struct problem_table *problems)
{
    struct buffer description = {0};
    for (size_t i = 0; i < problem_table_damaged(problems); i++, description.size = 0) {
        problem_describe(&problems->rows.items[i], &description);
        add_gap(gaps, GAP_DAMAGED, side, bytes_of(problems->rows.items[i].path),
                "damaged in the %s build: %s", side_name(side), buffer_text(&description));
    }
    buffer_free(&description);
}

// A header leaves no remarks when nobody happens to use it, so only these files are missed.
static bool is_compiled_alone(struct bytes path)
{
    static const char *const endings[] = {".c",  ".cc", ".cpp",    ".cxx",    ".c++", ".C",
                                          ".m",  ".mm", ".cu",     ".swift",  ".f90", ".f",
                                          ".ll", ".bc", "/lib.rs", "/main.rs"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (bytes_ends_with(path, bytes_of(endings[i])))
            return true;
    return false;
}

// NULL for a header.
static struct unit *unit_of(struct search *search, enum side side, struct bytes path,
                            enum holding holding)
{
    if (!is_compiled_alone(path))
        return NULL;
    uint32_t id = interner_add(&search->paths[side], path);
    if (id == search->units[side].count)
        array_push(&search->units[side], (struct unit){0});
    search->units[side].items[id].holdings |= holding;
    search->holdings[side] |= holding;
    return &search->units[side].items[id];
}

static bool *find_optimized(const struct remark_diff *remarks, enum side side)
{
    bool *optimized = memory_zeroed(remarks->identities.function_count, sizeof *optimized);
    for (size_t i = 0; i < remarks->decisions[side].tracks.count; i++)
        optimized[remarks->decisions[side].tracks.items[i].function] = true;
    return optimized;
}

static void study_remarks(struct search *search, enum side side, bool *const *optimized)
{
    const struct identities *identities = &search->remarks->identities;
    const struct side_identities *own = &identities->sides[side];
    enum side other = side_other(side);
    struct unit *unit = NULL;
    for (size_t i = 0; i < own->contents.count; i++) {
        uint32_t file = own->contents.items[i] >> 32, function = (uint32_t)own->contents.items[i];
        if (!i || file != own->contents.items[i - 1] >> 32)
            unit =
                unit_of(search, side, interner_get(&identities->paths[side], file), HOLDS_REMARKS);
        if (!unit)
            continue;
        uint8_t uses = identities->sides[other].uses[function];
        unit->functions++;
        unit->compiled_there += uses & FUNCTION_COMPILED;
        unit->only_called_there += uses == FUNCTION_CALLED;
        const struct decisions *decisions = search->remarks->decisions;
        bool emitted = decisions[other].emitted[function];
        if (optimized[side][function] && emitted)
            (optimized[other][function] ? unit->with_stage
                                        : unit->without_stage)[STAGE_OPTIMIZER]++;
        if (decisions[side].emitted[function] && decisions[other].any_emitted &&
            uses & FUNCTION_COMPILED)
            (emitted ? unit->with_stage : unit->without_stage)[STAGE_CODEGEN]++;
    }
}

static void study_readings(struct search *search, enum side side, const struct readings *readings,
                           enum holding holding)
{
    for (size_t i = 0; i < readings->count; i++)
        unit_of(search, side, readings->items[i].file, holding);
}

// Renamed files, which the remarks know by their functions.
static void adopt_renames(struct search *search)
{
    const struct identities *identities = &search->remarks->identities;
    for (uint32_t i = 0, before, now; i < identities->files.counts[OLD]; i++) {
        uint32_t partner = identities->files.partners[OLD][i];
        if (partner != NO_PARTNER &&
            interner_find(&search->paths[OLD], interner_get(&identities->paths[OLD], i), &before) &&
            interner_find(&search->paths[NEW], interner_get(&identities->paths[NEW], partner),
                          &now) &&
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
    bool exists = source_finder_read(search->sources, path, &content) != SOURCE_MISSING;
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

// Why an old file that the new build knows nothing of cannot be taken as deleted, or NULL.
static const char *doubt_deletion(const struct search *search, uint32_t id)
{
    enum { REACH = 64 }; // ids are nearly in order of path
    struct bytes path = interner_get(&search->paths[OLD], id);
    uint32_t neighbour = NO_PARTNER, end = number_min(id + REACH, search->files.counts[OLD]);
    size_t best = 0;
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

static void check_stages(struct gaps *gaps, const struct unit *unit, struct bytes path)
{
    static const char *const words[STAGE_COUNT][2] = {
        {"the optimizer", "was it compiled without -O?"},
        {"code generation", "is a remark file cut short, or one of the link's missing?"}};
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
        if (unit->without_stage[stage] >= FEWEST_LACKING && !unit->with_stage[stage])
            add_gap(gaps, GAP_MISSING, NEW, path,
                    "the new build has no remarks from %s for %.*s: %s", words[stage][0],
                    BYTES_FORMAT(path), words[stage][1]);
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
        check_stages(search->gaps, unit, path);
    // Its functions may have moved to another file. One proves nothing: every program has a main.
    if (!lacking ||
        (!there && unit->compiled_there > 1 && unit->compiled_there * 2 > unit->functions))
        return;
    const char *doubt = there                     ? "though other inputs speak of it"
                        : unit->only_called_there ? "though it calls its functions"
                        : side == OLD             ? doubt_deletion(search, id)
                                                  : NULL;
    if (doubt)
        add_gap(search->gaps, GAP_MISSING, other, path, "the %s build has no %s for %.*s, %s",
                side_name(other), holding_name(lacking), BYTES_FORMAT(path), doubt);
    else
        add_gap(search->gaps, side == OLD ? GAP_DELETED : GAP_ADDED, other, path, "%.*s %s",
                BYTES_FORMAT(path), side == OLD ? "was deleted" : "is only in the new build");
}

static void check_units(struct search *search, const struct metric_diff *metrics)
{
    bool *optimized[SIDE_COUNT] = {find_optimized(search->remarks, OLD),
                                   find_optimized(search->remarks, NEW)};
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        study_remarks(search, side, optimized);
        study_readings(search, side, &metrics->metrics[METRIC_SIZE].readings[side], HOLDS_OBJECT);
        study_readings(search, side, &metrics->metrics[METRIC_COMPILE_TIME].readings[side],
                       HOLDS_TIMES);
    }
    matching_of_paths(&search->files, search->paths);
    adopt_renames(search);
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        for (uint32_t id = 0; id < search->units[side].count; id++)
            check_unit(search, side, id);
    matching_free(&search->files);
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        free(optimized[side]);
        interner_free(&search->paths[side]);
        array_free(&search->units[side]);
    }
}

// What the old build lacks is `old_kind`: a team may start to collect it any night.
static void check_kind(struct gaps *gaps, const bool present[SIDE_COUNT], enum gap_kind old_kind,
                       const char *what)
{
    enum side lacking = present[OLD] ? NEW : OLD;
    if (present[OLD] != present[NEW])
        add_gap(gaps, lacking == NEW ? GAP_MISSING : old_kind, lacking, BYTES(""),
                "the %s build has no %s, so those were not compared", side_name(lacking), what);
}

static void check_kinds(struct gaps *gaps, const struct remark_diff *remarks,
                        const struct metric_change *metrics)
{
    bool any[SIDE_COUNT], emitted[SIDE_COUNT], optimized[SIDE_COUNT];
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        any[side] = remarks->identities.sides[side].table->rows.count > 0;
        emitted[side] = remarks->decisions[side].any_emitted;
        optimized[side] = remarks->decisions[side].tracks.count > 0;
    }
    check_kind(gaps, any, GAP_MISSING, "remarks");
    if (any[OLD] && any[NEW])
        check_kind(gaps, emitted, GAP_ADDED,
                   "remarks from code generation (with LTO, the link writes them)");
    if (any[OLD] && any[NEW] && !(emitted[NEW] && optimized[OLD]))
        check_kind(gaps, optimized, GAP_ADDED, "remarks from the optimizer");
    check_kind(gaps, metrics[METRIC_SIZE].present, GAP_ADDED, "object files");
    if (metric_is_compared(&metrics[METRIC_SIZE]))
        check_kind(gaps, metrics[METRIC_COVERAGE].present, GAP_ADDED, "variables in its DWARF");
    check_kind(gaps, metrics[METRIC_OVERLAP].present, GAP_ADDED, "profiles");
    check_kind(gaps, metrics[METRIC_COUNTERS].present, GAP_ADDED, "counters");
    check_kind(gaps, metrics[METRIC_COMPILE_TIME].present, GAP_ADDED, "compile times");
}

static int compare_gaps(const void *left, const void *right, void *context)
{
    (void)context;
    const struct gap *a = left, *b = right;
    int order = number_compare(a->kind, b->kind);
    order = order ? order : number_compare(b->side, a->side);
    order = order ? order : bytes_compare(a->path, b->path);
    return order ? order : strcmp(a->message, b->message);
}

void gaps_find(struct gaps *gaps, const struct dataset *const datasets[SIDE_COUNT],
               const struct remark_diff *remarks, const struct metric_diff *metrics,
               struct source_finder *sources)
{
    *gaps = (struct gaps){0};
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        add_damaged(gaps, side, datasets[side]->tables[TABLE_PROBLEMS]);
    check_kinds(gaps, remarks, metrics->metrics);
    check_units(&(struct search){gaps, remarks, .sources = sources}, metrics);
    sort_items(gaps->rows.items, gaps->rows.count, sizeof *gaps->rows.items, compare_gaps, NULL);
}

void gaps_free(struct gaps *gaps)
{
    array_free(&gaps->rows);
    arena_free(&gaps->arena);
}
