#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fxtlint/parser.h>

#include "source.h"

#define CUT(...) TOOL("cut", "in.fxt", "-o", "out.fxt", __VA_ARGS__)
#define VALUE(number) ", 'id': 1, 'args': [{'name': 'v', 'type': 'int32', 'value': " #number "}]"

static const char showcase[] = SOURCE_ROOT "/golden/archives/showcase.fxt";

static bool list_record(void *stream, const struct fxt_record *record) {
    static const char types[] = "icBEX(.)<->?????";
    if (record->kind == FXT_KIND_EVENT) {
        fprintf(stream, "%c%" PRIu64, types[record->as.event.type], record->timestamp);
        if (record->as.event.type == FXT_EVENT_DURATION_COMPLETE) {
            fprintf(stream, "-%" PRIu64, record->as.event.end);
        }
    } else if (record->kind == FXT_KIND_CONTEXT_SWITCH) {
        fprintf(stream, "switch%" PRIu64 "/%" PRIu64, record->timestamp,
                record->as.scheduling.incoming.tid);
    } else if (record->kind != FXT_KIND_KERNEL_OBJECT) {
        return true;
    }
    fprintf(stream, ":%.*s ", (int)record->name.length, record->name.text ? record->name.text : "");
    return true;
}

/* To be freed. The records go to `list`, unless it is NULL. */
static struct fxtlint_parser *parse(const char *path, FILE *list) {
    size_t length = 0;
    char *bytes = read_file(path, &length);
    struct fxtlint_parser *parser = fxtlint_parser_new(NULL, list);
    if (list) {
        fxtlint_parser_on_record(parser, list_record, NULL);
    }
    for (enum fxtlint_status status = FXTLINT_AGAIN; status == FXTLINT_AGAIN;) {
        assert_in_range(fxtlint_parser_push(parser, bytes, length), FXTLINT_OK, FXTLINT_ENOUGH);
        status = fxtlint_parser_finish(parser, FXTLINT_END_OF_INPUT, NULL);
    }
    free(bytes);
    return parser;
}

static void assert_no_new_fault(const char *whole_path) {
    struct fxtlint_parser *whole = parse(whole_path, NULL);
    struct fxtlint_parser *excerpt = parse("out.fxt", NULL);
    for (size_t i = 0; fxtlint_rule_at(i); i++) {
        const struct fxtlint_rule *rule = fxtlint_rule_at(i);
        require(fxtlint_parser_finding_count(excerpt, rule) == 0 ||
                    (rule->severity != FXTLINT_ERROR && fxtlint_parser_finding_count(whole, rule)),
                "an excerpt of %s has %s", whole_path, rule->id);
    }
    fxtlint_parser_free(whole);
    fxtlint_parser_free(excerpt);
}

static void assert_excerpt(const char *expected) {
    char list[1024] = "";
    FILE *stream = fmemopen(list, sizeof list, "w");
    fxtlint_parser_free(parse("out.fxt", stream));
    fclose(stream);
    assert_string_equal(list, expected);
    assert_no_new_fault("in.fxt");
}

/* clang-format off */

static void times_count_from_the_earliest_which_may_come_last(void **state) {
    (void)state;
    make_input(EVENT("duration_begin", 1100, 2, "c", "inner", "")
               EVENT("instant", 1200, 2, "c", "at-from", "")
               EVENT("instant", 1300, 2, "c", "at-to", "")
               EVENT("duration_end", 1400, 2, "c", "inner", "")
               EVENT("duration_end", 1500, 2, "c", "outer", "")
               EVENT("duration_begin", 1000, 2, "c", "outer", "")
               THREAD_NAME(2, "main"));
    const char *excerpt = "B1200:outer B1200:inner i1200:at-from :main E1300:inner E1300:outer ";
    expect(CUT("--from", "0.2us", "--to", "300ns"), 0, "", "");
    assert_excerpt(excerpt);
    expect(CUT("--absolute", "--from", "0.0012ms", "--to", ".0000013s", "--thread", "main"), 0, "", "");
    assert_excerpt(excerpt);
    expect(CUT("--from", "450ns", "--to", "18446744073709551615ns"), 0, "", "");
    assert_excerpt("E1500:outer B1450:outer :main ");
    expect(CUT("--from", "501ns"), 2, "", "outside the trace, which runs from 0ns to 500ns");
    expect(CUT("--from", "1.2us"), 2, "", "500ns; for times on its own clock, add --absolute");
    expect(CUT("--from", "2us"), 2, "", "to 500ns\n");
    expect(CUT("--to", "300"), 2, "", "unit: 300ns, 300us, 300ms or 300s");
    expect(CUT("--absolute", "--to", "1us"), 2, "", "runs from 1us to 1.5us");
    expect(CUT("--thread", "3"), 2, "", "no thread '3'");
    expect(CUT("--category", "d"), 2, "", "no category 'd'");
    expect(CUT("--memory", "200"), 2, "", "raise --memory");
}

