#pragma once

#include "worker/job.h"

// NULL for a kind that workers do not read.
const struct reader *reader_for(enum input_kind kind);
