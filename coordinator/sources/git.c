#include "coordinator/sources/git.h"

#include "proto/base/process.h"

#include <ctype.h>

enum { SHA1_DIGITS = 40, SHA256_DIGITS = 64 };

#define GIT(out, repository, ...) \
    process_run((const char *const[]){"git", "-C", repository, __VA_ARGS__, NULL}, BYTES(""), \
                true, out, &(struct error){0})

bool git_is_commit_id(struct bytes text)
{
    for (size_t i = 0; i < text.size; i++)
        if (!isxdigit((unsigned char)text.data[i]))
            return false;
    return text.size == SHA1_DIGITS || text.size == SHA256_DIGITS;
}

struct bytes git_head(const char *repository, struct arena *arena)
{
    struct buffer out = {0};
    bool ok = GIT(&out, repository, "rev-parse", "--verify", "HEAD");
    struct bytes id = bytes_trim(buffer_bytes(&out));
    id = ok && git_is_commit_id(id) ? arena_copy(arena, id) : BYTES("");
    buffer_free(&out);
    return id;
}

bool git_file_parse(struct bytes spelled, struct git_file *file)
{
    const char *colon = bytes_find(spelled, BYTES(":"));
    if (!colon)
        return false;
    *file = (struct git_file){bytes_between(spelled.data, colon),
                              bytes_between(colon + 1, spelled.data + spelled.size)};
    return git_is_commit_id(file->commit);
}

bool git_read(const char *repository, struct git_file file, struct buffer *content)
{
    char *name = memory_printf("%.*s:%.*s", BYTES_FORMAT(file.commit), BYTES_FORMAT(file.path));
    content->size = 0;
    bool ok = GIT(content, repository, "cat-file", "blob", name);
    free(name);
    return ok;
}

bool git_lacks(const char *repository, struct git_file file)
{
    struct buffer out = {0};
    char *commit = memory_printf("%.*s", BYTES_FORMAT(file.commit));
    bool lacks =
        GIT(&out, repository, "cat-file", "-e", commit) && !git_read(repository, file, &out);
    free(commit);
    buffer_free(&out);
    return lacks;
}

void git_log_lines(const char *repository, struct bytes since, struct git_file file,
                   size_t first_line, size_t last_line, struct commit_list *commits,
                   struct arena *arena)
{
    struct buffer out = {0};
    GIT(&out, repository, "log", "--no-patch", "--no-ext-diff", "--no-textconv",
        "--no-show-signature", "--encoding=UTF-8", "--format=%H %s",
        arena_printf(arena, "-L%zu,%zu:%.*s", first_line, last_line, BYTES_FORMAT(file.path)),
        arena_printf(arena, "%.*s..%.*s", BYTES_FORMAT(since), BYTES_FORMAT(file.commit)));
    struct bytes rest = arena_copy(arena, buffer_bytes(&out));
    for (struct bytes line; bytes_next_line(&rest, &line);) {
        const char *space = bytes_find(line, BYTES(" "));
        if (space && git_is_commit_id(bytes_between(line.data, space)))
            array_push(commits, (struct commit){bytes_between(line.data, space),
                                                bytes_between(space + 1, line.data + line.size)});
    }
    buffer_free(&out);
}
