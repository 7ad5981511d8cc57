// An entry is: the companions, as one sized run of bytes; the count of rows; the records.
#include "worker/memo.h"

#include "proto/base/path.h"
#include "proto/wire/version.h"

#include <unistd.h>

// The file's name counts because readers derive their companions' names from it.
static struct fingerprint key_of(const struct input *input, struct fingerprint content,
                                 struct bytes name)
{
    const uint64_t facts[] = {input->kind, input->options, input->part, input->parts, input->size};
    struct buffer text = {0};
    buffer_printf(&text, "result %s ", reader_version);
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        buffer_add_uleb(&text, facts[i]);
    fingerprint_add(&text, content);
    buffer_add_sized(&text, input->surroundings);
    buffer_add(&text, name);
    struct fingerprint key = hash_fingerprint(buffer_bytes(&text));
    buffer_free(&text);
    return key;
}

static struct fingerprint key_with_place(const struct memo *memo)
{
    return key_of(memo->input, memo->key, bytes_of(memo->input->path));
}

// With its final slash; empty for a bare name.
static struct bytes folder_of(const struct input *input)
{
    struct bytes path = bytes_of(input->path);
    return (struct bytes){path.data, path.size - path_name(path).size};
}

// Appends the fingerprint of the content, or of the reason why there is none.
static bool add_state(struct memo *memo, int fd, const struct error *err, struct stat *status,
                      struct buffer *out)
{
    struct fingerprint state = hash_fingerprint(bytes_of(err->what));
    if (fd >= 0 &&
        (fstat(fd, status) != 0 || !cache_fingerprint(memo->cache, fd, status, NULL, &state)))
        return false;
    fingerprint_add(out, state);
    return true;
}

static bool companions_match(struct memo *memo, struct bytes list)
{
    struct error damage = {0};
    struct buffer state = {0};
    bool same = true;
    for (struct cursor c = cursor_over(list, &damage); same && cursor_left(&c); state.size = 0) {
        struct bytes folder = cursor_below(&c, 2) ? folder_of(memo->input) : BYTES("");
        struct bytes name = cursor_sized(&c), then = cursor_bytes(&c, sizeof(struct fingerprint));
        const char *path =
            arena_printf(&memo->arena, "%.*s%.*s", BYTES_FORMAT(folder), BYTES_FORMAT(name));
        struct error err = {0};
        struct stat status;
        uint64_t size;
        int fd = files_open_companion(memo->files, path, &size, &err);
        same =
            add_state(memo, fd, &err, &status, &state) && bytes_equal(then, buffer_bytes(&state));
        if (fd >= 0)
            close(fd);
    }
    buffer_free(&state);
    return same;
}

static bool look_up(struct memo *memo, struct fingerprint key, struct bytes *records,
                    uint64_t *rows)
{
    struct bytes entry;
    if (!cache_get(memo->cache, key, &entry))
        return false;
    // Checking companions uses the cache again, so we take its buffer and leave it ours.
    struct buffer spare = memo->records;
    memo->records = memo->cache->plain;
    memo->cache->plain = spare;

    struct error damage = {0};
    struct cursor c = cursor_over(entry, &damage);
    struct bytes companions = cursor_sized(&c);
    *rows = cursor_uleb(&c);
    *records = cursor_bytes(&c, cursor_left(&c));
    if (!cursor_ok(&c) || !result_is_well_formed(*records, 1, &damage))
        return fail_with(&memo->cache->fault, "an entry is damaged");
    return companions_match(memo, companions);
}

bool memo_recall(struct memo *memo, const struct input *input, int fd, struct bytes *records,
                 uint64_t *rows)
{
    memo->input = input;
    memo->recording = memo->needs_place = false;
    memo->companions.size = memo->watched.count = 0;
    arena_free(&memo->arena);
    struct fingerprint content;
    if (fstat(fd, &memo->status) != 0 ||
        !cache_fingerprint(memo->cache, fd, &memo->status, input, &content))
        return false;
    memo->key = key_of(input, content, path_name(bytes_of(input->path)));
    if (look_up(memo, memo->key, records, rows) ||
        look_up(memo, key_with_place(memo), records, rows))
        return true;
    memo->records.size = 0;
    memo->recording = true;
    return false;
}

void memo_add_companion(struct memo *memo, const char *path, int fd, const struct error *err)
{
    if (!memo->recording)
        return;
    struct bytes folder = folder_of(memo->input), name = bytes_of(path);
    bool beside = bytes_starts_with(name, folder) && (folder.size || *path != '/');
    buffer_add_uleb(&memo->companions, beside);
    buffer_add_sized(&memo->companions, bytes_after(name, beside ? folder.size : 0));
    struct stat status = {0};
    memo->recording = add_state(memo, fd, err, &status, &memo->companions);
    if (status.st_nlink)
        array_push(&memo->watched,
                   (struct watched_file){arena_copy(&memo->arena, name).data, status});
    // A search that goes on may try other places for the same file in another folder.
    memo->needs_place |= fd < 0 && !bytes_starts_with(name, bytes_of(memo->input->path));
}

void memo_add_record(struct memo *memo, struct record record)
{
    if (memo->records.size + record.segment.size > ENTRY_MAX_PLAIN_SIZE / 2)
        memo->recording = false;
    if (!memo->recording)
        return;
    record.input = 0;
    record_encode_head(&record, &memo->records);
    buffer_add(&memo->records, record.segment);
}

static bool all_unchanged(const struct memo *memo, int fd)
{
    struct stat now;
    bool same = fstat(fd, &now) == 0 && file_is_unchanged(&memo->status, &now);
    for (size_t i = 0; same && i < memo->watched.count; i++) {
        const struct watched_file *file = &memo->watched.items[i];
        struct error err = {0};
        uint64_t size;
        int companion = files_open_companion(memo->files, file->path, &size, &err);
        same =
            companion >= 0 && fstat(companion, &now) == 0 && file_is_unchanged(&file->status, &now);
        if (companion >= 0)
            close(companion);
    }
    return same;
}

void memo_keep(struct memo *memo, int fd, uint64_t rows)
{
    if (memo->recording && memo->files->link->state == LINK_OPEN && all_unchanged(memo, fd)) {
        struct buffer entry = {0};
        buffer_add_sized(&entry, buffer_bytes(&memo->companions));
        buffer_add_uleb(&entry, rows);
        buffer_add(&entry, buffer_bytes(&memo->records));
        if (entry.size <= ENTRY_MAX_PLAIN_SIZE)
            cache_put(memo->cache, memo->needs_place ? key_with_place(memo) : memo->key,
                      buffer_bytes(&entry));
        buffer_free(&entry);
    }
    memo->recording = false;
}

void memo_free(struct memo *memo)
{
    buffer_free(&memo->companions);
    buffer_free(&memo->records);
    array_free(&memo->watched);
    arena_free(&memo->arena);
}
