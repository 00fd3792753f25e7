#include "fxttool/convert/ctf_threads.h"

#include <inttypes.h>
#include <stdio.h>

/* What the environment of a stream's trace tells. */
struct ctf_origin {
    uint64_t space; /* of thread ids: the traces of LTTng share 0 */
    uint64_t pid;   /* of a trace with buffers for each process, or 0 */
    const char *process_name;
};

bool ctf_threads_start(struct ctf_threads *threads, struct conversion *conversion,
                       struct ctf_merge *merge) {
    struct fxl_map pointers = {.budget = &merge->report->budget, .value_size = sizeof(void *)};
    *threads = (struct ctf_threads){
        .conversion = conversion,
        .merge = merge,
        .threads = pointers,
        .running = pointers,
        .processes = {.budget = pointers.budget, .value_size = sizeof(uint64_t)},
        .origins = ctf_arena_take(&merge->arena, merge->source_count, sizeof *threads->origins)};
    if (!threads->origins) {
        return ctf_fail_memory(merge->report, "");
    }
    for (size_t i = 0; i < merge->source_count; i++) {
        const struct ctf_merged_trace *owner = merge->sources[i].owner;
        const struct ctf_schema *schema = &owner->trace.schema;
        const struct ctf_setting *pid = ctf_setting_of(schema, "vpid");
        const struct ctf_setting *name = ctf_setting_of(schema, "procname");
        bool is_lttng =
            ctf_written_by(schema, "lttng-ust") || ctf_written_by(schema, "lttng-modules");
        threads->origins[i] =
            (struct ctf_origin){is_lttng ? 0 : owner->recording, pid ? (uint64_t)pid->number : 0,
                                name ? name->text : NULL};
    }
    return true;
}

void ctf_threads_begin_writing(struct ctf_threads *threads) {
    fxl_map_free(&threads->running);
    threads->writes = true;
}

void ctf_threads_free(struct ctf_threads *threads) {
    fxl_map_free(&threads->threads);
    fxl_map_free(&threads->running);
    fxl_map_free(&threads->processes);
}

static struct ctf_thread *thread_at(struct ctf_threads *threads, uint64_t first, uint64_t second) {
    struct ctf_thread **thread = fxl_map_at(&threads->threads, first, second);
    if (thread && !*thread) {
        *thread = ctf_arena_take(&threads->merge->arena, 1, sizeof **thread);
    }
    if (!thread || !*thread) {
        ctf_fail_memory(threads->merge->report, "");
        return NULL;
    }
    return *thread;
}

/* The first pass keeps what it learns first, so that the second knows it from the start. */
static void learn(const struct ctf_threads *threads, struct ctf_thread *thread, uint64_t pid,
                  const char *name) {
    /* A slice must end in the process that it began in. */
    if (pid != 0 && pid != thread->ids.pid && thread->open_slices == 0 &&
        (threads->writes || thread->ids.pid == 0)) {
        thread->ids.pid = pid;
        thread->is_announced = false;
    }
    if (*name && strcmp(name, thread->name) != 0 && (threads->writes || !*thread->name)) {
        snprintf(thread->name, sizeof thread->name, "%s", name);
        thread->is_announced = false;
    }
}

static const char *last_part(const char *path) {
    const char *part = path + strlen(path);
    while (part > path && part[-1] == '/') {
        part--;
    }
    while (part > path && part[-1] != '/') {
        part--;
    }
    return part;
}

/* Threads of no known process get one for their trace, named by its folder. */
static bool adopt(struct ctf_threads *threads, const struct ctf_source *source,
                  struct ctf_thread *thread) {
    uint64_t *pid = fxl_map_at(&threads->processes, source->owner->recording, 0);
    if (!pid) {
        return ctf_fail_memory(threads->merge->report, "");
    }
    bool is_new = *pid == 0;
    *pid = is_new ? CTF_FIRST_INVENTED_ID + threads->invented++ : *pid;
    thread->ids.pid = *pid;
    const char *folder = last_part(source->owner->trace.folder);
    struct fxt_string name = {.text = folder, .length = strcspn(folder, "/")};
    return !is_new || conversion_name_process(threads->conversion, *pid,
                                              *folder == '.' ? fxtwriter_string("trace") : name);
}

