#include "coordinator/cli/profdata.h"
#include "proto/base/file.h"
#include "proto/base/stream.h"
#include "proto/model/object/object_source.h"
#include "proto/model/profile/recording_table.h"
#include "proto/wire/claim.h"

#include <sys/stat.h>
#include <unistd.h>

#define FIELD(name) offsetof(struct profdata_settings, name)

static const struct option options[] = {
    {"instr", 0, OPTION_FLAG, FIELD(instr), NULL, "instrumentation profiles (the default)"},
    {"sample", 0, OPTION_FLAG, FIELD(sample), NULL, "sample profiles"},
    {"output", 'o', OPTION_TEXT, FIELD(output), "FILE", "where to write (default: -)"},
};

const struct option_group profdata_options = {"Profiles", options, COUNT_OF(options)};

bool profdata_read(struct profdata *data, const struct profdata_settings *settings,
                   struct text_list paths, const uint64_t *weights, const struct invocation *call)
{
    *data = (struct profdata){0};
    if (!piped_input_take(&data->piped, &paths, call))
        return false;
    enum input_kind kind = settings->sample ? INPUT_SAMPLE_PROFILE : INPUT_INSTR_PROFILE;
    bool correlated = settings->instr_options & INSTR_OPTION_CORRELATED;
    const struct pipeline_request request = {
        .settings = &settings->pipeline,
        .paths = paths,
        .weights = weights,
        .kinds = KIND_BIT(kind) | (settings->sample || correlated ? KIND_BIT(INPUT_OBJECT) : 0) |
                 (settings->sample ? KIND_BIT(INPUT_PERF) : 0),
        .fallback = kind,
        .options = {[INPUT_INSTR_PROFILE] = INSTR_OPTION_SUM_ALL | settings->instr_options,
                    // The profiles' reader opens the program; as an input it has nothing to add.
                    [INPUT_OBJECT] =
                        correlated ? OBJECT_NO_COVERAGE | OBJECT_TOTALS_ONLY | OBJECT_NO_PROBES : 0,
                    [INPUT_PERF] = PERF_OPTION_AS_SAMPLE_PROFILE},
        .keep_repeats = true,
        .every_file = true,
        .directory_order = true,
        .bounded = settings->outline_will_do ? TABLE_BIT(TABLE_SAMPLES) : 0,
        .sample_outlines = true,
    };
    if (!pipeline_run(&data->pipeline, &request, call))
        return false;
    data->samples = data->pipeline.merged.tables[TABLE_SAMPLES];
    data->records = data->pipeline.merged.tables[TABLE_INSTRUMENTATION];
    return true;
}

static bool refuse_mix(const struct profile_inputs *inputs, const char *kind, uint32_t position,
                       const char *other_kind, uint32_t other_position)
{
    complain("profiles of two kinds cannot be merged: %s is of the kind %s, and %s of the kind %s",
             profile_inputs_path(inputs, position), kind,
             profile_inputs_path(inputs, other_position), other_kind);
    return false;
}

static bool settle_samples(struct profdata *data)
{
    struct sample_profile *picked = &data->samples->profiles[0];
    for (size_t kind = 1; kind < SAMPLE_KIND_COUNT; kind++) {
        struct sample_profile *profile = &data->samples->profiles[kind];
        if (profile->present && picked->present)
            return refuse_mix(&data->samples->inputs, sample_kind_name(picked->kind),
                              picked->first_position, sample_kind_name(profile->kind),
                              profile->first_position);
        picked = profile->present ? profile : picked;
    }
    data->sample_profile = picked;
    return true;
}

static bool settle_records(struct profdata *data)
{
    static const struct instr_profile empty;
    const struct instr_profile *profiles = data->records->profiles.items;
    data->instr_profile = data->records->profiles.count ? profiles : &empty;
    if (data->records->profiles.count < 2)
        return true;
    struct arena arena = {0};
    refuse_mix(&data->records->inputs, instr_kind_name(profiles[0].flags, &arena),
               profiles[0].first_position, instr_kind_name(profiles[1].flags, &arena),
               profiles[1].first_position);
    arena_free(&arena);
    return false;
}

bool profdata_settle(struct profdata *data, const struct profdata_settings *settings)
{
    if (settings->sample && settings->instr) {
        complain("--sample and --instr exclude each other");
        return false;
    }
    return settings->sample ? settle_samples(data) : settle_records(data);
}

static bool are_one_file(const char *a, const char *b)
{
    struct stat left, right;
    return stat(a, &left) == 0 && stat(b, &right) == 0 && S_ISREG(left.st_mode) &&
           left.st_dev == right.st_dev && left.st_ino == right.st_ino;
}

bool profdata_read_one(struct profdata *data, const struct profdata_settings *settings,
                       const char *path, const struct invocation *call)
{
    *data = (struct profdata){0};
    if (settings->output && are_one_file(path, settings->output)) {
        complain("%s: the listing would replace the profile; give -o another file", path);
        return false;
    }
    if (!profdata_read(data, settings, (struct text_list){&path, 1}, NULL, call) ||
        pipeline_complain(&data->pipeline, true) != EXIT_DONE || !profdata_settle(data, settings))
        return false;
    if (settings->sample ? data->sample_profile->present : data->records->profiles.count > 0)
        return true;
    complain("%s: there is no %s profile in it", path,
             settings->sample ? "sample" : "instrumentation");
    return false;
}

bool profdata_read_head(const char *path, struct buffer *head, struct error *err)
{
    uint64_t size;
    int fd = file_open(path, &size, err);
    if (fd < 0)
        return false;
    struct stream stream;
    for (bool more = stream_open(&stream, fd, size, err); more && head->size < CANDIDATE_HEAD_SIZE;)
        more = stream_read(&stream, CANDIDATE_HEAD_SIZE - head->size, head, err);
    stream_close(&stream);
    close(fd);
    return !error_is_set(err);
}

void profdata_close(struct profdata *data)
{
    pipeline_close(&data->pipeline);
    piped_input_remove(&data->piped);
}
