// The commits between two builds that touched the code behind each cause.
#include "coordinator/analysis/diff/comparison.h"

#include "coordinator/sources/function_lines.h"
#include "proto/base/sort.h"

// Each costs a run of git. Losses go first.
enum { MOST_FUNCTIONS_TRACED = 300 };

enum { MOST_CALLEES_BLAMED = 20 };

// A place in a file that has changed since the old build.
struct edited {
    struct bytes path;
    uint32_t line;
};

struct calls {
    size_t count;
    ARRAY(struct edited) callees; // of the first few
};

struct tracing {
    struct comparison *comparison;
    struct interner files;
    ARRAY(bool) are_edited; // by id in `files`
    // The calls that are inlined in one build alone, by id in `callers`.
    struct id_map callers;
    ARRAY(struct calls) calls;
    struct id_map places;
    ARRAY(struct commit_list) found; // by id in `places`
    struct commit_list commits;      // of the cause in hand
};

// The commit to start from. A file that is taken from an earlier night has that night's.
static struct bytes old_commit_of(const struct checkout *before, struct bytes path)
{
    struct git_file file;
    return checkout_git_file(before, path, &file) ? file.commit : checkout_commit(before);
}

static bool is_unchanged(const struct build *builds, struct bytes path)
{
    const struct fact *before = provenance_sole(builds[OLD].checkout.provenance, FACT_SOURCE, path);
    const struct fact *now = provenance_sole(builds[NEW].checkout.provenance, FACT_SOURCE, path);
    return before && now && before->number == now->number;
}

// The path as it is kept, or else empty.
static struct bytes if_edited(struct tracing *work, struct bytes path)
{
    const struct build *builds = work->comparison->builds;
    uint32_t id = interner_add(&work->files, path);
    if (id == work->are_edited.count) {
        struct git_file file;
        struct bytes since = old_commit_of(&builds[OLD].checkout, path);
        array_push(&work->are_edited,
                   since.size && checkout_git_file(&builds[NEW].checkout, path, &file) &&
                       !bytes_equal(since, file.commit) && !is_unchanged(builds, path));
    }
    return work->are_edited.items[id] ? interner_get(&work->files, id) : BYTES("");
}

static struct commit_list trace(struct tracing *work, struct bytes path, uint32_t line,
                                bool is_start)
{
    const struct build *builds = work->comparison->builds;
    const struct checkout *now = &builds[NEW].checkout;
    struct commit_list commits = {0};
    struct git_file file;
    struct bytes since = old_commit_of(&builds[OLD].checkout, path);
    checkout_git_file(now, path, &file);
    // The build may have had edits that were not committed.
    struct buffer built = {0}, committed = {0};
    checkout_read(now, path, &built);
    struct line_range range = function_lines(buffer_bytes(&built), line, is_start);
    if (range.first && git_read(now->repository, file, &committed))
        range = line_range_in_version(range, buffer_bytes(&built), buffer_bytes(&committed));
    if (range.first && committed.size)
        git_log_lines(now->repository, since, file, range.first, range.last, &commits,
                      &work->comparison->arena);
    buffer_free(&built);
    buffer_free(&committed);
    return commits;
}

static void add_commits(struct tracing *work, struct bytes path, uint32_t line, bool is_start)
{
    if (!line || !(path = if_edited(work, path)).size)
        return;
    uint64_t place = hash_mix(hash_bytes(path), sort_pair(line, is_start));
    uint32_t id;
    if (!id_map_find(&work->places, place, &id)) {
        if (work->found.count == MOST_FUNCTIONS_TRACED)
            return;
        id = id_map_add(&work->places, place);
        array_push(&work->found, trace(work, path, line, is_start));
    }
    const struct commit_list *found = &work->found.items[id];
    for (size_t i = 0; i < found->count; i++) {
        size_t at = 0;
        while (at < work->commits.count &&
               !bytes_equal(work->commits.items[at].id, found->items[i].id))
            at++;
        if (at == work->commits.count)
            array_push(&work->commits, found->items[i]);
    }
}

static void list_call(struct tracing *work, const struct change *change)
{
    uint32_t id = id_map_add(&work->callers, change->key.function);
    if (id == work->calls.count)
        array_push(&work->calls, (struct calls){0});
    struct change_home callee = change->sides[NEW].callee_home;
    struct edited place = {if_edited(work, callee.file), callee.line};
    if (work->calls.items[id].count++ < MOST_CALLEES_BLAMED && place.path.size)
        array_push(&work->calls.items[id].callees, place);
}

static void list_calls(struct tracing *work, const struct change_list *list)
{
    for (struct cause_walk walk = causes_of(list, SIZE_MAX); causes_next(&walk);)
        for (const struct change *change; (change = changes_next(&walk)) && change->callee.size;)
            list_call(work, change);
}

// A call that is no longer inlined keeps the loop around it scalar, and clobbers its loads.
static void trace_callees(struct tracing *work, const struct change *change)
{
    uint32_t id;
    if (change->callee.size || !id_map_find(&work->callers, change->key.function, &id))
        return;
    const struct calls *calls = &work->calls.items[id];
    for (size_t i = 0; i < calls->callees.count; i++)
        add_commits(work, calls->callees.items[i].path, calls->callees.items[i].line, true);
}

static void trace_change(struct tracing *work, const struct change *change)
{
    const struct remark_diff *diff = &work->comparison->remarks;
    const struct change_side *now = &change->sides[NEW];
    add_commits(work, now->callee_home.file, now->callee_home.line, true);
    trace_callees(work, change);
    // The function that holds the line may be one that was inlined.
    uint32_t path, start = interner_find(&diff->roster.sides[NEW].paths, now->file, &path)
                               ? pairing_last_start(&diff->partners.pairing, NEW, path, now->line)
                               : 0;
    add_commits(work, now->file, start ? start : now->line, start);
    add_commits(work, now->home.file, now->home.line, true);
}

static void trace_list(struct tracing *work, struct change_list *list)
{
    for (struct cause_walk walk = causes_of(list, SIZE_MAX); causes_next(&walk);) {
        for (const struct change *change; (change = changes_next(&walk));)
            trace_change(work, change);
        if (!work->commits.count)
            continue;
        while (list->commits.count < walk.cause.rank)
            array_push(&list->commits, (struct commit_list){0});
        array_push(&list->commits, work->commits);
        work->commits = (struct commit_list){0};
    }
}

void comparison_find_commits(struct comparison *comparison)
{
    if (!comparison->builds[NEW].checkout.repository)
        return;
    struct tracing work = {.comparison = comparison};
    list_calls(&work, &comparison->remarks.lists[CHANGE_LOST]);
    list_calls(&work, &comparison->remarks.lists[CHANGE_GAINED]);
    for (enum change_kind kind = CHANGE_LOST; kind < CHANGE_KIND_COUNT; kind++)
        trace_list(&work, &comparison->remarks.lists[kind]);
    for (size_t i = 0; i < work.found.count; i++)
        array_free(&work.found.items[i]);
    array_free(&work.found);
    id_map_free(&work.places);
    for (size_t i = 0; i < work.calls.count; i++)
        array_free(&work.calls.items[i].callees);
    array_free(&work.calls);
    id_map_free(&work.callers);
    interner_free(&work.files);
    array_free(&work.are_edited);
}
