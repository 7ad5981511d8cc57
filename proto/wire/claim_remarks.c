// Remark files: LLVM's YAML and bitstream, and GCC's JSON.
#include "proto/base/array.h"
#include "proto/base/number.h"
#include "proto/model/remarks/remark.h"
#include "proto/wire/claim.h"

// Large enough that most repeats meet within a part, small enough to share out evenly.
#define YAML_PART_SIZE (32 * MIB)

static bool is_backup(struct bytes name)
{
    static const char *const endings[] = {"~", ".bak", ".orig", ".old", ".rej", ".swp", ".tmp"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (bytes_ends_with(name, bytes_of(endings[i])))
            return true;
    return false;
}

// x.opt.F, x.opt.ld.F, x-opt.ld.F, and the last two followed by .thin.N.F
static bool is_named_for(struct bytes name, struct bytes format)
{
    if (!bytes_ends_with(name, format))
        return false;
    name.size -= format.size;
    return bytes_ends_with(name, BYTES(".opt")) || bytes_ends_with(name, BYTES("opt.ld")) ||
           (bytes_find(name, BYTES("opt.ld.")) && bytes_find(name, BYTES(".thin.")));
}

static bool is_tag_line(struct bytes line)
{
    if (bytes_starts_with(line, BYTES("---")))
        line = bytes_trim(bytes_after(line, 3));
    const char *space = line.size ? memchr(line.data, ' ', line.size) : NULL;
    enum remark_kind kind;
    return bytes_starts_with(line, BYTES("!")) &&
           remark_kind_parse(bytes_after(space ? bytes_between(line.data, space) : line, 1), &kind);
}

// A found file must start with a remark. A named one may start with damage.
static bool looks_like_yaml(const struct candidate *candidate)
{
    struct bytes rest = bytes_skip_bom(candidate->head);
    for (struct bytes line; bytes_next_line(&rest, &line);) {
        line = bytes_trim(line);
        if (is_tag_line(line))
            return true;
        bool preamble =
            !line.size || *line.data == '#' || *line.data == '%' || bytes_equal(line, BYTES("---"));
        if (!preamble && !candidate->named)
            return false;
    }
    return false;
}

static struct claim claim_yaml(const struct candidate *candidate, enum claim_strength strength)
{
    uint64_t parts = candidate->compressed ? 1 : number_divide_up(candidate->size, YAML_PART_SIZE);
    return (struct claim){
        .strength = strength, .kind = INPUT_REMARKS_YAML, .parts = (uint32_t)parts};
}

struct claim claim_remarks(const struct candidate *candidate)
{
    struct bytes name = candidate->name;
    if (is_backup(name) && !candidate->named)
        return (struct claim){0};
    if (bytes_ends_with(name, BYTES(".yaml-strtab")))
        return (struct claim){
            .strength = CLAIM_BY_CONTENT,
            .kind = INPUT_REMARKS_YAML,
            .unreadable =
                "yaml-strtab remarks hold no strings; use -fsave-optimization-record=yaml",
        };
    if (bytes_starts_with(candidate->head, BYTES("RMRK")))
        return (struct claim){.strength = CLAIM_BY_CONTENT, .kind = INPUT_REMARKS_BITSTREAM};
    if (looks_like_yaml(candidate))
        return claim_yaml(candidate, CLAIM_BY_CONTENT);
    if (is_named_for(name, BYTES(".yaml")))
        return claim_yaml(candidate, CLAIM_BY_NAME);
    if (is_named_for(name, BYTES(".bitstream")))
        return (struct claim){.strength = CLAIM_BY_NAME, .kind = INPUT_REMARKS_BITSTREAM};
    bool gcc_head = bytes_starts_with(bytes_trim(bytes_skip_bom(candidate->head)), BYTES("[")) &&
                    bytes_find(candidate->head, BYTES("\"generator\"")) &&
                    bytes_find(candidate->head, BYTES("\"pkgversion\""));
    if (gcc_head || bytes_ends_with(name, BYTES(".opt-record.json")))
        return (struct claim){.strength = CLAIM_BY_CONTENT, .kind = INPUT_REMARKS_GCC};
    return (struct claim){0};
}
