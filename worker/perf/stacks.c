#include "worker/perf/stacks.h"

#include "proto/base/number.h"
#include "proto/base/sort.h"

// In a call chain, these say whose addresses follow.
#define FIRST_MARK ((uint64_t)-4095)
#define USER_MARK ((uint64_t)-512)

// No program has code there, so they can stand for all of the kernel and for a guest's program.
#define KERNEL_ADDRESS UINT64_MAX
#define GUEST_ADDRESS (UINT64_MAX - 1)

enum { MOST_STACKS = 1 << 26, MOST_FILES = (1 << (64 - LOCATION_OFFSET_BITS)) - 1 };

static uint32_t add_stack(struct stacks *stacks, uint32_t caller, uint32_t location)
{
    uint32_t id = id_map_add(&stacks->ids, sort_pair(caller, location));
    if (id == stacks->counts.count)
        array_push(&stacks->counts, (struct stack_count){0});
    return id;
}

void stacks_begin(struct stacks *stacks)
{
    for (uint64_t location = 0; location < LOCATION_FIRST_IN_FILE; location++)
        id_map_add(&stacks->locations, UINT64_MAX - location);
    for (uint32_t event = 0; event < stacks->file->events.count; event++)
        add_stack(stacks, UINT32_MAX, event);
    for (size_t i = 0; i < stacks->file->id_events.count; i++)
        array_push(&stacks->counter_values, 0);
}

static uint32_t locate(struct stacks *stacks, uint32_t space, uint64_t address, struct error *err)
{
    if (address >= GUEST_ADDRESS)
        return address == KERNEL_ADDRESS ? LOCATION_KERNEL : LOCATION_UNKNOWN;
    const struct space_change *mapping = address_space_find(stacks->spaces, space, address, err);
    uint64_t offset = mapping ? address - mapping->start + mapping->offset : 0;
    if (!mapping || mapping->file >= MOST_FILES)
        return LOCATION_UNKNOWN;
    // Memory that is no file's, such as a JIT compiler's, has its address for an offset.
    offset = offset >> LOCATION_OFFSET_BITS ? 0 : offset;
    return id_map_add(&stacks->locations, (uint64_t)mapping->file << LOCATION_OFFSET_BITS | offset);
}

// Innermost first. A caller's address is the one after its call, which may be on another line.
static void list_addresses(struct stacks *stacks, struct perf_sample *sample)
{
    struct cursor *chain = &sample->chain;
    uint64_t *addresses = array_reserve(&stacks->addresses, 1 + cursor_left(chain) / 8);
    size_t count = 0;
    addresses[count++] = sample->in_user_mode ? sample->address
                         : sample->in_guest   ? GUEST_ADDRESS
                                              : KERNEL_ADDRESS;
    bool in_user_mode = sample->in_user_mode, first = true;
    while (cursor_left(chain)) {
        uint64_t address = cursor_uint(chain, 8);
        if (address >= FIRST_MARK) {
            in_user_mode = address == USER_MARK;
        } else if (in_user_mode) {
            if (!first || !sample->in_user_mode)
                addresses[count++] = address - (!first && address);
            first = false;
        }
    }
    stacks->addresses.count = count;
}

static void count(struct stacks *stacks, uint32_t event, uint32_t space, uint64_t period,
                  struct error *err)
{
    size_t depth = stacks->addresses.count, same = 0;
    const uint64_t *addresses = stacks->addresses.items;
    struct known_call *known = array_reserve(&stacks->known, depth);
    if (space == stacks->known_space && event == stacks->known_event)
        while (same < number_min(depth, stacks->known.count) &&
               known[same].address == addresses[depth - 1 - same])
            same++;
    uint32_t stack = same ? known[same - 1].stack : event;
    for (; same < depth; same++) {
        uint64_t address = addresses[depth - 1 - same];
        stack = add_stack(stacks, stack, locate(stacks, space, address, err));
        known[same] = (struct known_call){address, stack};
    }
    stacks->known.count = depth;
    stacks->known_space = space;
    stacks->known_event = event;
    struct stack_count *sum = &stacks->counts.items[stack];
    sum->samples++;
    sum->period = number_add(sum->period, period);
    if (stacks->counts.count > MOST_STACKS)
        fail_with(err, "its call chains have more than the limit of %d distinct frames",
                  MOST_STACKS);
}

void stacks_add(struct stacks *stacks, struct perf_sample *sample, struct error *err)
{
    uint32_t space = address_space_of(stacks->spaces, sample->process, sample->time);
    list_addresses(stacks, sample);
    if (!cursor_left(&sample->counts))
        count(stacks, sample->event, space, sample->period, err);
    // It is a sample of each event of the group that has happened since the last.
    while (cursor_left(&sample->counts)) {
        struct cursor one = cursor_slice(&sample->counts, sample->count_size);
        size_t start = one.pos;
        uint64_t value = cursor_uint(&one, 8);
        one.pos = start + sample->counter_at;
        uint32_t id;
        if (!id_map_find(&stacks->file->ids, cursor_uint(&one, 8), &id))
            continue;
        if (value > stacks->counter_values.items[id])
            count(stacks, stacks->file->id_events.items[id], space,
                  value - stacks->counter_values.items[id], err);
        stacks->counter_values.items[id] = value;
    }
}

void stacks_free(struct stacks *stacks)
{
    id_map_free(&stacks->locations);
    id_map_free(&stacks->ids);
    array_free(&stacks->counts);
    array_free(&stacks->counter_values);
    array_free(&stacks->addresses);
    array_free(&stacks->known);
}
