#include "ctf/metadata.h"

#include "core/array.h"
#include "core/bytes.h"
#include "core/words.h"
#include "ctf/ctf2/ctf2.h"
#include "ctf/producers.h"
#include "ctf/tsdl/tsdl.h"

#define METADATA_MAGIC UINT32_C(0x75d11d57)

/* The header of a metadata packet (section 7.1), which CTF2-PMETA-1.0 lengthens. */
enum {
    UUID_AT = 4,
    CONTENT_BITS_AT = 24,
    PACKET_BITS_AT = 28,
    COMPRESSION_AT = 32,
    ENCRYPTION_AT = 33,
    MAJOR_AT = 35,
    MINOR_AT = 36,
    HEADER_BYTES = 37,
    HEADER_BITS_AT = 40,
    CTF2_HEADER_BYTES = 44
};

struct unwrapper {
    struct ctf_report *report;
    const uint8_t *bytes;
    size_t length;
    bool is_ctf2;
    size_t header_bytes;
    char *text;
    struct ctf_text_piece *pieces;
    struct ctf_text source;
};

static uint32_t load32(const uint8_t *bytes, bool big_endian) {
    return (uint32_t)fxl_load_bytes(bytes, 4, big_endian);
}

static bool starts_with_magic(const uint8_t *bytes, size_t length, uint32_t magic) {
    return length >= 4 && (load32(bytes, false) == magic || load32(bytes, true) == magic);
}

static bool has_signature(const uint8_t *bytes, size_t length) {
    static const char signature[] = "/* CTF 1.8";
    size_t after = strlen(signature);
    return fxl_starts_with(bytes, length, signature) &&
           (length == after || bytes[after] < '0' || bytes[after] > '9');
}

/* The proposal has neither `typealias` nor `:=`, and no 1.8 trace has these instead. */
static bool is_proposal(const uint8_t *bytes, size_t length) {
    static const char *const marks[] = {"word_size", "enum <", "enum<", "typedef integer",
                                        "fields = struct"};
    if (ctf_is_packet(bytes, length)) {
        return true;
    }
    if (has_signature(bytes, length) || fxl_contains(bytes, length, ":=")) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (fxl_contains(bytes, length, marks[i])) {
            return true;
        }
    }
    return false;
}

/* Text that does not start with a separator is meant as CTF 2 if it has a preamble. */
static bool is_ctf2(const uint8_t *bytes, size_t length) {
    if (length == 0 || has_signature(bytes, length) ||
        starts_with_magic(bytes, length, METADATA_MAGIC)) {
        return false;
    }
    return bytes[0] == CTF2_SEPARATOR ||
           ((bytes[0] == '{' || bytes[0] == '[' || memchr(bytes, CTF2_SEPARATOR, length)) &&
            fxl_contains(bytes, length, "\"preamble\""));
}

bool ctf_is_packet(const uint8_t *bytes, size_t length) {
    return starts_with_magic(bytes, length, CTF_PACKET_MAGIC);
}

/* With its byte order mark, as some shells write it. TSDL starts with a comment, and CTF 2 with
 * a separator. */
static bool is_utf16(const uint8_t *bytes, size_t length) {
    if (length < 4 || (memcmp(bytes, "\xff\xfe", 2) != 0 && memcmp(bytes, "\xfe\xff", 2) != 0)) {
        return false;
    }
    uint64_t first = fxl_load_bytes(bytes + 2, 2, bytes[0] == 0xfe);
    return first == '/' || first == CTF2_SEPARATOR;
}

bool ctf_is_metadata(const uint8_t *bytes, size_t length) {
    return length == 0 || is_ctf2(bytes, length) || is_utf16(bytes, length) ||
           starts_with_magic(bytes, length, METADATA_MAGIC) ||
           fxl_contains(bytes, length, "/* CTF") || fxl_contains(bytes, length, "typealias") ||
           fxl_contains(bytes, length, "trace {") || is_proposal(bytes, length);
}

static bool is_blank(const uint8_t *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] != 0 && !strchr(" \t\r\n", bytes[i])) {
            return false;
        }
    }
    return true;
}

