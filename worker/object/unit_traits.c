#include "worker/object/unit_traits.h"

#include "worker/object/dwarf/value.h"

// GCC records its flags, unless told not to. The last -O holds.
static unsigned traits_by_flags(struct bytes producer)
{
    if (!bytes_find(producer, BYTES(" -g")))
        return 0;
    bool optimized = false;
    for (const char *flag; (flag = bytes_find(producer, BYTES(" -O")));) {
        producer = bytes_between(flag + strlen(" -O"), producer.data + producer.size);
        optimized = !bytes_starts_with(producer, BYTES("0"));
    }
    return optimized ? UNIT_OPTIMIZED : UNIT_NOT_OPTIMIZED;
}

// clang says that it describes a function's calls exactly when it optimizes. Before DWARF 5 that is
// an extension, which some targets go without, so its absence proves nothing.
static unsigned traits_by_calls(const struct dwarf_unit *unit, bool has_code)
{
    const struct abbrev_table *abbrevs = unit->details->abbrevs;
    for (size_t i = 0; i < abbrevs->count; i++)
        if (abbrevs->items[i].describes_calls)
            return UNIT_OPTIMIZED;
    return unit->format.version >= 5 && has_code ? UNIT_NOT_OPTIMIZED : 0;
}

unsigned unit_traits_of(const struct dwarf_unit *unit, bool has_code, struct error *err)
{
    struct bytes producer = dwarf_root_string(unit, FIELD_PRODUCER, err);
    if (bytes_starts_with(producer, BYTES("GNU ")))
        return traits_by_flags(producer);
    if (!bytes_find(producer, BYTES("clang version")))
        return 0;
    return UNIT_BY_CLANG | traits_by_calls(unit, has_code);
}
