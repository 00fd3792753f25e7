/* --require, --forbid and --max-duration. */
#include <stdbool.h>
#include <stdio.h>

#include <fxtlint/format.h>

#include "harness.h"
#include "support/text.h"

#define CORPUS DOCS "/../corpus/"

enum {
    INSTANT = FXT_EVENT_INSTANT,
    COMPLETE = FXT_EVENT_DURATION_COMPLETE,
    ASYNC_BEGIN = FXT_EVENT_ASYNC_BEGIN,
    ASYNC_INSTANT = FXT_EVENT_ASYNC_INSTANT,
    ASYNC_END = FXT_EVENT_ASYNC_END
};

static void add_text(struct trace *trace, const char *text, size_t length) {
    size_t start = trace->length;
    for (size_t i = 0; i < fxt_words_for(length); i++) {
        add_word(trace, 0);
    }
    memcpy(trace->bytes + start, text, length);
}

static int64_t add_sized(struct trace *trace, unsigned type, const char *name, size_t length,
                         uint64_t time, uint64_t data) {
    size_t offset = trace->length;
    bool has_data = fxt_event_has_data_word(type);
    add_word(trace, FXT_RECORD_EVENT | fxt_field_put(FXT_F_EVENT_TYPE, type) |
                        fxt_field_put(FXT_F_RECORD_SIZE, 4 + fxt_words_for(length) + has_data) |
                        fxt_field_put(FXT_F_EVENT_NAME, length ? FXT_INLINE_STRING | length : 0));
    add_word(trace, time);
    add_word(trace, 10);
    add_word(trace, 11);
    add_text(trace, name, length);
    if (has_data) {
        add_word(trace, data);
    }
    return (int64_t)offset;
}

/* `data` is the end or the id. Returns the offset. */
static int64_t add(struct trace *trace, unsigned type, const char *name, uint64_t time,
                   uint64_t data) {
    return add_sized(trace, type, name, strlen(name), time, data);
}

static void add_provider(struct trace *trace, uint32_t id, uint64_t rate) {
    add_word(trace, fxt_field_put(FXT_F_RECORD_SIZE, 1) | fxt_field_put(FXT_F_PROVIDER_ID, id) |
                        fxt_field_put(FXT_F_METADATA_TYPE, FXT_METADATA_PROVIDER_INFO));
    add_word(trace, FXT_RECORD_INITIALIZATION | fxt_field_put(FXT_F_RECORD_SIZE, 2));
    add_word(trace, rate);
}

static void save_names(const char *const *names) {
    struct trace *trace = new_trace();
    for (; *names != NULL; names++) {
        add(trace, INSTANT, *names, 1, 0);
    }
    save(trace, "t.fxt");
}

static void an_empty_trace_fails_a_requirement_in_every_format(void **state) {
    (void)state;
    save(new_trace(), "empty.fxt");
    save_names(STRINGS(""));
    expect(LINT("--strict", "empty.fxt"), 0, "ok", "");
    expect(LINT("--require=*", "t.fxt"), 0, "ok", "");
    expect(LINT("--require=*", "t.fxt", "empty.fxt"), 1, "the trace has no events", "");
    expect(LINT("--require=a", "t.fxt"), 1, "have no names", "");
    expect(LINT("--require=*", "--warn=missing-event", "empty.fxt"), 0, "1 warning", "");
    for (const char *const *format = STRINGS("text", "json", "sarif", "junit", "github"); *format;
         format++) {
        expect(LINT("--format", *format, "--require=*", "empty.fxt"), 1, "no event matches", "");
    }
}

static void a_requirement_names_the_nearest_event(void **state) {
    (void)state;
    save_names(STRINGS("drop", "Renderer::draw", "frame", "gc", "net.socket.read_all"));
    expect(LINT("--require=frame", "--require=*::draw", "--require=g?", "t.fxt"), 0, "ok", "");
    expect(LINT("--require=frame", "--require=farme", "t.fxt"), 1, "nearest is \"frame\"", "");
    expect(LINT("--require=FRAME", "t.fxt"), 1, "nearest is \"frame\"", "");
    expect(LINT("--require=draw", "t.fxt"), 1, "nearest is \"Renderer::draw\"", "");
    expect(LINT("--require=nt.*", "t.fxt"), 1, "nearest is \"net.socket.read_all\"", "");
    expect(LINT("--require=zz", "--require=y", "t.fxt"), 1, "2 errors", "");
    expect(LINT("--require=zz", "t.fxt"), 1, "nearest is \"gc\"", "");
}

static void globs_match_whole_names_of_any_bytes(void **state) {
    (void)state;
    save_names(STRINGS("[unknown]", "caf\xc3\xa9", ".a/b,c d"));
    expect(LINT("--require=[unknown]", "--require=\\[*", "--require=caf?", "--require=*b,c d",
                "--forbid=caf", "--forbid=unknown", "t.fxt"),
           0, "ok", "");
    struct trace *trace = new_trace();
    add_sized(trace, INSTANT, "ok\0bad", 6, 1, 0);
    save(trace, "t.fxt");
    expect(LINT("--forbid=*bad", "t.fxt"), 1, "\"ok\\x00bad\" is forbidden", "");
    expect(LINT("--require=ok", "t.fxt"), 1, "missing-event", "");
}

