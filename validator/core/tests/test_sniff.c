#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <fxtlint/format.h>

#include "core/apitrace_start.h"
#include "core/array.h"
#include "core/random.h"
#include "core/sniff.h"
#include "core/words.h"

#define BYTES(literal) (const uint8_t *)(literal), sizeof(literal) - 1

enum {
    TRACE_BYTES = 1000 /* its last line in a dump is short */
};

struct bytes {
    uint8_t data[16 * TRACE_BYTES];
    size_t length;
};

/* Noise after the start, with lines that repeat and lines of zeros, which dumps abbreviate. */
static void make_trace(struct bytes *trace, const uint8_t *start, size_t length) {
    uint64_t seed = 1;
    for (size_t at = 0; at < TRACE_BYTES; at++) {
        trace->data[at] = at >= 200 && at < 400 ? trace->data[at - 16] : (uint8_t)fxl_random(&seed);
    }
    memset(trace->data + 500, 0, 100);
    memcpy(trace->data, start, length);
    trace->length = TRACE_BYTES;
}

/* Returns whether the command succeeded. */
static bool filter(const char *command, const struct bytes *in, struct bytes *out) {
    FILE *file = tmpfile();
    assert_non_null(file);
    assert_int_equal(pwrite(fileno(file), in->data, in->length, 0), in->length);
    char line[400];
    snprintf(line, sizeof line, "(%s) <&%d", command, fileno(file));
    FILE *stream = popen(line, "r"); /* NOLINT(cert-env33-c): the advice is for a shell */
    assert_non_null(stream);
    out->length = fread(out->data, 1, sizeof out->data, stream);
    fclose(file);
    return pclose(stream) == 0;
}

static void assert_advice_undoes(const char *command, const char *name, const struct bytes *trace) {
    static struct bytes changed;
    static struct bytes restored;
    assert_true(filter(command, trace, &changed));
    struct fxl_guess guess = fxl_sniff(changed.data, changed.length);
    const char *advice = strstr(guess.advice, "with: ");
    if (strstr(guess.name, name) == NULL || !guess.is_certain || advice == NULL ||
        !filter(advice + strlen("with: "), &changed, &restored) ||
        restored.length != trace->length ||
        memcmp(restored.data, trace->data, trace->length) != 0) {
        fail_msg("after %s, this is %s; %s", command, guess.name, guess.advice);
    }
}

static void need_programs(const char *probe) {
    static struct bytes nothing;
    if (!filter(probe, &nothing, &nothing)) {
        skip();
    }
    nothing.length = 0;
}

static void assert_undone_in_both_orders(const char *command, const char *name) {
    static struct bytes trace;
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        uint8_t magic[FXT_WORD_BYTES];
        fxl_store(magic, FXT_MAGIC, big_endian);
        make_trace(&trace, magic, sizeof magic);
        assert_advice_undoes(command, name, &trace);
    }
}

static void undoes_utf16_and_base64(void **state) {
    (void)state;
    need_programs("command -v iconv && command -v base64");
    assert_undone_in_both_orders("iconv -f LATIN1 -t UTF-16LE", "UTF-16");
    assert_undone_in_both_orders("iconv -f LATIN1 -t UTF-16BE", "UTF-16");
    assert_undone_in_both_orders("printf '\\377\\376'; iconv -f LATIN1 -t UTF-16LE", "UTF-16");
    assert_undone_in_both_orders("printf '\\376\\377'; iconv -f LATIN1 -t UTF-16BE", "UTF-16");
    assert_undone_in_both_orders("base64", "base64");
    assert_undone_in_both_orders("base64 | tr /+ _- | tr '\\n' '\\r'", "base64");
}

static void undoes_xxd(void **state) {
    (void)state;
    static const char *const commands[] = {"xxd",           "xxd -a", "xxd -g1 -c32",  "xxd -p",
                                           "xxd -p -u -c1", "xxd -i", "od -An -v -tx1"};
    need_programs("command -v xxd");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        assert_undone_in_both_orders(commands[i], "hexadecimal");
    }
}

