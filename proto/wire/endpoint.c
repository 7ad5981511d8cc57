#include "proto/wire/endpoint.h"

#include <arpa/inet.h>
#include <stdio.h>

static bool is_loopback(struct bytes host)
{
    char text[INET_ADDRSTRLEN + 1];
    uint8_t address[4];
    snprintf(text, sizeof text, "%.*s", BYTES_FORMAT(host));
    return bytes_equal(host, BYTES("[::1]")) ||
           (inet_pton(AF_INET, text, address) == 1 && address[0] == 127);
}

static bool is_port(const char *text)
{
    uint64_t port;
    return strcmp(text, "*") == 0 || (bytes_to_uint(bytes_of(text), &port) && port <= UINT16_MAX);
}

bool endpoint_parse(struct endpoint *endpoint, const char *text, bool has_key, struct error *err)
{
    enum { SCHEME_SIZE = sizeof "tcp://" - 1 };
    *endpoint = (struct endpoint){0};
    if (bytes_starts_with(bytes_of(text), BYTES("ipc://")) && text[SCHEME_SIZE]) {
        endpoint->path = text + SCHEME_SIZE;
        return true;
    }
    // To ZeroMQ, what precedes a semicolon is only the source address.
    const char *colon = strrchr(text, ':');
    if (!bytes_starts_with(bytes_of(text), BYTES("tcp://")) || colon <= text + SCHEME_SIZE ||
        strchr(text, ';') || !is_port(colon + 1))
        return fail_with(err, "\"%s\" is neither tcp://HOST:PORT nor ipc://PATH", text);
    endpoint->host = bytes_between(text + SCHEME_SIZE, colon);
    endpoint->port = colon + 1;
    // ZeroMQ cannot bind a name.
    if (bytes_equal(endpoint->host, BYTES("localhost")))
        endpoint->host = BYTES("127.0.0.1");
    return has_key || is_loopback(endpoint->host) ||
           fail_with(err, "%s is not on loopback, so it needs --key; `optmill keygen` makes keys",
                     text);
}
