#include "coordinator/names/crate_name.h"

#include <ctype.h>

// A length, an optional "_" if `separated`, and that many bytes.
static struct bytes identifier_at(struct bytes rest, bool separated)
{
    size_t digits = 0;
    while (digits < rest.size && isdigit((unsigned char)rest.data[digits]))
        digits++;
    uint64_t size;
    if (!bytes_to_uint((struct bytes){rest.data, digits}, &size))
        return BYTES("");
    rest = bytes_after(rest, digits);
    rest = bytes_after(rest, separated && bytes_starts_with(rest, BYTES("_")));
    return size <= rest.size ? (struct bytes){rest.data, size} : BYTES("");
}

static struct bytes after_disambiguator(struct bytes rest)
{
    const char *end = bytes_starts_with(rest, BYTES("s")) ? bytes_find(rest, BYTES("_")) : NULL;
    return end ? bytes_between(end + 1, rest.data + rest.size) : rest;
}

// A path opens with its wrappers, the outermost first, and then names the crate that they are in.
static struct bytes crate_of_path(struct bytes rest)
{
    while (rest.size > 2) {
        char tag = rest.data[0];
        rest = bytes_after(rest, tag == 'N' ? 2 : 1); // a nested name has a letter for its kind
        if (tag == 'C')
            return identifier_at(after_disambiguator(rest), true);
        if (tag == 'M' || tag == 'X') // an impl block
            rest = after_disambiguator(rest);
        else if (tag != 'N' && tag != 'I') // 'I' has generic arguments
            break;
    }
    return BYTES("");
}

struct bytes crate_name_of(struct bytes name)
{
    if (bytes_starts_with(name, BYTES("_R")))
        return crate_of_path(bytes_after(name, strlen("_R")));
    if (!bytes_starts_with(name, BYTES("_ZN")))
        return BYTES("");
    struct bytes first = identifier_at(bytes_after(name, strlen("_ZN")), false);
    return bytes_starts_with(first, BYTES("_$LT$")) ? BYTES("") : first;
}

bool crate_may_define(struct bytes crate, struct bytes name)
{
    for (const char *at; crate.size && (at = bytes_find(name, crate));) {
        bool starts = at > name.data && at[-1] == '$';
        name = bytes_between(at + crate.size, name.data + name.size);
        if (starts && bytes_starts_with(name, BYTES("..")))
            return true;
    }
    return false;
}

bool rust_name_is_closure(struct bytes name)
{
    return bytes_starts_with(name, BYTES("_RNC")) || bytes_find(name, BYTES("$u7b$$u7b$closure"));
}
