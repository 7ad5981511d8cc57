// Reads instrumentation profiles. A program leaves one for each run, all with the same functions,
// so a group of files is summed here and sent as one.
#include "proto/base/file.h"
#include "proto/base/stream.h"
#include "proto/base/word.h"
#include "proto/model/profile/instr_table.h"
#include "proto/wire/claim.h"
#include "worker/job.h"
#include "worker/profile/instr_file.h"
#include "worker/profile/profile_limits.h"

#include <sys/mman.h>

// An indexed profile that is larger is sent a piece at a time.
#define LARGEST_WHOLE_FILE (8 * MIB)
enum { RECORDS_PER_PIECE = 8192 };

struct group {
    struct instr_set sum;
    struct instr_name_lists name_lists;
    struct counter_maps programs;
    struct buffer content;
};

static bool parse(struct instr_file *file, struct bytes content)
{
    uint64_t magic = content.size >= sizeof magic ? word_load(content.data) : 0;
    uint64_t swapped = __builtin_bswap64(magic);
    if (magic == INSTR_RAW_MAGIC_64 || magic == INSTR_RAW_MAGIC_32 ||
        swapped == INSTR_RAW_MAGIC_64 || swapped == INSTR_RAW_MAGIC_32)
        return instr_raw_parse(file, content);
    if (magic == INSTR_INDEXED_MAGIC)
        return instr_indexed_parse(file, content);
    if (magic == MEMPROF_RAW_MAGIC || swapped == MEMPROF_RAW_MAGIC)
        return fail_with(file->err, "memory profiles (memprof) are not supported");
    struct bytes head = {content.data, number_min(content.size, CANDIDATE_HEAD_SIZE)};
    struct claim claim = claim_profile(&(struct candidate){.name = BYTES(""), .head = head});
    if (claim.strength == CLAIM_BY_CONTENT && claim.kind == INPUT_SAMPLE_PROFILE)
        return fail_with(file->err, "this is a sample profile: use --sample");
    return instr_text_parse(file, content);
}

// The file's runs are shared out among its traces.
static void add_traces(struct job *job, struct instr_set *sum, const struct instr_file *file,
                       uint32_t input)
{
    size_t count = file->traces.count;
    for (size_t i = 0; i < count; i++) {
        struct instr_trace trace = file->traces.items[i];
        trace.arrival = instr_arrival(input, (uint32_t)i);
        trace.runs = file->traced_runs / count + (i < file->traced_runs % count);
        trace.length = number_min(trace.length, job->input->options >> INSTR_OPTION_TRACE_SHIFT);
        if (trace.length)
            instr_traces_add(&sum->traces, trace);
    }
}

// `input` is its index among those of the sum, and `place` that of its first record in it.
static void add_file(struct job *job, struct instr_set *sum, struct instr_file *file,
                     uint32_t input, uint32_t place)
{
    bool apart = file->is_indexed && !(job->input->options & INSTR_OPTION_SUM_ALL);
    uint32_t unwanted = job->input->options & INSTR_OPTION_TRACES ? 0 : INSTR_TEMPORAL;
    instr_set_add_kind(sum, file->flags & ~unwanted, input);
    add_traces(job, sum, file, input);
    for (size_t i = 0; i < file->binary_ids.count; i++)
        interner_add(&sum->binary_ids, file->binary_ids.items[i]);
    for (size_t i = 0; i < file->records.count; i++) {
        struct instr_record *record = &file->records.items[i];
        record->shape.flags = file->flags & INSTR_KIND_FLAGS;
        record->shape.is_indexed = apart;
        record->arrival = instr_arrival(input, place + (uint32_t)i);
    }
    // Apart, because comparing a shape right after writing a part of it stalls the processor.
    for (size_t i = 0; i < file->records.count; i++)
        instr_set_add(sum, &file->records.items[i], 1);
    job->rows += file->records.count;
}

static void report_losses(struct job *job, const struct instr_file *file)
{
    if (!file->has_flags)
        job_skipped(job, NULL, "the profile is empty");
    if (file->flags & INSTR_MEMORY_PROFILE)
        job_skipped(job, NULL, "its memory profile (memprof) is left out; its counters are read");
    if (error_is_set(&file->corruption))
        job_skipped(job, NULL, "%s; it is read all the same", file->corruption.what);
    if (file->has_uniformity)
        job_skipped(job, NULL, "its GPU uniformity data is left out; its counters are read");
    if (file->flags & INSTR_TEMPORAL && !(job->input->options & INSTR_OPTION_TRACES))
        job_skipped(job, NULL, "its temporal traces are left out; its counters are read");
}

