// Snapshots, and the parts of one that only a search decodes.
#include "coordinator/analysis/enrich/enrich.h"
#include "coordinator/analysis/remarks/snapshot_search.h"
#include "coordinator/merge/partition_guide.h"
#include "coordinator/merge/snapshot_format.h"
#include "coordinator/merge/snapshot_writer.h"
#include "proto/wire/claim.h"
#include "tests/fuzz/targets.h"

#include <unistd.h>

static void append(void *out, struct bytes more)
{
    buffer_add(out, more);
}

void fuzz_write_snapshot(const struct dataset *dataset, struct buffer *snapshot,
                         struct buffer *partition)
{
    struct enriched enriched;
    enrich(&enriched, dataset, 1);
    struct blocks blocks;
    blocks_of_table(&blocks, dataset->tables[TABLE_REMARKS], 1);
    enriched.dataset.blocks = &blocks;
    struct snapshot_writer *writer =
        snapshot_writer_new(&enriched.dataset, (struct snapshot_sink){append, snapshot});
    for (size_t job = snapshot_writer_job_count(writer); job--;)
        snapshot_writer_run(writer, job);
    snapshot_writer_finish(writer);

    struct partition_plan plan;
    partition_plan_build(&plan, &enriched.remarks, &blocks);
    if (partition && partition_plan_count(&plan)) {
        struct partition_rows rows = partition_plan_rows(&plan, 0);
        struct buffer segment = {0}, joins = {0};
        partition_encode(&rows, &segment, &joins);
        buffer_add_sized(partition, buffer_bytes(&segment));
        buffer_add_sized(partition, buffer_bytes(&joins));
        guide_entry_encode(&rows, partition);
        buffer_free(&segment);
        buffer_free(&joins);
    }
    partition_plan_free(&plan);
    blocks_free(&blocks);
    enriched_free(&enriched);
}

static struct remark_filter *new_filter(void)
{
    static const char *words[] = {"main|e"};
    const struct text_list patterns = {words, 1};
    return remark_filter_new(&(struct filter_settings){.include = {[FIELD_FUNCTION] = patterns,
                                                                   [FIELD_PATH] = patterns,
                                                                   [FIELD_TEXT] = patterns}},
                             &(struct error){0});
}

bool fuzz_read_snapshot(struct bytes content, struct table_set *merged, bool search)
{
    struct memory_file file = memory_file_of(content);
    struct input input = {.path = file.path, .kind = INPUT_SNAPSHOT, .parts = 1, .weight = 1};
    struct snapshot snapshot;
    struct remark_filter *filter = new_filter();
    table_set_init(merged);
    bool whole = snapshot_open(&snapshot, &input, &(struct error){0});
    if (whole && search && snapshot.indexed)
        snapshot_search(&snapshot, filter, merged, 1);
    else if (whole)
        snapshot_merge_all(&snapshot, merged, 1);
    for (size_t i = 0; i < snapshot.parts.count; i++)
        whole &= !snapshot.parts.items[i].damage;
    whole = snapshot_report_damage(&snapshot, merged) && whole && snapshot.indexed;
    table_set_finish(merged, 1);
    remark_filter_free(filter);
    snapshot_close(&snapshot);
    close(file.fd);
    return whole;
}

static void put_checksum(struct buffer *snapshot, size_t offset, struct bytes summed)
{
    struct buffer at = {snapshot->data, offset, snapshot->capacity};
    buffer_add_little_endian(&at, hash_bytes(summed), SNAPSHOT_NUMBER_SIZE);
}

// The checksums are made right, so that what they guard is reached.
static void mend_checksums(struct buffer *snapshot)
{
    struct cursor c = cursor_over(buffer_bytes(snapshot), &(struct error){0});
    cursor_bytes(&c, SNAPSHOT_MAGIC.size);
    if (cursor_uint(&c, SNAPSHOT_VERSION_SIZE) == 1) {
        size_t end = snapshot->size - SNAPSHOT_NUMBER_SIZE;
        put_checksum(snapshot, end, (struct bytes){snapshot->data, end});
        return;
    }
    while (cursor_ok(&c)) {
        uint64_t size = cursor_uint(&c, SNAPSHOT_NUMBER_SIZE);
        size_t offset = c.pos;
        cursor_uint(&c, SNAPSHOT_NUMBER_SIZE);
        struct bytes body = cursor_bytes(&c, size);
        if (cursor_ok(&c))
            put_checksum(snapshot, offset, body);
    }
}

void fuzz_snapshot(const struct fuzz_case *given)
{
    struct buffer snapshot = {0};
    buffer_add(&snapshot, given->data);
    buffer_reserve(&snapshot, 2 * (size_t)SNAPSHOT_NUMBER_SIZE);
    mend_checksums(&snapshot);
    for (int search = 0; search < 2; search++) {
        struct table_set merged;
        fuzz_read_snapshot(buffer_bytes(&snapshot), &merged, search);
        table_set_free(&merged);
    }
    buffer_free(&snapshot);
}

// A segment, its joins and its entry in a guide, without compression and checksums.
void fuzz_partition(const struct fuzz_case *given)
{
    struct cursor c = cursor_over(given->data, &(struct error){0});
    struct bytes segment = cursor_sized(&c), joins = cursor_sized(&c);
    struct guide guide = {0};
    struct buffer part = {0};
    guide_add(&guide, &c);
    for (size_t i = 0; i < guide_part_count(&guide); i++)
        guide_encode_part(&guide, i, &part);
    buffer_free(&part);
    guide_free(&guide);

    struct partition partition = {0};
    if (partition_decode(&partition, segment, joins, &(struct error){0})) {
        struct remark_filter *filter = new_filter();
        struct remark_names names;
        remark_names_init(&names, &partition.table);
        remark_names_keep(&names, 1);
        struct remark_selection wanted = remark_filter_select(filter, &names);
        struct buffer extract = {0};
        struct remark_segment decoded = {0};
        partition_extract(&partition, wanted.rows, wanted.count, &extract);
        fuzz_require(remark_segment_decode(buffer_bytes(&extract), &decoded, &(struct error){0}),
                     "our own segment is refused\n");
        remark_segment_free(&decoded);
        buffer_free(&extract);
        free(wanted.rows);
        remark_names_free(&names);
        remark_filter_free(filter);
    }
    partition_free(&partition);
}
