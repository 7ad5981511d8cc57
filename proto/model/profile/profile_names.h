// The names in profiles, keyed by GUID: the first 8 bytes of a name's MD5. An input may give the
// name, the GUID alone, or both; all of them get the same id. Zero-initialise it.
#pragma once

#include "proto/base/buffer.h"
#include "proto/base/cursor.h"
#include "proto/base/id_map.h"
#include "proto/base/interner.h"

struct profile_names {
    struct id_map guids;       // numbers the names
    ARRAY(struct bytes) texts; // by id; empty while only the GUID is known

    // Every text seen, so that each is hashed once. Two with one GUID share an id, whose text is
    // the bytewise smaller; the other is a rival.
    struct interner spellings;
    ARRAY(uint32_t) spelling_ids;
    ARRAY(struct bytes) rivals;
};

uint32_t profile_names_add(struct profile_names *names, struct bytes text);
uint32_t profile_names_add_guid(struct profile_names *names, uint64_t guid);
uint32_t profile_names_adopt(struct profile_names *names, const struct profile_names *from,
                             uint32_t id);

// Renumbers the names in LLVM's order: bare GUIDs numerically, then texts bytewise.
// Returns each old id's new one; the caller frees it.
uint32_t *profile_names_sort(struct profile_names *names);

void profile_names_free(struct profile_names *names);

static inline uint32_t profile_names_count(const struct profile_names *names)
{
    return (uint32_t)names->texts.count;
}

static inline uint64_t profile_name_guid(const struct profile_names *names, uint32_t id)
{
    return names->guids.keys.items[id];
}

static inline struct bytes profile_name_text(const struct profile_names *names, uint32_t id)
{
    return names->texts.items[id];
}

// Appends the text, or else the GUID in decimal.
static inline void profile_name_print(const struct profile_names *names, uint32_t id,
                                      struct buffer *out)
{
    if (names->texts.items[id].size)
        buffer_add(out, names->texts.items[id]);
    else
        buffer_add_decimal(out, profile_name_guid(names, id));
}

// The same for a cell or a message: borrowed from `names`, or made in `arena`.
struct bytes profile_name_shown(const struct profile_names *names, uint32_t id,
                                struct arena *arena);

// In a segment a name is a sized text, or an empty one and 8 bytes of GUID.
void profile_name_encode(struct bytes text, uint64_t guid, struct buffer *out);

// A segment's names, read and hashed, which needs no lock on the table.
struct profile_name_list {
    struct hashed_name {
        struct bytes text;
        uint64_t hash; // hash_bytes of the text; without one, the GUID
    } *items;
    size_t count;
};

// Reads a count and that many names. The list is empty on failure.
void profile_name_list_decode(struct profile_name_list *list, struct cursor *c);

// The id of a name that was taken before; 0 for any other.
uint32_t profile_names_find(const struct profile_names *names, const struct hashed_name *name);

// Adds the names, and frees the list. Returns their ids, which the caller frees.
uint32_t *profile_names_take(struct profile_names *names, struct profile_name_list *list);
