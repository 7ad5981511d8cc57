#include "coordinator/report/report.h"

extern const struct view finding_view, remark_view, profile_view, compile_view, function_view,
    location_view, probe_view, baseline_view;

// In the order of the reports.
static const struct view *const views[] = {
    &finding_view,  &remark_view,   &profile_view, &compile_view,
    &function_view, &location_view, &probe_view,   &baseline_view,
};

const struct view *view_at(size_t index)
{
    return index < COUNT_OF(views) ? views[index] : NULL;
}
