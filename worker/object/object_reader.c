// Takes an input apart into ELF and Mach-O files, and says why any other part cannot be read.
#include "proto/base/file.h"
#include "proto/base/path.h"
#include "proto/base/stream.h"
#include "proto/wire/object_format.h"
#include "worker/object/archive.h"
#include "worker/object/companions.h"
#include "worker/object/reading.h"

#include <unistd.h>

// A file, a member of an archive or a slice of a universal file.
struct piece {
    const char *path;   // of the file that holds it
    const char *member; // NULL for the input itself
    int fd;
    uint64_t start, size;
    uint32_t part, parts;
    bool in_archive;
};

static void read_piece(struct job *job, const struct piece *piece);

static bool has_section_starting(const struct elf_file *elf, struct bytes start)
{
    for (size_t i = 0; i < elf->named.count; i++)
        if (bytes_starts_with(elf->named.items[i].name, start))
            return true;
    return false;
}

static void explain_no_dwarf(const struct reading *reading, struct bytes sought)
{
    const struct object_file *file = reading->file;
    const char *reason = "no debug information";
    if (sought.size)
        reason = arena_printf(&reading->job->arena,
                              "its debug file %.*s is missing or from another build",
                              BYTES_FORMAT(sought));
    else if (object_file_has(file, ".debug_info.dwo"))
        reason = "split debug information, which is read through its object or program";
    else if (has_section_starting(&file->elf, BYTES(".gnu.lto_")))
        reason = "a GCC LTO object, which has no machine code yet: give the linked program";
    else if (file->is_macho && !file->relocatable)
        reason = "no debug information, and no dSYM bundle beside it";
    job_skipped(reading->job, reading->member, "%s", reason);
}

static void read_contents(struct reading *reading, struct object_file *separate)
{
    struct job *job = reading->job;
    uint32_t options = job->input->options;
    struct bytes sought = BYTES("");
    struct error err = {0};
    bool has_dwarf = object_file_has(reading->file, ".debug_info");
    if (!has_dwarf && companion_find_debug_file(job, reading->file, separate, &sought, &err)) {
        reading->debug = separate;
        has_dwarf = object_file_has(separate, ".debug_info");
    } else if (error_is_set(&err)) {
        job_damaged(job, reading->member, &err);
    }
    if (has_dwarf && !(options & OBJECT_NO_COVERAGE))
        read_coverage(reading);
    else if (!(options & OBJECT_NO_COVERAGE) && !error_is_set(&err))
        explain_no_dwarf(reading, sought);
    if (reading->part > 0)
        return;
    if (!(options & OBJECT_TOTALS_ONLY))
        read_symbols(reading);
    if (!(options & OBJECT_NO_PROBES) && !read_probes(reading) && options & OBJECT_NO_COVERAGE)
        job_skipped(job, reading->member, "no pseudo probes");
}

static void read_object(struct job *job, const struct piece *piece, struct error *err)
{
    struct object_file file, separate = {0};
    if (object_file_open(&file, piece->path, piece->fd, piece->start, piece->size, err)) {
        struct reading reading = {.job = job,
                                  .member = piece->member,
                                  .part = piece->part,
                                  .parts = piece->parts,
                                  .file = &file,
                                  .debug = &file};
        if (piece->member)
            reading.source.path = bytes_of(arena_printf(&job->arena, "(%s)", piece->member));
        reading.source.role = piece->in_archive ? OBJECT_IN_ARCHIVE : OBJECT_LOOSE;
        if (!file.relocatable)
            reading.source.role = OBJECT_LINKED;
        read_contents(&reading, &separate);
    }
    object_file_close(&separate);
    object_file_close(&file);
}

// A piece inside another, which one worker reads whole.
static struct piece inner_piece(struct job *job, const struct piece *outer, const char *name,
                                uint64_t start, uint64_t size)
{
    struct piece inner = *outer;
    inner.member = outer->member ? arena_printf(&job->arena, "%s)(%s", outer->member, name) : name;
    inner.start += start;
    inner.size = size;
    inner.part = 0;
    inner.parts = 1;
    return inner;
}

