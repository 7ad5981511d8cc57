#include "coordinator/analysis/findings/triage_beyond.h"

#include "coordinator/names/namesakes.h"

// The note on a name has a count for each, since every partition of a giant adds to it.
enum { COUNT_BITS = 20 };
#define NAME_HAS_REMARKS UINT64_C(1)
#define NAME_IS_OWN (NAME_HAS_REMARKS << COUNT_BITS)
#define NAME_IN_OWN_OBJECT (NAME_IS_OWN << COUNT_BITS)

// A note on a callee at a place has how often it was seen, and above that how often inlined.
enum { INLINED_SHIFT = 32 };

static uint64_t defined_key(struct bytes name)
{
    return note_key(NOTE_DEFINED, hash_bytes(name));
}

static uint64_t told_by_remarks(const struct triage *triage, uint32_t id)
{
    if (!(triage->functions[id].traits & HAS_REMARKS))
        return 0;
    return triage->ownership->own_functions[id] ? NAME_HAS_REMARKS | NAME_IS_OWN : NAME_HAS_REMARKS;
}

static uint64_t told_by_object(const struct triage *triage, const struct function *function)
{
    bool own = function && function->size &&
               ownership_owns_function(triage->ownership, function->name, function->file);
    return own ? NAME_IN_OWN_OBJECT : 0;
}

static bool is_defined_in_project(const struct triage *triage, struct bytes name)
{
    uint64_t told = board_answer(triage->board, defined_key(name)).sum;
    uint32_t id;
    if (!triage->board)
        told =
            (interner_find(&triage->table->strings, name, &id) ? told_by_remarks(triage, id) : 0) |
            told_by_object(triage, function_reader_find(triage->defined, name));
    return told % NAME_IS_OWN ? told % NAME_IN_OWN_OBJECT >= NAME_IS_OWN
                              : told >= NAME_IN_OWN_OBJECT;
}

// Callers name a constructor "C1" and a destructor "D1", which are aliases of "C2" and "D2".
static bool find_twin(struct bytes name, struct buffer *twin)
{
    if (!bytes_starts_with(name, BYTES("_ZN")))
        return false;
    const char *kind = bytes_find(name, BYTES("C1E"));
    kind = kind ? kind : bytes_find(name, BYTES("D1Ev"));
    if (!kind)
        return false;
    buffer_add(twin, name);
    twin->data[kind + 1 - name.data] = '2';
    return true;
}

bool triage_callee_is_in_project(struct triage *triage, uint32_t callee)
{
    uint8_t *traits = &triage->functions[callee].traits;
    if (!(*traits & ORIGIN_KNOWN)) {
        struct bytes name = remark_string(triage->table, callee);
        struct buffer twin = {0};
        bool defined =
            is_defined_in_project(triage, name) ||
            (find_twin(name, &twin) && is_defined_in_project(triage, buffer_bytes(&twin)));
        *traits |= defined ? ORIGIN_KNOWN | DEFINED_IN_PROJECT : ORIGIN_KNOWN;
        buffer_free(&twin);
    }
    return *traits & DEFINED_IN_PROJECT;
}

static void share_definitions(const struct triage *triage, const bool *unseen)
{
    const struct remark_table *table = triage->table;
    struct buffer twin = {0};
    for (uint32_t id = 0; id < interner_count(&table->strings); id++, twin.size = 0) {
        struct bytes name = remark_string(table, id);
        if (told_by_remarks(triage, id) && !namesake_of(table, id))
            board_add(triage->board, defined_key(name), told_by_remarks(triage, id));
        if (unseen[id])
            board_ask(triage->board, defined_key(name));
        if (unseen[id] && find_twin(name, &twin))
            board_ask(triage->board, defined_key(buffer_bytes(&twin)));
    }
    buffer_free(&twin);
    for (struct function_reader objects = {.table = triage->defined->table};
         function_reader_next(&objects);)
        board_add(triage->board, defined_key(objects.rows.items->name),
                  told_by_object(triage, objects.rows.items));
}

static uint64_t callee_key(const struct triage *triage, uint64_t place, uint32_t callee)
{
    return note_key(NOTE_CALLEE_AT_PLACE,
                    hash_mix(place, hash_bytes(remark_string(triage->table, callee))));
}

