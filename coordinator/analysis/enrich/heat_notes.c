#include "coordinator/analysis/enrich/heat_notes.h"

#include "coordinator/analysis/enrich/symbol_index.h"
#include "coordinator/merge/board.h"
#include "coordinator/names/namesakes.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

// Of the values that are told under one key, only the first in bytewise order counts.
struct heat_answer {
    uint64_t sum;
    struct buffer first;
};

// How a function comes by a spelling. Of several, the first kind has it, and then the hottest.
enum claim { CLAIM_EXACT, CLAIM_WITHOUT_HOME, CLAIM_STEM };

static void ask(struct heat_notes *notes, uint64_t key, void (*of_board)(struct board *, uint64_t))
{
    if (notes->board)
        of_board(notes->board, key);
    else if (id_map_add(&notes->asked, key) == notes->answers.count)
        array_push(&notes->answers, (struct heat_answer){0});
}

static struct heat_answer *answer_to(const struct heat_notes *notes, uint64_t key)
{
    uint32_t id;
    return id_map_find(&notes->asked, key, &id) ? &notes->answers.items[id] : NULL;
}

static void add(struct heat_notes *notes, uint64_t key, uint64_t amount)
{
    struct heat_answer *answer = answer_to(notes, key);
    board_add(notes->board, key, amount);
    if (answer)
        answer->sum = number_add(answer->sum, amount);
}

static void tell(struct heat_notes *notes, uint64_t key, struct bytes value)
{
    struct heat_answer *answer = answer_to(notes, key);
    board_tell(notes->board, key, value);
    if (answer && (!answer->first.size || bytes_compare(value, buffer_bytes(&answer->first)) < 0)) {
        answer->first.size = 0;
        buffer_add(&answer->first, value);
    }
}

static uint64_t sum_of(const struct heat_notes *notes, uint64_t key)
{
    const struct heat_answer *answer = answer_to(notes, key);
    return answer ? answer->sum : board_answer(notes->board, key).sum;
}

// Empty if nothing was told.
static struct bytes first_told(const struct heat_notes *notes, uint64_t key)
{
    const struct heat_answer *own = answer_to(notes, key);
    if (own)
        return buffer_bytes(&own->first);
    struct answer answer = board_answer(notes->board, key);
    return answer.count ? cursor_sized(&answer.values) : BYTES("");
}

static void add_sortable(struct buffer *out, uint64_t number)
{
    buffer_add_little_endian(out, __builtin_bswap64(number), sizeof number);
}

static uint64_t take_sortable(struct cursor *c)
{
    return __builtin_bswap64(cursor_uint(c, sizeof(uint64_t)));
}

// A line that never ran would add nothing to its sum, so it has a key of its own.
static uint64_t line_key(enum note note, uint64_t file_key, uint32_t line, bool is_idle)
{
    return note_key(note, hash_mix(file_key, sort_pair(line, is_idle)));
}

enum { MOST_SPELLINGS = 2 + SYMBOL_MOST_STEMS };

// With its home, without, and then its stems. Returns how many there are.
static size_t spell(struct bytes name, uint64_t guid, struct bytes home,
                    uint64_t keys[MOST_SPELLINGS])
{
    size_t count = 0;
    if (home.size)
        keys[count++] = function_heat_key(guid, home);
    keys[count++] = guid;
    count += symbol_stems(name, keys + count);
    for (size_t i = 0; i < count; i++)
        keys[i] = note_key(NOTE_FUNCTION_HEAT, keys[i]);
    return count;
}

static size_t spell_remarked(const struct remark_table *remarks, uint32_t function,
                             uint64_t keys[MOST_SPELLINGS])
{
    const struct remark_namesake *namesake = namesake_of(remarks, function);
    struct bytes name = remark_string(remarks, function);
    return spell(name, hash_md5_low(name),
                 namesake ? remark_string(remarks, namesake->file) : BYTES(""), keys);
}

void heat_notes_ask_function(struct heat_notes *notes, uint32_t function)
{
    uint64_t keys[MOST_SPELLINGS];
    for (size_t i = 0, count = spell_remarked(notes->remarks, function, keys); i < count; i++)
        ask(notes, keys[i], board_ask_for_two);
}

void heat_notes_ask_line(struct heat_notes *notes, uint64_t file_key, uint32_t line)
{
    ask(notes, line_key(NOTE_LINE_HEAT, file_key, line, false), board_ask);
    ask(notes, line_key(NOTE_LINE_HEAT, file_key, line, true), board_ask_if_any);
}

void heat_notes_ask_loop(struct heat_notes *notes, uint64_t file_key, uint32_t line)
{
    ask(notes, line_key(NOTE_LOOP_EXTENT, file_key, line, false), board_ask_for_two);
}