static bool announce(struct ctf_threads *threads, const struct ctf_source *source,
                     struct ctf_thread *thread) {
    if (!thread || thread->is_announced || !threads->writes) {
        return true;
    }
    thread->is_announced = true;
    if (thread->ids.pid == 0 && !adopt(threads, source, thread)) {
        return false;
    }
    const struct ctf_origin *origin = &threads->origins[source->number];
    const char *process = origin->pid == thread->ids.pid ? origin->process_name : NULL;
    process = thread->ids.pid == thread->ids.tid && *thread->name ? thread->name : process;
    return (!process || conversion_name_process(threads->conversion, thread->ids.pid,
                                                fxtwriter_string(process))) &&
           conversion_name_thread(threads->conversion, thread->ids, fxtwriter_string(thread->name));
}

/* NULL for the idle thread, and without memory. */
static struct ctf_thread *real_thread(struct ctf_threads *threads, const struct ctf_source *source,
                                      uint64_t tid, uint64_t pid, const char *name) {
    struct ctf_thread *thread =
        tid == 0 ? NULL : thread_at(threads, threads->origins[source->number].space, tid);
    if (thread) {
        thread->ids.tid = tid;
        learn(threads, thread, pid, name);
    }
    return thread;
}

/* Where the thread is unknown, the CPU or else the stream stands in for it. */
static struct ctf_thread *stand_in(struct ctf_threads *threads, const struct ctf_source *source,
                                   uint64_t pid) {
    const struct ctf_roles *roles = &source->stream.packet->roles;
    bool has_cpu = ctf_has_role(roles, CTF_ROLE_CPU);
    uint64_t cpu = roles->of[CTF_ROLE_CPU].value;
    uint64_t place = has_cpu ? (uint32_t)cpu : UINT64_C(1) << 32 | source->number;
    struct ctf_thread *thread = thread_at(
        threads, UINT64_C(1) << 63 | (uint64_t)source->owner->recording << 33 | place, pid);
    if (thread && thread->ids.tid == 0) {
        thread->ids =
            (struct fxt_thread){.pid = pid, .tid = CTF_FIRST_INVENTED_ID + threads->invented++};
        if (has_cpu) {
            snprintf(thread->name, sizeof thread->name, "CPU %" PRIu64, cpu);
        } else {
            snprintf(thread->name, sizeof thread->name, "%s",
                     last_part(source->files->files->path));
        }
    }
    return thread;
}

bool ctf_cast_event(struct ctf_threads *threads, const struct ctf_source *source,
                    enum ctf_meaning meaning, const struct ctf_facts *facts,
                    struct ctf_cast *cast) {
    const uint64_t *numbers = facts->numbers;
    const struct ctf_roles *roles = &source->stream.packet->roles;
    bool has_cpu = ctf_has_role(roles, CTF_ROLE_CPU);
    struct ctf_thread **running =
        fxl_map_at(&threads->running, 2 * source->owner->recording + has_cpu,
                   has_cpu ? roles->of[CTF_ROLE_CPU].value : source->number);
    if (!running) {
        return ctf_fail_memory(threads->merge->report, "");
    }
    *cast = (struct ctf_cast){.former = *running};
    cast->subject = real_thread(threads, source, numbers[FACT_ITS_TID], numbers[FACT_ITS_PID],
                                facts->texts[FACT_ITS_NAME]);
    if (meaning == MEANS_SWITCH) {
        cast->former =
            real_thread(threads, source, numbers[FACT_OLD_TID], 0, facts->texts[FACT_OLD_NAME]);
    }
    if ((meaning == MEANS_SWITCH || meaning == MEANS_SWITCH_IN) && facts->fields[FACT_ITS_TID]) {
        *running = cast->subject;
    }
    uint64_t pid = numbers[FACT_PID] ? numbers[FACT_PID] : threads->origins[source->number].pid;
    cast->own = meaning == MEANS_SWITCH ? cast->former : *running;
    if (facts->fields[FACT_TID]) {
        cast->own = real_thread(threads, source, numbers[FACT_TID], pid, facts->texts[FACT_NAME]);
        cast->carried[FACT_TID] = cast->own ? facts->fields[FACT_TID] : NULL;
        cast->carried[FACT_NAME] = cast->own ? facts->fields[FACT_NAME] : NULL;
    } else if (cast->own) {
        learn(threads, cast->own, pid, "");
    }
    cast->own = cast->own ? cast->own : stand_in(threads, source, pid);
    if (ctf_given_up(threads->merge->report) || !announce(threads, source, cast->subject) ||
        (meaning == MEANS_SWITCH && !announce(threads, source, cast->former)) ||
        !announce(threads, source, cast->own)) {
        return false;
    }
    cast->carried[FACT_PID] =
        numbers[FACT_PID] == cast->own->ids.pid ? facts->fields[FACT_PID] : NULL;
    return true;
}
