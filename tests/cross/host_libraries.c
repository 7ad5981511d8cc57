// Stands in for libmd and zlib, which Debian has no cross builds of. qemu-user runs the host's
// programs too, so the host's Python unpacks.
#include "proto/base/compression.h"
#include "proto/base/file.h"

#include <math.h>
#include <md5.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MD5_STEPS = 64, MD5_LENGTH_AT = 56 };

// RFC 1321, a step at a time.
static void md5_block(MD5_CTX *md5)
{
    static const unsigned shifts[4][4] = {
        {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    uint32_t a = md5->state[0], b = md5->state[1], c = md5->state[2], d = md5->state[3];
    for (unsigned i = 0; i < MD5_STEPS; i++) {
        const uint32_t mixes[] = {(b & c) | (~b & d), (d & b) | (~d & c), b ^ c ^ d, c ^ (b | ~d)};
        const unsigned words[] = {i, 5 * i + 1, 3 * i + 5, 7 * i};
        uint32_t sum = a + mixes[i / 16] + (uint32_t)(fabs(sin(i + 1)) * 0x1p32);
        for (unsigned byte = 0; byte < 4; byte++)
            sum += (uint32_t)md5->buffer[words[i / 16] % 16 * 4 + byte] << 8 * byte;
        unsigned shift = shifts[i / 16][i % 4];
        a = d, d = c, c = b;
        b += sum << shift | sum >> (32 - shift);
    }
    md5->state[0] += a, md5->state[1] += b, md5->state[2] += c, md5->state[3] += d;
}

void MD5Init(MD5_CTX *md5)
{
    *md5 = (MD5_CTX){.state = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476}};
}

void MD5Update(MD5_CTX *md5, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        md5->buffer[md5->count++ % MD5_BLOCK_LENGTH] = bytes[i];
        if (md5->count % MD5_BLOCK_LENGTH == 0)
            md5_block(md5);
    }
}

void MD5Final(uint8_t digest[MD5_DIGEST_LENGTH], MD5_CTX *md5)
{
    uint64_t bits = md5->count * 8;
    MD5Update(md5, (const uint8_t[]){0x80}, 1);
    while (md5->count % MD5_BLOCK_LENGTH != MD5_LENGTH_AT)
        MD5Update(md5, (const uint8_t[]){0}, 1);
    for (unsigned i = 0; i < sizeof bits; i++)
        MD5Update(md5, (const uint8_t[]){(uint8_t)(bits >> 8 * i)}, 1);
    for (unsigned i = 0; i < MD5_DIGEST_LENGTH; i++)
        digest[i] = (uint8_t)(md5->state[i / 4] >> 8 * (i % 4));
}

// Uses a file in the working directory.
bool decompress(enum compression format, struct bytes packed, uint64_t limit, struct buffer *out,
                struct error *err)
{
    (void)format;
    if (!file_save("packed", packed, err))
        return false;
    const char *command =
        "/usr/bin/python3 -S -c 'import sys, zlib; "
        "sys.stdout.buffer.write(zlib.decompress(sys.stdin.buffer.read()))' <packed";
    FILE *python = popen(command, "r"); // NOLINT(bugprone-command-processor): it is fixed
    bool ok = python && file_read_rest(fileno(python), limit, out, err);
    return python && pclose(python) == 0 && ok;
}

// No input of the test is packed as a whole, so no other function of compression.h is reached.
enum compression compression_of(struct bytes head)
{
    (void)head;
    return COMPRESSION_NONE;
}

void decompressor_free(struct decompressor *decompressor)
{
    (void)decompressor;
}
