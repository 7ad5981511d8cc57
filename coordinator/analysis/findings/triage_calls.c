// Calls that were not inlined. The inliner may meet one call many times: in its own function, in
// each caller of that, and again in the linker. Only its last word counts.
#include "coordinator/analysis/findings/triage.h"
#include "coordinator/analysis/findings/triage_beyond.h"

// LLVM's limit for a call that it takes to be cold; -Oz's is lower still.
enum { COLD_THRESHOLD = 45 };

// The last run of rows in which a callee was inlined, and in which its body was at hand. A run is
// known by its end.
struct callee_marks {
    uint32_t inlined, seen;
    uint64_t times_inlined; // in that run
};

struct call_triage {
    struct triage *triage;
    uint32_t threshold_key, target_key;
    struct callee_marks *place_marks, *spot_marks; // by string

    // Of the place at hand.
    ARRAY(struct spot) spots;
    uint32_t place_end;
    bool place_in_loop, all_inlined, into_library;
    uint32_t standing; // the callee of the calls that were not, if they have just one
};

static void mark_callees(const struct triage *triage, struct spot run, struct callee_marks *marks)
{
    for (uint32_t row = run.start; row < run.end; row++) {
        enum role role = triage_rule(triage, row)->role;
        if (role != ROLE_CALL_INLINED && role != ROLE_CALL_REFUSED)
            continue;
        const struct remark_argument *callee = triage_callee_of(triage, row);
        if (!callee)
            continue;
        // By name, since a remark on a callee that was not at hand cannot tell which it is.
        struct callee_marks *own = &marks[namesake_name(triage->table, callee->value)];
        own->seen = run.end;
        if (role != ROLE_CALL_INLINED)
            continue;
        own->times_inlined = (own->inlined == run.end ? own->times_inlined : 0) +
                             triage->table->rows.items[row].count;
        own->inlined = run.end;
    }
}

// How many compiles of its function refused a call that others inlined. A callee that was not at
// hand is left out: under LTO, one compile serves any number of links.
static uint32_t compiles_that_refused(const struct call_triage *calls, struct spot spot,
                                      uint32_t row, uint32_t callee)
{
    const struct triage *triage = calls->triage;
    struct callee_marks marks = calls->spot_marks[callee];
    uint32_t compiles = triage_compiles(triage, triage->table->rows.items[row].function);
    return triage_rule(triage, row)->role == ROLE_CALL_REFUSED && marks.inlined == spot.end &&
                   marks.times_inlined < compiles
               ? compiles - (uint32_t)marks.times_inlined
               : 0;
}

static enum fate fate_by_later_passes(const struct call_triage *calls, struct spot spot,
                                      uint32_t row, uint32_t callee)
{
    const struct triage *triage = calls->triage;
    const struct remark *remark = &triage->table->rows.items[row];
    // The calls of a function that is gone live on in its callers.
    bool moved = triage_saw_code(triage) && remark->place.line &&
                 !(triage->functions[remark->function].traits & HAS_CODE);
    struct callee_marks marks = moved ? calls->place_marks[callee] : calls->spot_marks[callee];
    uint32_t here = moved ? calls->place_end : spot.end;
    struct callee_news news = {marks.inlined == here, marks.seen == here};
    if (moved && triage->board)
        news = triage_callee_at_place(triage, remark->place, callee);
    if (news.inlined && !compiles_that_refused(calls, spot, row, callee))
        return FATE_MADE_GOOD;
    bool seen_later = news.seen && triage_rule(triage, row)->role == ROLE_CALL_UNSEEN;
    return seen_later ? FATE_SUPERSEDED : FATE_REPORTED;
}

static bool is_cold(const struct call_triage *calls, const struct remark *remark)
{
    const struct remark_table *table = calls->triage->table;
    const struct remark_argument *limit = remark_find_argument(table, remark, calls->threshold_key);
    uint64_t threshold;
    return limit && (!bytes_to_uint(remark_string(table, limit->value), &threshold) ||
                     threshold <= COLD_THRESHOLD);
}

