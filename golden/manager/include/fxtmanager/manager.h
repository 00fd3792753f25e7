/* A trace manager and its controller: providers connect to it, and it joins their buffers into one
 * archive. See docs/controller.md.
 *
 * It starts no thread, and works only inside these calls. A request returns at once;
 * fxtmanager_wait sees it through. One thread at a time may use a manager. */
#ifndef FXTMANAGER_MANAGER_H
#define FXTMANAGER_MANAGER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define FXTMANAGER_API __attribute__((visibility("default")))
#else
#define FXTMANAGER_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Where providers look for fxtmanager_address. */
#define FXTMANAGER_VARIABLE "FXT_MANAGER"

enum {
    FXTMANAGER_MAX_NAME_BYTES = 100, /* of a provider, a category or a pattern */
    FXTMANAGER_MAX_DESCRIPTION_BYTES = 400,
    FXTMANAGER_MAX_CATEGORIES = 5000,
    FXTMANAGER_MAX_SPECS = 100,
    FXTMANAGER_MAX_ALERT_BYTES = 14
};

enum fxtmanager_state {
    FXTMANAGER_READY = 1,
    FXTMANAGER_INITIALIZED,
    FXTMANAGER_STARTING,
    FXTMANAGER_STARTED,
    FXTMANAGER_STOPPING,
    FXTMANAGER_STOPPED,
    FXTMANAGER_TERMINATING
};

/* fxtmanager_failure puts each error into words. */
enum fxtmanager_status {
    FXTMANAGER_OK,
    FXTMANAGER_ERROR_NOT_INITIALIZED,
    FXTMANAGER_ERROR_ALREADY_STARTED,
    FXTMANAGER_ERROR_STOPPING,
    FXTMANAGER_ERROR_TERMINATING,
    FXTMANAGER_ERROR_NOT_STARTED,
    FXTMANAGER_ERROR_ABORTED, /* the output failed, or a flush came after a stop */
    FXTMANAGER_ERROR_ALREADY_INITIALIZED,
    FXTMANAGER_ERROR_INVALID, /* a value is out of range, or a callback made the call */
    FXTMANAGER_ERROR_SYSTEM   /* no memory, descriptor or file */
};

enum fxtmanager_mode {
    FXTMANAGER_ONESHOT = 1,
    FXTMANAGER_CIRCULAR,
    FXTMANAGER_STREAMING
};

enum fxtmanager_disposition {
    FXTMANAGER_CLEAR_ENTIRE = 1,
    FXTMANAGER_CLEAR_NONDURABLE,
    FXTMANAGER_RETAIN
};

/* Takes the next piece of a stream. Returning false aborts the session. */
typedef bool fxtmanager_bytes_fn(void *context, const uint8_t *bytes, size_t length);

/* Patterns: "gfx" must be equal, and "gfx*" matches by prefix. */
struct fxtmanager_patterns {
    const char *const *items;
    size_t count;
};

/* For the providers of one name. It never grows: see fxtmanager_set_for. */
struct fxtmanager_spec {
    const char *name;
    uint64_t buffer_bytes;                 /* 0: as the others */
    struct fxtmanager_patterns categories; /* added to the session's */
};

struct fxtmanager_version {
    uint32_t major;
    uint32_t minor;
};

/* Only `on_output` is required: zero gives each default. Everything is copied. It never grows:
 * further settings go through fxtmanager_set. */
struct fxtmanager_config {
    fxtmanager_bytes_fn *on_output;     /* the archive */
    fxtmanager_bytes_fn *on_transcript; /* the FIFO packets, as a file for fxtlint */
    void *context;
    struct fxtmanager_patterns categories; /* none: all */
    enum fxtmanager_mode buffering_mode;   /* oneshot */
    uint64_t buffer_bytes;                 /* 4 MiB; rounded up to 4096; at most 4 GiB */
    uint64_t start_timeout_ms;             /* 5000 */
    uint64_t stop_timeout_ms;              /* 60000, and as much again to terminate */
    const struct fxtmanager_spec *specs;
    size_t spec_count;
    const struct fxtmanager_version *version; /* the newest format that the caller reads: 0.1 */
    const char *buffer_dir;                   /* back the buffers with files in this folder */
    bool defer_transfer;                      /* streaming: hold saved data in a temporary file */
    bool monotonic_clock;                     /* do not offer the processor's counter */
};

/* Later releases may append options. */
enum fxtmanager_option {
    /* How many of a provider's faults in a session are events; the rest are counted. Default 8. */
    FXTMANAGER_OPTION_MAX_FAULT_EVENTS
};

/* What a callback gets is the library's and valid until it returns; later releases may append
 * members. Text from a provider may hold control characters. */
struct fxtmanager_provider {
    uint32_t id;
    uint64_t pid;
    const char *name;
};

struct fxtmanager_category {
    const char *name;
    const char *description;
};

struct fxtmanager_stats {
    const struct fxtmanager_provider *provider;
    enum fxtmanager_mode buffering_mode;
    uint32_t buffer_wrapped_count;
    uint64_t records_dropped;
    float percentage_durable_buffer_used;
    uint64_t non_durable_bytes_written; /* to the archive, in the whole session */
    uint32_t faults;
};

enum fxtmanager_event_kind {
    FXTMANAGER_EVENT_STATE,  /* `state` has just changed */
    FXTMANAGER_EVENT_ALERT,  /* answers one fxtmanager_watch_alert; `text` is the name */
    FXTMANAGER_EVENT_FAULT,  /* a provider broke the protocol or was late */
    FXTMANAGER_EVENT_FAILURE /* the manager or a provider lacked something: data may be missing */
};

