#include "coordinator/analysis/findings/triage.h"

#include "coordinator/analysis/findings/holders.h"
#include "coordinator/analysis/findings/triage_beyond.h"
#include "coordinator/merge/blocks.h"
#include "coordinator/names/namesakes.h"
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
    bool dissolved = triage_saw_code(triage) && (traits & (HAS_CODE | WAS_INLINED)) == WAS_INLINED;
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
    return home.line ? remark_place_key(triage->table, home) : remark_key(triage->table, function);
}

struct callee triage_callee(const struct triage *triage, uint32_t function)
{
    return function == TRIAGE_NONE ? (struct callee){0}
                                   : (struct callee){remark_string(triage->table, function),
                                                     remark_key(triage->table, function)};
}

static struct remark_place place_of_argument(const struct triage *triage, uint32_t row,
                                             uint32_t key)
{
    const struct remark_argument *argument =
        remark_find_argument(triage->table, &triage->table->rows.items[row], key);
    return argument ? argument->place : REMARK_NOWHERE;
}

struct remark_place triage_clobber_place(const struct triage *triage, uint32_t row)
{
    return place_of_argument(triage, row, triage->clobber_key);
}

struct remark_place triage_earlier_place(const struct triage *triage, uint32_t row)
{
    return place_of_argument(triage, row, triage->other_access_key);
}

uint64_t triage_estimate(const struct triage *triage, uint32_t row, bool in_loop)
{
    uint64_t calls = triage->functions[triage->table->rows.items[row].function].calls;
    uint64_t popularity = 64 - (uint64_t)__builtin_clzll(calls + 1);
    return popularity * (in_loop ? LOOP_TURNS : 1);
}

// Whether each function that this code was inlined into has a remark of its own on it.
static bool is_said_of_each_copy(const struct triage *triage, uint32_t row)
{
    const struct remark *remark = &triage->table->rows.items[row];
    enum role role = triage_rule(triage, row)->role;
    if (remark_topic_is_gccs(triage->table, remark_topic_of(triage->table, remark)))
        return role_is_about_loop(role);
    return triage->functions[remark->function].traits & HAS_CODE && role != ROLE_CALL_UNSEEN &&
           role != ROLE_CALL_INDIRECT;
}

