#include "coordinator/editor/workspace.h"

#include "coordinator/console/manifest.h"
#include "coordinator/editor/file_uri.h"
#include "proto/base/file.h"
#include "proto/base/hash.h"
#include "proto/base/path.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#define FINDINGS_NAME "report.json"
#define TRIALS_NAME "try.json"
#define TRIALS_FOLDER "optmill-try"

enum { MOST_CLOSED_KEPT = 256 };

static const char *locate(struct workspace *workspace, const char *path)
{
    return path && workspace->root && access(path, F_OK) != 0
               ? path_join(&workspace->arena, bytes_of(workspace->root), bytes_of(path))
               : path;
}

void workspace_start(struct workspace *workspace, struct bytes root_uri)
{
    const char *root = file_uri_path(root_uri, &workspace->arena);
    workspace->root = root ? file_real_path(root, &workspace->arena) : NULL;
    workspace->report_path = locate(workspace, workspace->settings->report);
    workspace->trials_path = locate(workspace, workspace->settings->trials);
}

void workspace_free(struct workspace *workspace)
{
    for (size_t i = 0; i < workspace->documents.count; i++)
        document_free(workspace->documents.items[i]);
    array_free(&workspace->documents);
    served_report_close(workspace->report);
    offers_free(&workspace->trials);
    buffer_free(&workspace->client.output);
    arena_free(&workspace->arena);
}

static void warn_about(struct workspace *workspace, const char *path, const struct error *err)
{
    struct buffer text = {0};
    buffer_printf(&text, "optmill: %s: ", path);
    if (err->place == ERROR_AT_OFFSET)
        buffer_printf(&text, "offset 0x%" PRIx64 ": ", err->position);
    buffer_add_text(&text, err->what);
    client_show(&workspace->client, NOTICE_WARNING, buffer_text(&text));
    buffer_free(&text);
}

static void warn_of_damage(struct workspace *workspace)
{
    const struct error *damage = served_report_damage(workspace->report);
    if (damage && !workspace->told_of_damage)
        warn_about(workspace, workspace->report->input.path, damage);
    workspace->told_of_damage = damage;
}

// All zero if there is none.
static struct stat status_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status : (struct stat){0};
}

// Never 0, which stands for "not read yet".
static uint64_t stamp_of(uint64_t stamp, const char *path)
{
    struct stat status = status_of(path);
    stamp = hash_mix(hash_mix(stamp, status.st_ino), (uint64_t)status.st_size);
    return hash_mix(stamp, file_time(status.st_mtim)) | 1;
}

// `path` itself if it is a file.
static const char *file_in(const char *path, const char *name, struct arena *arena)
{
    return S_ISREG(status_of(path).st_mode) ? path
                                            : path_join(arena, bytes_of(path), bytes_of(name));
}

// The newer of the one in the report's folder and the one beside it.
static const char *find_trials(const struct workspace *workspace, const char *snapshot,
                               struct arena *arena)
{
    if (workspace->trials_path)
        return file_in(workspace->trials_path, TRIALS_NAME, arena);
    struct bytes folder = path_folder(bytes_of(snapshot));
    const char *inside = path_join(arena, folder, BYTES(TRIALS_NAME));
    struct buffer tidy = {0};
    path_tidy(bytes_of(path_join(arena, folder, BYTES("../" TRIALS_FOLDER "/" TRIALS_NAME))),
              &tidy);
    const char *beside = arena_copy(arena, buffer_bytes(&tidy)).data;
    buffer_free(&tidy);
    return file_time(status_of(inside).st_mtim) > file_time(status_of(beside).st_mtim) ? inside
                                                                                       : beside;
}

static void read_report(struct workspace *workspace, const char *snapshot, const char *findings,
                        struct arena *arena)
{
    struct error err = {0};
    for (size_t i = 0; i < workspace->documents.count; i++)
        document_drop_remarks(workspace->documents.items[i]);
    served_report_close(workspace->report);
    workspace->report =
        served_report_open(snapshot, &workspace->settings->sources, workspace->root, &err);
    workspace->told_of_damage = false;
    // An editor starts the server in every project, and most have no report.
    if (!workspace->report && access(snapshot, F_OK) != 0)
        client_log(&workspace->client, NOTICE_INFORMATION,
                   arena_printf(arena, "waiting for `optmill analyze` to write %s", snapshot));
    else if (!workspace->report)
        warn_about(workspace, snapshot, &err);
    else if (access(findings, F_OK) != 0)
        client_log(&workspace->client, NOTICE_INFORMATION,
                   arena_printf(arena, "no findings are shown, as there is no %s", findings));
    else if (!served_report_add_findings(workspace->report, findings, &err))
        warn_about(workspace, findings, &err);
    if (workspace->report)
        warn_of_damage(workspace);
}

