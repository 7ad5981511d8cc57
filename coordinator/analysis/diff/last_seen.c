#include "coordinator/analysis/diff/last_seen.h"

#include "coordinator/names/compiled_file.h"
#include "proto/base/path.h"
#include "proto/model/object/function_table.h"
#include "proto/model/object/location_table.h"

// Some files: the old side's are taken, and the new side's left out.
struct swap {
    struct interner files[SIDE_COUNT];
};

struct patching {
    struct last_seen *seen;
    const struct comparison *step;
    const struct dataset *datasets[SIDE_COUNT];
    uint32_t whole_tables; // a bit for each that is taken from the old side as it is
    struct swap code, times;
    struct interner mended; // the damaged inputs that the old side makes good
};

static bool swap_holds(const struct swap *swap, enum side side, struct bytes file)
{
    uint32_t id;
    return interner_find(&swap->files[side], file, &id);
}

static bool swap_keeps(const struct swap *swap, enum side side, struct bytes file)
{
    return swap_holds(swap, side, file) == (side == OLD);
}

static void note_earlier(struct patching *work, struct bytes file)
{
    const struct build *before = &work->step->builds[OLD];
    const char *night = before->label;
    for (size_t i = 0; before->last_seen && i < before->last_seen->earlier.count; i++) {
        const struct earlier_part *part = &before->last_seen->earlier.items[i];
        if (bytes_equal(part->file, file) || (!part->file.size && night == before->label))
            night = part->night;
    }
    struct arena *arena = &work->seen->arena;
    array_push(
        &work->seen->earlier,
        (struct earlier_part){arena_copy(arena, file), arena_copy(arena, bytes_of(night)).data});
}

static void add_swap(struct patching *work, struct swap *swap, const struct bytes files[SIDE_COUNT])
{
    if (!swap_holds(&work->code, OLD, files[OLD]) && !swap_holds(&work->times, OLD, files[OLD]))
        note_earlier(work, files[OLD]);
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        if (files[side].size)
            interner_add(&swap->files[side], files[side]);
}

// "mix" for "build/mix.c.opt.yaml" and for "src/mix.c".
static struct bytes stem_of(struct bytes path)
{
    struct bytes name = path_name(path);
    const char *dot = bytes_find(name, BYTES("."));
    return dot ? bytes_between(name.data, dot) : name;
}

// Nothing but its name tells which source a damaged input came from. If the old side's was damaged
// too, there is nothing better to go back to.
static void plan_damaged(struct patching *work)
{
    const struct gaps *gaps = &work->step->gaps;
    const struct roster_side *sides = work->step->remarks.roster.sides;
    struct interner stems[SIDE_COUNT] = {0};
    for (size_t i = 0; i < gaps->rows.count && gaps->rows.items[i].kind == GAP_DAMAGED; i++)
        interner_add(&stems[gaps->rows.items[i].side], stem_of(gaps->rows.items[i].path));
    for (uint32_t i = 0, id; i < interner_count(&sides[OLD].paths); i++) {
        struct bytes files[SIDE_COUNT] = {interner_get(&sides[OLD].paths, i), BYTES("")},
                     stem = stem_of(files[OLD]);
        if (!file_is_compiled_alone(files[OLD]) || !interner_find(&stems[NEW], stem, &id) ||
            interner_find(&stems[OLD], stem, &id))
            continue;
        uint32_t partner = work->step->remarks.partners.pairing.files.partners[OLD][i];
        files[NEW] = partner == NO_PARTNER ? files[OLD] : interner_get(&sides[NEW].paths, partner);
        add_swap(work, &work->code, files);
        interner_add(&work->mended, stem);
    }
    interner_free(&stems[OLD]);
    interner_free(&stems[NEW]);
}

