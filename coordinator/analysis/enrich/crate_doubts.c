// A line is in the function that starts last above it in its own crate's file, and that function
// must be the remark's or have been inlined into it. If that holds for one crate, the line is that
// crate's. Otherwise it is nobody's.
#include "coordinator/analysis/enrich/crate_doubts.h"

#include "proto/base/sort.h"

struct settling {
    const struct crate_claims *claims;
    uint32_t host;
    uint32_t turn;   // counts the changes of host
    uint32_t *turns; // by function: the last in which the host's code was found to hold it
    ARRAY(uint32_t) pending;
};

void crate_doubt_encode(const struct crate_doubt *doubt, struct buffer *letter)
{
    buffer_add_little_endian(letter, doubt->subject, sizeof doubt->subject);
    buffer_add_little_endian(letter, doubt->function, sizeof doubt->function);
    buffer_add_sized(letter, doubt->file);
    buffer_add_uleb(letter, doubt->line);
    buffer_add_byte(letter, doubt->starts_there);
}

static struct crate_doubt decode_doubt(struct cursor *c)
{
    struct crate_doubt doubt = {.subject = cursor_uint(c, sizeof doubt.subject)};
    doubt.function = cursor_uint(c, sizeof doubt.function);
    doubt.file = cursor_sized(c);
    doubt.line = cursor_uleb32(c);
    doubt.starts_there = cursor_below(c, 2);
    return doubt;
}

static void take_host(struct settling *work, uint32_t host)
{
    if (work->turn && work->host == host)
        return;
    const uint64_t *pairs = work->claims->inlined.items;
    size_t count = work->claims->inlined.count;
    work->host = host;
    work->turns[host] = ++work->turn;
    array_push(&work->pending, host);
    while (work->pending.count) {
        uint32_t function = work->pending.items[--work->pending.count];
        for (size_t at = COUNT_BEFORE(count, i, pairs[i] >> 32 < function);
             at < count && pairs[at] >> 32 == function; at++) {
            uint32_t part = (uint32_t)pairs[at];
            if (work->turns[part] != work->turn)
                array_push(&work->pending, part);
            work->turns[part] = work->turn;
        }
    }
}

// Whether the claim's function at `above`, or a closure in it, is part of the host's code.
static bool is_in_host(const struct settling *work, const struct crate_claim *claim, size_t above)
{
    for (uint32_t start = 0; above && claim->definitions[above - 1].line >= start; above--) {
        const struct definition *definition = &claim->definitions[above - 1];
        if (work->turns[definition->function] == work->turn)
            return true;
        if (!definition->closure)
            start = definition->line;
    }
    return false;
}

// Line 0 stands for any.
static bool defines(const struct crate_claim *claim, uint32_t function, uint32_t line)
{
    const struct definition *all = claim->definitions;
    uint64_t sought = sort_pair(line, function);
    size_t at = COUNT_BEFORE(claim->count, i, sort_pair(all[i].line, all[i].function) < sought);
    while (!line && at < claim->count && all[at].function != function)
        at++;
    return at < claim->count && all[at].function == function && (!line || all[at].line == line);
}

static uint32_t agreed(uint32_t known, uint32_t root)
{
    return known == ROOT_UNDECIDED || known == root ? root : ROOT_UNKNOWN;
}

// Line 0 is code that the compiler made up, which counts as the host's own.
static uint32_t root_of_line(struct settling *work, uint32_t file, uint32_t line, uint32_t host)
{
    take_host(work, host);
    uint32_t of_host = ROOT_UNDECIDED, of_any = ROOT_UNDECIDED;
    size_t end;
    for (size_t c = crate_claims_on(work->claims, file, &end); c < end; c++) {
        const struct crate_claim *claim = &work->claims->rows.items[c];
        size_t above = COUNT_BEFORE(claim->count, i, claim->definitions[i].line <= line);
        bool holds = line ? is_in_host(work, claim, above) : defines(claim, host, 0);
        of_any = above ? agreed(of_any, claim->root) : of_any;
        of_host = holds ? agreed(of_host, claim->root) : of_host;
    }
    return of_host != ROOT_UNDECIDED ? of_host : of_any != ROOT_UNDECIDED ? of_any : ROOT_UNKNOWN;
}

static uint32_t root_of_definition(const struct crate_claims *claims, uint32_t file, uint32_t line,
                                   uint32_t function)
{
    size_t end;
    for (size_t c = crate_claims_on(claims, file, &end); c < end; c++)
        if (defines(&claims->rows.items[c], function, line))
            return claims->rows.items[c].root;
    return ROOT_UNKNOWN;
}

void crate_doubts_settle(struct crate_verdicts *verdicts, const struct crate_claims *claims,
                         const struct remark_table *table, struct letters doubts)
{
    uint32_t stranger = (uint32_t)claims->functions.keys.count; // any that the claims do not know
    struct settling work = {claims, .turns = memory_zeroed((size_t)stranger + 1, sizeof(uint32_t))};
    while (letters_next(&doubts)) {
        while (cursor_left(&doubts.c)) {
            struct crate_doubt doubt = decode_doubt(&doubts.c);
            uint32_t file, function;
            if (!interner_find(&table->strings, doubt.file, &file))
                continue;
            if (!id_map_find(&claims->functions, doubt.function, &function))
                function = stranger;
            uint32_t id = id_map_add(&verdicts->subjects, doubt.subject);
            if (id == verdicts->all.count)
                array_push(&verdicts->all, (struct crate_verdict){file, ROOT_UNDECIDED});
            uint32_t *root = &verdicts->all.items[id].root;
            *root = agreed(*root, doubt.starts_there
                                      ? root_of_definition(claims, file, doubt.line, function)
                                      : root_of_line(&work, file, doubt.line, function));
        }
    }
    free(work.turns);
    array_free(&work.pending);
}

void crate_verdicts_free(struct crate_verdicts *verdicts)
{
    id_map_free(&verdicts->subjects);
    array_free(&verdicts->all);
}
