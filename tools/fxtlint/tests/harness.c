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

json_object *json_at(json_object *root, const char *pointer) {
    json_object *found = NULL;
    require(json_pointer_get(root, pointer, &found) == 0, "no %s in %s", pointer,
            json_object_to_json_string(root));
    return found;
}

static json_object *typed_at(json_object *root, const char *pointer, json_type type) {
    json_object *found = json_at(root, pointer);
    require(json_object_is_type(found, type), "%s is no %s", pointer, json_type_to_name(type));
    return found;
}

const char *text_at(json_object *root, const char *pointer) {
    return json_object_get_string(typed_at(root, pointer, json_type_string));
}

int64_t number_at(json_object *root, const char *pointer) {
    return json_object_get_int64(typed_at(root, pointer, json_type_int));
}

size_t length_at(json_object *root, const char *pointer) {
    return json_object_array_length(typed_at(root, pointer, json_type_array));
}
