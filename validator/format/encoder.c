/* Each kind's row expands to one call for each part, and the compiler reduces each call to the
 * case for that part's type. A loop over the table would make every record slower. */
#include "format/encoder.h"

#include "format/layout.h"
#include "format/pass.h"

#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define REDUCED static inline __attribute__((always_inline))
#else
#define REDUCED static inline
#endif

void fxl_drain(struct pass *pass, const void *bytes, size_t length) {
    const struct fxl_sink *sink = pass->sink;
    pass->failed = pass->failed ||
                   (pass->staged && !sink->put(sink->context, pass->stage, pass->staged)) ||
                   (length && !sink->put(sink->context, bytes, length));
    pass->staged = 0;
}

static uint64_t blob_length(struct pass *pass, const struct fxt_record *record) {
    uint64_t given = record->as.blob.payload.length;
    uint64_t length = record->as.blob.length ? record->as.blob.length : given;
    require(pass, FXL_MISFIT_CONTRADICTION, "payload bytes given", given, length);
    return length;
}

/* The part's field, in its place. */
REDUCED uint64_t part_field(struct pass *pass, const struct fxt_record *record,
                            struct fxl_part part) {
    const void *member = fxl_member(record, &part);
    switch (part.type) {
    case FXL_PART_NUMBER:
        return field(pass, part.field, part.label, fxl_get_number(member, part.size));
    case FXL_PART_THREAD:
    case FXL_PART_PROCESS:
        return fxt_field_put(part.field, ((const struct fxt_thread *)member)->ref);
    case FXL_PART_CATEGORY:
    case FXL_PART_NAME:
        return string_ref(pass, part.field, member);
    case FXL_PART_TEXT:
        return size_field(pass, part.field, part.label, record->name.length);
    case FXL_PART_PAYLOAD:
        require(pass, FXL_MISFIT_CONTRADICTION, "stated payload length", blob_length(pass, record),
                record->as.blob.payload.length);
        return size_field(pass, part.field, part.label, record->as.blob.payload.length);
    case FXL_PART_BYTES:
        return size_field(pass, part.field, part.label, ((const struct fxt_bytes *)member)->length);
    case FXL_PART_FRAMES:
        return size_field(pass, part.field, part.label, record->as.backtrace.frame_count);
    case FXL_PART_ARGUMENTS:
        return size_field(pass, part.field, part.label, record->argument_count);
    default:
        return 0;
    }
}

REDUCED void put_header(struct pass *pass, enum fxt_kind kind, uint64_t type, uint64_t fields) {
    uint64_t header = type | fxt_field_put(fxl_size_field(type), pass->size);
    if (kind == FXT_KIND_MAGIC) {
        put_word(pass, header | (FXT_MAGIC & fxl_field_mask(FXT_F_MAGIC_NUMBER)));
    } else if (fxt_field_get(type, FXT_F_RECORD_TYPE) == FXT_RECORD_LARGE) {
        put_word(pass, header);
        put_word(pass, fields);
    } else {
        put_word(pass, header | fields);
    }
}

static void put_thread(struct pass *pass, const struct fxt_thread *thread, bool with_tid) {
    put_word(pass, thread->pid);
    if (with_tid) {
        put_word(pass, thread->tid);
    }
}

static void put_large_payload(struct pass *pass, const struct fxt_record *record) {
    uint64_t length = blob_length(pass, record);
    put_word(pass, length);
    pass->words += fxt_words_for(length);
    put_bytes(pass, record->as.blob.payload.data, record->as.blob.payload.length);
    if (length == record->as.blob.payload.length) {
        put_padding(pass, length);
    }
}

/* The words that the part adds after the header. */
REDUCED void put_part(struct pass *pass, const struct fxt_record *record, struct fxl_part part) {
    const void *member = fxl_member(record, &part);
    switch (part.type) {
    case FXL_PART_WORD:
    case FXL_PART_TIMESTAMP:
        put_word(pass, *(const uint64_t *)member);
        break;
    case FXL_PART_THREAD:
    case FXL_PART_PROCESS:
        if (((const struct fxt_thread *)member)->ref == 0) {
            put_thread(pass, member,
                       part.type == FXL_PART_THREAD || record->as.userspace_object.inline_tid);
        }
        break;
    case FXL_PART_CATEGORY:
    case FXL_PART_NAME:
        put_string(pass, member);
        break;
    case FXL_PART_TEXT:
        put_byte_run(pass, record->name.text, record->name.length);
        break;
    case FXL_PART_BYTES:
    case FXL_PART_PAYLOAD: {
        const struct fxt_bytes *bytes = member;
        put_byte_run(pass, bytes->data, bytes->length);
        break;
    }
    case FXL_PART_LARGE_PAYLOAD:
        put_large_payload(pass, record);
        break;
    case FXL_PART_FRAMES:
        for (size_t i = 0; i < record->as.backtrace.frame_count && !pass->failed; i++) {
            put_word(pass, record->as.backtrace.frames[i]);
        }
        break;
    case FXL_PART_ARGUMENTS:
        fxl_put_arguments(pass, record);
        break;
    case FXL_PART_EVENT_DATA:
        if (fxt_event_has_data_word(record->as.event.type)) {
            bool complete = record->as.event.type == FXT_EVENT_DURATION_COMPLETE;
            put_word(pass, complete ? record->as.event.end : record->as.event.id);
        }
        break;
    default:
        break;
    }
}

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses) */

