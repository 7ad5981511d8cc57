#include "coordinator/cli/weighted_inputs.h"

#include "coordinator/console/messages.h"
#include "coordinator/farm/walk.h"
#include "proto/base/file.h"
#include "proto/base/number.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_LIST_SIZE GIB

bool list_lines_open(struct list_lines *lines, const char *path, struct error *err)
{
    *lines = (struct list_lines){0};
    int fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return fail_with(err, "%s", strerror(errno));
    bool ok = file_read_rest(fd, MAX_LIST_SIZE, &lines->content, err);
    close(fd);
    lines->rest = bytes_skip_bom(buffer_bytes(&lines->content));
    return ok;
}

bool list_lines_next(struct list_lines *lines, struct bytes *line)
{
    while (bytes_next_line(&lines->rest, line)) {
        lines->number++;
        *line = bytes_trim(*line);
        if (line->size && line->data[0] != '#')
            return true;
    }
    return false;
}

void weighted_inputs_add(struct weighted_inputs *inputs, struct bytes path, uint64_t weight)
{
    text_list_add(&inputs->arena, &inputs->paths, arena_copy(&inputs->arena, path).data);
    array_push(&inputs->weights, weight);
}

bool weighted_inputs_parse(struct weighted_inputs *inputs, struct bytes text, struct error *err)
{
    const char *comma = memchr(text.data, ',', text.size);
    uint64_t weight;
    if (!comma || !bytes_to_uint(bytes_between(text.data, comma), &weight) || !weight)
        return fail_with(err, "expected WEIGHT,FILE with a weight of 1 or more, not \"%.*s\"",
                         BYTES_FORMAT(text));
    weighted_inputs_add(inputs, bytes_between(comma + 1, text.data + text.size), weight);
    return true;
}

bool weighted_inputs_load(struct weighted_inputs *inputs, const char *list, struct error *err)
{
    struct list_lines lines;
    bool ok = list_lines_open(&lines, list, err);
    for (struct bytes line; ok && list_lines_next(&lines, &line);) {
        struct error cause = {0};
        if (!memchr(line.data, ',', line.size))
            weighted_inputs_add(inputs, line, 1);
        else if (!weighted_inputs_parse(inputs, line, &cause))
            ok = fail_at_line(err, lines.number, "%s", cause.what);
    }
    buffer_free(&lines.content);
    return ok;
}

bool weighted_inputs_print(const struct weighted_inputs *inputs)
{
    struct table_set problems;
    table_set_init(&problems);
    struct arena arena = {0};
    struct walk walk = {
        .merged = &problems, .arena = &arena, .directory_order = true, .follows_links = true};
    struct buffer text = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < inputs->paths.count; i++, walk.files.count = 0) {
        const char *path = inputs->paths.items[i];
        struct stat status = {0};
        ok = strcmp(path, "-") == 0 || stat(path, &status) == 0;
        if (!ok)
            complain("%s: %s", path, strerror(errno));
        else if (S_ISDIR(status.st_mode))
            walk_folder(&walk, path);
        else
            array_push(&walk.files, (struct walked_file){.path = path});
        for (size_t at = 0; at < walk.files.count; at++)
            buffer_printf(&text, "%" PRIu64 ",%s\n", inputs->weights.items[i],
                          walk.files.items[at].path);
    }
    ok = ok && print_result(buffer_bytes(&text));
    buffer_free(&text);
    walk_free(&walk);
    arena_free(&arena);
    table_set_free(&problems);
    return ok;
}

void weighted_inputs_free(struct weighted_inputs *inputs)
{
    array_free(&inputs->weights);
    arena_free(&inputs->arena);
}
