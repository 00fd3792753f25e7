/* A program for the tests of fxttool record. Its arguments are steps, each with a value. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include <fxttrace/trace.h>

static void write_events(long count) {
    for (long i = 0; i < count; i++) {
        FXTTRACE_INSTANT("gfx", "draw");
        FXTTRACE_INSTANT("net.tcp", "send");
    }
}

/* Each child is a provider for a moment, and then runs a program that is none. */
static void run_helpers(long count) {
    for (long i = 0; i < count; i++) {
        if (fork() == 0) {
            execlp("true", "true", (char *)NULL);
            _exit(1);
        }
        wait(NULL);
    }
}

/* The child goes on with the steps, and this process ends as it does. */
static void go_on_in_child(void) {
    int status = 0;
    if (fork() != 0) {
        _exit(wait(&status) > 0 && status == 0 ? 0 : 1);
    }
}

static void take_step(const char *step, const char *value) {
    long number = strtol(value, NULL, 10);
    if (strcmp(step, "events") == 0) {
        write_events(number);
    } else if (strcmp(step, "helpers") == 0) {
        run_helpers(number);
    } else if (strcmp(step, "events-while-traced") == 0) {
        while (fxttrace_alert(value)) {
            write_events(100);
            nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        }
    } else if (strcmp(step, "nap-ms") == 0) {
        nanosleep(&(struct timespec){.tv_nsec = number * 1000000}, NULL);
    } else if (strcmp(step, "fork") == 0) {
        go_on_in_child();
    } else if (strcmp(step, "user") == 0 && setuid((uid_t)number) != 0) {
        exit(1);
    } else if (strcmp(step, "alert") == 0) {
        fxttrace_alert(value);
    } else if (strcmp(step, "raise") == 0) {
        raise((int)number);
    } else if (strcmp(step, "tell-parent") == 0) {
        kill(getppid(), (int)number);
    } else if (strcmp(step, "tell-group") == 0) {
        kill(0, (int)number);
    } else if (strcmp(step, "await-file") == 0) {
        for (int tries = 0; tries < 60000 && access(value, F_OK) != 0; tries++) {
            nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        }
    } else if (strcmp(step, "create") == 0) {
        fclose(fopen(value, "w"));
    }
}

int main(int argc, char **argv) {
    for (int i = 1; i + 1 < argc; i += 2) {
        if (strcmp(argv[i], "exit") == 0) {
            return (int)strtol(argv[i + 1], NULL, 10);
        }
        take_step(argv[i], argv[i + 1]);
    }
    return 0;
}
