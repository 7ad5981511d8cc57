#include "coordinator/analysis/findings/holders.h"

static uint64_t line_key(struct remark_place place)
{
    return sort_pair(place.file, place.line);
}

static bool is_own_line(const struct triage *triage, struct remark_place place)
{
    return place.line && ownership_owns_place(triage->ownership, place);
}

// A lambda, a local class's method or one of Rust's closures: its parent's body goes on after it.
static bool is_nested(struct bytes name)
{
    return bytes_starts_with(name, BYTES("_ZZ")) || bytes_starts_with(name, BYTES("_RNC")) ||
           bytes_find(name, BYTES("$u7b$closure"));
}

static uint64_t starts_key(const struct triage *triage, uint32_t file)
{
    return note_key(NOTE_FIRST_LINES, remark_key(triage->table, file));
}

static void ask_for_starts(const struct triage *triage, bool *asked, struct remark_place place)
{
    if (place.line && !asked[place.file])
        board_ask(triage->board, starts_key(triage, place.file));
    if (place.line)
        asked[place.file] = true;
}

static bool is_at_loop(enum role role)
{
    return role_is_about_loop(role) || role == ROLE_LOOP_SPILLS;
}

// A value is twice the line, plus one for a nested function.
void holders_share_starts(const struct triage *triage)
{
    const struct remark_table *table = triage->table;
    struct id_map told = {0};
    struct buffer value = {0};
    for (uint32_t id = 0; id < interner_count(&table->strings); id++, value.size = 0) {
        struct remark_place home = triage->ownership->homes[id];
        if (!home.line)
            continue;
        uint64_t number = 2 * (uint64_t)home.line + is_nested(remark_string(table, id));
        size_t known = told.keys.count;
        buffer_add_uleb(&value, number);
        if (id_map_add(&told, hash_mix(hash_mix(0, home.file), number)) == known)
            board_tell(triage->board, starts_key(triage, home.file), buffer_bytes(&value));
    }
    id_map_free(&told);
    buffer_free(&value);

    bool *asked = memory_zeroed(interner_count(&table->strings), sizeof *asked);
    for (uint32_t row = 0; row < table->rows.count; row++) {
        struct remark_place place = table->rows.items[row].place;
        enum role role = triage_rule(triage, row)->role;
        if (is_at_loop(role) || (role_is_missed_load(role) && is_own_line(triage, place)))
            ask_for_starts(triage, asked, place);
    }
    for (size_t i = 0; i < table->arguments.count; i++) {
        const struct remark_argument *argument = &table->arguments.items[i];
        if ((argument->key == triage->clobber_key || argument->key == triage->other_access_key) &&
            is_own_line(triage, argument->place))
            ask_for_starts(triage, asked, argument->place);
    }
    free(asked);
}

static void add_start(struct holders *holders, struct remark_place start, bool nested)
{
    struct sort_entry entry = {.key = line_key(start)};
    array_push(&holders->starts, entry);
    if (!nested)
        array_push(&holders->outer_starts, entry);
}

void holders_take_starts(struct triage *triage)
{
    const struct remark_table *table = triage->table;
    struct holders *holders = &triage->holders;
    for (uint32_t id = 0; !triage->board && id < interner_count(&table->strings); id++)
        if (triage->ownership->homes[id].line)
            add_start(holders, triage->ownership->homes[id], is_nested(remark_string(table, id)));
    for (size_t i = 0; triage->board && i < table->files.count; i++) {
        uint32_t file = table->files.items[i];
        struct answer answer = board_answer(triage->board, starts_key(triage, file));
        for (size_t left = answer.count; left; left--) {
            struct cursor value = cursor_slice(&answer.values, cursor_uleb(&answer.values));
            uint64_t number = cursor_uleb(&value);
            add_start(holders, (struct remark_place){file, (uint32_t)(number / 2), 0}, number % 2);
        }
    }
    sort_by_key(holders->starts.items, holders->starts.count);
    sort_by_key(holders->outer_starts.items, holders->outer_starts.count);
}

bool holders_same_body(const struct triage *triage, struct remark_place start,
                       struct remark_place later)
{
    const struct sort_entry *starts = triage->holders.starts.items;
    size_t count = triage->holders.starts.count;
    size_t next = COUNT_BEFORE(count, i, starts[i].key <= line_key(start));
    return start.file == later.file && start.line &&
           (next == count || starts[next].key > line_key(later));
}

