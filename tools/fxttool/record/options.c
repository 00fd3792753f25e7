#include <stdlib.h>
#include <string.h>

#include "fxttool/record/record.h"
#include "fxttool/times.h"

enum {
    OPTION_CATEGORIES = OPTION_FIRST_OWN,
    OPTION_MODE,
    OPTION_SIZE,
    OPTION_PROVIDER_SIZE,
    OPTION_DIR,
    OPTION_DURATION,
    OPTION_TRIGGER,
    OPTION_DETACH,
    OPTION_DECOUPLE,
    OPTION_CLOCK,
    OPTION_TRANSCRIPT,
    OPTION_FORMAT,
    OPTION_REPORT
};

const struct option_spec record_specs[] = {
    [OPTION_OUTPUT] = {"output", "PATH", "write the trace here (trace.fxt)", 'o'},
    [OPTION_HELP] = {"help", NULL, "show this help", 'h'},
    [OPTION_CATEGORIES] = {"categories", "LIST", "record only these, such as gfx,net* (all)", 0},
    [OPTION_MODE] = {"buffering-mode", "oneshot|circular|streaming",
                     "keep the start, the end or all (oneshot)", 0},
    [OPTION_SIZE] = {"buffer-size", "MB", "for each process: MiB, or a size such as 64K (4)", 0},
    [OPTION_PROVIDER_SIZE] = {"provider-buffer-size", "NAME:MB", "for the processes of one name",
                              0},
    [OPTION_DIR] = {"buffer-dir", "PATH", "keep the buffers in this folder, for fxttool recover",
                    0},
    [OPTION_DURATION] = {"duration", "TIME", "stop after so many seconds, or a time such as 50ms",
                         0},
    [OPTION_TRIGGER] = {"trigger", "ALERT:stop", "stop when a process raises this alert", 0},
    [OPTION_DETACH] = {"detach", NULL, "leave the program running when tracing stops", 0},
    [OPTION_DECOUPLE] = {"decouple", NULL, "go on tracing when the program has ended", 0},
    [OPTION_CLOCK] = {"clock", "auto|monotonic", "for the timestamps (auto)", 0},
    [OPTION_TRANSCRIPT] = {"transcript", "PATH", "save the FIFO packets, for fxtlint", 0},
    [OPTION_FORMAT] = {"format", "text|json", "of the statistics (text)", 0},
    [OPTION_REPORT] = {"report", "PATH", "write the statistics here, not to standard error", 0},
    {0},
};

static bool add_word(struct word_list *list, const char *word, const char *program) {
    const char **items =
        (const char **)realloc((void *)list->items, (list->count + 1) * sizeof *items);
    if (!items) {
        complain(program, "out of memory");
        return false;
    }
    items[list->count++] = word;
    list->items = items;
    return true;
}

/* NULL, with a message, without memory. */
static char *copy_part(struct request *request, const char *text, size_t length,
                       const char *program) {
    char *copy = fxl_arena_take(&request->copies, length + 1, 1);
    if (!copy) {
        complain(program, "out of memory");
        return NULL;
    }
    return memcpy(copy, text, length);
}

static bool take_categories(struct request *request, const struct options *options) {
    for (const char *at = options->value;; at++) {
        size_t length = strcspn(at, ",");
        if (length == 0 || length > FXTMANAGER_MAX_NAME_BYTES) {
            return options_refuse(options, "names of 1 to 100 bytes with commas between them");
        }
        const char *pattern = copy_part(request, at, length, options->program);
        if (!pattern || !add_word(&request->categories, pattern, options->program)) {
            return false;
        }
        at += length;
        if (*at == '\0') {
            return true;
        }
    }
}

static bool read_buffer_size(const struct options *options, const char *text, uint64_t *bytes) {
    struct options part = *options;
    const char *unit = options_read_digits(text, bytes);
    unsigned shift = unit && *unit == '\0' ? 20 : 0;
    part.value = text;
    if (unit && !options_size(&part, bytes)) {
        return false;
    }
    if (!unit || *bytes == 0 || *bytes > UINT64_C(1) << (32 - shift)) {
        return options_refuse(&part, "1 to 4096 (MiB), or a size from 4K to 4G");
    }
    *bytes <<= shift;
    return true;
}

