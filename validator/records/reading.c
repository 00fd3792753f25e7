#include "records/reading.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void fxl_reading_say(const struct fxl_reading *reading, const char *format, ...) {
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    reading->on_message(reading->context, message);
}

void fxl_reading_tell(const struct fxl_reading *reading, uint64_t count, const char *noun,
                      const char *fate) {
    if (count > 0) {
        fxl_reading_say(reading, "%" PRIu64 " %s%s %s", count, noun, count == 1 ? "" : "s", fate);
    }
}

void fxl_reading_tell_losses(const struct fxl_reading *reading) {
    const struct flat_losses *losses = &reading->losses;
    fxl_reading_tell(reading, losses->blobs, "blob", "shortened to the size in bytes");
    fxl_reading_tell(reading, losses->packed, "value",
                     "past the 14th argument moved into the JSON string " FLAT_REST_NAME);
    fxl_reading_tell(reading, losses->omitted, "value",
                     "left out, since a record has limited room");
    fxl_reading_tell(reading, losses->cut, "text", "cut short");
    fxl_reading_tell(reading, losses->escaped, "text",
                     "with NUL or invalid UTF-8 written as \\xNN");
}

bool fxl_reading_finding(void *reading, const struct fxtlint_finding *finding) {
    const struct fxl_reading *self = reading;
    return finding->rule->severity != FXTLINT_ERROR || self->on_error(self->context, finding);
}
