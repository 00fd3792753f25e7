#include "ctf/records/threads.h"

#include <inttypes.h>
#include <stdio.h>

/* What the environment of a stream's trace tells. */
struct ctf_origin {
    uint64_t space; /* of thread ids: the LTTng traces of a host share one */
    uint64_t pid;   /* of a trace with buffers for each process, or 0 */
    const char *process_name;
};

struct running {
    struct ctf_thread *thread;
    bool is_known;         /* though it may be idle */
    uint64_t stream_class; /* of the switch that set `thread` */
};

enum id_kind {
    ID_OF_THREAD,
    ID_OF_PROCESS
};

/* The first host has 0, and so has a trace that names none. */
static uint64_t space_of(const struct ctf_merged_trace *owner, struct fxl_map *hosts,
                         struct ctf_report *report) {
    const struct ctf_schema *schema = &owner->trace.schema;
    const struct ctf_setting *host = ctf_setting_of(schema, "hostname");
    if (!ctf_producer_of(schema)->shares_ids) {
        return owner->recording;
    }
    if (!host || !host->text) {
        return 0;
    }
    size_t known = hosts->count;
    uint64_t *space = fxl_map_at_bytes(hosts, 0, 0, host->text, strlen(host->text));
    if (!space) {
        ctf_fail_memory(report, "");
        return 0;
    }
    *space = hosts->count > known && known > 0 ? owner->recording : *space;
    return *space;
}

bool ctf_threads_start(struct ctf_threads *threads, struct conversion *conversion,
                       struct ctf_merge *merge) {
    struct fxl_budget *budget = &merge->report->budget;
    *threads = (struct ctf_threads){
        .conversion = conversion,
        .merge = merge,
        .threads = FXL_MAP_OF(struct ctf_thread, budget),
        .namesakes = FXL_MAP_OF(struct ctf_thread *, budget),
        .written_ids = FXL_MAP_OF(uint64_t, budget),
        .running = FXL_MAP_OF(struct running, budget),
        .processes = FXL_MAP_OF(uint64_t, budget),
        .origins = fxl_arena_take(&merge->arena, merge->source_count, sizeof *threads->origins)};
    if (!threads->origins) {
        return ctf_fail_memory(merge->report, "");
    }
    struct fxl_map hosts = FXL_MAP_OF(uint64_t, budget);
    for (size_t i = 0; i < merge->source_count; i++) {
        const struct ctf_merged_trace *owner = merge->sources[i].owner;
        const struct ctf_schema *schema = &owner->trace.schema;
        const struct ctf_setting *pid = ctf_setting_of(schema, "vpid");
        const struct ctf_setting *name = ctf_setting_of(schema, "procname");
        threads->origins[i] =
            (struct ctf_origin){space_of(owner, &hosts, merge->report),
                                pid ? (uint64_t)pid->number : 0, name ? name->text : NULL};
    }
    fxl_map_free(&hosts);
    return !ctf_given_up(merge->report);
}

void ctf_threads_begin_writing(struct ctf_threads *threads) {
    fxl_map_free(&threads->running);
    threads->writes = true;
}

void ctf_threads_free(struct ctf_threads *threads) {
    fxl_map_free(&threads->threads);
    fxl_map_free(&threads->running);
    fxl_map_free(&threads->namesakes);
    fxl_map_free(&threads->written_ids);
    fxl_map_free(&threads->processes);
}

/* FXT needs unique ids. The first thread or process with an id keeps it; others get new ones. */
static uint64_t claim(struct ctf_threads *threads, enum id_kind kind, uint64_t id) {
    uint64_t *claims = ctf_map_at(threads->merge->report, &threads->written_ids, kind, id);
    return !claims || (*claims)++ == 0 ? id : CTF_FIRST_INVENTED_ID + threads->invented++;
}

