// The math library, and the headers for 16-bit floats.

// The header of ROCm 5.2 calls two intrinsics by names that it declares only for the clang of its
// day.
#if __clang_major__ > 15 && HIP_VERSION_MAJOR == 5
#define __llvm_amdgcn_rcp_f16 __builtin_amdgcn_rcph
#define __llvm_amdgcn_rcp_2f16(pair) (pair)
#endif

#include <hip/hip_bfloat16.h>
#include <hip/hip_fp16.h>

#include <cmath>
#include <limits>

// Each function of x, which lies in (0, 1), with the error allowed in units of the last place.
// The bounds are OpenCL's, which the device library is written to.
// clang-format off
#define MATH_FUNCTIONS(F)                                                                          \
    F(sqrt(x * 1000), 0) F(cbrt(x - 2), 2) F(1 / (x + 3), 0) F(exp(x * 40 - 20), 3)                \
    F(exp2(x * 9), 3) F(expm1(x / 64), 3) F(log(x), 3) F(log2(x * 4096 + 2), 3) F(log10(x), 3)     \
    F(log1p(x), 2) F(pow(x + 1, x * 16), 16) F(sin(x * 8), 4) F(cos(x * 0x1p40f), 4) F(tan(x), 5)  \
    F(asin(x), 4) F(acos(x), 4) F(atan2(x, x - 1), 6) F(sinh(x * 4), 4) F(tanh(x), 5)              \
    F(asinh(x), 4) F(erf(x), 16) F(erfc(x * 2), 16) F(tgamma(x * 8), 16) F(hypot(x, x + 1), 4)     \
    F(fmod(x * 1024, x + 1), 0) F(remainder(x * 64, x + 1), 0) F(round(x * 64), 0)                 \
    F(floor(-x * 64), 0) F(ldexp(x, -140), 0) F(nextafter(x, x + 1), 0) F(fma(x, x, -x), 0)
// clang-format on

#define EVALUATE(expression, error) *results++ = expression;
#define BOUND(expression, error) {#expression, error},

template <class T> static BOTH void evaluate_math(unsigned seed, T *results)
{
#pragma clang fp contract(off)
    using namespace std;
    const T x = static_cast<T>((scramble(seed) >> 12) + 1) / ((1 << 20) + 2);
    MATH_FUNCTIONS(EVALUATE)
}

template <class T> __global__ void tabulate_math(T *results, size_t count)
{
    evaluate_math(threadIdx.x, results + threadIdx.x * count);
}

template <class T> static void expect_math()
{
    static const struct {
        const char *text;
        int error;
    } bounds[] = {MATH_FUNCTIONS(BOUND)};
    constexpr size_t count = sizeof bounds / sizeof *bounds;
    T *found = shared<T>(256 * count), wanted[count];
    tabulate_math<<<1, 256>>>(found, count);
    FINISH();
    for (unsigned seed = 0; seed < 256; seed++, found += count) {
        evaluate_math(seed, wanted);
        for (size_t i = 0; i < count; i++) {
            const T unit = std::fabs(wanted[i]) * std::numeric_limits<T>::epsilon();
            if (!(std::fabs(found[i] - wanted[i]) <= bounds[i].error * unit))
                expect_equal(found[i], wanted[i], bounds[i].text, __FILE__, __LINE__);
        }
    }
}

TEST(the_math_library_is_within_its_bounds_in_f32)
{
    expect_math<float>();
}

TEST(the_math_library_is_within_its_bounds_in_f64)
{
    expect_math<double>();
}

static BOTH unsigned long long divide_widely(unsigned seed)
{
    const unsigned long long a = scramble(seed) * 0x100000001ull + seed, b = (a >> seed % 61) + 3;
    const auto product = static_cast<unsigned __int128>(a) * (b | 1ull << 40);
    return a / b + a % b + static_cast<long long>(a) / -static_cast<long long>(seed + 2) +
           static_cast<unsigned long long>(product >> 60) + __builtin_clzll(b);
}

TEST(wide_integers_are_multiplied_and_divided)
{
    AGREES(unsigned long long, divide_widely);
}

// To the nearest number of so many significant bits, ties to even.
static float rounded(double value, int bits)
{
    int exponent;
    const double fraction = std::frexp(value, &exponent);
    return static_cast<float>(
        std::ldexp(std::nearbyint(std::ldexp(fraction, bits)), exponent - bits));
}

struct Narrow {
    float x, y, sum, fused, quotient, low, high, brain;
};

__global__ void compute_narrowly(Narrow *items)
{
    Narrow &item = items[threadIdx.x];
    const __half x = __float2half(item.x), y = __float2half(item.y);
    const __half2 pair = __hmul2(__halves2half2(x, y), __halves2half2(y, __hneg(y)));
    item.sum = __half2float(__hadd(x, y));
    item.fused = __half2float(__hfma(x, y, x));
    item.quotient = __half2float(__hdiv(x, __float2half(4)));
    item.low = __low2float(pair);
    item.high = __high2float(pair);
    item.brain = static_cast<float>(hip_bfloat16(item.x) * hip_bfloat16(item.y));
}

TEST(half_and_bfloat16_round_to_nearest)
{
    Narrow *items = shared<Narrow>(200);
    for (unsigned i = 0; i < 200; i++)
        items[i] = {1 + scramble(i) % 100000 / 7000.0f, 1 + scramble(~i) % 100000 / 9000.0f};
    compute_narrowly<<<1, 200>>>(items);
    FINISH();
    for (unsigned i = 0; i < 200; i++) {
        const Narrow &item = items[i];
        const double x = rounded(item.x, 11), y = rounded(item.y, 11);
        EQUAL(item.sum, rounded(x + y, 11));
        EQUAL(item.fused, rounded(x * y + x, 11));
        EQUAL(item.quotient, x / 4);
        EQUAL(item.low, rounded(x * y, 11));
        EQUAL(item.high, rounded(-y * y, 11));
        EQUAL(item.brain, rounded(rounded(item.x, 8) * rounded(item.y, 8), 8));
    }
}