static void read_thin_member(struct job *job, struct piece member, const char *name)
{
    struct error err = {0};
    member.path = path_join(&job->arena, path_folder(bytes_of(member.path)), bytes_of(name));
    member.start = 0;
    member.fd = job_open_companion(job, member.path, &member.size, &err);
    if (member.fd < 0) {
        job_damaged(job, member.member, &err);
        return;
    }
    read_piece(job, &member);
    close(member.fd);
}

// A member belongs to the part in which it starts. Those of a thin archive are dealt out in turn.
static void read_archive(struct job *job, const struct piece *piece, struct image *image, bool thin,
                         struct error *err)
{
    struct archive archive;
    archive_open(&archive, image, thin);
    uint64_t share = number_divide_up(piece->size + 1, piece->parts), count = 0;
    for (struct archive_member member; archive_next(&archive, &member, err); count++) {
        if ((thin ? count % piece->parts : member.start / share) != piece->part)
            continue;
        struct piece inner = inner_piece(job, piece, member.name, member.start, member.size);
        inner.in_archive = true;
        if (thin)
            read_thin_member(job, inner, member.name);
        else
            read_piece(job, &inner);
        job_progress(job, thin ? 0 : member.size);
    }
    if (!count && !error_is_set(err))
        job_skipped(job, piece->member, "an empty archive");
    archive_close(&archive);
}

static void read_universal(struct job *job, const struct piece *piece, struct image *image,
                           struct error *err)
{
    struct macho_slice slice;
    for (size_t i = 0; macho_slice_at(image, i, &slice, err); i++) {
        struct piece inner = inner_piece(job, piece, slice.processor, slice.start, slice.size);
        read_piece(job, &inner);
    }
}

static const char *reason_to_skip(const struct piece *piece, enum object_format format)
{
    switch (format) {
    case FORMAT_BITCODE:
        return "LLVM bitcode, which has no machine code yet: give the linked program";
    case FORMAT_COFF:
        return "COFF files are not read";
    case FORMAT_WASM:
        return "WebAssembly files are not read";
    case FORMAT_UNIVERSAL:
        return piece->member ? "a universal file inside another file is not read" : NULL;
    case FORMAT_ARCHIVE:
    case FORMAT_THIN_ARCHIVE:
        return piece->in_archive ? "an archive inside an archive is not read" : NULL;
    case FORMAT_UNKNOWN:
        if (!piece->size)
            return "an empty file";
        return piece->member ? "not an object file" : NULL;
    default:
        return NULL;
    }
}

static void read_piece(struct job *job, const struct piece *piece)
{
    struct error err = {0};
    char head[OBJECT_MAGIC_SIZE];
    size_t head_size = number_min(sizeof head, piece->size);
    if (!file_read_at(piece->fd, piece->start, head, head_size, &err)) {
        job_damaged(job, piece->member, &err);
        return;
    }
    enum object_format format = object_format_of((struct bytes){head, head_size});
    const char *reason = reason_to_skip(piece, format);
    if (reason) {
        job_skipped(job, piece->member, "%s", reason);
    } else if (format == FORMAT_UNKNOWN) {
        fail_at(&err, 0, "not an object file, a program or an archive");
    } else if (format == FORMAT_ELF || format == FORMAT_MACHO) {
        read_object(job, piece, &err);
    } else {
        struct image image;
        image_open(&image, piece->fd, piece->start, piece->size);
        if (format == FORMAT_UNIVERSAL)
            read_universal(job, piece, &image, &err);
        else
            read_archive(job, piece, &image, format == FORMAT_THIN_ARCHIVE, &err);
        image_close(&image);
    }
    if (error_is_set(&err))
        job_damaged(job, piece->member, &err);
}

static bool read_input(struct job *job, struct error *err)
{
    const struct input *input = job->input;
    struct piece piece = {.path = input->path,
                          .fd = job->fd,
                          .size = input->size,
                          .part = input->part,
                          .parts = input->parts};
    bool ok = stream_make_plain(&piece.fd, &piece.size, err);
    if (ok)
        read_piece(job, &piece);
    if (piece.fd != job->fd && piece.fd >= 0)
        close(piece.fd);
    return ok;
}

const struct reader object_reader = {.read = read_input};
