#include "coordinator/site/catalog_share.h"

#include "proto/base/number.h"

static uint64_t page_key(const struct catalog *catalog, uint32_t id)
{
    return note_key(NOTE_HAS_PAGE, catalog_key(catalog, id));
}

static bool names_function(const struct catalog *catalog, const struct remark_argument *argument)
{
    return catalog->roles.items[argument->key] & ROLE_NAMING_KEY;
}

// The totals, the tally, each file with its totals and last line, and then the key of each
// function.
void catalog_share(const struct catalog *catalog)
{
    struct board *board = catalog->report->dataset->board;
    struct buffer letter = {0};
    remark_totals_encode(&catalog->totals, &letter);
    buffer_add_ulebs(&letter, catalog->tally.items, catalog->tally.count);
    buffer_add_uleb(&letter, catalog->files.count);
    for (uint32_t id = 0; id < catalog->files.count; id++) {
        buffer_add_sized(&letter, interner_get(&catalog->paths, id));
        remark_totals_encode(&catalog->files.items[id].totals, &letter);
        buffer_add_uleb(&letter, catalog->files.items[id].last_line);
    }
    for (uint32_t id = 0; id < catalog_string_count(catalog); id++) {
        if (!catalog->function_totals[id].all)
            continue;
        buffer_add_little_endian(&letter, catalog_key(catalog, id), sizeof(uint64_t));
        board_add(board, page_key(catalog, id), 1);
    }
    board_send(board, LETTER_CATALOG, buffer_bytes(&letter));
    buffer_free(&letter);

    const struct remark_argument *arguments = catalog->remarks->arguments.items;
    for (size_t i = 0; i < catalog->remarks->arguments.count; i++)
        if (names_function(catalog, &arguments[i]) && !catalog->roles.items[arguments[i].value] &&
            (!i || arguments[i].value != arguments[i - 1].value))
            board_ask_if_any(board, page_key(catalog, arguments[i].value));
}

void catalog_take_pages(struct catalog *catalog)
{
    const struct board *board = catalog->report->dataset->board;
    for (uint32_t id = 0; id < catalog_string_count(catalog); id++)
        if (board_answer(board, page_key(catalog, id)).sum)
            catalog->roles.items[id] |= ROLE_FUNCTION;
}

static void receive_totals(struct catalog *catalog, struct cursor *c)
{
    remark_totals_merge(&catalog->totals, c);
    for (size_t i = 0; i < catalog->tally.count; i++)
        catalog->tally.items[i] += cursor_uleb(c);
    for (size_t left = cursor_count(c, 1); left; left--) {
        uint32_t id = catalog_add_file(catalog, cursor_sized(c), true);
        struct site_file *file = &catalog->files.items[id];
        remark_totals_merge(&file->totals, c);
        file->last_line = (uint32_t)number_max(file->last_line, cursor_uleb32(c));
    }
}

void catalog_receive(struct catalog *catalog, struct bare_search *bare)
{
    for (struct letters letters =
             board_letters(catalog->report->dataset->board, LETTER_CATALOG, (struct buffer){0});
         letters_next(&letters);) {
        if (cursor_left(&letters.c))
            receive_totals(catalog, &letters.c);
        while (cursor_left(&letters.c))
            bare_search_add_remarked(bare, cursor_uint(&letters.c, sizeof(uint64_t)));
    }
}

void catalog_encode_files(const struct catalog *catalog, struct buffer *out)
{
    struct remark_totals totals = catalog->totals;
    remark_totals_encode(&(struct remark_totals){totals.all > 0, totals.notable > 0,
                                                 totals.hottest > 0, totals.hottest_notable > 0},
                         out);
    buffer_add_uleb(out, catalog->files.count);
    for (uint32_t id = 0; id < catalog->files.count; id++) {
        const struct site_file *file = &catalog->files.items[id];
        buffer_add_sized(out, interner_get(&catalog->paths, id));
        uint64_t line_after = site_file_is_short(file) ? file->line_count + 1 : 0;
        buffer_add_ulebs(out, (uint64_t[]){file->status, line_after}, 2);
    }
}

void catalog_decode_files(struct catalog *catalog, struct cursor *c)
{
    struct interner own_paths = catalog->paths;
    catalog->paths = (struct interner){0};
    catalog->files.count = 0;
    catalog->totals = (struct remark_totals){0};
    remark_totals_merge(&catalog->totals, c);
    catalog->has_hotness = catalog->totals.hottest > 0;
    catalog->indexed = true;
    for (size_t left = cursor_count(c, 3); left; left--) {
        uint32_t id = interner_add(&catalog->paths, cursor_sized(c));
        struct site_file file = {.status = (enum source_status)cursor_below(c, SOURCE_FOUND + 1)};
        file.last_line = cursor_uleb32(c);
        file.line_count = file.last_line - (file.last_line > 0);
        if (id == catalog->files.count)
            array_push(&catalog->files, file);
    }
    for (uint32_t id = 0;
         catalog->file_of_string && id < interner_count(&catalog->remarks->strings); id++) {
        uint32_t *file = &catalog->file_of_string[id];
        if (*file != REMARK_NO_FILE &&
            !interner_find(&catalog->paths, interner_get(&own_paths, *file), file))
            fail_with(c->err, "the coordinator lacks one of a partition's files");
    }
    interner_free(&own_paths);
}