// The first byte is left for the claim.
static void encode_function(const struct function_heat *function, struct buffer *out)
{
    buffer_add_byte(out, 0);
    add_sortable(out, ~function->self);
    add_sortable(out, function_heat_key(function->guid, function->home));
    const uint64_t numbers[] = {function->home.size > 0, function->has_lines, function->total,
                                function->entries,       function->peak,      function->line_count};
    buffer_add_ulebs(out, numbers, COUNT_OF(numbers));
    for (size_t i = 0; i < function->line_count; i++) {
        const struct line_heat *line = &function->lines[i];
        const uint64_t figures[] = {line->file_key - (i ? line[-1].file_key : 0), line->line,
                                    line->hosted, line->count, line->out_of_line};
        buffer_add_ulebs(out, figures, COUNT_OF(figures));
    }
}

static struct function_heat *decode_function(struct heat_notes *notes, struct cursor *c,
                                             bool *has_home)
{
    struct function_heat *function = arena_alloc(&notes->arena, 1, sizeof *function);
    cursor_uleb(c);
    function->self = ~take_sortable(c);
    take_sortable(c);
    *has_home = cursor_uleb(c);
    function->has_lines = cursor_uleb(c);
    function->total = cursor_uleb(c);
    function->entries = cursor_uleb(c);
    function->peak = cursor_uleb(c);
    uint64_t n[5];
    function->line_count = cursor_count(c, COUNT_OF(n));
    struct line_heat *lines = arena_alloc(&notes->arena, function->line_count, sizeof *lines);
    for (size_t i = 0; i < function->line_count; i++) {
        cursor_ulebs(c, n, COUNT_OF(n));
        lines[i] = (struct line_heat){
            .file_key = n[0] + (i ? lines[i - 1].file_key : 0), (uint32_t)n[1], n[2], n[3], n[4]};
    }
    function->lines = lines;
    return function;
}

struct telling {
    struct heat_notes *notes;
    bool recorded;
};

static void tell_function(void *context, const struct function_heat *function)
{
    const struct telling *telling = context;
    struct heat_notes *notes = telling->notes;
    uint64_t keys[MOST_SPELLINGS];
    size_t count = spell(function->name, function->guid, function->home, keys);
    notes->value.size = 0;
    for (size_t i = 0; i < count; i++) {
        if (!notes->board && !answer_to(notes, keys[i]))
            continue;
        if (!notes->value.size)
            encode_function(function, &notes->value);
        *notes->value.data = (char)(!i                              ? CLAIM_EXACT
                                    : i == 1 && function->home.size ? CLAIM_WITHOUT_HOME
                                                                    : CLAIM_STEM);
        tell(notes, keys[i], buffer_bytes(&notes->value));
    }
    for (size_t i = 0; !telling->recorded && i < function->line_count; i++) {
        const struct line_heat *line = &function->lines[i];
        if (!line->hosted)
            add(notes, line_key(NOTE_LINE_HEAT, line->file_key, line->line, !line->count),
                number_max(line->count, 1));
    }
}

void heat_notes_tell(struct heat_notes *notes, const struct profile_heat *heat)
{
    profile_heat_each(heat, tell_function, &(struct telling){notes, heat->recorded});
    for (size_t i = 0; i < heat->loops.count; i++) {
        const struct loop_extent *loop = &heat->loops.items[i];
        notes->value.size = 0;
        add_sortable(&notes->value, loop->last);
        tell(notes, line_key(NOTE_LOOP_EXTENT, hash_bytes(loop->file), loop->first, false),
             buffer_bytes(&notes->value));
    }
}

const struct function_heat *heat_notes_function(struct heat_notes *notes, uint32_t function)
{
    uint64_t keys[MOST_SPELLINGS];
    for (size_t i = 0, count = spell_remarked(notes->remarks, function, keys); i < count; i++) {
        struct bytes told = first_told(notes, keys[i]);
        if (!told.size)
            continue;
        struct error err = {0};
        struct cursor c = cursor_over(told, &err);
        bool has_home;
        const struct function_heat *found = decode_function(notes, &c, &has_home);
        // That is another of its namesakes.
        return i && has_home && namesake_of(notes->remarks, function) ? NULL : found;
    }
    return NULL;
}

bool heat_notes_line(const struct heat_notes *notes, uint64_t file_key, uint32_t line,
                     uint64_t *count)
{
    *count = sum_of(notes, line_key(NOTE_LINE_HEAT, file_key, line, false));
    return *count || sum_of(notes, line_key(NOTE_LINE_HEAT, file_key, line, true));
}

uint32_t heat_notes_end_of_loop(const struct heat_notes *notes, uint64_t file_key, uint32_t line)
{
    struct error err = {0};
    struct cursor c =
        cursor_over(first_told(notes, line_key(NOTE_LOOP_EXTENT, file_key, line, false)), &err);
    return cursor_left(&c) ? (uint32_t)take_sortable(&c) : line;
}

void heat_notes_free(struct heat_notes *notes)
{
    for (size_t i = 0; i < notes->answers.count; i++)
        buffer_free(&notes->answers.items[i].first);
    array_free(&notes->answers);
    id_map_free(&notes->asked);
    buffer_free(&notes->value);
    arena_free(&notes->arena);
}
