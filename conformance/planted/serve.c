#include "serve.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PATH_BYTES = 4096,
    STATUS_CRASHED = 2
};

static bool read_path(FILE *requests, char *path) {
    if (!fgets(path, PATH_BYTES, requests)) {
        return false;
    }
    path[strcspn(path, "\n")] = '\0';
    return true;
}

static void redirect(const char *path, int flags, int fd) {
    int opened = open(path, flags, 0666);
    if (opened < 0 || dup2(opened, fd) < 0) {
        perror(path);
        _Exit(STATUS_CRASHED);
    }
    close(opened);
}

void serve_if_offered(void) {
    char input[PATH_BYTES];
    char output[PATH_BYTES];
    if (!getenv("FXTCONFORM_LONG_LIVED")) {
        return;
    }
    puts("fxtconform long-lived 1");
    /* The runner waits for each answer, so nothing is left in the buffer of standard input. */
    while (fflush(stdout) == 0 && read_path(stdin, input) && read_path(stdin, output)) {
        int status = 0;
        pid_t child = fork();
        if (child == 0) {
            redirect(input, O_RDONLY, STDIN_FILENO);
            redirect(output, O_WRONLY | O_CREAT | O_TRUNC, STDOUT_FILENO);
            return;
        }
        bool exited = child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status);
        printf("%d\n", exited ? WEXITSTATUS(status) : STATUS_CRASHED);
    }
    exit(0);
}
