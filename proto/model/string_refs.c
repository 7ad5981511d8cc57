#include "proto/model/string_refs.h"

#include "proto/base/hash.h"
#include "proto/base/number.h"

enum { REF_NEW, REF_INPUT_PATH, REF_FIRST_KNOWN };

// So many look-ups wait for memory together.
enum { STRINGS_AT_ONCE = 16 };

struct string_writer string_writer_start(struct buffer *segment, const struct interner *strings,
                                         bool whole)
{
    uint32_t count = whole ? interner_count(strings) : 0;
    buffer_add_uleb(segment, count);
    for (uint32_t id = 0; id < count; id++)
        buffer_add_sized(segment, interner_get(strings, id));
    return (struct string_writer){.strings = strings, .segment = segment, .all_written = whole};
}

void string_write(struct string_writer *writer, uint32_t id)
{
    if (id == STRING_INPUT_PATH) {
        buffer_add_uleb(writer->segment, REF_INPUT_PATH);
        return;
    }
    if (writer->all_written) {
        buffer_add_uleb(writer->segment, REF_FIRST_KNOWN + (uint64_t)id);
        return;
    }
    size_t known = writer->written.keys.count;
    uint32_t index = id_map_add(&writer->written, id);
    buffer_add_uleb(writer->segment, index < known ? REF_FIRST_KNOWN + (uint64_t)index : REF_NEW);
    if (index == known)
        buffer_add_sized(writer->segment, interner_get(writer->strings, id));
}

void string_writer_free(struct string_writer *writer)
{
    id_map_free(&writer->written);
}

struct string_reader string_reader_start(struct cursor *segment, struct interner *strings,
                                         const char *input_path)
{
    struct string_reader reader = {.strings = strings,
                                   .segment = segment,
                                   .input_path = STRING_INPUT_PATH,
                                   .input_path_text = input_path};
    for (size_t left = cursor_count(segment, 1), count; left; left -= count) {
        struct bytes texts[STRINGS_AT_ONCE];
        uint64_t hashes[STRINGS_AT_ONCE];
        count = number_min(left, STRINGS_AT_ONCE);
        for (size_t i = 0; i < count; i++) {
            texts[i] = cursor_sized(segment);
            hashes[i] = hash_bytes(texts[i]);
            hash_index_prefetch(&strings->index, hashes[i]);
        }
        for (size_t i = 0; i < count; i++)
            array_push(&reader.ids, interner_add_hashed(strings, texts[i], hashes[i]));
    }
    return reader;
}

uint32_t string_read(struct string_reader *reader)
{
    uint64_t ref = cursor_below(reader->segment, REF_FIRST_KNOWN + reader->ids.count);
    if (ref >= REF_FIRST_KNOWN)
        return reader->ids.items[ref - REF_FIRST_KNOWN];
    if (ref == REF_NEW) {
        array_push(&reader->ids, interner_add(reader->strings, cursor_sized(reader->segment)));
        return *array_last(&reader->ids);
    }
    if (reader->input_path == STRING_INPUT_PATH)
        reader->input_path = interner_add(reader->strings, bytes_of(reader->input_path_text));
    return reader->input_path;
}

void string_reader_free(struct string_reader *reader)
{
    array_free(&reader->ids);
}
