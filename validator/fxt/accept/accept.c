/* Prepares the accept path, and chooses its variant. */
#include "fxt/accept/accept.h"

#include <string.h>

#include "core/words.h"

static void follow_provider(struct fxl_acceptor *acceptor, const struct fxl_tables *tables) {
    if (acceptor->provider != tables->current || acceptor->clearings != tables->clearings) {
        if (acceptor->learned_count > FXL_LISTED_REFERENCES) {
            memset(acceptor->known, 0, (FXT_MAX_STRING_INDEX + 1) * sizeof *acceptor->known);
            acceptor->learned_count = 0;
        }
        while (acceptor->learned_count) {
            acceptor->known[acceptor->learned[--acceptor->learned_count]] = false;
        }
        acceptor->known[0] = true;
        acceptor->provider = tables->current;
        acceptor->clearings = tables->clearings;
    }
    acceptor->last_safe_tick = tables->current->last_safe_tick;
    acceptor->provider_label = fxl_provider_label(tables->current);
}

static const uint8_t *skip_events(struct fxl_acceptor *acceptor, struct fxl_timeline *timeline,
                                  const uint8_t *at, bool big_endian) {
    if (big_endian) {
        return fxl_skip_big_endian_events(acceptor, timeline, at);
    }
#ifdef FXL_HAVE_AVX2_PATH
    if (fxl_has_avx2()) {
        return fxl_skip_events_with_avx2(acceptor, timeline, at);
    }
#endif
    return fxl_skip_little_endian_events(acceptor, timeline, at);
}

/* `bytes` hold what follows the accepted events, and the slack follows them. */
static void accept_more(struct fxl_acceptor *acceptor, struct fxl_timeline *timeline,
                        const struct fxl_accept_input *input, const uint8_t *bytes, size_t length,
                        struct fxl_accepted *accepted) {
    acceptor->end = bytes + length;
    acceptor->offset_less_address = input->offset + accepted->bytes - (uintptr_t)bytes;
    acceptor->records = 0;
    const uint8_t *stop = skip_events(acceptor, timeline, bytes, input->big_endian);
    if (acceptor->records) {
        accepted->last = accepted->bytes + (size_t)(acceptor->last - bytes);
        accepted->bytes += (size_t)(stop - bytes);
        accepted->records += acceptor->records;
    }
}

struct fxl_accepted fxl_accept(struct fxl_acceptor *acceptor, struct fxl_timeline *timeline,
                               const struct fxl_accept_input *input) {
    struct fxl_accepted accepted = {0};
    /* A provider's first timed record has rules of its own. */
    if (!timeline->tables->current->timed || input->length < FXT_WORD_BYTES ||
        fxt_field_get(fxl_load(input->bytes, input->big_endian), FXT_F_RECORD_TYPE) !=
            FXT_RECORD_EVENT) {
        return accepted;
    }
    follow_provider(acceptor, timeline->tables);
    acceptor->notes = input->notes;
    if (input->length > FXL_ACCEPT_TAIL) {
        accept_more(acceptor, timeline, input, input->bytes, input->length - FXL_ACCEPT_SLACK,
                    &accepted);
    }
    size_t left = input->length - accepted.bytes;
    if (left <= FXL_ACCEPT_TAIL) {
        memcpy(acceptor->tail, input->bytes + accepted.bytes, left);
        accept_more(acceptor, timeline, input, acceptor->tail, left, &accepted);
    }
    return accepted;
}
