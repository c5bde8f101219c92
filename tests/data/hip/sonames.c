/* Prints what differs between the sonames. It declares the calls itself, since the header at hand
 * is that of one release. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

int hipRuntimeGetVersion(int *version);
int hipGetDeviceCount(int *count);
int hipGetLastError(void);
int hipSetDevice(int device);
int hipMalloc(void **memory, size_t size);
int hipPointerGetAttributes(int *attributes, void *memory);
__attribute__((weak)) int hipGetDevicePropertiesR0600(void *properties, int device);
__attribute__((weak)) int hipGetProcAddress(const char *name, int (**call)(void *, int),
                                            int version, uint64_t flags, int *status);

int main(void)
{
    enum { PROPERTIES_SIZE = 1472, WARP_SIZE_AT = 308, ARCHITECTURE_AT = 1160 };
    int version = 0;
    int count = -1;
    int status = hipGetDeviceCount(&count);
    hipRuntimeGetVersion(&version);
    printf("ROCm %d, status %d, count %d", version / 10000000, status, count);

    void *memory = NULL;
    _Alignas(void *) int attributes[8] = {0};
    hipSetDevice(1);
    hipMalloc(&memory, 1);
    hipPointerGetAttributes(attributes, memory);
    printf(", device memory %d, last error %d", attributes[0], hipGetLastError());

    _Alignas(void *) char properties[PROPERTIES_SIZE];
    int warp_size = 0;
    int (*get_properties)(void *, int) = NULL;
    if (hipGetProcAddress)
        hipGetProcAddress("hipGetDeviceProperties", &get_properties, 600, 0, NULL);
    if (get_properties && get_properties == hipGetDevicePropertiesR0600 &&
        get_properties(properties, 0) == 0) {
        memcpy(&warp_size, properties + WARP_SIZE_AT, sizeof warp_size);
        printf(", %s, waves of %d", properties + ARCHITECTURE_AT, warp_size);
    }
    putchar('\n');
}
