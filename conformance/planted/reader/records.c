/* Blobs, objects, scheduling, logs and the profiler's records. */
#include "reader.h"

void read_blob(struct cursor *body, uint64_t header) {
    static struct span previous_name;
    uint64_t ref = narrow_index(BLOB_NAME_INDEX_8_BITS, bits(header, 16, 31), 8);
    uint64_t length = narrow(BLOB_LENGTH_14_BITS, bits(header, 32, 46), 14);
    uint64_t type = narrow(BLOB_TYPE_4_BITS, bits(header, 48, 55), 4);
    if (bug_if(EMPTY_BLOB_DROPPED, length == 0) || bug_if(PROTOBUF_BLOB_DROPPED, type == 3)) {
        return;
    }
    begin_line("blob", current_provider());
    const uint8_t *start = body->at;
    struct span name = take_string(body, ref);
    print_text("name", name);
    print_number("blob_type", type);
    if (bug_if(BLOB_READ_AT_NAME, body->at != start)) {
        body->at = start;
    }
    if (bug_if(BLOB_FROM_END, words_left(body) > words_for(length))) {
        body->at = body->end - 8 * (size_t)words_for(length);
    }
    length = mistake(BLOB_WITH_PADDING, length, 8 * words_for(length));
    struct span payload = take_bytes(body, length, BLOB_OVERRUN_CRASHES);
    while (payload.length > 0 &&
           bug_if(BLOB_LOSES_FINAL_ZEROS, payload.data[payload.length - 1] == 0)) {
        payload.length--;
    }
    print_bytes("payload", payload);
    end_line_unless(
        bug_if(BLOB_CHUNK_DROPPED, previous_name.data && same_bytes(name, previous_name)));
    previous_name = name;
}

/* Whether a name and arguments, `skip` words on, end exactly where the record does. */
static bool fills_record(const struct cursor *body, size_t skip, uint64_t ref, uint64_t count) {
    uint64_t used = skip + (ref & INLINE_STRING ? words_for(ref - INLINE_STRING) : 0);
    for (; count > 0 && used < words_left(body); count--) {
        uint64_t words = bits(load_word(body->at + 8 * (size_t)used), 4, 15);
        if (words == 0) {
            return false;
        }
        used += words;
    }
    return count == 0 && used == words_left(body);
}

void read_userspace_object(struct cursor *body, uint64_t header) {
    static uint64_t previous_pointer;
    static uint64_t previous_pid;
    uint64_t process = narrow(OBJECT_THREAD_7_BITS, bits(header, 16, 23), 7);
    uint64_t ref = narrow_index(OBJECT_NAME_INDEX_12_BITS, bits(header, 24, 39), 12);
    uint64_t count = narrow(OBJECT_COUNT_3_BITS, bits(header, 40, 43), 3);
    begin_line("userspace_object", current_provider());
    uint64_t pointer = narrow(OBJECT_POINTER_48_BITS, take_word(body), 48);
    uint64_t pid = 0;
    if (process != 0) {
        struct thread thread = find_thread(process);
        pid = mistake(OBJECT_PID_IS_TID, thread.pid, thread.tid);
    } else {
        pid = take_word(body);
        /* Some writers put a thread id after the process id. */
        if ((!fills_record(body, 0, ref, count) && fills_record(body, 1, ref, count)) ||
            bug(OBJECT_PROCESS_TWO_WORDS)) {
            take_word(body);
        }
    }
    print_number("pointer", pointer);
    print_number("pid", pid);
    print_text("name", take_string(body, ref));
    read_arguments(body, count);
    end_line_unless(bug_if(OBJECT_KEY_IS_POINTER,
                           pointer != 0 && pointer == previous_pointer && pid != previous_pid));
    previous_pointer = pointer;
    previous_pid = pid;
}

