#include "tests/fuzz/targets.h"

#include "proto/base/array.h"
#include "proto/base/file.h"

#include <sys/mman.h>

static const struct fuzz_target targets[] = {
    {"remarks-yaml", fuzz_reader, INPUT_REMARKS_YAML},
    {"remarks-bitstream", fuzz_reader, INPUT_REMARKS_BITSTREAM},
    {"remarks-gcc", fuzz_reader, INPUT_REMARKS_GCC},
    {"dwarf", fuzz_reader, INPUT_OBJECT},
    {"split-dwarf", fuzz_split_dwarf, INPUT_OBJECT},
    {"probes", fuzz_probes, INPUT_OBJECT},
    {"sample-profile", fuzz_reader, INPUT_SAMPLE_PROFILE},
    {"instr-profile", fuzz_reader, INPUT_INSTR_PROFILE},
    {"perf", fuzz_reader, INPUT_PERF},
    {"perf-binary", fuzz_symbolizer, INPUT_PERF},
    {"time-trace", fuzz_reader, INPUT_TIME_TRACE},
    {"stats-json", fuzz_reader, INPUT_STATS_JSON},
    {"stats-text", fuzz_reader, INPUT_STATS_TEXT},
    {.name = "result", fuzz_result},
    {.name = "snapshot", fuzz_snapshot},
    {.name = "partition", fuzz_partition},
    {.name = "parcels", fuzz_parcels},
    {.name = "message", fuzz_message},
    {.name = "cache-entry", fuzz_cache_entry},
    {.name = "config", fuzz_config},
    {.name = "symbol", fuzz_symbol},
    {.name = "editor", fuzz_editor},
};

const struct fuzz_target *fuzz_target_at(size_t index)
{
    return index < COUNT_OF(targets) ? &targets[index] : NULL;
}

struct memory_file memory_file_of(struct bytes content)
{
    struct memory_file file = {.fd = memfd_create("input", MFD_CLOEXEC)};
    struct error err = {0};
    fuzz_require(file_write(file.fd, content, &err), "%s\n", err.what);
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.fd);
    return file;
}

char *fuzz_folder_new(void)
{
    char *folder = memory_printf("/tmp/optmill-fuzz-XXXXXX");
    fuzz_require(mkdtemp(folder), "no temporary folder: %m\n");
    return folder;
}
