/* Splits the input into records. */
#include <stdlib.h>
#include <string.h>

#include "../serve.h"
#include "reader.h"

bool big_endian;
size_t record_offset;
static struct buffer input;

_Noreturn void refuse(const char *why) {
    fprintf(stderr, "byte %zu: %s\n", record_offset, why);
    flush_lines();
    exit(1);
}

void refuse_if(int id, bool applies) {
    if (bug_if(id, applies)) {
        refuse("cannot read this record");
    }
}

static uint64_t record_words(uint64_t header) {
    if (bits(header, 0, 3) != RECORD_LARGE) {
        uint64_t words = narrow(SIZE_11_BITS, narrow(SIZE_8_BITS, bits(header, 4, 15), 8), 11);
        refuse_if(LARGEST_RECORD_REFUSED, words == MAX_RECORD_WORDS);
        return words;
    }
    uint64_t words = narrow(LARGE_SIZE_12_BITS, bits(header, 4, 35), 12);
    words = narrow(LARGE_SIZE_20_BITS, narrow(LARGE_SIZE_16_BITS, words, 16), 20);
    if (bits(header, 36, 39) != 0) {
        words = narrow(UNKNOWN_LARGE_SIZE_12_BITS, words, 12);
        words = mistake(LARGE_SIZE_TAKES_TYPE, words, bits(header, 4, 39));
    }
    refuse_if(LARGE_OVER_256K_REFUSED, words > 32768);
    refuse_if(LARGE_OVER_1M_REFUSED, words > 131072);
    refuse_if(SMALL_LARGE_RECORD_REFUSED, words <= MAX_RECORD_WORDS);
    crash_if(ALLOCATES_CLAIMED_SIZE, words > UINT64_C(1) << 28);
    return mistake(LARGE_SIZE_OMITS_HEADER, words, words + 1);
}

/* Returns only if a bug takes the record for whole. */
static void handle_cut_record(uint64_t header, uint64_t missing) {
    hang_if(CUT_RECORD_HANGS, true);
    crash_if(CUT_LARGE_RECORD_CRASHES, bits(header, 0, 3) == RECORD_LARGE);
    crash_if(CUT_STRING_RECORD_CRASHES, bits(header, 0, 3) == RECORD_STRING);
    if (bug(CUT_LOSES_OUTPUT)) {
        exit(1);
    }
    if (!bug_if(CUT_RECORD_ZERO_FILLED, missing < 32768) &&
        !bug_if(CUT_LAST_WORD_ACCEPTED, missing < 8)) {
        refuse("the last record is cut short");
    }
    extend(&input, (size_t)missing);
}

static void read_record(struct cursor *body, uint64_t header) {
    static record_reader *const readers[16] = {
        [RECORD_METADATA] = read_metadata,
        [RECORD_INITIALIZATION] = read_initialization,
        [RECORD_STRING] = read_string_record,
        [RECORD_THREAD] = read_thread_record,
        [RECORD_EVENT] = read_event,
        [RECORD_BLOB] = read_blob,
        [RECORD_USERSPACE_OBJECT] = read_userspace_object,
        [RECORD_KERNEL_OBJECT] = read_kernel_object,
        [RECORD_SCHEDULING] = read_scheduling,
        [RECORD_LOG] = read_log,
        [RECORD_PROFILER] = read_profiler,
        [RECORD_LARGE] = read_large,
    };
    uint64_t type = bits(header, 0, 3);
    if (!readers[type]) {
        refuse_if(UNKNOWN_RECORD_REFUSED, true);
        refuse_if(UNKNOWN_RECORD_EMPTY_REFUSED, words_left(body) == 0);
        crash_if(RECORD_TYPE_14_CRASHES, type == 14);
        if (bug_if(UNKNOWN_RECORD_NOT_SKIPPED, words_left(body) > 0)) {
            body->end = body->at;
        }
        body->end = body->at + 8 * (size_t)cap(UNKNOWN_RECORD_SKIPS_4K, words_left(body), 512);
        return;
    }
    readers[type](body, header);
    if (words_left(body) > 0) {
        refuse_if(EXTRA_ON_INITIALIZATION_REFUSED, type == RECORD_INITIALIZATION);
        refuse_if(EXTRA_ON_STRING_REFUSED, type == RECORD_STRING);
        refuse_if(EXTRA_ON_BLOB_REFUSED, type == RECORD_BLOB);
        refuse_if(EXTRA_ON_OBJECT_REFUSED, type == RECORD_KERNEL_OBJECT);
        if (bug_if(EXTRA_ON_THREAD_NOT_SKIPPED, type == RECORD_THREAD) ||
            bug_if(EXTRA_ON_LOG_NOT_SKIPPED, type == RECORD_LOG)) {
            body->end = body->at;
        }
    }
}

