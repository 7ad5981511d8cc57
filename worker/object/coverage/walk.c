#include "worker/object/coverage/walk.h"

#include "proto/base/hash.h"
#include "worker/object/coverage/origins.h"
#include "worker/object/coverage/overlap.h"
#include "worker/object/dwarf/constants.h"
#include "worker/object/dwarf/expression.h"

// An entry whose children are being read.
struct frame {
    uint64_t scope_size;
    // A hash of the function and the way from it to here; with a name, a variable's identity.
    // 0 outside functions.
    uint64_t position;
    uint32_t function;           // in the tally
    uint32_t origin, instance;   // of the nearest entry that has an origin_function
    uint32_t blocks, parameters; // among the children so far
    size_t first_range;          // its own ranges are the last in the walker's list
    struct overlap_index *overlaps;
};

struct walker {
    struct tally tally;
    struct origins origins;
    struct range_list ranges;
    struct location_list locations;
    ARRAY(struct frame) frames;
    uint32_t instances;
    uint32_t position_mask;

    struct dwarf_unit *unit;
    struct cursor c;
    struct error list_error, first_list_error;
};

struct walker *walker_new(uint32_t options)
{
    struct walker *w = memory_zeroed(1, sizeof *w);
    w->origins.tally = &w->tally;
    w->origins.llvm_compatible = options & OBJECT_LLVM_COMPATIBLE;
    w->origins.totals_only = options & OBJECT_TOTALS_ONLY;
    // llvm-dwarfdump keeps one byte of an entry's place among its siblings.
    w->position_mask = w->origins.llvm_compatible ? UINT8_MAX : UINT32_MAX;
    return w;
}

void walker_free(struct walker *w)
{
    tally_free(&w->tally);
    origins_free(&w->origins);
    array_free(&w->ranges.ranges);
    array_free(&w->locations.locations);
    array_free(&w->frames);
    free(w);
}

// Always false. Only running out of time ends the walk.
static __attribute__((cold)) bool note_unreadable_list(struct walker *w)
{
    dwarf_file_spend(w->unit->file, KIB, w->c.err);
    if (!error_is_set(&w->first_list_error))
        w->first_list_error = w->list_error;
    w->list_error.what[0] = '\0';
    return false;
}

static uint64_t next_position(const struct walker *w, struct frame *parent, bool of_parameter)
{
    uint32_t place = of_parameter ? parent->parameters++ : parent->blocks++;
    return hash_mix(parent->position, (uint64_t)(place & w->position_mask) * 2 + 1 + of_parameter);
}

// The frame for a child's own children, which counts only once it is entered.
static struct frame *frame_inside(const struct walker *w, struct frame *parent)
{
    parent[1] = (struct frame){.scope_size = parent->scope_size,
                               .position = parent->position,
                               .function = parent->function,
                               .origin = parent->origin,
                               .instance = parent->instance,
                               .first_range = w->ranges.ranges.count};
    return &parent[1];
}

// There is always room for one frame more.
static void enter(struct walker *w)
{
    if (++w->frames.count > WALK_DEPTH_LIMIT)
        fail_at(w->c.err, w->c.pos, "entries nest deeper than the limit of %d", WALK_DEPTH_LIMIT);
    array_reserve(&w->frames, w->frames.count + 1);
}

static void leave(struct walker *w)
{
    struct frame *frame = &w->frames.items[--w->frames.count];
    w->ranges.ranges.count = frame->first_range;
    if (frame->overlaps)
        free(frame->overlaps);
}

static bool read_ranges(struct walker *w, const struct dwarf_entry *entry, struct frame *frame)
{
    if (dwarf_read_ranges(w->unit, entry, &w->ranges, &w->list_error))
        return true;
    w->ranges.ranges.count = frame->first_range;
    return note_unreadable_list(w);
}

