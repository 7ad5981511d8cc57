#include "worker/object/debug_files.h"

#include "proto/base/path.h"
#include "worker/object/companions.h"
#include "worker/object/dwarf/package.h"
#include "worker/object/dwarf/value.h"

void debug_file_blame(const char *path, struct error *err)
{
    if (error_is_set(err))
        error_add_prefix(err, "in %s", path_name(bytes_of(path)).data);
}

static void close_file(struct debug_file *file)
{
    dwarf_file_close(&file->dwarf);
    object_file_close(&file->object);
    file->open = false;
}

// For a file whose object is open.
static bool read_file(struct debug_file *file, bool split, struct error *err)
{
    file->open = dwarf_file_open(&file->dwarf, &file->object, split, SECTIONS_APART, err);
    debug_file_blame(file->object.path, err);
    return file->open;
}

bool debug_files_open_supplement(struct debug_files *files, struct object_file *debug,
                                 struct dwarf_file *dwarf, struct bytes *sought, struct error *err)
{
    if (!companion_find_supplement(files->job, debug, &files->supplement.object, sought, err))
        return false;
    *err = (struct error){0};
    if (!read_file(&files->supplement, false, err))
        return false;
    dwarf->supplement = &files->supplement.dwarf;
    dwarf->supplement->work_left += dwarf->work_left; // every unit may use all of it
    return true;
}

static void open_split(struct debug_files *files, struct debug_file *file, const char *path,
                       struct error *err)
{
    if (companion_open(files->job, path, &file->object, err))
        read_file(file, true, err);
}

static bool find_in(struct debug_file *file, struct dwarf_unit *skeleton, struct split_unit *found,
                    struct error *err)
{
    if (!file->open || error_is_set(err))
        return false;
    found->unit = package_find_unit(&file->dwarf, skeleton, err);
    found->path = file->object.path;
    debug_file_blame(found->path, err);
    return found->unit;
}

// A .dwo file is sought where the compiler wrote it, and then beside the file that names it.
struct split_unit debug_files_find_split(struct debug_files *files, struct dwarf_unit *skeleton,
                                         struct error *err)
{
    struct arena *arena = &files->job->arena;
    const struct object_file *file = files->file;
    struct split_unit found = {0};
    if (!files->package_sought && !file->relocatable)
        open_split(files, &files->package, arena_printf(arena, "%s.dwp", file->path), err);
    files->package_sought = true;
    if (find_in(&files->package, skeleton, &found, err))
        return found;

    struct bytes name = dwarf_root_string(skeleton, FIELD_DWO_NAME, err);
    struct bytes folder = path_folder(bytes_of(file->path));
    const struct bytes places[][2] = {
        {dwarf_root_string(skeleton, FIELD_COMP_DIR, err), name},
        {folder, name},
        {folder, path_name(name)},
    };
    for (size_t i = 0; i < COUNT_OF(places) && !found.unit && !error_is_set(err); i++) {
        const char *path = path_join(arena, places[i][0], places[i][1]);
        close_file(&files->dwo);
        open_split(files, &files->dwo, surroundings_file(&files->job->surroundings, path, arena),
                   err);
        found.stale |= files->dwo.open;
        find_in(&files->dwo, skeleton, &found, err);
    }
    return found;
}

void debug_files_close(struct debug_files *files)
{
    close_file(&files->dwo);
    close_file(&files->package);
    close_file(&files->supplement);
}
