// Loads that are repeated, because something in between might have changed the value.
#include "coordinator/analysis/findings/holders.h"
#include "coordinator/analysis/findings/triage_beyond.h"

// "call llvm.memcpy..." and the like are stores in all but name.
static bool is_call(struct bytes instruction)
{
    return bytes_equal(instruction, BYTES("call")) || bytes_equal(instruction, BYTES("invoke"));
}

// A load in an accessor is mended where that is used: near the clobber, or the earlier access.
static void place_in_holder(const struct triage *triage, struct miss *miss, bool in_loop)
{
    const struct remark_place places[] = {triage->table->rows.items[miss->row].place,
                                          triage_clobber_place(triage, miss->reason),
                                          triage_earlier_place(triage, miss->reason)};
    size_t i = 0;
    while (i < COUNT_OF(places) && !holder_holds(triage, miss->holder, places[i]))
        i++;
    miss->vague = i == COUNT_OF(places);
    miss->place = miss->vague ? miss->place : places[i];
    // Of a loop's loads, only those that are written in it can be moved out one by one.
    miss->estimate = triage_estimate(triage, miss->row, in_loop && i == 0);
}

// The root cause is the call or store in the way. The inliner's remarks at its place name a callee.
static enum fate blame_clobber(const struct triage *triage, const struct remark_argument *clobber,
                               struct miss *miss)
{
    miss->subject =
        hash_mix(hash_mix(0, miss->holder.key), remark_place_key(triage->table, clobber->place));
    if (!is_call(remark_string(triage->table, clobber->value)))
        return FATE_REPORTED;
    miss->cause = CAUSE_LOAD_AFTER_CALL;
    struct call_place calls;
    if (!triage_call_place(triage, clobber->place, &calls))
        return FATE_REPORTED;
    miss->callee = calls.callee;
    if (calls.callee.name.data)
        miss->subject = hash_mix(hash_mix(0, miss->holder.key), calls.callee.key);
    return calls.all_inlined ? FATE_MADE_GOOD : FATE_REPORTED;
}

// Several things may be in the way of one load. It is charged to one, so that it counts once: that
// of its hottest remark, then one that came with inlined code, then the first in the project's
// source.
struct blame {
    struct miss miss;
    uint64_t order; // the lowest wins
    bool inherited;
};

static enum fate triage_clobbered(const struct triage *triage, uint32_t row, struct blame *best)
{
    const struct remark_table *table = triage->table;
    const struct remark *remark = &table->rows.items[row];
    const struct remark_argument *clobber =
        remark_find_argument(table, remark, triage->clobber_key);
    // With no earlier access whose value could serve, this is just a load that follows a store.
    if (!clobber || !remark_find_argument(table, remark, triage->other_access_key))
        return FATE_NOTHING_TO_DO;
    struct miss miss = triage_miss_at(triage, row, triage_rule(triage, row)->cause, false);
    bool inherited = holder_of_load(triage, row, false, &miss.holder);
    enum fate fate = blame_clobber(triage, clobber, &miss);
    bool foreign = !clobber->place.line || !ownership_owns_place(triage->ownership, clobber->place);
    uint64_t order = sort_pair(2U * !inherited + foreign, clobber->place.line);
    if (fate == FATE_REPORTED && (!best->miss.cause || miss.hotness > best->miss.hotness ||
                                  (miss.hotness == best->miss.hotness && order < best->order)))
        *best = (struct blame){miss, order, inherited};
    return fate;
}

// Two passes may miss one load. Taking it out of the loop mends both, and the clobber says why. But
// a helper that repeats the load by itself is to blame, whatever loop it is called in.
static bool report_in_loop(struct triage *triage, struct spot spot, const struct blame *blame)
{
    bool reported = false;
    for (uint32_t row = spot.start; row < spot.end; row++) {
        if (triage_rule(triage, row)->role != ROLE_LOAD_IN_LOOP)
            continue;
        struct miss miss = triage_miss_at(triage, row, triage_rule(triage, row)->cause, true);
        miss.reason = blame->miss.cause ? blame->miss.row : row;
        if (!holder_of_load(triage, miss.reason, true, &miss.holder) && blame->inherited)
            return false;
        miss.subject = miss.holder.key;
        place_in_holder(triage, &miss, true);
        triage_report(triage, miss, spot, ROLE_LOAD_REMOVED);
        reported = true;
    }
    return reported;
}

static void triage_spot(struct triage *triage, struct spot spot)
{
    const struct remark *first = &triage->table->rows.items[spot.start];
    enum fate shared = first->place.line && triage_always_done(triage, spot, ROLE_LOAD_REMOVED)
                           ? FATE_MADE_GOOD
                           : triage_fate_by_function(triage, first);
    struct blame blame = {0};
    for (uint32_t row = spot.start; row < spot.end; row++) {
        enum role role = triage_rule(triage, row)->role;
        if (role == ROLE_LOAD_CLOBBERED && shared == FATE_REPORTED)
            triage_settle(triage, row, triage_clobbered(triage, row, &blame));
        else if (role_is_missed_load(role))
            triage_settle(triage, row, shared);
    }
    if (shared != FATE_REPORTED || report_in_loop(triage, spot, &blame) || !blame.miss.cause)
        return;
    place_in_holder(triage, &blame.miss, spot_is_in_loop(spot));
    triage_report(triage, blame.miss, spot, ROLE_LOAD_REMOVED);
}

void triage_loads(struct triage *triage)
{
    for (uint32_t row = 0; row < triage->table->rows.count; row++) {
        if (!role_is_missed_load(triage_rule(triage, row)->role))
            continue;
        struct spot spot = triage_spot_of(triage, row);
        triage_spot(triage, spot);
        row = spot.end - 1;
    }
}
