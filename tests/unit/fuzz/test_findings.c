// Replays tests/data/fuzz: inputs that are hard on a fuzz target, or once broke it.
#include "proto/base/file.h"
#include "tests/fuzz/targets.h"
#include "tests/unit/unit.h"

#include <glob.h>

static size_t replay(const struct fuzz_target *target)
{
    char *pattern = memory_printf("tests/data/fuzz/%s/*", target->name);
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        print_message("%s\n", found.gl_pathv[i]);
        struct buffer data = {0};
        assert_true(file_load(found.gl_pathv[i], UINT32_MAX, &data, &(struct error){0}));
        // Without spare room, so that a read past the end is seen.
        data.data = memory_resize(data.data, data.size, 1);
        target->run(&(struct fuzz_case){buffer_bytes(&data), target->kind, .thorough = true});
        buffer_free(&data);
    }
    size_t count = found.gl_pathc;
    globfree(&found);
    free(pattern);
    return count;
}

TEST(every_finding_passes_its_target)
{
    size_t replayed = 0;
    for (size_t i = 0; fuzz_target_at(i); i++)
        replayed += replay(fuzz_target_at(i));
    glob_t all = {0};
    assert_int_equal(glob("tests/data/fuzz/*/*", 0, NULL, &all), 0);
    assert_int_equal(replayed, all.gl_pathc);
    globfree(&all);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_finding_passes_its_target)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
