#include "coordinator/cli/piped_input.h"

#include "coordinator/console/interrupt.h"
#include "proto/base/file.h"
#include "proto/base/number.h"

#include <unistd.h>

#define MAX_PIPED_SIZE (4 * GIB)

static void remove_folder(void *context)
{
    file_remove_tree(((const struct piped_input *)context)->folder);
}

static bool make_folder(struct piped_input *piped, struct error *err)
{
    const char *parent = getenv("TMPDIR");
    char *folder = memory_printf("%s/optmill-XXXXXX", parent && *parent ? parent : "/tmp");
    interrupt_hold(piped->interrupt);
    if (mkdtemp(folder)) {
        piped->folder = folder;
        interrupt_add_undo(piped->interrupt, remove_folder, piped);
    } else {
        fail_with(err, "cannot keep a copy in TMPDIR: %m");
        free(folder);
    }
    interrupt_release(piped->interrupt);
    return piped->folder;
}

static const char *copy_input(struct piped_input *piped, struct arena *arena)
{
    struct buffer content = {0};
    struct error err = {0};
    const char *path = NULL;
    if (file_read_rest(STDIN_FILENO, MAX_PIPED_SIZE, &content, &err) && make_folder(piped, &err)) {
        path = arena_printf(arena, "%s/standard-input", piped->folder);
        file_save(path, buffer_bytes(&content), &err);
    }
    buffer_free(&content);
    if (error_is_set(&err))
        complain_about("standard input", &err);
    return error_is_set(&err) ? NULL : path;
}

bool piped_input_take(struct piped_input *piped, struct text_list *paths,
                      const struct invocation *call)
{
    struct text_list taken = {0};
    const char *copy = NULL;
    piped->interrupt = call->interrupt;
    for (size_t i = 0; i < paths->count; i++) {
        bool is_piped = strcmp(paths->items[i], "-") == 0;
        if (is_piped && !copy && !(copy = copy_input(piped, call->arena)))
            return false;
        text_list_add(call->arena, &taken, is_piped ? copy : paths->items[i]);
    }
    *paths = taken;
    return true;
}

void piped_input_remove(struct piped_input *piped)
{
    if (!piped->folder)
        return;
    interrupt_hold(piped->interrupt);
    interrupt_forget_undo(piped->interrupt, piped);
    remove_folder(piped);
    interrupt_release(piped->interrupt);
    free(piped->folder);
}
