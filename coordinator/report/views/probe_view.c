// What became of each function's pseudo probes: where they were inlined, and which were copied.
#include "coordinator/names/probe_names.h"
#include "coordinator/report/views/view.h"
#include "proto/base/hash.h"
#include "proto/base/sort.h"

#define SECTION "Pseudo probes"

struct probed_function {
    uint64_t guid;
    uint64_t probes, distinct, calls, inlined_copies, duplicated;
};

// One probe in one inline context, which is what a profile counts.
struct probe_identity {
    const struct probe_file *file;
    const struct probe *first;
    uint64_t copies;
};

struct tree {
    const struct probe_file *file;
    const struct probe_body *body;
};

struct probe_facts {
    const struct probe_table *table;
    struct id_map guids, indexes;
    ARRAY(struct probed_function) functions; // by id in `guids`
    ARRAY(struct probe_identity) duplicates;
    ARRAY(struct tree) trees;
};

// The probes of one file. Code that was split off a function has a tree of its own, so they are
// told apart by context rather than by frame.
struct file_probes {
    uint64_t *contexts; // by frame
    struct id_map keys;
    ARRAY(struct probe_identity) identities;
};

static struct probed_function *function_of(struct probe_facts *facts, uint64_t guid)
{
    uint32_t id = id_map_add(&facts->guids, guid);
    if (id == facts->functions.count)
        array_push(&facts->functions, (struct probed_function){.guid = guid});
    return &facts->functions.items[id];
}

static void count_frame(struct probe_facts *facts, const struct probe_file *file, uint32_t index,
                        struct file_probes *seen)
{
    const struct probe_frame *frame = &file->frames.items[index];
    uint64_t caller = frame->depth ? hash_mix(seen->contexts[frame->parent], frame->call_index) : 0;
    uint64_t context = seen->contexts[index] = hash_mix(caller, frame->guid);
    struct probed_function *function = function_of(facts, frame->guid);
    function->probes += frame->probe_count;
    function->inlined_copies += frame->depth > 0;
    for (size_t i = 0; i < frame->probe_count; i++) {
        const struct probe *probe = &file->probes.items[frame->first_probe + i];
        size_t known = facts->indexes.keys.count;
        function->distinct +=
            id_map_add(&facts->indexes, hash_mix(hash_mix(0, frame->guid), probe->index)) == known;
        function->calls += probe->type != PROBE_BLOCK;
        uint64_t key = hash_mix(context, (uint64_t)probe->discriminator << 32 | probe->index);
        uint32_t id = id_map_add(&seen->keys, key);
        if (id == seen->identities.count)
            array_push(&seen->identities, (struct probe_identity){file, probe, 0});
        function->duplicated += ++seen->identities.items[id].copies == 2;
    }
}

static void count_file(struct probe_facts *facts, const struct probe_file *file)
{
    struct file_probes seen = {.contexts = memory_alloc(file->frames.count, sizeof(uint64_t))};
    for (size_t i = 0; i < file->bodies.count; i++) {
        const struct probe_body *body = &file->bodies.items[i];
        for (uint32_t f = 0; body->counted && f < body->frame_count; f++)
            count_frame(facts, file, body->first_frame + f, &seen);
        if (body->counted && body->frame_count > 1)
            array_push(&facts->trees, (struct tree){file, body});
    }
    for (size_t i = 0; i < seen.identities.count; i++)
        if (seen.identities.items[i].copies > 1)
            array_push(&facts->duplicates, seen.identities.items[i]);
    free(seen.contexts);
    id_map_free(&seen.keys);
    array_free(&seen.identities);
}

static struct cell name_cell(struct sheet *sheet, const struct probe_facts *facts, uint64_t guid)
{
    return cell_text(probe_function_name(facts->table, guid, &sheet->arena));
}

static void add_functions(struct sheet_list *sheets, const struct probe_facts *facts)
{
    static const struct column columns[] = {
        {"function", "Function", COLUMN_FUNCTION, "probe_duplicates"},
        {"probes", "Probes", COLUMN_COUNT, NULL},
        {"distinct", "Distinct", COLUMN_COUNT, NULL},
        {"calls", "At calls", COLUMN_COUNT, NULL},
        {"duplicated", "Duplicated", COLUMN_COUNT, NULL},
        {"inlined_copies", "Inlined copies", COLUMN_COUNT, NULL},
        {"guid", "GUID", COLUMN_HEX, NULL},
        {"checksum", "Checksum", COLUMN_HEX, NULL},
    };
    static const struct sheet_layout layout = {
        .name = "probe_functions",
        .section = SECTION,
        .title = "Probes by function",
        .note = "A function's own probes, wherever it was inlined. One without a descriptor goes "
                "by its GUID, and has no checksum.",
        .columns = columns,
        .column_count = COUNT_OF(columns),
        .chart = CHART_BARS,
        .chart_column = 1,
        .brief_rows = 10,
    };
    struct sheet *sheet = sheet_list_add(sheets, &layout);
    struct sort_entry *order = sort_entries_new(facts->functions.count);
    for (size_t i = 0; i < facts->functions.count; i++)
        order[i].key = ~facts->functions.items[i].probes;
    sort_by_key(order, facts->functions.count);
    for (size_t i = 0; i < facts->functions.count; i++) {
        const struct probed_function *row = &facts->functions.items[order[i].id];
        const struct probe_descriptor *descriptor = probe_table_find(facts->table, row->guid);
        sheet_add_row(sheet, name_cell(sheet, facts, row->guid), cell_number(row->probes),
                      cell_number(row->distinct), cell_number(row->calls),
                      cell_number(row->duplicated), cell_number(row->inlined_copies),
                      cell_number(row->guid),
                      descriptor ? cell_number(descriptor->checksum) : cell_blank());
    }
    free(order);
}

