// The header of a raw profile, and what its version says of the sizes of things.
#include "worker/profile/instr_raw.h"

#include "proto/base/number.h"
#include "proto/model/profile/instr_table.h"

static uint64_t padded(uint64_t size)
{
    return size + instr_padding(size);
}

static uint64_t read_word(struct cursor *c)
{
    return cursor_uint(c, INSTR_WORD);
}

// Sets the byte order of `c` too.
static bool read_magic(struct raw_profile *raw, struct cursor *c)
{
    size_t at = c->pos;
    c->big_endian = c->file[at] == INSTR_RAW_MAGIC_64 >> 56;
    uint64_t magic = read_word(c);
    if (magic != INSTR_RAW_MAGIC_64 && magic != INSTR_RAW_MAGIC_32)
        return fail_at(c->err, at, "expected the header of a raw profile");
    raw->pointer_size = magic == INSTR_RAW_MAGIC_64 ? sizeof(uint64_t) : sizeof(uint32_t);
    return true;
}

static bool read_version(struct raw_profile *raw, struct cursor *c)
{
    size_t at = c->pos;
    raw->version = instr_file_take_version(raw->file, c, read_word(c));
    if (raw->version < RAW_OLDEST || raw->version > RAW_NEWEST)
        return fail_at(c->err, at, "raw profile version %u is not supported: only %d to %d are",
                       raw->version, RAW_OLDEST, RAW_NEWEST);
    bool has_bitmaps = raw->version >= RAW_WITH_BITMAPS;
    raw->value_kinds = raw->version >= RAW_WITH_VTABLES ? VALUE_KIND_COUNT : VALUE_VTABLE;
    size_t pointers = 3 + has_bitmaps + (raw->version >= RAW_WITH_UNIFORMITY);
    size_t halves = (raw->value_kinds + 1) / 2 * 2;
    raw->record_size = padded(2 * INSTR_WORD + pointers * raw->pointer_size + sizeof(uint32_t) +
                              halves * sizeof(uint16_t) + (has_bitmaps ? sizeof(uint32_t) : 0));
    raw->vtable_size = padded(INSTR_WORD + raw->pointer_size + sizeof(uint32_t));
    return cursor_ok(c);
}

static struct cursor take_part(struct cursor *c, uint64_t size, uint64_t padding, const char *what)
{
    if (number_add(size, padding) > cursor_left(c))
        fail_at(c->err, c->pos, "the file ends inside its %s: it is cut short or damaged", what);
    struct cursor part = cursor_slice(c, size);
    cursor_bytes(c, padding);
    return part;
}

static bool find_program(struct raw_profile *raw, size_t earlier_ids)
{
    struct instr_file *file = raw->file;
    size_t id_count = file->binary_ids.count - earlier_ids;
    struct counter_owner owner = {id_count ? &file->binary_ids.items[earlier_ids] : NULL, id_count,
                                  cursor_left(&raw->counters)};
    const struct counter_map *program =
        counter_maps_find(file->programs, file->job, owner, file->err);
    if (!program)
        return false;
    raw->program = program;
    raw->records = cursor_over(program->records, file->err);
    raw->records.big_endian = raw->counters.big_endian;
    raw->names = cursor_over(program->names, file->err);
    raw->counters_delta = program->counters_address;
    raw->bitmap_delta = program->bitmap_address;
    return true;
}

static bool read_layout(struct raw_profile *raw, struct cursor *c)
{
    bool has_bitmaps = raw->version >= RAW_WITH_BITMAPS;
    bool has_vtables = raw->version >= RAW_WITH_VTABLES;
    uint64_t ids_size = read_word(c), records = read_word(c), records_padding = read_word(c);
    uint64_t counters = read_word(c), counters_padding = read_word(c);
    uint64_t bitmap_size = has_bitmaps ? read_word(c) : 0;
    uint64_t bitmap_padding = has_bitmaps ? read_word(c) : 0;
    uint64_t uniform_counters = 0, uniform_padding = 0;
    if (raw->version >= RAW_WITH_UNIFORMITY) {
        uniform_counters = read_word(c);
        uniform_padding = read_word(c);
        read_word(c); // their distance from the records
    }
    uint64_t names_size = read_word(c);
    raw->counters_delta = read_word(c);
    raw->bitmap_delta = has_bitmaps ? read_word(c) : 0;
    read_word(c); // the address of the names
    uint64_t vtables = has_vtables ? read_word(c) : 0;
    uint64_t vtable_names_size = has_vtables ? read_word(c) : 0;
    if (read_word(c) >= raw->value_kinds)
        return fail_at(c->err, c->pos - INSTR_WORD,
                       "the header does not fit version %u: it has too many kinds of values",
                       raw->version);

    size_t earlier_ids = raw->file->binary_ids.count;
    struct cursor ids = take_part(c, ids_size, 0, "binary ids");
    instr_file_read_binary_ids(raw->file, &ids);
    size_t counter_size = raw->file->flags & INSTR_BYTE_COVERAGE ? 1 : INSTR_WORD;
    raw->records =
        take_part(c, number_multiply(records, raw->record_size), records_padding, "records");
    raw->counters =
        take_part(c, number_multiply(counters, counter_size), counters_padding, "counters");
    raw->bitmap = take_part(c, bitmap_size, bitmap_padding, "bitmap");
    take_part(c, number_multiply(uniform_counters, INSTR_WORD), uniform_padding,
              "uniform counters");
    raw->file->has_uniformity |= uniform_counters > 0;
    raw->names = take_part(c, names_size, instr_padding(names_size), "names");
    raw->vtables = take_part(c, number_multiply(vtables, raw->vtable_size), 0, "vtables");
    raw->vtable_names =
        take_part(c, vtable_names_size, instr_padding(vtable_names_size), "vtable names");
    raw->room = INSTR_WORD * (cursor_left(&raw->counters) + cursor_left(&raw->bitmap));
    if (records && raw->file->job->input->options & INSTR_OPTION_CORRELATED)
        return fail_with(
            c->err,
            "this profile names its own functions: leave out --binary-file and --debug-info");
    return cursor_ok(c) && (records || !counters || find_program(raw, earlier_ids));
}

bool instr_raw_read_header(struct raw_profile *raw, struct cursor *c)
{
    return read_magic(raw, c) && read_version(raw, c) && read_layout(raw, c);
}
