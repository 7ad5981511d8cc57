// Properties of the two tables of profiles: the order of segments does not matter, a snapshot
// holds everything, and no damaged segment does harm.
#include "proto/model/profile/instr_table.h"
#include "proto/model/profile/sample_table.h"
#include "tests/unit/unit.h"

enum { SEGMENTS = 6, NAMES = 5, ROUNDS = 40, DEEPEST = 4 };

static const char *const names[NAMES] = {"main", "a", "ab", "b", "15822663052811949562"};

typedef void make_segment(uint64_t *seed, struct buffer *out);

static uint64_t random_count(uint64_t *seed)
{
    return UINT64_MAX >> random_below(seed, 64) >> 1;
}

static void add_children(uint64_t *seed, struct sample_segment *segment, uint32_t node,
                         uint32_t depth)
{
    sample_segment_add_metadata(segment, node, random_below(seed, 3), 0);
    for (uint64_t left = random_below(seed, 5); left; left--) {
        uint64_t location = sample_location(random_below(seed, 2), random_below(seed, 2));
        enum sample_type type =
            depth < DEEPEST && random_below(seed, 2) ? SAMPLE_NODE : SAMPLE_BODY;
        uint32_t entry = sample_segment_add_entry(segment, depth, type, location,
                                                  random_below(seed, NAMES), random_count(seed));
        if (type == SAMPLE_NODE)
            add_children(seed, segment, entry, depth + 1);
        for (uint64_t calls = type == SAMPLE_BODY ? random_below(seed, 4) : 0; calls; calls--)
            sample_segment_add_entry(segment, depth + 1, SAMPLE_TARGET, 0,
                                     random_below(seed, NAMES), random_count(seed));
    }
}

static void make_samples(uint64_t *seed, struct buffer *out)
{
    struct sample_segment segment = {.traits = SAMPLE_PROBES};
    for (size_t i = 0, first = random_below(seed, NAMES); i < NAMES; i++)
        sample_segment_add_name(&segment, bytes_of(names[(first + i) % NAMES]));
    for (size_t i = 0; i < NAMES; i++) {
        struct sample_frame frame = {.name = random_below(seed, NAMES)};
        sample_segment_begin_function(&segment, &(struct sample_frames){&frame, 1, 0});
        sample_segment_add_entry(&segment, 0, SAMPLE_NODE, 0, frame.name, random_count(seed));
        sample_segment_add_entry(&segment, 1, SAMPLE_HEAD, 0, 0, random_count(seed));
        add_children(seed, &segment, 0, 1);
    }
    buffer_add(out, sample_segment_finish(&segment));
    sample_segment_free(&segment);
}

static void make_records(uint64_t *seed, struct buffer *out)
{
    struct instr_set set = {0};
    for (uint32_t i = 0; i < NAMES; i++) {
        uint64_t counters[] = {random_count(seed), random_count(seed)};
        struct instr_value values[3];
        for (size_t at = 0; at < COUNT_OF(values); at++)
            values[at] = (struct instr_value){.value = random_below(seed, 3),
                                              .count = random_below(seed, 3)};
        struct instr_record record = {
            .name = profile_names_add(&set.names, bytes_of(names[random_below(seed, NAMES)])),
            .hash = random_below(seed, 2),
            .shape = {.counter_count = 1 + random_below(seed, 2), .site_counts = {1}},
            .arrival = i,
            .counters = counters,
            .values = {values, random_below(seed, COUNT_OF(values) + 1), 0}};
        instr_set_add(&set, &record, 1);
    }
    instr_set_encode(&set, out);
    instr_set_free(&set);
}

static bool merge(const struct table_type *type, void *table, struct bytes segment,
                  uint32_t position)
{
    struct input input = {.path = "input", .position = position, .weight = 1};
    struct error err = {0};
    bool ok = type->merge(table, segment, &(struct origin){&input, .input_count = 1}, &err);
    assert_true(ok != error_is_set(&err));
    return ok;
}

// Destroys the table.
static struct buffer snapshot_of(const struct table_type *type, void *table)
{
    struct buffer out = {0};
    type->finish(table, 1);
    assert_true(type->segment_count(table) <= SAMPLE_KIND_COUNT);
    for (size_t i = 0; i < type->segment_count(table); i++)
        type->encode(table, i, &out);
    type->destroy(table);
    return out;
}

static void check_order_and_snapshot(const struct table_type *type, make_segment *make)
{
    for (uint64_t seed = 0, round = 0; round < ROUNDS; round++) {
        struct buffer segments[SEGMENTS] = {0};
        void *forward = type->create(), *backward = type->create(), *loaded = type->create();
        for (uint32_t i = 0; i < SEGMENTS; i++) {
            make(&seed, &segments[i]);
            assert_true(merge(type, forward, buffer_bytes(&segments[i]), i));
        }
        for (uint32_t i = SEGMENTS; i--;) {
            assert_true(merge(type, backward, buffer_bytes(&segments[i]), i));
            buffer_free(&segments[i]);
        }
        struct buffer first = snapshot_of(type, forward);
        assert_true(merge(type, loaded, buffer_bytes(&first), 0));
        struct buffer others[] = {snapshot_of(type, backward), snapshot_of(type, loaded)};
        for (size_t i = 0; i < COUNT_OF(others); i++) {
            assert_true(bytes_equal(buffer_bytes(&first), buffer_bytes(&others[i])));
            buffer_free(&others[i]);
        }
        buffer_free(&first);
    }
}

static void check_damage(const struct table_type *type, make_segment *make)
{
    size_t refused = 0;
    for (uint64_t seed = 0, round = 0; round < ROUNDS * ROUNDS; round++) {
        struct buffer whole = {0};
        make(&seed, &whole);
        // A copy of the exact size lets the sanitizer see any read past the end.
        size_t size = round % 4 ? whole.size : 1 + random_below(&seed, whole.size);
        char *damaged = memcpy(memory_alloc(size, 1), whole.data, size);
        damaged[random_below(&seed, size)] = (char)random_below(&seed, 256);
        void *table = type->create();
        refused += !merge(type, table, (struct bytes){damaged, size}, 0);
        struct buffer rest = snapshot_of(type, table);
        buffer_free(&rest);
        buffer_free(&whole);
        free(damaged);
    }
    assert_in_range(refused, ROUNDS * ROUNDS / 4, ROUNDS * ROUNDS - 1);
}

TEST(samples_do_not_depend_on_order_or_on_a_snapshot)
{
    check_order_and_snapshot(&sample_table_type, make_samples);
}

TEST(records_do_not_depend_on_order_or_on_a_snapshot)
{
    check_order_and_snapshot(&instr_table_type, make_records);
}

TEST(damaged_sample_segments_do_no_harm)
{
    check_damage(&sample_table_type, make_samples);
}

TEST(damaged_record_segments_do_no_harm)
{
    check_damage(&instr_table_type, make_records);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_do_not_depend_on_order_or_on_a_snapshot),
        cmocka_unit_test(records_do_not_depend_on_order_or_on_a_snapshot),
        cmocka_unit_test(damaged_sample_segments_do_no_harm),
        cmocka_unit_test(damaged_record_segments_do_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
