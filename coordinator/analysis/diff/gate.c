#include "coordinator/analysis/diff/gate.h"

#include "coordinator/analysis/diff/idle_globs.h"
#include "coordinator/analysis/diff/metric_words.h"
#include "coordinator/names/short_name.h"
#include "coordinator/print/sheet_text.h"
#include "proto/base/number.h"

// The reason of the first suppression that covers the target, or NULL. One that names no rule
// covers all but missing input.
static const char *suppression_of(struct comparison *comparison, enum rule_test test,
                                  const struct rule_type *type, const struct target *target)
{
    const struct rule_list *suppressions = &comparison->book->suppressions;
    for (size_t i = 0; i < suppressions->count; i++) {
        const struct rule *suppression = &suppressions->items[i];
        const struct rule_type *named = suppression->type;
        bool applies = !named ? test != TEST_GAPS : type ? named == type : named->test == test;
        if (applies && scope_covers(&suppression->scope, target)) {
            comparison->gate.suppression_uses[i]++;
            return suppression->reason;
        }
    }
    return NULL;
}

static struct target target_of(const struct change *change)
{
    return (struct target){change->function, change->callee, change->pass, change->sides[NEW].file};
}

static void mark_suppressed(struct comparison *comparison)
{
    struct change_list *lost = &comparison->remarks.lists[CHANGE_LOST];
    for (size_t i = 0; i < lost->changes.count; i++) {
        struct target target = target_of(&lost->changes.items[i]);
        if (!lost->changes.items[i].reverts)
            lost->changes.items[i].suppressed =
                suppression_of(comparison, TEST_LOSSES, NULL, &target);
    }
    for (size_t i = 0; i < comparison->gaps.rows.count; i++) {
        struct gap *gap = &comparison->gaps.rows.items[i];
        if (gap->kind == GAP_MISSING)
            gap->suppressed =
                suppression_of(comparison, TEST_GAPS, NULL, &(struct target){.file = gap->path});
    }
}

// Takes the message, and leaves its buffer empty.
static void add_breach(struct gate *gate, struct breach breach, struct buffer *message)
{
    struct rule_result *result = array_last(&gate->results);
    breach.rule = result->rule;
    breach.message = arena_copy(&gate->arena, buffer_bytes(message)).data;
    if (breach.suppressed)
        array_push(&gate->covered, breach);
    else
        array_push(&gate->breaches, breach);
    ++*(breach.suppressed ? &result->covered : &result->breaches);
    buffer_free(message);
}

static uint64_t share_of(uint64_t whole, uint64_t hundredths_of_a_percent)
{
    return number_add(number_multiply(whole / WHOLE_SHARE, hundredths_of_a_percent),
                      number_multiply(whole % WHOLE_SHARE, hundredths_of_a_percent) / WHOLE_SHARE);
}

static void judge_cause(struct gate *gate, const struct rule *rule, struct change_cause *cause,
                        uint64_t floor, bool suppressed)
{
    const struct change *hottest = NULL;
    size_t count = 0;
    for (struct change *loss = cause->changes; loss < cause->changes + cause->count; loss++) {
        struct target target = target_of(loss);
        if ((loss->suppressed != NULL) != suppressed || loss->hotness < floor ||
            !scope_covers(&rule->scope, &target))
            continue;
        loss->fired |= !suppressed;
        hottest = count++ ? hottest : loss;
    }
    if (!hottest)
        return;
    cause->breaches |= !suppressed;
    struct buffer message = {0};
    buffer_printf(&message, "%.*s, at %zu place%s", BYTES_FORMAT(cause->title), count,
                  count == 1 ? "" : "s");
    if (hottest->hotness) {
        buffer_add_text(&message, count == 1 ? " with hotness " : " with hotness up to ");
        format_number(&message, COLUMN_COUNT, hottest->hotness);
    }
    if (floor) {
        buffer_add_text(&message, "; the floor is ");
        format_number(&message, COLUMN_COUNT, floor);
    }
    add_breach(gate,
               (struct breach){.function = hottest->function,
                               .file = hottest->sides[NEW].file,
                               .line = hottest->sides[NEW].line,
                               .suppressed = hottest->suppressed,
                               .cause = cause},
               &message);
}

