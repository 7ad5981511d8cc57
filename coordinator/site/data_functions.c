// Finds a function by the name in an address.
#include "coordinator/site/glossary.h"
#include "coordinator/site/mentions.h"
#include "proto/base/word.h"

enum { FUNCTIONS_PER_BUCKET = 16384 };

// It must be easy to repeat in the browser. Only printable ASCII counts, since no repair changes
// that. tests/data/twins.json holds this and nameHash in web/store.js to the same cases.
uint32_t data_name_hash(struct bytes name)
{
    enum { FACTOR = 31, SQUARE = FACTOR * FACTOR, FOURTH = SQUARE * SQUARE };
    const uint64_t ones = UINT64_MAX / 0xFF;
    uint32_t hash = 0;
    size_t i = 0;
    // Eight characters at once, joined pair by pair, while all are printable.
    for (; i + sizeof(uint64_t) <= name.size; i += sizeof(uint64_t)) {
        uint64_t word = word_load(name.data + i);
        if ((word | (word - ones * ' ') | (word + ones)) & ones * 0x80)
            break;
        word = (word & 0x00FF00FF00FF00FF) * FACTOR + (word >> 8 & 0x00FF00FF00FF00FF);
        word = (word & 0x0000FFFF0000FFFF) * SQUARE + (word >> 16 & 0x0000FFFF0000FFFF);
        hash = (hash * FOURTH + (uint32_t)word) * FOURTH + (uint32_t)(word >> 32);
    }
    for (; i < name.size; i++)
        if (name.data[i] >= ' ' && name.data[i] <= '~')
            hash = hash * FACTOR + (uint8_t)name.data[i];
    return hash;
}

// The strings of a range of the namesakes; and then those, and the names that they share, spelled
// out.
uint64_t data_write_namesakes(struct site_data *data, size_t index)
{
    const struct catalog *catalog = data->catalog;
    const uint32_t *ids = data->namesakes.ids.items;
    size_t first = index * NAMESAKES_PER_PART,
           end = number_min(first + NAMESAKES_PER_PART, data->namesakes.ids.count);
    struct id_list strings = {0};
    struct part part = {0};
    part_add_number(&part, end - first);
    for (size_t i = first; i < end; i++) {
        uint32_t name = namesake_name(catalog->remarks, ids[i]);
        part_add_number(&part, catalog_written_id(catalog, ids[i]));
        if (i == first || name != namesake_name(catalog->remarks, ids[i - 1]))
            array_push(&strings.ids, name);
        array_push(&strings.ids, ids[i]);
    }
    if (!catalog->indexed)
        id_list_tidy(&strings);
    glossary_add(&part, catalog, strings.ids.items, strings.ids.count);
    array_free(&strings.ids);
    return part_write(&part, data->sink, "namesakes", index);
}

// What one catalog knows of a function. The coordinator adds up those of all: of the numbers after
// the first two, only one catalog has each.
enum entry_number {
    ENTRY_HASH,
    ENTRY_ID,
    ENTRY_COPIES, // how many slices have a copy of its remarks
    ENTRY_FIRST_COPY,
    ENTRY_NAMESAKES, // how many functions have its name, or 0 if it is alone
    ENTRY_NAME,
    ENTRY_FIRST_NAMESAKE, // in the list of all
    ENTRY_OWN_NAMESAKE,   // likewise; the first, for the name itself
    ENTRY_NUMBER_COUNT
};

struct entry {
    uint64_t numbers[ENTRY_NUMBER_COUNT];
    struct id_list slices;
};

static void describe_namesakes(const struct site_data *data, const uint32_t *places, uint32_t id,
                               uint64_t *numbers)
{
    const struct remark_table *remarks = data->catalog->remarks;
    uint32_t name = namesake_name(remarks, id), end, first = namesakes_called(remarks, name, &end);
    if (first == end || !data->namesakes.ids.count)
        return;
    numbers[ENTRY_NAMESAKES] = end - first;
    numbers[ENTRY_NAME] = catalog_written_id(data->catalog, name);
    numbers[ENTRY_FIRST_NAMESAKE] = places[first - remarks->first_namesake];
    numbers[ENTRY_OWN_NAMESAKE] = places[(id == name ? first : id) - remarks->first_namesake];
}

