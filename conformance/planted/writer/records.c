#include <string.h>

#include "writer.h"

static void put_event_time(struct record *record, json_object *line) {
    static uint64_t previous;
    uint64_t time =
        narrow(TIME_63_BITS, through_double(TIME_THROUGH_DOUBLE, get_number(line, "ts")), 63);
    time = bug_if(TIME_NEVER_GOES_BACK, time < previous) ? previous : time;
    time = bug_if(TIME_0_MEANS_NOW, time == 0) ? previous + 1 : time;
    previous = time;
    put_word(&record->bytes, time);
}

static uint64_t last_word(json_object *line, uint64_t type) {
    if (type != EVENT_COMPLETE) {
        uint64_t id = get_number(line, "id");
        if (type == EVENT_COUNTER) {
            return narrow(COUNTER_ID_32_BITS, id, 32);
        }
        return type < EVENT_FLOW_BEGIN ? narrow(ASYNC_ID_63_BITS, id, 63)
                                       : narrow(FLOW_ID_32_BITS, id, 32);
    }
    uint64_t start = get_number(line, "ts");
    uint64_t end = get_number(line, "end");
    end = start + narrow(DURATION_32_BITS, end - start, 32);
    end += bug_if(EMPTY_DURATION_LENGTHENED, end == start);
    return mistake(END_IS_LENGTH, end, end - start);
}

static uint64_t put_category(struct record *record, struct span text) {
    static struct buffer previous;
    static uint64_t ref;
    if (!bug_if(CATEGORY_INDEX_CACHED,
                same_bytes(text, (struct span){previous.data, previous.length}))) {
        ref = put_string(record, text, false);
        previous.length = 0;
        append(&previous, text.data, text.length);
    }
    return ref;
}

static uint64_t put_event_name(struct record *record, struct span text) {
    static struct buffer previous;
    struct span old = {previous.data, previous.length};
    if (bug_if(NAME_KEY_IS_ADDRESS, text.length == old.length && !same_bytes(text, old))) {
        return put_string(record, old, false);
    }
    previous.length = 0;
    append(&previous, text.data, text.length);
    return put_string(record, text, false);
}

static bool repeats_last_counter(json_object *line) {
    static const char *const keys[] = {"name", "id", "args"};
    static json_object *previous;
    bool same = previous && previous != line;
    for (size_t i = 0; same && i < sizeof keys / sizeof *keys; i++) {
        same = json_object_equal(json_object_object_get(line, keys[i]),
                                 json_object_object_get(previous, keys[i]));
    }
    json_object_get(line);
    json_object_put(previous);
    previous = line;
    return same;
}

uint64_t write_event(struct record *record, json_object *line) {
    uint64_t type = find_name(event_names, EVENT_TYPES, line);
    bool has_last_word = type == EVENT_COUNTER || type >= EVENT_COMPLETE;
    put_event_time(record, line);
    uint64_t thread = put_thread(record, get_thread(line, "pid", "tid"), false);
    uint64_t category = put_category(record, get_text(line, "category"));
    uint64_t name = put_event_name(record, get_text(line, "name"));
    if (bug_if(END_LOSES_NAMES, type == EVENT_END)) {
        category = name = 0;
    }
    if (bug_if(COUNTER_ID_BEFORE_ARGUMENTS, type == EVENT_COUNTER) ||
        bug_if(END_TIME_BEFORE_ARGUMENTS, type == EVENT_COMPLETE)) {
        put_word(&record->bytes, last_word(line, type));
        has_last_word = false;
    }
    uint64_t count = 0;
    if (!bug_if(END_ARGUMENTS_DROPPED, type == EVENT_END)) {
        count = checked(put_arguments(record, line, false), 15, EVENT_COUNT_UNCHECKED);
    }
    if (has_last_word &&
        !bug_if(ID_0_LEFT_OUT, type != EVENT_COMPLETE && last_word(line, type) == 0)) {
        put_word(&record->bytes, last_word(line, type));
    }
    if (bug_if(EMPTY_DURATION_DROPPED,
               type == EVENT_COMPLETE && get_number(line, "ts") == get_number(line, "end")) ||
        bug_if(UNCHANGED_COUNTER_DROPPED, type == EVENT_COUNTER && repeats_last_counter(line))) {
        return 0;
    }
    type = bug_if(FLOW_STEP_IS_END, type == EVENT_FLOW_STEP) ? EVENT_FLOW_END : type;
    /* A reference shifted as an int spreads its top bit over the names. */
    uint64_t thread_bits = sign_extend(THREAD_REF_SHIFTED_AS_INT, thread << 24, 32);
    return RECORD_EVENT | type << 16 | count << 20 | thread_bits |
           narrow_index(CATEGORY_INDEX_14_BITS, category, 14) << 32 | name << 48;
}

