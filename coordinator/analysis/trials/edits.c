#include "coordinator/analysis/trials/edits.h"

#include "proto/base/number.h"
#include "proto/base/sort.h"

#include <ctype.h>
#include <strings.h>

static bool is_word_byte(char c)
{
    return isalnum((uint8_t)c) || c == '_';
}

static const char *end_of(struct bytes text)
{
    return text.data + text.size;
}

// The next word from `*rest`, which moves past it; empty at the end. Comments are passed over.
static struct bytes next_word(struct bytes *rest)
{
    while (rest->size && !is_word_byte(*rest->data)) {
        struct bytes closer = bytes_starts_with(*rest, BYTES("//"))   ? BYTES("\n")
                              : bytes_starts_with(*rest, BYTES("/*")) ? BYTES("*/")
                                                                      : BYTES("");
        const char *end = closer.size ? bytes_find(*rest, closer) : rest->data;
        *rest = bytes_between(end ? end + 1 : end_of(*rest), end_of(*rest));
    }
    struct bytes word = {rest->data, 0};
    while (word.size < rest->size && is_word_byte(rest->data[word.size]))
        word.size++;
    *rest = bytes_between(end_of(word), end_of(*rest));
    return word;
}

// The last time that the word starts at or before `column`, or else its first; NULL if never.
static const char *find_word(struct bytes line, struct bytes wanted, size_t column)
{
    const char *found = NULL;
    for (struct bytes rest = line, word; (word = next_word(&rest)).size;)
        if (bytes_equal(word, wanted) && (!found || (size_t)(word.data - line.data) < column))
            found = word.data;
    return found;
}

static struct bytes line_at(struct bytes text, uint32_t number)
{
    struct bytes line = BYTES("");
    for (struct bytes rest = bytes_skip_bom(text); number; number--)
        if (!bytes_next_line(&rest, &line))
            return BYTES("");
    return line;
}

static void add(struct edits *edits, const struct edited_file *file, const char *at, size_t removed,
                const char *added)
{
    array_push(edits, (struct edit){file, (size_t)(at - file->text.data), removed, added});
}

static const char *before_loop(struct edits *edits, const char *text, struct edit_target target,
                               struct bytes line, struct arena *arena)
{
    const char *start = find_word(line, BYTES("for"), target.column);
    start = start ? start : find_word(line, BYTES("do"), target.column);
    // The "while" that ends a "do" loop starts nothing.
    if (!start && !bytes_starts_with(bytes_trim(line), BYTES("}")))
        start = find_word(line, BYTES("while"), target.column);
    if (!start)
        return "no loop starts on that line; it may come from a macro";
    add(edits, target.file, start, 0, arena_printf(arena, "%s ", text));
    return NULL;
}

// What precedes a function's name in its declaration.
static struct bytes head_of(struct bytes text, const char *name)
{
    const char *start = name;
    while (start > text.data && !strchr(";{}", start[-1]))
        start--;
    for (struct bytes rest = bytes_between(start, name), line; bytes_next_line(&rest, &line);)
        if (rest.size && bytes_starts_with(bytes_trim(line), BYTES("#")))
            start = rest.data;
    return bytes_between(start, name);
}

static void before_definition(struct edits *edits, const char *text, struct edit_target target,
                              struct bytes line, const char *name, struct arena *arena)
{
    struct bytes head = head_of(target.file->text, name);
    struct bytes rest = bytes_between(head.data > line.data ? head.data : line.data, end_of(line));
    struct bytes first = next_word(&rest);
    if (bytes_equal(first, BYTES("template")) ||
        (bytes_equal(first, BYTES("extern")) && bytes_starts_with(rest, BYTES(" \"")))) {
        size_t at = 0;
        for (int depth = 0; at < rest.size && (depth || !at || !strchr(">C", rest.data[at - 1]));
             at++)
            depth += (rest.data[at] == '<') - (rest.data[at] == '>');
        rest = bytes_after(rest, at);
        first = next_word(&rest);
    }
    // GCC warns of always_inline without it; in C it would take a global function's symbol away.
    bool lacks_inline =
        strstr(text, "always_inline") && find_word(head, BYTES("static"), 0) &&
        !find_word(head, BYTES("inline"), 0) &&
        !bytes_ends_with(bytes_trim(head_of(target.file->text, first.data)), BYTES("*"));
    add(edits, target.file, first.size && first.data <= name ? first.data : name, 0,
        arena_printf(arena, "%s %s", text, lacks_inline ? "inline " : ""));
}