static void visit_scope(struct walker *w, struct frame *parent, const struct abbrev *abbrev)
{
    struct dwarf_entry entry;
    entry_read(w->unit, &w->c, abbrev, &entry);
    struct frame *frame = frame_inside(w, parent);
    if (abbrev->role == ROLE_BLOCK)
        frame->position = next_position(w, parent, false);
    if (!cursor_ok(&w->c) || !read_ranges(w, &entry, frame)) {
        entry_skip_children(w->unit, &w->c, abbrev);
        return;
    }
    uint64_t size = 0;
    for (size_t i = frame->first_range; i < w->ranges.ranges.count; i++)
        size += w->ranges.ranges.items[i].high - w->ranges.ranges.items[i].low;
    if (size)
        frame->scope_size = size;
    if (abbrev->role != ROLE_BLOCK) {
        frame->function = origins_function(&w->origins, &entry, &frame->origin, w->c.err);
        frame->position = w->tally.function_ids.keys.items[frame->function];
        if (entry.classes[FIELD_ORIGIN])
            frame->instance = ++w->instances;
        tally_copy(&w->tally, frame->function, abbrev->role == ROLE_INLINED, size);
    }
    if (abbrev->has_children)
        enter(w);
    else
        w->ranges.ranges.count = frame->first_range;
}

static bool measure_list(struct walker *w, struct frame *parent, struct dwarf_value value,
                         struct sample *sample)
{
    if (!dwarf_read_locations(w->unit, value, &w->locations, &w->list_error))
        return note_unreadable_list(w);
    if (w->locations.has_default) {
        sample->covered_bytes = sample->scope_bytes;
        return true;
    }
    size_t count = w->ranges.ranges.count - parent->first_range;
    if (!count)
        return true;
    const struct address_range *ranges = w->ranges.ranges.items + parent->first_range;
    if (count > OVERLAP_FEW_RANGES && !parent->overlaps)
        parent->overlaps = overlap_index_new(ranges, count);
    for (size_t i = 0; i < w->locations.locations.count; i++) {
        const struct location *location = &w->locations.locations.items[i];
        uint64_t bytes = parent->overlaps ? overlap_index_measure(parent->overlaps, location->range)
                                          : overlap_of_each(ranges, count, location->range);
        sample->covered_bytes = number_add(sample->covered_bytes, bytes);
        if (expression_uses_entry_value(location->expression, w->unit->format,
                                        w->origins.llvm_compatible))
            sample->entry_value_bytes = number_add(sample->entry_value_bytes, bytes);
    }
    return true;
}

// Returns whether the variable has a location at all.
static bool measure(struct walker *w, struct frame *parent, const struct dwarf_entry *entry,
                    struct sample *sample)
{
    struct dwarf_value location = entry_value(entry, FIELD_LOCATION);
    if (entry->abbrev->has_constant || location.class == VALUE_BLOCK) {
        sample->covered_bytes = sample->scope_bytes;
        return true;
    }
    return value_is_list(w->unit, location) && measure_list(w, parent, location, sample);
}

// Returns its row.
static uint32_t identify_local(struct walker *w, const struct frame *parent,
                               const struct dwarf_entry *entry, enum location_group group,
                               uint64_t position)
{
    struct origin_variable own;
    struct origin_variable *variable = origins_variable(&w->origins, entry, group, parent->function,
                                                        parent->origin, &own, w->c.err);
    if (variable->last_position != position) {
        variable->last_position = position;
        tally_identity(&w->tally, parent->function, hash_mix(position, variable->name_hash));
    }
    bool located = entry->abbrev->has_constant || entry->classes[FIELD_LOCATION];
    variable->located += located && variable->last_instance != parent->instance;
    variable->last_instance = located ? parent->instance : variable->last_instance;
    return variable->row;
}

static void visit_variable(struct walker *w, struct frame *parent, const struct abbrev *abbrev)
{
    struct dwarf_entry entry;
    entry_read(w->unit, &w->c, abbrev, &entry);
    if (!cursor_ok(&w->c))
        return;
    bool is_parameter = abbrev->role == ROLE_PARAMETER;
    struct sample sample = {
        .group = is_parameter
                     ? LOCATION_PARAMS
                     : (abbrev->role == ROLE_VARIABLE ? LOCATION_LOCALS : LOCATION_VARIABLES),
        .scope_bytes = parent->scope_size,
        .in_histogram =
            !entry.classes[FIELD_ORIGIN] || abbrev->has_constant || entry.classes[FIELD_LOCATION]};
    w->tally.totals.with_location += measure(w, parent, &entry, &sample);

    uint32_t row = TALLY_NO_ROW;
    uint64_t position = is_parameter ? next_position(w, parent, true) : parent->position;
    if (position)
        row = identify_local(w, parent, &entry, sample.group, position);
    else
        tally_identity(&w->tally, TALLY_GLOBALS, origins_global(&w->origins, &entry, w->c.err));
    if (parent->function == TALLY_GLOBALS)
        w->tally.totals.source_variables += !is_parameter || abbrev->artificial;
    else
        w->tally.entries++;
    if (sample.scope_bytes)
        tally_sample(&w->tally, row, &sample);
    if (abbrev->has_children) {
        frame_inside(w, parent)->position = position;
        enter(w);
    }
}

