#include "common/program.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/escape.h"

static void do_nothing(int number) {
    (void)number;
}

void program_start(void) {
    /* Input is opened for writing and output for reading, so that using the stream still fails. */
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0) {
            (void)open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
    /* A handler, because child programs would inherit SIG_IGN. */
    struct sigaction action = {.sa_handler = do_nothing, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGPIPE, &action, NULL);
    sigaction(SIGXFSZ, &action, NULL);
    /* musl makes no buffer by itself, and the messages of parallel checks would mix. */
    static char line[8192];
    (void)setvbuf(stderr, line, _IOLBF, sizeof line);
}

void vcomplain(const char *program, const char *format, va_list arguments) {
    char message[10000]; /* room for two paths of the longest kind */
    int length = vsnprintf(message, sizeof message, format, arguments);
    fprintf(stderr, "%s: ", program);
    write_terminal_text(stderr, message, length < 0 ? 0 : strlen(message));
    fputs(length >= (int)sizeof message ? "...\n" : "\n", stderr);
}

void complain(const char *program, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vcomplain(program, format, arguments);
    va_end(arguments);
}
