/* Signatures: each follows the first use of its id. No count is trusted before its entries come. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "apitrace/state.h"
#include "core/numbers.h"

enum {
    FIRST_LARGE_ID = 1 << 24
};

struct definition {
    struct apitrace_reader *reader;
    struct apitrace_signature *signature;
    enum apitrace_space space;
    bool has_bad_name;
};

static bool read_name(struct definition *definition, struct apitrace_text *name, bool required) {
    struct apitrace_reader *reader = definition->reader;
    uint64_t offset = apitrace_offset(reader);
    if (!fxl_apitrace_string(reader, name)) {
        return false;
    }
    definition->has_bad_name =
        definition->has_bad_name || !fxl_apitrace_check_name(reader, *name, offset, required);
    return true;
}

/* The entry's name is in `scratch`. */
static bool add_entry(struct definition *definition, struct apitrace_entry entry) {
    struct apitrace_reader *reader = definition->reader;
    struct apitrace_signature *signature = definition->signature;
    if (definition->space == SPACE_BITMASK && signature->count == APITRACE_MOST_FLAGS) {
        return fxl_apitrace_past_limit(reader, "flags in a bitmask", APITRACE_MOST_FLAGS);
    }
    if (signature->count == APITRACE_MOST_ENTRIES) {
        return fxl_apitrace_past_limit(reader, "entries in a signature", APITRACE_MOST_ENTRIES);
    }
    struct apitrace_entry *entries =
        fxl_grow(&reader->budget, signature->entries, &signature->capacity, signature->count + 1,
                 sizeof entry);
    if (!entries) {
        return fxl_apitrace_no_memory(reader);
    }
    signature->entries = entries;
    if (!reader->setup->on_call) {
        entry.name = (struct apitrace_text){0};
    } else if (!fxl_apitrace_keep_text(reader, &entry.name)) {
        return false;
    }
    entries[signature->count++] = entry;
    return true;
}

static bool read_flag(struct apitrace_reader *reader, struct apitrace_entry *flag) {
    uint64_t offset = apitrace_offset(reader);
    if (!apitrace_varint(reader, &flag->value)) {
        return false;
    }
    struct fxl_draft *draft = flag->value == 0 && flag->position > 0
                                  ? fxl_apitrace_begin(reader, APITRACE_ZERO_FLAG, offset)
                                  : NULL;
    if (draft) {
        fxl_text_add(&draft->message, "the flag ");
        fxl_text_quote(&draft->message, flag->name.bytes, flag->name.length);
        fxl_text_add(&draft->message, " is 0, but is not the first of its bitmask");
        fxl_report_send(&reader->reporter);
    }
    return true;
}

static bool read_entry(struct definition *definition) {
    struct apitrace_reader *reader = definition->reader;
    struct apitrace_entry entry = {.position = (uint32_t)definition->signature->count};
    return read_name(definition, &entry.name, false) &&
           (definition->space != SPACE_ENUM || fxl_apitrace_integer(reader, &entry.value)) &&
           (definition->space != SPACE_BITMASK || read_flag(reader, &entry)) &&
           add_entry(definition, entry);
}

static bool read_entries(struct definition *definition) {
    struct apitrace_reader *reader = definition->reader;
    uint64_t offset = apitrace_offset(reader);
    uint64_t count = 0;
    bool good = apitrace_varint(reader, &count) &&
                apitrace_fits(reader, count, offset, "a signature's count");
    for (uint64_t i = 0; good && i < count; i++) {
        good = read_entry(definition);
    }
    return good;
}

static bool read_title(struct definition *definition) {
    struct apitrace_text name = {0};
    if (!read_name(definition, &name, definition->space == SPACE_FUNCTION) ||
        !fxl_apitrace_keep_text(definition->reader, &name)) {
        return false;
    }
    definition->signature->name = name;
    if (definition->space == SPACE_FUNCTION) {
        definition->reader->call.function = definition->signature;
    }
    return true;
}

/* A repeated detail replaces the earlier one. */
static void drop_detail(struct definition *definition, uint8_t tag) {
    struct apitrace_signature *frame = definition->signature;
    for (size_t i = 0; i < frame->count; i++) {
        if (frame->entries[i].position == tag) {
            fxl_apitrace_free_text(definition->reader, frame->entries[i].name);
            frame->entries[i] = frame->entries[--frame->count];
        }
    }
}

