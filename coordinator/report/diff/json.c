// diff.json, as docs/schema/diff.schema.json describes it.
#include "coordinator/report/diff/printers.h"

#include "coordinator/analysis/diff/metric_words.h"
#include "coordinator/report/diff/summary.h"

enum { DIFF_SCHEMA = 1 };

static void add_optional_text(struct json_writer *json, const char *key, const char *text)
{
    if (text)
        json_text(json, key, text);
    else
        json_null(json, key);
}

void diff_add_json_text(struct json_writer *json, const char *key, struct bytes text)
{
    if (text.size)
        json_bytes(json, key, text);
    else
        json_null(json, key);
}

static void add_side(struct json_writer *json, const struct change_side *side)
{
    diff_add_json_text(json, "file", side->file);
    json_uint(json, "line", side->line);
    json_uint(json, "column", side->column);
    diff_add_json_text(json, "name", side->name);
    diff_add_json_text(json, "message", side->message);
}

static void add_change(struct json_writer *json, const struct change *change, size_t cause)
{
    json_begin_object(json, NULL);
    json_bytes(json, "function", change->function);
    json_bytes(json, "pass", change->pass);
    diff_add_json_text(json, "callee", change->callee);
    add_side(json, &change->sides[NEW]);
    json_uint(json, "hotness", change->hotness);
    json_bytes(json, "reason", change->reason);
    json_uint(json, "cause", cause);
    add_optional_text(json, "suppressed", change->suppressed);
    json_begin_object(json, "old");
    add_side(json, &change->sides[OLD]);
    json_end_object(json);
    json_end_object(json);
}

static void add_remarks(struct json_writer *json, const struct remark_diff *remarks)
{
    json_begin_object(json, "remarks");
    for (enum change_kind kind = CHANGE_LOST; kind < CHANGE_KIND_COUNT; kind++) {
        json_begin_array(json, change_kind_name(kind));
        for (struct cause_walk walk = causes_of(&remarks->lists[kind], SIZE_MAX);
             causes_next(&walk);)
            for (const struct change *change; (change = changes_next(&walk));)
                add_change(json, change, walk.cause.rank);
        json_end_array(json);
    }
    json_end_object(json);
}

void diff_add_json_commits(struct json_writer *json, const struct commit_list *commits)
{
    json_begin_array(json, "commits");
    for (size_t i = 0; i < commits->count; i++) {
        json_begin_object(json, NULL);
        json_bytes(json, "id", commits->items[i].id);
        json_bytes(json, "subject", commits->items[i].subject);
        json_end_object(json);
    }
    json_end_array(json);
}

static void add_causes(struct json_writer *json, const struct remark_diff *remarks)
{
    json_begin_object(json, "causes");
    for (enum change_kind kind = CHANGE_LOST; kind < CHANGE_KIND_COUNT; kind++) {
        json_begin_array(json, change_kind_name(kind));
        struct cause_walk walk = causes_of(&remarks->lists[kind], SIZE_MAX);
        for (const struct change_cause *cause; (cause = causes_next(&walk));) {
            json_begin_object(json, NULL);
            json_bytes(json, "title", cause->title);
            json_bytes(json, "pass", cause->first.pass);
            diff_add_json_text(json, "callee", cause->first.callee);
            json_bytes(json, "reason", cause->first.reason);
            json_uint(json, "count", cause->count);
            json_uint(json, "hotness", cause->hotness);
            diff_add_json_commits(json, &cause->commits);
            json_end_object(json);
        }
        json_end_array(json);
    }
    json_end_object(json);
}

