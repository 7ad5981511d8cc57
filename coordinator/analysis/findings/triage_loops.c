// Loops that stay scalar. "Loop not vectorized" stands at a loop's start, and the reasons are
// remarks of their own, anywhere in its body. Nothing but function and place connects them.
#include "coordinator/analysis/findings/holders.h"
#include "coordinator/analysis/findings/triage_beyond.h"
#include "proto/base/sort.h"

#include <assert.h>

static_assert(CAUSE_COUNT <= 64, "a set of causes is 64 bits");

#define CAUSE_BIT(cause) ((uint64_t)1 << (cause))

// What the loop remarks at one spot say.
struct loop {
    struct spot spot;
    uint32_t row;    // the hottest of them
    uint32_t joined; // the loop that they are about, which may be this one; or TRIAGE_NONE
    uint64_t causes; // its own, and those of what was joined to it
    unsigned clues;  // likewise
    enum cause_id cause;
    enum fate fate;
    uint32_t reason; // a row that gives `cause`
};

struct loop_triage {
    struct triage *triage;
    ARRAY(struct loop) loops;
    // Where loads stay in a loop: a function's line, or its line 0 for code that it inlined.
    struct id_map stuck_loads;
};

static bool starts_scalar_loop(const struct loop *loop)
{
    return spot_has(loop->spot, ROLE_LOOP_SCALAR) || spot_has(loop->spot, ROLE_LOOP_REQUESTED) ||
           spot_has(loop->spot, ROLE_LOOP_LEFT_SCALAR);
}

static const struct remark *remark_of(const struct loop_triage *work, const struct loop *loop)
{
    return &work->triage->table->rows.items[loop->row];
}

// The project cannot make a library's function inlinable, nor move a call that a library makes.
static bool is_librarys_call(const struct triage *triage, struct remark_place place)
{
    struct call_place calls;
    return (place.line && !ownership_owns_place(triage->ownership, place)) ||
           (triage_call_place(triage, place, &calls) && calls.into_library);
}

static void add_loop(struct loop_triage *work, struct spot spot)
{
    struct loop loop = {.spot = spot, .row = TRIAGE_NONE, .joined = TRIAGE_NONE};
    for (uint32_t row = spot.start; row < spot.end; row++) {
        const struct remark_rule *rule = triage_rule(work->triage, row);
        if (!role_is_about_loop(rule->role))
            continue;
        if (loop.row == TRIAGE_NONE ||
            triage_hotness(work->triage, row) > triage_hotness(work->triage, loop.row))
            loop.row = row;
        loop.causes |= rule->cause ? CAUSE_BIT(rule->cause) : 0;
        loop.clues |= rule->clues;
        if (rule->cause == CAUSE_LOOP_CALL &&
            is_librarys_call(work->triage, work->triage->table->rows.items[row].place))
            loop.clues |= CLUE_LIBRARY_CALL;
    }
    array_push(&work->loops, loop);
}

// Namesakes go together, since a reason in inlined code does not tell which of them it is in.
static uint64_t body_of(const struct triage *triage, uint32_t row)
{
    return triage_body(triage, row,
                       namesake_name(triage->table, triage->table->rows.items[row].function));
}

static uint64_t line_key(const struct triage *triage, uint32_t row, uint32_t line)
{
    return hash_mix(hash_mix(0, body_of(triage, row)), line);
}

static bool has_stuck_load(const struct loop_triage *work, uint32_t row, uint32_t line)
{
    uint32_t id;
    return id_map_find(&work->stuck_loads, line_key(work->triage, row, line), &id);
}

// In order of function, and within one function in order of place.
static void collect_loops(struct loop_triage *work)
{
    const struct triage *triage = work->triage;
    ARRAY(struct sort_entry) starts = {0};
    for (uint32_t row = 0; row < triage->table->rows.count; row++) {
        if (!role_is_about_loop(triage_rule(triage, row)->role))
            continue;
        array_push(&starts, (struct sort_entry){body_of(triage, row), row});
        row = triage_spot_of(triage, row).end - 1;
    }
    sort_by_key(starts.items, starts.count);
    for (size_t i = 0; i < starts.count; i++)
        add_loop(work, triage_spot_of(triage, starts.items[i].id));
    array_free(&starts);
}

static void join(struct loop *loops, uint32_t reason, uint32_t loop)
{
    loops[reason].joined = loop;
    loops[loop].causes |= loops[reason].causes;
    loops[loop].clues |= loops[reason].clues;
}

// A reason belongs to the nearest scalar loop above it in the same body.
static void join_by_place(struct loop_triage *work, uint32_t first, uint32_t end)
{
    struct loop *loops = work->loops.items;
    for (uint32_t i = first, above = TRIAGE_NONE; i < end; i++) {
        if (starts_scalar_loop(&loops[i]))
            above = loops[i].joined = i;
        else if (above != TRIAGE_NONE &&
                 holders_same_body(work->triage, remark_of(work, &loops[above])->place,
                                   remark_of(work, &loops[i])->place))
            join(loops, i, above);
    }
}

