// The claims need the whole program, so in a build that is split the coordinator alone holds them:
//
//     1st meeting  the partitions have sent their surveys; it announces each file's root
//     2nd          they have sent their doubts, about the files that have several
//     3rd          it has told its verdicts
#include "coordinator/analysis/enrich/crate_lines.h"

#include "coordinator/analysis/enrich/crate_doubts.h"
#include "coordinator/analysis/enrich/crate_survey.h"
#include "proto/base/sort.h"

struct placing {
    struct crate_lines *lines;
    const struct remark_table *table;
    struct board *board;
    uint32_t *file_roots; // by string: the root of all its lines, or ROOT_UNDECIDED
    bool any_undecided;   // in the whole build
    struct crate_claims claims;
    struct crate_verdicts verdicts;
};

// The roots, and then each file that is not plainly the project's. Nothing if there is no claim.
static struct buffer encode_roots(const struct crate_claims *claims,
                                  const struct remark_table *table)
{
    struct buffer news = {0};
    if (!claims->rows.count)
        return news;
    buffer_add_uleb(&news, interner_count(&claims->roots));
    for (uint32_t id = 0; id < interner_count(&claims->roots); id++)
        buffer_add_sized(&news, interner_get(&claims->roots, id));
    const struct crate_claim *rows = claims->rows.items;
    for (size_t first = 0, end; first < claims->rows.count; first = end) {
        crate_claims_on(claims, rows[first].file, &end);
        uint32_t root = rows[first].root;
        for (size_t i = first; i < end; i++)
            root = rows[i].root == root ? root : ROOT_UNDECIDED;
        if (root == ROOT_OF_PROJECT)
            continue;
        buffer_add_sized(&news, remark_string(table, rows[first].file));
        buffer_add_uleb(&news, root == ROOT_UNDECIDED ? 0 : root + 1);
    }
    return news;
}

static void take_roots(struct placing *placing, struct cursor *c)
{
    struct interner *roots = &placing->lines->roots;
    crate_roots_begin(roots);
    for (size_t left = cursor_count(c, 1); left; left--)
        interner_add(roots, cursor_sized(c));
    placing->file_roots = memory_zeroed(interner_count(&placing->table->strings), sizeof(uint32_t));
    while (cursor_left(c)) {
        struct bytes path = cursor_sized(c);
        uint32_t file, code = (uint32_t)cursor_below(c, interner_count(roots) + 1);
        placing->any_undecided |= !code;
        if (interner_find(&placing->table->strings, path, &file))
            placing->file_roots[file] = code ? code - 1 : ROOT_UNDECIDED;
    }
}

static bool learn_roots(struct placing *placing, const struct function_table *functions)
{
    struct board *board = placing->board;
    struct buffer survey =
        !board || board_listens(board) ? crate_survey(placing->table) : (struct buffer){0};
    board_send(board, LETTER_CRATE_SURVEY, buffer_bytes(&survey));
    bool met = board_meet(board);
    if (met && !board_is_partitions(board))
        crate_claims_build(&placing->claims, placing->table, functions,
                           board_letters(board, LETTER_CRATE_SURVEY, survey));
    else
        buffer_free(&survey);
    if (!met)
        return false;
    struct buffer news = encode_roots(&placing->claims, placing->table);
    struct cursor c = cursor_over(board_announce(board, NEWS_CRATE_ROOTS, buffer_bytes(&news)),
                                  board ? board_depot(board)->err : &(struct error){0});
    if (cursor_left(&c))
        take_roots(placing, &c);
    buffer_free(&news);
    return true;
}

static uint32_t root_of_file(const struct placing *placing, struct remark_place place)
{
    return place.file == REMARK_NO_FILE ? ROOT_OF_PROJECT : placing->file_roots[place.file];
}

static uint64_t subject_at(const struct remark_table *table, struct remark_place place,
                           uint64_t what)
{
    return note_key(NOTE_CRATE_OF_LINE,
                    hash_mix(hash_mix(hash_bytes(remark_string(table, place.file)), what),
                             sort_pair(place.line, place.column)));
}

