#include "coordinator/build/compile_line.h"

#include "proto/base/file.h"
#include "proto/base/number.h"
#include "proto/base/path.h"

#include <ctype.h>

// A response file that names itself must not be read for ever.
enum { MOST_RESPONSE_FILES = 1000 };

static bool is_among(struct bytes word, const char *list)
{
    for (struct bytes rest = bytes_of(list); rest.size;) {
        struct bytes next = {rest.data, strcspn(rest.data, " ")};
        if (bytes_equal(word, next))
            return true;
        rest = bytes_after(rest, next.size + 1);
    }
    return false;
}

enum compiler compiler_of(const char *program)
{
    struct bytes name = path_name(bytes_of(program));
    return bytes_find(name, BYTES("rustc"))   ? COMPILER_RUSTC
           : bytes_find(name, BYTES("clang")) ? COMPILER_CLANG
                                              : COMPILER_GCC;
}

void words_split(struct bytes text, struct text_list *words, struct arena *arena)
{
    struct buffer word = {0};
    bool in_word = false;
    char quote = 0;
    for (size_t i = 0; i <= text.size; i++) {
        char c = i < text.size ? text.data[i] : '\0';
        if (i == text.size || (!quote && isspace((uint8_t)c))) {
            if (in_word)
                text_list_add(arena, words, arena_copy(arena, buffer_bytes(&word)).data);
            in_word = false;
            word.size = 0;
            continue;
        }
        in_word = true;
        if (c == '\\' && i + 1 < text.size &&
            (!quote || (quote == '"' && strchr("\"\\$`", text.data[i + 1]))))
            buffer_add_byte(&word, (uint8_t)text.data[++i]);
        else if (quote ? c == quote : c == '"' || c == '\'')
            quote = quote ? '\0' : c;
        else
            buffer_add_byte(&word, (uint8_t)c);
    }
    buffer_free(&word);
}

static void add_word(struct text_list *words, const char *word, const char *folder, bool by_line,
                     unsigned *files_left, struct arena *arena)
{
    struct buffer content = {0};
    if (*word == '@' && *files_left &&
        file_load(path_join(arena, bytes_of(folder), bytes_of(word + 1)), 256 * MIB, &content,
                  &(struct error){0})) {
        --*files_left;
        struct text_list inner = {0};
        struct bytes rest = bytes_skip_bom(buffer_bytes(&content));
        for (struct bytes line; by_line && bytes_next_line(&rest, &line);)
            text_list_add(arena, &inner, arena_copy(arena, line).data);
        words_split(rest, &inner, arena);
        for (size_t i = 0; i < inner.count; i++)
            add_word(words, inner.items[i], folder, by_line, files_left, arena);
    } else {
        text_list_add(arena, words, word);
    }
    buffer_free(&content);
}

struct bytes path_stem(struct bytes path)
{
    struct bytes name = path_name(path);
    const char *dot = name.size ? memrchr(name.data, '.', name.size) : NULL;
    return dot && dot > name.data ? bytes_between(name.data, dot) : name;
}

bool path_is_source(struct bytes path)
{
    return is_among(bytes_after(path_name(path), path_stem(path).size),
                    ".c .cc .cpp .cxx .c++ .cp .C .CPP .cppm .ixx .m .mm .i .ii .cu .hip .rs");
}

const char *compile_line_value(const struct compile_line *line, const char *flag)
{
    for (size_t i = line->words.count; i-- > 1;)
        if (strcmp(line->words.items[i - 1], flag) == 0)
            return line->words.items[i];
    return NULL;
}

bool compile_line_has_start(const struct compile_line *line, const char *start)
{
    for (size_t i = 0; i < line->words.count; i++)
        if (bytes_starts_with(bytes_of(line->words.items[i]), bytes_of(start)))
            return true;
    return false;
}

