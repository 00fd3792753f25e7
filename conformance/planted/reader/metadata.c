/* The records that set the state in which others are read. */
#include "reader.h"

static void read_provider_info(struct cursor *body, uint64_t header) {
    uint32_t id = (uint32_t)narrow(INFO_ID_16_BITS, bits(header, 20, 51), 16);
    uint64_t length = narrow(PROVIDER_NAME_7_BITS, bits(header, 52, 59), 7);
    refuse_if(EMPTY_PROVIDER_NAME_REFUSED, length == 0);
    refuse_if(PROVIDER_0_INFO_REFUSED, id == 0);
    struct span name = take_bytes(body, length, PROVIDER_NAME_OVERRUN_CRASHES);
    if (!bug(INFO_DOES_NOT_ENTER)) {
        declare_provider(id, name);
    }
    begin_line("provider_info", id);
    print_text("name", name);
    end_line();
}

static void read_provider_section(const struct cursor *body, uint64_t header) {
    uint32_t id = (uint32_t)narrow(SECTION_ID_24_BITS, bits(header, 20, 51), 24);
    refuse_if(EXTRA_ON_SECTION_REFUSED, words_left(body) > 0);
    if (!bug(SECTION_IGNORED) && !bug_if(SECTION_0_IGNORED, id == 0) &&
        !bug_if(LARGEST_PROVIDER_ID_MEANS_NONE, id == UINT32_MAX)) {
        enter_provider(id);
    }
}

static void read_provider_event(uint64_t header) {
    uint32_t id = (uint32_t)narrow(PROVIDER_EVENT_ID_16_BITS, bits(header, 20, 51), 16);
    begin_line("provider_event",
               (uint32_t)mistake(PROVIDER_EVENT_OF_CURRENT, id, current_provider()));
    print_number("event", mistake(PROVIDER_EVENT_NUMBER_SHIFTED, bits(header, 52, 55),
                                  bits(header, 48, 51)));
    end_line();
    refuse_if(FULL_BUFFER_EVENT_REFUSED, bits(header, 52, 55) == 0);
    if (bug_if(PROVIDER_EVENT_SWITCHES, id != current_provider())) {
        enter_provider(id);
    }
    if (bug(PROVIDER_EVENT_CLEARS_STRINGS)) {
        forget_strings();
    }
}

static void read_trace_info(uint64_t header) {
    refuse_if(UNKNOWN_TRACE_INFO_REFUSED, bits(header, 20, 23) != 0);
    if (header != MAGIC_RECORD || record_offset == 0) {
        return;
    }
    refuse_if(SECOND_MAGIC_REFUSED, true);
    if (bug_if(SECOND_MAGIC_RESETS_BYTE_ORDER, big_endian)) {
        big_endian = false;
    }
    if (bug(SECOND_MAGIC_CLEARS_THREADS)) {
        forget_threads();
    }
    if (bug(SECOND_MAGIC_LEAVES_PROVIDER)) {
        enter_provider(0);
    }
}

void read_metadata(struct cursor *body, uint64_t header) {
    uint64_t type = narrow(METADATA_TYPE_3_BITS, bits(header, 16, 19), 3);
    if (type == 1) {
        read_provider_info(body, header);
    } else if (type == 2 || bug_if(UNKNOWN_METADATA_IS_SECTION, type > 4)) {
        read_provider_section(body, header);
    } else if (type == 3) {
        read_provider_event(header);
    } else if (type == 4) {
        read_trace_info(header);
    } else {
        refuse_if(UNKNOWN_METADATA_REFUSED, type != 0);
        if (bug_if(PADDING_BODY_READ, type == 0 && words_left(body) > 0)) {
            body->end = body->at;
        }
    }
}

static bool has_rate;

void read_initialization(struct cursor *body, uint64_t header) {
    (void)header;
    uint64_t rate = narrow(RATE_32_BITS, take_word(body), 32);
    crash_if(RATE_ZERO_CRASHES, rate == 0);
    crash_if(RATE_OVER_1_GHZ_CRASHES, rate > 1000000000);
    if (bug_if(ONLY_FIRST_RATE, has_rate)) {
        return;
    }
    has_rate = true;
    if (bug(INITIALIZATION_CLEARS_STRINGS)) {
        forget_strings();
    }
    begin_line("initialization", current_provider());
    print_number("ticks_per_second", through_double(RATE_THROUGH_DOUBLE, rate));
    end_line();
}

void check_time_base(void) {
    crash_if(NO_RATE_CRASHES, !has_rate);
    crash_if(NO_PROVIDER_CRASHES, current_provider() == 0);
}

void read_string_record(struct cursor *body, uint64_t header) {
    uint64_t index = bits(header, 16, 30);
    uint64_t length = narrow(STRING_RECORD_LENGTH_12_BITS, bits(header, 32, 46), 12);
    struct span text = take_bytes(body, length, STRING_RECORD_OVERRUN_CRASHES);
    text.length = (size_t)cap(STRING_RECORD_CUT_AT_255, text.length, 255);
    text.length = (size_t)mistake(STRING_RECORD_ENDS_AT_NUL, text.length, length_to_nul(text));
    refuse_if(STRING_INDEX_0_REFUSED, index == 0);
    if (index == 0 ? bug(STRING_REF_0_LOOKED_UP)
                   : !bug_if(STRINGS_NEED_PROVIDER, current_provider() == 0)) {
        define_string(index, text);
    }
}

void read_thread_record(struct cursor *body, uint64_t header) {
    uint64_t index = bits(header, 16, 23);
    struct thread thread;
    thread.pid = narrow(TABLE_PID_32_BITS, take_word(body), 32);
    thread.tid = narrow(TABLE_TID_32_BITS, take_word(body), 32);
    refuse_if(THREAD_INDEX_0_REFUSED, index == 0);
    if (bug_if(THREAD_RECORD_SWAPPED, thread.pid != thread.tid)) {
        thread = (struct thread){thread.tid, thread.pid};
    }
    if (index != 0) {
        define_thread(index, thread);
    } else if (bug(THREAD_INDEX_0_REPLACES_255)) {
        define_thread(255, thread);
    }
}