/* What is wrong with the header at `at`, or NULL. */
static const char *header_fault(const struct unwrapper *self, size_t at, size_t *field) {
    const uint8_t *header = self->bytes + at;
    bool big_endian = self->source.big_endian;
    if (self->length - at < self->header_bytes) {
        return "the file ends inside the header of a metadata packet";
    }
    if (load32(header, big_endian) != METADATA_MAGIC) {
        return "a metadata packet does not start with the magic number 0x75d11d57";
    }
    *field = MAJOR_AT;
    if (self->is_ctf2 && (header[MAJOR_AT] != 2 || header[MINOR_AT] != 0)) {
        return "a metadata packet of CTF 2 does not give version 2.0";
    }
    if (!self->is_ctf2 && (header[MAJOR_AT] != 1 || header[MINOR_AT] != 8)) {
        return "a metadata packet does not give version 1.8; tracers older than that wrote a "
               "header without a version";
    }
    *field = HEADER_BITS_AT;
    if (self->is_ctf2 && load32(header + HEADER_BITS_AT, big_endian) != 8 * CTF2_HEADER_BYTES) {
        return "a metadata packet of CTF 2 does not give its header's size as 352 bits";
    }
    *field = UUID_AT;
    if (memcmp(header + UUID_AT, self->bytes + UUID_AT, CTF_UUID_BYTES) != 0) {
        return "a metadata packet has another UUID than the first";
    }
    *field = CONTENT_BITS_AT;
    uint32_t content = load32(header + CONTENT_BITS_AT, big_endian);
    uint32_t size = load32(header + PACKET_BITS_AT, big_endian);
    if (content % 8 != 0 || size % 8 != 0) {
        return "the sizes of a metadata packet, which count bits, are not whole bytes";
    }
    if (content < 8 * self->header_bytes) {
        return "the content of a metadata packet is smaller than its header";
    }
    return content > size ? "the content of a metadata packet is larger than the packet" : NULL;
}

/* Adds the text of the packet at `at`. Returns the packet's size, or 0 if none can follow. */
static size_t unwrap_packet(struct unwrapper *self, size_t at) {
    struct ctf_text *source = &self->source;
    const uint8_t *header = self->bytes + at;
    size_t left = self->length - at;
    struct ctf_place place = {.file = source->file, .record = at, .offset = at};
    if (is_blank(header, left)) {
        ctf_report(self->report, CTF_RULE_TRAILING_BYTES, place,
                   "zeros or white space follow the last metadata packet");
        return 0;
    }
    size_t field = 0;
    const char *fault = header_fault(self, at, &field);
    if (fault) {
        place.offset += field;
        ctf_report(self->report, CTF_RULE_METADATA_PACKET, place, "%s", fault);
        source->is_cut = true;
        return 0;
    }
    if (header[COMPRESSION_AT] || header[ENCRYPTION_AT]) {
        ctf_fail(self->report, source->file, "compressed or encrypted metadata is not supported");
        return 0;
    }
    size_t content = load32(header + CONTENT_BITS_AT, source->big_endian) / 8;
    size_t size = load32(header + PACKET_BITS_AT, source->big_endian) / 8;
    source->is_cut = content > left;
    size_t taken = (source->is_cut ? left : content) - self->header_bytes;
    self->pieces[source->piece_count++] =
        (struct ctf_text_piece){source->length, at + self->header_bytes};
    memcpy(self->text + source->length, header + self->header_bytes, taken);
    source->length += taken;
    if (size > left) {
        ctf_report(self->report, CTF_RULE_METADATA_PACKET, place,
                   "the file ends after %zu of the %zu bytes of a metadata packet", left, size);
        return 0;
    }
    return size;
}

