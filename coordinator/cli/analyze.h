// The main job, which opt-viewer also runs.
#pragma once

#include "coordinator/cli/compared_build.h"
#include "coordinator/report/report.h"
#include "coordinator/site/site.h"

struct analyze_settings {
    const char *output, *formats, *demangler;
    struct text_list baselines;
    bool llvm_compatible;
    struct pipeline_settings pipeline;
    struct gate_settings gate;
    struct filter_settings filter;
    struct findings_settings findings;
    struct site_settings site;

    // No option sets these.
    uint32_t kinds; // see pipeline_request
    bool quiet;     // nothing goes to standard output
};

int analyze_run(const struct analyze_settings *settings, const struct invocation *call);
