#include "worker/compile/template_family.h"

#include "proto/base/number.h"

#include <ctype.h>

enum { RUN_SIZE = 16 };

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

// Within parentheses a bracket may be a comparison, so they are skipped whole.
static size_t closing_parenthesis(struct bytes name, size_t at)
{
    for (size_t depth = 0; at < name.size; at++)
        if (name.data[at] == '(')
            depth++;
        else if (name.data[at] == ')' && !--depth)
            break;
    return at;
}

// Arguments are most of a trace's bytes. This steps over a run of them at once, unless they may end
// in it or it needs care. The loop is written for compilers to vectorize.
static bool skip_plain_run(const char *run, size_t *depth)
{
    uint8_t opened = 0, closed = 0, rare = 0;
    for (size_t i = 0; i < RUN_SIZE; i++) {
        opened += run[i] == '<';
        closed += run[i] == '>';
        rare |= (run[i] == '(') | (run[i] == '\'') | (run[i] == '-') |
                ((run[i] == '&') & (run[i + 1] >= 'A'));
    }
    if (rare || closed >= *depth)
        return false;
    *depth = *depth + opened - closed;
    return true;
}

// Where the arguments that open at `at` end.
static size_t skip_arguments(struct bytes name, size_t at)
{
    static const bool matters[256] = {['<'] = 1,  ['>'] = 1, ['('] = 1,
                                      ['\''] = 1, ['-'] = 1, ['&'] = 1};
    bool may_name_operator = false; // as in &Box::operator>
    size_t depth = 1;
    for (at++; depth && at < name.size;) {
        if (!may_name_operator && name.size - at > RUN_SIZE &&
            skip_plain_run(name.data + at, &depth)) {
            at += RUN_SIZE;
            continue;
        }
        for (size_t end = number_min(at + RUN_SIZE, name.size); depth && at < end; at++) {
            char c = name.data[at];
            if (!matters[(uint8_t)c])
                continue;
            struct bytes rest = bytes_after(name, at + 1);
            size_t operator_bytes;
            if (c == '(')
                at = closing_parenthesis(name, at);
            else if (c == '\'')
                at += rest.size > 1 && rest.data[1] == '\'' ? 2 : 0;
            else if (c == '-')
                at += bytes_starts_with(rest, BYTES(">"));
            else if (c == '&')
                may_name_operator |= rest.size && *rest.data >= 'A';
            else if (may_name_operator && (operator_bytes = operator_size(name, at)))
                at += operator_bytes - 1;
            else
                depth = c == '<' ? depth + 1 : depth - 1;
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