static void add_metric(struct json_writer *json, const struct metric_change *change,
                       const struct metric_words *words)
{
    json_begin_object(json, words->key);
    json_bool(json, "compared", metric_is_compared(change));
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        diff_add_json_figure(json, side_name(side), words->total_type,
                             change->has_total && change->present[side], change->totals[side]);
    json_begin_array(json, "changes");
    for (struct shift_walk walk = {.shifts = &change->shifts}; shifts_next(&walk);) {
        const struct shift *shift = &walk.shift;
        const char *suppressed = shifts_mark_of(walk.shifts, walk.number).suppressed;
        json_begin_object(json, NULL);
        json_bytes(json, "name", shift->name);
        diff_add_json_text(json, "file", shift->file);
        json_uint(json, "line", shift->line);
        for (enum side side = OLD; side < SIDE_COUNT; side++)
            diff_add_json_figure(json, side_name(side), words->value_type, shift->present[side],
                                 shift->values[side]);
        if (suppressed)
            json_text(json, "suppressed", suppressed);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

static void add_breaches(struct json_writer *json, const char *key,
                         const struct comparison *comparison, size_t rule, bool covered)
{
    json_begin_array(json, key);
    struct breach_walk walk = breaches_of(comparison, rule, SIZE_MAX);
    for (const struct breach *breach; (breach = breaches_next(&walk));) {
        if ((breach->suppressed != NULL) != covered)
            continue;
        json_begin_object(json, NULL);
        diff_add_json_text(json, "function", breach->function);
        diff_add_json_text(json, "file", breach->file);
        json_uint(json, "line", breach->line);
        json_text(json, "message", breach->message);
        if (breach->suppressed)
            json_text(json, "reason", breach->suppressed);
        json_end_object(json);
    }
    json_end_array(json);
}

static void add_rules(struct json_writer *json, const struct comparison *comparison)
{
    const struct gate *gate = &comparison->gate;
    json_begin_array(json, "rules");
    for (size_t i = 0; i < gate->results.count; i++) {
        const struct rule_result *result = &gate->results.items[i];
        json_begin_object(json, NULL);
        json_text(json, "rule", result->rule->label);
        add_optional_text(json, "reason", result->rule->reason);
        json_text(json, "status", rule_status_name(result->status));
        add_optional_text(json, "obstacle", result->obstacle);
        add_optional_text(json, "matches_nothing", result->idle_glob);
        add_breaches(json, "breaches", comparison, i, false);
        add_breaches(json, "suppressed", comparison, i, true);
        json_end_object(json);
    }
    json_end_array(json);
}

static void add_matching(struct json_writer *json, const struct comparison *comparison)
{
    json_begin_array(json, "notes");
    for (size_t i = 0; i < comparison->notes.count; i++)
        json_text(json, NULL, comparison->notes.items[i]);
    json_end_array(json);
    json_begin_array(json, "renamed");
    for (size_t i = 0; i < comparison->remarks.partners.renames.rows.count; i++) {
        json_begin_object(json, NULL);
        for (enum side side = OLD; side < SIDE_COUNT; side++)
            json_bytes(json, side_name(side),
                       comparison->remarks.partners.renames.rows.items[i].names[side]);
        json_end_object(json);
    }
    json_end_array(json);
}

static void add_suppressions(struct json_writer *json, const struct comparison *comparison)
{
    json_begin_array(json, "suppressions");
    for (size_t i = 0; i < comparison->book->suppressions.count; i++) {
        const struct rule *suppression = &comparison->book->suppressions.items[i];
        json_begin_object(json, NULL);
        json_text(json, "suppression", suppression->label);
        json_text(json, "reason", suppression->reason);
        json_uint(json, "uses", comparison->gate.suppression_uses[i]);
        json_end_object(json);
    }
    json_end_array(json);
}

// Those that are faults, or else the others.
static void add_gaps(struct json_writer *json, const char *key, const struct gaps *gaps,
                     bool faults)
{
    json_begin_array(json, key);
    for (size_t i = 0; i < gaps->rows.count; i++) {
        const struct gap *gap = &gaps->rows.items[i];
        if ((gap->kind <= GAP_MISSING) != faults)
            continue;
        json_begin_object(json, NULL);
        json_text(json, "kind", gap_kind_name(gap->kind));
        json_text(json, "side", side_name(gap->side));
        diff_add_json_text(json, "path", gap->path);
        json_text(json, "message", gap->message);
        add_optional_text(json, "suppressed", gap->suppressed);
        json_end_object(json);
    }
    json_end_array(json);
}

void diff_add_json_figure(struct json_writer *json, const char *key, enum column_type type,
                          bool known, uint64_t value)
{
    if (!known)
        json_null(json, key);
    else if (type == COLUMN_PERCENT)
        json_number(json, key, "%u.%02u", (unsigned)(value / 100), (unsigned)(value % 100));
    else
        json_uint(json, key, value);
}

void diff_add_json_summary(const struct comparison *comparison, struct json_writer *json)
{
    json_text(json, "verdict", verdict_name(comparison->gate.verdict));
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        json_text(json, side_name(side), comparison->builds[side].label);
    json_begin_object(json, "counts");
    for (enum change_kind kind = CHANGE_LOST; kind < CHANGE_KIND_COUNT; kind++)
        json_uint(json, change_kind_name(kind), comparison->remarks.lists[kind].count);
    json_end_object(json);
}

void diff_print_json(const struct comparison *comparison, struct buffer *out,
                     struct json_drain drain)
{
    struct json_writer json;
    json_open(&json, out, JSON_INDENTED);
    json.drain = drain;
    json_begin_object(&json, NULL);
    json_uint(&json, "schema", DIFF_SCHEMA);
    diff_add_json_summary(comparison, &json);
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        diff_add_json_text(&json, side == OLD ? "old_commit" : "new_commit",
                           checkout_commit(&comparison->builds[side].checkout));
    add_rules(&json, comparison);
    add_suppressions(&json, comparison);
    add_gaps(&json, "problems", &comparison->gaps, true);
    add_gaps(&json, "unpaired", &comparison->gaps, false);
    add_matching(&json, comparison);
    add_causes(&json, &comparison->remarks);
    add_remarks(&json, &comparison->remarks);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        add_metric(&json, &comparison->metrics.metrics[metric], metric_words_of(metric));
    json_end_object(&json);
    json_close(&json);
}
