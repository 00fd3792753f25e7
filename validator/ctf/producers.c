#include "ctf/producers.h"

#define FIELDS(...) ((const struct ctf_known_field[]){__VA_ARGS__, {NULL, FACT_COUNT}})
#define EVENTS(...) ((const struct ctf_convention[]){__VA_ARGS__, {.name = NULL}})

/* clang-format off */

/* Linux calls a thread's id a pid. LTTng renames it, and perf does not. */
static const struct ctf_known_field linux_switch[] = {
    {"prev_comm", FACT_OLD_NAME}, {"prev_tid", FACT_OLD_TID}, {"prev_pid", FACT_OLD_TID},
    {"prev_prio", FACT_OLD_PRIORITY}, {"prev_state", FACT_OLD_STATE},
    {"next_comm", FACT_ITS_NAME}, {"next_tid", FACT_ITS_TID}, {"next_pid", FACT_ITS_TID},
    {"next_prio", FACT_ITS_PRIORITY}, {NULL, FACT_COUNT}};
static const struct ctf_known_field linux_wakeup[] = {
    {"comm", FACT_ITS_NAME}, {"tid", FACT_ITS_TID}, {"pid", FACT_ITS_TID},
    {"target_cpu", FACT_ITS_CPU}, {NULL, FACT_COUNT}};
static const struct ctf_known_field perf_task[] = {
    {"pid", FACT_PID}, {"tid", FACT_TID}, {"comm", FACT_NAME}, {NULL, FACT_COUNT}};
static const struct ctf_known_field zephyr_thread[] = {
    {"thread_id", FACT_ITS_TID}, {"name", FACT_ITS_NAME}, {NULL, FACT_COUNT}};

const struct ctf_known_field ctf_threads_in_payloads[] = {
    {"thread_id", FACT_TID}, {"tid", FACT_TID}, {NULL, FACT_COUNT}};

static struct ctf_quirks lttng_ust_quirks(int64_t version) {
    return (struct ctf_quirks){.end_is_zero = true, .events_after_end = version < 2011000};
}

static struct ctf_quirks lttng_modules_quirks(int64_t version) {
    return (struct ctf_quirks){
        .end_is_zero = true,
        .events_after_end = version < 2009013 || (version >= 2010000 && version < 2010010),
        .lacks_signature = true};
}

static struct ctf_quirks barectf_quirks(int64_t version) {
    return (struct ctf_quirks){.events_before_begin = version < 2003001};
}

