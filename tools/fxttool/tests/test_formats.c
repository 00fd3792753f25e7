/* Every command takes every format. */
#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>

#include "source.h"

#define LINT(...) RUN(.argv = STRINGS(FXTLINT, __VA_ARGS__))

/* It has no container, which is an error but needs no library. */
static const char apitrace[] = SOURCE_ROOT "/corpus/apitrace/error-no-container.trace";

static void make_ctf(bool has_metadata) {
    assert_int_equal(mkdir("ctf", 0700), 0);
    write_file("ctf/stream", "\1\0\7\5\0\10\11\0\11", 9);
    if (has_metadata) {
        write_text("ctf/metadata",
                   "/* CTF 1.8 */\ntypealias integer { size = 8; align = 8; } := byte;\n"
                   "trace { major = 1; minor = 8; byte_order = le; };\n"
                   "stream { event.header := struct { byte timestamp; byte id; }; };\n"
                   "event { name = tick; id = 0; fields := struct { byte value; }; };\n");
    }
}

static void assert_same(struct run direct, struct run converted, int status) {
    assert_status(direct, status);
    assert_status(converted, 0);
    assert_true(direct.out_length > 0);
    assert_int_equal(direct.out_length, converted.out_length);
    assert_memory_equal(direct.out, converted.out, direct.out_length);
    run_free(&direct);
    run_free(&converted);
}

static void assert_like_its_conversion(const char *path, int status) {
    expect(TOOL("convert", path, "-o", "as.fxt"), status, "", "converted");
    for (const char *const *command = STRINGS("dump", "cut", "merge", "recover"); *command;
         command++) {
        assert_same(TOOL(*command, path), TOOL(*command, "as.fxt"), status);
    }
    assert_same(TOOL("dump", "--raw", path), TOOL("dump", "--raw", "as.fxt"), status);
    assert_same(TOOL("stats", path), TOOL("stats", "as.fxt"), status);
    assert_same(TOOL("convert", "--to=chrome", path), TOOL("convert", "--to=chrome", "as.fxt"),
                status);
    assert_same(TOOL("diff", path, path), TOOL("diff", "as.fxt", "as.fxt"), status);
}

static void a_ctf_folder_is_read_as_its_conversion(void **state) {
    (void)state;
    make_ctf(true);
    assert_like_its_conversion("ctf", 0);
    expect(TOOL("dump", "ctf", "-o", "ctf/dump"), 2, "", "would take the output for a stream");
    expect(TOOL("cut", "ctf", "--every=1s", "-o", "ctf/part"), 2, "", "for a stream");
    expect(TOOL("cut", "ctf", "--every=1s", "-o", "ctf"), 2, "", "for a stream");
    expect(RUN(.argv = STRINGS(FXTTOOL, "stats", "ctf"), .env = STRINGS("TMPDIR=missing")), 2, "",
           "temporary file in TMPDIR");
    assert_int_equal(count_entries("ctf"), 2);
}

static void the_errors_of_the_original_count(void **state) {
    (void)state;
    assert_like_its_conversion(apitrace, 1);
    expect(TOOL("stats", "--format=json", apitrace), 1, "\"errors\": 1", "[apitrace-no-container]");
    expect(RUN(.argv = STRINGS(FXTTOOL, "recover", "--format=json", "-o", "out.fxt"),
               .input_path = apitrace),
           1, "\"converted\": {\"format\": \"apitrace\", \"count\": 1, \"errors\": 1}",
           "[apitrace-no-container]");
}

static void a_second_apitrace_trace_is_a_second_process(void **state) {
    (void)state;
    size_t length = 0;
    char *bytes = read_file(apitrace, &length);
    FILE *twice = fopen("twice.trace", "wb");
    require(twice, "cannot write");
    fwrite(bytes, 1, length, twice);
    fwrite(bytes, 1, length, twice);
    fclose(twice);
    free(bytes);
    expect(TOOL("convert", "twice.trace", "-o", "out.fxt"), 1, "", "2 calls converted");
    expect(LINT("--strict", "--target=perfetto", "out.fxt"), 0, "ok", "");
    expect(TOOL("dump", "out.fxt"), 0, "\"ts\": \"1000\", \"end\": \"1900\", \"pid\": \"2\"", "");
}

static void a_stream_without_metadata_gets_a_hint(void **state) {
    (void)state;
    make_ctf(false);
    expect(LINT("."), 2, "", "copy the file \"metadata\" beside");
    expect(TOOL("stats", "ctf"), 2, "", "copy the file \"metadata\" beside");
    expect(TOOL("recover", "ctf", "-o", "out.fxt"), 2, "", "no file named ledger");
}

static void an_archive_is_to_be_unpacked(void **state) {
    (void)state;
    make_ctf(true);
    expect(RUN(.argv = STRINGS("/bin/sh", "-c", "tar -cf ctf.tar ctf")), 0, "", "");
    write_file("ctf.zip", "PK\3\4\24\0", 6);
    for (const char *const *path = STRINGS("ctf.tar", "ctf.zip"); *path; path++) {
        expect(LINT(*path), 2, "", " archive; unpack it");
        for (const char *const *command = STRINGS("stats", "convert", "recover"); *command;
             command++) {
            expect(TOOL(*command, *path, "-o", "out"), 2, "", " archive; unpack it");
        }
    }
    expect(TOOL("dump", "--raw", "ctf.tar"), 1, "\"bytes\"", "[not-a-trace]");
}

static void fxt_in_a_tar_archive_is_read(void **state) {
    (void)state;
    make_input(EVENT("instant", 0, 2, "c", "inside", ""));
    expect(RUN(.argv = STRINGS("/bin/sh", "-c",
                               "mkdir d && mv in.fxt d && tar --format=pax -cf fxt.tar d")),
           0, "", "");
    expect(LINT("fxt.tar"), 1, "error[missing-magic]", "");
    for (const char *const *command = STRINGS("dump", "stats"); *command; command++) {
        expect(TOOL(*command, "fxt.tar"), 1, "inside", "[missing-magic]");
    }
    expect(TOOL("recover", "fxt.tar", "-o", "out.fxt"), 1, "recovered", "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_ctf_folder_is_read_as_its_conversion),
        scratch_test(the_errors_of_the_original_count),
        scratch_test(a_second_apitrace_trace_is_a_second_process),
        scratch_test(a_stream_without_metadata_gets_a_hint),
        scratch_test(an_archive_is_to_be_unpacked),
        scratch_test(fxt_in_a_tar_archive_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