static bool read_frame(struct definition *definition) {
    struct apitrace_reader *reader = definition->reader;
    uint8_t tag = 0;
    while (apitrace_byte(reader, &tag)) {
        if (tag == APITRACE_FRAME_END) {
            return true;
        }
        if (tag > APITRACE_FRAME_OFFSET) {
            return fxl_apitrace_unknown_tag(reader, tag, "a frame detail", "0x00 to 0x05", "");
        }
        struct apitrace_entry entry = {.name.bytes = "", .position = tag};
        drop_detail(definition, tag);
        uint64_t offset = apitrace_offset(reader);
        bool read = tag >= APITRACE_FRAME_LINE ? apitrace_varint(reader, &entry.value)
                                               : fxl_apitrace_string(reader, &entry.name);
        if (read && tag == APITRACE_FRAME_LINE) {
            apitrace_fits(reader, entry.value, offset, "a line number");
        }
        if (!read || !add_entry(definition, entry)) {
            break;
        }
    }
    return false;
}

static int by_value(const void *one, const void *other) {
    const struct apitrace_entry *a = one;
    const struct apitrace_entry *b = other;
    int order = compare_numbers(a->value, b->value);
    return order != 0 ? order : compare_numbers(a->position, b->position);
}

static bool read_enumeration(struct definition *definition) {
    struct apitrace_signature *signature = definition->signature;
    if (definition->reader->header.version < FIRST_VERSION_WITH_WHOLE_ENUMS) {
        return read_entry(definition);
    }
    if (!read_entries(definition)) {
        return false;
    }
    if (signature->count > 1 && definition->reader->setup->on_call) {
        qsort(signature->entries, signature->count, sizeof *signature->entries, by_value);
    }
    return true;
}

const struct apitrace_entry *fxl_apitrace_enumerator(const struct apitrace_signature *enumeration,
                                                     uint64_t value) {
    size_t low = 0;
    for (size_t high = enumeration->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (enumeration->entries[middle].value < value) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    bool found = low < enumeration->count && enumeration->entries[low].value == value;
    return found ? &enumeration->entries[low] : NULL;
}

static void check_id(struct apitrace_reader *reader, uint64_t id, uint64_t offset) {
    if (id >= FIRST_LARGE_ID) {
        fxl_apitrace_report(reader, APITRACE_LARGE_ID, offset,
                            "a signature's id is %" PRIu64 ", for which apitrace takes %" PRIu64
                            " MiB",
                            id, id * sizeof(uint64_t) >> 20);
    }
}

static bool read_definition(struct definition *definition) {
    switch (definition->space) {
    case SPACE_ENUM:
        return read_enumeration(definition);
    case SPACE_BITMASK:
        return read_entries(definition);
    case SPACE_FRAME:
        return read_frame(definition);
    default:
        return read_title(definition) && read_entries(definition);
    }
}

const struct apitrace_signature *fxl_apitrace_signature_slowly(struct apitrace_reader *reader,
                                                               enum apitrace_space space,
                                                               uint64_t id, uint64_t offset) {
    if (!apitrace_fits(reader, id, offset, "a signature's id")) {
        return NULL;
    }
    size_t known = reader->signatures.count;
    struct apitrace_signature *signature = fxl_map_at(&reader->signatures, space, id);
    if (!signature) {
        fxl_apitrace_no_memory(reader);
        return NULL;
    }
    if (reader->signatures.count == known) {
        return signature;
    }
    check_id(reader, id, offset);
    signature->id = id;
    return read_definition(&(struct definition){reader, signature, space, false}) ? signature
                                                                                  : NULL;
}

void fxl_apitrace_free_signatures(struct apitrace_reader *reader) {
    struct apitrace_signature *signature = NULL;
    while ((signature = fxl_map_next(&reader->signatures, signature))) {
        for (size_t i = 0; i < signature->count; i++) {
            fxl_apitrace_free_text(reader, signature->entries[i].name);
        }
        fxl_apitrace_free_text(reader, signature->name);
        fxl_release(&reader->budget, signature->entries,
                    signature->capacity * sizeof *signature->entries);
    }
    fxl_map_free(&reader->signatures);
    memset((void *)reader->recent, 0, sizeof reader->recent);
}
