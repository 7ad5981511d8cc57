#include "proto/model/remarks/remark_table.h"

#include "proto/model/remarks/remark_extract.h"
#include "proto/model/remarks/remark_merge.h"

static void *create(void)
{
    struct remark_table *table = memory_zeroed(1, sizeof *table);
    table->merge = remark_merge_new();
    return table;
}

static void destroy(void *self)
{
    struct remark_table *table = self;
    remark_merge_free(table->merge);
    interner_free(&table->strings);
    array_free(&table->topics);
    array_free(&table->arguments);
    array_free(&table->messages);
    array_free(&table->rows);
    array_free(&table->sources);
    for (size_t i = 0; i < table->message_storage.count; i++)
        free(table->message_storage.items[i]);
    array_free(&table->message_storage);
    free(table);
}

static bool merge(void *self, struct bytes segment, const struct origin *origin, struct error *err)
{
    return remark_merge_segment(self, segment, origin, err);
}

static void finish(void *self, unsigned threads)
{
    remark_merge_finish(self, threads);
}

const struct remark_argument *remark_find_argument(const struct remark_table *table,
                                                   const struct remark *remark, uint32_t key)
{
    struct remark_message message = table->messages.items[remark->message];
    for (size_t i = 0; i < message.count; i++)
        if (table->arguments.items[message.arguments[i]].key == key)
            return &table->arguments.items[message.arguments[i]];
    return NULL;
}

const struct table_type remark_table_type = {
    .name = "remarks",
    .version = 1,
    .create = create,
    .destroy = destroy,
    .merge = merge,
    .concurrent = true,
    .finish = finish,
    .segment_count = remark_extract_count,
    .encode = remark_extract_encode,
};
