#include "proto/wire/pack.h"

#include "proto/base/cursor.h"
#include "proto/base/memory.h"

#include <msgpack.h>

// msgpack-c spends 24 bytes on an item of one. A snapshot may have any number, but larger ones.
enum { MAX_TINY_ITEMS = 1 << 20, BYTES_PER_FURTHER_ITEM = 4 };

// The first bytes of the types that we use. Each of the last four starts a run of growing widths.
enum {
    FIXED_MAP = 0x80, // below this: a small integer
    FIXED_ARRAY = 0x90,
    FIXED_STRING = 0xA0,
    NIL = 0xC0,
    BINARY_8 = 0xC4,
    UINT_8 = 0xCC,
    STRING_8 = 0xD9,
    ARRAY_16 = 0xDC,
};

static int append(void *out, const char *data, size_t size)
{
    buffer_add(out, (struct bytes){data, size});
    return 0;
}

void pack_array(struct buffer *out, size_t count)
{
    msgpack_pack_array(&(msgpack_packer){out, append}, count);
}

void pack_uint(struct buffer *out, uint64_t value)
{
    msgpack_pack_uint64(&(msgpack_packer){out, append}, value);
}

void pack_text(struct buffer *out, const char *text)
{
    msgpack_pack_str(&(msgpack_packer){out, append}, strlen(text));
    buffer_add_text(out, text);
}

void pack_binary(struct buffer *out, struct bytes content)
{
    msgpack_pack_bin(&(msgpack_packer){out, append}, content.size);
    buffer_add(out, content);
}

// Moves past one item's own bytes, and returns how many items it says that it holds.
static uint64_t skip_item(struct cursor *c)
{
    unsigned first = (unsigned)cursor_uint(c, 1);
    if (first >= FIXED_ARRAY && first < FIXED_STRING)
        return first - FIXED_ARRAY;
    if (first >= ARRAY_16 && first <= ARRAY_16 + 1)
        return cursor_uint(c, 2U << (first - ARRAY_16));
    if (first >= FIXED_STRING && first < NIL)
        cursor_bytes(c, first - FIXED_STRING);
    else if (first >= BINARY_8 && first <= BINARY_8 + 2)
        cursor_bytes(c, cursor_uint(c, 1U << (first - BINARY_8)));
    else if (first >= STRING_8 && first <= STRING_8 + 2)
        cursor_bytes(c, cursor_uint(c, 1U << (first - STRING_8)));
    else if (first >= UINT_8 && first <= UINT_8 + 3)
        cursor_bytes(c, 1U << (first - UINT_8));
    else if (first >= FIXED_MAP)
        cursor_fail(c, "a MessagePack type that optmill does not use");
    return 0;
}

// msgpack-c allocates from declared counts, and ignores what follows the first value.
static bool check(struct bytes packed, struct error *err)
{
    struct cursor c = cursor_over(packed, err);
    c.big_endian = true;
    for (uint64_t declared = 1, seen = 0; seen < declared && cursor_ok(&c); seen++) {
        declared += skip_item(&c);
        if (declared > MAX_TINY_ITEMS + packed.size / BYTES_PER_FURTHER_ITEM)
            cursor_fail(&c, "too many MessagePack items");
    }
    return cursor_finish(&c);
}

bool unpack_open(struct unpacker *unpacker, struct bytes packed, struct error *err)
{
    *unpacker = (struct unpacker){.err = err};
    if (!check(packed, err))
        return false;
    unpacker->zone = memory_checked(msgpack_zone_new(1024));
    msgpack_object top;
    if (msgpack_unpack(packed.data, packed.size, NULL, unpacker->zone, &top) !=
            MSGPACK_UNPACK_SUCCESS ||
        top.type != MSGPACK_OBJECT_ARRAY)
        return fail_with(err, "not a MessagePack array, or nested too deeply");
    unpacker->next = top.via.array.ptr;
    unpacker->left = top.via.array.size;
    return true;
}

void unpack_close(struct unpacker *unpacker)
{
    if (unpacker->zone)
        msgpack_zone_free(unpacker->zone);
    *unpacker = (struct unpacker){0};
}

static const msgpack_object *take(struct unpacker *unpacker, msgpack_object_type type)
{
    if (!unpacker->left || unpacker->next->type != type || error_is_set(unpacker->err)) {
        fail_with(unpacker->err, "a field is missing or has the wrong type");
        unpacker->left = 0;
        return NULL;
    }
    unpacker->left--;
    return unpacker->next++;
}

uint64_t unpack_uint(struct unpacker *unpacker)
{
    const msgpack_object *item = take(unpacker, MSGPACK_OBJECT_POSITIVE_INTEGER);
    return item ? item->via.u64 : 0;
}

uint64_t unpack_below(struct unpacker *unpacker, uint64_t limit)
{
    uint64_t value = unpack_uint(unpacker);
    return value < limit ? value : fail_with(unpacker->err, "a field is out of range");
}

struct bytes unpack_bytes(struct unpacker *unpacker)
{
    if (unpacker->left && unpacker->next->type == MSGPACK_OBJECT_STR) {
        const msgpack_object *item = take(unpacker, MSGPACK_OBJECT_STR);
        return item ? (struct bytes){item->via.str.ptr, item->via.str.size} : BYTES("");
    }
    const msgpack_object *item = take(unpacker, MSGPACK_OBJECT_BIN);
    return item ? (struct bytes){item->via.bin.ptr, item->via.bin.size} : BYTES("");
}

struct unpacker unpack_array(struct unpacker *unpacker)
{
    const msgpack_object *item = take(unpacker, MSGPACK_OBJECT_ARRAY);
    if (!item)
        return (struct unpacker){.err = unpacker->err};
    return (struct unpacker){item->via.array.ptr, item->via.array.size, unpacker->err, NULL};
}