static void an_index_has_the_name_of_its_latest_definition(void **state) {
    (void)state;
    struct trace *trace = new_trace();
    for (const char *const *name = STRINGS("good", "evil", "good"); *name; name++) {
        add_word(trace, FXT_RECORD_STRING | fxt_field_put(FXT_F_RECORD_SIZE, 2) |
                            fxt_field_put(FXT_F_STRING_INDEX, 1) |
                            fxt_field_put(FXT_F_STRING_LENGTH, 4));
        add_text(trace, *name, 4);
        add_word(trace, FXT_RECORD_EVENT | fxt_field_put(FXT_F_RECORD_SIZE, 4) |
                            fxt_field_put(FXT_F_EVENT_NAME, 1));
        add_word(trace, 1);
        add_word(trace, 10);
        add_word(trace, 11);
    }
    save(trace, "t.fxt");
    expect(LINT("--forbid=evil", "t.fxt"), 1, " 1 error,", "");
    expect(LINT("--forbid=good", "--forbid=g*", "t.fxt"), 1, " 2 errors,", "");
}

static void no_name_hides_another(void **state) {
    (void)state;
    struct trace *trace = new_trace();
    int64_t first = add(trace, COMPLETE, "many", 0, 20);
    int64_t longest = 0;
    for (uint64_t i = 1; i < 10; i++) {
        int64_t offset = add(trace, COMPLETE, "many", 100 * i, 100 * i + (i == 7 ? 50 : 20));
        longest = i == 7 ? offset : longest;
    }
    add(trace, COMPLETE, "many", 1000, 1001);
    int64_t once = add(trace, COMPLETE, "once", 2000, 2020);
    save(trace, "t.fxt");
    json_object *root = parse_report(
        LINT("--format=json", "--max-per-rule=3", "--max-duration=*=10ns", "t.fxt"), 1);
    assert_int_equal(number_at(root, "/files/0/counts/slow-slice"), 11);
    assert_int_equal(length_at(root, "/files/0/findings"), 3);
    assert_int_equal(number_at(root, "/files/0/findings/0/record"), first);
    assert_int_equal(number_at(root, "/files/0/findings/1/record"), longest);
    assert_contains(text_at(root, "/files/0/findings/1/found"), "10 of 11 slices");
    assert_int_equal(number_at(root, "/files/0/findings/2/record"), once);
    json_object_put(root);
    expect(LINT("--max-per-rule=2", "--forbid=*", "t.fxt"), 1, "\"once\" is forbidden", "");
    expect(LINT("--max-per-rule=1", "--forbid=*", "t.fxt"), 1, "11 more not shown", "");
    struct run all = LINT("--max-per-rule=0", "--forbid=*", "t.fxt");
    assert_int_equal(occurrences(all.out, "is forbidden"), 12);
    run_free(&all);
}

static void each_kind_of_slice_has_its_duration(void **state) {
    (void)state;
    struct trace *trace = new_trace();
    add(trace, BEGIN, "a=b", 100, 0);
    add(trace, BEGIN, "inner", 110, 0);
    add(trace, END, "a=b", 120, 0);
    add(trace, END, "", 300, 0);
    add(trace, COMPLETE, "whole", 400, 450);
    add(trace, ASYNC_BEGIN, "request", 500, 9);
    add(trace, ASYNC_INSTANT, "request", 600, 9);
    add(trace, ASYNC_END, "reply", 1500, 9);
    add(trace, BEGIN, "endless", 2000, 0);
    add(trace, INSTANT, "later", 9000, 0);
    save(trace, "t.fxt");
    expect(LINT("--max-duration=a=b=200ns", "--max-duration=inner=10ns",
                "--max-duration=whole=50ns", "--max-duration=request=1us", "--max-duration=reply=0",
                "--max-duration=endless=0", "--max-duration=later=0", "t.fxt"),
           0, "0 errors", "");
    expect(LINT("--max-duration=a=b=199ns", "t.fxt"), 1, "byte 8: error[slow-slice]", "");
    expect(LINT("--max-duration=inner=9ns", "t.fxt"), 1, "\"inner\" on thread 10/11 at 110ns", "");
    expect(
        LINT("--max-duration=*=1s", "--max-duration=w*=49ns", "--max-duration=whole=1s", "t.fxt"),
        1, "takes 50ns, over the limit of 49ns", "");
    expect(LINT("--max-duration=request=0.999us", "t.fxt"), 1, "with id 9 at 500ns", "");
    expect(LINT("--max-duration=request=1ns", "t.fxt"), 1, " 1 error,", "");
}

