#include "proto/wire/keys.h"

#include "proto/base/file.h"
#include "proto/base/number.h"

#include <sys/stat.h>
#include <unistd.h>
#include <zmq.h>

#define KEY_FILE_MAX_SIZE (4 * MIB)

bool key_generate(struct key *secret, struct error *err)
{
    struct key public;
    return zmq_curve_keypair(public.text, secret->text) == 0 ||
           fail_with(err, "cannot make a key: %s", zmq_strerror(zmq_errno()));
}

struct key key_public(const struct key *secret)
{
    struct key public = {0};
    zmq_curve_public(public.text, secret->text);
    return public;
}

// The key may be followed by a remark, such as whose it is.
static bool parse_key(struct bytes rest, struct key *key)
{
    rest = bytes_trim(rest);
    if (rest.size < KEY_TEXT_SIZE ||
        (rest.size > KEY_TEXT_SIZE && (uint8_t)rest.data[KEY_TEXT_SIZE] > ' '))
        return false;
    *key = (struct key){0};
    for (size_t i = 0; i < KEY_TEXT_SIZE; i++) {
        if ((uint8_t)rest.data[i] <= ' ' || (uint8_t)rest.data[i] > '~')
            return false;
        key->text[i] = rest.data[i];
    }
    uint8_t binary[KEY_SIZE];
    return zmq_z85_decode(binary, key->text) != NULL;
}

// An error never quotes the file.
static bool parse_keys(struct keys *keys, struct bytes text, struct error *err)
{
    struct bytes rest = bytes_skip_bom(text), secret = BYTES("secret "), peer = BYTES("peer ");
    uint64_t number = 1;
    for (struct bytes line; bytes_next_line(&rest, &line); number++) {
        line = bytes_trim(line);
        struct key key;
        if (!line.size || *line.data == '#')
            continue;
        if (bytes_starts_with(line, peer) && parse_key(bytes_after(line, peer.size), &key))
            array_push(&keys->peers, key);
        else if (!*keys->secret.text && bytes_starts_with(line, secret) &&
                 parse_key(bytes_after(line, secret.size), &key))
            keys->secret = key;
        else
            return fail_at_line(err, number,
                                "expected one \"secret KEY\" or any number of \"peer KEY\", as "
                                "`optmill keygen` writes them");
    }
    return *keys->secret.text || fail_with(err, "there is no secret key; see `optmill keygen`");
}

static bool read_private_file(const char *path, struct buffer *text, struct error *err)
{
    if (strcmp(path, "-") == 0)
        return file_read_rest(STDIN_FILENO, KEY_FILE_MAX_SIZE, text, err);
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_mode & (S_IROTH | S_IWOTH))
        return fail_with(err, "every user has access to this secret key; use `chmod 600`");
    return file_load(path, KEY_FILE_MAX_SIZE, text, err);
}

bool keys_load(struct keys *keys, const char *path, struct error *err)
{
    *keys = (struct keys){0};
    struct buffer text = {0};
    bool ok = read_private_file(path, &text, err) && parse_keys(keys, buffer_bytes(&text), err);
    buffer_free(&text);
    return ok;
}

void keys_free(struct keys *keys)
{
    array_free(&keys->peers);
}

void keys_print_secret(const struct key *secret, struct buffer *out)
{
    buffer_printf(out, "secret %s\n", secret->text);
}

void keys_print_peer(const struct key *peers_secret, const char *name, struct buffer *out)
{
    struct key public = key_public(peers_secret);
    buffer_printf(out, "peer %s %s\n", public.text, name);
}
