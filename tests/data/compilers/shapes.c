// One function for each shape of code that compilers have a word on.
struct vec { int n, *d; };
struct node { struct node *next; int value; };
int other(int);

void bound_in_memory(struct vec *v) {
    for (int i = 0; i < v->n; i++)
        v->d[i] *= 3;
}
unsigned until_nul(const char *p) {
    unsigned n = 0;
    for (; *p; p++)
        n += *p == '"';
    return n;
}
int search(int *a, int n, int x) {
    for (int i = 0; i < n; i++)
        if (a[i] == x) return 1;
    return 0;
}
int compare(const char *a, const char *b) {
    for (; *a == *b; a++, b++) {
        if (!*a) return 0;
        if (*a == '/') return 2;
    }
    return 1;
}
int copy_until(char *to, const char *from, int n) {
    for (int i = 0; i < n; i++) {
        if (!from[i]) return 1;
        to[i] = from[i];
    }
    return 0;
}
int walk(struct node *p) {
    int sum = 0;
    for (; p; p = p->next)
        sum += p->value;
    return sum;
}
void with_call(int *a, int n) {
    for (int i = 0; i < n; i++)
        a[i] = other(a[i]);
}
void scale(int *restrict a, const int *b, int n) {
    for (int i = 0; i < n; i++)
        a[i] = b[i] + 3;
}
int interpret(const unsigned char *code) {
    for (int x = 0;;)
        switch (*code++) {
        case 0: return x;
        case 1: x = other(x); break;
        case 2: x *= other(1); break;
        case 3: x -= other(2); break;
        }
}
int same_letters(const unsigned char *a, const unsigned char *b, const int *fold) {
    for (; fold[*a] == fold[*b]; a++, b++)
        if (!*a) return 0;
    return fold[*a] - fold[*b];
}
struct node *nth(struct node *p, unsigned long n, int stop) {
    while (p && p->value != stop && n--)
        p = p->next;
    return p;
}
