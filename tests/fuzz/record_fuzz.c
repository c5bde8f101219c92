/* Whatever is accepted as a record can be written, read again and compared. */
#include "record/difference.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO(Arena) arena = {0};
    Error error;
    Record record = {0};
    Record again = {0};
    if (!record_parse(&arena, (Bytes){data, size}, "input", &record, &error))
        return 0;
    if (!record_parse(&arena, bytes_of_string(record_format(&arena, &record)), "output", &again,
                      &error))
        abort();
    const RecordDifference difference =
        record_difference(&arena, (RecordSide){&record}, (RecordSide){&again, "again"});
    if (difference.general.count > 0)
        abort();
    return 0;
}
