#include "coordinator/analysis/diff/decisions.h"

#include "proto/base/number.h"

enum key_use { KEY_OTHER, KEY_REASON, KEY_INSTRUCTION, KEY_WORDS };

// What a topic's remarks are as events.
struct topic_facts {
    enum outcome outcome;
    const struct question *question;
    uint64_t question_hash, name_hash;
    // A miss that a later step, the link, may make good without another miss when it does not.
    bool awaits_link;
    bool ends_scalar_loop;
    bool unnamed; // GCC's remarks have no names, so their words are their reasons
};

struct arranging {
    struct decisions *decisions;
    const struct remark_table *table;
    struct topic_facts *facts; // by topic
    uint8_t *key_uses;         // by string
    uint8_t *rules;            // by row
};

// Costs, counts and types are no part of a reason: they drift with every edit and compiler.
static bool argument_is_reason(struct bytes key)
{
    return bytes_equal(key, BYTES("Reason")) || bytes_equal(key, BYTES("ClobberedBy")) ||
           bytes_equal(key, BYTES("VectorizationFactor")) || bytes_equal(key, BYTES("UnrollCount"));
}

static struct topic_facts facts_of(const struct remark_table *table,
                                   const struct remark_topic *topic)
{
    const struct remark_rule *rule = remark_rule_of(table, topic, BYTES(""));
    const struct question *question = question_of(remark_pass(table, topic)->job);
    return (struct topic_facts){
        .outcome = remark_outcome(rule, topic),
        .question = question,
        .question_hash = hash_bytes(question->name ? bytes_of(question->name)
                                                   : remark_string(table, topic->pass)),
        .name_hash = hash_bytes(remark_string(table, topic->name)),
        .awaits_link = rule->role == ROLE_CALL_UNSEEN,
        .ends_scalar_loop = rule->role == ROLE_LOOP_DONE,
        .unnamed = remark_topic_is_gccs(table, topic),
    };
}

static enum key_use use_of_key(struct bytes key)
{
    return argument_is_reason(key)             ? KEY_REASON
           : bytes_equal(key, BYTES("Inst"))   ? KEY_INSTRUCTION
           : bytes_equal(key, BYTES("String")) ? KEY_WORDS
                                               : KEY_OTHER;
}

static void study_vocabulary(struct arranging *work)
{
    const struct remark_table *table = work->table;
    work->facts = memory_alloc(table->topics.count, sizeof *work->facts);
    for (size_t i = 0; i < table->topics.count; i++)
        work->facts[i] = facts_of(table, &table->topics.items[i]);
    work->key_uses = memory_zeroed(interner_count(&table->strings), 1);
    for (size_t i = 0; i < table->arguments.count; i++) {
        uint32_t key = table->arguments.items[i].key;
        if (!i || key != table->arguments.items[i - 1].key)
            work->key_uses[key] = use_of_key(remark_string(table, key));
    }
}

static void read_arguments(struct arranging *work, const struct remark *row, struct event *event)
{
    const struct remark_table *table = work->table;
    struct remark_message message = table->messages.items[row->message];
    struct bytes instruction = BYTES("load"); // the only one that a miss is ever about
    for (size_t i = 0; i < message.count; i++) {
        const struct remark_argument *argument = &table->arguments.items[message.arguments[i]];
        enum key_use use = work->key_uses[argument->key];
        if (use == KEY_REASON)
            event->reason =
                hash_mix(event->reason, hash_bytes(remark_string(table, argument->value)));
        else if (use == KEY_INSTRUCTION)
            instruction = remark_string(table, argument->value);
    }
    if (event->subject == SUBJECT_INSTRUCTION) {
        event->question = hash_mix(event->question, hash_bytes(instruction));
        // Arithmetic comes and goes with the shape that earlier passes give an expression.
        event->fails_silently = bytes_equal(instruction, BYTES("call"));
    }
}

