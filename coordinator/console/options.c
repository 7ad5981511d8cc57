#include "coordinator/console/options.h"

#include <inttypes.h>
#include <strings.h>

void text_list_add(struct arena *arena, struct text_list *list, const char *text)
{
    // The room doubles whenever the count reaches a power of two.
    if ((list->count & (list->count - 1)) == 0) {
        const char **items = arena_alloc(arena, list->count * 2 + 1, sizeof *items);
        for (size_t i = 0; i < list->count; i++)
            items[i] = list->items[i];
        list->items = items;
    }
    list->items[list->count++] = text;
}

static bool parse_truth(const char *text, bool *value)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *value = i % 2;
            return true;
        }
    }
    return false;
}

bool option_set(const struct option *option, void *settings, const char *value, struct arena *arena,
                struct error *err)
{
    void *field = (char *)settings + option->field;
    switch (option->type) {
    case OPTION_FLAG:
        return parse_truth(value, field) ||
               fail_with(err, "--%s is true or false, not \"%s\"", option->name, value);
    case OPTION_NUMBER: {
        struct optional_number *number = field;
        number->given = bytes_to_uint(bytes_of(value), &number->value);
        return number->given ||
               fail_with(err, "--%s needs a whole number, not \"%s\"", option->name, value);
    }
    case OPTION_TEXT:
        *(const char **)field = value;
        return true;
    case OPTION_LIST:
        text_list_add(arena, field, value);
        return true;
    }
    return false;
}

// The words that would set the option.
static struct text_list words_of(const struct option *option, const void *settings,
                                 struct arena *arena)
{
    const void *field = (const char *)settings + option->field;
    const struct optional_number *number = field;
    struct text_list words = {0};
    if (option->type == OPTION_LIST)
        words = *(const struct text_list *)field;
    else if (option->type == OPTION_TEXT && *(const char *const *)field)
        text_list_add(arena, &words, *(const char *const *)field);
    else if (option->type == OPTION_NUMBER && number->given)
        text_list_add(arena, &words, arena_printf(arena, "%" PRIu64, number->value));
    else if (option->type == OPTION_FLAG && *(const bool *)field)
        text_list_add(arena, &words, "true");
    return words;
}

void options_encode(const struct option_group *group, const void *settings, struct buffer *out)
{
    struct arena arena = {0};
    for (size_t i = 0; i < group->count; i++) {
        struct text_list words = words_of(&group->options[i], settings, &arena);
        buffer_add_uleb(out, words.count);
        for (size_t at = 0; at < words.count; at++)
            buffer_add_sized(out, bytes_of(words.items[at]));
    }
    arena_free(&arena);
}

void options_decode(const struct option_group *group, void *settings, struct cursor *c,
                    struct arena *arena)
{
    for (size_t i = 0; i < group->count; i++)
        for (size_t left = cursor_count(c, 1); left; left--)
            option_set(&group->options[i], settings, arena_copy(arena, cursor_sized(c)).data, arena,
                       c->err);
}

bool option_choose(const char *flag, struct bytes word, const char *const *choices, size_t count,
                   size_t *chosen, struct error *err)
{
    for (*chosen = 0; *chosen < count; ++*chosen)
        if (bytes_equal(word, bytes_of(choices[*chosen])))
            return true;
    struct buffer all = {0};
    for (size_t i = 0; i < count; i++)
        buffer_printf(&all, "%s%s", i == 0 ? "" : i + 1 < count ? ", " : " or ", choices[i]);
    fail_with(err, "%s takes %s, not \"%.*s\"", flag, buffer_text(&all), BYTES_FORMAT(word));
    buffer_free(&all);
    return false;
}

bool option_choose_several(const char *flag, const char *words, const char *const *choices,
                           size_t count, unsigned *bits, struct error *err)
{
    *bits = 0;
    for (const char *word = words, *end;; word = end + 1) {
        end = strchrnul(word, ',');
        size_t chosen;
        if (!option_choose(flag, bytes_trim(bytes_between(word, end)), choices, count, &chosen,
                           err))
            return false;
        *bits |= 1U << chosen;
        if (!*end)
            return true;
    }
}