static bool says_noinline(struct bytes word)
{
    static const char *const spellings[] = {"noinline", "no_inline", "never_inline"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        for (size_t at = 0, size = strlen(spellings[i]); at + size <= word.size; at++)
            if (strncasecmp(word.data + at, spellings[i], size) == 0)
                return true;
    return false;
}

// With its brackets where it is alone in them. Elsewhere an empty place in a list is allowed.
static bool drop_from(struct edits *edits, const struct edited_file *file, struct bytes head)
{
    static const char *const brackets[][2] = {{"__attribute__((", "))"},
                                              {"__attribute__ ((", "))"},
                                              {"[[gnu::", "]]"},
                                              {"[[clang::", "]]"},
                                              {"__declspec(", ")"},
                                              {"gnu::", ""},
                                              {"", ""}};
    struct bytes rest = head, word;
    while ((word = next_word(&rest)).size && !says_noinline(word))
        continue;
    for (size_t i = 0; word.size && i < COUNT_OF(brackets); i++) {
        struct bytes before = bytes_of(brackets[i][0]), after = bytes_of(brackets[i][1]);
        if (bytes_ends_with(bytes_between(head.data, word.data), before) &&
            bytes_starts_with(rest, after)) {
            bool space = bytes_starts_with(bytes_after(rest, after.size), BYTES(" "));
            add(edits, file, word.data - before.size, before.size + word.size + after.size + space,
                "");
            return true;
        }
    }
    return false;
}

// From the definition, and from any declaration before it in the file.
static const char *drop_noinline(struct edits *edits, struct edit_target target, const char *name)
{
    struct bytes text = target.file->text;
    bool any = false;
    for (struct bytes rest = bytes_between(text.data, name + target.name.size), word;
         (word = next_word(&rest)).size;) {
        if (!bytes_equal(word, target.name))
            continue;
        any |= drop_from(edits, target.file, head_of(text, word.data));
        const char *end = end_of(word);
        while (end < end_of(text) && !strchr(";{", *end))
            end++;
        any |= drop_from(edits, target.file, bytes_between(end_of(word), end));
    }
    return any ? NULL : "the function's file does not mark it noinline";
}

// Each parameter of the form "TYPE *name", also where it is declared after the brackets, as of old.
static const char *restrict_parameters(struct edits *edits, const char *text,
                                       struct edit_target target, const char *name,
                                       struct arena *arena)
{
    size_t before = edits->count;
    const char *end = end_of(target.file->text);
    int depth = 0;
    for (const char *at = name; at < end && (depth || !strchr("{:", *at)); at++) {
        const char *comment_end = bytes_starts_with(bytes_between(at, end), BYTES("/*"))
                                      ? bytes_find(bytes_between(at, end), BYTES("*/"))
                                      : NULL;
        at = comment_end ? comment_end + 1 : at;
        depth += (*at == '(') - (*at == ')');
        if (*at != '*' || depth > 1)
            continue;
        struct bytes rest = bytes_trim(bytes_between(at + 1, end));
        if (!rest.size || !is_word_byte(*rest.data))
            continue;
        struct bytes word = next_word(&rest);
        rest = bytes_trim(rest);
        if (rest.size && strchr(",);/", *rest.data))
            add(edits, target.file, word.data, 0, arena_printf(arena, "%s ", text));
    }
    return edits->count > before ? NULL : "the function has no plain pointer parameter to mark";
}

const char *edits_place(struct edits *edits, struct remedy_step step, struct edit_target target,
                        struct arena *arena)
{
    struct bytes line = line_at(target.file->text, target.line);
    if (step.action == REMEDY_BEFORE_LOOP)
        return before_loop(edits, step.text, target, line, arena);
    const char *name = find_word(line, target.name, 0);
    if (!name)
        return "the function's name is not on the line that defines it; it may come from a macro";
    if (step.action == REMEDY_DROP_NOINLINE)
        return drop_noinline(edits, target, name);
    if (step.action == REMEDY_RESTRICT)
        return restrict_parameters(edits, step.text, target, name, arena);
    before_definition(edits, step.text, target, line, name, arena);
    return NULL;
}

static int compare_edits(const void *left, const void *right, void *context)
{
    (void)context;
    const struct edit *a = left, *b = right;
    int order = strcmp(a->file->path, b->file->path);
    order = order ? order : number_compare(a->offset, b->offset);
    order = order ? order : number_compare(a->removed, b->removed);
    return order ? order : strcmp(a->added, b->added);
}

void edits_settle(struct edits *edits)
{
    size_t count = sort_unique(edits->items, edits->count, sizeof *edits->items, compare_edits);
    edits->count = 0;
    for (size_t i = 0; i < count; i++) {
        const struct edit *last = edits->count ? array_last(edits) : NULL;
        if (!last || last->file != edits->items[i].file ||
            last->offset + last->removed <= edits->items[i].offset)
            edits->items[edits->count++] = edits->items[i];
    }
}
