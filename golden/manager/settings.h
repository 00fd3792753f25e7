/* A session's own, checked copy of its configuration. */
#ifndef FXM_SETTINGS_H
#define FXM_SETTINGS_H

#include <fxtmanager/manager.h>

#include "provider/layout.h"

/* One allocation holds the pointers and the text. All zeros is an empty list. */
struct fxm_patterns {
    const char **items;
    size_t count;
};

struct fxm_spec {
    char name[FXTMANAGER_MAX_NAME_BYTES + 1];
    uint64_t buffer_bytes;
    struct fxm_patterns categories;
};

struct fxm_settings {
    enum fxl_buffer_mode mode;
    uint64_t buffer_bytes;
    uint64_t start_timeout_ms;
    uint64_t stop_timeout_ms;
    struct fxm_patterns categories;
    struct fxm_spec *specs;
    size_t spec_count;
};

/* What is wrong with it, or NULL. */
const char *fxm_config_problem(const struct fxtmanager_config *config);
const char *fxm_patterns_problem(const struct fxtmanager_patterns *patterns);

/* False without memory; what was copied must still be freed. */
bool fxm_settings_copy(struct fxm_settings *settings, const struct fxtmanager_config *config);
bool fxm_patterns_copy(struct fxm_patterns *copy, const struct fxtmanager_patterns *patterns);

void fxm_settings_free(struct fxm_settings *settings);
void fxm_patterns_free(struct fxm_patterns *patterns);

uint64_t fxm_buffer_bytes_for(const struct fxm_settings *settings, const char *provider);

/* The files for INITIALIZE and START, or -1 and errno. Patterns past the limit are left out. */
int fxm_session_patterns(const struct fxm_settings *settings, const char *provider);
int fxm_run_patterns(const struct fxm_settings *settings, const char *provider,
                     const struct fxm_patterns *additional);

#endif
