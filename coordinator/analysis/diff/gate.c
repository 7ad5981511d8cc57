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

static void mark_gaps(struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->gaps.rows.count; i++) {
        struct gap *gap = &comparison->gaps.rows.items[i];
        if (gap->kind == GAP_MISSING)
            gap->suppressed =
                suppression_of(comparison, TEST_GAPS, NULL, &(struct target){.file = gap->path});
    }
}

// NULL if the rule is about no figure.
// A record starts with its rule's number, and whether it is covered.
#define BREACH_ORDER "nn"

// Takes the message, and leaves its buffer empty.
static void add_breach(struct comparison *comparison, struct breach breach, struct buffer *message)
{
    struct gate *gate = &comparison->gate;
    struct rule_result *result = array_last(&gate->results);
    const uint64_t numbers[] = {gate->results.count - 1, breach.suppressed != NULL, breach.line,
                                breach.cause_plus_one, breach.shift_plus_one};
    struct buffer record = {0};
    buffer_add_ulebs(&record, numbers, COUNT_OF(numbers));
    buffer_add_sized(&record, breach.function);
    buffer_add_sized(&record, breach.file);
    buffer_printf(&record, "%s%c%s%c", buffer_text(message), 0,
                  breach.suppressed ? breach.suppressed : "", 0);
    pile_add(&gate->breaches, &record);
    ++*(breach.suppressed ? &result->covered : &result->breaches);
    gate->covered += breach.suppressed != NULL;
    buffer_free(&record);
    buffer_free(message);
}

struct breach_walk breaches_of(const struct comparison *comparison, size_t rule, size_t most)
{
    const struct rule_result *result = &comparison->gate.results.items[rule];
    return (struct breach_walk){comparison, rule,
                                number_min(most, result->breaches + result->covered),
                                .reader = pile_open(&comparison->gate.breaches)};
}

const struct breach *breaches_next(struct breach_walk *walk)
{
    struct cursor *c = NULL;
    while (walk->left && (c = pile_next(walk->reader)) && cursor_uleb(c) != walk->rule)
        continue;
    if (!c) {
        pile_close(walk->reader);
        return NULL;
    }
    walk->left--;
    struct breach *breach = &walk->breach;
    *breach = (struct breach){.rule = walk->comparison->gate.results.items[walk->rule].rule};
    bool covered = cursor_below(c, 2);
    breach->line = cursor_uleb32(c);
    breach->cause_plus_one = cursor_uleb(c);
    breach->shift_plus_one = cursor_uleb(c);
    breach->function = cursor_sized(c);
    breach->file = cursor_sized(c);
    breach->message = cursor_string(c).data;
    breach->suppressed = covered ? cursor_string(c).data : NULL;
    return breach;
}

static uint64_t share_of(uint64_t whole, uint64_t hundredths_of_a_percent)
{
    return number_add(number_multiply(whole / WHOLE_SHARE, hundredths_of_a_percent),
                      number_multiply(whole % WHOLE_SHARE, hundredths_of_a_percent) / WHOLE_SHARE);
}

static uint64_t hotness_floor(const struct remark_diff *remarks, const struct rule *rule)
{
    uint64_t floor = rule->relative ? share_of(remarks->hottest, rule->threshold) : rule->threshold;
    return number_max(floor, rule->threshold > 0);
}

static bool is_caught(const struct comparison *comparison, const struct rule *rule,
                      const struct change *loss)
{
    struct target target = target_of(loss);
    return rule->type->test == TEST_LOSSES &&
           loss->hotness >= hotness_floor(&comparison->remarks, rule) &&
           scope_covers(&rule->scope, &target);
}

void gate_mark_loss(struct comparison *comparison, struct change *loss)
{
    struct target target = target_of(loss);
    if (!loss->reverts)
        loss->suppressed = suppression_of(comparison, TEST_LOSSES, NULL, &target);
    const struct rule_list *rules = &comparison->book->rules;
    for (size_t i = 0; i < rules->count && !loss->suppressed && !loss->fired; i++)
        loss->fired = is_caught(comparison, &rules->items[i], loss);
}

// Those of a cause's losses that a rule catches.
struct catch {
    size_t count;
    struct buffer hottest;
};

