/* The JSON document: which records go into it, and the count of those that cannot. */
#include "fxttool/convert/chrome.h"

#include <stdlib.h>

#include "core/bytes.h"
#include "core/text.h"
#include "fxttool/convert/convert.h"

static const struct {
    const char *noun;
    const char *fate;
} loss_words[LOSS_COUNT] = {
    [LOSS_SCHEDULING] = {"scheduling record", "left out"},
    [LOSS_PROFILER] = {"profiler record", "left out"},
    [LOSS_BLOB] = {"blob", "left out"},
    [LOSS_OBJECT] = {"object", "other than processes and threads left out"},
    [LOSS_THREAD_NAME] = {"thread name", "without a process left out"},
    [LOSS_PROVIDER_EVENT] = {"provider event", "left out: a buffer may have been full"},
    [LOSS_UNASSIGNED] = {"record", "of an unassigned type left out"},
    [LOSS_TIME] = {"event", "left out for an end before the start, or a time from 2^63 ns"},
    [LOSS_FAULTY] = {"record", "with an error left out"},
    [LOSS_COUNTER_ARGUMENT] = {"counter argument", "left out, as only finite numbers are drawn"},
    [LOSS_ARGUMENT] = {"argument", "left out for an unassigned type, or a name that comes again"},
    [LOSS_NOT_FINITE] = {"number", "written as text, as JSON has no infinity or NaN"},
    [LOSS_NOT_UTF8] = {"text", "written with U+FFFD for bytes that are not UTF-8"},
    [LOSS_WIDE_ID] = {"process or thread id", "over 32 bits replaced"},
    [LOSS_END_NAME] = {"end", "written without a category or name that could prevent pairing"},
    [LOSS_FLOW_NAME] = {"flow event", "renamed, as all of one flow need the same names"},
};

static bool lose(struct chrome *chrome, enum chrome_loss loss) {
    chrome->losses[loss]++;
    return true;
}

/* FIDL's tools read these messages from the JSON. */
static bool is_fidl_message(const struct fxt_record *record) {
    return fxl_text_is(record->category.text, record->category.length, "fidl:blob") &&
           record->as.blob.payload.length == record->as.blob.length;
}

static bool translate(struct chrome *chrome, const struct fxt_record *record) {
    if (record->source.condition != FXT_SOUND) {
        return lose(chrome, LOSS_FAULTY);
    }
    switch (record->kind) {
    case FXT_KIND_EVENT:
        return record->as.event.type <= FXT_EVENT_FLOW_END ? chrome_timed_record(chrome, record)
                                                           : lose(chrome, LOSS_UNASSIGNED);
    case FXT_KIND_LOG:
        return chrome_timed_record(chrome, record);
    case FXT_KIND_LARGE_BLOB:
        return is_fidl_message(record) ? chrome_timed_record(chrome, record)
                                       : lose(chrome, LOSS_BLOB);
    case FXT_KIND_KERNEL_OBJECT:
        return chrome_kernel_object(chrome, record);
    case FXT_KIND_BLOB:
    case FXT_KIND_BARE_LARGE_BLOB:
        return lose(chrome, LOSS_BLOB);
    case FXT_KIND_USERSPACE_OBJECT:
        return lose(chrome, LOSS_OBJECT);
    case FXT_KIND_LEGACY_SWITCH:
    case FXT_KIND_CONTEXT_SWITCH:
    case FXT_KIND_THREAD_WAKEUP:
        return lose(chrome, LOSS_SCHEDULING);
    case FXT_KIND_PROFILER_MODULE:
    case FXT_KIND_PROFILER_MMAP:
    case FXT_KIND_PROFILER_BACKTRACE:
        return lose(chrome, LOSS_PROFILER);
    case FXT_KIND_PROVIDER_EVENT:
        return lose(chrome, LOSS_PROVIDER_EVENT);
    case FXT_KIND_UNKNOWN:
        return lose(chrome, LOSS_UNASSIGNED);
    default:
        return true;
    }
}

static bool no_memory(struct chrome *chrome) {
    struct fxl_text cause = {0};
    fxl_text_no_memory(&cause, &chrome->budget,
                       "threads, open spans and open flows need more than the memory limit");
    job_complain(chrome->job, "%s", cause.data);
    return false;
}

static bool take_record(void *context, const struct fxt_record *record) {
    struct chrome *chrome = context;
    return (translate(chrome, record) || no_memory(chrome)) && !chrome->out.failed;
}

static bool write_document(struct chrome *chrome, struct scan *scan) {
    chrome_put(chrome, "{\"displayTimeUnit\": \"ns\", \"traceEvents\": [");
    if (!scan_pass(scan, take_record, NULL, chrome) || scan->position == 0) {
        return false;
    }
    chrome_put(chrome, "\n]}\n");
    return fxt_text_flush(&chrome->out);
}

bool convert_to_chrome(struct scan *scan) {
    struct chrome *chrome = calloc(1, sizeof *chrome);
    if (!chrome) {
        job_complain(scan->job, "out of memory");
        return false;
    }
    chrome->job = scan->job;
    chrome->budget.limit = FXL_DEFAULT_TIMELINE_MEMORY;
    chrome->out.sink = job_write;
    chrome->out.context = scan->job;
    chrome_start_events(chrome);
    bool done = write_document(chrome, scan);
    for (size_t i = 0; done && i < LOSS_COUNT; i++) {
        fxl_reading_tell(&scan->first, chrome->losses[i], loss_words[i].noun, loss_words[i].fate);
    }
    chrome_end_events(chrome);
    free(chrome);
    return done;
}
