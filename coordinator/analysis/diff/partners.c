#include "coordinator/analysis/diff/partners.h"

#include "coordinator/analysis/diff/outlines.h"
#include "proto/base/sort.h"

struct single {
    uint64_t stem;
    uint32_t share;
    unsigned uses;
};

struct counting {
    struct partners *partners;
    struct id_map starts[SIDE_COUNT];
};

static void count_function(void *context, const struct roster_function *function)
{
    struct counting *census = context;
    struct partners *partners = census->partners;
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        const struct roster_facts *facts = &function->sides[side];
        uint32_t path;
        if (facts->home_line &&
            interner_find(&partners->roster->sides[side].paths, facts->home, &path))
            id_map_add(&census->starts[side], sort_pair(path, facts->home_line));
        if (facts->uses && !function->sides[side_other(side)].uses &&
            id_map_add(&partners->keys[side], function->key) == partners->singles[side].count)
            array_push(&partners->singles[side],
                       (struct single){function->stem, function->share, facts->uses});
    }
}

static int compare_starts(const void *left, const void *right, void *context)
{
    (void)context;
    return number_compare(*(const uint64_t *)left, *(const uint64_t *)right);
}

static void take_census(struct partners *partners)
{
    struct pairing *pairing = &partners->pairing;
    struct counting census = {.partners = partners};
    roster_each_function(partners->roster, count_function, &census);
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        const struct roster_side *own = &partners->roster->sides[side];
        pairing->any_emitted[side] = own->uses & FUNCTION_EMITTED;
        for (uint32_t id = 0; id < interner_count(&own->paths); id++)
            id_map_add(&pairing->paths[side], hash_bytes(interner_get(&own->paths, id)));
        array_append(&pairing->starts[side], census.starts[side].keys.items,
                     census.starts[side].keys.count);
        id_map_free(&census.starts[side]);
        sort_items(pairing->starts[side].items, pairing->starts[side].count, sizeof(uint64_t),
                   compare_starts, NULL);
    }
    matching_init(&partners->functions, partners->singles[OLD].count, partners->singles[NEW].count);
}

// For C++ functions whose parameters changed. Then gives every pair of singles its alias.
static void pair_stems(struct partners *partners)
{
    struct matching *functions = &partners->functions;
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < functions->counts[side]; i++)
            if (partners->singles[side].items[i].stem)
                matching_offer(functions, side, i, partners->singles[side].items[i].stem);
    matching_settle(functions);
    struct pairing *pairing = &partners->pairing;
    for (size_t i = 0; i < functions->counts[OLD]; i++) {
        uint32_t partner = functions->partners[OLD][i];
        if (partner == NO_PARTNER ||
            id_map_add(&pairing->aliased, partners->keys[OLD].keys.items[i]) <
                pairing->aliases.count)
            continue;
        struct single before = partners->singles[OLD].items[i],
                      now = partners->singles[NEW].items[partner];
        bool moves = before.uses & now.uses & FUNCTION_COMPILED && before.share != now.share;
        array_push(&pairing->aliases,
                   (struct alias){partners->keys[NEW].keys.items[partner],
                                  now.uses & FUNCTION_COMPILED, moves ? now.share : NO_PARTNER});
    }
}

// The one file without a partner that holds a function's remarks, or else NO_PARTNER.
static uint32_t sole_file(const struct matching *files, const struct roster_facts *facts,
                          enum side side)
{
    uint32_t found = NO_PARTNER, count = 0;
    for (size_t i = 0; i < facts->file_count; i++)
        if (matching_is_single(files, side, facts->files[i]) && !count++)
            found = facts->files[i];
    return count == 1 ? found : NO_PARTNER;
}

struct election {
    const struct partners *partners;
    uint32_t *sole_files[SIDE_COUNT]; // by single
    struct id_map pairs;
    ARRAY(struct sort_entry) votes; // by id in `pairs`, counting down
};

static void vote(struct election *election, uint32_t old_file, uint32_t new_file)
{
    if (old_file == NO_PARTNER || new_file == NO_PARTNER)
        return;
    uint32_t id = id_map_add(&election->pairs, sort_pair(old_file, new_file));
    if (id == election->votes.count)
        array_push(&election->votes, (struct sort_entry){UINT64_MAX, id});
    election->votes.items[id].key--;
}

