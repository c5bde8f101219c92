/* The device's branch-free arithmetic against the host's library. EVERY_FLOAT=1 tries each f32,
 * which takes minutes, and not a sample. */
#include "support/unit.h"

#include "softgpu/isa/vector/elementary.h"
#include "support/values.h"

#include <fenv.h>
#include <stdlib.h>

#define EACH_FLOAT(x)                                                                              \
    for (uint64_t bits = 0, step = getenv("EVERY_FLOAT") ? 1 : 0xfff1;                             \
         bits <= UINT32_MAX && ((x) = f32_of((uint32_t)bits), true); bits += step)

static void assert_same(double got, double wanted, double input)
{
    if (f64_bits(got) != f64_bits(wanted) && !(isnan(got) && isnan(wanted)))
        fail_msg("%a gives %a, not %a", input, got, wanted);
}

static void exponentials_and_logarithms_are_the_hosts_once_rounded(void **state)
{
    float x;
    EACH_FLOAT(x) {
        assert_same(f32_flush((float)binary_exponential(x)), f32_flush((float)exp2(x)), x);
        assert_same((float)binary_logarithm(f32_flush(x)), (float)log2(f32_flush(x)), x);
    }
    for (int n = -126; n < 128; n++) {
        assert_same(binary_exponential((float)n), ldexp(1, n), n);
        assert_same(binary_logarithm(ldexpf(1, n)), n, n);
    }
}

static void sines_are_the_hosts_once_rounded(void **state)
{
    float x;
    EACH_FLOAT(x) {
        if (fabsf(x) <= 0.25F) {
            assert_same((float)sine_of_turns(x), (float)sin(2 * M_PI * x), x);
            assert_same((float)cosine_of_turns(x), (float)sin(2 * M_PI * (0.25 - fabsf(x))), x);
        }
    }
}

static void both_roundings_to_f16_agree_in_every_direction(void **state)
{
    const int directions[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
    for (size_t i = 0; i < sizeof directions / sizeof *directions; i++) {
        fesetround(directions[i]);
        /* Every f16, every tie, and the f32 to each side of those. */
        for (uint64_t bits = 0; bits <= UINT32_MAX; bits += 0x1000) {
            for (uint32_t near = 0; near < 3; near++) {
                const volatile float x = f32_of((uint32_t)bits + near - 1);
                assert_true(f16_bits_of_f32(x) == f16_bits(x));
            }
        }
    }
}

static void doubles_are_split_scaled_and_rounded_as_by_the_host(void **state)
{
    uint64_t seed = 1;
    for (int i = 0; i < 100000; i++) {
        const double x = f64_of(draw_value(&seed, format_of("f64")));
        const int scale = (int)(draw_bits(&seed) % 4600) - 2300;
        int exponent = 0;
        assert_same(f64_significand(x), frexp(x, &exponent), x);
        assert_int_equal(f64_scale(x), isfinite(x) ? exponent : 0);
        assert_same(f64_scaled(x, scale), ldexp(x, scale), x);
        assert_same(f64_nearest(x), roundeven(x), x);
        assert_same(f32_nearest((float)scale / 4), roundevenf((float)scale / 4), scale);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exponentials_and_logarithms_are_the_hosts_once_rounded),
        cmocka_unit_test(sines_are_the_hosts_once_rounded),
        cmocka_unit_test(both_roundings_to_f16_agree_in_every_direction),
        cmocka_unit_test(doubles_are_split_scaled_and_rounded_as_by_the_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
