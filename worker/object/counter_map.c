#include "worker/object/counter_map.h"

#include "worker/object/companions.h"
#include "worker/object/counter_variables.h"

#include <inttypes.h>

// These are loaded at run time, or in a separate debug file have no content, so elf_find_section
// does not know them.
static struct elf_section loaded_section(const struct elf_file *elf, const char *name)
{
    for (uint32_t i = 1; i < elf->sections.count; i++)
        if (bytes_equal(elf_section_name(elf, i, strlen(name) + 1, &(struct error){0}),
                        bytes_of(name)))
            return elf->sections.items[i];
    return (struct elf_section){0};
}

// A damaged program is reported where it is read as an input.
static void list_programs(struct counter_maps *maps, struct job *job)
{
    struct error ignored = {0};
    for (struct cursor c = cursor_over(job->surroundings.programs, &ignored); cursor_left(&c);) {
        struct counter_map map = {.path = arena_copy(&maps->arena, cursor_string(&c)).data};
        struct object_file file = {0};
        if (!companion_open(job, map.path, &file, &(struct error){0}))
            continue;
        struct elf_section counters = loaded_section(&file.elf, "__llvm_prf_cnts");
        map.id = arena_copy(&maps->arena, object_file_id(&file));
        map.counters_address = counters.address;
        map.counters_size = counters.size;
        map.bitmap_address = loaded_section(&file.elf, "__llvm_prf_bits").address;
        array_push(&maps->maps, map);
        object_file_close(&file);
    }
    maps->are_listed = true;
}

static struct bytes copy_section(struct object_file *file, const char *name, struct arena *arena,
                                 struct error *err)
{
    struct section section;
    if (!object_file_section(file, name, SECTIONS_APART, &section, err) || !section.size)
        return BYTES("");
    struct cursor c = section_at(&section, 0, section.size, err);
    struct bytes content = arena_copy(arena, cursor_bytes(&c, section.size));
    section_ok(&section, err);
    return content;
}

static void load(struct counter_map *map, struct job *job, struct arena *arena)
{
    struct object_file file = {0};
    struct error *err = &map->damage;
    map->is_loaded = true;
    if (!companion_open(job, map->path, &file, err)) {
        fail_with(err, "it can no longer be opened");
        return;
    }
    map->records = copy_section(&file, "__llvm_covdata", arena, err);
    if (map->records.size)
        map->names = copy_section(&file, "__llvm_covnames", arena, err);
    else if (!error_is_set(err))
        counter_variables_read(map, job, &file, arena, err);
    if (!map->records.size && !map->functions.count)
        fail_with(err, "neither its sections nor its debug information name any counters; is it "
                       "stripped?");
    object_file_close(&file);
}

static bool has_owners_id(const struct counter_map *map, struct counter_owner owner)
{
    for (size_t i = 0; i < owner.id_count; i++)
        if (bytes_equal(owner.ids[i], map->id))
            return true;
    return false;
}

// LLVM takes the user's word, and with another build's program writes nonsense.
static bool may_be_owner(const struct counter_map *map, struct counter_owner owner,
                         struct error *why_not)
{
    if (owner.id_count && map->id.size && !has_owners_id(map, owner))
        return fail_with(why_not, "%s did not write this profile: its build id is another",
                         map->path);
    return map->counters_size == owner.counters_size ||
           fail_with(why_not,
                     "%s did not write this profile: it has %" PRIu64
                     " bytes of counters, not %" PRIu64,
                     map->path, map->counters_size, owner.counters_size);
}

static bool have_same_records(const struct counter_map *a, const struct counter_map *b)
{
    bool same = bytes_equal(a->records, b->records) && a->functions.count == b->functions.count;
    for (size_t i = 0; same && i < a->functions.count; i++) {
        const struct counted_function *left = &a->functions.items[i];
        const struct counted_function *right = &b->functions.items[i];
        same = bytes_equal(left->name, right->name) && left->hash == right->hash &&
               left->address == right->address;
    }
    return same;
}

const struct counter_map *counter_maps_find(struct counter_maps *maps, struct job *job,
                                            struct counter_owner owner, struct error *err)
{
    if (!maps->are_listed)
        list_programs(maps, job);
    const struct counter_map *found = NULL, *rival = NULL;
    struct error mismatch = {0}, damage = {0};
    for (size_t i = 0; i < maps->maps.count; i++) {
        struct counter_map *map = &maps->maps.items[i];
        if (!may_be_owner(map, owner, &mismatch))
            continue;
        if (!map->is_loaded)
            load(map, job, &maps->arena);
        if (error_is_set(&map->damage))
            fail_with(&damage, "in %s: %s", map->path, map->damage.what);
        else if (has_owners_id(map, owner))
            return map;
        else if (!found)
            found = map;
        else if (!have_same_records(found, map))
            rival = map;
    }
    if (rival)
        fail_with(err, "either %s or %s wrote this profile: link them with --build-id", found->path,
                  rival->path);
    else if (found)
        return found;
    else if (error_is_set(&damage) || maps->maps.count == 1)
        fail_with(err, "%s", error_is_set(&damage) ? damage.what : mismatch.what);
    else
        fail_with(err,
                  "the counters' names are in the program that wrote this profile: add that to "
                  "the inputs, or give it to `profdata merge` as --binary-file or --debug-info");
    return NULL;
}

void counter_maps_free(struct counter_maps *maps)
{
    for (size_t i = 0; i < maps->maps.count; i++)
        array_free(&maps->maps.items[i].functions);
    array_free(&maps->maps);
    arena_free(&maps->arena);
}
