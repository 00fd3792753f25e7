/* Words, streams and references. */
#include "reader.h"

uint64_t load_word(const uint8_t *bytes) {
    uint64_t word = 0;
    for (size_t i = 0; i < 8; i++) {
        word = word << 8 | bytes[big_endian ? i : 7 - i];
    }
    return word;
}

size_t words_left(const struct cursor *cursor) {
    return (size_t)(cursor->end - cursor->at) / 8;
}

uint64_t take_word(struct cursor *cursor) {
    return load_word(take_bytes(cursor, 8, WORD_OVERRUN_CRASHES).data);
}

struct span take_bytes(struct cursor *cursor, uint64_t length, int unchecked) {
    uint64_t words = words_for(length);
    if (words > words_left(cursor)) {
        crash_if(unchecked, true);
        refuse("the content overruns its size");
    }
    struct span bytes = {cursor->at, (size_t)length};
    cursor->at += 8 * (size_t)words;
    return bytes;
}

struct span take_string(struct cursor *cursor, uint64_t ref) {
    if (ref == 0) {
        return bug(STRING_REF_0_LOOKED_UP) ? find_string(0) : span_of("");
    }
    if (ref < INLINE_STRING || bug_if(EMPTY_INLINE_IS_INDEX, ref == INLINE_STRING)) {
        return find_string(ref);
    }
    uint64_t length = narrow(INLINE_LENGTH_8_BITS, ref - INLINE_STRING, 8);
    length = narrow(INLINE_LENGTH_14_BITS, length, 14);
    refuse_if(INLINE_32000_REFUSED, length >= 32000);
    struct span text = take_bytes(cursor, length, INLINE_OVERRUN_CRASHES);
    if (bug_if(INLINE_EXPECTS_TERMINATOR, length % 8 == 0 && words_left(cursor) > 0)) {
        take_word(cursor);
    }
    return text;
}

struct thread take_thread(struct cursor *cursor, uint64_t ref) {
    static struct thread previous;
    if (ref != 0 && !bug_if(THREAD_BIT_7_MEANS_INLINE, ref >= 128)) {
        return find_thread(ref);
    }
    struct thread thread;
    thread.pid = narrow(INLINE_PID_32_BITS, take_word(cursor), 32);
    thread.tid = narrow(INLINE_TID_63_BITS, take_word(cursor), 63);
    thread.tid = mistake(TID_0_BECOMES_PID, thread.tid, thread.tid ? thread.tid : thread.pid);
    if (thread.tid != 0 && thread.tid == previous.tid) {
        thread.pid = mistake(INLINE_PID_CACHED_BY_TID, thread.pid, previous.pid);
    }
    previous = thread;
    return bug(INLINE_THREAD_SWAPPED) ? (struct thread){thread.tid, thread.pid} : thread;
}

uint64_t narrow_index(int id, uint64_t string_ref, unsigned width) {
    return string_ref & INLINE_STRING ? string_ref : narrow(id, string_ref, width);
}

uint64_t narrow_length(int id, uint64_t string_ref, unsigned width) {
    if (string_ref & INLINE_STRING) {
        return INLINE_STRING | narrow(id, string_ref - INLINE_STRING, width);
    }
    return string_ref;
}
