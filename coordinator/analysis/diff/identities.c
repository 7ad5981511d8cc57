#include "coordinator/analysis/diff/identities.h"

#include "coordinator/analysis/remarks/remark_rules.h"
#include "coordinator/names/same_function.h"
#include "proto/base/buffer.h"

// GCC's remarks have no names, so one without words says nothing.
enum { NEEDS_WORDS = FUNCTION_USE_LIMIT };

static bool is_callee(const struct identities *identities, const struct remark_argument *argument)
{
    return argument->key == identities->callee_keys[0] ||
           argument->key == identities->callee_keys[1];
}

const struct remark_argument *identities_callee(const struct identities *identities,
                                                const struct remark *remark)
{
    const struct remark_table *table = identities->table;
    struct remark_message message = table->messages.items[remark->message];
    for (size_t i = 0; i < message.count; i++)
        if (is_callee(identities, &table->arguments.items[message.arguments[i]]))
            return &table->arguments.items[message.arguments[i]];
    return NULL;
}

enum function_use identities_use_of(const struct identities *identities, const struct remark *row)
{
    unsigned use = identities->topic_uses[row->topic];
    return use & NEEDS_WORDS && !identities->table->messages.items[row->message].count
               ? 0
               : use & ~NEEDS_WORDS;
}

static void study_topics(struct identities *identities)
{
    const struct remark_table *table = identities->table;
    identities->topic_uses = memory_zeroed(table->topics.count, 1);
    for (size_t i = 0; i < table->topics.count; i++) {
        const struct remark_topic *topic = &table->topics.items[i];
        enum outcome outcome = remark_outcome(remark_rule_of(table, topic, BYTES("")), topic);
        if (outcome == OUTCOME_EMITTED)
            identities->topic_uses[i] = FUNCTION_EMITTED;
        else if (outcome != OUTCOME_NONE)
            identities->topic_uses[i] =
                FUNCTION_OPTIMIZED | (remark_topic_is_gccs(table, topic) ? NEEDS_WORDS : 0);
    }
}

static struct identity *identity_of(struct identities *identities, uint32_t string,
                                    struct buffer *scratch)
{
    uint32_t *id = &identities->functions[string];
    if (*id == NO_PARTNER) {
        scratch->size = 0;
        stable_name_add(scratch, remark_string(identities->table, string));
        *id = id_map_add(&identities->keys, hash_bytes(buffer_bytes(scratch)));
    }
    if (*id == identities->all.count)
        array_push(&identities->all, (struct identity){.name = string});
    return &identities->all.items[*id];
}

struct remark_place identities_start(const struct identities *identities, const struct remark *row)
{
    enum function_use use = identities_use_of(identities, row);
    const struct remark_argument *caller =
        use == FUNCTION_OPTIMIZED
            ? remark_find_argument(identities->table, row, identities->caller_key)
            : NULL;
    struct remark_place place = caller ? caller->place : row->place;
    return (caller || use == FUNCTION_EMITTED) && !place.column ? place : REMARK_NOWHERE;
}

void identities_build(struct identities *identities)
{
    const struct remark_table *table = identities->table;
    size_t strings = interner_count(&table->strings);
    identities->functions =
        memset(memory_alloc(strings + 1, sizeof(uint32_t)), 0xFF, strings * sizeof(uint32_t));
    identities->caller_key = identities->callee_keys[0] = identities->callee_keys[1] = NO_PARTNER;
    interner_find(&table->strings, BYTES("Callee"), &identities->callee_keys[0]);
    interner_find(&table->strings, BYTES("DirectCallee"), &identities->callee_keys[1]);
    interner_find(&table->strings, BYTES("Caller"), &identities->caller_key);
    study_topics(identities);

    struct buffer scratch = {0};
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct remark *row = &table->rows.items[i];
        struct identity *function = identity_of(identities, row->function, &scratch);
        struct remark_place start = identities_start(identities, row);
        function->rows++;
        function->uses |= FUNCTION_COMPILED | identities_use_of(identities, row);
        // Lambdas that share a number have several starts. The first stands for all.
        if (start.line && (!function->home.line || start.line < function->home.line))
            function->home = start;
    }
    for (size_t i = 0; i < table->arguments.count; i++)
        if (is_callee(identities, &table->arguments.items[i]))
            identity_of(identities, table->arguments.items[i].value, &scratch);
    buffer_free(&scratch);
}

void identities_free(struct identities *identities)
{
    id_map_free(&identities->keys);
    array_free(&identities->all);
    free(identities->functions);
    free(identities->topic_uses);
}

uint32_t identities_find_compiled(const struct identities *identities, uint64_t key)
{
    uint32_t id;
    return id_map_find(&identities->keys, key, &id) && identities->all.items[id].uses ? id
                                                                                      : NO_PARTNER;
}
