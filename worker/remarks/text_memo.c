#include "worker/remarks/text_memo.h"

#include "proto/base/memory.h"

#include <stdlib.h>

enum { FIRST_SIZE = 128, GROWTH = 4 };

static void settle(struct text_memo *memo, struct memo_slot slot)
{
    uint32_t at = slot.low & memo->mask;
    while (memo->slots[at].value_plus_one)
        at = (at + 1) & memo->mask;
    memo->slots[at] = slot;
    memo->count++;
}

void text_memo_add(struct text_memo *memo, struct fingerprint print, uint32_t value)
{
    if (memo->count >= memo->mask / 8 * 5) {
        struct text_memo old = *memo;
        size_t size = old.slots ? ((size_t)old.mask + 1) * GROWTH : FIRST_SIZE;
        *memo = (struct text_memo){memory_zeroed(size, sizeof *old.slots), (uint32_t)size - 1, 0};
        for (size_t i = 0; old.slots && i <= old.mask; i++)
            if (old.slots[i].value_plus_one)
                settle(memo, old.slots[i]);
        free(old.slots);
    }
    settle(memo, (struct memo_slot){print.high, (uint32_t)print.low, value + 1});
}

void text_memo_free(struct text_memo *memo)
{
    free(memo->slots);
    *memo = (struct text_memo){0};
}
