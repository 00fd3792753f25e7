/* Linked so that any use of malloc, stdio or the clock is an undefined symbol. */
#include <fxtwriter/events.h>

static bool send(void *context, const uint8_t *bytes, size_t length) {
    (void)bytes;
    *(size_t *)context += length;
    return true;
}

int main(void) {
    static uint8_t buffer[64];
    static uint8_t memory[1024];
    size_t sent = 0;
    const struct fxtwriter_config config = {
        .buffer = buffer, sizeof buffer, send, &sent, .memory = memory, sizeof memory};
    const struct fxt_record instant = {.kind = FXT_KIND_EVENT};
    struct fxtwriter_event event = {.type = FXT_EVENT_INSTANT};
    struct fxtwriter_prepared prepared;
    struct fxtwriter *writer = NULL;
    /* The magic, the provider with its rate, a thread and two events. */
    const uint64_t words = 1 + 3 + 3 + 2 * 2;
    return fxtwriter_init(&writer, &config) || fxtwriter_provider(writer, 1, NULL, 32768) ||
           fxtwriter_prepare(writer, &prepared, &instant) ||
           fxtwriter_emit(writer, &prepared, FXT_EVENT_INSTANT, 1, 0, NULL, 0) ||
           fxtwriter_write_event(writer, &event, 2, 0) || fxtwriter_close(writer) ||
           sent != words * FXT_WORD_BYTES;
}
