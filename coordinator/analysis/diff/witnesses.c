#include "coordinator/analysis/diff/witnesses.h"

#include "coordinator/analysis/diff/idle_globs.h"
#include "coordinator/analysis/remarks/frames.h"
#include "coordinator/analysis/remarks/remark_rules.h"
#include "coordinator/names/compiled_file.h"
#include "coordinator/names/same_function.h"
#include "proto/base/hash.h"
#include "proto/base/sort.h"

enum proof { PROOF_OF_STAGES, PROOF_OF_FILE, PROOF_OF_START, PROOF_OF_CALL, PROOF_OF_GLOB };

// Of a topic.
enum { TELLS_EVENT = 1, TELLS_EMITTED = 2, TELLS_FRAME = 4 };

// Of a string, once it is known.
enum {
    IS_KNOWN = 1,
    IS_COMPILED_FILE = 2,
    IS_WANTED_FILE = 4,
    NAMES_FUNCTION = 8,
    NAMES_CALLER = 16
};

struct choosing {
    const struct remark_table *table;
    const struct wants *wants;
    struct id_map *proven;
    bool *kept;
    uint8_t *topics, *strings;
    bool *outlined;          // by string
    uint8_t *seen_arguments; // by argument: a bit for passed remarks, and one for others
    uint32_t hottest, cold;  // rows, or UINT32_MAX
    struct arena arena;
};

static unsigned traits_of(struct choosing *work, uint32_t id)
{
    if (id == REMARK_NO_FILE)
        return 0;
    struct bytes text = remark_string(work->table, id);
    if (!work->strings[id])
        work->strings[id] = IS_KNOWN | (file_is_compiled_alone(text) ? IS_COMPILED_FILE : 0) |
                            (wants_have(work->wants, want_of_file(text)) ? IS_WANTED_FILE : 0) |
                            (remark_key_names_function(text) ? NAMES_FUNCTION : 0) |
                            (bytes_equal(text, BYTES("Caller")) ? NAMES_CALLER : 0);
    return work->strings[id];
}

static uint64_t proof_of(const struct choosing *work, enum proof proof, uint32_t file,
                         uint64_t detail)
{
    uint64_t path = file == REMARK_NO_FILE ? 0 : hash_bytes(remark_string(work->table, file));
    return hash_mix(hash_mix(path, proof), detail);
}

// Keeps the row if it is the first to show the fact.
static bool prove(struct choosing *work, uint32_t row, uint64_t fact)
{
    size_t known = work->proven->keys.count;
    bool first = id_map_add(work->proven, fact) == known;
    work->kept[row] |= first;
    return first;
}

static void prove_start(struct choosing *work, uint32_t row, struct remark_place place)
{
    if (place.line && traits_of(work, place.file) & IS_WANTED_FILE)
        prove(work, row, proof_of(work, PROOF_OF_START, place.file, place.line));
}

static void weigh_arguments(struct choosing *work, uint32_t row)
{
    const struct remark_table *table = work->table;
    struct remark_message message = table->messages.items[table->rows.items[row].message];
    bool passed = remark_topic_of(table, &table->rows.items[row])->kind == REMARK_PASSED;
    for (size_t i = 0; i < message.count; i++) {
        const struct remark_argument *argument = &table->arguments.items[message.arguments[i]];
        uint8_t *seen = &work->seen_arguments[message.arguments[i]];
        if (*seen & 1U << passed || !(traits_of(work, argument->key) & NAMES_FUNCTION))
            continue;
        *seen |= 1U << passed;
        prove_start(work, row, argument->place);
        uint64_t name = stable_name_hash(remark_string(table, argument->value));
        if (wants_have(work->wants, want_of_function(WANT_CALLS, name)))
            prove(work, row,
                  proof_of(work, PROOF_OF_CALL, argument->place.file,
                           hash_mix(name, sort_pair(argument->place.line, passed))));
    }
}

static void weigh_heat(struct choosing *work, uint32_t row)
{
    const struct remark *rows = work->table->rows.items;
    if (work->hottest == UINT32_MAX || rows[row].hotness > rows[work->hottest].hotness)
        work->hottest = row;
    if (!rows[row].hotness)
        work->cold = row;
}

// Returns whether it takes the function's outline to show what the rows do.
static bool weigh_rows(struct choosing *work, struct function_rows function)
{
    const struct remark *rows = work->table->rows.items;
    unsigned stages = 0;
    for (uint32_t row = function.first; row < function.end; row++)
        stages |= work->topics[rows[row].topic] & (TELLS_EVENT | TELLS_EMITTED);
    bool outlined = false;
    for (uint32_t row = function.first; row < function.end; row++) {
        struct remark_place place = rows[row].place;
        unsigned file = traits_of(work, place.file), tells = work->topics[rows[row].topic];
        if (row == function.first || place.file != rows[row - 1].place.file) {
            outlined |= prove(work, row,
                              proof_of(work, PROOF_OF_STAGES,
                                       file & IS_COMPILED_FILE ? place.file : REMARK_NO_FILE,
                                       sort_pair(stages, !file)));
            if (file & IS_WANTED_FILE)
                prove(work, row, proof_of(work, PROOF_OF_FILE, place.file, 0));
        }
        if (tells & TELLS_EMITTED && !place.column)
            prove_start(work, row, place);
        // Objects are held against the frames of the files that were compiled.
        outlined |= work->wants->has_objects && tells & TELLS_FRAME && file & IS_COMPILED_FILE;
        weigh_arguments(work, row);
        weigh_heat(work, row);
    }
    return outlined;
}

