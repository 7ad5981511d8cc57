// A share's part of the roster (roster.h).
#include "coordinator/analysis/diff/share.h"

#include "coordinator/analysis/diff/deal.h"
#include "coordinator/analysis/remarks/frames.h"
#include "coordinator/names/file_names.h"
#include "coordinator/names/same_function.h"
#include "proto/base/parallel.h"
#include "proto/base/sort.h"

// What one build has of a function.
struct entry {
    unsigned uses;
    struct bytes name;
    uint32_t home, home_line; // the first is an id in `paths`
    struct bytes told_as;     // the name in the call that gave the home, if one did
    uint32_t last_file;       // 1 + such an id
    uint32_t first_content, content_count;
    uint32_t frames;
    uint64_t figures; // a hash of the last frame's
    uint64_t stem;
};

struct listing {
    const struct share *share;
    const struct identities *own;
    struct id_map keys; // those of `own`, and then the other callees
    ARRAY(struct entry) entries;
    struct interner paths;             // first those that hold remarks
    ARRAY(struct sort_entry) contents; // an entry, and one of its files
    struct frames frames;
    struct buffer head;
    struct file_names spellings;
    struct arena arena;
};

static struct entry *entry_of_string(const struct listing *list, uint32_t string)
{
    return &list->entries.items[list->own->functions[string]];
}

static void list_rows(struct listing *list)
{
    const struct remark_table *table = list->own->table;
    uint64_t hottest = 0, recorded = 0;
    bool any_cold = false, any_recorded = false;
    unsigned uses = 0;
    for (uint32_t i = 0, file = 0; i < table->rows.count; i++) {
        const struct remark *row = &table->rows.items[i];
        struct entry *entry = entry_of_string(list, row->function);
        uses |= entry->uses;
        hottest = number_max(hottest, remark_hotness(table, row));
        any_cold |= !row->hotness;
        if (row->hotness_source == HOTNESS_RECORDED) {
            any_recorded = true;
            recorded = number_max(recorded, row->hotness);
        }
        if (!remark_is_located(row))
            continue;
        if (!i || row->place.file != row[-1].place.file)
            file = interner_add(&list->paths, remark_string(table, row->place.file));
        if (entry->last_file != file + 1)
            array_push(&list->contents,
                       (struct sort_entry){list->own->functions[row->function], file});
        entry->last_file = file + 1;
    }
    const uint64_t head[] = {uses,    any_cold, any_recorded,
                             hottest, recorded, interner_count(&list->paths)};
    buffer_add_ulebs(&list->head, head, COUNT_OF(head));
    for (uint32_t id = 0; id < interner_count(&list->paths); id++)
        buffer_add_sized(&list->head, interner_get(&list->paths, id));
    sort_by_key(list->contents.items, list->contents.count);
    for (uint32_t i = (uint32_t)list->contents.count; i--;) {
        struct entry *entry = &list->entries.items[list->contents.items[i].key];
        entry->first_content = i;
        entry->content_count++;
    }
}

static void list_own(void *lists, size_t side)
{
    struct listing *list = &((struct listing *)lists)[side];
    const struct identities *own = list->own;
    for (size_t i = 0; i < own->all.count; i++) {
        id_map_add(&list->keys, own->keys.keys.items[i]);
        array_push(&list->entries,
                   (struct entry){own->all.items[i].uses,
                                  .name = remark_string(own->table, own->all.items[i].name)});
    }
    list_rows(list);
    for (size_t i = 0; i < own->all.count; i++) {
        struct remark_place home = own->all.items[i].home;
        list->entries.items[i].home_line = home.line;
        if (home.line)
            list->entries.items[i].home =
                interner_add(&list->paths, remark_string(own->table, home.file));
    }
    struct remark_selection all = selection_of_all(own->table);
    frames_build(&list->frames, &all);
    for (size_t i = 0; i < list->frames.rows.count; i++) {
        const struct frame *frame = &list->frames.rows.items[i];
        struct entry *entry = entry_of_string(list, frame->function);
        if (!frame->known[FRAME_STACK_BYTES])
            continue;
        entry->frames++;
        entry->figures = hash_mix(hash_mix(1, frame->measures[FRAME_STACK_BYTES]),
                                  frame->measures[FRAME_SPILLS]);
    }
}

