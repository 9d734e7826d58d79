#include "core/backend.h"

mf_status mf_refuse(mf_frame *frame, mf_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    frame->message = mf_arena_vprintf(frame->arena, format, arguments);
    va_end(arguments);
    return status;
}
