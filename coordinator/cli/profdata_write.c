#include "coordinator/cli/profdata_write.h"

#include "coordinator/cli/weighted_inputs.h"
#include "coordinator/llvm/instr_writer.h"
#include "coordinator/llvm/sample_writer.h"
#include "proto/base/hash.h"

enum { WANTED, UNWANTED };
enum { DEFAULT_TRACE_COUNT = 100 };

#define FIELD(name) offsetof(struct write_settings, name)

static const struct option options[] = {
    {"text", 0, OPTION_FLAG, FIELD(text), NULL, "write text"},
    {"extbinary", 0, OPTION_FLAG, FIELD(extbinary), NULL,
     "write extbinary, or without --sample an indexed profile (the default)"},
    {"binary", 0, OPTION_FLAG, FIELD(binary), NULL, "write the older binary sample profile"},
    {"function", 0, OPTION_TEXT, FIELD(patterns[WANTED]), "REGEX", "keep only these functions"},
    {"no-function", 0, OPTION_TEXT, FIELD(patterns[UNWANTED]), "REGEX", "leave these out"},
    {"sparse", 0, OPTION_FLAG, FIELD(sparse), NULL, "leave out functions that never ran"},
    {"keep-vtable-symbols", 0, OPTION_FLAG, FIELD(vtable_names), NULL, "write vtables' names"},
    {"write-prev-version", 0, OPTION_FLAG, FIELD(previous_version), NULL,
     "write indexed version 11"},
    {"temporal-profile-trace-reservoir-size", 0, OPTION_NUMBER, FIELD(trace_count), "N",
     "keep a sample of at most N temporal traces (default: 100)"},
    {"temporal-profile-max-trace-length", 0, OPTION_NUMBER, FIELD(trace_length), "N",
     "keep the first N functions of each; 0 drops the traces (default: 10000)"},
    {"use-md5", 0, OPTION_FLAG, FIELD(use_md5), NULL, "extbinary: write names as hashes"},
    {"compress-all-sections", 0, OPTION_FLAG, FIELD(compress), NULL, "extbinary: compress"},
    {"gen-partial-profile", 0, OPTION_FLAG, FIELD(partial), NULL,
     "extbinary: say that code without samples need not be cold"},
    {"extbinary-write-vtable-type-prof", 0, OPTION_FLAG, FIELD(vtable_counts), NULL,
     "extbinary: write vtable counts"},
    {"prof-sym-list", 0, OPTION_TEXT, FIELD(symbol_list), "FILE",
     "extbinary: add these symbols of the profiled program, one on each line"},
    {"drop-profile-symbol-list", 0, OPTION_FLAG, FIELD(drop_symbols), NULL,
     "leave out the inputs' symbol lists"},
};

const struct option_group write_options = {"Output", options, COUNT_OF(options)};

bool profile_writer_init(struct profile_writer *writer, const struct write_settings *settings,
                         const struct profdata_settings *common, struct error *err)
{
    const char *path = common->output;
    *writer = (struct profile_writer){.settings = settings, .path = path};
    if (settings->text + settings->binary + settings->extbinary > 1)
        return fail_with(err, "--text, --binary and --extbinary exclude each other");
    if (!settings->text && (!path || (strcmp(path, "-") == 0 && !common->sample)))
        return fail_with(err, "name the output with -o: only --text goes to standard output");
    for (size_t i = 0; i < COUNT_OF(writer->patterns); i++) {
        if (!settings->patterns[i])
            continue;
        if (regcomp(&writer->patterns[i], settings->patterns[i], REG_EXTENDED | REG_NOSUB) != 0)
            return fail_with(err, "\"%s\" is not a regular expression", settings->patterns[i]);
        writer->compiled[i] = true;
        writer->guids[i] = hash_md5_low(bytes_of(settings->patterns[i]));
    }
    return true;
}

void profile_writer_free(struct profile_writer *writer)
{
    for (size_t i = 0; i < COUNT_OF(writer->patterns); i++)
        if (writer->compiled[i])
            regfree(&writer->patterns[i]);
}

// A name known only by its hash matches the pattern that spells it out.
static bool matches(const struct profile_writer *writer, size_t pattern, const char *name,
                    uint64_t guid)
{
    return regexec(&writer->patterns[pattern], name, 0, NULL, 0) == 0 ||
           guid == writer->guids[pattern];
}

static bool is_kept(const struct profile_writer *writer, const char *name, uint64_t guid)
{
    return (!writer->compiled[WANTED] || matches(writer, WANTED, name, guid)) &&
           (!writer->compiled[UNWANTED] || !matches(writer, UNWANTED, name, guid));
}

static void pick_functions(const struct profile_writer *writer, const struct profile_names *names,
                           const struct sample_profile *all, struct sample_profile *picked)
{
    bool filtered = writer->compiled[WANTED] || writer->compiled[UNWANTED];
    struct buffer key = {0};
    for (size_t i = 0; i < all->functions.count; i++) {
        struct sample_function *function = all->functions.items[i];
        key.size = 0;
        if (filtered)
            sample_key_print(names, &function->key, &key);
        if (!filtered || is_kept(writer, buffer_text(&key),
                                 profile_name_guid(names, sample_function_name(function))))
            array_push(&picked->functions, function);
    }
    buffer_free(&key);
}

static bool settle_symbols(const struct write_settings *settings, struct interner *symbols)
{
    if (settings->drop_symbols)
        interner_free(symbols);
    if (!settings->symbol_list)
        return true;
    struct list_lines lines;
    struct error err = {0};
    bool ok = list_lines_open(&lines, settings->symbol_list, &err);
    for (struct bytes line; ok && list_lines_next(&lines, &line);)
        interner_add(symbols, line);
    free(interner_sort(symbols));
    buffer_free(&lines.content);
    if (!ok)
        complain_about(settings->symbol_list, &err);
    return ok;
}

