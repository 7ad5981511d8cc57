// All that the commands do with a dataset, so that a value that a parser let through meets it.
#include "coordinator/analysis/diff/last_seen.h"
#include "coordinator/analysis/enrich/enrich.h"
#include "coordinator/cli/compared_build.h"
#include "coordinator/console/interrupt.h"
#include "coordinator/llvm/instr_listing.h"
#include "coordinator/llvm/instr_writer.h"
#include "coordinator/llvm/probe_listing.h"
#include "coordinator/llvm/sample_listing.h"
#include "coordinator/merge/blocks.h"
#include "coordinator/report/diff/printers.h"
#include "coordinator/report/findings/formats.h"
#include "coordinator/report/report.h"
#include "coordinator/site/diff_page.h"
#include "coordinator/site/site.h"
#include "proto/base/file.h"
#include "proto/base/json_reader.h"
#include "tests/fuzz/targets.h"

#include <unistd.h>

// A copy of the dataset, by way of a snapshot.
static void reload(const struct dataset *dataset, struct table_set *copy)
{
    struct buffer snapshot = {0};
    fuzz_write_snapshot(dataset, &snapshot, NULL);
    fuzz_require(fuzz_read_snapshot(buffer_bytes(&snapshot), copy, false),
                 "our own snapshot is refused\n");
    buffer_free(&snapshot);
}

// Takes the text out of `out`.
static void require_json(struct buffer *out)
{
    struct memory_file file = memory_file_of(buffer_bytes(out));
    struct error err = {0};
    struct stream stream;
    struct json_reader json;
    stream_open(&stream, file.fd, out->size, &err);
    json_reader_open(&json, &stream, &err);
    json_read_skip(&json);
    fuzz_require(json_read_finish(&json), "a report is not JSON: %s\n", err.what);
    json_reader_close(&json);
    stream_close(&stream);
    close(file.fd);
    out->size = 0;
}

static bool discard(struct bytes text)
{
    (void)text;
    return true;
}

static void print_listings(const struct dataset *dataset, struct buffer *out)
{
    const struct sample_table *samples = dataset->tables[TABLE_SAMPLES];
    struct sample_listing functions = {.summary = true, .hot_functions = true, .symbols = true};
    for (size_t kind = 0; kind < SAMPLE_KIND_COUNT; kind++)
        if (samples->profiles[kind].present)
            sample_listing_print(&functions, &samples->names, &samples->profiles[kind], out);

    const struct instr_table *records = dataset->tables[TABLE_INSTRUMENTATION];
    struct instr_listing counters = {.all_functions = true,
                                     .counts = true,
                                     .summary = true,
                                     .binary_ids = true,
                                     .traces = true,
                                     .values = {true, true, true},
                                     .top = 3};
    for (size_t i = 0; i < records->profiles.count; i++) {
        instr_listing_print(&counters, &records->set, &records->profiles.items[i], out);
        instr_write_text(&(struct instr_output){&records->set, &records->profiles.items[i],
                                                .vtable_names = true},
                         out);
    }
    for (int json = 0; json < 2; json++)
        probe_listing_print(&(struct probe_listing){
            .table = dataset->tables[TABLE_PROBES], .json = json, .print = discard});
}

static void write_files(const struct report *report)
{
    char *path = fuzz_folder_new();
    struct interrupt interrupt = {.lock = PTHREAD_MUTEX_INITIALIZER};
    struct output_folder *folder = output_folder_open(path, &interrupt);
    fuzz_require(folder, "no output folder\n");
    for (size_t i = 0; view_at(i); i++)
        if (view_at(i)->export)
            view_at(i)->export(report, folder);
    struct site *site = site_begin(report);
    site_write(site, &(struct site_settings){.no_highlight = true}, folder);
    site_free(site);
    output_folder_close(folder);
    array_free(&interrupt.steps);
    file_remove_tree(path);
    free(path);
}

static void print_analysis(const struct dataset *dataset, struct buffer *out)
{
    struct remark_filter *filter =
        remark_filter_new(&(struct filter_settings){0}, &(struct error){0});
    static const struct findings_settings findings;
    struct blocks blocks;
    blocks_of_table(&blocks, dataset->as_read->tables[TABLE_REMARKS], 1);
    struct dataset cut = *dataset;
    cut.blocks = &blocks;
    struct report report;
    report_build(&report,
                 &(struct report_request){
                     .dataset = &cut, .filter = filter, .findings = &findings, .threads = 1});
    out->size = 0;
    report_print_json(&report, out);
    require_json(out);
    report_print_text(&report, out);
    report_print_summary(&report, out);
    findings_print_markdown(&report, out);
    write_files(&report);
    report_free(&report);
    blocks_free(&blocks);
    remark_filter_free(filter);
}

static void print_comparison(const struct dataset *old, const struct dataset *new,
                             struct buffer *out)
{
    static const struct source_settings settings;
    struct arena arena = {0};
    struct build before = build_of("old", (struct build){.dataset = old}, &settings,
                                   (struct text_list){0}, &arena),
                 after = build_of("new", (struct build){.dataset = new}, &settings,
                                  (struct text_list){0}, &arena);
    struct rule_book book = {0};
    struct comparison comparison;
    comparison_build(&comparison, before, after, &book, 1);
    out->size = 0;
    diff_print_json(&comparison, out, (struct json_drain){0});
    require_json(out);
    diff_print_text(&comparison, DIFF_FULL, out);
    diff_print_html(&comparison, NULL, 0, out);
    last_seen_free(last_seen_after(&comparison, 1));
    comparison_free(&comparison);
    arena_free(&arena);
    source_finder_free(before.checkout.finder);
    source_finder_free(after.checkout.finder);
}

void fuzz_reports(const struct dataset *dataset)
{
    struct table_set copy;
    struct buffer out = {0};
    reload(dataset, &copy);
    print_listings(dataset, &out);
    struct enriched before, now;
    enrich(&before, &copy.dataset, 1);
    enrich(&now, dataset, 1);
    print_analysis(&now.dataset, &out);
    print_comparison(&before.dataset, &now.dataset, &out);
    enriched_free(&before);
    enriched_free(&now);
    buffer_free(&out);
    table_set_free(&copy);
}
