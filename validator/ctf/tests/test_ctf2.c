/* CTF 2: what its types decode to, where locations lead, what a fault costs, and the limits. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "ctf/bounds.h"
#include "reading.h"

/* Each ' becomes a double quote, and each ~ the separator. */
/* clang-format off */
#define PREAMBLE "~{'type':'preamble','version':2}\n"
#define ALIAS(name, class) "~{'type':'field-class-alias','name':'" name "','field-class':" class "}"
#define FIXED(type, bits, order, more) \
    "{'type':'fixed-length-" type "','length':" #bits ",'byte-order':'" order "-endian'" more "}"
#define U8 FIXED("unsigned-integer", 8, "little", "")
#define I8 FIXED("signed-integer", 8, "little", "")
#define ROLES(roles) "{'type':'variable-length-unsigned-integer','roles':[" roles "]}"
#define M(name, class) "{'name':'" #name "','field-class':" class "}"
#define STRUCTURE(members) "{'type':'structure','member-classes':[" members "]}"
#define BLOB(location) "{'type':'dynamic-length-blob','length-field-location':{" location "}}"
#define ARRAY(class) "{'type':'static-length-array','length':2,'element-field-class':" class "}"
#define OPTION(ranges, class) "{'selector-field-ranges':[" ranges "],'field-class':" class "}"
#define VARIANT(options) \
    "{'type':'variant','selector-field-location':{'path':['t']},'options':[" options "]}"
#define STREAM(more) "~{'type':'data-stream-class'" more "}\n"
#define EVENT(id, members) "~{'type':'event-record-class','name':'e','id':" #id \
    ",'payload-field-class':" STRUCTURE(members) "}\n"
#define ONLY(members) PREAMBLE STREAM("") EVENT(0, members)
#define HEADER(members) ",'event-record-header-field-class':" STRUCTURE(members)
#define WITH_IDS STREAM(HEADER(M(id, ROLES("'event-record-class-id'"))))
#define CLOCK "~{'type':'clock-class','id':'c','frequency':1}"
#define TIMED ",'default-clock-class-id':'c'"
/* clang-format on */

static struct ctf_reading read_with(const char *text, const void *stream, size_t length,
                                    bool without_accept_path) {
    struct ctf_bytes metadata = {0};
    ctf_bytes_add(&metadata, text, strlen(text));
    for (char *at = (char *)metadata.data; (at = strpbrk(at, "'~"));) {
        *at = *at == '~' ? '\x1e' : '"';
    }
    struct ctf_reading reading = {.metadata = metadata.data,
                                  .metadata_length = metadata.length,
                                  .stream = stream,
                                  .stream_length = length,
                                  .without_accept_path = without_accept_path};
    ctf_read(&reading);
    free(metadata.data);
    assert_int_equal(reading.leaked, 0);
    return reading;
}

static void require_part(struct ctf_bytes whole, const char *part) {
    if (!strstr((const char *)whole.data, part) || (!*part && whole.length > 0)) {
        fail_msg("\"%s\" is not what \"%s\" says", part, whole.data);
    }
}

/* `finding` is a part of the findings, or "" for none. */
static void expect(const char *text, const void *stream, size_t length, const char *finding,
                   const char *meaning) {
    for (int slow = 0; slow < 2; slow++) {
        struct ctf_reading reading = read_with(text, stream, length, slow);
        require_part(reading.failure, "");
        require_part(reading.findings, finding);
        assert_string_equal(reading.meaning.data, meaning);
        ctf_reading_free(&reading);
    }
}

#define EXPECT(text, stream, ...) expect(text, stream, sizeof(stream) - 1, __VA_ARGS__)

static void expect_refusal(const char *text, const char *reason) {
    struct ctf_reading reading = read_with(text, "", 0, false);
    require_part(reading.failure, reason);
    ctf_reading_free(&reading);
}

