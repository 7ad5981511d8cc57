#include "coordinator/analysis/diff/change.h"

#include "proto/base/array.h"

const char *change_kind_name(enum change_kind kind)
{
    static const char *const names[CHANGE_KIND_COUNT] = {"lost", "gained", "changed"};
    return names[kind];
}

static void encode_home(struct change_home home, struct buffer *out)
{
    buffer_add_ulebs(out, (uint64_t[]){home.key, home.line}, 2);
    buffer_add_sized(out, home.file);
}

static struct change_home decode_home(struct cursor *c)
{
    struct change_home home = {.key = cursor_uleb(c)};
    home.line = cursor_uleb32(c);
    home.file = cursor_sized(c);
    return home;
}

static void encode_place(const struct change_side *side, struct buffer *out)
{
    buffer_add_sized(out, side->file);
    buffer_add_ulebs(out, (uint64_t[]){side->line, side->column}, 2);
    buffer_add_sized(out, side->function);
}

static void decode_place(struct change_side *side, struct cursor *c)
{
    side->file = cursor_sized(c);
    side->line = cursor_uleb32(c);
    side->column = cursor_uleb32(c);
    side->function = cursor_sized(c);
}

void change_encode(const struct change *change, struct buffer *out)
{
    buffer_add_uleb(out, ~change->hotness);
    encode_place(&change->sides[NEW], out);
    buffer_add_sized(out, change->sides[OLD].message);
    buffer_add_sized(out, change->sides[NEW].message);
    buffer_add_uleb(out, change->cause);
    encode_place(&change->sides[OLD], out);
    for (const struct change_side *side = change->sides; side < change->sides + SIDE_COUNT;
         side++) {
        buffer_add_uleb(out, side->done);
        buffer_add_sized(out, side->name);
        buffer_add_sized(out, side->reason);
        encode_home(side->home, out);
        encode_home(side->callee_home, out);
    }
    buffer_add_sized(out, change->callee);
    buffer_add_sized(out, change->pass);
    const uint64_t numbers[] = {change->key.subject, change->fired, change->reverts,
                                change->suppressed != NULL};
    buffer_add_ulebs(out, numbers, COUNT_OF(numbers));
    if (change->suppressed)
        buffer_add(out, (struct bytes){change->suppressed, strlen(change->suppressed) + 1});
}

struct change change_decode(struct cursor *c)
{
    struct change change = {.hotness = ~cursor_uleb(c)};
    struct change_side *now = &change.sides[NEW];
    decode_place(now, c);
    change.sides[OLD].message = cursor_sized(c);
    now->message = cursor_sized(c);
    change.cause = cursor_uleb(c);
    decode_place(&change.sides[OLD], c);
    for (struct change_side *side = change.sides; side <= now; side++) {
        side->done = cursor_below(c, 2);
        side->name = cursor_sized(c);
        side->reason = cursor_sized(c);
        side->home = decode_home(c);
        side->callee_home = decode_home(c);
    }
    change.callee = cursor_sized(c);
    change.pass = cursor_sized(c);
    change.key = (struct decision_key){now->home.key, cursor_uleb(c)};
    change.fired = cursor_below(c, 2);
    change.reverts = cursor_below(c, 2);
    if (cursor_below(c, 2))
        change.suppressed = cursor_string(c).data;
    change.function = now->function;
    change.reason = now->reason.size ? now->reason : BYTES("no remark from this pass");
    return change;
}
