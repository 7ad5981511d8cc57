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

static void read_entry(struct compile_commands *commands, struct json_reader *json,
                       struct bytes own_folder)
{
    struct arena arena = {0};
    struct bytes folder = {0}, file = {0}, text;
    for (struct bytes key; json_read_key(json, &key);) {
        struct bytes *field = bytes_equal(key, BYTES("directory")) ? &folder
                              : bytes_equal(key, BYTES("file"))    ? &file
                                                                   : NULL;
        if (!field)
            json_read_skip(json);
        else if (json_read_text(json, JSON_STRING, &text))
            *field = arena_copy(&arena, text);
    }
    if (folder.size) {
        bool has_drive = folder.size > 1 && folder.data[1] == ':';
        uint32_t id =
            interner_add(&commands->folders,
                         has_drive ? folder : bytes_of(path_join(&arena, own_folder, folder)));
        if (interner_add(&commands->files, file) == commands->folder_of_file.count)
            array_push(&commands->folder_of_file, id);
    }
    arena_free(&arena);
}

static void read_entries(struct compile_commands *commands, struct stream *stream,
                         struct bytes own_folder, struct error *err)
{
    struct json_reader json;
    json_reader_open(&json, stream, err);
    if (json_read_enter(&json, JSON_ARRAY))
        while (json_read_item(&json))
            if (json_read_enter(&json, JSON_OBJECT))
                read_entry(commands, &json, own_folder);
    json_read_finish(&json);
    json_reader_close(&json);
}

static void read_database_in(struct compile_commands *commands, struct bytes folder)
{
    char *path = memory_printf("%.*s/compile_commands.json", BYTES_FORMAT(folder));
    struct error err = {0};
    uint64_t size;
    int fd = file_open(path, &size, &err);
    if (fd >= 0) {
        struct stream stream;
        if (stream_open(&stream, fd, size, &err))
            read_entries(commands, &stream, folder, &err);
        stream_close(&stream);
        close(fd);
        if (error_is_set(&err))
            complain_about(path, &err);
    }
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
