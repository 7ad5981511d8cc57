#include "coordinator/merge/board.h"

#include "coordinator/merge/notes.h"
#include "proto/base/id_map.h"
#include "proto/base/number.h"

struct board {
    const struct depot *depot;
    size_t meetings, meetings_held; // those that the caller has passed, and that there have been
    struct buffer *buckets;         // of notes, by key
    size_t bucket_count;
    struct id_map answer_keys;
    ARRAY(struct bytes) answers; // by id in `answer_keys`: what follows the key
    ARRAY(struct buffer) loaded; // what those and the news point into

    // A partition's.
    const struct reduction *task;

    // The coordinator's.
    const struct reduce_farm *farm;
    size_t count;
    struct reduce_order *partitions; // what each keeps from task to task
    struct reduce_order *last;       // its latest task
    bool keeps_last;                 // since those tasks' files hold some of what is kept
    size_t *first_answers;           // by partition: where the last meeting's begin in its inputs
    struct parcels notes;            // its own for the next meeting, but for those in the buckets
    uint64_t unstored;               // bytes of those
    struct parcels news;
    struct parcels answer_files; // a parcel from each
};

static struct bytes load_for_good(struct board *board, const struct parcel *parcel)
{
    array_push(&board->loaded, (struct buffer){0});
    return board->depot->load(board->depot, parcel, array_last(&board->loaded));
}

static void take_answers(struct board *board, const struct parcel *parcel)
{
    struct bytes content = load_for_good(board, parcel);
    for (struct cursor c = cursor_over(content, board->depot->err); cursor_left(&c);) {
        uint64_t key = cursor_uint(&c, sizeof key);
        size_t start = c.pos;
        cursor_uleb(&c);
        cursor_uleb(&c);
        cursor_sized(&c);
        if (id_map_add(&board->answer_keys, key) == board->answers.count)
            array_push(&board->answers, (struct bytes){content.data + start, c.pos - start});
    }
}

static struct board *board_new(const struct depot *depot, size_t bucket_count)
{
    struct board *board = memory_alloc(1, sizeof *board);
    *board = (struct board){depot, .buckets = memory_zeroed(bucket_count, sizeof *board->buckets),
                            .bucket_count = bucket_count};
    return board;
}

struct board *board_open(const struct reduce_farm *farm, struct reduce_order *partitions,
                         size_t count, size_t buckets)
{
    struct board *board =
        board_new(farm->depot, number_round_down(number_min(buckets, BOARD_MOST_BUCKETS)));
    board->farm = farm;
    board->partitions = partitions;
    board->last = memory_zeroed(count, sizeof *board->last);
    board->first_answers = memory_zeroed(count, sizeof *board->first_answers);
    board->count = count;
    return board;
}

struct board *board_join(struct reduction *task)
{
    struct board *board =
        board_new(&task->depot, 1 + cursor_below(&task->terms, BOARD_MOST_BUCKETS));
    board->task = task;
    board->meetings_held = cursor_uleb(&task->terms);
    for (size_t i = 0; i < task->inputs.all.count; i++)
        if (task->inputs.all.items[i].port == PORT_ANSWERS)
            take_answers(board, &task->inputs.all.items[i]);
    return board;
}

void board_close(struct board *board)
{
    if (!board)
        return;
    for (size_t i = 0; i < board->bucket_count; i++)
        buffer_free(&board->buckets[i]);
    for (size_t i = 0; i < board->loaded.count; i++)
        buffer_free(&board->loaded.items[i]);
    free(board->buckets);
    array_free(&board->loaded);
    id_map_free(&board->answer_keys);
    array_free(&board->answers);
    reduce_orders_free(board->partitions, board->count);
    reduce_orders_free(board->last, board->count);
    free(board->first_answers);
    array_free(&board->notes.all);
    array_free(&board->news.all);
    array_free(&board->answer_files.all);
    free(board);
}

bool board_is_partitions(const struct board *board)
{
    return board && board->task;
}

bool board_listens(const struct board *board)
{
    return board && board->meetings == board->meetings_held;
}

static void run_partitions(struct board *board)
{
    if (!board->keeps_last)
        reduce_orders_drop(board->farm, board->last, board->count);
    reduce_orders_free(board->last, board->count);
    board->last = memory_zeroed(board->count, sizeof *board->last);
    for (size_t i = 0; i < board->count; i++) {
        struct reduce_order *order = &board->last[i], *kept = &board->partitions[i];
        buffer_add_uleb(&order->terms, board->bucket_count - 1);
        buffer_add_uleb(&order->terms, board->meetings);
        buffer_add(&order->terms, buffer_bytes(&kept->terms));
        array_append(&order->inputs.all, kept->inputs.all.items, kept->inputs.all.count);
        array_append(&order->inputs.all, board->news.all.items, board->news.all.count);
    }
    board->farm->run(board->farm, board->meetings ? "analyse" : "merge", board->last, board->count);
}

