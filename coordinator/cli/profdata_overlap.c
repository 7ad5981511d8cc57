// optmill profdata overlap: says how alike two profiles are.
#include "coordinator/cli/profdata.h"
#include "coordinator/console/output_file.h"
#include "coordinator/llvm/overlap_listing.h"

struct overlap_settings {
    struct profdata_settings common;
    struct overlap_listing listing;
    struct optional_number value_cutoff, similarity_cutoff;
};

#define FIELD(name) offsetof(struct overlap_settings, name)

static const struct option options[] = {
    {"function", 0, OPTION_TEXT, FIELD(listing.function), "NAME",
     "list the functions whose name holds NAME"},
    {"value-cutoff", 0, OPTION_NUMBER, FIELD(value_cutoff), "N",
     "list the functions that have a count of N or more in TEST"},
    {"similarity-cutoff", 0, OPTION_NUMBER, FIELD(similarity_cutoff), "N",
     "with --sample, list the functions that are less than N millionths alike"},
    {"cs", 0, OPTION_FLAG, FIELD(listing.context_sensitive), NULL,
     "compare the context-sensitive pass's records"},
};

static const struct option_group overlap_options = {"Listing", options, COUNT_OF(options)};

static bool list_samples(const struct overlap_listing *listing, const struct profdata *data,
                         struct buffer *out)
{
    struct sample_side sides[SIDE_COUNT];
    for (size_t side = 0; side < SIDE_COUNT; side++)
        sides[side] = (struct sample_side){&data[side].samples->names, data[side].sample_profile};
    if (sides[SIDE_BASE].profile->kind == sides[SIDE_TEST].profile->kind) {
        overlap_list_samples(listing, sides, out);
        return true;
    }
    complain(
        "profiles of two kinds cannot be compared: %s is of the kind %s, and %s of the kind %s",
        listing->paths[SIDE_BASE], sample_kind_name(sides[SIDE_BASE].profile->kind),
        listing->paths[SIDE_TEST], sample_kind_name(sides[SIDE_TEST].profile->kind));
    return false;
}

static bool compare(const struct overlap_settings *settings, const struct profdata *data)
{
    struct buffer out = {0};
    bool ok = !settings->common.sample || list_samples(&settings->listing, data, &out);
    if (!settings->common.sample) {
        struct instr_side sides[SIDE_COUNT];
        for (size_t side = 0; side < SIDE_COUNT; side++)
            sides[side] =
                (struct instr_side){&data[side].records->set.names, data[side].instr_profile};
        overlap_list_records(&settings->listing, sides, &out);
    }
    ok = ok && output_file_save(settings->common.output, buffer_bytes(&out));
    buffer_free(&out);
    return ok;
}

static int run(const struct invocation *call)
{
    struct overlap_settings *settings = call->settings;
    struct overlap_listing *listing = &settings->listing;
    if (call->operands.count != SIDE_COUNT)
        return usage_error(call->command, "name two profiles");
    settings->common.instr_options = INSTR_OPTION_ANY_COUNTS | instr_options_for_traces(0);
    listing->value_cutoff =
        settings->value_cutoff.given ? settings->value_cutoff.value : UINT64_MAX;
    listing->similarity_cutoff = settings->similarity_cutoff.value;
    struct profdata data[SIDE_COUNT];
    size_t opened = 0;
    bool ok = true;
    for (; ok && opened < SIDE_COUNT; opened++) {
        listing->paths[opened] = call->operands.items[opened];
        ok = profdata_read_one(&data[opened], &settings->common, listing->paths[opened], call);
    }
    ok = ok && compare(settings, data);
    while (opened)
        profdata_close(&data[--opened]);
    return ok ? EXIT_DONE : PROFDATA_FAILED;
}

const struct command profdata_overlap_command = {
    .name = "profdata overlap",
    .operands = "BASE TEST",
    .summary = "Say how alike two profiles are.",
    .stands_in_for = "llvm-profdata",
    .style = FLAGS_LLVM,
    .usage_status = PROFDATA_FAILED,
    .settings_size = sizeof(struct overlap_settings),
    .groups = {{&overlap_options, 0}, PROFDATA_GROUPS},
    .run = run,
};
