// A pack is a flag for spans, and then rows. Each string, argument and message is counted back from
// the newest of its kind, and 0 is followed by a new one.
#include "coordinator/site/row_pack.h"

#include "coordinator/names/namesakes.h"
#include "coordinator/site/id_list.h"
#include "proto/base/renumbering.h"
#include "proto/base/sort.h"

enum { HAS_GLOSS = ROLE_COMBINATIONS }; // beside a string's roles

struct known_ids {
    struct renumbering numbers;
    uint32_t count;
};

struct packer {
    const struct catalog *catalog;
    struct buffer *out;
    struct known_ids strings, arguments, messages;
};

// Whether it is new.
static bool pack_reference(struct packer *packer, struct known_ids *known, uint32_t id)
{
    uint32_t *number = renumbering_at(&known->numbers, id);
    uint32_t back = *number ? known->count + 1 - *number : 0;
    if (!back)
        *number = ++known->count;
    buffer_add_uleb(packer->out, back);
    return !back;
}

static void pack_string(struct packer *packer, uint32_t id)
{
    if (!pack_reference(packer, &packer->strings, id))
        return;
    struct function_address address = catalog_address(packer->catalog, id);
    const struct bytes *gloss = catalog_gloss(packer->catalog, address.name);
    buffer_add_uleb(packer->out, packer->catalog->roles.items[id] | (gloss ? HAS_GLOSS : 0));
    buffer_add_sized(packer->out, address.name);
    buffer_add_sized(packer->out, address.home);
    if (gloss)
        buffer_add_sized(packer->out, *gloss);
}

static void pack_place(struct packer *packer, struct remark_place place)
{
    buffer_add_uleb(packer->out, (uint32_t)(catalog_file(packer->catalog, place) + 1));
    if (place.file != REMARK_NO_FILE)
        buffer_add_ulebs(packer->out, (uint64_t[]){place.line, place.column}, 2);
}

// Arguments that differ only in how a path was spelled are two in the table, and must stay so.
static uint64_t spelling_of(const struct catalog *catalog, uint32_t argument)
{
    if (!catalog->report)
        return catalog->spellings[argument];
    const struct remark_table *table = catalog->remarks;
    uint32_t file = table->as_read->arguments.items[argument].place.file;
    return file == table->arguments.items[argument].place.file ? 0 : remark_key(table, file);
}

static void pack_message(struct packer *packer, uint32_t id)
{
    if (!pack_reference(packer, &packer->messages, id))
        return;
    const struct remark_table *table = packer->catalog->remarks;
    struct remark_message message = table->messages.items[id];
    buffer_add_uleb(packer->out, message.count);
    for (size_t i = 0; i < message.count; i++) {
        if (!pack_reference(packer, &packer->arguments, message.arguments[i]))
            continue;
        const struct remark_argument *argument = &table->arguments.items[message.arguments[i]];
        pack_string(packer, argument->key);
        pack_string(packer, argument->value);
        pack_place(packer, argument->place);
        buffer_add_uleb(packer->out, spelling_of(packer->catalog, message.arguments[i]));
    }
}

static void pack_row(struct packer *packer, size_t row)
{
    const struct catalog *catalog = packer->catalog;
    const struct remark *remark = selection_at(&catalog->shown, row);
    const uint64_t numbers[] = {remark->topic, catalog->standings[row], remark->count,
                                remark_hotness_source(catalog->remarks, remark),
                                remark_hotness(catalog->remarks, remark)};
    buffer_add_ulebs(packer->out, numbers, COUNT_OF(numbers));
    pack_place(packer, remark->place);
    pack_string(packer, remark->function);
    pack_message(packer, remark->message);
}

static struct packer packer_new(const struct catalog *catalog, bool has_spans, struct buffer *out)
{
    buffer_add_byte(out, has_spans);
    return (struct packer){catalog, out,
                           .strings.numbers = renumbering_for(catalog_string_count(catalog)),
                           .arguments.numbers = renumbering_for(catalog->remarks->arguments.count),
                           .messages.numbers = renumbering_for(catalog->remarks->messages.count)};
}

static void packer_free(struct packer *packer)
{
    renumbering_free(&packer->strings.numbers);
    renumbering_free(&packer->arguments.numbers);
    renumbering_free(&packer->messages.numbers);
}

void row_pack_range(const struct catalog *catalog, size_t first, size_t end, struct buffer *out)
{
    struct packer packer = packer_new(catalog, false, out);
    for (size_t row = first; row < end; row++)
        pack_row(&packer, row);
    packer_free(&packer);
}

