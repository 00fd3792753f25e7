#include "input/window.h"

static size_t left_in_piece(uint64_t offset) {
    return FXL_PIECE_BYTES - (size_t)(offset % FXL_PIECE_BYTES);
}

/* Returns how many bytes are at hand. */
static size_t fill(struct fxl_window *window, size_t wanted) {
    struct fxl_source *source = &window->source;
    while (!window->failed &&
           (source->position < window->at + wanted ||
            (window->reads_whole_pieces && source->position % FXL_PIECE_BYTES != 0))) {
        ssize_t count =
            fxl_source_read(source, window->ring + source->position % FXL_WINDOW_RING_BYTES,
                            left_in_piece(source->position));
        window->failed = count < 0;
        if (count == 0) {
            break;
        }
    }
    return (size_t)(source->position - window->at);
}

size_t fxl_window_view(struct fxl_window *window, size_t wanted, const uint8_t **bytes) {
    size_t length = fill(window, wanted);
    size_t most = left_in_piece(window->at);
    *bytes = window->ring + window->at % FXL_WINDOW_RING_BYTES;
    return length < most ? length : most;
}

size_t fxl_window_copy(struct fxl_window *window, uint8_t *bytes, size_t wanted) {
    size_t length = fill(window, wanted);
    length = length < wanted ? length : wanted;
    for (size_t i = 0; i < length; i++) {
        bytes[i] = window->ring[(window->at + i) % FXL_WINDOW_RING_BYTES];
    }
    return length;
}

void fxl_window_go_to(struct fxl_window *window, uint64_t offset) {
    uint64_t end = window->source.position;
    window->at = end - offset > FXL_WINDOW_RING_BYTES ? end - FXL_WINDOW_RING_BYTES : offset;
}
