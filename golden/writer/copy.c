#include "writer/copy.h"

#include "writer/state.h"

/* What cannot be defined stays inline. */
static void redefine_string(struct fxtwriter *writer, struct fxt_string *string, uint16_t index) {
    const struct fxt_record definition = {
        .kind = FXT_KIND_STRING, .name = *string, .as.definition.index = index};
    if (string->length && fxtwriter_write(writer, &definition) == FXTWRITER_OK) {
        string->ref = index;
    }
}

static void redefine_thread(struct fxtwriter *writer, struct fxt_thread *thread, uint8_t index) {
    const struct fxt_record definition = {
        .kind = FXT_KIND_THREAD, .thread = *thread, .as.definition.index = index};
    if (fxtwriter_write(writer, &definition) == FXTWRITER_OK) {
        thread->ref = index;
    }
}

static enum fxtwriter_status write_indexed(struct fxtwriter *writer, struct fxt_record record) {
    struct fxt_argument arguments[FXT_MAX_ARGUMENTS];
    unsigned members = fxl_members(record.kind);
    uint16_t index = 0;
    if (members & FXL_HAS_THREAD_REF) {
        redefine_thread(writer, &record.thread, 1);
    }
    if (record.kind == FXT_KIND_LEGACY_SWITCH) {
        redefine_thread(writer, &record.as.scheduling.incoming, 2);
    }
    if (members & FXL_HAS_CATEGORY_REF) {
        redefine_string(writer, &record.category, ++index);
    }
    if (members & FXL_HAS_NAME_REF) {
        redefine_string(writer, &record.name, ++index);
    }
    for (size_t i = 0; i < record.argument_count; i++) {
        arguments[i] = record.arguments[i];
        redefine_string(writer, &arguments[i].name, ++index);
        if (arguments[i].type == FXT_ARG_STRING) {
            redefine_string(writer, &arguments[i].as.string, ++index);
        }
    }
    record.arguments = arguments;
    return fxtwriter_write(writer, &record);
}

enum fxtwriter_status fxw_copy(struct fxtwriter *writer, const struct fxt_record *record) {
    writer->copying = true;
    enum fxtwriter_status status = fxtwriter_write(writer, record);
    /* An inline process before extra words is misuse, since it could be read in two ways. */
    if ((status == FXTWRITER_TOO_LARGE || status == FXTWRITER_MISUSE) &&
        fxw_check_record(writer, record) == FXTWRITER_OK) {
        status = write_indexed(writer, *record);
    }
    writer->copying = false;
    return status;
}
