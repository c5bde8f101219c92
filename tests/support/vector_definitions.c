#include "support/vector_definitions.h"

#include <math.h>
#include <string.h>

static Integer least(Integer a, Integer b)
{
    return a < b ? a : b;
}

static Integer most(Integer a, Integer b)
{
    return a > b ? a : b;
}

static Integer arithmetic(Lookup *lookup, const Lane *lane)
{
    const Integer a = lane->a, b = lane->b, c = lane->c;
    DEFINE("v_add?(_nc)_[ui]??", "T T T clamp", a + b);
    DEFINE("v_sub?(_nc)_[ui]??", "T T T clamp", a - b);
    DEFINE("v_subrev?(_nc)_u??", "T T T clamp", b - a);
    DEFINE("v_add_co_u32", "T vcc T T clamp", a + b);
    DEFINE("v_sub_co_u32", "T vcc T T clamp", a - b);
    DEFINE("v_subrev_co_u32", "T vcc T T clamp", b - a);
    DEFINE("v_@(addc_co|add_co_ci)_u32", "T vcc T T vcc", a + b + lane->carry);
    DEFINE("v_@(subb_co|sub_co_ci)_u32", "T vcc T T vcc", a - b - lane->carry);
    DEFINE("v_@(subbrev_co|subrev_co_ci)_u32", "T vcc T T vcc", b - a - lane->carry);
    DEFINE("v_add3_u32", "T T T T", a + b + c);
    DEFINE("v_xad_u32", "T T T T", (a ^ b) + c);
    DEFINE("v_lshl_add_u32", "T T T T", (a << b % 32) + c);
    DEFINE("v_lshl_add_u64", "T T u32 T", (a << b % 8) + c);
    DEFINE("v_add_lshl_u32", "T T T T", (a + b) << c % 32);

    DEFINE("v_mul_lo_*", "T T T", a * b);
    DEFINE("v_mul_hi_*", "b32 T T", a * b >> 32);
    DEFINE("v_mul_?32_?24", "D T T clamp", a * b);
    DEFINE("v_mad_?32_[ui]??", "D T T D clamp", a * b + c);
    DEFINE("v_mad?(_co)_?64_?32", "D vcc T T D", a * b + c);
    DEFINE("v_mad?(_legacy)_[ui]16", "T T T T clamp", a * b + c);

    DEFINE("v_min_[ui]??", "T T T", least(a, b));
    DEFINE("v_max_[ui]??", "T T T", most(a, b));
    DEFINE("v_min3_[ui]??", "T T T T", least(least(a, b), c));
    DEFINE("v_max3_[ui]??", "T T T T", most(most(a, b), c));
    DEFINE("v_minmax_[ui]32", "T T T T", most(least(a, b), c));
    DEFINE("v_maxmin_[ui]32", "T T T T", least(most(a, b), c));
    DEFINE("v_med3_[ui]??", "T T T T", a + b + c - least(least(a, b), c) - most(most(a, b), c));
    return 0;
}

static Integer permuted(Integer bytes, Integer selectors)
{
    Integer result = 0;
    for (unsigned i = 0; i < 4; i++) {
        const unsigned selector = (unsigned)bits_at(selectors, 8 * i, 8);
        Integer byte = selector == 12 ? 0 : 0xff;
        if (selector < 8)
            byte = bits_at(bytes, 8 * selector, 8);
        else if (selector < 12)
            byte *= bits_at(bytes, 16 * (selector - 8) + 15, 1);
        result |= byte << 8 * i;
    }
    return result;
}

static Integer field_of(const Lane *lane)
{
    const Format field = {lane->type.kind, (unsigned)(lane->c % 32)};
    return field.bits ? integer_of(lane->a >> lane->b % 32, field) : 0;
}