// A note for each callee at the place, however many rows name it. Returns the row after the place.
static uint32_t share_place(const struct triage *triage, uint32_t first, struct id_map *shared,
                            bool *unseen)
{
    enum { TOLD_SEEN, TOLD_INLINED, ASKED };
    const struct remark *rows = triage->table->rows.items;
    uint64_t place = remark_place_key(triage->table, rows[first].place);
    struct spot whole = {first, .end = first};
    bool has_line = rows[first].place.line, has_miss = false;
    for (; whole.end < triage->table->rows.count &&
           place_equal(rows[whole.end].place, rows[first].place);
         whole.end++) {
        enum role role = triage_rule(triage, whole.end)->role;
        bool missed = role_is_missed_call(role);
        whole.roles |= 1U << role;
        has_miss |= missed;
        const struct remark_argument *callee =
            missed || role == ROLE_CALL_INLINED ? triage_callee_of(triage, whole.end) : NULL;
        if (!callee)
            continue;
        unseen[callee->value] |= role == ROLE_CALL_UNSEEN;
        size_t known = shared->keys.count;
        bool inlined = role == ROLE_CALL_INLINED;
        if (has_line && (inlined || role == ROLE_CALL_REFUSED) &&
            id_map_add(shared, sort_pair(inlined ? TOLD_INLINED : TOLD_SEEN, callee->value)) ==
                known)
            board_add(triage->board, callee_key(triage, place, callee->value),
                      (uint64_t)1 << (inlined ? INLINED_SHIFT : 0));
        known = shared->keys.count;
        if (has_line && missed &&
            !(triage->functions[rows[whole.end].function].traits & HAS_CODE) &&
            id_map_add(shared, sort_pair(ASKED, callee->value)) == known)
            board_ask(triage->board, callee_key(triage, place, callee->value));
    }
    if (has_line && ownership_owns_place(triage->ownership, rows[first].place)) {
        board_add(triage->board, note_key(NOTE_LOOP_AT_PLACE, place), spot_is_in_loop(whole));
        if (has_miss)
            board_ask_if_any(triage->board, note_key(NOTE_LOOP_AT_PLACE, place));
    }
    id_map_reset(shared);
    return whole.end;
}

void triage_share_calls(const struct triage *triage)
{
    bool *unseen = memory_zeroed(interner_count(&triage->table->strings), sizeof *unseen);
    struct id_map shared = {0};
    for (uint32_t row = 0; row < triage->table->rows.count;)
        row = share_place(triage, row, &shared, unseen);
    share_definitions(triage, unseen);
    id_map_free(&shared);
    free(unseen);
}

struct callee_news triage_callee_at_place(const struct triage *triage, struct remark_place place,
                                          uint32_t name)
{
    uint64_t sum = board_answer(triage->board,
                                callee_key(triage, remark_place_key(triage->table, place), name))
                       .sum;
    return (struct callee_news){sum >> INLINED_SHIFT, sum};
}

bool triage_loop_at_place(const struct triage *triage, struct remark_place place)
{
    return board_answer(triage->board,
                        note_key(NOTE_LOOP_AT_PLACE, remark_place_key(triage->table, place)))
        .sum;
}

static uint64_t standing_key(const struct triage *triage, struct remark_place place)
{
    return note_key(NOTE_STANDING_CALLS, remark_place_key(triage->table, place));
}

static uint64_t library_key(const struct triage *triage, struct remark_place place)
{
    return note_key(NOTE_LIBRARY_CALLS, remark_place_key(triage->table, place));
}

static void ask_about_place(const struct triage *triage, struct id_map *asked,
                            struct remark_place place)
{
    size_t known = asked->keys.count;
    if (place.line && id_map_add(asked, place_hash(place)) == known) {
        board_ask_for_two(triage->board, standing_key(triage, place));
        board_ask_if_any(triage->board, library_key(triage, place));
    }
}

// A value is a callee's key and name, or nothing for several.
void triage_share_call_places(const struct triage *triage)
{
    const struct remark_table *table = triage->table;
    struct buffer value = {0};
    for (size_t i = 0; i < triage->call_places.count; i++, value.size = 0) {
        const struct call_place *calls = &triage->call_places.items[i];
        if (calls->callee.name.data) {
            buffer_add_uleb(&value, calls->callee.key);
            buffer_add(&value, calls->callee.name);
        }
        if (calls->into_library)
            board_add(triage->board, library_key(triage, calls->place), 1);
        if (calls->all_inlined)
            board_add(triage->board, standing_key(triage, calls->place), 1);
        else
            board_tell(triage->board, standing_key(triage, calls->place), buffer_bytes(&value));
    }
    buffer_free(&value);

    struct id_map asked = {0};
    for (size_t i = 0; i < table->arguments.count; i++)
        if (table->arguments.items[i].key == triage->clobber_key)
            ask_about_place(triage, &asked, table->arguments.items[i].place);
    for (uint32_t row = 0; row < table->rows.count; row++)
        if (role_is_about_loop(triage_rule(triage, row)->role))
            ask_about_place(triage, &asked, table->rows.items[row].place);
    id_map_free(&asked);
}

bool triage_call_place(const struct triage *triage, struct remark_place place,
                       struct call_place *found)
{
    uint32_t id;
    if (!triage->board) {
        bool known = id_map_find(&triage->call_place_ids, place_hash(place), &id);
        *found = known ? triage->call_places.items[id] : (struct call_place){0};
        return known;
    }
    struct answer answer = board_answer(triage->board, standing_key(triage, place));
    *found = (struct call_place){place, .all_inlined = !answer.count,
                                 .into_library =
                                     board_answer(triage->board, library_key(triage, place)).sum};
    if (answer.count == 1 && cursor_uleb(&answer.values)) {
        found->callee.key = cursor_uleb(&answer.values);
        found->callee.name = cursor_bytes(&answer.values, cursor_left(&answer.values));
    }
    return answer.count || answer.sum;
}
