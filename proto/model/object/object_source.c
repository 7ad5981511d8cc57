#include "proto/model/object/object_source.h"

#include "proto/base/path.h"

void object_source_encode(const struct object_source *source, struct buffer *out)
{
    buffer_add_uleb(out, source->whole_path);
    buffer_add_sized(out, source->path);
    buffer_add_uleb(out, source->role);
}

struct object_source object_source_decode(struct cursor *c, const struct origin *origin,
                                          struct interner *strings)
{
    struct buffer path = {0};
    if (!cursor_below(c, 2))
        buffer_add_text(&path, origin->inputs[0].path);
    buffer_add(&path, cursor_sized(c));
    struct object_source source = {
        .path = object_text_keep(strings, buffer_bytes(&path)),
        .role = (enum object_role)cursor_below(c, OBJECT_ROLE_COUNT),
        .whole_path = true,
    };
    buffer_free(&path);
    return source;
}

int object_source_compare(const struct object_source *a, const struct object_source *b)
{
    int order = number_compare(a->role, b->role);
    return order ? order : bytes_compare(a->path, b->path);
}

struct bytes object_repeats_check(struct object_repeats *repeats,
                                  const struct object_source *source, uint64_t identity)
{
    uint32_t id = id_map_add(&repeats->identities, identity);
    if (id == repeats->first_paths.count)
        array_push(&repeats->first_paths, source->path);
    struct bytes first = repeats->first_paths.items[id];
    return source->role == OBJECT_LOOSE || bytes_equal(first, source->path) ? BYTES("") : first;
}

void object_repeats_free(struct object_repeats *repeats)
{
    id_map_free(&repeats->identities);
    array_free(&repeats->first_paths);
}

struct bytes object_path_of(struct object_paths *paths, struct interner *strings,
                            struct bytes spelled)
{
    if (!spelled.size)
        return spelled;
    uint32_t id = id_map_add(&paths->spellings, (uintptr_t)spelled.data);
    if (id == paths->paths.count) {
        struct buffer tidy = {0};
        path_tidy(spelled, &tidy);
        array_push(&paths->paths, object_text_keep(strings, buffer_bytes(&tidy)));
        buffer_free(&tidy);
    }
    return paths->paths.items[id];
}

void object_paths_free(struct object_paths *paths)
{
    id_map_free(&paths->spellings);
    array_free(&paths->paths);
}
