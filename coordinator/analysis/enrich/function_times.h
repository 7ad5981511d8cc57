// What the optimizer and code generation spent on each function, by the traces.
#pragma once

#include "proto/base/number.h"
#include "proto/model/compile/trace_table.h"

struct function_time {
    struct bytes name;
    uint64_t optimizer_us, codegen_us;
};

static inline uint64_t function_time_total(const struct function_time *time)
{
    return number_add(time->optimizer_us, time->codegen_us);
}

// In order of name, which lasts only for the call.
void function_times_each(const struct trace_table *traces,
                         void (*take)(void *context, const struct function_time *time),
                         void *context);

enum { SLOWEST_FUNCTIONS = 3 };

// The only ones that a finding can be about. Of equals the first by name is first.
struct slowest_functions {
    struct function_time times[SLOWEST_FUNCTIONS];
    size_t count;
    struct arena *names;
};

struct slowest_functions function_times_slowest(const struct trace_table *traces,
                                                struct arena *names);