static void a_list_selects_its_items_and_itself(void **state) {
    (void)state;
    make_input(EVENT("instant", 0, 2, "a", "a", "") EVENT("instant", 1, 3, "b", "b", "")
               EVENT("instant", 2, 4, "x,y", "c", "") THREAD_NAME(4, "io"));
    expect(CUT("--category", "a,b"), 0, "", "");
    assert_excerpt("i0:a i1:b :io ");
    expect(CUT("--category", "x,y", "--category", "b"), 0, "", "");
    assert_excerpt("i1:b i2:c :io ");
    expect(CUT("--thread", "2,io"), 0, "", "");
    assert_excerpt("i0:a i2:c :io ");
    expect(CUT("--category", "x,y", "--category", "x,a"), 2, "", "no category 'x';");
    expect(CUT("--thread", "2,"), 2, "", "no thread '';");
    expect(CUT("--thread", "2", "--category", "b"), 0, "", "nothing is selected");
    assert_excerpt(":io ");
}

static void one_tick_rate_is_kept(void **state) {
    (void)state;
    make_input(LINE("initialization", "'ticks_per_second': 3")
               EVENT("duration_complete", 0, 2, "c", "a", ", 'end': 30"));
    expect(CUT("--from", "1.1s", "--to", "2s"), 0, "", "");
    assert_excerpt("X4-6:a ");
}

static void flows_keep_the_events_that_have_a_slice(void **state) {
    (void)state;
    make_input(EVENT("flow_begin", 0, 2, "f", "before", ", 'id': 1")
               EVENT("flow_step", 20, 2, "f", "first", ", 'id': 1")
               EVENT("flow_step", 30, 3, "f", "other", ", 'id': 1")
               EVENT("flow_step", 40, 2, "f", "last", ", 'id': 1")
               EVENT("flow_begin", 45, 2, "f", "alone", ", 'id': 2")
               EVENT("flow_end", 80, 2, "f", "after", ", 'id': 1")
               EVENT("flow_end", 85, 2, "f", "after", ", 'id': 2")
               EVENT("duration_complete", 0, 2, "a", "a", ", 'end': 99")
               EVENT("duration_complete", 30, 3, "b", "b", ", 'end': 30"));
    expect(CUT("--from", "10ns", "--to", "50ns"), 0, "", "");
    assert_excerpt("<20:first -30:other >40:last X10-50:a X30-30:b ");
    expect(CUT("--from", "10ns", "--to", "50ns", "--category", "f", "--category", "a"), 0, "", "");
    assert_excerpt("<20:first >40:last X10-50:a ");
}

#define SWITCH(ts, to) LINE("context_switch", "'ts': " #ts ", 'cpu': 0, 'outgoing_state': 3, " \
                                              "'outgoing_tid': 7, 'incoming_tid': " #to)

static void counters_and_cpus_start_in_their_state(void **state) {
    (void)state;
    make_input(EVENT("counter", 5, 2, "c", "a", VALUE(5)) EVENT("counter", 0, 2, "c", "a", VALUE(4))
               EVENT("counter", 1, 2, "c", "b", VALUE(6)) SWITCH(2, 8) SWITCH(3, 9)
               EVENT("counter", 15, 2, "c", "a", VALUE(7)) SWITCH(30, 8));
    expect(CUT("--from", "10ns", "--to", "20ns"), 0, "", "");
    assert_excerpt("c10:b switch10/9: c10:a c15:a ");
    expect(TOOL("dump", "out.fxt"), 0, "\"value\": 5}", "");
}

#define SERIES(name) ", 'id': 1, 'args': [{'name': '" name "', 'type': 'int32', 'value': 1}]"

static void each_argument_of_a_counter_starts_in_its_state(void **state) {
    (void)state;
    make_input(EVENT("counter", 0, 2, "c", "heap", SERIES("used"))
               EVENT("counter", 1, 2, "c", "heap", SERIES("size"))
               EVENT("counter", 2, 2, "c", "heap", SERIES("used"))
               EVENT("instant", 15, 2, "c", "a", ""));
    expect(CUT("--from", "10ns"), 0, "", "");
    assert_excerpt("c10:heap c10:heap i15:a ");
    expect(TOOL("dump", "out.fxt"), 0, "\"size\"", "");
}

