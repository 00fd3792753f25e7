#include "harness.h"

#include "core/words.h"

struct trace *new_trace(void) {
    static struct trace trace;
    trace.length = 0;
    add_word(&trace, UINT64_C(0x0016547846040010));
    return &trace;
}

void add_word(struct trace *trace, uint64_t word) {
    require(trace->length < sizeof trace->bytes, "the trace is full");
    fxl_store(trace->bytes + trace->length, word, false);
    trace->length += 8;
}

void add_event(struct trace *trace, enum event_type type, uint64_t time) {
    add_word(trace, 0x44 | (uint64_t)type << 16);
    add_word(trace, time);
    add_word(trace, 10);
    add_word(trace, 11);
}

void add_reserved_bit(struct trace *trace) {
    add_word(trace, 0x21 | UINT64_C(1) << 37);
    add_word(trace, 1000000000);
}

void save(const struct trace *trace, const char *path) {
    write_file(path, trace->bytes, trace->length);
}

json_object *parse_report(struct run run, int status) {
    assert_status(run, status);
    json_tokener *tokener = json_tokener_new();
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
    json_object *root = json_tokener_parse_ex(tokener, run.out, (int)run.out_length);
    require(root != NULL && json_tokener_get_parse_end(tokener) == run.out_length,
            "not one JSON document:\n%s", run.out);
    json_tokener_free(tokener);
    run_free(&run);
    assert_int_equal(number_at(root, "/version"), 1);
    return root;
}