// Of several calls that say where a function starts, the first by name and place counts.
static bool tells_better(const struct listing *list, const struct entry *entry,
                         const struct call *call)
{
    if (!call->line || !entry->home_line || !entry->told_as.data)
        return call->line && !entry->home_line;
    int order = bytes_compare(call->name, entry->told_as);
    order = order ? order : bytes_compare(call->file, interner_get(&list->paths, entry->home));
    return order ? order < 0 : call->line < entry->home_line;
}

static struct bytes keep_name(struct listing *list, const struct entry *entry, struct bytes name)
{
    return bytes_equal(name, entry->name) ? entry->name : arena_copy(&list->arena, name);
}

static void list_call(struct listing *list, struct call call)
{
    uint32_t id = id_map_add(&list->keys, call.key);
    if (id == list->entries.count)
        array_push(&list->entries, (struct entry){.name = BYTES("")});
    struct entry *entry = &list->entries.items[id];
    if (!entry->uses ||
        (!(entry->uses & FUNCTION_COMPILED) && bytes_compare(call.name, entry->name) < 0))
        entry->name = keep_name(list, entry, call.name);
    entry->uses |= FUNCTION_CALLED | (call.inlined ? FUNCTION_INLINED : 0);
    if (!call.line || (entry->home_line && !entry->told_as.data))
        return;
    call.file = file_names_add(&list->spellings, call.file);
    if (!tells_better(list, entry, &call))
        return;
    entry->told_as = keep_name(list, entry, call.name);
    entry->home = interner_add(&list->paths, call.file);
    entry->home_line = call.line;
}

static void list_calls(struct listing *lists, const struct share *share)
{
    struct buffer content = {0};
    for (size_t i = 0; i < share->inputs->all.count; i++) {
        const struct parcel *parcel = &share->inputs->all.items[i];
        if (parcel->port != PORT_CALLEES || parcel->key >= SIDE_COUNT)
            continue;
        for (struct cursor c =
                 cursor_over(share->depot->load(share->depot, parcel, &content), share->depot->err);
             cursor_left(&c);)
            list_call(&lists[parcel->key], call_decode(&c));
    }
    buffer_free(&content);
}

// NULL if that build does not have the function.
static const struct entry *find_entry(const struct listing *list, uint64_t key)
{
    uint32_t id;
    return id_map_find(&list->keys, key, &id) && list->entries.items[id].uses
               ? &list->entries.items[id]
               : NULL;
}

static void find_stems(void *context, size_t side)
{
    struct listing *lists = context, *list = &lists[side];
    struct buffer stem = {0};
    for (size_t i = 0; i < list->entries.count; i++, stem.size = 0) {
        struct entry *entry = &list->entries.items[i];
        if (entry->uses && !share_is_giant(list->share, list->keys.keys.items[i]) &&
            !find_entry(&lists[side_other(side)], list->keys.keys.items[i]) &&
            stable_name_add_without_parameters(&stem, entry->name))
            entry->stem = hash_bytes(buffer_bytes(&stem));
    }
    buffer_free(&stem);
}

static void add_facts(const struct listing *list, const struct entry *entry, struct buffer *out)
{
    buffer_add_uleb(out, entry ? entry->uses : 0);
    if (!entry)
        return;
    buffer_add_ulebs(out, (uint64_t[]){entry->home_line, entry->home}, entry->home_line ? 2 : 1);
    buffer_add_uleb(out, entry->content_count);
    for (uint32_t i = 0; i < entry->content_count; i++)
        buffer_add_uleb(out, list->contents.items[entry->first_content + i].id);
}

