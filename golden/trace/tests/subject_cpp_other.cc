#include <fxttrace/trace.h>

inline void one_scope_more() {
    FXTTRACE_DURATION("cpp", "unused");
}

#include "inline_scopes.h"

void inline_scopes_elsewhere() {
    inline_scopes();
}