static Integer logic(Lookup *lookup, const Lane *lane)
{
    const Integer a = lane->a, b = lane->b, c = lane->c;
    const unsigned n = lane->type.bits;
    DEFINE("v_mov_b??", "T T", a);
    DEFINE("v_cndmask_b??", "T T T vcc", lane->carry ? b : a);
    DEFINE("v_not_b??", "T T", ~a);
    DEFINE("v_and_b??", "T T T", a & b);
    DEFINE("v_or_b??", "T T T", a | b);
    DEFINE("v_xor_b??", "T T T", a ^ b);
    DEFINE("v_xnor_b32", "T T T", ~a ^ b);
    DEFINE("v_and_or_b32", "T T T T", (a & b) | c);
    DEFINE("v_or3_b32", "T T T T", a | b | c);
    DEFINE("v_xor3_b32", "T T T T", a ^ b ^ c);
    DEFINE("v_bfi_b32", "T T T T", c ^ (a & (b ^ c)));
    /* The table is the same expression of 0xf0, 0xcc and 0xaa. */
    DEFINE("v_bitop3_*", "T T T T bitop3:0xd2", a ^ (~b & c));

    const char *shift = strstr(lookup->name, "16") ? "T u16 T" : "T u32 T";
    DEFINE("v_lshlrev_*", shift, b << a % n);
    DEFINE("v_[la]shrrev_*", shift, b >> a % n);
    DEFINE("v_lshl_or_b32", "T T T T", a << b % 32 | c);
    DEFINE("v_alignbit_b32", "T T T u16", (a << 32 | b) >> c % 32);
    DEFINE("v_alignbyte_b32", "T T T u16", (a << 32 | b) >> 8 * (c % 4));
    DEFINE("v_perm_b32", "T T T T", permuted(a << 32 | b, c));
    DEFINE("v_bfe_?32", "T T u32 u32", field_of(lane));
    DEFINE("v_bfm_b32", "T T T", bits_at(-1, 0, (unsigned)(a % 32)) << b % 32);
    DEFINE("v_bfrev_b32", "T T", reversed_bits(a, 32));
    DEFINE("v_@(ffbh_?32|clz_i32_u32|cls_i32)", "T T", search_down(a, 32, a >= 0));
    DEFINE("v_@(ffbl|ctz_i32)_b32", "T T", search_up(a, 32, true));
    DEFINE("v_bcnt_u32_b32", "T T T", count_bits(a, 32) + b);
    DEFINE("v_mbcnt_lo_*", "T T T", count_bits(a, lane->lane) + b);
    DEFINE("v_mbcnt_hi_*", "T T T", count_bits(a << 32, lane->lane) + b);
    DEFINE("v_prng_b32", "T T", 2 * a ^ 197 * (a >> 31));
    return 0;
}

static Integer dot(const Lane *lane)
{
    Integer sum = lane->c;
    for (unsigned at = 0; at < 32; at += lane->type.bits)
        sum += integer_of(lane->a >> at, lane->type) * integer_of(lane->b >> at, lane->type);
    return sum;
}

static Integer differences(Integer a, Integer b, unsigned width, bool masked)
{
    Integer sum = 0;
    for (unsigned at = 0; at < 32; at += width) {
        const Integer difference = bits_at(a, at, width) - bits_at(b, at, width);
        if (!masked || bits_at(b, at, width))
            sum += most(difference, -difference);
    }
    return sum;
}

static Integer four_differences(const Lane *lane, bool masked)
{
    Integer result = 0;
    for (unsigned i = 0; i < 4; i++)
        result |=
            bits_at(differences(lane->a >> 8 * i, lane->b, 8, masked) + (lane->c >> 16 * i), 0, 16)
            << 16 * i;
    return result;
}

static Integer averages(const Lane *lane)
{
    Integer result = 0;
    for (unsigned at = 0; at < 32; at += 8)
        result |= (bits_at(lane->a, at, 8) + bits_at(lane->b, at, 8) + bits_at(lane->c, at, 1)) / 2
                  << at;
    return result;
}

