// Misses with one cause and subject are a group, and the best groups become findings. A list may
// have only some of a group's sites; lists that have no site in common can be added up.
#pragma once

#include "coordinator/analysis/findings/misses.h"

struct miss_group {
    uint64_t key;
    enum cause_id cause;
    uint64_t hotness, estimate, site_count;
    struct miss_position first; // of its misses
};

struct miss_site {
    uint32_t group;
    bool vague;
    uint64_t hotness, estimate;
    struct miss_position first;
    struct miss_number shown; // the hottest miss
};

// Samples that a group has yet to count. A line's are spent once, however many sites it has.
struct line_heat {
    uint32_t group;
    uint64_t line, host, hotness;
};

// Zero-initialise it.
struct group_list {
    ARRAY(struct miss_group) groups;
    ARRAY(struct miss_site) sites;
    ARRAY(struct line_heat) lines;
    uint64_t left_out; // groups that ranking has dropped
    struct id_map keys;
    struct interner paths; // of the positions
};

// The index of the group, which is added if it is new. `first` is where this part of it begins.
uint32_t group_list_add(struct group_list *list, uint64_t key, enum cause_id cause,
                        struct miss_position first);

// Orders the sites by group and then by weight, those without a line to edit last, and keeps as
// many as a finding shows.
void group_list_trim_sites(struct group_list *list);

// Each group must be whole. Keeps the best, in order, and trims their sites.
void group_list_rank(struct group_list *list, uint64_t limit);

// Each group goes to the bucket that its key picks.
void group_list_encode(const struct group_list *list, struct buffer *buckets, size_t count);

// Adds what one bucket holds.
void group_list_decode(struct group_list *list, struct cursor *c);

void group_list_free(struct group_list *list);
