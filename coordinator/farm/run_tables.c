// The tables of --time-report and --stats.
#include "coordinator/farm/run_log.h"

#include "coordinator/print/sheet_text.h"
#include "proto/base/clock.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

static const struct column time_columns[] = {
    {"process", "Process", COLUMN_TEXT, NULL},
    {"phase", "Phase", COLUMN_TEXT, NULL},
    {"wall_us", "Wall", COLUMN_MICROSECONDS, NULL},
    {"cpu_us", "CPU", COLUMN_MICROSECONDS, NULL},
};

static const struct column counter_columns[] = {
    {"name", "Process or input", COLUMN_TEXT, NULL}, {"tasks", "Tasks", COLUMN_COUNT, NULL},
    {"bytes", "Read", COLUMN_BYTES, NULL},           {"rows", "Rows", COLUMN_COUNT, NULL},
    {"result_bytes", "Sent", COLUMN_BYTES, NULL},    {"peak", "Peak memory", COLUMN_BYTES, NULL},
};

struct kind_total {
    const struct logged_task *first;
    uint64_t tasks;
    struct telemetry sum;
};

struct kind_totals {
    ARRAY(struct kind_total) rows; // in the order in which they began
};

static int compare_starts(const void *a, const void *b, void *context)
{
    (void)context;
    return number_compare(((const struct kind_total *)a)->first->start_us,
                          ((const struct kind_total *)b)->first->start_us);
}

static struct kind_totals total_by_kind(const struct run_log *log)
{
    struct kind_totals totals = {0};
    for (size_t w = 0; w < log->workers.count; w++) {
        for (size_t i = 0; i < log->workers.items[w].tasks.count; i++) {
            const struct logged_task *task = &log->workers.items[w].tasks.items[i];
            size_t at = 0;
            while (at < totals.rows.count &&
                   strcmp(totals.rows.items[at].first->kind, task->kind) != 0)
                at++;
            if (at == totals.rows.count)
                array_push(&totals.rows, (struct kind_total){.first = task});
            totals.rows.items[at].tasks++;
            telemetry_add(&totals.rows.items[at].sum, &task->telemetry);
        }
    }
    sort_items(totals.rows.items, totals.rows.count, sizeof *totals.rows.items, compare_starts,
               NULL);
    return totals;
}

static void print_and_free(const char *title, struct sheet_list *list, struct buffer *out)
{
    buffer_printf(out, "\n%s\n", title);
    sheet_print_text(list->sheets.items[0], SIZE_MAX, out);
    sheet_list_free(list);
}

static void add_time(struct sheet *sheet, const char *process, const char *phase,
                     struct phase_time time)
{
    sheet_add_row(sheet, cell_text(bytes_of(process)), cell_text(bytes_of(phase)),
                  cell_number(time.wall_us), cell_number(time.cpu_us));
}

void run_log_print_times(const struct run_log *log, struct buffer *out)
{
    struct sheet_list list = {0};
    struct sheet *sheet =
        sheet_list_add(&list, &(struct sheet_layout){.columns = time_columns,
                                                     .column_count = COUNT_OF(time_columns)});
    for (size_t i = 0; i < log->stages.count; i++)
        add_time(sheet, "coordinator", log->stages.items[i].name, log->stages.items[i].time);
    for (size_t i = 0; i < log->workers.count; i++) {
        struct telemetry total = run_log_worker_total(&log->workers.items[i]);
        for (enum task_phase phase = 0; phase < TASK_PHASE_COUNT; phase++)
            add_time(sheet, log->workers.items[i].name, task_phase_name(phase),
                     total.phases[phase]);
    }
    struct kind_totals totals = total_by_kind(log);
    for (size_t i = 0; i < totals.rows.count; i++) {
        const struct logged_task *task = totals.rows.items[i].first;
        add_time(
            sheet, "all workers",
            arena_printf(&sheet->arena, "%s.%s", task->reduces ? "reduce" : "read", task->kind),
            totals.rows.items[i].sum.phases[TASK_PHASE_READ]);
    }
    array_free(&totals.rows);
    print_and_free("optmill time report", &list, out);
}

static void add_counters(struct sheet *sheet, const char *name, uint64_t tasks,
                         const struct telemetry *total)
{
    sheet_add_row(sheet, cell_text(bytes_of(name)), cell_number(tasks), cell_number(total->bytes),
                  cell_number(total->rows), cell_number(total->result_bytes),
                  cell_number(total->peak_memory));
}

void run_log_print_counters(const struct run_log *log, struct buffer *out)
{
    struct sheet_list list = {0};
    struct sheet *sheet =
        sheet_list_add(&list, &(struct sheet_layout){.columns = counter_columns,
                                                     .column_count = COUNT_OF(counter_columns)});
    sheet_add_row(sheet, cell_text(BYTES("coordinator")), cell_blank(), cell_blank(), cell_blank(),
                  cell_blank(), cell_number(clock_peak_memory()));
    for (size_t i = 0; i < log->workers.count; i++) {
        const struct logged_worker *worker = &log->workers.items[i];
        struct telemetry total = run_log_worker_total(worker);
        add_counters(sheet, worker->name, worker->tasks.count, &total);
    }
    struct kind_totals totals = total_by_kind(log);
    for (size_t i = 0; i < totals.rows.count; i++)
        add_counters(sheet, totals.rows.items[i].first->kind, totals.rows.items[i].tasks,
                     &totals.rows.items[i].sum);
    array_free(&totals.rows);
    print_and_free("optmill statistics", &list, out);
    buffer_printf(out, "  retries: %llu; cache hits: %llu, misses: %llu\n",
                  (unsigned long long)log->retries, (unsigned long long)log->cache_hits,
                  (unsigned long long)log->cache_misses);
}
