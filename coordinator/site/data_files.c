// The source files in order of their paths, and the ways to find one or a folder of them.
#include "coordinator/site/mentions.h"

enum {
    FILES_PER_BUCKET = 4096,
    // The browser sums up a smaller folder from its files.
    LARGE_FOLDER = 2 * FILES_PER_SLICE,
};

struct file_writer {
    struct site_data *data;
    struct mentions mentions;
    struct part *buckets;
    size_t large_folders;
    uint64_t hash;
};

// Files whose paths start alike have consecutive ids.
struct folder {
    struct bytes path;
    uint32_t first, end;
};

static struct bytes path_of(const struct catalog *catalog, size_t id)
{
    return interner_get(&catalog->paths, (uint32_t)id);
}

// A text of numbers, and then each path.
void data_add_file_records(struct part *part, const struct catalog *catalog,
                           const struct id_map *files, bool measured)
{
    struct part records = {0};
    for (size_t i = 0; i < files->keys.count; i++) {
        const struct site_file *file = &catalog->files.items[files->keys.items[i]];
        part_add_number(&records, files->keys.items[i]);
        part_add_number(&records, file->status);
        part_add_number(&records,
                        measured || site_file_is_short(file) ? 1 + (uint64_t)file->line_count : 0);
    }
    part_add_clean_text(part, buffer_bytes(&records.numbers));
    part_free(&records);
    for (size_t i = 0; i < files->keys.count; i++)
        part_add_text(part, path_of(catalog, files->keys.items[i]));
}

size_t data_path_buckets(const struct site_data *data)
{
    return 1 + data->catalog->files.count / FILES_PER_BUCKET;
}

// Begins an entry of the index. The caller adds what only a folder has.
static struct part *index_path(struct file_writer *writer, struct folder range, bool is_folder)
{
    uint32_t hash = data_name_hash(range.path);
    struct part *bucket = &writer->buckets[hash % data_path_buckets(writer->data)];
    part_add_number(bucket, hash);
    part_add_number(bucket, range.first);
    part_add_number(bucket, is_folder ? range.end - range.first : 0);
    return bucket;
}

static void add_sums(struct part *part, const struct catalog *catalog, size_t first, size_t end)
{
    struct remark_totals sums = {0};
    bool foreign = true;
    for (size_t id = first; id < end; id++) {
        const struct site_file *file = &catalog->files.items[id];
        foreign &= file->foreign;
        sums.all += file->totals.all;
        sums.notable += file->totals.notable;
        sums.hottest_notable = number_max(sums.hottest_notable, file->totals.hottest_notable);
    }
    part_add_number(part, foreign);
    part_add_number(part, sums.all);
    part_add_number(part, sums.notable);
    part_add_number(part, sums.hottest_notable);
}

// 0 if it has none.
static size_t digest_slice_of(const struct site_data *data, uint32_t file)
{
    const struct id_list *files = &data->plan.digested_files;
    size_t at = COUNT_BEFORE(files->ids.count, i, files->ids.items[i] < file);
    size_t slice = data->plan.first_digest + ORDER_COUNT + at;
    return at < files->ids.count && files->ids.items[at] == file && data->slices.items[slice].size
               ? slice
               : 0;
}

static void write_slice(struct file_writer *writer, size_t index)
{
    struct site_data *data = writer->data;
    struct slice *slice = &data->slices.items[index];
    struct part part = {0};
    struct id_map files = {0};
    slice->signature = data->catalog->indexed ? signature_new() : NULL;
    for (uint32_t id = (uint32_t)slice->first; id < slice->end; id++) {
        id_map_add(&files, id);
        add_sums(&part, data->catalog, id, id + 1);
        mentions_add(&writer->mentions, id, &part);
        part_add_number(&part, digest_slice_of(data, id));
        index_path(writer, (struct folder){path_of(data->catalog, id), id, id + 1}, false);
        if (slice->signature)
            signature_add(slice->signature, path_of(data->catalog, id));
    }
    data_add_file_records(&part, data->catalog, &files, true);
    id_map_free(&files);
    writer->hash += part_write(&part, data->sink, "files", index);
}

