#include "damage/group.h"

#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/program.h"
#include "input/input.h"
#include "support/trace.h"

static void add_member(struct group *group, struct source source, const char *name) {
    group->members = resize(group->members, (group->count + 1) * sizeof *group->members);
    size_t size = strlen(name) + 1;
    group->members[group->count++] =
        (struct member){{.source = source}, memcpy(resize(NULL, size), name, size)};
}

static bool has_error(const struct source *source) {
    struct trial trial = {0};
    struct result result;
    trial_start(&trial, source);
    bool faulty = !trial_run(&trial, &result) || result.has_error;
    trial_free(&trial);
    return faulty;
}

static bool add_file(struct group *group, const char *program, const char *path, bool required) {
    struct fxl_input *input = fxl_input_open(path, false);
    if (!input) {
        complain(program, "%s: %s", path, strerror(errno));
        return false;
    }
    struct fxt_text_buffer bytes = {0};
    struct fxt_bytes piece;
    enum fxl_input_status status = FXL_INPUT_MORE;
    while ((status = fxl_input_read(input, &piece.data, &piece.length)) == FXL_INPUT_MORE) {
        append(&bytes, piece.data, piece.length);
    }
    if (status != FXL_INPUT_END) {
        complain(program, "%s: %s", path, fxl_input_problem(input));
    }
    fxl_input_close(input);
    struct source source;
    if (source_adopt(&source, bytes) && status == FXL_INPUT_END && !has_error(&source)) {
        add_member(group, source, path);
        return true;
    }
    source_free(&source);
    if (required && status == FXL_INPUT_END) {
        complain(program, "%s: only a trace without an error can be the truth", path);
    }
    return !required && status == FXL_INPUT_END;
}

static bool add_matches(struct group *group, const char *program, const char *folder,
                        const char *files) {
    char pattern[4096];
    glob_t found = {0};
    (void)snprintf(pattern, sizeof pattern, "%s/%s", folder, files);
    bool done = glob(pattern, 0, NULL, &found) == 0;
    if (!done) {
        complain(program, "no file matches %s", pattern);
    }
    for (size_t i = 0; done && i < found.gl_pathc; i++) {
        done = add_file(group, program, found.gl_pathv[i], false);
    }
    globfree(&found);
    return done;
}

bool group_load(struct group *group, const char *program, const char *name, size_t size,
                uint64_t seed) {
    *group = (struct group){0};
    for (size_t i = 0; i < MADE_SOURCES; i++) {
        if (strcmp(name, made_source_names[i]) == 0) {
            struct source source;
            source_make(&source, (enum made_source)i, size, seed);
            add_member(group, source, name);
            return true;
        }
    }
    if (strcmp(name, "golden") == 0) {
        return add_matches(group, program, SOURCE_ROOT, "golden/archives/*.fxt");
    }
    if (strcmp(name, "samples") == 0) {
        const char *folder = getenv("FXTLINT_SAMPLES");
        return !folder || add_matches(group, program, folder, "fxt/*.fxt*");
    }
    return add_file(group, program, name, true);
}

void group_free(struct group *group) {
    for (size_t i = 0; i < group->count; i++) {
        subject_free(&group->members[i].subject);
        free(group->members[i].name);
    }
    free(group->members);
}
