// A comparison as SARIF: a result for each cause of loss, each breach of another rule and each gap.
#include "coordinator/report/diff/printers.h"

#include "coordinator/analysis/diff/metric_words.h"
#include "coordinator/print/sarif.h"
#include "coordinator/report/diff/summary.h"
#include "coordinator/sources/repository.h"
#include "proto/base/number.h"

#include <inttypes.h>

enum { MOST_RESULTS = 2000, MOST_RELATED = 50 }; // of each kind; services refuse large files

static const struct sarif_rule loss_rule = {
    "lost-optimization", "An optimization was lost",
    "The old build optimized this code in a way that the new build does not.",
    "The message gives the compiler's reason. Undo the change that led to it, or accept the loss "
    "with a suppression."};

static const struct sarif_rule gap_rule = {
    "missing-input", "An input is missing or damaged",
    "Part of the build could not be compared, so a loss there would go unseen.", NULL};

static struct sarif_place place_of(const struct change *change, struct arena *arena)
{
    const struct change_side *now = &change->sides[NEW];
    return (struct sarif_place){arena_copy(arena, now->file), now->line, now->column,
                                .function = arena_copy(arena, change->function)};
}

static void add_loss(struct sarif_writer *sarif, struct cause_walk *walk)
{
    const struct change_cause *cause = &walk->cause;
    const struct change *first = &cause->first, *loss;
    if (first->suppressed)
        return;
    struct arena arena = {0};
    struct sarif_place places[1 + MOST_RELATED] = {place_of(changes_next(walk), &arena)};
    size_t count = 1;
    while (count < COUNT_OF(places) && (loss = changes_next(walk)) && !loss->suppressed)
        places[count++] = place_of(loss, &arena);
    struct buffer message = {0}, identity = {0};
    buffer_printf(&message, "%.*s (", BYTES_FORMAT(cause->title));
    summary_add_extent(&message, cause);
    buffer_printf(&message, "): %.*s", BYTES_FORMAT(first->reason));
    // Not decision_identity: services know a result by the fingerprint that it was released with.
    buffer_printf(&identity, "%" PRIx64,
                  first->callee.size ? first->cause
                                     : hash_mix(first->key.subject, first->key.function));
    sarif_add_result(
        sarif, &(struct sarif_result){loss_rule, first->fired ? SARIF_ERROR : SARIF_WARNING,
                                      buffer_bytes(&message), places[0], places + 1, count - 1,
                                      buffer_bytes(&identity), cause->hotness, cause->count});
    arena_free(&arena);
    buffer_free(&message);
    buffer_free(&identity);
}

static void add_breach(struct sarif_writer *sarif, const struct breach *breach)
{
    const struct rule *rule = breach->rule;
    struct buffer message = {0}, identity = {0};
    buffer_printf(&message, "%s (rule %s%s%s)", breach->message, rule->label,
                  rule->reason ? ": " : "", rule->reason ? rule->reason : "");
    buffer_printf(&identity, "%s %.*s", rule->label,
                  BYTES_FORMAT(breach->function.size ? breach->function : breach->file));
    sarif_add_result(sarif,
                     &(struct sarif_result){
                         {rule->type->name, .title = metric_words_of(rule->type->metric)->title},
                         SARIF_ERROR,
                         buffer_bytes(&message),
                         {breach->file, breach->line, .function = breach->function},
                         .identity = buffer_bytes(&identity)});
    buffer_free(&message);
    buffer_free(&identity);
}

// An absolute path of the old build leads into its own checkout, where nothing can be annotated.
static struct bytes source_of(const struct gap *gap, const struct build *old, struct arena *arena)
{
    if (gap->kind == GAP_DAMAGED) // its path is an input's
        return BYTES("");
    const char *root =
        bytes_starts_with(gap->path, BYTES("/")) ? repository_root_of(arena, old->label) : NULL;
    const char *inside = root ? repository_relative(root, arena_copy(arena, gap->path).data) : NULL;
    return inside ? bytes_of(inside) : gap->path;
}

static void add_gap(struct sarif_writer *sarif, const struct gap *gap, const struct build *old)
{
    struct arena arena = {0};
    sarif_add_result(sarif, &(struct sarif_result){gap_rule,
                                                   SARIF_WARNING,
                                                   bytes_of(gap->message),
                                                   {.file = source_of(gap, old, &arena)},
                                                   .identity = bytes_of(gap->message)});
    arena_free(&arena);
}

void diff_print_sarif(const struct comparison *comparison, struct buffer *out)
{
    struct sarif_writer sarif;
    const struct build *now = &comparison->builds[NEW];
    sarif_open(&sarif, now->checkout.finder, now->dataset->tables, out);
    const struct change_list *lost = &comparison->remarks.lists[CHANGE_LOST];
    for (struct cause_walk walk = causes_of(lost, MOST_RESULTS); causes_next(&walk);)
        add_loss(&sarif, &walk);
    for (size_t i = 0, left = MOST_RESULTS; i < comparison->gate.results.count; i++) {
        const struct rule_result *result = &comparison->gate.results.items[i];
        struct breach_walk walk = breaches_of(
            comparison, i,
            result->rule->type->test == TEST_LOSSES ? 0 : number_min(result->breaches, left));
        for (const struct breach *breach; (breach = breaches_next(&walk)); left--)
            add_breach(&sarif, breach);
    }
    for (size_t i = 0; i < number_min(comparison->gaps.rows.count, MOST_RESULTS); i++) {
        const struct gap *gap = &comparison->gaps.rows.items[i];
        if (gap_is_open(gap))
            add_gap(&sarif, gap, &comparison->builds[OLD]);
    }
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        sarif_add_problems(&sarif, comparison->builds[side].dataset->tables[TABLE_PROBLEMS]);
    sarif_close(&sarif);
}
