#include "coordinator/analysis/compile/compile_times.h"

#include "coordinator/analysis/compile/pairing.h"
#include "proto/base/hash.h"
#include "proto/base/number.h"
#include "proto/base/path.h"
#include "proto/base/sort.h"

// What the timer tables of one compile say, in nanoseconds of wall time.
struct timed_compile {
    uint32_t path;
    bool complete; // its last table is there, so it is a compile and not some of one's tables
    uint64_t phases[PHASE_COUNT];               // clang 22
    uint64_t whole, backend;                    // older versions
    uint64_t parsing, ir_passes, legacy_passes; // all versions, and all that opt and llc give
};

struct timed_compiles {
    ARRAY(struct timed_compile) list;
    size_t *of_block;
};

enum evidence { SAME_STEM, SAME_NAME_AND_TIME, SAME_TIME, EVIDENCE_COUNT };

static uint64_t *sum_for(struct timed_compile *compile, struct bytes group, struct bytes name)
{
    if (bytes_equal(group, BYTES("pass")) && !timer_is_ir_pass(name))
        return &compile->legacy_passes;
    if (bytes_equal(group, BYTES("pass"))) // their time includes the analyses that they ask for
        return timer_is_wrapper(name) ? NULL : &compile->ir_passes;
    if (bytes_equal(group, BYTES("clang")))
        return &compile->phases[bytes_equal(name, BYTES("optimizer")) ? PHASE_OPTIMIZER
                                : bytes_equal(name, BYTES("codegen")) ? PHASE_CODEGEN
                                                                      : PHASE_FRONTEND];
    if (bytes_equal(group, BYTES("misc")) && bytes_equal(name, BYTES("codegen")))
        return &compile->backend;
    if (bytes_equal(group, BYTES("frontend")))
        return &compile->whole;
    return bytes_equal(group, BYTES("irparse")) ? &compile->parsing : NULL;
}

static void add_block(struct timed_compile *compile, const struct stat_table *table,
                      const struct stat_block *block, struct stat_rows rows)
{
    uint64_t *last_sum = NULL;
    for (size_t i = 0; i < rows.count; i++) {
        struct bytes group = stat_string(table, rows.items[i].group);
        uint64_t *sum = sum_for(compile, group, stat_string(table, rows.items[i].name));
        compile->complete |= timer_group_ends_compile(group);
        if (sum) {
            *sum = number_add(*sum, stat_rows_values(rows, i)[MEASURE_WALL]);
            last_sum = sum;
        }
    }
    // Rounding takes most from the shortest rows, which come last.
    uint64_t rounding = block->rounding[MEASURE_WALL];
    if (last_sum && (int64_t)(*last_sum + rounding) >= 0)
        *last_sum += rounding;
}

static bool same_compile(const struct stat_block *a, const struct stat_block *b)
{
    return a->path == b->path && a->compile == b->compile;
}

static bool ends_compile(const struct stat_table *table, struct stat_rows rows)
{
    return rows.count && timer_group_ends_compile(stat_string(table, rows.items->group));
}

static void gather(struct timed_compiles *compiles, const struct stat_totals *timers)
{
    const struct stat_table *table = timers->table;
    const struct stat_block *blocks = table->blocks.items;
    struct stat_reader reader = {.table = table};
    size_t count = table->blocks.count;
    size_t *of_block = compiles->of_block = memory_alloc(count, sizeof *of_block);
    for (size_t i = 0; i < count; i++) {
        if (!i || !same_compile(&blocks[i - 1], &blocks[i]))
            array_push(&compiles->list, (struct timed_compile){.path = blocks[i].path});
        of_block[i] = compiles->list.count - 1;
    }
    // Text that ends as some JSON does holds the rest of that compile's tables.
    for (size_t i = 0; i < count; i++)
        if (timers->twins[i] != STAT_NO_TWIN && ends_compile(table, stat_reader_get(&reader, i)))
            for (size_t j = i + 1, own = of_block[i]; j && of_block[j - 1] == own; j--)
                if (blocks[j - 1].form == STAT_TEXT)
                    of_block[j - 1] = of_block[timers->twins[i]];
    for (size_t i = 0; i < count; i++)
        if (timers->twins[i] == STAT_NO_TWIN)
            add_block(&compiles->list.items[of_block[i]], table, &blocks[i],
                      stat_reader_get(&reader, i));
    stat_reader_free(&reader);
}

static uint64_t sum_of_phases(const uint64_t *phases)
{
    return number_add(number_add(phases[PHASE_FRONTEND], phases[PHASE_OPTIMIZER]),
                      phases[PHASE_CODEGEN]);
}

static struct compile_time time_of(const struct timed_compile *compile,
                                   const struct stat_table *table)
{
    uint64_t from_passes[PHASE_COUNT] = {compile->parsing, compile->ir_passes,
                                         compile->legacy_passes};
    // Without the back end's own timer, what the passes leave over cannot be called front end.
    if (compile->whole && (compile->backend || !sum_of_phases(from_passes)))
        from_passes[PHASE_FRONTEND] = compile->whole - number_min(compile->whole, compile->backend);
    const uint64_t *phases = sum_of_phases(compile->phases) ? compile->phases : from_passes;
    struct compile_time time = {
        .path = stat_string(table, compile->path),
        .source = BYTES(""),
        .total_us = timer_microseconds(compile->whole ? compile->whole : sum_of_phases(phases))};
    for (size_t i = 0; i < PHASE_COUNT; i++)
        time.phase_us[i] = timer_microseconds(phases[i]);
    return time;
}

