/* The input is a transcript of FIFO packets. */
#include <string.h>

#include "core/words.h"
#include "harness/checking.h"
#include "provider/transcript.h"

/* The faults of the provider of this entry, if it is its first, as if no other were there. */
static uint64_t faults_alone(const uint8_t *entries, size_t count, size_t first) {
    struct fxl_fifo_state state = {0};
    struct fxl_entry chosen;
    uint64_t faults = 0;
    memcpy(&chosen, entries + first * sizeof chosen, sizeof chosen);
    for (size_t i = 0; i < count; i++) {
        struct fxl_entry entry;
        struct fxl_fifo_fault fault;
        memcpy(&entry, entries + i * sizeof entry, sizeof entry);
        if (entry.provider == chosen.provider && i < first) {
            return 0;
        }
        faults += entry.provider == chosen.provider && !fxl_fifo_check(&state, &entry, &fault);
        REQUIRE(state.answers <= state.commands, "no command is answered twice");
    }
    return faults;
}

void check_input(struct fxt_bytes input, struct choices *choices) {
    const struct fxl_transcript_head head = FXL_TRANSCRIPT_HEAD;
    const size_t most_compared = 256;
    (void)choices;
    if (input.length < sizeof head.magic ||
        (fxl_load(input.data, false) != head.magic && fxl_load(input.data, true) != head.magic)) {
        return;
    }
    struct check_result checked = check_with(&fxl_fifo_reader, input, 0);
    if (input.length < sizeof head || memcmp(input.data, &head, sizeof head) != 0) {
        return;
    }
    size_t count = (input.length - sizeof head) / sizeof(struct fxl_entry);
    REQUIRE(!checked.failed && checked.records == count, "every entry is checked");
    uint64_t faults = (input.length - sizeof head) % sizeof(struct fxl_entry) != 0;
    for (size_t i = 0; i < count && count <= most_compared; i++) {
        faults += faults_alone(input.data + sizeof head, count, i);
    }
    REQUIRE(count > most_compared || faults == checked.counted, "providers are judged apart");
}
