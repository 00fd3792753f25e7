#include "runner/jobs.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "cases/random.h"
#include "runner/command_lines.h"
#include "runner/export.h"
#include "runner/files.h"

enum {
    SHRINK_RUNS = 500,
    RUNS_PER_TIMEOUT = 50,
    STACK_BYTES = 4 << 20
};

struct queue {
    const struct settings *settings;
    const struct test_case *cases;
    struct result *results;
    size_t count;
    result_fn *on_result;
    void *context;
    pthread_mutex_t lock; /* for the rest, and for the callback and the export */
    bool *done;
    size_t next;
    size_t reported;
    bool stopped;
};

struct worker {
    struct queue *queue;
    pthread_t thread;
    char *folder; /* new for each run, as an adapter may leave files beside its input */
    char *input_path;
    const struct test_case *test;
    int runs_left; /* for shrinking the present case */
};

/* Says why, unless the run was stopped already or a signal did it. */
static void stop(struct queue *queue, const char *action, const char *what, int error) {
    pthread_mutex_lock(&queue->lock);
    if (!queue->stopped && error != EINTR) {
        complain(PROGRAM, "cannot %s %s: %s", action, what, strerror(error));
    }
    queue->stopped = true;
    pthread_mutex_unlock(&queue->lock);
}

/* Returns false if the run has to stop. */
static bool try_scenario(struct worker *worker, struct scenario *scenario, struct result *result) {
    const struct settings *settings = worker->queue->settings;
    const char *reason = why_unsupported(settings, worker->test, scenario);
    if (reason) {
        result->verdict = VERDICT_UNSUPPORTED;
        result->message = pool_format(&result->pool, "%s", reason);
        return true;
    }
    int error = put_file(worker->input_path, &scenario->input);
    if (error) {
        stop(worker->queue, "write", worker->input_path, error);
        return false;
    }
    struct child child = child_run(settings->command, worker->input_path, settings->timeout_ms);
    remove_folder(worker->folder);
    if (child.end == CHILD_NOT_RUN) {
        stop(worker->queue, "run", settings->command[0], child.code);
    } else {
        grade(result, settings, worker->test, scenario, &child);
    }
    worker->runs_left -=
        child.end == CHILD_EXITED || child.end == CHILD_SIGNALED ? 1 : RUNS_PER_TIMEOUT;
    child_release(&child);
    return child.end != CHILD_NOT_RUN;
}

/* Likewise. */
static bool try_live(struct worker *worker, struct result *result) {
    const struct settings *settings = worker->queue->settings;
    const char *culprit = NULL;
    int error = settings->live->play(settings, worker->test, worker->folder, result, &culprit);
    remove_folder(worker->folder);
    if (error) {
        stop(worker->queue, "run", culprit, error);
    }
    return !error;
}

/* The smallest failure so far. */
struct smallest {
    struct worker *worker;
    struct scenario *scenario;
    struct result *result;
};

static bool still_fails(void *context, const struct plan *plan) {
    struct smallest *smallest = context;
    struct worker *worker = smallest->worker;
    if (worker->runs_left <= 0) {
        return false;
    }
    struct scenario scenario = new_scenario(worker->queue->settings);
    struct result result = {0};
    put_plan(&scenario, plan);
    if (!try_scenario(worker, &scenario, &result)) {
        worker->runs_left = 0;
    }
    bool fails = result.verdict == VERDICT_FAIL;
    scenario_release(fails ? smallest->scenario : &scenario);
    pool_release(fails ? &smallest->result->pool : &result.pool);
    if (fails) {
        *smallest->scenario = scenario;
        *smallest->result = result;
    }
    return fails;
}

static void shrink(struct worker *worker, struct scenario *scenario, struct result *result) {
    struct scenario owner = new_scenario(worker->queue->settings);
    struct plan plan = make_plan(&owner, worker->test);
    size_t steps = plan.count;
    shrink_plan(&plan, &owner, still_fails, &(struct smallest){worker, scenario, result});
    result->message = pool_format(&result->pool, "%s (shrunk from %zu steps to %zu)",
                                  result->message, steps, plan.count);
    scenario_release(&owner);
}