void read_kernel_object(struct cursor *body, uint64_t header) {
    static uint64_t previous_koid;
    uint64_t type = narrow(KERNEL_TYPE_5_BITS, bits(header, 16, 23), 5);
    uint64_t koid = narrow(KERNEL_KOID_32_BITS, take_word(body), 32);
    struct span name =
        take_string(body, narrow_index(KERNEL_NAME_INDEX_8_BITS, bits(header, 24, 39), 8));
    refuse_if(KERNEL_NAME_MUST_BE_UTF8, !is_utf8(name));
    if (bug_if(BINARY_KERNEL_NAME_EMPTIED, !is_utf8(name))) {
        name.length = 0;
    }
    crash_if(KERNEL_TYPE_OVER_36_CRASHES, type > 36);
    name.length = (size_t)cap(KERNEL_NAME_CUT_AT_31, name.length, 31);
    begin_line("kernel_object", current_provider());
    print_number("koid", koid);
    print_number("object_type", type);
    print_text("name", name);
    uint64_t count = narrow(KERNEL_COUNT_3_BITS, bits(header, 40, 43), 3);
    crash_if(THREAD_WITHOUT_PROCESS_CRASHES, type == 2 && count == 0);
    read_arguments(body, mistake(ONLY_THREADS_HAVE_ARGUMENTS, count, type == 2 ? count : 0));
    end_line_unless(bug_if(ONLY_PROCESSES_AND_THREADS, type != 1 && type != 2) ||
                    bug_if(RENAMED_OBJECT_DROPPED, koid != 0 && koid == previous_koid));
    previous_koid = koid;
}

static void read_legacy_switch(struct cursor *body, uint64_t header) {
    uint64_t outgoing_ref = narrow(OUTGOING_THREAD_4_BITS, bits(header, 28, 35), 4);
    uint64_t incoming_ref = narrow(INCOMING_THREAD_7_BITS, bits(header, 36, 43), 7);
    uint64_t outgoing_priority = sign_extend(PRIORITY_SIGNED, bits(header, 44, 51), 8);
    uint64_t incoming_priority = narrow(INCOMING_PRIORITY_5_BITS, bits(header, 52, 59), 5);
    begin_line("legacy_context_switch", current_provider());
    print_number("ts", take_word(body));
    print_number("cpu", narrow(LEGACY_CPU_6_BITS, bits(header, 16, 23), 6));
    print_number("outgoing_state", narrow(LEGACY_STATE_2_BITS, bits(header, 24, 27), 2));
    struct thread outgoing = take_thread(body, outgoing_ref);
    if (bug_if(MIXED_THREADS_MISPLACED, outgoing_ref != 0 && incoming_ref == 0)) {
        take_thread(body, 0);
    }
    struct thread incoming = take_thread(body, incoming_ref);
    print_number("outgoing_pid", outgoing.pid);
    print_number("outgoing_tid", outgoing.tid);
    print_signed("outgoing_priority",
                 (int64_t)mistake(PRIORITIES_SWAPPED, outgoing_priority, incoming_priority));
    print_number("incoming_pid", mistake(INCOMING_PID_IS_OUTGOING, incoming.pid, outgoing.pid));
    print_number("incoming_tid", incoming.tid);
    print_number("incoming_priority",
                 mistake(PRIORITIES_SWAPPED, incoming_priority, outgoing_priority));
    end_line();
}

static void read_switch(struct cursor *body, uint64_t header) {
    uint64_t cpu = narrow(SWITCH_CPU_8_BITS, bits(header, 20, 35), 8);
    crash_if(CPU_4096_CRASHES, cpu >= 4096);
    refuse_if(SWITCH_FROM_RUNNING_REFUSED, bits(header, 36, 39) == 1);
    begin_line("context_switch", current_provider());
    print_number("ts", narrow(SWITCH_TIME_48_BITS, take_word(body), 48));
    print_number("cpu", cpu);
    print_number("outgoing_state", narrow(SWITCH_STATE_2_BITS, bits(header, 36, 39), 2));
    uint64_t outgoing = take_word(body);
    uint64_t incoming = narrow(SWITCH_TID_32_BITS, take_word(body), 32);
    print_number("outgoing_tid", mistake(SWITCH_THREADS_SWAPPED, outgoing, incoming));
    print_number("incoming_tid", mistake(SWITCH_THREADS_SWAPPED, incoming, outgoing));
    read_arguments(body, cap(SWITCH_TWO_ARGUMENTS, bits(header, 16, 19), 2));
    end_line_unless(bug_if(SWITCH_TO_SELF_DROPPED, outgoing == incoming) ||
                    bug_if(SWITCH_TO_IDLE_DROPPED, incoming == 0));
}

