#include "coordinator/analysis/enrich/recording_heat.h"

#include "coordinator/analysis/enrich/remark_heat.h"
#include "coordinator/names/file_names.h"
#include "coordinator/names/namesakes.h"
#include "coordinator/names/same_function.h"
#include "proto/base/hash.h"
#include "proto/base/number.h"
#include "proto/base/path.h"
#include "proto/base/sort.h"
#include "proto/model/provenance_table.h"

// By id in `names`: the one path that has the name, or an empty text.
struct paths_by_name {
    struct interner names;
    ARRAY(struct bytes) paths;
};

static void add_path(struct paths_by_name *index, struct bytes path)
{
    uint32_t id = interner_add(&index->names, path_name(path));
    if (id == index->paths.count)
        array_push(&index->paths, path);
    else if (!bytes_equal(index->paths.items[id], path))
        index->paths.items[id] = BYTES("");
}

static struct bytes sole_path(const struct paths_by_name *index, struct bytes path)
{
    uint32_t id;
    return index->paths.count && interner_find(&index->names, path_name(path), &id)
               ? index->paths.items[id]
               : BYTES("");
}

// clang's remarks give a path from a folder that it shares with the compiler's, where its debug
// information has all of it. If there is no doubt which file is meant, the remarks' name serves.
struct bytes *recording_name_files(const struct dataset *dataset)
{
    const struct recording_table *table = dataset->tables[TABLE_RECORDINGS];
    const struct remark_table *remarks = dataset->tables[TABLE_REMARKS];
    struct bytes *files = memory_zeroed(interner_count(&table->strings), sizeof *files);
    struct paths_by_name indexes[2] = {0}, *recorded = &indexes[0], *remarked = &indexes[1];
    for (size_t i = 0; i < table->frames.count; i++) {
        uint32_t id = table->frames.items[i].key.file;
        if (!files[id].data)
            add_path(recorded,
                     files[id] = file_names_path(dataset->files, recording_text(table, id)));
    }
    for (size_t i = 0; table->frames.count && i < remarks->sources.count; i++)
        add_path(remarked, file_names_path(dataset->files,
                                           remark_string(remarks, remarks->sources.items[i].file)));
    for (uint32_t id = 0; id < interner_count(&table->strings); id++) {
        struct bytes other = files[id].size ? sole_path(remarked, files[id]) : BYTES("");
        if (other.size && sole_path(recorded, files[id]).size && path_may_equal(files[id], other))
            files[id] = other;
    }
    for (size_t i = 0; i < COUNT_OF(indexes); i++) {
        interner_free(&indexes[i].names);
        array_free(&indexes[i].paths);
    }
    return files;
}

// Counts are periods until all are in.
struct gathering {
    struct profile_heat *heat;
    const struct dataset *dataset;
    const struct recording_table *table;
    struct bytes *files;
    struct id_map spellings, functions, stems, lines, inlined;
    ARRAY(uint32_t) spelled;  // by id in `spellings`: the function
    ARRAY(uint32_t) families; // by id in `stems`
    ARRAY(uint32_t) counted;  // by row of `inlined`: the last frame that it counted, plus one
};

static void add_to(uint64_t *sum, uint64_t period)
{
    *sum = number_add(*sum, period);
}

static uint32_t function_of(struct gathering *work, const struct frame_key *key)
{
    uint32_t spelling = id_map_add(&work->spellings, sort_pair(key->function, key->file));
    if (spelling < work->spelled.count)
        return work->spelled.items[spelling];
    const struct remark_table *remarks = work->dataset->tables[TABLE_REMARKS];
    struct bytes name = recording_text(work->table, key->function);
    const struct remark_namesake *namesake =
        key->line ? namesake_find(remarks, name, work->files[key->file]) : NULL;
    struct bytes home = namesake ? remark_string(remarks, namesake->file) : BYTES("");
    uint32_t id = id_map_add(&work->functions, namesake_key(name, home));
    if (id == work->heat->functions.count) {
        uint32_t stem = id_map_add(&work->stems, namesake_key(function_stem(name), home));
        if (stem == work->families.count)
            array_push(&work->families, id);
        array_push(&work->heat->functions,
                   (struct function_heat){name, hash_md5_low(name), home,
                                          .family = work->families.items[stem]});
    }
    array_push(&work->spelled, id);
    return id;
}

static uint32_t line_of(struct gathering *work, const struct frame_key *key)
{
    uint32_t function = function_of(work, key);
    struct bytes file = work->files[key->file];
    uint32_t row =
        id_map_add(&work->lines, hash_mix(hash_bytes(file), sort_pair(function, key->line)));
    if (row == work->heat->lines.count)
        array_push(&work->heat->lines, (struct line_heat){file, key->line, function, 0});
    work->heat->functions.items[function].has_lines = true;
    return row;
}

// A line counts once for a function, even where that was inlined into itself.
static void add_to_hosts(struct gathering *work, uint32_t leaf, const struct frame_key *key,
                         uint32_t line)
{
    const struct recorded_frame *frames = work->table->frames.items;
    for (;; key = &frames[key->parent].key) {
        uint32_t function = function_of(work, key),
                 host = work->heat->functions.items[function].family;
        uint32_t part = id_map_add(&work->inlined, sort_pair(host, line));
        if (part == work->heat->inlined.count) {
            array_push(&work->heat->inlined, (struct inlined_heat){host, line, 0, 0});
            array_push(&work->counted, 0);
        }
        if (work->counted.items[part] != leaf + 1)
            add_to(&work->heat->inlined.items[part].count, frames[leaf].period);
        work->counted.items[part] = leaf + 1;
        if (!key->inlined) {
            add_to(&work->heat->inlined.items[part].out_of_line, frames[leaf].period);
            return;
        }
    }
}

