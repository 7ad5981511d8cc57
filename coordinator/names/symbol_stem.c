#include "coordinator/names/symbol_stem.h"

static struct bytes cut_suffix(struct bytes name, struct bytes marker)
{
    const char *dot = name.size ? memrchr(name.data, '.', name.size) : NULL;
    if (!dot || !bytes_ends_with(bytes_between(name.data, dot + 1), marker))
        return name;
    return bytes_between(name.data, dot + 1 - marker.size);
}

struct bytes symbol_stem(struct bytes name, bool keep_unique)
{
    name = cut_suffix(cut_suffix(name, BYTES(".llvm.")), BYTES(".part."));
    return keep_unique ? name : cut_suffix(name, BYTES(".__uniq."));
}

struct bytes symbol_c_name(struct bytes name)
{
    struct bytes stem = symbol_stem(name, false), rest = bytes_after(stem, strlen("_ZL"));
    if (!bytes_starts_with(stem, BYTES("_ZL")) || stem.size == symbol_stem(name, true).size)
        return BYTES("");
    size_t digits = 0;
    while (digits < rest.size && rest.data[digits] >= '0' && rest.data[digits] <= '9')
        digits++;
    uint64_t size;
    if (!bytes_to_uint((struct bytes){rest.data, digits}, &size) || size > rest.size - digits)
        return BYTES("");
    return (struct bytes){rest.data + digits, size};
}
