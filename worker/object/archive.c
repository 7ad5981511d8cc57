#include "worker/object/archive.h"

#include "proto/base/number.h"

#include <ar.h>
#include <limits.h>

void archive_open(struct archive *archive, struct image *image, bool thin)
{
    *archive = (struct archive){.image = image, .thin = thin, .next = SARMAG};
}

void archive_close(struct archive *archive)
{
    buffer_free(&archive->name);
}

static bool is_table(struct bytes name)
{
    return bytes_equal(name, BYTES("/")) || bytes_equal(name, BYTES("//")) ||
           bytes_equal(name, BYTES("/SYM64/")) || bytes_starts_with(name, BYTES("/<"));
}

static bool load_text(struct archive *archive, uint64_t start, uint64_t size, struct bytes *text,
                      struct error *err)
{
    *text = (struct bytes){(const char *)archive->image->data + start, size};
    return image_load(archive->image, start, size, err);
}

// A long name is "/OFFSET" into the table of names, or "#1/LENGTH" of the member's first bytes.
static bool read_name(struct archive *archive, struct bytes name, struct archive_member *member,
                      struct error *err)
{
    uint64_t number;
    if (bytes_starts_with(name, BYTES("#1/")) && bytes_to_uint(bytes_after(name, 3), &number)) {
        if (number > member->size || number > PATH_MAX || archive->thin)
            return fail_at(err, member->start, "a member's name is too long");
        if (!load_text(archive, member->start, number, &name, err))
            return false;
        member->start += number;
        member->size -= number;
    } else if (bytes_starts_with(name, BYTES("/")) &&
               bytes_to_uint(bytes_after(name, 1), &number)) {
        struct bytes rest = bytes_after(archive->long_names, number);
        rest.size = number_min(rest.size, PATH_MAX);
        if (!bytes_next_line(&rest, &name))
            return fail_at(err, member->start, "a member's name is not in the table of names");
    }
    name.size = strnlen(name.data, name.size);
    name.size -= bytes_ends_with(name, BYTES("/"));
    archive->name.size = 0;
    buffer_add(&archive->name, name);
    member->name = buffer_text(&archive->name);
    return true;
}

bool archive_next(struct archive *archive, struct archive_member *member, struct error *err)
{
    while (archive->next < archive->image->size) {
        struct ar_hdr header;
        uint64_t offset = archive->next;
        if (!image_copy(archive->image, offset, &header, sizeof header, err))
            return false;
        struct bytes name = bytes_trim((struct bytes){header.ar_name, sizeof header.ar_name});
        struct bytes size = bytes_trim((struct bytes){header.ar_size, sizeof header.ar_size});
        if (memcmp(header.ar_fmag, ARFMAG, 2) != 0 || !bytes_to_uint(size, &member->size))
            return fail_at(err, offset, "a member's header is damaged");
        member->start = offset + sizeof header;
        uint64_t stored = archive->thin && !is_table(name) ? 0 : member->size;
        if (!image_holds(archive->image, member->start, stored))
            return fail_at(err, offset, "a member runs past the end of the archive");
        archive->next = member->start + stored + stored % 2;

        if (bytes_equal(name, BYTES("//")) &&
            !load_text(archive, member->start, stored, &archive->long_names, err))
            return false;
        if (is_table(name))
            continue;
        if (!read_name(archive, name, member, err))
            return false;
        if (!bytes_starts_with(bytes_of(member->name), BYTES("__.SYMDEF")))
            return true;
    }
    return false;
}
