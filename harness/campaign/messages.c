#include "harness/campaign/messages.h"

#include <errno.h>
#include <sys/socket.h>

void mf_record_add(mf_text *message, const void *record, size_t size, const char *text) {
    mf_text_add_bytes(message, record, size);
    mf_text_add_bytes(message, text ? text : "", text ? strlen(text) + 1 : 1);
}

bool mf_record_next(const mf_text *message, size_t *position, void *record, size_t size,
                    const char **text) {
    if (*position + size >= message->length)
        return false;
    memcpy(record, message->data + *position, size);
    *text = message->data + *position + size;
    *position += size + strlen(*text) + 1;
    return true;
}

static bool transfer(int socket, char *bytes, size_t length, bool sending) {
    while (length > 0) {
        ssize_t moved =
            sending ? send(socket, bytes, length, MSG_NOSIGNAL) : recv(socket, bytes, length, 0);
        if (moved < 0 && errno == EINTR)
            continue;
        if (moved <= 0)
            return false;
        bytes += moved;
        length -= (size_t)moved;
    }
    return true;
}

bool mf_message_send(int socket, const mf_text *message) {
    size_t length = message->length;
    return transfer(socket, (char *)&length, sizeof length, true) &&
           transfer(socket, message->data, length, true);
}

bool mf_message_receive(int socket, mf_text *message) {
    size_t length = 0;
    if (!transfer(socket, (char *)&length, sizeof length, false) ||
        !transfer(socket, mf_text_reserve(message, length), length, false))
        return false;
    mf_text_set_length(message, message->length + length);
    return true;
}
