// The device's conversions of fp8 beside the host code in HIP's own header, over every f16 and
// bf16. The compiler chooses the fields that select a byte or a half. Its argument is "fnuz" or
// "ocp".
#include <hip/hip_fp8.h>
#include <hip/hip_runtime.h>

#include <cmath>
#include <cstdio>
#include <cstring>

enum { INPUTS = 2 << 16, KINDS = 2, BYTES = 4 };

// Each of `nearest`, `stochastic` and `widened` has been through a different byte or half.
struct Result {
    unsigned char nearest[BYTES], stochastic[BYTES];
    float widened[2 * BYTES];
    bool has_scaled; // by 4, on the way in and out
    unsigned char scaled[BYTES];
    float rescaled[BYTES];
};

__host__ __device__ static float input(unsigned i)
{
    return i >> 16 ? __builtin_bit_cast(float, i << 16)
                   : (float)__builtin_bit_cast(_Float16, (unsigned short)i);
}

#define EACH_BYTE(DO, kind) DO(kind, 0) DO(kind, 1) DO(kind, 2) DO(kind, 3)

#define PLAIN(kind, n)                                                                             \
    word = __builtin_amdgcn_cvt_pk_##kind##_f32(n % 2 ? 1 : x, n % 2 ? x : 1, i, n / 2);           \
    r.nearest[n] = word >> 8 * n;                                                                  \
    r.widened[n] = __builtin_amdgcn_cvt_f32_##kind(word, n);                                       \
    r.widened[BYTES + n] = __builtin_amdgcn_cvt_pk_f32_##kind(word, n / 2)[n % 2];                 \
    r.stochastic[n] = __builtin_amdgcn_cvt_sr_##kind##_f32(r.widened[n], ~i, i, n) >> 8 * n;

#ifdef __gfx950__
// Before release 22, clang mixes up bytes 1 and 2 here.
#define WIDEN(kind, n)                                                                             \
    (__clang_major__ < 22 && n % 3 ? __builtin_amdgcn_cvt_scalef32_f32_##kind(word >> 8 * n, 4, 0) \
                                   : __builtin_amdgcn_cvt_scalef32_f32_##kind(word, 4, n))
typedef short Halves __attribute__((ext_vector_type(2)));
#define SCALED(kind, n)                                                                            \
    word = __builtin_bit_cast(int, __builtin_amdgcn_cvt_scalef32_pk_##kind##_f32(                  \
                                       Halves(i), n % 2 ? 1 : x, n % 2 ? x : 1, 4, n / 2));        \
    r.has_scaled = true;                                                                           \
    r.scaled[n] = word >> 8 * n;                                                                   \
    r.rescaled[n] = WIDEN(kind, n);
#else
#define SCALED(kind, n)
#endif

__global__ void convert(Result (*results)[KINDS])
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    const float x = input(i);
    Result r = {};
    int word;
    EACH_BYTE(PLAIN, fp8) EACH_BYTE(SCALED, fp8) results[i][0] = r;
    EACH_BYTE(PLAIN, bf8) EACH_BYTE(SCALED, bf8) results[i][1] = r;
}

static bool same(float a, float b)
{
    return (std::isnan(a) && std::isnan(b)) || memcmp(&a, &b, sizeof a) == 0;
}

static int count_wrong(const Result &r, float x, __hip_fp8_interpretation_t kind)
{
    const auto value = [=](unsigned char code) {
        return (float)__half(__hip_cvt_fp8_to_halfraw(code, kind));
    };
    // The header lets whatever is above the greatest value overflow. The specification rounds
    // first, as half of that value shows. It also shifts too far for tiny values.
    const auto round = [=](float y) {
        y *= !(fabsf(y) < 0x1p-40f);
        const float greatest = value(__hip_cvt_float_to_fp8(1e9f, __HIP_SATFINITE, kind));
        const bool rounds_down =
            fabsf(y) > greatest &&
            fabsf(value(__hip_cvt_float_to_fp8(y / 2, __HIP_NOSAT, kind))) == greatest / 2;
        return rounds_down ? copysignf(greatest, y)
                           : value(__hip_cvt_float_to_fp8(y, __HIP_NOSAT, kind));
    };
    const float nearest = round(x);
    const float scaled = round(x / 4);
    int wrong = 0;
    for (int n = 0; n < BYTES; n++) {
        wrong += !same(value(r.nearest[n]), nearest) || !same(value(r.stochastic[n]), nearest) ||
                 !same(r.widened[n], nearest) || !same(r.widened[BYTES + n], nearest);
        wrong +=
            r.has_scaled && (!same(value(r.scaled[n]), scaled) || !same(r.rescaled[n], 4 * scaled));
    }
    if (wrong)
        printf("%a as kind %d gave %#x, which is not %a\n", x, kind, r.nearest[0], nearest);
    return wrong;
}

int main(int, char **words)
{
    const bool fnuz = strcmp(words[1], "fnuz") == 0;
    Result(*results)[KINDS];
    if (hipMallocManaged(&results, INPUTS * sizeof *results) != hipSuccess)
        return 2;
    convert<<<INPUTS / 256, 256>>>(results);
    if (hipDeviceSynchronize() != hipSuccess)
        return 2;
    int wrong = 0;
    for (unsigned i = 0; i < INPUTS; i++)
        wrong += count_wrong(results[i][0], input(i), fnuz ? __HIP_E4M3_FNUZ : __HIP_E4M3) +
                 count_wrong(results[i][1], input(i), fnuz ? __HIP_E5M2_FNUZ : __HIP_E5M2);
    printf("%d inputs, %d wrong%s\n", INPUTS, wrong,
           results[0][0].has_scaled ? ", also scaled" : "");
}
