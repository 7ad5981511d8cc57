#include "coordinator/merge/notes.h"

#include "proto/base/arena.h"
#include "proto/base/id_map.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

struct subject {
    uint64_t sum;
    size_t first, count; // in the sorted values
};

struct question {
    uint64_t key;
    uint32_t member;
    enum verb verb;
};

struct combining {
    struct id_map keys;
    ARRAY(struct subject) subjects; // by id in `keys`
    ARRAY(struct bytes) values;
    ARRAY(struct sort_entry) told; // a subject, and one of the values
    ARRAY(struct question) questions;
    struct arena arena;
};

static uint32_t subject_of(struct combining *work, uint64_t key)
{
    uint32_t id = id_map_add(&work->keys, key);
    if (id == work->subjects.count)
        array_push(&work->subjects, (struct subject){0});
    return id;
}

static void read_notes(struct combining *work, struct cursor *c, uint32_t member)
{
    while (cursor_left(c)) {
        uint64_t key = cursor_uint(c, sizeof key);
        enum verb verb = (enum verb)cursor_below(c, VERB_COUNT);
        if (verb == VERB_ADD) {
            uint32_t id = subject_of(work, key);
            work->subjects.items[id].sum = number_add(work->subjects.items[id].sum, cursor_uleb(c));
        } else if (verb == VERB_TELL) {
            array_push(&work->told,
                       (struct sort_entry){subject_of(work, key), (uint32_t)work->values.count});
            array_push(&work->values, arena_copy(&work->arena, cursor_sized(c)));
        } else {
            array_push(&work->questions, (struct question){key, member, verb});
        }
    }
}

static int compare_values(const void *a, const void *b, void *context)
{
    (void)context;
    return bytes_compare(*(const struct bytes *)a, *(const struct bytes *)b);
}

// The caller frees them.
static struct bytes *sort_values(struct combining *work)
{
    const struct sort_entry *told = work->told.items;
    struct bytes *sorted = memory_alloc(work->told.count, sizeof *sorted);
    sort_by_key(work->told.items, work->told.count);
    for (size_t first = 0, end = 0; first < work->told.count; first = end) {
        for (; end < work->told.count && told[end].key == told[first].key; end++)
            sorted[end] = work->values.items[told[end].id];
        struct subject *subject = &work->subjects.items[told[first].key];
        subject->first = first;
        subject->count = sort_unique(sorted + first, end - first, sizeof *sorted, compare_values);
    }
    return sorted;
}

static void add_answer(const struct combining *work, const struct bytes *sorted,
                       const struct question *question, struct buffer *scratch, struct buffer *out)
{
    uint32_t id;
    if (!id_map_find(&work->keys, question->key, &id))
        return;
    struct subject subject = work->subjects.items[id];
    size_t count =
        question->verb == VERB_ASK_FOR_TWO ? number_min(subject.count, 2) : subject.count;
    scratch->size = 0;
    for (size_t i = 0; i < count; i++)
        buffer_add_sized(scratch, sorted[subject.first + i]);
    buffer_add_little_endian(out, question->key, sizeof question->key);
    buffer_add_uleb(out, question->verb == VERB_ASK ? subject.sum : subject.sum > 0);
    buffer_add_uleb(out, count);
    buffer_add_sized(out, buffer_bytes(scratch));
}

void notes_combine(struct reduction *task)
{
    const struct depot *depot = &task->depot;
    struct combining work = {0};
    array_reserve(&work.subjects, 1);
    struct buffer content = {0}, answers = {0};
    for (size_t i = 0; i < task->inputs.all.count; i++) {
        const struct parcel *parcel = &task->inputs.all.items[i];
        struct cursor c = cursor_over(depot->load(depot, parcel, &content), depot->err);
        read_notes(&work, &c, parcel->key);
    }
    struct bytes *sorted = sort_values(&work);
    for (size_t i = 0; i < work.questions.count; i++) {
        const struct question *question = &work.questions.items[i];
        add_answer(&work, sorted, question, &content, &answers);
        if (answers.size &&
            (i + 1 == work.questions.count || question[1].member != question->member)) {
            depot->store(depot, PORT_ANSWERS, question->member, buffer_bytes(&answers));
            answers.size = 0;
        }
    }
    free(sorted);
    buffer_free(&content);
    buffer_free(&answers);
    id_map_free(&work.keys);
    array_free(&work.subjects);
    array_free(&work.values);
    array_free(&work.told);
    array_free(&work.questions);
    arena_free(&work.arena);
}
