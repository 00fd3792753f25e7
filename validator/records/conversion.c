#include "records/conversion.h"

#include <stdlib.h>

enum {
    PROVIDER_ID = 1
};

bool conversion_run(struct fxl_reading *reading, bool (*convert)(struct conversion *conversion)) {
    struct conversion conversion = {reading, flattener_new()};
    if (!conversion.flat) {
        fxl_reading_say(reading, "out of memory");
        return false;
    }
    bool done = convert(&conversion);
    reading->losses = *flattener_losses(conversion.flat);
    free(conversion.flat);
    return done;
}

static bool give(struct conversion *conversion, struct fxt_record record) {
    struct flat_label name;
    struct flat_label category;
    record.name = flatten_label(conversion->flat, &name, record.name.text, record.name.length);
    record.category =
        flatten_label(conversion->flat, &category, record.category.text, record.category.length);
    record.source.provider = PROVIDER_ID;
    record.source.ticks_per_second = FXT_DEFAULT_TICKS_PER_SECOND;
    return conversion->reading->on_record(conversion->reading->context, &record);
}

bool conversion_provider(struct conversion *conversion, const char *name) {
    struct fxt_record info = {.kind = FXT_KIND_PROVIDER_INFO,
                              .name = conversion_string(name),
                              .as.provider.id = PROVIDER_ID};
    struct fxt_record rate = {.kind = FXT_KIND_INITIALIZATION,
                              .as.initialization.ticks_per_second = FXT_DEFAULT_TICKS_PER_SECOND};
    return give(conversion, info) && give(conversion, rate);
}

bool conversion_write(struct conversion *conversion, struct fxt_record record) {
    flatten_finish(conversion->flat, &record);
    return give(conversion, record);
}

bool conversion_name_process(struct conversion *conversion, uint64_t pid, struct fxt_string name) {
    return give(conversion, (struct fxt_record){.kind = FXT_KIND_KERNEL_OBJECT,
                                                .name = name,
                                                .as.kernel_object = {pid, FXT_OBJECT_PROCESS}});
}

bool conversion_name_thread(struct conversion *conversion, struct fxt_thread thread,
                            struct fxt_string name) {
    const struct fxt_argument process = {
        .type = FXT_ARG_KOID, .name = conversion_string("process"), .as.uint_value = thread.pid};
    return give(conversion,
                (struct fxt_record){.kind = FXT_KIND_KERNEL_OBJECT,
                                    .name = name,
                                    .arguments = &process,
                                    .argument_count = 1,
                                    .as.kernel_object = {thread.tid, FXT_OBJECT_THREAD}});
}