static void add_functions(const struct listing *lists, struct buffer *out)
{
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        buffer_add_uleb(out, interner_count(&lists[side].paths));
        for (uint32_t id = 0; id < interner_count(&lists[side].paths); id++)
            buffer_add_sized(out, interner_get(&lists[side].paths, id));
    }
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < lists[side].entries.count; i++) {
            uint64_t key = lists[side].keys.keys.items[i];
            const struct entry *own = &lists[side].entries.items[i],
                               *other = find_entry(&lists[side_other(side)], key);
            if (!own->uses || (side == NEW && other))
                continue;
            buffer_add_little_endian(out, key, sizeof key);
            add_facts(&lists[OLD], side == OLD ? own : other, out);
            add_facts(&lists[NEW], side == OLD ? other : own, out);
            if (!other)
                buffer_add_uleb(out, own->stem);
        }
    }
}

static void add_frames(const struct listing *lists, enum side side, struct buffer *out)
{
    const struct listing *list = &lists[side];
    const struct remark_table *table = list->own->table;
    for (size_t i = 0; i < list->frames.rows.count; i++) {
        const struct frame *frame = &list->frames.rows.items[i];
        const struct entry *own = entry_of_string(list, frame->function),
                           *other = find_entry(&lists[side_other(side)],
                                               list->keys.keys.items[own - list->entries.items]);
        buffer_add_sized(out, remark_string(table, frame->function));
        buffer_add_sized(out, frame->place.file == REMARK_NO_FILE
                                  ? BYTES("")
                                  : remark_string(table, frame->place.file));
        const uint64_t numbers[] = {frame->place.line,
                                    frame->known[FRAME_STACK_BYTES],
                                    other && own->frames == 1 && other->frames == 1 &&
                                        own->figures == other->figures,
                                    frame->measures[FRAME_STACK_BYTES],
                                    frame->measures[FRAME_SPILLS],
                                    frame->measures[FRAME_INSTRUCTIONS]};
        buffer_add_ulebs(out, numbers, COUNT_OF(numbers));
    }
}

static bool is_single(void *other, const struct identities *own, const struct remark *row)
{
    return !find_entry(other, identities_key(own, row->function));
}

static void store(const struct share *share, enum port port, struct buffer *content)
{
    share->depot->store(share->depot, port, 0, buffer_bytes(content));
    buffer_free(content);
}

void share_list_roster(const struct share *share, struct cursor *brief)
{
    (void)brief;
    struct listing lists[SIDE_COUNT] = {{share, .own = &share->sides[OLD]},
                                        {share, .own = &share->sides[NEW]}};
    parallel_for(SIDE_COUNT, share->threads, list_own, lists);
    list_calls(lists, share);
    parallel_for(SIDE_COUNT, share->threads, find_stems, lists);
    buffer_add(&lists[OLD].head, buffer_bytes(&lists[NEW].head));
    buffer_add_uleb(&lists[OLD].head, share->giants.keys.count > 0);
    store(share, PORT_ROSTER_HEAD, &lists[OLD].head);
    struct buffer out = {0};
    add_functions(lists, &out);
    store(share, PORT_ROSTER_FUNCTIONS, &out);
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        add_frames(lists, side, &out);
        store(share, side == OLD ? PORT_OLD_FRAMES : PORT_NEW_FRAMES, &out);
        // Later questions about those need nothing else of the share.
        if (!share->is_whole)
            share_store_rows(&(struct row_choice){share, side, PORT_SINGLES, is_single,
                                                  .context = &lists[side_other(side)]},
                             &share->sides[side]);
    }
    for (struct listing *list = lists; list < lists + SIDE_COUNT; list++) {
        id_map_free(&list->keys);
        array_free(&list->entries);
        interner_free(&list->paths);
        array_free(&list->contents);
        frames_free(&list->frames);
        buffer_free(&list->head);
        file_names_free(&list->spellings);
        arena_free(&list->arena);
    }
}
