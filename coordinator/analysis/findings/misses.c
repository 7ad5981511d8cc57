#include "coordinator/analysis/findings/misses.h"

#include "coordinator/names/namesakes.h"
#include "coordinator/names/same_function.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

#include <inttypes.h>

void misses_sort(struct triage *triage)
{
    size_t count = triage->misses.count;
    struct miss *unsorted = memory_copy(triage->misses.items, count, sizeof *unsorted);
    struct sort_entry *order = sort_entries_new(count);
    SORT_BY(order, count, id, unsorted[id].row);
    for (size_t i = 0; i < count; i++)
        triage->misses.items[i] = unsorted[order[i].id];
    free(order);
    free(unsorted);
}

static struct bytes path_of(const struct remark_table *table, struct remark_place place)
{
    return place.file == REMARK_NO_FILE ? BYTES("") : remark_string(table, place.file);
}

static uint64_t site_of(const struct triage *triage, const struct miss *miss)
{
    const struct remark *remark = &triage->table->rows.items[miss->row];
    if (cause_is_load(miss->cause) && miss->place.line)
        return remark_place_key(triage->table, miss->place);
    uint64_t key = hash_mix(remark_place_key(triage->table, remark->place), miss->callee.key);
    // A line of a library's header is a site of its own in each function that it was inlined into.
    bool own_line = remark->place.line && ownership_owns_place(triage->ownership, remark->place);
    return own_line ? key : hash_mix(key, triage_source_key(triage, remark->function));
}

// A recording counts a function's clones together.
static uint64_t host_of(const struct triage *triage, const struct miss *miss)
{
    uint32_t function = triage->table->rows.items[miss->row].function;
    const struct remark_namesake *namesake = namesake_of(triage->table, function);
    return namesake_key(function_stem(remark_string(triage->table, function)),
                        namesake ? remark_string(triage->table, namesake->file) : BYTES(""));
}

// A miss adds nothing to a finding if an earlier one differs only in being as weighty or more.
// One line of a header may be missed in millions of functions, and one task ranks them all.
void misses_drop_outweighed(struct triage *triage)
{
    struct miss *misses = triage->misses.items;
    const struct remark *rows = triage->table->rows.items;
    struct id_map kinds = {0};
    ARRAY(struct miss) leaders = {0}; // by id in `kinds`
    size_t kept = 0;
    for (size_t i = 0; i < triage->misses.count; i++) {
        struct miss miss = misses[i];
        if (kept && !place_equal(rows[misses[kept - 1].row].place, rows[miss.row].place)) {
            id_map_reset(&kinds);
            leaders.count = 0;
        }
        const uint64_t kind[] = {site_of(triage, &miss), miss.subject, miss.cause,
                                 miss.compiles_missed > 0,
                                 miss.adds_up && miss.hotness ? host_of(triage, &miss) : 0};
        uint32_t id =
            id_map_add(&kinds, hash_bytes((struct bytes){(const char *)kind, sizeof kind}));
        if (id >= leaders.count)
            array_push(&leaders, miss);
        else if (miss.hotness <= leaders.items[id].hotness &&
                 miss.estimate <= leaders.items[id].estimate)
            continue;
        else if (miss.hotness >= leaders.items[id].hotness)
            leaders.items[id] = miss;
        misses[kept++] = miss;
    }
    triage->misses.count = kept;
    id_map_free(&kinds);
    array_free(&leaders);
}

enum { SAME_FILE, NEXT_FILE, NO_FILE, FILE_STEP_COUNT };
enum { LISTED_NUMBERS = 10 };

// As board_letters counts them.
enum { OWN_LETTER = 1, FIRST_PARTITIONS_LETTER };

