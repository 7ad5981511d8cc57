#include "coordinator/analysis/trials/timing.h"

#include "proto/base/array.h"
#include "proto/base/sort.h"

#include <math.h>

// Two copies of one program can differ by about this much for as long as they lie where they do.
#define SMALLEST_CHANGE 1.01
#define NEGLIGIBLE_CHANGE 1.03
#define ERROR_RATE 0.05

static const size_t looks[] = {8, 14, 24, 40, 70, 120};

bool timing_is_due(const struct timing *timing)
{
    bool due = false;
    for (size_t i = 0; i < COUNT_OF(looks); i++)
        due |= timing->pairs == looks[i];
    return due;
}

// The chance that |t| is below tan(angle) * sqrt(freedom): a finite series for whole degrees.
static double chance_within(double angle, size_t freedom)
{
    bool odd = freedom % 2;
    double sum = 0, term = odd ? cos(angle) : 1;
    for (size_t power = odd; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cos(angle) * cos(angle) * (double)(power + 1) / (double)(power + 2);
    }
    return odd ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

double student_quantile(double chance, size_t freedom)
{
    double low = 0, high = M_PI_2;
    for (int step = 0; step < 60; step++) {
        double middle = (low + high) / 2;
        *(chance_within(middle, freedom) < 1 - chance ? &low : &high) = middle;
    }
    return tan(high) * sqrt((double)freedom);
}

static int compare_values(const void *a, const void *b, void *context)
{
    (void)context;
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// A mean of logarithms, less the highest and lowest sixth, which a busy machine decides. Its error
// comes from the values with those set to the nearest that is kept.
struct estimate timing_estimate(const struct timing *timing, size_t trials)
{
    size_t count = timing->pairs, cut = count / 6, kept = count - 2 * cut;
    double values[TIMING_MOST_PAIRS], mean = 0, clamped_mean = 0, squares = 0;
    if (kept < 2)
        return (struct estimate){0};
    for (size_t i = 0; i < count; i++)
        values[i] = log(timing->ratios[i]);
    sort_items(values, count, sizeof *values, compare_values, NULL);
    for (size_t i = 0; i < count; i++) {
        mean += i >= cut && i < count - cut ? values[i] / (double)kept : 0;
        values[i] = fmin(fmax(values[i], values[cut]), values[count - cut - 1]);
        clamped_mean += values[i] / (double)count;
    }
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - clamped_mean) * (values[i] - clamped_mean);
    size_t chances = trials * (COUNT_OF(looks) + 1);
    double reach = student_quantile(ERROR_RATE / (double)chances, kept - 1) *
                   sqrt(squares / (double)kept / (double)(kept - 1));
    reach = fmin(reach, log(1e6));
    return (struct estimate){exp(mean), exp(mean - reach), exp(mean + reach), count};
}

enum difference estimate_difference(struct estimate estimate)
{
    if (estimate.high < 1 / SMALLEST_CHANGE)
        return DIFFERENCE_FASTER;
    if (estimate.low > SMALLEST_CHANGE)
        return DIFFERENCE_SLOWER;
    return estimate.low > 1 / NEGLIGIBLE_CHANGE && estimate.high < NEGLIGIBLE_CHANGE
               ? DIFFERENCE_NONE
               : DIFFERENCE_OPEN;
}