static void random_traces_decode_to_what_was_written(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 400; seed++) {
        struct ctf_generated trace;
        ctf_generate_ctf2(&trace, seed, 20);
        struct ctf_reading reading = {.metadata = trace.metadata.data,
                                      .metadata_length = trace.metadata.length,
                                      .stream = trace.stream.data,
                                      .stream_length = trace.stream.length,
                                      .without_accept_path = seed % 2,
                                      .window_bytes = seed % 3 ? 0 : (size_t)(1 + seed % 50)};
        ctf_read(&reading);
        assert_string_equal(reading.findings.data, "");
        assert_string_equal(reading.meaning.data, trace.meaning.data);
        ctf_reading_free(&reading);
        ctf_generated_free(&trace);
    }
}

static void too_little_memory_is_a_refusal_at_every_point(void **state) {
    (void)state;
    struct ctf_generated trace;
    ctf_generate_ctf2(&trace, 1, 5);
    bool refused = true;
    for (uint64_t memory = 1; refused; memory += 509) {
        struct ctf_reading reading = {.metadata = trace.metadata.data,
                                      .metadata_length = trace.metadata.length,
                                      .stream = trace.stream.data,
                                      .stream_length = trace.stream.length,
                                      .memory = memory};
        ctf_read(&reading);
        assert_int_equal(reading.leaked, 0);
        assert_int_equal(reading.errors, 0);
        refused = reading.failure.length > 0;
        require_part(refused ? reading.failure : reading.meaning,
                     refused ? "memory limit" : (const char *)trace.meaning.data);
        ctf_reading_free(&reading);
    }
    ctf_generated_free(&trace);
}

/* clang-format off */
static void variable_length_integers_have_64_bits(void **state) {
    (void)state;
#define SIGNED ONLY(M(a, "{'type':'variable-length-signed-integer'}"))
#define NINE "\x80\x80\x80\x80\x80\x80\x80\x80\x80"
    EXPECT(SIGNED, "\x3f\x40\x80\x00", "", "e 0 3f\ne 0 ffffffffffffffc0\ne 0 0\n");
    EXPECT(SIGNED, NINE "\x7f", "", "e 0 8000000000000000\n");
    EXPECT(SIGNED, NINE "\x01", "ctf-wide-number", "");
    EXPECT(SIGNED, NINE "\x80\x00", "ctf-wide-number", "");
    EXPECT(SIGNED, NINE, "ctf-truncated", "");
}

static void the_bit_order_reverses_numbers_of_any_width(void **state) {
    (void)state;
    EXPECT(ONLY(M(a, FIXED("bit-array", 3, "little", ",'bit-order':'last-to-first'")) ","
                M(b, FIXED("bit-array", 5, "little", ",'bit-order':'first-to-last'"))),
           "\x19", "", "e 0 4 3\n");
    EXPECT(ONLY(M(a, FIXED("bit-array", 72, "little", ",'bit-order':'last-to-first'"))),
           "\x01\0\0\0\0\0\0\0\xc0", "ctf-wide-number", "e 0 800000000000000003\n");
    EXPECT(ONLY(M(a, FIXED("bit-array", 72, "big", ",'bit-order':'first-to-last'"))),
           "\x01\0\0\0\0\0\0\0\xc0", "ctf-wide-number", "e 0 030000000000000080\n");
}

static void a_field_can_have_several_roles(void **state) {
    (void)state;
    EXPECT(PREAMBLE STREAM(",'packet-context-field-class':" STRUCTURE(
               M(n, ROLES("'packet-content-length','packet-total-length'")))) EVENT(0, M(a, U8)),
           "\x10\x01\x18\x02\x03", "", "e 0 1\ne 0 2\ne 0 3\n");
    EXPECT(PREAMBLE CLOCK STREAM(TIMED HEADER(
               M(t, ROLES("'default-clock-timestamp','event-record-class-id'"))))
           EVENT(1, "") EVENT(2, M(a, U8)),
           "\x01\x02\x07", "", "e 1\ne 2 7\n");
}

static void a_packet_that_ends_with_its_content_is_whole_bytes(void **state) {
    (void)state;
    EXPECT(PREAMBLE STREAM(",'packet-context-field-class':" STRUCTURE(
               M(n, ROLES("'packet-content-length'"))))
           EVENT(0, M(a, FIXED("bit-array", 4, "little", ""))),
           "\x10\x21\x0c\x03", "12 bits are not whole bytes", "e 0 1\ne 0 2\n");
}

