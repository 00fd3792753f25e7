/* The controller's states and requests. */
#include <errno.h>

#include "binding/counter.h"
#include "manager/files.h"
#include "manager/state.h"

static void change_state(struct fxtmanager *manager, enum fxtmanager_state state,
                         uint64_t timeout_ms) {
    manager->state = state;
    fxm_set_timer(manager, timeout_ms);
    fxm_emit(manager, FXTMANAGER_EVENT_STATE, NULL, NULL);
}

static void release_session(struct fxtmanager *manager, bool is_delivered) {
    fxm_folder_close(&manager->folder, is_delivered);
    fxm_close(&manager->archive.spool);
    fxm_settings_free(&manager->settings);
    fxm_patterns_free(&manager->additional);
    manager->alerts = (struct fxm_alerts){0};
}

void fxm_end_session(struct fxtmanager *manager) {
    if (manager->state == FXTMANAGER_READY) {
        return;
    }
    if (manager->state != FXTMANAGER_TERMINATING) {
        change_state(manager, FXTMANAGER_TERMINATING, 0);
    }
    for (struct fxm_provider *at = manager->providers; at; at = at->next) {
        fxm_dismiss(manager, at);
    }
    bool is_delivered = fxm_archive_deliver(&manager->archive);
    if (!is_delivered && manager->folder.fd < 0) {
        fxm_archive_salvage(&manager->archive);
    }
    release_session(manager, is_delivered);
    change_state(manager, FXTMANAGER_READY, 0);
}

static bool is_awaited(const struct fxtmanager *manager, const struct fxm_provider *provider) {
    switch (manager->state) {
    case FXTMANAGER_STARTING:
        return provider->phase == FXM_STARTING;
    case FXTMANAGER_STOPPING:
    case FXTMANAGER_TERMINATING:
        return provider->phase == FXM_STOPPING || provider->phase == FXM_TERMINATING;
    default:
        return false;
    }
}

/* Whether the wait is over. A provider that is too slow to stop still has its buffer read. */
static bool stop_waiting(struct fxtmanager *manager) {
    for (struct fxm_provider *at = manager->providers; at; at = at->next) {
        if (is_awaited(manager, at) && manager->is_overdue) {
            /* Its answer may have been waiting for the manager. */
            if (fxm_read_fifo(manager, at) == FXM_CLOSED) {
                fxm_dismiss(manager, at);
            }
        }
        if (!is_awaited(manager, at)) {
            continue;
        }
        if (!manager->is_overdue) {
            return false;
        }
        if (manager->state == FXTMANAGER_STARTING) {
            fxm_report_fault(manager, at, "it did not start in time");
        } else {
            fxm_report_fault(manager, at, "it did not stop in time; its buffer is read as it is");
            fxm_dismiss(manager, at);
        }
    }
    return true;
}

void fxm_settle(struct fxtmanager *manager) {
    enum fxtmanager_state state = manager->state;
    if (state == FXTMANAGER_STARTING && stop_waiting(manager) && !manager->archive.failure) {
        change_state(manager, FXTMANAGER_STARTED, 0);
    } else if (state == FXTMANAGER_STOPPING && stop_waiting(manager) &&
               (manager->writes_results ? fxm_archive_deliver(&manager->archive)
                                        : !manager->archive.failure)) {
        change_state(manager, FXTMANAGER_STOPPED, 0);
    } else if (manager->archive.failure ||
               (state == FXTMANAGER_TERMINATING && stop_waiting(manager))) {
        fxm_end_session(manager);
    }
}

/* Returns what is wrong, with errno set or 0; or NULL. */
static const char *open_session(struct fxtmanager *manager,
                                const struct fxtmanager_config *config) {
    int spool = -1;
    if (!fxm_settings_copy(&manager->settings, config)) {
        return "cannot copy the configuration";
    }
    if (config->buffer_dir) {
        const char *problem = fxm_folder_create(&manager->folder, config->buffer_dir, &spool);
        if (problem) {
            return problem;
        }
    } else if (config->defer_transfer && manager->settings.mode == FXL_MODE_STREAMING) {
        spool = fxm_temporary_file();
        if (spool < 0) {
            return "cannot create a temporary file for deferred transfer";
        }
    }
    if (!config->monotonic_clock && !manager->has_counter_clock) {
        manager->counter_clock = fxb_choose_clock();
        manager->has_counter_clock = true;
    }
    manager->clock = config->monotonic_clock ? (struct fxb_clock){0} : manager->counter_clock;
    manager->on_transcript = config->on_transcript;
    manager->has_met_stranger = false;
    fxm_ledger_free(&manager->ledger);
    fxm_archive_open(&manager->archive, config->on_output, config->context, spool);
    return NULL;
}

static enum fxtmanager_status initialize(struct fxtmanager *manager,
                                         const struct fxtmanager_config *config) {
    if (manager->state != FXTMANAGER_READY) {
        return fxm_refuse(manager, FXTMANAGER_ERROR_ALREADY_INITIALIZED,
                          "there is a session already", 0);
    }
    const char *problem = fxm_config_problem(config);
    if (problem) {
        return fxm_refuse(manager, FXTMANAGER_ERROR_INVALID, problem, 0);
    }
    problem = open_session(manager, config);
    if (problem) {
        fxm_describe(manager->failure, problem, errno);
        release_session(manager, false);
        return FXTMANAGER_ERROR_SYSTEM;
    }
    change_state(manager, FXTMANAGER_INITIALIZED, 0);
    fxm_archive_add_word(&manager->archive, FXT_MAGIC);
    fxm_archive_flush(&manager->archive);
    fxm_transcribe(manager, &FXL_TRANSCRIPT_HEAD, sizeof FXL_TRANSCRIPT_HEAD);
    for (struct fxm_provider *at = manager->providers; at; at = at->next) {
        if (at->info.id != 0) {
            fxm_enroll(manager, at, false);
        }
    }
    return FXTMANAGER_OK;
}

