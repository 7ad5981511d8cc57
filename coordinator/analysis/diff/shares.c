#include "coordinator/analysis/diff/shares.h"

#include "coordinator/analysis/diff/deal.h"
#include "coordinator/merge/blocks.h"
#include "coordinator/merge/memory_depot.h"
#include "coordinator/merge/spread.h"
#include "proto/base/parallel.h"

struct window {
    struct parcels pieces;
    bool emitted[SIDE_COUNT];
};

struct shares {
    const struct depot *depot;
    unsigned grain;
    ARRAY(struct window) windows;

    // If the builds are held whole.
    struct share whole;
    struct memory_depot memory;
    struct depot in_memory;
    struct parcels calls;

    // Otherwise.
    const struct reduce_farm *farm;
    size_t count;
    struct reduce_order *kept; // by share: all that its tasks may need
    struct parcels made;       // in files that go with the shares
};

struct listing_calls {
    const struct share *share;
    struct buffer calls[SIDE_COUNT];
};

static void list_calls(void *context, size_t side)
{
    struct listing_calls *work = context;
    calls_encode(work->share->sides[side].table, &work->calls[side]);
}

static void open_whole(struct shares *shares, const struct build *builds, unsigned threads)
{
    shares->in_memory = memory_depot_open(&shares->memory);
    shares->depot = &shares->in_memory;
    shares->whole = (struct share){{{.table = builds[OLD].dataset->tables[TABLE_REMARKS]},
                                    {.table = builds[NEW].dataset->tables[TABLE_REMARKS]}},
                                   &shares->calls,
                                   shares->depot,
                                   threads,
                                   shares->grain,
                                   .is_whole = true};
    share_open(&shares->whole);
    struct listing_calls work = {.share = &shares->whole};
    parallel_for(SIDE_COUNT, threads, list_calls, &work);
    depot_store_each(shares->depot, PORT_CALLEES, work.calls, SIDE_COUNT, &shares->calls);
}

static void deal_side(struct shares *shares, const struct build *build, enum side side)
{
    const struct reduce_farm *farm = shares->farm;
    size_t count;
    struct reduce_order *orders = spread_batch(build->remarks, NULL, farm, &count);
    for (size_t i = 0; i < count; i++)
        array_push(&orders[i].inputs.all, build->plan->starts);
    farm->run(farm, "share", orders, count);
    for (size_t i = 0; i < count; i++) {
        reduce_route_from(&orders[i].outputs, side, PORT_PIECES, shares->kept, shares->count);
        reduce_route_from(&orders[i].outputs, side, PORT_CALLEES, shares->kept, shares->count);
    }
    parcels_add_outputs(&shares->made, orders, count);
    reduce_orders_free(orders, count);
}

struct shares *shares_open(const struct build builds[SIDE_COUNT], unsigned threads)
{
    struct shares *shares = memory_zeroed(1, sizeof *shares);
    const struct share_plan *plan = builds[NEW].plan;
    shares->grain = grain_of_run();
    if (!share_plan_cuts(plan)) {
        open_whole(shares, builds, threads);
        return shares;
    }
    shares->farm = plan->farm;
    shares->depot = plan->farm->depot;
    shares->count = plan->count;
    shares->kept = memory_zeroed(shares->count, sizeof *shares->kept);
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        deal_side(shares, &builds[side], side);
    return shares;
}

void shares_close(struct shares *shares)
{
    if (shares->farm)
        shares->farm->drop(shares->farm, &shares->made);
    share_close(&shares->whole);
    memory_depot_close(&shares->memory);
    reduce_orders_free(shares->kept, shares->count);
    for (size_t i = 0; i < shares->windows.count; i++)
        array_free(&shares->windows.items[i].pieces.all);
    array_free(&shares->windows);
    array_free(&shares->calls.all);
    array_free(&shares->made.all);
    free(shares);
}

static const struct {
    const char *reducer;
    enum port takes[2];
} stages[ASK_COUNT] = {
    [ASK_ROSTER] = {"roster", {PORT_PIECES, PORT_CALLEES}},
    [ASK_OUTLINES] = {"outline", {PORT_SINGLES, PORT_SINGLES}},
    [ASK_MOVES] = {"outline", {PORT_SINGLES, PORT_SINGLES}},
    [ASK_WINDOWS] = {"window", {PORT_PIECES, PORT_PIECES}},
    [ASK_CHANGES] = {"align", {PORT_PIECES, PORT_MOVED}},
    [ASK_GLOB] = {"pick", {PORT_PIECES, PORT_PIECES}},
    [ASK_PATCH] = {"pick", {PORT_PIECES, PORT_PIECES}},
    [ASK_PICK] = {"pick", {PORT_PIECES, PORT_PIECES}},
};

// `window` is NULL for a share.
static struct reduce_order order_of(const struct shares *shares, enum share_question question,
                                    struct parcel brief, const struct window *window)
{
    struct reduce_order order = {0};
    const uint64_t terms[] = {question, shares->grain - 1, window != NULL,
                              window && window->emitted[OLD], window && window->emitted[NEW]};
    buffer_add_ulebs(&order.terms, terms, COUNT_OF(terms));
    array_push(&order.inputs.all, brief);
    if (window)
        array_append(&order.inputs.all, window->pieces.all.items, window->pieces.all.count);
    return order;
}

