#include "settings.h"

#include <stdlib.h>
#include <string.h>

#include "common/options.h"
#include "common/system.h"
#include "report.h"

enum {
    DEFAULT_MAX_PER_RULE = 5
};

enum option {
    FORMAT,
    TARGET,
    STRICT,
    WINDOWED,
    REQUIRE,
    FORBID,
    MAX_DURATION,
    IGNORE,
    WARN,
    ERROR,
    NOTES,
    MAX_PER_RULE,
    QUIET,
    JOBS,
    TIMELINE_MEMORY,
    TABLE_MEMORY,
    NO_ACCEPT_PATH,
    EXPLAIN,
    LIST_RULES,
    HELP,
    VERSION,
    OPTION_COUNT
};

static const struct option_spec specs[OPTION_COUNT + 1] = {
    [FORMAT] = {"format", "text|json|sarif|junit|github", "of the report (default text)", 0},
    [TARGET] = {"target", "perfetto|fuchsia-cpp|fuchsia-rust",
                "also check what this reader would lose", 0},
    [STRICT] = {"strict", NULL, "warnings fail too", 0},
    [WINDOWED] = {"windowed", NULL, "excuse spans that the trace's start or end cuts", 0},
    [REQUIRE] = {"require", "GLOB", "some event must have such a name", 0},
    [FORBID] = {"forbid", "GLOB", "no event may have such a name", 0},
    [MAX_DURATION] = {"max-duration", "GLOB=TIME", "no such slice may be longer, as in frame=16ms",
                      0},
    [IGNORE] = {"ignore", "RULE", "neither show nor count this rule", 0},
    [WARN] = {"warn", "RULE", "make this rule a warning", 0},
    [ERROR] = {"error", "RULE", "make this rule an error", 0},
    [NOTES] = {"notes", NULL, "show known dialects too", 0},
    [MAX_PER_RULE] = {"max-per-rule", "N", "print N findings of a rule (default 5; 0: all)", 0},
    [QUIET] = {"quiet", NULL, "print findings only: no summary, no progress", 'q'},
    [JOBS] = {"jobs", "N", "check N files at a time (default 1; 0: one per CPU)", 'j'},
    [TIMELINE_MEMORY] = {"timeline-memory", "SIZE", "limit for pairing events (default 2G)", 0},
    [TABLE_MEMORY] = {"table-memory", "SIZE", "limit for definitions (default 256M; CTF 1G)", 0},
    [NO_ACCEPT_PATH] = {"no-accept-path", NULL, "use the reference parser alone (slower)", 0},
    [EXPLAIN] = {"explain", "RULE", "say what a rule checks, why, and how to fix it", 0},
    [LIST_RULES] = {"list-rules", NULL, "list every rule", 0},
    [HELP] = {"help", NULL, "show this help", 'h'},
    [VERSION] = {"version", NULL, "show the version", 0},
};

void write_help(FILE *stream) {
    fputs("Usage: " PROGRAM " [OPTION...] PATH...\n"
          "Check traces in the Fuchsia trace format (FXT): plain, gzip or zstd.\n"
          "Other formats, such as apitrace's, are told from the bytes and checked too.\n"
          "A PATH of - is standard input; a folder stands for the traces under it.\n\n",
          stream);
    options_write_help(stream, specs);
    fputs("\n--target, --ignore, --warn and --error may be repeated, and take lists: A,B.\n"
          "--require, --forbid and --max-duration may be repeated, and hold for each trace.\n"
          "--target perfetto is its newest known release; perfetto@N is release N.\n"
          "Exit status: 0 nothing wrong, 1 a trace is at fault, 2 the check could not be done.\n",
          stream);
}

/* The rule whose id is the first `length` bytes of `id`. */
static const struct fxtlint_rule *read_rule(const char *id, size_t length) {
    struct nearest nearest = {.word = length == 0 ? "" : id, .length = length};
    for (size_t i = 0; rule_at(i) != NULL; i++) {
        const struct fxtlint_rule *rule = rule_at(i);
        if (strlen(rule->id) == length && memcmp(rule->id, id, length) == 0) {
            return rule;
        }
        nearest_offer(&nearest, rule->id);
    }
    if (nearest.best != NULL) {
        usage_unknown(PROGRAM, "rule", "", &nearest);
    } else {
        usage_error(PROGRAM, "unknown rule '%.*s'; --list-rules shows them all", (int)length, id);
    }
    return NULL;
}

static bool regrade(struct policy *policy, const char *ids, enum grade grade) {
    for (;;) {
        size_t length = strcspn(ids, ",");
        const struct fxtlint_rule *rule = read_rule(ids, length);
        if (rule == NULL) {
            return false;
        }
        policy->chosen[rule_position(rule)] = grade;
        if (ids[length] == '\0') {
            return true;
        }
        ids += length + 1;
    }
}

/* `text` is what follows the target's name: nothing, or @ and a number. */
static bool add_release(struct policy *policy, const struct fxl_target *target, const char *text,
                        size_t length) {
    const struct fxl_releases *known = &target->releases;
    uint64_t release = known->last;
    if (length > 0 && known->last == 0) {
        usage_error(PROGRAM, "--target %s takes no release", target->name);
        return false;
    }
    if (length > 0 && (options_read_digits(text + 1, &release) != text + length ||
                       release < known->first || release > known->last)) {
        usage_error(PROGRAM, "--target %s takes a release from @%u to @%u, not '%.*s'",
                    target->name, known->first, known->last, (int)length, text);
        return false;
    }
    policy->targeted |= fxl_rules_of_release(target, (unsigned)release);
    if (release > 0 && (policy->perfetto_release == 0 || release < policy->perfetto_release)) {
        policy->perfetto_release = (unsigned)release;
    }
    return true;
}

