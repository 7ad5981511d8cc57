#include "worker/readers.h"

extern const struct reader remarks_yaml_reader;
extern const struct reader remarks_bitstream_reader;
extern const struct reader remarks_gcc_reader;
extern const struct reader object_reader;
extern const struct reader sample_profile_reader;
extern const struct reader instr_profile_reader;
extern const struct reader time_trace_reader;
extern const struct reader stats_json_reader;
extern const struct reader stats_text_reader;
extern const struct reader perf_reader;

static const struct reader *const readers[INPUT_KIND_COUNT] = {
    [INPUT_REMARKS_YAML] = &remarks_yaml_reader,
    [INPUT_REMARKS_BITSTREAM] = &remarks_bitstream_reader,
    [INPUT_REMARKS_GCC] = &remarks_gcc_reader,
    [INPUT_OBJECT] = &object_reader,
    [INPUT_SAMPLE_PROFILE] = &sample_profile_reader,
    [INPUT_INSTR_PROFILE] = &instr_profile_reader,
    [INPUT_TIME_TRACE] = &time_trace_reader,
    [INPUT_STATS_JSON] = &stats_json_reader,
    [INPUT_STATS_TEXT] = &stats_text_reader,
    [INPUT_PERF] = &perf_reader,
};

const struct reader *reader_for(enum input_kind kind)
{
    return readers[kind];
}
