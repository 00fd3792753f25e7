#include "trace/categories.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/utf8.h"
#include "trace/link.h"
#include "trace/sites.h"

enum {
    MAX_PATTERN_FILE_BYTES = FXB_MAX_CATEGORIES * (FXB_MAX_NAME_BYTES + 1)
};

static struct patterns {
    char *texts; /* each ended by a NUL */
    size_t length;
} lists[2];

/* Each is a name and a description, both ended by a NUL. */
static char *known[FXB_MAX_CATEGORIES];
static size_t known_count;
static pthread_mutex_t knowing = PTHREAD_MUTEX_INITIALIZER;

bool fxp_read_patterns(enum fxp_pattern_list list, int fd) {
    struct stat status = {0};
    free(lists[list].texts);
    lists[list] = (struct patterns){0};
    if (fd < 0) {
        return true;
    }
    if (fstat(fd, &status) != 0 || status.st_size > MAX_PATTERN_FILE_BYTES) {
        errno = EINVAL;
        return false;
    }
    size_t length = (size_t)status.st_size;
    char *texts = calloc(length + 1, 1);
    if (!texts || pread(fd, texts, length, 0) != (ssize_t)length) {
        free(texts);
        return false;
    }
    lists[list] = (struct patterns){texts, length};
    return true;
}

static bool matches_any(const struct patterns *list, const char *category) {
    for (size_t at = 0; at < list->length;) {
        const char *pattern = list->texts + at;
        size_t length = strlen(pattern);
        bool is_prefix = length > 0 && pattern[length - 1] == '*';
        if (strncmp(category, pattern, is_prefix ? length - 1 : length + 1) == 0) {
            return true;
        }
        at += length + 1;
    }
    return false;
}

bool fxp_category_is_on(const char *category) {
    return category && category[0] != '\0' &&
           (lists[FXP_TRACE_PATTERNS].length == 0 ||
            matches_any(&lists[FXP_TRACE_PATTERNS], category) ||
            matches_any(&lists[FXP_RUN_PATTERNS], category));
}

void fxp_categories_lock(void) {
    pthread_mutex_lock(&knowing);
}

void fxp_categories_unlock(void) {
    pthread_mutex_unlock(&knowing);
}

static bool is_text_within(const char *text, size_t most) {
    size_t length = strnlen(text, most + 1);
    return length <= most && fxl_utf8_valid_prefix((const uint8_t *)text, length) == length;
}

/* Without a description, one that was given earlier stays. */
static bool learn(const char *name, const char *description) {
    size_t at = 0;
    if (!name || name[0] == '\0' || !is_text_within(name, FXB_MAX_NAME_BYTES) ||
        !is_text_within(description, FXB_MAX_DESCRIPTION_BYTES)) {
        return false;
    }
    while (at < known_count && strcmp(known[at], name) != 0) {
        at++;
    }
    if (at < known_count && description[0] == '\0') {
        return true;
    }
    char *entry = at < FXB_MAX_CATEGORIES ? malloc(strlen(name) + strlen(description) + 2) : NULL;
    if (!entry) {
        return false;
    }
    stpcpy(stpcpy(entry, name) + 1, description);
    free(known[at]);
    known[at] = entry;
    known_count += at == known_count;
    return true;
}

bool fxttrace_describe_category(const char *name, const char *description) {
    fxp_categories_lock();
    bool is_known = learn(name, description ? description : "");
    fxp_categories_unlock();
    return is_known;
}

static void learn_name(const char *name) {
    learn(name, "");
}

void fxp_send_categories(uint32_t request) {
    struct fxb_message message = {.head = {.type = FXB_CATEGORY, .value = request}};
    bool is_sent = true;
    fxp_categories_lock();
    fxp_sites_each_category(learn_name);
    for (size_t i = 0; i < known_count && is_sent; i++) {
        size_t name_bytes = strlen(known[i]) + 1;
        message.text_length = name_bytes + strlen(known[i] + name_bytes);
        memcpy(message.text, known[i], message.text_length);
        is_sent = fxp_send_message(&message);
    }
    fxp_categories_unlock();
    if (is_sent) {
        message = (struct fxb_message){.head = {.type = FXB_CATEGORIES_END, .value = request}};
        fxp_send_message(&message);
    }
}
