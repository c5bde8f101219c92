/* Tells the log which of the watched files a load stands for. */
#pragma once

#include "base/bytes.h"

/* `path` is the file that the code came from, or NULL. `image` is what the program passed, and
 * `code` the object in it that fits the device. */
void watch_log_load(const char *path, Bytes image, Bytes code);