static void a_variable_timestamp_replaces_seven_bits_for_each_byte(void **state) {
    (void)state;
    EXPECT(PREAMBLE CLOCK STREAM(TIMED HEADER(M(t, ROLES("'default-clock-timestamp'"))))
           EVENT(0, ""),
           "\x7f\x01\x81\x00", "", "e 127\ne 129\ne 16385\n");
}

static void a_location_follows_the_fields_that_are_decoded(void **state) {
    (void)state;
    /* Into whichever option was taken, and into the element that is being read. */
    EXPECT(ONLY(M(t, U8) "," M(v, VARIANT(OPTION("[0,0]", U8) "," OPTION("[1,1]", ROLES("")))) ","
                M(b, BLOB("'path':['v']"))),
           "\0\1\xaa\1\2\xbb\xcc", "", "e 0 0 1 xaa\ne 0 1 2 xbbcc\n");
    EXPECT(ONLY(M(a, ARRAY(STRUCTURE(M(n, U8) "," M(b, BLOB(
               "'origin':'event-record-payload','path':['a','n']")))))),
           "\1\xaa\0", "", "e 0 1 xaa 0 x\n");
    /* A path from within an option and one from outside lead to one field. */
    EXPECT(ONLY(M(t, U8) "," M(v, VARIANT(
               OPTION("[0,0]", STRUCTURE(M(n, U8) "," M(b, BLOB("'path':['n']")))) ","
               OPTION("[1,1]", STRUCTURE(M(n, U8))))) "," M(b, BLOB("'path':['v','n']"))),
           "\0\1\xaa\xbb\1\0", "", "e 0 0 1 xaa xbb\ne 0 1 0 x\n");
    /* Each use of an alias has its own target, and a null skips arrays. */
    EXPECT(PREAMBLE ALIAS("s", STRUCTURE(M(b, BLOB("'path':[null,'x',null,'n']")))) STREAM("")
           EVENT(0, M(n, U8) "," M(i, STRUCTURE(M(n, U8) "," M(s, "'s'"))) "," M(a, ARRAY("'s'"))),
           "\1\0\xaa\xbb", "", "e 0 1 0 x xaa xbb\n");
}

static void a_location_that_leads_nowhere_says_why(void **state) {
    (void)state;
#define FROM(location) ONLY(M(n, U8) "," M(i, I8) "," M(b, BLOB(location)))
    EXPECT(FROM("'path':[null,'n']"), "", "climbs out of its scope", "");
    EXPECT(FROM("'path':['m']"), "", "there is no member \"m\"", "");
    EXPECT(FROM("'path':['n','m']"), "", "there is no structure to hold \"m\"", "");
    EXPECT(FROM("'path':['b']"), "", "does not come before", "");
    EXPECT(FROM("'path':['i']"), "", "is not an unsigned integer", "");
    EXPECT(FROM("'origin':'packet-context','path':['n']"), "", "there is no \"packet-context\"", "");
    EXPECT(PREAMBLE STREAM(HEADER(M(b, BLOB("'origin':'event-record-payload','path':['n']")))),
           "", "is in a later scope", "");
    EXPECT(ONLY(M(t, U8) "," M(v, VARIANT(OPTION("[0,0]", U8) "," OPTION("[1,1]", I8))) ","
                M(b, BLOB("'path':['v']"))),
           "", "has another type", "");
}

static void ranges_hold_the_values_that_the_selector_can_have(void **state) {
    (void)state;
#define BY(class) ONLY(M(t, class) "," M(v, VARIANT(OPTION("[-5,0]", U8) "," \
                  OPTION("[1,18446744073709551615]", STRUCTURE("")))))
    EXPECT(BY(I8), "\xfb\7\x7f", "", "e 0 fffffffffffffffb 7\ne 0 7f\n");
    EXPECT(BY(I8), "\xfa\7", "no option for the tag -6", "");
    EXPECT(BY(U8), "\0\7\xfb", "", "e 0 0 7\ne 0 fb\n");
}

