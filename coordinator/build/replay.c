#include "coordinator/build/replay.h"

#include "coordinator/console/messages.h"
#include "coordinator/farm/progress.h"
#include "coordinator/sources/compile_commands.h"
#include "proto/base/file.h"
#include "proto/base/number.h"
#include "proto/base/parallel.h"
#include "proto/base/path.h"

#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

struct replayed {
    struct errand errand;
    const char *file, *object;
};

struct replaying {
    struct replay *replay;
    const struct workshop *shop;
    ARRAY(struct replayed) entries;
    struct interner objects;
    pthread_mutex_t lock; // of all below, and of the failures
    struct progress progress;
    size_t done;
};

// How many words, from this one on, make the compiler write somewhere.
static size_t words_that_write(const char *word)
{
    static const char *const with_value[] = {
        "-o", "-MF", "-MT", "-MQ", "-MJ", "--serialize-diagnostics", "-dumpdir"};
    static const char *const starts[] = {
        "-MD",       "-MMD",        "-MP",           "-Wp,-MD,",
        "-Wp,-MMD,", "-save-temps", "-save-stats",   "-fmodule-output",
        "-fdeps-",   "-fopt-info",  "-ftime-trace=", "-foptimization-record-file="};
    for (size_t i = 0; i < COUNT_OF(with_value); i++)
        if (bytes_starts_with(bytes_of(word), bytes_of(with_value[i])))
            return 1 + (strcmp(word, with_value[i]) == 0);
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (bytes_starts_with(bytes_of(word), bytes_of(starts[i])))
            return 1;
    return 0;
}

static const char *place_object(struct replaying *work, const struct compile_entry *entry,
                                const struct compile_line *line)
{
    struct arena *arena = work->shop->arena;
    const char *output = compile_line_value(line, "-o");
    if (!output)
        output = arena_printf(arena, "%.*s.o", BYTES_FORMAT(path_stem(entry->file)));
    struct buffer tidy = {0};
    path_tidy(bytes_of(path_join(arena, entry->folder, bytes_of(output))), &tidy);
    const char *object = arena_printf(arena, "%s%s", work->replay->outputs, buffer_text(&tidy));
    uint32_t known = interner_count(&work->objects);
    if (strstr(tidy.data, "/../") || interner_add(&work->objects, bytes_of(object)) < known)
        object = arena_printf(arena, "%s/%zu.o", work->replay->outputs, work->entries.count);
    buffer_free(&tidy);
    return object;
}

static void add_entry(void *context, const struct compile_entry *entry)
{
    struct replaying *work = context;
    struct arena *arena = work->shop->arena;
    struct text_list given = {0};
    for (size_t i = 0; i < entry->arguments.count; i++)
        text_list_add(arena, &given, arena_copy(arena, bytes_of(entry->arguments.items[i])).data);
    if (!given.count)
        words_split(entry->command, &given, arena);
    if (!given.count)
        return;
    text_list_add(arena, &given, NULL);
    struct replayed replayed = {
        .errand = {.folder = arena_copy(arena, entry->folder).data, .orders = work->replay->orders},
        .file = arena_copy(arena, entry->file).data};
    struct compile_line line =
        compile_line_parse(COMPILER_GCC, (char *const *)given.items, replayed.errand.folder, arena);
    replayed.object = place_object(work, entry, &line);
    bool placed = false;
    for (size_t i = 0, skipped; i <= line.words.count; i += number_max(skipped, 1)) {
        const char *word = i < line.words.count ? line.words.items[i] : NULL;
        if (!placed && (!word || strcmp(word, "--") == 0)) {
            text_list_add(arena, &replayed.errand.words, "-c");
            text_list_add(arena, &replayed.errand.words, "-o");
            text_list_add(arena, &replayed.errand.words, replayed.object);
            placed = true;
        }
        skipped = word && i ? words_that_write(word) : 0;
        if (word && !skipped)
            text_list_add(arena, &replayed.errand.words, word);
    }
    replayed.errand.errors = arena_printf(arena, "%s.log", replayed.object);
    array_push(&work->entries, replayed);
}

static void compile(void *context, size_t index)
{
    struct replaying *work = context;
    const struct replayed *entry = &work->entries.items[index];
    struct error err = {0};
    char *folder = memory_printf("%.*s", BYTES_FORMAT(path_folder(bytes_of(entry->object))));
    file_make_folders(folder, &err);
    free(folder);
    int status = workshop_run(work->shop, &entry->errand).status;

    pthread_mutex_lock(&work->lock);
    if (status) {
        struct buffer said = {0};
        progress_erase(&work->progress);
        file_load(entry->errand.errors, 16 * MIB, &said, &err);
        file_write(STDERR_FILENO, buffer_bytes(&said), &err);
        complain("%s did not compile: %s ended with status %d", entry->file,
                 entry->errand.words.items[0], status);
        work->replay->failures++;
        buffer_free(&said);
    }
    progress_draw_count(&work->progress, ++work->done, "files compiled");
    pthread_mutex_unlock(&work->lock);
}

bool replay_run(struct replay *replay, const struct workshop *shop)
{
    struct replaying work = {replay, shop, .lock = PTHREAD_MUTEX_INITIALIZER};
    struct stat status;
    const char *path = replay->database;
    if (stat(path, &status) != 0 || S_ISDIR(status.st_mode))
        path = path_join(shop->arena, bytes_of(path), BYTES("compile_commands.json"));
    struct error err = {0};
    if (compile_commands_read(path_join(shop->arena, bytes_of(shop->start), bytes_of(path)),
                              add_entry, &work, &err)) {
        replay->entries = work.entries.count;
        progress_start(&work.progress, work.entries.count, replay->show_progress);
        parallel_for(work.entries.count, replay->jobs, compile, &work);
        progress_erase(&work.progress);
    } else {
        complain_about(path, &err);
    }
    array_free(&work.entries);
    interner_free(&work.objects);
    return !error_is_set(&err);
}