// The judges return what kept them from checking, or NULL.

static const char *judge_losses(struct comparison *comparison, const struct rule *rule)
{
    const struct remark_diff *remarks = &comparison->remarks;
    const struct change_list *lost = &remarks->lists[CHANGE_LOST];
    if (!remarks->compared)
        return "it needs remarks in both builds";
    uint64_t floor = rule->relative ? share_of(remarks->hottest, rule->threshold) : rule->threshold;
    if (rule->threshold && !remarks->has_hotness) {
        for (size_t i = 0; i < lost->changes.count; i++)
            if (!lost->changes.items[i].suppressed)
                return "its hotness floor needs a profile, and neither build has one";
        return NULL;
    }
    for (size_t i = 0; i < lost->causes.count; i++)
        for (int suppressed = 0; suppressed <= 1; suppressed++)
            judge_cause(&comparison->gate, rule, &lost->causes.items[i],
                        number_max(floor, rule->threshold > 0), suppressed);
    return NULL;
}

static bool is_past_threshold(const struct rule *rule, const uint64_t values[SIDE_COUNT])
{
    enum side worse = metric_wants_more(rule->type->metric) ? OLD : NEW;
    uint64_t allowed = rule->relative ? share_of(values[OLD], rule->threshold) : rule->threshold;
    return values[worse] > number_add(values[side_other(worse)], allowed);
}

static void add_movement(struct buffer *out, enum column_type type, const uint64_t *values)
{
    buffer_add_text(out, values[NEW] > values[OLD] ? " rose from " : " fell from ");
    format_number(out, type, values[OLD]);
    buffer_add_text(out, " to ");
    format_number(out, type, values[NEW]);
    buffer_add_text(out, ": ");
    difference_add(out, type, values);
}

static void judge_each(struct comparison *comparison, const struct rule *rule)
{
    const struct metric_change *change = &comparison->metrics.metrics[rule->type->metric];
    const struct metric_words *words = metric_words_of(rule->type->metric);
    for (size_t i = 0; i < change->shifts.count; i++) {
        struct shift *shift = &change->shifts.items[i];
        bool of_function = words->item_type == COLUMN_SYMBOL;
        struct target target = {.function = of_function ? shift->name : BYTES(""),
                                .file =
                                    of_function || shift->file.size ? shift->file : shift->name};
        if (!shift->present[OLD] || !shift->present[NEW] ||
            !is_past_threshold(rule, shift->values) || !scope_covers(&rule->scope, &target))
            continue;
        shift->suppressed = suppression_of(comparison, rule->type->test, rule->type, &target);
        shift->fired = !shift->suppressed;
        struct buffer message = {0};
        buffer_printf(&message, "%s of ", words->title);
        if (of_function)
            short_name_add(&message, shift->name);
        else
            buffer_add(&message, target.file);
        add_movement(&message, words->value_type, shift->values);
        add_breach(&comparison->gate,
                   (struct breach){.function = target.function,
                                   target.file,
                                   shift->line,
                                   .suppressed = shift->suppressed,
                                   .shift = shift},
                   &message);
    }
}

static void add_build_breach(struct comparison *comparison, const struct rule *rule,
                             struct buffer *message)
{
    const char *reason =
        suppression_of(comparison, rule->type->test, rule->type, &(struct target){0});
    add_breach(&comparison->gate, (struct breach){.suppressed = reason}, message);
}

static void judge_total(struct comparison *comparison, const struct rule *rule)
{
    const struct metric_change *change = &comparison->metrics.metrics[rule->type->metric];
    const struct metric_words *words = metric_words_of(rule->type->metric);
    if (rule->scope.file || !is_past_threshold(rule, change->judged))
        return;
    struct buffer message = {0};
    buffer_printf(&message, "%s of the build", words->title);
    add_movement(&message, words->total_type, change->judged);
    add_build_breach(comparison, rule, &message);
}

