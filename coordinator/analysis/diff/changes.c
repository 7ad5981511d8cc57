#include "coordinator/analysis/diff/changes.h"

#include "coordinator/names/demangle.h"
#include "coordinator/names/same_function.h"
#include "proto/base/number.h"

enum { MOST_REASONS_QUOTED = 3 };

#define PARCEL_SIZE (256 * KIB)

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
    return found ? bytes_after(text, (size_t)(found - text.data) + marker.size) : text;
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
    assert(message.data);
    const char *site = bytes_find(message, BYTES(" at callsite "));
    if (site)
        message = bytes_between(message.data, site);
    struct bytes cost = after(message, BYTES("' with ("));
    if (cost.size < message.size)
        return bytes_of(arena_printf(arena, "inlined (%.*s", BYTES_FORMAT(cost)));
    return after(message, BYTES(" because "));
}

// A line of 0 leaves the place to the roster.
static struct change_home home_of(const struct identities *identities, uint32_t name,
                                  struct remark_place place)
{
    return (struct change_home){
        identities_key(identities, name),
        place.line ? remark_string(identities->table, place.file) : BYTES(""), place.line};
}

// Fills in one side of the change, and returns the remark that stands for it.
static const struct remark *describe_side(struct change_writer *writer, struct change *change,
                                          const struct answer *answers, enum side side,
                                          enum outcome outcome)
{
    const struct identities *identities = writer->decisions[side].identities;
    const struct remark_table *table = identities->table;
    const struct answer *answer = &answers[side], *other = &answers[side_other(side)];
    const struct event *event = telling_event(answer, other, outcome);
    const struct remark *row = &table->rows.items[(event ? event : answer->spot->events)->row];
    struct change_side *own = &change->sides[side];
    *own = (struct change_side){
        outcome == OUTCOME_DONE,
        remark_string(table, row->function),
        remark_is_located(row) ? remark_string(table, row->place.file) : BYTES(""),
        row->place.line,
        row->place.column,
        .home = home_of(identities, row->function,
                        identities->all.items[identities->functions[row->function]].home)};
    for (size_t i = 0; i < answer->count; i++)
        change->hotness = number_max(
            change->hotness, remark_hotness(table, &table->rows.items[answer->events[i].row]));
    if (!event)
        return row;
    const struct remark_argument *callee = identities_callee(identities, row);
    if (callee && event->subject == SUBJECT_CALLEE) {
        change->callee = remark_string(table, callee->value);
        own->callee_home = home_of(identities, callee->value, callee->place);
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
    own->message = arena_copy(&writer->arena, bytes_trim(buffer_bytes(&message)));
    own->reason = event->subject == SUBJECT_CALLEE
                      ? reason_of_inlining(&writer->arena, own->message)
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
        return hash_mix(hash_mix(cause, hash_bytes(now->name)), change->key.subject);
    if (subject == SUBJECT_LOOP && now->line)
        return hash_mix(hash_mix(cause, hash_bytes(now->file)),
                        (uint64_t)now->line << 32 | now->column);
    return hash_mix(cause, now->home.key);
}

static void store_changes(struct change_writer *writer, enum change_kind kind)
{
    if (writer->found[kind].size)
        writer->depot->store(writer->depot, PORT_CHANGES, kind, buffer_bytes(&writer->found[kind]));
    buffer_free(&writer->found[kind]);
}

void changes_add(struct change_writer *writer, enum change_kind kind,
                 const struct answer answers[SIDE_COUNT])
{
    assert(kind < CHANGE_KIND_COUNT);
    bool done[SIDE_COUNT] = {kind == CHANGE_LOST, kind == CHANGE_GAINED};
    if (kind == CHANGE_OF_REASON)
        done[OLD] = done[NEW] = answers[NEW].done;
    struct change change = {.callee = BYTES("")};
    const struct remark *rows[SIDE_COUNT];
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        rows[side] = describe_side(writer, &change, answers, side,
                                   done[side] ? OUTCOME_DONE : OUTCOME_MISSED);

    enum side spoken = done[OLD] ? OLD : NEW;
    const struct remark_table *table = writer->decisions[spoken].identities->table;
    change.pass = remark_string(table, remark_topic_of(table, rows[spoken])->pass);
    change.key.subject = stable_name_hash(change.callee.size ? change.callee : change.pass);
    change.cause = cause_key(&change, answers[spoken].events->subject);
    change_encode(&change, &writer->found[kind]);
    arena_free(&writer->arena);
    if (writer->found[kind].size >= PARCEL_SIZE)
        store_changes(writer, kind);
}

void changes_finish(struct change_writer *writer)
{
    for (enum change_kind kind = CHANGE_LOST; kind < CHANGE_KIND_COUNT; kind++)
        store_changes(writer, kind);
}
