#include "runner/jobs.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

#include "runner/command_lines.h"
#include "runner/export.h"
#include "runner/files.h"
#include "runner/grading/attempt.h"

enum {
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
    struct attempt attempt;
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

static bool try_live(struct attempt *attempt, const struct test_case *test, struct result *result) {
    const struct settings *settings = attempt->settings;
    attempt->action = "run";
    attempt->error =
        settings->live->play(settings, test, attempt->folder, result, &attempt->culprit);
    remove_folder(attempt->folder);
    return !attempt->error;
}

static bool shrink(struct attempt *attempt, const struct test_case *test, struct scenario *scenario,
                   struct result *result) {
    struct scenario owner = new_scenario(attempt->settings);
    struct plan plan = make_plan(&owner, test);
    size_t steps = plan.count;
    bool finished = shrink_failure(attempt, test, &plan, &owner, scenario, result);
    result->message = pool_format(&result->pool, "%s (shrunk from %zu steps to %zu)",
                                  result->message, steps, plan.count);
    scenario_release(&owner);
    return finished;
}

static bool try_case(struct attempt *attempt, const struct test_case *test,
                     struct scenario *scenario, struct result *result) {
    if (attempt->settings->live) {
        return try_live(attempt, test, result);
    }
    build_case(scenario, test);
    return attempt_scenario(attempt, test, scenario, result) &&
           (result->verdict != VERDICT_FAIL || !is_random(test) ||
            shrink(attempt, test, scenario, result));
}

static void hand_in(struct queue *queue, size_t index, struct scenario *scenario) {
    const struct settings *settings = queue->settings;
    const struct test_case *test = &queue->cases[index];
    struct result *result = &queue->results[index];
    result->name = test->name;
    result->requirement = test->family->requirement;
    result->rerun = rerun_command(settings, &result->pool, test);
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
    struct attempt *attempt = &worker->attempt;
    for (size_t index = 0; take_case(queue, &index);) {
        struct scenario scenario = new_scenario(queue->settings);
        if (try_case(attempt, &queue->cases[index], &scenario, &queue->results[index])) {
            hand_in(queue, index, &scenario);
        } else {
            stop(queue, attempt->action, attempt->culprit, attempt->error);
        }
        scenario_release(&scenario);
    }
    return NULL;
}

int start_worker(pthread_t *thread, void *(*run)(void *), void *context) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) || pthread_attr_setstacksize(&attributes, STACK_BYTES)) {
        out_of_memory();
    }
    int error = pthread_create(thread, &attributes, run, context);
    pthread_attr_destroy(&attributes);
    return error;
}

static void run_workers(struct queue *queue, struct pool *pool, const char *folder) {
    const struct settings *settings = queue->settings;
    size_t count = settings->jobs < queue->count ? (size_t)settings->jobs : queue->count;
    struct worker *workers = pool_take(pool, count * sizeof *workers);
    size_t started = 0;
    for (; started < count; started++) {
        struct worker *worker = &workers[started];
        worker->queue = queue;
        worker->attempt = new_attempt(settings, pool, folder, started + 1);
        int error = start_worker(&worker->thread, work, worker);
        if (error) {
            stop(queue, "start", "a thread", error);
            break;
        }
    }
    while (started > 0) {
        pthread_join(workers[--started].thread, NULL);
    }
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
    children_begin();
    const char *folder = make_temporary_folder(&pool, PROGRAM);
    if (folder) {
        run_workers(&queue, &pool, folder);
        remove_folder(folder);
    }
    int ending = children_end();
    pool_release(&pool);
    if (ending) {
        (void)raise(ending);
    }
    return folder && !queue.stopped;
}
