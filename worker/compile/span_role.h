// What a span of a time trace stands for, judging by its name.
#pragma once

#include "proto/base/bytes.h"

enum span_role {
    SPAN_OTHER,
    SPAN_HEADER,
    SPAN_CLASS_TEMPLATE,
    SPAN_FUNCTION_TEMPLATE,
    SPAN_OPTIMIZER,        // the whole pipeline of IR passes
    SPAN_MANAGER,          // runs other IR passes and does nothing itself
    SPAN_PASS,             // an IR pass or analysis
    SPAN_POSSIBLE_PASS,    // one too, if it stands where passes do: their names are an open set
    SPAN_CODEGEN_FUNCTION, // code generation for the function in its detail
    SPAN_CODEGEN_PASS,     // the pass in its detail
};

enum span_role span_role_of(struct bytes name);

static inline bool span_role_is_ir_pass(enum span_role role)
{
    return role == SPAN_MANAGER || role == SPAN_PASS || role == SPAN_POSSIBLE_PASS;
}
