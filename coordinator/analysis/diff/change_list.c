// Three piles rank them. The first has the changes by cause, and the second the causes by rank. In
// the last, each cause's head is followed by its changes, and every record starts with the rank.
#include "coordinator/analysis/diff/change_list.h"

#include "coordinator/analysis/remarks/remark_rules.h"
#include "coordinator/names/short_name.h"
#include "proto/base/number.h"

// The cause, and how the gate marked the change.
#define BY_CAUSE "nn"

// The hotness, whether it is no call, and the count. Where nothing else decides, inlining goes
// first: other changes tend to follow from it.
#define BY_RANK "nnn"

void change_list_init(struct change_list *list, const struct depot *depot)
{
    *list = (struct change_list){.records = {BY_CAUSE CHANGE_ORDER "*", .depot = depot}};
}

void change_list_add(struct change_list *list, const struct change *change)
{
    struct buffer record = {0};
    buffer_add_ulebs(&record,
                     (uint64_t[]){change->cause, change->fired        ? 0
                                                 : change->suppressed ? 2
                                                                      : 1},
                     2);
    change_encode(change, &record);
    pile_add(&list->records, &record);
    buffer_free(&record);
    list->count++;
    list->reverts += change->reverts;
}

static void add_subject(struct buffer *out, const struct change *first, bool one_place)
{
    if (first->callee.size) {
        short_name_add(out, first->callee);
        return;
    }
    enum job job = pass_named(first->pass)->job;
    bool loads = job == JOB_REMOVE_LOADS;
    if (question_of(job)->subject == SUBJECT_LOOP)
        buffer_add_text(out, "a loop in ");
    else
        buffer_add_text(out, !loads ? "code in " : one_place ? "a load in " : "loads in ");
    short_name_add(out, first->function);
}

static void add_title(struct buffer *out, const struct change *first, bool one_place,
                      enum change_kind kind)
{
    const char *participle = question_of(pass_named(first->pass)->job)->participle;
    const char *adverb = kind == CHANGE_LOST      ? "no longer"
                         : kind == CHANGE_GAINED  ? "now"
                         : first->sides[NEW].done ? "still"
                                                  : "still not";
    add_subject(out, first, one_place);
    if (participle)
        buffer_printf(out, " %s %s", adverb, participle);
    else
        buffer_printf(out, " %s optimized by %.*s", adverb, BYTES_FORMAT(first->pass));
}

// What the changes of one cause add up to.
struct tally {
    uint64_t cause, hotness;
    size_t count, suppressed;
    uint32_t line; // of any
    bool on_several_lines;
    struct buffer hottest;
};

static void tally_add(struct tally *tally, const struct change *change, struct bytes encoded)
{
    if (!tally->count ||
        record_compare(CHANGE_ORDER "*", encoded, buffer_bytes(&tally->hottest)) < 0) {
        tally->hottest.size = 0;
        buffer_add(&tally->hottest, encoded);
    }
    tally->on_several_lines |= tally->count && tally->line != change->sides[NEW].line;
    tally->line = change->sides[NEW].line;
    tally->cause = change->cause;
    tally->hotness = number_add(tally->hotness, change->hotness);
    tally->count++;
    tally->suppressed += change->suppressed != NULL;
}

// After the fields that rank it come its number among the causes so far, and its head.
static void add_cause(struct pile *causes, struct tally *tally, enum change_kind kind)
{
    struct error err = {0};
    struct cursor c = cursor_over(buffer_bytes(&tally->hottest), &err), fields = c;
    struct change hottest = change_decode(&c);
    struct buffer record = {0};
    buffer_add_ulebs(&record, (uint64_t[]){~tally->hotness, !hottest.callee.size, ~tally->count},
                     3);
    buffer_add(&record,
               bytes_between(tally->hottest.data, record_rest(CHANGE_ORDER, &fields).data));
    buffer_add_ulebs(
        &record, (uint64_t[]){causes->count, tally->count, tally->suppressed, tally->hotness}, 4);
    add_title(&record, &hottest, !tally->on_several_lines, kind);
    pile_add(causes, &record);
    buffer_free(&record);
    *tally = (struct tally){.hottest = tally->hottest};
}