// Only the first line counts, less its numbers and the chain of inlining that may end it.
static void read_words(const struct arranging *work, const struct remark *row, struct event *event)
{
    const struct remark_table *table = work->table;
    struct remark_message message = table->messages.items[row->message];
    for (size_t i = 0; i < message.count; i++) {
        const struct remark_argument *argument = &table->arguments.items[message.arguments[i]];
        struct bytes words = remark_string(table, argument->value);
        const struct remark_topic *topic = remark_topic_of(table, row);
        if (!i && event->outcome == OUTCOME_REASON)
            event->outcome = remark_outcome(remark_rule_of(table, topic, words), topic);
        if (bytes_equal(words, BYTES(" [in ")))
            return;
        for (size_t j = 0; work->key_uses[argument->key] == KEY_WORDS && j < words.size; j++) {
            if (words.data[j] == '\n')
                return;
            if (words.data[j] >= 'a' && words.data[j] <= 'z')
                event->reason = hash_mix(event->reason, (uint8_t)words.data[j]);
        }
    }
}

// Each release of a compiler has new names and words for a loop's obstacles, and for the ways in
// which a candidate falls short. So those go by what they mean.
static void read_meaning(const struct remark_rule *rule, struct event *event)
{
    if (event->outcome == OUTCOME_REASON && rule->cause && rule->cause != CAUSE_LOOP_OTHER)
        event->reason = rule->cause;
    else if (event->outcome == OUTCOME_MISSED && rule->role == ROLE_BOOKKEEPING)
        event->reason = CAUSE_NONE;
}

static uint32_t file_number(const struct decisions *decisions, uint32_t string)
{
    return matching_common_number(&decisions->pairing->files, decisions->side,
                                  decisions->paths[string]);
}

static struct event event_of(struct arranging *work, uint32_t index)
{
    const struct decisions *decisions = work->decisions;
    const struct identities *identities = decisions->identities;
    const struct remark *row = &work->table->rows.items[index];
    struct topic_facts facts = work->facts[row->topic];
    // Against a build without debug information, all of a function's events are one spot.
    bool placed =
        remark_is_located(row) && decisions->pairing->paths[side_other(decisions->side)].keys.count;
    struct event event = {
        .question = facts.question_hash,
        .reason = facts.name_hash,
        .file = placed ? file_number(decisions, row->place.file) : REMARK_NO_FILE,
        .line = placed ? row->place.line : 0,
        .column = placed ? row->place.column : 0,
        .row = index,
        .outcome = facts.outcome,
        .subject = facts.question->subject,
        .fails_silently = facts.question->fails_silently,
        .awaits_link = facts.awaits_link,
        .ends_scalar_loop = facts.ends_scalar_loop,
    };
    read_arguments(work, row, &event);
    if (facts.unnamed)
        read_words(work, row, &event);
    read_meaning(&remark_rules[work->rules[index]], &event);
    const struct remark_argument *callee =
        facts.question->subject == SUBJECT_CALLEE ? identities_callee(identities, row) : NULL;
    if (callee)
        event.question =
            hash_mix(event.question, pairing_key(decisions->pairing, decisions->side,
                                                 identities_key(identities, callee->value)));
    return event;
}

static int compare_places(const struct event *a, const struct event *b)
{
    int order = number_compare(a->file, b->file);
    return order ? order
                 : number_compare((uint64_t)a->line << 32 | a->column,
                                  (uint64_t)b->line << 32 | b->column);
}

static int compare_events(const void *left, const void *right)
{
    const struct event *a = left, *b = right;
    int order = compare_places(a, b);
    order = order ? order : number_compare(a->question, b->question);
    order = order ? order : number_compare(a->outcome, b->outcome);
    order = order ? order : number_compare(a->reason, b->reason);
    return order ? order : number_compare(a->row, b->row);
}

// A reason is reported at the instruction to blame. It goes to the function's only scalar loop, or
// else to the last that starts before it. Returns whether any moved.
static bool move_reasons_to_loops(struct event *events, size_t count)
{
    const struct event *reason = NULL, *only = NULL, *last = NULL;
    for (size_t i = 0; i < count && !reason; i++)
        if (events[i].outcome == OUTCOME_REASON)
            reason = &events[i];
    if (!reason)
        return false;
    size_t loops = 0;
    for (size_t i = 0; i < count; i++) {
        if (events[i].outcome == OUTCOME_MISSED && events[i].question == reason->question) {
            loops += !only || compare_places(only, &events[i]);
            only = &events[i];
        }
    }
    for (size_t i = 0; i < count; i++) {
        struct event *event = &events[i];
        if (event->outcome == OUTCOME_MISSED && event->question == reason->question)
            last = event;
        const struct event *loop = loops == 1 ? only : last;
        if (event->outcome == OUTCOME_REASON && loop && (loops == 1 || loop->file == event->file)) {
            event->file = loop->file;
            event->line = loop->line;
            event->column = loop->column;
        }
    }
    return true;
}