uint64_t write_blob(struct record *record, json_object *line) {
    struct span payload = get_bytes(line, "payload");
    uint64_t name = put_string(record, get_text(line, "name"), true);
    put_stream(&record->bytes, payload);
    if (bug_if(EMPTY_BLOB_DROPPED, payload.length == 0)) {
        return 0;
    }
    uint64_t length = mistake(BLOB_LENGTH_IN_WORDS, payload.length, words_for(payload.length));
    length = narrow(BLOB_LENGTH_14_BITS, bits(length, 0, 14), 14);
    return RECORD_BLOB | name << 16 | mistake(BLOB_LENGTH_8_BITS_LOW, length << 32, length << 24) |
           narrow(BLOB_TYPE_2_BITS, get_field(line, "blob_type", 8), 2) << 48;
}

static uint64_t write_large(struct record *record, json_object *line, uint64_t format) {
    put_word(&record->bytes, 0);
    uint64_t fields = narrow_index(LARGE_CATEGORY_INDEX_8_BITS,
                                   put_string(record, get_text(line, "category"), false), 8);
    fields |= put_string(record, get_text(line, "name"), true) << 16;
    struct span payload = get_bytes(line, "payload");
    bool length_first = bug_if(LARGE_LENGTH_BEFORE_ARGUMENTS, format == 0);
    if (format == 0) {
        put_word(&record->bytes, get_number(line, "ts"));
        fields |= narrow(LARGE_THREAD_7_BITS,
                         put_thread(record, get_thread(line, "pid", "tid"), false), 7)
                  << 36;
        if (length_first) {
            put_word(&record->bytes, payload.length);
        }
        fields |= checked(put_arguments(record, line, false), 15, LARGE_COUNT_UNCHECKED) << 32;
    } else if (bug(BARE_LARGE_BLOB_HAS_TIME)) {
        put_word(&record->bytes, 0);
    }
    patch_word(&record->bytes, 8, fields);
    if (!length_first) {
        put_word(&record->bytes, narrow(LARGE_PAYLOAD_16_BITS, payload.length, 16));
    }
    payload.length = (size_t)mistake(LARGE_PAYLOAD_ROUNDED_DOWN, payload.length,
                                     payload.length - payload.length % 8);
    put_stream(&record->bytes, payload);
    if (bug_if(LARGE_OVER_256K_DROPPED, record->bytes.length > 1 << 18)) {
        return 0;
    }
    return RECORD_LARGE | mistake(LARGE_FORMAT_IN_TYPE, format << 40, format << 36);
}

uint64_t write_large_blob(struct record *record, json_object *line) {
    return write_large(record, line, 0);
}

uint64_t write_bare_large_blob(struct record *record, json_object *line) {
    return write_large(record, line, 1);
}

uint64_t write_userspace_object(struct record *record, json_object *line) {
    uint64_t process = 0;
    put_word(&record->bytes, narrow(OBJECT_POINTER_32_BITS, get_number(line, "pointer"), 32));
    if (record->compact) {
        process = intern_thread((struct thread){get_number(line, "pid"), 0});
    } else {
        put_word(&record->bytes, narrow(OBJECT_PID_32_BITS, get_number(line, "pid"), 32));
    }
    uint64_t name = narrow_index(OBJECT_NAME_INDEX_8_BITS,
                                 put_string(record, get_text(line, "name"), false), 8);
    uint64_t count = checked(put_arguments(record, line, true), 15, USERSPACE_COUNT_UNCHECKED);
    return RECORD_USERSPACE_OBJECT | process << 16 | name << 24 |
           mistake(OBJECT_COUNT_NOT_WRITTEN, count, 0) << 40;
}

