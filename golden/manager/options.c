#include "manager/options.h"

#include <string.h>

#include "manager/state.h"

static const uint64_t defaults[FXM_OPTION_COUNT] = {[FXTMANAGER_OPTION_MAX_FAULT_EVENTS] = 8};

/* `named_count` if the name is not there. */
static size_t find_name(const struct fxm_options *options, const char *name) {
    size_t at = 0;
    while (at < options->named_count && strcmp(options->named[at].name, name) != 0) {
        at++;
    }
    return at;
}

uint64_t fxm_option_for(const struct fxm_options *options, const char *provider,
                        enum fxtmanager_option option) {
    size_t at = find_name(options, provider);
    if (at < options->named_count && options->named[at].values[option].is_set) {
        return options->named[at].values[option].value;
    }
    return options->shared[option].is_set ? options->shared[option].value : defaults[option];
}

/* A NULL name stands for all providers. Returns what is wrong, or NULL. */
static const char *store(struct fxm_options *options, const char *name,
                         enum fxtmanager_option option, uint64_t value) {
    if ((unsigned)option >= FXM_OPTION_COUNT) {
        return "the option is unknown";
    }
    struct fxm_option_value *values = options->shared;
    if (name) {
        size_t at = find_name(options, name);
        if (strlen(name) > FXTMANAGER_MAX_NAME_BYTES) {
            return "a provider's name is longer than 100 bytes";
        }
        if (at == FXTMANAGER_MAX_SPECS) {
            return "options are set for 100 names already";
        }
        if (at == options->named_count) {
            memcpy(options->named[options->named_count++].name, name, strlen(name) + 1);
        }
        values = options->named[at].values;
    }
    values[option] = (struct fxm_option_value){true, value};
    return NULL;
}

static enum fxtmanager_status set(struct fxtmanager *manager, const char *name,
                                  enum fxtmanager_option option, uint64_t value) {
    if (manager->is_busy) {
        return fxm_refuse(manager, FXTMANAGER_ERROR_INVALID, "a callback may not make this call",
                          0);
    }
    if (manager->state != FXTMANAGER_READY) {
        return fxm_refuse(manager, FXTMANAGER_ERROR_ALREADY_INITIALIZED,
                          "options are set before a session", 0);
    }
    const char *problem = store(&manager->options, name, option, value);
    return problem ? fxm_refuse(manager, FXTMANAGER_ERROR_INVALID, problem, 0) : FXTMANAGER_OK;
}

enum fxtmanager_status fxtmanager_set(struct fxtmanager *manager, enum fxtmanager_option option,
                                      uint64_t value) {
    return set(manager, NULL, option, value);
}

enum fxtmanager_status fxtmanager_set_for(struct fxtmanager *manager, const char *name,
                                          enum fxtmanager_option option, uint64_t value) {
    return name ? set(manager, name, option, value)
                : fxm_refuse(manager, FXTMANAGER_ERROR_INVALID, "the provider's name is NULL", 0);
}