// Of one share.
static void take_windows(struct shares *shares, const struct parcels *answers)
{
    struct id_map numbers = {0};
    size_t first = shares->windows.count;
    for (size_t i = 0; i < answers->all.count; i++) {
        struct parcel parcel = answers->all.items[i];
        struct window_piece piece = window_piece_of(parcel.key);
        if (parcel.port != PORT_WINDOW)
            continue;
        size_t at = first + id_map_add(&numbers, piece.window);
        if (at == shares->windows.count)
            array_push(&shares->windows, (struct window){0});
        parcel.port = PORT_PIECES;
        parcel.key = piece.side;
        array_push(&shares->windows.items[at].pieces.all, parcel);
        shares->windows.items[at].emitted[piece.side] = piece.emitted;
    }
    id_map_free(&numbers);
}

static void ask_workers(struct shares *shares, enum share_question question, struct parcel brief,
                        struct parcels *answers)
{
    size_t count = shares->count + (question == ASK_CHANGES ? shares->windows.count : 0);
    struct reduce_order *orders = memory_alloc(count, sizeof *orders);
    for (size_t i = 0; i < count; i++)
        orders[i] = order_of(shares, question, brief,
                             i < shares->count ? NULL : &shares->windows.items[i - shares->count]);
    for (size_t i = 0; i < shares->count; i++) {
        const struct parcels *kept = &shares->kept[i].inputs;
        for (size_t at = 0; at < kept->all.count; at++)
            if (kept->all.items[at].port == stages[question].takes[0] ||
                kept->all.items[at].port == stages[question].takes[1])
                array_push(&orders[i].inputs.all, kept->all.items[at]);
    }
    shares->farm->run(shares->farm, stages[question].reducer, orders, count);
    for (size_t i = 0; i < shares->count; i++) {
        struct parcels singles = parcels_at(&orders[i].outputs, PORT_SINGLES);
        array_append(&shares->kept[i].inputs.all, singles.all.items, singles.all.count);
        array_free(&singles.all);
        reduce_route_from(&orders[i].outputs, OLD, PORT_MOVED, shares->kept, shares->count);
        take_windows(shares, &orders[i].outputs);
    }
    parcels_add_outputs(answers, orders, count);
    if (question != ASK_PATCH && question != ASK_PICK)
        parcels_add_outputs(&shares->made, orders, count);
    reduce_orders_free(orders, count);
}

static void ask_here(struct shares *shares, enum share_question question, struct parcel brief,
                     struct cursor content, struct parcels *answers)
{
    struct parcels *stored = &shares->memory.stored;
    stored->all.count = 0;
    share_answer(&shares->whole, question, &content);
    for (size_t i = 0; question == ASK_CHANGES && i < shares->windows.count; i++) {
        struct reduce_order order = order_of(shares, question, brief, &shares->windows.items[i]);
        share_run_question(&(struct reduction){cursor_over(buffer_bytes(&order.terms), content.err),
                                               order.inputs, *shares->depot});
        buffer_free(&order.terms);
        array_free(&order.inputs.all);
    }
    take_windows(shares, stored);
    array_append(&answers->all, stored->all.items, stored->all.count);
}

struct parcels shares_ask(struct shares *shares, enum share_question question, struct buffer *brief)
{
    const struct depot *depot = shares->depot;
    struct parcels answers = {0};
    struct parcel stored = depot->store(depot, PORT_BRIEF, 0, buffer_bytes(brief));
    if (shares->farm)
        ask_workers(shares, question, stored, &answers);
    else
        ask_here(shares, question, stored, cursor_over(buffer_bytes(brief), depot->err), &answers);
    buffer_free(brief);
    return answers;
}

struct parcels shares_ask_of_pairing(struct shares *shares, enum share_question question,
                                     const struct pairing *pairing)
{
    struct buffer brief = {0};
    pairing_encode(pairing, question == ASK_OUTLINES, &brief);
    return shares_ask(shares, question, &brief);
}

void shares_tell(struct shares *shares, enum share_question question, const struct pairing *pairing)
{
    free(shares_ask_of_pairing(shares, question, pairing).all.items);
}

struct answers shares_answers(const struct shares *shares, const struct parcels *parcels,
                              enum port port)
{
    return (struct answers){shares->depot, parcels, .port = port};
}

bool answers_next(struct answers *answers)
{
    const struct depot *depot = answers->depot;
    while (answers->next < answers->parcels->all.count) {
        const struct parcel *parcel = &answers->parcels->all.items[answers->next++];
        if (parcel->port != answers->port)
            continue;
        answers->key = parcel->key;
        answers->c = cursor_over(depot->load(depot, parcel, &answers->content), depot->err);
        return true;
    }
    buffer_free(&answers->content);
    return false;
}
