/* A member's content waits in a ring until its checksum has passed, and is handed on from there
 * without a copy. So a valid input is decoded once, and a damaged member can still be left out. */
#include "input/members.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define ADD_PROBLEM(members, ...)                             \
    snprintf((members)->problem + strlen((members)->problem), \
             sizeof(members)->problem - strlen((members)->problem), __VA_ARGS__)

static uint64_t stored_position(const struct fxl_members *members) {
    return members->search.window->at - members->held_zeros;
}

static bool can_search(const struct fxl_members *members) {
    return members->search.codec->signature != NULL;
}

static bool is_held(const struct fxl_members *members) {
    return can_search(members) && members->member.decoded <= FXL_HELD_BYTES;
}

static size_t ring_offset(uint64_t count) {
    return (size_t)(count % FXL_HOLD_RING_BYTES);
}

/* At most a piece, and not past the ring's end. */
static size_t piece_length(uint64_t count) {
    size_t left = FXL_HOLD_RING_BYTES - ring_offset(count);
    return left < FXL_PIECE_BYTES ? left : FXL_PIECE_BYTES;
}

static void leave_room(struct fxl_members *members, const uint8_t *room) {
    if (members->in_room) {
        size_t length = (size_t)members->member.decoded;
        size_t first =
            length < piece_length(members->given) ? length : piece_length(members->given);
        memcpy(members->ring + ring_offset(members->given), room, first);
        memcpy(members->ring, room + first, length - first);
        members->in_room = false;
    }
}

/* Hands on the member's content so far, though no checksum has vouched for it. */
static void release_unchecked(struct fxl_members *members) {
    members->unchecked_from = members->left_out + members->decoded - members->member.decoded;
    members->released = members->decoded;
}

static void stop_in_member(struct fxl_members *members, enum fxl_input_status status,
                           const char *what, const char *cause) {
    const struct fxl_codec *codec = members->search.codec;
    members->status = status;
    snprintf(members->problem, sizeof members->problem,
             "the %s %s at byte %" PRIu64 " of the file %s%s", codec->name, codec->member,
             members->member.start, what, cause);
}

static enum fxl_found search(struct fxl_members *members, enum fxl_harm harm, uint8_t *room,
                             uint64_t *content) {
    leave_room(members, room);
    members->member.stop = stored_position(members);
    members->in_member = false;
    members->held_zeros = 0;
    members->in_zero_tail = false;
    *content = members->member.decoded;
    return can_search(members)
               ? fxl_find_member(&members->search, members->member, harm, room, content)
               : FXL_FOUND_NOTHING;
}

static void note_damage(struct fxl_members *members, enum fxl_found found, uint64_t suspect,
                        uint64_t dropped) {
    members->damage = (struct fxl_damage){suspect, dropped, found == FXL_FOUND_MEMBER};
    members->left_out += dropped;
}

static void leave_out(struct fxl_members *members, enum fxl_found found, uint64_t content) {
    members->decoded = members->released;
    note_damage(members, found, 0, content);
    ADD_PROBLEM(members, "; bytes %" PRIu64 "-%" PRIu64 " of the file are left out",
                members->member.start, stored_position(members) - 1);
}

static void keep_as_suspect(struct fxl_members *members, enum fxl_found found, uint64_t content) {
    uint64_t kept = members->member.decoded;
    release_unchecked(members);
    note_damage(members, found, kept, content > kept ? content - kept : 0);
    ADD_PROBLEM(members,
                "; bytes %" PRIu64 "-%" PRIu64 " of the trace come from it and may be wrong",
                members->unchecked_from, members->unchecked_from + kept - 1);
}

/* The member is left out, unless that is too late or would leave nothing. */
static void settle_damaged(struct fxl_members *members, enum fxl_found found, uint64_t content) {
    bool is_alone = members->released == 0 && found != FXL_FOUND_MEMBER;
    if (!can_search(members)) {
        return;
    }
    if (members->member.decoded == 0 || (is_held(members) && !is_alone)) {
        leave_out(members, found, content);
    } else {
        keep_as_suspect(members, found, content);
    }
}

