#include "coordinator/console/manifest.h"

#include "proto/base/file.h"
#include "proto/base/number.h"

#define MANIFEST_MAX_SIZE (256 * MIB)

static bool stays_inside(struct bytes name)
{
    return name.size && *name.data != '/' && !bytes_starts_with(name, BYTES("../")) &&
           !bytes_find(name, BYTES("/../"));
}

void manifest_read(const char *folder, const char *prefix, struct bytes whole,
                   struct interner *names)
{
    struct arena arena = {0};
    struct buffer text = {0};
    if (file_load(arena_printf(&arena, "%s/%s" MANIFEST_NAME, folder, prefix), MANIFEST_MAX_SIZE,
                  &text, &(struct error){0}))
        buffer_add_text(&text, "\n" MANIFEST_NAME);
    bool has_whole = false;
    for (struct bytes rest = buffer_bytes(&text), line; bytes_next_line(&rest, &line);) {
        if (whole.size && bytes_starts_with(line, whole))
            has_whole = true;
        else if (stays_inside(line))
            interner_add(names,
                         bytes_of(arena_printf(&arena, "%s%.*s", prefix, BYTES_FORMAT(line))));
    }
    if (has_whole)
        interner_add(names, (struct bytes){whole.data, whole.size - 1});
    buffer_free(&text);
    arena_free(&arena);
}

void manifest_encode(const struct interner *names, const char *prefix, struct buffer *out)
{
    for (uint32_t i = 0; i < interner_count(names); i++) {
        struct bytes name = interner_get(names, i);
        if (bytes_starts_with(name, BYTES(RUN_FOLDER)) == (*prefix != '\0'))
            buffer_printf(out, "%s\n", name.data + strlen(prefix));
    }
}
