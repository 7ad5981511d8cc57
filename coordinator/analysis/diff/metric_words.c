#include "coordinator/analysis/diff/metric_words.h"

#include "coordinator/print/sheet_text.h"
#include "proto/base/number.h"

#include <inttypes.h>

static const struct metric_words words[METRIC_COUNT] = {
    [METRIC_SIZE] = {"size", "Code size", "Code size", "function", "Function", COLUMN_SYMBOL,
                     COLUMN_BYTES, COLUMN_BYTES, "object files"},
    [METRIC_STACK] = {"stack", "Stack size", "Largest stack frame", "function", "Function",
                      COLUMN_SYMBOL, COLUMN_BYTES, COLUMN_BYTES, "remarks from code generation"},
    [METRIC_SPILLS] = {"spills", "Spills", "Spills", "function", "Function", COLUMN_SYMBOL,
                       COLUMN_COUNT, COLUMN_COUNT, "remarks from code generation"},
    [METRIC_COVERAGE] = {"coverage", "Location coverage", "Location coverage", "function",
                         "Function", COLUMN_SYMBOL, COLUMN_PERCENT, COLUMN_PERCENT,
                         "object files with debug information"},
    [METRIC_STALENESS] = {"staleness", "Stale samples", "Stale share of the profile", "function",
                          "Function", COLUMN_SYMBOL, COLUMN_COUNT, COLUMN_PERCENT,
                          "a sample profile and object files"},
    [METRIC_OVERLAP] = {"overlap", "Profile overlap", "Profile overlap", "kind", "Profile",
                        COLUMN_TEXT, COLUMN_PERCENT, COLUMN_PERCENT, "profiles"},
    [METRIC_COUNTERS] = {"counters", "Counters", NULL, "counter", "Counter", COLUMN_TEXT,
                         COLUMN_COUNT, COLUMN_COUNT, "statistics"},
    [METRIC_COMPILE_TIME] = {"compile_time", "Compile time", "Compile time", "path", "Timings",
                             COLUMN_PATH, COLUMN_MICROSECONDS, COLUMN_MICROSECONDS,
                             "time traces or timers"},
    [METRIC_PROFILE_TOTAL] = {"profile_total", "Profile total", "Profile total", "kind", "Profile",
                              COLUMN_TEXT, COLUMN_COUNT, COLUMN_COUNT, "profiles"},
};

const struct metric_words *metric_words_of(enum metric metric)
{
    return &words[metric];
}

void difference_add(struct buffer *out, enum column_type type, const uint64_t values[SIDE_COUNT])
{
    uint64_t amount = number_max(values[OLD], values[NEW]) - number_min(values[OLD], values[NEW]);
    char sign = values[NEW] > values[OLD] ? '+' : '-';
    if (!amount) {
        buffer_add_text(out, "none");
    } else if (type == COLUMN_PERCENT) {
        buffer_printf(out, "%c%" PRIu64 ".%02" PRIu64 " points", sign, amount / 100, amount % 100);
    } else {
        buffer_add_byte(out, sign);
        format_number(out, type, amount);
        if (values[OLD])
            buffer_printf(out, " (%c%.1f%%)", sign, 100.0 * (double)amount / (double)values[OLD]);
    }
}
