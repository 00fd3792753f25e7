#include <string.h>

#include "reader.h"

struct event {
    uint64_t type;
    uint64_t time;
    struct thread thread;
    struct span category;
    struct span name;
    uint64_t last_word; /* the end time or the id */
};

static bool has_last_word(uint64_t type) {
    return type == EVENT_COUNTER || type >= EVENT_COMPLETE;
}

static uint64_t take_time(struct cursor *body) {
    static uint64_t previous;
    uint64_t time = narrow(TIME_32_BITS, take_word(body), 32);
    time = through_double(TIME_THROUGH_DOUBLE, narrow(TIME_63_BITS, time, 63));
    previous = bug_if(TIME_NEVER_GOES_BACK, time < previous) ? previous : time;
    return previous;
}

static void mix_up_names(uint64_t header, struct event *event) {
    static uint64_t previous_header;
    static struct event previous;
    if (header == previous_header &&
        bug_if(SAME_HEADER_REUSES_NAMES, !same_bytes(event->name, previous.name) ||
                                             !same_bytes(event->category, previous.category))) {
        event->category = previous.category;
        event->name = previous.name;
    }
    previous_header = header;
    previous = *event;
    if (bug_if(INLINE_NAME_OVERWRITES_CATEGORY, bits(header, 47, 47) && bits(header, 63, 63))) {
        event->category = event->name;
    }
    const uint8_t *comma = memchr(event->category.data, ',', event->category.length);
    if (bug_if(CATEGORY_ENDS_AT_COMMA, comma != NULL)) {
        event->category.length = (size_t)(comma - event->category.data);
    }
}

static void take_names(struct cursor *body, uint64_t header, struct event *event) {
    static struct span begun;
    uint64_t category = narrow_index(CATEGORY_INDEX_12_BITS, bits(header, 32, 47), 12);
    uint64_t name = narrow_index(NAME_INDEX_14_BITS, bits(header, 48, 63), 14);
    if (bug_if(NAME_BEFORE_CATEGORY, category & name & INLINE_STRING)) {
        event->name = take_string(body, name);
        event->category = take_string(body, category);
    } else {
        event->category = take_string(body, narrow_length(CATEGORY_LENGTH_8_BITS, category, 8));
        event->name = take_string(body, name);
    }
    mix_up_names(header, event);
    if (bug_if(EMPTY_CATEGORY_GETS_DEFAULT, event->category.length == 0)) {
        event->category = span_of("default");
    }
    if (event->type == EVENT_BEGIN) {
        begun = event->name;
    } else if (event->type == EVENT_END && begun.data &&
               bug_if(END_TAKES_NAME_OF_BEGIN, !same_bytes(begun, event->name))) {
        event->name = begun;
    }
}

/* Returns 0 if there is none. */
static uint64_t word_after_arguments(const struct cursor *body, uint64_t count) {
    size_t used = 0;
    for (; count > 0 && used < words_left(body); count--) {
        used += (size_t)bits(load_word(body->at + 8 * used), 4, 15);
    }
    return used < words_left(body) ? load_word(body->at + 8 * used) : 0;
}

static struct thread reported_thread(const struct event *event, uint64_t scope_or_id) {
    static struct event begin;
    struct thread thread = event->thread;
    if (event->type == EVENT_ASYNC_BEGIN) {
        begin = *event;
        begin.last_word = scope_or_id;
    } else if (event->type == EVENT_ASYNC_END && begin.type == EVENT_ASYNC_BEGIN &&
               scope_or_id == begin.last_word) {
        thread.pid = mistake(ASYNC_END_TAKES_THREAD_OF_BEGIN, thread.pid, begin.thread.pid);
        thread.tid = mistake(ASYNC_END_TAKES_THREAD_OF_BEGIN, thread.tid, begin.thread.tid);
    } else if (event->type == EVENT_INSTANT && (scope_or_id == 1 || scope_or_id == 2)) {
        thread.tid = mistake(WIDE_SCOPE_LOSES_TID, thread.tid, 0);
    }
    return thread;
}

static void print_last_word(const struct event *event) {
    uint64_t word = event->last_word;
    if (event->type == EVENT_COMPLETE) {
        word = mistake(END_IS_LENGTH, word, event->time + word);
        word = event->time + narrow(DURATION_32_BITS, word - event->time, 32);
        if (bug_if(END_SIGNED, word > INT64_MAX)) {
            print_signed("end", (int64_t)word);
        } else {
            print_number("end", word);
        }
    } else if (event->type == EVENT_COUNTER) {
        print_number("id", narrow(COUNTER_ID_32_BITS, word, 32));
    } else if (event->type <= EVENT_ASYNC_END) {
        print_number("id", through_double(ASYNC_ID_THROUGH_DOUBLE, word));
    } else {
        print_number("id", event->type == EVENT_FLOW_STEP ? narrow(FLOW_STEP_ID_32_BITS, word, 32)
                                                          : narrow(FLOW_ID_63_BITS, word, 63));
    }
}

