// optmill profdata show: lists one profile.
#include "coordinator/cli/profdata.h"
#include "coordinator/console/output_file.h"
#include "coordinator/llvm/instr_listing.h"
#include "coordinator/llvm/sample_listing.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

struct show_settings {
    struct profdata_settings common;
    struct instr_listing instr;
    struct sample_listing sample;
    struct optional_number top, cutoff;
    struct text_list cutoffs;
    const char *format;
};

#define FIELD(name) offsetof(struct show_settings, name)

static const struct option options[] = {
    {"function", 0, OPTION_TEXT, FIELD(instr.function), "NAME",
     "list functions whose name holds NAME; with --sample, that name or context"},
    {"all-functions", 0, OPTION_FLAG, FIELD(instr.all_functions), NULL, "list every function"},
    {"topn", 0, OPTION_NUMBER, FIELD(top), "N", "list the N hottest functions"},
    {"detailed-summary", 0, OPTION_FLAG, FIELD(instr.summary), NULL, "list the cutoffs"},
    {"detailed-summary-cutoffs", 0, OPTION_LIST, FIELD(cutoffs), "N,...",
     "those cutoffs, in millionths of the total"},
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
    {"profile-version", 0, OPTION_FLAG, FIELD(instr.shows_version), NULL,
     "give the format's version"},
    {"temporal-profile-traces", 0, OPTION_FLAG, FIELD(instr.traces), NULL,
     "list the temporal traces"},
    {"text", 0, OPTION_FLAG, FIELD(instr.as_text), NULL, "list functions as a text profile does"},
    {"show-format", 0, OPTION_TEXT, FIELD(format), "text|json",
     "with --sample, the listing's form"},
    {"json", 0, OPTION_FLAG, FIELD(sample.json), NULL, NULL},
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

static int compare_shares(const void *a, const void *b, void *context)
{
    (void)context;
    return number_compare(((const struct count_cutoff *)a)->share,
                          ((const struct count_cutoff *)b)->share);
}

static bool parse_cutoffs(struct show_settings *settings, struct arena *arena, struct error *err)
{
    struct instr_listing *listing = &settings->instr;
    size_t most = 0;
    for (size_t i = 0; i < settings->cutoffs.count; i++)
        most += strlen(settings->cutoffs.items[i]) + 1;
    listing->cutoffs = most ? arena_alloc(arena, most, sizeof *listing->cutoffs) : NULL;
    for (size_t i = 0; listing->cutoffs && i < settings->cutoffs.count; i++) {
        for (const char *word = settings->cutoffs.items[i], *end = ","; *end; word = end + 1) {
            end = strchrnul(word, ',');
            uint64_t *share = &listing->cutoffs[listing->cutoff_count++].share;
            if (!bytes_to_uint(bytes_between(word, end), share) || *share > SUMMARY_SCALE)
                return fail_with(err,
                                 "--detailed-summary-cutoffs takes numbers up to %d, not \"%s\"",
                                 SUMMARY_SCALE, settings->cutoffs.items[i]);
        }
    }
    sort_items(listing->cutoffs, listing->cutoff_count, sizeof *listing->cutoffs, compare_shares,
               NULL);
    return true;
}

static bool parse_format(struct show_settings *settings, struct error *err)
{
    static const char *const formats[] = {"text", "json"};
    size_t is_json = false;
    if (settings->format && !option_choose("--show-format", bytes_of(settings->format), formats,
                                           COUNT_OF(formats), &is_json, err))
        return false;
    settings->sample.json |= is_json;
    bool lists_all = settings->instr.all_functions || !settings->instr.function;
    return !settings->sample.json || (settings->common.sample && lists_all) ||
           fail_with(err, "JSON is only for --sample, without --function");
}

// As LLVM gives it: with a raw profile's flags, and 0 for text.
static uint64_t version_of(const char *path)
{
    struct buffer head = {0};
    struct error ignored = {0};
    profdata_read_head(path, &head, &ignored);
    struct cursor c = cursor_over(buffer_bytes(&head), &ignored);
    c.big_endian = bytes_starts_with(buffer_bytes(&head), BYTES("\xFFlprofr")) ||
                   bytes_starts_with(buffer_bytes(&head), BYTES("\xFFlprofR"));
    uint64_t magic = cursor_uint(&c, INSTR_WORD), word = cursor_uint(&c, INSTR_WORD);
    buffer_free(&head);
    if (magic == INSTR_INDEXED_MAGIC)
        return (uint32_t)word;
    return magic == INSTR_RAW_MAGIC_64 || magic == INSTR_RAW_MAGIC_32 ? word : 0;
}

static void list_records(struct instr_listing *listing, const struct profdata *data,
                         struct buffer *out)
{
    if (listing->shows_version)
        listing->version = version_of(data->pipeline.paths.items[0]);
    instr_listing_print(listing, &data->records->set, data->instr_profile, out);
}

static int run(const struct invocation *call)
{
    struct show_settings *settings = call->settings;
    if (call->operands.count != 1)
        return usage_error(call->command, "name one profile%s",
                           settings->common.pipeline.farm.memory
                               ? "; --memory takes a size here, and memory profiles are not read"
                               : "");
    struct error err = {0};
    if (!parse_cutoffs(settings, call->arena, &err) || !parse_format(settings, &err))
        return usage_error(call->command, "%s", err.what);
    settings->common.instr_options =
        INSTR_OPTION_ANY_COUNTS | instr_options_for_traces(settings->instr.traces ? UINT64_MAX : 0);
    settings->instr.top = settings->top.value;
    settings->instr.cutoff = settings->cutoff.value;
    struct profdata data;
    struct buffer out = {0};
    bool ok = profdata_read_one(&data, &settings->common, call->operands.items[0], call);
    if (ok && settings->common.sample)
        list_samples(settings, &data, &out);
    else if (ok)
        list_records(&settings->instr, &data, &out);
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
