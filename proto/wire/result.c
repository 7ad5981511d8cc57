#include "proto/wire/result.h"

void record_encode_head(const struct record *record, struct buffer *out)
{
    buffer_add_uleb(out, record->type);
    buffer_add_uleb(out, record->input);
    if (record->type == RECORD_LINES)
        buffer_add_uleb(out, record->lines);
    if (record->type == RECORD_SPILLED) {
        buffer_add_uleb(out, record->table);
        parcel_encode(&record->parcel, out);
    }
    if (record->type == RECORD_SEGMENT) {
        buffer_add_uleb(out, record->input_count - 1);
        buffer_add_uleb(out, record->table);
        buffer_add_uleb(out, record->segment.size);
    }
}

bool record_decode(struct cursor *c, size_t input_count, struct record *record)
{
    if (!cursor_left(c))
        return false;
    *record = (struct record){.type = (enum record_type)cursor_below(c, RECORD_TYPE_COUNT)};
    record->input = cursor_below(c, input_count);
    if (record->type == RECORD_LINES)
        record->lines = cursor_uleb(c);
    if (record->type == RECORD_SPILLED) {
        record->table = (enum table_id)cursor_below(c, TABLE_COUNT);
        record->parcel = parcel_decode(c);
    }
    if (record->type == RECORD_SEGMENT) {
        record->input_count = cursor_below(c, input_count - record->input) + 1;
        record->table = (enum table_id)cursor_below(c, TABLE_COUNT);
        record->segment = cursor_sized(c);
    }
    return cursor_ok(c);
}

bool result_is_well_formed(struct bytes result, size_t input_count, struct error *err)
{
    struct cursor c = cursor_over(result, err);
    for (struct record record; record_decode(&c, input_count, &record);)
        continue;
    return cursor_ok(&c);
}
