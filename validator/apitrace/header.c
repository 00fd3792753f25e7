/* The versions and the properties. */
#include <inttypes.h>
#include <string.h>

#include "apitrace/state.h"

static void report_version(struct apitrace_reader *reader, uint64_t offset, const char *kind,
                           uint64_t version) {
    fxl_apitrace_report(reader, APITRACE_VERSION, offset,
                        "the %s is %" PRIu64 ", and the newest known is %d", kind, version,
                        APITRACE_NEWEST_VERSION);
}

static void check_repetition(struct apitrace_reader *reader, struct apitrace_text name,
                             uint64_t offset) {
    bool repeated = false;
    for (size_t i = 0; i < reader->header.property_count && !repeated; i++) {
        struct apitrace_text other = reader->header.properties[i].name;
        repeated = other.length == name.length && memcmp(other.bytes, name.bytes, name.length) == 0;
    }
    struct fxl_draft *draft =
        repeated ? fxl_apitrace_begin(reader, APITRACE_REPEATED_PROPERTY, offset) : NULL;
    if (draft) {
        fxl_text_add(&draft->message, "the property ");
        fxl_text_quote(&draft->message, name.bytes, name.length);
        fxl_text_add(&draft->message, " is given again");
        fxl_report_send(&reader->reporter);
    }
}

static bool read_property(struct apitrace_reader *reader, struct apitrace_text name) {
    struct apitrace_header *header = &reader->header;
    if (header->property_count == APITRACE_MOST_PROPERTIES) {
        return fxl_apitrace_past_limit(reader, "properties", APITRACE_MOST_PROPERTIES);
    }
    if (!fxl_apitrace_keep_text(reader, &name)) {
        return false;
    }
    struct apitrace_text value = {0};
    if (!fxl_apitrace_string(reader, &value) || !fxl_apitrace_keep_text(reader, &value)) {
        fxl_apitrace_free_text(reader, name);
        return false;
    }
    header->properties[header->property_count++] = (struct apitrace_property){name, value};
    return true;
}

static bool read_properties(struct apitrace_reader *reader) {
    for (;;) {
        uint64_t offset = apitrace_offset(reader);
        struct apitrace_text name = {0};
        if (!fxl_apitrace_string(reader, &name)) {
            return false;
        }
        if (name.length == 0) {
            return true;
        }
        fxl_apitrace_check_name(reader, name, offset, true);
        check_repetition(reader, name, offset);
        if (!read_property(reader, name)) {
            return false;
        }
    }
}

bool fxl_apitrace_header(struct apitrace_reader *reader) {
    uint64_t start = apitrace_offset(reader);
    reader->place = IN_HEADER;
    reader->event_offset = start;
    if (reader->setup->bare && start == 0) {
        fxl_apitrace_report(reader, APITRACE_NO_CONTAINER, 0,
                            "the stream is not compressed, so apitrace cannot open it");
    }
    uint64_t *version = &reader->header.version;
    if (!apitrace_varint(reader, version)) {
        return false;
    }
    if (*version > APITRACE_NEWEST_VERSION) {
        report_version(reader, start, "version", *version);
        return false;
    }
    if (*version < FIRST_VERSION_WITH_PROPERTIES) {
        return true;
    }
    uint64_t offset = apitrace_offset(reader);
    uint64_t semantic_version = 0;
    if (!apitrace_varint(reader, &semantic_version)) {
        return false;
    }
    if (semantic_version > *version) {
        report_version(reader, offset, "semantic version", semantic_version);
    }
    return read_properties(reader);
}

void fxl_apitrace_free_header(struct apitrace_reader *reader) {
    for (size_t i = 0; i < reader->header.property_count; i++) {
        fxl_apitrace_free_text(reader, reader->header.properties[i].name);
        fxl_apitrace_free_text(reader, reader->header.properties[i].value);
    }
    reader->header.property_count = 0;
}
