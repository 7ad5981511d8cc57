// Finds out where the user's workload spends its time: with perf where that is allowed, and
// otherwise with a second, instrumented build.
#pragma once

#include "coordinator/build/steps.h"
#include "coordinator/build/workshop.h"

enum profiler { PROFILER_AUTO, PROFILER_PERF, PROFILER_INSTRUMENT, PROFILER_COUNT };

struct workload {
    const char *command;
    enum profiler profiler;
    struct text_list build; // empty if it cannot be run again
    const char *profiles;   // the folder to fill
    const char *log;        // for what the build and the workload print; NULL for standard error
};

// Says which way it takes. False if the profile is missing or not to be trusted. Afterwards the
// copy may hold the instrumented build.
bool workload_profile(const struct workload *workload, struct workshop *shop,
                      const struct steps *steps, struct error *err);
