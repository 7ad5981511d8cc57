#include "coordinator/names/demangler_words.h"

#include <ctype.h>

// What the manglings of C++ and Rust have codes for. A test holds these lists to the names in a
// real library.
static const char own_words[] =
    // Types.
    "void bool wchar_t unsigned signed short long double half "
    "_BitInt _Accum _Fract _Sat complex imaginary _Complex _Imaginary __vector pixel "
    "decltype auto nullptr_t const volatile restrict __restrict struct union enum class "
    // The standard library's abbreviations.
    "std allocator basic_string char_traits basic_istream basic_ostream basic_iostream "
    // Expressions and declarations.
    "operator new delete co_await sizeof alignof typeid noexcept throw true false this friend "
    "static_cast dynamic_cast const_cast reinterpret_cast typename template requires enable_if "
    "transaction_safe abi parm default arg literal offset at __uuidof "
    // What has no name in the source.
    "anonymous namespace type block string initializer module parameter object "
    "vtable VTT construction typeinfo name fn function invocation guard variable reference "
    "temporary non virtual covariant return thunk thread local wrapper initialization routine TLS "
    "init transaction clone hidden alias global constructors destructors keyed java Class resource "
    "structured binding for to in "
    // Rust.
    "closure shim impl dyn mut unsafe extern as str isize usize";

// Those that may have digits, without them.
static const char numbered_words[] =
    "char_t bfloat_t __int __float _Float decimal lambda unnamed fp inf nan";

bool demangler_may_write(struct bytes word)
{
    char letters[sizeof "bfloat_t"];
    size_t count = 0;
    bool number = true; // in any base, with its suffix; or a made-up parameter, as in "$T0"
    for (size_t i = 0; i < word.size; i++) {
        if (isdigit((unsigned char)word.data[i]))
            continue;
        number &= strchr("abcdefxpuilLTN", word.data[i]) != NULL;
        if (count < sizeof letters)
            letters[count++] = word.data[i];
    }
    return number || bytes_find(bytes_of(own_words), word) ||
           bytes_find(bytes_of(numbered_words), (struct bytes){letters, count});
}