enum { SPAN_NUMBERS = 5 };

void row_pack_digest(const struct catalog *catalog, const struct digest *digest, struct buffer *out)
{
    struct packer packer = packer_new(catalog, true, out);
    for (size_t i = 0; i < digest->bundles.count; i++) {
        struct span span = bundle_span(catalog, &digest->bundles.items[i]);
        pack_row(&packer, digest->bundles.items[i].best);
        buffer_add_ulebs(out, (uint64_t[]){span.first, span.best, span.last, span.size, span.count},
                         SPAN_NUMBERS);
    }
    packer_free(&packer);
}

struct unpacker {
    struct unpacked_rows *rows;
    struct cursor c;
    struct id_list strings, arguments, messages; // the catalog's ids for the pack's
    struct id_list message;
};

// False if a new one follows, or the pack is damaged.
static bool unpack_reference(struct unpacker *unpacker, const struct id_list *known, uint32_t *id)
{
    size_t back = cursor_below(&unpacker->c, known->ids.count + 1);
    *id = back ? known->ids.items[known->ids.count - back] : 0;
    return back;
}

static uint32_t add_string(struct unpacked_rows *rows, struct bytes text, struct bytes home)
{
    uint32_t home_plus_one = home.size ? 1 + add_string(rows, home, BYTES("")) : 0;
    uint32_t id = id_map_add(&rows->string_keys, namesake_key(text, home));
    if (id == rows->homes.count) {
        array_push(&rows->table.strings.strings, arena_copy(&rows->table.strings.arena, text));
        array_push(&rows->homes, home_plus_one);
        array_push(&rows->catalog.roles, 0);
    }
    return id;
}

static uint32_t unpack_string(struct unpacker *unpacker)
{
    uint32_t id;
    if (unpack_reference(unpacker, &unpacker->strings, &id))
        return id;
    uint8_t roles = (uint8_t)cursor_below(&unpacker->c, 2 * (size_t)HAS_GLOSS);
    struct bytes text = cursor_sized(&unpacker->c);
    id = add_string(unpacker->rows, text, cursor_sized(&unpacker->c));
    unpacker->rows->catalog.roles.items[id] |= roles & ~HAS_GLOSS;
    if (roles & HAS_GLOSS)
        glosses_add(&unpacker->rows->catalog.glosses, text, cursor_sized(&unpacker->c));
    array_push(&unpacker->strings.ids, id);
    return id;
}

static struct remark_place unpack_place(struct unpacker *unpacker)
{
    struct remark_place place = {
        .file = (uint32_t)cursor_below(&unpacker->c, unpacker->rows->catalog.files.count + 1) - 1};
    if (place.file != REMARK_NO_FILE) {
        place.line = cursor_uleb32(&unpacker->c);
        place.column = cursor_uleb32(&unpacker->c);
    }
    return place;
}

static uint32_t unpack_argument(struct unpacker *unpacker)
{
    struct unpacked_rows *rows = unpacker->rows;
    uint32_t id;
    if (unpack_reference(unpacker, &unpacker->arguments, &id))
        return id;
    struct remark_argument argument = {.key = unpack_string(unpacker)};
    argument.value = unpack_string(unpacker);
    argument.place = unpack_place(unpacker);
    uint64_t spelling = cursor_uleb(&unpacker->c);
    id = id_map_add(&rows->argument_keys,
                    hash_mix(hash_bytes(REMARK_RECORD_BYTES(&argument)), spelling));
    if (id == rows->spellings.count) {
        array_push(&rows->table.arguments, argument);
        array_push(&rows->spellings, spelling);
    }
    array_push(&unpacker->arguments.ids, id);
    return id;
}

static uint32_t unpack_message(struct unpacker *unpacker)
{
    struct unpacked_rows *rows = unpacker->rows;
    uint32_t id;
    if (unpack_reference(unpacker, &unpacker->messages, &id))
        return id;
    size_t count = cursor_count(&unpacker->c, 1);
    uint32_t *arguments = array_reserve(&unpacker->message.ids, count);
    for (size_t i = 0; i < count; i++)
        arguments[i] = unpack_argument(unpacker);
    id = interner_add(&rows->messages,
                      remark_message_bytes((struct remark_message){arguments, count}));
    if (id == rows->table.messages.count)
        array_push(&rows->table.messages, remark_message_of(interner_get(&rows->messages, id)));
    array_push(&unpacker->messages.ids, id);
    return id;
}

