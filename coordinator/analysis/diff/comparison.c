#include "coordinator/analysis/diff/comparison.h"

#include "coordinator/analysis/diff/gate.h"
#include "proto/model/problem_table.h"

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {"pass", "fail", "incomplete"};
    return names[verdict];
}

void comparison_build(struct comparison *comparison, struct build old_build, struct build new_build,
                      const struct rule_book *book, unsigned threads)
{
    *comparison = (struct comparison){{old_build, new_build}, .book = book};
    const struct dataset *const datasets[SIDE_COUNT] = {old_build.dataset, new_build.dataset};
    bool damaged[SIDE_COUNT];
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        damaged[side] = problem_table_damaged(datasets[side]->tables[TABLE_PROBLEMS]) > 0;
    remark_diff_build(&comparison->remarks, datasets[OLD]->tables[TABLE_REMARKS],
                      datasets[NEW]->tables[TABLE_REMARKS], damaged, threads);
    metric_diff_build(&comparison->metrics, datasets, threads);
    gaps_find(&comparison->gaps, datasets, &comparison->remarks, &comparison->metrics,
              new_build.sources);
    gate_judge(comparison);
}

void comparison_free(struct comparison *comparison)
{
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
