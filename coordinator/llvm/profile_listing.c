#include "coordinator/llvm/profile_listing.h"

#include <inttypes.h>

void listing_add_totals(const struct count_summary *summary, struct buffer *out)
{
    buffer_printf(out, "Total functions: %" PRIu64 "\n", summary->functions);
    buffer_printf(out, "Maximum function count: %" PRIu64 "\n", summary->largest_entry);
    buffer_printf(out, "Maximum internal block count: %" PRIu64 "\n", summary->largest_inner);
    buffer_printf(out, "Total number of blocks: %" PRIu64 "\n", summary->counts);
    buffer_printf(out, "Total count: %" PRIu64 "\n", summary->sum);
}

void listing_add_cutoffs(const struct count_summary *summary, struct buffer *out)
{
    buffer_add_text(out, "Detailed summary:\n");
    for (size_t i = 0; i < (summary->asked ? summary->asked_count : SUMMARY_CUTOFFS); i++) {
        const struct count_cutoff *cutoff =
            summary->asked ? &summary->asked[i] : &summary->cutoffs[i];
        buffer_printf(out,
                      "%" PRIu64 " blocks (%.2f%%) with count >= %" PRIu64
                      " account for %g%% of the total counts.\n",
                      cutoff->counts, listing_percent(cutoff->counts, summary->counts),
                      cutoff->smallest, listing_percent(cutoff->share, SUMMARY_SCALE));
    }
}

void listing_pad(struct buffer *out, size_t column)
{
    size_t used = 0;
    while (used < out->size && out->data[out->size - used - 1] != '\n')
        used++;
    buffer_add_repeated(out, ' ', used < column ? column - used : 1);
}