struct pieces {
    struct bytes mapped;
    bool sends;
    uint32_t sent; // records
    struct instr_set set;
    struct arena arena;
};

static void end_piece(struct instr_file *file)
{
    struct pieces *pieces = file->context;
    if (pieces->sends) {
        struct buffer segment = {0};
        add_file(file->job, &pieces->set, file, 0, pieces->sent);
        instr_set_encode(&pieces->set, &segment);
        job_emit(file->job, TABLE_INSTRUMENTATION, buffer_bytes(&segment));
        buffer_free(&segment);
    }
    pieces->sent += (uint32_t)file->records.count;
    file->records.count = 0;
    instr_set_free(&pieces->set);
    arena_free(&pieces->arena);
    madvise((void *)pieces->mapped.data, pieces->mapped.size, MADV_DONTNEED);
    job_progress(file->job, 0);
}

static void drain(struct instr_file *file)
{
    if (file->records.count >= RECORDS_PER_PIECE)
        end_piece(file);
}

static bool pass_over_pieces(struct job *job, struct bytes mapped, bool sends, struct error *err)
{
    struct pieces pieces = {mapped, .sends = sends};
    struct instr_name_lists name_lists = {0};
    struct instr_file file = {.job = job,
                              .names = &pieces.set.names,
                              .name_lists = &name_lists,
                              .arena = &pieces.arena,
                              .err = err,
                              .drain = drain,
                              .context = &pieces};
    bool ok = instr_indexed_parse(&file, mapped);
    pieces.sends &= ok;
    end_piece(&file);
    if (pieces.sends)
        report_losses(job, &file);
    instr_file_free(&file);
    instr_name_lists_free(&name_lists);
    return ok;
}

// Nothing is sent until all has been checked, since a damaged file adds nothing.
static bool read_in_pieces(struct job *job, struct error *err)
{
    void *data = mmap(NULL, job->input->size, PROT_READ, MAP_PRIVATE, job->fd, 0);
    if (data == MAP_FAILED)
        return fail_with(err, "cannot read: %m");
    struct bytes mapped = {data, job->input->size};
    bool ok = pass_over_pieces(job, mapped, false, err) && pass_over_pieces(job, mapped, true, err);
    munmap(data, mapped.size);
    return ok;
}

static bool is_large_and_indexed(const struct job *job)
{
    char magic[INSTR_WORD];
    return job->input->size > LARGEST_WHOLE_FILE &&
           file_read_at(job->fd, 0, magic, sizeof magic, &(struct error){0}) &&
           word_load(magic) == INSTR_INDEXED_MAGIC;
}

static bool read_profile(struct job *job, struct error *err)
{
    if (is_large_and_indexed(job))
        return read_in_pieces(job, err);
    if (!job->group)
        job->group = memory_zeroed(1, sizeof(struct group));
    struct group *group = job->group;
    struct instr_file file = {.job = job,
                              .programs = &group->programs,
                              .names = &group->sum.names,
                              .name_lists = &group->name_lists,
                              .arena = &job->arena,
                              .err = err};
    struct stream stream;
    group->content.size = 0;
    bool ok = stream_open(&stream, job->fd, job->input->size, err) &&
              stream_read_all(&stream, PROFILE_MAX_SIZE, &group->content, err) &&
              parse(&file, buffer_bytes(&group->content));
    stream_close(&stream);
    if (ok && error_is_set(&file.corruption) && !(job->input->options & INSTR_OPTION_ANY_COUNTS)) {
        *err = file.corruption;
        ok = false;
    }
    if (ok && file.has_flags)
        add_file(job, &group->sum, &file, job->index_in_group, 0);
    if (ok)
        report_losses(job, &file);
    instr_file_free(&file);
    return ok;
}

static void flush(struct job *job)
{
    struct group *group = job->group;
    if (!group)
        return;
    group->content.size = 0;
    instr_set_encode(&group->sum, &group->content);
    job_emit(job, TABLE_INSTRUMENTATION, buffer_bytes(&group->content));
    instr_set_free(&group->sum);
    instr_name_lists_free(&group->name_lists);
    counter_maps_free(&group->programs);
    buffer_free(&group->content);
    free(group);
    job->group = NULL;
}

const struct reader instr_profile_reader = {.read = read_profile, .flush = flush};
