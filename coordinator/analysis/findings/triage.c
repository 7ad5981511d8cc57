#include "coordinator/analysis/findings/triage.h"

#include "proto/base/number.h"

// How often LLVM itself guesses that a loop turns, when it has no profile.
enum { LOOP_TURNS = 32 };

uint32_t triage_string(const struct triage *triage, const char *text)
{
    uint32_t id;
    return interner_find(&triage->table->strings, bytes_of(text), &id) ? id : TRIAGE_NONE;
}

static bool share_spot(const struct remark *a, const struct remark *b)
{
    return a->function == b->function && place_equal(a->place, b->place);
}

struct spot triage_spot_of(const struct triage *triage, uint32_t row)
{
    const struct remark *rows = triage->table->rows.items;
    struct spot spot = {.start = row};
    while (spot.start && share_spot(&rows[spot.start - 1], &rows[row]))
        spot.start--;
    for (spot.end = spot.start;
         spot.end < triage->table->rows.count && share_spot(&rows[spot.end], &rows[row]);
         spot.end++) {
        spot.roles |= 1U << triage_rule(triage, spot.end)->role;
        spot.hotness = number_max(spot.hotness, triage_hotness(triage, spot.end));
    }
    return spot;
}

enum fate triage_fate_by_function(const struct triage *triage, const struct remark *remark)
{
    if (!ownership_owns_remark(triage->ownership, remark))
        return FATE_NOT_OWNED;
    uint8_t traits = triage->functions[remark->function].traits;
    bool dissolved = triage->generated_code && (traits & (HAS_CODE | WAS_INLINED)) == WAS_INLINED;
    return dissolved ? FATE_SUPERSEDED : FATE_REPORTED;
}

void triage_settle(struct triage *triage, uint32_t row, enum fate fate)
{
    const struct remark_table *table = triage->table;
    if (remark_kind_is_miss(remark_topic_of(table, &table->rows.items[row])->kind))
        triage->fates[row] = fate;
}

uint64_t triage_source_key(const struct triage *triage, uint32_t function)
{
    struct remark_place home = triage->ownership->homes[function];
    return home.line ? place_hash(home) : function;
}

struct miss triage_miss_at(const struct triage *triage, uint32_t row, enum cause_id cause,
                           bool in_loop)
{
    const struct remark *remark = &triage->table->rows.items[row];
    uint64_t calls = triage->functions[remark->function].calls;
    uint64_t popularity = 64 - (uint64_t)__builtin_clzll(calls + 1);
    enum grouping grouping = cause_of(cause)->grouping;
    return (struct miss){
        .cause = cause,
        .row = row,
        .reason = row,
        .callee = TRIAGE_NONE,
        .subject = grouping == GROUP_BY_FUNCTION ? triage_source_key(triage, remark->function)
                   : grouping == GROUP_BY_TOPIC  ? remark->topic
                                                 : 0,
        .hotness = triage_hotness(triage, row),
        .estimate = popularity * (in_loop ? LOOP_TURNS : 1),
    };
}

static void note_callee(struct triage *triage, const struct remark *remark, bool inlined)
{
    const struct remark_argument *callee =
        remark_find_argument(triage->table, remark, triage->callee_key);
    if (!callee)
        return;
    triage->functions[callee->value].calls++;
    triage->functions[callee->value].traits |= inlined ? WAS_INLINED : 0;
}

static void survey_functions(struct triage *triage)
{
    const struct remark_table *table = triage->table;
    // GCC says nothing of code generation, so none of its functions can be known to be gone.
    bool *by_gcc = memory_alloc(table->topics.count, sizeof *by_gcc);
    for (size_t i = 0; i < table->topics.count; i++)
        by_gcc[i] = remark_topic_is_gccs(table, &table->topics.items[i]);
    for (uint32_t row = 0; row < table->rows.count; row++) {
        const struct remark *remark = &table->rows.items[row];
        enum role role = triage_rule(triage, row)->role;
        triage->functions[remark->function].traits |=
            role == ROLE_FRAME ? HAS_REMARKS | HAS_CODE : HAS_REMARKS;
        triage->generated_code |= role == ROLE_FRAME;
        triage->profiled |= triage_hotness(triage, row) > 0;
        if (role == ROLE_CALL_INLINED)
            note_callee(triage, remark, !by_gcc[remark->topic]);
        else if (role == ROLE_CALL_UNSEEN || role == ROLE_CALL_REFUSED)
            note_callee(triage, remark, false);
    }
    free(by_gcc);
    // Remarks that do not tell which namesake they mean are judged by what holds for any.
    for (uint32_t i = 0; i < table->namesakes.count; i++) {
        struct function_facts *any = &triage->functions[table->namesakes.items[i].name];
        any->traits |= triage->functions[table->first_namesake + i].traits;
        any->calls += triage->functions[table->first_namesake + i].calls;
    }
}

static void triage_the_rest(struct triage *triage)
{
    for (uint32_t row = 0; row < triage->table->rows.count; row++) {
        const struct remark_rule *rule = triage_rule(triage, row);
        if (rule->role == ROLE_BOOKKEEPING) {
            triage_settle(triage, row, FATE_BOOKKEEPING);
        } else if (rule->role == ROLE_OTHER_MISS) {
            enum fate fate = triage_fate_by_function(triage, &triage->table->rows.items[row]);
            triage_settle(triage, row, fate);
            if (fate == FATE_REPORTED)
                array_push(&triage->misses, triage_miss_at(triage, row, rule->cause, false));
        }
    }
}

void triage_run(struct triage *triage, const struct remark_table *table,
                const struct function_table *defined, const struct ownership *ownership)
{
    *triage = (struct triage){
        .fates = memory_zeroed(table->rows.count, 1),
        .table = table,
        .defined = defined,
        .ownership = ownership,
        .rules = remark_rules_match(table),
        .functions = memory_zeroed(interner_count(&table->strings), sizeof *triage->functions),
    };
    triage->callee_key = triage_string(triage, "Callee");
    survey_functions(triage);
    triage_calls(triage);
    triage_loads(triage);
    triage_loops(triage);
    triage_spills(triage);
    triage_the_rest(triage);
}

void triage_free(struct triage *triage)
{
    array_free(&triage->misses);
    free(triage->rules);
    free(triage->functions);
    id_map_free(&triage->call_place_ids);
    array_free(&triage->call_places);
}
