#include <fxttrace/trace.h>

void plugin_run(void);

void plugin_run(void) {
    FXTTRACE_INSTANT("plugin", "inside");
}
