// libFuzzer's entry. FUZZ_TARGET names the target; without it, the names are printed.
#include "proto/base/hash.h"
#include "tests/fuzz/targets.h"

enum { ONE_THOROUGH_IN = 32 };

int LLVMFuzzerInitialize(int *count, char ***words);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const struct fuzz_target *chosen_target(void)
{
    const char *name = getenv("FUZZ_TARGET");
    for (size_t i = 0; name && fuzz_target_at(i); i++)
        if (strcmp(name, fuzz_target_at(i)->name) == 0)
            return fuzz_target_at(i);
    return NULL;
}

int LLVMFuzzerInitialize(int *count, char ***words)
{
    (void)count, (void)words;
    if (chosen_target())
        return 0;
    for (size_t i = 0; fuzz_target_at(i); i++)
        puts(fuzz_target_at(i)->name);
    exit(0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct fuzz_target *target = chosen_target();
    struct bytes given = {(const char *)data, size};
    target->run(&(struct fuzz_case){.data = given,
                                    .kind = target->kind,
                                    .thorough = hash_bytes(given) % ONE_THOROUGH_IN == 0,
                                    .seed_folder = getenv("FUZZ_SEEDS")});
    return 0;
}
