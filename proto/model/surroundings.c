#include "proto/model/surroundings.h"

#include "proto/base/cursor.h"
#include "proto/base/path.h"

void surroundings_encode(const struct surroundings *surroundings, struct buffer *out)
{
    buffer_add_sized(out, surroundings->checkout);
    buffer_add_sized(out, surroundings->copy);
    buffer_add_sized(out, surroundings->folder);
    buffer_add_sized(out, surroundings->build_id_cache);
    buffer_add_sized(out, surroundings->programs);
}

struct surroundings surroundings_decode(struct bytes encoded)
{
    if (!encoded.size)
        return (struct surroundings){0};
    struct error ignored = {0};
    struct cursor c = cursor_over(encoded, &ignored);
    struct surroundings surroundings = {.checkout = cursor_sized(&c)};
    surroundings.copy = cursor_sized(&c);
    surroundings.folder = cursor_sized(&c);
    surroundings.build_id_cache = cursor_sized(&c);
    surroundings.programs = cursor_sized(&c);
    return surroundings;
}

// Takes "FOLDER/" off the front.
static bool cut_folder(struct bytes *path, struct bytes folder)
{
    bool inside = folder.size && path->size > folder.size && bytes_starts_with(*path, folder) &&
                  path->data[folder.size] == '/';
    if (inside)
        *path = bytes_after(*path, folder.size + 1);
    return inside;
}

struct bytes surroundings_source(const struct surroundings *surroundings, struct bytes folder,
                                 struct bytes path, struct arena *arena)
{
    // Compilers write "<built-in>" and the like for what is no file.
    if (!surroundings->checkout.size || !path.size || path.data[0] == '<')
        return path;
    struct bytes whole = bytes_of(path_join(arena, folder, path));
    struct buffer tidy = {0};
    path_tidy(whole, &tidy);
    struct bytes rest = buffer_bytes(&tidy);
    if (cut_folder(&rest, surroundings->copy) || cut_folder(&rest, surroundings->checkout))
        whole = arena_copy(arena, rest);
    buffer_free(&tidy);
    return whole;
}

const char *surroundings_file(const struct surroundings *surroundings, const char *path,
                              struct arena *arena)
{
    struct bytes rest = bytes_of(path);
    if (!surroundings->copy.size)
        return path;
    if (bytes_starts_with(rest, BYTES("/./")))
        rest = bytes_after(rest, 2);
    return cut_folder(&rest, surroundings->checkout) ? path_join(arena, surroundings->copy, rest)
                                                     : path;
}
