#include "coordinator/cli/command.h"

#include "proto/base/array.h"

extern const struct command analyze_command, query_command, opt_viewer_command, opt_stats_command;
extern const struct command collect_command, try_command, diff_command;
extern const struct command history_command;
extern const struct command probes_command;
extern const struct command lsp_command;
extern const struct command opt_diff_command;
extern const struct command locstats_command;
extern const struct command profdata_merge_command;
extern const struct command profdata_show_command;
extern const struct command profdata_overlap_command;
extern const struct command keygen_command;
extern const struct command completion_command, manual_command;
// In main.c, the one file that knows both sides.
extern const struct command worker_command;

// In the order of --help.
static const struct command *const commands[] = {
    &collect_command,
    &analyze_command,
    &try_command,
    &diff_command,
    &query_command,
    &history_command,
    &probes_command,
    &lsp_command,
    &worker_command,
    &keygen_command,
    &opt_viewer_command,
    &opt_stats_command,
    &opt_diff_command,
    &locstats_command,
    &profdata_merge_command,
    &profdata_show_command,
    &profdata_overlap_command,
    &completion_command,
    &manual_command,
};

const struct command *command_at(size_t index)
{
    return index < COUNT_OF(commands) ? commands[index] : NULL;
}
