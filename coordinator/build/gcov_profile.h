// GCC's counts, as gcov gives them in JSON, turned into a sample profile in LLVM's text form.
#pragma once

#include "proto/base/error.h"

bool gcov_convert(const char *json_path, const char *profile_path, struct error *err);
