/* The input is a trace to dump, and to get back from its dump. */
#include "harness/texting.h"

void check_input(struct fxt_bytes input, struct choices *choices) {
    check_raw_form(input, choices);
    check_resolved_form(input, choices);

    struct converted dump = dump_text(input, FXT_TEXT_PEOPLE, choices);
    if (dump.status != FXT_TEXT_WRITE_FAILED) {
        require_plain_text(bytes_of(&dump.output), "a dump for people is UTF-8 without controls");
    }
    converted_free(&dump);
}
