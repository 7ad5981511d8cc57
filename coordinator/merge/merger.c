#include "coordinator/merge/merger.h"

#include "proto/base/number.h"
#include "proto/wire/result.h"

#include <inttypes.h>
#include <stdatomic.h>

struct arrived_result {
    size_t first, count;
    struct buffer content;
};

// A problem in a later part of a file, whose line is known only when the earlier parts are read.
struct held_problem {
    size_t input;
    struct bytes segment;
};

struct merger {
    struct table_set *merged;
    struct input *inputs;
    size_t input_count;
    uint64_t *lines; // by input
    uint64_t most_queued;
    atomic_size_t passed_over;
    ARRAY(pthread_t) threads;

    pthread_mutex_t lock; // guards all below
    pthread_cond_t changed;
    ARRAY(struct arrived_result) queue;
    uint64_t queued_bytes;
    bool closing;
    ARRAY(struct held_problem) held;
    struct arena arena;
};

static void report_unusable(struct merger *merger, size_t input, const struct error *cause)
{
    struct error err = {0};
    fail_with(&err, "the worker's result cannot be used: %s", cause->what);
    table_set_add_problem(merger->merged, merger->inputs[input].path, SEVERITY_DAMAGED, &err);
}

static void merge_segment(struct merger *merger, size_t input, const struct record *record,
                          uint32_t ordinal)
{
    struct origin origin = {&merger->inputs[input], record->input_count, .ordinal = ordinal};
    struct error err = {0};
    if (!table_set_merge(merger->merged, record->table, record->segment, &origin, &err))
        report_unusable(merger, input, &err);
}

static void hold_problem(struct merger *merger, size_t input, struct bytes segment)
{
    pthread_mutex_lock(&merger->lock);
    array_push(&merger->held, (struct held_problem){input, arena_copy(&merger->arena, segment)});
    pthread_mutex_unlock(&merger->lock);
}

static void pass_over(struct merger *merger, const struct input *input)
{
    merger->passed_over++;
    struct error err = {0};
    fail_with(&err, "not a kind of file that optmill reads");
    if (input->named)
        table_set_add_problem(merger->merged, input->path, SEVERITY_DAMAGED, &err);
}

static void merge_result(struct merger *merger, struct arrived_result *result)
{
    uint32_t *ordinals = memory_zeroed(result->count, sizeof *ordinals);
    struct error err = {0};
    struct cursor c = cursor_over(buffer_bytes(&result->content), &err);
    for (struct record record; record_decode(&c, result->count, &record);) {
        size_t input = result->first + record.input;
        if (record.type == RECORD_LINES)
            merger->lines[input] = record.lines;
        else if (record.type == RECORD_PASSED_OVER)
            pass_over(merger, &merger->inputs[input]);
        else if (record.type == RECORD_SPILLED && merger->merged->spills[record.table].depot)
            table_set_add_spilled(
                merger->merged, record.table, record.parcel,
                &(struct origin){&merger->inputs[input], 1, .ordinal = ordinals[record.input]++});
        else if (record.type == RECORD_SPILLED)
            fail_with(&err, "it names a work folder that the run does not have");
        else if (record.table == TABLE_PROBLEMS && merger->inputs[input].part)
            hold_problem(merger, input, record.segment);
        else
            merge_segment(merger, input, &record, ordinals[record.input]++);
    }
    for (size_t i = 0; error_is_set(&err) && i < result->count; i++)
        report_unusable(merger, result->first + i, &err);
    free(ordinals);
    buffer_free(&result->content);
}

static void *merge_until_closed(void *context)
{
    struct merger *merger = context;
    pthread_mutex_lock(&merger->lock);
    while (merger->queue.count || !merger->closing) {
        if (!merger->queue.count) {
            pthread_cond_wait(&merger->changed, &merger->lock);
            continue;
        }
        struct arrived_result result = merger->queue.items[--merger->queue.count];
        merger->queued_bytes -= result.content.size;
        pthread_cond_broadcast(&merger->changed);
        pthread_mutex_unlock(&merger->lock);
        merge_result(merger, &result);
        pthread_mutex_lock(&merger->lock);
    }
    pthread_mutex_unlock(&merger->lock);
    return NULL;
}

struct merger *merger_start(struct table_set *merged, const struct input *inputs, size_t count,
                            unsigned threads, uint64_t most_queued)
{
    struct merger *merger = memory_zeroed(1, sizeof *merger);
    merger->most_queued = most_queued;
    merger->merged = merged;
    merger->inputs = memory_copy(inputs, count, sizeof *inputs);
    for (size_t i = 0; i < count; i++)
        merger->inputs[i].path = inputs[i].shown ? inputs[i].shown : inputs[i].path;
    merger->input_count = count;
    merger->lines = memory_zeroed(count, sizeof *merger->lines);
    pthread_mutex_init(&merger->lock, NULL);
    pthread_cond_init(&merger->changed, NULL);
    for (pthread_t thread; merger->threads.count < number_min(threads, count) &&
                           pthread_create(&thread, NULL, merge_until_closed, merger) == 0;)
        array_push(&merger->threads, thread);
    return merger;
}

void merger_add(struct merger *merger, size_t first, size_t count, struct buffer result)
{
    pthread_mutex_lock(&merger->lock);
    while (merger->threads.count && merger->queued_bytes > merger->most_queued)
        pthread_cond_wait(&merger->changed, &merger->lock);
    array_push(&merger->queue, (struct arrived_result){first, count, result});
    merger->queued_bytes += result.size;
    pthread_cond_broadcast(&merger->changed);
    pthread_mutex_unlock(&merger->lock);
}

void merger_give_up(struct merger *merger, size_t input, const struct error *why)
{
    const struct input *lost = &merger->inputs[input];
    struct error err = {0};
    if (lost->parts > 1)
        fail_at(&err, input_part_start(lost, lost->part),
                "part %" PRIu32 " of %" PRIu32 " is left out: %s", lost->part + 1, lost->parts,
                why->what);
    else
        fail_with(&err, "left out: %s", why->what);
    table_set_add_problem(merger->merged, lost->path, SEVERITY_DAMAGED, &err);
}

static void merge_held_problems(struct merger *merger)
{
    for (size_t i = 1; i < merger->input_count; i++)
        if (merger->inputs[i].part)
            merger->inputs[i].first_line = merger->inputs[i - 1].first_line + merger->lines[i - 1];
    for (size_t i = 0; i < merger->held.count; i++) {
        struct record record = {
            .input_count = 1, .table = TABLE_PROBLEMS, .segment = merger->held.items[i].segment};
        merge_segment(merger, merger->held.items[i].input, &record, 0);
    }
}

size_t merger_finish(struct merger *merger)
{
    pthread_mutex_lock(&merger->lock);
    merger->closing = true;
    pthread_cond_broadcast(&merger->changed);
    pthread_mutex_unlock(&merger->lock);
    merge_until_closed(merger);
    for (size_t i = 0; i < merger->threads.count; i++)
        pthread_join(merger->threads.items[i], NULL);
    merge_held_problems(merger);

    size_t passed_over = merger->passed_over;
    pthread_cond_destroy(&merger->changed);
    pthread_mutex_destroy(&merger->lock);
    array_free(&merger->threads);
    array_free(&merger->queue);
    array_free(&merger->held);
    arena_free(&merger->arena);
    free(merger->inputs);
    free(merger->lines);
    free(merger);
    return passed_over;
}
