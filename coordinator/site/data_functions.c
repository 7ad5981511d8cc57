// Finds a function by the name in an address.
#include "coordinator/site/glossary.h"
#include "coordinator/site/mentions.h"

enum { FUNCTIONS_PER_BUCKET = 16384 };

// It must be easy to repeat in the browser. Only printable ASCII counts, since no repair changes
// that. tests/data/twins.json holds this and nameHash in web/store.js to the same cases.
uint32_t data_name_hash(struct bytes name)
{
    enum { FACTOR = 31 };
    uint32_t hash = 0;
    for (size_t i = 0; i < name.size; i++)
        if (name.data[i] >= ' ' && name.data[i] <= '~')
            hash = hash * FACTOR + (uint8_t)name.data[i];
    return hash;
}

uint64_t data_hash_names(struct site_data *data, size_t index)
{
    struct buffer scratch = {0};
    size_t end = number_min((index + 1) * NAMES_PER_HASH_JOB, catalog_string_count(data->catalog));
    for (uint32_t id = (uint32_t)(index * NAMES_PER_HASH_JOB); id < end; id++)
        if (data->catalog->roles.items[id] & ROLE_FUNCTION)
            data->name_hashes[id] = data_name_hash(glossary_key(data->catalog, id, &scratch));
    buffer_free(&scratch);
    return 0;
}

// A range of the namesakes, and the names that they share.
uint64_t data_write_namesakes(struct site_data *data, size_t index)
{
    const struct remark_table *remarks = data->catalog->remarks;
    struct id_list strings = {0};
    size_t end = number_min((index + 1) * NAMESAKES_PER_PART, remarks->namesakes.count);
    for (size_t i = index * NAMESAKES_PER_PART; i < end; i++) {
        array_push(&strings.ids, remarks->namesakes.items[i].name);
        array_push(&strings.ids, remarks->first_namesake + (uint32_t)i);
    }
    id_list_tidy(&strings);
    struct part part = {0};
    glossary_add(&part, data->catalog, strings.ids.items, strings.ids.count);
    array_free(&strings.ids);
    return part_write(&part, data->folder, "namesakes", index);
}

// How many functions have its name, or 0 if it is alone; then the name, and the first of them.
static void add_namesakes(struct part *part, const struct remark_table *remarks, uint32_t id)
{
    uint32_t name = namesake_name(remarks, id), end;
    uint32_t first = namesakes_called(remarks, name, &end);
    part_add_number(part, end - first);
    if (first < end) {
        part_add_number(part, name);
        part_add_number(part, first);
    }
}

// How many slices have a copy of its remarks; then the first of them.
static void add_copies(struct part *part, const struct site_data *data, uint32_t id)
{
    const uint32_t *starts = data->scattered.starts;
    if (!starts || starts[id] == starts[id + 1]) {
        part_add_number(part, 0);
        return;
    }
    size_t first = starts[id] / data->layout.remarks_per_slice;
    part_add_number(part, number_divide_up(starts[id + 1], data->layout.remarks_per_slice) - first);
    part_add_number(part, data->scattered.first_slice + first);
}

size_t data_function_buckets(const struct site_data *data)
{
    return 1 + sheet_row_count(data->catalog->functions) / FUNCTIONS_PER_BUCKET;
}

uint64_t data_write_functions(struct site_data *data)
{
    const struct catalog *catalog = data->catalog;
    size_t buckets = data_function_buckets(data);
    struct part *parts = memory_zeroed(buckets, sizeof *parts);
    struct mentions mentions = mentions_of_functions(data);
    for (uint32_t id = 0; id < catalog_string_count(catalog); id++) {
        if (!(catalog->roles.items[id] & ROLE_FUNCTION))
            continue;
        uint32_t hash = data->name_hashes[id];
        struct part *part = &parts[hash % buckets];
        part_add_number(part, hash);
        part_add_number(part, id);
        mentions_add(&mentions, id, part);
        add_copies(part, data, id);
        add_namesakes(part, catalog->remarks, id);
    }
    uint64_t hash = 0;
    for (size_t bucket = 0; bucket < buckets; bucket++)
        hash += part_write(&parts[bucket], data->folder, "functions", bucket);
    mentions_free(&mentions);
    free(parts);
    return hash;
}