static bool read_packets(struct ctf_schema *schema, struct unwrapper *self) {
    struct fxl_arena scratch = {.budget = &self->report->budget};
    self->text = fxl_arena_take(&scratch, self->length, 1);
    self->pieces = fxl_arena_take(&scratch, self->length / HEADER_BYTES + 1, sizeof *self->pieces);
    self->source.text = self->text;
    self->source.pieces = self->pieces;
    self->source.uuid = self->bytes + UUID_AT;
    self->source.big_endian = load32(self->bytes, true) == METADATA_MAGIC;
    self->is_ctf2 =
        (self->length > MINOR_AT && self->bytes[MAJOR_AT] == 2 && self->bytes[MINOR_AT] == 0) ||
        (self->length > CTF2_HEADER_BYTES && self->bytes[CTF2_HEADER_BYTES] == CTF2_SEPARATOR);
    self->header_bytes = self->is_ctf2 ? CTF2_HEADER_BYTES : HEADER_BYTES;
    bool usable = false;
    if (self->text && self->pieces) {
        for (size_t at = 0, size = 1; size > 0 && at < self->length; at += size) {
            size = unwrap_packet(self, at);
        }
        usable = self->source.piece_count > 0 && !ctf_given_up(self->report) &&
                 (self->is_ctf2 ? ctf2_parse : tsdl_parse)(schema, &self->source, self->report);
    } else {
        ctf_fail_memory(self->report, self->source.file);
    }
    fxl_arena_free(&scratch);
    return usable;
}

static bool read_text(struct ctf_schema *schema, const char *file, const uint8_t *bytes,
                      size_t length, struct ctf_report *report) {
    struct ctf_place start = {.file = file, .line = 1, .column = 1};
    if (fxl_is_zeros(bytes, length)) {
        ctf_report(report, CTF_RULE_METADATA_SIGNATURE, start, "the metadata %s",
                   length == 0 ? "is empty" : "holds only zeros");
        return false;
    }
    struct ctf_text source = {.file = file, .text = (const char *)bytes, .length = length};
    bool usable = tsdl_parse(schema, &source, report);
    if (has_signature(bytes, length) || ctf_given_up(report)) {
        return usable;
    }
    if (ctf_mark_length(bytes, length) > 0) {
        ctf_report(report, CTF_RULE_METADATA_SIGNATURE, start, CTF_STARTS_WITH_MARK);
    } else if (ctf_quirks_of(schema).lacks_signature) {
        ctf_report(report, CTF_RULE_PRODUCER_FAULT, start,
                   "the metadata does not start with \"/* CTF 1.8\", which early releases of "
                   "LTTng 2.14 left out of kernel traces");
    } else {
        ctf_report(report, CTF_RULE_METADATA_SIGNATURE, start,
                   "the metadata does not start with \"/* CTF 1.8\"");
    }
    return usable;
}

/* Letters outside ASCII become question marks. */
static bool read_utf16(struct ctf_schema *schema, const char *file, const uint8_t *bytes,
                       size_t length, struct ctf_report *report) {
    ctf_report(report, CTF_RULE_METADATA_SIGNATURE,
               (struct ctf_place){.file = file, .line = 1, .column = 1},
               "the metadata is in UTF-16, with a byte order mark; save it as UTF-8 without one");
    size_t count = length / 2 - 1;
    char *text = fxl_allocate(&report->budget, count);
    if (!text) {
        return ctf_fail_memory(report, file);
    }
    for (size_t i = 0; i < count; i++) {
        uint64_t unit = fxl_load_bytes(bytes + 2 + 2 * i, 2, bytes[0] == 0xfe);
        text[i] = (char)(unit < 0x80 ? unit : '?');
    }
    struct ctf_text source = {.file = file, .text = text, .length = count};
    bool usable = (text[0] == CTF2_SEPARATOR ? ctf2_parse : tsdl_parse)(schema, &source, report);
    fxl_release(&report->budget, text, count);
    return usable;
}

bool ctf_read_metadata(struct ctf_schema *schema, const char *file, const uint8_t *bytes,
                       size_t length, struct ctf_report *report) {
    if (is_utf16(bytes, length)) {
        return read_utf16(schema, file, bytes, length, report);
    }
    if (is_ctf2(bytes, length)) {
        struct ctf_text source = {.file = file, .text = (const char *)bytes, .length = length};
        return ctf2_parse(schema, &source, report);
    }
    if (starts_with_magic(bytes, length, METADATA_MAGIC)) {
        struct unwrapper unwrapper = {
            .report = report, .bytes = bytes, .length = length, .source.file = file};
        return read_packets(schema, &unwrapper);
    }
    if (is_proposal(bytes, length)) {
        return ctf_fail(report, file,
                        "this is the syntax of the CTF proposal of 2011, which no tracer wrote; "
                        "only CTF 1.8 and 2 are supported");
    }
    return read_text(schema, file, bytes, length, report);
}
