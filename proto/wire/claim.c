#include "proto/wire/claim.h"

#include "proto/base/array.h"

#include <assert.h>

static const char *const kind_names[] = {
    [INPUT_REMARKS_YAML] = "remarks-yaml",
    [INPUT_REMARKS_BITSTREAM] = "remarks-bitstream",
    [INPUT_REMARKS_GCC] = "remarks-gcc",
    [INPUT_OBJECT] = "object",
    [INPUT_SAMPLE_PROFILE] = "sample-profile",
    [INPUT_INSTR_PROFILE] = "instr-profile",
    [INPUT_TIME_TRACE] = "time-trace",
    [INPUT_STATS_JSON] = "stats-json",
    [INPUT_STATS_TEXT] = "stats-text",
    [INPUT_PERF] = "perf",
    [INPUT_SNAPSHOT] = "snapshot",
};
static_assert(COUNT_OF(kind_names) == INPUT_KIND_COUNT, "a kind has no name");

const char *input_kind_name(enum input_kind kind)
{
    return kind_names[kind];
}

static struct claim claim_snapshot(const struct candidate *candidate)
{
    struct claim claim = {.kind = INPUT_SNAPSHOT};
    if (bytes_starts_with(candidate->head, SNAPSHOT_MAGIC))
        claim.strength = CLAIM_BY_CONTENT;
    else if (bytes_ends_with(candidate->name, BYTES(".optmill")))
        claim.strength = CLAIM_BY_NAME;
    return claim;
}

// Of equal claims, the earlier wins.
static struct claim (*const families[])(const struct candidate *) = {
    claim_snapshot, claim_remarks, claim_object, claim_profile, claim_compile,
};

struct claim claim_input(const struct candidate *candidate)
{
    struct claim best = {0};
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        struct claim claim = families[i](candidate);
        if (claim.strength > best.strength)
            best = claim;
    }
    return best;
}
