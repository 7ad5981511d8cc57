#include "coordinator/analysis/diff/changes.h"

#include "coordinator/names/demangle.h"
#include "coordinator/names/same_function.h"
#include "coordinator/names/short_name.h"
#include "proto/base/number.h"
#include "proto/base/path.h"
#include "proto/base/sort.h"

enum { MOST_REASONS_QUOTED = 3 };

const char *change_kind_name(enum change_kind kind)
{
    static const char *const names[CHANGE_KIND_COUNT] = {"lost", "gained", "changed"};
    return names[kind];
}

bool answer_includes(const struct answer *answer, const struct event *event)
{
    size_t low = 0;
    for (size_t high = answer->count; low < high;) {
        size_t middle = (low + high) / 2;
        const struct event *held = &answer->events[middle];
        int order = number_compare(held->outcome, event->outcome);
        order = order ? order : number_compare(held->reason, event->reason);
        if (!order)
            return true;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

// The first event in this outcome that the other answer lacks, or else the first, or NULL.
static const struct event *telling_event(const struct answer *answer, const struct answer *other,
                                         enum outcome outcome)
{
    const struct event *first = NULL;
    for (size_t i = 0; i < answer->count; i++) {
        if (answer->events[i].outcome != outcome)
            continue;
        if (!answer_includes(other, &answer->events[i]))
            return &answer->events[i];
        first = first ? first : &answer->events[i];
    }
    return first;
}

static void add_message(struct buffer *out, const struct remark_table *table, uint32_t row)
{
    struct remark_message message = table->messages.items[table->rows.items[row].message];
    for (size_t i = 0; i < message.count; i++) {
        const struct remark_argument *argument = &table->arguments.items[message.arguments[i]];
        if (remark_key_names_function(remark_string(table, argument->key)))
            demangle(remark_string(table, argument->value), out);
        else
            buffer_add(out, remark_string(table, argument->value));
    }
}

static struct bytes after(struct bytes text, struct bytes marker)
{
    const char *found = bytes_find(text, marker);
    return found ? bytes_between(found + marker.size, text.data + text.size) : text;
}

// The vectorizer's miss says only that it missed. Its reasons say why: the telling one first.
static void add_reasons(struct buffer *out, const struct remark_table *table,
                        const struct answer *answer, const struct event *telling)
{
    add_message(out, table, telling->row);
    struct buffer more = {0};
    for (size_t i = 0, quoted = 1; i < answer->count && quoted < MOST_REASONS_QUOTED; i++) {
        const struct event *event = &answer->events[i];
        if (event->outcome != OUTCOME_REASON || event->reason == telling->reason ||
            (i && event[-1].reason == event->reason))
            continue;
        more.size = 0;
        add_message(&more, table, event->row);
        buffer_add_text(out, "; ");
        buffer_add(out, after(buffer_bytes(&more), BYTES("loop not vectorized: ")));
        quoted++;
    }
    buffer_free(&more);
}

// LLVM's inlining messages repeat both functions' names, which the change has already.
static struct bytes reason_of_inlining(struct arena *arena, struct bytes message)
{
    const char *site = bytes_find(message, BYTES(" at callsite "));
    if (site)
        message = bytes_between(message.data, site);
    struct bytes cost = after(message, BYTES("' with ("));
    if (cost.size < message.size)
        return bytes_of(arena_printf(arena, "inlined (%.*s", BYTES_FORMAT(cost)));
    return after(message, BYTES(" because "));
}

// Fills in one side of the change, and returns the remark that stands for it.
static const struct remark *describe_side(struct remark_diff *diff, struct change *change,
                                          const struct answer *answers, enum side side,
                                          enum outcome outcome)
{
    const struct remark_table *table = diff->identities.sides[side].table;
    const struct answer *answer = &answers[side], *other = &answers[side_other(side)];
    const struct event *event = telling_event(answer, other, outcome);
    const struct remark *row = &table->rows.items[(event ? event : answer->spot->events)->row];
    struct change_side *own = &change->sides[side];
    *own = (struct change_side){outcome == OUTCOME_DONE,
                                remark_string(table, row->function),
                                BYTES(""),
                                row->place.line,
                                row->place.column,
                                .name = BYTES(""),
                                .message = BYTES(""),
                                .reason = BYTES(""),
                                .callee_file = BYTES("")};
    const struct decisions *decisions = &diff->decisions[side];
    struct remark_place home = decisions->homes[decisions->identities->functions[row->function]];
    if (remark_is_located(row)) {
        own->file = remark_string(table, row->place.file);
        own->holder_line = decisions_last_start(
            decisions, decisions->identities->files[row->place.file], row->place.line);
    }
    own->function_line = home.line;
    own->function_file = home.line ? remark_string(table, home.file) : BYTES("");
    for (size_t i = 0; i < answer->count; i++)
        change->hotness = number_max(
            change->hotness, remark_hotness(table, &table->rows.items[answer->events[i].row]));
    if (!event)
        return row;
    const struct remark_argument *callee = identities_callee(&diff->identities.sides[side], row);
    if (callee && event->subject == SUBJECT_CALLEE) {
        change->callee = remark_string(table, callee->value);
        home = callee->place.line
                   ? callee->place
                   : decisions->homes[decisions->identities->functions[callee->value]];
        own->callee_line = home.line;
        if (own->callee_line)
            own->callee_file = remark_string(table, home.file);
    }

    const struct event *reason =
        outcome == OUTCOME_MISSED ? telling_event(answer, other, OUTCOME_REASON) : NULL;
    if (!reason && outcome == OUTCOME_MISSED && answer->stray_reason &&
        answer->stray_reason->question == event->question)
        reason = answer->stray_reason;
    struct buffer message = {0};
    if (reason)
        add_reasons(&message, table, answer, reason);
    else
        add_message(&message, table, event->row);
    own->message = arena_copy(&diff->arena, bytes_trim(buffer_bytes(&message)));
    own->reason = event->subject == SUBJECT_CALLEE ? reason_of_inlining(&diff->arena, own->message)
                                                   : own->message;
    own->name = remark_string(
        table, remark_topic_of(table, &table->rows.items[(reason ? reason : event)->row])->name);
    buffer_free(&message);
    return row;
}

// A loop is one cause however often it was inlined. Loads are too many to stand alone.
static uint64_t cause_key(const struct change *change, enum subject subject)
{
    const struct change_side *now = &change->sides[NEW];
    uint64_t cause = hash_bytes(change->pass) + now->done;
    if (change->callee.size)
        return hash_mix(hash_mix(cause, hash_bytes(now->name)), stable_name_hash(change->callee));
    if (subject == SUBJECT_LOOP && now->line)
        return hash_mix(hash_mix(cause, hash_bytes(now->file)),
                        (uint64_t)now->line << 32 | now->column);
    return hash_mix(cause, stable_name_hash(change->function));
}

void changes_add(struct remark_diff *diff, enum change_kind kind,
                 const struct answer answers[SIDE_COUNT])
{
    struct change_list *list = &diff->lists[kind];
    bool done[SIDE_COUNT] = {kind == CHANGE_LOST, kind == CHANGE_GAINED};
    if (kind == CHANGE_OF_REASON)
        done[OLD] = done[NEW] = answers[NEW].done;
    struct change change = {.callee = BYTES("")};
    const struct remark *rows[SIDE_COUNT];
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        rows[side] =
            describe_side(diff, &change, answers, side, done[side] ? OUTCOME_DONE : OUTCOME_MISSED);

    const struct side_identities *sides = diff->identities.sides;
    enum side spoken = done[OLD] ? OLD : NEW;
    enum subject subject = answers[spoken].events->subject;
    change.pass = remark_string(sides[spoken].table,
                                remark_topic_of(sides[spoken].table, rows[spoken])->pass);
    change.function = remark_string(sides[NEW].table, rows[NEW]->function);
    change.reason = change.sides[NEW].reason.size ? change.sides[NEW].reason
                                                  : BYTES("no remark from this pass");
    change.cause = cause_key(&change, subject);
    change.key =
        (struct decision_key){stable_name_hash(change.function),
                              stable_name_hash(change.callee.size ? change.callee : change.pass)};
    array_push(&list->changes, change);
}

static int compare_by_heat(const struct change *a, const struct change *b)
{
    const struct change_side *here = &a->sides[NEW], *there = &b->sides[NEW];
    int order = number_compare(b->hotness, a->hotness);
    order = order ? order : bytes_compare(here->file, there->file);
    order = order ? order : number_compare(here->line, there->line);
    order = order ? order : number_compare(here->column, there->column);
    order = order ? order : bytes_compare(a->function, b->function);
    order = order ? order : bytes_compare(a->sides[OLD].message, b->sides[OLD].message);
    order = order ? order : bytes_compare(here->message, there->message);
    return order ? order : number_compare(a->cause, b->cause);
}

static int compare_changes(const void *left, const void *right, void *context)
{
    (void)context;
    const struct change *a = left, *b = right;
    int order = number_compare(a->cause, b->cause);
    return order ? order : compare_by_heat(a, b);
}

// Where nothing else decides, inlining goes first: other changes tend to follow from it.
static int compare_causes(const void *left, const void *right, void *context)
{
    (void)context;
    const struct change_cause *a = left, *b = right;
    int order = number_compare(b->hotness, a->hotness);
    order = order ? order : number_compare(!a->changes->callee.size, !b->changes->callee.size);
    order = order ? order : number_compare(b->count, a->count);
    return order ? order : compare_by_heat(a->changes, b->changes);
}

static void add_subject(struct buffer *out, const struct change_cause *cause)
{
    const struct change *first = cause->changes;
    if (first->callee.size) {
        short_name_add(out, first->callee);
        return;
    }
    enum job job = pass_named(first->pass)->job;
    bool loads = job == JOB_REMOVE_LOADS, one_place = true;
    for (size_t i = 1; i < cause->count; i++)
        one_place &= first[i].sides[NEW].line == first->sides[NEW].line;
    if (question_of(job)->subject == SUBJECT_LOOP)
        buffer_add_text(out, "a loop in ");
    else
        buffer_add_text(out, !loads ? "code in " : one_place ? "a load in " : "loads in ");
    short_name_add(out, first->function);
}

static struct bytes title_of(struct arena *arena, const struct change_cause *cause,
                             enum change_kind kind)
{
    const struct change *first = cause->changes;
    const char *participle = question_of(pass_named(first->pass)->job)->participle;
    const char *adverb = kind == CHANGE_LOST      ? "no longer"
                         : kind == CHANGE_GAINED  ? "now"
                         : first->sides[NEW].done ? "still"
                                                  : "still not";
    struct buffer title = {0};
    add_subject(&title, cause);
    if (participle)
        buffer_printf(&title, " %s %s", adverb, participle);
    else
        buffer_printf(&title, " %s optimized by %.*s", adverb, BYTES_FORMAT(first->pass));
    struct bytes kept = arena_copy(arena, buffer_bytes(&title));
    buffer_free(&title);
    return kept;
}

void changes_group(struct remark_diff *diff, enum change_kind kind)
{
    struct change_list *list = &diff->lists[kind];
    struct change *changes = list->changes.items;
    sort_items(changes, list->changes.count, sizeof *changes, compare_changes, NULL);
    for (size_t i = 0; i < list->changes.count; i++) {
        if (!i || changes[i].cause != changes[i - 1].cause)
            array_push(&list->causes, (struct change_cause){.changes = &changes[i]});
        struct change_cause *cause = array_last(&list->causes);
        cause->count++;
        cause->hotness = number_add(cause->hotness, changes[i].hotness);
    }
    sort_items(list->causes.items, list->causes.count, sizeof *list->causes.items, compare_causes,
               NULL);

    struct change *ranked = memory_alloc(list->changes.count, sizeof *ranked), *next = ranked;
    for (size_t i = 0; i < list->causes.count; i++) {
        struct change_cause *cause = &list->causes.items[i];
        cause->changes = memcpy(next, cause->changes, cause->count * sizeof *next);
        cause->title = title_of(&diff->arena, cause, kind);
        next += cause->count;
    }
    free(changes);
    list->changes.items = ranked;
    list->changes.capacity = list->changes.count;
}
