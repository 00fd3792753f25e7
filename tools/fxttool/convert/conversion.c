#include "fxttool/convert/conversion.h"

#include <inttypes.h>

#include "common/plural.h"

void conversion_tell(struct job *job, uint64_t count, const char *noun, const char *fate) {
    if (count > 0) {
        job_complain(job, "%" PRIu64 " %s%s %s", count, noun, plural(count), fate);
    }
}

bool conversion_succeeded(struct conversion *conversion, enum fxtwriter_status status) {
    if (status != FXTWRITER_OK && status != FXTWRITER_IO_ERROR) {
        job_complain(conversion->job, "cannot write the trace: %s",
                     conversion->writer ? fxtwriter_reason(conversion->writer)
                                        : fxtwriter_status_text(status));
    }
    return status == FXTWRITER_OK;
}

bool conversion_provider(struct conversion *conversion, const char *name) {
    return conversion_succeeded(
        conversion, fxtwriter_provider(conversion->writer, 1, name, FXT_DEFAULT_TICKS_PER_SECOND));
}

static bool write_labelled(struct conversion *conversion, struct fxt_record record) {
    struct flat_label name;
    struct flat_label category;
    record.name = flatten_label(conversion->flat, &name, record.name.text, record.name.length);
    record.category =
        flatten_label(conversion->flat, &category, record.category.text, record.category.length);
    return conversion_succeeded(conversion, fxtwriter_write(conversion->writer, &record));
}

bool conversion_write(struct conversion *conversion, struct fxt_record record) {
    flatten_finish(conversion->flat, &record);
    return write_labelled(conversion, record);
}

bool conversion_name_process(struct conversion *conversion, uint64_t pid, struct fxt_string name) {
    return write_labelled(conversion,
                          (struct fxt_record){.kind = FXT_KIND_KERNEL_OBJECT,
                                              .name = name,
                                              .as.kernel_object = {pid, FXT_OBJECT_PROCESS}});
}

bool conversion_name_thread(struct conversion *conversion, struct fxt_thread thread,
                            struct fxt_string name) {
    const struct fxt_argument process = {
        .type = FXT_ARG_KOID, .name = fxtwriter_string("process"), .as.uint_value = thread.pid};
    return write_labelled(conversion,
                          (struct fxt_record){.kind = FXT_KIND_KERNEL_OBJECT,
                                              .name = name,
                                              .arguments = &process,
                                              .argument_count = 1,
                                              .as.kernel_object = {thread.tid, FXT_OBJECT_THREAD}});
}
