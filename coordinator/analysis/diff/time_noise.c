// Most files do not change overnight, so the build measures its own noise: the median of the files'
// ratios is how much the whole machine drifted, and their median deviation is the scatter.
// Short files scatter most by ratio and long ones by time, so a file must stand out in both.
#include "coordinator/analysis/diff/time_noise.h"

#include "proto/base/number.h"

#include <math.h>

enum {
    FEWEST_FILES = 5,       // to take a median of
    LEAST_FILE_US = 200000, // a scheduler's hiccup adds this much to any file
    DEVIATIONS = 6,
};

#define LEAST_FILE_FACTOR 1.5
#define LEAST_BUILD_FACTOR 1.3
#define DEVIATION_PER_MEDIAN 1.4826 // for normal scatter

static double log_ratio(const struct shift *file)
{
    return log(((double)file->values[NEW] + 1) / ((double)file->values[OLD] + 1));
}

// The microseconds that the drift does not explain.
static double excess(const struct shift *file, double drift)
{
    return (double)file->values[NEW] - (double)file->values[OLD] * exp(drift);
}

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static uint64_t distance(const uint64_t values[SIDE_COUNT])
{
    return number_max(values[OLD], values[NEW]) - number_min(values[OLD], values[NEW]);
}

uint64_t time_noise_remove(struct metric_change *times, const struct shift *files, size_t count)
{
    double drift = 0, scatter = 0, jitter = 0;
    if (count >= FEWEST_FILES) {
        double *ratios = memory_alloc(count, sizeof *ratios);
        for (size_t i = 0; i < count; i++)
            ratios[i] = log_ratio(&files[i]);
        drift = median(ratios, count);
        for (size_t i = 0; i < count; i++)
            ratios[i] = fabs(ratios[i] - drift);
        scatter = DEVIATION_PER_MEDIAN * median(ratios, count);
        for (size_t i = 0; i < count; i++)
            ratios[i] = fabs(excess(&files[i], drift));
        jitter = DEVIATION_PER_MEDIAN * median(ratios, count);
        free(ratios);
    }
    double margin = fmax(DEVIATIONS * scatter, log(LEAST_FILE_FACTOR));
    uint64_t measured[SIDE_COUNT] = {0}, without_noise = 0;
    for (size_t i = 0; i < count; i++) {
        double ratio = log_ratio(&files[i]);
        bool clear = (ratio > fmax(drift, 0) + margin || ratio < fmin(drift, 0) - margin) &&
                     fabs(excess(&files[i], drift)) >= fmax(DEVIATIONS * jitter, LEAST_FILE_US);
        for (enum side side = OLD; side < SIDE_COUNT; side++)
            measured[side] = number_add(measured[side], files[i].values[side]);
        without_noise = number_add(without_noise, files[i].values[clear ? NEW : OLD]);
        if (clear)
            shifts_add(&times->shifts, &files[i],
                       (double)files[i].values[NEW] - (double)files[i].values[OLD]);
    }
    bool all_moved = fabs(drift) > fmax(2 * scatter, log(LEAST_BUILD_FACTOR)) &&
                     distance(measured) >= FEWEST_FILES * LEAST_FILE_US;
    times->judged[OLD] = measured[OLD];
    times->judged[NEW] = all_moved ? measured[NEW] : without_noise;
    return (uint64_t)lround(100 * exp(fmin(margin, log(UINT32_MAX))));
}
