#include "coordinator/analysis/enrich/recording_heat.h"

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

struct recorded_function {
    struct function_heat heat;
    uint32_t family; // the function whose hosted lines it shares with its clones
};

struct recorded_line {
    struct line_heat heat;
    uint32_t function; // whose own it is, or the family that hosts it
    uint32_t counted;  // of a hosted one: the last frame that it counted, plus one
};

// Counts are periods until all are in.
struct gathering {
    ARRAY(struct recorded_function) all_functions; // by id in `functions`
    ARRAY(struct recorded_line) all_lines;         // by id in `lines`
    const struct dataset *dataset;
    const struct recording_table *table;
    struct bytes *files;
    struct id_map spellings, functions, stems, lines;
    ARRAY(uint32_t) spelled;  // by id in `spellings`: the function
    ARRAY(uint32_t) families; // by id in `stems`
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
    if (id == work->all_functions.count) {
        uint32_t stem = id_map_add(&work->stems, namesake_key(function_stem(name), home));
        if (stem == work->families.count)
            array_push(&work->families, id);
        array_push(&work->all_functions,
                   (struct recorded_function){{name, hash_md5_low(name), .home = home},
                                              work->families.items[stem]});
    }
    array_push(&work->spelled, id);
    return id;
}

static uint32_t add_line(struct gathering *work, uint64_t key, struct recorded_line line)
{
    uint32_t row = id_map_add(&work->lines, key);
    if (row == work->all_lines.count)
        array_push(&work->all_lines, line);
    return row;
}

static uint32_t line_of(struct gathering *work, const struct frame_key *key)
{
    uint32_t function = function_of(work, key);
    struct line_heat line = {work->files[key->file], hash_bytes(work->files[key->file]),
                             .line = key->line};
    work->all_functions.items[function].heat.has_lines = true;
    return add_line(work, hash_mix(line.file_key, sort_pair(function, key->line)),
                    (struct recorded_line){line, .function = function});
}

// A line counts once for a function, even where that was inlined into itself.
static void add_to_hosts(struct gathering *work, uint32_t leaf, const struct frame_key *key,
                         uint32_t line)
{
    const struct recorded_frame *frames = work->table->frames.items;
    struct line_heat hosted = work->all_lines.items[line].heat;
    hosted.hosted = true;
    hosted.count = 0;
    for (;; key = &frames[key->parent].key) {
        uint32_t function = function_of(work, key),
                 host = work->all_functions.items[function].family;
        uint32_t row =
            add_line(work, sort_pair(host, line), (struct recorded_line){hosted, .function = host});
        struct recorded_line *part = &work->all_lines.items[row];
        if (part->counted != leaf + 1)
            add_to(&part->heat.count, frames[leaf].period);
        part->counted = leaf + 1;
        if (!key->inlined) {
            add_to(&part->heat.out_of_line, frames[leaf].period);
            return;
        }
    }
}

static void add_stack(struct gathering *work, uint32_t leaf)
{
    const struct recorded_frame *frames = work->table->frames.items;
    uint64_t period = frames[leaf].period;
    for (const struct frame_key *key = &frames[leaf].key;; key = &frames[key->parent].key) {
        bool innermost = key == &frames[leaf].key;
        uint32_t function = function_of(work, key);
        add_to(&work->all_functions.items[function].heat.self, innermost ? period : 0);
        add_to(&work->all_functions.items[function].heat.total, key->inlined ? 0 : period);
        if (work->files[key->file].size) {
            uint32_t line = line_of(work, key);
            add_to(&work->all_lines.items[line].heat.count, innermost ? period : 0);
            add_to_hosts(work, leaf, key, line);
        }
        if (!key->inlined)
            return;
    }
}

static void weigh(struct gathering *work, const struct recorded_event *event)
{
    for (size_t i = 0; i < work->all_functions.count; i++) {
        struct function_heat *function = &work->all_functions.items[i].heat;
        function->period = function->self;
        function->self = event_weigh(event, function->self);
        function->total = event_weigh(event, function->total);
    }
    for (size_t i = 0; i < work->all_lines.count; i++) {
        struct line_heat *line = &work->all_lines.items[i].heat;
        struct function_heat *function =
            &work->all_functions.items[work->all_lines.items[i].function].heat;
        line->count = event_weigh(event, line->count);
        line->out_of_line = event_weigh(event, line->out_of_line);
        function->peak = number_max(function->peak, line->hosted ? 0 : line->count);
    }
}

// Each function gets its own lines, and those that its family hosts.
static void hand_in(const struct gathering *work, struct profile_heat *heat)
{
    const struct recorded_line *all = work->all_lines.items;
    size_t count = work->all_lines.count;
    struct sort_entry *order = sort_entries_new(count);
    SORT_BY(order, count, id, sort_pair(all[id].function, all[id].heat.hosted));
    ARRAY(struct line_heat) lines = {0};
    for (uint32_t id = 0; id < work->all_functions.count; id++, lines.count = 0) {
        struct recorded_function function = work->all_functions.items[id];
        const uint64_t keys[] = {sort_pair(id, false), sort_pair(function.family, true)};
        for (size_t k = 0; k < COUNT_OF(keys); k++)
            for (size_t at = COUNT_BEFORE(count, i, order[i].key < keys[k]);
                 at < count && order[at].key == keys[k]; at++)
                array_push(&lines, all[order[at].id].heat);
        function.heat.lines = lines.items;
        function.heat.line_count = lines.count;
        profile_heat_add(heat, &function.heat);
    }
    array_free(&lines);
    free(order);
}

static void add_loops(const struct gathering *work, struct profile_heat *heat)
{
    const struct provenance_table *facts = work->dataset->tables[TABLE_PROVENANCE];
    for (size_t i = 0; i < facts->rows.count; i++) {
        const struct fact *fact = &facts->rows.items[i];
        uint32_t file;
        if (fact->kind == FACT_LOOP && interner_find(&work->table->strings, fact->subject, &file))
            array_push(&heat->loops,
                       (struct loop_extent){work->files[file], (uint32_t)(fact->number >> 32),
                                            (uint32_t)fact->number});
    }
}

void profile_heat_from_recording(struct profile_heat *heat, const struct dataset *dataset,
                                 const struct recorded_events *events, size_t event)
{
    const struct recorded_event *chosen = &events->all.items[event];
    profile_heat_begin(heat, dataset);
    heat->recorded = true;
    heat->period = chosen->period;
    heat->kind = arena_printf(&heat->arena, "perf %s", chosen->name.data);
    struct gathering work = {.dataset = dataset,
                             .table = dataset->tables[TABLE_RECORDINGS],
                             .files = recording_name_files(dataset)};
    for (uint32_t i = 0; i < work.table->frames.count; i++)
        if (events->roots[i] == chosen->root && work.table->frames.items[i].period)
            add_stack(&work, i);
    weigh(&work, chosen);
    hand_in(&work, heat);
    add_loops(&work, heat);
    profile_heat_finish(heat);
    heat->total = chosen->samples; // which rounding must not change
    struct id_map *maps[] = {&work.spellings, &work.functions, &work.stems, &work.lines};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        id_map_free(maps[i]);
    array_free(&work.spelled);
    array_free(&work.families);
    array_free(&work.all_functions);
    array_free(&work.all_lines);
    free(work.files);
}