// An image replaces the pieces, and a conclusion the last answers.
static void take_what_stays(struct board *board, size_t partition)
{
    struct parcels *kept = &board->partitions[partition].inputs;
    const struct parcels *outputs = &board->last[partition].outputs;
    if (!board->meetings)
        board->farm->drop(board->farm, kept);
    for (size_t i = 0; i < outputs->all.count; i++) {
        enum port port = outputs->all.items[i].port;
        if (port != PORT_IMAGE && port != PORT_CONCLUSION)
            continue;
        kept->all.count = number_min(board->first_answers[partition], kept->all.count);
        array_push(&kept->all, outputs->all.items[i]);
        board->keeps_last = true;
    }
    board->first_answers[partition] = kept->all.count;
}

// The coordinator is the member after the last partition.
static void combine_notes(struct board *board, const struct parcels *own)
{
    struct reduce_order *orders = memory_zeroed(board->bucket_count, sizeof *orders);
    for (size_t i = 0; i <= board->count; i++)
        reduce_route_from(i < board->count ? &board->last[i].outputs : own, (uint32_t)i, PORT_NOTES,
                          orders, board->bucket_count);
    size_t count = 0;
    for (size_t i = 0; i < board->bucket_count; i++)
        if (orders[i].inputs.all.count)
            orders[count++] = orders[i];
    board->farm->run(board->farm, "combine", orders, count);
    for (size_t i = 0; i < count; i++) {
        array_append(&board->answer_files.all, orders[i].outputs.all.items,
                     orders[i].outputs.all.count > 0);
        for (size_t at = 0; at < orders[i].outputs.all.count; at++) {
            const struct parcel *answers = &orders[i].outputs.all.items[at];
            if (answers->key == board->count)
                take_answers(board, answers);
        }
    }
    reduce_route(orders, count, PORT_ANSWERS, board->partitions, board->count);
    reduce_orders_free(orders, count);
}

static void store_notes(struct board *board)
{
    depot_store_each(board->depot, PORT_NOTES, board->buckets, board->bucket_count, &board->notes);
    board->unstored = 0;
}

bool board_meet(struct board *board)
{
    if (!board)
        return true;
    if (!board_listens(board)) {
        board->meetings++;
        return depot_ok(board->depot);
    }
    store_notes(board);
    if (board->farm) {
        run_partitions(board);
        board->keeps_last = false;
        for (size_t i = 0; i < board->count; i++)
            take_what_stays(board, i);
        combine_notes(board, &board->notes);
        board->meetings_held = ++board->meetings;
    }
    array_free(&board->notes.all);
    return board->farm && depot_ok(board->depot);
}

// NULL if nobody listens.
static struct buffer *begin_note(struct board *board, uint64_t key, enum verb verb)
{
    if (!board_listens(board))
        return NULL;
    if (board->farm && board->unstored > board->depot->room)
        store_notes(board);
    board->unstored += 2 * sizeof key;
    struct buffer *bucket = &board->buckets[bucket_of_key(key, board->bucket_count)];
    buffer_add_little_endian(bucket, key, sizeof key);
    buffer_add_byte(bucket, verb);
    return bucket;
}

void board_add(struct board *board, uint64_t key, uint64_t amount)
{
    struct buffer *note = amount ? begin_note(board, key, VERB_ADD) : NULL;
    if (note)
        buffer_add_uleb(note, amount);
}

void board_tell(struct board *board, uint64_t key, struct bytes value)
{
    struct buffer *note = begin_note(board, key, VERB_TELL);
    if (!note)
        return;
    buffer_add_sized(note, value);
    board->unstored += value.size;
}

void board_ask(struct board *board, uint64_t key)
{
    begin_note(board, key, VERB_ASK);
}

void board_ask_if_any(struct board *board, uint64_t key)
{
    begin_note(board, key, VERB_ASK_IF_ANY);
}

void board_ask_for_two(struct board *board, uint64_t key)
{
    begin_note(board, key, VERB_ASK_FOR_TWO);
}