static void no_string_is_interned_before_any_provider(void **state) {
    (void)state;
    const char *inline_only = SOURCE_ROOT "/corpus/targets/note-near-fuchsia-rust-no-provider.fxt";
    expect(TOOL("cut", inline_only, "-o", "out.fxt"), 0, "", "");
    expect(TOOL("dump", "--raw", "out.fxt"), 0, "\"name\": \"a\"", "");
}

static void open_spans_are_ended_only_where_records_were_lost(void **state) {
    (void)state;
    make_input(EVENT("duration_begin", 0, 2, "c", "a", "") EVENT("duration_begin", 5, 2, "c", "b", "")
               EVENT("async_begin", 6, 2, "c", "c", ", 'id': 1") EVENT("instant", 9, 2, "c", "d", "")
               EVENT("instant", 10, 2, "c", "d", ""));
    expect(CUT("--from", "7ns"), 0, "", "");
    assert_excerpt("B7:a B7:b (7:c i9:d i10:d ");
    size_t length = 0;
    free(read_file("in.fxt", &length));
    assert_int_equal(truncate("in.fxt", (off_t)length - 4), 0);
    expect(CUT("--from", "7ns"), 1, "", "[truncated]");
    assert_excerpt("B7:a B7:b (7:c i9:d )9:c E9:b E9:a ");
}

/* clang-format on */

/* With little memory, the slices do not fit beside the flow events, and are read again. */
static void a_flow_finds_its_slices_among_many(void **state) {
    (void)state;
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    require(stream, "out of memory");
    for (unsigned i = 0; i < 200; i++) {
        fprintf(stream,
                "{'type': 'duration_complete', 'ts': %u, 'end': %u, 'pid': 1, 'tid': 2, "
                "'category': 'c', 'name': 'n'}\n",
                10 * i, 10 * i + 5);
    }
    fputs(EVENT("flow_begin", 11, 2, "c", "f", ", 'id': 1")
              EVENT("flow_end", 1991, 2, "c", "f", ", 'id': 1"),
          stream);
    fclose(stream);
    make_input(text);
    free(text);
    for (const char *const *memory = STRINGS("1G", "32K"); *memory; memory++) {
        expect(CUT("--memory", *memory), 0, "", "");
        expect(TOOL("dump", "out.fxt"), 0, "flow_end", "");
    }
}

static void a_blob_over_a_mebibyte_passes_through(void **state) {
    (void)state;
    const size_t digits = 2 * ((1 << 20) + 4099);
    char *text = malloc(digits + 512);
    require(text, "out of memory");
    char *at = stpcpy(text, LINE("blob", "'name': 'n', 'blob_type': 1, 'payload': '00'"));
    at = stpcpy(at, "{'type': 'large_blob', 'ts': 1, 'pid': 1, 'tid': 2, 'category': 'c', "
                    "'name': 'n', 'payload': '");
    for (size_t i = 0; i < digits; i++) {
        *at++ = (char)('1' + i % 7);
    }
    stpcpy(at, "'}\n" EVENT("instant", 2, 2, "c", "after", ""));
    make_input(text);
    free(text);
    expect(CUT("--from", "0"), 0, "", "left out 1 blob");
    struct run whole = TOOL("dump", "in.fxt");
    struct run excerpt = TOOL("dump", "out.fxt");
    assert_string_equal(strchr(whole.out, '\n'), strchr(excerpt.out, '\n'));
    expect(CUT("--every", "1s"), 0, "out-000.fxt", "left out 1 blob");
    expect(TOOL("dump", "out-000.fxt"), 0, excerpt.out, "");
    expect(TOOL("merge", "out.fxt", "-o", "merged.fxt"), 0, "", "");
    char *payload = strstr(excerpt.out, "\"payload\"");
    require(payload, "no payload");
    payload[strcspn(payload, "\n")] = '\0';
    expect(TOOL("dump", "merged.fxt"), 0, payload, "");
    run_free(&whole);
    run_free(&excerpt);
    assert_int_equal(truncate("in.fxt", (1 << 20) + 2048), 0);
    expect(CUT("--from", "0"), 1, "", "[truncated]");
    assert_excerpt("");
}