static Integer saturated_pair(Integer low, Integer high, Format format)
{
    return bits_at(saturated(low, format), 0, format.bits) |
           bits_at(saturated(high, format), 0, format.bits) << format.bits;
}

static Integer real_pair(double low, double high, Format format)
{
    return bits_of_real(low, format) | bits_of_real(high, format) << format.bits;
}

static double f16_toward_zero(double value)
{
    const Format f16 = format_of("f16");
    const uint64_t nearest = bits_of_real(value, f16);
    return real_of(nearest - (fabs(real_of(nearest, f16)) > fabs(value)), f16);
}

static double normalized(double value, Format format)
{
    const double one = format.kind == 'i' ? 32767 : 65535;
    return isnan(value) ? 0 : nearbyint(fmin(fmax(value, -1), 1) * one);
}

static Integer parts(Lookup *lookup, const Lane *lane)
{
    const Integer a = lane->a, b = lane->b, c = lane->c;
    const double x = lane->x, y = lane->y;
    const Format to = format_in(lookup->name, 1);
    const Format i16 = {'i', 16};
    DEFINE("v_dot?_[ui]32_[ui][0-9]*", "D b32 b32 D clamp", dot(lane));
    DEFINE("v_dot?c_i32_*", "D b32 b32 =", dot(lane));
    DEFINE("v_sad_hi_u8", "u32 u32 u32 u32", (differences(a, b, 8, false) << 16) + c);
    DEFINE("v_sad_*", "u32 u32 u32 u32", differences(a, b, lane->type.bits, false) + c);
    DEFINE("v_msad_u8", "u32 u32 u32 u32", differences(a, b, 8, true) + c);
    DEFINE("v_qsad_pk_u16_u8", "u64 u64 u32 u64", four_differences(lane, false));
    DEFINE("v_mqsad_pk_u16_u8", "u64 u64 u32 u64", four_differences(lane, true));
    DEFINE("v_lerp_u8", "u32 u32 u32 u32", averages(lane));

    DEFINE("v_pack_b32_f16", "b32 T T", a | b << 16);
    DEFINE("v_cvt_pk_?(b)f16_f32", "pair T T", real_pair(x, y, to));
    DEFINE("v_cvt_pk?(_)rtz_*", "pair T T", real_pair(f16_toward_zero(x), f16_toward_zero(y), to));
    DEFINE("v_cvt_pk?(_)norm_*", "b32 T T", real_pair(normalized(x, to), normalized(y, to), to));
    DEFINE("v_cvt_pk_[ui]16_f32", "b32 T T", real_pair(x, y, to));
    DEFINE("v_cvt_pk_[ui]16_?32", "b32 T T", saturated_pair(a, b, to));
    DEFINE("v_sat_pk_u8_i16", "b16 b32",
           saturated_pair(integer_of(a, i16), integer_of(a >> 16, i16), to));
    DEFINE("v_ashr_pk_*", "b16 T T u32", saturated_pair(a >> c % 32, b >> c % 32, to));
    return 0;
}

/* A relation such as "nlt" is the opposite of "lt". */
static bool holds(const char *relation, bool less, bool equal, bool more)
{
    if (relation[0] == 'n' && strncmp(relation, "ne_", 3) != 0)
        return !holds(relation + 1, less, equal, more);
    if (less)
        return matches(relation, "@(lt|le|lg|ne|o|t|tru)_*");
    if (more)
        return matches(relation, "@(gt|ge|lg|ne|o|t|tru)_*");
    return matches(relation, equal ? "@(eq|le|ge|o|t|tru)_*" : "@(u|t|tru)_*");
}

/* The quiet NaN is class 1; then they run from -infinity to +infinity. */
static unsigned class_of(double value, Format format)
{
    if (isnan(value))
        return 1;
    const unsigned size = isinf(value) ? 3 : flushed_to(value, format) != 0 ? 2 : value != 0;
    return signbit(value) ? 5 - size : 6 + size;
}