// A profile knows a pointer's target by the hash of its name, and by 0 if it was not instrumented.
static bool target_is_outside(const struct call_triage *calls, const struct remark *remark)
{
    const struct remark_table *table = calls->triage->table;
    const struct remark_argument *target = remark_find_argument(table, remark, calls->target_key);
    return target && bytes_equal(remark_string(table, target->value), BYTES("0"));
}

// The optimizer writes calls to these itself, so no header need have declared them.
static bool is_substitute(struct bytes callee)
{
    static const char *const names[] = {"putchar", "puts",   "fputc",  "fputs",  "fwrite",
                                        "bcmp",    "memchr", "strlen", "stpcpy", "calloc"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (bytes_equal(callee, bytes_of(names[i])))
            return true;
    return false;
}

// As against one that the project declares, though no input may define it.
static bool is_librarys(const struct triage *triage, const struct remark_argument *callee)
{
    const struct ownership *ownership = triage->ownership;
    if (ownership->own_functions[callee->value] && ownership->homes[callee->value].line)
        return false;
    if (callee->place.file != REMARK_NO_FILE)
        return !ownership_owns_place(ownership, callee->place);
    struct bytes name = remark_string(triage->table, callee->value);
    return is_substitute(name) || !ownership_owns_function(ownership, name, BYTES(""));
}

// The compiler makes these of a file's global constructors, and they run once.
static bool is_initializer(struct bytes function)
{
    return bytes_starts_with(function, BYTES("_GLOBAL__sub_I_")) ||
           bytes_starts_with(function, BYTES("__cxx_global_var_init"));
}

static enum fate fate_of_standing_call(struct call_triage *calls, uint32_t row, uint32_t callee)
{
    struct triage *triage = calls->triage;
    const struct remark *remark = &triage->table->rows.items[row];
    const struct remark_rule *rule = triage_rule(triage, row);
    enum fate fate = triage_fate_by_function(triage, remark);
    // The inliner does not repeat that it lacks a body, so the first remark is the only one.
    if (fate == FATE_NOT_OWNED || (fate == FATE_SUPERSEDED && rule->role != ROLE_CALL_UNSEEN))
        return fate;
    if (rule->role == ROLE_CALL_INDIRECT)
        return target_is_outside(calls, remark) ? FATE_NOTHING_TO_DO : FATE_REPORTED;
    if (!rule->cause || callee == TRIAGE_NONE || is_cold(calls, remark))
        return FATE_NOTHING_TO_DO;
    if (!calls->place_in_loop && is_initializer(remark_string(triage->table, remark->function)))
        return FATE_NOTHING_TO_DO;
    // A loop for that would need a stack of its own, and gain nothing.
    if (rule->cause == CAUSE_INLINE_RECURSIVE && triage->functions[callee].traits & WALKS_A_TREE)
        return FATE_NOTHING_TO_DO;
    // All advice on inlining means changing the callee, or how it is built.
    bool own_callee = triage->ownership->own_functions[callee];
    if (rule->role == ROLE_CALL_UNSEEN)
        own_callee = triage_callee_is_in_project(triage, callee);
    else if (triage->ownership->homes[callee].file == REMARK_NO_FILE)
        own_callee = ownership_owns_function(triage->ownership,
                                             remark_string(triage->table, callee), BYTES(""));
    return own_callee ? FATE_REPORTED : FATE_NOTHING_TO_DO;
}

static void note_standing_call(struct call_triage *calls, uint32_t callee)
{
    bool first = calls->all_inlined;
    calls->standing = first || calls->standing == callee ? callee : TRIAGE_NONE;
    calls->all_inlined = false;
}

static void triage_call(struct call_triage *calls, struct spot spot, uint32_t row)
{
    struct triage *triage = calls->triage;
    const struct remark_rule *rule = triage_rule(triage, row);
    const struct remark_argument *argument = triage_callee_of(triage, row);
    uint32_t callee = argument ? argument->value : TRIAGE_NONE;
    enum fate fate =
        argument ? fate_by_later_passes(calls, spot, row, namesake_name(triage->table, callee))
                 : FATE_REPORTED;
    if (rule->role == ROLE_CALL_INDIRECT && spot_has(spot, ROLE_CALL_PROMOTED))
        fate = FATE_MADE_GOOD;
    if (fate != FATE_MADE_GOOD) {
        note_standing_call(calls, callee);
        calls->into_library |= argument && is_librarys(triage, argument);
    }
    triage->tally[TALLY_SEEN_LATER] += rule->role == ROLE_CALL_UNSEEN && fate != FATE_REPORTED;
    if (fate == FATE_REPORTED)
        fate = fate_of_standing_call(calls, row, callee);
    triage_settle(triage, row, fate);
    if (fate != FATE_REPORTED)
        return;

    triage->tally[TALLY_NEVER_SEEN] += rule->role == ROLE_CALL_UNSEEN;
    bool in_loop = calls->place_in_loop || spot_is_in_loop(spot);
    struct miss miss = triage_miss_at(triage, row, rule->cause, in_loop);
    miss.callee = triage_callee(triage, callee);
    if (argument)
        miss.compiles_missed =
            compiles_that_refused(calls, spot, row, namesake_name(triage->table, callee));
    // A linker records no hotness unless it is asked to, but the compiler's remark here has it.
    if (!triage_has_hotness(triage, row))
        miss.hotness = spot.hotness;
    // Where nothing else tells static functions of one name apart, the line does.
    if (argument && cause_of(rule->cause)->grouping == GROUP_BY_CALLEE)
        miss.subject = hash_mix(miss.callee.key, argument->place.line);
    array_push(&triage->misses, miss);
}

// Judges the calls at the place of row `start`, and returns that place's last row.
static uint32_t triage_place(struct call_triage *calls, uint32_t start)
{
    struct triage *triage = calls->triage;
    const struct remark *rows = triage->table->rows.items;
    struct remark_place place = rows[start].place;
    while (start && place_equal(rows[start - 1].place, place))
        start--;
    struct spot whole = {.start = start, .end = start};
    calls->spots.count = 0;
    while (whole.end < triage->table->rows.count && place_equal(rows[whole.end].place, place)) {
        array_push(&calls->spots, triage_spot_of(triage, whole.end));
        whole.roles |= array_last(&calls->spots)->roles;
        whole.end = array_last(&calls->spots)->end;
    }

    calls->place_end = whole.end;
    calls->place_in_loop =
        place.line && ownership_owns_place(triage->ownership, place) &&
        (triage->board ? triage_loop_at_place(triage, place) : spot_is_in_loop(whole));
    calls->standing = TRIAGE_NONE;
    calls->all_inlined = true;
    calls->into_library = false;
    mark_callees(triage, whole, calls->place_marks);
    for (size_t i = 0; i < calls->spots.count; i++) {
        struct spot spot = calls->spots.items[i];
        mark_callees(triage, spot, calls->spot_marks);
        for (uint32_t row = spot.start; row < spot.end; row++)
            if (role_is_missed_call(triage_rule(triage, row)->role))
                triage_call(calls, spot, row);
    }
    if (place.line &&
        id_map_add(&triage->call_place_ids, place_hash(place)) == triage->call_places.count)
        array_push(&triage->call_places,
                   (struct call_place){place, triage_callee(triage, calls->standing),
                                       calls->all_inlined, calls->into_library});
    return whole.end - 1;
}

void triage_calls(struct triage *triage)
{
    uint32_t strings = interner_count(&triage->table->strings);
    struct call_triage calls = {
        .triage = triage,
        .place_marks = memory_zeroed(strings, sizeof(struct callee_marks)),
        .spot_marks = memory_zeroed(strings, sizeof(struct callee_marks)),
        .threshold_key = triage_string(triage, "Threshold"),
        .target_key = triage_string(triage, "target md5sum"),
    };
    for (uint32_t row = 0; row < triage->table->rows.count; row++)
        if (role_is_missed_call(triage_rule(triage, row)->role))
            row = triage_place(&calls, row);
    free(calls.place_marks);
    free(calls.spot_marks);
    array_free(&calls.spots);
}
