// optmill history: trends over many nights. Only the first, the last and the next are in memory.
#include "coordinator/cli/seen_build.h"

#include "coordinator/cli/large_builds.h"
#include "coordinator/report/diff/history_report.h"
#include "coordinator/report/diff/printers.h"
#include "coordinator/site/diff_page.h"
#include "coordinator/site/history_page.h"

enum { TERMINAL_ROWS = 20 };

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
    struct large_builds large;
    struct seen_build *seen; // after the last night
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

static void show_hidden_losses(struct walk *walk, const struct seen_build *now, size_t night)
{
    const struct history_settings *settings = walk->call->settings;
    const struct text_list *paths = &walk->call->operands;
    struct build first =
        build_of(paths->items[0], blend_as_build(walk->history.first_seen), &settings->sources,
                 (struct text_list){paths->items, 1}, walk->call->arena);
    first.checkout.doubts_today = true;
    struct comparison direct;
    comparison_build(&direct, first, now->build, &(struct rule_book){0},
                     now->night.pipeline.threads);
    comparison_find_commits(&direct);
    history_add_hidden_losses(&walk->history, &direct.remarks);
    if (night > 1)
        write_step(walk, &direct, 0, night);
    comparison_free(&direct);
    source_finder_free(first.checkout.finder);
}

static void settle(struct walk *walk, const struct comparison *step, const struct seen_build *now,
                   size_t night)
{
    const struct build sides[SIDE_COUNT] = {blend_as_build(walk->history.first_seen), now->build};
    struct remark_diff direct;
    remark_diff_build(&direct, sides, now->night.pipeline.threads);
    bool hidden = history_settle(&walk->history, step, &direct);
    remark_diff_free(&direct);
    if (hidden)
        show_hidden_losses(walk, now, night);
}

static bool add_night(struct walk *walk, size_t night)
{
    const struct history_settings *settings = walk->call->settings;
    const char *path = walk->call->operands.items[night];
    struct pipeline_request request = large_builds_request(
        &walk->large, night, &(struct pipeline_request){.settings = &settings->pipeline});
    struct seen_build *now =
        seen_build_open(path, night > 0, &request, &settings->sources, walk->call);
    if (!now)
        return false;
    // The checkout is today's, and a build tree's sources lie beside it.
    now->build.checkout.doubts_today = now->night.pipeline.read_snapshot;
    unsigned threads = now->night.pipeline.threads;
    const struct rule_book no_rules = {0};
    struct comparison step;
    comparison_build(&step, (night ? walk->seen : now)->build, now->build, &no_rules, threads);
    if (night) {
        comparison_find_commits(&step);
        write_step(walk, &step, night - 1, night);
        seen_build_follow(now, &step, walk->call);
    }
    history_add_night(&walk->history, &step, now->patch, threads);
    if (night)
        settle(walk, &step, now, night);
    if (array_last(&walk->history.nights)->incomplete)
        complain("%s: inputs are missing or damaged", path);
    pipeline_complain(&now->night.pipeline, false);
    comparison_free(&step);
    seen_build_close(walk->seen);
    walk->seen = now;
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
    const struct pipeline_request request = {.settings = &settings->pipeline};
    bool ok =
        comparison_folder_check(output) &&
        (walk.folder = output_folder_open(output, call->interrupt)) &&
        large_builds_open(&walk.large, call->operands, &request, LARGE_NIGHTS,
                          (struct source_settings[]){settings->sources, settings->sources}, call) &&
        large_builds_abridge(&walk.large, &(struct rule_list){0}, &request, call);
    for (size_t night = 0; ok && night < call->operands.count; night++)
        ok = add_night(&walk, night);
    int status =
        ok && large_builds_conclude(&walk.large) ? finish(&walk, output) : EXIT_NOTHING_PRODUCED;
    seen_build_close(walk.seen);
    history_free(&walk.history);
    large_builds_close(&walk.large);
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
