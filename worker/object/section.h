// Checked reading of one section, which is loaded as far as it is read. A cursor from here ends
// where the loaded bytes do, so say how much may follow before reading it. Offsets, in errors too,
// count from the start of the section.
#pragma once

#include "proto/base/cursor.h"
#include "proto/base/number.h"
#include "proto/base/word.h"
#include "worker/object/image.h"

// For what runs for each of millions of entries. Their many checks make compilers take such code
// for cold, and a call keeps its cursor in memory. A HOT_PATH inlines all but the other *_PATHs.
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define HOT_PATH __attribute__((noinline, flatten, hot))
#define SIDE_PATH __attribute__((noinline))

struct section {
    const char *name;
    uint8_t *data;
    uint64_t size; // 0 if the file lacks it
    bool big_endian;
    struct image *image; // NULL if all of `data` is valid
    uint64_t start;      // in the image
};

// The range must lie in the image.
struct section section_in_image(const char *name, struct image *image, uint64_t start,
                                uint64_t size, bool big_endian);

void section_extend(const struct section *section, struct cursor *c, uint64_t size);

// Lets the cursor read `size` more bytes, or up to the end of the section.
static inline void section_need(const struct section *section, struct cursor *c, uint64_t size)
{
    if (cursor_left(c) < size)
        section_extend(section, c, size);
}

// A cursor at `offset` that can read at least `size` bytes, if the section has them.
ALWAYS_INLINE struct cursor section_at(const struct section *section, uint64_t offset,
                                       uint64_t size, struct error *err)
{
    struct cursor c = {section->data, offset, section->size, section->big_endian, err};
    if (offset > section->size) {
        fail_at(err, offset, "an offset points past the end");
        c.pos = c.end;
    } else if (section->image) {
        uint64_t block = (section->start + offset) / IMAGE_BLOCK;
        c.end = section->image->loaded[block]
                    ? number_min((block + 1) * IMAGE_BLOCK - section->start, section->size)
                    : offset;
        section_need(section, &c, size);
    }
    return c;
}

uint64_t section_load_word(const struct section *section, uint64_t offset, size_t size,
                           struct error *err);

// A number of 1 to 8 bytes, as in a table of addresses or offsets. An error names the section.
ALWAYS_INLINE uint64_t section_word_at(const struct section *section, uint64_t offset, size_t size,
                                       struct error *err)
{
    uint64_t start = section->start + offset;
    if (section->big_endian || number_add(offset, sizeof start) > section->size ||
        (section->image && !(section->image->loaded[start / IMAGE_BLOCK] &&
                             section->image->loaded[(start + sizeof start - 1) / IMAGE_BLOCK])))
        return section_load_word(section, offset, size, err);
    return word_load(section->data + offset) & UINT64_MAX >> (64 - 8 * size);
}

// Up to a NUL, which is skipped.
struct bytes section_read_string(const struct section *section, struct cursor *c);
struct bytes section_string_at(const struct section *section, uint64_t offset, struct error *err);

// Puts the section's name into the error, unless that already has one. Always false.
bool section_blame(const struct section *section, struct error *err) __attribute__((cold));

// Ask this, rather than cursor_ok, after reading.
static inline bool section_ok(const struct section *section, struct error *err)
{
    return !error_is_set(err) || section_blame(section, err);
}

#define fail_in(section, err, offset, ...) \
    (error_record(err, ERROR_AT_OFFSET, offset, __VA_ARGS__), section_blame(section, err), \
     error_false())

// Puts a prefix and ": " before the error's text.
void error_add_prefix(struct error *err, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));
