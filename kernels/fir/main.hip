// Filters a sawtooth into filtered.f32. With an argument, it gives the library no output buffer.
#include <fir/fir.h>
#include <hip/hip_runtime_api.h>

#include <cstdio>

int main(int argc, char **)
{
    constexpr int count = 256;
    float host[count];
    for (int i = 0; i < count; i++)
        host[i] = i % 17;

    float *samples = nullptr;
    float *filtered = nullptr;
    if (hipMalloc(&samples, sizeof host) != hipSuccess ||
        hipMalloc(&filtered, sizeof host) != hipSuccess ||
        hipMemcpy(samples, host, sizeof host, hipMemcpyHostToDevice) != hipSuccess)
        return 1;
    fir_filter(samples, argc > 1 ? nullptr : filtered, count);
    if (hipMemcpy(host, filtered, sizeof host, hipMemcpyDeviceToHost) != hipSuccess)
        return 1;

    std::FILE *const file = std::fopen("filtered.f32", "wb");
    return !file || std::fwrite(host, sizeof host, 1, file) != 1 || std::fclose(file) != 0;
}
