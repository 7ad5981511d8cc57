#include "coordinator/analysis/remarks/remark_counts.h"

void remark_counts_begin(struct remark_counts *counts, const struct remark_selection *remarks,
                         struct board *board)
{
    size_t topics = remarks->table->topics.count;
    *counts = (struct remark_counts){
        .of[REMARKS_FILTERED_OUT] = remarks->table->rows.count - remarks->count,
        .by_topic = {memory_zeroed(topics, sizeof(uint64_t)), topics, topics},
    };
    for (size_t i = 0; i < remarks->count; i++) {
        const struct remark *row = selection_at(remarks, i);
        counts->of[REMARKS_READ] += row->count;
        counts->of[REMARKS_LOCATED] += remark_is_located(row) ? row->count : 0;
        counts->of[REMARKS_UNIQUE] += remark_is_located(row);
        counts->by_topic.items[row->topic] += remark_is_located(row);
    }
    board_add_all(board, NOTE_COUNTS, counts->of, REMARK_COUNT_COUNT);
    board_add_all(board, NOTE_TOPIC_COUNTS, counts->by_topic.items, topics);
}

void remark_counts_finish(struct remark_counts *counts, const struct board *board)
{
    board_take_all(board, NOTE_COUNTS, counts->of, REMARK_COUNT_COUNT);
    board_take_all(board, NOTE_TOPIC_COUNTS, counts->by_topic.items, counts->by_topic.count);
}
