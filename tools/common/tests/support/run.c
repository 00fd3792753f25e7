#include "run.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

enum {
    TIME_LIMIT_S = 120,
    CANNOT_START = 127
};

/* The two ends of a standard stream; -1 where there is none. */
struct channel {
    int ours;
    int theirs;
};

static void close_end(int *fd) {
    if (*fd >= 0) {
        close(*fd);
        *fd = -1;
    }
}

static int checked(int fd) {
    require(fd >= 0 && fcntl(fd, F_SETFD, FD_CLOEXEC) == 0, "no descriptor: %s", strerror(errno));
    return fd;
}

static struct channel open_pipe(bool they_read) {
    int ends[2];
    require(pipe(ends) == 0, "pipe: %s", strerror(errno));
    return (struct channel){.ours = checked(ends[they_read]), .theirs = checked(ends[!they_read])};
}

static struct channel open_terminal(void) {
    int ours = checked(posix_openpt(O_RDWR | O_NOCTTY));
    require(grantpt(ours) == 0 && unlockpt(ours) == 0, "terminal: %s", strerror(errno));
    int theirs = checked(open(ptsname(ours), O_RDWR | O_NOCTTY));
    struct termios modes;
    assert_int_equal(tcgetattr(theirs, &modes), 0);
    modes.c_oflag &= ~(tcflag_t)OPOST; /* keep "\n" as it is */
    assert_int_equal(tcsetattr(theirs, TCSANOW, &modes), 0);
    return (struct channel){ours, theirs};
}

static struct channel open_sink(enum run_sink sink) {
    struct channel channel = {-1, -1};
    if (sink == RUN_TERMINAL) {
        channel = open_terminal();
    } else if (sink == RUN_FULL_DISK) {
        channel.theirs = checked(open("/dev/full", O_WRONLY));
    } else if (sink != RUN_CLOSED) {
        channel = open_pipe(false);
    }
    if (sink == RUN_BROKEN_PIPE) {
        close_end(&channel.ours);
    }
    return channel;
}

static struct channel open_source(const struct run_setup *setup) {
    if (setup->input != NULL) {
        return open_pipe(true);
    }
    const char *path = setup->input_path != NULL ? setup->input_path : "/dev/null";
    return (struct channel){.ours = -1, .theirs = checked(open(path, O_RDONLY))};
}

static void become_program(const struct run_setup *setup, const struct channel channels[3]) {
    for (int fd = 0; fd < 3; fd++) {
        if (channels[fd].theirs < 0) {
            close(fd);
        } else {
            dup2(channels[fd].theirs, fd);
        }
    }
    for (const char *const *entry = setup->env; entry != NULL && *entry != NULL; entry++) {
        if (strchr(*entry, '=') != NULL) {
            putenv((char *)*entry);
        } else {
            unsetenv(*entry);
        }
    }
    if (setup->file_size_limit != 0) {
        rlim_t limit = (rlim_t)setup->file_size_limit;
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){limit, limit});
    }
    /* Whatever started the tests may have been ignoring these. */
    (void)signal(SIGPIPE, SIG_DFL);
    (void)signal(SIGXFSZ, SIG_DFL);
    if (setup->signal != 0) {
        (void)signal(setup->signal, SIG_DFL);
    }
    alarm(TIME_LIMIT_S);
    execvp(setup->argv[0], (char *const *)setup->argv);
    perror(setup->argv[0]);
    _exit(CANNOT_START);
}

static void send_all(int fd, const char *bytes, size_t length) {
    for (size_t sent = 0; sent < length;) {
        ssize_t count = write(fd, bytes + sent, length - sent);
        if (count < 0) {
            _exit(0); /* the program need not read everything */
        }
        sent += (size_t)count;
    }
}

static void become_feeder(const struct run_setup *setup, int fd, pid_t program) {
    size_t half = setup->input_length / 2;
    send_all(fd, setup->input, half);
    poll(NULL, 0, (int)setup->input_pause_ms);
    send_all(fd, (const char *)setup->input + half, setup->input_length - half);
    if (setup->signal != 0) {
        kill(program, setup->signal);
    }
    _exit(0);
}

static pid_t checked_fork(void) {
    pid_t pid = fork();
    require(pid >= 0, "fork: %s", strerror(errno));
    return pid;
}

static void collect(struct run *run, struct channel *out, struct channel *err) {
    struct channel *channels[] = {out, err};
    FILE *streams[] = {open_memstream(&run->out, &run->out_length),
                       open_memstream(&run->err, &run->err_length)};
    require(streams[0] != NULL && streams[1] != NULL, "out of memory");
    while (out->ours >= 0 || err->ours >= 0) {
        struct pollfd waits[] = {{out->ours, POLLIN, 0}, {err->ours, POLLIN, 0}};
        poll(waits, 2, -1);
        for (int i = 0; i < 2; i++) {
            char buffer[1 << 16];
            if (waits[i].revents == 0) {
                continue;
            }
            ssize_t count = read(waits[i].fd, buffer, sizeof buffer);
            if (count > 0) {
                fwrite(buffer, 1, (size_t)count, streams[i]);
            } else {
                close_end(&channels[i]->ours);
            }
        }
    }
    assert_int_equal(fclose(streams[0]), 0);
    assert_int_equal(fclose(streams[1]), 0);
}

static int wait_for(pid_t pid) {
    int status = 0;
    assert_int_equal(waitpid(pid, &status, 0), pid);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

struct run run_program(const struct run_setup *setup) {
    struct channel channels[] = {open_source(setup), open_sink(setup->out), open_sink(setup->err)};
    pid_t program = checked_fork();
    if (program == 0) {
        become_program(setup, channels);
    }
    for (int i = 0; i < 3; i++) {
        close_end(&channels[i].theirs);
    }
    pid_t feeder = setup->input != NULL ? checked_fork() : -1;
    if (feeder == 0) {
        become_feeder(setup, channels[0].ours, program);
    }
    close_end(&channels[0].ours);

    struct run run = {0};
    collect(&run, &channels[1], &channels[2]);
    if (feeder > 0) {
        wait_for(feeder); /* first, so that the id it signals is still the program's */
    }
    run.status = wait_for(program);
    assert_lacks(run.err, "Sanitizer");
    assert_lacks(run.err, "runtime error:");
    return run;
}

void run_free(struct run *run) {
    free(run->out);
    free(run->err);
    *run = (struct run){0};
}

static bool shows(const char *stream, size_t length, const char *text) {
    return text[0] == '\0' ? length == 0 : strstr(stream, text) != NULL;
}

void expect_at(const char *file, int line, struct run run, int status, const char *out,
               const char *err) {
    require(run.status == status && shows(run.out, run.out_length, out) &&
                shows(run.err, run.err_length, err),
            "%s:%d: wanted status %d, \"%s\" and \"%s\"; got %d:\n%.400s\n%.300s", file, line,
            status, out, err, run.status, run.out, run.err);
    run_free(&run);
}