static void undoes_hexdump_and_od(void **state) {
    (void)state;
    static const char *const commands[] = {"hexdump", "hexdump -C",  "od",
                                           "od -b",   "od -x",       "od -tx4",
                                           "od -tx8", "od -Ad -tx1", "od -Ax -tx1z"};
    need_programs("command -v hexdump && command -v perl");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        assert_undone_in_both_orders(commands[i], "hexdump or od");
    }
}

static void takes_a_log_off_compressed_data(void **state) {
    (void)state;
    static struct bytes trace;
    make_trace(&trace, BYTES("\x1f\x8b\x08\0\0\0\0\0\0\3"));
    assert_advice_undoes("echo 'tracing started'; cat", "gzip", &trace);
    make_trace(&trace, BYTES("\x28\xb5\x2f\xfd"));
    assert_advice_undoes("printf '\\033[1m%5000s\\r\\n' started; cat", "zstd", &trace);
}

static void promises_no_way_back_from_a_code_page(void **state) {
    (void)state;
    struct fxl_guess guess = fxl_sniff(BYTES("\xff\xfe\x10\0\0\0\4\0F\0x\0T\0\x16\0\0\0\xfd\xff"));
    assert_non_null(strstr(guess.name, "UTF-16"));
    assert_non_null(strstr(guess.advice, "copy the original again"));
}

static void other_text_is_only_text(void **state) {
    (void)state;
    assert_string_equal(fxl_sniff(BYTES("00000000: 7f45 4c46 0201 0100\n")).name, "a text file");
    assert_string_equal(fxl_sniff(BYTES("1000044678\n")).name, "a text file");
    assert_string_equal(fxl_sniff(BYTES("SGVsbG8sIHdvcmxk\n")).name, "a text file");
    assert_false(fxl_sniff(BYTES("\xff\xfeH\0e\0l\0l\0o\0,\0 \0y\0o\0u\0")).is_certain);
}

static void names_the_other_fxt_in_both_orders(void **state) {
    (void)state;
    uint8_t little[40] = {[3] = 2, [12] = 1, [28] = 0x10};
    uint8_t big[40] = {[1] = 8, [15] = 1, [31] = 0x10};
    assert_non_null(strstr(fxl_sniff(little, sizeof little).name, "StarPU"));
    assert_non_null(strstr(fxl_sniff(big, sizeof big).name, "StarPU"));
    little[28] = 0x20;
    assert_null(strstr(fxl_sniff(little, sizeof little).name, "StarPU"));
}

static void apitrace_needs_a_whole_signature(void **state) {
    (void)state;
    static const char call[] = "\6\6\1k\1v\0\0\0\1\7glClear\1\4mask\1\0\4\1\0";
    for (size_t length = 4; length < sizeof call; length++) {
        assert_true(fxl_starts_apitrace((const uint8_t *)call, length));
    }
    assert_true(fxl_starts_apitrace(BYTES("\0\0\0\1f\0\0\1\0\0")));
    assert_false(fxl_starts_apitrace(BYTES("\0\0\0\1f\0\0\0\0\0")));
    assert_false(fxl_starts_apitrace(BYTES("\0\0\0\5glEn\xc3\0\0\1\0\0")));
    assert_false(fxl_starts_apitrace(BYTES("\0\0\0\4ftyp\2\0\0\0\0")));
    assert_false(fxl_starts_apitrace(BYTES("\0\0\0\4ftyp\0\x40\0\0")));
    assert_false(fxl_starts_apitrace(BYTES("\0\0\0\7ssh-rsa\0\0\0\3\1\0\1")));
    assert_true(fxl_starts_apitrace(BYTES("\6\6\14process.name\0\2\xff\xff")));
    assert_false(fxl_starts_apitrace(BYTES("\n\n\tA title line\nand text, of two\nlines\n")));
    assert_false(fxl_starts_apitrace(BYTES("\6\7\4name\0\0")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(undoes_utf16_and_base64),
        cmocka_unit_test(undoes_xxd),
        cmocka_unit_test(undoes_hexdump_and_od),
        cmocka_unit_test(takes_a_log_off_compressed_data),
        cmocka_unit_test(promises_no_way_back_from_a_code_page),
        cmocka_unit_test(other_text_is_only_text),
        cmocka_unit_test(names_the_other_fxt_in_both_orders),
        cmocka_unit_test(apitrace_needs_a_whole_signature),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