static void no_stored_trace_gives_an_excerpt_with_a_new_fault(void **state) {
    (void)state;
    glob_t found = {0};
    assert_int_equal(glob(SOURCE_ROOT "/golden/archives/*.fxt", 0, NULL, &found), 0);
    assert_int_equal(glob(SOURCE_ROOT "/corpus/fxt/[ew]*.fxt", GLOB_APPEND, NULL, &found), 0);
    size_t excerpts = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct run run = TOOL("cut", found.gl_pathv[i], "-o", "out.fxt");
        require(run.status < 2 || (!HAS_GZIP && strstr(run.err, "zlib")), "%s", run.err);
        run_free(&run);
        if (access("out.fxt", F_OK) == 0) {
            assert_no_new_fault(found.gl_pathv[i]);
            excerpts += unlink("out.fxt") == 0;
        }
    }
    assert_true(excerpts > 80);
    globfree(&found);
}

static void an_excerpt_of_a_magic_trace_is_clean(void **state) {
    (void)state;
    if (!HAS_GZIP) {
        skip();
    }
    const char *path = sample_path("fxt/magictrace-c-hello-world.fxt.gz");
    expect(TOOL("cut", path, "--from", "20us", "--to", "60us", "-o", "out.fxt"), 0, "", "");
    assert_no_new_fault(showcase);
    expect(TOOL("stats", "out.fxt"), 0, "Time     40us, ", "");
}

static void assert_part(const char *path, const char *expected) {
    assert_int_equal(rename(path, "out.fxt"), 0);
    assert_excerpt(expected);
}

/* clang-format off */

static void short_slices_go_with_all_their_events(void **state) {
    (void)state;
    make_input(LINE("initialization", "'ticks_per_second': 1000")
               EVENT("duration_begin", 0, 2, "c", "open", "")
               EVENT("duration_complete", 0, 2, "c", "long", ", 'end': 5")
               EVENT("duration_begin", 1, 2, "c", "short", "")
               EVENT("instant", 2, 2, "c", "mark", "")
               EVENT("duration_end", 5, 2, "c", "short", "")
               EVENT("async_begin", 6, 2, "c", "short", ", 'id': 1")
               EVENT("async_begin", 6, 2, "c", "long", ", 'id': 2")
               EVENT("async_instant", 7, 2, "c", "short", ", 'id': 1")
               EVENT("async_instant", 7, 2, "c", "long", ", 'id': 2")
               EVENT("async_end", 8, 2, "c", "short", ", 'id': 1")
               EVENT("async_end", 11, 2, "c", "long", ", 'id': 2"));
    expect(CUT("--min-duration", "4.5ms"), 0, "", "");
    assert_excerpt("B0:open X0-5:long i2:mark (6:long .7:long )11:long ");
    expect(CUT("--min-duration", "5ms", "--to", "1ms"), 0, "", "");
    assert_excerpt("B0:open X0-1:long ");
}

static void each_part_stands_alone(void **state) {
    (void)state;
    make_input(EVENT("duration_begin", 100, 2, "c", "all", "")
               EVENT("counter", 101, 2, "c", "old", VALUE(1))
               EVENT("counter", 112, 2, "c", "new", VALUE(2))
               EVENT("counter", 125, 2, "c", "old", VALUE(3))
               EVENT("duration_end", 130, 2, "c", "all", "")
               THREAD_NAME(2, "main"));
    expect(CUT("--every", "10ns"), 0, "out-000.fxt\nout-001.fxt\nout-002.fxt\n", "");
    assert_int_equal(count_entries("."), 4);
    assert_part("out-000.fxt", "B100:all c101:old :main E110:all ");
    assert_part("out-001.fxt", "B110:all c110:old c112:new :main E120:all ");
    assert_part("out-002.fxt", "B120:all c120:old c120:new c125:old E130:all :main ");
    expect(TOOL("cut", "in.fxt", "--absolute", "--every=40ns", "-o", "./"), 0, "./part-000.fxt\n./part-001.fxt\n", "");
    expect(TOOL("cut", "in.fxt", "--every=1s", "-o", "."), 0, "./part-000.fxt\n", "");
    assert_int_equal(mkfifo("pipe", 0600), 0);
    expect(TOOL("cut", "in.fxt", "--every=1s", "-o", "pipe"), 2, "", "give a name for them");
    assert_part("part-001.fxt", "B120:all c120:old c120:new c125:old E130:all :main ");
    expect(CUT("--every", "0"), 2, "", "a time above 0");
    expect(TOOL("cut", "in.fxt", "--every=1s"), 2, "", "give a name for them");
    assert_int_equal(rename("in.fxt", "out-002.fxt"), 0);
    expect(TOOL("cut", "out-002.fxt", "--every=10ns", "-o", "out.fxt"), 2, "", "would replace the input");
    make_input(EVENT("duration_complete", 0, 2, "c", "a", ", 'end': 100001"));
    expect(CUT("--every", "1ns"), 2, "", "makes 100001 parts, and the limit is 100000");
}

