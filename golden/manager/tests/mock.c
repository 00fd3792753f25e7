#include "manager/tests/mock.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    NAME_INDEX = 2
};

bool mock_tell(const struct mock *mock, uint16_t type, uint32_t value, const char *text,
               size_t length) {
    struct fxb_message message = {.head = {type, .value = value}, .text_length = length};
    memcpy(message.text, text, length);
    return fxb_send(mock->channel, &message, MSG_DONTWAIT) == 0;
}

bool mock_connect(struct mock *mock, const char *address, const char *name, uint64_t tag) {
    struct sockaddr_un place;
    socklen_t length = fxb_address(&place, address);
    *mock = (struct mock){.tag = tag, .fifo = -1, .buffer = -1};
    mock->channel = socket(AF_UNIX, SOCK_SEQPACKET, 0);
    return mock->channel >= 0 &&
           connect(mock->channel, (const struct sockaddr *)&place, length) == 0 &&
           (!name || mock_tell(mock, FXB_REGISTER, FXB_VERSION, name, strlen(name)));
}

static void close_once(int *fd) {
    if (*fd >= 0) {
        close(*fd);
    }
    *fd = -1;
}

void mock_close_fifo(struct mock *mock) {
    if (mock->header) {
        munmap(mock->header, mock->size);
    }
    mock->header = NULL;
    mock->is_recording = false;
    close_once(&mock->buffer);
    close_once(&mock->fifo);
}

void mock_close(struct mock *mock) {
    mock_close_fifo(mock);
    close_once(&mock->channel);
}

bool mock_send(const struct mock *mock, struct fxl_packet packet) {
    return send(mock->fifo, &packet, sizeof packet, MSG_DONTWAIT | MSG_NOSIGNAL) > 0;
}

static void answer(const struct mock *mock, struct fxl_packet packet) {
    if (!mock->is_mute) {
        mock_send(mock, packet);
    }
}

static uint64_t record_header(enum fxt_record_type type, uint64_t words) {
    return fxt_field_put(FXT_F_RECORD_TYPE, type) | fxt_field_put(FXT_F_RECORD_SIZE, words);
}

static uint64_t string_header(uint64_t index, uint64_t length) {
    return record_header(FXT_RECORD_STRING, 1 + fxt_words_for(length)) |
           fxt_field_put(FXT_F_STRING_INDEX, index) | fxt_field_put(FXT_F_STRING_LENGTH, length);
}

static void clear(struct mock *mock, bool is_entire) {
    struct fxl_buffer_header *header = mock->header;
    bool is_oneshot = header->buffering_mode == FXL_MODE_ONESHOT;
    header->wrapped_count = 0;
    header->rolling_data_end[0] = is_oneshot ? MOCK_DEFINITION_BYTES : 0;
    header->rolling_data_end[1] = 0;
    header->num_records_dropped = is_entire ? 0 : header->num_records_dropped;
    mock->saves = 0;
    mock->is_saving = false;
}

static void format(struct mock *mock, uint8_t mode) {
    uint64_t durable = mode == FXL_MODE_ONESHOT ? 0 : fxl_durable_bytes_for(mock->size);
    uint64_t rest = mock->size - sizeof *mock->header - durable;
    uint64_t words[MOCK_DEFINITION_BYTES / FXT_WORD_BYTES] = {
        record_header(FXT_RECORD_INITIALIZATION, 2), FXT_DEFAULT_TICKS_PER_SECOND,
        string_header(FXL_FILLER_INDEX, sizeof FXL_FILLER_NAME - 1),
        [5] = string_header(NAME_INDEX, 4)};
    memcpy(&words[3], FXL_FILLER_NAME, sizeof FXL_FILLER_NAME);
    memcpy(&words[6], "tick", 5);
    memcpy(mock->header + 1, words, sizeof words);
    *mock->header = (struct fxl_buffer_header){.magic = FXL_BUFFER_MAGIC,
                                               .buffering_mode = mode,
                                               .total_size = mock->size,
                                               .durable_buffer_size = durable,
                                               .rolling_buffer_size = durable ? rest / 2 : rest,
                                               .durable_data_end = durable ? sizeof words : 0};
    clear(mock, true);
}

static struct mock_patterns read_patterns(int fd) {
    struct mock_patterns patterns = {0};
    char bytes[4096];
    size_t kept = 0;
    ssize_t length = 0;
    for (off_t at = 0; (length = pread(fd, bytes, sizeof bytes, at)) > 0; at += length) {
        for (ssize_t i = 0; i < length; i++) {
            patterns.count += bytes[i] == '\0';
            if (kept + 1 < sizeof patterns.text) {
                patterns.text[kept++] = (char)(bytes[i] ? bytes[i] : ',');
            }
        }
    }
    return patterns;
}