static void judge_level(struct comparison *comparison, const struct rule *rule)
{
    enum metric metric = rule->type->metric;
    uint64_t level = comparison->metrics.metrics[metric].judged[NEW];
    if (metric_wants_more(metric) ? level >= rule->threshold : level <= rule->threshold)
        return;
    struct buffer message = {0};
    buffer_printf(&message, "%s is ", metric_words_of(metric)->total_title);
    format_number(&message, COLUMN_PERCENT, level);
    buffer_add_text(&message, ", past the limit by ");
    difference_add(&message, COLUMN_PERCENT, (uint64_t[]){rule->threshold, level});
    add_build_breach(comparison, rule, &message);
}

static const char *judge_metric(struct comparison *comparison, const struct rule *rule)
{
    enum metric metric = rule->type->metric;
    enum rule_test test = rule->type->test;
    const struct metric_change *change = &comparison->metrics.metrics[metric];
    bool new_only = metric == METRIC_STALENESS;
    if (new_only ? !change->present[NEW] : !metric_is_compared(change))
        return arena_printf(&comparison->gate.arena, "it needs %s in %s",
                            metric_words_of(metric)->needs,
                            new_only ? "the new build" : "both builds");
    if (test == TEST_EACH || test == TEST_BOTH)
        judge_each(comparison, rule);
    // Compile time's totals cover only the files that both builds have.
    if ((test == TEST_TOTAL || test == TEST_LEVEL) && metric != METRIC_PROFILE_TOTAL &&
        (gaps_spoil_totals(&comparison->gaps, OLD) || gaps_spoil_totals(&comparison->gaps, NEW)))
        return "a total means nothing while inputs are missing or damaged";
    if (test == TEST_LEVEL)
        judge_level(comparison, rule);
    else if (test != TEST_EACH)
        judge_total(comparison, rule);
    return NULL;
}

// A cause is shown at its first place, which should be the one to act on.
static void put_fired_first(struct change_list *lost)
{
    for (size_t i = 0; i < lost->causes.count; i++) {
        struct change_cause *cause = &lost->causes.items[i];
        struct change *changes = memory_copy(cause->changes, cause->count, sizeof *changes);
        struct sort_entry *order = sort_entries_new(cause->count);
        SORT_BY(order, cause->count, id,
                sort_pair(!changes[id].fired, changes[id].suppressed != NULL));
        for (size_t j = 0; j < cause->count; j++)
            cause->changes[j] = changes[order[j].id];
        free(order);
        free(changes);
    }
}

void gate_judge(struct comparison *comparison)
{
    struct gate *gate = &comparison->gate;
    const struct rule_book *book = comparison->book;
    gate->suppression_uses =
        arena_alloc(&gate->arena, book->suppressions.count + 1, sizeof(size_t));
    mark_suppressed(comparison);
    bool incomplete = comparison_open_gaps(comparison) > 0;
    for (size_t i = 0; i < book->rules.count; i++) {
        const struct rule *rule = &book->rules.items[i];
        array_push(&gate->results, (struct rule_result){.rule = rule});
        struct rule_result *result = array_last(&gate->results);
        result->obstacle = rule->type->test == TEST_LOSSES ? judge_losses(comparison, rule)
                                                           : judge_metric(comparison, rule);
        result->status = result->breaches   ? RULE_FIRED
                         : result->obstacle ? RULE_UNCHECKED
                         : result->covered  ? RULE_SUPPRESSED
                                            : RULE_HELD;
        if (result->status == RULE_HELD)
            result->idle_glob = scope_idle_glob(&rule->scope, comparison->builds, &gate->arena);
        incomplete |= result->status == RULE_UNCHECKED;
    }
    put_fired_first(&comparison->remarks.lists[CHANGE_LOST]);
    gate->verdict = gate->breaches.count ? VERDICT_FAIL
                    : incomplete         ? VERDICT_INCOMPLETE
                                         : VERDICT_PASS;
}

void gate_free(struct gate *gate)
{
    array_free(&gate->results);
    array_free(&gate->breaches);
    array_free(&gate->covered);
    arena_free(&gate->arena);
}
