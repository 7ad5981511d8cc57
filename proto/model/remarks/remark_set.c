#include "proto/model/remarks/remark_set.h"

static bool same_key(const struct remark *a, const struct remark *b)
{
    return a->message == b->message && a->function == b->function && a->topic == b->topic &&
           a->place.file == b->place.file && a->place.line == b->place.line &&
           a->place.column == b->place.column;
}

void remark_set_add(struct remark_set *set, const struct remark *remark, uint64_t hash)
{
    struct hash_probe probe = hash_index_probe(&set->index, hash);
    for (uint32_t id; hash_index_next(&set->index, &probe, &id);) {
        struct remark *row = &set->rows.items[id];
        if (same_key(row, remark)) {
            remark_add_repeat(row, remark);
            return;
        }
    }
    hash_index_insert(&set->index, probe, (uint32_t)set->rows.count);
    array_push(&set->rows, *remark);
}

void remark_set_free(struct remark_set *set)
{
    array_free(&set->rows);
    hash_index_free(&set->index);
}
