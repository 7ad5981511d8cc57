// The readers, run as a worker runs them.
#include "proto/base/file.h"
#include "proto/base/hash.h"
#include "proto/base/number.h"
#include "proto/model/object/object_source.h"
#include "proto/wire/claim.h"
#include "tests/fuzz/targets.h"
#include "worker/task.h"

#include <inttypes.h>
#include <unistd.h>

enum { MOST_PARTS = 3 };

// Stands between a program and its .dwp file.
#define SEPARATOR BYTES("<<dwp>>")

static void keep_result(void *context, struct bytes result)
{
    buffer_add(context, result);
}

static void ignore_progress(void *context, uint64_t bytes_read)
{
    (void)context, (void)bytes_read;
}

// Content that would be split if it were large is split now and then.
static uint32_t count_parts(const struct fuzz_case *given)
{
    struct claim claim = claim_input(&(struct candidate){
        .name = BYTES("input"),
        .head = {given->data.data, number_min(given->data.size, CANDIDATE_HEAD_SIZE)},
        .size = GIB,
        .named = true,
    });
    bool splits = claim.kind == given->kind && claim.parts > 1;
    return splits ? given->data.size % MOST_PARTS + 1 : 1;
}

void fuzz_save_seed(const struct fuzz_case *given, const char *target, struct bytes seed)
{
    char *path = memory_printf("%s/%s/%" PRIx64, given->seed_folder, target, hash_bytes(seed));
    file_save(path, seed, &(struct error){0});
    free(path);
}

static void save_seeds(const struct fuzz_case *given, struct bytes result,
                       const struct dataset *dataset)
{
    struct buffer snapshot = {0}, partition = {0};
    fuzz_write_snapshot(dataset, &snapshot, &partition);
    fuzz_save_seed(given, "partition", buffer_bytes(&partition));
    fuzz_save_seed(given, "snapshot", buffer_bytes(&snapshot));
    fuzz_save_seed(given, "result", result);
    fuzz_save_tasks(given, dataset);
    buffer_free(&snapshot);
    buffer_free(&partition);

    struct buffer entry = {0};
    buffer_add_sized(&entry, BYTES("")); // no companions
    buffer_add_uleb(&entry, 1);          // row
    buffer_add(&entry, result);
    fuzz_save_seed(given, "cache-entry", buffer_bytes(&entry));
    buffer_free(&entry);
}

static void read_file(const struct fuzz_case *given, const char *path, uint32_t options)
{
    struct input inputs[MOST_PARTS];
    uint32_t parts = count_parts(given);
    for (uint32_t part = 0; part < parts; part++)
        inputs[part] = (struct input){.path = path,
                                      .kind = given->kind,
                                      .options = options,
                                      .part = part,
                                      .parts = parts,
                                      .size = given->data.size,
                                      .weight = 1};
    struct buffer result = {0};
    struct files files = {.link = &(struct link){.channel = CHANNEL_LOCAL}};
    task_run(inputs, parts,
             &(struct task_host){keep_result, ignore_progress, &result, .files = &files},
             &(struct telemetry){0});

    struct table_set merged;
    table_set_init(&merged);
    struct error err = {0};
    fuzz_require(fuzz_merge_result(&merged, buffer_bytes(&result), inputs, parts, &err),
                 "a reader's own result is refused: %s\n", err.what);
    table_set_finish(&merged, 1);
    if (given->seed_folder)
        save_seeds(given, buffer_bytes(&result), &merged.dataset);
    if (given->thorough)
        fuzz_reports(&merged.dataset);
    table_set_free(&merged);
    buffer_free(&result);
}

static void read_from_memory(const struct fuzz_case *given, uint32_t options)
{
    struct memory_file file = memory_file_of(given->data);
    read_file(given, file.path, options);
    close(file.fd);
}

// The readers that have options use the lowest bit for their other way of counting.
void fuzz_reader(const struct fuzz_case *given)
{
    uint32_t options = hash_bytes(given->data) >> 63;
    read_from_memory(given, options);
    if (given->seed_folder)
        read_from_memory(given, !options);
}

void fuzz_probes(const struct fuzz_case *given)
{
    read_from_memory(given, OBJECT_NO_COVERAGE);
}

void fuzz_split_dwarf(const struct fuzz_case *given)
{
    const char *separator = bytes_find(given->data, SEPARATOR);
    if (!separator)
        return;
    struct fuzz_case program = *given;
    program.data = bytes_between(given->data.data, separator);
    char *folder = fuzz_folder_new();
    char *path = memory_printf("%s/program", folder), *package = memory_printf("%s.dwp", path);
    struct error err = {0};
    file_save(path, program.data, &err);
    file_save(package, bytes_after(given->data, program.data.size + SEPARATOR.size), &err);
    fuzz_require(!error_is_set(&err), "%s\n", err.what);
    read_file(&program, path, 0);
    file_remove_tree(folder);
    free(package);
    free(path);
    free(folder);
}