// The other reasons lie in code that was inlined. They go to the function's only scalar loop, or to
// the only one that still lacks a reason. Where no loop is reported, each of LLVM's stands for its
// own; GCC's are then about an attempt that another outdid.
static void join_the_rest(struct loop_triage *work, uint32_t first, uint32_t end)
{
    const struct remark_table *table = work->triage->table;
    struct loop *loops = work->loops.items;
    uint32_t scalar = 0, last_scalar = 0, unexplained = 0, last_unexplained = 0;
    for (uint32_t i = first; i < end; i++) {
        if (loops[i].joined != i)
            continue;
        scalar++;
        last_scalar = i;
        unexplained += !loops[i].causes;
        last_unexplained = loops[i].causes ? last_unexplained : i;
    }
    for (uint32_t i = first; i < end; i++) {
        if (loops[i].joined != TRIAGE_NONE || !loops[i].causes)
            continue;
        if (scalar == 1 || unexplained == 1)
            join(loops, i, scalar == 1 ? last_scalar : last_unexplained);
        else if (!scalar &&
                 !remark_topic_is_gccs(table, remark_topic_of(table, remark_of(work, &loops[i]))))
            join(loops, i, i);
    }
}

// Leaves out the reasons that mostly follow from another.
static uint64_t root_causes(uint64_t causes)
{
    static const enum cause_id side_effects[] = {CAUSE_LOOP_OTHER, CAUSE_LOOP_NOT_PROFITABLE,
                                                 CAUSE_LOOP_CARRIED_VALUE, CAUSE_LOOP_BRANCHES};
    for (size_t i = 0; i < COUNT_OF(side_effects); i++)
        if (causes != CAUSE_BIT(side_effects[i]))
            causes &= ~CAUSE_BIT(side_effects[i]);
    return causes & CAUSE_BIT(CAUSE_LOOP_MATH_ERRNO) ? causes & ~CAUSE_BIT(CAUSE_LOOP_CALL)
                                                     : causes;
}

static void find_stuck_loads(struct loop_triage *work)
{
    const struct triage *triage = work->triage;
    for (uint32_t row = 0; row < triage->table->rows.count; row++) {
        const struct remark *remark = &triage->table->rows.items[row];
        if (triage_rule(triage, row)->cause != CAUSE_LOAD_IN_LOOP ||
            triage->fates[row] == FATE_MADE_GOOD)
            continue;
        id_map_add(&work->stuck_loads, line_key(triage, row, remark->place.line));
        if (!holder_holds(triage, holder_of_function(triage, remark->function), remark->place))
            id_map_add(&work->stuck_loads, line_key(triage, row, 0));
    }
}

// The bound is loaded on the loop's first line, or by an accessor such as size().
static bool may_reload_bound(const struct loop_triage *work, const struct loop *loop)
{
    return has_stuck_load(work, loop->row, remark_of(work, loop)->place.line) ||
           has_stuck_load(work, loop->row, 0);
}

// LLVM gives one reason for a bound in memory, and for no bound at all. Nor will a flag mend a
// search that has no bound, or that carries a value such as a list's pointer.
static uint64_t causes_of(const struct loop_triage *work, const struct loop *loop)
{
    uint64_t causes = root_causes(loop->causes);
    if (causes != CAUSE_BIT(CAUSE_LOOP_EXIT) || loop->clues & CLUE_BOUND_IN_MEMORY)
        return causes;
    uint64_t carried = loop->causes & CAUSE_BIT(CAUSE_LOOP_CARRIED_VALUE);
    if (loop->clues & CLUE_LEAVES_EARLY)
        return causes | carried |
               (loop->clues & CLUE_NO_COUNT ? CAUSE_BIT(CAUSE_LOOP_SENTINEL) : 0);
    if (loop->clues & CLUE_ONE_UNCOUNTED_EXIT && !may_reload_bound(work, loop))
        return CAUSE_BIT(CAUSE_LOOP_SENTINEL) | carried;
    return causes;
}

static bool is_mended_by_flag(enum cause_id cause)
{
    return cause == CAUSE_LOOP_MATH_ERRNO || cause == CAUSE_LOOP_FLOAT_ORDER ||
           cause == CAUSE_LOOP_SIZE || cause == CAUSE_LOOP_NOT_PROFITABLE;
}

static bool advice_fits(const struct loop_triage *work, const struct loop *loop)
{
    const struct remark *remark = remark_of(work, loop);
    // With a profile, LLVM saves space on any loop that is cold or turns only a few times.
    if (loop->cause == CAUSE_LOOP_SIZE && remark->hotness_source == HOTNESS_RECORDED)
        return false;
    // GCC gives up on many loops without a reason that a programmer could remove.
    if (!loop->causes &&
        remark_topic_is_gccs(work->triage->table, remark_topic_of(work->triage->table, remark)))
        return false;
    if (loop->cause == CAUSE_LOOP_CALL && loop->clues & CLUE_LIBRARY_CALL)
        return false;
    bool librarys_loop =
        remark_is_located(remark) && !ownership_owns_place(work->triage->ownership, remark->place);
    // A call in a library's loop may be in the project's lambda.
    return !librarys_loop || is_mended_by_flag(loop->cause) || loop->cause == CAUSE_LOOP_CALL;
}