static void the_flow_events_that_parts_lose_are_counted(void **state) {
    (void)state;
    make_input(EVENT("duration_complete", 0, 2, "c", "a", ", 'end': 30")
               EVENT("flow_begin", 1, 2, "c", "f", ", 'id': 1")
               EVENT("flow_step", 11, 2, "c", "f", ", 'id': 1")
               EVENT("flow_step", 12, 2, "c", "f", ", 'id': 1")
               EVENT("flow_end", 21, 2, "c", "f", ", 'id': 1"));
    expect(CUT("--every", "10ns"), 0, "out-002.fxt", "left out 2 flow events without a partner");
}

/* clang-format on */

static void idle_counters_do_not_fill_every_part(void **state) {
    (void)state;
    char *source = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&source, &length);
    for (unsigned i = 0; i < 4000; i++) {
        fprintf(stream,
                LINE("counter",
                     "'ts': %u, 'pid': 1, 'tid': 2, 'category': 'c', 'name': 'n%u'" VALUE(1)),
                i, i);
    }
    fclose(stream);
    make_input(source);
    free(source);
    expect(CUT("--every", "500ns"), 0, "out-007.fxt", "repeated in at most 4 later parts");
    struct run run = TOOL("dump", "out-007.fxt");
    assert_contains(run.out, "\"n1500\"");
    assert_lacks(run.out, "\"n1499\"");
    run_free(&run);
}

static void a_pipe_gives_the_same_excerpt(void **state) {
    (void)state;
    size_t length = 0;
    char *bytes = read_file(showcase, &length);
    struct run file = TOOL("cut", "--from=1ms", showcase);
    struct run pipe =
        RUN(.argv = STRINGS(FXTTOOL, "cut", "--from=1ms"), .input = bytes, .input_length = length);
    assert_status(pipe, 0);
    assert_int_equal(pipe.out_length, file.out_length);
    assert_memory_equal(pipe.out, file.out, file.out_length);
    run_free(&file);
    run_free(&pipe);
    free(bytes);
}

static void wrong_use_leaves_no_file(void **state) {
    (void)state;
    const char *const *times = STRINGS("5", "-1s", "s", ".s", "1.5ns", "1 s", "1e3ms", "1.2.3s",
                                       "18446744074s", "18446744073.709551616s", "");
    for (; *times; times++) {
        expect(CUT("--from", *times), 2, "", "takes a time with its unit");
    }
    expect(CUT("--from", "2s", "--to", "2000ms"), 2, "", "later than --from");
    write_file("in.fxt", "no trace at all\n", 16);
    expect(CUT("--from", "0"), 1, "", "[not-a-trace]");
    expect(TOOL("cut", "in.fxt", "-o", "./in.fxt"), 2, "", "would replace the input");
    expect(RUN(.argv = STRINGS(FXTTOOL, "cut", showcase), .out = RUN_TERMINAL), 2, "", "binary");
    assert_int_equal(count_entries("."), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(times_count_from_the_earliest_which_may_come_last),
        scratch_test(a_list_selects_its_items_and_itself),
        scratch_test(one_tick_rate_is_kept),
        scratch_test(flows_keep_the_events_that_have_a_slice),
        scratch_test(counters_and_cpus_start_in_their_state),
        scratch_test(each_argument_of_a_counter_starts_in_its_state),
        scratch_test(no_string_is_interned_before_any_provider),
        scratch_test(open_spans_are_ended_only_where_records_were_lost),
        scratch_test(a_flow_finds_its_slices_among_many),
        scratch_test(a_blob_over_a_mebibyte_passes_through),
        scratch_test(no_stored_trace_gives_an_excerpt_with_a_new_fault),
        scratch_test(an_excerpt_of_a_magic_trace_is_clean),
        scratch_test(short_slices_go_with_all_their_events),
        scratch_test(each_part_stands_alone),
        scratch_test(the_flow_events_that_parts_lose_are_counted),
        scratch_test(idle_counters_do_not_fill_every_part),
        scratch_test(a_pipe_gives_the_same_excerpt),
        scratch_test(wrong_use_leaves_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
