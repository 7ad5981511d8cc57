// Loads that are repeated, because something in between might have changed the value.
#include "coordinator/analysis/findings/triage.h"

struct load_keys {
    uint32_t clobbered_by, other_access;
};

// "call llvm.memcpy..." and the like are stores in all but name.
static bool is_call(struct bytes instruction)
{
    return bytes_equal(instruction, BYTES("call")) || bytes_equal(instruction, BYTES("invoke"));
}

// The root cause is the call or store in the way. The inliner's remarks at its place name a callee.
static enum fate blame_clobber(const struct triage *triage, struct load_keys keys,
                               struct miss *miss)
{
    const struct remark_table *table = triage->table;
    const struct remark *remark = &table->rows.items[miss->row];
    const struct remark_argument *clobber = remark_find_argument(table, remark, keys.clobbered_by);
    // With no earlier access whose value could serve, this is just a load that follows a store.
    if (!clobber || !remark_find_argument(table, remark, keys.other_access))
        return FATE_NOTHING_TO_DO;

    miss->subject = place_hash(clobber->place);
    if (!clobber->place.line || !ownership_owns_place(triage->ownership, clobber->place))
        miss->subject = hash_mix(miss->subject, remark->function);
    if (!is_call(remark_string(table, clobber->value)))
        return FATE_REPORTED;
    miss->cause = CAUSE_LOAD_AFTER_CALL;
    uint32_t id;
    if (!id_map_find(&triage->call_place_ids, place_hash(clobber->place), &id))
        return FATE_REPORTED;
    miss->callee = triage->call_places.items[id].callee;
    return triage->call_places.items[id].all_inlined ? FATE_MADE_GOOD : FATE_REPORTED;
}

static void triage_load(struct triage *triage, struct load_keys keys, struct spot spot,
                        uint32_t row)
{
    const struct remark *remark = &triage->table->rows.items[row];
    const struct remark_rule *rule = triage_rule(triage, row);
    enum fate fate = remark->place.line && spot_has(spot, ROLE_LOAD_REMOVED)
                         ? FATE_MADE_GOOD
                         : triage_fate_by_function(triage, remark);
    if (fate == FATE_REPORTED) {
        bool in_loop =
            rule->role == ROLE_LOAD_IN_LOOP || (remark->place.line && spot_is_in_loop(spot));
        struct miss miss = triage_miss_at(triage, row, rule->cause, in_loop);
        if (rule->role == ROLE_LOAD_CLOBBERED)
            fate = blame_clobber(triage, keys, &miss);
        if (fate == FATE_REPORTED)
            array_push(&triage->misses, miss);
    }
    triage_settle(triage, row, fate);
}

void triage_loads(struct triage *triage)
{
    struct load_keys keys = {triage_string(triage, "ClobberedBy"),
                             triage_string(triage, "OtherAccess")};
    for (struct spot spot = {0}; spot.end < triage->table->rows.count;) {
        spot = triage_spot_at(triage, spot.end);
        for (uint32_t row = spot.start; row < spot.end; row++) {
            enum role role = triage_rule(triage, row)->role;
            if (role == ROLE_LOAD_CLOBBERED || role == ROLE_LOAD_IN_LOOP)
                triage_load(triage, keys, spot, row);
        }
    }
}
