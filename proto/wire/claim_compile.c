// Time traces, statistics and timers. Their names are the user's choice, and a build tree is full
// of other JSON and other logs.
#include "proto/base/array.h"
#include "proto/wire/claim.h"

#include <ctype.h>

static struct claim possibly(enum input_kind kind)
{
    return (struct claim){.strength = CLAIM_POSSIBLE, .kind = kind};
}

static bool has_suffix(struct bytes name, const char *const *suffixes)
{
    for (; *suffixes; suffixes++)
        if (bytes_ends_with(name, bytes_of(*suffixes)))
            return true;
    return false;
}

// The first key of the JSON object that `head` starts; empty if it has none.
static struct bytes first_key(struct bytes head, struct bytes *after)
{
    struct bytes rest = bytes_trim(bytes_after(head, 1));
    const char *end =
        bytes_starts_with(rest, BYTES("\"")) ? memchr(rest.data + 1, '"', rest.size - 1) : NULL;
    if (!end)
        return BYTES("");
    *after = bytes_trim(bytes_between(end + 1, rest.data + rest.size));
    return bytes_between(rest.data + 1, end);
}

static bool starts_with_statistic(struct bytes head)
{
    struct bytes after = BYTES(""), key = first_key(head, &after);
    struct bytes value = bytes_trim(bytes_after(after, 1));
    if (!value.size || !isdigit((uint8_t)*value.data))
        return false;
    static const char *const units[] = {".wall", ".user", ".sys", ".mem", ".instr", NULL};
    if (bytes_starts_with(key, BYTES("time.")))
        return has_suffix(key, units);
    const char *dot = bytes_find(key, BYTES("."));
    return dot && isupper((uint8_t)dot[1]);
}

static bool is_json_name(struct bytes name)
{
    return has_suffix(name, (const char *const[]){".json", ".stats", ".time-trace", NULL});
}

static struct claim claim_json(const struct candidate *candidate, struct bytes head)
{
    struct bytes after, key = first_key(head, &after);
    if (bytes_equal(key, BYTES("beginningOfTime")) || bytes_find(head, BYTES("\"traceEvents\"")))
        return possibly(INPUT_TIME_TRACE);
    if (bytes_ends_with(candidate->name, BYTES(".stats")))
        return possibly(INPUT_STATS_JSON);
    if (!starts_with_statistic(head))
        return (struct claim){0};
    // Standard error holds it a member a line, and warnings may follow.
    bool in_log = !is_json_name(candidate->name) &&
                  bytes_find(bytes_between(head.data, key.data), BYTES("\n"));
    return possibly(in_log ? INPUT_STATS_TEXT : INPUT_STATS_JSON);
}

static bool may_be_log(const struct candidate *candidate, struct bytes head)
{
    static const char *const logs[] = {".txt",    ".log",    ".out",     ".err",   ".stderr",
                                       ".stdout", ".stats",  ".time",    ".times", ".timers",
                                       ".timing", ".report", ".timings", NULL};
    if (memchr(head.data, '\0', head.size))
        return false;
    if (has_suffix(candidate->name, logs) || bytes_starts_with(head, BYTES("===---")) ||
        bytes_starts_with(head, BYTES("STATISTICS:")) || bytes_find(head, BYTES("\n===---")))
        return true;
    // Any other text that the user names may be damaged remarks, which their reader should say.
    bool may_be_yaml = bytes_find(candidate->name, BYTES(".yaml")) ||
                       bytes_find(candidate->name, BYTES(".yml")) ||
                       bytes_find(head, BYTES("--- !")) || *head.data == '!';
    return candidate->named && !may_be_yaml;
}

struct claim claim_compile(const struct candidate *candidate)
{
    struct bytes head = bytes_trim(bytes_skip_bom(candidate->head));
    if (!head.size)
        return (struct claim){0};
    struct claim claim = *head.data == '{' ? claim_json(candidate, head) : (struct claim){0};
    if (claim.strength == CLAIM_NONE && may_be_log(candidate, head))
        claim = possibly(INPUT_STATS_TEXT);
    return claim;
}
