#include "coordinator/names/remark_names.h"

#include "coordinator/names/demangle.h"
#include "coordinator/names/demangler_command.h"
#include "coordinator/names/namesakes.h"
#include "proto/base/number.h"
#include "proto/base/parallel.h"

enum { NAMES_PER_TURN = 2048 };

struct naming {
    struct remark_names *names;
    ARRAY(uint32_t) symbols; // string ids
};

static void find_symbols(struct naming *naming)
{
    struct remark_names *names = naming->names;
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
    for (uint32_t id = 0; id < count; id++) {
        names->readable[id] = remark_string(table, id);
        if (is_symbol[id] || namesake_of(table, id))
            array_push(&naming->symbols, id);
    }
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
        if (demangle(*name, &text))
            *name = arena_copy(&naming->names->arenas.items[turn], buffer_bytes(&text));
    }
    buffer_free(&text);
}

static bool fits_a_line(struct bytes name)
{
    return name.size && strcspn(name.data, "\r\n") == name.size;
}

static bool ask_demangler(const struct naming *naming, const char *command, struct error *err)
{
    struct bytes *readable = naming->names->readable;
    struct buffer question = {0}, answer = {0};
    for (size_t i = 0; i < naming->symbols.count; i++)
        if (fits_a_line(readable[naming->symbols.items[i]]))
            buffer_printf(&question, "%s\n", readable[naming->symbols.items[i]].data);
    bool ok = demangler_command_run(command, buffer_bytes(&question), &answer, err);
    struct bytes rest = buffer_bytes(&answer), line;
    for (size_t i = 0; ok && i < naming->symbols.count; i++) {
        struct bytes *name = &readable[naming->symbols.items[i]];
        if (!fits_a_line(*name))
            continue;
        ok = bytes_next_line(&rest, &line) ||
             fail_with(err, "the demangler \"%s\" printed fewer lines than it was given", command);
        if (ok)
            *name = arena_copy(naming->names->arenas.items, line);
    }
    buffer_free(&question);
    buffer_free(&answer);
    return ok;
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

bool remark_names_keep(struct remark_names *names, const char *demangler, unsigned threads,
                       struct error *err)
{
    names->readable = memory_alloc(interner_count(&names->table->strings), sizeof *names->readable);
    names->by_command = demangler;
    struct naming naming = {.names = names};
    find_symbols(&naming);
    size_t turns = number_divide_up(naming.symbols.count, NAMES_PER_TURN);
    for (size_t i = 0; i < turns; i++)
        array_push(&names->arenas, (struct arena){0});
    if (demangler)
        ask_demangler(&naming, demangler, err);
    else
        parallel_for(turns, threads, demangle_some, &naming);
    array_free(&naming.symbols);
    return !error_is_set(err);
}

void remark_names_free(struct remark_names *names)
{
    for (size_t i = 0; i < names->arenas.count; i++)
        arena_free(&names->arenas.items[i]);
    array_free(&names->arenas);
    free(names->readable);
    free(names->names_function);
    *names = (struct remark_names){0};
}

struct bytes remark_names_of_text(const struct remark_names *names, struct bytes name,
                                  struct buffer *scratch)
{
    uint32_t id;
    if (names->by_command && interner_find(&names->table->strings, name, &id))
        return names->readable[id];
    scratch->size = 0;
    demangle(name, scratch);
    return buffer_bytes(scratch);
}

struct bytes remark_names_readable(const struct remark_names *names, uint32_t id,
                                   struct buffer *scratch)
{
    if (names->readable)
        return names->readable[id];
    scratch->size = 0;
    demangle(remark_string(names->table, id), scratch);
    return buffer_bytes(scratch);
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
