/* Each conversion of fp8, fp6 and fp4 beside the formats' specifications. Every input of 16 bits or
 * fewer is tried. An f32 is each bf16, and then those with one more bit, or one less. */
#include "support/unit.h"

#include "base/text.h"
#include "support/narrow.h"
#include "support/rig.h"
#include "support/values.h"

#include <math.h>

/* Where the operands start. */
enum { FIRST = 0, SECOND = 32, SCALE = 48, RESULT = 64 };

typedef struct {
    const char *name;
    const char *target;
    const Narrow *from;
    const Narrow *to;
    unsigned count;
    bool paired, stochastic, scaled;
    bool saturates;
    unsigned source_part, result_part; /* which byte or half, if it has less than a register */
} Case;

/* As in v_cvt_scalef32_sr_pk32_fp6_f16. */
static Case case_of(const char *name, const char *target, unsigned part)
{
    const char *from = strrchr(name, '_');
    const char *to = from - 1;
    while (*to != '_')
        to--;
    Case test = {name,
                 target,
                 narrow_named(from + 1, target),
                 narrow_named(to + 1, target),
                 .count = matches(name, "*pk@(16|32)_*") ? 32
                          : matches(name, "*_pk_*")      ? 2
                                                         : 1,
                 .stochastic = matches(name, "*_sr_*"),
                 .scaled = matches(name, "*_scalef32_*")};
    test.paired = test.from->bits == 32 && test.count > 1 && !test.stochastic;
    if (test.from->bits * test.count < 32 && test.from->bits <= 8)
        test.source_part = part % (32 / (test.from->bits * test.count));
    if (test.to->bits * test.count < 32)
        test.result_part = part % (32 / (test.to->bits * test.count));
    return test;
}

static void print_registers(Text *text, const char *before, unsigned first, unsigned bits)
{
    text_printf(text, "%sv[%u:%u]", before, first, first + (bits - 1) / 32);
}

static void print_parts(Text *text, const Case *test, unsigned sources)
{
    const bool to_byte = test->to->bits * test->count == 8;
    const bool is_gfx12 = matches(test->target, "gfx12*");
    if (is_gfx12 && test->count == 1) {
        text_printf(text, " byte_sel:%u", test->source_part + test->result_part);
    } else if (sources == 1 && !is_gfx12) {
        text_printf(text, " src0_sel:%s_%u", test->count == 1 ? "BYTE" : "WORD", test->source_part);
    } else {
        text_printf(text, " op_sel:[%u,%u", test->source_part % 2,
                    sources > 1 ? test->source_part / 2 : 0);
        if (sources == 3 || to_byte)
            text_printf(text, ",%u", to_byte ? test->result_part % 2 : 0);
        if (sources > 1)
            text_printf(text, ",%u", to_byte ? test->result_part / 2 : test->result_part);
        text_add(text, "]");
    }
}

static void print_instruction(Text *text, const Case *test)
{
    const unsigned source_bits = test->from->bits * test->count >> test->paired;
    text_add(text, test->name);
    print_registers(text, " ", RESULT, test->to->bits * test->count);
    print_registers(text, ", ", FIRST, source_bits);
    if (test->paired || test->stochastic)
        print_registers(text, ", ", SECOND, test->paired ? source_bits : 32);
    if (test->scaled)
        print_registers(text, ", ", SCALE, 32);
    if (test->source_part || test->result_part)
        print_parts(text, test, 1U + (test->paired || test->stochastic) + test->scaled);
    text_add(text, "\ns_endpgm\n");
}

/* Stochastic rounding sees as many bits below the last place as an f32 would have. */
static bool rounds_up(const Case *test, double magnitude, uint64_t below, uint32_t noise)
{
    const double low = narrow_magnitude(test->to, below);
    const double share = (magnitude - low) / (narrow_magnitude(test->to, below + 1) - low);
    if (!test->stochastic)
        return share > 0.5 || (share == 0.5 && below % 2 == 1);
    const int seen = 23 - test->to->fraction_bits;
    return floor(ldexp(share, seen)) + (noise >> (32 - seen)) >= ldexp(1, seen);
}

