#include <stdio.h>

#include "source.h"

#define GOLDEN(name) SOURCE_ROOT "/golden/archives/" name ".fxt"
#define MERGE(...) TOOL("merge", "-o", "out.fxt", __VA_ARGS__)
#define LINT(...) RUN(.argv = STRINGS(FXTLINT, "--strict", "out.fxt", __VA_ARGS__))
#define ON(pid, type, ts, rest) \
    LINE(type,                  \
         "'ts': " #ts ", 'pid': " #pid ", 'tid': " #pid "0, 'category': 'c', 'name': 'n'" rest)
#define SLICE(pid, ts, end) ON(pid, "duration_complete", ts, ", 'end': " #end)
#define LINK(pid, type, ts, id) ON(pid, type, ts, ", 'id': " #id)
#define PROCESS(pid, name) \
    LINE("kernel_object", "'koid': " #pid ", 'object_type': 1, 'name': '" name "'")
#define SWITCH(ts, from, to)                                                                      \
    LINE("context_switch", "'ts': " #ts ", 'cpu': 1, 'outgoing_state': 3, 'outgoing_tid': " #from \
                           ", 'incoming_tid': " #to)

static const char showcase[] = GOLDEN("showcase");

static void make_inputs(const char *a, const char *b) {
    make_input(a);
    assert_int_equal(rename("in.fxt", "a.fxt"), 0);
    make_input(b);
    assert_int_equal(rename("in.fxt", "b.fxt"), 0);
}

/* The values of a key in the dump of out.fxt, each with a space after it. */
static void assert_values(const char *key, const char *expected) {
    struct run run = TOOL("dump", "out.fxt");
    assert_status(run, 0);
    char pattern[64];
    char found[1024] = "";
    size_t skip = (size_t)snprintf(pattern, sizeof pattern, "\"%s\": ", key);
    for (const char *at = run.out; (at = strstr(at, pattern));) {
        at += skip + (at[skip] == '"');
        size_t used = strlen(found);
        snprintf(found + used, sizeof found - used, "%.*s ", (int)strcspn(at, "\",}"), at);
    }
    assert_string_equal(found, expected);
    run_free(&run);
}

/* clang-format off */

static void each_provider_gets_an_id_of_its_own(void **state) {
    (void)state;
    make_inputs(SLICE(1, 0, 5) LINE("provider_info", "'provider': 7, 'name': 'first'")
                ON(1, "instant", 6, ", 'provider': 7"),
                LINE("provider_info", "'provider': 7, 'name': 'second'")
                ON(2, "instant", 1, ", 'provider': 7")
                LINE("provider_event", "'provider': 7, 'event': 0"));
    expect(MERGE("a.fxt", "./b.fxt"), 0, "", "");
    assert_values("provider", "1 1 1 2 2 2 3 3 3 3 ");
    assert_values("name", "a.fxt n first n second n ");
    assert_values("pid", "1 1 2 ");
}

static void one_tick_rate_is_kept_and_several_become_nanoseconds(void **state) {
    (void)state;
    make_inputs(LINE("initialization", "'ticks_per_second': 1000") SLICE(1, 2, 3), SLICE(2, 5, 7));
    expect(MERGE("a.fxt", "b.fxt"), 0, "", "");
    assert_values("ts", "2000000 5 ");
    assert_values("end", "3000000 7 ");
    expect(LINT("--target=perfetto,fuchsia-cpp,fuchsia-rust"), 0, "ok", "");
    expect(MERGE("a.fxt", "a.fxt", "--ids=keep"), 0, "", "");
    assert_values("ts", "2 2 ");
    assert_values("ticks_per_second", "1000 1000 ");
}

static void the_archive_is_little_endian(void **state) {
    (void)state;
    struct run big = TOOL("merge", GOLDEN("big-endian"));
    struct run little = TOOL("merge", GOLDEN("little-endian"));
    assert_status(big, 0);
    assert_int_equal(big.out_length, little.out_length);
    assert_memory_equal(big.out, little.out, little.out_length);
    run_free(&big);
    run_free(&little);
    make_input(LINE("raw", "'byte_order': 'big'") "{'type': 'magic'}\n"
               ON(1, "instant", 0, ", 'extra': '0000000000000002'"));
    expect(MERGE("in.fxt"), 0, "", "");
    expect(TOOL("dump", "out.fxt"), 0, "\"extra\": \"0000000000000002\"", "");
}

static void another_run_gets_other_ids(void **state) {
    (void)state;
    make_inputs(SLICE(1, 0, 10) SWITCH(1, 0, 10) SLICE(1000000000, 0, 1),
                SLICE(1, 5, 15) SLICE(2, 0, 1) SWITCH(2, 0, 10)
                LINE("kernel_object", "'koid': 10, 'object_type': 2, 'name': 't', "
                                      "'args': [{'name': 'process', 'type': 'koid', 'value': 1}]"));
    expect(MERGE("a.fxt", "b.fxt"), 0, "", "b.fxt: it uses a thread, a counter or a CPU while");
    assert_values("pid", "1 1000000000 1000000002 2 ");
    assert_values("tid", "10 10000000000 1000000003 20 ");
    assert_values("incoming_tid", "10 1000000003 ");
    assert_values("outgoing_tid", "0 0 ");
    assert_values("cpu", "1 2 ");
    assert_values("koid", "1000000003 ");
    assert_values("value", "1000000002 ");
    expect(LINT("--target=perfetto"), 0, "ok", "");
    expect(MERGE("a.fxt", "b.fxt", "--ids", "keep"), 0, "", "");
    expect(LINT("--target=perfetto"), 1, "overlapping-slices", "");

    make_inputs(PROCESS(1, "one") SLICE(1, 0, 1), PROCESS(1, "other") SLICE(1, 5, 6));
    expect(MERGE("a.fxt", "b.fxt"), 0, "", "b.fxt: it has another name for a process");
    assert_values("koid", "1 1000000000 ");
}

static void the_parts_of_one_run_keep_their_ids(void **state) {
    (void)state;
    make_inputs(PROCESS(1, "a-name-that-was-cut") ON(1, "duration_begin", 0, "")
                LINK(1, "async_begin", 1, 4) SLICE(1, 2, 10),
                PROCESS(1, "a-name-that-was") SLICE(1, 10, 12) LINK(1, "async_end", 13, 4)
                ON(1, "duration_end", 20, ""));
    expect(MERGE("a.fxt", "b.fxt"), 0, "", "");
    assert_values("pid", "1 1 1 1 1 1 ");
    expect(LINT("--target=perfetto"), 0, "ok", "");
    expect(MERGE("a.fxt", "b.fxt", "--ids=separate"), 0, "", "1 async or flow event got another id");
    assert_values("koid", "1 1000000000 ");

    make_inputs(SLICE(1, 0, 1), SLICE(1, 8, 9));
    make_input(SLICE(1, 4, 5));
    expect(MERGE("a.fxt", "b.fxt", "in.fxt"), 0, "", "");
    assert_values("pid", "1 1 1 ");
}

static void ids_that_collide_change_and_those_that_cross_stay(void **state) {
    (void)state;
    make_inputs(SLICE(1, 0, 99) LINK(1, "flow_begin", 1, 1) LINK(1, "flow_end", 9, 1)
                LINK(1, "flow_begin", 10, 2)
                LINK(1, "flow_begin", 20, 3) LINK(1, "flow_end", 29, 3)
                LINK(1, "async_begin", 30, 1) LINK(1, "async_end", 39, 1),
                SLICE(2, 0, 99) LINK(2, "flow_end", 8, 1) LINK(2, "flow_begin", 2, 1)
                LINK(2, "flow_end", 15, 2) LINK(2, "flow_step", 25, 3)
                LINK(2, "async_begin", 31, 1) LINK(2, "async_end", 40, 1));
    expect(MERGE("a.fxt", "b.fxt"), 0, "", "b.fxt: 4 async or flow events got another id");
    assert_values("id", "1 1 2 3 3 1 1 4 4 2 3 2 2 ");
    expect(LINT("--target=perfetto"), 0, "ok", "");
    expect(MERGE("a.fxt", "b.fxt", "--ids=keep"), 0, "", "");
    expect(LINT("--target=perfetto"), 1, "perfetto-async-id", "");
    expect(MERGE("a.fxt", "b.fxt", "--memory=100"), 2, "", "raise --memory, or give --ids keep");
}

#define LATE_STEPS(pid) \
    SLICE(pid, 0, 99) LINK(pid, "flow_begin", 1, 1) LINK(pid, "flow_end", 9, 1) LINK(pid, "flow_step", 5, 1) \
    LINK(pid, "async_begin", 1, 7) LINK(pid, "async_end", 9, 7) LINK(pid, "async_instant", 5, 7)

static void a_step_that_is_written_late_moves_with_its_operation(void **state) {
    (void)state;
    make_inputs(LATE_STEPS(1), LATE_STEPS(2));
    expect(MERGE("a.fxt", "b.fxt"), 0, "", "b.fxt: 6 async or flow events got another id");
    assert_values("id", "1 1 1 7 7 7 2 2 2 8 8 8 ");
    expect(LINT("--target=perfetto"), 0, "ok", "");
}

static void a_third_input_keeps_out_of_a_flow_that_crosses(void **state) {
    (void)state;
    make_inputs(SLICE(1, 0, 99) LINK(1, "flow_begin", 1, 1), SLICE(2, 0, 99) LINK(2, "flow_end", 8, 1));
    make_input(SLICE(3, 0, 99) LINK(3, "flow_begin", 2, 1) LINK(3, "flow_end", 9, 1));
    expect(MERGE("a.fxt", "b.fxt", "in.fxt"), 0, "", "in.fxt: 2 async or flow events");
    assert_values("id", "1 1 3 3 ");
    expect(MERGE("in.fxt", "a.fxt", "b.fxt"), 0, "", "in.fxt: 2 async or flow events");
    assert_values("id", "3 3 1 1 ");
}

/* clang-format on */

static void an_input_without_a_record_is_left_out(void **state) {
    (void)state;
    make_input(SLICE(1, 0, 1));
    write_text("empty.fxt", "");
    write_text("text", "no trace at all\n");
    expect(MERGE("empty.fxt", "text"), 1, "", "[not-a-trace]");
    assert_int_equal(count_entries("."), 3);
    expect(MERGE("empty.fxt", "in.fxt", "text"), 1, "", "empty.fxt: it has no record, and is left");
    assert_values("name", "in.fxt n ");
}

static void a_trace_merged_with_itself_is_clean(void **state) {
    (void)state;
    size_t length = 0;
    char *bytes = read_file(showcase, &length);
    expect(RUN(.argv = STRINGS(FXTTOOL, "merge", "-", showcase, "-o", "out.fxt"), .input = bytes,
               .input_length = length),
           0, "", "taken for another run");
    expect(LINT("--target=perfetto"), 0, "ok", "");
    expect(TOOL("dump", "out.fxt"), 0, "\"koid\": \"1000000000\", \"object_type\": 1", "");
    free(bytes);
}

static void damage_is_listed_once_and_wrong_use_leaves_no_file(void **state) {
    (void)state;
    make_inputs(SLICE(1, 0, 1) SLICE(1, 2, 3), SLICE(2, 0, 1));
    size_t length = 0;
    char *bytes = read_file("a.fxt", &length);
    write_file("a.fxt", bytes, length - 1);
    free(bytes);
    expect(MERGE("b.fxt", "missing"), 2, "", "missing: No such file");
    expect(MERGE("-", "-"), 2, "", "only one trace can be standard input");
    expect(MERGE("--ids=keep"), 2, "", "no input");
    expect(TOOL("merge", "a.fxt", "b.fxt", "-o", "b.fxt"), 2, "", "would replace the input");
    expect(RUN(.argv = STRINGS(FXTTOOL, "merge", "b.fxt"), .out = RUN_TERMINAL), 2, "", "binary");
    assert_int_equal(count_entries("."), 2);
    struct run run = MERGE("a.fxt", "b.fxt");
    const char *first = strstr(run.err, "[truncated]");
    require(first && !strstr(first + 1, "[truncated]"), "%s", run.err);
    expect(run, 1, "", "a.fxt: 1 error");
    assert_values("pid", "1 2 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_provider_gets_an_id_of_its_own),
        scratch_test(one_tick_rate_is_kept_and_several_become_nanoseconds),
        scratch_test(the_archive_is_little_endian),
        scratch_test(another_run_gets_other_ids),
        scratch_test(the_parts_of_one_run_keep_their_ids),
        scratch_test(ids_that_collide_change_and_those_that_cross_stay),
        scratch_test(a_step_that_is_written_late_moves_with_its_operation),
        scratch_test(a_third_input_keeps_out_of_a_flow_that_crosses),
        scratch_test(an_input_without_a_record_is_left_out),
        scratch_test(a_trace_merged_with_itself_is_clean),
        scratch_test(damage_is_listed_once_and_wrong_use_leaves_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
