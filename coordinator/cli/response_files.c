#include "coordinator/cli/response_files.h"

#include "coordinator/console/messages.h"
#include "coordinator/console/options.h"
#include "proto/base/file.h"
#include "proto/base/number.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define MAX_FILE_SIZE GIB

enum { MAX_NESTING = 32 };

static bool is_space(char letter)
{
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

// Quotes of either kind hold spaces, and a backslash holds any character, within quotes too.
static bool take_word(struct bytes *rest, struct buffer *word)
{
    size_t at = 0;
    while (at < rest->size && is_space(rest->data[at]))
        at++;
    bool any = at < rest->size;
    word->size = 0;
    for (char quote = 0; at < rest->size && (quote || !is_space(rest->data[at])); at++) {
        char letter = rest->data[at];
        if (letter == '\\' && at + 1 < rest->size)
            buffer_add_byte(word, (uint8_t)rest->data[++at]);
        else if (letter == quote)
            quote = 0;
        else if (!quote && (letter == '"' || letter == '\''))
            quote = letter;
        else
            buffer_add_byte(word, (uint8_t)letter);
    }
    *rest = bytes_after(*rest, at);
    return any;
}

static bool load(int fd, unsigned depth, struct buffer *text, struct error *err)
{
    if (fd < 0)
        return fail_with(err, "cannot open the response file: %m");
    bool ok = depth < MAX_NESTING ? file_read_rest(fd, MAX_FILE_SIZE, text, err)
                                  : fail_with(err, "the response file includes itself");
    close(fd);
    return ok && (!text->size || !memchr(text->data, '\0', text->size) ||
                  fail_with(err, "the response file is not UTF-8 text"));
}

static bool add_word(struct text_list *words, const char *word, unsigned depth, struct arena *arena)
{
    int fd = *word == '@' ? open(word + 1, O_RDONLY | O_CLOEXEC) : -1;
    if (*word != '@' || (fd < 0 && errno == ENOENT)) {
        text_list_add(arena, words, word);
        return true;
    }
    struct buffer text = {0}, inner = {0};
    struct error err = {0};
    bool ok = load(fd, depth, &text, &err);
    if (!ok)
        complain_about(word + 1, &err);
    for (struct bytes rest = bytes_skip_bom(buffer_bytes(&text)); ok && take_word(&rest, &inner);)
        ok = add_word(words, arena_copy(arena, buffer_bytes(&inner)).data, depth + 1, arena);
    buffer_free(&text);
    buffer_free(&inner);
    return ok;
}

char *const *response_files_expand(char *const *words, struct arena *arena)
{
    struct text_list expanded = {0};
    for (; *words; words++)
        if (!add_word(&expanded, *words, 0, arena))
            return NULL;
    text_list_add(arena, &expanded, NULL);
    return (char *const *)expanded.items;
}
