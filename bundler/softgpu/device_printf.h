/* The host's half of a kernel's printf. */
#pragma once

#include "base/bytes.h"
#include "base/text.h"

/* Appends what a message prints. The message is the format and then its arguments: each number in
 * 8 bytes, and each string with its NUL, padded to a multiple of 8. It comes from the kernel, so
 * it may hold anything; printing ends at the first thing that makes no sense. */
void device_printf(Text *output, Bytes message);