// Returns whether the new side lacks anything.
static bool plan(struct patching *work)
{
    const struct gaps *gaps = &work->step->gaps;
    bool damaged = problem_table_damaged(work->datasets[NEW]->tables[TABLE_PROBLEMS]),
         any = damaged;
    for (size_t i = 0; i < gaps->rows.count; i++) {
        const struct gap *gap = &gaps->rows.items[i];
        if (gap->kind != GAP_MISSING || gap->side != NEW || (gap->suppressed && !damaged))
            continue;
        any = true;
        if (!gap->path.size)
            work->whole_tables |= gap->tables;
        if (gap->files[OLD].size && gap->tables & CODE_TABLES)
            add_swap(work, &work->code, gap->files);
        if (gap->files[OLD].size && gap->tables & TIME_TABLES)
            add_swap(work, &work->times, gap->files);
    }
    if (damaged)
        plan_damaged(work);
    if (work->whole_tables)
        note_earlier(work, BYTES(""));
    return any;
}

// The brief is as share_patch reads it.
static void add_remarks(struct patching *work)
{
    const struct remark_diff *diff = &work->step->remarks;
    struct buffer brief = {0};
    buffer_add_uleb(&brief, (work->whole_tables & 1 << TABLE_REMARKS) != 0);
    pairing_encode(&diff->partners.pairing, false, &brief);
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        struct id_map files = {0};
        for (uint32_t id = 0; id < interner_count(&work->code.files[side]); id++)
            id_map_add(&files, hash_bytes(interner_get(&work->code.files[side], id)));
        id_map_encode(&files, &brief);
        id_map_free(&files);
        blend_add_sources(work->seen->blend, &work->step->builds[side]);
    }
    struct parcels answers = shares_ask(diff->shares, ASK_PATCH, &brief);
    blend_add_remarks(work->seen->blend, diff->shares, &answers);
    for (struct answers keys = shares_answers(diff->shares, &answers, PORT_KEYS);
         answers_next(&keys);)
        id_map_decode(&work->seen->replaced, &keys.c);
    array_free(&answers.all);
}

static void add_function(const struct function *row, struct buffer *segment)
{
    function_fact_encode(
        &(struct function_fact){row->name, row->file, row->line, row->alias, row->size, row->size},
        segment);
    if (row->alias) // only a symbol says so
        function_fact_encode(&(struct function_fact){row->name, BYTES(""), .alias = true}, segment);
}

static void add_functions(const struct patching *work, enum side side)
{
    struct table_set *merged = &work->seen->blend->merged;
    struct function_reader now = {.table = work->datasets[NEW]->tables[TABLE_FUNCTIONS]};
    struct buffer segment = {0};
    for (struct function_reader reader = {.table = work->datasets[side]->tables[TABLE_FUNCTIONS]};
         function_reader_next(&reader);) {
        for (const struct function *row = reader.rows.items; row <= array_last(&reader.rows); row++)
            if (file_is_compiled_alone(row->file)
                    ? swap_keeps(&work->code, side, row->file)
                    : side == NEW || (interner_count(&work->code.files[OLD]) &&
                                      !function_reader_find(&now, row->name)))
                add_function(row, &segment);
        if (segment.size < MIB)
            continue;
        table_set_add_segment(merged, TABLE_FUNCTIONS, buffer_bytes(&segment), 0);
        segment.size = 0;
    }
    table_set_add_segment(merged, TABLE_FUNCTIONS, buffer_bytes(&segment), 0);
    function_reader_free(&now);
    buffer_free(&segment);
}

static void add_facts(const struct patching *work, enum side side, struct buffer *segment)
{
    const struct dataset *dataset = work->datasets[side];
    const struct provenance_table *table = dataset->tables[TABLE_PROVENANCE];
    for (size_t i = 0; i < table->rows.count; i++)
        if (swap_keeps(&work->code, side,
                       file_names_path(dataset->files, table->rows.items[i].subject)))
            fact_encode(&table->rows.items[i], segment);
}

static void add_objects(const struct patching *work, enum side side)
{
    struct table_set *merged = &work->seen->blend->merged;
    const struct dataset *dataset = work->datasets[side];
    const struct location_table *locations = dataset->tables[TABLE_LOCATIONS];
    struct buffer segment = {0};
    for (size_t i = 0; i < locations->units.count; i++, segment.size = 0) {
        if (!swap_keeps(&work->code, side,
                        file_names_path(dataset->files, locations->units.items[i].name)))
            continue;
        table_type_of(TABLE_LOCATIONS)->encode(locations, i, &segment);
        table_set_add_segment(merged, TABLE_LOCATIONS, buffer_bytes(&segment), 0);
    }
    add_functions(work, side);
    add_facts(work, side, &segment);
    table_set_add_segment(merged, TABLE_PROVENANCE, buffer_bytes(&segment), 0);
    buffer_free(&segment);
}

