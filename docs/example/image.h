// A small image filter, with the faults that optmill finds in real programs.
#pragma once

#include <stddef.h>

struct image {
    float *pixels;
    size_t width, height;
};

float clamp_pixel(float value);
void image_blur(struct image *out, const struct image *in);
void image_brighten(struct image *image, float gain);
float image_mean(const struct image *image);
void image_count_levels(const struct image *image, size_t *counts, size_t levels);
