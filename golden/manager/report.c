/* What the caller is told: errors, events, the transcript, alerts and lists. */
#include <stdio.h>
#include <string.h>

#include "binding/counter.h"
#include "manager/state.h"

void fxm_describe(char *line, const char *text, int error) {
    snprintf(line, FXM_FAILURE_BYTES, "%s%s%s", text, error ? ": " : "",
             error ? strerror(error) : "");
}

enum fxtmanager_status fxm_refuse(struct fxtmanager *manager, enum fxtmanager_status status,
                                  const char *text, int error) {
    fxm_describe(manager->failure, text, error);
    return status;
}

const char *fxtmanager_failure(const struct fxtmanager *manager) {
    return manager->failure;
}

void fxm_emit(struct fxtmanager *manager, enum fxtmanager_event_kind kind,
              const struct fxm_provider *provider, const char *text) {
    struct fxtmanager_event event = {kind, manager->state, provider ? &provider->info : NULL, text};
    if (manager->on_event) {
        manager->on_event(manager->context, &event);
    }
}

void fxm_report_fault(struct fxtmanager *manager, const struct fxm_provider *provider,
                      const char *text) {
    if (provider->phase != FXM_OUTSIDE) {
        uint32_t *faults = &fxm_account_of(manager, provider)->faults;
        *faults += *faults < UINT32_MAX;
        if (*faults >
            fxm_option_for(&manager->options, provider->name, FXTMANAGER_OPTION_MAX_FAULT_EVENTS)) {
            return;
        }
    }
    fxm_emit(manager, FXTMANAGER_EVENT_FAULT, provider, text);
}

void fxm_report_failure(struct fxtmanager *manager, const struct fxm_provider *provider,
                        const char *text, int error) {
    char line[FXM_FAILURE_BYTES];
    fxm_describe(line, text, error);
    fxm_emit(manager, FXTMANAGER_EVENT_FAILURE, provider, line);
}

void fxm_transcribe(struct fxtmanager *manager, const void *bytes, size_t length) {
    if (manager->on_transcript &&
        !manager->on_transcript(manager->archive.context, bytes, length)) {
        manager->on_transcript = NULL;
        fxm_archive_fail(&manager->archive, "the transcript took no more", 0);
    }
}

void fxm_transcribe_command(struct fxtmanager *manager, const struct fxm_provider *provider,
                            enum fxl_entry_kind kind, uint32_t data32, uint64_t data64) {
    struct fxl_entry entry =
        fxl_command_entry(kind, provider->info.id, fxb_monotonic(), data32, data64);
    fxm_transcribe(manager, &entry, sizeof entry);
}

void fxm_transcribe_packet(struct fxtmanager *manager, const struct fxm_provider *provider,
                           enum fxl_entry_kind kind, const struct fxl_packet *packet,
                           size_t length) {
    struct fxl_entry entry =
        fxl_packet_entry(kind, provider->info.id, fxb_monotonic(), packet, length);
    fxm_transcribe(manager, &entry, sizeof entry);
}

static void drop_oldest(struct fxm_alerts *alerts) {
    alerts->oldest = (alerts->oldest + 1) % FXM_MAX_QUEUED_ALERTS;
    alerts->count--;
}

static void answer_watchers(struct fxtmanager *manager) {
    struct fxm_alerts *alerts = &manager->alerts;
    while (alerts->watchers > 0 && alerts->count > 0) {
        char name[sizeof alerts->names[0]];
        memcpy(name, alerts->names[alerts->oldest], sizeof name);
        drop_oldest(alerts);
        alerts->watchers--;
        fxm_emit(manager, FXTMANAGER_EVENT_ALERT, NULL, name);
    }
}

void fxm_take_alert(struct fxtmanager *manager, const struct fxl_packet *packet) {
    struct fxm_alerts *alerts = &manager->alerts;
    if (alerts->count == FXM_MAX_QUEUED_ALERTS) {
        drop_oldest(alerts);
    }
    memcpy(alerts->names[(alerts->oldest + alerts->count++) % FXM_MAX_QUEUED_ALERTS],
           (const char *)packet + sizeof packet->request, FXL_MAX_ALERT_BYTES);
    answer_watchers(manager);
}

enum fxtmanager_status fxtmanager_watch_alert(struct fxtmanager *manager) {
    if (manager->state == FXTMANAGER_READY) {
        return fxm_refuse(manager, FXTMANAGER_ERROR_NOT_INITIALIZED, "there is no session", 0);
    }
    bool was_busy = manager->is_busy;
    manager->is_busy = true;
    manager->alerts.watchers++;
    answer_watchers(manager);
    manager->is_busy = was_busy;
    return FXTMANAGER_OK;
}

void fxtmanager_get_providers(const struct fxtmanager *manager, fxtmanager_provider_fn *each,
                              void *context) {
    for (const struct fxm_provider *at = manager->providers; at; at = at->next) {
        if (at->info.id != 0 && at->channel.fd >= 0) {
            each(context, &at->info);
        }
    }
}

void fxtmanager_get_stats(const struct fxtmanager *manager, fxtmanager_stats_fn *each,
                          void *context) {
    const struct fxm_ledger *ledger = &manager->ledger;
    for (size_t i = 0; i < ledger->count; i++) {
        fxm_account_report(&ledger->accounts[ledger->by_id[i]], each, context);
    }
}
