// A cache in Redis, through the calls that hiredis has had since 0.14.
#include "proto/cache/store.h"

#include "proto/base/clock.h"
#include "proto/base/memory.h"

#include <errno.h>
#include <hiredis/hiredis.h>
#include <stdarg.h>
#include <sys/time.h>

#define TIMEOUT ((struct timeval){.tv_sec = 2})
#define BACK_OFF_US ((uint64_t)60 * 1000 * 1000)

void redis_close(struct store *store)
{
    redisFree(store->redis);
    store->redis = NULL;
}

// A context that has failed stays so.
static bool give_up(struct store *store, struct error *err)
{
    bool timed_out = store->redis->err == REDIS_ERR_IO && errno == EAGAIN;
    fail_with(err, "%s", timed_out ? "no answer in time" : store->redis->errstr);
    redis_close(store);
    store->retry_us = clock_steady_us() + BACK_OFF_US;
    return false;
}

// Takes the next reply, and appends it to `out` if that is given and it is a string.
static bool take_reply(struct store *store, struct buffer *out, struct error *err)
{
    void *taken;
    if (!store->redis)
        return false;
    if (redisGetReply(store->redis, &taken) != REDIS_OK)
        return give_up(store, err);
    const redisReply *reply = taken;
    bool ok = reply->type != REDIS_REPLY_ERROR;
    // Only the code: the rest may quote the command, and so the password.
    if (!ok)
        fail_with(err, "Redis answers %.*s", (int)strcspn(reply->str, " "), reply->str);
    else if (out && reply->type == REDIS_REPLY_STRING)
        buffer_add(out, (struct bytes){reply->str, reply->len});
    freeReplyObject(taken);
    return ok;
}

static bool call(struct store *store, struct error *err, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    redisvAppendCommand(store->redis, format, arguments);
    va_end(arguments);
    return take_reply(store, NULL, err);
}

static bool log_in(struct store *store, struct error *err)
{
    const struct cache_address *address = store->address;
    const char *password = address->password ? address->password : "";
    if (address->user ? !call(store, err, "AUTH %s %s", address->user, password)
                      : *password && !call(store, err, "AUTH %s", password))
        return false;
    return !address->database ||
           call(store, err, "SELECT %llu", (unsigned long long)address->database);
}

static bool connect_if_due(struct store *store, struct error *err)
{
    const struct cache_address *address = store->address;
    if (store->redis || clock_steady_us() < store->retry_us)
        return store->redis != NULL;
    store->read_only = false;
    store->redis = memory_checked(
        address->path ? redisConnectUnixWithTimeout(address->path, TIMEOUT)
                      : redisConnectWithTimeout(address->host, (int)address->port, TIMEOUT));
    // The first timeout covers only connecting.
    if (!store->redis->err && redisSetTimeout(store->redis, TIMEOUT) == REDIS_OK &&
        log_in(store, err))
        return true;
    return store->redis && give_up(store, err);
}

bool redis_get(struct store *store, const char *name, struct buffer *out, struct error *err)
{
    if (!connect_if_due(store, err))
        return false;
    size_t before = out->size;
    // Unlike GET, it bounds what a stranger's value can cost us.
    redisAppendCommand(store->redis, "GETRANGE optmill:%s 0 %d", name, ENTRY_MAX_SIZE);
    redisAppendCommand(store->redis, "EXPIRE optmill:%s %d", name, ENTRY_LIFE_SECONDS);
    take_reply(store, out, err);
    take_reply(store, NULL, err);
    return out->size > before;
}

bool redis_put(struct store *store, const char *name, struct bytes entry, struct error *err)
{
    return connect_if_due(store, err) && call(store, err, "SET optmill:%s %b EX %d", name,
                                              entry.data, entry.size, ENTRY_LIFE_SECONDS);
}
