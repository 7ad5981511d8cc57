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
    uint32_t kinds;                    // see pipeline_request
    const struct collected *collected; // or NULL
    bool quiet;                        // nothing goes to standard output
};

extern const struct option_group analyze_options;

const char *analyze_output(const struct analyze_settings *settings);
// Finds bad usage, for a command that has long work to do before it analyses.
bool analyze_check(const struct analyze_settings *settings, struct error *err);
int analyze_run(const struct analyze_settings *settings, const struct invocation *call);
