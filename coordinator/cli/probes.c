// optmill probes: lists pseudo probes and their descriptors.
#include "coordinator/cli/pipeline.h"
#include "coordinator/llvm/probe_listing.h"

#include <ctype.h>
#include <errno.h>

struct probes_settings {
    struct pipeline_settings pipeline;
    struct text_list functions, addresses;
    const char *format;
    bool json;
};

#define FIELD(name) offsetof(struct probes_settings, name)

static const struct option options[] = {
    {"function", 0, OPTION_LIST, FIELD(functions), "NAME",
     "only the probes of this function, wherever it was inlined; also takes a GUID"},
    {"address", 0, OPTION_LIST, FIELD(addresses), "HEX[-HEX]",
     "only the probes at this address, or from the first to the second"},
    {"format", 0, OPTION_TEXT, FIELD(format), "FORMAT", "text (the default) or json"},
    {"json", 0, OPTION_FLAG, FIELD(json), NULL, "the same as --format json"},
};

static const struct option_group probes_options = {"Listing", options, COUNT_OF(options)};

// Returns what follows the number, or NULL if there is none.
static const char *parse_address(const char *text, uint64_t *address)
{
    char *end;
    errno = 0;
    *address = strtoull(text, &end, 16);
    return isxdigit((unsigned char)*text) && !errno ? end : NULL;
}

static bool parse_range(const char *text, uint64_t range[2])
{
    text = parse_address(text, &range[0]);
    range[1] = range[0];
    if (text && *text == '-')
        text = parse_address(text + 1, &range[1]);
    return text && !*text && range[0] <= range[1];
}

static void mention_unplaced(const struct probe_table *table)
{
    for (size_t i = 0; i < table->files.count; i++) {
        const struct probe_file *file = &table->files.items[i];
        size_t unplaced = 0;
        for (size_t body = 0; body < file->bodies.count; body++)
            unplaced += !file->bodies.items[body].placed;
        if (unplaced)
            complain("%s: %zu of %zu probe trees have no addresses, since the symbols of their "
                     "functions are missing",
                     file->source.path.data, unplaced, file->bodies.count);
    }
}

static int list(const struct pipeline *pipeline, struct probe_listing *listing)
{
    listing->table = pipeline->merged.tables[TABLE_PROBES];
    int status = pipeline_complain(pipeline, true);
    if (status == EXIT_INPUT_DAMAGED && !listing->table->files.count)
        return EXIT_NOTHING_PRODUCED;
    mention_unplaced(listing->table);
    if (!probe_listing_print(listing))
        return EXIT_NOTHING_PRODUCED;
    if (!listing->listed && (listing->function_count || listing->address_count))
        complain("no probe matches");
    return status;
}

static int run(const struct invocation *call)
{
    const struct probes_settings *settings = call->settings;
    bool json_format = settings->format && strcmp(settings->format, "json") == 0;
    if (settings->format && !json_format && strcmp(settings->format, "text") != 0)
        return usage_error(call->command, "--format takes text or json");
    if (!call->operands.count && !settings->pipeline.files_from.count)
        return usage_error(call->command, "name a file or folder");
    uint64_t (*addresses)[2] =
        arena_alloc(call->arena, settings->addresses.count, sizeof *addresses);
    for (size_t i = 0; i < settings->addresses.count; i++)
        if (!parse_range(settings->addresses.items[i], addresses[i]))
            return usage_error(call->command, "--address takes hexadecimal addresses, not \"%s\"",
                               settings->addresses.items[i]);
    struct probe_listing listing = {.json = settings->json || json_format,
                                    .functions = settings->functions.items,
                                    .function_count = settings->functions.count,
                                    .addresses = (const uint64_t (*)[2])addresses,
                                    .address_count = settings->addresses.count,
                                    .print = print_result};
    struct pipeline_request request = {.settings = &settings->pipeline,
                                       .paths = call->operands,
                                       .kinds = KIND_BIT(INPUT_OBJECT),
                                       .fallback = INPUT_OBJECT,
                                       .options[INPUT_OBJECT] =
                                           OBJECT_NO_COVERAGE | OBJECT_TOTALS_ONLY};
    struct pipeline pipeline;
    int status =
        pipeline_run(&pipeline, &request, call) ? list(&pipeline, &listing) : EXIT_NOTHING_PRODUCED;
    pipeline_close(&pipeline);
    return status;
}

const struct command probes_command = {
    .name = "probes",
    .operands = "PATH...",
    .summary = "List the pseudo probes of programs and objects.",
    .settings_size = sizeof(struct probes_settings),
    .groups = {{&probes_options, 0}, {&pipeline_options, FIELD(pipeline)}},
    .run = run,
};
