#include "softgpu/isa/vector/packing.h"

#include "base/small_float.h"
#include "softgpu/isa/number.h"
#include "softgpu/isa/vector/row.h"

static SmallFloat format_of(Element element)
{
    static const SmallFloat f16 = {5, 10, 15, SPECIALS_IEEE};
    static const SmallFloat bf16 = {8, 7, 127, SPECIALS_IEEE};
    static const SmallFloat *const formats[] = {
        [OF_FP8] = &small_e4m3,          [OF_BF8] = &small_e5m2, [OF_FP6] = &small_e2m3,
        [OF_BF6] = &small_e3m2,          [OF_FP4] = &small_e2m1, [OF_FP8_FNUZ] = &small_e4m3fnuz,
        [OF_BF8_FNUZ] = &small_e5m2fnuz, [OF_F16] = &f16,        [OF_BF16] = &bf16};
    return *formats[element];
}

void unpack_element(Floats *to, const Row *rows, unsigned index, Element element, unsigned lanes)
{
    unsigned bits = element_bits(element);
    unsigned shift = index * bits % 32;
    const Row *row = &rows[index * bits / 32];
    Row joined;
    if (shift + bits > 32) {
        EACH_LANE_BELOW(lane, lanes)
            joined.lane[lane] = row[0].lane[lane] >> shift | row[1].lane[lane] << (32 - shift);
        row = &joined;
        shift = 0;
    }

    if (element == OF_F16) {
        row_widen_f16(&to->bits, row, shift, lanes);
    } else if (element < OF_F16) {
        SmallFloat format = format_of(element);
        EACH_LANE_BELOW(lane, lanes)
            to->lane[lane] = small_float_value(format, row->lane[lane] >> shift);
    } else if (element <= OF_F32) {
        uint32_t kept = element == OF_XF32 ? ~0U << 13 : ~0U;
        EACH_LANE_BELOW(lane, lanes)
            to->lane[lane] = f32_of(row->lane[lane] >> shift << (32 - bits) & kept);
    } else {
        int32_t kept = element == OF_I4 || element == OF_I8 ? -1 : (1 << bits) - 1;
        EACH_LANE_BELOW(lane, lanes)
            to->lane[lane] = (float)(sign_extend(row->lane[lane] >> shift, bits) & kept);
    }
}

static void encode(Row *codes, Element element, const Floats *from, Packing packing, unsigned lanes)
{
    static const Row zeros;
    const Row *noise = packing.noise ? packing.noise : &zeros;
    const Row *exponents = packing.exponents ? packing.exponents : &zeros;
    SmallFloat format = format_of(element);
    /* The hardware's NaN of eight bits is negative, and ours of 16 positive. */
    uint32_t sign = small_float_sign(format);
    uint32_t nan_set = element_bits(element) == 8 ? sign : 0;
    uint32_t nan_kept = element_bits(element) == 16 ? ~sign : ~0U;
    uint32_t infinity = packing.saturates_infinity ? 0x7f800000 : UINT32_MAX;
    EACH_LANE_BELOW(lane, lanes) {
        uint32_t bits = f32_bits(from->lane[lane]);
        /* One that is to saturate goes in as the greatest f32, unscaled. */
        uint32_t is_infinite = (bits & INT32_MAX) == infinity;
        SmallRounding rounding = {packing.saturates, packing.noise != NULL, noise->lane[lane],
                                  (int32_t)(exponents->lane[lane] & (is_infinite - 1))};
        uint32_t code = small_float_code(format, f32_of(bits - is_infinite), rounding);
        codes->lane[lane] =
            small_float_pick((bits & INT32_MAX) > 0x7f800000, (code & nan_kept) | nan_set, code);
    }
}

void pack_element(Row *rows, unsigned index, Element element, const Floats *from, Packing packing,
                  unsigned lanes)
{
    unsigned bits = element_bits(element);
    unsigned shift = index * bits % 32;
    uint32_t own = (1U << bits) - 1;
    Row *row = &rows[index * bits / 32];
    Row codes;
    encode(&codes, element, from, packing, lanes);
    EACH_LANE_BELOW(lane, lanes)
        row[0].lane[lane] = (row[0].lane[lane] & ~(own << shift)) | codes.lane[lane] << shift;
    if (shift + bits <= 32)
        return;
    unsigned done = 32 - shift;
    EACH_LANE_BELOW(lane, lanes)
        row[1].lane[lane] = (row[1].lane[lane] & ~(own >> done)) | codes.lane[lane] >> done;
}
