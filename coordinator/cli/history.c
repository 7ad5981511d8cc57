// optmill history: trends over many nights. Each night is compared with the one before it, so only
// two are in memory at a time, or three after a night that lacked inputs.
#include "coordinator/cli/compared_build.h"

#include "coordinator/report/diff/history_report.h"
#include "coordinator/report/diff/printers.h"
#include "coordinator/site/diff_page.h"
#include "coordinator/site/history_page.h"

enum { KEPT_NIGHTS = 3, TERMINAL_ROWS = 20 };

struct history_settings {
    const char *output;
    struct pipeline_settings pipeline;
    struct source_settings sources;
};

static const struct option options[] = {
    {"output", 'o', OPTION_TEXT, offsetof(struct history_settings, output), "DIR",
     "write the pages here (default: optmill-history)"},
};

static const struct option_group history_options = {"Options", options, COUNT_OF(options)};

struct walk {
    const struct invocation *call;
    struct output_folder *folder;
    struct history history;
    struct compared_build nights[KEPT_NIGHTS]; // by their number, round and round
};

static void write_step(const struct walk *walk, const struct comparison *comparison, size_t base,
                       size_t night)
{
    struct arena arena = {0};
    struct page_link links[3] = {{"History", "index.html"}};
    size_t count = 1;
    if (night > 1)
        links[count++] =
            (struct page_link){"Night before", history_step_page(&arena, night - 2, night - 1)};
    if (night + 1 < walk->call->operands.count)
        links[count++] =
            (struct page_link){"Night after", history_step_page(&arena, night, night + 1)};
    struct buffer page = {0};
    diff_print_html(comparison, links, count, &page);
    output_folder_write(walk->folder, history_step_page(&arena, base, night), buffer_bytes(&page));
    buffer_free(&page);
    arena_free(&arena);
}

static void compare_nights(struct walk *walk, size_t base, size_t night)
{
    const struct compared_build *now = &walk->nights[night % KEPT_NIGHTS];
    const struct rule_book no_rules = {0};
    struct comparison comparison;
    comparison_build(&comparison, walk->nights[base % KEPT_NIGHTS].build, now->build, &no_rules,
                     now->pipeline.threads);
    bool is_step = night - base <= 1;
    if (is_step)
        history_add_night(&walk->history, &comparison);
    if (is_step ? night > 0 : history_add_hidden_losses(&walk->history, &comparison, base))
        write_step(walk, &comparison, base, night);
    comparison_free(&comparison);
}

static bool add_night(struct walk *walk, size_t night)
{
    const struct history_settings *settings = walk->call->settings;
    const char *path = walk->call->operands.items[night];
    if (!compared_build_open(&walk->nights[night % KEPT_NIGHTS], path,
                             &(struct pipeline_request){.settings = &settings->pipeline},
                             &settings->sources, walk->call))
        return false;
    compare_nights(walk, night ? night - 1 : 0, night);
    if (night > 1 && walk->history.nights.items[night - 1].incomplete)
        compare_nights(walk, night - 2, night);
    compared_build_close(&walk->nights[(night + 1) % KEPT_NIGHTS]);
    if (array_last(&walk->history.nights)->incomplete)
        complain("%s: inputs are missing or damaged", path);
    else
        compared_build_close(&walk->nights[(night + 2) % KEPT_NIGHTS]);
    return true;
}

static int finish(struct walk *walk, const char *output)
{
    struct history *history = &walk->history;
    history_rank(history);
    struct buffer html = {0}, json = {0}, text = {0};
    history_print_html(history, &html);
    history_print_json(history, &json);
    history_print_text(history, SIZE_MAX, &text);
    page_write_stylesheet(walk->folder);
    output_folder_write(walk->folder, "index.html", buffer_bytes(&html));
    output_folder_write(walk->folder, "history.json", buffer_bytes(&json));
    output_folder_write(walk->folder, "history.txt", buffer_bytes(&text));
    text.size = 0;
    history_print_text(history, TERMINAL_ROWS, &text);
    bool ok = output_folder_commit(walk->folder);
    if (ok)
        print_outcome(&text, output, "index.html", walk->call->arena);
    buffer_free(&html);
    buffer_free(&json);
    buffer_free(&text);
    int status = EXIT_DONE;
    for (size_t i = 0; i < history->nights.count; i++)
        if (history->nights.items[i].incomplete)
            status = EXIT_INPUT_DAMAGED;
    return ok ? status : EXIT_NOTHING_PRODUCED;
}

static int run(const struct invocation *call)
{
    const struct history_settings *settings = call->settings;
    const char *output = settings->output ? settings->output : "optmill-history";
    struct error err = {0};
    if (!call->operands.count || settings->pipeline.files_from.count)
        return usage_error(call->command, "name each night's report or snapshot, the oldest first");
    if (!source_settings_check(&settings->sources, &err))
        return usage_error(call->command, "%s", err.what);
    struct walk walk = {.call = call};
    bool ok = comparison_folder_check(output) &&
              (walk.folder = output_folder_open(output, call->interrupt));
    for (size_t night = 0; ok && night < call->operands.count; night++)
        ok = add_night(&walk, night);
    int status = ok ? finish(&walk, output) : EXIT_NOTHING_PRODUCED;
    for (size_t i = 0; i < KEPT_NIGHTS; i++)
        compared_build_close(&walk.nights[i]);
    history_free(&walk.history);
    output_folder_close(walk.folder);
    return status;
}

const struct command history_command = {
    .name = "history",
    .operands = "REPORT...",
    .summary = "Chart many nights, and find the first night of each loss.",
    .settings_size = sizeof(struct history_settings),
    .groups = {{&history_options, 0},
               {&source_options, offsetof(struct history_settings, sources)},
               {&pipeline_options, offsetof(struct history_settings, pipeline)}},
    .run = run,
};
