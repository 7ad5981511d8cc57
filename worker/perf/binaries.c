#include "worker/perf/binaries.h"

#include "proto/base/file.h"
#include "proto/base/number.h"
#include "proto/base/path.h"
#include "worker/object/companions.h"
#include "worker/perf/perf_header.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

struct hunt {
    struct job *job;
    struct bytes id;
    struct object_file *found;
    const char *other; // the first file of the right name that is another build
};

// perf keeps 20 bytes of an id, and older versions pad a shorter one with zeros.
static struct bytes comparable(struct bytes id)
{
    id.size = number_min(id.size, PERF_BUILD_ID_SIZE);
    while (id.size && !id.data[id.size - 1])
        id.size--;
    return id;
}

// False for a separate debug file, which has the program's id but cannot place its addresses.
static bool open_program(struct job *job, const char *path, struct object_file *found)
{
    struct error ignored = {0};
    struct elf_segments segments = {0};
    if (!companion_open(job, path, found, &ignored))
        return false;
    if (!found->is_macho)
        elf_read_code_segments(&found->elf, &segments, &ignored);
    bool has_code = segments.count;
    array_free(&segments);
    if (!has_code)
        object_file_close(found);
    return has_code;
}

static bool try_path(struct hunt *hunt, const char *path)
{
    if (!open_program(hunt->job, path, hunt->found))
        return false;
    if (!hunt->id.size ||
        bytes_equal(comparable(object_file_id(hunt->found)), comparable(hunt->id)))
        return true;
    hunt->other = hunt->other ? hunt->other : path;
    object_file_close(hunt->found);
    return false;
}

// NULL after the last.
static const char *next_program(struct job *job, struct cursor *list)
{
    return cursor_left(list) ? arena_copy(&job->arena, cursor_string(list)).data : NULL;
}

// Without a build id, the name must be that of just one input.
static bool try_namesakes(struct hunt *hunt, struct bytes name)
{
    struct error ignored = {0};
    struct cursor list = cursor_over(hunt->job->surroundings.programs, &ignored);
    const char *sole = NULL;
    size_t count = 0;
    while (cursor_left(&list)) {
        struct bytes path = cursor_string(&list);
        if (!bytes_equal(path_name(path), name))
            continue;
        sole = count++ ? NULL : path.data;
        if (hunt->id.size && try_path(hunt, path.data))
            return true;
    }
    return !hunt->id.size && sole && try_path(hunt, sole);
}

static bool try_all_programs(struct binary_finder *finder, struct hunt *hunt)
{
    struct error ignored = {0};
    struct cursor list = cursor_over(hunt->job->surroundings.programs, &ignored);
    for (const char *path; !finder->programs_read && (path = next_program(hunt->job, &list));) {
        if (open_program(hunt->job, path, hunt->found) &&
            interner_add(&finder->program_ids, comparable(object_file_id(hunt->found))) ==
                finder->programs.count)
            array_push(&finder->programs, path);
        object_file_close(hunt->found);
    }
    finder->programs_read = true;
    uint32_t id;
    return interner_find(&finder->program_ids, comparable(hunt->id), &id) &&
           try_path(hunt, finder->programs.items[id]);
}

static const char *in_hex(struct bytes id, struct arena *arena)
{
    char *text = arena_alloc(arena, 2 * id.size + 1, 1);
    for (size_t i = 0; i < id.size; i++)
        snprintf(text + 2 * i, 3, "%02x", (uint8_t)id.data[i]);
    return text;
}

static bool try_cache(struct hunt *hunt)
{
    static const char *const names[] = {"/elf", "/vdso", ""};
    struct bytes cache = hunt->job->surroundings.build_id_cache;
    const char *id = in_hex(hunt->id, &hunt->job->arena);
    for (size_t i = 0; cache.size && i < COUNT_OF(names); i++)
        if (try_path(hunt, arena_printf(&hunt->job->arena, "%.*s/.build-id/%.2s/%s%s",
                                        BYTES_FORMAT(cache), id, id + 2, names[i])))
            return true;
    return false;
}

// A copy that was fetched from the coordinator has no name, and no time of its own.
static bool is_newer_than_recording(const struct hunt *hunt)
{
    struct stat status;
    return fstat(hunt->found->image.fd, &status) == 0 && status.st_nlink &&
           file_time(status.st_mtim) > hunt->job->input->modified;
}

static bool find_without_id(struct hunt *hunt, const char *recorded)
{
    if (!try_path(hunt, recorded))
        return try_namesakes(hunt, path_name(bytes_of(recorded)));
    if (!is_newer_than_recording(hunt))
        return true;
    hunt->other = recorded;
    object_file_close(hunt->found);
    return false;
}

bool binary_find(struct binary_finder *finder, struct mapped_file wanted, uint64_t samples,
                 struct object_file *found)
{
    struct job *job = finder->job;
    struct hunt hunt = {job, wanted.build_id, found, NULL};
    // The kernel's names for what is no file: "[vdso]", "//anon", "/memfd:jit (deleted)".
    if (!bytes_starts_with(wanted.path, BYTES("/")) ||
        bytes_starts_with(wanted.path, BYTES("//")) ||
        bytes_starts_with(wanted.path, BYTES("/memfd:")))
        return hunt.id.size && try_cache(&hunt);

    const char *recorded = surroundings_file(&job->surroundings, wanted.path.data, &job->arena);
    bool ok = hunt.id.size ? try_namesakes(&hunt, path_name(wanted.path))
                           : find_without_id(&hunt, recorded);
    const char *other_input = ok ? NULL : hunt.other;
    ok = ok || (hunt.id.size &&
                (try_path(&hunt, recorded) || try_all_programs(finder, &hunt) || try_cache(&hunt)));

    struct error err = {0};
    if (ok && other_input)
        job_skipped(
            job, NULL,
            "%s is another build than the one recorded; lines are those of the recorded one",
            other_input);
    else if (!ok && hunt.other && hunt.id.size)
        fail_with(&err, "%s is another build than the one recorded, whose build id is %s",
                  hunt.other, in_hex(hunt.id, &job->arena));
    else if (!ok && hunt.other)
        fail_with(&err, "%s has changed since the recording, which has no build id for it",
                  hunt.other);
    else if (!ok && samples)
        job_skipped(job, NULL,
                    "%s is not among the inputs, at that path or in the build-id cache; "
                    "%" PRIu64 " samples are counted as unknown",
                    wanted.path.data, samples);
    if (error_is_set(&err)) {
        error_add_prefix(&err, "%" PRIu64 " samples are counted as unknown", samples);
        job_damaged(job, NULL, &err);
    }
    return ok;
}

void binary_finder_free(struct binary_finder *finder)
{
    interner_free(&finder->program_ids);
    array_free(&finder->programs);
}
