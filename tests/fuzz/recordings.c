// A program as the binary of a perf recording that has samples all over it.
#include "tests/fuzz/targets.h"

#include "worker/perf/perf_file.h"

#include <unistd.h>

enum { START = 0x10000, STRIDE = 7, ADDRESS_ONLY = 1, PATH_ROOM = 64 };

static void add_header(struct buffer *out, enum perf_record_type type, size_t body_size)
{
    buffer_add_little_endian(out, type, 4);
    buffer_add_little_endian(out, PERF_MODE_USER, 2);
    buffer_add_little_endian(out, 8 + body_size, 2);
}

static void add_words(struct buffer *out, const uint64_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        buffer_add_little_endian(out, words[i], 8);
}

void fuzz_symbolizer(const struct fuzz_case *given)
{
    struct memory_file program = memory_file_of(given->data);
    struct buffer recording = {0};
    buffer_add_text(&recording, "PERFILE2");
    buffer_add_little_endian(&recording, 16, 8);
    add_header(&recording, PERF_ATTRIBUTES, 64);
    add_words(&recording, (uint64_t[8]){[3] = ADDRESS_ONLY}, 8);
    add_header(&recording, PERF_MMAP, 32 + PATH_ROOM);
    add_words(&recording, (uint64_t[]){0, START, given->data.size, 0}, 4);
    buffer_add_text(&recording, program.path);
    buffer_add_repeated(&recording, '\0', PATH_ROOM - strlen(program.path));
    for (uint64_t offset = 0; offset < given->data.size; offset += STRIDE) {
        add_header(&recording, PERF_SAMPLE, 8);
        buffer_add_little_endian(&recording, START + offset, 8);
    }
    struct fuzz_case whole = *given;
    whole.data = buffer_bytes(&recording);
    fuzz_reader(&whole);
    buffer_free(&recording);
    close(program.fd);
}
