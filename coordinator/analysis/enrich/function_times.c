#include "coordinator/analysis/enrich/function_times.h"

void function_times_each(const struct trace_table *traces,
                         void (*take)(void *context, const struct function_time *time),
                         void *context)
{
    struct cost_reader optimizer = cost_reader_open(traces, COST_FUNCTION_OPTIMIZER),
                       codegen = cost_reader_open(traces, COST_FUNCTION_CODEGEN);
    bool optimized = cost_reader_next(&optimizer), generated = cost_reader_next(&codegen);
    while (optimized || generated) {
        int order = !generated   ? -1
                    : !optimized ? 1
                                 : bytes_compare(optimizer.row.name, codegen.row.name);
        take(context, &(struct function_time){order <= 0 ? optimizer.row.name : codegen.row.name,
                                              order <= 0 ? optimizer.row.total_us : 0,
                                              order >= 0 ? codegen.row.total_us : 0});
        optimized = order <= 0 ? cost_reader_next(&optimizer) : optimized;
        generated = order >= 0 ? cost_reader_next(&codegen) : generated;
    }
}

static void offer(void *context, const struct function_time *time)
{
    struct slowest_functions *slowest = context;
    size_t at = slowest->count;
    while (at && function_time_total(&slowest->times[at - 1]) < function_time_total(time))
        at--;
    if (at == SLOWEST_FUNCTIONS)
        return;
    slowest->count = number_min(slowest->count + 1, SLOWEST_FUNCTIONS);
    memmove(&slowest->times[at + 1], &slowest->times[at], (slowest->count - at - 1) * sizeof *time);
    slowest->times[at] = *time;
    slowest->times[at].name = arena_copy(slowest->names, time->name);
}

struct slowest_functions function_times_slowest(const struct trace_table *traces,
                                                struct arena *names)
{
    struct slowest_functions slowest = {.names = names};
    function_times_each(traces, offer, &slowest);
    return slowest;
}