static void add_stack(struct gathering *work, uint32_t leaf)
{
    struct profile_heat *heat = work->heat;
    const struct recorded_frame *frames = work->table->frames.items;
    uint64_t period = frames[leaf].period;
    for (const struct frame_key *key = &frames[leaf].key;; key = &frames[key->parent].key) {
        bool innermost = key == &frames[leaf].key;
        uint32_t function = function_of(work, key);
        add_to(&heat->functions.items[function].self, innermost ? period : 0);
        add_to(&heat->functions.items[function].total, key->inlined ? 0 : period);
        if (work->files[key->file].size) {
            uint32_t line = line_of(work, key);
            add_to(&heat->lines.items[line].count, innermost ? period : 0);
            add_to_hosts(work, leaf, key, line);
        }
        if (!key->inlined)
            return;
    }
}

static void weigh(struct profile_heat *heat, const struct recorded_event *event)
{
    for (size_t i = 0; i < heat->functions.count; i++) {
        struct function_heat *function = &heat->functions.items[i];
        function->period = function->self;
        function->self = event_weigh(event, function->self);
        function->total = event_weigh(event, function->total);
    }
    for (size_t i = 0; i < heat->lines.count; i++) {
        struct line_heat *line = &heat->lines.items[i];
        struct function_heat *function = &heat->functions.items[line->function];
        line->count = event_weigh(event, line->count);
        function->peak = number_max(function->peak, line->count);
    }
    for (size_t i = 0; i < heat->inlined.count; i++) {
        struct inlined_heat *part = &heat->inlined.items[i];
        part->count = event_weigh(event, part->count);
        part->out_of_line = event_weigh(event, part->out_of_line);
    }
}

static int compare_loops(const void *left, const void *right, void *context)
{
    (void)context;
    const struct loop_extent *a = left, *b = right;
    int order = bytes_compare(a->file, b->file);
    return order ? order
                 : number_compare(sort_pair(a->first, a->last), sort_pair(b->first, b->last));
}

static void add_loops(struct gathering *work)
{
    const struct provenance_table *facts = work->dataset->tables[TABLE_PROVENANCE];
    struct profile_heat *heat = work->heat;
    for (size_t i = 0; i < facts->rows.count; i++) {
        const struct fact *fact = &facts->rows.items[i];
        uint32_t file;
        if (fact->kind == FACT_LOOP && interner_find(&work->table->strings, fact->subject, &file))
            array_push(&heat->loops,
                       (struct loop_extent){work->files[file], (uint32_t)(fact->number >> 32),
                                            (uint32_t)fact->number});
    }
    sort_items(heat->loops.items, heat->loops.count, sizeof *heat->loops.items, compare_loops,
               NULL);
}

void profile_heat_from_recording(struct profile_heat *heat, const struct dataset *dataset,
                                 const struct recorded_events *events, size_t event)
{
    const struct recorded_event *chosen = &events->all.items[event];
    *heat = (struct profile_heat){.recorded = true, .period = chosen->period};
    heat->kind = arena_printf(&heat->arena, "perf %s", chosen->name.data);
    struct gathering work = {heat, dataset, dataset->tables[TABLE_RECORDINGS],
                             .files = recording_name_files(dataset)};
    for (uint32_t i = 0; i < work.table->frames.count; i++)
        if (events->roots[i] == chosen->root && work.table->frames.items[i].period)
            add_stack(&work, i);
    weigh(heat, chosen);
    add_loops(&work);
    profile_heat_finish(heat, NULL);
    heat->total = chosen->samples; // which rounding must not change
    struct id_map *maps[] = {&work.spellings, &work.functions, &work.stems, &work.lines,
                             &work.inlined};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        id_map_free(maps[i]);
    array_free(&work.spelled);
    array_free(&work.families);
    array_free(&work.counted);
    free(work.files);
}

static uint32_t end_of_loop(const struct profile_heat *heat, struct bytes file, uint32_t line)
{
    const struct loop_extent *loops = heat->loops.items, wanted = {file, line, 0};
    size_t at = COUNT_BEFORE(heat->loops.count, i, compare_loops(&loops[i], &wanted, NULL) < 0);
    return at < heat->loops.count && loops[at].first == line && bytes_equal(loops[at].file, file)
               ? loops[at].last
               : line;
}

struct inlined_heat recording_heat_of_remark(const struct profile_heat *heat,
                                             const struct function_heat *function,
                                             const struct remark_table *table,
                                             const struct remark *remark)
{
    const struct remark_topic *topic = remark_topic_of(table, remark);
    struct inlined_heat sum = {0};
    if (!function)
        return sum;
    if (!heat->lines.count ||
        bytes_equal(remark_string(table, topic->name), BYTES("SpillReloadCopies")))
        return (struct inlined_heat){.count = function->total, .out_of_line = function->total};
    if (remark->place.file == REMARK_NO_FILE || !remark->place.line)
        return sum;
    struct bytes file = remark_string(table, remark->place.file);
    size_t end, first = profile_heat_find_line(heat, file, remark->place.line, &end);
    if (remark_topic_is_about_loop(table, topic))
        profile_heat_find_line(heat, file, end_of_loop(heat, file, remark->place.line), &end);
    profile_heat_count_inlined(heat, function->family, first, end, &sum);
    return sum;
}
