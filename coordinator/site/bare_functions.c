#include "coordinator/site/bare_functions.h"

#include "coordinator/print/ranker.h"
#include "coordinator/site/function_sheet.h"

enum { RECENT_KEYS = 1 << 17 };

// A record has a function's key and one of these. Only the first of each key counts.
enum saying { SAID_REMARKED, SAID_NAMED };

void bare_search_begin(struct bare_search *search, const struct depot *depot)
{
    *search = (struct bare_search){.said = {"nn", .depot = depot}};
}

void bare_search_add_remarked(struct bare_search *search, uint64_t key)
{
    buffer_add_ulebs(&search->record, (uint64_t[]){key, SAID_REMARKED}, 2);
    pile_add(&search->said, &search->record);
}

// What follows the saying is a record for the order by name. `bare` takes that at once, if given.
static void add_named(struct bare_search *search, struct bytes name, uint64_t key, uint32_t id,
                      struct pile *bare)
{
    if (!bare)
        buffer_add_ulebs(&search->record, (uint64_t[]){key, SAID_NAMED}, 2);
    buffer_add_sized(&search->record, name);
    buffer_add_ulebs(&search->record, (uint64_t[]){key, id}, 2);
    pile_add(bare ? bare : &search->said, &search->record);
}

void bare_search_add_named(struct bare_search *search, struct catalog *catalog, struct bytes name)
{
    uint64_t key = namesake_key(name, BYTES(""));
    search->recent = search->recent ? search->recent : memory_zeroed(RECENT_KEYS, sizeof key);
    if (search->recent[key % RECENT_KEYS] == key)
        return;
    search->recent[key % RECENT_KEYS] = key;
    uint32_t id;
    if (interner_find(&catalog->remarks->strings, name, &id))
        catalog->roles.items[id] |= ROLE_IN_SHEET;
    else
        add_named(search, name, key, UINT32_MAX, NULL);
}

static void order_by_name(struct bare_search *search, struct pile *bare)
{
    pile_finish(&search->said);
    struct pile_reader *reader = pile_open(&search->said);
    uint64_t previous = 0;
    for (struct cursor *c; (c = pile_next(reader));) {
        uint64_t key = cursor_uleb(c);
        if (key != previous && cursor_uleb(c) == SAID_NAMED) {
            buffer_add(&search->record, cursor_bytes(c, cursor_left(c)));
            pile_add(bare, &search->record);
        }
        previous = key;
    }
    pile_close(reader);
    bare_search_free(search);
    pile_finish(bare);
}

struct sheet *bare_search_list(struct bare_search *search, struct catalog *catalog)
{
    struct pile bare = {"tn", .depot = search->said.depot};
    for (uint32_t id = 0; id < catalog_string_count(catalog); id++)
        if (catalog_lists(catalog, id) && !catalog_has_remarks(catalog, id))
            add_named(search, catalog_string(catalog, id), catalog_key(catalog, id), id,
                      search->said.count ? NULL : &bare);
    order_by_name(search, &bare);
    struct function_lister lister;
    struct ranker rows = ranker_begin(function_lister_open(&lister, catalog), "", bare.depot);
    struct pile_reader *reader = pile_open(&bare);
    for (struct cursor *c; (c = pile_next(reader));) {
        struct bytes name = cursor_sized(c);
        cursor_uleb(c);
        struct cell cells[FUNCTION_COLUMN_COUNT];
        rows.home = function_lister_fill(&lister, name, cursor_uleb32(c), cells);
        ranker_add_cells(&rows, cells);
    }
    pile_close(reader);
    pile_free(&bare);
    function_lister_close(&lister);
    ranker_end(&rows);
    return rows.sheet;
}

void bare_search_free(struct bare_search *search)
{
    pile_free(&search->said);
    buffer_free(&search->record);
    free(search->recent);
    search->recent = NULL;
}
