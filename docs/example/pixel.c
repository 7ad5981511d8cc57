#include "image.h"

float clamp_pixel(float value)
{
    return value < 0 ? 0 : value > 1 ? 1 : value;
}
