// The remark table while segments still arrive. Several threads merge at once: the large sets are
// striped by hash, not by file, because one header can hold a seventh of all remarks.
#pragma once

#include "proto/base/id_map.h"
#include "proto/model/remarks/remark_set.h"
#include "proto/model/remarks/remark_table.h"

#include <pthread.h>

// An id in a striped set is the index in the stripe times this, plus the stripe.
enum { REMARK_STRIPES = 16 };

struct remark_stripe {
    pthread_mutex_t lock;
    struct interner arguments, messages;
    struct remark_set remarks;
};

struct remark_merge {
    // About how much memory the table will take, once it is ordered and analysed.
    _Atomic uint64_t weight;

    pthread_mutex_t lock; // guards the table's strings, and all here but the stripes
    struct interner topics;
    struct id_map source_files;
    ARRAY(uint32_t) source_folders; // by id in source_files
    struct interner folders;
    struct remark_stripe stripes[REMARK_STRIPES];
};

struct remark_merge *remark_merge_new(void);
void remark_merge_free(struct remark_merge *merge);

bool remark_merge_segment(struct remark_table *table, struct bytes encoded,
                          const struct origin *origin, struct error *err);

// Moves everything into the table's own fields, in order (remark_order.c).
void remark_merge_finish(struct remark_table *table, unsigned threads);
