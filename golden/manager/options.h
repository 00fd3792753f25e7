/* What fxtmanager_set and fxtmanager_set_for have set. All zeros gives every default. */
#ifndef FXM_OPTIONS_H
#define FXM_OPTIONS_H

#include <fxtmanager/manager.h>

enum {
    FXM_OPTION_COUNT = FXTMANAGER_OPTION_MAX_FAULT_EVENTS + 1
};

struct fxm_option_value {
    bool is_set;
    uint64_t value;
};

struct fxm_options {
    struct fxm_option_value shared[FXM_OPTION_COUNT];
    struct {
        char name[FXTMANAGER_MAX_NAME_BYTES + 1];
        struct fxm_option_value values[FXM_OPTION_COUNT];
    } named[FXTMANAGER_MAX_SPECS];
    size_t named_count;
};

uint64_t fxm_option_for(const struct fxm_options *options, const char *provider,
                        enum fxtmanager_option option);

#endif
