#include "coordinator/sources/checkout.h"

#include "coordinator/names/compiled_file.h"
#include "coordinator/sources/loop_lines.h"
#include "coordinator/sources/repository.h"
#include "proto/base/hash.h"
#include "proto/base/parallel.h"

// The first few compiled files tell which repository the project is.
enum { FILES_PER_TURN = 32, MOST_FILES_ASKED = 16 };

struct found_file {
    const char *place; // NULL if it was not found
    uint64_t hash;
};

struct recording {
    struct source_finder *finder;
    struct interner paths;
    struct found_file *files; // by id in `paths`
    struct arena *arenas;     // by turn
};

static void read_some(void *context, size_t turn)
{
    struct recording *work = context;
    struct buffer content = {0};
    for (uint32_t id = (uint32_t)turn * FILES_PER_TURN;
         id < (turn + 1) * FILES_PER_TURN && id < interner_count(&work->paths); id++) {
        const char *place = source_finder_fetch(work->finder, interner_get(&work->paths, id),
                                                &content, &work->arenas[turn]);
        if (content.size)
            work->files[id] = (struct found_file){place, hash_bytes(buffer_bytes(&content))};
    }
    buffer_free(&content);
}

// Of a project and its submodules, the project's is the outermost.
static const char *find_repository(const struct recording *work, struct arena *arena)
{
    const char *best = NULL;
    for (uint32_t id = 0, asked = 0; id < interner_count(&work->paths) && asked < MOST_FILES_ASKED;
         id++) {
        struct bytes path = interner_get(&work->paths, id);
        if (!file_is_compiled_alone(path))
            continue;
        asked++;
        const char *place = source_finder_locate(work->finder, path, arena);
        const char *root = place ? repository_root_of(arena, place) : NULL;
        if (root && (!best || strlen(root) < strlen(best)))
            best = root;
    }
    return best;
}

static void record_files(struct recording *work, const char *repository, struct bytes commit,
                         unsigned threads, struct buffer *segment)
{
    size_t turns = interner_count(&work->paths) / FILES_PER_TURN + 1;
    work->files = memory_zeroed(interner_count(&work->paths), sizeof *work->files);
    work->arenas = memory_zeroed(turns, sizeof *work->arenas);
    parallel_for(turns, threads, read_some, work);
    for (uint32_t id = 0; id < interner_count(&work->paths); id++) {
        const struct found_file *file = &work->files[id];
        if (!file->place)
            continue;
        const char *inside = repository_relative(repository, file->place);
        const char *name = inside ? arena_printf(work->arenas, "%s:%s", commit.data, inside) : "";
        fact_encode(
            &(struct fact){FACT_SOURCE, interner_get(&work->paths, id), bytes_of(name), file->hash},
            segment);
    }
    for (size_t turn = 0; turn < turns; turn++)
        arena_free(&work->arenas[turn]);
    free(work->arenas);
    free(work->files);
}

void checkout_record(const struct source_settings *settings, struct text_list input_paths,
                     const struct remark_table *remarks, const struct recording_table *recordings,
                     unsigned threads, struct buffer *segment)
{
    struct file_names names = {0};
    struct arena arena = {0};
    struct recording work = {.finder = source_finder_new(settings, input_paths, remarks, &names)};
    for (size_t i = 0; i < remarks->sources.count; i++)
        interner_add(
            &work.paths,
            file_names_add(&names, remark_string(remarks, remarks->sources.items[i].file)));
    const char *repository = find_repository(&work, &arena);
    struct bytes commit = repository ? git_head(repository, &arena) : BYTES("");
    if (commit.size) {
        fact_encode(&(struct fact){FACT_COMMIT, BYTES(""), commit, 0}, segment);
        record_files(&work, repository, commit, threads, segment);
    }
    loop_lines_record(work.finder, recordings, segment);
    interner_free(&work.paths);
    source_finder_free(work.finder);
    file_names_free(&names);
    arena_free(&arena);
}

const char *checkout_find_repository(const struct checkout *checkout,
                                     const struct source_settings *settings, struct arena *arena)
{
    if (!checkout_commit(checkout).size)
        return NULL;
    const struct provenance_table *table = checkout->provenance;
    for (size_t i = 0, asked = 0; i < table->rows.count && asked < MOST_FILES_ASKED; i++) {
        struct git_file file;
        if (table->rows.items[i].kind != FACT_SOURCE ||
            !git_file_parse(table->rows.items[i].text, &file))
            continue;
        asked++;
        const char *place =
            source_finder_locate(checkout->finder, table->rows.items[i].subject, arena);
        if (place && bytes_ends_with(bytes_of(place), file.path))
            return arena_copy(arena, (struct bytes){place, strlen(place) - file.path.size}).data;
    }
    return repository_root_of(arena, settings->folders.count ? settings->folders.items[0] : ".");
}

struct bytes checkout_commit(const struct checkout *checkout)
{
    const struct fact *fact = provenance_sole(checkout->provenance, FACT_COMMIT, BYTES(""));
    return fact && git_is_commit_id(fact->text) ? fact->text : BYTES("");
}

bool checkout_git_file(const struct checkout *checkout, struct bytes path, struct git_file *file)
{
    const struct fact *fact = provenance_sole(checkout->provenance, FACT_SOURCE, path);
    return fact && git_file_parse(fact->text, file);
}

void checkout_read(const struct checkout *checkout, struct bytes path, struct buffer *content)
{
    const struct fact *fact = provenance_sole(checkout->provenance, FACT_SOURCE, path);
    source_finder_read(checkout->finder, path, content);
    if (fact ? hash_bytes(buffer_bytes(content)) == fact->number : !checkout->doubts_today)
        return;
    struct git_file file;
    if (!fact || !checkout->repository || !git_file_parse(fact->text, &file) ||
        !git_read(checkout->repository, file, content) ||
        hash_bytes(buffer_bytes(content)) != fact->number)
        content->size = 0;
}
