// A function is known by its *outline*: the calls and loops of its own body, whatever became of
// them. Two are one if they are in one file, have the same outline, and no other function that came
// or went there has it too. The more of an outline is ignored, the more of it there must be.
#include "coordinator/analysis/diff/renames.h"

#include "coordinator/analysis/diff/decisions.h"
#include "coordinator/names/demangle.h"
#include "coordinator/names/same_function.h"

// A callee's name tells more than a loop does.
enum { LOOP_WEIGHT = 1, CALL_WEIGHT = 2 };

static const struct round {
    bool outcomes, loops, positions;
    unsigned least_weight;
} rounds[] = {
    {true, true, true, 1},
    {false, true, true, 2},
    {false, false, true, 2}, // loops have remarks only where a function is not inlined away
    {false, true, false, 4}, // lines were added too
};

struct outline {
    uint64_t hash;
    unsigned weight;
};

static void add_spot(struct outline *outline, const struct track *track, const struct spot *spot,
                     const struct round *round)
{
    // On its first line, columns move with the length of the name.
    uint64_t position = (uint64_t)(spot->line - track->start) << 32 |
                        (spot->line == track->start ? 0 : spot->column);
    uint64_t what = 0;
    unsigned weight = 0;
    for (size_t i = 0; i < spot->event_count; i++) {
        const struct event *event = &spot->events[i];
        if (event->subject == SUBJECT_CALLEE && (!i || event[-1].question != event->question)) {
            what += event->question;
            weight = CALL_WEIGHT;
        } else if (event->subject == SUBJECT_LOOP && event->outcome != OUTCOME_REASON &&
                   round->loops && !weight) {
            weight = LOOP_WEIGHT;
        }
    }
    if (!weight)
        return;
    outline->hash = hash_mix(hash_mix(outline->hash, round->outcomes ? spot->signature : what),
                             round->positions ? position : 0);
    outline->weight += weight;
}

static struct outline outline_of(const struct decisions *decisions, const struct track *track,
                                 const struct round *round)
{
    struct outline outline = {.hash = track->file};
    uint32_t end = decisions_next_start(decisions, track->file, track->start);
    for (size_t i = 0; i < track->spot_count; i++)
        if (track->spots[i].line >= track->start && track->spots[i].line < end)
            add_spot(&outline, track, &track->spots[i], round);
    return outline;
}

static struct bytes name_of(const struct decisions *decisions, const struct track *track)
{
    const struct remark_table *table = decisions->identities->table;
    return remark_string(table, table->rows.items[track->spots->events->row].function);
}

// A hash of the readable name without its template arguments, or a return type that they decide.
static uint64_t template_key(struct bytes name)
{
    struct buffer text = {0};
    if (!stable_name_add_without_parameters(&text, name))
        demangle(function_stem(name), &text);
    uint64_t key = 0;
    for (size_t i = 0, depth = 0; i < text.size; i++) {
        char letter = text.data[i];
        depth += letter == '<' && i; // Rust's "<Type>::method" opens with one
        if (!depth)
            key = letter == ' ' ? 0 : hash_mix(key, (uint8_t)letter);
        depth -= letter == '>' && depth;
    }
    buffer_free(&text);
    return key;
}

static void add_rename(struct renames *renames, struct bytes old_name, struct bytes new_name)
{
    // A template's instance for another type has its outline, and is another function.
    if (template_key(old_name) != template_key(new_name) &&
        id_map_add(&renames->old_keys, stable_name_hash(old_name)) == renames->rows.count)
        array_push(&renames->rows,
                   (struct rename){{old_name, new_name}, stable_name_hash(new_name)});
}

bool renames_find(struct renames *renames, const struct decisions *by_side)
{
    size_t known = renames->rows.count;
    struct matching tracks;
    matching_init(&tracks, by_side[OLD].tracks.count, by_side[NEW].tracks.count);
    for (const struct round *round = rounds; round < rounds + COUNT_OF(rounds); round++) {
        for (enum side side = OLD; side < SIDE_COUNT; side++) {
            const uint8_t *uses_there = by_side[side_other(side)].identities->uses;
            for (size_t i = 0; i < by_side[side].tracks.count; i++) {
                const struct track *track = &by_side[side].tracks.items[i];
                if (!track->start || uses_there[track->function])
                    continue;
                struct outline outline = outline_of(&by_side[side], track, round);
                if (outline.weight >= round->least_weight)
                    matching_offer(&tracks, side, i, outline.hash);
            }
        }
        matching_settle(&tracks);
    }
    for (size_t i = 0; i < by_side[OLD].tracks.count; i++)
        if (!matching_is_single(&tracks, OLD, i))
            add_rename(renames, name_of(&by_side[OLD], &by_side[OLD].tracks.items[i]),
                       name_of(&by_side[NEW], &by_side[NEW].tracks.items[tracks.partners[OLD][i]]));
    matching_free(&tracks);
    return renames->rows.count > known;
}

uint64_t renames_apply(const struct renames *renames, uint64_t key)
{
    uint32_t id;
    return id_map_find(&renames->old_keys, key, &id) ? renames->rows.items[id].new_key : key;
}

void renames_free(struct renames *renames)
{
    array_free(&renames->rows);
    id_map_free(&renames->old_keys);
}