static void judge_loop(const struct loop_triage *work, struct loop *loop)
{
    const struct remark *remark = remark_of(work, loop);
    uint64_t causes = causes_of(work, loop);
    loop->cause = causes ? (enum cause_id)__builtin_ctzll(causes) : CAUSE_LOOP_OTHER;
    loop->reason = loop->row;
    loop->fate = remark->place.line && triage_always_done(work->triage, loop->spot, ROLE_LOOP_DONE)
                     ? FATE_MADE_GOOD
                     : triage_fate_by_function(work->triage, remark);
    // Mending one of several obstacles gains nothing, so such a loop is no quick win.
    bool hopeless = causes & (causes - 1) || spot_has(loop->spot, ROLE_LOOP_LEFT_SCALAR) ||
                    !advice_fits(work, loop);
    if (loop->fate == FATE_REPORTED && hopeless && !spot_has(loop->spot, ROLE_LOOP_REQUESTED))
        loop->fate = FATE_NOTHING_TO_DO;
}

// Settles the spot's rows as its loop was judged, and offers the loop one that gives its cause.
static void settle_rows(struct loop_triage *work, const struct loop *part)
{
    struct loop *loop = part->joined == TRIAGE_NONE ? NULL : &work->loops.items[part->joined];
    for (uint32_t row = part->spot.start; row < part->spot.end; row++) {
        const struct remark_rule *rule = triage_rule(work->triage, row);
        if (!role_is_about_loop(rule->role))
            continue;
        triage_settle(work->triage, row, loop ? loop->fate : FATE_BOOKKEEPING);
        enum cause_id cause =
            loop && loop->cause == CAUSE_LOOP_SENTINEL && rule->clues & CLUE_ONE_UNCOUNTED_EXIT
                ? loop->cause
                : rule->cause;
        if (loop && cause == loop->cause && (part != loop || loop->reason == loop->row))
            loop->reason = row;
    }
}

static void report_loop(struct triage *triage, const struct loop *loop)
{
    const struct remark *reason = &triage->table->rows.items[loop->reason];
    struct miss miss = triage_miss_at(triage, loop->row, loop->cause, true);
    miss.reason = loop->reason;
    if (cause_of(loop->cause)->grouping == GROUP_BY_TOPIC)
        miss.subject = reason->topic;
    struct call_place calls;
    if (triage_call_place(triage, reason->place, &calls))
        miss.callee = calls.callee;
    if (loop->cause == CAUSE_LOOP_CALL)
        miss.subject = miss.callee.name.data ? miss.callee.key
                                             : remark_place_key(triage->table, reason->place);
    miss.holder = holder_of_loop(triage, loop->row);
    if (miss.vague && reason->place.line &&
        ownership_owns_place(triage->ownership, reason->place)) {
        miss.holder = holder_of_loop(triage, loop->reason);
        miss.place = reason->place;
        miss.vague = false;
    }
    triage_report(triage, miss, loop->spot, ROLE_LOOP_DONE);
}

// An array has no known bounds while the loop reloads its address, and that load is a finding.
static bool follows_from_load(const struct loop_triage *work, const struct loop *loop)
{
    uint32_t line = work->triage->table->rows.items[loop->reason].place.line;
    return loop->cause == CAUSE_LOOP_ALIASING && line && has_stuck_load(work, loop->reason, line);
}

static void triage_function(struct loop_triage *work, uint32_t first, uint32_t end)
{
    struct loop *loops = work->loops.items;
    join_by_place(work, first, end);
    join_the_rest(work, first, end);
    for (uint32_t i = first; i < end; i++)
        if (loops[i].joined == i)
            judge_loop(work, &loops[i]);
    for (uint32_t i = first; i < end; i++)
        settle_rows(work, &loops[i]);
    for (uint32_t i = first; i < end; i++)
        if (loops[i].joined == i && loops[i].fate == FATE_REPORTED &&
            !follows_from_load(work, &loops[i]))
            report_loop(work->triage, &loops[i]);
}

void triage_loops(struct triage *triage)
{
    struct loop_triage work = {.triage = triage};
    collect_loops(&work);
    find_stuck_loads(&work);
    for (uint32_t first = 0, end = 0; first < work.loops.count; first = end) {
        uint64_t body = body_of(triage, work.loops.items[first].row);
        while (end < work.loops.count && body_of(triage, work.loops.items[end].row) == body)
            end++;
        triage_function(&work, first, end);
    }
    array_free(&work.loops);
    id_map_free(&work.stuck_loads);
}
