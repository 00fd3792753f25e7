#include "matrix.h"

#include <stdlib.h>

#include "common/help.h"
#include "common/output.h"
#include "page.h"

enum option {
    OUTPUT,
    HELP,
    OPTION_COUNT
};

static const struct option_spec specs[OPTION_COUNT + 1] = {
    [OUTPUT] = {"output", "FILE", "write the page there, not to standard output", 'o'},
    [HELP] = {"help", NULL, "show this help", 'h'},
};

struct request {
    const char *paths[MATRIX_MAX_FILES];
    size_t path_count;
    const char *output;
    bool help;
};

static bool read_request(struct request *request, char **arguments) {
    struct options options = {.program = MATRIX_PROGRAM, .specs = specs, .rest = arguments};
    for (int option = 0; (option = options_next(&options)) != OPTIONS_END;) {
        if (option == OPTIONS_ERROR) {
            return false;
        }
        if (option == HELP) {
            request->help = true;
            return true;
        }
        if (option == OUTPUT) {
            request->output = options.value;
        } else if (request->path_count < MATRIX_MAX_FILES) {
            request->paths[request->path_count++] = options.value;
        } else {
            usage_error(MATRIX_PROGRAM, "a page takes at most %d result files", MATRIX_MAX_FILES);
            return false;
        }
    }
    if (request->path_count == 0) {
        usage_error(MATRIX_PROGRAM, "no result file was given");
    }
    return request->path_count > 0;
}

static void write_help(FILE *stream) {
    fputs(
        "Usage: " MATRIX_PROGRAM " [OPTION...] RESULT...\n"
        "Make one HTML page of implementations against cases. Each RESULT comes from\n"
        "`fxtconform reader`, `writer` or `provider` with --format json; - is standard input.\n\n",
        stream);
    options_write_help(stream, specs);
    fputs("\nExit status: 0 the page was written, whatever it shows; 2 it was not.\n", stream);
}

static bool write_tables(const char *path, const struct results *files, size_t file_count) {
    struct matrix_table tables[RESULTS_MODE_COUNT] = {0};
    bool ok = true;
    for (enum results_mode mode = 0; ok && mode < RESULTS_MODE_COUNT; mode++) {
        ok = matrix_table_fill(&tables[mode], mode, files, file_count);
    }
    struct output output;
    ok = ok && output_open(&output, MATRIX_PROGRAM, path);
    if (ok) {
        matrix_write_page(output.stream, tables);
        ok = output_commit(&output);
    }
    for (enum results_mode mode = 0; mode < RESULTS_MODE_COUNT; mode++) {
        free(tables[mode].rows);
    }
    return ok;
}

static bool write_matrix(const struct request *request) {
    struct results files[MATRIX_MAX_FILES];
    bool ok = true;
    for (size_t i = 0; i < request->path_count; i++) {
        ok = results_read(&files[i], request->paths[i]) && ok;
    }
    ok = ok && write_tables(request->output, files, request->path_count);
    for (size_t i = 0; i < request->path_count; i++) {
        results_release(&files[i]);
    }
    return ok;
}

enum exit_status matrix_command(char **argv) {
    struct request request = {0};
    if (!read_request(&request, argv + 2)) {
        return STATUS_TROUBLE;
    }
    if (request.help) {
        return show_help(MATRIX_PROGRAM, write_help);
    }
    return write_matrix(&request) ? STATUS_CLEAN : STATUS_TROUBLE;
}
