/* The subcommands, and what those that turn one input into one output share. */
#ifndef TOOLS_FXTTOOL_COMMAND_H
#define TOOLS_FXTTOOL_COMMAND_H

#include <fxtlint/finding.h>

#include "common/options.h"
#include "common/output.h"
#include "common/terminal.h"
#include "fxtwriter/writer.h"
#include "readers/reader.h"

/* Every command's table of options starts with these. */
#define COMMON_OPTIONS                                                               \
    [OPTION_OUTPUT] = {"output", "PATH", "write here, not to standard output", 'o'}, \
    [OPTION_HELP] = {"help", NULL, "show this help", 'h'}

enum {
    OPTION_OUTPUT,
    OPTION_HELP,
    OPTION_FIRST_OWN
};

struct job;

struct command {
    const char *name;
    const char *summary; /* one line */
    const struct option_spec *options;
    enum exit_status (*run)(struct job *job);
};

extern const struct command dump_command;
extern const struct command encode_command;
extern const struct command recover_command;
extern const struct command stats_command;
extern const struct command diff_command;
extern const struct command cut_command;
extern const struct command merge_command;
extern const struct command reduce_command;
extern const struct command record_command;
extern const struct command convert_command;

/* What an input was before it was converted to FXT. All zeros if it was not. */
struct original {
    const struct fxl_reader *reader;
    uint64_t count; /* of what that reader counts */
    uint64_t errors;
};

struct job {
    const struct command *command;
    char program[32]; /* such as "fxttool dump" */
    struct options options;
    const char *usage; /* for the help, if the command takes more than a path; with `remark` */
    const char *remark;
    const char *input_path;
    const char *output_path;
    const char *input_name; /* for messages */
    bool may_read_twice;    /* set before job_open, so that a pipe is spooled */
    bool has_many_inputs;   /* so the command takes each path as a JOB_OPERAND */
    bool takes_bytes;       /* so the input is opened as it is, whatever its format */
    struct fxl_input *input;
    struct original original;
    struct output output;
    struct progress progress;
    enum exit_status status; /* after JOB_DONE */
};

enum {
    JOB_READY = -1,  /* the command line is read */
    JOB_DONE = -2,   /* it was wrong, or asked for help: return the job's status */
    JOB_OPERAND = -3 /* the options' value is a path */
};

/* `remark` is a line to follow the summary. */
enum exit_status job_show_help(const struct job *job, const char *usage, const char *remark);

/* The position of the command's next own option, or one of the above. */
int job_next_option(struct job *job);

/* Sets the input's path and name. */
void job_name_input(struct job *job, const char *path);

/* False, with a message, if -o asks for compression. */
bool job_writes_plain_text(const struct job *job);

/* False, with a message, if -o names the input. */
bool job_spares_input(const struct job *job);

/* Opens the input and the output, or says why not. If it succeeds, end with job_close. */
bool job_open(struct job *job);

/* The two halves of job_open. Unless the job takes bytes, the first includes the next two. */
bool job_open_input(struct job *job);
bool job_open_output(struct job *job);

/* False, with a message, if the input is an archive of files, a buffer image or a transcript. */
bool job_is_a_trace(struct job *job);

/* If the input is a trace of another format, replaces it with its conversion to FXT, and lists its
 * errors. False, with a message, if that fails. */
bool job_convert_input(struct job *job);

/* False, with a message, if -o is in a folder where this reader would take it for a stream. */
bool job_spares_folder(struct job *job, const struct fxl_reader *reader);

/* Closes the input and opens this one, or says why not. End with job_close in either case. */
bool job_next_input(struct job *job, const char *path);

/* False, with a message, if the output is a terminal. */
bool job_can_write_trace(const struct job *job);

/* fxl_input_read, with a progress line. */
enum fxl_input_status job_read(struct job *job, const uint8_t **bytes, size_t *length);

/* Writes to the output, compressed if its name asks for that; `job` is a struct job. */
bool job_write(void *job, const uint8_t *bytes, size_t length);

/* A message about the input. */
void job_complain(struct job *job, const char *format, ...) PRINTF_LIKE(2, 3);

/* Says that the memory ran out, or that `work` passed the limit of --memory. `advice` is a second
 * way out, or empty. Returns false. */
bool job_no_memory(struct job *job, const struct fxl_budget *budget, const char *work,
                   const char *advice);

/* Whether a call of the FXT writer succeeded. If not, says why, unless the output will. */
bool job_writer_ok(struct job *job, const struct fxtwriter *writer, enum fxtwriter_status status);

/* A fxtlint_finding_fn; `job` is a struct job. */
bool job_list_error(void *job, const struct fxtlint_finding *finding);

/* Says how many errors the input has, if any, and returns the status for that. */
enum exit_status job_sum_up_errors(struct job *job, uint64_t errors);

/* Keeps the output or discards it. Returns `status`, unless the output could not be written. */
enum exit_status job_close(struct job *job, enum exit_status status, bool keep_output);

#endif
