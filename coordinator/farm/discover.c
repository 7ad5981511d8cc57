#include "coordinator/farm/discover.h"

#include "coordinator/farm/walk.h"
#include "proto/base/file.h"
#include "proto/base/number.h"
#include "proto/base/parallel.h"
#include "proto/base/path.h"
#include "proto/base/stream.h"
#include "proto/wire/claim.h"
#include "proto/wire/stamp.h"

#include <sys/stat.h>
#include <unistd.h>

enum { FILES_PER_TURN = 32 };

struct suspect {
    const char *path;
    size_t operand; // which of the user's paths led here
    bool named, on_top, compressed;

    struct claim claim;
    uint64_t size, modified;
    struct file_marks marks;
    struct {
        uint64_t device, inode;
    } identity;
};

struct search {
    const struct discovery_request *request;
    struct table_set *merged;
    ARRAY(struct suspect) suspects;
};

static struct bytes unpacked_name(const char *path)
{
    struct bytes name = path_name(bytes_of(path));
    if (bytes_ends_with(name, BYTES(".gz")))
        name.size -= 3;
    else if (bytes_ends_with(name, BYTES(".zst")))
        name.size -= 4;
    return name;
}

// Damage within the file is left for the worker to report.
static bool read_head(const struct roots *roots, struct suspect *suspect,
                      struct candidate *candidate, struct buffer *head, struct error *err)
{
    int fd = roots ? roots_open(roots, suspect->path, &suspect->size, err)
                   : file_open(suspect->path, &suspect->size, err);
    if (fd < 0)
        return false;
    struct stat status;
    if (fstat(fd, &status) == 0) {
        suspect->identity.device = status.st_dev;
        suspect->identity.inode = status.st_ino;
        suspect->modified = file_time(status.st_mtim);
        suspect->marks.stamp = stamp_of(&status);
    }
    struct stream stream;
    struct error damage = {0};
    for (bool more = stream_open(&stream, fd, suspect->size, &damage);
         more && head->size < CANDIDATE_HEAD_SIZE;)
        more = stream_read(&stream, CANDIDATE_HEAD_SIZE - head->size, head, &damage);
    candidate->head = buffer_bytes(head);
    suspect->marks.likeness = hash_mix(hash_mix(hash_bytes(candidate->name), suspect->modified),
                                       stamp_digest(candidate->head, suspect->size));
    candidate->size = suspect->size;
    suspect->compressed = candidate->compressed = stream.decompressor != NULL;
    stream_close(&stream);
    close(fd);
    return true;
}

static bool is_wanted(const struct discovery_request *request, struct claim claim)
{
    return claim.strength != CLAIM_NONE && (!request->kinds || claim.kind == INPUT_SNAPSHOT ||
                                            (request->kinds & KIND_BIT(claim.kind)));
}

static void examine(const struct search *search, struct suspect *suspect, struct buffer *head)
{
    struct candidate candidate = {
        .name = unpacked_name(suspect->path), .head = BYTES(""), .named = suspect->named};
    struct error err = {0};
    head->size = 0;
    bool opened = read_head(search->request->roots, suspect, &candidate, head, &err);
    struct claim claim = claim_input(&candidate);
    if (!is_wanted(search->request, claim))
        claim = suspect->named
                    ? (struct claim){.strength = CLAIM_BY_NAME, .kind = search->request->fallback}
                    : (struct claim){0};

    if (!opened && (suspect->named || claim.strength >= CLAIM_BY_NAME)) {
        table_set_add_problem(search->merged, suspect->path, SEVERITY_DAMAGED, &err);
    } else if (opened && claim.unreadable) {
        fail_with(&err, "%s", claim.unreadable);
        table_set_add_problem(search->merged, suspect->path, SEVERITY_SKIPPED, &err);
    } else if (opened) {
        suspect->claim = claim;
    }
}

