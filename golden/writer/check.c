/* The rules on a record's values and on its place in the trace. References are in plan.c, and the
 * encoder checks what fits a field. */
#include "core/bytes.h"
#include "core/utf8.h"
#include "core/words.h"
#include "format/layout.h"
#include "writer/state.h"

enum {
    PORTABLE_CPUS = 4096,
    LONG_INITIALIZATION_EXTRA = 2 * FXT_WORD_BYTES
};

static enum fxtwriter_status check_pointer(struct fxtwriter *writer, const void *data,
                                           size_t length) {
    return fxw_refuse_if(writer, length && !data, FXTWRITER_MISUSE, "a length with a null pointer");
}

static enum fxtwriter_status check_length(struct fxtwriter *writer,
                                          const struct fxt_string *string) {
    FXW_TRY(fxw_refuse_if(writer, string->length >= FXT_INLINE_STRING, FXTWRITER_TOO_LARGE,
                          "string length"));
    FXW_TRY(check_pointer(writer, string->text, string->length));
    return fxw_suspect_if(writer, string->length > FXT_MAX_STRING_BYTES,
                          "a string over 32000 bytes");
}

enum fxtwriter_status fxw_check_text(struct fxtwriter *writer, const struct fxt_string *string) {
    size_t length = string->length;
    FXW_TRY(fxw_refuse_if(writer,
                          fxl_utf8_valid_prefix((const uint8_t *)string->text, length) != length,
                          FXTWRITER_INVALID_UTF8, "a string that is not UTF-8"));
    return fxw_suspect_if(writer, length && memchr(string->text, 0, length), "NUL inside a string");
}

bool fxw_is_sound_text(const char *text, size_t length) {
    return fxl_utf8_valid_prefix((const uint8_t *)text, length) == length &&
           !memchr(text, 0, length);
}

enum fxtwriter_status fxw_check_times(struct fxtwriter *writer, uint64_t start, uint64_t end) {
    FXW_TRY(fxw_refuse_if(writer, end < start && !writer->copying, FXTWRITER_NEGATIVE_DURATION,
                          "an end before its start"));
    return fxw_suspect_if(writer, end > writer->hot.max_ticks, "a time past 2^63 ns");
}

/* The argument type that readers demand under this name, or -1. */
static int conventional_type(const struct fxt_record *record, const struct fxt_string *name) {
    for (const struct fxl_convention *convention = fxl_conventions(record); convention->name;
         convention++) {
        if (fxl_text_is(name->text, name->length, convention->name)) {
            return (int)convention->type;
        }
    }
    return -1;
}

static enum fxtwriter_status check_argument(struct fxtwriter *writer,
                                            const struct fxt_record *record,
                                            const struct fxt_argument *argument) {
    FXW_TRY(check_length(writer, &argument->name));
    int wanted = writer->copying ? -1 : conventional_type(record, &argument->name);
    FXW_TRY(fxw_refuse_if(writer, wanted >= 0 && wanted != argument->type, FXTWRITER_WRONG_TYPE,
                          wanted == FXT_ARG_KOID ? "\"process\" and \"waker\" are koids"
                                                 : "a weight is an int32"));
    if (argument->type == FXT_ARG_STRING) {
        FXW_TRY(check_length(writer, &argument->as.string));
    } else if (argument->type == FXT_ARG_BLOB) {
        FXW_TRY(check_pointer(writer, argument->as.blob.data, argument->as.blob.length));
        FXW_TRY(fxw_unportable_if(writer, true, "a blob argument"));
    }
    FXW_TRY(fxw_suspect_if(writer, argument->type > FXT_ARG_BLOB, "an unassigned argument type"));
    FXW_TRY(check_pointer(writer, argument->extra.data, argument->extra.length));
    return fxw_suspect_if(writer, argument->extra.length != 0, "extra words");
}

