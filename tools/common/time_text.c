#include "common/time_text.h"

#include <inttypes.h>
#include <string.h>

static const struct unit {
    const char *name;
    uint64_t ns;
    int decimals;
} units[] = {{"s", 1000000000, 9}, {"ms", 1000000, 6}, {"us", 1000, 3}, {"ns", 1, 0}, {0}};

struct time_text time_text(uint64_t ns) {
    const struct unit *unit = units;
    while (unit->ns > ns && unit->ns > 1) {
        unit++;
    }
    struct time_text result;
    size_t length = (size_t)snprintf(result.text, sizeof result.text, "%" PRIu64 ".%0*" PRIu64,
                                     ns / unit->ns, unit->decimals, ns % unit->ns);
    while (result.text[length - 1] == '0') {
        length--;
    }
    length -= result.text[length - 1] == '.';
    snprintf(result.text + length, sizeof result.text - length, "%s", unit->name);
    return result;
}

/* Adds a digit's worth to a sum. Fails if that passes 64 bits. */
static bool add_digit(uint64_t *sum, char digit, uint64_t worth) {
    uint64_t value = (uint64_t)(digit - '0') * worth;
    *sum += value;
    return *sum >= value;
}

static bool read_time(const char *text, uint64_t *ns) {
    static const char digits[] = "0123456789";
    const char *point = text + strspn(text, digits);
    const char *fraction = point + (*point == '.');
    const char *suffix = fraction + strspn(fraction, digits);
    const struct unit *unit = units;
    while (unit->name && strcmp(unit->name, suffix) != 0) {
        unit++;
    }
    *ns = 0;
    if (!unit->name || (point == text && suffix == fraction)) {
        return strcmp(text, "0") == 0;
    }
    for (; text < point; text++) {
        if (*ns > UINT64_MAX / 10) {
            return false;
        }
        *ns *= 10;
        if (!add_digit(ns, *text, unit->ns)) {
            return false;
        }
    }
    for (uint64_t worth = unit->ns / 10; fraction < suffix; fraction++, worth /= 10) {
        if (!add_digit(ns, *fraction, worth) || (worth == 0 && *fraction != '0')) {
            return false;
        }
    }
    return true;
}

bool options_time(const struct options *options, uint64_t *ns) {
    if (read_time(options->value, ns)) {
        return true;
    }
    const char *value = options->value;
    if (value[0] != '\0' && value[strspn(value, "0123456789")] == '\0') {
        usage_error(options->program, "--%s takes a time with its unit: %sns, %sus, %sms or %ss",
                    options->current->name, value, value, value, value);
        return false;
    }
    usage_error(options->program,
                "--%s takes a time with its unit, such as 1.5s, 20ms, 250us or 80ns, in whole "
                "nanoseconds below 2^64, not '%s'",
                options->current->name, value);
    return false;
}