static void a_finding_gives_the_path_of_its_property(void **state) {
    (void)state;
    EXPECT(ONLY(M(a, U8) "," M(b, ARRAY(FIXED("boolean", 0, "big", "")))), "",
           "\"length\" must be a positive integer, not 0 (at payload-field-class.member-classes[1]"
           ".field-class.element-field-class.length)\n", "");
    EXPECT(PREAMBLE ALIAS("b", BLOB("'path':['n']")) "\n" STREAM("") EVENT(0, M(b, "'b'")), "",
           "(at field-class.length-field-location, as the fragment in line 4 uses it)\n", "");
}

static void a_fault_costs_only_the_classes_that_it_puts_in_doubt(void **state) {
    (void)state;
    EXPECT(PREAMBLE ALIAS("bad", "{}") WITH_IDS EVENT(0, M(a, "'bad'")) EVENT(1, M(a, U8)),
           "\1\7", "ctf-missing-attribute", "e 0 7\n");
    /* The lost fragment may have been the trace class, or the class that the stream holds. */
    EXPECT(PREAMBLE "~{" STREAM("") EVENT(0, M(a, U8)), "\7", "ctf-syntax", "");
    EXPECT(PREAMBLE STREAM("") "~{" EVENT(1, M(a, U8)), "\7", "ctf-syntax", "");
    EXPECT("~{" STREAM("") EVENT(0, M(a, U8)), "\7", "ctf-syntax", "e 0 7\n");
    EXPECT(PREAMBLE "~{~{'type':'trace-class'}" STREAM("") EVENT(0, M(a, U8)), "\7", "ctf-syntax",
           "e 0 7\n");
    /* A second declaration casts doubt only if it differs. */
#define WHOLE PREAMBLE ALIAS("u", U8) "~{'type':'trace-class'}" STREAM("") EVENT(0, M(a, "'u'"))
    EXPECT(WHOLE WHOLE, "\7", "ctf-redefinition", "e 0 7\n");
    EXPECT(WHOLE EVENT(0, M(a, I8)), "\7", "ctf-redefinition", "");
    EXPECT(WHOLE STREAM(",'name':'s'"), "\7", "ctf-redefinition", "");
    EXPECT(WHOLE "~{'type':'trace-class','name':'t'}", "\7", "ctf-redefinition", "");
    EXPECT(PREAMBLE ALIAS("u", U8) ALIAS("u", I8) STREAM("") EVENT(0, M(a, "'u'")), "\7",
           "ctf-redefinition", "");
    /* What a lost fragment may have declared is not missed again. */
    struct ctf_reading reading = read_with(PREAMBLE WITH_IDS "~{" EVENT(0, M(a, "'x'")), "", 0, false);
    assert_int_equal(reading.errors, 1);
    ctf_reading_free(&reading);
}
/* clang-format on */

/* Aliases "0" to `count`, each holding the one before it once or twice, and an event of the last.
 */
static struct ctf_bytes chain(const char *first, int count, bool doubles, const char *before) {
    struct ctf_bytes text = {0};
    ctf_bytes_print(&text, PREAMBLE ALIAS("0", "%s"), first);
    for (int i = 1; i <= count; i++) {
        ctf_bytes_print(&text, "~{'type':'field-class-alias','name':'%d','field-class':", i);
        if (doubles) {
            ctf_bytes_print(&text, STRUCTURE(M(a, "'%d'") "," M(b, "'%d'")) "}", i - 1, i - 1);
        } else {
            ctf_bytes_print(&text, STRUCTURE(M(a, "'%d'")) "}", i - 1);
        }
    }
    ctf_bytes_print(&text, STREAM("") EVENT(0, "%s" M(a, "'%d'")), before, count);
    return text;
}

