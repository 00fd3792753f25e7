/* CTF has no threads, so they are worked out from contexts and from context switches. */
#ifndef FXL_CTF_RECORDS_THREADS_H
#define FXL_CTF_RECORDS_THREADS_H

#include "ctf/merge.h"
#include "ctf/records/pairs.h"
#include "ctf/records/values.h"
#include "records/conversion.h"

/* Ids that the trace does not give are counted from here, above any that Linux hands out. */
#define CTF_FIRST_INVENTED_ID UINT64_C(2000000000)

struct ctf_thread {
    struct fxt_thread ids;   /* as they are written; the pid is 0 until it is known */
    struct fxt_thread given; /* as the trace has them */
    uint64_t latest_pid;     /* that the trace gave for it, though `given` may lag */
    char name[CTF_THREAD_NAME_BYTES];
    bool is_announced;
    uint64_t open_slices;
    struct ctf_stack stack;
};

struct ctf_threads {
    struct conversion *conversion;
    struct ctf_merge *merge;
    struct fxl_map threads;
    struct fxl_map namesakes; /* by the first thread of a tid, and a pid */
    struct fxl_map written_ids;
    struct fxl_map running; /* by recording and CPU */
    struct fxl_map processes;
    struct ctf_origin *origins; /* one for each source */
    uint64_t invented;
    bool writes; /* it is the second pass */
};

/* What one event involves. Only `own` is always there; an idle thread is NULL. */
struct ctf_cast {
    struct ctf_thread *own;
    struct ctf_thread *subject; /* that it switches to, or wakes */
    struct ctf_thread *former;  /* that it switches from */
    bool is_guessed;            /* the trace does not tell its own */
    const struct ctf_field *carried[FACT_NAME + 1];
};

/* Each returns false if the job was given up, or a write failed. */
bool ctf_threads_start(struct ctf_threads *threads, struct conversion *conversion,
                       struct ctf_merge *merge);
void ctf_threads_begin_writing(struct ctf_threads *threads);
void ctf_threads_free(struct ctf_threads *threads);

/* After a loss in the stream that has the switches, the CPU's running thread is unknown. */
void ctf_forget_running(struct ctf_threads *threads, const struct ctf_source *source);

/* In the second pass it also writes the names that are new. */
bool ctf_cast_event(struct ctf_threads *threads, const struct ctf_source *source,
                    const struct ctf_name *name, const struct ctf_facts *facts,
                    struct ctf_cast *cast);

#endif
