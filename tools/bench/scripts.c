#include "bench/scripts.h"

const char *script_text = "/img/cover16.png";

static const char *const argument_names[MOST_STEP_ARGUMENTS] = {"x", "y", "pressure"};

enum call {
    EMIT,
    WRITE_EVENT,
    WRITE
};

/* One step, as each of the three calls takes it. */
struct site {
    struct fxt_record record;
    struct fxt_argument record_arguments[MOST_STEP_ARGUMENTS];
    struct fxtwriter_event event;
    struct fxtwriter_argument event_arguments[MOST_STEP_ARGUMENTS];
    struct fxtwriter_prepared prepared;
};

static bool set_up_site(struct fxtwriter *writer, struct site *site, const struct step *step) {
    for (size_t i = 0; i < MOST_STEP_ARGUMENTS; i++) {
        site->record_arguments[i] = (struct fxt_argument){
            .type = step->types[i], .name = fxtwriter_string(argument_names[i])};
        site->event_arguments[i] =
            (struct fxtwriter_argument)FXTWRITER_ARGUMENT(step->types[i], argument_names[i]);
    }
    site->record = (struct fxt_record){.kind = FXT_KIND_EVENT,
                                       .thread = {.pid = 100, .tid = 101},
                                       .category = fxtwriter_string("graphics"),
                                       .name = fxtwriter_string(step->name),
                                       .arguments = site->record_arguments,
                                       .argument_count = step->count,
                                       .as.event.type = step->type};
    site->event = (struct fxtwriter_event){step->type,
                                           FXTWRITER_THREAD(100, 101),
                                           FXTWRITER_NAME("graphics"),
                                           FXTWRITER_NAME(step->name),
                                           site->event_arguments,
                                           step->count};
    return fxtwriter_prepare(writer, &site->prepared, &site->record) == FXTWRITER_OK;
}

SPECIALISED union fxtwriter_data value_of(uint8_t type, uint64_t number) {
    if (type == FXT_ARG_STRING) {
        return (union fxtwriter_data){.text = script_text};
    }
    return (union fxtwriter_data){.int_value =
                                      type == FXT_ARG_INT32 ? (int32_t)number : (int64_t)number};
}

SPECIALISED enum fxtwriter_status write_step(enum call call, struct fxtwriter *writer,
                                             struct site *site, const struct step *step,
                                             uint64_t time, uint64_t data) {
    struct fxtwriter_value values[MOST_STEP_ARGUMENTS] = {{0}};
    FXTWRITER_UNROLL_
    for (size_t i = 0; i < step->count; i++) {
        union fxtwriter_data value = value_of(step->types[i], time);
        if (call == EMIT) {
            values[i] = (struct fxtwriter_value){step->types[i], value};
        } else if (call == WRITE_EVENT) {
            site->event_arguments[i].as = value;
        } else if (step->types[i] == FXT_ARG_STRING) {
            site->record_arguments[i].as.string = fxtwriter_string(value.text);
        } else {
            site->record_arguments[i].as.int_value = value.int_value;
        }
    }
    if (call == EMIT) {
        return fxtwriter_emit(writer, &site->prepared, step->type, time, data, values, step->count);
    }
    if (call == WRITE_EVENT) {
        return fxtwriter_write_event(writer, &site->event, time, data);
    }
    site->record.timestamp = time;
    if (fxt_event_has_data_word(step->type)) {
        site->record.as.event.end = site->record.as.event.id = data;
    }
    return fxtwriter_write(writer, &site->record);
}

SPECIALISED bool write_script(const struct script *script, const struct run *run, enum call call) {
    struct fxtwriter *writer = run->writer;
    struct site sites[MOST_STEPS];
    for (size_t i = 0; i < script->length; i++) {
        if (!set_up_site(writer, &sites[i], &script->steps[i])) {
            return false;
        }
    }
    struct times times = first_times(run, false);
    bool has_more = true;
    do {
        uint64_t id = times.start;
        FXTWRITER_UNROLL_
        for (size_t i = 0; i < script->length; i++) {
            const struct step *step = &script->steps[i];
            uint64_t data = step->type == FXT_EVENT_DURATION_COMPLETE  ? times.end
                            : step->type > FXT_EVENT_DURATION_COMPLETE ? id
                                                                       : 0;
            if (write_step(call, writer, &sites[i], step, times.start, data) != FXTWRITER_OK) {
                return false;
            }
            has_more = next_times(&times, false);
        }
    } while (has_more);
    return true;
}

static bool emit_loop(const struct run *run) {
    FOR_THE_SCRIPT(run, write_script, run, EMIT);
}

static bool write_event_loop(const struct run *run) {
    FOR_THE_SCRIPT(run, write_script, run, WRITE_EVENT);
}

static bool write_loop(const struct run *run) {
    FOR_THE_SCRIPT(run, write_script, run, WRITE);
}

const struct path script_paths[] = {
    {"fxtwriter_emit", emit_loop, 1, 0, 0, true},
    {"fxtwriter_write_event", write_event_loop, 1, 0, 0, true},
    {"fxtwriter_write", write_loop, 1, 0, 0, true},
#ifdef HAVE_BARECTF
    {"barectf", barectf_script_loop, 1, 0, 0, false},
#endif
    {0},
};

/* A prepared event cannot take a new string. */
bool can_run_script(const struct path *path, const struct script *script) {
    for (size_t i = 0; i < script->length; i++) {
        if (path->loop == emit_loop && script->steps[i].types[0] == FXT_ARG_STRING) {
            return false;
        }
    }
    return true;
}