/* The choices of --target are in the order of fxl_target_at. */
static bool add_targets(struct policy *policy, const struct options *options) {
    for (const char *names = options->value;; names++) {
        char name[64];
        size_t length = strcspn(names, ",");
        size_t name_length = strcspn(names, ",@");
        snprintf(name, sizeof name, "%.*s", (int)name_length, names);
        struct options item = *options;
        item.value = name;
        int choice = options_choice(&item);
        if (choice < 0 || !add_release(policy, fxl_target_at((size_t)choice), names + name_length,
                                       length - name_length)) {
            return false;
        }
        names += length;
        if (*names == '\0') {
            return true;
        }
    }
}

static bool read_jobs(struct settings *settings, const struct options *options) {
    uint64_t jobs = 0;
    if (!options_number(options, &jobs)) {
        return false;
    }
    if (jobs == 0) {
        jobs = processor_count(MOST_JOBS);
    }
    settings->jobs = jobs < MOST_JOBS ? (size_t)jobs : MOST_JOBS;
    return true;
}

static bool read_format(struct settings *settings, const struct options *options) {
    static const struct report_format *const formats[] = {&text_format, &json_format, &sarif_format,
                                                          &junit_format, &github_format};
    int choice = options_choice(options);
    if (choice >= 0) {
        settings->format = formats[choice];
    }
    return choice >= 0;
}

static bool read_memory(const struct options *options, uint64_t *bytes) {
    if (!options_size(options, bytes)) {
        return false;
    }
    if (*bytes == 0) {
        usage_error(PROGRAM, "--%s must be more than 0", options->current->name);
    }
    return *bytes != 0;
}

static bool add_path(struct settings *settings, const char *path) {
    for (size_t i = 0; strcmp(path, "-") == 0 && i < settings->path_count; i++) {
        if (strcmp(settings->paths[i], "-") == 0) {
            usage_error(PROGRAM, "standard input can be checked only once");
            return false;
        }
    }
    settings->paths[settings->path_count++] = path;
    return true;
}

static bool apply(struct settings *settings, const struct options *options, int option) {
    switch (option) {
    case OPTIONS_OPERAND:
        return add_path(settings, options->value);
    case FORMAT:
        return read_format(settings, options);
    case TARGET:
        return add_targets(&settings->policy, options);
    case JOBS:
        return read_jobs(settings, options);
    case REQUIRE:
        return expectations_add(&settings->expectations, MISSING_EVENT, options);
    case FORBID:
        return expectations_add(&settings->expectations, FORBIDDEN_EVENT, options);
    case MAX_DURATION:
        return expectations_add(&settings->expectations, SLOW_SLICE, options);
    case IGNORE:
        return regrade(&settings->policy, options->value, GRADE_IGNORED);
    case WARN:
        return regrade(&settings->policy, options->value, GRADE_WARNING);
    case ERROR:
        return regrade(&settings->policy, options->value, GRADE_ERROR);
    case MAX_PER_RULE:
        return options_number(options, &settings->max_per_rule);
    case TIMELINE_MEMORY:
        return read_memory(options, &settings->timeline_memory);
    case TABLE_MEMORY:
        return read_memory(options, &settings->table_memory);
    case EXPLAIN:
        settings->task = TASK_EXPLAIN;
        settings->explained = read_rule(options->value, strlen(options->value));
        return settings->explained != NULL;
    case STRICT:
        settings->policy.strict = true;
        return true;
    case WINDOWED:
        settings->windowed = true;
        return true;
    case NOTES:
        settings->policy.notes = true;
        return true;
    case QUIET:
        settings->quiet = true;
        return true;
    case NO_ACCEPT_PATH:
        settings->accept_path = false;
        return true;
    case LIST_RULES:
        settings->task = TASK_LIST_RULES;
        return true;
    case HELP:
        settings->task = TASK_HELP;
        return true;
    case VERSION:
        settings->task = TASK_VERSION;
        return true;
    default:
        return false;
    }
}

bool settings_read(struct settings *settings, int argc, char **argv) {
    *settings = (struct settings){
        .format = &text_format,
        .max_per_rule = DEFAULT_MAX_PER_RULE,
        .jobs = 1,
        .accept_path = true,
        .paths = calloc((size_t)argc + 1, sizeof *settings->paths),
    };
    if (settings->paths == NULL) {
        complain(PROGRAM, "out of memory");
        return false;
    }
    struct options options = {.program = PROGRAM, .specs = specs, .rest = argv + (argc > 0)};
    for (int option = options_next(&options); option != OPTIONS_END;
         option = options_next(&options)) {
        if (!apply(settings, &options, option)) {
            return false;
        }
        if (settings->task == TASK_HELP || settings->task == TASK_VERSION) {
            return true;
        }
    }
    if (settings->task == TASK_CHECK && settings->path_count == 0) {
        usage_error(PROGRAM, "no trace given; name a file, or - for standard input");
        return false;
    }
    /* Status 0 must never stand for a trace that was not looked at. */
    if (settings->task != TASK_CHECK && settings->path_count != 0) {
        usage_error(PROGRAM, "--explain and --list-rules check nothing, so they take no PATH");
        return false;
    }
    if (settings->task != TASK_CHECK && settings->format->rules == NULL) {
        usage_error(PROGRAM, "--explain and --list-rules print text or json only");
        return false;
    }
    return true;
}

void settings_release(struct settings *settings) {
    free((void *)settings->paths);
    expectations_free(&settings->expectations);
}