uint64_t write_kernel_object(struct record *record, json_object *line) {
    static uint64_t previous_koid;
    uint64_t koid = get_number(line, "koid");
    if (bug_if(RENAMED_OBJECT_DROPPED, koid != 0 && koid == previous_koid && !record->compact)) {
        return 0;
    }
    previous_koid = koid;
    put_word(&record->bytes, narrow(KERNEL_KOID_63_BITS, koid, 63));
    struct span text = get_text(line, "name");
    text.length = (size_t)cap(KERNEL_NAME_CUT_AT_31, text.length, 31);
    uint64_t name = 0;
    /* Only inline may this name be any bytes. */
    if (is_utf8(text)) {
        name = put_string(record, text, true);
    } else if (bug(BINARY_KERNEL_NAME_INTERNED)) {
        name = intern_string(text);
    } else {
        checked(text.length, MAX_STRING_BYTES, STRING_LENGTH_UNCHECKED);
        name = put_inline(record, text);
    }
    uint64_t count = checked(put_arguments(record, line, true), 15, KERNEL_COUNT_UNCHECKED);
    return RECORD_KERNEL_OBJECT |
           narrow(KERNEL_TYPE_6_BITS, get_field(line, "object_type", 8), 6) << 16 | name << 24 |
           count << 40;
}

uint64_t write_switch(struct record *record, json_object *line) {
    uint64_t outgoing = get_number(line, "outgoing_tid");
    uint64_t incoming = get_number(line, "incoming_tid");
    put_word(&record->bytes, get_number(line, "ts"));
    put_word(&record->bytes, mistake(SWITCH_THREADS_SWAPPED, outgoing, incoming));
    put_word(&record->bytes, mistake(SWITCH_THREADS_SWAPPED, incoming, outgoing));
    uint64_t count = checked(put_arguments(record, line, false), 15, SWITCH_COUNT_UNCHECKED);
    return RECORD_SCHEDULING | count << 16 |
           narrow(SWITCH_CPU_12_BITS, get_field(line, "cpu", 16), 12) << 20 |
           narrow(SWITCH_STATE_2_BITS, get_field(line, "outgoing_state", 4), 2) << 36 |
           UINT64_C(1) << 60;
}

uint64_t write_wakeup(struct record *record, json_object *line) {
    put_word(&record->bytes, get_number(line, "ts"));
    put_word(&record->bytes, narrow(WAKEUP_TID_32_BITS, get_number(line, "tid"), 32));
    uint64_t count = checked(put_arguments(record, line, false), 15, WAKEUP_COUNT_UNCHECKED);
    return RECORD_SCHEDULING | count << 16 |
           narrow(WAKEUP_CPU_8_BITS, get_field(line, "cpu", 16), 8) << 20 |
           mistake(WAKEUP_HAS_SWITCH_TYPE, 2, 1) << 60;
}

uint64_t write_legacy_switch(struct record *record, json_object *line) {
    uint64_t state = get_field(line, "outgoing_state", 4);
    if (state == 1) {
        refuse("the outgoing thread is running");
    }
    put_word(&record->bytes, get_number(line, "ts"));
    uint64_t outgoing = put_thread(record, get_thread(line, "outgoing_pid", "outgoing_tid"), false);
    uint64_t incoming = put_thread(record, get_thread(line, "incoming_pid", "incoming_tid"), false);
    bool swapped = bug(PRIORITIES_SWAPPED);
    uint64_t outgoing_priority =
        get_field(line, swapped ? "incoming_priority" : "outgoing_priority", 8);
    uint64_t incoming_priority =
        get_field(line, swapped ? "outgoing_priority" : "incoming_priority", 8);
    return RECORD_SCHEDULING | narrow(LEGACY_CPU_7_BITS, get_field(line, "cpu", 8), 7) << 16 |
           state << 24 | narrow(OUTGOING_THREAD_4_BITS, outgoing, 4) << 28 | incoming << 36 |
           sign_extend(PRIORITY_SIGNED, outgoing_priority, 8) << 44 |
           narrow(INCOMING_PRIORITY_5_BITS, incoming_priority, 5) << 52;
}

