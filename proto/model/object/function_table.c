#include "proto/model/object/function_table.h"

#include "proto/base/hash.h"
#include "proto/base/number.h"
#include "proto/base/parallel.h"
#include "proto/base/sort.h"
#include "proto/model/object/object_source.h"
#include "proto/model/sharding.h"

enum { FACTS_PER_SEGMENT = 8192, ROWS_PER_THREAD_TURN = 1024 };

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

static struct function_fact decode_fact(struct cursor *c)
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
static void join_facts(struct function_fact *known, const struct function_fact *fact)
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
    join_facts(&table->facts.items[id], &fact);
}

static bool merge(void *table, struct bytes segment, const struct origin *origin, struct error *err)
{
    (void)origin;
    struct cursor c = cursor_over(segment, err);
    while (cursor_left(&c)) {
        struct function_fact fact = decode_fact(&c);
        if (cursor_ok(&c))
            add_fact(table, fact);
    }
    return cursor_ok(&c);
}

static int compare_facts(const void *left, const void *right, void *context)
{
    (void)context;
    const struct function_fact *a = left, *b = right;
    return COMPARE_NAME_FILE_LINE(a, b);
}

// The symbol gives the size, since DWARF also describes code that the linker dropped. Only where
// one name is several functions does DWARF have to tell them apart.
static void add_rows_of_name(struct function_table *table, const struct function_fact *facts,
                             size_t count)
{
    struct function_fact symbol = {0};
    if (!facts->file.size && !facts->line) {
        symbol = *facts;
        if (count > 1)
            facts++, count--;
    }
    for (size_t i = 0; i < count; i++) {
        const struct function_fact *fact = &facts[i];
        uint64_t size = count > 1 ? fact->dwarf_size : symbol.symbol_size;
        struct function row = {.name = fact->name,
                               .file = fact->file,
                               .line = fact->line,
                               .alias = symbol.alias,
                               .size = number_max(size, fact->symbol_size)};
        array_push(&table->rows, row);
        table->code_size = number_add(table->code_size, row.alias ? 0 : row.size);
    }
}

// The facts stay as they were spelled, for snapshots; the rows have tidy paths.
static void add_rows(struct function_table *table)
{
    const struct function_fact *facts = table->facts.items;
    struct object_paths paths = {0};
    ARRAY(struct function_fact) tidy = {0};
    for (size_t at = 0; at < table->facts.count; tidy.count = 0) {
        for (const char *name = facts[at].name.data;
             at < table->facts.count && facts[at].name.data == name; at++) {
            array_push(&tidy, facts[at]);
            array_last(&tidy)->file = object_path_of(&paths, &table->strings, facts[at].file);
        }
        sort_items(tidy.items, tidy.count, sizeof *tidy.items, compare_facts, NULL);
        size_t kept = 1;
        for (size_t i = 1; i < tidy.count; i++) {
            if (compare_facts(&tidy.items[kept - 1], &tidy.items[i], NULL) == 0)
                join_facts(&tidy.items[kept - 1], &tidy.items[i]);
            else
                tidy.items[kept++] = tidy.items[i];
        }
        add_rows_of_name(table, tidy.items, kept);
    }
    array_free(&tidy);
    object_paths_free(&paths);
}

static void hash_names(void *context, size_t turn)
{
    struct function_table *table = context;
    size_t end = number_min((turn + 1) * ROWS_PER_THREAD_TURN, table->rows.count);
    for (size_t i = turn * ROWS_PER_THREAD_TURN; i < end; i++)
        table->rows.items[i].guid = hash_md5_low(table->rows.items[i].name);
}

static void finish(void *opaque, unsigned threads)
{
    struct function_table *table = opaque;
    struct function_fact *facts = table->facts.items;
    interner_free(&table->fact_ids);
    sort_items(facts, table->facts.count, sizeof *facts, compare_facts, NULL);
    add_rows(table);
    parallel_for(number_divide_up(table->rows.count, ROWS_PER_THREAD_TURN), threads, hash_names,
                 table);
    for (uint32_t i = 0; i < table->rows.count; i++)
        if (id_map_add(&table->guids, table->rows.items[i].guid) == table->first_rows.count)
            array_push(&table->first_rows, i);
}

const struct function *function_table_find_guid(const struct function_table *table, uint64_t guid)
{
    uint32_t id;
    if (!id_map_find(&table->guids, guid, &id))
        return NULL;
    return &table->rows.items[table->first_rows.items[id]];
}

const struct function *function_table_find(const struct function_table *table, struct bytes name)
{
    if (!table->rows.count)
        return NULL;
    const struct function *row = function_table_find_guid(table, hash_md5_low(name));
    return row && bytes_equal(row->name, name) ? row : NULL;
}

static size_t segment_count(const void *opaque)
{
    const struct function_table *table = opaque;
    return number_divide_up(table->facts.count, FACTS_PER_SEGMENT);
}

static void encode(const void *opaque, size_t segment, struct buffer *out)
{
    const struct function_table *table = opaque;
    size_t end = number_min((segment + 1) * FACTS_PER_SEGMENT, table->facts.count);
    for (size_t i = segment * FACTS_PER_SEGMENT; i < end; i++)
        function_fact_encode(&table->facts.items[i], out);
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
        struct function_fact fact = decode_fact(&c);
        function_fact_encode(&fact, &cut->pieces[shard_of(hash_bytes(fact.name), cut->count)]);
    }
    return cursor_ok(&c);
}

static void release(struct function_table *table)
{
    array_free(&table->rows);
    id_map_free(&table->guids);
    array_free(&table->first_rows);
    array_free(&table->facts);
    interner_free(&table->fact_ids);
    interner_free(&table->strings);
}

static void evict(void *table, const struct segment_sink *sink)
{
    struct buffer segment = {0};
    for (size_t i = 0; i < segment_count(table); i++, segment.size = 0) {
        encode(table, i, &segment);
        sink->take(sink->context, buffer_bytes(&segment));
    }
    buffer_free(&segment);
    release(table);
}

// Every unit repeats the functions of its headers. Workers remove those repeats, and the
// coordinator gets each function once: every analysis asks for them by name.
static const struct sharding sharding = {
    .weight = weight,
    .most_weight_per_byte = 4,
    .guess = guess,
    .split = split,
    .evict = evict,
};

static void *create(void)
{
    return memory_zeroed(1, sizeof(struct function_table));
}

static void destroy(void *table)
{
    release(table);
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
