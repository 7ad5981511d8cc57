#include "coordinator/names/same_function.h"

#include "coordinator/names/demangle.h"
#include "proto/base/array.h"
#include "proto/base/hash.h"

#include <ctype.h>

enum { RUST_HASH_SIZE = sizeof "17h0123456789abcdefE" - 1, LIBCXX_VERSION_DIGITS = 5 };

static size_t count_digits(struct bytes text)
{
    size_t count = 0;
    while (count < text.size && isdigit((unsigned char)text.data[count]))
        count++;
    return count;
}

static bool is_suffix_word(struct bytes part)
{
    static const char *const words[] = {
        "llvm",       "__uniq",      "cold",    "part",    "isra",    "constprop", "lto_priv",
        "localalias", "specialized", "argelim", "argprom", "retelim", "__part"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (bytes_equal(part, bytes_of(words[i])))
            return true;
    return false;
}

static bool is_number(struct bytes part)
{
    return count_digits(part) == part.size;
}

static bool cut_last_part(struct bytes *name, bool (*fits)(struct bytes part))
{
    const char *dot = name->size ? memrchr(name->data, '.', name->size) : NULL;
    if (!dot || dot == name->data || !fits(bytes_between(dot + 1, name->data + name->size)))
        return false;
    *name = bytes_between(name->data, dot);
    return true;
}

bool function_cut_suffix(struct bytes *name)
{
    bool numbered = cut_last_part(name, is_number);
    return cut_last_part(name, is_suffix_word) || numbered;
}

struct bytes function_stem(struct bytes name)
{
    while (function_cut_suffix(&name))
        continue;
    return name;
}

bool function_has_unique_name(struct bytes name)
{
    return bytes_find(bytes_after(name, function_stem(name).size), BYTES(".__uniq."));
}

struct bytes function_c_name(struct bytes name)
{
    if (!bytes_starts_with(name, BYTES("_ZL")) || !function_has_unique_name(name))
        return BYTES("");
    struct bytes rest = bytes_after(function_stem(name), strlen("_ZL"));
    size_t digits = count_digits(rest);
    uint64_t size;
    if (!bytes_to_uint((struct bytes){rest.data, digits}, &size) || size > rest.size - digits)
        return BYTES("");
    return (struct bytes){rest.data + digits, size};
}

// These return the size of what `rest` starts with, or 0 if it starts with something else.
// It has two bytes at least, and the caller has seen the letter that each starts with.

// "3$_0" or "4$_12": clang's name for a lambda that no other file can see.
static size_t local_lambda_size(struct bytes rest)
{
    if (!isdigit((unsigned char)rest.data[0]) ||
        !bytes_starts_with(bytes_after(rest, 1), BYTES("$_")))
        return 0;
    size_t length = (size_t)(rest.data[0] - '0');
    return length > 2 && count_digits(bytes_after(rest, 3)) >= length - 2 ? length + 1 : 0;
}

// The "E0_" that ends the second lambda of a function, "UlvE0_".
static size_t lambda_number_size(struct bytes rest)
{
    size_t digits = count_digits(bytes_after(rest, 1));
    return digits && bytes_starts_with(bytes_after(rest, 1 + digits), BYTES("_")) ? digits + 2 : 0;
}

// "B8ne220108": a few letters for libc++'s settings, then its version.
static size_t version_tag_size(struct bytes rest)
{
    if (!isdigit((unsigned char)rest.data[1]))
        return 0;
    size_t end = 2 + (size_t)(rest.data[1] - '0'), at = 2;
    while (at < end && at < rest.size && islower((unsigned char)rest.data[at]))
        at++;
    bool versioned = at > 2 && end - at >= LIBCXX_VERSION_DIGITS &&
                     count_digits(bytes_after(rest, at)) >= end - at;
    return versioned ? end : 0;
}

static void add_itanium(struct buffer *out, struct bytes name)
{
    const char *end = name.data + name.size, *copied = name.data;
    bool in_lambda = false;
    for (const char *at = name.data; at + 1 < end; at++) {
        struct bytes rest = bytes_between(at, end), replacement = BYTES("");
        size_t size = 0;
        in_lambda |= at[0] == 'U' && at[1] == 'l';
        if (at[1] == '$' && (size = local_lambda_size(rest)))
            replacement = BYTES("$_");
        else if (in_lambda && at[0] == 'E' && (size = lambda_number_size(rest)))
            replacement = BYTES("E_");
        else if (at[0] != 'B' || !(size = version_tag_size(rest)))
            continue;
        buffer_add(out, bytes_between(copied, at));
        buffer_add(out, replacement);
        copied = at + size;
        at += size - 1;
    }
    buffer_add(out, bytes_between(copied, end));
}

static bool has_rust_hash(struct bytes name)
{
    if (name.size <= RUST_HASH_SIZE || !bytes_ends_with(name, BYTES("E")))
        return false;
    struct bytes hash = bytes_after(name, name.size - RUST_HASH_SIZE);
    for (size_t i = sizeof "17h" - 1; i + 1 < hash.size; i++)
        if (!isxdigit((unsigned char)hash.data[i]))
            return false;
    return bytes_starts_with(hash, BYTES("17h"));
}

// Rust's "{closure#2}" and "{impl#7}" count within their parent.
static void drop_rust_numbers(struct buffer *out, size_t start)
{
    size_t kept = start;
    for (size_t at = start; at < out->size; at++) {
        out->data[kept++] = out->data[at];
        if (out->data[at] == '#')
            at += count_digits(bytes_after(buffer_bytes(out), at + 1));
    }
    out->size = kept;
}

void stable_name_add(struct buffer *out, struct bytes name)
{
    name = function_stem(name);
    size_t start = out->size;
    if (bytes_starts_with(name, BYTES("_R"))) {
        // Its back references are byte offsets, which move with the length of a crate's hash.
        demangle(name, out);
        drop_rust_numbers(out, start);
    } else if (!bytes_starts_with(name, BYTES("_Z"))) {
        buffer_add(out, name);
    } else if (has_rust_hash(name)) {
        buffer_add(out, (struct bytes){name.data, name.size - RUST_HASH_SIZE});
    } else {
        add_itanium(out, name);
    }
}

uint64_t stable_name_hash(struct bytes name)
{
    struct buffer stable = {0};
    stable_name_add(&stable, name);
    uint64_t hash = hash_bytes(buffer_bytes(&stable));
    buffer_free(&stable);
    return hash;
}

bool stable_name_add_without_parameters(struct buffer *out, struct bytes name)
{
    size_t start = out->size;
    if (bytes_starts_with(name, BYTES("_Z")) && demangle(function_stem(name), out)) {
        for (size_t at = out->size, depth = 0; at-- > start;) {
            depth += out->data[at] == ')';
            if (out->data[at] != '(' || !depth)
                continue;
            depth--;
            if (!depth) {
                out->size = at;
                return true;
            }
        }
    }
    out->size = start;
    return false;
}
