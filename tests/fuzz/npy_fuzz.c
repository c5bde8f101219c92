/* A .npy file. What is read must be read alike once it is written again. */
#include "check/npy.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO(Arena) arena = {0};
    Error error = {0};
    Npy npy;
    if (!npy_parse(&arena, (Bytes){data, size}, NULL, &npy, &error))
        return 0;
    const Bytes header = npy_header(&arena, npy.array);
    uint8_t *const file = ARENA_NEW(&arena, uint8_t, header.size + npy.array.data.size);
    memcpy(file, header.data, header.size);
    npy_arrange(&npy, file + header.size);

    /* The axis that a complex number adds may be one too many. */
    Npy again;
    if (!npy.is_complex && (!npy_parse(&arena, (Bytes){file, header.size + npy.array.data.size},
                                       NULL, &again, &error) ||
                            again.big_endian || again.column_major))
        abort();
    return 0;
}