// The caller frees the array of buckets, too.
static struct buffer *encode_misses(const struct triage *triage, size_t count)
{
    struct buffer *buckets = memory_zeroed(count, sizeof *buckets);
    uint32_t *files = memory_alloc(count, sizeof *files); // the last in each
    for (size_t i = 0; i < count; i++)
        files[i] = REMARK_NO_FILE;
    for (size_t i = 0; i < triage->misses.count; i++) {
        const struct miss *miss = &triage->misses.items[i];
        struct remark_place place = triage->table->rows.items[miss->row].place;
        uint64_t site = site_of(triage, miss);
        size_t bucket = bucket_of_key(site, count);
        struct buffer *out = &buckets[bucket];
        unsigned step = place.file == files[bucket]    ? SAME_FILE
                        : place.file == REMARK_NO_FILE ? NO_FILE
                                                       : NEXT_FILE;
        buffer_add_uleb(out, step);
        if (step == NEXT_FILE)
            buffer_add_sized(out, path_of(triage->table, place));
        files[bucket] = place.file;
        buffer_add_uleb(out, miss->cause);
        buffer_add_ulebs(out,
                         (uint64_t[]){miss->subject, site, miss->hotness, miss->estimate,
                                      miss->adds_up ? host_of(triage, miss) : 0, miss->vague,
                                      miss->compiles_missed > 0, place.line, place.column, i},
                         LISTED_NUMBERS);
    }
    free(files);
    return buckets;
}

static void decode_misses(struct cursor *c, uint32_t letter, struct miss_list *list)
{
    for (uint32_t file = REMARK_NO_FILE; cursor_left(c);) {
        uint64_t step = cursor_below(c, FILE_STEP_COUNT), n[LISTED_NUMBERS];
        if (step != SAME_FILE)
            file = step == NO_FILE ? REMARK_NO_FILE : interner_add(&list->paths, cursor_sized(c));
        enum cause_id cause = (enum cause_id)cursor_below(c, CAUSE_COUNT);
        cursor_ulebs(c, n, LISTED_NUMBERS);
        struct miss_position at = {{file, (uint32_t)n[7], (uint32_t)n[8]},
                                   {letter, (uint32_t)n[9]}};
        array_push(&list->all,
                   (struct listed_miss){n[0], n[1], n[2], n[3], n[4], n[5], n[6], cause, at});
    }
}

int miss_position_compare(const struct miss_position *a, const struct miss_position *b,
                          const struct interner *paths)
{
    uint32_t here = a->place.file, there = b->place.file;
    if (here != there)
        return here == REMARK_NO_FILE || there == REMARK_NO_FILE
                   ? number_compare(here, there)
                   : bytes_compare(interner_get(paths, here), interner_get(paths, there));
    int order = number_compare(sort_pair(a->place.line, a->place.column),
                               sort_pair(b->place.line, b->place.column));
    return order ? order
                 : number_compare(sort_pair(a->number.letter, a->number.index),
                                  sort_pair(b->number.letter, b->number.index));
}

struct miss_list misses_list(const struct triage *triage)
{
    struct miss_list list = {0};
    struct buffer *encoded = encode_misses(triage, 1);
    struct cursor c = cursor_over(buffer_bytes(encoded), &(struct error){0});
    decode_misses(&c, OWN_LETTER, &list);
    buffer_free(encoded);
    free(encoded);
    return list;
}

struct reduce_order *misses_route(const struct board *board)
{
    size_t count, buckets = board_bucket_count(board);
    const struct reduce_order *partitions = board_last_orders(board, &count);
    struct reduce_order *orders = memory_zeroed(buckets, sizeof *orders);
    for (uint32_t i = 0; i < count; i++)
        reduce_route_from(&partitions[i].outputs, FIRST_PARTITIONS_LETTER + i, LETTER_MISSES,
                          orders, buckets);
    return orders;
}

static int compare_listed(const void *a, const void *b, void *paths)
{
    return miss_position_compare(&((const struct listed_miss *)a)->at,
                                 &((const struct listed_miss *)b)->at, paths);
}

struct miss_list misses_receive(const struct reduction *task)
{
    const struct depot *depot = &task->depot;
    struct miss_list list = {0};
    struct buffer content = {0};
    for (size_t i = 0; i < task->inputs.all.count; i++) {
        const struct parcel *parcel = &task->inputs.all.items[i];
        struct cursor c = cursor_over(depot->load(depot, parcel, &content), depot->err);
        decode_misses(&c, parcel->key, &list);
    }
    buffer_free(&content);
    sort_items(list.all.items, list.all.count, sizeof *list.all.items, compare_listed, &list.paths);
    return list;
}

