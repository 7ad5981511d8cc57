#include "coordinator/analysis/findings/miss_groups.h"

#include "coordinator/analysis/findings/heat_tally.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

uint32_t group_list_add(struct group_list *list, uint64_t key, enum cause_id cause,
                        struct miss_position first)
{
    uint32_t id = id_map_add(&list->keys, key);
    if (id == list->groups.count)
        array_push(&list->groups, (struct miss_group){key, cause, .first = first});
    else if (miss_position_compare(&first, &list->groups.items[id].first, &list->paths) < 0)
        list->groups.items[id].first = first;
    return id;
}

static int compare_sites(const void *left, const void *right, void *paths)
{
    const struct miss_site *a = left, *b = right;
    int order = number_compare(sort_pair(a->group, a->vague), sort_pair(b->group, b->vague));
    order = order ? order : number_compare(b->hotness, a->hotness);
    order = order ? order : number_compare(b->estimate, a->estimate);
    return order ? order : miss_position_compare(&a->first, &b->first, paths);
}

void group_list_trim_sites(struct group_list *list)
{
    struct miss_site *sites = list->sites.items;
    sort_items(sites, list->sites.count, sizeof *sites, compare_sites, &list->paths);
    size_t kept = 0;
    for (size_t i = 0; i < list->sites.count; i++)
        if (kept < FINDING_MOST_PLACES || sites[kept - FINDING_MOST_PLACES].group != sites[i].group)
            sites[kept++] = sites[i];
    list->sites.count = kept;
}

static void spend_lines(struct group_list *list)
{
    struct heat_tally tally = {0};
    for (size_t i = 0; i < list->lines.count; i++) {
        const struct line_heat *heat = &list->lines.items[i];
        uint64_t *hotness = &list->groups.items[heat->group].hotness;
        *hotness = number_add(*hotness, heat_tally_add(&tally, hash_mix(heat->line, heat->group),
                                                       heat->host, heat->hotness));
    }
    heat_tally_free(&tally);
    list->lines.count = 0;
}

// Ties keep the order of the remark table, which depends on its content alone.
static int compare_groups(const void *left, const void *right, void *paths)
{
    const struct miss_group *a = left, *b = right;
    int order = number_compare(b->hotness, a->hotness);
    order = order ? order : number_compare(b->estimate, a->estimate);
    order = order ? order : number_compare(a->cause, b->cause);
    return order ? order : miss_position_compare(&a->first, &b->first, paths);
}

void group_list_rank(struct group_list *list, uint64_t limit)
{
    spend_lines(list);
    size_t count = list->groups.count, kept = 0;
    sort_items(list->groups.items, count, sizeof *list->groups.items, compare_groups, &list->paths);
    list->groups.count = number_min(count, limit);
    list->left_out = number_add(list->left_out, count - list->groups.count);
    struct id_map ranks = {0};
    for (size_t i = 0; i < list->groups.count; i++)
        id_map_add(&ranks, list->groups.items[i].key);
    for (size_t i = 0; i < list->sites.count; i++) {
        struct miss_site site = list->sites.items[i];
        if (id_map_find(&ranks, list->keys.keys.items[site.group], &site.group))
            list->sites.items[kept++] = site;
    }
    list->sites.count = kept;
    id_map_free(&list->keys);
    list->keys = ranks;
    group_list_trim_sites(list);
}

// Each starts with its kind and its group's key, and a group comes before what is of it.
enum record_kind { OF_GROUP, OF_SITE, OF_LINE, OF_LEFT_OUT, RECORD_KIND_COUNT };

static struct buffer *begin_record(enum record_kind kind, uint64_t key, struct buffer *buckets,
                                   size_t count)
{
    struct buffer *out = &buckets[bucket_of_key(key, count)];
    buffer_add_byte(out, kind);
    buffer_add_little_endian(out, key, sizeof key);
    return out;
}

static void encode_position(const struct group_list *list, struct miss_position at,
                            struct buffer *out)
{
    bool located = at.place.file != REMARK_NO_FILE;
    const uint64_t numbers[] = {at.place.line, at.place.column, at.number.letter, at.number.index,
                                located};
    buffer_add_ulebs(out, numbers, COUNT_OF(numbers));
    if (located)
        buffer_add_sized(out, interner_get(&list->paths, at.place.file));
}

