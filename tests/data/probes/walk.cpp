// Nested inlining, a static function, a COMDAT one, an indirect call and a loop that is unrolled.
// clang14.o and clang19.o are this file as those compilers left it:
//     clang-N -O2 -g -fpseudo-probe-for-profiling -fdebug-compilation-dir=. -DENTRY=enterN -c walk.cpp
static volatile int cell;

static inline int leaf(int x) { return x > 3 ? cell = x : x + cell; }
static inline int branch(int x) { return leaf(x) + leaf(x + 1); }
__attribute__((noinline)) static int hidden(int x) { return x ? branch(x) : cell; }

template <int N> __attribute__((noinline)) int shared(int x) { return x & N ? leaf(x) : hidden(N); }

extern "C" int ENTRY(int count, char **words)
{
    int (*volatile pointer)(int) = hidden;
    int sum = pointer(count);
#pragma clang loop unroll(full)
    for (int i = 0; i < 4; i++)
        sum += words[i] ? branch(i) : cell;
    return sum + shared<__clang_major__>(sum);
}