static uint64_t sum_arguments(const struct triage *triage, const struct remark *remark,
                              const char *key, const char *other_key)
{
    const char *keys[] = {key, other_key};
    uint64_t sum = 0, value;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const struct remark_argument *argument =
            remark_find_argument(triage->table, remark, triage_string(triage, keys[i]));
        if (argument && bytes_to_uint(remark_string(triage->table, argument->value), &value))
            sum = number_add(sum, value);
    }
    return sum;
}

// The topic and the spills, each followed by a NUL, and empty unless the cause's title has them.
static void add_title_words(const struct triage *triage, const struct miss *miss,
                            struct buffer *out)
{
    const struct remark_table *table = triage->table;
    const struct remark *reason = &table->rows.items[miss->reason];
    const struct remark_topic *topic = remark_topic_of(table, reason);
    if (cause_of(miss->cause)->grouping == GROUP_BY_TOPIC)
        buffer_printf(out, "%s/%s", remark_string(table, topic->pass).data,
                      remark_string(table, topic->name).data);
    buffer_add_byte(out, '\0');
    if (miss->cause == CAUSE_SPILLS) {
        uint64_t spills = sum_arguments(triage, reason, "NumSpills", "NumFoldedSpills");
        uint64_t reloads = sum_arguments(triage, reason, "NumReloads", "NumFoldedReloads");
        buffer_printf(out, "%" PRIu64 " spill%s and %" PRIu64 " reload%s%s", spills,
                      spills == 1 ? "" : "s", reloads, reloads == 1 ? "" : "s",
                      triage_rule(triage, miss->reason)->role == ROLE_LOOP_SPILLS ? " in one loop"
                                                                                  : "");
    }
    buffer_add_byte(out, '\0');
}

// A run of quotes. Each is sized, and counts its texts in a list that comes first.
struct quoting {
    const struct triage *triage;
    struct id_map known; // texts, by address
    struct buffer texts, quotes, quote;
};

static void add_text(struct quoting *work, struct bytes text)
{
    size_t known = work->known.keys.count;
    uint32_t id = id_map_add(&work->known, text.size ? (uintptr_t)text.data : 0);
    if (id == known)
        buffer_add_sized(&work->texts, text);
    buffer_add_uleb(&work->quote, id);
}

static void add_line(struct quoting *work, struct remark_place place)
{
    add_text(work, path_of(work->triage->table, place));
    buffer_add_uleb(&work->quote, place.line);
}

static void add_quote(struct quoting *work, const struct miss *miss)
{
    const struct remark_table *table = work->triage->table;
    const struct remark *remark = &table->rows.items[miss->row];
    const struct remark *reason = &table->rows.items[miss->reason];
    struct remark_place place = miss->place;
    bool elsewhere = reason->place.line &&
                     (reason->place.file != place.file || reason->place.line != place.line);
    work->quote.size = 0;
    add_title_words(work->triage, miss, &work->quote);
    add_text(work, miss->callee.name);
    add_text(work, miss->holder.name);
    add_line(work, place);
    buffer_add_uleb(&work->quote, place.column);
    add_line(work, elsewhere ? reason->place : REMARK_NOWHERE);
    buffer_add_uleb(&work->quote, miss->compiles_missed);
    buffer_add_uleb(&work->quote,
                    miss->compiles_missed ? triage_compiles(work->triage, remark->function) : 0);
    struct remark_message message = table->messages.items[reason->message];
    buffer_add_uleb(&work->quote, message.count);
    for (size_t i = 0; i < message.count; i++) {
        const struct remark_argument *argument = &table->arguments.items[message.arguments[i]];
        add_text(work, remark_string(table, argument->key));
        add_text(work, remark_string(table, argument->value));
        add_line(work, argument->place);
    }
    buffer_add_sized(&work->quotes, buffer_bytes(&work->quote));
}

