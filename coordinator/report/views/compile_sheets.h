// The sheets of the compile-time view.
#pragma once

#include "coordinator/analysis/compile/compile_times.h"
#include "coordinator/print/sheet.h"

#define COMPILE_SECTION "Compile time"
#define STATISTICS_SECTION "Compiler statistics"

// Passes, with the files and functions where each costs most; and functions.
void pass_sheets_add(struct sheet_list *sheets, const struct compile_facts *facts,
                     const struct depot *depot);

// Headers, include chains, templates and the compiler's own totals.
void front_end_sheets_add(struct sheet_list *sheets, const struct trace_table *traces,
                          const struct depot *depot);

void timer_sheets_add(struct sheet_list *sheets, const struct stat_totals *timers);
void counter_sheets_add(struct sheet_list *sheets, const struct stat_totals *counters);

// Makes links of a column of traced_file's names, unless they are all only the inputs' own.
void link_traced_files(struct sheet *sheet, size_t column, const struct trace_table *traces);

// The file that the trace at `path` is about; or else that path.
struct bytes traced_file(const struct trace_table *traces, struct bytes path);
