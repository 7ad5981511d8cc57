// The profile readers, tables and writers in one process, without workers or libraries, so that it
// can be built for another machine and run under qemu-user.
// usage: profile_merge sample|instr text|binary OUTPUT INPUT...
#include "coordinator/console/messages.h"
#include "coordinator/llvm/instr_writer.h"
#include "coordinator/llvm/sample_writer.h"
#include "proto/base/file.h"
#include "worker/job.h"

#include <stdio.h>
#include <unistd.h>

enum { ARGUMENT_KIND = 1, ARGUMENT_FORM, ARGUMENT_OUTPUT, ARGUMENT_INPUTS };

extern const struct reader sample_profile_reader, instr_profile_reader;

struct job_output {
    const struct table_type *type;
    void *table;
    struct origin origin;
};

void complain_about(const char *path, const struct error *err)
{
    fprintf(stderr, "%s: %s\n", path, err->what);
    exit(1);
}

void job_emit(struct job *job, enum table_id table, struct bytes segment)
{
    (void)table;
    struct error err = {0};
    if (!job->output->type->merge(job->output->table, segment, &job->output->origin, &err))
        complain_about(job->input->path, &err);
}

void job_skipped(struct job *job, const char *member, const char *format, ...)
{
    (void)member;
    fprintf(stderr, "%s: %s\n", job->input->path, format);
}

void job_pass_over(struct job *job)
{
    job_skipped(job, NULL, "not a profile");
}

void job_progress(struct job *job, uint64_t bytes)
{
    (void)job;
    (void)bytes;
}

static void read_files(const struct reader *reader, struct job_output *output, char **paths,
                       uint32_t count)
{
    struct input *inputs = memory_alloc(count, sizeof *inputs);
    struct job job = {.output = output};
    for (uint32_t i = 0; i < count; i++) {
        struct error err = {0};
        inputs[i] = (struct input){.path = paths[i], .parts = 1, .position = i, .weight = 1};
        output->origin = (struct origin){.inputs = &inputs[i], .input_count = 1};
        job.input = &inputs[i];
        job.index_in_group = i;
        job.fd = file_open(paths[i], &inputs[i].size, &err);
        if (job.fd < 0 || !reader->read(&job, &err))
            complain_about(paths[i], &err);
        close(job.fd);
        arena_free(&job.arena);
    }
    output->origin = (struct origin){.inputs = inputs, .input_count = count};
    if (reader->flush)
        reader->flush(&job);
    free(inputs);
}

static void write_samples(const struct sample_table *table, bool text, struct output_file *file)
{
    for (size_t kind = 0; kind < SAMPLE_KIND_COUNT; kind++) {
        const struct sample_output output = {
            .names = &table->names, .profile = &table->profiles[kind], .threads = 1};
        if (output.profile->present)
            (text ? sample_write_text : sample_write_extbinary)(&output, file);
    }
}

static void write_records(const struct instr_table *table, bool text, struct output_file *file)
{
    for (size_t i = 0; i < table->profiles.count; i++) {
        const struct instr_output output = {.set = &table->set,
                                            .profile = &table->profiles.items[i]};
        struct buffer out = {0};
        (text ? instr_write_text : instr_write_indexed)(&output, &out);
        output_file_write(file, buffer_bytes(&out));
        buffer_free(&out);
    }
}

int main(int count, char **arguments)
{
    if (count <= ARGUMENT_INPUTS)
        return 2;
    bool samples = strcmp(arguments[ARGUMENT_KIND], "sample") == 0;
    bool text = strcmp(arguments[ARGUMENT_FORM], "text") == 0;
    struct job_output output = {.type = samples ? &sample_table_type : &instr_table_type};
    output.table = output.type->create();
    read_files(samples ? &sample_profile_reader : &instr_profile_reader, &output,
               arguments + ARGUMENT_INPUTS, (uint32_t)(count - ARGUMENT_INPUTS));
    output.type->finish(output.table, 1);
    struct output_file file;
    output_file_open(&file, arguments[ARGUMENT_OUTPUT], NULL);
    if (samples)
        write_samples(output.table, text, &file);
    else
        write_records(output.table, text, &file);
    output.type->destroy(output.table);
    return !output_file_close(&file);
}
