/* Asking the providers which categories they know. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "binding/counter.h"
#include "core/memory.h"
#include "manager/state.h"

enum {
    DEFAULT_TIMEOUT_MS = 1000
};

static const char *description_of(const char *entry) {
    return entry + strlen(entry) + 1;
}

/* False if it is too long. */
static bool add(struct fxm_survey *survey, const char *name, const char *description) {
    size_t name_length = strlen(name);
    size_t description_length = strlen(description);
    if (name_length > FXTMANAGER_MAX_NAME_BYTES ||
        description_length > FXTMANAGER_MAX_DESCRIPTION_BYTES) {
        return false;
    }
    char **entries = (char **)fxl_grow(NULL, (void *)survey->entries, &survey->capacity,
                                       survey->count + 1, sizeof *entries);
    survey->entries = entries ? entries : survey->entries;
    char *entry = entries ? malloc(name_length + description_length + 2) : NULL;
    if (entry) {
        fxm_copy_text(entry, name, name_length);
        fxm_copy_text(entry + name_length + 1, description, description_length);
        survey->entries[survey->count++] = entry;
    }
    survey->lacks_memory |= !entry;
    return true;
}

void fxm_take_category(struct fxtmanager *manager, struct fxm_provider *provider,
                       const struct fxb_message *message) {
    const char *name = message->text;
    if (!provider->owes_categories || message->head.value != manager->survey.number) {
        return;
    }
    if (message->head.type == FXB_CATEGORIES_END) {
        provider->owes_categories = false;
    } else if (message->head.type == FXB_CATEGORY &&
               (++provider->category_count > FXTMANAGER_MAX_CATEGORIES ||
                !add(&manager->survey, name,
                     strlen(name) < message->text_length ? description_of(name) : ""))) {
        fxm_report_fault(manager, provider, "its categories are too many or too long");
        provider->owes_categories = false;
    }
}

static bool is_answer_due(const struct fxtmanager *manager) {
    for (const struct fxm_provider *at = manager->providers; at; at = at->next) {
        if (at->owes_categories && !at->is_broken) {
            return true;
        }
    }
    return false;
}

static void ask_providers(struct fxtmanager *manager, uint64_t timeout_ms) {
    struct fxb_message request = {
        .head = {.type = FXB_GET_CATEGORIES, .value = ++manager->survey.number}};
    for (struct fxm_provider *at = manager->providers; at; at = at->next) {
        if (at->info.id != 0) {
            at->owes_categories = true;
            at->category_count = 0;
            fxm_send(manager, at, &request);
        }
    }
    uint64_t start = fxb_monotonic();
    for (uint64_t spent_ms = 0; is_answer_due(manager) && spent_ms < timeout_ms;
         spent_ms = (fxb_monotonic() - start) / FXB_NANOSECONDS_PER_MS) {
        uint64_t left_ms = timeout_ms - spent_ms;
        fxm_turn(manager, left_ms < INT_MAX ? (int)left_ms : INT_MAX);
    }
    for (struct fxm_provider *at = manager->providers; at; at = at->next) {
        at->owes_categories = false;
    }
}

static int compare(const void *left, const void *right) {
    const char *one = *(char *const *)left;
    const char *other = *(char *const *)right;
    int order = strcmp(one, other);
    return order != 0 ? order : strcmp(description_of(one), description_of(other));
}

static void list(struct fxm_survey *survey, fxtmanager_category_fn *each, void *context) {
    char **entries = survey->entries;
    if (survey->count > 1) {
        qsort((void *)entries, survey->count, sizeof *entries, compare);
    }
    for (size_t i = 0; i < survey->count; i++) {
        if (i == 0 || compare((void *)&entries[i - 1], (void *)&entries[i]) != 0) {
            each(context, &(struct fxtmanager_category){entries[i], description_of(entries[i])});
        }
    }
}

enum fxtmanager_status fxtmanager_get_known_categories(struct fxtmanager *manager,
                                                       const struct fxtmanager_category *own,
                                                       size_t own_count, uint64_t timeout_ms,
                                                       fxtmanager_category_fn *each,
                                                       void *context) {
    struct fxm_survey *survey = &manager->survey;
    enum fxtmanager_status status = FXTMANAGER_OK;
    if (!fxm_enter(manager)) {
        return FXTMANAGER_ERROR_INVALID;
    }
    for (size_t i = 0; i < own_count && status == FXTMANAGER_OK; i++) {
        if (!own[i].name ||
            !add(survey, own[i].name, own[i].description ? own[i].description : "")) {
            status = fxm_refuse(manager, FXTMANAGER_ERROR_INVALID,
                                "a category has no name, or is too long", 0);
        }
    }
    if (status == FXTMANAGER_OK) {
        ask_providers(manager, timeout_ms ? timeout_ms : DEFAULT_TIMEOUT_MS);
        if (survey->lacks_memory) {
            status = fxm_refuse(manager, FXTMANAGER_ERROR_SYSTEM, "cannot list categories", ENOMEM);
        } else {
            list(survey, each, context);
        }
    }
    while (survey->count > 0) {
        free(survey->entries[--survey->count]);
    }
    free((void *)survey->entries);
    *survey = (struct fxm_survey){.number = survey->number};
    fxm_leave(manager, status);
    return status;
}
