/* The byte-order mark that Windows programs put before UTF-8 text. */
#pragma once

#include "base/bytes.h"

static inline Bytes bytes_without_bom(Bytes text)
{
    enum { BOM_SIZE = 3 };
    if (!bytes_start_with(text, "\xef\xbb\xbf"))
        return text;
    return (Bytes){text.data + BOM_SIZE, text.size - BOM_SIZE};
}
