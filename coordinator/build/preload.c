// A library of its own, which every program of the user's build loads. In a compiler, it hands the
// command line to optmill's wrapper before the compiler starts. So it does not matter how the build
// names its compiler: by PATH, by an absolute path, or behind a script or a cache.
#include "coordinator/build/wrapper_terms.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// "gcc", "x86_64-linux-gnu-g++-12" and "clang-22" are; "gcc-ar" and "clang-tidy" are not.
static bool is_compiler(const char *name)
{
    static const char *const compilers[] = {"gcc", "g++", "cc", "c++", "clang", "clang++", "rustc"};
    size_t end = strlen(name);
    while (end && strchr("0123456789.-", name[end - 1]))
        end--;
    const char *dash = memrchr(name, '-', end), *word = dash ? dash + 1 : name;
    size_t size = (size_t)(name + end - word);
    for (size_t i = 0; i < sizeof compilers / sizeof *compilers; i++)
        if (strlen(compilers[i]) == size && memcmp(word, compilers[i], size) == 0)
            return true;
    return false;
}

// The C library gives a constructor the arguments of main.
__attribute__((constructor)) static void hand_over(int count, char **words)
{
    char *wrapper = getenv(WRAPPER_PROGRAM), program[PATH_MAX];
    ssize_t size =
        wrapper && count > 1 ? readlink("/proc/self/exe", program, sizeof program - 1) : 0;
    if (size <= 0)
        return;
    program[size] = '\0';
    const char *name = basename(program);
    // Its server would compile outside the private copy.
    if (strcmp(name, "sccache") == 0 && words[1][0] != '-')
        execvp(words[1], words + 1);
    const char *parent = getenv(WRAPPER_PARENT);
    if (!is_compiler(name) || (parent && strtol(parent, NULL, 10) == getppid()))
        return;
    char **wrapped = calloc((size_t)count + 4, sizeof *wrapped);
    if (wrapped) {
        wrapped[0] = wrapper;
        wrapped[1] = WRAPPER_COMMAND;
        wrapped[2] = program;
        memcpy(wrapped + 3, words, (size_t)count * sizeof *words);
        execv(wrapper, wrapped);
    }
    perror("optmill: cannot start the compiler's wrapper");
    _exit(127);
}