static void each_provider_has_its_own_rate(void **state) {
    (void)state;
    struct trace *trace = new_trace();
    add_provider(trace, 1, 24000000);
    add(trace, COMPLETE, "whole", 1, 24001);
    add(trace, BEGIN, "across", 48000, 0);
    add_provider(trace, 2, 1000);
    add(trace, END, "", 5, 0);
    save(trace, "t.fxt");
    expect(LINT("--max-duration=whole=1ms", "--max-duration=across=3ms", "t.fxt"), 0, "ok", "");
    expect(LINT("--max-duration=*=999us", "t.fxt"), 1, "\"whole\" takes 1ms", "");
    expect(LINT("--max-duration=*=1ms", "t.fxt"), 1, "\"across\" takes 3ms", "");
}

static void disorder_has_the_trace_read_again(void **state) {
    (void)state;
    struct trace *trace = new_trace();
    add(trace, COMPLETE, "whole", 1, 60);
    add(trace, BEGIN, "first", 100, 0);
    add(trace, END, "", 900, 0);
    add(trace, END, "", 110, 0);
    add(trace, BEGIN, "second", 200, 0);
    struct run_setup setup = {.argv = STRINGS(FXTLINT, "--max-duration=*=50ns", "--forbid=first",
                                              "--target=perfetto", "-"),
                              .input = trace->bytes,
                              .input_length = trace->length};
    struct run run = run_program(&setup);
    assert_lacks(run.out, "\"first\" takes");
    assert_contains(run.out, "\"second\" takes 700ns");
    assert_int_equal(occurrences(run.out, "1 of 1 slice "), 2);
    expect(run, 1, " 3 errors,", "");
    setup.env = STRINGS("TMPDIR=/dev/null/none");
    expect(run_program(&setup), 2, "not fully checked", "--max-duration needs a second pass");
}

static void a_limit_is_no_pass(void **state) {
    (void)state;
    struct trace *trace = new_trace();
    for (unsigned i = 0; i < 4000; i++) {
        char name[16];
        snprintf(name, sizeof name, "n%u", i);
        add(trace, BEGIN, name, i, 0);
    }
    save(trace, "t.fxt");
    expect(LINT("--table-memory=200K", "--require=*", "t.fxt"), 0, "ok", "");
    expect(LINT("--table-memory=200K", "--forbid=x", "t.fxt"), 2, "not fully checked",
           "names need more than the table memory limit of 204800 bytes; raise the limit with "
           "--table-memory");
    expect(LINT("--timeline-memory=20K", "--max-duration=x=1s", "t.fxt"), 2, "not fully checked",
           "raise the limit with --timeline-memory");
}

static void other_formats_have_events_too(void **state) {
    (void)state;
    static const char image[] = CORPUS "buffer/clean-kernel-magic.buffer";
    expect(LINT("--require=tick", image), 0, "ok", "");
    expect(LINT("--forbid=tick", image), 1, "byte 208: error[forbidden-event]", "");
    static const char calls[] = CORPUS "apitrace/clean-frames-and-groups.trace";
    static const char no_calls[] = CORPUS "apitrace/clean-no-calls.trace";
    expect(LINT("--require=glFl*", calls), 0, "ok", "");
    expect(LINT("--require=*", no_calls), 1, "has no events", "");
    expect(LINT("--max-duration=*=1s", calls), 2, "not fully checked", "records no times");
    size_t length = 0;
    char *bytes = read_file(calls, &length);
    expect(RUN(.argv = STRINGS(FXTLINT, "--forbid=glFlush", "-"), .input = bytes,
               .input_length = length),
           1, "call 2: error[forbidden-event]", "");
    free(bytes);
    static const char ctf[] = CORPUS "ctf/clean-near-event-time";
    expect(LINT("--require=tick", "--max-duration=*=1s", ctf), 0, "ok", "");
    expect(LINT("--forbid=tick", ctf), 1, "3 events of this name", "");
    static const char fifo[] = CORPUS "fifo/clean-near-fifo-alert-padding.fifo";
    expect(LINT("--require=*", fifo), 1, "has no events", "");
}

static void bad_values_are_refused(void **state) {
    (void)state;
    expect(LINT("--require=", "x"), 2, "", "--require takes an event's name or a glob");
    expect(LINT("--max-duration=frame", "x"), 2, "", "takes GLOB=TIME");
    expect(LINT("--max-duration==1s", "x"), 2, "", "takes GLOB=TIME");
    expect(LINT("--max-duration=frame=16", "x"), 2, "", "16ns, 16us, 16ms or 16s");
    expect(LINT("--max-duration=frame=", "x"), 2, "", "a time with its unit");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(an_empty_trace_fails_a_requirement_in_every_format),
        scratch_test(a_requirement_names_the_nearest_event),
        scratch_test(globs_match_whole_names_of_any_bytes),
        scratch_test(an_index_has_the_name_of_its_latest_definition),
        scratch_test(no_name_hides_another),
        scratch_test(each_kind_of_slice_has_its_duration),
        scratch_test(each_provider_has_its_own_rate),
        scratch_test(disorder_has_the_trace_read_again),
        scratch_test(a_limit_is_no_pass),
        scratch_test(other_formats_have_events_too),
        scratch_test(bad_values_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
