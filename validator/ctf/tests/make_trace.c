/* Writes a random CTF trace into a folder that exists: make-ctf SEED EVENTS FOLDER */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "generator.h"

static bool save(const char *folder, const char *name, struct ctf_bytes bytes) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "wb");
    bool done = file && fwrite(bytes.data, 1, bytes.length, file) == bytes.length;
    if (!file || fclose(file) != 0 || !done) {
        perror(path);
        return false;
    }
    return true;
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fprintf(stderr, "Usage: %s SEED EVENTS FOLDER\n", argv[0]);
        return 2;
    }
    struct ctf_generated trace;
    ctf_generate(&trace, strtoull(argv[1], NULL, 10), strtoul(argv[2], NULL, 10));
    bool done = save(argv[3], "metadata", trace.metadata) && save(argv[3], "stream", trace.stream);
    ctf_generated_free(&trace);
    return done ? 0 : 2;
}