static void read_trials(struct workspace *workspace, const char *path)
{
    struct error err = {0};
    offers_free(&workspace->trials);
    if (access(path, F_OK) == 0 && !offers_load(&workspace->trials, path, workspace->root, &err))
        warn_about(workspace, path, &err);
}

// Drops the first `count` of them.
static void forget_closed(struct workspace *workspace, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < workspace->documents.count; i++) {
        struct document *document = workspace->documents.items[i];
        if (document->is_open || !count) {
            workspace->documents.items[kept++] = document;
        } else {
            document_free(document);
            count--;
        }
    }
    workspace->documents.count = kept;
}

bool workspace_reload(struct workspace *workspace)
{
    struct arena arena = {0};
    const char *snapshot = file_in(workspace->report_path, SNAPSHOT_NAME, &arena);
    // A snapshot that was renamed is not the one that a report.json beside it describes.
    const char *findings =
        bytes_equal(path_name(bytes_of(snapshot)), BYTES(SNAPSHOT_NAME))
            ? path_join(&arena, path_folder(bytes_of(snapshot)), BYTES(FINDINGS_NAME))
            : path_join(&arena, bytes_of(snapshot), BYTES(FINDINGS_NAME));
    const char *trials = find_trials(workspace, snapshot, &arena);
    uint64_t report_stamp = stamp_of(stamp_of(0, snapshot), findings);
    uint64_t trials_stamp = stamp_of(0, trials);
    bool new_report = report_stamp != workspace->report_stamp;
    bool new_trials = trials_stamp != workspace->trials_stamp;
    workspace->report_stamp = report_stamp;
    workspace->trials_stamp = trials_stamp;
    if (new_report) {
        forget_closed(workspace, SIZE_MAX);
        read_report(workspace, snapshot, findings, &arena);
    }
    if (new_trials)
        read_trials(workspace, trials);
    for (size_t i = 0; i < workspace->documents.count && (new_report || new_trials); i++) {
        struct document *document = workspace->documents.items[i];
        if (new_report)
            document_tie_to_report(document, workspace->report);
        if (document->is_open)
            document_tie_to_trials(document, &workspace->trials);
    }
    arena_free(&arena);
    return new_report;
}

static struct document *find_kept(const struct workspace *workspace, struct bytes uri)
{
    for (size_t i = 0; i < workspace->documents.count; i++)
        if (bytes_equal(workspace->documents.items[i]->uri, uri))
            return workspace->documents.items[i];
    return NULL;
}

struct document *workspace_find(const struct workspace *workspace, struct bytes uri)
{
    struct document *document = find_kept(workspace, uri);
    return document && document->is_open ? document : NULL;
}

struct document *workspace_find_file(const struct workspace *workspace, const char *real_path)
{
    for (size_t i = 0; i < workspace->documents.count; i++) {
        struct document *document = workspace->documents.items[i];
        if (document->is_open && document_is_at(document, real_path))
            return document;
    }
    return NULL;
}

struct document *workspace_open(struct workspace *workspace, struct bytes uri, struct bytes text)
{
    struct document *document = find_kept(workspace, uri);
    if (!document) {
        document = document_new(uri);
        array_push(&workspace->documents, document);
    }
    document->is_open = true;
    text_set(&document->text, text);
    if (text_line_count(&document->maps[SINCE_REPORT].earlier))
        document_settle(document);
    else
        document_tie_to_report(document, workspace->report);
    document_tie_to_trials(document, &workspace->trials);
    return document;
}

void workspace_close(struct workspace *workspace, struct document *document)
{
    document->is_open = false;
    document_drop_remarks(document);
    text_free(&document->text);
    size_t closed = 0;
    for (size_t i = 0; i < workspace->documents.count; i++)
        closed += !workspace->documents.items[i]->is_open;
    forget_closed(workspace, closed > MOST_CLOSED_KEPT);
}

const struct file_remarks *workspace_remarks(struct workspace *workspace, struct document *document)
{
    if (!document->remarks && document->file.paths.count && !document->is_outdated) {
        document->remarks = file_remarks_read(workspace->report, &document->file);
        warn_of_damage(workspace);
        memory_return_spare();
    }
    return document->remarks;
}
