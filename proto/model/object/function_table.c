#include "proto/model/object/function_table.h"

#include "proto/base/hash.h"
#include "proto/base/number.h"
#include "proto/base/path.h"
#include "proto/base/sort.h"
#include "proto/model/object/object_source.h"
#include "proto/model/sharding.h"

enum { FACTS_PER_SEGMENT = 8192 };

// As in optimized C++ with debug information.
enum { WEIGHT_PER_FACT = 320, OBJECT_BYTES_PER_WEIGHT = 5 };

void function_fact_encode(const struct function_fact *fact, struct buffer *segment)
{
    buffer_add_sized(segment, fact->name);
    buffer_add_sized(segment, fact->file);
    buffer_add_uleb(segment, fact->line);
    buffer_add_uleb(segment, fact->alias);
    buffer_add_uleb(segment, fact->symbol_size);
    buffer_add_uleb(segment, fact->dwarf_size);
}

struct function_fact function_fact_decode(struct cursor *c)
{
    struct function_fact fact = {.name = cursor_sized(c)};
    fact.file = cursor_sized(c);
    fact.line = cursor_uleb32(c);
    fact.alias = cursor_below(c, 2);
    fact.symbol_size = cursor_uleb(c);
    fact.dwarf_size = cursor_uleb(c);
    return fact;
}

// Taking the largest size makes a second sight of the same code change nothing.
void function_facts_join(struct function_fact *known, const struct function_fact *fact)
{
    known->alias |= fact->alias;
    known->symbol_size = number_max(known->symbol_size, fact->symbol_size);
    known->dwarf_size = number_max(known->dwarf_size, fact->dwarf_size);
}

static void add_fact(struct function_table *table, struct function_fact fact)
{
    fact.name = object_text_keep(&table->strings, fact.name);
    fact.file = object_text_keep(&table->strings, fact.file);
    uint32_t id = object_function_id(&table->fact_ids, fact.name, fact.file, fact.line);
    if (id == table->facts.count)
        array_push(&table->facts, fact);
    function_facts_join(&table->facts.items[id], &fact);
}

static bool merge(void *table, struct bytes segment, const struct origin *origin, struct error *err)
{
    (void)origin;
    struct cursor c = cursor_over(segment, err);
    while (cursor_left(&c)) {
        struct function_fact fact = function_fact_decode(&c);
        if (cursor_ok(&c))
            add_fact(table, fact);
    }
    return cursor_ok(&c);
}

int function_facts_compare(const void *left, const void *right, void *context)
{
    (void)context;
    const struct function_fact *a = left, *b = right;
    return COMPARE_NAME_FILE_LINE(a, b);
}

static void note_fact(struct function_table *table, const struct function_fact *fact)
{
    if (table->fact_count++ % FACTS_PER_LANDMARK == 0)
        array_push(&table->landmarks, object_text_keep(&table->strings, fact->name));
    table->has_lines |= fact->line > 0;
    if (interner_add(&table->spellings, fact->file) < table->paths.count)
        return;
    struct buffer tidy = {0};
    if (fact->file.size)
        path_tidy(fact->file, &tidy);
    array_push(&table->paths, object_text_keep(&table->strings, buffer_bytes(&tidy)));
    buffer_free(&tidy);
}

// No two shards have a name in common.
static void shelve(struct function_table *table)
{
    struct buffer record = {0};
    pile_finish(&table->shards);
    struct pile_reader *reader = pile_open(&table->shards);
    for (struct cursor *c; (c = pile_next(reader));) {
        struct function_fact fact = function_fact_decode(c);
        note_fact(table, &fact);
        function_fact_encode(&fact, &record);
        shelf_add(&table->shelf, &record);
    }
    pile_close(reader);
    pile_free(&table->shards);
    shelf_finish(&table->shelf);
    buffer_free(&record);
}

static void sort_facts(struct function_table *table)
{
    interner_free(&table->fact_ids);
    sort_items(table->facts.items, table->facts.count, sizeof *table->facts.items,
               function_facts_compare, NULL);
}

static void finish(void *opaque, unsigned threads)
{
    (void)threads;
    struct function_table *table = opaque;
    sort_facts(table);
    for (size_t i = 0; i < table->facts.count; i++)
        note_fact(table, &table->facts.items[i]);
    if (table->shelf.depot)
        shelve(table);
}

static size_t segment_count(const void *opaque)
{
    return number_divide_up(((const struct function_table *)opaque)->fact_count, FACTS_PER_SEGMENT);
}

static void encode(const void *opaque, size_t segment, struct buffer *out)
{
    struct function_reader reader = {.table = opaque};
    size_t end = number_min((segment + 1) * FACTS_PER_SEGMENT, reader.table->fact_count);
    for (size_t i = segment * FACTS_PER_SEGMENT; i < end; i++) {
        struct function_fact fact = function_reader_fact(&reader, i);
        function_fact_encode(&fact, out);
    }
    function_reader_free(&reader);
}

static uint64_t weight(const void *opaque)
{
    const struct function_table *table = opaque;
    return table->facts.count * WEIGHT_PER_FACT;
}

static uint64_t guess(const struct input *input)
{
    return input->kind == INPUT_OBJECT ? input->size / input->parts / OBJECT_BYTES_PER_WEIGHT : 0;
}

static bool split(struct bytes segment, uint32_t version, struct segment_cut *cut,
                  struct error *err)
{
    (void)version;
    struct cursor c = cursor_over(segment, err);
    while (cursor_left(&c)) {
        struct function_fact fact = function_fact_decode(&c);
        function_fact_encode(&fact, &cut->pieces[shard_of(hash_bytes(fact.name), cut->count)]);
    }
    return cursor_ok(&c);
}

static void send(void *shard, struct cursor *brief, const struct depot *depot)
{
    (void)brief;
    struct function_table *table = shard;
    struct run_writer run = {.depot = depot};
    struct buffer record = {0};
    sort_facts(table);
    for (size_t i = 0; i < table->facts.count; i++, record.size = 0) {
        function_fact_encode(&table->facts.items[i], &record);
        run_writer_add(&run, buffer_bytes(&record));
    }
    run_writer_finish(&run, NULL);
    buffer_free(&record);
}

static void receive(void *opaque, const struct parcels *sent, const struct depot *depot)
{
    struct function_table *table = opaque;
    table->shards.order = "t";
    table->shelf.depot = table->shards.depot = depot;
    pile_add_run(&table->shards, sent, 0);
}

static const struct sharding sharding = {
    .weight = weight,
    .most_weight_per_byte = 4,
    .guess = guess,
    .split = split,
    .send = send,
    .receive = receive,
};

static void *create(void)
{
    return memory_zeroed(1, sizeof(struct function_table));
}

static void destroy(void *opaque)
{
    struct function_table *table = opaque;
    interner_free(&table->spellings);
    array_free(&table->paths);
    array_free(&table->facts);
    interner_free(&table->fact_ids);
    interner_free(&table->strings);
    pile_free(&table->shards);
    shelf_free(&table->shelf);
    array_free(&table->landmarks);
    free(table);
}

const struct table_type function_table_type = {
    .name = "functions",
    .version = 1,
    .create = create,
    .destroy = destroy,
    .merge = merge,
    .finish = finish,
    .segment_count = segment_count,
    .encode = encode,
    .sharding = &sharding,
};