static void hand_in(struct queue *queue, size_t index, struct scenario *scenario) {
    const struct settings *settings = queue->settings;
    const struct test_case *test = &queue->cases[index];
    struct result *result = &queue->results[index];
    result->name = test->name;
    result->requirement = test->family->requirement;
    result->rerun = rerun_command(settings, &result->pool, test->name);
    pthread_mutex_lock(&queue->lock);
    if (!queue->stopped && settings->export_path && result->verdict == VERDICT_FAIL) {
        queue->stopped = !export_case(settings, test, scenario);
    }
    queue->done[index] = true;
    while (!queue->stopped && queue->reported < queue->count && queue->done[queue->reported]) {
        queue->stopped = !queue->on_result(queue->context, &queue->results[queue->reported++]);
    }
    pthread_mutex_unlock(&queue->lock);
}

static bool take_case(struct queue *queue, size_t *index) {
    pthread_mutex_lock(&queue->lock);
    bool more = !queue->stopped && queue->next < queue->count;
    *index = queue->next;
    queue->next += more;
    pthread_mutex_unlock(&queue->lock);
    return more;
}

static void *work(void *context) {
    struct worker *worker = context;
    struct queue *queue = worker->queue;
    for (size_t index = 0; take_case(queue, &index);) {
        struct scenario scenario = new_scenario(queue->settings);
        struct result *result = &queue->results[index];
        worker->test = &queue->cases[index];
        if (queue->settings->live) {
            if (try_live(worker, result)) {
                hand_in(queue, index, NULL);
            }
            continue;
        }
        worker->runs_left = SHRINK_RUNS;
        build_case(&scenario, worker->test);
        if (try_scenario(worker, &scenario, result)) {
            if (result->verdict == VERDICT_FAIL && is_random(worker->test)) {
                shrink(worker, &scenario, result);
            }
            hand_in(queue, index, &scenario);
        }
        scenario_release(&scenario);
    }
    return NULL;
}

static void run_workers(struct queue *queue, struct pool *pool, const char *folder) {
    const struct settings *settings = queue->settings;
    size_t count = settings->jobs < queue->count ? (size_t)settings->jobs : queue->count;
    struct worker *workers = pool_take(pool, count * sizeof *workers);
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) || pthread_attr_setstacksize(&attributes, STACK_BYTES)) {
        out_of_memory();
    }
    size_t started = 0;
    for (; started < count; started++) {
        struct worker *worker = &workers[started];
        worker->queue = queue;
        worker->folder = pool_format(pool, "%s/%zu", folder, started + 1);
        worker->input_path = pool_format(pool, "%s/case-%zu.%s", worker->folder, started + 1,
                                         settings->side == WRITERS ? "jsonl" : "fxt");
        int error = pthread_create(&worker->thread, &attributes, work, worker);
        if (error) {
            stop(queue, "start", "a thread", error);
            break;
        }
    }
    while (started > 0) {
        pthread_join(workers[--started].thread, NULL);
    }
    pthread_attr_destroy(&attributes);
}

bool run_cases(const struct settings *settings, const struct test_case *cases, size_t count,
               struct result *results, result_fn *on_result, void *context) {
    struct pool pool = {0};
    struct queue queue = {.settings = settings,
                          .cases = cases,
                          .results = results,
                          .count = count,
                          .on_result = on_result,
                          .context = context,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .done = pool_take(&pool, count * sizeof(bool))};
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    char *folder = pool_format(&pool, "%s/" PROGRAM "-XXXXXX", parent);
    children_begin();
    if (mkdtemp(folder)) {
        run_workers(&queue, &pool, folder);
        remove_folder(folder);
    } else {
        stop(&queue, "make a folder in", parent, errno);
    }
    int ending = children_end();
    pool_release(&pool);
    if (ending) {
        (void)raise(ending);
    }
    return !queue.stopped;
}