static Integer comparison(Lookup *lookup, const Lane *lane)
{
    const Integer a = lane->a, b = lane->b;
    const double x = lane->x, y = lane->y;
    const char *relation = strchr(lookup->name + 2, '_') + 1;
    DEFINE("v_cmp*_class_f16", "vcc T u16", bits_at(b, class_of(x, lane->type), 1));
    DEFINE("v_cmp*_class_*", "vcc T u32", bits_at(b, class_of(x, lane->type), 1));
    DEFINE("v_cmp*_f??", "vcc T T", holds(relation, isless(x, y), x == y, isgreater(x, y)));
    DEFINE("v_cmp*", "vcc T T", holds(relation, (a < b), a == b, (a > b)));
    return 0;
}

Integer define_integer(Lookup *lookup, const Lane *lane)
{
    if (strncmp(lookup->name, "v_cmp", 5) == 0)
        return comparison(lookup, lane);
    return arithmetic(lookup, lane) | logic(lookup, lane) | parts(lookup, lane);
}

static double fused(const Lane *lane)
{
    if (lane->type.bits == 32)
        return fmaf((float)lane->x, (float)lane->y, (float)lane->z);
    return fma(lane->x, lane->y, lane->z);
}

static double legacy_product(double x, double y)
{
    return x == 0 || y == 0 ? 0 : x * y;
}

/* It rounds twice, and knows no denormals. */
static double unfused(const Lane *lane, bool legacy)
{
    const double x = flushed_to(lane->x, lane->type);
    const double y = flushed_to(lane->y, lane->type);
    const double product = flushed_to(legacy ? legacy_product(x, y) : x * y, lane->type);
    return flushed_to(product + flushed_to(lane->z, lane->type), lane->type);
}

static double median(double x, double y, double z)
{
    if (isnan(x) || isnan(y) || isnan(z))
        return real_min(real_min(x, y), z);
    return real_min(real_min(real_max(x, y), real_max(y, z)), real_max(x, z));
}

/* It never rounds up to 1. */
static double fraction(double x, Format format)
{
    const double below_one = real_of(bits_of_real(1, format) - 1, format);
    return isfinite(x) ? fmin(x - floor(x), below_one) : NAN;
}

static int exponent(double x)
{
    return x == 0 || !isfinite(x) ? 0 : ilogb(x) + 1;
}