static struct remark_place start_above(const struct triage *triage, struct remark_place place)
{
    const struct sort_entry *starts = triage->holders.outer_starts.items;
    size_t count =
        COUNT_BEFORE(triage->holders.outer_starts.count, i, starts[i].key <= line_key(place));
    return count && starts[count - 1].key >> 32 == place.file
               ? (struct remark_place){place.file, (uint32_t)starts[count - 1].key, 0}
               : REMARK_NOWHERE;
}

struct holder holder_of_function(const struct triage *triage, uint32_t function)
{
    return (struct holder){remark_string(triage->table, function),
                           triage_source_key(triage, function), triage->ownership->homes[function]};
}

bool holder_holds(const struct triage *triage, struct holder holder, struct remark_place place)
{
    if (!is_own_line(triage, place))
        return false;
    return !holder.start.line || // nothing says otherwise
           (holder.start.file == place.file && holder.start.line <= place.line &&
            holder.start.line >= start_above(triage, place).line);
}

// Where the holder of `place` starts, if that is another function than the row's.
static bool find_other_start(const struct triage *triage, uint32_t row, struct remark_place place,
                             struct remark_place *start)
{
    struct holder own = {.start =
                             triage->ownership->homes[triage->table->rows.items[row].function]};
    if (!is_own_line(triage, place) || holder_holds(triage, own, place))
        return false;
    *start = start_above(triage, place);
    return start->line;
}

static uint64_t inlined_key(const struct triage *triage, uint32_t row, struct remark_place start)
{
    return hash_mix(place_hash(start),
                    triage_body(triage, row, triage->table->rows.items[row].function));
}

void holders_find_inlined_loops(struct triage *triage)
{
    struct holders *holders = &triage->holders;
    for (uint32_t row = 0; row < triage->table->rows.count; row++) {
        struct remark_place place = triage->table->rows.items[row].place, start;
        if (triage_rule(triage, row)->role == ROLE_LOOP_SCALAR &&
            find_other_start(triage, row, place, &start) &&
            id_map_add(&holders->inlined_loops, inlined_key(triage, row, start)) ==
                holders->loop_lines.count)
            array_push(&holders->loop_lines, place.line);
    }
}

static uint64_t name_key(const struct triage *triage, struct remark_place start)
{
    return note_key(NOTE_HOLDER, remark_place_key(triage->table, start));
}

static bool may_be_inlined(const struct triage *triage, uint32_t function)
{
    return triage->functions[function].calls &&
           is_own_line(triage, triage->ownership->homes[function]);
}

// Of a template's instantiations, the one whose name comes first stands for all.
static void share_names(struct triage *triage)
{
    const struct remark_table *table = triage->table;
    struct holders *holders = &triage->holders;
    for (uint32_t id = 0; id < interner_count(&table->strings); id++) {
        if (!may_be_inlined(triage, id))
            continue;
        struct bytes name = remark_string(table, id);
        uint32_t at = id_map_add(&holders->named, name_key(triage, triage->ownership->homes[id]));
        if (at == holders->names.count)
            array_push(&holders->names, name);
        else if (bytes_compare(name, holders->names.items[at]) < 0)
            holders->names.items[at] = name;
    }
    for (size_t i = 0; i < holders->names.count; i++)
        board_tell(triage->board, holders->named.keys.items[i], holders->names.items[i]);
}

static bool find_holder(const struct triage *triage, struct remark_place start,
                        struct holder *holder)
{
    struct answer answer = board_answer(triage->board, name_key(triage, start));
    uint32_t at;
    if (triage->board ? !answer.count
                      : !id_map_find(&triage->holders.named, name_key(triage, start), &at))
        return false;
    *holder = (struct holder){triage->board ? cursor_sized(&answer.values)
                                            : triage->holders.names.items[at],
                              remark_place_key(triage->table, start), start};
    return true;
}

// Stands for "the function at `start` misses this row's load": in a loop, or as the row does.
static uint64_t load_key(const struct triage *triage, uint32_t row, bool in_loop,
                         struct remark_place start)
{
    const struct remark_table *table = triage->table;
    uint64_t key = hash_mix(remark_place_key(table, table->rows.items[row].place),
                            remark_place_key(table, start));
    if (!in_loop)
        key = hash_mix(key, remark_place_key(table, triage_clobber_place(triage, row)));
    return note_key(NOTE_MISSED_LOAD, key);
}

enum { MOST_SUSPECTS = 2 };

// The other functions that hold the load, and what is in its way. Returns how many there are.
static size_t find_suspects(const struct triage *triage, uint32_t row,
                            struct remark_place starts[MOST_SUSPECTS])
{
    size_t count = find_other_start(triage, row, triage->table->rows.items[row].place, starts);
    return count + find_other_start(triage, row, triage_clobber_place(triage, row), starts + count);
}

