#include "manager/ledger.h"

#include <stdlib.h>
#include <string.h>

#include "core/utf8.h"

static bool grow(struct fxm_ledger *ledger) {
    size_t capacity = ledger->capacity ? 2 * ledger->capacity : 8;
    size_t *by_id = realloc(ledger->by_id, capacity * sizeof *by_id);
    if (!by_id) {
        return false;
    }
    ledger->by_id = by_id;
    struct fxm_account *accounts = realloc(ledger->accounts, capacity * sizeof *accounts);
    if (!accounts) {
        return false;
    }
    memset(accounts + ledger->capacity, 0, (capacity - ledger->capacity) * sizeof *accounts);
    ledger->accounts = accounts;
    ledger->capacity = capacity;
    return true;
}

bool fxm_ledger_open(struct fxm_ledger *ledger, const struct fxm_account *account, size_t *slot) {
    if (ledger->count == ledger->capacity && !grow(ledger)) {
        return false;
    }
    while (ledger->accounts[ledger->lowest_free].id != 0) {
        ledger->lowest_free++;
    }
    *slot = ledger->lowest_free;
    ledger->accounts[*slot] = *account;
    ledger->by_id[ledger->count++] = *slot;
    return true;
}

static bool has_news(const struct fxm_account *account) {
    return account->is_announced || account->has_reported || account->faults > 0;
}

void fxm_ledger_close(struct fxm_ledger *ledger, size_t slot) {
    if (has_news(&ledger->accounts[slot])) {
        return;
    }
    size_t at = --ledger->count;
    while (ledger->by_id[at] != slot) {
        at--;
    }
    memmove(ledger->by_id + at, ledger->by_id + at + 1,
            (ledger->count - at) * sizeof *ledger->by_id);
    ledger->accounts[slot] = (struct fxm_account){0};
    ledger->lowest_free = slot < ledger->lowest_free ? slot : ledger->lowest_free;
}

void fxm_ledger_free(struct fxm_ledger *ledger) {
    free(ledger->accounts);
    free(ledger->by_id);
    *ledger = (struct fxm_ledger){0};
}

void fxm_account_report(const struct fxm_account *account, fxtmanager_stats_fn *on_stats,
                        void *context) {
    if (!has_news(account)) {
        return;
    }
    struct fxtmanager_provider provider = {account->id, account->pid, account->name};
    struct fxtmanager_stats stats = {.provider = &provider,
                                     .buffering_mode =
                                         (enum fxtmanager_mode)(account->mode + FXTMANAGER_ONESHOT),
                                     .buffer_wrapped_count = account->wrapped_count,
                                     .records_dropped = account->dropped,
                                     .percentage_durable_buffer_used = account->durable_percent,
                                     .non_durable_bytes_written = account->rolling_bytes,
                                     .faults = account->faults};
    on_stats(context, &stats);
}

void fxm_copy_text(char *copy, const char *text, size_t length) {
    memmove(copy, text, length);
    copy[length] = '\0';
    for (size_t at = 0; at < length;) {
        at += fxl_utf8_valid_prefix((const uint8_t *)copy + at, strlen(copy + at));
        if (at < length) {
            copy[at] = '?';
        }
    }
}