static void set_process(struct ctf_threads *threads, const struct ctf_source *source,
                        struct ctf_thread *thread, uint64_t pid) {
    uint64_t *written = ctf_map_at(threads->merge->report, &threads->processes,
                                   threads->origins[source->number].space, pid);
    if (!written) {
        return;
    }
    *written = *written ? *written : claim(threads, ID_OF_PROCESS, pid);
    thread->ids.pid = *written;
    thread->given.pid = pid;
    thread->is_announced = false;
}

/* The first pass keeps a thread's first pid and name, and the second starts with them. */
static void learn(struct ctf_threads *threads, const struct ctf_source *source,
                  struct ctf_thread *thread, uint64_t pid, const char *name) {
    thread->latest_pid = pid ? pid : thread->latest_pid;
    /* A slice must end in the process that it began in. */
    if (pid != 0 && pid != thread->given.pid && thread->open_slices == 0 &&
        (threads->writes || thread->ids.pid == 0)) {
        set_process(threads, source, thread, pid);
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
    uint64_t *pid =
        ctf_map_at(threads->merge->report, &threads->processes, source->owner->recording, 0);
    if (!pid) {
        return false;
    }
    bool is_new = *pid == 0;
    *pid = is_new ? CTF_FIRST_INVENTED_ID + threads->invented++ : *pid;
    thread->ids.pid = *pid;
    const char *folder = last_part(source->owner->trace.folder);
    struct fxt_string name = {.text = folder, .length = strcspn(folder, "/")};
    return !is_new || conversion_name_process(threads->conversion, *pid,
                                              *folder == '.' ? conversion_string("trace") : name);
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
    const char *process =
        origin->pid && origin->pid == thread->given.pid ? origin->process_name : NULL;
    process = thread->given.pid && thread->given.pid == thread->given.tid && *thread->name
                  ? thread->name
                  : process;
    return (!process || conversion_name_process(threads->conversion, thread->ids.pid,
                                                conversion_string(process))) &&
           conversion_name_thread(threads->conversion, thread->ids,
                                  conversion_string(thread->name));
}

/* Containers, and tracers that count by process, use one tid in several processes. What the first
 * pass decides here holds in the second. */
static struct ctf_thread *namesake(struct ctf_threads *threads, struct ctf_thread *first,
                                   uint64_t pid) {
    struct ctf_thread **thread = fxl_map_at(&threads->namesakes, (uintptr_t)first, pid);
    if (thread && !*thread) {
        *thread = first->latest_pid == 0 || first->latest_pid == pid
                      ? first
                      : fxl_arena_take(&threads->merge->arena, 1, sizeof **thread);
    }
    if (!thread || !*thread) {
        ctf_fail_memory(threads->merge->report, "");
        return NULL;
    }
    return *thread;
}

/* A pid in a context selects the thread; a pid in a payload updates the thread's process. NULL for
 * the idle thread, and without memory. */
static struct ctf_thread *real_thread(struct ctf_threads *threads, const struct ctf_source *source,
                                      struct fxt_thread ids, bool from_context, const char *name) {
    struct ctf_thread *thread = ids.tid == 0
                                    ? NULL
                                    : ctf_map_at(threads->merge->report, &threads->threads,
                                                 threads->origins[source->number].space, ids.tid);
    if (thread && from_context && ids.pid != 0) {
        thread = namesake(threads, thread, ids.pid);
    }
    if (thread && thread->given.tid == 0) {
        thread->given.tid = ids.tid;
        thread->ids.tid = claim(threads, ID_OF_THREAD, ids.tid);
    }
    if (thread) {
        learn(threads, source, thread, ids.pid, name);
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
    struct ctf_thread *thread =
        ctf_map_at(threads->merge->report, &threads->threads,
                   UINT64_C(1) << 63 | (uint64_t)source->owner->recording << 33 | place, pid);
    if (thread && thread->ids.tid == 0) {
        thread->ids.tid = CTF_FIRST_INVENTED_ID + threads->invented++;
        learn(threads, source, thread, pid, "");
        if (has_cpu) {
            snprintf(thread->name, sizeof thread->name, "CPU %" PRIu64, cpu);
        } else {
            snprintf(thread->name, sizeof thread->name, "%s",
                     last_part(source->files->files->path));
        }
    }
    return thread;
}

static struct running *running_at(struct ctf_threads *threads, const struct ctf_source *source) {
    const struct ctf_roles *roles = &source->stream.packet->roles;
    bool has_cpu = ctf_has_role(roles, CTF_ROLE_CPU);
    return ctf_map_at(threads->merge->report, &threads->running,
                      2 * source->owner->recording + has_cpu,
                      ctf_role_value(roles, CTF_ROLE_CPU, source->number));
}

void ctf_forget_running(struct ctf_threads *threads, const struct ctf_source *source) {
    struct running *running = running_at(threads, source);
    if (running && running->stream_class == source->stream.packet->class->id) {
        running->thread = NULL;
        running->is_known = false;
    }
}

bool ctf_cast_event(struct ctf_threads *threads, const struct ctf_source *source,
                    const struct ctf_name *name, const struct ctf_facts *facts,
                    struct ctf_cast *cast) {
    const uint64_t *numbers = facts->numbers;
    enum ctf_meaning meaning = name->meaning;
    struct running *running = running_at(threads, source);
    if (!running) {
        return false;
    }
    *cast = (struct ctf_cast){.former = running->thread};
    struct fxt_thread ids = {.pid = numbers[FACT_ITS_PID], .tid = numbers[FACT_ITS_TID]};
    cast->subject = real_thread(threads, source, ids, false, facts->texts[FACT_ITS_NAME]);
    if (meaning == MEANS_SWITCH) {
        ids = (struct fxt_thread){.tid = numbers[FACT_OLD_TID]};
        cast->former = real_thread(threads, source, ids, false, facts->texts[FACT_OLD_NAME]);
    }
    if ((meaning == MEANS_SWITCH || meaning == MEANS_SWITCH_IN) && facts->fields[FACT_ITS_TID]) {
        *running = (struct running){cast->subject, true, source->stream.packet->class->id};
    }
    uint64_t pid = numbers[FACT_PID] ? numbers[FACT_PID] : threads->origins[source->number].pid;
    cast->own = meaning == MEANS_SWITCH ? cast->former : running->thread;
    if (name->is_of_cpu) {
        cast->own = NULL;
        pid = threads->origins[source->number].pid;
    } else if (facts->fields[FACT_TID]) {
        ids = (struct fxt_thread){.pid = pid, .tid = numbers[FACT_TID]};
        cast->own = real_thread(threads, source, ids, true, facts->texts[FACT_NAME]);
        cast->carried[FACT_TID] =
            cast->own && cast->own->ids.tid == ids.tid ? facts->fields[FACT_TID] : NULL;
        cast->carried[FACT_NAME] = cast->own ? facts->fields[FACT_NAME] : NULL;
    } else if (cast->own) {
        learn(threads, source, cast->own, pid, "");
    }
    cast->is_guessed = !name->is_of_cpu && !facts->fields[FACT_TID] && !running->is_known &&
                       meaning != MEANS_SWITCH;
    cast->own = cast->own ? cast->own : stand_in(threads, source, pid);
    if (ctf_given_up(threads->merge->report) || !announce(threads, source, cast->subject) ||
        (meaning == MEANS_SWITCH && !announce(threads, source, cast->former)) ||
        !announce(threads, source, cast->own)) {
        return false;
    }
    cast->carried[FACT_PID] =
        numbers[FACT_PID] == cast->own->ids.pid ? facts->fields[FACT_PID] : NULL;
    for (int fact = FACT_PID; fact <= FACT_NAME; fact++) {
        cast->carried[fact] = facts->from_payload >> fact & 1 ? NULL : cast->carried[fact];
    }
    return true;
}
