#pragma once

#include "proto/model/remarks/remark_batch.h"
#include "worker/job.h"

// Sends the batch's rows, if it has any: whole, or as digests if the input's options ask for those.
void batch_emit(struct job *job, const struct remark_batch *batch);