static void parse_for_c(struct compile_line *line, struct arena *arena)
{
    static const char takes_value[] = "-o -x -I -L -D -U -l -T -u -z -B -F -MF -MT -MQ -MJ "
                                      "-include -imacros -include-pch -isystem -iquote "
                                      "-idirafter -iprefix -iwithprefix -isysroot --sysroot "
                                      "-target -arch -Xclang -Xlinker -Xassembler "
                                      "-Xpreprocessor -mllvm --param -dumpdir -dumpbase "
                                      "-dumpbase-ext -aux-info --serialize-diagnostics";
    const char *output = NULL;
    bool has_input = false, stops = false, language_given = false;
    line->links = true;
    for (size_t i = 0; i < line->words.count; i++) {
        const char *text = line->words.items[i];
        struct bytes word = bytes_of(text);
        const char *value = is_among(word, takes_value) && i + 1 < line->words.count
                                ? line->words.items[++i]
                                : text + number_min(word.size, 2);
        if (*text != '-') {
            has_input = true;
            if (language_given || path_is_source(word))
                text_list_add(arena, &line->sources, text);
        } else if (text[1] == 'o' && !bytes_starts_with(word, BYTES("-objc"))) {
            output = value;
        } else if (text[1] == 'x') {
            language_given = strcmp(value, "none") != 0 && !strstr(value, "assembler");
        } else if (text[1] == 'O') {
            line->optimizes = strcmp(value, "0") != 0;
        }
        line->links &= !is_among(word, "-c --precompile");
        line->lto =
            bytes_starts_with(word, BYTES("-flto")) || (line->lto && !is_among(word, "-fno-lto"));
        stops |=
            is_among(word, "- -E -S -M -MM -fsyntax-only -### --version --help --analyze -cc1as");
    }
    line->makes_code = has_input && !stops &&
                       !(output && bytes_starts_with(bytes_of(output), BYTES("/dev/")) &&
                         !strchr(output + strlen("/dev/"), '/'));
    if (output || line->links)
        text_list_add(arena, &line->outputs, output ? output : "a.out");
    for (size_t i = 0; !output && !line->links && i < line->sources.count; i++)
        text_list_add(arena, &line->outputs,
                      arena_printf(arena, "%.*s.o",
                                   BYTES_FORMAT(path_stem(bytes_of(line->sources.items[i])))));
}

// Cargo's build scripts and procedural macros are tools of the build, and not shipped.
static void parse_for_rust(struct compile_line *line, struct arena *arena)
{
    const char *suffix = "";
    for (size_t i = 0; i < line->words.count; i++) {
        const char *word = line->words.items[i],
                   *option = bytes_starts_with(bytes_of(word), BYTES("-C")) ? word + 2 : word;
        if (*word != '-' && bytes_ends_with(bytes_of(word), BYTES(".rs")))
            text_list_add(arena, &line->sources, word);
        else if (bytes_starts_with(bytes_of(option), BYTES("opt-level=")) ||
                 strcmp(word, "-O") == 0)
            line->optimizes = strcmp(option, "opt-level=0") != 0;
        else if (bytes_starts_with(bytes_of(option), BYTES("extra-filename=")))
            suffix = strchr(option, '=') + 1;
    }
    if (!line->sources.count)
        return;
    const char *name = compile_line_value(line, "--crate-name"),
               *type = compile_line_value(line, "--crate-type");
    const char *folder = compile_line_value(line, "--out-dir"),
               *output = compile_line_value(line, "-o");
    name = name ? name : arena_copy(arena, path_stem(bytes_of(line->sources.items[0]))).data;
    line->makes_code = !compile_line_has_start(line, "--print") && !strstr(name, "build_script_") &&
                       !(type && strcmp(type, "proc-macro") == 0);
    folder = folder ? folder : ".";
    text_list_add(arena, &line->outputs,
                  output ? output : arena_printf(arena, "%s/%s%s", folder, name, suffix));
    text_list_add(arena, &line->outputs,
                  arena_printf(arena, "%s/lib%s%s.so", folder, name, suffix));
}

struct compile_line compile_line_parse(enum compiler compiler, char *const *arguments,
                                       const char *folder, struct arena *arena)
{
    struct compile_line line = {0};
    unsigned files_left = MOST_RESPONSE_FILES;
    for (; *arguments; arguments++)
        add_word(&line.words, *arguments, folder, compiler == COMPILER_RUSTC, &files_left, arena);
    (compiler == COMPILER_RUSTC ? parse_for_rust : parse_for_c)(&line, arena);
    return line;
}
