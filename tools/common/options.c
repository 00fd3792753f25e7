#include "common/options.h"

#include <ctype.h>
#include <string.h>

enum {
    LABEL_INDENT = sizeof "  -x, --" - 1,
    WIDEST_LABEL = 28 /* a wider one has its help on the next line */
};

void usage_error(const char *program, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vcomplain(program, format, arguments);
    va_end(arguments);
    fprintf(stderr, "Try '%s --help'.\n", program);
}

void usage_unknown(const char *program, const char *kind, const char *prefix,
                   const struct nearest *nearest) {
    int length = (int)(nearest->length != 0 ? nearest->length : strlen(nearest->word));
    if (nearest->best == NULL) {
        usage_error(program, "unknown %s '%s%.*s'", kind, prefix, length, nearest->word);
    } else {
        usage_error(program, "unknown %s '%s%.*s'; did you mean '%s%s'?", kind, prefix, length,
                    nearest->word, prefix, nearest->best);
    }
}

/* `attached` is the value that came in the same argument, or NULL. */
static int take_option(struct options *options, const struct option_spec *spec,
                       const char *attached) {
    options->current = spec;
    options->value = attached;
    if (spec->value == NULL && attached != NULL) {
        usage_error(options->program, "--%s takes no value", spec->name);
        return OPTIONS_ERROR;
    }
    if (spec->value != NULL && attached == NULL) {
        if (*options->rest == NULL) {
            usage_error(options->program, "--%s needs a value: --%s %s", spec->name, spec->name,
                        spec->value);
            return OPTIONS_ERROR;
        }
        options->value = *options->rest++;
    }
    return (int)(spec - options->specs);
}

static int take_long(struct options *options, const char *name) {
    size_t length = strcspn(name, "=");
    struct nearest nearest = {.word = name, .length = length};
    for (const struct option_spec *spec = options->specs; spec->name != NULL; spec++) {
        if (strlen(spec->name) == length && memcmp(spec->name, name, length) == 0) {
            return take_option(options, spec, name[length] == '=' ? name + length + 1 : NULL);
        }
        nearest_offer(&nearest, spec->name);
    }
    usage_unknown(options->program, "option", "--", &nearest);
    return OPTIONS_ERROR;
}

static int take_short(struct options *options, const char *letters) {
    bool alone = letters[1] == '\0';
    const struct option_spec *spec = options->specs;
    for (; spec->name != NULL; spec++) {
        if (strcmp(spec->name, letters) == 0) {
            usage_error(options->program, "unknown option '-%s'; did you mean '--%s'?", letters,
                        letters);
            return OPTIONS_ERROR;
        }
    }
    for (spec = options->specs; spec->name != NULL; spec++) {
        if (spec->letter == letters[0] && (alone || spec->value != NULL)) {
            return take_option(options, spec, alone ? NULL : letters + 1);
        }
    }
    usage_error(options->program, "unknown option '-%s'", letters);
    return OPTIONS_ERROR;
}

int options_next(struct options *options) {
    if (!options->past_dashes && *options->rest != NULL && strcmp(*options->rest, "--") == 0) {
        options->past_dashes = true;
        options->rest++;
    }
    if (*options->rest == NULL) {
        return OPTIONS_END;
    }
    const char *argument = *options->rest++;
    if (options->past_dashes || argument[0] != '-' || argument[1] == '\0') {
        options->current = NULL;
        options->value = argument;
        return OPTIONS_OPERAND;
    }
    return argument[1] == '-' ? take_long(options, argument + 2)
                              : take_short(options, argument + 1);
}

const char *options_read_digits(const char *text, uint64_t *number) {
    const char *at = text;
    for (*number = 0; *at >= '0' && *at <= '9'; at++) {
        uint64_t digit = (uint64_t)(*at - '0');
        if (*number > (UINT64_MAX - digit) / 10) {
            return NULL;
        }
        *number = *number * 10 + digit;
    }
    return at == text ? NULL : at;
}

bool options_refuse(const struct options *options, const char *wanted) {
    usage_error(options->program, "--%s takes %s, not '%s'", options->current->name, wanted,
                options->value);
    return false;
}

bool options_number(const struct options *options, uint64_t *number) {
    const char *rest = options_read_digits(options->value, number);
    return (rest != NULL && *rest == '\0') ||
           options_refuse(options, "a whole number from 0 to 2^64-1");
}

/* The power of two that a unit stands for, or -1. */
static int unit_shift(const char *unit) {
    static const char letters[] = "KMG";
    if (*unit == '\0') {
        return 0;
    }
    const char *letter = strchr(letters, toupper((unsigned char)*unit));
    if (letter == NULL || (unit[1] != '\0' && strcmp(unit + 1, "iB") != 0)) {
        return -1;
    }
    return 10 * (int)(letter - letters + 1);
}

bool options_size(const struct options *options, uint64_t *bytes) {
    const char *unit = options_read_digits(options->value, bytes);
    int shift = unit == NULL ? -1 : unit_shift(unit);
    if (shift < 0 || *bytes > UINT64_MAX >> shift) {
        return options_refuse(options, "a size such as 65536, 64K, 512M or 4G");
    }
    *bytes <<= shift;
    return true;
}

int options_choice(const struct options *options) {
    char list[256] = "";
    const char *choice = options->current->value;
    for (int i = 0; *choice != '\0'; i++) {
        size_t length = strcspn(choice, "|");
        if (strlen(options->value) == length && memcmp(choice, options->value, length) == 0) {
            return i;
        }
        bool is_last = choice[length] == '\0';
        const char *joint = is_last ? " or " : ", ";
        size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%.*s", i == 0 ? "" : joint, (int)length,
                 choice);
        choice += length + !is_last;
    }
    options_refuse(options, list);
    return -1;
}

bool options_wants_json(const struct options *options, bool *json) {
    int choice = options_choice(options);
    *json = choice == 1;
    return choice >= 0;
}

static int label_width(const struct option_spec *spec) {
    return (int)(strlen(spec->name) + (spec->value != NULL ? 1 + strlen(spec->value) : 0));
}

void options_write_help(FILE *stream, const struct option_spec *specs) {
    int width = 0;
    for (const struct option_spec *spec = specs; spec->name != NULL; spec++) {
        if (label_width(spec) > width && label_width(spec) <= WIDEST_LABEL) {
            width = label_width(spec);
        }
    }
    for (const struct option_spec *spec = specs; spec->name != NULL; spec++) {
        if (spec->letter != 0) {
            fprintf(stream, "  -%c, --%s", spec->letter, spec->name);
        } else {
            fprintf(stream, "      --%s", spec->name);
        }
        if (spec->value != NULL) {
            fprintf(stream, " %s", spec->value);
        }
        int gap = width - label_width(spec);
        if (gap < 0) {
            fputc('\n', stream);
            gap = LABEL_INDENT + width;
        }
        fprintf(stream, "%*s  %s\n", gap, "", spec->help);
    }
}
