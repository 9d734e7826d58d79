#include "core/base/error.h"

#include <stdarg.h>
#include <stdio.h>

bool mf_fail(mf_error *error, const char *format, ...) {
    mf_error formatted; // the arguments may quote the previous message
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(formatted.message, sizeof formatted.message, format, arguments);
    va_end(arguments);
    *error = formatted;
    return false;
}
