// Each scan_ function returns the place after what it took, or NULL. No token holds a NUL, so the
// NULs after the block's content stop them all.
#include "worker/compile/trace_scanner.h"

#include "proto/base/number.h"

enum { BLOCK_SIZE = 128 << 10, LONGEST_EVENT = 4 << 20, PADDING = 32, SAFE_DIGITS = 19 };

#define scan_literal(at, literal) \
    (memcmp(at, literal, sizeof(literal) - 1) == 0 ? (at) + sizeof(literal) - 1 : NULL)

static inline const char *scan_number(const char *at, uint64_t *value)
{
    const char *start = at;
    uint64_t sum = 0;
    for (unsigned digit; (digit = (unsigned)(uint8_t)*at - '0') <= 9; at++)
        sum = sum * 10 + digit;
    *value = sum;
    return at > start && at - start <= SAFE_DIGITS ? at : NULL;
}

static const char *scan_escaped(const char *at, struct bytes *text, struct buffer *copy)
{
    static const char meanings[256] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',
                                       ['n'] = '\n', ['r'] = '\r',  ['t'] = '\t'};
    for (copy->size = 0; *at != '"'; at++) {
        char c = *at;
        if (c == '\\')
            c = meanings[(uint8_t)*++at];
        if (!c)
            return NULL;
        buffer_add_byte(copy, (uint8_t)c);
    }
    *text = buffer_bytes(copy);
    return at + 1;
}

// From after the opening quote.
static inline const char *scan_string(const struct trace_scanner *scanner, const char *at,
                                      struct bytes *text, struct buffer *copy)
{
    const char *end = strchrnul(at, '"');
    *text = bytes_between(at, end);
    if (scanner->has_escapes && memchr(at, '\\', text->size))
        return scan_escaped(at, text, copy);
    return *end ? end + 1 : NULL;
}

// A member that nothing uses, with a number or a string for its value.
static const char *scan_other_member(const struct trace_scanner *scanner, const char *at)
{
    struct buffer copy = {0};
    struct bytes text;
    uint64_t number;
    if (*at == '"' && (at = scan_string(scanner, at + 1, &text, &copy)) && *at == ':')
        at = at[1] == '"' ? scan_string(scanner, at + 2, &text, &copy)
                          : scan_number(at + 1, &number);
    else
        at = NULL;
    buffer_free(&copy);
    return at;
}

static inline const char *scan_args(struct trace_scanner *scanner, const char *at,
                                    struct trace_event *event)
{
    for (;; at++) {
        const char *value;
        if ((value = scan_literal(at, "\"detail\":\"")))
            at = scan_string(scanner, value, &event->detail, &scanner->detail);
        else if ((value = scan_literal(at, "\"count\":")))
            at = scan_number(value, &event->count);
        else
            at = scan_other_member(scanner, at);
        if (!at || *at != ',')
            return at && *at == '}' ? at + 1 : NULL;
    }
}

static inline const char *scan_member(struct trace_scanner *scanner, const char *at,
                                      struct trace_event *event)
{
    const char *value;
    uint64_t unused;
    if ((value = scan_literal(at, "\"pid\":")) || (value = scan_literal(at, "\"id\":")))
        return scan_number(value, &unused);
    if ((value = scan_literal(at, "\"tid\":")))
        return scan_number(value, &event->thread);
    if ((value = scan_literal(at, "\"ts\":"))) {
        event->has_start = true;
        return scan_number(value, &event->start);
    }
    if ((value = scan_literal(at, "\"ph\":\""))) {
        event->phase = *value;
        return *value >= 'A' && *value != '\\' && value[1] == '"' ? value + 2 : NULL;
    }
    if ((value = scan_literal(at, "\"dur\":"))) {
        event->has_duration = true;
        return scan_number(value, &event->duration);
    }
    if ((value = scan_literal(at, "\"name\":\"")))
        return scan_string(scanner, value, &event->name, &scanner->name);
    if ((value = scan_literal(at, "\"args\":{")))
        return scan_args(scanner, value, event);
    value = scan_literal(at, "\"cat\":");
    return value ? scan_other_member(scanner, at) : NULL;
}

// An event, and what leads to it.
static const char *scan_item(struct trace_scanner *scanner, const char *at,
                             struct trace_event *event)
{
    *event = (struct trace_event){.name = BYTES(""), .detail = BYTES("")};
    const char *next =
        scanner->started ? scan_literal(at, ",{") : scan_literal(at, "{\"traceEvents\":[{");
    while (next && (next = scan_member(scanner, next, event)) && *next == ',')
        next++;
    return next && *next == '}' ? next + 1 : NULL;
}

static bool read_more(struct trace_scanner *scanner)
{
    struct error err = {0};
    buffer_consume(&scanner->block, scanner->at);
    scanner->at = 0;
    size_t unread = scanner->block.size;
    bool more = unread < LONGEST_EVENT &&
                stream_read(scanner->stream, number_max(BLOCK_SIZE, unread), &scanner->block, &err);
    scanner->gave_up = unread >= LONGEST_EVENT || error_is_set(&err);
    memset(buffer_reserve(&scanner->block, PADDING), 0, PADDING);
    scanner->has_escapes = memchr(scanner->block.data, '\\', scanner->block.size);
    return more;
}

static bool is_trace_end(const struct trace_scanner *scanner)
{
    uint64_t beginning;
    const char *at = scan_literal(scanner->block.data, "],\"beginningOfTime\":");
    at = at && scanner->started ? scan_number(at, &beginning) : NULL;
    return at &&
           bytes_equal(bytes_trim(bytes_between(at, scanner->block.data + scanner->block.size)),
                       BYTES("}"));
}

bool trace_scanner_next(struct trace_scanner *scanner, struct trace_event *event)
{
    do {
        const char *start = scanner->block.data;
        const char *end = start ? scan_item(scanner, start + scanner->at, event) : NULL;
        if (end) {
            scanner->at = (size_t)(end - start);
            return scanner->started = true;
        }
    } while (read_more(scanner));
    scanner->gave_up = scanner->gave_up || !is_trace_end(scanner);
    return false;
}

void trace_scanner_free(struct trace_scanner *scanner)
{
    buffer_free(&scanner->block);
    buffer_free(&scanner->name);
    buffer_free(&scanner->detail);
}
