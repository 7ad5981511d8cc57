#include "proto/model/parcel.h"

void parcel_encode(const struct parcel *parcel, struct buffer *out)
{
    const uint64_t numbers[] = {parcel->port,   parcel->key,  parcel->file,
                                parcel->offset, parcel->size, parcel->packed_from};
    buffer_add_ulebs(out, numbers, COUNT_OF(numbers));
    buffer_add_little_endian(out, parcel->checksum, sizeof parcel->checksum);
}

struct parcel parcel_decode(struct cursor *c)
{
    struct parcel parcel = {.port = cursor_uleb32(c)};
    parcel.key = cursor_uleb32(c);
    parcel.file = cursor_uleb(c);
    parcel.offset = cursor_below(c, INT64_MAX);
    parcel.size = cursor_uleb32(c);
    parcel.packed_from = cursor_uleb32(c);
    parcel.checksum = cursor_uint(c, sizeof parcel.checksum);
    return parcel;
}

void parcels_encode(const struct parcels *parcels, struct buffer *out)
{
    for (size_t i = 0; i < parcels->all.count; i++)
        parcel_encode(&parcels->all.items[i], out);
}

bool parcels_decode(struct cursor *c, struct parcels *parcels)
{
    while (cursor_left(c) && cursor_ok(c))
        array_push(&parcels->all, parcel_decode(c));
    return cursor_ok(c);
}
