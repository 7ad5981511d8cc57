#include "coordinator/editor/offers.h"

#include "coordinator/editor/file_uri.h"
#include "proto/base/path.h"
#include "proto/base/utf8.h"

#include <unistd.h>

// NULL unless the name stays inside the checkout.
static const char *path_in(const char *checkout, struct bytes name, struct arena *arena)
{
    struct buffer tidy = {0};
    path_tidy(name, &tidy);
    bool inside = name.size && name.data[0] != '/' && strlen(name.data) == name.size &&
                  !bytes_starts_with(buffer_bytes(&tidy), BYTES("../"));
    buffer_free(&tidy);
    return inside ? file_real_path(path_join(arena, bytes_of(checkout), name), arena) : NULL;
}

static bool read_edit(struct offer *trial, const struct json_node *given, const char *checkout,
                      struct arena *arena)
{
    uint64_t line = json_count_at(given, "line");
    struct offer_edit edit = {path_in(checkout, json_string_at(given, "file"), arena), line - 1,
                              json_string_at(given, "old"), json_string_at(given, "new")};
    if (!edit.path || !line || !json_is(json_at(given, "old"), JSON_STRING) ||
        !json_is(json_at(given, "new"), JSON_STRING))
        return false;
    edit.old = edit.line ? edit.old : bytes_skip_bom(edit.old);
    edit.new = edit.line ? edit.new : bytes_skip_bom(edit.new);
    for (size_t i = 0; i < trial->edit_count; i++)
        if (trial->edits[i].line == edit.line && strcmp(trial->edits[i].path, edit.path) == 0)
            return false;
    trial->edits[trial->edit_count++] = edit;
    return true;
}

static double percent_saved(double ratio)
{
    return (1 - ratio) * 100;
}

static struct bytes title_of(const struct json_node *given, struct arena *arena)
{
    struct buffer title = {0};
    struct bytes remedy = json_string_at(given, "remedy");
    struct bytes caution = json_string_at(given, "caution");
    utf8_add_printable(&title, remedy.size ? remedy : json_string_at(given, "title"));
    const char *joint = ", and build with ";
    for (const struct json_node *flag = json_items_at(given, "flags"); flag; flag = flag->next) {
        buffer_add_text(&title, joint);
        utf8_add_printable(&title, flag->text);
        joint = " ";
    }
    double ratio, low, high;
    if (json_real_at(given, "ratio", &ratio)) {
        buffer_printf(&title, ": %.1f%% less time", percent_saved(ratio));
        if (json_real_at(given, "low", &low) && json_real_at(given, "high", &high))
            buffer_printf(&title, " (%.1f%% to %.1f%%)", percent_saved(high), percent_saved(low));
    }
    if (caution.size) {
        buffer_add_text(&title, ". Caution: ");
        utf8_add_printable(&title, caution);
    }
    struct bytes copy = arena_copy(arena, buffer_bytes(&title));
    buffer_free(&title);
    return copy;
}

static bool read_trial(struct offers *trials, const struct json_node *given, const char *checkout)
{
    struct arena *arena = &trials->arena;
    const struct json_node *first = json_items_at(given, "edits");
    if (!first || !bytes_equal(json_string_at(given, "verdict"), BYTES("faster")))
        return true;
    size_t count = 0;
    for (const struct json_node *edit = first; edit; edit = edit->next)
        count++;
    struct offer trial = {.title = title_of(given, arena),
                          .edits = arena_alloc(arena, count, sizeof *trial.edits),
                          .line = json_count_at(given, "line") - 1};
    for (const struct json_node *edit = first; edit; edit = edit->next)
        if (!read_edit(&trial, edit, checkout, arena))
            return false;
    struct bytes file = json_string_at(given, "file");
    if (file.size)
        trial.path = file_real_path(path_join(arena, bytes_of(checkout), file), arena);
    array_push(&trials->faster, trial);
    return true;
}

bool offers_load(struct offers *trials, const char *path, const char *root, struct error *err)
{
    const struct json_node *all = json_tree_load(path, &trials->arena, err);
    if (!all || json_count_at(all, "schema") != 1)
        return fail_with(err, "expected trials with \"schema\": 1");
    const char *checkout = json_string_at(all, "checkout").data;
    if (*checkout != '/' || access(checkout, F_OK) != 0)
        checkout = root ? root : ".";
    size_t number = 1;
    for (const struct json_node *given = json_items_at(all, "trials"); given;
         given = given->next, number++)
        if (!read_trial(trials, given, checkout))
            fail_with(err,
                      "trial %zu is left out: each edit needs a \"file\" in the checkout, a "
                      "\"line\" of its own, \"old\" and \"new\"",
                      number);
    return !error_is_set(err);
}

void offers_free(struct offers *trials)
{
    array_free(&trials->faster);
    arena_free(&trials->arena);
}

static bool reads_from(const struct text *text, size_t line, struct bytes lines)
{
    for (struct bytes wanted; bytes_next_line(&lines, &wanted); line++)
        if (line >= text_line_count(text) || !bytes_equal(text_line(text, line), wanted))
            return false;
    return true;
}

bool offer_edit_fits(const struct offer_edit *edit, const struct text *text, size_t line)
{
    if (line >= text_line_count(text) || !bytes_equal(text_line(text, line), edit->old))
        return false;
    // An edit that adds a pragma keeps the old line below it.
    struct bytes rest = edit->new, part;
    for (size_t above = 0; above <= line && bytes_next_line(&rest, &part); above++)
        if (bytes_equal(part, edit->old) && reads_from(text, line - above, edit->new))
            return false;
    return true;
}