const struct ctf_producer ctf_producers[CTF_PRODUCERS] = {
    {
        .tracer = "lttng-ust",
        .shares_ids = true,
        .lists_all_threads = true,
        .in_contexts = FIELDS({"vpid", FACT_PID}, {"vtid", FACT_TID}, {"procname", FACT_NAME}),
        .conventions = EVENTS(
            /* lttng_ust_cyg_profile, and its fast form, whose exit has no address. */
            {"*func", MEANS_ENTRY, .fields = FIELDS({"addr", FACT_ADDRESS})}),
        .quirks = lttng_ust_quirks,
    },
    {
        .tracer = "lttng-modules",
        .shares_ids = true,
        .lists_all_threads = true,
        .in_contexts = FIELDS({"pid", FACT_PID}, {"tid", FACT_TID}),
        .conventions = EVENTS(
            {"sched_switch", MEANS_SWITCH, .fields = linux_switch},
            {"sched_wakeup", MEANS_WAKEUP, .fields = linux_wakeup},
            {"sched_wakeup_new", MEANS_WAKEUP, .fields = linux_wakeup},
            {"sched_waking", MEANS_WAKING, .fields = linux_wakeup},
            {"sched_process_fork", MEANS_THREAD, .fields = FIELDS(
                {"child_comm", FACT_ITS_NAME}, {"child_tid", FACT_ITS_TID},
                {"child_pid", FACT_ITS_PID})},
            {"sched_process_exit", MEANS_NOTHING, .fields = NULL},
            {"lttng_statedump_process_state", MEANS_THREAD, .fields = FIELDS(
                {"name", FACT_ITS_NAME}, {"tid", FACT_ITS_TID}, {"pid", FACT_ITS_PID})}),
        .quirks = lttng_modules_quirks,
    },
    {
        .tracer = "perf",
        .lists_all_threads = true,
        .in_payloads = FIELDS({"perf_pid", FACT_PID}, {"perf_tid", FACT_TID}),
        .conventions = EVENTS(
            {"sched:sched_switch", MEANS_SWITCH, .fields = linux_switch},
            {"sched:sched_wakeup", MEANS_WAKEUP, .fields = linux_wakeup},
            {"sched:sched_wakeup_new", MEANS_WAKEUP, .fields = linux_wakeup},
            {"sched:sched_waking", MEANS_WAKING, .fields = linux_wakeup},
            {"sched:sched_process_fork", MEANS_THREAD, .fields = FIELDS(
                {"child_comm", FACT_ITS_NAME}, {"child_pid", FACT_ITS_TID})},
            {"sched:sched_process_exit", MEANS_NOTHING, .fields = NULL},
            {"raw_syscalls:sys", MEANS_ENTRY, .fields = FIELDS({"id", FACT_NUMBER})},
            {"perf_comm", MEANS_THREAD, .fields = perf_task},
            {"perf_fork", MEANS_THREAD, .fields = perf_task},
            {"perf_exit", MEANS_THREAD, .fields = perf_task},
            {"perf_mmap", MEANS_THREAD, .fields = perf_task},
            {"perf_mmap2", MEANS_THREAD, .fields = perf_task}),
    },
    {
        .tracer = "barectf",
        .quirks = barectf_quirks,
    },
    {
        /* Zephyr, whose metadata has no environment. */
        .conventions = EVENTS(
            {"thread_switched_in", MEANS_SWITCH_IN, .fields = zephyr_thread},
            {"thread_create", MEANS_THREAD, .fields = zephyr_thread},
            {"thread_name_set", MEANS_THREAD, .fields = zephyr_thread},
            {"isr", MEANS_ENTRY, .is_of_cpu = true},
            {"isr_exit_to_scheduler", MEANS_EXIT, .stem = "isr", .is_of_cpu = true},
            {"func_with_context", MEANS_ENTRY, .fields = FIELDS(
                {"callee", FACT_ADDRESS}, {"thread_id", FACT_TID}, {"thread_name", FACT_NAME})}),
    },
    {
        .in_contexts = FIELDS({"thread_id", FACT_TID}),
        .conventions = EVENTS(
            {"*func", MEANS_ENTRY, .fields = FIELDS(
                {"address", FACT_ADDRESS}, {"callee", FACT_ADDRESS})},
            {"*function", MEANS_ENTRY, .fields = FIELDS(
                {"addr", FACT_ADDRESS}, {"address", FACT_ADDRESS}, {"callee", FACT_ADDRESS})}),
    },
};
/* clang-format on */

const struct ctf_producer *ctf_producer_of(const struct ctf_schema *schema) {
    const struct ctf_producer *producer = ctf_producers;
    while (producer < ctf_producers + CTF_PRODUCERS - 1 &&
           !(producer->tracer && ctf_written_by(schema, producer->tracer))) {
        producer++;
    }
    return producer;
}

static int64_t number_of(const struct ctf_schema *schema, const char *name) {
    const struct ctf_setting *setting = ctf_setting_of(schema, name);
    return setting && setting->number > 0 && setting->number < 1000 ? setting->number : 0;
}

struct ctf_quirks ctf_quirks_of(const struct ctf_schema *schema) {
    const struct ctf_producer *producer = ctf_producer_of(schema);
    int64_t version = number_of(schema, "tracer_major") * 1000000 +
                      number_of(schema, "tracer_minor") * 1000 +
                      number_of(schema, "tracer_patchlevel") + number_of(schema, "tracer_patch");
    return producer->quirks ? producer->quirks(version) : (struct ctf_quirks){0};
}
