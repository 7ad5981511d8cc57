#include "coordinator/analysis/diff/wants.h"

#include "proto/base/hash.h"
#include "proto/base/path.h"

enum { GLOB_FIELDS = 4 };

uint64_t want_of_function(enum want want, uint64_t stable_name)
{
    return hash_mix(hash_mix(0, want), stable_name);
}

uint64_t want_of_file(struct bytes path)
{
    return want_of_function(WANT_FILE, hash_bytes(path_name(path)));
}

static const char **glob_field(struct scope *scope, size_t field)
{
    const char **fields[GLOB_FIELDS] = {&scope->function, &scope->callee, &scope->pass,
                                        &scope->file};
    return fields[field];
}

static void add_glob(struct wants *wants, size_t field, struct bytes glob)
{
    array_push(&wants->globs, (struct scope){0});
    *glob_field(array_last(&wants->globs), field) = arena_copy(&wants->arena, glob).data;
}

void wants_add_globs(struct wants *wants, const struct rule_list *rules)
{
    for (size_t i = 0; i < rules->count; i++)
        for (size_t field = 0; field < GLOB_FIELDS; field++)
            if (*glob_field(&rules->items[i].scope, field))
                add_glob(wants, field, bytes_of(*glob_field(&rules->items[i].scope, field)));
}

void wants_encode(const struct wants *wants, struct buffer *out)
{
    buffer_add_ulebs(out, (uint64_t[]){wants->has_objects, wants->globs.count}, 2);
    for (size_t i = 0; i < wants->globs.count; i++) {
        size_t field = 0;
        while (!*glob_field(&wants->globs.items[i], field))
            field++;
        buffer_add_uleb(out, field);
        buffer_add_sized(out, bytes_of(*glob_field(&wants->globs.items[i], field)));
    }
    for (size_t i = 0; i < wants->keys.keys.count; i++)
        buffer_add_little_endian(out, wants->keys.keys.items[i], sizeof(uint64_t));
}

void wants_decode(struct wants *wants, struct cursor *c)
{
    wants->has_objects |= cursor_below(c, 2);
    for (size_t left = cursor_count(c, 2); left; left--) {
        size_t field = cursor_below(c, GLOB_FIELDS);
        add_glob(wants, field, cursor_sized(c));
    }
    while (cursor_left(c))
        id_map_add(&wants->keys, cursor_uint(c, sizeof(uint64_t)));
}

void wants_free(struct wants *wants)
{
    id_map_free(&wants->keys);
    array_free(&wants->globs);
    arena_free(&wants->arena);
}
