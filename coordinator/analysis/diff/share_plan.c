#include "coordinator/analysis/diff/share_plan.h"

#include "coordinator/analysis/diff/deal.h"
#include "coordinator/merge/partition.h"
#include "coordinator/merge/shards.h"
#include "coordinator/names/same_function.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"
#include "proto/model/remarks/remark_table.h"

// For each byte of one build's segments, a comparison of two holds up to this many. A history holds
// twice as much.
enum { MEMORY_PER_BYTE = 16 };

// As many bytes of a segment take the memory of one function that is only called, less its name.
enum { CALLEE_WEIGHT = 24 };

// Smaller shares fit the processor's caches better, and larger ones repeat fewer names.
#define USUAL_SHARE (8 * MIB)
#define SMALL_BUILD (32 * MIB)

// Of the memory, for each such table of each build.
enum { PARTS_FOR_TABLES = 32 };

void share_plan_begin_tables(const struct share_plan *plan, struct table_set *merged)
{
    if (!plan)
        return;
    const struct reduce_farm *farm = plan->farm;
    farm->fence(farm);
    for (enum table_id id = 0; id < TABLE_COUNT; id++) {
        merged->spills[id].depot = BOUNDED_TABLES & TABLE_BIT(id) ? farm->depot : NULL;
        merged->spills[id].limit = farm->memory / PARTS_FOR_TABLES / farm->grain;
    }
}

void share_plan_end_tables(const struct share_plan *plan, struct table_set *merged,
                           unsigned threads)
{
    if (!plan)
        return;
    // Crates were told apart when the build was whole.
    ((struct remark_table *)merged->tables[TABLE_REMARKS])->rooted = true;
    shards_merge(merged, plan->farm, threads);
}

// In bytes of C++. Terse remarks have a fifth as many, but a partition has as many rows.
static uint64_t weight_of(const struct parcel *segment)
{
    const uint64_t size = parcel_content_size(segment), usual = PARTITION_USUAL_ROWS * 50;
    return number_max(size, number_min(5 * size, usual));
}

// A segment's functions follow its label closely, if not in Rust. There the labels are still a fair
// sample of the stable names.
struct landmark {
    struct bytes name;
    size_t build;
    uint64_t size;
};

static int compare_landmarks(const void *left, const void *right, void *context)
{
    (void)context;
    const struct landmark *a = left, *b = right;
    int order = bytes_compare(a->name, b->name);
    return order ? order : number_compare(a->build, b->build);
}

// A share ends before any one build would have more than `limit` in it.
static size_t cut(const struct landmark *marks, size_t count, size_t builds, uint64_t limit,
                  struct buffer *starts)
{
    uint64_t *sizes = memory_zeroed(builds, sizeof *sizes);
    size_t shares = 1;
    for (size_t first = 0, end = 0; first < count; first = end) {
        bool full = false;
        for (; end < count && bytes_equal(marks[end].name, marks[first].name); end++)
            full |= sizes[marks[end].build] && sizes[marks[end].build] + marks[end].size > limit;
        if (full && shares < MOST_SHARES) {
            buffer_add_sized(starts, marks[first].name);
            memset(sizes, 0, builds * sizeof *sizes);
            shares++;
        }
        for (size_t i = first; i < end; i++)
            sizes[marks[i].build] += marks[i].size;
    }
    free(sizes);
    return shares;
}

// A share also lists the functions that are only called, wherever from.
static void sample_callees(const struct abridged *build, struct interner *names)
{
    struct buffer content = {0}, stable = {0};
    for (size_t i = 0; i < build->callees.all.count; i++) {
        struct bytes sample =
            build->depot->load(build->depot, &build->callees.all.items[i], &content);
        for (struct cursor c = cursor_over(sample, build->depot->err); cursor_left(&c);
             stable.size = 0) {
            stable_name_add(&stable, cursor_sized(&c));
            interner_add(names, buffer_bytes(&stable));
        }
    }
    buffer_free(&content);
    buffer_free(&stable);
}

struct share_plan share_plan_for(const struct abridged *builds, size_t count,
                                 const struct reduce_farm *farm, bool elsewhere)
{
    struct share_plan plan = {.farm = farm};
    uint64_t largest = 0, room = farm->memory / MEMORY_PER_BYTE / 2 / farm->grain;
    for (size_t build = 0; build < count; build++) {
        uint64_t weight = 0;
        for (size_t i = 0; i < builds[build].remarks.all.count; i++)
            weight += weight_of(&builds[build].remarks.all.items[i]);
        largest = number_max(largest, weight);
    }
    if (largest <= (elsewhere ? number_min(room / 2, SMALL_BUILD / farm->grain) : room / 2))
        return plan;

    ARRAY(struct landmark) marks = {0};
    struct arena arena = {0};
    struct buffer text = {0};
    struct interner callees = {0};
    for (size_t build = 0; build < count; build++) {
        sample_callees(&builds[build], &callees);
        for (size_t i = 0; i < builds[build].remarks.all.count; i++, text.size = 0) {
            stable_name_add(&text, builds[build].labels.items[i]);
            array_push(&marks, (struct landmark){arena_copy(&arena, buffer_bytes(&text)), build,
                                                 weight_of(&builds[build].remarks.all.items[i])});
        }
    }
    // They count as one more build.
    for (uint32_t id = 0; id < interner_count(&callees); id++) {
        struct bytes name = interner_get(&callees, id);
        array_push(&marks,
                   (struct landmark){
                       name, count, callee_spacing(farm->grain) * (CALLEE_WEIGHT + name.size / 4)});
    }
    sort_items(marks.items, marks.count, sizeof *marks.items, compare_landmarks, NULL);
    uint64_t limit = number_min(number_min(room, USUAL_SHARE / farm->grain),
                                largest / (farm->workers * REDUCE_TASKS_PER_WORKER));
    struct buffer starts = {0};
    plan.count = cut(marks.items, marks.count, count + 1, number_round_down(limit), &starts);
    plan.starts = farm->depot->store(farm->depot, PORT_BRIEF, 0, buffer_bytes(&starts));
    buffer_free(&starts);
    buffer_free(&text);
    interner_free(&callees);
    arena_free(&arena);
    array_free(&marks);
    return plan;
}
