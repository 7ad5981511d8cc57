#include "coordinator/site/hottest.h"

#include "coordinator/print/sheet_text.h"
#include "coordinator/site/chart.h"
#include "coordinator/site/markup.h"
#include "proto/base/number.h"
#include "proto/base/sort.h"

enum {
    USUAL_ROWS = 15,
    ROWS_PER_FUNCTION = 3,
    LINES_CONSIDERED = 1000,
    // Whole names take kilobytes, so a long list has them in its first rows only.
    DETAILED_ROWS = 50,
    LONGEST_VALUE = 300,
    LONGEST_BRIEF_VALUE = 80,
};

struct ranked_rows {
    ARRAY(struct sort_entry) rows;
};

// Without a profile, a remark that many compiles repeat comes first.
static uint64_t weight_of(const struct catalog *catalog, const struct remark *remark)
{
    return catalog->has_hotness ? remark_hotness(catalog->remarks, remark) : remark->count;
}

static bool same_line(const struct remark *a, const struct remark *b)
{
    return remark_is_located(a) && a->place.line && a->place.file == b->place.file &&
           a->place.line == b->place.line;
}

static void rank_all(const struct catalog *catalog, struct ranked_rows *ranking)
{
    for (uint32_t row = 0; row < catalog->shown.count; row++)
        array_push(
            &ranking->rows,
            (struct sort_entry){~weight_of(catalog, selection_at(&catalog->shown, row)), row});
    sort_by_key(ranking->rows.items, ranking->rows.count);
}

// As the site chooses among the remarks that it folds.
static bool outranks(const struct catalog *catalog, struct sort_entry a, struct sort_entry b)
{
    return a.key != b.key ? a.key < b.key
                          : selection_at(&catalog->shown, a.id)->count >
                                selection_at(&catalog->shown, b.id)->count;
}

// The best notable remark of each line.
static void rank_notable(const struct catalog *catalog, struct ranked_rows *ranking)
{
    const struct remark_selection *shown = &catalog->shown;
    for (uint32_t row = 0; row < catalog->shown.count; row++) {
        if (!catalog_is_notable(catalog, row))
            continue;
        struct sort_entry entry = {~weight_of(catalog, selection_at(shown, row)), row};
        if (!ranking->rows.count || !same_line(selection_at(shown, array_last(&ranking->rows)->id),
                                               selection_at(shown, row)))
            array_push(&ranking->rows, entry);
        else if (outranks(catalog, entry, *array_last(&ranking->rows)))
            *array_last(&ranking->rows) = entry;
    }
    sort_by_key(ranking->rows.items, ranking->rows.count);
}

static bool lists_notable(const struct catalog *catalog, struct optional_number count)
{
    return !count.given && catalog->totals.notable;
}

static struct ranked_rows rank(const struct catalog *catalog, struct optional_number count)
{
    struct ranked_rows ranking = {0};
    (lists_notable(catalog, count) ? rank_notable : rank_all)(catalog, &ranking);
    ranking.rows.count =
        number_min(ranking.rows.count, count.given ? count.value : LINES_CONSIDERED);
    return ranking;
}

struct digest hottest_candidates(const struct catalog *catalog, struct optional_number count)
{
    struct ranked_rows ranking = rank(catalog, count);
    struct digest digest = {0};
    SORT_BY(ranking.rows.items, ranking.rows.count, row, row);
    for (size_t i = 0; i < ranking.rows.count; i++)
        array_push(&digest.bundles, bundle_of_row(catalog, ranking.rows.items[i].id));
    array_free(&ranking.rows);
    return digest;
}

static void keep_few_of_each_function(const struct catalog *catalog, struct ranked_rows *ranking)
{
    const struct remark_selection *shown = &catalog->shown;
    size_t kept = 0;
    for (size_t i = 0; i < ranking->rows.count && kept < USUAL_ROWS; i++) {
        size_t siblings = 0;
        for (size_t earlier = 0; earlier < kept; earlier++)
            siblings += selection_at(shown, ranking->rows.items[earlier].id)->function ==
                        selection_at(shown, ranking->rows.items[i].id)->function;
        if (siblings < ROWS_PER_FUNCTION)
            ranking->rows.items[kept++] = ranking->rows.items[i];
    }
    ranking->rows.count = kept;
}

// Whether a link to the place would arrive at a line.
static bool has_line(const struct catalog *catalog, struct remark_place place)
{
    if (!place.line)
        return false;
    const struct site_file *file = &catalog->files.items[catalog_file(catalog, place)];
    return file->status != SOURCE_FOUND || place.line <= file->line_count;
}

static struct bytes path_of(const struct catalog *catalog, struct remark_place place)
{
    return interner_get(&catalog->paths, catalog_file(catalog, place));
}

static void add_short_name(struct buffer *out, struct bytes readable)
{
    struct buffer brief = {0};
    name_shorten(readable, &brief);
    html_add_element(out, "span", "name", buffer_bytes(&brief));
    buffer_free(&brief);
}

static void add_argument(struct buffer *out, const struct catalog *catalog,
                         const struct remark_argument *argument, bool detailed)
{
    bool names_function = catalog->roles.items[argument->key] & ROLE_NAMING_KEY;
    struct buffer scratch = {0};
    struct bytes value = names_function ? catalog_readable(catalog, argument->value, &scratch)
                                        : catalog_string(catalog, argument->value);
    if (names_function && detailed && has_line(catalog, argument->place)) {
        html_add_definition(out, "", value, path_of(catalog, argument->place),
                            argument->place.line);
    } else if (names_function && detailed && catalog_has_page(catalog, argument->value)) {
        html_add_callee(out, catalog_address(catalog, argument->value), value);
    } else if (names_function && detailed) {
        html_add_function(out, NULL, catalog_address(catalog, argument->value), value);
    } else if (names_function) {
        add_short_name(out, value);
    } else if (detailed && has_line(catalog, argument->place)) {
        html_begin_source_link(out, "", path_of(catalog, argument->place), argument->place.line,
                               NULL);
        html_add_text(out, value);
        buffer_add_text(out, "</a>");
    } else {
        html_add_excerpt(out, value, detailed ? LONGEST_VALUE : LONGEST_BRIEF_VALUE);
    }
    buffer_free(&scratch);
}

