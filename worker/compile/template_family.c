#include "worker/compile/template_family.h"

#include <ctype.h>

static bool follows_operator_keyword(struct bytes name, size_t at)
{
    struct bytes before = {name.data, at};
    if (!bytes_ends_with(before, BYTES("operator")))
        return false;
    size_t start = at - strlen("operator");
    return !start || !(isalnum((uint8_t)name.data[start - 1]) || name.data[start - 1] == '_');
}

// How many bytes from the angle bracket at `at` belong to an operator's name; 0 for a bracket.
static size_t operator_size(struct bytes name, size_t at)
{
    struct bytes rest = bytes_after(name, at);
    if (*rest.data == '>' && at && name.data[at - 1] == '-')
        return 1;
    if (!follows_operator_keyword(name, at))
        return 0;
    if (bytes_starts_with(rest, BYTES("<=>")))
        return 3;
    // "operator<<int>" is operator< with arguments; "operator<<<int>" is operator<<.
    bool doubled = rest.size > 1 && rest.data[1] == *rest.data;
    if (doubled && *rest.data == '<' && rest.size > 2 &&
        (isalnum((uint8_t)rest.data[2]) || rest.data[2] == '_'))
        return 1;
    return doubled ? 2 : 1;
}

// Where the arguments that open at `at` end.
static size_t skip_arguments(struct bytes name, size_t at)
{
    static const bool matters[256] = {['<'] = 1, ['>'] = 1, ['('] = 1, [')'] = 1, ['\''] = 1};
    size_t depth = 1, parentheses = 0;
    for (at++; depth && at < name.size; at++) {
        char c = name.data[at];
        if (!matters[(uint8_t)c])
            continue;
        if (c == '\'') {
            at += at + 2 < name.size && name.data[at + 2] == '\'' ? 2 : 0;
        } else if (c == '(' || c == ')') {
            parentheses += c == '(' ? 1 : parentheses ? (size_t)-1 : 0;
        } else if (!parentheses) { // within them, a bracket may be a comparison
            size_t size = operator_size(name, at);
            if (size)
                at += size - 1;
            else
                depth += c == '<' ? 1 : (size_t)-1;
        }
    }
    return at;
}

void template_family_add(struct buffer *out, struct bytes name)
{
    for (size_t at = 0; at < name.size;) {
        const char *bracket = memchr(name.data + at, '<', name.size - at);
        size_t end = bracket ? (size_t)(bracket - name.data) : name.size;
        size_t kept = bracket ? operator_size(name, end) : 0;
        buffer_add(out, (struct bytes){name.data + at, end + kept - at});
        at = end + kept;
        if (bracket && !kept) {
            buffer_add_text(out, "<>");
            at = skip_arguments(name, at);
        }
    }
}