static enum fxtmanager_status refuse_without_session(struct fxtmanager *manager) {
    return fxm_refuse(manager, FXTMANAGER_ERROR_NOT_INITIALIZED, "there is no session", 0);
}

static enum fxtmanager_status start(struct fxtmanager *manager,
                                    enum fxtmanager_disposition disposition,
                                    const struct fxtmanager_patterns *additional) {
    switch (manager->state) {
    case FXTMANAGER_READY:
        return refuse_without_session(manager);
    case FXTMANAGER_STARTING:
    case FXTMANAGER_STARTED:
        return fxm_refuse(manager, FXTMANAGER_ERROR_ALREADY_STARTED, "tracing has started", 0);
    case FXTMANAGER_STOPPING:
        return fxm_refuse(manager, FXTMANAGER_ERROR_STOPPING, "tracing is being stopped", 0);
    case FXTMANAGER_TERMINATING:
        return fxm_refuse(manager, FXTMANAGER_ERROR_TERMINATING, "the session is ending", 0);
    default:
        break;
    }
    const char *problem = (unsigned)disposition > FXTMANAGER_RETAIN
                              ? "the buffer disposition is unknown"
                              : fxm_patterns_problem(additional);
    if (problem) {
        return fxm_refuse(manager, FXTMANAGER_ERROR_INVALID, problem, 0);
    }
    if (!fxm_patterns_copy(&manager->additional, additional)) {
        return fxm_refuse(manager, FXTMANAGER_ERROR_SYSTEM, "cannot copy the categories", ENOMEM);
    }
    change_state(manager, FXTMANAGER_STARTING, manager->settings.start_timeout_ms);
    for (struct fxm_provider *at = manager->providers; at; at = at->next) {
        if (at->phase == FXM_STOPPED) {
            fxm_start_provider(manager, at, disposition ? disposition : FXTMANAGER_RETAIN);
        }
    }
    return FXTMANAGER_OK;
}

static enum fxtmanager_status stop(struct fxtmanager *manager, bool write_results) {
    if (manager->state == FXTMANAGER_READY) {
        return refuse_without_session(manager);
    }
    if (manager->state != FXTMANAGER_STARTING && manager->state != FXTMANAGER_STARTED) {
        return fxm_refuse(manager, FXTMANAGER_ERROR_NOT_STARTED, "tracing is not running", 0);
    }
    manager->writes_results = write_results;
    fxm_patterns_free(&manager->additional);
    change_state(manager, FXTMANAGER_STOPPING, manager->settings.stop_timeout_ms);
    for (struct fxm_provider *at = manager->providers; at; at = at->next) {
        fxm_stop_provider(manager, at);
    }
    return FXTMANAGER_OK;
}

static enum fxtmanager_status flush(struct fxtmanager *manager) {
    switch (manager->state) {
    case FXTMANAGER_READY:
        return refuse_without_session(manager);
    case FXTMANAGER_INITIALIZED:
    case FXTMANAGER_STARTING:
        return fxm_refuse(manager, FXTMANAGER_ERROR_NOT_STARTED, "tracing has not started", 0);
    case FXTMANAGER_STARTED:
        fxm_archive_deliver(&manager->archive);
        return FXTMANAGER_OK;
    default:
        return fxm_refuse(manager, FXTMANAGER_ERROR_ABORTED, "tracing has been stopped", 0);
    }
}

static enum fxtmanager_status terminate(struct fxtmanager *manager) {
    if (manager->state == FXTMANAGER_READY) {
        return refuse_without_session(manager);
    }
    if (manager->state != FXTMANAGER_TERMINATING) {
        change_state(manager, FXTMANAGER_TERMINATING, manager->settings.stop_timeout_ms);
        fxm_read_channels(manager); /* so that no process that was left out goes unheard */
        for (struct fxm_provider *at = manager->providers; at; at = at->next) {
            fxm_terminate_provider(manager, at);
        }
    }
    return FXTMANAGER_OK;
}

enum fxtmanager_status fxtmanager_initialize(struct fxtmanager *manager,
                                             const struct fxtmanager_config *config) {
    return fxm_enter(manager) ? fxm_leave(manager, initialize(manager, config))
                              : FXTMANAGER_ERROR_INVALID;
}

enum fxtmanager_status fxtmanager_start(struct fxtmanager *manager,
                                        enum fxtmanager_disposition disposition,
                                        const struct fxtmanager_patterns *additional) {
    static const struct fxtmanager_patterns none;
    if (!fxm_enter(manager)) {
        return FXTMANAGER_ERROR_INVALID;
    }
    return fxm_leave(manager, start(manager, disposition, additional ? additional : &none));
}

enum fxtmanager_status fxtmanager_stop(struct fxtmanager *manager, bool write_results) {
    return fxm_enter(manager) ? fxm_leave(manager, stop(manager, write_results))
                              : FXTMANAGER_ERROR_INVALID;
}

enum fxtmanager_status fxtmanager_flush(struct fxtmanager *manager) {
    return fxm_enter(manager) ? fxm_leave(manager, flush(manager)) : FXTMANAGER_ERROR_INVALID;
}

enum fxtmanager_status fxtmanager_terminate(struct fxtmanager *manager) {
    return fxm_enter(manager) ? fxm_leave(manager, terminate(manager)) : FXTMANAGER_ERROR_INVALID;
}