struct fxtmanager_event {
    enum fxtmanager_event_kind kind;
    enum fxtmanager_state state;
    const struct fxtmanager_provider *provider; /* of a fault or a failure; may be NULL */
    const char *text;
};

/* A callback may only watch alerts and make the calls that take a const manager. */
typedef void fxtmanager_event_fn(void *context, const struct fxtmanager_event *event);
typedef void fxtmanager_provider_fn(void *context, const struct fxtmanager_provider *provider);
typedef void fxtmanager_category_fn(void *context, const struct fxtmanager_category *category);
typedef void fxtmanager_stats_fn(void *context, const struct fxtmanager_stats *stats);

struct fxtmanager;

/* Listens at a path, at "@name", or for NULL at a new abstract name. `on_event` may be NULL.
 * Returns NULL and sets errno if it fails. */
FXTMANAGER_API struct fxtmanager *fxtmanager_new(const char *address, fxtmanager_event_fn *on_event,
                                                 void *context);

/* Ends a session without waiting for anyone. What the buffers hold still goes to the output. */
FXTMANAGER_API void fxtmanager_free(struct fxtmanager *manager);

FXTMANAGER_API const char *fxtmanager_address(const struct fxtmanager *manager);
FXTMANAGER_API enum fxtmanager_state fxtmanager_get_state(const struct fxtmanager *manager);

/* One line on the latest error, or on the abort while that stands. */
FXTMANAGER_API const char *fxtmanager_failure(const struct fxtmanager *manager);

/* Readable when fxtmanager_run has work, timeouts included. */
FXTMANAGER_API int fxtmanager_fd(const struct fxtmanager *manager);

/* Waits up to `timeout_ms` (-1: for ever) for work or a signal, and does a bounded amount.
 * Returns ABORTED from the moment that the output fails until the next initialization. */
FXTMANAGER_API enum fxtmanager_status fxtmanager_run(struct fxtmanager *manager, int timeout_ms);

/* Runs while the state is STARTING, STOPPING or TERMINATING. Returns as fxtmanager_run. */
FXTMANAGER_API enum fxtmanager_status fxtmanager_wait(struct fxtmanager *manager);

/* Only in READY. The value holds for every later session. An option that this library does not know
 * is INVALID. */
FXTMANAGER_API enum fxtmanager_status fxtmanager_set(struct fxtmanager *manager,
                                                     enum fxtmanager_option option, uint64_t value);

/* The same for the providers of one name, for which it overrides fxtmanager_set. It takes up to
 * FXTMANAGER_MAX_SPECS names. */
FXTMANAGER_API enum fxtmanager_status fxtmanager_set_for(struct fxtmanager *manager,
                                                         const char *name,
                                                         enum fxtmanager_option option,
                                                         uint64_t value);

FXTMANAGER_API enum fxtmanager_status fxtmanager_initialize(struct fxtmanager *manager,
                                                            const struct fxtmanager_config *config);

/* A disposition of 0 retains. `additional`, which may be NULL, holds for this run. */
FXTMANAGER_API enum fxtmanager_status
fxtmanager_start(struct fxtmanager *manager, enum fxtmanager_disposition disposition,
                 const struct fxtmanager_patterns *additional);

/* With `write_results`, the buffers go to the output now and the next start clears them. */
FXTMANAGER_API enum fxtmanager_status fxtmanager_stop(struct fxtmanager *manager,
                                                      bool write_results);

/* Hands the output what deferred transfer has held back. */
FXTMANAGER_API enum fxtmanager_status fxtmanager_flush(struct fxtmanager *manager);

/* Writes all that is unwritten, and leads to READY. */
FXTMANAGER_API enum fxtmanager_status fxtmanager_terminate(struct fxtmanager *manager);

/* Asks for one alert event. It comes at once if an alert is queued. */
FXTMANAGER_API enum fxtmanager_status fxtmanager_watch_alert(struct fxtmanager *manager);

/* Those that are registered now, by id. */
FXTMANAGER_API void fxtmanager_get_providers(const struct fxtmanager *manager,
                                             fxtmanager_provider_fn *each, void *context);

/* Runs until each provider has answered, or for `timeout_ms` (0: 1000). Lists the answers and the
 * caller's `own`, sorted and without duplicates. */
FXTMANAGER_API enum fxtmanager_status
fxtmanager_get_known_categories(struct fxtmanager *manager, const struct fxtmanager_category *own,
                                size_t own_count, uint64_t timeout_ms, fxtmanager_category_fn *each,
                                void *context);

/* Of the current or latest session, by id, as of each provider's latest transfer. */
FXTMANAGER_API void fxtmanager_get_stats(const struct fxtmanager *manager,
                                         fxtmanager_stats_fn *each, void *context);

/* Writes the archive of a `buffer_dir` whose manager is gone, and changes nothing there. `on_event`
 * gets faults, and the reason for an error as a failure. It and `on_stats` may be NULL. */
FXTMANAGER_API enum fxtmanager_status
fxtmanager_recover(const char *buffer_dir, fxtmanager_bytes_fn *on_output,
                   fxtmanager_event_fn *on_event, fxtmanager_stats_fn *on_stats, void *context);

#ifdef __cplusplus
}
#endif

#endif