// Each entry is sized, so that it can be passed on unread. Its numbers are followed by its slices.
struct buffer data_list_functions(const struct site_data *data)
{
    const struct catalog *catalog = data->catalog;
    uint32_t *places = memory_alloc(data->namesakes.ids.count, sizeof *places);
    for (uint32_t i = 0; i < data->namesakes.ids.count; i++)
        places[data->namesakes.ids.items[i] - catalog->remarks->first_namesake] = i;
    struct mentions mentions = mentions_of_functions(data);
    struct buffer list = {0}, entry = {0}, scratch = {0};
    for (uint32_t id = 0; id < catalog_string_count(catalog); id++, entry.size = 0) {
        uint64_t numbers[ENTRY_NUMBER_COUNT] = {0};
        if (catalog->roles.items[id] & ROLE_FUNCTION)
            describe_namesakes(data, places, id, numbers);
        if (mentions.starts[id] == mentions.starts[id + 1] && !numbers[ENTRY_NAMESAKES])
            continue;
        numbers[ENTRY_HASH] = data_name_hash(glossary_key(catalog, id, &scratch));
        numbers[ENTRY_ID] = catalog_written_id(catalog, id);
        if (data->copies && id < interner_count(&catalog->remarks->strings)) {
            numbers[ENTRY_COPIES] = data->copies[id].count;
            numbers[ENTRY_FIRST_COPY] = data->copies[id].first;
        }
        buffer_add_ulebs(&entry, numbers, ENTRY_NUMBER_COUNT);
        for (size_t i = mentions.starts[id]; i < mentions.starts[id + 1]; i++)
            buffer_add_uleb(&entry, mentions.slices[i]);
        buffer_add_sized(&list, buffer_bytes(&entry));
    }
    buffer_free(&entry);
    buffer_free(&scratch);
    mentions_free(&mentions);
    free(places);
    return list;
}

size_t data_function_buckets(const struct site_data *data)
{
    return 1 + sheet_total_rows(data->catalog->functions) / FUNCTIONS_PER_BUCKET;
}

static void add_entry(struct part *part, const uint64_t *numbers, struct id_list *slices)
{
    id_list_tidy(slices);
    part_add_number(part, numbers[ENTRY_HASH]);
    part_add_number(part, numbers[ENTRY_ID]);
    part_add_ascending(part, slices->ids.items, slices->ids.count);
    for (size_t i = ENTRY_COPIES; i < ENTRY_NUMBER_COUNT; i++)
        if (numbers[i < ENTRY_NAMESAKES ? ENTRY_COPIES : ENTRY_NAMESAKES] || i == ENTRY_COPIES ||
            i == ENTRY_NAMESAKES)
            part_add_number(part, numbers[i]);
}

// Takes the bucket's entries, and leaves `*next` at the record that follows them.
static uint64_t write_bucket(struct site_data *data, size_t index, struct pile_reader *reader,
                             struct cursor **next)
{
    struct id_map ids = {0};
    ARRAY(struct entry) entries = {0}; // by id in `ids`
    for (; *next; *next = pile_next(reader)) {
        struct cursor c = **next;
        if (cursor_uleb(&c) != index)
            break;
        uint64_t numbers[ENTRY_NUMBER_COUNT];
        cursor_ulebs(&c, numbers, ENTRY_NUMBER_COUNT);
        uint32_t id = id_map_add(&ids, numbers[ENTRY_ID]);
        if (id == entries.count)
            array_push(&entries, (struct entry){0});
        for (size_t i = 0; i < ENTRY_NUMBER_COUNT; i++)
            entries.items[id].numbers[i] |= numbers[i];
        while (cursor_left(&c))
            array_push(&entries.items[id].slices.ids, cursor_uleb32(&c));
    }
    struct sort_entry *order = sort_entries_new(entries.count);
    SORT_BY(order, entries.count, id, ids.keys.items[id]);
    struct part part = {0};
    for (size_t i = 0; i < entries.count; i++) {
        if (i + 2 * PREFETCH_DISTANCE < entries.count) {
            __builtin_prefetch(&entries.items[order[i + 2 * PREFETCH_DISTANCE].id].slices);
            __builtin_prefetch(entries.items[order[i + PREFETCH_DISTANCE].id].slices.ids.items);
        }
        struct entry *entry = &entries.items[order[i].id];
        add_entry(&part, entry->numbers, &entry->slices);
        array_free(&entry->slices.ids);
    }
    free(order);
    id_map_free(&ids);
    array_free(&entries);
    return part_write(&part, data->sink, "functions", index);
}

static void deal_entries(struct pile *entries, size_t buckets, struct cursor *list)
{
    struct buffer record = {0};
    while (cursor_left(list)) {
        struct bytes entry = cursor_sized(list);
        struct cursor c = cursor_over(entry, list->err);
        buffer_add_uleb(&record, cursor_uleb(&c) % buckets);
        buffer_add(&record, entry);
        pile_add(entries, &record);
    }
    buffer_free(&record);
}

uint64_t data_write_functions(struct site_data *data)
{
    const struct dataset *dataset = data->catalog->report->dataset;
    const struct depot *depot = dataset->depot;
    size_t count = data_function_buckets(data);
    struct pile entries = {"n", .depot = depot};
    for (struct letters letters =
             board_letters(dataset->board, LETTER_FUNCTIONS, data_list_functions(data));
         letters_next(&letters);)
        deal_entries(&entries, count, &letters.c);
    struct buffer content = {0};
    for (size_t i = 0; i < data->function_lists.all.count; i++) {
        struct cursor list = cursor_over(
            depot->load(depot, &data->function_lists.all.items[i], &content), depot->err);
        deal_entries(&entries, count, &list);
    }
    buffer_free(&content);
    pile_finish(&entries);
    struct pile_reader *reader = pile_open(&entries);
    struct cursor *next = pile_next(reader);
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++)
        hash += write_bucket(data, i, reader, &next);
    pile_close(reader);
    pile_free(&entries);
    return hash;
}
