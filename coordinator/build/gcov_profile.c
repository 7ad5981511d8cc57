#include "coordinator/build/gcov_profile.h"

#include "proto/base/file.h"
#include "proto/base/interner.h"
#include "proto/base/json_reader.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

#include <inttypes.h>
#include <unistd.h>

// A function has its first line and how often it was entered; a line has its function's name.
struct counted {
    uint32_t function;
    bool is_line;
    uint64_t line, count;
};

struct conversion {
    struct json_reader json;
    struct interner names; // of the source file in hand
    ARRAY(struct counted) rows;
    struct buffer out;
};

static bool is(struct bytes key, const char *one, const char *other)
{
    return bytes_equal(key, bytes_of(one)) || bytes_equal(key, bytes_of(other));
}

static void read_row(struct conversion *work, bool is_line)
{
    struct counted row = {UINT32_MAX, .is_line = is_line};
    for (struct bytes key, name; json_read_key(&work->json, &key);) {
        if (is(key, "start_line", "line_number"))
            json_read_uint(&work->json, &row.line);
        else if (is(key, "execution_count", "count"))
            json_read_uint(&work->json, &row.count);
        else if (!is(key, "name", "function_name"))
            json_read_skip(&work->json);
        else if (json_read_text(&work->json, JSON_STRING, &name))
            row.function = interner_add(&work->names, name);
    }
    if (row.function != UINT32_MAX)
        array_push(&work->rows, row);
}

static void write_functions(struct conversion *work)
{
    const struct counted *rows = work->rows.items;
    size_t count = work->rows.count;
    struct sort_entry *order = sort_entries_new(count);
    SORT_BY(order, count, id, sort_pair(rows[id].function, rows[id].is_line));
    for (size_t first = 0, end = 0; first < count; first = end) {
        const struct counted *function = &rows[order[first].id];
        uint64_t total = 0;
        for (end++; end < count && rows[order[end].id].function == function->function; end++)
            total = number_add(total, rows[order[end].id].count);
        if (function->is_line || !total)
            continue;
        buffer_printf(&work->out, "%s:%" PRIu64 ":%" PRIu64 "\n",
                      interner_get(&work->names, function->function).data, total, function->count);
        for (size_t i = first + 1; i < end; i++)
            buffer_printf(&work->out, " %" PRIu64 ": %" PRIu64 "\n",
                          (rows[order[i].id].line - function->line) & UINT16_MAX,
                          rows[order[i].id].count);
    }
    free(order);
    interner_free(&work->names);
    work->rows.count = 0;
}

static void read_source_file(struct conversion *work)
{
    for (struct bytes key; json_read_key(&work->json, &key);) {
        bool is_line = bytes_equal(key, BYTES("lines"));
        if (!is(key, "functions", "lines"))
            json_read_skip(&work->json);
        else if (json_read_enter(&work->json, JSON_ARRAY))
            while (json_read_item(&work->json) && json_read_enter(&work->json, JSON_OBJECT))
                read_row(work, is_line);
    }
    write_functions(work);
}

// There is a document for each object.
static void read_documents(struct conversion *work)
{
    while (json_read_item(&work->json) && json_read_enter(&work->json, JSON_OBJECT)) {
        for (struct bytes key; json_read_key(&work->json, &key);) {
            if (!bytes_equal(key, BYTES("files")))
                json_read_skip(&work->json);
            else if (json_read_enter(&work->json, JSON_ARRAY))
                while (json_read_item(&work->json) && json_read_enter(&work->json, JSON_OBJECT))
                    read_source_file(work);
        }
    }
}

bool gcov_convert(const char *json_path, const char *profile_path, struct error *err)
{
    uint64_t size;
    int fd = file_open(json_path, &size, err);
    if (fd < 0)
        return false;
    struct conversion work = {0};
    struct stream stream;
    if (stream_open(&stream, fd, size, err) && size) {
        json_reader_open(&work.json, &stream, err);
        read_documents(&work);
        json_reader_close(&work.json);
    }
    stream_close(&stream);
    close(fd);
    if (work.out.size)
        file_save(profile_path, buffer_bytes(&work.out), err);
    array_free(&work.rows);
    buffer_free(&work.out);
    return !error_is_set(err);
}
