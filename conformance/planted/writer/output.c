/* Words and streams, and the output buffer. The file is in memory, as it may be thrown away. */
#include <string.h>

#include "writer.h"

enum {
    BUFFER_BYTES = 1 << 16
};

static struct buffer pending;
static struct buffer file;
static struct buffer old_file; /* empty without a bug */

void patch_word(struct buffer *bytes, size_t offset, uint64_t word) {
    for (size_t i = 0; i < 8; i++) {
        bytes->data[offset + i] = (uint8_t)(word >> 8 * i);
    }
}

void put_word(struct buffer *bytes, uint64_t word) {
    extend(bytes, 8);
    patch_word(bytes, bytes->length - 8, word);
}

void put_stream(struct buffer *bytes, struct span stream) {
    size_t padding = (8 - stream.length % 8) % 8;
    append(bytes, stream.data, stream.length);
    uint8_t *zeros = extend(bytes, padding);
    if (bug_if(PADDING_NOT_CLEARED, padding > 0) ||
        bug_if(PADDING_STALE_AFTER_FLUSH, padding > 0 && file.length > 0)) {
        memset(zeros, 'x', padding);
    }
}

static void flush(void) {
    append(&file, pending.data, pending.length);
    pending.length = 0;
}

void emit(struct buffer *bytes) {
    size_t length = bytes->length;
    size_t room = BUFFER_BYTES - pending.length;
    bytes->length = 0;
    if (length > BUFFER_BYTES) {
        hang_if(RECORD_OVER_BUFFER_HANGS, true);
        if (!bug(RECORD_OVER_BUFFER_JUMPS_QUEUE)) {
            flush();
        }
        append(&file, bytes->data, (size_t)cap(SHORT_WRITE_IGNORED, length, 1 << 20));
        return;
    }
    if (length > room) {
        if (bug_if(FLUSH_CUTS_RECORD, room > 0)) {
            append(&pending, bytes->data, room);
            length = 0;
        }
        flush();
        length = (size_t)mistake(FLUSH_DROPS_RECORD, length, 0);
    }
    append(&pending, bytes->data, length);
    if (bug_if(EXACTLY_FULL_BUFFER_LOST, pending.length == BUFFER_BYTES)) {
        pending.length = 0;
    }
}

void emit_word(uint64_t word) {
    static struct buffer bytes;
    put_word(&bytes, word);
    emit(&bytes);
}

static void keep_old_tail(void) {
    if (old_file.length > file.length) {
        append(&file, old_file.data + file.length, old_file.length - file.length);
    }
}

void start_trace(void) {
    bool again = pending.length + file.length > 0;
    if (bug_if(NEW_TRACE_NOT_TRUNCATED, again)) {
        flush();
        keep_old_tail();
        old_file.length = 0;
        append(&old_file, file.data, file.length);
    }
    file.length = 0;
    if (!bug_if(NEW_TRACE_KEEPS_BUFFER, again)) {
        pending.length = 0;
    }
    if (!bug_if(NEW_TRACE_WITHOUT_MAGIC, again)) {
        emit_word(MAGIC_RECORD);
    }
}

void print_trace(void) {
    if (!bug_if(LAST_FLUSH_FORGOTTEN, file.length > 0)) {
        flush();
    }
    keep_old_tail();
    if (bug_if(EMPTY_TRACE_WITHOUT_MAGIC, file.length == 8)) {
        return;
    }
    if (bug_if(OUTPUT_IN_TEXT_MODE, file.length > 0 && memchr(file.data, '\n', file.length))) {
        for (size_t i = 0; i < file.length; i++) {
            if (file.data[i] == '\n') {
                putchar('\r');
            }
            putchar(file.data[i]);
        }
        return;
    }
    write_all(&file, stdout);
}
