/* Values of the resolved text form. No bug is planted here. */
#include <stdlib.h>
#include <string.h>

#include "writer.h"

static struct buffer decoded; /* pointers to the bytes made from this line's hexadecimal */

json_object *member(json_object *object, const char *key) {
    json_object *value = NULL;
    if (!json_object_object_get_ex(object, key, &value) || !value) {
        fprintf(stderr, "a line lacks the key '%s'\n", key);
        exit(2);
    }
    return value;
}

/* A negative number comes as its two's complement. */
uint64_t number_of(json_object *value) {
    return strtoull(json_object_get_string(value), NULL, 10);
}

uint64_t get_number(json_object *object, const char *key) {
    return number_of(member(object, key));
}

uint64_t get_field(json_object *object, const char *key, unsigned width) {
    uint64_t value = get_number(object, key);
    if (value >> width) {
        refuse("a value does not fit its field");
    }
    return value;
}

uint64_t get_double_bits(json_object *object, const char *key) {
    const char *text = json_object_get_string(member(object, key));
    if (strncmp(text, "NaN:", 4) == 0) {
        return strtoull(text + 4, NULL, 16);
    }
    double value = strtod(text, NULL);
    uint64_t word = 0;
    memcpy(&word, &value, sizeof word);
    return word;
}

static unsigned digit_value(char digit) {
    return (unsigned)(digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10);
}

struct span get_bytes(json_object *object, const char *key) {
    const char *digits = json_object_get_string(member(object, key));
    size_t length = strlen(digits) / 2;
    uint8_t *bytes = allocate(length);
    append(&decoded, (const void *)&bytes, sizeof bytes);
    for (size_t i = 0; i < length; i++) {
        bytes[i] = (uint8_t)(digit_value(digits[2 * i]) << 4 | digit_value(digits[2 * i + 1]));
    }
    return (struct span){bytes, length};
}

struct span get_text(json_object *object, const char *key) {
    json_object *value = member(object, key);
    if (json_object_is_type(value, json_type_object)) {
        return get_bytes(value, "hex");
    }
    return (struct span){(const uint8_t *)json_object_get_string(value),
                         (size_t)json_object_get_string_len(value)};
}

struct thread get_thread(json_object *object, const char *pid_key, const char *tid_key) {
    return (struct thread){get_number(object, pid_key), get_number(object, tid_key)};
}

/* Returns the place of the object's type among the names, or their count. */
size_t find_name(const char *const *names, size_t count, json_object *object) {
    const char *type = json_object_get_string(member(object, "type"));
    size_t i = 0;
    while (i < count && strcmp(names[i], type) != 0) {
        i++;
    }
    return i;
}

void forget_line(void) {
    for (size_t at = 0; at < decoded.length; at += sizeof(void *)) {
        void *bytes = NULL;
        memcpy((void *)&bytes, decoded.data + at, sizeof bytes);
        free(bytes);
    }
    decoded.length = 0;
}
