/* Included after different numbers of other scopes, and inlined into both files. */
#include <fxttrace/trace.h>

__attribute__((always_inline)) inline void inline_scopes() {
    FXTTRACE_DURATION("cpp", "outer");
    FXTTRACE_DURATION("cpp", "inner");
}

void inline_scopes_elsewhere();
