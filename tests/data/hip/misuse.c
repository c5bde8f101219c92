/* Makes the runtime do wrong on a program's behalf, so that a sanitizer has something to find.
 *   misuse race      the device's thread fills memory that the program fills too
 *   misuse overrun   a call stores its result beyond a block */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int hipHostMalloc(void **place, size_t size, unsigned flags);
int hipMemsetAsync(void *place, int value, size_t size, void *stream);
int hipDeviceSynchronize(void);
int hipGetDeviceCount(int *count);

int main(int count, char **words)
{
    if (count > 1 && strcmp(words[1], "overrun") == 0)
        return hipGetDeviceCount(malloc(1));

    const size_t size = 32 * (size_t)count; /* no constant, so that memset stays a call */
    void *place = NULL;
    if (hipHostMalloc(&place, size, 0) || hipMemsetAsync(place, 1, size, NULL))
        return 1;
    usleep(100000);
    memset(place, 2, size);
    return hipDeviceSynchronize();
}