static void examine_some(void *context, size_t turn)
{
    struct search *search = context;
    struct buffer head = {0};
    size_t end = number_min((turn + 1) * FILES_PER_TURN, search->suspects.count);
    for (size_t i = turn * FILES_PER_TURN; i < end; i++)
        examine(search, &search->suspects.items[i], &head);
    buffer_free(&head);
}

static void list_suspects(struct search *search, struct arena *arena)
{
    const struct discovery_request *request = search->request;
    struct walk walk = {.merged = search->merged,
                        .arena = arena,
                        .roots = request->roots,
                        .directory_order = request->directory_order,
                        .follows_links = request->every_file};
    for (size_t i = 0; i < request->paths.count; i++) {
        const char *path = request->paths.items[i];
        struct stat status;
        if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
            array_push(&search->suspects,
                       (struct suspect){.path = path, .operand = i, .named = true});
            continue;
        }
        walk.files.count = 0;
        walk_folder(&walk, path);
        for (size_t f = 0; f < walk.files.count; f++)
            array_push(&search->suspects, (struct suspect){.path = walk.files.items[f].path,
                                                           .operand = i,
                                                           .named = request->every_file,
                                                           .on_top = walk.files.items[f].on_top});
    }
    walk_free(&walk);
}

// A folder stands for the snapshots directly in it only if it holds nothing else of ours:
// otherwise a build would be counted together with last night's report on it.
static void drop_unnamed_snapshots(struct search *search)
{
    bool *has_other = memory_zeroed(search->request->paths.count, sizeof *has_other);
    for (size_t i = 0; i < search->suspects.count; i++) {
        const struct suspect *suspect = &search->suspects.items[i];
        has_other[suspect->operand] |=
            suspect->claim.strength >= CLAIM_BY_NAME && suspect->claim.kind != INPUT_SNAPSHOT;
    }
    for (size_t i = 0; i < search->suspects.count; i++) {
        struct suspect *suspect = &search->suspects.items[i];
        if (suspect->claim.kind == INPUT_SNAPSHOT && !suspect->named &&
            (!suspect->on_top || has_other[suspect->operand]))
            suspect->claim.strength = CLAIM_NONE;
    }
    free(has_other);
}

static void drop_repeats(struct search *search)
{
    struct interner seen = {0};
    for (size_t i = 0; i < search->suspects.count; i++) {
        struct suspect *suspect = &search->suspects.items[i];
        uint32_t count = interner_count(&seen);
        struct bytes identity = {(const char *)&suspect->identity, sizeof suspect->identity};
        if (suspect->claim.strength != CLAIM_NONE && interner_add(&seen, identity) < count)
            suspect->claim.strength = CLAIM_NONE;
    }
    interner_free(&seen);
}

// A task must fit a message, so in a build of very many programs the rest are not offered.
static struct surroundings surroundings_of_profiles(const struct search *search,
                                                    struct arena *arena)
{
    enum { MOST_PATH_BYTES = 512 * 1024 };
    struct buffer paths = {0};
    for (size_t i = 0; i < search->suspects.count && paths.size < MOST_PATH_BYTES; i++) {
        const struct suspect *suspect = &search->suspects.items[i];
        if (suspect->claim.linked)
            buffer_add(&paths, (struct bytes){suspect->path, strlen(suspect->path) + 1});
    }
    const char *cache = getenv("PERF_BUILDID_DIR"), *home = getenv("HOME");
    if (!cache)
        cache = home ? arena_printf(arena, "%s/.debug", home) : "";
    struct surroundings surroundings = {.build_id_cache = bytes_of(cache),
                                        .programs = arena_copy(arena, buffer_bytes(&paths))};
    buffer_free(&paths);
    return surroundings;
}