static enum fxtwriter_status check_bytes(struct fxtwriter *writer,
                                         const struct fxt_record *record) {
    for (const struct fxl_part *part = fxl_kinds[record->kind].parts; part->type; part++) {
        if (1U << part->type & FXL_HAS_BYTES) {
            const struct fxt_bytes *bytes = fxl_member(record, part);
            FXW_TRY(check_pointer(writer, bytes->data, bytes->length));
        }
    }
    return FXTWRITER_OK;
}

static enum fxtwriter_status check_members(struct fxtwriter *writer,
                                           const struct fxt_record *record, unsigned members) {
    if (members & FXL_HAS_CATEGORY_REF) {
        FXW_TRY(check_length(writer, &record->category));
    }
    if (members & (FXL_HAS_NAME_REF | FXL_HAS_NAME_TEXT)) {
        FXW_TRY(check_length(writer, &record->name));
    }
    if (members & FXL_HAS_NAME_TEXT) {
        FXW_TRY(fxw_check_text(writer, &record->name));
    }
    if (members & FXL_HAS_TIMESTAMP) {
        FXW_TRY(fxw_check_times(writer, record->timestamp, record->timestamp));
    }
    if (members & FXL_HAS_BYTES) {
        FXW_TRY(check_bytes(writer, record));
    }
    FXW_TRY(fxw_refuse_if(
        writer, record->argument_count > (members & FXL_HAS_ARGUMENTS ? FXT_MAX_ARGUMENTS : 0),
        FXTWRITER_TOO_MANY_ARGUMENTS, "argument count"));
    FXW_TRY(check_pointer(writer, record->arguments, record->argument_count));
    for (size_t i = 0; i < record->argument_count; i++) {
        FXW_TRY(check_argument(writer, record, &record->arguments[i]));
    }
    return FXTWRITER_OK;
}

static bool extra_is_dialect(const struct fxtwriter *writer, const struct fxt_record *record) {
    struct fxt_bytes extra = record->extra;
    if (record->kind == FXT_KIND_EVENT && record->as.event.type == FXT_EVENT_INSTANT) {
        return extra.length == FXT_WORD_BYTES &&
               fxl_load(extra.data, writer->sink.big_endian) <= FXT_MAX_INSTANT_SCOPE;
    }
    return record->kind == FXT_KIND_PADDING ||
           (record->kind == FXT_KIND_INITIALIZATION && extra.length == LONG_INITIALIZATION_EXTRA);
}

static enum fxtwriter_status check_extra(struct fxtwriter *writer,
                                         const struct fxt_record *record) {
    if (record->extra.length == 0) {
        return FXTWRITER_OK;
    }
    FXW_TRY(check_pointer(writer, record->extra.data, record->extra.length));
    FXW_TRY(fxw_refuse_if(writer, record->kind == FXT_KIND_MAGIC || fxl_blob_rest(record),
                          FXTWRITER_MISUSE, "extra words on the magic or on a blob in pieces"));
    return extra_is_dialect(writer, record) ? fxw_unportable_if(writer, true, "a dialect's words")
                                            : fxw_suspect_if(writer, true, "extra words");
}

static bool is_unassigned(uint64_t header) {
    enum fxl_layout_id layout = fxl_record_layout(header);
    return fxl_layout_kind(layout) == FXT_KIND_UNKNOWN && !(header & fxl_layouts[layout].reserved);
}

static enum fxtwriter_status check_unknown(struct fxtwriter *writer,
                                           const struct fxt_record *record) {
    uint64_t header = record->as.unknown.header;
    uint64_t words = fxl_record_words(header);
    FXW_TRY(fxw_refuse_if(
        writer, !is_unassigned(header) || words != 1 + fxt_words_for(record->extra.length),
        FXTWRITER_MISUSE, "an unknown record with a known type or a wrong size"));
    return fxw_suspect_if(writer, true, "an unassigned record type");
}

static enum fxtwriter_status check_memory(struct fxtwriter *writer, size_t cost) {
    return fxw_refuse_if(writer, cost > writer->tables.left, FXTWRITER_NO_MEMORY,
                         "the writer's memory is used up");
}

