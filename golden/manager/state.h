/* The manager's state, and what its parts call in each other. */
#ifndef FXM_STATE_H
#define FXM_STATE_H

#include <fxtmanager/manager.h>

#include "binding/binding.h"
#include "manager/archive.h"
#include "manager/folder.h"
#include "manager/ledger.h"
#include "manager/options.h"
#include "manager/settings.h"
#include "manager/transfer.h"
#include "provider/transcript.h"

_Static_assert((int)FXTMANAGER_MAX_NAME_BYTES == FXB_MAX_NAME_BYTES &&
                   (int)FXTMANAGER_MAX_CATEGORIES == FXB_MAX_CATEGORIES &&
                   (int)FXTMANAGER_MAX_ALERT_BYTES == FXL_MAX_ALERT_BYTES &&
                   (int)FXTMANAGER_RETAIN == FXL_RETAIN,
               "the public header repeats these values of the protocol");

enum {
    FXM_MAX_QUEUED_ALERTS = 16,
    FXM_BATCH = 64, /* messages from one socket, before the others get their turn */
    FXM_FAILURE_BYTES = 256
};

/* A provider's place in the session. */
enum fxm_phase {
    FXM_OUTSIDE,
    FXM_STOPPED, /* or never started */
    FXM_STARTING,
    FXM_STARTED,
    FXM_STOPPING,
    FXM_TERMINATING
};

struct fxm_provider;

/* A descriptor that the loop watches. */
struct fxm_watch {
    int fd;
    struct fxm_provider *provider;
};

struct fxm_provider {
    struct fxm_provider *next;
    struct fxtmanager_provider info; /* the id is 0 until it registers */
    char name[FXTMANAGER_MAX_NAME_BYTES + 1];
    struct fxm_watch channel; /* once closed, the provider is freed at the end of the turn */
    bool is_broken;           /* a command could not be sent */
    bool has_given_up;        /* it has said so, in this session */
    bool owes_categories;
    size_t category_count;

    enum fxm_phase phase;
    struct fxm_watch fifo;
    int buffer;
    size_t slot;
    bool has_run;
    bool owes_started;
    bool is_ignored; /* it speaks an unknown version */
    bool owes_reply;
    struct fxl_packet reply;
};

struct fxm_alerts {
    char names[FXM_MAX_QUEUED_ALERTS][FXTMANAGER_MAX_ALERT_BYTES + 1];
    size_t oldest;
    size_t count;
    uint64_t watchers;
};

/* The answers to a request for categories. */
struct fxm_survey {
    uint32_t number;
    char **entries; /* each a name, a NUL and a description */
    size_t count;
    size_t capacity;
    bool lacks_memory;
};

struct fxtmanager {
    char address[sizeof(struct sockaddr_un)];
    fxtmanager_event_fn *on_event;
    void *context;
    bool is_busy; /* inside a call, so only a callback can make another */
    char failure[FXM_FAILURE_BYTES];

    int epoll;
    struct fxm_watch listener;
    struct fxm_watch timer;
    int spare; /* given up to turn a connection away when descriptors run out */
    struct fxm_provider *providers;
    uint32_t last_id;
    struct fxm_survey survey;
    bool has_counter_clock;
    struct fxb_clock counter_clock;
    struct fxm_options options;

    enum fxtmanager_state state;
    struct fxm_settings settings;
    struct fxm_patterns additional;
    struct fxb_clock clock;
    fxtmanager_bytes_fn *on_transcript;
    bool writes_results;
    bool is_overdue;
    bool has_met_stranger; /* a provider of another user, in this session */
    struct fxm_alerts alerts;
    struct fxm_ledger ledger;
    struct fxm_folder folder;
    struct fxm_archive archive;
    struct fxl_walker *walker;
};

static inline struct fxm_account *fxm_account_of(struct fxtmanager *manager,
                                                 const struct fxm_provider *provider) {
    return &manager->ledger.accounts[provider->slot];
}

/* report.c. `error` is an errno to add to the text, or 0. */
void fxm_describe(char *line, const char *text, int error);
enum fxtmanager_status fxm_refuse(struct fxtmanager *manager, enum fxtmanager_status status,
                                  const char *text, int error);
void fxm_emit(struct fxtmanager *manager, enum fxtmanager_event_kind kind,
              const struct fxm_provider *provider, const char *text);
void fxm_report_fault(struct fxtmanager *manager, const struct fxm_provider *provider,
                      const char *text);
void fxm_report_failure(struct fxtmanager *manager, const struct fxm_provider *provider,
                        const char *text, int error);
void fxm_transcribe(struct fxtmanager *manager, const void *bytes, size_t length);
void fxm_transcribe_command(struct fxtmanager *manager, const struct fxm_provider *provider,
                            enum fxl_entry_kind kind, uint32_t data32, uint64_t data64);
void fxm_transcribe_packet(struct fxtmanager *manager, const struct fxm_provider *provider,
                           enum fxl_entry_kind kind, const struct fxl_packet *packet,
                           size_t length);
void fxm_take_alert(struct fxtmanager *manager, const struct fxl_packet *packet);

/* loop.c. A request starts with fxm_enter, and if that lets it, ends with fxm_leave. */
bool fxm_enter(struct fxtmanager *manager);
enum fxtmanager_status fxm_leave(struct fxtmanager *manager, enum fxtmanager_status status);
bool fxm_watch(struct fxtmanager *manager, struct fxm_watch *watch);
void fxm_unwatch(struct fxtmanager *manager, struct fxm_watch *watch);
void fxm_set_timer(struct fxtmanager *manager, uint64_t timeout_ms); /* 0 clears it */
void fxm_turn(struct fxtmanager *manager, int timeout_ms);

/* channel.c */
bool fxm_accept(struct fxtmanager *manager); /* false if nobody was waiting */
void fxm_read_channel(struct fxtmanager *manager, struct fxm_provider *provider);
void fxm_read_channels(struct fxtmanager *manager); /* of those that wait to be accepted, too */
void fxm_send(struct fxtmanager *manager, struct fxm_provider *provider,
              const struct fxb_message *message);
void fxm_disconnect(struct fxtmanager *manager, struct fxm_provider *provider);
void fxm_sweep(struct fxtmanager *manager);

/* categories.c */
void fxm_take_category(struct fxtmanager *manager, struct fxm_provider *provider,
                       const struct fxb_message *message);

/* member.c: one provider's way through a session. */
void fxm_enroll(struct fxtmanager *manager, struct fxm_provider *provider, bool is_new);
void fxm_start_provider(struct fxtmanager *manager, struct fxm_provider *provider,
                        enum fxtmanager_disposition disposition);
void fxm_stop_provider(struct fxtmanager *manager, struct fxm_provider *provider);
void fxm_terminate_provider(struct fxtmanager *manager, struct fxm_provider *provider);
struct fxm_transfer fxm_transfer_for(struct fxtmanager *manager,
                                     const struct fxm_provider *provider);
void fxm_commit(struct fxtmanager *manager, const struct fxm_provider *provider);
void fxm_take_buffer(struct fxtmanager *manager, struct fxm_provider *provider,
                     bool may_be_running);
void fxm_dismiss(struct fxtmanager *manager, struct fxm_provider *provider);

/* fifo.c */
enum fxm_flow {
    FXM_MORE,
    FXM_DRY,
    FXM_CLOSED
};
enum fxm_flow fxm_read_fifo(struct fxtmanager *manager, struct fxm_provider *provider);

/* session.c */
void fxm_settle(struct fxtmanager *manager);
void fxm_end_session(struct fxtmanager *manager);

#endif
