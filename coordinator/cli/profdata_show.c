// optmill profdata show: lists one profile.
#include "coordinator/cli/profdata.h"
#include "coordinator/console/output_file.h"
#include "coordinator/llvm/instr_listing.h"
#include "coordinator/llvm/sample_listing.h"

struct show_settings {
    struct profdata_settings common;
    struct instr_listing instr;
    struct sample_listing sample;
    struct optional_number top, cutoff;
};

#define FIELD(name) offsetof(struct show_settings, name)

static const struct option options[] = {
    {"function", 0, OPTION_TEXT, FIELD(instr.function), "NAME",
     "list functions whose name holds NAME; with --sample, that name or context"},
    {"all-functions", 0, OPTION_FLAG, FIELD(instr.all_functions), NULL, "list every function"},
    {"topn", 0, OPTION_NUMBER, FIELD(top), "N", "list the N hottest functions"},
    {"detailed-summary", 0, OPTION_FLAG, FIELD(instr.summary), NULL, "list the cutoffs"},
    {"counts", 0, OPTION_FLAG, FIELD(instr.counts), NULL, "list counters"},
    {"ic-targets", 0, OPTION_FLAG, FIELD(instr.values[VALUE_CALL_TARGET]), NULL,
     "list the targets of indirect calls"},
    {"memop-sizes", 0, OPTION_FLAG, FIELD(instr.values[VALUE_MEMORY_SIZE]), NULL,
     "list the sizes of memory operations"},
    {"show-vtables", 0, OPTION_FLAG, FIELD(instr.values[VALUE_VTABLE]), NULL, "list vtables"},
    {"value-cutoff", 0, OPTION_NUMBER, FIELD(cutoff), "N",
     "leave out functions whose counters are all below N"},
    {"list-below-cutoff", 0, OPTION_FLAG, FIELD(instr.only_below), NULL, "name only those"},
    {"covered", 0, OPTION_FLAG, FIELD(instr.covered), NULL, "name only the functions that ran"},
    {"showcs", 0, OPTION_FLAG, FIELD(instr.context_sensitive), NULL,
     "show the context-sensitive pass's records"},
    {"binary-ids", 0, OPTION_FLAG, FIELD(instr.binary_ids), NULL, "list the programs' build ids"},
    {"hot-func-list", 0, OPTION_FLAG, FIELD(sample.hot_functions), NULL,
     "with --sample, list the hot functions"},
    {"show-prof-sym-list", 0, OPTION_FLAG, FIELD(sample.symbols), NULL,
     "with --sample, list the profiled program's symbols"},
};

static const struct option_group show_options = {"Listing", options, COUNT_OF(options)};

static void list_samples(const struct show_settings *settings, const struct profdata *data,
                         struct buffer *out)
{
    struct sample_listing listing = settings->sample;
    listing.function = settings->instr.all_functions ? NULL : settings->instr.function;
    listing.summary = settings->instr.summary;
    listing.most_hot_functions = settings->top.value;
    listing.hot_functions = listing.hot_functions || settings->top.value;
    if (!sample_listing_print(&listing, &data->samples->names, data->sample_profile, out))
        complain("warning: the profile has no function %s", listing.function);
}

static int run(const struct invocation *call)
{
    struct show_settings *settings = call->settings;
    if (call->operands.count != 1)
        return usage_error(call->command, "name one profile%s",
                           settings->common.pipeline.farm.memory
                               ? "; --memory takes a size here, and memory profiles are not read"
                               : "");
    settings->common.instr_options = INSTR_OPTION_ANY_COUNTS;
    settings->instr.top = settings->top.value;
    settings->instr.cutoff = settings->cutoff.value;
    struct profdata data;
    struct buffer out = {0};
    bool ok = profdata_read_one(&data, &settings->common, call->operands.items[0], call);
    if (ok && settings->common.sample)
        list_samples(settings, &data, &out);
    else if (ok)
        instr_listing_print(&settings->instr, &data.records->set, data.instr_profile, &out);
    ok = ok && output_file_save(settings->common.output, buffer_bytes(&out));
    buffer_free(&out);
    profdata_close(&data);
    return ok ? EXIT_DONE : PROFDATA_FAILED;
}

const struct command profdata_show_command = {
    .name = "profdata show",
    .operands = "PROFILE",
    .summary = "List a profile's functions, counts and summary.",
    .stands_in_for = "llvm-profdata",
    .style = FLAGS_LLVM,
    .usage_status = PROFDATA_FAILED,
    .settings_size = sizeof(struct show_settings),
    .groups = {{&show_options, 0}, PROFDATA_GROUPS},
    .run = run,
};