uint64_t write_log(struct record *record, json_object *line) {
    struct span message =
        checked_text(get_text(line, "message"), MAX_STRING_BYTES, LOG_LENGTH_UNCHECKED);
    message.length = (size_t)cap(LOG_CUT_AT_4096, message.length, 4096);
    const uint8_t *newline = memchr(message.data, '\n', message.length);
    if (bug_if(LOG_ENDS_AT_NEWLINE, newline && newline + 1 < message.data + message.length)) {
        message.length = (size_t)(newline - message.data);
    }
    message.length -= bug_if(LOG_LOSES_FINAL_NEWLINE,
                             message.length > 0 && message.data[message.length - 1] == '\n');
    put_word(&record->bytes, get_number(line, "ts"));
    uint64_t thread = put_thread(record, get_thread(line, "pid", "tid"), false);
    put_stream(&record->bytes, message);
    uint64_t length =
        mistake(LOG_LENGTH_IS_STRING_REF, message.length, message.length | INLINE_STRING);
    return RECORD_LOG | length << 16 | narrow(LOG_THREAD_7_BITS, thread, 7) << 32;
}

static uint64_t start_profiler_record(struct record *record, json_object *line, uint64_t subtype) {
    put_word(&record->bytes, narrow(PROFILER_TIME_32_BITS, get_number(line, "ts"), 32));
    return RECORD_PROFILER | subtype << 16 |
           put_thread(record, get_thread(line, "pid", "tid"), true) << 20;
}

uint64_t write_module(struct record *record, json_object *line) {
    uint64_t header = start_profiler_record(record, line, 0);
    struct span name = checked_text(get_text(line, "name"), 255, MODULE_NAME_UNCHECKED);
    struct span id = get_bytes(line, "build_id");
    checked(id.length, 255, BUILD_ID_UNCHECKED);
    uint8_t fixed[20] = {0};
    if (bug_if(BUILD_ID_ALWAYS_20_BYTES, id.length != sizeof fixed)) {
        memcpy(fixed, id.data, id.length < sizeof fixed ? id.length : sizeof fixed);
        id = (struct span){fixed, sizeof fixed};
    }
    put_stream(&record->bytes, name);
    if (bug_if(BUILD_ID_NOT_ALIGNED, name.length % 8 != 0)) {
        record->bytes.length -= 8 - name.length % 8;
        put_stream(&record->bytes, id);
        extend(&record->bytes, 8 - name.length % 8);
    } else {
        put_stream(&record->bytes, id);
    }
    return header | narrow(MODULE_ID_8_BITS, get_field(line, "module_id", 16), 8) << 28 |
           (uint64_t)name.length << 44 | (uint64_t)id.length << 52;
}

uint64_t write_mmap(struct record *record, json_object *line) {
    uint64_t header = start_profiler_record(record, line, 1);
    uint64_t address = get_number(line, "address");
    uint64_t length = narrow(MMAP_LENGTH_32_BITS, get_number(line, "length"), 32);
    put_word(&record->bytes, address);
    put_word(&record->bytes, mistake(MMAP_LENGTH_IS_END, length, address + length));
    uint64_t offset = get_number(line, "module_address");
    put_word(&record->bytes, mistake(MMAP_ADDRESS_PAGE_ALIGNED, offset, offset - offset % 4096));
    return header | get_field(line, "module_id", 16) << 28 |
           narrow(MMAP_FLAGS_2_BITS, get_field(line, "flags", 3), 2) << 44;
}

uint64_t write_backtrace(struct record *record, json_object *line) {
    uint64_t header = start_profiler_record(record, line, 2);
    json_object *frames = member(line, "frames");
    uint64_t count = checked(json_object_array_length(frames), 255, FRAME_COUNT_UNCHECKED);
    count = cap(AT_MOST_128_FRAMES, count, 128);
    for (size_t i = 0; i < count; i++) {
        put_word(&record->bytes,
                 narrow(FRAME_48_BITS, number_of(json_object_array_get_idx(frames, i)), 48));
    }
    return header | count << 28;
}