static enum fxtwriter_status check_provider(struct fxtwriter *writer,
                                            const struct fxt_record *record) {
    const struct fxw_provider *provider =
        fxw_provider_with(&writer->tables, record->as.provider.id);
    bool declared = provider && provider->declared;
    if (record->kind == FXT_KIND_PROVIDER_INFO) {
        FXW_TRY(fxw_suspect_if(writer, declared, "a provider declared twice"));
        FXW_TRY(fxw_suspect_if(writer, provider && (provider->timed || provider->ticks_per_second),
                               "provider 0 declared after it was used"));
        return check_memory(writer, provider ? 0 : fxw_provider_cost());
    }
    if (record->kind == FXT_KIND_PROVIDER_SECTION) {
        FXW_TRY(fxw_refuse_if(writer, !provider, FXTWRITER_BAD_REFERENCE,
                              "a section of a provider that is not declared"));
        return fxw_unportable_if(writer, !declared, "no provider record");
    }
    FXW_TRY(fxw_suspect_if(writer, !provider, "an event of a provider that is not declared"));
    return fxw_suspect_if(writer, record->as.provider.event != FXT_PROVIDER_BUFFER_FULL,
                          "an unassigned provider event");
}

enum fxtwriter_status fxw_check_rate(struct fxtwriter *writer, uint64_t rate) {
    FXW_TRY(fxw_refuse_if(writer, rate == 0, FXTWRITER_OUT_OF_RANGE, "tick rate 0"));
    return fxw_unportable_if(writer, writer->latest_rate && rate != writer->latest_rate,
                             "a second tick rate");
}

static enum fxtwriter_status check_initialization(struct fxtwriter *writer, uint64_t rate) {
    uint64_t current = writer->provider->ticks_per_second;
    FXW_TRY(fxw_check_rate(writer, rate));
    return fxw_suspect_if(writer,
                          writer->provider->timed &&
                              rate != (current ? current : FXT_DEFAULT_TICKS_PER_SECOND),
                          "a new tick rate after timed records");
}

static enum fxtwriter_status check_definition(struct fxtwriter *writer,
                                              const struct fxt_record *record) {
    uint16_t index = record->as.definition.index;
    bool thread = record->kind == FXT_KIND_THREAD;
    FXW_TRY(fxw_refuse_if(writer, index > (thread ? FXT_MAX_THREAD_INDEX : FXT_MAX_STRING_INDEX),
                          FXTWRITER_OUT_OF_RANGE, thread ? "thread index" : "string index"));
    FXW_TRY(fxw_suspect_if(writer, index == 0, "a definition for index 0"));
    const struct fxw_entry *old = fxw_entry_at(&writer->tables, thread ? FXW_THREADS : FXW_STRINGS,
                                               writer->provider->scope, index);
    FXW_TRY(fxw_unportable_if(writer, thread ? fxw_thread_is_used(writer, index) : old != NULL,
                              "an index defined twice"));
    FXW_TRY(
        fxw_unportable_if(writer, !thread && record->name.length == 0, "an empty string record"));
    return check_memory(writer,
                        fxw_define_cost(old, thread ? FXW_THREAD_BYTES : record->name.length));
}

static enum fxtwriter_status check_event(struct fxtwriter *writer,
                                         const struct fxt_record *record) {
    uint8_t type = record->as.event.type;
    if (type == FXT_EVENT_DURATION_COMPLETE) {
        return fxw_check_times(writer, record->timestamp, record->as.event.end);
    }
    if (type == FXT_EVENT_COUNTER) {
        return fxw_suspect_if(writer, !fxl_has_numeric_argument(record),
                              "a counter without a numeric argument");
    }
    return fxw_suspect_if(writer, type > FXT_EVENT_FLOW_END, "an unassigned event type");
}

