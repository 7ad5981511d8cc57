#include "coordinator/analysis/enrich/profile_heat.h"

#include "coordinator/analysis/enrich/declarations.h"
#include "coordinator/analysis/enrich/recording_heat.h"
#include "proto/base/cursor.h"
#include "proto/base/hash.h"
#include "proto/base/number.h"
#include "proto/base/path.h"
#include "proto/base/sort.h"
#include "proto/model/profile/instr_table.h"
#include "proto/model/profile/sample_table.h"

// Until they are put in order, functions are numbered as the profile's names are.
struct gathering {
    struct profile_heat *heat;
    const struct declaration **declared; // by function; NULL where lines cannot be placed
    bool *seen;                          // by function
    struct id_map lines, inlined;        // number the rows of the heat's arrays
    const struct sample_tree *tree;
};

static void add_to(uint64_t *sum, uint64_t count)
{
    *sum = number_add(*sum, count);
}

static uint64_t pair(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

static void add_line(struct gathering *gathering, uint32_t function, uint32_t offset,
                     uint64_t count)
{
    struct profile_heat *heat = gathering->heat;
    const struct declaration *declared = gathering->declared[function];
    uint32_t line = declaration_line_at(declared, offset), host = gathering->tree->items[0].name;
    uint32_t row = id_map_add(&gathering->lines, pair(function, line));
    if (row >= heat->lines.count)
        array_push(&heat->lines, (struct line_heat){declared->file, line, function, 0});
    add_to(&heat->lines.items[row].count, count);
    if (host == function)
        return;
    uint32_t part = id_map_add(&gathering->inlined, pair(host, row));
    if (part >= heat->inlined.count)
        array_push(&heat->inlined, (struct inlined_heat){host, row, 0, 0});
    add_to(&heat->inlined.items[part].count, count);
}

// Blocks on one line are alternatives or run in turn, so the line ran as often as the hottest.
// A call that was inlined has no record, and ran as often as its callee was entered.
static void add_lines(struct gathering *gathering, size_t node)
{
    const struct sample_tree *tree = gathering->tree;
    uint32_t depth = sample_depth(&tree->items[node]) + 1;
    size_t body = sample_tree_first(tree, node, SAMPLE_BODY);
    size_t callee = sample_tree_first(tree, node, SAMPLE_NODE);
    for (;;) {
        bool has_body = sample_tree_has(tree, body, depth, SAMPLE_BODY);
        bool has_callee = sample_tree_has(tree, callee, depth, SAMPLE_NODE);
        if (!has_body && !has_callee)
            return;
        uint32_t offset =
            (uint32_t)number_min(has_body ? sample_offset(&tree->items[body]) : UINT32_MAX,
                                 has_callee ? sample_offset(&tree->items[callee]) : UINT32_MAX);
        uint64_t count = 0;
        for (; sample_tree_has(tree, body, depth, SAMPLE_BODY) &&
               sample_offset(&tree->items[body]) == offset;
             body = sample_tree_skip(tree, body))
            count = number_max(count, tree->items[body].count);
        for (; sample_tree_has(tree, callee, depth, SAMPLE_NODE) &&
               sample_offset(&tree->items[callee]) == offset;
             callee = sample_tree_skip(tree, callee))
            count = number_max(count, sample_tree_entries(tree, callee));
        add_line(gathering, tree->items[node].name, offset, count);
    }
}

// Returns the index after the node.
static size_t add_node(struct gathering *gathering, size_t node)
{
    const struct sample_tree *tree = gathering->tree;
    const struct sample_entry *entry = &tree->items[node];
    if (node && sample_attributes(entry) & SAMPLE_ALSO_IN_CALLEE)
        return sample_tree_skip(tree, node);
    uint64_t self = entry->count, peak = 0;
    size_t at = node + 1;
    while (at < tree->count && sample_depth(&tree->items[at]) > sample_depth(entry)) {
        const struct sample_entry *child = &tree->items[at];
        if (sample_type_of(child) == SAMPLE_BODY)
            peak = number_max(peak, child->count);
        if (sample_type_of(child) == SAMPLE_NODE)
            self -= number_min(self, child->count);
        at = sample_type_of(child) == SAMPLE_NODE ? add_node(gathering, at) : at + 1;
    }
    struct function_heat *function = &gathering->heat->functions.items[entry->name];
    gathering->seen[entry->name] = true;
    add_to(&function->self, self);
    add_to(&function->total, node ? 0 : entry->count);
    add_to(&function->peak, peak);
    add_to(&function->entries,
           number_max(sample_tree_entries(tree, node), node ? 0 : tree->items[1].count));
    if (gathering->declared[entry->name]) {
        function->has_lines = true;
        add_lines(gathering, node);
    }
    return at;
}

static int compare_lines(const void *a, const void *b, void *context)
{
    const struct line_heat *lines = context;
    const struct line_heat *left = &lines[((const struct sort_entry *)a)->id];
    const struct line_heat *right = &lines[((const struct sort_entry *)b)->id];
    int order = left->file.data == right->file.data ? 0 : bytes_compare(left->file, right->file);
    return order ? order
                 : number_compare(pair(left->line, left->function),
                                  pair(right->line, right->function));
}

static int compare_inlined(const void *a, const void *b, void *context)
{
    (void)context;
    const struct inlined_heat *left = a, *right = b;
    return number_compare(pair(left->host, left->line), pair(right->host, right->line));
}

static void order_lines(struct profile_heat *heat, const uint32_t *new_functions)
{
    size_t count = heat->lines.count;
    struct line_heat *unordered = heat->lines.items;
    for (size_t i = 0; i < count; i++)
        unordered[i].function = new_functions[unordered[i].function];
    struct sort_entry *order = sort_entries_new(count);
    sort_items(order, count, sizeof *order, compare_lines, unordered);
    heat->lines.items = memory_alloc(heat->lines.capacity = count, sizeof *unordered);
    uint32_t *new_lines = memory_alloc(count, sizeof *new_lines);
    for (uint32_t i = 0; i < count; i++) {
        heat->lines.items[i] = unordered[order[i].id];
        new_lines[order[i].id] = i;
    }
    for (size_t i = 0; i < heat->inlined.count; i++) {
        struct inlined_heat *part = &heat->inlined.items[i];
        part->host = new_functions[part->host];
        part->line = new_lines[part->line];
    }
    sort_items(heat->inlined.items, heat->inlined.count, sizeof(struct inlined_heat),
               compare_inlined, NULL);
    free(new_lines);
    free(order);
    free(unordered);
}

static uint64_t key_of(uint64_t guid, struct bytes home)
{
    return home.size ? hash_mix(guid, hash_bytes(home)) : guid;
}

static void index_functions(struct profile_heat *heat)
{
    const struct function_heat *functions = heat->functions.items;
    for (uint32_t i = 0; i < heat->functions.count; i++)
        symbol_index_add(&heat->index, key_of(functions[i].guid, functions[i].home), i);
    // A name by itself leads to its hottest function.
    for (uint32_t i = 0; i < heat->functions.count; i++)
        symbol_index_add(&heat->index, functions[i].guid, i);
    for (uint32_t i = 0; i < heat->functions.count; i++)
        symbol_index_add_stems(&heat->index, functions[i].name, i);
}

void profile_heat_finish(struct profile_heat *heat, const bool *wanted)
{
    struct function_heat *unordered = heat->functions.items;
    struct sort_entry *order = sort_entries_new(heat->functions.count);
    uint32_t *new_functions = memory_zeroed(heat->functions.count, sizeof *new_functions);
    size_t count = 0;
    for (uint32_t i = 0; i < heat->functions.count; i++)
        if (!wanted || wanted[i])
            order[count++] = (struct sort_entry){~unordered[i].self, i};
    sort_by_key(order, count);
    heat->functions.count = heat->functions.capacity = count;
    heat->functions.items = memory_alloc(count, sizeof *unordered);
    for (uint32_t i = 0; i < count; i++) {
        heat->functions.items[i] = unordered[order[i].id];
        new_functions[order[i].id] = i;
        add_to(&heat->total, heat->functions.items[i].self);
    }
    for (size_t i = 0; i < count; i++)
        heat->functions.items[i].family = new_functions[heat->functions.items[i].family];
    index_functions(heat);
    order_lines(heat, new_functions);
    free(new_functions);
    free(order);
    free(unordered);
}

void profile_heat_from_samples(struct profile_heat *heat, const struct dataset *dataset,
                               uint32_t kind)
{
    const struct sample_table *table = dataset->tables[TABLE_SAMPLES];
    const struct sample_profile *profile = &table->profiles[kind];
    uint32_t names = profile_names_count(&table->names);
    *heat = (struct profile_heat){.kind = sample_kind_name(kind)};
    struct gathering gathering = {.heat = heat,
                                  .declared = memory_alloc(names, sizeof *gathering.declared),
                                  .seen = memory_zeroed(names, sizeof(bool))};
    array_reserve(&heat->functions, names);
    for (uint32_t name = 0; name < names; name++) {
        uint64_t guid = profile_name_guid(&table->names, name);
        gathering.declared[name] = kind & SAMPLE_PROBES
                                       ? NULL
                                       : declarations_find(dataset->declarations, guid,
                                                           profile_name_text(&table->names, name));
        array_push(&heat->functions, (struct function_heat){.name = profile_name_shown(
                                                                &table->names, name, &heat->arena),
                                                            .guid = guid});
    }
    for (size_t i = 0; i < profile->functions.count; i++) {
        gathering.tree = &profile->functions.items[i]->tree;
        add_node(&gathering, 0);
    }
    profile_heat_finish(heat, gathering.seen);
    id_map_free(&gathering.lines);
    id_map_free(&gathering.inlined);
    free(gathering.declared);
    free(gathering.seen);
}

// A static function's name follows its file's and a semicolon, or a colon in older and front-end
// profiles. Objective-C's names, which end in a bracket, have colons of their own.
static struct bytes without_file(struct bytes name)
{
    const char *end = memrchr(name.data, ';', name.size);
    if (!end && !bytes_ends_with(name, BYTES("]")))
        end = memrchr(name.data, ':', name.size);
    return end ? bytes_between(end + 1, name.data + name.size) : name;
}

static struct bytes home_named(const struct dataset *dataset, struct bytes whole, struct bytes name)
{
    const struct remark_table *remarks = dataset->tables[TABLE_REMARKS];
    if (name.size == whole.size || !name_is_shared(remarks, name))
        return BYTES("");
    struct buffer file = {0};
    path_tidy(bytes_between(whole.data, name.data - 1), &file);
    const struct remark_namesake *namesake = namesake_find(remarks, name, buffer_bytes(&file));
    buffer_free(&file);
    return namesake ? remark_string(remarks, namesake->file) : BYTES("");
}

void profile_heat_from_records(struct profile_heat *heat, const struct dataset *dataset,
                               const struct instr_profile *profile)
{
    const struct instr_table *table = dataset->tables[TABLE_INSTRUMENTATION];
    *heat = (struct profile_heat){0};
    heat->kind = instr_kind_name(profile->flags, &heat->arena);
    bool counts_entries = !(profile->flags & INSTR_IR) || profile->flags & INSTR_ENTRY_FIRST;
    bool context_sensitive = instr_profile_is_context_sensitive(profile);
    struct id_map guids = {0};
    for (size_t i = 0; i < profile->records.count; i++) {
        const struct instr_record *record = &profile->records.items[i];
        if (record->shape.is_mark || instr_record_is_context_sensitive(record) != context_sensitive)
            continue;
        struct bytes whole = profile_name_text(&table->set.names, record->name),
                     name = without_file(whole);
        struct bytes home = home_named(dataset, whole, name);
        uint64_t guid = hash_md5_low(name);
        uint32_t id = id_map_add(&guids, key_of(guid, home));
        if (id >= heat->functions.count)
            array_push(&heat->functions,
                       (struct function_heat){.name = name, .guid = guid, .home = home});
        struct function_heat *function = &heat->functions.items[id];
        function->self = function->total = number_add(function->total, instr_record_total(record));
        add_to(&function->peak, instr_record_peak(record));
        add_to(&function->entries, counts_entries ? record->counters[0] : 0);
    }
    id_map_free(&guids);
    profile_heat_finish(heat, NULL);
}

void profile_heat_build(struct profile_heat *heat, const struct dataset *dataset)
{
    static const uint32_t best_first[] = {0, SAMPLE_CONTEXTS, SAMPLE_PROBES,
                                          SAMPLE_PROBES | SAMPLE_CONTEXTS};
    const struct sample_table *samples = dataset->tables[TABLE_SAMPLES];
    const struct instr_table *records = dataset->tables[TABLE_INSTRUMENTATION];
    *heat = (struct profile_heat){0};
    struct recorded_events events = recording_events(dataset->tables[TABLE_RECORDINGS]);
    if (events.all.count)
        profile_heat_from_recording(heat, dataset, &events, 0);
    recorded_events_free(&events);
    for (size_t i = 0; i < COUNT_OF(best_first) && !heat->kind; i++)
        if (samples->profiles[best_first[i]].functions.count)
            profile_heat_from_samples(heat, dataset, best_first[i]);
    // Kinds are in order of their flags, so counts come before covered-or-not marks.
    for (size_t i = 0; i < records->profiles.count && !heat->kind; i++)
        if (records->profiles.items[i].records.count)
            profile_heat_from_records(heat, dataset, &records->profiles.items[i]);
}

void profile_heat_encode(const struct profile_heat *heat, struct buffer *out)
{
    buffer_add_uleb(out, heat->recorded);
    buffer_add_uleb(out, heat->loops.count);
    for (size_t i = 0; i < heat->loops.count; i++) {
        buffer_add_sized(out, heat->loops.items[i].file);
        buffer_add_ulebs(out, (uint64_t[]){heat->loops.items[i].first, heat->loops.items[i].last},
                         2);
    }
    buffer_add_uleb(out, heat->functions.count);
    for (size_t i = 0; i < heat->functions.count; i++) {
        const struct function_heat *function = &heat->functions.items[i];
        const uint64_t numbers[] = {function->guid, function->self,      function->entries,
                                    function->peak, function->has_lines, function->family,
                                    function->total};
        buffer_add_sized(out, function->name);
        buffer_add_sized(out, function->home);
        buffer_add_ulebs(out, numbers, COUNT_OF(numbers));
    }
    buffer_add_uleb(out, heat->lines.count);
    for (size_t i = 0; i < heat->lines.count; i++) {
        const struct line_heat *line = &heat->lines.items[i];
        bool same_file = i && bytes_equal(line->file, line[-1].file);
        buffer_add_sized(out, same_file ? BYTES("") : line->file);
        buffer_add_ulebs(out, (uint64_t[]){line->line, line->function, line->count}, 3);
    }
    for (size_t i = 0; i < heat->inlined.count; i++) {
        const struct inlined_heat *part = &heat->inlined.items[i];
        buffer_add_ulebs(out, (uint64_t[]){part->host, part->line, part->count, part->out_of_line},
                         4);
    }
}

void profile_heat_decode(struct profile_heat *heat, struct bytes encoded)
{
    *heat = (struct profile_heat){0};
    struct error err = {0};
    struct cursor c = cursor_over(encoded, &err);
    uint64_t n[7];
    heat->recorded = cursor_uleb(&c);
    for (size_t left = cursor_count(&c, 1); left; left--) {
        struct bytes file = cursor_sized(&c);
        cursor_ulebs(&c, n, 2);
        array_push(&heat->loops, (struct loop_extent){file, (uint32_t)n[0], (uint32_t)n[1]});
    }
    for (size_t left = cursor_count(&c, 1); left; left--) {
        struct bytes name = cursor_sized(&c), home = cursor_sized(&c);
        cursor_ulebs(&c, n, 7);
        array_push(&heat->functions,
                   (struct function_heat){name, n[0], home, .self = n[1], .entries = n[2],
                                          .peak = n[3], .has_lines = n[4], .family = (uint32_t)n[5],
                                          .total = n[6]});
    }
    for (size_t left = cursor_count(&c, 1); left; left--) {
        struct bytes file = cursor_sized(&c);
        if (!file.size && heat->lines.count)
            file = array_last(&heat->lines)->file;
        cursor_ulebs(&c, n, 3);
        array_push(&heat->lines, (struct line_heat){file, (uint32_t)n[0], (uint32_t)n[1], n[2]});
    }
    while (cursor_left(&c)) {
        cursor_ulebs(&c, n, 4);
        array_push(&heat->inlined,
                   (struct inlined_heat){(uint32_t)n[0], (uint32_t)n[1], n[2], n[3]});
    }
    index_functions(heat);
}

void profile_heat_free(struct profile_heat *heat)
{
    array_free(&heat->functions);
    array_free(&heat->lines);
    array_free(&heat->inlined);
    array_free(&heat->loops);
    symbol_index_free(&heat->index);
    arena_free(&heat->arena);
}

const struct function_heat *profile_heat_function(const struct profile_heat *heat,
                                                  const struct remark_table *remarks,
                                                  uint32_t function)
{
    if (!heat->functions.count)
        return NULL;
    struct bytes name = remark_string(remarks, function);
    const struct remark_namesake *namesake = namesake_of(remarks, function);
    uint64_t guid = hash_md5_low(name);
    uint32_t row;
    if (namesake &&
        symbol_index_find(&heat->index, key_of(guid, remark_string(remarks, namesake->file)),
                          BYTES(""), &row))
        return &heat->functions.items[row];
    if (!symbol_index_find(&heat->index, guid, name, &row) ||
        (namesake && heat->functions.items[row].home.size))
        return NULL;
    return &heat->functions.items[row];
}

static size_t first_line_from(const struct profile_heat *heat, struct bytes file, uint64_t line)
{
    size_t low = 0;
    for (size_t high = heat->lines.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        int order = bytes_compare(heat->lines.items[middle].file, file);
        if (order ? order < 0 : heat->lines.items[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t profile_heat_find_line(const struct profile_heat *heat, struct bytes file, uint32_t line,
                              size_t *end)
{
    *end = first_line_from(heat, file, (uint64_t)line + 1);
    return first_line_from(heat, file, line);
}

bool profile_heat_line(const struct profile_heat *heat, struct bytes file, uint32_t line,
                       uint64_t *count)
{
    size_t end, first = profile_heat_find_line(heat, file, line, &end);
    *count = 0;
    for (size_t i = first; i < end; i++)
        add_to(count, heat->lines.items[i].count);
    return first < end;
}

bool profile_heat_count_inlined(const struct profile_heat *heat, uint32_t host, size_t first,
                                size_t end, struct inlined_heat *sum)
{
    const struct inlined_heat *parts = heat->inlined.items;
    size_t low = COUNT_BEFORE(heat->inlined.count, i,
                              parts[i].host != host ? parts[i].host < host : parts[i].line < first);
    size_t at = low;
    for (; at < heat->inlined.count && parts[at].host == host && parts[at].line < end; at++) {
        add_to(&sum->count, parts[at].count);
        add_to(&sum->out_of_line, parts[at].out_of_line);
    }
    return at > low;
}