static void add_hotness(struct buffer *out, const struct catalog *catalog,
                        const struct remark *remark, bool detailed)
{
    buffer_add_text(out, "<td class=\"number hot\">");
    if (remark_hotness_source(catalog->remarks, remark) == HOTNESS_ESTIMATED)
        buffer_add_text(out, "<abbr title=\"Estimated from a profile\">~</abbr>");
    if (remark_hotness_source(catalog->remarks, remark) != HOTNESS_NONE) {
        format_number(
            out, COLUMN_PERCENT,
            cell_share(remark_hotness(catalog->remarks, remark), catalog->totals.hottest).number);
        if (detailed)
            chart_add_bar(out, remark_hotness(catalog->remarks, remark), catalog->totals.hottest);
    }
    buffer_add_text(out, "</td>");
}

// A link to the remark under its line, as remarkAddress in web/address.js makes it. The list of all
// remarks has some that the source page would hide, or fold into another function's.
static void add_remark_place(struct buffer *out, const struct catalog *catalog,
                             const struct remark *remark, bool of_all)
{
    const struct remark_topic *topic = catalog_topic(catalog, remark);
    struct buffer settings = {0};
    if (of_all) {
        buffer_add_text(&settings, "&amp;show=all&amp;in=");
        html_add_function_key(&settings, catalog_address(catalog, remark->function));
    }
    buffer_printf(&settings, "&amp;note=%u/", (unsigned)remark->place.column);
    html_add_url_value(&settings, remark_string(catalog->topics, topic->pass));
    buffer_add_byte(&settings, '/');
    html_add_url_value(&settings, remark_string(catalog->topics, topic->name));
    html_add_place_with(out, "", path_of(catalog, remark->place),
                        has_line(catalog, remark->place) ? remark->place.line : 0,
                        buffer_text(&settings));
    buffer_free(&settings);
}

static void add_where(struct buffer *out, const struct catalog *catalog,
                      const struct remark *remark, bool detailed, bool of_all)
{
    struct buffer scratch = {0};
    struct bytes readable = catalog_readable(catalog, remark->function, &scratch);
    buffer_add_text(out, "<td class=\"where\">");
    if (remark_is_located(remark))
        add_remark_place(out, catalog, remark, of_all);
    if (detailed)
        html_add_function(out, "", catalog_address(catalog, remark->function), readable);
    else
        add_short_name(out, readable);
    buffer_add_text(out, "</td>");
    buffer_free(&scratch);
}

static void add_remark(struct buffer *out, const struct catalog *catalog,
                       const struct remark *remark, bool detailed, bool of_all)
{
    const struct remark_table *remarks = catalog->remarks;
    const struct remark_topic *topic = catalog_topic(catalog, remark);
    const struct remark_message *message = &remarks->messages.items[remark->message];
    buffer_add_text(out, "<tr>");
    if (catalog->has_hotness)
        add_hotness(out, catalog, remark, detailed);
    buffer_printf(out, "<td class=\"message\"><span class=\"kind %s\" title=\"%s\">%s",
                  kind_family(topic->kind), remark_kind_name(topic->kind), side_sign(topic->side));
    struct bytes pass = remark_string(catalog->topics, topic->pass);
    html_add_text(out, pass.size ? pass : remark_string(catalog->topics, topic->name));
    buffer_add_text(out, "</span> ");
    for (size_t i = 0; i < message->count; i++)
        add_argument(out, catalog, &remarks->arguments.items[message->arguments[i]], detailed);
    buffer_add_text(out, "</td>");
    add_where(out, catalog, remark, detailed, of_all);
    buffer_add_text(out, "</tr>\n");
}

void hottest_add(struct buffer *out, const struct catalog *catalog, struct optional_number count)
{
    size_t rows = number_min(count.given ? count.value : USUAL_ROWS, catalog->totals.all);
    if (!rows)
        return;
    struct ranked_rows ranking = rank(catalog, count);
    bool notable = lists_notable(catalog, count);
    if (notable)
        keep_few_of_each_function(catalog, &ranking);

    buffer_printf(out,
                  "<article class=\"panel\" id=\"hottest\"><header><h3>%s %s</h3><a class=\"all\" "
                  "href=\"#/remarks%s\">All ",
                  catalog->has_hotness ? "Hottest" : "Most repeated",
                  notable ? "missed optimizations" : "remarks", notable ? "" : "?show=all");
    format_number(out, COLUMN_COUNT, notable ? catalog->totals.notable : catalog->totals.all);
    buffer_printf(out,
                  "</a></header><table class=\"remarks\"><thead><tr>%s<th>Remark</th><th>Where</th>"
                  "</tr></thead><tbody>\n",
                  catalog->has_hotness ? "<th class=\"number\">Hotness</th>" : "");
    for (size_t i = 0; i < number_min(rows, ranking.rows.count); i++)
        add_remark(out, catalog, selection_at(&catalog->shown, ranking.rows.items[i].id),
                   i < DETAILED_ROWS, !notable);
    buffer_add_text(out, "</tbody></table></article>\n");
    array_free(&ranking.rows);
}