double define_real(Lookup *lookup, const Lane *lane)
{
    const double x = lane->x, y = lane->y, z = lane->z;
    const bool any_nan = isnan(x) || isnan(y) || isnan(z);
    DEFINE("v_add_f??", "T T T", x + y);
    DEFINE("v_sub_f??", "T T T", x - y);
    DEFINE("v_subrev_f??", "T T T", y - x);
    DEFINE("v_mul_f??", "T T T", x * y);
    DEFINE("v_mul_@(legacy|dx9_zero)_f32", "T T T", legacy_product(x, y));
    DEFINE("v_fma?(_legacy|_mix)_f??", "T T T T", fused(lane));
    DEFINE("v_fmac_f??", "T T T =", fused(lane));
    DEFINE("v_fmamk_f??", "T T K T", fused(lane));
    DEFINE("v_fmaak_f??", "T T T K", fused(lane));
    DEFINE("v_fma_dx9_zero_f32", "T T T T", x == 0 || y == 0 ? z : fused(lane));
    DEFINE("v_fmac_dx9_zero_f32", "T T T =", x == 0 || y == 0 ? z : fused(lane));
    DEFINE("v_fma_mixlo_f16", "T f32 f32 f32", fmaf((float)x, (float)y, (float)z));
    DEFINE("v_mad_legacy_f32", "T T T T", unfused(lane, true));
    DEFINE("v_mad?(_legacy)_f??", "T T T T", unfused(lane, false));
    DEFINE("v_mac_f??", "T T T =", unfused(lane, false));
    DEFINE("v_madmk_f??", "T T K T", unfused(lane, false));
    DEFINE("v_madak_f??", "T T T K", unfused(lane, false));
    DEFINE("quotient_f@(32|64)", "T T T", x / y);

    DEFINE("v_min?(_num)_f??", "T T T", real_min(x, y));
    DEFINE("v_max?(_num)_f??", "T T T", real_max(x, y));
    DEFINE("v_min3?(_num)_f??", "T T T T", real_min(real_min(x, y), z));
    DEFINE("v_max3?(_num)_f??", "T T T T", real_max(real_max(x, y), z));
    DEFINE("v_med3?(_num)_f??", "T T T T", median(x, y, z));
    DEFINE("v_minmax?(_num)_f??", "T T T T", real_max(real_min(x, y), z));
    DEFINE("v_maxmin?(_num)_f??", "T T T T", real_min(real_max(x, y), z));
    DEFINE("v_minimum_f??", "T T T", any_nan ? NAN : real_min(x, y));
    DEFINE("v_maximum_f??", "T T T", any_nan ? NAN : real_max(x, y));
    DEFINE("v_minimummaximum_f??", "T T T T", any_nan ? NAN : real_max(real_min(x, y), z));
    DEFINE("v_maximumminimum_f??", "T T T T", any_nan ? NAN : real_min(real_max(x, y), z));
    DEFINE("v_minimum3_f??", "T T T T", any_nan ? NAN : real_min(real_min(x, y), z));
    DEFINE("v_maximum3_f??", "T T T T", any_nan ? NAN : real_max(real_max(x, y), z));

    DEFINE("v_trunc_*", "T T", trunc(x));
    DEFINE("v_ceil_*", "T T", ceil(x));
    DEFINE("v_floor_*", "T T", floor(x));
    DEFINE("v_rndne_*", "T T", nearbyint(x));
    DEFINE("v_fract_*", "T T", fraction(x, lane->type));
    DEFINE("v_frexp_mant_*", "T T", ldexp(x, -exponent(x)));
    DEFINE("v_frexp_exp_*", "D T", exponent(x));
    DEFINE("v_ldexp_f16", "T T i16", ldexp(x, (int)y));
    DEFINE("v_ldexp_*", "T T i32", ldexp(x, (int)y));

    DEFINE("v_cvt_f32_ubyte?", "f32 u32",
           (double)bits_at(lane->a, 8 * (lookup->name[15] - '0'), 8));
    DEFINE("v_cvt_[fiu]??_?(b)[fiu][0-9]?", "D T", x);
    DEFINE("v_cvt_off_f32_i4", "D T", x / 16);
    DEFINE("v_cvt_@(rpi|nearest)_i32_f32", "D T", floor(x + 0.5));
    DEFINE("v_cvt_@(flr|floor)_i32_f32", "D T", floor(x));
    DEFINE("v_cvt_norm_*", "D T", normalized(x, format_in(lookup->name, 1)));
    return 0;
}

/* In f32 these know no denormals. */
static double as_given(long double value, Format format)
{
    return format.bits == 32 ? flushed_to((double)value, format) : (double)value;
}

double define_approximation(Lookup *lookup, const Lane *lane)
{
    const Format type = lane->type;
    const long double x = as_given(lane->x, type);
    DEFINE("v_rcp_*", "T T", as_given(1 / x, type));
    DEFINE("v_sqrt_*", "T T", as_given(sqrtl(x), type));
    DEFINE("v_rsq_*", "T T", as_given(1 / sqrtl(x), type));
    DEFINE("v_exp_*", "T T", as_given(exp2l(x), type));
    DEFINE("v_log_*", "T T", as_given(log2l(x), type));
    DEFINE("v_sin_*", "T T", (double)sinl(2 * M_PIl * fmodl(lane->x, 1)));
    DEFINE("v_cos_*", "T T", (double)cosl(2 * M_PIl * fmodl(lane->x, 1)));
    DEFINE("quotient_f16", "T T T", lane->x / lane->y);
    return 0;
}
