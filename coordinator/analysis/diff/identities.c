#include "coordinator/analysis/diff/identities.h"

#include "coordinator/names/same_function.h"
#include "proto/base/number.h"
#include "proto/base/parallel.h"
#include "proto/base/sort.h"

// One side's functions, by stable name.
struct function_names {
    struct id_map keys;        // hashes of the stable names
    ARRAY(uint32_t) spellings; // by id in `keys`: one of its strings
    ARRAY(uint8_t) uses;
};

struct numbering {
    struct identities *identities;
    const struct renames *renames;
    struct function_names names[SIDE_COUNT];
};

static bool is_callee(const struct side_identities *side, const struct remark_argument *argument)
{
    return argument->key == side->callee_keys[0] || argument->key == side->callee_keys[1];
}

const struct remark_argument *identities_callee(const struct side_identities *side,
                                                const struct remark *remark)
{
    struct remark_message message = side->table->messages.items[remark->message];
    for (size_t i = 0; i < message.count; i++)
        if (is_callee(side, &side->table->arguments.items[message.arguments[i]]))
            return &side->table->arguments.items[message.arguments[i]];
    return NULL;
}

static void use_function(struct side_identities *side, struct function_names *names,
                         uint32_t string, enum function_use use, struct buffer *scratch)
{
    if (side->functions[string] == NO_PARTNER) {
        scratch->size = 0;
        stable_name_add(scratch, remark_string(side->table, string));
        side->functions[string] = id_map_add(&names->keys, hash_bytes(buffer_bytes(scratch)));
        if (side->functions[string] == names->spellings.count) {
            array_push(&names->spellings, string);
            array_push(&names->uses, 0);
        }
    }
    names->uses.items[side->functions[string]] |= use;
}

static uint32_t *new_string_map(const struct remark_table *table)
{
    size_t count = interner_count(&table->strings);
    return memset(memory_alloc(count + 1, sizeof(uint32_t)), 0xFF, count * sizeof(uint32_t));
}

// Numbers one side's functions and files on their own.
static void number_side(void *context, size_t index)
{
    struct numbering *numbering = context;
    struct side_identities *side = &numbering->identities->sides[index];
    struct function_names *names = &numbering->names[index];
    const struct remark_table *table = side->table;
    side->functions = new_string_map(table);
    side->files = new_string_map(table);
    side->callee_keys[0] = side->callee_keys[1] = NO_PARTNER;
    interner_find(&table->strings, BYTES("Callee"), &side->callee_keys[0]);
    interner_find(&table->strings, BYTES("DirectCallee"), &side->callee_keys[1]);

    struct buffer scratch = {0};
    struct id_map contents = {0};
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct remark *row = &table->rows.items[i];
        use_function(side, names, row->function, FUNCTION_COMPILED, &scratch);
        if (!remark_is_located(row))
            continue;
        uint32_t *file = &side->files[row->place.file];
        if (*file == NO_PARTNER)
            *file = interner_add(&numbering->identities->paths[index],
                                 remark_string(table, row->place.file));
        id_map_add(&contents, (uint64_t)*file << 32 | side->functions[row->function]);
    }
    for (size_t i = 0; i < table->arguments.count; i++)
        if (is_callee(side, &table->arguments.items[i]))
            use_function(side, names, table->arguments.items[i].value, FUNCTION_CALLED, &scratch);
    for (size_t i = 0; i < contents.keys.count; i++)
        array_push(&side->contents, contents.keys.items[i]);
    id_map_free(&contents);
    buffer_free(&scratch);
}

// By stable name, as it is or renamed; then, for a C++ function whose parameters changed, by the
// rest of its name.
static void pair_functions(struct matching *matching, const struct numbering *numbering)
{
    const struct function_names *names = numbering->names;
    matching_init(matching, names[OLD].spellings.count, names[NEW].spellings.count);
    for (uint32_t id = 0, partner; id < matching->counts[OLD]; id++)
        if (id_map_find(&names[NEW].keys,
                        renames_apply(numbering->renames, names[OLD].keys.keys.items[id]),
                        &partner))
            matching_join(matching, id, partner);

    struct buffer stem = {0};
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        const struct remark_table *table = numbering->identities->sides[side].table;
        for (uint32_t id = 0; id < matching->counts[side]; id++, stem.size = 0)
            if (matching_is_single(matching, side, id) &&
                stable_name_add_without_parameters(
                    &stem, remark_string(table, names[side].spellings.items[id])))
                matching_offer(matching, side, id, hash_bytes(buffer_bytes(&stem)));
    }
    matching_settle(matching);
    buffer_free(&stem);
}