static void warn_of_sample_losses(const struct write_settings *settings,
                                  const struct sample_profile *profile)
{
    bool extended = !settings->text && !settings->binary;
    if (!extended && (settings->use_md5 || settings->compress || settings->partial))
        complain("warning: --use-md5, --compress-all-sections and --gen-partial-profile are "
                 "ignored without --extbinary");
    if (!extended && interner_count(&profile->symbols))
        complain("warning: the symbol list is left out: only --extbinary holds it");
    if (!extended && profile->flow_sensitive)
        complain("warning: the mark of flow-sensitive discriminators is left out: only --extbinary "
                 "holds it");
    if (profile->has_vtables && !settings->text && !(extended && settings->vtable_counts))
        complain("warning: vtable counts are left out without --extbinary-write-vtable-type-prof");
    if (profile->attributes && !settings->text &&
        !(extended && sample_profile_stores_attributes(profile)))
        complain("warning: attributes are left out: only text, and extbinary with contexts or "
                 "inlining decisions, hold them");
}

static void write_samples(const struct write_settings *settings, struct sample_output output,
                          struct output_file *file)
{
    if (settings->text) {
        if (!sample_write_text(&output, file))
            complain("warning: vtable counts at places without samples are left out of text");
    } else if (settings->binary) {
        sample_write_binary(&output, file);
    } else {
        output.use_md5 = settings->use_md5;
        output.compress = settings->compress;
        output.partial = settings->partial;
        output.vtables = settings->vtable_counts;
        if (sample_write_extbinary(&output, file) && !settings->use_md5)
            complain("warning: some names are known only by their hash, so all are written as with "
                     "--use-md5; give the program's objects as inputs to recover them");
    }
}

bool profile_writer_samples(const struct profile_writer *writer, struct profdata *data,
                            struct interrupt *interrupt)
{
    const struct write_settings *settings = writer->settings;
    if (settings->binary && data->sample_profile->kind) {
        complain("--binary cannot hold a profile of the kind %s: use --extbinary or --text",
                 sample_kind_name(data->sample_profile->kind));
        return false;
    }
    if (!settle_symbols(settings, &data->sample_profile->symbols))
        return false;
    struct sample_profile picked = *data->sample_profile;
    memset(&picked.functions, 0, sizeof picked.functions);
    pick_functions(writer, &data->samples->names, data->sample_profile, &picked);
    warn_of_sample_losses(settings, &picked);
    const struct shards *shards = &data->pipeline.merged.shards[TABLE_SAMPLES];
    struct output_file file;
    if (output_file_open(&file, writer->path, interrupt))
        write_samples(settings,
                      (struct sample_output){.names = &data->samples->names,
                                             .profile = &picked,
                                             .threads = data->pipeline.threads,
                                             .shards = shards->farm ? shards : NULL,
                                             .unfiltered = data->sample_profile},
                      &file);
    if (error_is_set(&data->pipeline.work.err))
        fail_with(&file.err, "not written: %s", data->pipeline.work.err.what);
    array_free(&picked.functions);
    return output_file_close(&file);
}

static bool ever_ran(const struct instr_record *record)
{
    bool ran = record->shape.is_mark || instr_record_peak(record);
    for (size_t i = 0; i < record->shape.bitmap_size; i++)
        ran = ran || record->bitmap[i];
    return ran;
}

// --sparse keeps or drops all the records of one name together.
static void pick_records(const struct profile_writer *writer, const struct profile_names *names,
                         const struct instr_profile *all, struct instr_profile *picked)
{
    const struct instr_record *records = all->records.items;
    for (size_t start = 0, end = 0; start < all->records.count; start = end) {
        uint32_t name = records[start].name;
        bool kept = !writer->settings->sparse;
        for (; end < all->records.count && records[end].name == name; end++)
            kept = kept || ever_ran(&records[end]);
        kept = kept &&
               is_kept(writer, profile_name_text(names, name).data, profile_name_guid(names, name));
        for (size_t i = start; kept && i < end; i++)
            array_push(&picked->records, records[i]);
    }
}

static bool names_a_vtable(const struct instr_set *set, const struct instr_profile *profile)
{
    for (size_t i = 0; i < profile->records.count; i++) {
        const struct instr_values *values = &profile->records.items[i].values;
        for (size_t at = 0; at < values->count; at++)
            if (instr_value_kind(&values->items[at]) == VALUE_VTABLE &&
                instr_value_name(set, &values->items[at]).size)
                return true;
    }
    return false;
}

bool profile_writer_records(const struct profile_writer *writer, const struct profdata *data)
{
    const struct write_settings *settings = writer->settings;
    struct instr_profile picked = {.flags = data->instr_profile->flags};
    uint64_t most_traces =
        settings->trace_count.given ? settings->trace_count.value : DEFAULT_TRACE_COUNT;
    struct instr_output output = {&data->records->set, &picked, settings->vtable_names,
                                  settings->previous_version,
                                  instr_traces_sample(&data->records->set.traces, most_traces)};
    pick_records(writer, &output.set->names, data->instr_profile, &picked);
    if (!settings->vtable_names && names_a_vtable(output.set, &picked))
        complain("warning: the names of vtables are left out without --keep-vtable-symbols");
    if (settings->text && picked.flags & INSTR_ENTRIES_ONLY)
        complain("warning: text cannot say that only function entries were counted");
    struct buffer out = {0};
    (settings->text ? instr_write_text : instr_write_indexed)(&output, &out);
    bool ok = output_file_save(writer->path, buffer_bytes(&out));
    buffer_free(&out);
    array_free(&picked.records);
    free(output.traces.items);
    return ok;
}
