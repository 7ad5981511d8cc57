// Loads that are repeated, because something in between might have changed the value.
#include "coordinator/analysis/findings/triage.h"
#include "coordinator/analysis/findings/triage_beyond.h"
#include "coordinator/names/namesakes.h"

struct load_keys {
    uint32_t clobbered_by, other_access;
};

// "call llvm.memcpy..." and the like are stores in all but name.
static bool is_call(struct bytes instruction)
{
    return bytes_equal(instruction, BYTES("call")) || bytes_equal(instruction, BYTES("invoke"));
}

// The root cause is the call or store in the way. The inliner's remarks at its place name a callee.
static enum fate blame_clobber(const struct triage *triage, const struct remark_argument *clobber,
                               struct miss *miss)
{
    uint64_t function = triage_source_key(triage, triage->table->rows.items[miss->row].function);
    miss->subject = hash_mix(function, remark_place_key(triage->table, clobber->place));
    if (!is_call(remark_string(triage->table, clobber->value)))
        return FATE_REPORTED;
    miss->cause = CAUSE_LOAD_AFTER_CALL;
    struct call_place calls;
    if (!triage_call_place(triage, clobber->place, &calls))
        return FATE_REPORTED;
    miss->callee = calls.callee;
    if (calls.callee.name.data)
        miss->subject = hash_mix(function, calls.callee.key);
    return calls.all_inlined ? FATE_MADE_GOOD : FATE_REPORTED;
}

// Several things may be in the way of one load. It is charged to one, so that it counts once: that
// of its hottest remark, and then the first in the project's source.
struct blame {
    struct miss miss;
    uint64_t order; // the lowest wins
};

static enum fate triage_clobbered(const struct triage *triage, struct load_keys keys,
                                  struct miss miss, struct blame *best)
{
    const struct remark_table *table = triage->table;
    const struct remark *remark = &table->rows.items[miss.row];
    const struct remark_argument *clobber = remark_find_argument(table, remark, keys.clobbered_by);
    // With no earlier access whose value could serve, this is just a load that follows a store.
    if (!clobber || !remark_find_argument(table, remark, keys.other_access))
        return FATE_NOTHING_TO_DO;
    enum fate fate = blame_clobber(triage, clobber, &miss);
    bool foreign = !clobber->place.line || !ownership_owns_place(triage->ownership, clobber->place);
    uint64_t order = (uint64_t)foreign << 32 | clobber->place.line;
    if (fate == FATE_REPORTED && (!best->miss.cause || miss.hotness > best->miss.hotness ||
                                  (miss.hotness == best->miss.hotness && order < best->order)))
        *best = (struct blame){miss, order};
    return fate;
}

static bool is_missed_load(const struct remark_rule *rule)
{
    return rule->role == ROLE_LOAD_CLOBBERED || rule->role == ROLE_LOAD_IN_LOOP;
}

static void triage_spot(struct triage *triage, struct load_keys keys, struct spot spot)
{
    const struct remark *first = &triage->table->rows.items[spot.start];
    enum fate shared = first->place.line && spot_has(spot, ROLE_LOAD_REMOVED)
                           ? FATE_MADE_GOOD
                           : triage_fate_by_function(triage, first);
    bool in_loop = first->place.line && spot_is_in_loop(spot);
    struct blame blame = {0};
    size_t first_miss = triage->misses.count;
    for (uint32_t row = spot.start; row < spot.end; row++) {
        const struct remark_rule *rule = triage_rule(triage, row);
        if (!is_missed_load(rule))
            continue;
        enum fate fate = shared;
        if (fate == FATE_REPORTED && rule->role == ROLE_LOAD_IN_LOOP)
            array_push(&triage->misses, triage_miss_at(triage, row, rule->cause, true));
        else if (fate == FATE_REPORTED)
            fate = triage_clobbered(triage, keys, triage_miss_at(triage, row, rule->cause, in_loop),
                                    &blame);
        triage_settle(triage, row, fate);
    }
    if (!blame.miss.cause)
        return;
    // Two passes may miss one load. Taking it out of the loop mends both, and the clobber says why.
    if (triage->misses.count == first_miss)
        array_push(&triage->misses, blame.miss);
    else
        for (size_t i = first_miss; i < triage->misses.count; i++)
            triage->misses.items[i].reason = blame.miss.row;
}

void triage_loads(struct triage *triage)
{
    struct load_keys keys = {triage_string(triage, "ClobberedBy"),
                             triage_string(triage, "OtherAccess")};
    for (uint32_t row = 0; row < triage->table->rows.count; row++) {
        if (!is_missed_load(triage_rule(triage, row)))
            continue;
        struct spot spot = triage_spot_of(triage, row);
        triage_spot(triage, keys, spot);
        row = spot.end - 1;
    }
}
