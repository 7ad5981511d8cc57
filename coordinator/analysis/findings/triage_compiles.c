// A function may be compiled several times: for several targets, or in several files. Its remarks
// then share rows, and a success in one compile must not hide the miss in another.
#include "coordinator/analysis/findings/triage.h"

#include "proto/base/number.h"

uint32_t triage_compiles(const struct triage *triage, uint32_t function)
{
    const struct function_facts *facts = &triage->functions[function];
    return (uint32_t)number_max(facts->stack_sizes, facts->instruction_counts);
}

// Returns how many compiles of the spot's function lack the success, if any has it.
static uint32_t compiles_without(const struct triage *triage, struct spot spot, enum role success)
{
    const struct remark *rows = triage->table->rows.items;
    uint64_t compiles = triage_compiles(triage, rows[spot.start].function), done = 0;
    for (uint32_t row = spot.start; row < spot.end; row++)
        done += triage_rule(triage, row)->role == success ? rows[row].count : 0;
    return done && done < compiles ? (uint32_t)(compiles - done) : 0;
}

bool triage_always_done(const struct triage *triage, struct spot spot, enum role success)
{
    return spot_has(spot, success) && !compiles_without(triage, spot, success);
}

void triage_report(struct triage *triage, struct miss miss, struct spot spot, enum role success)
{
    if (triage->table->rows.items[spot.start].place.line)
        miss.compiles_missed = compiles_without(triage, spot, success);
    array_push(&triage->misses, miss);
}

void triage_count_compile(struct triage *triage, const struct remark *remark)
{
    struct function_facts *facts = &triage->functions[remark->function];
    struct bytes name = remark_string(triage->table, remark_topic_of(triage->table, remark)->name);
    uint32_t *count =
        bytes_equal(name, BYTES("StackSize")) ? &facts->stack_sizes : &facts->instruction_counts;
    *count = (uint32_t)number_min((uint64_t)*count + remark->count, UINT32_MAX);
}