static void read_wakeup(struct cursor *body, uint64_t header) {
    uint64_t count = narrow(WAKEUP_COUNT_3_BITS, bits(header, 16, 19), 3);
    begin_line("thread_wakeup", current_provider());
    print_number("ts", narrow(WAKEUP_TIME_32_BITS, take_word(body), 32));
    print_number("cpu", narrow(WAKEUP_CPU_15_BITS, bits(header, 20, 35), 15));
    print_number("tid", take_word(body));
    if (bug_if(WAKEUP_TID_NOT_SKIPPED, count > 0)) {
        body->at -= 8;
    }
    read_arguments(body, count);
    end_line();
}

void read_scheduling(struct cursor *body, uint64_t header) {
    static record_reader *const readers[] = {read_legacy_switch, read_switch, read_wakeup};
    uint64_t subtype = narrow(SCHEDULING_TYPE_2_BITS, bits(header, 60, 63), 2);
    subtype = mistake(SCHEDULING_ALL_LEGACY, subtype, 0);
    refuse_if(UNKNOWN_SCHEDULING_REFUSED, subtype > 2);
    if (subtype <= 2) {
        readers[subtype](body, header);
    }
}

/* Whether printf would follow a pointer that it was not given. */
static bool has_pointer_conversion(struct span text) {
    for (size_t i = 0; i + 1 < text.length; i++) {
        if (text.data[i] == '%' && (text.data[i + 1] == 's' || text.data[i + 1] == 'n')) {
            return true;
        }
    }
    return false;
}

void read_log(struct cursor *body, uint64_t header) {
    uint64_t length = narrow(LOG_LENGTH_14_BITS, bits(header, 16, 30), 14);
    begin_line("log", current_provider());
    print_number("ts", through_double(LOG_TIME_THROUGH_DOUBLE, take_word(body)));
    print_thread(take_thread(body, narrow(LOG_THREAD_7_BITS, bits(header, 32, 39), 7)));
    struct span message = take_bytes(body, length, LOG_OVERRUN_CRASHES);
    message.length = (size_t)cap(LOG_CUT_AT_1024, message.length, 1024);
    message.length -= bug_if(LOG_LOSES_FINAL_NEWLINE,
                             message.length > 0 && message.data[message.length - 1] == '\n');
    crash_if(LOG_IS_FORMAT_STRING, has_pointer_conversion(message));
    print_text("message", message);
    end_line_unless(bug_if(EMPTY_LOG_DROPPED, length == 0));
}

static bool has_module;
static uint64_t latest_module;

static void read_module(struct cursor *body, uint64_t header) {
    has_module = true;
    latest_module = bits(header, 28, 43);
    uint64_t name_length = narrow(MODULE_NAME_7_BITS, bits(header, 44, 51), 7);
    uint64_t id_length = cap(BUILD_ID_CUT_AT_32, bits(header, 52, 59), 32);
    print_number("module_id", narrow(MODULE_ID_8_BITS, bits(header, 28, 43), 8));
    struct span name = take_bytes(body, name_length, MODULE_OVERRUN_CRASHES);
    struct span id = take_bytes(body, id_length, MODULE_OVERRUN_CRASHES);
    if (bug_if(BUILD_ID_NOT_ALIGNED, name_length % 8 != 0)) {
        id.data = name.data + name.length;
    }
    for (size_t i = name.length; i > 0; i--) {
        if (bug_if(MODULE_NAME_LOSES_FOLDER, name.data[i - 1] == '/')) {
            name = (struct span){name.data + i, name.length - i};
            break;
        }
    }
    print_text("name", name);
    print_bytes("build_id", id);
}

static void read_mmap(struct cursor *body, uint64_t header) {
    uint64_t module = narrow(MMAP_MODULE_15_BITS, bits(header, 28, 43), 15);
    print_number("module_id",
                 mistake(MMAP_OF_LATEST_MODULE, module, has_module ? latest_module : module));
    print_number("flags", narrow(MMAP_FLAGS_2_BITS, bits(header, 44, 46), 2));
    print_number("address", take_word(body));
    print_number("length", narrow(MMAP_LENGTH_32_BITS, take_word(body), 32));
    print_number("module_address", narrow(MMAP_OFFSET_32_BITS, take_word(body), 32));
    crash_if(EXTRA_ON_MMAP_CRASHES, words_left(body) > 0);
}

