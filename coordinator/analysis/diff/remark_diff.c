#include "coordinator/analysis/diff/remark_diff.h"

#include "proto/base/number.h"

void remark_diff_build(struct remark_diff *diff, const struct build builds[SIDE_COUNT],
                       unsigned threads)
{
    *diff = (struct remark_diff){.shares = shares_open(builds, threads),
                                 .partners.roster = &diff->roster,
                                 .depot = builds[NEW].plan ? builds[NEW].plan->farm->depot : NULL};
    roster_take(&diff->roster, diff->shares);
    const struct roster_side *sides = diff->roster.sides;
    diff->compared = sides[OLD].uses && sides[NEW].uses;
    diff->hottest = number_max(sides[OLD].hottest, sides[NEW].hottest);
    diff->has_hotness = diff->hottest > 0;
    // A damaged side may lack any remark, so nothing is read from its silence.
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        diff->partners.pairing.damaged[side] =
            problem_table_damaged(builds[side].dataset->tables[TABLE_PROBLEMS]) > 0;
    partners_find(&diff->partners, diff->shares);
    if (diff->roster.has_giants)
        shares_tell(diff->shares, ASK_WINDOWS, &diff->partners.pairing);
    diff->found = shares_ask_of_pairing(diff->shares, ASK_CHANGES, &diff->partners.pairing);
}

void remark_diff_free(struct remark_diff *diff)
{
    for (enum change_kind kind = CHANGE_LOST; kind < CHANGE_KIND_COUNT; kind++)
        change_list_free(&diff->lists[kind]);
    array_free(&diff->found.all);
    partners_free(&diff->partners);
    roster_free(&diff->roster);
    shares_close(diff->shares);
}

void remark_diff_each(const struct remark_diff *diff, enum change_kind kind, change_visitor *visit,
                      void *context)
{
    struct parcels own = {0};
    for (size_t i = 0; i < diff->found.all.count; i++)
        if (diff->found.all.items[i].key == kind)
            array_push(&own.all, diff->found.all.items[i]);
    for (struct answers found = shares_answers(diff->shares, &own, PORT_CHANGES);
         answers_next(&found);) {
        while (cursor_left(&found.c)) {
            struct change change = change_decode(&found.c);
            if (cursor_ok(&found.c))
                visit(context, &change);
        }
    }
    array_free(&own.all);
}

// A share knows only the homes that its own remarks give. The roster has the others.
struct ranking {
    struct id_map sought[SIDE_COUNT];
    struct change_home *homes[SIDE_COUNT]; // by id in `sought`
    struct interner files;

    struct change_list *list;
    change_visitor *mark; // or NULL
    void *context;
};

static void seek_homes(void *context, struct change *change)
{
    struct ranking *work = context;
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        const struct change_side *own = &change->sides[side];
        if (!own->home.line)
            id_map_add(&work->sought[side], own->home.key);
        if (!own->callee_home.line)
            id_map_add(&work->sought[side], own->callee_home.key);
    }
}

static void find_homes(void *context, const struct roster_function *function)
{
    struct ranking *work = context;
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        const struct roster_facts *facts = &function->sides[side];
        uint32_t id;
        if (facts->home_line && id_map_find(&work->sought[side], function->key, &id))
            work->homes[side][id] = (struct change_home){
                function->key, interner_get(&work->files, interner_add(&work->files, facts->home)),
                facts->home_line};
    }
}

static void fill_home(const struct ranking *work, enum side side, struct change_home *home)
{
    uint32_t id;
    if (!home->line && id_map_find(&work->sought[side], home->key, &id) &&
        work->homes[side][id].line)
        *home = work->homes[side][id];
}

static void list_change(void *context, struct change *change)
{
    struct ranking *work = context;
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        fill_home(work, side, &change->sides[side].home);
        fill_home(work, side, &change->sides[side].callee_home);
    }
    if (work->mark)
        work->mark(work->context, change);
    change_list_add(work->list, change);
}

void remark_diff_rank(struct remark_diff *diff, change_visitor *mark, void *context)
{
    struct ranking work = {.context = context};
    for (enum change_kind kind = CHANGE_LOST; kind < CHANGE_KIND_COUNT; kind++)
        remark_diff_each(diff, kind, seek_homes, &work);
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        work.homes[side] = memory_zeroed(work.sought[side].keys.count, sizeof *work.homes[side]);
    if (work.sought[OLD].keys.count || work.sought[NEW].keys.count)
        roster_each_function(&diff->roster, find_homes, &work);
    for (enum change_kind kind = CHANGE_LOST; kind < CHANGE_KIND_COUNT; kind++) {
        work.list = &diff->lists[kind];
        work.mark = kind == CHANGE_LOST ? mark : NULL;
        change_list_init(work.list, diff->depot);
        remark_diff_each(diff, kind, list_change, &work);
        change_list_rank(work.list, kind);
    }
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        id_map_free(&work.sought[side]);
        free(work.homes[side]);
    }
    interner_free(&work.files);
}
