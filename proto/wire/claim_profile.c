// Recognises sample and instrumentation profiles.
#include "proto/wire/claim.h"

#include "proto/base/cursor.h"
#include "proto/base/number.h"
#include "proto/model/profile/instr_format.h"
#include "proto/model/profile/sample_format.h"

#define TEXT_PART_SIZE (32 * MIB)

static bool has_instr_magic(struct bytes head)
{
    struct error ignored = {0};
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        struct cursor c = cursor_over(head, &ignored);
        c.big_endian = big_endian;
        uint64_t magic = cursor_uint(&c, sizeof magic);
        if (magic == INSTR_RAW_MAGIC_64 || magic == INSTR_RAW_MAGIC_32 ||
            magic == INSTR_INDEXED_MAGIC || magic == MEMPROF_RAW_MAGIC)
            return true;
    }
    return false;
}

// It has counters but no records. Every version has those two counts in the same words.
static bool is_correlated(struct bytes head)
{
    enum { RECORDS_AT = 3 * INSTR_WORD, COUNTERS_AT = 5 * INSTR_WORD };
    struct error ignored = {0};
    struct cursor c = cursor_over(head, &ignored);
    bool is_raw = cursor_uint(&c, INSTR_WORD) != INSTR_INDEXED_MAGIC;
    cursor_seek(&c, RECORDS_AT);
    uint64_t records = cursor_uint(&c, INSTR_WORD);
    cursor_seek(&c, COUNTERS_AT);
    return is_raw && !records && cursor_uint(&c, INSTR_WORD);
}

// The next line that is neither blank nor a comment; empty if there is none.
static struct bytes next_content(struct bytes *rest)
{
    for (struct bytes line; bytes_next_line(rest, &line);) {
        struct bytes content = bytes_trim(line);
        if (content.size && content.data[0] != '#')
            return bytes_between(line.data, content.data + content.size);
    }
    return BYTES("");
}

// Takes ":123" off the end of `line`.
static bool drop_last_number(struct bytes *line)
{
    const char *colon = memrchr(line->data, ':', line->size);
    uint64_t number;
    if (!colon || !bytes_to_uint(bytes_between(colon + 1, line->data + line->size), &number))
        return false;
    *line = bytes_between(line->data, colon);
    return true;
}

static bool is_sample_header(struct bytes line)
{
    for (int number = 0; number < 2; number++)
        if (!drop_last_number(&line))
            return false;
    return line.size && line.data[0] != ' ';
}

// " 12: ", " 12.3: " or " !CFGChecksum".
static bool is_sample_record(struct bytes line)
{
    size_t at = 1;
    while (at < line.size && line.data[at] && strchr("0123456789.", line.data[at]))
        at++;
    return bytes_starts_with(line, BYTES(" ")) &&
           bytes_starts_with(bytes_after(line, at), at > 1 ? BYTES(": ") : BYTES("!"));
}

static bool has_sample_suffix(struct bytes name)
{
    return bytes_ends_with(name, BYTES(".prof")) || bytes_ends_with(name, BYTES(".afdo")) ||
           bytes_ends_with(name, BYTES(".sampleprof"));
}

static enum claim_strength claim_sample_text(const struct candidate *candidate)
{
    struct bytes rest = bytes_skip_bom(candidate->head), first = next_content(&rest);
    // A time trace is one line, whose head may end in a place such as "a.c:12:3".
    if (bytes_starts_with(first, BYTES("{\"")))
        return CLAIM_NONE;
    // A calling context can be longer than the head; the reader then decides.
    if (!rest.size && bytes_starts_with(first, BYTES("[")) && bytes_find(first, BYTES(" @ ")))
        return is_sample_header(first) ? CLAIM_BY_CONTENT : CLAIM_POSSIBLE;
    if (!is_sample_header(first))
        return !rest.size && (bytes_starts_with(first, BYTES("_Z")) ||
                              (candidate->head.size && has_sample_suffix(candidate->name)))
                   ? CLAIM_POSSIBLE
                   : CLAIM_NONE;
    // "a.c:12:3" and "12:30:59" look like headers too, so a record must follow.
    struct bytes line = next_content(&rest);
    while (is_sample_header(line))
        line = next_content(&rest);
    if (is_sample_record(line) || candidate->named || has_sample_suffix(candidate->name))
        return CLAIM_BY_CONTENT;
    bool cut_short = !rest.size && candidate->head.size == CANDIDATE_HEAD_SIZE;
    return cut_short ? CLAIM_POSSIBLE : CLAIM_NONE;
}

static bool is_instr_text(struct bytes head)
{
    struct bytes rest = bytes_skip_bom(head), first = next_content(&rest);
    return bytes_equal(first, BYTES(":ir")) || bytes_equal(first, BYTES(":csir")) ||
           bytes_equal(first, BYTES(":fe")) || bytes_starts_with(rest, BYTES("# Func Hash:"));
}

struct claim claim_profile(const struct candidate *candidate)
{
    struct bytes head = candidate->head, name = candidate->name;
    if (bytes_starts_with(bytes_after(head, SAMPLE_MAGIC_TAIL_AT), BYTES(SAMPLE_MAGIC_TAIL)))
        return (struct claim){.strength = CLAIM_BY_CONTENT, .kind = INPUT_SAMPLE_PROFILE};
    if (bytes_starts_with(head, BYTES("PERFILE2")) || bytes_starts_with(head, BYTES("2ELIFREP"))) {
        // perf keeps the recording before, which is of another run and often of another build.
        bool earlier = !candidate->named && bytes_ends_with(name, BYTES(".old"));
        return (struct claim){
            .strength = CLAIM_BY_CONTENT,
            .kind = INPUT_PERF,
            .unreadable = earlier ? "perf's earlier recording; name it to have it read" : NULL};
    }
    if (bytes_equal(name, BYTES("perf.data")))
        return (struct claim){.strength = CLAIM_BY_NAME, .kind = INPUT_PERF};
    if (has_instr_magic(head) || is_instr_text(head))
        return (struct claim){.strength = CLAIM_BY_CONTENT,
                              .kind = INPUT_INSTR_PROFILE,
                              .correlated = is_correlated(head)};

    enum claim_strength strength = claim_sample_text(candidate);
    if (strength != CLAIM_BY_CONTENT &&
        (bytes_ends_with(name, BYTES(".profraw")) || bytes_ends_with(name, BYTES(".profdata")) ||
         bytes_ends_with(name, BYTES(".proftext"))))
        return (struct claim){.strength = CLAIM_BY_NAME, .kind = INPUT_INSTR_PROFILE};
    uint64_t parts = candidate->compressed ? 1 : number_divide_up(candidate->size, TEXT_PART_SIZE);
    return (struct claim){
        .strength = strength, .kind = INPUT_SAMPLE_PROFILE, .parts = (uint32_t)parts};
}
