// Makes rows of a finished table's facts. Those stay as they were spelled, for snapshots.
#include "proto/model/object/function_table.h"

#include "proto/base/number.h"
#include "proto/base/sort.h"

struct function_fact function_reader_fact(struct function_reader *reader, size_t number)
{
    const struct function_table *table = reader->table;
    if (!table->shelf.depot)
        return table->facts.items[number];
    reader->shelved.shelf = &table->shelf;
    struct cursor c = shelf_get(&reader->shelved, number);
    return function_fact_decode(&c);
}

// Two spellings may be one file.
static void join_tidy_facts(struct function_reader *reader)
{
    struct function_fact *tidy = reader->tidy.items;
    sort_items(tidy, reader->tidy.count, sizeof *tidy, function_facts_compare, NULL);
    size_t kept = 1;
    for (size_t i = 1; i < reader->tidy.count; i++) {
        if (function_facts_compare(&tidy[kept - 1], &tidy[i], NULL) == 0)
            function_facts_join(&tidy[kept - 1], &tidy[i]);
        else
            tidy[kept++] = tidy[i];
    }
    reader->tidy.count = kept;
}

// The symbol gives the size, since DWARF also describes code that the linker dropped. Only where
// one name is several functions does DWARF have to tell them apart.
static void add_rows(struct function_reader *reader)
{
    const struct function_fact *facts = reader->tidy.items;
    size_t count = reader->tidy.count;
    struct function_fact symbol = {0};
    if (!facts->file.size && !facts->line) {
        symbol = *facts;
        if (count > 1)
            facts++, count--;
    }
    for (const struct function_fact *fact = facts; fact < facts + count; fact++) {
        uint64_t size = count > 1 ? fact->dwarf_size : symbol.symbol_size;
        array_push(&reader->rows,
                   (struct function){fact->name, fact->file, fact->line, symbol.alias,
                                     .size = number_max(size, fact->symbol_size)});
    }
}

static void read_name(struct function_reader *reader)
{
    const struct function_table *table = reader->table;
    reader->name.size = reader->rows.count = reader->facts.count = reader->tidy.count = 0;
    buffer_add(&reader->name, function_reader_fact(reader, reader->next).name);
    for (; reader->next < table->fact_count; reader->next++) {
        struct function_fact fact = function_reader_fact(reader, reader->next);
        if (reader->facts.count && !bytes_equal(fact.name, buffer_bytes(&reader->name)))
            break;
        uint32_t spelling = 0;
        interner_find(&table->spellings, fact.file, &spelling);
        fact.name = buffer_bytes(&reader->name);
        fact.file = interner_get(&table->spellings, spelling);
        array_push(&reader->facts, fact);
        fact.file = table->paths.items[spelling];
        array_push(&reader->tidy, fact);
    }
    join_tidy_facts(reader);
    add_rows(reader);
}

bool function_reader_next(struct function_reader *reader)
{
    bool more = reader->next < reader->table->fact_count;
    if (more)
        read_name(reader);
    else
        function_reader_free(reader);
    return more;
}

const struct function *function_reader_find(struct function_reader *reader, struct bytes name)
{
    const struct function_table *table = reader->table;
    size_t before =
        COUNT_BEFORE(table->landmarks.count, i, bytes_compare(table->landmarks.items[i], name) < 0);
    size_t first = before ? (before - 1) * FACTS_PER_LANDMARK : 0;
    // Bisecting the rest would go back and forth between the shelf's parcels.
    if (reader->next <= first || reader->next > first + FACTS_PER_LANDMARK ||
        bytes_compare(function_reader_fact(reader, reader->next - 1).name, name) >= 0)
        reader->next = first;
    int order = -1;
    while (reader->next < table->fact_count &&
           (order = bytes_compare(function_reader_fact(reader, reader->next).name, name)) < 0)
        reader->next++;
    if (order)
        return NULL;
    read_name(reader);
    return reader->rows.items;
}

void function_reader_free(struct function_reader *reader)
{
    array_free(&reader->rows);
    array_free(&reader->facts);
    shelf_reader_free(&reader->shelved);
    buffer_free(&reader->name);
    array_free(&reader->tidy);
}

struct function function_table_find(const struct function_table *table, struct bytes name)
{
    struct function_reader reader = {.table = table};
    const struct function *row = function_reader_find(&reader, name);
    struct function found = row ? *row : (struct function){.file = BYTES("")};
    function_reader_free(&reader);
    found.name = name;
    return found;
}