static void add_cause_breach(struct comparison *comparison, const struct rule *rule,
                             const struct change_cause *cause, const struct catch *caught)
{
    struct error err = {0};
    struct cursor c = cursor_over(buffer_bytes(&caught->hottest), &err);
    struct change hottest = change_decode(&c);
    uint64_t floor = hotness_floor(&comparison->remarks, rule);
    struct buffer message = {0};
    buffer_printf(&message, "%.*s, at %zu place%s", BYTES_FORMAT(cause->title), caught->count,
                  caught->count == 1 ? "" : "s");
    if (hottest.hotness) {
        buffer_add_text(&message, caught->count == 1 ? " with hotness " : " with hotness up to ");
        format_number(&message, COLUMN_COUNT, hottest.hotness);
    }
    if (floor) {
        buffer_add_text(&message, "; the floor is ");
        format_number(&message, COLUMN_COUNT, floor);
    }
    add_breach(comparison,
               (struct breach){.function = hottest.function,
                               .file = hottest.sides[NEW].file,
                               .line = hottest.sides[NEW].line,
                               .suppressed = hottest.suppressed,
                               .cause_plus_one = cause->rank + 1},
               &message);
}

static void judge_cause(struct comparison *comparison, const struct rule *rule,
                        struct cause_walk *walk)
{
    struct catch catches[2] = {0}; // the second has those that are suppressed
    for (const struct change *loss; (loss = changes_next(walk));) {
        struct catch *caught = &catches[loss->suppressed != NULL];
        if (is_caught(comparison, rule, loss) && !caught->count++)
            change_encode(loss, &caught->hottest);
    }
    for (size_t i = 0; i < COUNT_OF(catches); i++) {
        if (catches[i].count)
            add_cause_breach(comparison, rule, &walk->cause, &catches[i]);
        buffer_free(&catches[i].hottest);
    }
}

// The judges return what kept them from checking, or NULL.

static const char *judge_losses(struct comparison *comparison, const struct rule *rule)
{
    const struct remark_diff *remarks = &comparison->remarks;
    if (!remarks->compared)
        return "it needs remarks in both builds";
    bool any_stands = false;
    for (struct cause_walk walk = causes_of(&remarks->lists[CHANGE_LOST], SIZE_MAX);
         causes_next(&walk);) {
        any_stands |= walk.cause.suppressed < walk.cause.count;
        judge_cause(comparison, rule, &walk);
    }
    return rule->threshold && !remarks->has_hotness && any_stands
               ? "its hotness floor needs a profile, and neither build has one"
               : NULL;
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
    struct shifts *shifts = &comparison->metrics.metrics[rule->type->metric].shifts;
    const struct metric_words *words = metric_words_of(rule->type->metric);
    for (struct shift_walk walk = {.shifts = shifts}; shifts_next(&walk);) {
        const struct shift *shift = &walk.shift;
        bool of_function = words->item_type == COLUMN_SYMBOL;
        struct target target = {.function = of_function ? shift->name : BYTES(""),
                                .file =
                                    of_function || shift->file.size ? shift->file : shift->name};
        if (!shift->present[OLD] || !shift->present[NEW] ||
            !is_past_threshold(rule, shift->values) || !scope_covers(&rule->scope, &target))
            continue;
        const char *reason = suppression_of(comparison, rule->type->test, rule->type, &target);
        shifts_mark(shifts, walk.number, (struct shift_mark){!reason, reason});
        struct buffer message = {0};
        buffer_printf(&message, "%s of ", words->title);
        if (of_function)
            short_name_add(&message, shift->name);
        else
            buffer_add(&message, target.file);
        add_movement(&message, words->value_type, shift->values);
        add_breach(comparison,
                   (struct breach){.function = target.function,
                                   target.file,
                                   shift->line,
                                   .suppressed = reason,
                                   .shift_plus_one = walk.number + 1},
                   &message);
    }
}

static void add_build_breach(struct comparison *comparison, const struct rule *rule,
                             struct buffer *message)
{
    const char *reason =
        suppression_of(comparison, rule->type->test, rule->type, &(struct target){0});
    add_breach(comparison, (struct breach){.suppressed = reason}, message);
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

void gate_open(struct comparison *comparison)
{
    struct gate *gate = &comparison->gate;
    gate->suppression_uses =
        arena_alloc(&gate->arena, comparison->book->suppressions.count + 1, sizeof(size_t));
    gate->breaches = (struct pile){BREACH_ORDER, .depot = comparison->remarks.depot};
}

void gate_judge(struct comparison *comparison)
{
    struct gate *gate = &comparison->gate;
    const struct rule_book *book = comparison->book;
    mark_gaps(comparison);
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
            result->idle_glob = scope_idle_glob(&rule->scope, comparison, &gate->arena);
        incomplete |= result->status == RULE_UNCHECKED;
    }
    pile_finish(&gate->breaches);
    gate->verdict = gate->breaches.count > gate->covered ? VERDICT_FAIL
                    : incomplete                         ? VERDICT_INCOMPLETE
                                                         : VERDICT_PASS;
}

void gate_free(struct gate *gate)
{
    array_free(&gate->results);
    pile_free(&gate->breaches);
    arena_free(&gate->arena);
}