static void describe(struct discovery *found, const struct discovery_request *request,
                     struct surroundings surroundings, struct input *input)
{
    if (request->describe)
        request->describe(request->context, input, &surroundings, &found->arena);
    else if (!surroundings.programs.data)
        return;
    struct buffer encoded = {0};
    surroundings_encode(&surroundings, &encoded);
    struct bytes before =
        found->inputs.count ? array_last(&found->inputs)->surroundings : BYTES("");
    input->surroundings = bytes_equal(before, buffer_bytes(&encoded))
                              ? before
                              : arena_copy(&found->arena, buffer_bytes(&encoded));
    buffer_free(&encoded);
}

static void add_inputs(struct discovery *found, const struct search *search, enum input_kind kind)
{
    const struct discovery_request *request = search->request;
    uint32_t position = 0;
    struct surroundings surroundings = kind == INPUT_PERF || kind == INPUT_INSTR_PROFILE
                                           ? surroundings_of_profiles(search, &found->arena)
                                           : (struct surroundings){0};
    for (size_t i = 0; i < search->suspects.count; i++) {
        const struct suspect *suspect = &search->suspects.items[i];
        position += suspect->claim.strength != CLAIM_NONE;
        if (suspect->claim.strength == CLAIM_NONE || suspect->claim.kind != kind)
            continue;
        struct input input = {
            .path = suspect->path,
            .kind = kind,
            .options = request->options[kind],
            .parts = (uint32_t)number_max(suspect->claim.parts, 1),
            .size = suspect->size,
            .modified = suspect->modified,
            .named = suspect->named,
            .compressed = suspect->compressed,
            .position = position - 1,
            .weight = request->weights ? request->weights[suspect->operand] : 1,
        };
        bool needs_programs = kind == INPUT_PERF || suspect->claim.correlated;
        describe(found, request, needs_programs ? surroundings : (struct surroundings){0}, &input);
        if (kind == INPUT_SNAPSHOT)
            array_push(&found->snapshots, input);
        for (; kind != INPUT_SNAPSHOT && input.part < input.parts; input.part++) {
            array_push(&found->inputs, input);
            array_push(&found->marks, suspect->marks);
        }
    }
}

void discover(struct discovery *found, const struct discovery_request *request,
              struct table_set *merged)
{
    *found = (struct discovery){0};
    struct search search = {.request = request, .merged = merged};
    list_suspects(&search, &found->arena);
    parallel_for(number_divide_up(search.suspects.count, FILES_PER_TURN), request->threads,
                 examine_some, &search);
    drop_unnamed_snapshots(&search);
    if (!request->keep_repeats)
        drop_repeats(&search);
    for (enum input_kind kind = 0; kind < INPUT_KIND_COUNT; kind++)
        add_inputs(found, &search, kind);
    for (size_t i = 0; i < search.suspects.count; i++)
        found->file_count += search.suspects.items[i].claim.strength != CLAIM_NONE;
    array_free(&search.suspects);
}

uint64_t discovery_likely_remarks(const struct discovery *found)
{
    // For each unique remark, as GoogleTest has them: plain, and compressed.
    static const unsigned bytes[INPUT_KIND_COUNT][2] = {[INPUT_REMARKS_YAML] = {2000, 50},
                                                        [INPUT_REMARKS_BITSTREAM] = {160, 30},
                                                        [INPUT_REMARKS_GCC] = {2000, 100}};
    enum { BYTES_IN_SNAPSHOT = 10 };
    uint64_t count = 0;
    for (size_t i = 0; i < found->inputs.count; i++) {
        const struct input *input = &found->inputs.items[i];
        if (bytes[input->kind][input->compressed])
            count += input_part_size(input) / bytes[input->kind][input->compressed];
    }
    for (size_t i = 0; i < found->snapshots.count; i++)
        count += found->snapshots.items[i].size / BYTES_IN_SNAPSHOT;
    return count;
}

void discovery_free(struct discovery *found)
{
    array_free(&found->inputs);
    array_free(&found->marks);
    array_free(&found->snapshots);
    arena_free(&found->arena);
}