static void renumber(uint32_t *by_string, const struct remark_table *table,
                     const struct matching *matching, enum side side)
{
    for (uint32_t i = 0; i < interner_count(&table->strings); i++)
        by_string[i] = matching_common_number(matching, side, by_string[i]);
}

static void renumber_functions(struct side_identities *own, const struct function_names *names,
                               const struct matching *matching, enum side side)
{
    renumber(own->functions, own->table, matching, side);
    own->uses = memory_zeroed(matching->counts[OLD] + matching->counts[NEW], 1);
    for (uint32_t id = 0; id < names->uses.count; id++)
        own->uses[matching_common_number(matching, side, id)] = names->uses.items[id];

    struct sort_entry *order = sort_entries_new(own->contents.count);
    for (size_t i = 0; i < own->contents.count; i++) {
        uint64_t content = own->contents.items[i];
        order[i].key =
            content >> 32 << 32 | matching_common_number(matching, side, (uint32_t)content);
    }
    sort_by_key(order, own->contents.count);
    for (size_t i = 0; i < own->contents.count; i++)
        own->contents.items[i] = order[i].key;
    free(order);
}

// By function: the one file without a partner that holds its remarks, or else NO_PARTNER.
static uint32_t *find_sole_files(const struct identities *identities, enum side side)
{
    const struct side_identities *own = &identities->sides[side];
    uint32_t *files = memory_alloc(identities->function_count, sizeof *files);
    bool *seen = memory_zeroed(identities->function_count, sizeof *seen);
    for (size_t i = 0; i < identities->function_count; i++)
        files[i] = NO_PARTNER;
    for (size_t i = 0; i < own->contents.count; i++) {
        uint32_t file = own->contents.items[i] >> 32, function = (uint32_t)own->contents.items[i];
        if (matching_is_single(&identities->files, side, file)) {
            files[function] = seen[function] ? NO_PARTNER : file;
            seen[function] = true;
        }
    }
    free(seen);
    return files;
}

// A file that was renamed is known by its functions: the pairs that share the most go first.
static void pair_renamed_files(struct identities *identities)
{
    uint32_t *old_files = find_sole_files(identities, OLD);
    uint32_t *new_files = find_sole_files(identities, NEW);
    struct id_map pairs = {0};
    struct sort_entry *votes = sort_entries_new(identities->function_count);
    for (size_t i = 0; i < identities->function_count; i++)
        votes[i].key = UINT64_MAX;
    for (size_t i = 0; i < identities->function_count; i++)
        if (old_files[i] != NO_PARTNER && new_files[i] != NO_PARTNER)
            votes[id_map_add(&pairs, (uint64_t)old_files[i] << 32 | new_files[i])].key--;
    sort_by_key(votes, pairs.keys.count);
    for (size_t i = 0; i < pairs.keys.count; i++) {
        uint64_t pair = pairs.keys.items[votes[i].id];
        if (matching_is_single(&identities->files, OLD, pair >> 32) &&
            matching_is_single(&identities->files, NEW, (uint32_t)pair))
            matching_join(&identities->files, pair >> 32, (uint32_t)pair);
    }
    free(votes);
    id_map_free(&pairs);
    free(old_files);
    free(new_files);
}

void identities_build(struct identities *identities, const struct remark_table *old_table,
                      const struct remark_table *new_table, const struct renames *renames,
                      unsigned threads)
{
    *identities = (struct identities){.sides = {{.table = old_table}, {.table = new_table}}};
    struct numbering numbering = {.identities = identities, .renames = renames};
    parallel_for(SIDE_COUNT, threads, number_side, &numbering);

    struct matching functions;
    pair_functions(&functions, &numbering);
    identities->function_count = functions.counts[OLD] + functions.counts[NEW];
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        struct function_names *names = &numbering.names[side];
        renumber_functions(&identities->sides[side], names, &functions, side);
        id_map_free(&names->keys);
        array_free(&names->spellings);
        array_free(&names->uses);
    }
    matching_free(&functions);

    matching_of_paths(&identities->files, identities->paths);
    pair_renamed_files(identities);
    renumber(identities->sides[NEW].files, new_table, &identities->files, NEW);
}

void identities_free(struct identities *identities)
{
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        free(identities->sides[side].functions);
        free(identities->sides[side].files);
        free(identities->sides[side].uses);
        array_free(&identities->sides[side].contents);
        interner_free(&identities->paths[side]);
    }
    matching_free(&identities->files);
}
