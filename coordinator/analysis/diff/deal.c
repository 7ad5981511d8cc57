#include "coordinator/analysis/diff/deal.h"

#include "coordinator/analysis/diff/pairing.h"
#include "coordinator/analysis/diff/share.h"
#include "coordinator/names/same_function.h"
#include "proto/base/sort.h"
#include "proto/model/remarks/remark_extract.h"
#include "proto/model/remarks/remark_image.h"

struct dealing {
    ARRAY(struct bytes) starts; // of all shares but the first
    struct buffer *calls;       // by share
    struct id_map told;
    struct buffer stable, call;
};

// Leaves the stable name in `work`.
static uint32_t share_of(struct dealing *work, struct bytes name)
{
    work->stable.size = 0;
    stable_name_add(&work->stable, name);
    return (uint32_t)COUNT_BEFORE(
        work->starts.count, i,
        bytes_compare(work->starts.items[i], buffer_bytes(&work->stable)) <= 0);
}

enum { NAMES_CALLEE = 1, TELLS_START = 2, IS_INLINED = 4, IS_KNOWN = 8 };

// By argument. The table's strings may be had only by id.
static uint8_t *study_arguments(const struct remark_table *table)
{
    uint8_t *keys = memory_zeroed(interner_count(&table->strings), 1);
    uint8_t *traits = memory_alloc(table->arguments.count, 1);
    for (size_t i = 0; i < table->arguments.count; i++) {
        uint32_t id = table->arguments.items[i].key;
        if (!keys[id])
            keys[id] = bytes_equal(remark_string(table, id), BYTES("Callee"))
                           ? NAMES_CALLEE | TELLS_START
                       : bytes_equal(remark_string(table, id), BYTES("DirectCallee")) ? NAMES_CALLEE
                                                                                      : IS_KNOWN;
        traits[i] = keys[id];
    }
    for (size_t i = 0; i < table->rows.count; i++) {
        if (remark_topic_of(table, &table->rows.items[i])->kind != REMARK_PASSED)
            continue;
        struct remark_message message = table->messages.items[table->rows.items[i].message];
        size_t at = 0;
        while (at < message.count && !(traits[message.arguments[at]] & NAMES_CALLEE))
            at++;
        if (at < message.count)
            traits[message.arguments[at]] |= IS_INLINED;
    }
    free(keys);
    return traits;
}

static void deal_calls(struct dealing *work, const struct remark_table *table)
{
    uint8_t *traits = study_arguments(table);
    struct buffer *call = &work->call;
    for (size_t i = 0; i < table->arguments.count; i++, call->size = 0) {
        const struct remark_argument *argument = &table->arguments.items[i];
        if (!(traits[i] & NAMES_CALLEE))
            continue;
        struct bytes name = remark_string(table, argument->value);
        uint32_t share = share_of(work, name);
        uint32_t line = traits[i] & TELLS_START ? argument->place.line : 0;
        buffer_add_little_endian(call, hash_bytes(buffer_bytes(&work->stable)), sizeof(uint64_t));
        buffer_add_sized(call, name);
        buffer_add_sized(call, line ? remark_string(table, argument->place.file) : BYTES(""));
        buffer_add_ulebs(call, (uint64_t[]){line, (traits[i] & IS_INLINED) != 0}, 2);
        size_t known = work->told.keys.count;
        if (!work->starts.count || id_map_add(&work->told, hash_bytes(buffer_bytes(call))) == known)
            buffer_add(&work->calls[share], buffer_bytes(call));
    }
    free(traits);
}

static void dealing_free(struct dealing *work)
{
    array_free(&work->starts);
    id_map_free(&work->told);
    buffer_free(&work->stable);
    buffer_free(&work->call);
}

void calls_encode(const struct remark_table *table, struct buffer *out)
{
    struct dealing work = {.calls = out};
    deal_calls(&work, table);
    dealing_free(&work);
}

struct call call_decode(struct cursor *c)
{
    struct call call = {.key = cursor_uint(c, sizeof call.key)};
    call.name = cursor_sized(c);
    call.file = cursor_sized(c);
    call.line = cursor_uleb32(c);
    call.inlined = cursor_below(c, 2);
    return call;
}

static void deal_segment(struct dealing *work, struct bytes encoded, struct buffer *pieces,
                         struct error *err)
{
    struct remark_segment segment = {0};
    struct arena arena = {0};
    if (remark_segment_decode(encoded, &segment, err)) {
        struct remark_table table = remark_table_over(&segment, &arena);
        uint32_t *share_plus_one = arena_alloc(&arena, segment.strings.count, sizeof(uint32_t));
        uint32_t *shares = arena_alloc(&arena, table.rows.count, sizeof *shares);
        for (size_t i = 0; i < table.rows.count; i++) {
            uint32_t name = table.rows.items[i].function;
            if (!share_plus_one[name])
                share_plus_one[name] = 1 + share_of(work, remark_string(&table, name));
            shares[i] = share_plus_one[name] - 1;
        }
        remark_extract_pieces(&table, shares, pieces);
        deal_calls(work, &table);
    }
    remark_segment_free(&segment);
    arena_free(&arena);
}

void share_run_deal(struct reduction *task)
{
    const struct depot *depot = &task->depot;
    struct buffer brief = {0}, content = {0};
    struct dealing work = {0};
    for (struct cursor c = reduction_open(task, PORT_BRIEF, &brief); cursor_left(&c);)
        array_push(&work.starts, cursor_sized(&c));
    size_t count = work.starts.count + 1;
    struct buffer *pieces = memory_zeroed(count, sizeof *pieces);
    work.calls = memory_zeroed(count, sizeof *work.calls);
    for (size_t i = 0; i < task->inputs.all.count; i++)
        if (task->inputs.all.items[i].port == PORT_SEGMENT)
            deal_segment(&work, depot->load(depot, &task->inputs.all.items[i], &content), pieces,
                         depot->err);
    depot_store_each(depot, PORT_PIECES, pieces, count, NULL);
    depot_store_each(depot, PORT_CALLEES, work.calls, count, NULL);
    free(pieces);
    free(work.calls);
    dealing_free(&work);
    buffer_free(&brief);
    buffer_free(&content);
}

void share_move(const struct share *share, struct cursor *brief)
{
    const struct identities *own = &share->sides[OLD];
    const struct remark_table *table = own->table;
    struct pairing pairing;
    pairing_decode(&pairing, brief);
    uint32_t *shares = memory_alloc(table->rows.count, sizeof *shares), count = 0;
    for (uint32_t i = 0; i < table->rows.count; i++) {
        const struct alias *alias =
            pairing_alias(&pairing, identities_key(own, table->rows.items[i].function));
        uint32_t to = alias && alias->share < MOST_SHARES ? alias->share : EXTRACT_NO_PIECE;
        shares[remark_row_as_read(table, i)] = to;
        count = number_max(count, (uint32_t)(to + 1));
    }
    struct buffer *pieces = memory_zeroed(count, sizeof *pieces);
    remark_extract_pieces(table->as_read, shares, pieces);
    depot_store_each(share->depot, PORT_MOVED, pieces, count, NULL);
    free(pieces);
    free(shares);
    pairing_free(&pairing);
}