static void visit_abstract(struct walker *w, const struct abbrev *abbrev, uint64_t offset)
{
    if (abbrev->classes[FIELD_ORIGIN]) {
        struct dwarf_entry entry;
        entry_read(w->unit, &w->c, abbrev, &entry);
        if (dwarf_unit_ok(w->unit, w->c.err))
            origins_abstract_clone(&w->origins, &entry, w->c.err);
    } else {
        entry_skip(w->unit, &w->c, abbrev);
    }
    abstract_index_add(&w->origins.abstracts, w->unit, &w->c, abbrev, offset);
}

// A type, a namespace or the like. One that has code, such as a try block, bounds its variables.
static void visit_parent(struct walker *w, struct frame *parent, const struct abbrev *abbrev)
{
    struct frame *frame = frame_inside(w, parent);
    if (abbrev->classes[FIELD_HIGH_PC] || abbrev->classes[FIELD_RANGES]) {
        struct dwarf_entry entry;
        entry_read(w->unit, &w->c, abbrev, &entry);
        if (cursor_ok(&w->c))
            read_ranges(w, &entry, frame);
    } else {
        entry_skip(w->unit, &w->c, abbrev);
    }
    enter(w);
}

// Types come in long runs, and need a frame only if the run stops inside them.
static void pass_over_inert(struct walker *w)
{
    size_t room = WALK_DEPTH_LIMIT - number_min(w->frames.count, WALK_DEPTH_LIMIT);
    size_t depth = entry_hop(w->unit, &w->c, HOP_INERT, 1, 1 + room);
    if (!depth)
        leave(w);
    for (; depth > 1; depth--) {
        frame_inside(w, array_last(&w->frames));
        enter(w);
    }
}

static void visit(struct walker *w, const struct abbrev *abbrev, uint64_t offset)
{
    struct frame *parent = array_last(&w->frames);
    switch (abbrev->role) {
    case ROLE_OTHER:
        if (abbrev->has_children)
            visit_parent(w, parent, abbrev);
        else
            entry_skip(w->unit, &w->c, abbrev);
        pass_over_inert(w);
        break;
    case ROLE_IGNORED:
        parent->blocks += abbrev->tag == DW_TAG_lexical_block;
        entry_skip(w->unit, &w->c, abbrev);
        entry_skip_children(w->unit, &w->c, abbrev);
        break;
    case ROLE_ABSTRACT:
        visit_abstract(w, abbrev, offset);
        break;
    case ROLE_FUNCTION:
    case ROLE_INLINED:
    case ROLE_BLOCK:
        visit_scope(w, parent, abbrev);
        break;
    default:
        visit_variable(w, parent, abbrev);
    }
}

static HOT_PATH void walk(struct walker *w)
{
    while (w->frames.count && cursor_ok(&w->c)) {
        uint64_t offset = w->c.pos;
        const struct abbrev *abbrev = entry_start(w->unit, &w->c);
        if (abbrev)
            visit(w, abbrev, offset);
        else
            leave(w);
    }
}

const struct tally *walker_measure(struct walker *w, struct dwarf_unit *unit, struct error *err)
{
    tally_reset(&w->tally);
    origins_reset(&w->origins, unit);
    w->unit = unit;
    w->c = dwarf_unit_cursor(unit, unit->details->children, err);
    w->instances = 0;
    w->first_list_error = (struct error){0};
    array_reserve(&w->frames, 2);
    w->frames.items[0] = (struct frame){.function = TALLY_GLOBALS, .origin = NO_ORIGIN};
    w->frames.count = unit->details->root.abbrev->has_children;
    walk(w);
    while (w->frames.count)
        leave(w);
    // Writers may pad a unit with zeros. Anything else means that a parent ended too soon.
    while (cursor_left(&w->c) && cursor_ok(&w->c))
        if (cursor_uint(&w->c, 1))
            fail_at(err, w->c.pos - 1, "entries follow the end of their unit's root");
    if (!dwarf_unit_ok(unit, err) || !origins_tally_missing(&w->origins, err))
        return NULL;
    *err = w->first_list_error;
    return &w->tally;
}