// A comparison needs each file's time, and none of the costs.
static void add_traces(const struct patching *work, enum side side)
{
    const struct trace_table *traces = work->datasets[side]->tables[TABLE_TRACES];
    struct trace_table part = {.strings = traces->strings};
    for (size_t i = 0; i < traces->traces.count; i++)
        if (swap_keeps(&work->times, side, trace_string(traces, traces->traces.items[i].source)))
            array_push(&part.traces, traces->traces.items[i]);
    table_set_add_table(&work->seen->blend->merged, TABLE_TRACES, &part);
    array_free(&part.traces);
}

static void add_problems(const struct patching *work)
{
    const struct problem_table *problems = work->datasets[NEW]->tables[TABLE_PROBLEMS];
    struct problem_table part = {0};
    for (size_t i = 0, count = problem_table_damaged(problems); i < count; i++) {
        uint32_t id;
        if (!interner_find(&work->mended, stem_of(bytes_of(problems->rows.items[i].path)), &id))
            array_push(&part.rows, problems->rows.items[i]);
    }
    table_set_add_table(&work->seen->blend->merged, TABLE_PROBLEMS, &part);
    array_free(&part.rows);
}

static void build_blend(struct patching *work, unsigned threads)
{
    enum {
        BY_FILE = 1 << TABLE_PROBLEMS | 1 << TABLE_REMARKS | 1 << TABLE_FUNCTIONS |
                  1 << TABLE_LOCATIONS | 1 << TABLE_PROVENANCE | 1 << TABLE_TRACES
    };
    struct blend *blend = work->seen->blend = blend_new(work->step->builds[NEW].plan);
    bool whole_code = work->whole_tables & 1 << TABLE_REMARKS;
    work->whole_tables |= whole_code << TABLE_PROVENANCE;
    for (enum table_id id = 0; id < TABLE_COUNT; id++)
        if (work->whole_tables & 1U << id || !(BY_FILE & 1U << id))
            blend_add_table(blend, id,
                            &work->step->builds[work->whole_tables & 1U << id ? OLD : NEW]);
    add_remarks(work);
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        if (!whole_code)
            add_objects(work, side);
        if (!(work->whole_tables & 1 << TABLE_TRACES))
            add_traces(work, side);
    }
    add_problems(work);
    blend_finish(blend, threads);
}

static bool is_a_total_that_rules_judge(enum metric metric)
{
    return metric == METRIC_SIZE || metric == METRIC_COVERAGE;
}

struct last_seen *last_seen_after(const struct comparison *step, unsigned threads)
{
    struct last_seen *seen = memory_zeroed(1, sizeof *seen);
    struct patching work = {seen, step,
                            .datasets = {step->builds[OLD].dataset, step->builds[NEW].dataset}};
    bool lacks_something = plan(&work);
    if (seen->earlier.count)
        build_blend(&work, threads);
    seen->has_totals =
        step->metrics.metrics[METRIC_SIZE].present[OLD] && !gaps_spoil_totals(&step->gaps, OLD);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        seen->totals[metric] = step->metrics.metrics[metric].judged[OLD];
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        interner_free(&work.code.files[side]);
        interner_free(&work.times.files[side]);
    }
    interner_free(&work.mended);
    if (lacks_something)
        return seen;
    last_seen_free(seen);
    return NULL;
}

void last_seen_free(struct last_seen *seen)
{
    if (!seen)
        return;
    blend_free(seen->blend);
    array_free(&seen->earlier);
    id_map_free(&seen->replaced);
    arena_free(&seen->arena);
    free(seen);
}

void last_seen_restore_totals(const struct last_seen *seen, struct metric_diff *metrics)
{
    for (enum metric metric = 0; metric < METRIC_COUNT && seen->has_totals; metric++)
        if (is_a_total_that_rules_judge(metric) && seen->totals[metric])
            metrics->metrics[metric].totals[OLD] = metrics->metrics[metric].judged[OLD] =
                seen->totals[metric];
}
