// What an editor sends to `optmill lsp`, and the JSON files that the server reads.
#include "coordinator/editor/server.h"
#include "proto/base/file.h"
#include "proto/base/number.h"
#include "proto/model/remarks/remark_batch.h"
#include "tests/fuzz/targets.h"

// No such file exists, so the text that the editor opens counts as the one that was compiled.
#define SOURCE "/optmill-fuzz/a.c"
#define OPEN \
    "{\"method\": \"textDocument/didOpen\", \"params\": {\"textDocument\": {\"uri\": " \
    "\"file://" SOURCE "\", \"text\": \"a\\nb\\n\"}}}"
#define ACTIONS \
    "{\"id\": 1, \"method\": \"textDocument/codeAction\", \"params\": {\"textDocument\": " \
    "{\"uri\": \"file://" SOURCE "\"}, \"range\": {\"start\": {\"line\": 0, \"character\": 0}, " \
    "\"end\": {\"line\": 9, \"character\": 0}}}}"
#define START "{\"id\": 0, \"method\": \"initialize\", \"params\": {\"rootUri\": \"file:///\"}}"

// It serves as report.json and as try.json.
#define RESULTS \
    BYTES("{\"schema\": 1, \"findings\": [{\"title\": \"t\", \"places\": [{\"file\": \"" SOURCE \
          "\", \"line\": 2, \"column\": 3}]}], \"checkout\": \"/\", \"trials\": [{\"verdict\": " \
          "\"faster\", \"edits\": [{\"file\": \"optmill-fuzz/a.c\", \"line\": 2, \"old\": \"b\", " \
          "\"new\": \"c\\nb\"}]}]}")

enum { LINES_WITH_REMARKS = 6, PIECE_SIZE = 37 };

static void add_snapshot(struct buffer *snapshot)
{
    static const char *const topics[][2] = {{"inline", "Inlined"},
                                            {"loop-vectorize", "Vectorized"}};
    struct remark_batch batch = {0};
    for (uint32_t line = 1; line <= LINES_WITH_REMARKS; line++) {
        uint32_t pass = remark_batch_string(&batch, bytes_of(topics[line % 2][0]));
        uint32_t name = remark_batch_string(&batch, bytes_of(topics[line % 2][1]));
        uint32_t word =
            remark_batch_argument(&batch, (struct remark_argument){name, name, REMARK_NOWHERE});
        remark_batch_add(
            &batch, &(struct remark){
                        .topic = remark_batch_topic(
                            &batch, (struct remark_topic){.pass = pass, .name = name}),
                        .function = name,
                        .message = remark_batch_message(&batch, (struct remark_message){&word, 1}),
                        .place = {remark_batch_string(&batch, BYTES(SOURCE)), line, line},
                        .hotness = line,
                        .count = 1,
                        .hotness_source = HOTNESS_RECORDED});
    }
    struct buffer segment = {0};
    struct table_set merged;
    struct remark_segment added = remark_batch_segment(&batch);
    remark_segment_encode(&added, &segment);
    table_set_init(&merged);
    table_set_add_segment(&merged, TABLE_REMARKS, buffer_bytes(&segment), 0);
    table_set_finish(&merged, 1);
    fuzz_write_snapshot(&merged.dataset, snapshot, NULL);
    table_set_free(&merged);
    buffer_free(&segment);
    remark_batch_free(&batch);
}

static void save(const char *folder, const char *name, struct bytes content)
{
    char *path = memory_printf("%s/%s", folder, name);
    struct error err = {0};
    fuzz_require(file_save(path, content, &err), "%s\n", err.what);
    free(path);
}

static void check_output(struct bytes output)
{
    struct frame_reader frames = {0};
    struct arena arena = {0};
    struct error err = {0};
    frame_reader_add(&frames, output);
    for (struct bytes body; frame_reader_next(&frames, &body, &err);)
        fuzz_require(!error_is_set(&err) && json_at(json_tree_parse(body, &arena, &err), "jsonrpc"),
                     "the server sent a bad message: %s\n", err.what);
    fuzz_require(frames.taken == output.size, "the server sent half a message\n");
    frame_reader_free(&frames);
    arena_free(&arena);
}

static void serve(const char *folder, struct bytes input, size_t piece, struct buffer *output)
{
    struct editor_settings settings = {folder, folder, .hints = (1 << HINT_KIND_COUNT) - 1};
    struct server server;
    server_init(&server, &settings, "1");
    for (; input.size; input = bytes_after(input, piece)) {
        frame_reader_add(&server.frames, (struct bytes){input.data, number_min(piece, input.size)});
        while (server_take_next(&server))
            continue;
    }
    buffer_add(output, buffer_bytes(&server.workspace.client.output));
    server_free(&server);
}

static void check_session(const char *folder, struct bytes input)
{
    struct buffer whole = {0}, pieces = {0};
    serve(folder, input, SIZE_MAX, &whole);
    serve(folder, input, PIECE_SIZE, &pieces);
    check_output(buffer_bytes(&whole));
    fuzz_require(bytes_equal(buffer_bytes(&whole), buffer_bytes(&pieces)),
                 "the answers depend on how the input was cut\n");
    buffer_free(&whole);
    buffer_free(&pieces);
}

// The first byte says what the rest is: "{" starts the JSON files, "\n" starts messages of a line
// each, whose lengths need not be guessed, and any other starts the stream as it is.
void fuzz_editor(const struct fuzz_case *given)
{
    bool is_files = bytes_starts_with(given->data, BYTES("{"));
    bool is_lines = bytes_starts_with(given->data, BYTES("\n"));
    char *folder = fuzz_folder_new();
    struct buffer snapshot = {0}, framed = {0};
    add_snapshot(&snapshot);
    save(folder, "results.optmill", buffer_bytes(&snapshot));
    save(folder, "report.json", is_files ? given->data : RESULTS);
    save(folder, "try.json", is_files ? given->data : RESULTS);
    struct bytes rest = is_files ? BYTES(START "\n" OPEN "\n" ACTIONS) : given->data;
    for (struct bytes line; bytes_next_line(&rest, &line);)
        frame_add(&framed, line);
    check_session(folder, is_files || is_lines ? buffer_bytes(&framed) : given->data);
    file_remove_tree(folder);
    free(folder);
    buffer_free(&snapshot);
    buffer_free(&framed);
}
