#include "worker/profile/sample_text.h"

#include "proto/base/number.h"
#include "worker/profile/profile_limits.h"

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

static bool refuse(struct sample_text *text, const char *why)
{
    return fail_at_line(text->err, text->line, "%s", why);
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

// The top bit of the first byte that is not a digit is the lowest bit set.
static inline uint64_t non_digits(uint64_t word)
{
    word ^= EACH_BYTE('0');
    return (word | (word + EACH_BYTE(0x80 - 10))) & EACH_BYTE(0x80);
}

static const char *scan_long_number(const char *at, uint64_t *number)
{
    const char *end = at;
    while (is_digit(*end))
        end++;
    return bytes_to_uint(bytes_between(at, end), number) ? end : NULL;
}

// Returns what follows the digits at `at`, or NULL if there are none or they do not fit.
// Up to seven are read at once: how many there are varies too much to be predicted.
__attribute__((always_inline)) static inline const char *scan_number(const char *at,
                                                                     uint64_t *number)
{
    uint64_t digits = word_load(at) & EACH_BYTE(0x0F), others = non_digits(word_load(at));
    if (!others || others & 0x80)
        return scan_long_number(at, number);
    unsigned count = (unsigned)__builtin_ctzll(others) / 8;
    digits <<= 64 - 8 * count;
    // Neighbours are joined into pairs, then fours, then all eight.
    digits = (digits * 10 + (digits >> 8)) & UINT64_C(0x00FF00FF00FF00FF);
    digits = (digits * 100 + (digits >> 16)) & UINT64_C(0x0000FFFF0000FFFF);
    *number = (uint32_t)(digits * 10000 + (digits >> 32));
    return at + count;
}

// Eight bytes at a time, because indents vary too much for a loop's end to be predicted.
static inline const char *skip_spaces(const char *at)
{
    for (;; at += sizeof(uint64_t)) {
        uint64_t others = word_load(at) ^ EACH_BYTE(' ');
        if (others)
            return at + __builtin_ctzll(others) / 8;
    }
}

static inline uint32_t hashed_name_index(struct sample_text *text, struct bytes name,
                                         struct fingerprint print)
{
    struct hash_probe probe = hash_index_probe(&text->name_index, print.low);
    for (uint32_t index; hash_index_next(&text->name_index, &probe, &index);)
        if (text->names.items[index].low == print.low &&
            text->names.items[index].high == print.high)
            return index;
    hash_index_insert(&text->name_index, probe, (uint32_t)text->names.count);
    array_push(&text->names, print);
    array_push(&text->last_uses, 0);
    return sample_segment_add_name(text->segment, name);
}

static uint32_t name_index(struct sample_text *text, struct bytes name)
{
    return hashed_name_index(text, name, hash_fingerprint(name));
}

static void resolve_callees(struct sample_text *text)
{
    const struct waiting_callee *end = text->waiting + text->waiting_count;
    for (const struct waiting_callee *callee = text->waiting; callee < end; callee++) {
        struct hash_probe probe = hash_index_probe(&text->name_index, callee->print.low);
        uint32_t index;
        if (hash_index_next(&text->name_index, &probe, &index))
            __builtin_prefetch(&text->names.items[index]);
    }
    for (const struct waiting_callee *callee = text->waiting; callee < end; callee++)
        sample_segment_set_name(text->segment, callee->entry_at,
                                hashed_name_index(text, callee->name, callee->print));
    text->waiting_count = 0;
}

static inline void open_node(struct sample_text *text, uint64_t location, uint32_t name,
                             uint64_t total)
{
    uint32_t depth = text->open_count++;
    text->open_nodes[depth] =
        (struct open_node){.entry = sample_segment_add_entry(text->segment, depth, SAMPLE_NODE,
                                                             location, name, total)};
    text->metadata_indent = 0;
}

static inline void add_body(struct sample_text *text, uint64_t location, uint64_t count)
{
    sample_segment_add_entry(text->segment, text->open_count, SAMPLE_BODY, location, 0, count);
}

// Takes ":123" off the end of `rest`, which must not then be empty. Names may hold colons.
static inline bool take_last_count(struct bytes *rest, uint64_t *count)
{
    const char *end = rest->data + rest->size, *digits = end;
    while (digits > rest->data && is_digit(digits[-1]))
        digits--;
    if (digits - rest->data < 2 || digits[-1] != ':' || !scan_number(digits, count))
        return false;
    *rest = bytes_between(rest->data, digits - 1);
    return true;
}

// "name:3" or "name:3.1". A caller's line may lie above its declaration, and be negative.
static bool parse_caller(struct sample_text *text, struct bytes frame)
{
    const char *colon = memrchr(frame.data, ':', frame.size);
    bool negative = colon && colon[1] == '-';
    uint64_t offset = 0, discriminator = 0;
    const char *at = colon ? scan_number(colon + 1 + negative, &offset) : NULL;
    if (at && *at == '.')
        at = scan_number(at + 1, &discriminator);
    if (at != frame.data + frame.size || colon == frame.data || offset > UINT32_MAX ||
        discriminator > UINT32_MAX)
        return refuse(text, "expected NAME:OFFSET[.DISCRIMINATOR] for each caller in a context");
    array_push(&text->key, (struct sample_frame){name_index(text, bytes_between(frame.data, colon)),
                                                 (uint32_t)(negative ? -offset : offset),
                                                 (uint32_t)discriminator});
    return true;
}

static const char *find_frame_end(struct bytes key)
{
    const char *end = key.data + key.size;
    for (const char *at = key.data; (at = memchr(at, ' ', (size_t)(end - at))); at++)
        if (bytes_starts_with(bytes_between(at, end), BYTES(" @ ")))
            return at;
    return NULL;
}

static bool parse_key(struct sample_text *text, struct bytes key)
{
    bool is_context = key.data[0] == '[';
    if (!text->segment->function_count && is_context)
        text->segment->traits |= SAMPLE_CONTEXTS;
    if (is_context != !!(text->segment->traits & SAMPLE_CONTEXTS))
        return refuse(text, "calling contexts and plain functions are mixed");
    text->key.count = 0;
    if (is_context) {
        if (key.size < sizeof "[f]" - 1 || key.data[key.size - 1] != ']')
            return refuse(text, "expected a context between [ and ]");
        key = (struct bytes){key.data + 1, key.size - 2};
        for (const char *end; (end = find_frame_end(key));) {
            if (!parse_caller(text, bytes_between(key.data, end)))
                return false;
            key = bytes_after(key, (size_t)(end - key.data) + strlen(" @ "));
        }
        if (!key.size)
            return refuse(text, "a context ends without a function");
    }
    array_push(&text->key, (struct sample_frame){.name = name_index(text, key)});
    return true;
}

static void pass_segment_on(struct sample_text *text)
{
    struct sample_segment *segment = text->segment;
    resolve_callees(text);
    text->overflow->take(text->overflow->context, sample_segment_finish(segment));
    segment->functions.size = segment->names.size = segment->name_count = 0;
    text->names.count = text->last_uses.count = 0;
    hash_index_clear(&text->name_index);
}

static bool parse_header(struct sample_text *text, struct bytes line)
{
    uint64_t total, head;
    if (!take_last_count(&line, &head) || !take_last_count(&line, &total))
        return refuse(text, "expected NAME:TOTAL:HEAD, or a record indented with spaces");
    if (text->segment->functions.size + text->segment->names.size > SAMPLE_SEGMENT_SIZE)
        pass_segment_on(text);
    if (!parse_key(text, line))
        return false;
    sample_segment_begin_function(text->segment, &text->key);
    text->open_count = 0;
    open_node(text, 0, array_last(&text->key)->name, total);
    sample_segment_add_entry(text->segment, 1, SAMPLE_HEAD, 0, 0, head);
    return true;
}

static bool take_labelled(struct bytes line, struct bytes label, uint64_t *number)
{
    return bytes_starts_with(line, label) &&
           bytes_to_uint(bytes_trim(bytes_after(line, label.size)), number);
}

static bool parse_metadata(struct sample_text *text, struct bytes line, size_t indent)
{
    struct open_node *node = &text->open_nodes[text->open_count - 1];
    uint64_t number;
    if (take_labelled(line, BYTES("!CFGChecksum:"), &number)) {
        node->checksum = number ? number : node->checksum;
        text->segment->traits |= number ? SAMPLE_PROBES : 0;
    } else if (take_labelled(line, BYTES("!Attributes:"), &number)) {
        if (number > SAMPLE_ATTRIBUTE_MASK)
            return refuse(text, "an attribute is unknown");
        node->attributes = (uint32_t)number;
    } else if (!bytes_equal(line, BYTES("!Flat"))) {
        return refuse(text, "expected !CFGChecksum: NUMBER or !Attributes: NUMBER");
    }
    sample_segment_add_metadata(text->segment, node->entry, node->checksum, node->attributes);
    text->metadata_indent = (uint32_t)indent;
    return true;
}

// "NAME:COUNT NAME:COUNT ...". A name ends at the first colon that a whole number follows.
// Of a name that is there twice, the last counts.
static bool parse_named_counts(struct sample_text *text, struct bytes list, uint32_t depth,
                               enum sample_type type, uint64_t location)
{
    const char *name = skip_spaces(list.data), *end = list.data + list.size;
    struct sample_tree *listed = &text->listed;
    listed->count = 0;
    for (const char *at = name; name < end;) {
        const char *colon = memchr(at, ':', (size_t)(end - at));
        if (!colon || colon == name)
            return refuse(text, "expected NAME:COUNT after the count");
        uint64_t count;
        const char *after = scan_number(colon + 1, &count);
        at = colon + 1;
        if (!after || (after != end && *after != ' '))
            continue;
        uint32_t index = name_index(text, bytes_between(name, colon));
        uint32_t *use = &text->last_uses.items[index];
        if (*use < listed->count && listed->items[*use].name == index) {
            listed->items[*use].count = count;
        } else {
            *use = (uint32_t)listed->count;
            array_push(listed, (struct sample_entry){.name = index, .count = count});
        }
        at = name = skip_spaces(after);
    }
    for (size_t i = 0; i < listed->count; i++)
        sample_segment_add_entry(text->segment, depth, type, location, listed->items[i].name,
                                 listed->items[i].count);
    return true;
}

static bool parse_callee(struct sample_text *text, struct bytes rest, uint64_t location)
{
    uint64_t total;
    if (!take_last_count(&rest, &total))
        return refuse(text, "expected a count, or NAME:TOTAL of an inlined callee");
    if (text->open_count > SAMPLE_MAX_INLINING)
        return fail_at_line(text->err, text->line, "inlined deeper than the limit of %d",
                            SAMPLE_MAX_INLINING);
    if (text->waiting_count == COUNT_OF(text->waiting))
        resolve_callees(text);
    struct waiting_callee *callee = &text->waiting[text->waiting_count++];
    *callee = (struct waiting_callee){rest, hash_fingerprint(rest), text->segment->functions.size};
    hash_index_prefetch(&text->name_index, callee->print.low);
    open_node(text, location, 0, total);
    return true;
}

// All that follows "LOCATION: ", unless it is a count alone.
static bool parse_long_record(struct sample_text *text, struct bytes rest, uint64_t location)
{
    uint32_t depth = text->open_count;
    uint64_t count;
    const char *after = rest.size && is_digit(*rest.data) ? scan_number(rest.data, &count) : NULL;
    if (after && (after == rest.data + rest.size || *after == ' ')) {
        add_body(text, location, count);
        return parse_named_counts(text, bytes_between(after, rest.data + rest.size), depth + 1,
                                  SAMPLE_TARGET, 0);
    }
    if (bytes_starts_with(rest, BYTES("vtables ")))
        return parse_named_counts(text, bytes_after(rest, strlen("vtables ")), depth, SAMPLE_VTABLE,
                                  location);
    return parse_callee(text, rest, location);
}

// From `at` to the end of its line, less white space. `*next` becomes the next line's start.
static inline struct bytes rest_of_line(const char *at, const char **next)
{
    const char *end = rawmemchr(at, '\n');
    *next = end + 1;
    while (end > at && (end[-1] == '\r' || end[-1] == ' ' || end[-1] == '\t'))
        end--;
    return bytes_between(at, end);
}

static inline bool parse_record(struct sample_text *text, const char *at, const char **next)
{
    uint64_t offset, discriminator = 0, count;
    at = scan_number(at, &offset);
    if (at && *at == '.')
        at = scan_number(at + 1, &discriminator);
    if (!at || at[0] != ':' || at[1] != ' ')
        return refuse(text, "expected OFFSET[.DISCRIMINATOR]: and a space");
    if (offset > SAMPLE_MAX_OFFSET || discriminator > UINT32_MAX)
        return refuse(text, "an offset is over 65535, or a discriminator over 32 bits");
    uint64_t location = sample_location((uint32_t)offset, (uint32_t)discriminator);
    at += strlen(": ");
    const char *after = is_digit(*at) ? scan_number(at, &count) : NULL;
    if (!after || *after != '\n')
        return parse_long_record(text, rest_of_line(skip_spaces(at), next), location);
    add_body(text, location, count);
    *next = after + 1;
    return true;
}

// A line that is not a record of the function in hand.
static bool parse_other(struct sample_text *text, struct bytes line, size_t indent)
{
    struct bytes content = bytes_trim(line);
    if (!content.size || content.data[0] == '#')
        return true;
    if (!indent)
        return parse_header(text, line);
    if (!text->open_count)
        return refuse(text, "a record comes before the first function");
    if (line.data[0] != '!')
        return refuse(text, "expected OFFSET[.DISCRIMINATOR]: or metadata after the indent");
    text->open_count = (uint32_t)number_min(text->open_count, indent);
    return parse_metadata(text, line, indent);
}

static inline bool parse_line(struct sample_text *text, const char **next)
{
    const char *start = *next, *at = skip_spaces(start);
    size_t indent = (size_t)(at - start);
    if (!indent || !is_digit(*at) || !text->open_count)
        return parse_other(text, rest_of_line(at, next), indent);
    if (indent == text->metadata_indent)
        return refuse(text, "a record follows its function's metadata");
    text->open_count = (uint32_t)number_min(text->open_count, indent);
    return parse_record(text, at, next);
}

// Half of all lines are as short as "12: 0", and after their indent fit in one word. Returns the
// first line that is not. An unfinished line lacks the newline, so this never passes the end.
static inline const char *parse_short_records(struct sample_text *text, const char *line)
{
    uint32_t depth = text->open_count;
    uint64_t lines = 0;
    for (;; lines++) {
        const char *at = skip_spaces(line);
        uint64_t word = word_load(at), indent = (uint64_t)(at - line);
        // The offset may have up to four digits.
        unsigned bits = (unsigned)__builtin_ctzll(non_digits(word) | UINT64_C(1) << 39) - 7;
        uint32_t rest = (uint32_t)(word >> bits) ^ (':' | ' ' << 8 | '0' << 16 | '\n' << 24);
        uint32_t count = rest >> 16;
        if (!bits || rest & UINT16_MAX || count > 9 || !indent || indent == text->metadata_indent)
            break;
        uint32_t offset = (uint32_t)((word & EACH_BYTE(0x0F)) << (32 - bits));
        offset = (offset * 10 + (offset >> 8)) & UINT32_C(0x00FF00FF);
        offset = (uint16_t)(offset * 100 + (offset >> 16));
        depth = (uint32_t)number_min(depth, indent);
        sample_segment_add_entry(text->segment, depth, SAMPLE_BODY, sample_location(offset, 0), 0,
                                 count);
        line = at + bits / 8 + sizeof rest;
    }
    text->open_count = depth;
    text->line += lines;
    return line;
}

bool sample_text_parse(struct sample_text *text, struct bytes lines)
{
    for (const char *next = lines.data, *end = next + lines.size; next < end;) {
        text->line++;
        if (!parse_line(text, &next))
            return false;
        if (text->open_count)
            next = parse_short_records(text, next);
    }
    resolve_callees(text);
    return true;
}

void sample_text_free(struct sample_text *text)
{
    array_free(&text->names);
    hash_index_free(&text->name_index);
    array_free(&text->last_uses);
    array_free(&text->key);
    array_free(&text->listed);
}