static uint64_t subject_of_row(const struct remark_table *table, const struct remark *row)
{
    return subject_at(table, (struct remark_place){row->place.file, row->place.line, 0},
                      hash_bytes(remark_string(table, row->function)));
}

// Remarks of many functions may share an argument, which has one path for all.
static uint64_t subject_of_argument(const struct remark_table *table,
                                    const struct remark_argument *argument)
{
    return subject_at(table, argument->place,
                      hash_mix(hash_bytes(remark_string(table, argument->key)),
                               hash_bytes(remark_string(table, argument->value))));
}

static bool is_doubtful(const struct placing *placing, const struct remark *row)
{
    const struct remark_table *table = placing->table;
    struct remark_message message = table->messages.items[row->message];
    bool doubtful = root_of_file(placing, row->place) == ROOT_UNDECIDED;
    for (size_t i = 0; i < message.count && !doubtful; i++)
        doubtful = root_of_file(placing, table->arguments.items[message.arguments[i]].place) ==
                   ROOT_UNDECIDED;
    return doubtful;
}

struct doubt_list {
    const struct remark_table *table;
    struct id_map known;
    struct buffer letter;
};

static void add_doubt(struct doubt_list *list, uint64_t subject, struct remark_place place,
                      uint32_t function, bool starts_there)
{
    size_t known = list->known.keys.count;
    if (id_map_add(&list->known, hash_mix(subject, function)) == known)
        crate_doubt_encode(
            &(struct crate_doubt){subject, remark_string(list->table, place.file), place.line,
                                  hash_bytes(remark_string(list->table, function)), starts_there},
            &list->letter);
}

static void add_doubts(const struct placing *placing, const struct remark *row,
                       struct doubt_list *list)
{
    const struct remark_table *table = placing->table;
    if (root_of_file(placing, row->place) == ROOT_UNDECIDED)
        add_doubt(list, subject_of_row(table, row), row->place, row->function, false);
    struct remark_message message = table->messages.items[row->message];
    for (size_t i = 0; i < message.count; i++) {
        const struct remark_argument *argument = &table->arguments.items[message.arguments[i]];
        if (root_of_file(placing, argument->place) != ROOT_UNDECIDED)
            continue;
        // The place of a function that an argument names is where that function starts.
        bool names = remark_key_names_function(remark_string(table, argument->key));
        add_doubt(list, subject_of_argument(table, argument), argument->place,
                  names ? argument->value : row->function, names);
    }
}

static struct buffer list_doubts(const struct placing *placing)
{
    const struct remark_table *table = placing->table;
    ARRAY(struct sort_entry) doubtful = {0};
    for (uint32_t i = 0; i < table->rows.count; i++)
        if (is_doubtful(placing, &table->rows.items[i]))
            array_push(&doubtful, (struct sort_entry){table->rows.items[i].function, i});
    sort_by_key(doubtful.items, doubtful.count);
    struct doubt_list list = {.table = table};
    for (size_t i = 0; i < doubtful.count; i++)
        add_doubts(placing, &table->rows.items[doubtful.items[i].id], &list);
    array_free(&doubtful);
    id_map_free(&list.known);
    return list.letter;
}

static void exchange_verdicts(const struct placing *placing)
{
    const struct remark_table *table = placing->table;
    const struct crate_verdicts *verdicts = &placing->verdicts;
    for (size_t i = 0; i < verdicts->all.count; i++)
        board_add(placing->board, verdicts->subjects.keys.items[i],
                  (uint64_t)verdicts->all.items[i].root + 1);
    for (size_t i = 0; i < table->rows.count; i++)
        if (root_of_file(placing, table->rows.items[i].place) == ROOT_UNDECIDED)
            board_ask(placing->board, subject_of_row(table, &table->rows.items[i]));
    for (size_t i = 0; i < table->arguments.count; i++)
        if (root_of_file(placing, table->arguments.items[i].place) == ROOT_UNDECIDED)
            board_ask(placing->board, subject_of_argument(table, &table->arguments.items[i]));
}

