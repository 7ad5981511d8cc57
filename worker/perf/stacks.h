// A recording's samples, counted by stack of addresses. Memory grows with the distinct stacks.
#pragma once

#include "worker/perf/address_spaces.h"
#include "worker/perf/perf_sample.h"

// A location is a mapped file and an offset in it, or one of these.
enum { LOCATION_UNKNOWN, LOCATION_KERNEL, LOCATION_FIRST_IN_FILE };
enum { LOCATION_OFFSET_BITS = 40 };

struct stack_count {
    uint64_t samples, period;
};

// Zero all but the first two.
struct stacks {
    const struct perf_file *file;
    struct address_spaces *spaces;
    struct id_map locations; // from LOCATION_FIRST_IN_FILE on: the file, and the offset
    // A stack is its caller's and a location. The first ones stand for the events.
    struct id_map ids;
    ARRAY(struct stack_count) counts; // by id
    ARRAY(uint64_t) counter_values;   // by id in the file's `ids`
    ARRAY(uint64_t) addresses;
    // The sample before, outermost first: most of the next one's callers are the same.
    ARRAY(struct known_call {
        uint64_t address;
        uint32_t stack;
    }) known;
    uint32_t known_space, known_event;
};

void stacks_begin(struct stacks *stacks);
void stacks_add(struct stacks *stacks, struct perf_sample *sample, struct error *err);
void stacks_free(struct stacks *stacks);

static inline uint32_t stack_caller(const struct stacks *stacks, uint32_t stack)
{
    return (uint32_t)(stacks->ids.keys.items[stack] >> 32);
}

static inline uint32_t stack_location(const struct stacks *stacks, uint32_t stack)
{
    return (uint32_t)stacks->ids.keys.items[stack];
}

static inline uint32_t location_file(const struct stacks *stacks, uint32_t location)
{
    return (uint32_t)(stacks->locations.keys.items[location] >> LOCATION_OFFSET_BITS);
}

static inline uint64_t location_offset(const struct stacks *stacks, uint32_t location)
{
    return stacks->locations.keys.items[location] % (UINT64_C(1) << LOCATION_OFFSET_BITS);
}
