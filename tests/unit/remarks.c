#include "tests/unit/remarks.h"

#include "proto/model/remarks/remark_batch.h"
#include "tests/unit/unit.h"

static uint32_t string(struct remark_batch *batch, const char *text)
{
    return remark_batch_string(batch, bytes_of(text));
}

static void add_remark(struct remark_batch *batch, const struct test_remark *given)
{
    const char *slash = strchr(given->topic, '/');
    struct remark_topic topic = {given->kind, REMARK_PLAIN,
                                 remark_batch_string(batch, bytes_between(given->topic, slash)),
                                 string(batch, slash + 1)};
    struct remark_argument argument = {string(batch, given->callee ? "Callee" : "String"),
                                       string(batch, given->callee ? given->callee : ""),
                                       REMARK_NOWHERE};
    uint32_t argument_id = remark_batch_argument(batch, argument);
    struct remark row = {
        .topic = remark_batch_topic(batch, topic),
        .function = string(batch, given->function),
        .message = remark_batch_message(batch, (struct remark_message){&argument_id, 1}),
        .place = {string(batch, given->file ? given->file : "a.c"), given->line, given->column},
        .hotness = given->hotness,
        .count = 1,
        .hotness_source = given->hotness ? HOTNESS_RECORDED : HOTNESS_NONE,
    };
    remark_batch_add(batch, &row);
}

void test_build_init(struct test_build *build, const struct test_remark *remarks)
{
    struct remark_batch batch = {0};
    struct buffer segment = {0};
    for (; remarks->topic; remarks++)
        add_remark(&batch, remarks);
    struct remark_segment added = remark_batch_segment(&batch);
    remark_segment_encode(&added, &segment);
    struct input input = {.path = "a.opt.yaml", .parts = 1, .weight = 1};
    table_set_init(&build->merged);
    assert_true(table_set_merge(&build->merged, TABLE_REMARKS, buffer_bytes(&segment),
                                &(struct origin){&input, .input_count = 1}, &(struct error){0}));
    table_set_finish(&build->merged, 1);
    enrich(&build->enriched, &build->merged.dataset, 1);
    build->remarks = build->enriched.dataset.tables[TABLE_REMARKS];
    remark_batch_free(&batch);
    buffer_free(&segment);
}

void test_build_free(struct test_build *build)
{
    enriched_free(&build->enriched);
    table_set_free(&build->merged);
}
