#include "coordinator/cli/diff_files.h"

#include "coordinator/print/format.h"
#include "coordinator/report/diff/printers.h"
#include "coordinator/site/diff_page.h"

#define JSON_FILE "diff.json"

static void append_json(void *folder, struct bytes text)
{
    output_folder_append(folder, JSON_FILE, text);
}

static void print_full_text(const struct comparison *comparison, struct buffer *out)
{
    diff_print_text(comparison, DIFF_FULL, out);
}

static const struct {
    const char *file;
    void (*print)(const struct comparison *comparison, struct buffer *out);
} outputs[FORMAT_COUNT] = {
    [FORMAT_HTML] = {"index.html", NULL},
    [FORMAT_JSON] = {JSON_FILE, NULL},
    [FORMAT_TEXT] = {"diff.txt", print_full_text},
    [FORMAT_SARIF] = {"diff.sarif", diff_print_sarif},
    [FORMAT_MARKDOWN] = {"diff.md", diff_print_markdown},
};

void diff_files_write(const struct comparison *comparison, unsigned formats, bool beside_report,
                      struct output_folder *folder)
{
    struct buffer text = {0};
    for (enum format format = 0; format < FORMAT_COUNT; format++, text.size = 0) {
        if (!(formats & 1U << format))
            continue;
        const char *file = outputs[format].file;
        if (format == FORMAT_JSON) {
            diff_print_json(comparison, &text, (struct json_drain){append_json, folder});
        } else if (format != FORMAT_HTML) {
            outputs[format].print(comparison, &text);
        } else if (beside_report) {
            file = DIFF_PAGE;
            diff_print_html(comparison, &(struct page_link){"Report", "index.html"}, 1, &text);
        } else {
            diff_print_html(comparison, NULL, 0, &text);
            page_write_stylesheet(folder);
        }
        output_folder_append(folder, file, buffer_bytes(&text));
    }
    buffer_free(&text);
}

const char *diff_files_first(unsigned formats)
{
    return outputs[__builtin_ctz(formats)].file;
}
