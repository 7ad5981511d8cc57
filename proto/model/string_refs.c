#include "proto/model/string_refs.h"

enum { REF_NEW, REF_INPUT_PATH, REF_FIRST_KNOWN };

void string_write(struct string_writer *writer, uint32_t id)
{
    if (id == STRING_INPUT_PATH) {
        buffer_add_uleb(writer->segment, REF_INPUT_PATH);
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

struct string_reader string_reader_over(struct cursor *segment, struct interner *strings,
                                        const char *input_path)
{
    return (struct string_reader){.strings = strings,
                                  .segment = segment,
                                  .input_path = STRING_INPUT_PATH,
                                  .input_path_text = input_path};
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