static bool settle_doubts(struct placing *placing)
{
    struct board *board = placing->board;
    struct buffer doubts =
        !board || board_listens(board) ? list_doubts(placing) : (struct buffer){0};
    board_send(board, LETTER_CRATE_DOUBTS, buffer_bytes(&doubts));
    bool met = board_meet(board);
    if (met && !board_is_partitions(board))
        crate_doubts_settle(&placing->verdicts, &placing->claims, placing->table,
                            board_letters(board, LETTER_CRATE_DOUBTS, doubts));
    else
        buffer_free(&doubts);
    if (met && board_listens(board))
        exchange_verdicts(placing);
    return met && board_meet(board);
}

// There is none on an argument of no row, as a damaged input may have.
static uint32_t verdict_on(const struct placing *placing, uint64_t subject)
{
    uint32_t id;
    if (id_map_find(&placing->verdicts.subjects, subject, &id))
        return placing->verdicts.all.items[id].root;
    uint64_t code = board_answer(placing->board, subject).sum;
    return code && code <= interner_count(&placing->lines->roots) ? (uint32_t)code - 1
                                                                  : ROOT_UNKNOWN;
}

static void give_roots(const struct placing *placing)
{
    const struct remark_table *table = placing->table;
    struct crate_lines *lines = placing->lines;
    lines->row_roots = memory_alloc(table->rows.count, sizeof(uint32_t));
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct remark *row = &table->rows.items[i];
        uint32_t root = root_of_file(placing, row->place);
        lines->row_roots[i] =
            root == ROOT_UNDECIDED ? verdict_on(placing, subject_of_row(table, row)) : root;
    }
    lines->argument_roots = memory_alloc(table->arguments.count, sizeof(uint32_t));
    for (size_t i = 0; i < table->arguments.count; i++) {
        const struct remark_argument *argument = &table->arguments.items[i];
        uint32_t root = root_of_file(placing, argument->place);
        lines->argument_roots[i] = root == ROOT_UNDECIDED
                                       ? verdict_on(placing, subject_of_argument(table, argument))
                                       : root;
    }
}

static void list_files(const struct placing *placing)
{
    struct id_map pairs = {0};
    for (size_t i = 0; i < placing->table->sources.count; i++) {
        uint32_t file = placing->table->sources.items[i].file;
        if (placing->file_roots[file] != ROOT_UNDECIDED)
            id_map_add(&pairs, sort_pair(file, placing->file_roots[file]));
    }
    for (size_t i = 0; i < placing->verdicts.all.count; i++)
        id_map_add(&pairs, sort_pair(placing->verdicts.all.items[i].file,
                                     placing->verdicts.all.items[i].root));
    struct sort_entry *order = sort_entries_new(pairs.keys.count);
    SORT_BY(order, pairs.keys.count, id, pairs.keys.items[id]);
    for (size_t i = 0; i < pairs.keys.count; i++) {
        uint32_t file = order[i].key >> 32;
        size_t end, first = crate_claims_on(&placing->claims, file, &end);
        array_push(&placing->lines->files,
                   (struct rooted_file){file, (uint32_t)order[i].key, end - first > 1});
    }
    free(order);
    id_map_free(&pairs);
}

static bool needs_roots(const struct remark_table *table)
{
    for (size_t i = 0; !table->rooted && i < table->sources.count; i++)
        if (remark_path_is_in_crate(remark_string(table, table->sources.items[i].file)))
            return true;
    return false;
}

bool crate_lines_build(struct crate_lines *lines, const struct dataset *as_read)
{
    *lines = (struct crate_lines){0};
    struct placing placing = {lines, as_read->tables[TABLE_REMARKS], .board = as_read->board};
    if (!board_announce_number(placing.board, NEWS_HAS_CRATES, needs_roots(placing.table)))
        return true;
    bool met = learn_roots(&placing, as_read->tables[TABLE_FUNCTIONS]) &&
               (!placing.any_undecided || settle_doubts(&placing));
    if (met && placing.file_roots) {
        give_roots(&placing);
        list_files(&placing);
    }
    free(placing.file_roots);
    crate_claims_free(&placing.claims);
    crate_verdicts_free(&placing.verdicts);
    return met;
}

void crate_lines_free(struct crate_lines *lines)
{
    interner_free(&lines->roots);
    free(lines->row_roots);
    free(lines->argument_roots);
    array_free(&lines->files);
}