static void read_backtrace(struct cursor *body, uint64_t header) {
    uint64_t count = narrow(FRAME_COUNT_7_BITS, bits(header, 28, 35), 7);
    count = mistake(FRAME_COUNT_FROM_SIZE, count, words_left(body));
    struct span frames = take_bytes(body, 8 * count, FRAMES_OVERRUN_CRASHES);
    crash_if(EMPTY_BACKTRACE_CRASHES, count == 0);
    print_key("frames");
    print("[");
    for (size_t i = 0; i < count; i++) {
        uint64_t frame = narrow(FRAME_48_BITS, load_word(frames.data + 8 * i), 48);
        if (bug_if(FRAME_0_ENDS_BACKTRACE, frame == 0)) {
            break;
        }
        if (bug_if(REPEATED_FRAME_DROPPED,
                   i > 0 && frame == load_word(frames.data + 8 * (i - 1)))) {
            continue;
        }
        print(i ? "," : "");
        print_unsigned(bug_if(FRAMES_NOT_SWAPPED, big_endian) ? __builtin_bswap64(frame) : frame);
    }
    print("]");
}

void read_profiler(struct cursor *body, uint64_t header) {
    static const struct {
        const char *type;
        record_reader *read;
    } kinds[] = {{"profiler_module", read_module},
                 {"profiler_mmap", read_mmap},
                 {"profiler_backtrace", read_backtrace}};
    uint64_t subtype = narrow(PROFILER_TYPE_2_BITS, bits(header, 16, 19), 2);
    refuse_if(UNKNOWN_PROFILER_REFUSED, subtype > 2);
    if (subtype <= 2) {
        begin_line(kinds[subtype].type, current_provider());
        print_number("ts", take_word(body));
        print_thread(take_thread(body, narrow(PROFILER_THREAD_7_BITS, bits(header, 20, 27), 7)));
        kinds[subtype].read(body, header);
        end_line();
    }
}

void read_large(struct cursor *body, uint64_t header) {
    uint64_t type = mistake(LARGE_TYPE_IGNORED, bits(header, 36, 39), 0);
    uint64_t format = narrow(LARGE_FORMAT_1_BIT, bits(header, 40, 43), 1);
    format = mistake(LARGE_FORMAT_FROM_TYPE, format, type);
    if (type != 0 || format > 1) {
        refuse_if(UNKNOWN_LARGE_REFUSED, true);
        return;
    }
    uint64_t fields = take_word(body);
    uint64_t category = narrow_index(LARGE_CATEGORY_INDEX_8_BITS, bits(fields, 0, 15), 8);
    uint64_t name = narrow_index(LARGE_NAME_INDEX_14_BITS, bits(fields, 16, 31), 14);
    begin_line(format ? "bare_large_blob" : "large_blob", current_provider());
    bool time_first =
        bug_if(LARGE_TIME_BEFORE_NAMES, format == 0 && (category | name) & INLINE_STRING);
    uint64_t time = time_first ? take_word(body) : 0;
    print_text("category", take_string(body, category));
    print_text("name", take_string(body, narrow_length(LARGE_NAME_LENGTH_12_BITS, name, 12)));
    if (format == 0) {
        print_number("ts", time_first ? time : take_word(body));
        print_thread(take_thread(body, narrow(LARGE_THREAD_7_BITS, bits(fields, 36, 43), 7)));
        read_arguments(body, narrow(LARGE_COUNT_3_BITS, bits(fields, 32, 35), 3));
    }
    uint64_t length = narrow(LARGE_PAYLOAD_16_BITS, take_word(body), 16);
    crash_if(LARGE_LENGTH_WRAPS, length > UINT64_MAX - 7);
    if (bug_if(LARGE_PAYLOAD_FROM_SIZE, words_left(body) > words_for(length))) {
        length = 8 * (uint64_t)words_left(body);
    }
    if (bug_if(LARGE_LAST_PIECE_LOST, length > 0 && length % 4096 == 0)) {
        length -= 4096;
    }
    print_bytes("payload", take_bytes(body, length, LARGE_OVERRUN_CRASHES));
    end_line_unless(bug_if(EMPTY_LARGE_BLOB_DROPPED, length == 0));
}