static bool take_spec(struct request *request, const struct options *options) {
    const char *colon = strrchr(options->value, ':');
    if (!colon || colon == options->value) {
        return options_refuse(options, "a name and a size, such as server:16");
    }
    if (request->config.spec_count == FXTMANAGER_MAX_SPECS) {
        usage_error(options->program, "more than 100 providers have a size of their own");
        return false;
    }
    struct fxtmanager_spec *spec = &request->specs[request->config.spec_count++];
    spec->name =
        copy_part(request, options->value, (size_t)(colon - options->value), options->program);
    return spec->name && read_buffer_size(options, colon + 1, &spec->buffer_bytes);
}

static bool take_trigger(struct request *request, const struct options *options) {
    const char *colon = strrchr(options->value, ':');
    size_t length = colon ? (size_t)(colon - options->value) : 0;
    if (length == 0 || length > FXTMANAGER_MAX_ALERT_BYTES || strcmp(colon, ":stop") != 0) {
        return options_refuse(options, "an alert of 1 to 14 bytes, then :stop");
    }
    const char *alert = copy_part(request, options->value, length, options->program);
    return alert && add_word(&request->triggers, alert, options->program);
}

static bool take_duration(struct request *request, const struct options *options) {
    struct options in_seconds = *options;
    char text[64];
    size_t length = strspn(options->value, "0123456789.");
    if (length > 0 && options->value[length] == '\0' && length + 1 < sizeof text) {
        snprintf(text, sizeof text, "%ss", options->value);
        in_seconds.value = text;
    }
    return options_time(&in_seconds, &request->duration_ns) &&
           (request->duration_ns > 0 || options_refuse(options, "a time above 0"));
}

static bool take_choice(struct request *request, const struct options *options, int option) {
    int choice = 0;
    if (option == OPTION_MODE) {
        choice = options_choice(options);
        request->config.buffering_mode = (enum fxtmanager_mode)(FXTMANAGER_ONESHOT + choice);
    } else if (option == OPTION_CLOCK) {
        choice = options_choice(options);
        request->config.monotonic_clock = choice == 1;
    } else {
        return options_wants_json(options, &request->json);
    }
    return choice >= 0;
}

static bool take_option(struct request *request, struct job *job, int option) {
    const struct options *options = &job->options;
    switch (option) {
    case OPTIONS_ERROR:
        return false;
    case OPTIONS_END:
        usage_error(job->program, "no program to record");
        return false;
    case OPTION_HELP:
        job->status = job_show_help(job, "[OPTION...] -- PROGRAM [ARGUMENT...]",
                                    "The exit status is the program's, or 2 if tracing failed.");
        return false;
    case OPTION_OUTPUT:
        job->output_path = options->value;
        return true;
    case OPTION_CATEGORIES:
        return take_categories(request, options);
    case OPTION_SIZE:
        return read_buffer_size(options, options->value, &request->config.buffer_bytes);
    case OPTION_PROVIDER_SIZE:
        return take_spec(request, options);
    case OPTION_DIR:
        request->config.buffer_dir = options->value;
        return true;
    case OPTION_DURATION:
        return take_duration(request, options);
    case OPTION_TRIGGER:
        return take_trigger(request, options);
    case OPTION_DETACH:
        request->detaches = true;
        return true;
    case OPTION_DECOUPLE:
        request->decouples = true;
        return true;
    case OPTION_TRANSCRIPT:
        request->transcript_path = options->value;
        return true;
    case OPTION_REPORT:
        request->report_path = options->value;
        return true;
    default:
        return take_choice(request, options, option);
    }
}

bool request_read(struct request *request, struct job *job) {
    job->status = STATUS_TROUBLE;
    job->output_path = "trace.fxt";
    for (int option = options_next(&job->options); option != OPTIONS_OPERAND;
         option = options_next(&job->options)) {
        if (!take_option(request, job, option)) {
            return false;
        }
    }
    request->argv = job->options.rest - 1;
    request->config.specs = request->specs;
    request->config.categories =
        (struct fxtmanager_patterns){request->categories.items, request->categories.count};
    return true;
}

void request_free(struct request *request) {
    fxl_arena_free(&request->copies);
    free((void *)request->categories.items);
    free((void *)request->triggers.items);
}
