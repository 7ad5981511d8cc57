// The commits between two builds that touched the code behind each cause.
#include "coordinator/analysis/diff/comparison.h"

#include "coordinator/sources/function_lines.h"
#include "proto/base/sort.h"

// Each costs a run of git. Losses go first.
enum { MOST_FUNCTIONS_TRACED = 300 };

enum { MOST_CALLEES_BLAMED = 20 };

struct calls {
    ARRAY(const struct change_side *) all;
};

struct tracing {
    struct comparison *comparison;
    // The calls that are inlined in one build alone, by id in `callers`.
    struct id_map callers;
    ARRAY(struct calls) calls;
    struct id_map places;
    ARRAY(struct commit_list) found; // by id in `places`
    size_t traced;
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

static struct commit_list trace(struct tracing *work, struct bytes path, uint32_t line,
                                bool is_start)
{
    const struct build *builds = work->comparison->builds;
    const struct checkout *now = &builds[NEW].checkout;
    struct commit_list commits = {0};
    struct git_file file;
    struct bytes since = old_commit_of(&builds[OLD].checkout, path);
    if (!since.size || !checkout_git_file(now, path, &file) || bytes_equal(since, file.commit) ||
        is_unchanged(builds, path) || work->traced++ >= MOST_FUNCTIONS_TRACED)
        return commits;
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

static void add_commits(struct tracing *work, struct change_cause *cause, struct bytes path,
                        uint32_t line, bool is_start)
{
    if (!line)
        return;
    uint32_t id = id_map_add(&work->places, hash_mix(hash_bytes(path), sort_pair(line, is_start)));
    if (id == work->found.count)
        array_push(&work->found, trace(work, path, line, is_start));
    const struct commit_list *found = &work->found.items[id];
    for (size_t i = 0; i < found->count; i++) {
        size_t at = 0;
        while (at < cause->commits.count &&
               !bytes_equal(cause->commits.items[at].id, found->items[i].id))
            at++;
        if (at == cause->commits.count)
            array_push(&cause->commits, found->items[i]);
    }
}

static void list_calls(struct tracing *work, const struct change_list *list)
{
    for (size_t i = 0; i < list->changes.count; i++) {
        const struct change *change = &list->changes.items[i];
        if (!change->callee.size)
            continue;
        uint32_t id = id_map_add(&work->callers, change->key.function);
        if (id == work->calls.count)
            array_push(&work->calls, (struct calls){0});
        array_push(&work->calls.items[id].all, &change->sides[NEW]);
    }
}

// A call that is no longer inlined keeps the loop around it scalar, and clobbers its loads.
static void trace_callees(struct tracing *work, struct change_cause *cause,
                          const struct change *change)
{
    uint32_t id;
    if (change->callee.size || !id_map_find(&work->callers, change->key.function, &id))
        return;
    const struct calls *calls = &work->calls.items[id];
    for (size_t i = 0; i < calls->all.count && i < MOST_CALLEES_BLAMED; i++)
        add_commits(work, cause, calls->all.items[i]->callee_file, calls->all.items[i]->callee_line,
                    true);
}

static void trace_cause(struct tracing *work, struct change_cause *cause)
{
    for (size_t i = 0; i < cause->count; i++) {
        const struct change_side *now = &cause->changes[i].sides[NEW];
        add_commits(work, cause, now->callee_file, now->callee_line, true);
        trace_callees(work, cause, &cause->changes[i]);
        add_commits(work, cause, now->file, now->holder_line ? now->holder_line : now->line,
                    now->holder_line);
        add_commits(work, cause, now->function_file, now->function_line, true);
    }
}

void comparison_find_commits(struct comparison *comparison)
{
    struct tracing work = {.comparison = comparison};
    list_calls(&work, &comparison->remarks.lists[CHANGE_LOST]);
    list_calls(&work, &comparison->remarks.lists[CHANGE_GAINED]);
    for (enum change_kind kind = CHANGE_LOST;
         kind < CHANGE_KIND_COUNT && comparison->builds[NEW].checkout.repository; kind++)
        for (size_t i = 0; i < comparison->remarks.lists[kind].causes.count; i++)
            trace_cause(&work, &comparison->remarks.lists[kind].causes.items[i]);
    for (size_t i = 0; i < work.found.count; i++)
        array_free(&work.found.items[i]);
    array_free(&work.found);
    id_map_free(&work.places);
    for (size_t i = 0; i < work.calls.count; i++)
        array_free(&work.calls.items[i].all);
    array_free(&work.calls);
    id_map_free(&work.callers);
}
