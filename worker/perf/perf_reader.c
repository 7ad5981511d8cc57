// Reads a perf recording twice: for what was mapped where, and then for the samples. Each distinct
// address is looked up once, in the binary that it belongs to.
#include "proto/base/number.h"
#include "proto/base/sort.h"
#include "proto/base/stream.h"
#include "worker/perf/binaries.h"
#include "worker/perf/located.h"
#include "worker/perf/perf_header.h"

#include <inttypes.h>
#include <unistd.h>

struct perf_reading {
    struct job *job;
    struct perf_file file;
    struct address_spaces spaces;
    struct stacks stacks;
    uint64_t position; // of the record in hand; serves as its time where it has none
    uint64_t samples, lost;
};

static void take_change(void *context, struct perf_record *record)
{
    struct perf_reading *reading = context;
    uint64_t time = ++reading->position;
    if (record->type == PERF_SAMPLE)
        return;
    if (record->type == PERF_LOST) {
        cursor_uint(&record->body, 8); // the counter
        reading->lost = number_add(reading->lost, cursor_uint(&record->body, 8));
    }
    perf_record_read_time(&reading->file, record, &time);
    address_spaces_take(&reading->spaces, record, time, &reading->job->arena);
}

static void take_sample(void *context, struct perf_record *record)
{
    struct perf_reading *reading = context;
    struct perf_sample sample;
    sample.time = ++reading->position;
    if (record->type == PERF_SAMPLE && perf_sample_read(&reading->file, record, &sample)) {
        stacks_add(&reading->stacks, &sample, record->body.err);
        reading->samples++;
    }
}

// `order` has the locations of one file.
static void look_up_file(struct perf_reading *reading, struct located *located,
                         struct binary_finder *finder, const struct sort_entry *order, size_t count,
                         uint64_t samples)
{
    struct job *job = reading->job;
    struct mapped_file mapped = reading->spaces.files.items[order->key];
    if (!mapped.build_id.size)
        mapped.build_id = perf_file_build_id(&reading->file, mapped.path);
    struct bytes shown =
        surroundings_source(&job->surroundings, BYTES(""), mapped.path, &job->arena);
    uint32_t binary = interner_add(&located->table.strings, shown);
    for (size_t i = 0; i < count; i++)
        located->binaries[order[i].id] = binary;

    struct object_file file = {0};
    if (!binary_find(finder, mapped, samples, &file))
        return;
    struct code_place *places = memory_alloc(count, sizeof *places);
    for (size_t i = 0; i < count; i++)
        places[i].offset = location_offset(&reading->stacks, order[i].id);
    struct error err = {0};
    // `collect` reports on a checkout, which does not have the sources of the system's libraries.
    located->symbolizer.symbols_only =
        job->surroundings.checkout.size &&
        (bytes_starts_with(shown, BYTES("/usr/")) || bytes_starts_with(shown, BYTES("/lib")));
    symbolize(&located->symbolizer, job, &file, places, count, &err);
    for (size_t i = 0; i < count; i++)
        located->places[order[i].id] = places[i];
    if (error_is_set(&err)) {
        error_add_prefix(&err, "in %.*s", BYTES_FORMAT(shown));
        job_damaged(job, NULL, &err);
    }
    free(places);
    object_file_close(&file);
}

static void look_up(struct perf_reading *reading, struct located *located)
{
    const struct stacks *stacks = &reading->stacks;
    size_t count = stacks->locations.keys.count;
    struct interner *strings = &located->table.strings;
    interner_add(strings, BYTES(""));
    located->places = memory_alloc(count, sizeof *located->places);
    located->binaries = memory_alloc(count, sizeof *located->binaries);
    for (size_t i = 0; i < count; i++)
        located->places[i] = (struct code_place){.spot.scope = SCOPE_NONE};
    located->binaries[LOCATION_UNKNOWN] = interner_add(strings, BYTES("[unknown]"));
    located->binaries[LOCATION_KERNEL] = located->places[LOCATION_KERNEL].symbol =
        interner_add(strings, BYTES("[kernel]"));

    uint64_t *samples = memory_zeroed(reading->spaces.files.count, sizeof *samples);
    for (uint32_t stack = (uint32_t)reading->file.events.count; stack < stacks->counts.count;
         stack++)
        if (stack_location(stacks, stack) >= LOCATION_FIRST_IN_FILE)
            samples[location_file(stacks, stack_location(stacks, stack))] +=
                stacks->counts.items[stack].samples;
    struct sort_entry *all = sort_entries_new(count), *order = all + LOCATION_FIRST_IN_FILE;
    count -= LOCATION_FIRST_IN_FILE;
    SORT_BY(order, count, id, location_file(stacks, id));
    struct binary_finder finder = {.job = reading->job};
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && order[end].key == order[first].key)
            end++;
        look_up_file(reading, located, &finder, order + first, end - first,
                     samples[order[first].key]);
    }
    binary_finder_free(&finder);
    free(all);
    free(samples);
}

static void emit(struct perf_reading *reading)
{
    struct located located = {.stacks = &reading->stacks,
                              .symbolizer.strings = &located.table.strings};
    look_up(reading, &located);
    if (reading->job->input->options & PERF_OPTION_AS_SAMPLE_PROFILE)
        located_emit_sample_profile(&located, reading->job);
    else
        located_emit_recording(&located, reading->job);
    recording_table_free(&located.table);
    array_free(&located.symbolizer.scopes);
    free(located.places);
    free(located.binaries);
}

// What stands before any damage is counted.
static void read_records(struct perf_reading *reading, struct error *err)
{
    struct error first = {0};
    perf_file_walk(&reading->file, take_change, reading, &first);
    address_spaces_settle(&reading->spaces);
    stacks_begin(&reading->stacks);
    reading->position = 0;
    if (perf_file_walk(&reading->file, take_sample, reading, err))
        *err = error_is_set(&first) ? first : reading->file.damage;
    reading->job->rows += reading->samples;
    if (reading->stacks.counts.count > reading->file.events.count)
        emit(reading);
    else if (!error_is_set(err))
        job_skipped(reading->job, NULL, "it holds no samples");
    if (reading->lost)
        job_skipped(reading->job, NULL,
                    "perf lost %" PRIu64
                    " records while recording; a lower -F or a larger -m avoids that",
                    reading->lost);
}

static bool read_recording(struct job *job, struct error *err)
{
    struct perf_reading reading = {job, .file = {job, job->fd, .size = job->input->size},
                                   .stacks = {&reading.file, .spaces = &reading.spaces}};
    if (stream_make_plain(&reading.file.fd, &reading.file.size, err) &&
        perf_header_read(&reading.file, err))
        read_records(&reading, err);
    if (reading.file.fd != job->fd && reading.file.fd >= 0)
        close(reading.file.fd);
    stacks_free(&reading.stacks);
    address_spaces_free(&reading.spaces);
    perf_file_close(&reading.file);
    return !error_is_set(err);
}

const struct reader perf_reader = {.read = read_recording};
