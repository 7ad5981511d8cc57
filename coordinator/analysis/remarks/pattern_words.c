#include "coordinator/analysis/remarks/pattern_words.h"

#include <ctype.h>

static bool is_word_character(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

// Whether it starts with an escape of two characters, which stands for no part of a word.
static bool is_simple_escape(const char *at, const char *end)
{
    return at + 1 < end && *at == '\\' && (!is_word_character(at[1]) || strchr("dDsSwWbB", at[1]));
}

// Reads up to the first group, class, count or other escape, where the syntax gets rich.
static void add_choice(struct pattern_words *words, const char *at, const char *end)
{
    while (at < end) {
        const char *start = at;
        while (at < end && is_word_character(*at))
            at++;
        bool simple = at == end || is_simple_escape(at, end) || !strchr("\\([{", *at);
        // A quantifier may follow, even after a comment.
        bool last_is_optional = at > start && at < end && (!simple || strchr("?*", *at));
        if (at - last_is_optional > start)
            array_push(&words->all,
                       (struct pattern_word){bytes_between(start, at - last_is_optional),
                                             words->choice_count});
        if (!simple || at == end)
            break;
        at += is_simple_escape(at, end) ? 2 : 1;
    }
    words->choice_count++;
}

void pattern_words_add(struct pattern_words *words, const char *pattern)
{
    // Then a bar may be inside something, or an option may reach past it.
    if (strchr(pattern, '|') && (strpbrk(pattern, "([") || strstr(pattern, "\\|") ||
                                 strstr(pattern, "\\Q") || strstr(pattern, "\\c"))) {
        words->choice_count++;
        return;
    }
    for (const char *end;; pattern = end + 1) {
        end = strchrnul(pattern, '|');
        add_choice(words, pattern, end);
        if (!*end)
            return;
    }
}
