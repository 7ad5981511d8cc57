#include "coordinator/names/short_name.h"

#include "coordinator/names/demangle.h"
#include "proto/base/utf8.h"

enum {
    SHORT_NAME = 60,    // a name up to this many bytes is left alone
    SHORT_GROUP = 12,   // and so is what stands in a pair of brackets
    LONGEST_NAME = 120, // characters, after shortening
};

#define ELLIPSIS "\xE2\x80\xA6"

// How many bytes at the start of `text` are the name of an operator that is spelled with brackets.
static size_t operator_size(struct bytes text)
{
    size_t size = BYTES("operator").size;
    if (!bytes_starts_with(text, BYTES("operator")))
        return 0;
    if (bytes_starts_with(bytes_after(text, size), BYTES("()")))
        return size + 2;
    const char *longest = text.data + size + BYTES("<=>").size;
    while (size < text.size && text.data + size < longest && strchr("<>=-", text.data[size]))
        size++;
    return size;
}

static void fold_brackets(struct bytes name, struct buffer *out)
{
    size_t depth = 0, copied = 0, opened = 0;
    // Rust's "<T as Trait>::f" opens with the very part that names it.
    for (size_t i = 1; i < name.size; i++) {
        char byte = name.data[i];
        size_t skipped = byte == 'o' ? operator_size(bytes_after(name, i)) : 0;
        if (skipped) {
            i += skipped - 1;
        } else if (byte == '<' || byte == '(') {
            opened = depth++ ? opened : i + 1;
        } else if (depth && (byte == ')' || (byte == '>' && name.data[i - 1] != '-'))) {
            if (--depth || i - opened <= SHORT_GROUP)
                continue;
            buffer_add(out, bytes_between(name.data + copied, name.data + opened));
            buffer_add_text(out, ELLIPSIS);
            copied = i;
        }
    }
    buffer_add(out, bytes_after(name, copied));
}

// A demangler writes the suffix of a local or cloned function last, as in "f(int) (.__uniq.123)".
static struct bytes without_suffix(struct bytes name)
{
    const char *space = memrchr(name.data, ' ', name.size);
    struct bytes last = space ? bytes_between(space, name.data + name.size) : BYTES("");
    return bytes_starts_with(last, BYTES(" (.")) ? bytes_between(name.data, space) : name;
}

bool name_shorten(struct bytes name, struct buffer *out)
{
    if (name.size <= SHORT_NAME) {
        buffer_add(out, name);
        return false;
    }
    struct buffer folded = {0};
    fold_brackets(without_suffix(name), &folded);
    struct bytes text = buffer_bytes(&folded);
    size_t length = utf8_length(text);
    bool shortened = text.size < name.size || length > LONGEST_NAME;
    if (length > LONGEST_NAME) {
        // The end says more than the return type and namespaces do.
        buffer_add_text(out, ELLIPSIS);
        text = bytes_after(text, utf8_prefix(text, length - LONGEST_NAME).size);
    }
    buffer_add(out, text);
    buffer_free(&folded);
    return shortened;
}

void short_name_add(struct buffer *out, struct bytes linkage_name)
{
    struct buffer readable = {0}, printable = {0};
    demangle(linkage_name, &readable);
    utf8_add_printable(&printable, buffer_bytes(&readable));
    name_shorten(buffer_bytes(&printable), out);
    buffer_free(&readable);
    buffer_free(&printable);
}