static uint64_t key_of(struct bytes path, enum evidence evidence)
{
    struct bytes stem = compile_stem(path);
    return evidence == SAME_TIME ? 0 : hash_bytes(evidence == SAME_STEM ? stem : path_name(stem));
}

static void pair_with_traces(struct pairing_side *timed, const struct timed_compiles *compiles,
                             const struct stat_table *table, const struct trace_table *traces)
{
    // A trace also covers the compiler's start, which its timers do not.
    const struct nearness nearness[EVIDENCE_COUNT] = {ANY_VALUE, {200000, 4}, {50000, 10}};
    struct pairing_side traced;
    pairing_side_init(&traced, traces->traces.count);
    for (enum evidence evidence = 0; evidence < EVIDENCE_COUNT; evidence++) {
        for (size_t i = 0; i < traces->traces.count; i++) {
            const struct trace *trace = &traces->traces.items[i];
            pairing_offer(&traced, i, key_of(trace_string(traces, trace->path), evidence),
                          trace->total_us);
        }
        for (size_t i = 0; i < compiles->list.count; i++) {
            struct compile_time time = time_of(&compiles->list.items[i], table);
            if (compiles->list.items[i].complete)
                pairing_offer(timed, i, key_of(time.path, evidence), time.total_us);
        }
        pairing_round(timed, &traced, nearness[evidence]);
    }
    pairing_side_free(&traced);
}

static int compare_times(const void *left, const void *right, void *context)
{
    (void)context;
    const struct compile_time *a = left, *b = right;
    int order = number_compare(b->total_us, a->total_us);
    order = order ? order : bytes_compare(a->path, b->path);
    for (size_t i = 0; i < PHASE_COUNT; i++)
        order = order ? order : number_compare(a->phase_us[i], b->phase_us[i]);
    return order ? order : bytes_compare(a->source, b->source);
}

static void add_traces(struct compile_times *times, const struct trace_table *traces)
{
    for (size_t i = 0; i < traces->traces.count; i++) {
        const struct trace *trace = &traces->traces.items[i];
        struct compile_time time = {.path = trace_string(traces, trace->path),
                                    .source = trace_string(traces, trace->source),
                                    .traced = true,
                                    .total_us = trace->total_us};
        memcpy(time.phase_us, trace->phase_us, sizeof time.phase_us);
        array_push(&times->files, time);
    }
}

static void build_times(struct compile_times *times, const struct trace_table *traces,
                        const struct stat_totals *timers)
{
    const struct stat_table *table = timers->table;
    *times = (struct compile_times){.untraced = memory_zeroed(table->blocks.count, sizeof(bool))};
    struct timed_compiles compiles = {0};
    gather(&compiles, timers);
    struct pairing_side timed;
    pairing_side_init(&timed, compiles.list.count);
    pair_with_traces(&timed, &compiles, table, traces);

    add_traces(times, traces);
    for (size_t i = 0; i < compiles.list.count; i++)
        if (compiles.list.items[i].complete && timed.partners[i] == UNPAIRED)
            array_push(&times->files, time_of(&compiles.list.items[i], table));
    sort_items(times->files.items, times->files.count, sizeof *times->files.items, compare_times,
               NULL);
    // Tables that no compile can be named for may belong to any trace.
    for (size_t i = 0; compiles.list.count && i < table->blocks.count; i++) {
        size_t compile = compiles.of_block[i];
        times->untraced[i] = timers->twins[i] == STAT_NO_TWIN &&
                             timed.partners[compile] == UNPAIRED &&
                             (compiles.list.items[compile].complete || !traces->traces.count);
    }
    pairing_side_free(&timed);
    array_free(&compiles.list);
    free(compiles.of_block);
}

void compile_facts_build(struct compile_facts *facts, const struct dataset *dataset)
{
    *facts = (struct compile_facts){.traces = dataset->tables[TABLE_TRACES]};
    stat_totals_build(&facts->counters, dataset->tables[TABLE_COUNTERS]);
    stat_totals_build(&facts->timers, dataset->tables[TABLE_TIMERS]);
    build_times(&facts->times, facts->traces, &facts->timers);
    for (size_t i = 0; i < facts->times.files.count; i++) {
        const struct compile_time *file = &facts->times.files.items[i];
        facts->sum.total_us = number_add(facts->sum.total_us, file->total_us);
        for (size_t phase = 0; phase < PHASE_COUNT; phase++)
            facts->sum.phase_us[phase] =
                number_add(facts->sum.phase_us[phase], file->phase_us[phase]);
    }
}

void compile_facts_free(struct compile_facts *facts)
{
    array_free(&facts->times.files);
    free(facts->times.untraced);
    stat_totals_free(&facts->counters);
    stat_totals_free(&facts->timers);
}
