#include "worker/compile/template_family.h"

#include "proto/base/number.h"

#include <ctype.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { RUN_SIZE = 64 };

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

#define MATTERS(c) \
    (((c) == '<') | ((c) == '>') | ((c) == '(') | ((c) == '\'') | ((c) == '-') | ((c) == '&'))

// A bit for each of the RUN_SIZE bytes from `at` that skip_arguments must look at.
static uint64_t marks_from(struct bytes name, size_t at)
{
    size_t size = number_min(name.size - at, RUN_SIZE);
    uint64_t marks = 0;
#ifdef __SSE2__
    if (name.size >= sizeof(__m128i)) {
        for (size_t i = 0; i < size; i += sizeof(__m128i)) {
            // The last piece steps back, so as not to read past the end.
            size_t from = number_min(at + i, name.size - sizeof(__m128i));
            char __attribute__((vector_size(sizeof(__m128i)))) piece;
            memcpy(&piece, name.data + from, sizeof piece);
            marks |= (uint64_t)_mm_movemask_epi8((__m128i)MATTERS(piece)) >> (at + i - from) << i;
        }
        return marks;
    }
#endif
    for (size_t i = 0; i < size; i++)
        marks |= (uint64_t)MATTERS(name.data[at + i]) << i;
    return marks;
}

// How many of the bytes after the mark at `at` belong to it, if it is no plain bracket.
static size_t hidden_by(struct bytes name, size_t at)
{
    struct bytes rest = bytes_after(name, at + 1);
    if (name.data[at] == '(')
        return closing_parenthesis(name, at) - at;
    if (name.data[at] == '\'')
        return rest.size > 1 && rest.data[1] == '\'' ? 2 : 0;
    return name.data[at] == '-' && bytes_starts_with(rest, BYTES(">"));
}

// Where the arguments that open at `start` end. They are most of a trace's bytes.
static size_t skip_arguments(struct bytes name, size_t start)
{
    bool may_name_operator = false; // as in &Box::operator>
    size_t depth = 1;
    for (size_t run = start + 1, next; run < name.size; run = next) {
        next = run + RUN_SIZE;
        for (uint64_t marks = marks_from(name, run); marks; marks &= marks - 1) {
            size_t at = run + (size_t)__builtin_ctzll(marks), taken;
            char c = name.data[at];
            if (c < '<') {
                may_name_operator |= c == '&' && at + 1 < name.size && name.data[at + 1] >= 'A';
                taken = 1 + hidden_by(name, at);
            } else if (!may_name_operator || !(taken = operator_size(name, at))) {
                depth += (size_t)('=' - c); // which lies between the two brackets
                if (!depth)
                    return at + 1;
                continue;
            }
            if (taken > 1) {
                next = at + taken;
                break;
            }
        }
    }
    return name.size;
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
