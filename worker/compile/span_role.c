#include "worker/compile/span_role.h"

#include "proto/base/array.h"
#include "proto/model/compile/stat_table.h"

static const struct {
    const char *name;
    enum span_role role;
} known_names[] = {
    {"Source", SPAN_HEADER},
    {"InstantiateClass", SPAN_CLASS_TEMPLATE},
    {"InstantiateFunction", SPAN_FUNCTION_TEMPLATE},
    {"Optimizer", SPAN_OPTIMIZER},
    {"opt", SPAN_OPTIMIZER},
    {"OptFunction", SPAN_CODEGEN_FUNCTION},
    {"RunPass", SPAN_CODEGEN_PASS},
    {"OptModule", SPAN_OTHER},
    {"CodeGenPasses", SPAN_OTHER},
};

// The front end's busiest events, which are not worth keeping until their place is known.
static const char *const front_end_prefixes[] = {"Parse", "Evaluate", "Debug", "CheckConstraint"};

enum span_role span_role_of(struct bytes name)
{
    for (size_t i = 0; i < COUNT_OF(known_names); i++)
        if (bytes_equal(name, bytes_of(known_names[i].name)))
            return known_names[i].role;
    if (!timer_is_ir_pass(name))
        return SPAN_OTHER;
    const char *arguments = bytes_find(name, BYTES("<"));
    struct bytes type = arguments ? bytes_between(name.data, arguments) : name;
    if (bytes_ends_with(type, BYTES("PassManager")) ||
        bytes_ends_with(type, BYTES("PassAdaptor")) || timer_is_wrapper(type))
        return SPAN_MANAGER;
    if (bytes_ends_with(type, BYTES("Pass")))
        return SPAN_PASS;
    for (size_t i = 0; i < COUNT_OF(front_end_prefixes); i++)
        if (bytes_starts_with(name, bytes_of(front_end_prefixes[i])))
            return SPAN_OTHER;
    return SPAN_POSSIBLE_PASS;
}