static void initialize(struct mock *mock, struct fxb_message *message) {
    struct stat file = {0};
    mock_close_fifo(mock);
    mock->initialize = message->head;
    mock->patterns = read_patterns(message->fds[FXB_PATTERNS_FD]);
    mock->buffer = message->fds[FXB_BUFFER_FD];
    mock->fifo = message->fds[FXB_FIFO_FD];
    message->fds[FXB_BUFFER_FD] = message->fds[FXB_FIFO_FD] = -1;
    fstat(mock->buffer, &file);
    mock->size = (size_t)file.st_size;
    void *memory = mmap(NULL, mock->size, PROT_READ | PROT_WRITE, MAP_SHARED, mock->buffer, 0);
    if (memory != MAP_FAILED) {
        mock->header = memory;
        format(mock, (uint8_t)message->head.value);
    }
}

static void start(struct mock *mock, const struct fxb_message *message) {
    mock->run_patterns = read_patterns(message->fds[0]);
    if (mock->header && message->head.value != FXL_RETAIN) {
        clear(mock, message->head.value == FXL_CLEAR_ENTIRE);
    }
    mock->is_recording = mock->header != NULL;
    answer(mock, (struct fxl_packet){FXL_PACKET_STARTED, .data32 = FXL_FIFO_VERSION});
}

static void stop(struct mock *mock) {
    if (mock->is_recording) {
        answer(mock, (struct fxl_packet){.request = FXL_PACKET_STOPPED});
    }
    mock->is_recording = false;
}

static void note(struct mock *mock, const char *command, int value) {
    size_t used = strlen(mock->log);
    snprintf(mock->log + used, sizeof mock->log - used, value < 0 ? "%s " : "%s%d ", command,
             value);
}

static void take_replies(struct mock *mock) {
    struct fxl_packet packet;
    while (!mock->is_mute && mock->is_saving &&
           recv(mock->fifo, &packet, sizeof packet, MSG_DONTWAIT) > 0) {
        mock->header->rolling_data_end[mock->saves++ & 1] = 0;
        mock->is_saving = false;
    }
}

bool mock_step(struct mock *mock) {
    struct fxb_message message;
    if (mock->header) {
        take_replies(mock);
    }
    int error = mock->channel < 0 ? EAGAIN : fxb_receive(mock->channel, &message, MSG_DONTWAIT);
    if (error == EPIPE) {
        note(mock, "X", -1);
        close_once(&mock->channel);
    }
    if (error != 0) {
        return false;
    }
    switch (message.head.type) {
    case FXB_REGISTERED:
        note(mock, "R", (int)message.head.value);
        break;
    case FXB_INITIALIZE:
        note(mock, "I", -1);
        initialize(mock, &message);
        break;
    case FXB_START:
        note(mock, "S", (int)message.head.value);
        start(mock, &message);
        break;
    case FXB_STOP:
        note(mock, "P", -1);
        stop(mock);
        break;
    case FXB_TERMINATE:
        note(mock, "T", -1);
        stop(mock);
        if (!mock->is_mute) {
            mock_close_fifo(mock);
        }
        break;
    default:
        note(mock, "G", -1);
        mock->category_request = message.head.value;
    }
    fxb_close_fds(&message);
    return true;
}

bool mock_obey(struct mock *mock) {
    bool has_acted = false;
    while (mock_step(mock)) {
        has_acted = true;
    }
    return has_acted;
}

bool mock_append(struct mock *mock, const uint64_t *words, size_t count) {
    struct fxl_buffer_header *header = mock->header;
    uint32_t half = header->wrapped_count & 1;
    uint64_t *end = &header->rolling_data_end[half];
    if (*end + count * sizeof *words > header->rolling_buffer_size) {
        return false;
    }
    memcpy((uint8_t *)(header + 1) + header->durable_buffer_size +
               half * header->rolling_buffer_size + *end,
           words, count * sizeof *words);
    *end += count * sizeof *words;
    return true;
}

static bool switch_halves(struct mock *mock) {
    struct fxl_buffer_header *header = mock->header;
    if (header->buffering_mode == FXL_MODE_ONESHOT || mock->is_saving) {
        return false;
    }
    header->rolling_data_end[++header->wrapped_count & 1] = 0;
    if (header->buffering_mode == FXL_MODE_STREAMING) {
        mock->is_saving = true;
        answer(mock, (struct fxl_packet){FXL_PACKET_SAVE_BUFFER, 0, mock->saves,
                                         header->durable_data_end});
    }
    return true;
}

size_t mock_write(struct mock *mock, size_t count) {
    uint64_t first = mock->serial;
    for (size_t i = 0; i < count && mock->is_recording; i++) {
        uint64_t event[] = {record_header(FXT_RECORD_EVENT, 4) |
                                fxt_field_put(FXT_F_EVENT_NAME, NAME_INDEX),
                            mock->serial + 1, 1, mock->tag};
        if (mock_append(mock, event, 4) || (switch_halves(mock) && mock_append(mock, event, 4))) {
            mock->serial++;
        } else {
            mock->header->num_records_dropped++;
            mock->dropped++;
        }
    }
    return (size_t)(mock->serial - first);
}

void serve_all(struct fxtmanager *manager) {
    while (poll(&(struct pollfd){.fd = fxtmanager_fd(manager), .events = POLLIN}, 1, 0) > 0) {
        fxtmanager_run(manager, 0);
    }
}