struct answer board_answer(const struct board *board, uint64_t key)
{
    uint32_t id;
    if (!board || !id_map_find(&board->answer_keys, key, &id))
        return (struct answer){0};
    struct cursor c = cursor_over(board->answers.items[id], board->depot->err);
    struct answer answer = {.sum = cursor_uleb(&c)};
    answer.count = cursor_count(&c, 1);
    answer.values = cursor_slice(&c, cursor_uleb(&c));
    return answer;
}

void board_conclude(struct board *board, struct bytes conclusion)
{
    board_send(board, PORT_CONCLUSION, conclusion);
}

struct cursor board_conclusion(struct board *board)
{
    return board_is_partitions(board)
               ? cursor_over(board_announce(board, PORT_CONCLUSION, BYTES("")), board->depot->err)
               : (struct cursor){0};
}

void board_add_all(struct board *board, enum note note, const uint64_t *numbers, size_t count)
{
    for (size_t i = 0; board_listens(board) && i < count; i++) {
        board_add(board, note_key(note, i), numbers[i]);
        begin_note(board, note_key(note, i), board->farm ? VERB_ASK : VERB_ASK_IF_ANY);
    }
}

void board_take_all(const struct board *board, enum note note, uint64_t *numbers, size_t count)
{
    for (size_t i = 0; board && i < count; i++)
        numbers[i] = board_answer(board, note_key(note, i)).sum;
}

struct bytes board_announce(struct board *board, enum port news, struct bytes content)
{
    if (board && board->farm)
        array_push(&board->news.all, board->depot->store(board->depot, news, 0, content));
    if (!board_is_partitions(board))
        return content;
    array_push(&board->loaded, (struct buffer){0});
    struct cursor c = reduction_open(board->task, news, array_last(&board->loaded));
    return cursor_bytes(&c, cursor_left(&c));
}

uint64_t board_announce_number(struct board *board, enum port news, uint64_t number)
{
    if (!board)
        return number;
    struct buffer own = {0};
    buffer_add_uleb(&own, number);
    struct cursor c =
        cursor_over(board_announce(board, news, buffer_bytes(&own)), board->depot->err);
    number = cursor_uleb(&c);
    buffer_free(&own);
    return number;
}

void board_send(struct board *board, enum port letter, struct bytes content)
{
    if (board_is_partitions(board) && board_listens(board))
        board->depot->store(board->depot, letter, 0, content);
}

struct letters board_letters(struct board *board, enum port letter, struct buffer own)
{
    return (struct letters){.board = board, .port = letter, .content = own};
}

static const struct parcel *find_letter(struct letters *letters)
{
    while (letters->board && letters->partition < letters->board->count) {
        const struct parcels *outputs = &letters->board->last[letters->partition++].outputs;
        for (size_t i = 0; i < outputs->all.count; i++)
            if (outputs->all.items[i].port == letters->port)
                return &outputs->all.items[i];
    }
    return NULL;
}

bool letters_next(struct letters *letters)
{
    if (!letters->number++) {
        letters->c = cursor_over(buffer_bytes(&letters->content), &letters->own_error);
        return true;
    }
    const struct parcel *parcel = find_letter(letters);
    if (!parcel) {
        buffer_free(&letters->content);
        return false;
    }
    const struct depot *depot = letters->board->depot;
    letters->c = cursor_over(depot->load(depot, parcel, &letters->content), depot->err);
    return true;
}

struct parcel board_reply(const struct letters *letters, enum port port, struct bytes content)
{
    struct board *board = letters->board;
    struct parcel reply = board->depot->store(board->depot, port, 0, content);
    array_push(&board->partitions[letters->partition - 1].inputs.all, reply);
    return reply;
}

const struct reduce_farm *board_farm(const struct board *board)
{
    return board->farm;
}

const struct parcels *board_news(const struct board *board)
{
    return &board->news;
}

void board_drop_partitions(struct board *board)
{
    for (size_t i = 0; i < board->count; i++) {
        struct parcels image = parcels_at(&board->partitions[i].inputs, PORT_IMAGE);
        board->farm->drop(board->farm, &image);
        array_free(&image.all);
    }
    board->farm->drop(board->farm, &board->answer_files);
}

void board_drop_letters(struct board *board)
{
    if (board)
        reduce_orders_drop(board->farm, board->last, board->count);
}

size_t board_bucket_count(const struct board *board)
{
    return board->bucket_count;
}

const struct depot *board_depot(const struct board *board)
{
    return board->depot;
}

const struct reduce_order *board_last_orders(const struct board *board, size_t *count)
{
    *count = board->count;
    return board->last;
}