// Each key goes to the board once, as a note and as a question.
struct sharing {
    struct triage *triage;
    struct id_map asked;
};

static bool is_new(struct id_map *keys, uint64_t key)
{
    size_t known = keys->keys.count;
    return id_map_add(keys, key) == known;
}

static void ask(struct sharing *work, uint64_t key)
{
    if (is_new(&work->asked, key))
        board_ask_for_two(work->triage->board, key);
}

static void share_load(struct sharing *work, uint32_t row)
{
    struct triage *triage = work->triage;
    const struct remark *remark = &triage->table->rows.items[row];
    bool in_loop = triage_rule(triage, row)->role == ROLE_LOAD_IN_LOOP;
    if (may_be_inlined(triage, remark->function) &&
        (in_loop || remark_find_argument(triage->table, remark, triage->other_access_key))) {
        uint64_t key = load_key(triage, row, in_loop, triage->ownership->homes[remark->function]);
        if (is_new(&triage->holders.missed_loads, key))
            board_add(triage->board, key, 1);
    }
    struct remark_place starts[MOST_SUSPECTS];
    for (size_t i = triage->board ? find_suspects(triage, row, starts) : 0; i-- > 0;) {
        ask(work, name_key(triage, starts[i]));
        ask(work, load_key(triage, row, true, starts[i]));
        ask(work, load_key(triage, row, in_loop, starts[i]));
    }
}

void holders_share(struct triage *triage)
{
    struct sharing work = {.triage = triage};
    share_names(triage);
    for (uint32_t row = 0; row < triage->table->rows.count; row++) {
        enum role role = triage_rule(triage, row)->role;
        struct remark_place place = triage->table->rows.items[row].place, start;
        if (role_is_missed_load(role) && place.line)
            share_load(&work, row);
        else if (triage->board && is_at_loop(role) && find_other_start(triage, row, place, &start))
            ask(&work, name_key(triage, start));
    }
    id_map_free(&work.asked);
}

struct holder holder_of_loop(const struct triage *triage, uint32_t row)
{
    const struct remark *remark = &triage->table->rows.items[row];
    struct remark_place start;
    struct holder holder;
    return find_other_start(triage, row, remark->place, &start) &&
                   find_holder(triage, start, &holder)
               ? holder
               : holder_of_function(triage, remark->function);
}

static bool missed_it_too(const struct triage *triage, uint32_t row, bool in_loop,
                          struct remark_place start)
{
    uint64_t key = load_key(triage, row, in_loop, start);
    uint32_t id;
    return triage->board ? board_answer(triage->board, key).sum > 0
                         : id_map_find(&triage->holders.missed_loads, key, &id);
}

// An `always_inline` function is never optimized by itself, and so has no remarks of its own.
static bool holds_whole_miss(const struct triage *triage, uint32_t row, bool in_loop,
                             struct holder holder)
{
    struct remark_place load = triage->table->rows.items[row].place,
                        earlier = triage_earlier_place(triage, row);
    uint32_t id;
    if (!holder_holds(triage, holder, load))
        return false;
    if (in_loop)
        return id_map_find(&triage->holders.inlined_loops, inlined_key(triage, row, holder.start),
                           &id) &&
               triage->holders.loop_lines.items[id] <= load.line;
    // An earlier access at the same place is another copy's.
    return holder_holds(triage, holder, triage_clobber_place(triage, row)) &&
           holder_holds(triage, holder, earlier) && line_key(earlier) < line_key(load);
}

bool holder_of_load(const struct triage *triage, uint32_t row, bool in_loop, struct holder *holder)
{
    struct remark_place starts[MOST_SUSPECTS];
    size_t count =
        triage->table->rows.items[row].place.line ? find_suspects(triage, row, starts) : 0;
    for (size_t i = 0; i < count; i++) {
        struct holder suspect;
        if (find_holder(triage, starts[i], &suspect) &&
            (missed_it_too(triage, row, in_loop, starts[i]) ||
             holds_whole_miss(triage, row, in_loop, suspect))) {
            *holder = suspect;
            return true;
        }
    }
    return false;
}

void holders_free(struct holders *holders)
{
    array_free(&holders->starts);
    array_free(&holders->outer_starts);
    id_map_free(&holders->named);
    array_free(&holders->names);
    id_map_free(&holders->missed_loads);
    id_map_free(&holders->inlined_loops);
    array_free(&holders->loop_lines);
}