static void end_cut_member(struct fxl_members *members, const char *remark, uint8_t *room) {
    uint64_t content = 0;
    enum fxl_found found = search(members, FXL_HARM_NO_END, room, &content);
    if (found == FXL_FOUND_NOTHING) {
        stop_in_member(members, FXL_INPUT_CUT, "stops before its end", remark);
        release_unchecked(members);
    } else {
        stop_in_member(members, FXL_INPUT_CORRUPT, "is damaged: ", "it runs into the next one");
        settle_damaged(members, found, content);
    }
}

static void end_damaged_member(struct fxl_members *members, const char *cause, uint8_t *room) {
    uint64_t content = 0;
    enum fxl_found found = search(members, FXL_HARM_DATA, room, &content);
    stop_in_member(members, FXL_INPUT_CORRUPT, "is damaged: ", cause);
    settle_damaged(members, found, content);
}

/* Among members that can be read, one that cannot most likely has a damaged header. */
static void end_unreadable_member(struct fxl_members *members, const char *cause, uint8_t *room) {
    uint64_t content = 0;
    enum fxl_found found = search(members, FXL_HARM_UNREADABLE, room, &content);
    if (found == FXL_FOUND_MEMBER || (found != FXL_FOUND_TOO_LONG && members->released != 0)) {
        stop_in_member(members, FXL_INPUT_CORRUPT, "has a damaged header, or else ", cause);
        leave_out(members, found, content);
    } else {
        stop_in_member(members, FXL_INPUT_FAILED, "cannot be read: ", cause);
    }
}

/* Reads on to the next byte that is not zero, or to the end. Returns whether it is the end. */
static bool hold_zeros(struct fxl_members *members) {
    struct fxl_window *window = members->search.window;
    const uint8_t *bytes = NULL;
    size_t length = 0;
    size_t zeros = 0;
    do {
        length = fxl_window_view(window, 1, &bytes);
        for (zeros = 0; zeros < length && bytes[zeros] == 0;) {
            zeros++;
        }
        window->at += zeros;
        members->held_zeros += zeros;
    } while (length != 0 && zeros == length);
    members->in_zero_tail = length == 0 && members->held_zeros >= FXL_ZERO_TAIL_BYTES;
    return length == 0;
}

/* Judges what follows a member, if that is not another. */
static void read_other_bytes(struct fxl_members *members, uint8_t *room) {
    const struct fxl_codec *codec = members->search.codec;
    uint64_t start = stored_position(members);
    bool only_zeros = hold_zeros(members);
    if (only_zeros && (codec->zero_padded || members->held_zeros == 0)) {
        members->held_zeros = 0;
        members->status = FXL_INPUT_END;
        return;
    }
    uint64_t content = 0;
    members->member.start = start;
    enum fxl_found found = search(members, FXL_HARM_NO_HEADER, room, &content);
    members->status = FXL_INPUT_CORRUPT;
    if (found == FXL_FOUND_MEMBER) {
        snprintf(members->problem, sizeof members->problem,
                 "no %s %s starts at byte %" PRIu64 " of the file", codec->name, codec->member,
                 start);
        leave_out(members, found, content);
        return;
    }
    snprintf(members->problem, sizeof members->problem,
             "%s follow the last %s %s, from byte %" PRIu64 " of the file",
             only_zeros ? "zeros" : "other bytes", codec->name, codec->member, start);
    note_damage(members, found, 0, content);
}

