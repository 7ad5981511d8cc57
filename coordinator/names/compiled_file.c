#include "coordinator/names/compiled_file.h"

#include "proto/base/array.h"

bool file_is_compiled_alone(struct bytes path)
{
    static const char *const endings[] = {".c",  ".cc", ".cpp",    ".cxx",    ".c++", ".C",
                                          ".m",  ".mm", ".cu",     ".swift",  ".f90", ".f",
                                          ".ll", ".bc", "/lib.rs", "/main.rs"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (bytes_ends_with(path, bytes_of(endings[i])))
            return true;
    return false;
}
