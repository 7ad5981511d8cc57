// An exec needs no handling: whatever the new program runs, it has mapped on top of the old.
#include "worker/perf/address_spaces.h"

#include "proto/base/hash.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"
#include "worker/perf/perf_header.h"

enum { MISC_HAS_BUILD_ID = 1 << 14 };
enum { RECENT_PAGES = 1 << 14, PAGE_SHIFT = 12 };
// A search walks back through a process's mappings, which is quick for the hundreds that are usual.
enum { STEPS_PER_SEARCH = 2048, SPARE_STEPS = 1 << 28 };

struct recent_page {
    uint64_t page;
    uint32_t space_plus_one, mapping;
};

static uint32_t add_file(struct address_spaces *spaces, struct mapped_file file,
                         struct arena *arena)
{
    struct buffer key = {0};
    buffer_add_sized(&key, file.build_id);
    buffer_add(&key, file.path);
    uint32_t id = interner_add(&spaces->file_keys, buffer_bytes(&key));
    if (id == spaces->files.count)
        array_push(&spaces->files, (struct mapped_file){arena_copy(arena, file.path),
                                                        arena_copy(arena, file.build_id)});
    buffer_free(&key);
    return id;
}

void address_spaces_take(struct address_spaces *spaces, struct perf_record *record, uint64_t time,
                         struct arena *arena)
{
    struct cursor *c = &record->body;
    bool maps = record->type == PERF_MMAP || record->type == PERF_MMAP2;
    if (maps ? (record->misc & PERF_MODE_MASK) != PERF_MODE_USER : record->type != PERF_FORK)
        return;
    struct space_change change = {time, (uint32_t)cursor_uint(c, 4), .file = SPACE_NONE};
    change.parent = (uint32_t)cursor_uint(c, 4);
    if (maps) {
        struct mapped_file file = {0};
        change.start = cursor_uint(c, 8);
        change.size = cursor_uint(c, 8);
        change.offset = cursor_uint(c, 8);
        if (record->type == PERF_MMAP2) {
            uint64_t size = cursor_uint(c, 1);
            cursor_bytes(c, 3);
            file.build_id = cursor_bytes(c, PERF_BUILD_ID_SIZE); // or else a device and an inode
            file.build_id.size =
                number_min(file.build_id.size, record->misc & MISC_HAS_BUILD_ID ? size : 0);
            cursor_bytes(c, 8); // protection and flags
        }
        file.path = perf_read_text(c);
        change.file = add_file(spaces, file, arena);
    }
    // A new thread is announced as a fork within one process.
    if (cursor_ok(c) && (maps || change.parent != change.process))
        array_push(&spaces->changes, change);
}

static bool is_by(const struct space_change *change, uint32_t process, uint64_t time)
{
    return change->process != process ? change->process < process : change->time <= time;
}

uint32_t address_space_of(struct address_spaces *spaces, uint32_t process, uint64_t time)
{
    const struct space_change *changes = spaces->changes.items;
    size_t count = spaces->changes.count, last = spaces->last_space;
    if (last >= count || !is_by(&changes[last], process, time) ||
        (last + 1 < count && is_by(&changes[last + 1], process, time)))
        last = spaces->last_space =
            (uint32_t)COUNT_BEFORE(count, i, is_by(&changes[i], process, time)) - 1;
    return last < count && changes[last].process == process ? (uint32_t)last : SPACE_NONE;
}

void address_spaces_settle(struct address_spaces *spaces)
{
    size_t count = spaces->changes.count;
    struct space_change *changes = spaces->changes.items,
                        *unsorted = memory_copy(changes, count, sizeof *changes);
    struct sort_entry *order = sort_entries_new(count);
    SORT_BY(order, count, id, unsorted[id].time);
    SORT_BY(order, count, id, unsorted[id].process);
    for (size_t i = 0; i < count; i++)
        changes[i] = unsorted[order[i].id];
    for (uint32_t i = 0; i < count; i++) {
        struct space_change *change = &changes[i];
        // Strictly earlier, so that no process is its own ancestor.
        if (change->file == SPACE_NONE)
            change->earlier = change->time
                                  ? address_space_of(spaces, change->parent, change->time - 1)
                                  : SPACE_NONE;
        else
            change->earlier = i && change[-1].process == change->process ? i - 1 : SPACE_NONE;
    }
    free(order);
    free(unsorted);
    spaces->recent = memory_zeroed(RECENT_PAGES, sizeof *spaces->recent);
    spaces->steps_left = SPARE_STEPS;
}

const struct space_change *address_space_find(struct address_spaces *spaces, uint32_t space,
                                              uint64_t address, struct error *err)
{
    if (space == SPACE_NONE)
        return NULL;
    const struct space_change *changes = spaces->changes.items;
    uint64_t page = address >> PAGE_SHIFT;
    struct recent_page *recent =
        &spaces->recent[hash_mix(page, (uint64_t)space << 40) % RECENT_PAGES];
    spaces->steps_left += STEPS_PER_SEARCH;
    if (recent->space_plus_one != space + 1 || recent->page != page) {
        uint32_t at = space;
        for (; at != SPACE_NONE && address - changes[at].start >= changes[at].size;
             at = changes[at].earlier) {
            if (!--spaces->steps_left) {
                fail_with(
                    err,
                    "its samples lie, on average, behind more than the limit of %d later mappings",
                    STEPS_PER_SEARCH);
                return NULL;
            }
        }
        *recent = (struct recent_page){page, space + 1, at};
    }
    return recent->mapping == SPACE_NONE ? NULL : &changes[recent->mapping];
}

void address_spaces_free(struct address_spaces *spaces)
{
    array_free(&spaces->changes);
    array_free(&spaces->files);
    interner_free(&spaces->file_keys);
    free(spaces->recent);
}
