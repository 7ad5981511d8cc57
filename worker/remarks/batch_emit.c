#include "worker/remarks/batch_emit.h"

#include "proto/model/remarks/remark_digest.h"

void batch_emit(struct job *job, const struct remark_batch *batch)
{
    struct remark_segment segment = remark_batch_segment(batch);
    if (!segment.rows.count)
        return;
    bool as_digests = job->input->options & REMARKS_AS_DIGESTS;
    struct buffer encoded = {0};
    (as_digests ? remark_digests_encode : remark_segment_encode)(&segment, &encoded);
    job_emit(job, as_digests ? TABLE_DIGESTS : TABLE_REMARKS, buffer_bytes(&encoded));
    buffer_free(&encoded);
}