static void begin_member(struct fxl_members *members, uint8_t *room) {
    struct fxl_member_search *search = &members->search;
    if (search->window->at == 0) {
        search->window->at +=
            fxl_window_copy(search->window, members->member.head, search->codec->header_bytes);
    }
    members->in_room = can_search(members) && members->member.decoded != 0 &&
                       members->member.decoded < FXL_PIECE_BYTES;
    if (fxl_begin_attempt(search, &members->member) && members->held_zeros == 0) {
        search->codec->begin_member(search->decoder);
        members->in_member = true;
    } else {
        read_other_bytes(members, room);
    }
}

/* A crash can leave zeros after a cut stream, and gzip would decode them as repeats of earlier
 * content. So zeros wait until it is known what follows them. Returns how many bytes are at hand.
 */
static size_t choose_input(const struct fxl_members *members, struct fxl_transfer *transfer) {
    static const uint8_t zeros[512];
    if (members->held_zeros != 0) {
        transfer->in = zeros;
        transfer->in_length =
            members->held_zeros < sizeof zeros ? (size_t)members->held_zeros : sizeof zeros;
        return transfer->in_length;
    }
    size_t available = fxl_window_view(members->search.window, 1, &transfer->in);
    transfer->in_length = available;
    while (members->search.codec->ends_with_checksum && transfer->in_length != 0 &&
           transfer->in[transfer->in_length - 1] == 0) {
        transfer->in_length--;
    }
    return available;
}

static void account_for(struct fxl_members *members, const struct fxl_transfer *transfer) {
    if (members->held_zeros != 0) {
        members->held_zeros -= transfer->consumed;
    } else {
        members->search.window->at += transfer->consumed;
    }
    members->decoded += transfer->produced;
    members->member.decoded += transfer->produced;
    if (!is_held(members)) {
        release_unchecked(members);
    }
}

static void decode_some(struct fxl_members *members, uint8_t *room) {
    if (members->member.decoded == FXL_PIECE_BYTES) {
        leave_room(members, room);
    }
    struct fxl_transfer transfer = {.out = members->ring + ring_offset(members->decoded),
                                    .out_capacity = piece_length(members->decoded)};
    if (members->in_room) {
        transfer.out = room + members->member.decoded;
        transfer.out_capacity = FXL_PIECE_BYTES - (size_t)members->member.decoded;
    }
    size_t available = choose_input(members, &transfer);
    enum fxl_decoded result = members->search.codec->decode(members->search.decoder, &transfer);
    bool is_damaged = result == FXL_DECODED_CORRUPT;
    if (members->in_zero_tail && (transfer.produced != 0 || is_damaged)) {
        end_cut_member(members, ", and zeros follow", room);
        return;
    }
    account_for(members, &transfer);
    bool starved = transfer.in_length == 0 && transfer.produced == 0;
    if (result == FXL_DECODED_MEMBER) {
        members->in_member = false;
        members->released = members->decoded;
    } else if (is_damaged) {
        end_damaged_member(members, transfer.problem, room);
    } else if (result == FXL_DECODED_UNREADABLE) {
        end_unreadable_member(members, transfer.problem, room);
    } else if (result == FXL_DECODED_FAILED) {
        stop_in_member(members, FXL_INPUT_FAILED, "cannot be read: ", transfer.problem);
    } else if (starved && available != 0) {
        (void)hold_zeros(members);
    } else if (starved) {
        end_cut_member(members, "", room);
    }
}

struct fxl_piece fxl_members_next(struct fxl_members *members, uint8_t *room) {
    while (members->given == members->released && members->status == FXL_INPUT_MORE) {
        if (members->in_member) {
            decode_some(members, room);
        } else {
            begin_member(members, room);
        }
    }
    uint64_t waiting = members->released - members->given;
    size_t most = members->in_room ? FXL_PIECE_BYTES : piece_length(members->given);
    struct fxl_piece piece = {members->in_room ? room : members->ring + ring_offset(members->given),
                              waiting < most ? (size_t)waiting : most, stored_position(members),
                              members->unchecked_from};
    members->given += piece.length;
    return piece;
}
