// What tests/tools/expressions.c generates code against. Each operation is defined for all inputs,
// by C++ or by IEEE 754, so the device and the host must agree on every bit but a NaN's.
#include <hip/hip_runtime.h>

#include <cstdint>
#include <cstdio>
#include <type_traits>

#define BOTH __host__ __device__ inline

using i8 = int8_t;
using u8 = uint8_t;
using i16 = int16_t;
using u16 = uint16_t;
using i32 = int32_t;
using u32 = uint32_t;
using i64 = int64_t;
using u64 = uint64_t;
using f16 = _Float16;
using f32 = float;
using f64 = double;
using f16x2 = f16 __attribute__((ext_vector_type(2)));
using f32x2 = f32 __attribute__((ext_vector_type(2)));
using i16x2 = i16 __attribute__((ext_vector_type(2)));
using u16x2 = u16 __attribute__((ext_vector_type(2)));
using u8x4 = u8 __attribute__((ext_vector_type(4)));

template <class To, class From> BOTH To cast_bits(From from)
{
    To to{};
    __builtin_memcpy(&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
    return to;
}

// A value's bits, with all NaNs alike.
template <class T> BOTH u64 bits(T x)
{
    return cast_bits<u64>(x);
}
BOTH u64 bits(f16 x)
{
    return x != x ? 0x7e00 : cast_bits<u16>(x);
}
BOTH u64 bits(f32 x)
{
    return x != x ? 0x7fc00000 : cast_bits<u32>(x);
}
BOTH u64 bits(f64 x)
{
    return x != x ? 0x7ff8000000000000 : cast_bits<u64>(x);
}
BOTH u64 bits(f16x2 x)
{
    return bits(f16(x.x)) | bits(f16(x.y)) << 16;
}
BOTH u64 bits(f32x2 x)
{
    return bits(f32(x.x)) | bits(f32(x.y)) << 32;
}

// A signalling NaN would make fmin and fmax differ.
template <class T> BOTH T from_bits(u64 x)
{
    return cast_bits<T>(bits(cast_bits<T>(x)));
}

// Arithmetic in this type wraps.
template <class T> BOTH auto wide(T x)
{
    return std::conditional_t<sizeof x == 8, u64, u32>(x);
}
template <class T> BOTH T divisor(T x)
{
    return x == 0 || x == T(-1) ? T(7) : x;
}
template <class T, class U> BOTH u32 places(T, U count)
{
    return u32(count) % (8 * sizeof(T));
}
template <class T> BOTH T least(T a, T b)
{
    return a < b ? a : b;
}
template <class T> BOTH T most(T a, T b)
{
    return a > b ? a : b;
}

template <class T> BOTH T saturating_add(T a, T b)
{
    T sum;
    const T top = T(std::is_signed<T>::value ? ~u64(0) >> (65 - 8 * sizeof(T)) : ~u64(0));
    return !__builtin_add_overflow(a, b, &sum) ? sum : b > 0 ? top : T(~top);
}

template <class T> BOTH T to_integer(f64 x)
{
    const f64 limit = f64(u64(1) << (8 * sizeof(T) - 1)) * (std::is_signed<T>::value ? 1 : 2);
    return x < limit && x > (std::is_signed<T>::value ? -limit : -1) ? T(x) : T(1);
}

template <class T> BOTH T looked_up(T a, T b, T c, u32 i, u32 j)
{
    T table[19] = {a, b, c, b, a, c, c};
    table[i % 19] = b;
    return table[j % 7];
}

template <class T> __host__ __device__ __attribute__((noinline)) T chosen(u32 which, T a, T b)
{
    return which & 1 ? a : b;
}

constexpr int INPUTS = 4;
constexpr int LANES = 1000; // the last wave is partial

// Bits that are ordinary or special under some type.
static u64 next_input(u64 &state)
{
    static const u64 special[] = {0,
                                  1,
                                  2,
                                  0x7f,
                                  0x80,
                                  0xff,
                                  0x3c00,
                                  0x7bff,
                                  0x7c00,
                                  0x8000,
                                  0xfc00,
                                  0xffff,
                                  0x3f000000,
                                  0x3f800000,
                                  0x00800000,
                                  0x007fffff,
                                  0x7f7fffff,
                                  0x7f800000,
                                  0x7fffffff,
                                  0x80000000,
                                  0xff800000,
                                  0xffffffff,
                                  0x4b000001,
                                  0x40200000,
                                  0x3ff0000000000000,
                                  0x0010000000000000,
                                  0x7fefffffffffffff,
                                  0x7ff0000000000000,
                                  0x8000000000000000,
                                  0xffffffffffffffff};
    u64 z = state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    z ^= z >> 31;
    switch ((state >> 40) % 4) {
    case 0:
        return special[z % (sizeof special / sizeof *special)];
    case 1:
        return z;
    default: // moderate exponents in every float type
        return (z & 0x80ffffff83ff8fff) | 0x4000000040004000;
    }
}

using Expression = void (*)(const u64 *in, u64 *out);

template <Expression expression, int OUTPUTS> __global__ void evaluate(const u64 *in, u64 *out)
{
    const int lane = blockIdx.x * blockDim.x + threadIdx.x;
    if (lane < LANES)
        expression(in + lane * INPUTS, out + lane * OUTPUTS);
}

// Returns 1, and names the first value that differs, unless the device agrees with the host.
template <Expression expression, int OUTPUTS> static int compare(const char *name, u64 seed)
{
    u64 *in = nullptr;
    if (hipMallocManaged(&in, LANES * (INPUTS + OUTPUTS) * sizeof *in) != hipSuccess)
        return 1;
    u64 *const out = in + LANES * INPUTS;
    for (int i = 0; i < LANES * INPUTS; i++)
        in[i] = next_input(seed);
    evaluate<expression, OUTPUTS><<<(LANES + 127) / 128, 128>>>(in, out);
    if (hipGetLastError() != hipSuccess || hipDeviceSynchronize() != hipSuccess)
        return 1;

    for (int lane = 0; lane < LANES; lane++) {
        u64 host[OUTPUTS];
        const u64 *const device = out + lane * OUTPUTS;
        expression(in + lane * INPUTS, host);
        for (int i = 0; i < OUTPUTS; i++) {
            if (device[i] == host[i])
                continue;
            std::printf("%s, lane %d: out[%d] is %#lx on the device and %#lx on the host\n", name,
                        lane, i, device[i], host[i]);
            return 1;
        }
    }
    return hipFree(in) != hipSuccess;
}