/* For each kind, put_header_of_KIND and put_KIND. */
#define IS(field, value) | fxt_field_put(FXT_F_##field, value)
#define PART(...) fields |= part_field(pass, record, (struct fxl_part)FXL_PART(__VA_ARGS__));
#define KIND(kind, name, header, groups, type, parts, arguments) \
    REDUCED void put_header_of_##kind(struct pass *pass, const struct fxt_record *record) { \
        uint64_t fields = 0; \
        (void)record; \
        parts \
        put_header(pass, FXT_KIND_##kind, 0 type, fields); \
    }
#include "format/kinds.def"
#undef PART

#define PART(...) put_part(pass, record, (struct fxl_part)FXL_PART(__VA_ARGS__));
#define KIND(kind, name, header, groups, type, parts, arguments) \
    static void put_##kind(struct pass *pass, const struct fxt_record *record) { \
        put_header_of_##kind(pass, record); \
        parts \
    }
#include "format/kinds.def"

/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

static void put_content(struct pass *pass, const struct fxt_record *record) {
    static void (*const put[FXL_KIND_COUNT])(struct pass *, const struct fxt_record *) = {
#define KIND(kind, ...) [FXT_KIND_##kind] = put_##kind,
#include "format/kinds.def"
    };
    if (record->kind == FXT_KIND_UNKNOWN) {
        put_word(pass, record->as.unknown.header);
    } else if ((unsigned)record->kind < FXL_KIND_COUNT) {
        put[record->kind](pass, record);
    } else {
        require(pass, FXL_MISFIT_CONTRADICTION, "kind", (unsigned)record->kind, FXL_LAST_KIND);
    }
}

static bool is_large_blob(const struct fxt_record *record) {
    return record->kind == FXT_KIND_LARGE_BLOB || record->kind == FXT_KIND_BARE_LARGE_BLOB;
}

uint64_t fxl_blob_rest(const struct fxt_record *record) {
    return is_large_blob(record) && record->as.blob.length > record->as.blob.payload.length
               ? record->as.blob.length - record->as.blob.payload.length
               : 0;
}

uint64_t fxl_measure(const struct fxt_record *record, struct fxl_misfit *misfit) {
    struct pass pass = {.misfit = misfit, .argument = -1};
    put_content(&pass, record);
    put_extra(&pass, record->extra);
    if (record->kind != FXT_KIND_UNKNOWN) {
        enum fxt_field size = is_large_blob(record) ? FXT_F_LARGE_SIZE : FXT_F_RECORD_SIZE;
        require(&pass, FXL_MISFIT_SIZE, "record size in words", pass.words, fxt_field_max(size));
    }
    return pass.failed ? 0 : pass.words;
}

bool fxl_encode_measured(const struct fxt_record *record, uint64_t words,
                         const struct fxl_sink *sink) {
    struct fxl_misfit none;
    uint8_t stage[STAGE_BYTES];
    struct pass pass = {
        .sink = sink, .misfit = &none, .size = words, .argument = -1, .stage = stage};
    put_content(&pass, record);
    if (fxl_blob_rest(record) == 0) {
        put_extra(&pass, record->extra);
    }
    fxl_drain(&pass, NULL, 0);
    return !pass.failed;
}

enum fxl_encoding fxl_encode(const struct fxt_record *record, const struct fxl_sink *sink,
                             struct fxl_misfit *misfit) {
    uint64_t words = fxl_measure(record, misfit);
    if (words == 0) {
        return FXL_MISFIT;
    }
    return fxl_encode_measured(record, words, sink) ? FXL_ENCODED : FXL_SINK_FAILED;
}

bool fxl_finish_blob(const struct fxt_record *record, const struct fxl_sink *sink) {
    struct pass pass = {.sink = sink};
    put_padding(&pass, record->as.blob.length);
    put_bytes(&pass, record->extra.data, record->extra.length);
    return !pass.failed;
}
