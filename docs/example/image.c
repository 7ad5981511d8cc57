#include "image.h"

void image_blur(struct image *out, const struct image *in)
{
    for (size_t y = 1; y + 1 < in->height; y++) {
        const float *row = in->pixels + y * in->width;
        for (size_t x = 0; x < in->width; x++)
            out->pixels[y * in->width + x] =
                ((row - in->width)[x] + row[x] + (row + in->width)[x]) / 3;
    }
}

void image_brighten(struct image *image, float gain)
{
    for (size_t i = 0; i < image->width * image->height; i++)
        image->pixels[i] = clamp_pixel(image->pixels[i] * gain);
}

float image_mean(const struct image *image)
{
    float sum = 0;
    for (size_t i = 0; i < image->width * image->height; i++)
        sum += image->pixels[i];
    return sum / (float)(image->width * image->height);
}

void image_count_levels(const struct image *image, size_t *counts, size_t levels)
{
    for (size_t i = 0; i < image->width * image->height; i++)
        counts[(size_t)(image->pixels[i] * (float)(levels - 1))]++;
}
