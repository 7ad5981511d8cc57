#include "coordinator/site/mentions.h"

static void keep_keys(struct id_list *list, const struct id_map *map)
{
    array_reserve(&list->ids, map->keys.count);
    for (size_t i = 0; i < map->keys.count; i++)
        array_push(&list->ids, (uint32_t)map->keys.items[i]);
}

void mentions_keep(struct slice *slice, struct id_map *functions, struct id_map *files)
{
    if (slice->kind == SLICE_REMARKS || slice->kind == SLICE_CELLS) {
        keep_keys(&slice->functions, functions);
        keep_keys(&slice->files, files);
    }
    id_map_free(functions);
    id_map_free(files);
}

void mentions_find_in_remarks(struct site_data *data)
{
    const struct catalog *catalog = data->catalog;
    const uint32_t *starts = catalog->slice_starts.items;
    struct id_map functions = {0};
    for (size_t i = 0; i + 1 < catalog->slice_starts.count; i++, id_map_reset(&functions)) {
        for (size_t row = starts[i]; row < starts[i + 1]; row++)
            id_map_add(&functions, selection_at(&catalog->shown, row)->function);
        keep_keys(&data->slices.items[i].functions, &functions);
    }
    id_map_free(&functions);
}

static const struct id_list *mentioned_in(const struct slice *slice, bool files)
{
    return files ? &slice->files : &slice->functions;
}

static struct mentions mentions_build(const struct site_data *data, bool files, size_t id_count)
{
    size_t *starts = memory_zeroed(id_count + 1, sizeof *starts);
    for (size_t slice = 0; slice < data->slices.count; slice++) {
        const struct id_list *list = mentioned_in(&data->slices.items[slice], files);
        for (size_t i = 0; i < list->ids.count; i++)
            starts[list->ids.items[i]]++;
    }
    for (size_t id = 0; id < id_count; id++)
        starts[id + 1] += starts[id];
    // Filling each list from its end leaves `starts` at the beginnings.
    uint32_t *slices = memory_alloc(starts[id_count], sizeof *slices);
    for (size_t slice = data->slices.count; slice--;) {
        const struct id_list *list = mentioned_in(&data->slices.items[slice], files);
        for (size_t i = 0; i < list->ids.count; i++)
            slices[--starts[list->ids.items[i]]] = (uint32_t)slice;
    }
    return (struct mentions){starts, slices};
}

struct mentions mentions_of_functions(const struct site_data *data)
{
    return mentions_build(data, false, catalog_string_count(data->catalog));
}

struct mentions mentions_of_files(const struct site_data *data)
{
    return mentions_build(data, true, data->catalog->files.count);
}

void mentions_add(const struct mentions *mentions, size_t id, struct part *part)
{
    part_add_ascending(part, &mentions->slices[mentions->starts[id]],
                       mentions->starts[id + 1] - mentions->starts[id]);
}

void mentions_free(struct mentions *mentions)
{
    free(mentions->starts);
    free(mentions->slices);
}