static enum fxtwriter_status check_scheduling(struct fxtwriter *writer,
                                              const struct fxt_record *record) {
    uint8_t state = record->as.scheduling.outgoing_state;
    FXW_TRY(fxw_refuse_if(writer,
                          record->kind == FXT_KIND_LEGACY_SWITCH && state == FXT_STATE_RUNNING,
                          FXTWRITER_OUT_OF_RANGE, "outgoing state \"running\""));
    FXW_TRY(fxw_suspect_if(writer, record->kind != FXT_KIND_THREAD_WAKEUP && state > FXT_STATE_DEAD,
                           "an unassigned thread state"));
    return fxw_unportable_if(writer, record->as.scheduling.cpu >= PORTABLE_CPUS,
                             "a cpu number over 4095");
}

static const struct fxw_entry *module_with(struct fxtwriter *writer, uint16_t id) {
    return fxw_entry_at(&writer->tables, FXW_MODULES, writer->provider->scope, id);
}

static enum fxtwriter_status check_kind(struct fxtwriter *writer, const struct fxt_record *record) {
    switch (record->kind) {
    case FXT_KIND_UNKNOWN:
        return check_unknown(writer, record);
    case FXT_KIND_MAGIC:
        return fxw_unportable_if(writer, writer->started, "a second magic record");
    case FXT_KIND_PROVIDER_INFO:
    case FXT_KIND_PROVIDER_SECTION:
    case FXT_KIND_PROVIDER_EVENT:
        return check_provider(writer, record);
    case FXT_KIND_PADDING:
        return fxw_unportable_if(writer, true, "a padding record");
    case FXT_KIND_INITIALIZATION:
        return check_initialization(writer, record->as.initialization.ticks_per_second);
    case FXT_KIND_STRING:
    case FXT_KIND_THREAD:
        return check_definition(writer, record);
    case FXT_KIND_EVENT:
        return check_event(writer, record);
    case FXT_KIND_BLOB:
        return fxw_suspect_if(writer,
                              record->as.blob.type < FXT_BLOB_DATA ||
                                  record->as.blob.type > FXT_BLOB_PERFETTO,
                              "an unassigned blob type");
    case FXT_KIND_USERSPACE_OBJECT:
        return fxw_unportable_if(writer, true, "a userspace object");
    case FXT_KIND_KERNEL_OBJECT:
        return fxw_suspect_if(writer, !fxl_object_type_is_assigned(record->as.kernel_object.type),
                              "an unassigned kernel object type");
    case FXT_KIND_LEGACY_SWITCH:
    case FXT_KIND_CONTEXT_SWITCH:
    case FXT_KIND_THREAD_WAKEUP:
        return check_scheduling(writer, record);
    case FXT_KIND_PROFILER_MODULE:
        return check_memory(writer, fxw_define_cost(module_with(writer, record->as.module.id), 0));
    case FXT_KIND_PROFILER_MMAP:
        return fxw_suspect_if(writer, !module_with(writer, record->as.mmap.module_id),
                              "a mapping before its module");
    case FXT_KIND_PROFILER_BACKTRACE:
        return check_pointer(writer, record->as.backtrace.frames, record->as.backtrace.frame_count);
    case FXT_KIND_BARE_LARGE_BLOB:
        return fxw_unportable_if(writer, true, "a large blob without metadata");
    default:
        return FXTWRITER_OK;
    }
}

enum fxtwriter_status fxw_check_record(struct fxtwriter *writer, const struct fxt_record *record) {
    unsigned members = fxl_members(record->kind);
    if (!fxl_is_metadata(record->kind)) {
        FXW_TRY(fxw_unportable_if(writer, !writer->provider->declared, "no provider record"));
        FXW_TRY(fxw_unportable_if(
            writer, !writer->provider->ticks_per_second && record->kind != FXT_KIND_INITIALIZATION,
            "no initialization record"));
    }
    FXW_TRY(check_members(writer, record, members));
    FXW_TRY(check_kind(writer, record));
    return check_extra(writer, record);
}