static struct miss_position decode_position(struct group_list *list, struct cursor *c)
{
    struct miss_position at = {.place.line = cursor_uleb32(c)};
    at.place.column = cursor_uleb32(c);
    at.number.letter = cursor_uleb32(c);
    at.number.index = cursor_uleb32(c);
    at.place.file =
        cursor_below(c, 2) ? interner_add(&list->paths, cursor_sized(c)) : REMARK_NO_FILE;
    return at;
}

void group_list_encode(const struct group_list *list, struct buffer *buckets, size_t count)
{
    const struct miss_group *groups = list->groups.items;
    if (list->left_out)
        buffer_add_uleb(begin_record(OF_LEFT_OUT, 0, buckets, count), list->left_out);
    for (size_t i = 0; i < list->groups.count; i++) {
        struct buffer *out = begin_record(OF_GROUP, groups[i].key, buckets, count);
        const uint64_t numbers[] = {groups[i].cause, groups[i].hotness, groups[i].estimate,
                                    groups[i].site_count};
        encode_position(list, groups[i].first, out);
        buffer_add_ulebs(out, numbers, COUNT_OF(numbers));
    }
    for (size_t i = 0; i < list->sites.count; i++) {
        const struct miss_site *site = &list->sites.items[i];
        struct buffer *out = begin_record(OF_SITE, groups[site->group].key, buckets, count);
        const uint64_t numbers[] = {site->vague, site->hotness, site->estimate, site->shown.letter,
                                    site->shown.index};
        encode_position(list, site->first, out);
        buffer_add_ulebs(out, numbers, COUNT_OF(numbers));
    }
    for (size_t i = 0; i < list->lines.count; i++) {
        const struct line_heat *heat = &list->lines.items[i];
        const uint64_t numbers[] = {heat->line, heat->host, heat->hotness};
        buffer_add_ulebs(begin_record(OF_LINE, groups[heat->group].key, buckets, count), numbers,
                         COUNT_OF(numbers));
    }
}

static void decode_group(struct group_list *list, uint64_t key, struct cursor *c)
{
    struct miss_position first = decode_position(list, c);
    uint32_t id = group_list_add(list, key, (enum cause_id)cursor_below(c, CAUSE_COUNT), first);
    struct miss_group *group = &list->groups.items[id];
    group->hotness = number_add(group->hotness, cursor_uleb(c));
    group->estimate = number_add(group->estimate, cursor_uleb(c));
    group->site_count = number_add(group->site_count, cursor_uleb(c));
}

static void decode_site(struct group_list *list, uint32_t group, struct cursor *c)
{
    struct miss_site site = {group, .first = decode_position(list, c)};
    site.vague = cursor_below(c, 2);
    site.hotness = cursor_uleb(c);
    site.estimate = cursor_uleb(c);
    site.shown.letter = cursor_uleb32(c);
    site.shown.index = cursor_uleb32(c);
    array_push(&list->sites, site);
}

static void decode_line(struct group_list *list, uint32_t group, struct cursor *c)
{
    uint64_t n[3];
    cursor_ulebs(c, n, COUNT_OF(n));
    array_push(&list->lines, (struct line_heat){group, n[0], n[1], n[2]});
}

void group_list_decode(struct group_list *list, struct cursor *c)
{
    while (cursor_left(c)) {
        enum record_kind kind = (enum record_kind)cursor_below(c, RECORD_KIND_COUNT);
        uint64_t key = cursor_uint(c, sizeof key);
        uint32_t group;
        if (kind == OF_LEFT_OUT)
            list->left_out = number_add(list->left_out, cursor_uleb(c));
        else if (kind == OF_GROUP)
            decode_group(list, key, c);
        else if (!id_map_find(&list->keys, key, &group))
            cursor_fail(c, "a miss is of no group");
        else if (kind == OF_SITE)
            decode_site(list, group, c);
        else
            decode_line(list, group, c);
    }
}

void group_list_free(struct group_list *list)
{
    array_free(&list->groups);
    array_free(&list->sites);
    array_free(&list->lines);
    id_map_free(&list->keys);
    interner_free(&list->paths);
}
