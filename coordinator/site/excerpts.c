#include "coordinator/site/excerpts.h"

#include "coordinator/site/markup.h"
#include "proto/base/number.h"

enum { LINES_BEFORE = 3, LONGEST_LINE = 300, LONGEST_MESSAGE = 1000 };

// Lines `first` to `end`, from 0, of one side.
struct window {
    const struct bytes *lines;
    size_t first, end;
};

static const struct source_text *text_of(struct excerpts *excerpts, enum side side,
                                         struct bytes file)
{
    uint32_t id = interner_add(&excerpts->names[side], file);
    if (id == excerpts->texts[side].count) {
        struct source_text text = {0};
        checkout_read(&excerpts->builds[side].checkout, file, &text.content);
        struct bytes rest = bytes_skip_bom(buffer_bytes(&text.content));
        for (struct bytes line; bytes_next_line(&rest, &line);)
            array_push(&text.lines, line);
        array_push(&excerpts->texts[side], text);
    }
    return &excerpts->texts[side].items[id];
}

static bool window_holds(struct window window, struct bytes line)
{
    for (size_t i = window.first; i < window.end; i++)
        if (bytes_equal(bytes_trim(window.lines[i]), bytes_trim(line)))
            return true;
    return false;
}

static void add_message(struct buffer *out, const struct excerpt_side *side)
{
    if (!side->message.size)
        return;
    buffer_printf(out, "<p class=\"said %s\">", side->tone);
    html_add_excerpt(out, side->message, LONGEST_MESSAGE);
    buffer_add_text(out, "</p>");
}

// A line is marked as edited if the other side has none like it nearby.
static void add_lines(struct buffer *out, const struct excerpt_side *side, struct window own,
                      struct window nearby)
{
    for (size_t i = own.first; i < own.end; i++) {
        bool edited =
            nearby.end && bytes_trim(own.lines[i]).size && !window_holds(nearby, own.lines[i]);
        buffer_printf(out, "<div class=\"row%s%s\"><i>%zu</i><code>",
                      i + 1 == side->line ? " here" : "", edited ? " edited" : "", i + 1);
        html_add_excerpt(out, own.lines[i], LONGEST_LINE);
        buffer_add_text(out, "</code></div>");
        if (i + 1 == side->line)
            add_message(out, side);
    }
}

static struct window window_at(const struct source_text *text, uint32_t line, size_t before,
                               size_t following)
{
    if (!line || line > text->lines.count)
        return (struct window){0};
    return (struct window){text->lines.items, line - 1 - number_min(line - 1, before),
                           number_min(line + following, text->lines.count)};
}

void excerpts_add(struct excerpts *excerpts, const struct excerpt_side sides[SIDE_COUNT],
                  unsigned following, struct buffer *out)
{
    static const struct source_text nothing = {0};
    const struct source_text *texts[SIDE_COUNT] = {text_of(excerpts, OLD, sides[OLD].file),
                                                   text_of(excerpts, NEW, sides[NEW].file)};
    bool same_text =
        bytes_equal(buffer_bytes(&texts[OLD]->content), buffer_bytes(&texts[NEW]->content));
    // One text cannot have the same code on two lines: the checkout has moved on since the old
    // build.
    if (same_text && sides[OLD].line != sides[NEW].line)
        texts[OLD] = &nothing;
    buffer_add_text(out, "<div class=\"beside\">");
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        enum side other = side_other(side);
        struct window own = window_at(texts[side], sides[side].line, LINES_BEFORE, following);
        buffer_printf(out, "<div class=\"%s\"><header>%s ", side_name(side), side_name(side));
        if (sides[side].file.size)
            html_add_place(out, NULL, sides[side].file, sides[side].line);
        if (side == OLD && same_text && own.end &&
            !provenance_sole(excerpts->builds[OLD].checkout.provenance, FACT_SOURCE,
                             sides[OLD].file))
            buffer_add_text(out, " (the text found is the same as the new)");
        buffer_add_text(out, "</header>");
        size_t reach = 2 * (size_t)following + LINES_BEFORE;
        add_lines(out, &sides[side], own, window_at(texts[other], sides[other].line, reach, reach));
        if (!own.end)
            add_message(out, &sides[side]);
        if (!own.end && sides[side].line && excerpts->builds[side].checkout.doubts_today)
            buffer_add_text(out, "<p class=\"note\">This night's source is not at hand.</p>");
        else if (!own.end && sides[side].line)
            buffer_printf(out, "<p class=\"note\">This source is not at hand: pass %s.</p>",
                          side == OLD ? "--old-source-dir" : "--source-dir");
        buffer_add_text(out, "</div>");
    }
    buffer_add_text(out, "</div>\n");
}

void excerpts_free(struct excerpts *excerpts)
{
    for (enum side side = OLD; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < excerpts->texts[side].count; i++) {
            buffer_free(&excerpts->texts[side].items[i].content);
            array_free(&excerpts->texts[side].items[i].lines);
        }
        array_free(&excerpts->texts[side]);
        interner_free(&excerpts->names[side]);
    }
}
