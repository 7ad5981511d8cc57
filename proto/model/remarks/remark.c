#include "proto/model/remarks/remark.h"

static const char *const kind_names[REMARK_KIND_COUNT] = {
    [REMARK_PASSED] = "Passed",
    [REMARK_MISSED] = "Missed",
    [REMARK_ANALYSIS] = "Analysis",
    [REMARK_ANALYSIS_FP_COMMUTE] = "AnalysisFPCommute",
    [REMARK_ANALYSIS_ALIASING] = "AnalysisAliasing",
    [REMARK_FAILURE] = "Failure",
};

const char *remark_kind_name(enum remark_kind kind)
{
    return kind_names[kind];
}

bool remark_kind_parse(struct bytes name, enum remark_kind *kind)
{
    for (enum remark_kind candidate = 0; candidate < REMARK_KIND_COUNT; candidate++) {
        if (bytes_equal(name, bytes_of(kind_names[candidate]))) {
            *kind = candidate;
            return true;
        }
    }
    return false;
}

bool remark_key_names_function(struct bytes key)
{
    return bytes_equal(key, BYTES("Callee")) || bytes_equal(key, BYTES("Caller")) ||
           bytes_equal(key, BYTES("DirectCallee")) || bytes_equal(key, BYTES("Function"));
}
