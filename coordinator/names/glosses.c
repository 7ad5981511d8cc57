#include "coordinator/names/glosses.h"

#include "proto/base/process.h"

void glosses_add(struct glosses *glosses, struct bytes name, struct bytes readable)
{
    if (interner_add(&glosses->names, name) == glosses->readable.count)
        array_push(&glosses->readable, arena_copy(&glosses->names.arena, readable));
}

void glosses_free(struct glosses *glosses)
{
    interner_free(&glosses->names);
    array_free(&glosses->readable);
}

const struct bytes *glosses_find(const struct glosses *glosses, struct bytes name)
{
    uint32_t id;
    return glosses->readable.count && interner_find(&glosses->names, name, &id)
               ? &glosses->readable.items[id]
               : NULL;
}

void gloss_encode(struct bytes name, struct bytes readable, struct buffer *out)
{
    buffer_add_sized(out, name);
    buffer_add_sized(out, readable);
}

void glosses_decode(struct glosses *glosses, struct cursor *c,
                    bool (*wanted)(const void *context, struct bytes name), const void *context)
{
    while (cursor_left(c)) {
        struct bytes name = cursor_sized(c), readable = cursor_sized(c);
        if (!wanted || wanted(context, name))
            glosses_add(glosses, name, readable);
    }
}

static bool run_command(const char *command, struct bytes names, struct buffer *out,
                        struct error *err)
{
    char *copy = memory_printf("%s", command), *rest;
    ARRAY(const char *) words = {0};
    for (char *word = strtok_r(copy, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        array_push(&words, word);
    array_push(&words, NULL);
    struct error cause = {0};
    bool ok = process_run(words.items, names, false, out, &cause);
    array_free(&words);
    free(copy);
    if (error_is_set(&cause))
        return fail_with(err, "cannot run the demangler \"%s\": %s", command, cause.what);
    return ok || fail_with(err, "the demangler \"%s\" failed", command);
}

bool glosses_ask(const char *command, struct bytes lines, struct buffer *out, struct error *err)
{
    struct buffer answer = {0};
    bool ok = run_command(command, lines, &answer, err);
    for (struct bytes rest = buffer_bytes(&answer), name, readable;
         ok && bytes_next_line(&lines, &name);) {
        ok = bytes_next_line(&rest, &readable) ||
             fail_with(err, "the demangler \"%s\" printed fewer lines than it was given", command);
        if (ok)
            gloss_encode(name, readable, out);
    }
    buffer_free(&answer);
    return ok;
}
