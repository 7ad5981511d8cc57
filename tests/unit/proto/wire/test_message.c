#include "proto/wire/message.h"
#include "tests/unit/unit.h"

static void encode_example(enum message_type type, struct buffer *out)
{
    const struct input input = {.path = "a.o", .part = 1, .parts = 2, .size = 9, .modified = 8};
    message_encode(&(struct message){.type = type,
                                     .run = UINT64_MAX,
                                     .attempt = 300,
                                     .name = BYTES("name"),
                                     .path = BYTES("path"),
                                     .text = BYTES("text"),
                                     .content = BYTES("a\0b"),
                                     .size = 70000,
                                     .inputs = &input,
                                     .input_count = 1,
                                     .telemetry.phases[TASK_PHASE_SEND].cpu_us = 5},
                   out);
}

// Whatever is accepted can be encoded again, into `again`.
static bool survives(struct bytes encoded, struct buffer *again)
{
    struct arena arena = {0};
    struct message message;
    bool ok = message_decode(encoded, &arena, &message, &(struct error){0});
    again->size = 0;
    if (ok)
        message_encode(&message, again);
    arena_free(&arena);
    return ok;
}

TEST(every_message_comes_back_and_no_part_of_one_does)
{
    struct buffer encoded = {0}, again = {0};
    uint64_t seed = 0;
    for (enum message_type type = 0; type < MESSAGE_TYPE_COUNT; type++, encoded.size = 0) {
        encode_example(type, &encoded);
        assert_true(survives(buffer_bytes(&encoded), &again));
        assert_bytes_equal(buffer_bytes(&again), buffer_bytes(&encoded));
        for (size_t size = 0; size < encoded.size; size++)
            assert_false(survives((struct bytes){encoded.data, size}, &again));
        for (int round = 0; encoded.size && round < 2000; round++) {
            char *victim = &encoded.data[random_below(&seed, encoded.size)], was = *victim;
            *victim = (char)random_below(&seed, 256);
            if (survives(buffer_bytes(&encoded), &again))
                assert_true(again.size <= encoded.size + 8);
            *victim = was;
        }
    }
    buffer_free(&encoded);
    buffer_free(&again);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_message_comes_back_and_no_part_of_one_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
