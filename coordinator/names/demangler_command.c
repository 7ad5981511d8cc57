#include "coordinator/names/demangler_command.h"

#include "proto/base/array.h"
#include "proto/base/process.h"

bool demangler_command_run(const char *command, struct bytes names, struct buffer *out,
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