struct miss triage_miss_at(const struct triage *triage, uint32_t row, enum cause_id cause,
                           bool in_loop)
{
    const struct remark *remark = &triage->table->rows.items[row];
    enum grouping grouping = cause_of(cause)->grouping;
    struct holder holder = holder_of_function(triage, remark->function);
    bool adds_up = triage->out_of_line_samples && is_said_of_each_copy(triage, row);
    return (struct miss){
        .cause = cause,
        .row = row,
        .reason = row,
        .holder = holder,
        .place = ownership_place_of(triage->ownership, remark),
        .vague = !remark->place.line || !ownership_owns_place(triage->ownership, remark->place),
        .adds_up = adds_up,
        .subject = grouping == GROUP_BY_FUNCTION ? holder.key
                   : grouping == GROUP_BY_TOPIC  ? remark->topic
                                                 : 0,
        .hotness = adds_up ? triage->out_of_line_samples[row] : triage_hotness(triage, row),
        .estimate = triage_estimate(triage, row, in_loop),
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

static uint64_t tree_key(const struct triage *triage, uint32_t function)
{
    return note_key(NOTE_WALKS_A_TREE, remark_key(triage->table, function));
}

// A giant may call itself again in another partition.
static void tell_recursive_call(const struct triage *triage, uint32_t row)
{
    const struct remark *remark = &triage->table->rows.items[row];
    struct buffer place = {0};
    buffer_add_uleb(&place, remark_place_key(triage->table, remark->place));
    board_tell(triage->board, tree_key(triage, remark->function), buffer_bytes(&place));
    buffer_free(&place);
}

// `first_calls` has, by function, one more than the row at which it first calls itself.
static void note_recursion(struct triage *triage, uint32_t row, uint32_t *first_calls)
{
    const struct remark *rows = triage->table->rows.items;
    const struct remark_argument *callee = triage_callee_of(triage, row);
    if (!callee)
        return;
    triage->functions[callee->value].traits |= CALLS_ITSELF;
    if (callee->value != rows[row].function)
        return;
    uint32_t *first = &first_calls[callee->value];
    if (!*first && remark_stretch(triage->table, row))
        tell_recursive_call(triage, row);
    *first = *first ? *first : row + 1;
    if (!place_equal(rows[*first - 1].place, rows[row].place) ||
        (rows[row].place.line && spot_is_in_loop(triage_spot_of(triage, row))))
        triage->functions[callee->value].traits |= WALKS_A_TREE;
}

static void survey_functions(struct triage *triage)
{
    const struct remark_table *table = triage->table;
    uint32_t *first_calls = memory_zeroed(interner_count(&table->strings), sizeof *first_calls);
    // GCC says nothing of code generation, so none of its functions can be known to be gone.
    bool *by_gcc = memory_alloc(table->topics.count, sizeof *by_gcc);
    for (size_t i = 0; i < table->topics.count; i++)
        by_gcc[i] = remark_topic_is_gccs(table, &table->topics.items[i]);
    for (uint32_t row = 0; row < table->rows.count; row++) {
        const struct remark *remark = &table->rows.items[row];
        enum role role = triage_rule(triage, row)->role;
        triage->functions[remark->function].traits |=
            role == ROLE_FRAME ? HAS_REMARKS | HAS_CODE : HAS_REMARKS;
        triage->tally[TALLY_FRAMES] += role == ROLE_FRAME;
        triage->tally[TALLY_HOT_FRAMES] += role == ROLE_FRAME && triage_has_hotness(triage, row);
        triage->tally[TALLY_HOT] += triage_hotness(triage, row) > 0;
        // With no profile at all, opt-diff writes a hotness of 0, and so does GCC for code that
        // cannot run.
        triage->tally[TALLY_PROFILED] += remark->hotness_source == HOTNESS_RECORDED &&
                                         !by_gcc[remark->topic] &&
                                         remark_topic_of(table, remark)->side == REMARK_PLAIN;
        if (role == ROLE_FRAME)
            triage_count_compile(triage, remark);
        else if (role == ROLE_CALL_INLINED)
            note_callee(triage, remark, !by_gcc[remark->topic]);
        else if (role == ROLE_CALL_UNSEEN || role == ROLE_CALL_REFUSED)
            note_callee(triage, remark, false);
        if (triage_rule(triage, row)->cause == CAUSE_INLINE_RECURSIVE)
            note_recursion(triage, row, first_calls);
    }
    free(first_calls);
    free(by_gcc);
}

// A note has the number of calls, and above that the number of partitions that inlined one.
enum { INLINED_SHIFT = 40 };

static uint64_t calls_key(const struct triage *triage, uint32_t function)
{
    return note_key(NOTE_CALLS, remark_key(triage->table, function));
}

static uint64_t compiles_key(const struct triage *triage, uint32_t function)
{
    return note_key(NOTE_COMPILES, remark_key(triage->table, function));
}

// Its stretches in other partitions may have the remarks from code generation.
static bool is_shared_giant(const struct triage *triage, uint32_t function)
{
    return triage->table->stretches && board_is_partitions(triage->board) &&
           blocks_find_giant(triage->blocks, remark_string(triage->table, function));
}

static bool is_judged_here(const struct triage *triage, uint32_t function)
{
    return triage->functions[function].traits & HAS_REMARKS || namesake_of(triage->table, function);
}

static void share_functions(const struct triage *triage)
{
    for (uint32_t id = 0; id < interner_count(&triage->table->strings); id++) {
        struct function_facts facts = triage->functions[id];
        if (facts.calls)
            board_add(triage->board, calls_key(triage, id),
                      facts.calls +
                          ((uint64_t)((facts.traits & WAS_INLINED) != 0) << INLINED_SHIFT));
        if (is_judged_here(triage, id))
            board_ask(triage->board, calls_key(triage, id));
        if (facts.traits & WALKS_A_TREE)
            board_add(triage->board, tree_key(triage, id), 1);
        if (facts.traits & CALLS_ITSELF)
            board_ask_for_two(triage->board, tree_key(triage, id));
        if (is_shared_giant(triage, id)) {
            board_add(triage->board, compiles_key(triage, id),
                      sort_pair(facts.stack_sizes, facts.instruction_counts));
            board_ask(triage->board, compiles_key(triage, id));
        }
    }
}

static void take_functions(struct triage *triage)
{
    for (uint32_t id = 0; id < interner_count(&triage->table->strings); id++) {
        struct function_facts *facts = &triage->functions[id];
        if (facts->traits & CALLS_ITSELF) {
            struct answer tree = board_answer(triage->board, tree_key(triage, id));
            facts->traits |= tree.sum || tree.count > 1 ? WALKS_A_TREE : 0;
        }
        if (!is_judged_here(triage, id))
            continue;
        uint64_t sum = board_answer(triage->board, calls_key(triage, id)).sum;
        facts->calls = (uint32_t)sum;
        facts->traits |= sum >> INLINED_SHIFT ? WAS_INLINED : 0;
        if (!is_shared_giant(triage, id))
            continue;
        sum = board_answer(triage->board, compiles_key(triage, id)).sum;
        facts->stack_sizes = (uint32_t)(sum >> 32);
        facts->instruction_counts = (uint32_t)sum;
        facts->traits |= sum ? HAS_CODE : 0;
    }
}

// Remarks that do not tell which namesake they mean are judged by what holds for any.
static void pool_namesakes(struct triage *triage, uint8_t traits, bool calls)
{
    const struct remark_table *table = triage->table;
    for (uint32_t i = 0; i < table->namesakes.count; i++) {
        struct function_facts *any = &triage->functions[table->namesakes.items[i].name];
        any->traits |= triage->functions[table->first_namesake + i].traits & traits;
        any->calls += calls ? triage->functions[table->first_namesake + i].calls : 0;
    }
}

static bool meet_on_functions(struct triage *triage)
{
    pool_namesakes(triage, HAS_REMARKS | HAS_CODE, false);
    board_add_all(triage->board, NOTE_TRIAGE, triage->tally, TALLY_SEEN_LATER);
    if (board_listens(triage->board)) {
        share_functions(triage);
        triage_share_calls(triage);
        holders_share_starts(triage);
    }
    if (!board_meet(triage->board))
        return false;
    board_take_all(triage->board, NOTE_TRIAGE, triage->tally, TALLY_SEEN_LATER);
    if (triage->board)
        take_functions(triage);
    pool_namesakes(triage, HAS_CODE | WAS_INLINED, true);
    holders_take_starts(triage);
    holders_find_inlined_loops(triage);
    return true;
}

static bool meet_on_calls(struct triage *triage)
{
    uint64_t *unseen = &triage->tally[TALLY_SEEN_LATER];
    board_add_all(triage->board, NOTE_UNSEEN_CALLS, unseen, TRIAGE_TALLY_COUNT - TALLY_SEEN_LATER);
    if (board_listens(triage->board))
        triage_share_call_places(triage);
    if (!triage->board || board_listens(triage->board))
        holders_share(triage);
    if (!board_meet(triage->board))
        return false;
    board_take_all(triage->board, NOTE_UNSEEN_CALLS, unseen, TRIAGE_TALLY_COUNT - TALLY_SEEN_LATER);
    return true;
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

bool triage_run(struct triage *triage, const struct dataset *dataset,
                const struct ownership *ownership)
{
    const struct remark_table *table = dataset->tables[TABLE_REMARKS];
    const struct function_reader defined = {.table = dataset->tables[TABLE_FUNCTIONS]};
    *triage = (struct triage){
        .fates = memory_zeroed(table->rows.count, 1),
        .table = table,
        .board = dataset->board,
        .blocks = dataset->blocks,
        .defined = memory_copy(&defined, 1, sizeof defined),
        .ownership = ownership,
        .out_of_line_samples = dataset->out_of_line_samples,
        .rules = remark_rules_match(table),
        .functions = memory_zeroed(interner_count(&table->strings), sizeof *triage->functions),
    };
    triage->callee_key = triage_string(triage, "Callee");
    triage->clobber_key = triage_string(triage, "ClobberedBy");
    triage->other_access_key = triage_string(triage, "OtherAccess");
    survey_functions(triage);
    if (!meet_on_functions(triage))
        return false;
    triage_calls(triage);
    if (!meet_on_calls(triage))
        return false;
    triage_loads(triage);
    triage_loops(triage);
    triage_spills(triage);
    triage_the_rest(triage);
    return true;
}

void triage_free(struct triage *triage)
{
    function_reader_free(triage->defined);
    free(triage->defined);
    array_free(&triage->misses);
    free(triage->fates);
    free(triage->rules);
    free(triage->functions);
    holders_free(&triage->holders);
    id_map_free(&triage->call_place_ids);
    array_free(&triage->call_places);
}
