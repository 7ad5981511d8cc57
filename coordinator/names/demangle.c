// No demangler bounds its output, and 230 bytes can stand for 130 MB. So each is left by longjmp
// when it passes the limit, and is given no memory that this could leak.
#include "coordinator/names/demangle.h"

#include "proto/base/arena.h"
#include "proto/base/number.h"

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>
#include <setjmp.h>
#include <stdalign.h>

#define LONGEST_MANGLED (16 * KIB)
#define LONGEST_DEMANGLED (256 * KIB)

struct attempt {
    struct buffer *out;
    size_t start; // of this name in `out`
    struct arena arena;
    jmp_buf give_up;
};

static void append(const char *text, size_t size, void *context)
{
    struct attempt *attempt = context;
    if (attempt->out->size - attempt->start + size > LONGEST_DEMANGLED)
        longjmp(attempt->give_up, 1);
    buffer_add(attempt->out, (struct bytes){text, size});
}

#ifdef HAVE_LIBCXXABI
// LLVM's __cxa_demangle and the allocator that it calls, as deploy/compile.mk renames them.
char *llvm_demangle(const char *name, char *buffer, size_t *size, int *status);
void *llvm_demangle_malloc(size_t size);
void *llvm_demangle_realloc(void *block, size_t size);
void llvm_demangle_free(void *block);
void llvm_demangle_abort(const char *format, ...);

// An allocator takes no argument that could carry this. It is set only during one call.
static _Thread_local struct attempt *allocating_for;

// Each block follows its size.
void *llvm_demangle_malloc(size_t size)
{
    if (size > 2 * LONGEST_DEMANGLED)
        longjmp(allocating_for->give_up, 1);
    char *block = arena_alloc_aligned(&allocating_for->arena, sizeof(max_align_t) + size,
                                      alignof(max_align_t));
    memcpy(block, &size, sizeof size);
    return block + sizeof(max_align_t);
}

void *llvm_demangle_realloc(void *block, size_t size)
{
    void *moved = llvm_demangle_malloc(size);
    if (block) {
        size_t old_size;
        memcpy(&old_size, (char *)block - sizeof(max_align_t), sizeof old_size);
        memcpy(moved, block, number_min(old_size, size));
    }
    return moved;
}

void llvm_demangle_free(void *block)
{
    (void)block;
}

// For a failed assertion: the name stays as it is.
void llvm_demangle_abort(const char *format, ...)
{
    (void)format;
    longjmp(allocating_for->give_up, 1);
}

static bool demangle_cxx(const char *name, struct attempt *attempt)
{
    int status;
    allocating_for = attempt;
    const char *readable = llvm_demangle(name, NULL, NULL, &status);
    allocating_for = NULL;
    if (readable)
        append(readable, strlen(readable), attempt);
    return readable != NULL;
}
#else
static bool demangle_cxx(const char *name, struct attempt *attempt)
{
    return cplus_demangle_v3_callback(name, DMGL_PARAMS | DMGL_ANSI, append, attempt);
}
#endif

// Rust's older names are valid C++ ones that end in a hash, or have it before a dot.
static bool may_be_rust(struct bytes name)
{
    enum { HASH_SIZE = sizeof "17h0123456789abcdefE" - 1 };
    if (name.data[1] != 'R' && name.size > HASH_SIZE && !memchr(name.data, '.', name.size))
        return bytes_starts_with(bytes_after(name, name.size - HASH_SIZE), BYTES("17h"));
    return name.data[1] == 'R' || bytes_find(name, BYTES("17h"));
}

static bool try_demanglers(struct bytes name, struct attempt *attempt)
{
    if (setjmp(attempt->give_up))
        return false;
    const char *text = arena_copy(&attempt->arena, name).data;
    if (may_be_rust(name) && rust_demangle_callback(text, 0, append, attempt))
        return true;
    attempt->out->size = attempt->start;
    return name.data[1] == 'Z' && demangle_cxx(text, attempt);
}

bool demangle(struct bytes name, struct buffer *out)
{
    // Mach-O puts one more underscore in front.
    struct bytes bare = bytes_starts_with(name, BYTES("__")) ? bytes_after(name, 1) : name;
    if ((bytes_starts_with(bare, BYTES("_Z")) || bytes_starts_with(bare, BYTES("_R"))) &&
        bare.size <= LONGEST_MANGLED && !memchr(bare.data, '\0', bare.size)) {
        char space[64 * KIB];
        struct attempt attempt = {
            .out = out, .start = out->size, .arena = arena_starting_in(space, sizeof space)};
        bool demangled = try_demanglers(bare, &attempt);
        arena_free(&attempt.arena);
        if (demangled)
            return true;
        out->size = attempt.start;
    }
    buffer_add(out, name);
    return false;
}
