// The parts of findings_build. Each appends its findings, best first.
#pragma once

#include "coordinator/analysis/findings/findings.h"
#include "coordinator/analysis/findings/triage.h"
#include "coordinator/analysis/remarks/compiles.h"

// How link-time optimization shows in a build.
enum lto_state { LTO_OFF, LTO_LINKED, LTO_LINK_MISSING, LTO_LINK_PERHAPS_MISSING };
enum lto_state findings_lto_state(const struct findings_request *request,
                                  const struct triage *triage);

void findings_add_setup(struct findings *findings, const struct findings_request *request,
                        const struct triage *triage, const struct compiles *compiles,
                        enum lto_state lto);
void findings_add_speed(struct findings *findings, const struct triage *triage, enum lto_state lto,
                        uint64_t limit);
void findings_add_compile_time(struct findings *findings, const struct findings_request *request);
void findings_add_debugging(struct findings *findings, const struct findings_request *request);
void findings_add_suspected(struct findings *findings, const struct findings_request *request,
                            const struct triage *triage, const struct compiles *compiles,
                            enum lto_state lto);

// Appends a finding with a count of 1 and no places. It moves when the next is added.
struct finding *findings_add(struct findings *findings, enum cause_id cause);

// Does nothing once the finding has FINDING_MOST_PLACES.
void findings_add_place(struct findings *findings, struct finding *finding,
                        struct finding_place place);

struct bytes findings_printf(struct findings *findings, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