static struct spot spot_at(const struct event *events, size_t left)
{
    struct spot spot = {events->line, events->column, .events = events};
    for (; spot.event_count < left; spot.event_count++) {
        const struct event *event = &events[spot.event_count];
        if (compare_places(events, event))
            break;
        bool new_question = !spot.event_count || event[-1].question != event->question;
        if (new_question)
            spot.shape = hash_mix(spot.shape, event->question);
        if (new_question || event[-1].outcome != event->outcome ||
            event[-1].reason != event->reason)
            spot.signature =
                hash_mix(hash_mix(spot.signature, event->question), event->reason + event->outcome);
    }
    return spot;
}

static void add_tracks(struct arranging *work, uint32_t function, struct event *events,
                       size_t count)
{
    struct decisions *decisions = work->decisions;
    qsort(events, count, sizeof *events, compare_events);
    if (move_reasons_to_loops(events, count))
        qsort(events, count, sizeof *events, compare_events);
    struct remark_place start = decisions->identities->all.items[function].home;
    start.file = start.line ? file_number(decisions, start.file) : REMARK_NO_FILE;
    for (size_t i = 0; i < count; i += array_last(&decisions->spots)->event_count) {
        array_push(&decisions->spots, spot_at(&events[i], count - i));
        if (!i || events[i].file != events[i - 1].file)
            array_push(&decisions->tracks,
                       (struct track){function, events[i].file,
                                      start.file == events[i].file ? start.line : 0,
                                      .spots = array_last(&decisions->spots)});
        array_last(&decisions->tracks)->spot_count++;
    }
}

// The rows that are events, by function.
static struct sort_entry *order_rows(const struct identities *identities, const bool *wanted,
                                     size_t *count)
{
    const struct remark_table *table = identities->table;
    struct sort_entry *order = memory_alloc(table->rows.count, sizeof *order);
    *count = 0;
    for (uint32_t i = 0; i < table->rows.count; i++) {
        uint32_t function = identities->functions[table->rows.items[i].function];
        if (wanted[function] &&
            identities_use_of(identities, &table->rows.items[i]) == FUNCTION_OPTIMIZED)
            order[(*count)++] = (struct sort_entry){function, i};
    }
    sort_by_key(order, *count);
    return order;
}

static void number_files(struct decisions *decisions)
{
    const struct remark_table *table = decisions->identities->table;
    decisions->paths = memory_alloc(interner_count(&table->strings), sizeof *decisions->paths);
    for (size_t i = 0; i < table->files.count; i++) {
        uint32_t *path = &decisions->paths[table->files.items[i]];
        if (!id_map_find(&decisions->pairing->paths[decisions->side],
                         hash_bytes(remark_string(table, table->files.items[i])), path))
            *path = NO_PARTNER;
    }
}

void decisions_build(struct decisions *decisions, const bool *wanted)
{
    struct arranging work = {decisions, .table = decisions->identities->table};
    number_files(decisions);
    study_vocabulary(&work);
    work.rules = remark_rules_match(work.table);
    size_t count;
    struct sort_entry *order = order_rows(decisions->identities, wanted, &count);
    // Tracks and spots point into these, which must therefore never move.
    array_reserve(&decisions->events, count);
    array_reserve(&decisions->spots, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && order[end].key == order[first].key; end++)
            array_push(&decisions->events, event_of(&work, order[end].id));
        add_tracks(&work, (uint32_t)order[first].key, &decisions->events.items[first], end - first);
    }
    free(order);
    free(work.facts);
    free(work.key_uses);
    free(work.rules);
}

void decisions_free(struct decisions *decisions)
{
    array_free(&decisions->events);
    array_free(&decisions->spots);
    array_free(&decisions->tracks);
    free(decisions->paths);
}

const struct track *decisions_of(const struct decisions *decisions, uint32_t function,
                                 size_t *count)
{
    const struct track *all = decisions->tracks.items;
    size_t first = COUNT_BEFORE(decisions->tracks.count, i, all[i].function < function);
    for (*count = 0;
         first + *count < decisions->tracks.count && all[first + *count].function == function;)
        ++*count;
    return *count ? all + first : NULL;
}