static void unpack_row(struct unpacker *unpacker, bool has_span)
{
    struct unpacked_rows *rows = unpacker->rows;
    struct cursor *c = &unpacker->c;
    struct remark row = {.topic = (uint32_t)cursor_below(c, rows->catalog.topics->topics.count)};
    uint8_t standing = (uint8_t)cursor_below(c, STANDING_COMBINATIONS);
    row.count = cursor_uleb32(c);
    row.hotness_source = (enum hotness_source)cursor_below(c, HOTNESS_ESTIMATED + 1);
    row.hotness = cursor_uleb(c);
    row.place = unpack_place(unpacker);
    row.function = unpack_string(unpacker);
    row.message = unpack_message(unpacker);
    uint64_t n[SPAN_NUMBERS];
    cursor_ulebs(c, n, has_span ? SPAN_NUMBERS : 0);
    if (has_span)
        array_push(&rows->spans, (struct span){n[0], n[1], n[2], n[3], n[4]});
    array_push(&rows->table.rows, row);
    array_push(&rows->standings, standing);
}

static void unpack(struct unpacked_rows *rows, struct cursor c)
{
    struct unpacker unpacker = {rows, .c = c};
    for (bool has_spans = cursor_below(&unpacker.c, 2); cursor_left(&unpacker.c);)
        unpack_row(&unpacker, has_spans);
    if (rows->spans.count && rows->spans.count != rows->standings.count)
        cursor_fail(&unpacker.c, "rows and bundles are mixed");
    array_free(&unpacker.strings.ids);
    array_free(&unpacker.arguments.ids);
    array_free(&unpacker.messages.ids);
    array_free(&unpacker.message.ids);
}

static void reorder(void *items, size_t item_size, size_t count, const struct sort_entry *order)
{
    char *copy = memory_copy(items, count, item_size);
    for (size_t i = 0; i < count; i++)
        memcpy((char *)items + i * item_size, copy + order[i].id * item_size, item_size);
    free(copy);
}

static void order_by_place(struct unpacked_rows *rows)
{
    struct remark *all = rows->table.rows.items;
    size_t count = rows->table.rows.count;
    struct sort_entry *order = sort_entries_new(count);
    SORT_BY(order, count, id, sort_pair(all[id].place.line, all[id].place.column));
    SORT_BY(order, count, id, all[id].place.file);
    reorder(all, sizeof *all, count, order);
    reorder(rows->standings.items, sizeof *rows->standings.items, count, order);
    reorder(rows->spans.items, sizeof *rows->spans.items, rows->spans.count, order);
    free(order);
}

void rows_unpack(struct unpacked_rows *rows, const struct catalog *whole,
                 const struct parcels *parcels, enum port port, const struct depot *depot)
{
    *rows = (struct unpacked_rows){
        .catalog = {.topics = whole->topics,
                    .remarks = &rows->table,
                    .totals = whole->totals,
                    .has_hotness = whole->has_hotness,
                    .indexed = true,
                    .paths = whole->paths,
                    .files = whole->files},
    };
    struct buffer content = {0};
    for (size_t i = 0; i < parcels->all.count && depot_ok(depot); i++)
        if (parcels->all.items[i].port == port)
            unpack(rows,
                   cursor_over(depot->load(depot, &parcels->all.items[i], &content), depot->err));
    buffer_free(&content);
    if (!depot_ok(depot))
        rows->table.rows.count = rows->spans.count = 0;
    id_map_free(&rows->string_keys);
    id_map_free(&rows->argument_keys);
    hash_index_free(&rows->messages.index);
    order_by_place(rows);
    rows->catalog.shown = selection_of_all(&rows->table);
    rows->catalog.standings = rows->standings.items;
    rows->catalog.spans = rows->spans.items;
    rows->catalog.homes = rows->homes.items;
    rows->catalog.spellings = rows->spellings.items;
}

void unpacked_rows_free(struct unpacked_rows *rows)
{
    array_free(&rows->catalog.roles);
    glosses_free(&rows->catalog.glosses);
    array_free(&rows->catalog.slice_starts);
    interner_free(&rows->table.strings);
    array_free(&rows->table.arguments);
    array_free(&rows->table.messages);
    array_free(&rows->table.rows);
    array_free(&rows->standings);
    array_free(&rows->spans);
    array_free(&rows->homes);
    array_free(&rows->spellings);
    interner_free(&rows->messages);
}
