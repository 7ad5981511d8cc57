// What a compiler's command line asks for.
#pragma once

#include "coordinator/console/options.h"

enum compiler { COMPILER_GCC, COMPILER_CLANG, COMPILER_RUSTC, COMPILER_COUNT };

struct compile_line {
    struct text_list words; // the arguments, with response files read
    struct text_list sources;
    struct text_list outputs; // objects or a program; for rustc, those that it may make
    bool makes_code;          // as opposed to answering a question, or preprocessing
    bool links, optimizes, lto;
};

enum compiler compiler_of(const char *program);
// Response files are sought from `folder`.
struct compile_line compile_line_parse(enum compiler compiler, char *const *arguments,
                                       const char *folder, struct arena *arena);
// The word after a flag, or else NULL.
const char *compile_line_value(const struct compile_line *line, const char *flag);
bool compile_line_has_start(const struct compile_line *line, const char *start);

// Adds the words of `text`, with quotes and backslashes as in a shell. Nothing is expanded.
void words_split(struct bytes text, struct text_list *words, struct arena *arena);
// "dir/a.c" is "a".
struct bytes path_stem(struct bytes path);
bool path_is_source(struct bytes path);
