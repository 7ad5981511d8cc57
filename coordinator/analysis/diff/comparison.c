#include "coordinator/analysis/diff/comparison.h"

#include "coordinator/analysis/diff/gate.h"
#include "coordinator/analysis/diff/last_seen.h"
#include "coordinator/analysis/diff/past_steps.h"
#include "coordinator/names/short_name.h"

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {"pass", "fail", "incomplete"};
    return names[verdict];
}

static void add_notes(struct comparison *comparison)
{
    const struct last_seen *seen = comparison->builds[OLD].last_seen;
    for (size_t i = 0; seen && i < seen->earlier.count; i++) {
        const struct earlier_part *part = &seen->earlier.items[i];
        array_push(&comparison->notes,
                   arena_printf(&comparison->arena,
                                "the old side has %.*s from %s, the last night that had %s whole",
                                BYTES_FORMAT(part->file.size ? part->file : BYTES("whole tables")),
                                part->night, part->file.size ? "it" : "them"));
    }
    struct buffer text = {0};
    for (size_t i = 0; i < comparison->remarks.partners.renames.rows.count; i++, text.size = 0) {
        const struct rename *rename = &comparison->remarks.partners.renames.rows.items[i];
        short_name_add(&text, rename->names[OLD]);
        buffer_add_text(&text, " was renamed to ");
        short_name_add(&text, rename->names[NEW]);
        array_push(&comparison->notes, arena_copy(&comparison->arena, buffer_bytes(&text)).data);
    }
    buffer_free(&text);
}

struct marking {
    struct comparison *comparison;
    bool *reverted;
};

static void mark_loss(void *context, struct change *loss)
{
    const struct marking *marking = context;
    past_steps_excuse(marking->comparison->builds[OLD].past_steps, marking->reverted, loss);
    gate_mark_loss(marking->comparison, loss);
}

void comparison_build(struct comparison *comparison, struct build old_build, struct build new_build,
                      const struct rule_book *book, unsigned threads)
{
    *comparison = (struct comparison){{old_build, new_build}, .book = book};
    const struct dataset *const datasets[SIDE_COUNT] = {old_build.dataset, new_build.dataset};
    remark_diff_build(&comparison->remarks, comparison->builds, threads);
    metric_diff_build(&comparison->metrics, datasets, &comparison->remarks.partners,
                      comparison->remarks.depot, threads);
    if (old_build.last_seen)
        last_seen_restore_totals(old_build.last_seen, &comparison->metrics);
    gaps_find(&comparison->gaps, comparison->builds, &comparison->remarks, &comparison->metrics);
    struct marking marking = {comparison,
                              past_steps_find_reverted(old_build.past_steps, &comparison->remarks)};
    gate_open(comparison);
    remark_diff_rank(&comparison->remarks, mark_loss, &marking);
    free(marking.reverted);
    add_notes(comparison);
    gate_judge(comparison);
}

void comparison_free(struct comparison *comparison)
{
    array_free(&comparison->notes);
    arena_free(&comparison->arena);
    gate_free(&comparison->gate);
    gaps_free(&comparison->gaps);
    metric_diff_free(&comparison->metrics);
    remark_diff_free(&comparison->remarks);
}

size_t comparison_open_gaps(const struct comparison *comparison)
{
    size_t count = 0;
    for (size_t i = 0; i < comparison->gaps.rows.count; i++)
        count += gap_is_open(&comparison->gaps.rows.items[i]);
    return count;
}
