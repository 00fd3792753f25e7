#include "manager/settings.h"

#include <stdlib.h>
#include <string.h>

#include "binding/binding.h"

enum {
    DEFAULT_BUFFER_BYTES = 4 << 20,
    DEFAULT_START_TIMEOUT_MS = 5000,
    DEFAULT_STOP_TIMEOUT_MS = 60000
};

const char *fxm_patterns_problem(const struct fxtmanager_patterns *patterns) {
    for (size_t i = 0; i < patterns->count; i++) {
        if (!patterns->items || !patterns->items[i]) {
            return "a category is NULL";
        }
        if (strlen(patterns->items[i]) > FXTMANAGER_MAX_NAME_BYTES) {
            return "a category is longer than 100 bytes";
        }
    }
    return NULL;
}

static const char *share_problem(const struct fxtmanager_patterns *categories, size_t others,
                                 uint64_t buffer_bytes) {
    if (buffer_bytes > FXL_MAX_BUFFER_BYTES) {
        return "a buffer is larger than 4 GiB";
    }
    if (categories->count > FXTMANAGER_MAX_CATEGORIES - others) {
        return "there are more than 5000 categories for a provider";
    }
    return fxm_patterns_problem(categories);
}

const char *fxm_config_problem(const struct fxtmanager_config *config) {
    if (!config || !config->on_output) {
        return "there is no output";
    }
    if ((unsigned)config->buffering_mode > FXTMANAGER_STREAMING) {
        return "the buffering mode is unknown";
    }
    if (config->version && config->version->major == 0 && config->version->minor == 0) {
        return "the oldest format that can be written is 0.1";
    }
    if (config->spec_count > FXTMANAGER_MAX_SPECS) {
        return "there are more than 100 provider specs";
    }
    if (config->spec_count > 0 && !config->specs) {
        return "the provider specs are NULL";
    }
    const char *problem = share_problem(&config->categories, 0, config->buffer_bytes);
    for (size_t i = 0; i < config->spec_count && !problem; i++) {
        const struct fxtmanager_spec *spec = &config->specs[i];
        problem =
            spec->name && strlen(spec->name) > FXTMANAGER_MAX_NAME_BYTES
                ? "a provider's name is longer than 100 bytes"
                : share_problem(&spec->categories, config->categories.count, spec->buffer_bytes);
    }
    return problem;
}

bool fxm_patterns_copy(struct fxm_patterns *copy, const struct fxtmanager_patterns *patterns) {
    size_t count =
        patterns->count < FXTMANAGER_MAX_CATEGORIES ? patterns->count : FXTMANAGER_MAX_CATEGORIES;
    *copy = (struct fxm_patterns){0};
    if (count == 0) {
        return true;
    }
    copy->items = (const char **)malloc(count * (sizeof(char *) + FXTMANAGER_MAX_NAME_BYTES + 1));
    if (!copy->items) {
        return false;
    }
    for (char *text = (char *)(copy->items + count); copy->count < count; copy->count++) {
        copy->items[copy->count] = text;
        text = stpcpy(text, patterns->items[copy->count]) + 1;
    }
    return true;
}

void fxm_patterns_free(struct fxm_patterns *patterns) {
    free((void *)patterns->items);
    *patterns = (struct fxm_patterns){0};
}

static uint64_t or_default(uint64_t value, uint64_t fallback) {
    return value != 0 ? value : fallback;
}

bool fxm_settings_copy(struct fxm_settings *settings, const struct fxtmanager_config *config) {
    *settings = (struct fxm_settings){
        .mode = (enum fxl_buffer_mode)(or_default(config->buffering_mode, FXTMANAGER_ONESHOT) -
                                       FXTMANAGER_ONESHOT),
        .buffer_bytes = or_default(config->buffer_bytes, DEFAULT_BUFFER_BYTES),
        .start_timeout_ms = or_default(config->start_timeout_ms, DEFAULT_START_TIMEOUT_MS),
        .stop_timeout_ms = or_default(config->stop_timeout_ms, DEFAULT_STOP_TIMEOUT_MS),
        .specs = calloc(config->spec_count + 1, sizeof *settings->specs)};
    bool is_copied =
        settings->specs && fxm_patterns_copy(&settings->categories, &config->categories);
    for (size_t i = 0; i < config->spec_count && is_copied; i++) {
        const struct fxtmanager_spec *spec = &config->specs[i];
        if (spec->name) {
            struct fxm_spec *copy = &settings->specs[settings->spec_count++];
            memcpy(copy->name, spec->name, strlen(spec->name) + 1);
            copy->buffer_bytes = spec->buffer_bytes;
            is_copied = fxm_patterns_copy(&copy->categories, &spec->categories);
        }
    }
    return is_copied;
}

void fxm_settings_free(struct fxm_settings *settings) {
    for (size_t i = 0; i < settings->spec_count; i++) {
        fxm_patterns_free(&settings->specs[i].categories);
    }
    fxm_patterns_free(&settings->categories);
    free(settings->specs);
    *settings = (struct fxm_settings){0};
}

/* The last of a name wins. */
static const struct fxm_spec *spec_for(const struct fxm_settings *settings, const char *provider) {
    static const struct fxm_spec none;
    for (size_t i = settings->spec_count; i-- > 0;) {
        if (strcmp(settings->specs[i].name, provider) == 0) {
            return &settings->specs[i];
        }
    }
    return &none;
}

uint64_t fxm_buffer_bytes_for(const struct fxm_settings *settings, const char *provider) {
    uint64_t bytes = or_default(spec_for(settings, provider)->buffer_bytes, settings->buffer_bytes);
    return (bytes + FXL_BUFFER_PAGE_BYTES - 1) / FXL_BUFFER_PAGE_BYTES * FXL_BUFFER_PAGE_BYTES;
}

int fxm_session_patterns(const struct fxm_settings *settings, const char *provider) {
    const struct fxm_patterns *shared = &settings->categories;
    const struct fxm_patterns *own = &spec_for(settings, provider)->categories;
    size_t count = shared->count + own->count;
    const char **items = (const char **)calloc(count + 1, sizeof *items);
    if (!items) {
        return -1;
    }
    for (size_t i = 0; i < count; i++) {
        items[i] = i < shared->count ? shared->items[i] : own->items[i - shared->count];
    }
    int fd = fxb_pattern_file(items, count);
    free((void *)items);
    return fd;
}

int fxm_run_patterns(const struct fxm_settings *settings, const char *provider,
                     const struct fxm_patterns *additional) {
    size_t room = FXTMANAGER_MAX_CATEGORIES - settings->categories.count -
                  spec_for(settings, provider)->categories.count;
    return fxb_pattern_file(additional->items, additional->count < room ? additional->count : room);
}
