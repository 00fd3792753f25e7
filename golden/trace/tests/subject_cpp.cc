#include <stdexcept>
#include <string>

#include "inline_scopes.h"

#include "every_macro.h"

template <int number> static void leave_by_exception() {
    FXTTRACE_DURATION("cpp", "thrown", FXTTRACE_INT32("n", number));
    throw std::runtime_error("out");
}

int main() {
    every_macro();
    every_macro();
    FXTTRACE_INSTANT("cpp", "temporary", FXTTRACE_STRING("s", std::string(20, 'x').c_str()));
    { FXTTRACE_DURATION_DYNAMIC("cpp", std::string(20, 'y').c_str()); }
    inline_scopes();
    inline_scopes_elsewhere();
    try {
        leave_by_exception<5>();
    } catch (const std::runtime_error &) {
        return 0;
    }
    return 1;
}
