#include "coordinator/analysis/diff/wants.h"

#include "coordinator/analysis/diff/idle_globs.h"
#include "proto/base/hash.h"
#include "proto/base/path.h"

uint64_t want_of_function(enum want want, uint64_t stable_name)
{
    return hash_mix(hash_mix(0, want), stable_name);
}

uint64_t want_of_file(struct bytes path)
{
    return want_of_function(WANT_FILE, hash_bytes(path_name(path)));
}

void wants_add_globs(struct wants *wants, const struct rule_list *rules)
{
    for (size_t i = 0; i < rules->count; i++)
        for (size_t field = 0; field < GLOB_FIELDS; field++)
            if (scope_has_glob(rules->items[i].scope, field))
                array_push(&wants->globs, scope_glob(rules->items[i].scope, field));
}

void wants_encode(const struct wants *wants, struct buffer *out)
{
    buffer_add_ulebs(out, (uint64_t[]){wants->has_objects, wants->everything, wants->globs.count},
                     3);
    for (size_t i = 0; i < wants->globs.count; i++)
        glob_encode(wants->globs.items[i], out);
    id_map_encode(&wants->keys, out);
}

void wants_decode(struct wants *wants, struct cursor *c)
{
    wants->has_objects |= cursor_below(c, 2);
    wants->everything |= cursor_below(c, 2);
    for (size_t left = cursor_count(c, 2); left; left--)
        array_push(&wants->globs, glob_decode(c, &wants->arena));
    id_map_decode(&wants->keys, c);
}

void wants_free(struct wants *wants)
{
    id_map_free(&wants->keys);
    array_free(&wants->globs);
    arena_free(&wants->arena);
}