// With a quote for each of the misses that is wanted, or for all; the others' are empty.
static struct buffer encode_quotes(const struct triage *triage, const bool *wanted)
{
    struct quoting work = {.triage = triage};
    for (size_t i = 0; i < triage->misses.count; i++) {
        if (!wanted || wanted[i])
            add_quote(&work, &triage->misses.items[i]);
        else
            buffer_add_uleb(&work.quotes, 0);
    }
    struct buffer letter = {0};
    buffer_add_uleb(&letter, work.known.keys.count);
    buffer_add(&letter, buffer_bytes(&work.texts));
    buffer_add(&letter, buffer_bytes(&work.quotes));
    id_map_free(&work.known);
    buffer_free(&work.texts);
    buffer_free(&work.quotes);
    buffer_free(&work.quote);
    return letter;
}

void misses_send(const struct triage *triage)
{
    size_t count = board_bucket_count(triage->board);
    struct buffer *buckets = encode_misses(triage, count), quotes = encode_quotes(triage, NULL);
    depot_store_each(board_depot(triage->board), LETTER_MISSES, buckets, count, NULL);
    board_send(triage->board, LETTER_QUOTES, buffer_bytes(&quotes));
    free(buckets);
    buffer_free(&quotes);
}

struct quote_reader {
    ARRAY(struct bytes) texts;
    struct cursor c; // over one quote
    struct arena *arena;
};

static struct bytes keep_text(struct quote_reader *reader)
{
    size_t id = cursor_below(&reader->c, reader->texts.count);
    return cursor_ok(&reader->c) ? arena_copy(reader->arena, reader->texts.items[id]) : BYTES("");
}

static struct miss_text read_quote(struct quote_reader *reader)
{
    struct cursor *c = &reader->c;
    struct quote *quote = arena_alloc(reader->arena, 1, sizeof *quote);
    struct miss_text text = {.place.reason = quote,
                             .topic = arena_copy(reader->arena, cursor_string(c))};
    text.spills = arena_copy(reader->arena, cursor_string(c));
    text.callee = keep_text(reader);
    text.place.function = keep_text(reader);
    text.place.file = keep_text(reader);
    text.place.line = cursor_uleb32(c);
    text.place.column = cursor_uleb32(c);
    quote->file = keep_text(reader);
    quote->line = cursor_uleb32(c);
    quote->compiles_missed = cursor_uleb32(c);
    quote->compiles = cursor_uleb32(c);
    quote->count = cursor_count(c, 4);
    quote->arguments = arena_alloc(reader->arena, quote->count, sizeof *quote->arguments);
    for (struct quoted_argument *at = quote->arguments; at < quote->arguments + quote->count;
         at++) {
        at->key = keep_text(reader);
        at->value = keep_text(reader);
        at->file = keep_text(reader);
        at->line = cursor_uleb32(c);
    }
    return text;
}

void misses_quote(const struct triage *triage, const struct miss_number *misses, size_t count,
                  struct miss_text *texts, struct arena *arena)
{
    struct sort_entry *order = sort_entries_new(count);
    SORT_BY(order, count, id, sort_pair(misses[id].letter, misses[id].index));
    bool *own = memory_zeroed(triage->misses.count, sizeof *own);
    for (size_t i = 0; i < count; i++)
        if (misses[i].letter == OWN_LETTER && misses[i].index < triage->misses.count)
            own[misses[i].index] = true;
    struct error none = {0};
    struct quote_reader reader = {.c = cursor_over(BYTES(""), &none), .arena = arena};
    size_t at = 0;
    for (struct letters letters =
             board_letters(triage->board, LETTER_QUOTES, encode_quotes(triage, own));
         letters_next(&letters); reader.texts.count = 0) {
        for (size_t left = cursor_count(&letters.c, 1); left; left--)
            array_push(&reader.texts, cursor_sized(&letters.c));
        for (uint64_t next = 0; at < count && order[at].key >> 32 == letters.number; at++) {
            for (; next <= (uint32_t)order[at].key && cursor_ok(&letters.c); next++)
                reader.c = cursor_slice(&letters.c, cursor_uleb(&letters.c));
            texts[order[at].id] = read_quote(&reader);
        }
    }
    array_free(&reader.texts);
    free(own);
    free(order);
}