// The folder of the first `size` bytes of the file's path. No earlier file may be in it.
static struct folder folder_from(const struct catalog *catalog, uint32_t first, size_t size)
{
    struct bytes path = {path_of(catalog, first).data, size};
    size_t count = COUNT_BEFORE(catalog->files.count - first, i,
                                bytes_starts_with(path_of(catalog, first + i), path));
    return (struct folder){path, first, first + (uint32_t)count};
}

static size_t common_size(struct bytes a, struct bytes b)
{
    size_t size = 0;
    while (size < a.size && size < b.size && a.data[size] == b.data[size])
        size++;
    return size;
}

// What folderEntries in web/files.js would make of its files. An entry is given by its first and
// last file.
static void write_listing(struct file_writer *writer, struct folder folder)
{
    const struct catalog *catalog = writer->data->catalog;
    struct part part = {0};
    struct id_map files = {0};
    for (uint32_t first = folder.first, end; first < folder.end; first = end) {
        struct bytes path = path_of(catalog, first);
        size_t slash = folder.path.size + 1;
        while (slash < path.size && path.data[slash] != '/')
            slash++;
        end = slash < path.size ? folder_from(catalog, first, slash + 1).end : first + 1;
        id_map_add(&files, first);
        id_map_add(&files, end - 1);
        part_add_number(&part, first);
        part_add_number(&part, end - first);
        add_sums(&part, catalog, first, end);
    }
    data_add_file_records(&part, catalog, &files, true);
    id_map_free(&files);
    writer->hash += part_write(&part, writer->data->sink, "folders", writer->large_folders++);
}

// 1 + its listing or else 0, and the slices with its remarks.
static void index_folder(struct file_writer *writer, struct folder folder)
{
    struct part *bucket = index_path(writer, folder, true);
    bool large = folder.end - folder.first > LARGE_FOLDER;
    if (large)
        write_listing(writer, folder);
    part_add_number(bucket, large ? writer->large_folders : 0);
    const struct mentions *mentions = &writer->mentions;
    struct id_list slices = {0};
    for (size_t i = mentions->starts[folder.first]; i < mentions->starts[folder.end]; i++)
        if (writer->data->slices.items[mentions->slices[i]].kind == SLICE_REMARKS)
            array_push(&slices.ids, mentions->slices[i]);
    id_list_tidy(&slices);
    part_add_ascending(bucket, slices.ids.items, slices.ids.count);
    array_free(&slices.ids);
}

static void index_folders(struct file_writer *writer)
{
    const struct catalog *catalog = writer->data->catalog;
    if (catalog->files.count)
        index_folder(writer, folder_from(catalog, 0, 0));
    for (uint32_t id = 0; id < catalog->files.count; id++) {
        struct bytes path = path_of(catalog, id);
        for (size_t at = id ? common_size(path_of(catalog, id - 1), path) : 0; at < path.size; at++)
            if (path.data[at] == '/')
                index_folder(writer, folder_from(catalog, id, at + 1));
    }
}

uint64_t data_write_files(struct site_data *data)
{
    struct file_writer writer = {
        .data = data,
        .mentions = mentions_of_files(data),
        .buckets = memory_zeroed(data_path_buckets(data), sizeof(struct part)),
    };
    for (size_t slice = data->first_file_slice; slice < data->plan.searched_slices; slice++)
        write_slice(&writer, slice);
    index_folders(&writer);
    for (size_t i = 0; i < data_path_buckets(data); i++)
        writer.hash += part_write(&writer.buckets[i], data->sink, "paths", i);
    mentions_free(&writer.mentions);
    free(writer.buckets);
    return writer.hash;
}
