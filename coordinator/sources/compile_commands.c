#include "coordinator/sources/compile_commands.h"

#include "coordinator/console/messages.h"
#include "proto/base/file.h"
#include "proto/base/json_reader.h"
#include "proto/base/path.h"

#include <limits.h>
#include <unistd.h>

struct compile_commands *compile_commands_new(void)
{
    return memory_zeroed(1, sizeof(struct compile_commands));
}

void compile_commands_free(struct compile_commands *commands)
{
    if (!commands)
        return;
    interner_free(&commands->folders);
    interner_free(&commands->files);
    interner_free(&commands->paths_given);
    interner_free(&commands->folders_searched);
    array_free(&commands->folder_of_file);
    free(commands);
}

static void read_entry(struct json_reader *json, struct compile_entry *entry, struct arena *arena)
{
    struct bytes text;
    for (struct bytes key; json_read_key(json, &key);) {
        struct bytes *field = bytes_equal(key, BYTES("directory")) ? &entry->folder
                              : bytes_equal(key, BYTES("file"))    ? &entry->file
                              : bytes_equal(key, BYTES("command")) ? &entry->command
                                                                   : NULL;
        if (field && json_read_text(json, JSON_STRING, &text)) {
            *field = arena_copy(arena, text);
        } else if (!field && !bytes_equal(key, BYTES("arguments"))) {
            json_read_skip(json);
        } else if (!field && json_read_enter(json, JSON_ARRAY)) {
            while (json_read_item(json))
                if (json_read_text(json, JSON_STRING, &text))
                    text_list_add(arena, &entry->arguments, arena_copy(arena, text).data);
        }
    }
}

bool compile_commands_read(const char *path,
                           void (*take)(void *context, const struct compile_entry *entry),
                           void *context, struct error *err)
{
    uint64_t size;
    int fd = file_open(path, &size, err);
    if (fd < 0)
        return false;
    struct stream stream;
    struct json_reader json;
    if (stream_open(&stream, fd, size, err)) {
        json_reader_open(&json, &stream, err);
        for (bool is_list = json_read_enter(&json, JSON_ARRAY); is_list && json_read_item(&json);) {
            struct arena arena = {0};
            struct compile_entry entry = {0};
            if (json_read_enter(&json, JSON_OBJECT))
                read_entry(&json, &entry, &arena);
            bool has_drive = entry.folder.size > 1 && entry.folder.data[1] == ':';
            if (entry.folder.size && !has_drive)
                entry.folder =
                    bytes_of(path_join(&arena, path_folder(bytes_of(path)), entry.folder));
            if (entry.folder.size)
                take(context, &entry);
            arena_free(&arena);
        }
        json_read_finish(&json);
        json_reader_close(&json);
    }
    stream_close(&stream);
    close(fd);
    return !error_is_set(err);
}

static void note_folder(void *context, const struct compile_entry *entry)
{
    struct compile_commands *commands = context;
    uint32_t id = interner_add(&commands->folders, entry->folder);
    if (interner_add(&commands->files, entry->file) == commands->folder_of_file.count)
        array_push(&commands->folder_of_file, id);
}

static void read_database_in(struct compile_commands *commands, struct bytes folder)
{
    char *path = memory_printf("%.*s/compile_commands.json", BYTES_FORMAT(folder));
    struct error err = {0};
    if (access(path, R_OK) == 0 && !compile_commands_read(path, note_folder, commands, &err))
        complain_about(path, &err);
    free(path);
}

static bool is_first_visit(struct interner *places, struct bytes place)
{
    uint32_t count = interner_count(places);
    return interner_add(places, place) == count;
}

void compile_commands_seek(struct compile_commands *commands, struct bytes path)
{
    char resolved[PATH_MAX];
    if (!is_first_visit(&commands->paths_given, path) ||
        !realpath(path.size ? path.data : ".", resolved))
        return;
    for (struct bytes at = bytes_of(resolved); is_first_visit(&commands->folders_searched, at);
         at = path_folder(at))
        read_database_in(commands, at);
}

bool compile_commands_folder_of(const struct compile_commands *commands, struct bytes file,
                                struct bytes *folder)
{
    uint32_t id;
    if (!interner_find(&commands->files, file, &id))
        return false;
    *folder = interner_get(&commands->folders, commands->folder_of_file.items[id]);
    return true;
}
