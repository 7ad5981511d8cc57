#include "image.h"

#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 256, LEVELS = 16, ROUNDS = 20 };

int main(void)
{
    float *pixels = calloc((size_t)2 * SIDE * SIDE, sizeof *pixels);
    if (!pixels)
        return 1;
    struct image sharp = {pixels, SIDE, SIDE}, soft = {pixels + (size_t)SIDE * SIDE, SIDE, SIDE};
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++)
        sharp.pixels[i] = (float)(i * 37 % 101) / 101;

    size_t counts[LEVELS] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        image_blur(&soft, &sharp);
        image_brighten(&soft, 0.6F / image_mean(&soft));
        image_count_levels(&soft, counts, LEVELS);
    }
    for (size_t level = 0; level < LEVELS; level++)
        printf("%zu\n", counts[level]);
    free(pixels);
    return 0;
}