static struct remark_place start_of_caller(struct choosing *work, const struct remark *row)
{
    struct remark_message message = work->table->messages.items[row->message];
    for (size_t i = 0; i < message.count; i++)
        if (traits_of(work, work->table->arguments.items[message.arguments[i]].key) & NAMES_CALLER)
            return work->table->arguments.items[message.arguments[i]].place;
    return REMARK_NOWHERE;
}

static void keep_outline(struct choosing *work, struct function_rows function)
{
    unsigned told = 0;
    for (uint32_t row = function.first; row < function.end; row++) {
        const struct remark *remark = &work->table->rows.items[row];
        unsigned tells = work->topics[remark->topic];
        work->kept[row] |= row == function.first || tells & (TELLS_FRAME | ~told);
        told |= tells;
        struct remark_place start = start_of_caller(work, remark);
        if (start.line)
            prove(work, row,
                  proof_of(work, PROOF_OF_START, start.file, function.stable_name + start.line));
    }
}

// The totals are the sum of the spills, and the largest stack.
static void outline_frames_of_totals(struct choosing *work, const struct function_rows *functions,
                                     size_t count)
{
    struct remark_selection settled = {.table = work->table};
    settled.rows = arena_alloc(&work->arena, work->table->rows.count + 1, sizeof *settled.rows);
    for (size_t i = 0; i < count; i++)
        for (uint32_t row = functions[i].first; row < functions[i].end; row++)
            settled.rows[settled.count++] = row;
    struct frames frames;
    frames_build(&frames, &settled);
    const struct frame *largest = NULL;
    for (size_t i = 0; i < frames.rows.count; i++) {
        const struct frame *frame = &frames.rows.items[i];
        work->outlined[frame->function] |= frame->measures[FRAME_SPILLS] > 0;
        if (frame->known[FRAME_STACK_BYTES] &&
            (!largest || frame->measures[FRAME_STACK_BYTES] > largest->measures[FRAME_STACK_BYTES]))
            largest = frame;
    }
    if (largest)
        work->outlined[largest->function] = true;
    frames_free(&frames);
}

// `tried` is by string.
static bool is_first_fit(const struct choosing *work, const struct scope *glob, uint32_t id,
                         bool *tried)
{
    if (id == REMARK_NO_FILE || tried[id])
        return false;
    tried[id] = true;
    return scope_fits(glob, remark_string(work->table, id));
}

static bool row_fits(struct choosing *work, const struct scope *glob, const struct remark *row,
                     bool *tried)
{
    const struct remark_table *table = work->table;
    if (glob->pass)
        return is_first_fit(work, glob, remark_topic_of(table, row)->pass, tried);
    bool fits = is_first_fit(work, glob, glob->file ? row->place.file : row->function, tried);
    struct remark_message message = table->messages.items[row->message];
    for (size_t i = 0; i < message.count && !fits; i++) {
        const struct remark_argument *argument = &table->arguments.items[message.arguments[i]];
        fits = (glob->file || traits_of(work, argument->key) & NAMES_FUNCTION) &&
               is_first_fit(work, glob, glob->file ? argument->place.file : argument->value, tried);
    }
    return fits;
}

// A glob that fits nothing is warned of.
static void prove_glob(struct choosing *work, size_t glob, const struct function_rows *functions,
                       size_t count)
{
    uint64_t fact = proof_of(work, PROOF_OF_GLOB, REMARK_NO_FILE, glob);
    bool *tried = arena_alloc(&work->arena, interner_count(&work->table->strings), sizeof *tried);
    uint32_t id;
    for (size_t i = 0; i < count && !id_map_find(work->proven, fact, &id); i++)
        for (uint32_t row = functions[i].first; row < functions[i].end; row++)
            if (row_fits(work, &work->wants->globs.items[glob], &work->table->rows.items[row],
                         tried))
                prove(work, row, fact);
}

static void study_topics(struct choosing *work)
{
    const struct remark_table *table = work->table;
    bool *has_measure = frames_find_topics(table);
    for (size_t i = 0; i < table->topics.count; i++) {
        const struct remark_topic *topic = &table->topics.items[i];
        enum outcome outcome = remark_outcome(remark_rule_of(table, topic, BYTES("")), topic);
        work->topics[i] =
            (has_measure[i] ? TELLS_FRAME : 0) | (outcome == OUTCOME_EMITTED ? TELLS_EMITTED
                                                  : outcome != OUTCOME_NONE  ? TELLS_EVENT
                                                                             : 0);
    }
    free(has_measure);
}

void witnesses_choose(const struct remark_table *table, const struct function_rows *functions,
                      size_t count, const struct wants *wants, struct id_map *proven, bool *kept)
{
    if (!count)
        return;
    struct choosing work = {table, wants, proven, kept, .hottest = UINT32_MAX, .cold = UINT32_MAX};
    work.topics = arena_alloc(&work.arena, table->topics.count, 1);
    work.strings = arena_alloc(&work.arena, interner_count(&table->strings), 1);
    work.outlined = arena_alloc(&work.arena, interner_count(&table->strings), sizeof(bool));
    work.seen_arguments = arena_alloc(&work.arena, table->arguments.count + 1, 1);
    study_topics(&work);
    outline_frames_of_totals(&work, functions, count);
    for (size_t i = 0; i < count; i++)
        if (weigh_rows(&work, functions[i]) ||
            work.outlined[table->rows.items[functions[i].first].function] ||
            wants_have(wants, want_of_function(WANT_OUTLINE, functions[i].stable_name)))
            keep_outline(&work, functions[i]);
    for (size_t glob = 0; glob < wants->globs.count; glob++)
        prove_glob(&work, glob, functions, count);
    kept[work.hottest] = true;
    // Without one, the build would seem to have a hotness threshold.
    if (work.cold != UINT32_MAX)
        kept[work.cold] = true;
    arena_free(&work.arena);
}
