// Loops that stay scalar. "Loop not vectorized" stands at a loop's start, and the reasons are
// remarks of their own, anywhere in its body. Nothing but function and place connects them.
#include "coordinator/analysis/findings/triage.h"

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
    enum cause_id cause;
    enum fate fate;
    uint32_t reason; // a row that gives `cause`
};

struct loop_triage {
    struct triage *triage;
    ARRAY(struct loop) loops;
    struct sort_entry *homes; // from triage_first_lines
    size_t home_count;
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

// Whether `later` is in the source of the same function as `start`, which comes before it.
static bool in_same_body(const struct loop_triage *work, struct remark_place start,
                         struct remark_place later)
{
    size_t low = COUNT_BEFORE(work->home_count, i, work->homes[i].key <= line_key(start));
    return start.file == later.file && start.line &&
           (low == work->home_count || work->homes[low].key > line_key(later));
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
    }
    array_push(&work->loops, loop);
}

// In order of function, and within one function in order of place. Namesakes go together, since a
// reason in inlined code does not tell which of them it is in.
static void collect_loops(struct loop_triage *work)
{
    const struct triage *triage = work->triage;
    const struct remark *rows = triage->table->rows.items;
    ARRAY(struct sort_entry) starts = {0};
    for (uint32_t row = 0; row < triage->table->rows.count; row++) {
        if (!role_is_about_loop(triage_rule(triage, row)->role))
            continue;
        array_push(&starts,
                   (struct sort_entry){namesake_name(triage->table, rows[row].function), row});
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
}

// A reason belongs to the nearest scalar loop above it in the same body.
static void join_by_place(struct loop_triage *work, uint32_t first, uint32_t end)
{
    struct loop *loops = work->loops.items;
    for (uint32_t i = first, above = TRIAGE_NONE; i < end; i++) {
        if (starts_scalar_loop(&loops[i]))
            above = loops[i].joined = i;
        else if (above != TRIAGE_NONE && in_same_body(work, remark_of(work, &loops[above])->place,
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

static void judge_loop(const struct loop_triage *work, struct loop *loop)
{
    const struct remark *remark = remark_of(work, loop);
    uint64_t causes = root_causes(loop->causes);
    loop->cause = causes ? (enum cause_id)__builtin_ctzll(causes) : CAUSE_LOOP_OTHER;
    loop->reason = loop->row;
    loop->fate = remark->place.line && spot_has(loop->spot, ROLE_LOOP_DONE)
                     ? FATE_MADE_GOOD
                     : triage_fate_by_function(work->triage, remark);
    // Mending one of several obstacles gains nothing, so such a loop is no quick win.
    bool hopeless = causes & (causes - 1) || spot_has(loop->spot, ROLE_LOOP_LEFT_SCALAR);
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
        if (loop && rule->cause == loop->cause && (part != loop || loop->reason == loop->row))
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
    array_push(&triage->misses, miss);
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
        if (loops[i].joined == i && loops[i].fate == FATE_REPORTED)
            report_loop(work->triage, &loops[i]);
}

static uint32_t name_of(const struct loop_triage *work, uint32_t loop)
{
    return namesake_name(work->triage->table, remark_of(work, &work->loops.items[loop])->function);
}

void triage_loops(struct triage *triage)
{
    struct loop_triage work = {.triage = triage};
    collect_loops(&work);
    work.homes = triage_first_lines(triage, &work.home_count);
    for (uint32_t first = 0, end = 0; first < work.loops.count; first = end) {
        uint32_t function = name_of(&work, first);
        while (end < work.loops.count && name_of(&work, end) == function)
            end++;
        triage_function(&work, first, end);
    }
    array_free(&work.loops);
    free(work.homes);
}
