#include "common/terminal.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/escape.h"
#include "common/system.h"

enum {
    FIRST_DELAY_MS = 500,
    REDRAW_MS = 100
};

#define ERASE_LINE "\r\033[K"
#define WRAP_OFF "\033[?7l"
#define WRAP_ON "\033[?7h"

static bool is_capable_terminal(FILE *stream) {
    const char *term = getenv("TERM");
    return isatty(fileno(stream)) && (term == NULL || strcmp(term, "dumb") != 0);
}

const struct palette *palette_for(FILE *stream) {
    static const struct palette plain = {"", "", "", "", "", "", ""};
    static const struct palette coloured = {
        .bold = "\033[1m",
        .dim = "\033[2m",
        .red = "\033[1;31m",
        .yellow = "\033[1;33m",
        .green = "\033[1;32m",
        .cyan = "\033[1;36m",
        .reset = "\033[0m",
    };
    const char *no_color = getenv("NO_COLOR");
    bool declined = no_color != NULL && no_color[0] != '\0';
    return !declined && is_capable_terminal(stream) ? &coloured : &plain;
}

void progress_start(struct progress *progress) {
    *progress = (struct progress){
        .enabled = is_capable_terminal(stderr),
        .due_ms = now_ms() + FIRST_DELAY_MS,
    };
}

/* False if the line is not due. */
static bool begin_line(struct progress *progress) {
    if (!progress->enabled || now_ms() < progress->due_ms) {
        return false;
    }
    progress->due_ms = now_ms() + REDRAW_MS;
    progress->visible = true;
    /* A line that wrapped could not be erased. */
    fputs(ERASE_LINE WRAP_OFF, stderr);
    return true;
}

static void end_line(void) {
    fputs(WRAP_ON, stderr);
    (void)fflush(stderr);
}

void progress_say(struct progress *progress, const char *format, ...) {
    if (begin_line(progress)) {
        va_list arguments;
        va_start(arguments, format);
        vfprintf(stderr, format, arguments);
        va_end(arguments);
        end_line();
    }
}

void progress_update(struct progress *progress, const char *label, uint64_t done, uint64_t total) {
    const double mebibyte = 1024.0 * 1024.0;
    if (!begin_line(progress)) {
        return;
    }
    if (total != 0 && done <= total) {
        fprintf(stderr, "%3.0f%% of %.1f MiB  ", 100.0 * (double)done / (double)total,
                (double)total / mebibyte);
    } else {
        fprintf(stderr, "%.1f MiB  ", (double)done / mebibyte);
    }
    write_terminal_text(stderr, label, strlen(label));
    end_line();
}

void progress_clear(struct progress *progress) {
    if (progress->visible) {
        progress->visible = false;
        fputs(ERASE_LINE, stderr);
        (void)fflush(stderr);
    }
}
