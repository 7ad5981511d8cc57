// Registers spilled to the stack. A function's remark includes its loops, and a loop's its inner
// loops, so each function makes one miss: at its hottest loop with spills, if it has one.
#include "coordinator/analysis/findings/holders.h"

// A few spills cost no more than saving registers does in any function.
enum { FEW_WRITTEN = 3, FEW_RUN = 8 };

static const struct {
    const char *count, *cost;
} access_keys[] = {
    {"NumSpills", "TotalSpillsCost"},
    {"NumFoldedSpills", "TotalFoldedSpillsCost"},
    {"NumReloads", "TotalReloadsCost"},
    {"NumFoldedReloads", "TotalFoldedReloadsCost"},
};

struct spiller {
    uint32_t whole, loop; // rows, or TRIAGE_NONE
    double whole_cost, loop_cost;
};

struct spill_triage {
    struct triage *triage;
    uint32_t count_keys[COUNT_OF(access_keys)], cost_keys[COUNT_OF(access_keys)];
    struct id_map functions;
    ARRAY(struct spiller) spillers; // by id in `functions`
};

struct accesses {
    double written; // how many spills and reloads the code holds
    double run;     // how many the compiler expects to run in one call of the function
};

static double number_of(const struct remark_table *table, const struct remark_argument *argument)
{
    double value = strtod(remark_string(table, argument->value).data, NULL);
    return value > 0 ? value : 0;
}

static struct accesses accesses_of(const struct spill_triage *work, const struct remark *remark)
{
    const struct remark_table *table = work->triage->table;
    struct accesses accesses = {0};
    for (size_t i = 0; i < COUNT_OF(access_keys); i++) {
        const struct remark_argument *count =
            remark_find_argument(table, remark, work->count_keys[i]);
        if (!count)
            continue;
        const struct remark_argument *cost =
            remark_find_argument(table, remark, work->cost_keys[i]);
        accesses.written += number_of(table, count);
        accesses.run += number_of(table, cost ? cost : count);
    }
    return accesses;
}

static uint64_t at_most(uint64_t number, double limit)
{
    return (double)number <= limit ? number : (uint64_t)limit;
}

static bool outweighs(const struct triage *triage, uint32_t row, double cost, uint32_t other,
                      double other_cost)
{
    if (other == TRIAGE_NONE)
        return true;
    uint64_t hotness = triage_hotness(triage, row), other_hotness = triage_hotness(triage, other);
    return hotness != other_hotness ? hotness > other_hotness : cost > other_cost;
}

static enum fate note_spills(struct spill_triage *work, uint32_t row)
{
    const struct remark *rows = work->triage->table->rows.items;
    bool in_loop = triage_rule(work->triage, row)->role == ROLE_LOOP_SPILLS;
    struct accesses accesses = accesses_of(work, &rows[row]);
    if (accesses.written == 0) // only copies between registers
        return FATE_BOOKKEEPING;
    if (!ownership_owns_remark(work->triage->ownership, &rows[row]))
        return FATE_NOT_OWNED;
    if (accesses.written < FEW_WRITTEN || accesses.run < FEW_RUN)
        return FATE_NOTHING_TO_DO;

    uint32_t id = id_map_add(&work->functions, triage_body(work->triage, row, rows[row].function));
    if (id == work->spillers.count)
        array_push(&work->spillers, (struct spiller){.whole = TRIAGE_NONE, .loop = TRIAGE_NONE});
    struct spiller *spiller = &work->spillers.items[id];
    uint32_t *best = in_loop ? &spiller->loop : &spiller->whole;
    double *best_cost = in_loop ? &spiller->loop_cost : &spiller->whole_cost;
    if (outweighs(work->triage, row, accesses.run, *best, *best_cost)) {
        *best = row;
        *best_cost = accesses.run;
    }
    return FATE_REPORTED;
}

static void report_spiller(struct triage *triage, const struct spiller *spiller)
{
    bool in_loop = spiller->loop != TRIAGE_NONE;
    struct miss miss =
        triage_miss_at(triage, in_loop ? spiller->loop : spiller->whole, CAUSE_SPILLS, in_loop);
    if (in_loop) {
        miss.holder = holder_of_loop(triage, miss.row);
        miss.subject = miss.holder.key;
    }
    // A hot loop may spill only on its rare paths.
    uint64_t calls = spiller->whole == TRIAGE_NONE ? 0 : triage_hotness(triage, spiller->whole);
    if (in_loop && calls)
        miss.hotness = at_most(miss.hotness, (double)calls * spiller->whole_cost);
    array_push(&triage->misses, miss);
}

void triage_spills(struct triage *triage)
{
    struct spill_triage work = {.triage = triage};
    for (size_t i = 0; i < COUNT_OF(access_keys); i++) {
        work.count_keys[i] = triage_string(triage, access_keys[i].count);
        work.cost_keys[i] = triage_string(triage, access_keys[i].cost);
    }
    for (uint32_t row = 0; row < triage->table->rows.count; row++)
        if (triage_rule(triage, row)->cause == CAUSE_SPILLS)
            triage_settle(triage, row, note_spills(&work, row));
    for (size_t i = 0; i < work.spillers.count; i++)
        report_spiller(triage, &work.spillers.items[i]);
    id_map_free(&work.functions);
    array_free(&work.spillers);
}