// The probes of a tree's frames are stored one after another.
static uint64_t probes_in(const struct probe_frame *first, const struct probe_frame *last)
{
    return last->first_probe + last->probe_count - first->first_probe;
}

static void add_tree(struct sheet *sheet, const struct probe_facts *facts, struct tree tree)
{
    const struct probe_frame *frames = &tree.file->frames.items[tree.body->first_frame];
    for (size_t i = 0; i < tree.body->frame_count; i++) {
        const struct probe_frame *frame = &frames[i], *last = frame;
        while (last + 1 < frames + tree.body->frame_count && last[1].depth > frame->depth)
            last++;
        sheet_add_row(sheet, name_cell(sheet, facts, frame->guid),
                      cell_number(probes_in(frame, last)), cell_number(frame->probe_count),
                      frame->depth ? cell_number(frame->call_index) : cell_blank(),
                      cell_number(frame->depth));
    }
}

static void add_trees(struct sheet_list *sheets, const struct probe_facts *facts)
{
    static const struct column columns[] = {
        {"function", "Function", COLUMN_SYMBOL, NULL},
        {"probes", "Probes with callees", COLUMN_COUNT, NULL},
        {"own_probes", "Own probes", COLUMN_COUNT, NULL},
        {"call_probe", "Inlined at probe", COLUMN_NUMBER, NULL},
        {"depth", "Depth", COLUMN_NUMBER, NULL},
    };
    static const struct sheet_layout layout = {
        .name = "probe_trees",
        .section = SECTION,
        .title = "Inline trees",
        .note = "The functions that have others inlined, those with the most probes first.",
        .columns = columns,
        .column_count = COUNT_OF(columns),
        .chart = CHART_TREE,
        .chart_column = 1,
        .brief_rows = 10,
    };
    struct sheet *sheet = sheet_list_add(sheets, &layout);
    struct sort_entry *order = sort_entries_new(facts->trees.count);
    for (size_t i = 0; i < facts->trees.count; i++) {
        struct tree tree = facts->trees.items[i];
        const struct probe_frame *root = &tree.file->frames.items[tree.body->first_frame];
        order[i].key = ~probes_in(root, root + tree.body->frame_count - 1);
    }
    sort_by_key(order, facts->trees.count);
    for (size_t i = 0; i < facts->trees.count; i++)
        add_tree(sheet, facts, facts->trees.items[order[i].id]);
    free(order);
}

static void add_duplicates(struct sheet_list *sheets, const struct probe_facts *facts)
{
    static const struct column columns[] = {
        {"function", "Function", COLUMN_FUNCTION, NULL},
        {"copies", "Copies", COLUMN_COUNT, NULL},
        {"index", "Probe", COLUMN_NUMBER, NULL},
        {"discriminator", "Discriminator", COLUMN_NUMBER, NULL},
        {"type", "Type", COLUMN_TEXT, NULL},
        {"inlined_at", "Inlined at", COLUMN_TEXT, NULL},
        {"object", "Read from", COLUMN_PATH, NULL},
    };
    static const struct sheet_layout layout = {
        .name = "probe_duplicates",
        .section = SECTION,
        .title = "Duplicated probes",
        .note = "Probes that unrolling or tail duplication copied within one inline context. A "
                "profile adds up the copies' counts.",
        .columns = columns,
        .column_count = COUNT_OF(columns),
        .brief_rows = 5,
    };
    struct sheet *sheet = sheet_list_add(sheets, &layout);
    struct sort_entry *order = sort_entries_new(facts->duplicates.count);
    for (size_t i = 0; i < facts->duplicates.count; i++)
        order[i].key = ~facts->duplicates.items[i].copies;
    sort_by_key(order, facts->duplicates.count);
    struct buffer stack = {0};
    for (size_t i = 0; i < facts->duplicates.count; i++) {
        const struct probe_identity *row = &facts->duplicates.items[order[i].id];
        const struct probe *probe = row->first;
        stack.size = 0;
        probe_add_inline_stack(facts->table, row->file, probe->frame, true, &stack);
        sheet_add_row(sheet, name_cell(sheet, facts, row->file->frames.items[probe->frame].guid),
                      cell_number(row->copies), cell_number(probe->index),
                      probe->discriminator ? cell_number(probe->discriminator) : cell_blank(),
                      cell_text(bytes_of(probe_type_name(probe->type))),
                      cell_text(arena_copy(&sheet->arena, buffer_bytes(&stack))),
                      cell_text(row->file->source.path));
    }
    buffer_free(&stack);
    free(order);
}

static void build(const struct report *report, struct sheet_list *sheets)
{
    struct probe_facts facts = {.table = report->dataset->tables[TABLE_PROBES]};
    for (size_t i = 0; i < facts.table->descriptors.count; i++)
        function_of(&facts, facts.table->descriptors.items[i].guid);
    for (size_t i = 0; i < facts.table->files.count; i++)
        count_file(&facts, &facts.table->files.items[i]);
    add_functions(sheets, &facts);
    add_trees(sheets, &facts);
    add_duplicates(sheets, &facts);
    id_map_free(&facts.guids);
    id_map_free(&facts.indexes);
    array_free(&facts.functions);
    array_free(&facts.duplicates);
    array_free(&facts.trees);
}

static void summarize(const struct report *report, struct json_writer *json)
{
    const struct probe_table *table = report->dataset->tables[TABLE_PROBES];
    json_begin_object(json, "probes");
    json_uint(json, "descriptors", table->descriptors.count);
    json_uint(json, "probes", table->probe_count);
    json_end_object(json);
}

const struct view probe_view = {.build = build, .summarize = summarize};