static bool holds_magic(struct cursor body) {
    while (body.at < body.end && load_word(body.at) != MAGIC_RECORD) {
        body.at += 8;
    }
    return body.at < body.end;
}

/* Returns the offset of the next record. */
static size_t read_next(void) {
    static uint64_t previous_size;
    size_t left = input.length - record_offset;
    if (left < 8) {
        crash_if(CUT_HEADER_CRASHES, true);
        refuse("the last header is cut short");
    }
    uint64_t header = load_word(input.data + record_offset);
    if (header == 0) {
        hang_if(ZERO_WORD_HANGS, true);
        return record_offset + 8;
    }
    uint64_t size = 8 * record_words(header);
    if (size == 0) {
        hang_if(SIZE_ZERO_HANGS, bits(header, 0, 3) != RECORD_LARGE);
        hang_if(LARGE_SIZE_ZERO_HANGS, bits(header, 0, 3) == RECORD_LARGE);
        refuse("a record has size 0");
    }
    if (size > left) {
        handle_cut_record(header, size - left);
    }
    size_t end = record_offset + (size_t)size;
    bool follows_64k = previous_size > 1 << 16;
    previous_size = size;
    if (bug_if(LAST_RECORD_DROPPED, size == left) ||
        bug_if(RECORD_AFTER_64K_RECORD_DROPPED, follows_64k) ||
        bug_if(LAST_ONE_WORD_RECORD_DROPPED, left == 8) ||
        bug_if(RECORD_ACROSS_64K_DROPPED, record_offset >> 16 != (end - 1) >> 16) ||
        bug_if(RECORD_ACROSS_1M_DROPPED, size < 32768 && record_offset >> 20 != (end - 1) >> 20)) {
        return end;
    }
    struct cursor body = {input.data + record_offset + 8, input.data + end};
    refuse_if(MAGIC_INSIDE_RECORD_SPLITS, holds_magic(body));
    read_record(&body, header);
    bool stops = bug_if(STOPS_AT_FULL_BUFFER, end % 4096 == 0 && end < input.length);
    return stops ? input.length : (size_t)(body.end - input.data);
}

int main(int argc, char **argv) {
    static const struct bug_row rows[] = {
#define BUG(batch, name, description) {batch, #name, description},
#include "bugs.def"
#undef BUG
    };
    (void)argc;
    choose_bugs(argv, rows, BUG_COUNT);
    serve_if_offered();
    read_all(&input, stdin);
    const uint8_t *ctrl_z = memchr(input.data, 0x1a, input.length);
    if (bug_if(CTRL_Z_ENDS_INPUT, ctrl_z != NULL)) {
        input.length = (size_t)(ctrl_z - input.data);
    }
    crash_if(EMPTY_INPUT_CRASHES, input.length == 0);
    refuse_if(MAGIC_ALONE_REFUSED, input.length == 8);
    if (input.length >= 8 && load_word(input.data) != MAGIC_RECORD) {
        big_endian = true;
        big_endian = load_word(input.data) == MAGIC_RECORD;
    }
    refuse_if(BIG_ENDIAN_REFUSED, big_endian);
    for (size_t count = 0; record_offset < input.length; count++) {
        if (bug_if(STOPS_AFTER_65535_RECORDS, count == 65535)) {
            break;
        }
        record_offset = read_next();
    }
    flush_lines();
    return 0;
}
