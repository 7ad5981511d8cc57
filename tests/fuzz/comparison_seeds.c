// The tasks that compare two large builds, for parcel_seeds.c to record.
#include "coordinator/analysis/diff/idle_globs.h"
#include "coordinator/llvm/split_difference.h"
#include "proto/model/remarks/remark_extract.h"
#include "tests/fuzz/targets.h"

#include <unistd.h>

static void add_first_rows(const struct remark_table *table, size_t count, struct table_set *set)
{
    uint32_t *rows = memory_alloc(count, sizeof *rows);
    for (uint32_t i = 0; i < count; i++)
        rows[i] = i;
    struct buffer segment = {0};
    remark_extract_rows(table, rows, count, 0, &segment);
    table_set_init(set);
    table_set_add_segment(set, TABLE_REMARKS, buffer_bytes(&segment), 0);
    buffer_free(&segment);
    free(rows);
}

// The questions that a comparison alone does not come to.
static void ask_more(const struct remark_diff *diff)
{
    struct buffer brief = {0};
    glob_encode((struct scope){.callee = "*"}, &brief);
    free(shares_ask(diff->shares, ASK_GLOB, &brief).all.items);
    id_map_encode(&diff->partners.pairing.paths[OLD], &brief);
    free(shares_ask(diff->shares, ASK_PICK, &brief).all.items);
    buffer_add_uleb(&brief, false);
    pairing_encode(&diff->partners.pairing, false, &brief);
    for (enum side side = OLD; side < SIDE_COUNT; side++)
        id_map_encode(&diff->partners.pairing.paths[side], &brief);
    free(shares_ask(diff->shares, ASK_PATCH, &brief).all.items);
    shares_tell(diff->shares, ASK_MOVES, &diff->partners.pairing);
}

static void compare_shares(const struct abridged *abridged, const struct reduce_farm *farm)
{
    const struct share_plan plan = {farm, 1,
                                    farm->depot->store(farm->depot, PORT_BRIEF, 0, BYTES(""))};
    struct table_set rest[SIDE_COUNT];
    struct build builds[SIDE_COUNT];
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        table_set_init(&rest[side]);
        abridged_merge(&abridged[side], false, &rest[side], 1);
        table_set_finish(&rest[side], 1);
        builds[side] = (struct build){"build", &rest[side].dataset, .plan = &plan,
                                      .remarks = &abridged[side].remarks};
    }
    struct remark_diff diff;
    remark_diff_build(&diff, builds, 1);
    ask_more(&diff);
    remark_diff_free(&diff);
    table_set_free(&rest[OLD]);
    table_set_free(&rest[NEW]);
}

static void compare_snapshots(const struct dataset *const datasets[SIDE_COUNT],
                              const struct reduce_farm *farm)
{
    struct memory_file files[SIDE_COUNT];
    struct input inputs[SIDE_COUNT];
    struct snapshot snapshots[SIDE_COUNT];
    struct abridged builds[SIDE_COUNT];
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        struct buffer content = {0};
        fuzz_write_snapshot(datasets[side], &content, NULL);
        files[side] = memory_file_of(buffer_bytes(&content));
        buffer_free(&content);
        inputs[side] = (struct input){.path = files[side].path, .kind = INPUT_SNAPSHOT, .parts = 1};
        snapshot_open(&snapshots[side], &inputs[side], &(struct error){0});
        builds[side] = (struct abridged){.snapshot = &snapshots[side]};
    }
    abridge(builds, SIDE_COUNT, &(struct rule_list){0}, farm);
    compare_shares(builds, farm);
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        abridged_free(&builds[side]);
        snapshot_close(&snapshots[side]);
        close(files[side].fd);
    }
}

static void find_difference(const struct dataset *const datasets[SIDE_COUNT],
                            const struct reduce_farm *farm)
{
    struct table_set spilled[SIDE_COUNT];
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        table_set_init(&spilled[side]);
        spilled[side].spills[TABLE_REMARKS].depot = farm->depot;
        table_set_add_table(&spilled[side], TABLE_REMARKS, datasets[side]->tables[TABLE_REMARKS]);
    }
    struct split_difference difference;
    split_difference_find(&difference, (struct table_set *[]){&spilled[OLD], &spilled[NEW]}, farm,
                          1);
    pile_free(&difference.documents);
    table_set_free(&spilled[OLD]);
    table_set_free(&spilled[NEW]);
}

void fuzz_compare_with_half(const struct dataset *dataset, const struct reduce_farm *farm)
{
    const struct remark_table *remarks = dataset->tables[TABLE_REMARKS];
    struct table_set half;
    add_first_rows(remarks, remarks->rows.count / 2 + 1, &half);
    table_set_finish(&half, 1);
    const struct dataset *const datasets[SIDE_COUNT] = {&half.dataset, dataset};
    compare_snapshots(datasets, farm);
    find_difference(datasets, farm);
    table_set_free(&half);
}
