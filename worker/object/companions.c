#include "worker/object/companions.h"

#include "proto/base/compression.h"
#include "proto/base/path.h"
#include "proto/wire/object_format.h"

#include <limits.h>
#include <unistd.h>

struct search {
    struct job *job;
    struct object_file *found;
    struct error *err;
    struct bytes id; // that the file must have; if empty, `checksum` must be that of its content
    uint32_t checksum;
    bool unchecked;
};

static bool open_range(const char *path, int fd, uint64_t start, uint64_t size,
                       struct object_file *found, struct error *err)
{
    struct error damage = {0};
    if (object_file_open(found, path, fd, start, size, &damage))
        return true;
    object_file_close(found);
    error_add_prefix(&damage, "in %s", path_name(bytes_of(path)).data);
    *err = damage;
    return false;
}

// In a universal file, the slice with that id.
static bool open_with_id(struct job *job, const char *path, struct bytes id,
                         struct object_file *found, struct error *err)
{
    struct error ignored = {0};
    uint64_t size;
    int fd = job_open_companion(job, path, &size, &ignored);
    if (fd < 0)
        return false;
    struct image whole;
    image_open(&whole, fd, 0, size);
    bool universal =
        object_format_of(image_head(&whole, OBJECT_MAGIC_SIZE, &ignored)) == FORMAT_UNIVERSAL;
    struct macho_slice slice = {.size = size};
    bool matched = false;
    for (size_t i = 0; !matched && (universal ? macho_slice_at(&whole, i, &slice, &ignored) : !i);
         i++) {
        matched = open_range(path, fd, slice.start, slice.size, found, err) &&
                  (!id.size || bytes_equal(id, object_file_id(found)));
        if (!matched)
            object_file_close(found);
    }
    image_close(&whole);
    if (!matched)
        close(fd);
    return found->owns_fd = matched;
}

bool companion_open(struct job *job, const char *path, struct object_file *found, struct error *err)
{
    return open_with_id(job, path, BYTES(""), found, err);
}

static bool has_checksum(const struct image *image, uint32_t wanted)
{
    struct error ignored = {0};
    char chunk[IMAGE_BLOCK];
    uint32_t checksum = 0;
    for (uint64_t done = 0; done < image->size; done += sizeof chunk) {
        size_t size = number_min(sizeof chunk, image->size - done);
        if (!image_copy(image, done, chunk, size, &ignored))
            return false;
        checksum = checksum_crc32(checksum, (struct bytes){chunk, size});
    }
    return checksum == wanted;
}

static bool try_path(struct search *search, struct bytes folder, const char *name)
{
    const char *path = path_join(&search->job->arena, folder, bytes_of(name));
    struct object_file *found = search->found;
    if (!open_with_id(search->job, path, search->id, found, search->err))
        return false;
    bool checked =
        search->id.size || search->unchecked || has_checksum(&found->image, search->checksum);
    if (checked && (object_file_has(found, ".debug_info") || object_file_has(found, ".debug_str")))
        return true;
    object_file_close(found);
    return false;
}

// Any folder above the file may be the root of a system, such as an unpacked package. Under its
// usr/lib/debug, `name` is sought as it is or, with `mirrored`, along the way back to the file.
static bool try_debug_folders(struct search *search, const char *path, const char *name,
                              bool mirrored)
{
    size_t folder_end = strlen(path) - path_name(bytes_of(path)).size;
    for (size_t end = folder_end + 1; end--;) {
        if (end ? path[end - 1] != '/' : path[0] == '/')
            continue;
        const char *below = arena_printf(&search->job->arena, "usr/lib/debug/%.*s%s",
                                         mirrored ? (int)(folder_end - end) : 0, path + end, name);
        if (try_path(search, (struct bytes){path, end}, below))
            return true;
    }
    return !mirrored && path[0] != '/' && try_path(search, BYTES("/usr/lib/debug"), name);
}

static bool try_build_id(struct search *search, const char *path)
{
    if (search->id.size < 2)
        return false;
    struct buffer name = {0};
    buffer_add_text(&name, ".build-id/");
    for (size_t i = 0; i < search->id.size; i++)
        buffer_printf(&name, i ? "%02x" : "%02x/", (uint8_t)search->id.data[i]);
    buffer_add_text(&name, ".debug");
    bool found = try_debug_folders(search, path, buffer_text(&name), false);
    buffer_free(&name);
    return found;
}

// A cursor over a section that names another file; empty if there is no such section.
static struct cursor open_link(struct object_file *file, const char *name, struct section *section,
                               struct error *err)
{
    if (!object_file_section(file, name, SECTIONS_APART, section, err))
        *section = (struct section){.name = name};
    struct cursor c = section_at(section, 0, 2 * PATH_MAX, err);
    c.end = number_min(c.end, 2 * PATH_MAX);
    return c;
}

bool companion_find_debug_file(struct job *job, struct object_file *file, struct object_file *found,
                               struct bytes *sought, struct error *err)
{
    struct search search = {.job = job, .found = found, .err = err, .id = object_file_id(file)};
    *sought = BYTES("");
    if (file->is_macho)
        return search.id.size &&
               try_path(&search, BYTES(""),
                        arena_printf(&job->arena, "%s.dSYM/Contents/Resources/DWARF/%s", file->path,
                                     path_name(bytes_of(file->path)).data));
    struct section link;
    struct cursor c = open_link(file, ".gnu_debuglink", &link, err);
    if (link.size) {
        *sought = cursor_string(&c);
        cursor_bytes(&c, -c.pos % 4);
        search.checksum = (uint32_t)cursor_uint(&c, 4);
    }
    if (!section_ok(&link, err))
        return false;
    struct bytes folder = path_folder(bytes_of(file->path));
    if (sought->size &&
        (try_path(&search, folder, sought->data) ||
         try_path(&search, folder, arena_printf(&job->arena, ".debug/%s", sought->data))))
        return true;
    return try_build_id(&search, file->path) ||
           (sought->size && try_debug_folders(&search, file->path, sought->data, true));
}

bool companion_find_supplement(struct job *job, struct object_file *file, struct object_file *found,
                               struct bytes *sought, struct error *err)
{
    struct search search = {.job = job, .found = found, .err = err, .unchecked = true};
    *sought = BYTES("");
    struct section link;
    struct cursor c = open_link(file, ".gnu_debugaltlink", &link, err);
    if (link.size) {
        *sought = cursor_string(&c);
        search.id = cursor_bytes(&c, cursor_left(&c));
    } else {
        c = open_link(file, ".debug_sup", &link, err);
        cursor_bytes(&c, link.size ? 2 : 0); // version
        if (link.size && !cursor_uint(&c, 1))
            *sought = cursor_string(&c);
    }
    if (!section_ok(&link, err) || !sought->size)
        return false;
    struct bytes folder = path_folder(bytes_of(file->path)), system = BYTES("/usr/lib/debug/");
    return try_path(&search, folder, sought->data) ||
           try_path(&search, folder, path_name(*sought).data) ||
           (bytes_starts_with(*sought, system) &&
            try_debug_folders(&search, file->path, sought->data + system.size, false)) ||
           try_build_id(&search, file->path);
}