static double expected_value(const Case *test, double value, uint32_t noise)
{
    const Narrow *to = test->to;
    const bool always_saturates = to->bits < 8;
    if (isnan(value))
        return always_saturates ? copysign(to->greatest, value) : NAN;
    double magnitude = fabs(value);
    if (isfinite(value)) {
        const uint64_t below = narrow_below(to, magnitude);
        magnitude = narrow_magnitude(to, below + rounds_up(test, magnitude, below, noise));
    }
    const bool keeps_infinity = isinf(value) && (to->bits > 8 || matches(test->target, "gfx12*"));
    if (magnitude > to->greatest)
        magnitude = always_saturates || (test->saturates && to->bits < 32 && !keeps_infinity)
                        ? to->greatest
                    : to->has_infinity ? INFINITY
                                       : NAN;
    return magnitude == 0 && to->is_fnuz ? 0 : copysign(magnitude, value);
}

static uint64_t input_of(const Case *test, unsigned n)
{
    static const int steps[] = {0, 1, -1};
    if (test->from->bits < 32)
        return n % (1U << test->from->bits);
    return (uint32_t)((n << 16) + (uint32_t)steps[n >> 16 & 3]);
}

/* Mostly near 1, and now and then any. */
static uint32_t draw_scale(uint64_t *seed)
{
    const uint32_t bits = (uint32_t)draw_bits(seed);
    return bits % 8 ? (bits & 0x80ffffff) + ((120 + bits / 8 % 14) << 23) : bits;
}

static void check_lane(const Wave *wave, const Case *test, unsigned lane, unsigned first)
{
    const int biased = (int)(wave->vector[SCALE].lane[lane] >> 23 & 0xff);
    const int exponent = !test->scaled ? 0 : test->from->bits <= 8 ? biased - 127 : 127 - biased;
    uint32_t noise = wave->vector[SECOND].lane[lane];
    for (unsigned i = 0; i < test->count; i++) {
        const uint64_t input = input_of(test, first + i);
        double value = ldexp(narrow_value(test->from, input), exponent);
        if (test->scaled && biased == 0xff)
            value = copysign(NAN, value);
        const double expected = expected_value(test, value, noise);
        const double found =
            narrow_value(test->to, item_get(&wave->vector[RESULT], lane,
                                            test->result_part * test->count + i, test->to->bits));
        if (isnan(expected) ? !isnan(found)
                            : found != expected || signbit(found) != signbit(expected))
            fail_msg("%s on %s, part %u to part %u: %#x times 2^%d gives %a, and not %a",
                     test->name, test->target, test->source_part, test->result_part,
                     (unsigned)input, exponent, found, expected);
        noise = noise << 1 ^ (noise >> 31) * 197;
    }
    const unsigned written = test->to->bits * test->count;
    for (unsigned part = 0; part < 32 / written; part++) {
        if (part != test->result_part)
            assert_int_equal(item_get(&wave->vector[RESULT], lane, part, written),
                             0x5555 >> (16 - written));
    }
}

/* Takes every `stride`th lane's worth of inputs. */
static void check_case(Rig *rig, const Case *test, unsigned stride)
{
    Wave *wave = &rig->wave;
    const uint64_t start = rig->pc;
    const unsigned step = stride * test->count;
    const unsigned inputs =
        test->from->bits <= 8 ? 1U << 13 : (test->from->bits / 16 * 2 - 1) << 16;
    uint64_t seed = stride;
    wave_set_mode(wave, RIG_MODE | (test->saturates ? MODE_F16_SATURATES : 0));
    for (unsigned first = 0; first < inputs; first += step * wave->size) {
        for (unsigned lane = 0; lane < wave->size; lane++) {
            wave->vector[SECOND].lane[lane] = (uint32_t)draw_bits(&seed);
            wave->vector[SCALE].lane[lane] = draw_scale(&seed);
            wave->vector[RESULT].lane[lane] = 0x55555555;
            for (unsigned i = 0; i < test->count; i++)
                item_put(&wave->vector[test->paired && i % 2 ? SECOND : FIRST], lane,
                         test->source_part * test->count + (i >> test->paired), test->from->bits,
                         input_of(test, (first + step * lane) % inputs + i));
        }
        rig->pc = start;
        rig->audits = first == 0;
        assert_true(rig_run(rig));
        for (unsigned lane = 0; lane < wave->size; lane++)
            check_lane(wave, test, lane, (first + step * lane) % inputs);
    }
    rig_confirm(rig);
}

