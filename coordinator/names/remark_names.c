#include "coordinator/names/remark_names.h"

#include "coordinator/names/demangle.h"
#include "coordinator/names/namesakes.h"
#include "proto/base/number.h"
#include "proto/base/parallel.h"

enum { NAMES_PER_TURN = 2048 };

struct naming {
    const struct remark_names *names;
    ARRAY(uint32_t) symbols; // string ids
};

static void find_symbols(struct naming *naming)
{
    const struct remark_names *names = naming->names;
    const struct remark_table *table = names->table;
    uint32_t count = interner_count(&table->strings);
    bool *is_symbol = memory_zeroed(count, sizeof *is_symbol);
    for (size_t i = 0; i < table->rows.count; i++)
        is_symbol[table->rows.items[i].function] = true;
    for (size_t i = 0; i < table->arguments.count; i++) {
        const struct remark_argument *argument = &table->arguments.items[i];
        is_symbol[argument->value] |= names->names_function[argument->key];
    }
    for (size_t i = 0; i < table->namesakes.count; i++)
        is_symbol[table->namesakes.items[i].name] = true;
    for (uint32_t id = 0; id < count; id++)
        if (is_symbol[id] || namesake_of(table, id))
            array_push(&naming->symbols, id);
    free(is_symbol);
}

static void demangle_some(void *context, size_t turn)
{
    const struct naming *naming = context;
    struct buffer text = {0};
    size_t end = number_min((turn + 1) * NAMES_PER_TURN, naming->symbols.count);
    for (size_t i = turn * NAMES_PER_TURN; i < end; i++) {
        struct bytes *name = &naming->names->readable[naming->symbols.items[i]];
        text.size = 0;
        const struct bytes *gloss = glosses_find(&naming->names->glosses, *name);
        if (gloss)
            *name = *gloss;
        else if (demangle(*name, &text))
            *name = arena_copy(&naming->names->arenas.items[turn], buffer_bytes(&text));
    }
    buffer_free(&text);
}

static bool fits_a_line(struct bytes name)
{
    return name.size && strcspn(name.data, "\r\n") == name.size;
}

void remark_names_list(const struct remark_names *names, struct buffer *out)
{
    struct naming naming = {.names = names};
    find_symbols(&naming);
    for (size_t i = 0; i < naming.symbols.count; i++) {
        struct bytes name = remark_string(names->table, naming.symbols.items[i]);
        if (fits_a_line(name))
            buffer_printf(out, "%s\n", name.data);
    }
    array_free(&naming.symbols);
}

void remark_names_init(struct remark_names *names, const struct remark_table *table)
{
    *names = (struct remark_names){
        .table = table,
        .names_function = memory_zeroed(interner_count(&table->strings), sizeof(bool)),
    };
    for (size_t i = 0; i < table->arguments.count; i++) {
        uint32_t key = table->arguments.items[i].key;
        if (!i || key != table->arguments.items[i - 1].key)
            names->names_function[key] = remark_key_names_function(remark_string(table, key));
    }
}

void remark_names_keep(struct remark_names *names, unsigned threads)
{
    const struct interner *strings = &names->table->strings;
    names->readable =
        memory_copy(strings->strings.items, interner_count(strings), sizeof(struct bytes));
    struct naming naming = {.names = names};
    find_symbols(&naming);
    size_t turns = number_divide_up(naming.symbols.count, NAMES_PER_TURN);
    for (size_t i = 0; i < turns; i++)
        array_push(&names->arenas, (struct arena){0});
    parallel_for(turns, threads, demangle_some, &naming);
    array_free(&naming.symbols);
}

void remark_names_free(struct remark_names *names)
{
    for (size_t i = 0; i < names->arenas.count; i++)
        arena_free(&names->arenas.items[i]);
    array_free(&names->arenas);
    glosses_free(&names->glosses);
    free(names->readable);
    free(names->names_function);
    *names = (struct remark_names){0};
}

struct bytes remark_names_of_text(const struct remark_names *names, struct bytes name,
                                  struct buffer *scratch)
{
    const struct bytes *gloss = glosses_find(&names->glosses, name);
    if (gloss)
        return *gloss;
    scratch->size = 0;
    demangle(name, scratch);
    return buffer_bytes(scratch);
}

struct bytes remark_names_readable(const struct remark_names *names, uint32_t id,
                                   struct buffer *scratch)
{
    return names->readable ? names->readable[id]
                           : remark_names_of_text(names, remark_string(names->table, id), scratch);
}

struct bytes remark_names_value(const struct remark_names *names,
                                const struct remark_argument *argument, struct buffer *scratch)
{
    return names->names_function[argument->key]
               ? remark_names_readable(names, argument->value, scratch)
               : remark_string(names->table, argument->value);
}

void remark_names_message(const struct remark_names *names, uint32_t message, struct buffer *out)
{
    struct remark_message parts = names->table->messages.items[message];
    struct buffer scratch = {0};
    for (size_t i = 0; i < parts.count; i++)
        buffer_add(out, remark_names_value(
                            names, &names->table->arguments.items[parts.arguments[i]], &scratch));
    buffer_free(&scratch);
}