static bool repeats_previous(const struct event *event) {
    static struct event previous = {.type = EVENT_TYPES};
    bool same = event->type == previous.type && event->time == previous.time &&
                event->thread.tid == previous.thread.tid && same_bytes(event->name, previous.name);
    previous = *event;
    return same;
}

static bool is_cleaned_away(const struct event *event, uint64_t argument_count) {
    static size_t depth;
    uint64_t type = event->type;
    bool unmatched = type == EVENT_END && depth == 0;
    depth += type == EVENT_BEGIN;
    depth -= type == EVENT_END && !unmatched;
    crash_if(NESTING_OVER_64_CRASHES, depth > 64);
    return bug_if(UNMATCHED_END_DROPPED, unmatched) ||
           bug_if(REPEATED_EVENT_DROPPED, repeats_previous(event)) ||
           bug_if(TIME_0_DROPPED, event->time == 0) ||
           bug_if(UNNAMED_EVENT_DROPPED, event->name.length == 0) ||
           bug_if(PID_0_DROPPED, event->thread.pid == 0) ||
           bug_if(EMPTY_DURATION_DROPPED,
                  type == EVENT_COMPLETE && event->last_word == event->time) ||
           bug_if(EMPTY_COUNTER_DROPPED, type == EVENT_COUNTER && argument_count == 0) ||
           bug_if(FLOW_ID_0_DROPPED, type >= EVENT_FLOW_BEGIN && event->last_word == 0);
}

static void read_event_arguments(struct cursor *body, uint64_t count, uint64_t type) {
    static struct cursor earlier;
    static uint64_t earlier_count;
    if (bug_if(ARGUMENTS_NOT_CLEARED, count == 0 && earlier_count > 0)) {
        struct cursor again = earlier;
        read_arguments(&again, earlier_count);
        return;
    }
    earlier = *body;
    earlier_count = count;
    if (type == EVENT_COUNTER) {
        count = cap(COUNTER_ONE_ARGUMENT, count, 1);
    }
    read_arguments(body, bug_if(END_ARGUMENTS_IGNORED, type == EVENT_END && count) ? 0 : count);
}

static void take_ending(struct cursor *body, uint64_t count, struct event *event) {
    if (bug_if(COUNTER_ID_BEFORE_ARGUMENTS, event->type == EVENT_COUNTER && count > 0)) {
        event->last_word = take_word(body);
        read_arguments(body, count);
        return;
    }
    struct cursor arguments = *body;
    read_event_arguments(body, count, event->type);
    if (bug_if(ASYNC_ID_READ_AT_ARGUMENTS, event->type == EVENT_ASYNC_INSTANT && count > 0)) {
        *body = arguments;
    }
    if (has_last_word(event->type)) {
        if (bug_if(ID_FROM_LAST_WORD, words_left(body) > 1)) {
            body->at = body->end - 8;
        }
        event->last_word = take_word(body);
    }
    refuse_if(SCOPE_WORD_REQUIRED, event->type == EVENT_INSTANT && words_left(body) == 0);
    refuse_if(SCOPE_WORD_REFUSED, event->type == EVENT_INSTANT && words_left(body) > 0);
    refuse_if(EXTRA_ON_EVENT_REFUSED, event->type != EVENT_INSTANT && words_left(body) > 0);
}

void read_event(struct cursor *body, uint64_t header) {
    struct event event = {.type = narrow(EVENT_TYPE_3_BITS, bits(header, 16, 19), 3)};
    if (event.type >= EVENT_TYPES) {
        refuse_if(UNKNOWN_EVENT_REFUSED, true);
        if (!bug(UNKNOWN_EVENT_IS_INSTANT)) {
            return;
        }
        event.type = EVENT_INSTANT;
    }
    if (bug_if(ASYNC_INSTANT_IS_END, event.type == EVENT_ASYNC_INSTANT)) {
        event.type = EVENT_ASYNC_END;
    }
    check_time_base();
    uint64_t count = narrow(EVENT_COUNT_3_BITS, bits(header, 20, 23), 3);
    event.time = take_time(body);
    uint64_t thread = narrow(EVENT_THREAD_6_BITS, bits(header, 24, 31), 6);
    if (bug_if(NAMES_BEFORE_INLINE_THREAD,
               thread == 0 && (bits(header, 47, 47) || bits(header, 63, 63)))) {
        take_names(body, header, &event);
        event.thread = take_thread(body, thread);
    } else {
        event.thread = take_thread(body, thread);
        take_names(body, header, &event);
    }
    begin_line(event_names[event.type], current_provider());
    print_number("ts", event.time);
    print_thread(reported_thread(&event, word_after_arguments(body, count)));
    print_text("category", event.category);
    print_text("name", event.name);
    take_ending(body, count, &event);
    if (has_last_word(event.type)) {
        print_last_word(&event);
    }
    end_line_unless(is_cleaned_away(&event, count));
}