static void check_all(Rig *rig, unsigned part, bool saturates, unsigned stride)
{
    AUTO(Arena) arena = {0};
    const Strings names =
        rig_mnemonics(&arena, rig, "v_cvt_@(*_[fb][pf][468]*|*[fb][pf]8_f32|sr_*)");
    LIST(Case) cases = {0};
    Text assembly = text_new(&arena);
    for (size_t i = 0; i < names.count; i++) {
        LIST_ADD(&arena, &cases, case_of(names.items[i], rig->target, part));
        cases.items[i].saturates = saturates;
        print_instruction(&assembly, &cases.items[i]);
    }
    rig_load(rig, assembly.data);
    for (size_t i = 0; i < cases.count; i++)
        check_case(rig, &cases.items[i], stride);
}

static const char *const targets[] = {"gfx942", "gfx950", "gfx1201"};

static void every_input_converts_as_its_format_says(void **state)
{
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        check_all(rig_start(targets[i], NULL), 0, false, 1);
}

static void fp16_ovfl_makes_conversions_saturate(void **state)
{
    /* This stride reaches both infinities. */
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        check_all(rig_start(targets[i], NULL), 0, true, 4);
}

static void any_byte_or_half_is_read_or_written_and_the_rest_is_kept(void **state)
{
    for (size_t i = 0; i < 3 * COUNT_OF(targets); i++)
        check_all(rig_start(targets[i / 3], NULL), 1 + i % 3, false, 301);
}

static void a_dot_product_sums_four_products_of_either_kind(void **state)
{
    AUTO(Arena) arena = {0};
    Rig *rig = rig_start("gfx1201", NULL);
    const Strings names = rig_mnemonics(&arena, rig, "v_dot4_f32_*");
    const Narrow *f32 = narrow_named("f32", rig->target);
    Row *rows = rig->wave.vector;
    uint64_t seed = 1;
    for (size_t i = 0; i < names.count; i++) {
        const char *kinds = names.items[i] + strlen("v_dot4_f32_");
        /* Exponents near the middle, so that the sum is exact. */
        for (unsigned n = 0; n < 2 * WAVE_SIZE_LIMIT; n++)
            rows[n % 2].lane[n / 2] = ((uint32_t)draw_bits(&seed) & 0x8f8f8f8f) | 0x30303030;
        rig_load(rig, arena_printf(&arena, "%s v2, v0, v1, 0.5 neg_lo:[0,0,1]", names.items[i]));
        assert_true(rig_run(rig));
        for (unsigned lane = 0; lane < WAVE_SIZE_LIMIT; lane++) {
            double sum = -0.5;
            for (unsigned n = 0; n < 4; n++)
                sum += narrow_value(narrow_named(kinds, rig->target), item_get(rows, lane, n, 8)) *
                       narrow_value(narrow_named(kinds + 4, rig->target),
                                    item_get(rows + 1, lane, n, 8));
            assert_int_equal(rows[2].lane[lane], narrow_code(f32, sum));
        }
        rig_confirm(rig);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_input_converts_as_its_format_says),
        cmocka_unit_test(fp16_ovfl_makes_conversions_saturate),
        cmocka_unit_test(any_byte_or_half_is_read_or_written_and_the_rest_is_kept),
        cmocka_unit_test(a_dot_product_sums_four_products_of_either_kind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
