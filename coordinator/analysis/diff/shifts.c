#include "coordinator/analysis/diff/shifts.h"

void shifts_begin(struct shifts *shifts, const struct depot *depot)
{
    *shifts = (struct shifts){.all = {"Nttnnn*", .depot = depot}};
}

// Numbers that go as the doubles do.
static uint64_t rank_of(double value)
{
    const uint64_t sign = UINT64_C(1) << 63;
    uint64_t bits = 0;
    if (value != 0)
        memcpy(&bits, &value, sizeof bits);
    return bits & sign ? ~bits : bits | sign;
}

void shifts_add(struct shifts *shifts, const struct shift *shift, double badness)
{
    const uint64_t numbers[] = {shift->line, shift->values[OLD], shift->values[NEW],
                                shift->present[OLD], shift->present[NEW]};
    struct buffer record = {0};
    buffer_add_uleb(&record, rank_of(badness));
    buffer_add_sized(&record, shift->name);
    buffer_add_sized(&record, shift->file);
    buffer_add_ulebs(&record, numbers, COUNT_OF(numbers));
    pile_add(&shifts->all, &record);
    buffer_free(&record);
}

void shifts_finish(struct shifts *shifts)
{
    pile_finish(&shifts->all);
}

void shifts_free(struct shifts *shifts)
{
    pile_free(&shifts->all);
    free(shifts->marks);
}

void shifts_mark(struct shifts *shifts, size_t number, struct shift_mark mark)
{
    if (!shifts->marks)
        shifts->marks = memory_zeroed(shifts_count(shifts), sizeof mark);
    shifts->marks[number] = mark;
}

bool shifts_next(struct shift_walk *walk)
{
    walk->number += walk->reader != NULL;
    walk->reader = walk->reader ? walk->reader : pile_open(&walk->shifts->all);
    struct cursor *c = pile_next(walk->reader);
    if (!c) {
        shifts_stop(walk);
        return false;
    }
    struct shift *shift = &walk->shift;
    cursor_uleb(c);
    shift->name = cursor_sized(c);
    shift->file = cursor_sized(c);
    shift->line = cursor_uleb32(c);
    cursor_ulebs(c, shift->values, SIDE_COUNT);
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        shift->present[side] = cursor_uleb(c);
    return true;
}

void shifts_stop(struct shift_walk *walk)
{
    pile_close(walk->reader);
    walk->reader = NULL;
}
