/* Makes one call for each line of the scenario. */
#include <stdlib.h>
#include <string.h>

#include "../serve.h"
#include "writer.h"

static struct buffer input;
static size_t line_number;
static json_tokener *tokener;
static json_object *current_line;

_Noreturn void refuse(const char *why) {
    fprintf(stderr, "line %zu: %s\n", line_number, why);
    print_trace();
    exit(1);
}

uint64_t checked(uint64_t value, uint64_t most, int unchecked) {
    if (value > most && !bug(unchecked)) {
        refuse("a size or count is past its limit");
    }
    return value;
}

static uint64_t with_size(uint64_t header, uint64_t words) {
    if (bits(header, 0, 3) == RECORD_LARGE) {
        words = narrow(LARGE_SIZE_16_BITS, narrow(LARGE_SIZE_12_BITS, words, 12), 16);
        return header | narrow(LARGE_SIZE_20_BITS, words, 20) << 4;
    }
    return header | narrow(SIZE_11_BITS, bits(words, 0, 11), 11) << 4;
}

static bool fits(uint64_t header, uint64_t words) {
    uint64_t type = bits(header, 0, 3);
    if (type == RECORD_LARGE) {
        return true;
    }
    if (words <= MAX_RECORD_WORDS) {
        return !bug_if(LARGEST_RECORD_REFUSED, words == MAX_RECORD_WORDS);
    }
    uint64_t blob_name = type == RECORD_BLOB && bits(header, 31, 31) ? bits(header, 16, 30) : 0;
    return bug_if(SIZE_4096_ACCEPTED, words == MAX_RECORD_WORDS + 1) ||
           bug_if(SIZE_CHECKED_IN_16_BITS, (uint16_t)(8 * words) <= 8 * MAX_RECORD_WORDS) ||
           bug_if(BLOB_NAME_NOT_COUNTED, words - words_for(blob_name) <= MAX_RECORD_WORDS) ||
           bug_if(EVENT_SIZE_UNCHECKED, type == RECORD_EVENT) ||
           bug_if(BLOB_SIZE_UNCHECKED, type == RECORD_BLOB) ||
           bug_if(USERSPACE_OBJECT_SIZE_UNCHECKED, type == RECORD_USERSPACE_OBJECT) ||
           bug_if(KERNEL_OBJECT_SIZE_UNCHECKED, type == RECORD_KERNEL_OBJECT) ||
           bug_if(SCHEDULING_SIZE_UNCHECKED, type == RECORD_SCHEDULING) ||
           bug_if(LOG_LENGTH_UNCHECKED, type == RECORD_LOG) ||
           bug_if(ID_WORD_NOT_COUNTED, type == RECORD_EVENT && words == MAX_RECORD_WORDS + 1 &&
                                           (bits(header, 16, 19) == EVENT_COUNTER ||
                                            bits(header, 16, 19) >= EVENT_COMPLETE));
}

static void write_record(record_writer *write, json_object *line) {
    static struct record record;
    start_record();
    for (int attempt = 0; attempt < 2; attempt++) {
        record.bytes.length = 0;
        record.compact = attempt > 0;
        record.too_large = false;
        put_word(&record.bytes, 0);
        uint64_t header = write(&record, line);
        uint64_t words = record.bytes.length / 8;
        if (header == 0) {
            return; /* a bug dropped it */
        }
        if (!record.too_large && fits(header, words)) {
            patch_word(&record.bytes, 0, with_size(header, words));
            emit(&record.bytes);
            return;
        }
    }
    crash_if(OVERSIZED_RECORD_CRASHES, true);
    if (bug(REFUSAL_LEAVES_HEADER)) {
        emit_word(RECORD_EVENT | MAX_RECORD_WORDS << 4);
    }
    refuse("the record is too large");
}

static record_writer *find_writer(const char *type, json_object *line) {
    static const struct {
        const char *type;
        record_writer *write;
    } writers[] = {
        {"blob", write_blob},
        {"large_blob", write_large_blob},
        {"bare_large_blob", write_bare_large_blob},
        {"userspace_object", write_userspace_object},
        {"kernel_object", write_kernel_object},
        {"context_switch", write_switch},
        {"legacy_context_switch", write_legacy_switch},
        {"thread_wakeup", write_wakeup},
        {"log", write_log},
        {"profiler_module", write_module},
        {"profiler_mmap", write_mmap},
        {"profiler_backtrace", write_backtrace},
    };
    for (size_t i = 0; i < sizeof writers / sizeof *writers; i++) {
        if (strcmp(type, writers[i].type) == 0) {
            return writers[i].write;
        }
    }
    return find_name(event_names, EVENT_TYPES, line) < EVENT_TYPES ? write_event : NULL;
}

static void write_provider_event(uint32_t provider, json_object *line) {
    uint64_t type = mistake(PROVIDER_EVENT_IS_SECTION, 3, 2);
    uint64_t id = mistake(PROVIDER_EVENT_OF_CURRENT, provider, current_provider());
    emit_word(1 << 4 | type << 16 | narrow(PROVIDER_EVENT_ID_16_BITS, id, 16) << 20 |
              get_field(line, "event", 4) << 52);
    note_provider_event(provider);
}

static void write_line(json_object *line) {
    const char *type = json_object_get_string(member(line, "type"));
    if (strcmp(type, "new_trace") == 0) {
        reset_providers();
        start_trace();
        return;
    }
    bool has_provider = json_object_object_get_ex(line, "provider", NULL);
    uint32_t provider = has_provider ? (uint32_t)get_field(line, "provider", 32) : 0;
    if (strcmp(type, "provider_info") == 0) {
        declare_provider(provider,
                         checked_text(get_text(line, "name"), 255, PROVIDER_NAME_UNCHECKED));
        return;
    }
    if (strcmp(type, "provider_event") == 0) {
        write_provider_event(provider, line);
        return;
    }
    bool is_rate = strcmp(type, "initialization") == 0;
    if (has_provider && !bug_if(RATE_WITHOUT_SECTION, is_rate)) {
        enter_provider(provider);
    }
    if (is_rate) {
        write_rate(get_number(line, "ticks_per_second"));
        return;
    }
    record_writer *write = find_writer(type, line);
    if (!write) {
        fprintf(stderr, "line %zu: unknown type\n", line_number);
        exit(3);
    }
    write_record(write, line);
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
    extend(&input, 1);
    tokener = json_tokener_new();
    start_trace();
    for (char *text = (char *)input.data; *(text += strspn(text, " \t\r\n"));) {
        size_t length = strcspn(text, "\n");
        line_number++;
        current_line = json_tokener_parse_ex(tokener, text, (int)length);
        write_line(current_line);
        json_object_put(current_line);
        forget_line();
        text += length;
    }
    print_trace();
    return 0;
}
