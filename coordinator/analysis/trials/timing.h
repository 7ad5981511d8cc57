// Decides, from pairs of runs, whether one program is faster than another. docs/try.md has the
// method.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { TIMING_FEWEST_PAIRS = 5, TIMING_MOST_PAIRS = 200 };

struct timing {
    double ratios[TIMING_MOST_PAIRS]; // of each pair: the new time over the old
    size_t pairs;
};

struct estimate {
    double ratio, low, high;
    size_t pairs; // 0 if nothing was timed
};

enum difference { DIFFERENCE_OPEN, DIFFERENCE_FASTER, DIFFERENCE_SLOWER, DIFFERENCE_NONE };

// Whether this is one of the few counts of pairs at which the runs may be judged, besides the last.
bool timing_is_due(const struct timing *timing);
// The intervals of all of `trials` hold together 19 times in 20.
struct estimate timing_estimate(const struct timing *timing, size_t trials);
enum difference estimate_difference(struct estimate estimate);

// The value of Student's t that leaves `chance` in its two tails.
double student_quantile(double chance, size_t freedom);
