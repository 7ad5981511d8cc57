#include "coordinator/sources/source_guard.h"

#include "proto/base/file.h"
#include "proto/base/number.h"
#include "proto/base/path.h"

#include <strings.h>
#include <unistd.h>

#define LARGEST_SOURCE (32 * MIB)

static const char *const source_extensions[] = {
    "c",  "h",   "cc",  "cp",  "cpp",  "cxx", "c++",  "cppm", "ccm", "cxxm", "ixx", "hh",
    "hp", "hpp", "hxx", "h++", "tcc",  "tpp", "txx",  "ipp",  "inc", "inl",  "def", "i",
    "ii", "m",   "mm",  "cu",  "cuh",  "cl",  "hip",  "rs",   "zig", "d",    "jl",  "go",
    "f",  "for", "f77", "f90", "f95",  "f03", "f08",  "s",    "ll",  "td",   "y",   "yy",
    "l",  "lex", "rl",  "re",  "ispc", "pyx", "hlsl", "ino",  "ypp", "lpp",  "pxd", "swift"};

static const char *const directives[] = {"include", "define", "ifndef", "ifdef", "pragma"};

static bool has_source_extension(const char *path)
{
    const char *name = path_name(bytes_of(path)).data;
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && dot != name && i < COUNT_OF(source_extensions); i++)
        if (strcasecmp(dot + 1, source_extensions[i]) == 0)
            return true;
    return false;
}

// "# include the staff" is a comment in many a configuration file, so the operand counts too.
static bool is_directive(struct bytes line)
{
    if (!bytes_starts_with(line, BYTES("#")))
        return false;
    struct bytes rest = bytes_trim(bytes_after(line, 1));
    bool spaced = rest.size + 1 < line.size;
    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        struct bytes word = bytes_of(directives[i]);
        if (!bytes_starts_with(rest, word) || rest.size == word.size)
            continue;
        struct bytes operand = bytes_trim(bytes_after(rest, word.size));
        if (bytes_equal(word, BYTES("include")))
            return operand.data[0] == '<' || operand.data[0] == '"';
        return !spaced && operand.size + word.size < rest.size;
    }
    return false;
}

// As <vector> and Eigen's "Dense" do: a C comment or a directive first, and a directive somewhere.
static bool reads_like_a_header(struct bytes text)
{
    bool commented = bytes_starts_with(text, BYTES("//")) || bytes_starts_with(text, BYTES("/*"));
    for (struct bytes line; bytes_next_line(&text, &line);) {
        if (is_directive(bytes_trim(line)))
            return true;
        if (!commented)
            break;
    }
    return false;
}

static bool is_source(const char *path, const char *target, struct bytes content)
{
    struct bytes text = bytes_trim(bytes_skip_bom(content));
    if (memchr(content.data, '\0', content.size) || bytes_starts_with(text, BYTES("-----BEGIN ")))
        return false;
    return (has_source_extension(path) && has_source_extension(target)) ||
           reads_like_a_header(text);
}

enum source_status source_guard_read(const char *path, struct buffer *content)
{
    content->size = 0;
    // Most paths tried are not there, and realpath would ask about each of their folders.
    char *target = access(path, F_OK) == 0 ? realpath(path, NULL) : NULL;
    if (!target)
        return SOURCE_MISSING;
    struct error err = {0};
    bool ok = file_load(target, LARGEST_SOURCE, content, &err) &&
              is_source(path, target, buffer_bytes(content));
    free(target);
    if (!ok)
        content->size = 0;
    return ok ? SOURCE_FOUND : SOURCE_REFUSED;
}