static void poll_function(void *context, const struct roster_function *function)
{
    struct election *election = context;
    uint32_t files[SIDE_COUNT], id;
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        files[side] = sole_file(&election->partners->pairing.files, &function->sides[side], side);
        if (id_map_find(&election->partners->keys[side], function->key, &id))
            election->sole_files[side][id] = files[side];
    }
    vote(election, files[OLD], files[NEW]);
}

static int compare_votes(const void *left, const void *right, void *pairs)
{
    const struct sort_entry *a = left, *b = right;
    const uint64_t *keys = ((const struct id_map *)pairs)->keys.items;
    return a->key != b->key ? number_compare(a->key, b->key)
                            : number_compare(keys[a->id], keys[b->id]);
}

// A file that was renamed is known by its functions: the pairs that share the most go first.
static void pair_renamed_files(struct partners *partners)
{
    const struct matching *functions = &partners->functions;
    struct matching *files = &partners->pairing.files;
    struct election election = {.partners = partners};
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        election.sole_files[side] = memory_zeroed(functions->counts[side], sizeof(uint32_t));
    roster_each_function(partners->roster, poll_function, &election);
    for (size_t i = 0; i < functions->counts[OLD]; i++)
        if (!matching_is_single(functions, OLD, i))
            vote(&election, election.sole_files[OLD][i],
                 election.sole_files[NEW][functions->partners[OLD][i]]);
    sort_items(election.votes.items, election.votes.count, sizeof *election.votes.items,
               compare_votes, &election.pairs);
    for (size_t i = 0; i < election.votes.count; i++) {
        uint64_t pair = election.pairs.keys.items[election.votes.items[i].id];
        if (matching_is_single(files, OLD, pair >> 32) &&
            matching_is_single(files, NEW, (uint32_t)pair))
            matching_join(files, pair >> 32, (uint32_t)pair);
    }
    free(election.sole_files[OLD]);
    free(election.sole_files[NEW]);
    id_map_free(&election.pairs);
    array_free(&election.votes);
}

static bool any_is_single(const struct matching *matching, enum side side)
{
    for (size_t i = 0; i < matching->counts[side]; i++)
        if (matching_is_single(matching, side, i))
            return true;
    return false;
}

static void pair_by_name(struct partners *partners)
{
    const struct roster_side *sides = partners->roster->sides;
    struct matching *files = &partners->pairing.files;
    pair_stems(partners);
    matching_free(files);
    matching_of_paths(files, (struct interner[]){sides[OLD].paths, sides[NEW].paths});
    if (any_is_single(files, OLD) && any_is_single(files, NEW))
        pair_renamed_files(partners);
}

static bool may_be_renamed(const struct partners *partners, enum side side)
{
    for (size_t i = 0; i < partners->functions.counts[side]; i++)
        if (matching_is_single(&partners->functions, side, i) &&
            partners->singles[side].items[i].uses & FUNCTION_OPTIMIZED)
            return true;
    return false;
}

static bool pair_by_outline(struct partners *partners, struct shares *shares)
{
    if (!may_be_renamed(partners, OLD) || !may_be_renamed(partners, NEW))
        return false;
    struct parcels answers = shares_ask_of_pairing(shares, ASK_OUTLINES, &partners->pairing);
    bool any = outlines_pair(shares_answers(shares, &answers, PORT_OUTLINES), partners->keys,
                             &partners->functions, &partners->renames);
    array_free(&answers.all);
    return any;
}

void partners_find(struct partners *partners, struct shares *shares)
{
    take_census(partners);
    pair_by_name(partners);
    // A second look finds the callers of the functions that the first matched.
    for (int look = 0; look < 2 && pair_by_outline(partners, shares); look++)
        pair_by_name(partners);
    bool any_moves = false;
    for (size_t i = 0; i < partners->pairing.aliases.count; i++)
        any_moves |= partners->pairing.aliases.items[i].share != NO_PARTNER;
    if (any_moves)
        shares_tell(shares, ASK_MOVES, &partners->pairing);
}

void partners_free(struct partners *partners)
{
    pairing_free(&partners->pairing);
    renames_free(&partners->renames);
    matching_free(&partners->functions);
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        id_map_free(&partners->keys[side]);
        array_free(&partners->singles[side]);
    }
}

unsigned partners_uses(const struct partners *partners, const struct roster_function *function,
                       enum side side)
{
    enum side other = side_other(side);
    uint32_t id;
    if (function->sides[other].uses || !id_map_find(&partners->keys[side], function->key, &id) ||
        matching_is_single(&partners->functions, side, id))
        return function->sides[other].uses;
    return partners->singles[other].items[partners->functions.partners[side][id]].uses;
}
