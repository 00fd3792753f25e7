#include <inttypes.h>
#include <string.h>

#include "common/escape.h"
#include "fxttool/record/record.h"

void write_provider_stats(FILE *stream, const struct fxtmanager_stats *stats, bool json,
                          size_t position) {
    static const char *const modes[] = {"oneshot", "circular", "streaming"};
    const struct fxtmanager_provider *provider = stats->provider;
    unsigned durable = (unsigned)stats->percentage_durable_buffer_used;
    if (json) {
        fprintf(stream, "%s\n  {\"id\": %" PRIu32 ", \"name\": ", position ? "," : "",
                provider->id);
        write_json_string(stream, provider->name, strlen(provider->name));
        fprintf(stream,
                ", \"pid\": %" PRIu64 ", \"buffering_mode\": \"%s\", \"records_dropped\": %" PRIu64
                ", \"buffer_wrapped_count\": %" PRIu32 ", \"non_durable_bytes_written\": %" PRIu64
                ", \"percentage_durable_buffer_used\": %u, \"faults\": %" PRIu32 "}",
                provider->pid, modes[stats->buffering_mode - FXTMANAGER_ONESHOT],
                stats->records_dropped, stats->buffer_wrapped_count,
                stats->non_durable_bytes_written, durable, stats->faults);
        return;
    }
    write_terminal_text(stream, provider->name, strlen(provider->name));
    fprintf(stream, " (pid %" PRIu64 "): bytes: %" PRIu64 ", records dropped: %" PRIu64,
            provider->pid, stats->non_durable_bytes_written, stats->records_dropped);
    if (stats->buffering_mode != FXTMANAGER_ONESHOT) {
        fprintf(stream, ", wraps: %" PRIu32 ", durable region: %u%% full",
                stats->buffer_wrapped_count, durable);
    }
    if (stats->faults > 0) {
        fprintf(stream, ", faults: %" PRIu32, stats->faults);
    }
    fputc('\n', stream);
}

void complain_of_event(const char *program, const struct fxtmanager_event *event) {
    const struct fxtmanager_provider *provider = event->provider;
    if (provider) {
        complain(program, "%s (pid %" PRIu64 "): %s",
                 provider->name[0] ? provider->name : "a provider", provider->pid, event->text);
    } else {
        complain(program, "%s", event->text);
    }
}