static void add_causes(struct pile *causes, const struct pile *changes, enum change_kind kind)
{
    struct tally tally = {0};
    struct pile_reader *reader = pile_open(changes);
    for (struct cursor *c; (c = pile_next(reader));) {
        struct bytes encoded = record_rest(BY_CAUSE, c);
        struct cursor own = cursor_over(encoded, c->err);
        struct change change = change_decode(&own);
        if (tally.count && change.cause != tally.cause)
            add_cause(causes, &tally, kind);
        tally_add(&tally, &change, encoded);
    }
    if (tally.count)
        add_cause(causes, &tally, kind);
    pile_close(reader);
    buffer_free(&tally.hottest);
    pile_finish(causes);
}

// Returns each cause's rank, by its number.
static size_t *add_heads(struct pile *ranked, const struct pile *causes)
{
    size_t *ranks = memory_zeroed(causes->count + 1, sizeof *ranks);
    struct buffer record = {0};
    struct pile_reader *reader = pile_open(causes);
    for (struct cursor *c; (c = pile_next(reader));) {
        struct cursor head = cursor_over(record_rest(BY_RANK CHANGE_ORDER, c), c->err);
        ranks[cursor_below(&head, causes->count)] = ranked->count;
        buffer_add_uleb(&record, ranked->count);
        buffer_add(&record, cursor_bytes(&head, cursor_left(&head)));
        pile_add(ranked, &record);
    }
    pile_close(reader);
    buffer_free(&record);
    return ranks;
}

void change_list_rank(struct change_list *list, enum change_kind kind)
{
    struct pile changes = list->records, causes = {BY_RANK CHANGE_ORDER, .depot = changes.depot};
    list->records = (struct pile){"n", .depot = changes.depot};
    pile_finish(&changes);
    add_causes(&causes, &changes, kind);
    list->cause_count = causes.count;
    size_t *ranks = add_heads(&list->records, &causes), begun = 0;
    pile_free(&causes);

    struct buffer record = {0};
    struct pile_reader *reader = pile_open(&changes);
    uint64_t last = 0;
    for (struct cursor *c; (c = pile_next(reader));) {
        uint64_t cause = cursor_uleb(c);
        begun += !begun || cause != last;
        last = cause;
        buffer_add_uleb(&record, ranks[number_min(begun - 1, list->cause_count)]);
        buffer_add(&record, record_rest("n", c));
        pile_add(&list->records, &record);
    }
    pile_close(reader);
    pile_free(&changes);
    pile_finish(&list->records);
    buffer_free(&record);
    free(ranks);
}

void change_list_free(struct change_list *list)
{
    for (size_t i = 0; i < list->commits.count; i++)
        array_free(&list->commits.items[i]);
    array_free(&list->commits);
    pile_free(&list->records);
}

struct cause_walk causes_of(const struct change_list *list, size_t most)
{
    return (struct cause_walk){list, most, .reader = pile_open(&list->records)};
}

void causes_stop(struct cause_walk *walk)
{
    if (walk->reader)
        pile_close(walk->reader);
    walk->reader = NULL;
    buffer_free(&walk->head);
}

const struct change_cause *causes_next(struct cause_walk *walk)
{
    struct change_cause *cause = &walk->cause;
    bool wanted = walk->reader && walk->causes_taken < walk->most;
    // The first was read with the head.
    for (size_t at = number_max(walk->changes_taken, 1); wanted && at < cause->count; at++)
        pile_next(walk->reader);
    struct cursor *c = NULL;
    size_t head_size = walk->head.size = 0;
    for (int i = 0; wanted && i < 2 && (c = pile_next(walk->reader)); i++) {
        head_size = walk->head.size;
        buffer_add(&walk->head, record_rest("n", c));
    }
    if (!c) {
        causes_stop(walk);
        return NULL;
    }
    struct cursor first = cursor_over(buffer_bytes(&walk->head), c->err),
                  head = cursor_slice(&first, head_size);
    *cause = (struct change_cause){.rank = walk->causes_taken++, .count = cursor_uleb(&head)};
    cause->suppressed = cursor_uleb(&head);
    cause->hotness = cursor_uleb(&head);
    cause->title = cursor_bytes(&head, cursor_left(&head));
    cause->first = change_decode(&first);
    if (cause->rank < walk->list->commits.count)
        cause->commits = walk->list->commits.items[cause->rank];
    walk->changes_taken = 0;
    return cause;
}

const struct change *changes_next(struct cause_walk *walk)
{
    if (walk->changes_taken >= walk->cause.count)
        return NULL;
    if (!walk->changes_taken++)
        return &walk->cause.first;
    struct cursor *c = pile_next(walk->reader);
    if (!c)
        return NULL;
    cursor_uleb(c);
    walk->change = change_decode(c);
    return &walk->change;
}