static void aliases_are_refused_just_past_the_limits(void **state) {
    (void)state;
    struct ctf_bytes text = chain(U8, CTF_MAX_DEPTH - 2, false, "");
    EXPECT((const char *)text.data, "\7", "", "e 0 7\n");
    free(text.data);
    text = chain(U8, CTF_MAX_DEPTH - 1, false, "");
    expect_refusal((const char *)text.data, "the nesting of types is past the limit of 64");
    free(text.data);
    text = chain(U8, 40, true, "");
    expect_refusal((const char *)text.data, "the number of fields is past the limit");
    free(text.data);
}

static struct ctf_bytes repeated(const char *before, const char *piece, int count,
                                 const char *after) {
    struct ctf_bytes text = {0};
    ctf_bytes_print(&text, "%s", before);
    for (int i = 0; i < count; i++) {
        ctf_bytes_add(&text, piece, strlen(piece));
    }
    ctf_bytes_print(&text, "%s", after);
    return text;
}

static void large_fragments_are_refused_or_get_few_findings(void **state) {
    (void)state;
    struct ctf_bytes text = repeated(PREAMBLE "~", "[", 100000, "");
    expect_refusal((const char *)text.data, "line 2: the JSON is past the limit of 256 levels");
    free(text.data);
    text = repeated(PREAMBLE "~{'type':'event-record-class','name':'", "a", 1025, "'}");
    expect_refusal((const char *)text.data, "the length of a name is past the limit of 1024");
    free(text.data);
    text = repeated(PREAMBLE STREAM("") "~{'type':'event-record-class','payload-field-class':"
                                        "{'type':'structure','member-classes':[",
                    "0,", 20000, "0]}}");
    struct ctf_reading reading = read_with((const char *)text.data, "", 0, false);
    assert_int_equal(reading.errors, CTF_MAX_FRAGMENT_FINDINGS);
    ctf_reading_free(&reading);
    free(text.data);
}

static void ranges_that_an_alias_multiplies_are_paid_for(void **state) {
    (void)state;
    struct ctf_bytes text = repeated(
        PREAMBLE "~{'type':'field-class-alias','name':'x','field-class':{'type':'optional',"
                 "'selector-field-location':{'origin':'event-record-payload','path':['t']},"
                 "'field-class':" U8 ",'selector-field-ranges':[",
        "[0,0],", 5000, "[0,0]]}}");
    struct ctf_bytes uses = chain("'x'", 13, true, M(t, U8) ",");
    ctf_bytes_add(&text, uses.data + strlen(PREAMBLE), uses.length - strlen(PREAMBLE));
    expect_refusal((const char *)text.data, "steps to lengths and selectors");
    free(uses.data);
    free(text.data);
}

static void a_declared_extension_is_named_and_refused(void **state) {
    (void)state;
    expect_refusal("~{'type':'preamble','version':2,'extensions':{'a':{},'b':{'zip':null}}}",
                   "needs the extension \"zip\" of \"b\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_traces_decode_to_what_was_written),
        cmocka_unit_test(too_little_memory_is_a_refusal_at_every_point),
        cmocka_unit_test(variable_length_integers_have_64_bits),
        cmocka_unit_test(the_bit_order_reverses_numbers_of_any_width),
        cmocka_unit_test(a_field_can_have_several_roles),
        cmocka_unit_test(a_packet_that_ends_with_its_content_is_whole_bytes),
        cmocka_unit_test(a_variable_timestamp_replaces_seven_bits_for_each_byte),
        cmocka_unit_test(a_location_follows_the_fields_that_are_decoded),
        cmocka_unit_test(a_location_that_leads_nowhere_says_why),
        cmocka_unit_test(ranges_hold_the_values_that_the_selector_can_have),
        cmocka_unit_test(a_finding_gives_the_path_of_its_property),
        cmocka_unit_test(a_fault_costs_only_the_classes_that_it_puts_in_doubt),
        cmocka_unit_test(aliases_are_refused_just_past_the_limits),
        cmocka_unit_test(large_fragments_are_refused_or_get_few_findings),
        cmocka_unit_test(ranges_that_an_alias_multiplies_are_paid_for),
        cmocka_unit_test(a_declared_extension_is_named_and_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
