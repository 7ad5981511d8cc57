// Has indirect calls, virtual calls, copies of several sizes, conditions and dead code.
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct Shape {
    virtual int sides() { return 1; }
};
struct Square : Shape {
    int sides() override { return 4; }
};

static int next(int x) { return x + 1; }
static int twice(int x) { return x * 2; }
int (*volatile steps[])(int) = {next, twice, abs, ffs, next, twice, next};
char from[64], to[64];

int never(int x) { return x > 2 && x < 9 ? 3 : 4; }

int main(int count, char **)
{
    Shape shape;
    Square square;
    Shape *volatile shapes[] = {&shape, &square};
    int sum = 0;
    for (int i = 0; i < 3000 * count; i++) {
        sum += steps[i % (count + 3)](i % 100);
        memcpy(to, from, i * count % 4);
        if (i > 1 && i % 7 < count + 3)
            sum += shapes[i % 5 > 0]->sides();
    }
    return sum == 1;
}
