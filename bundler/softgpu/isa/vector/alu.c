/* Runs a lane function: fetches its sources, applies the modifiers and modes on both sides of it,
 * and writes the active lanes. */
#include "softgpu/isa/vector/lanewise.h"

#include <fenv.h>

/* Two for a value and one for a carry. */
enum { RESULT_ROWS = 3 };

static uint64_t extra_of(const Wave *wave, const Op *op)
{
    return op->traits & READS_VCC ? wave_pair(wave, SGPR_VCC) : (uint64_t)op->immediate;
}

static inline void commit(Wave *wave, const Op *op, const Row *result, uint64_t lanes)
{
    const VectorFields *vector = &op->vector;
    rows_write(&wave->vector[op->destination], result, vector->words, lanes);
    if (!vector->gives_mask)
        return;
    uint64_t mask = row_signs(&result[vector->words]) & lanes;
    wave_set_mask(wave, vector->mask_destination, mask);
    if (op->traits & WRITES_EXEC)
        wave_set_mask(wave, SGPR_EXEC, mask);
}

static const struct {
    uint8_t shift;
    uint8_t width;
} parts[] = {
    [PART_WHOLE] = {0, 32},  [PART_BYTE_0] = {0, 8},  [PART_BYTE_1] = {8, 8},
    [PART_BYTE_2] = {16, 8}, [PART_BYTE_3] = {24, 8}, [PART_LOW] = {0, 16},
    [PART_HIGH] = {16, 16},
};

static void take_part(Row *row, Part part, bool extend)
{
    if (part >= PART_LOW_TWICE) {
        unsigned low = part == PART_LOW_TWICE ? 0 : 16;
        unsigned high = part == PART_HIGH_TWICE ? 16 : 0;
        EACH_LANE(lane)
            row->lane[lane] = (row->lane[lane] >> low & 0xffff) | row->lane[lane] >> high << 16;
        return;
    }
    unsigned shift = parts[part].shift;
    unsigned width = parts[part].width;
    uint32_t kept = extend ? UINT32_MAX : UINT32_MAX >> (32 - width);
    EACH_LANE(lane)
        row->lane[lane] = (uint32_t)sign_extend(row->lane[lane] >> shift, width) & kept;
}

static void place_part(Row *result, const Row *old, Part part, Rest rest)
{
    unsigned shift = parts[part].shift;
    unsigned width = parts[part].width;
    uint32_t own = UINT32_MAX >> (32 - width) << shift;
    uint32_t written = rest == REST_SIGN ? UINT32_MAX : own;
    uint32_t kept = rest == REST_KEPT ? ~own : 0;
    EACH_LANE(lane) {
        uint32_t value = (uint32_t)sign_extend(result->lane[lane], width) << shift;
        result->lane[lane] = (value & written) | (old->lane[lane] & kept);
    }
}

static void change_signs(Row *rows, Type type, unsigned modifiers)
{
    uint32_t sign = type_is_half(type) || type_is_pair(type) ? 0x8000 : 0x80000000;
    uint32_t cleared = modifiers & MODIFY_ABS ? sign : 0;
    uint32_t flipped =
        (modifiers & MODIFY_NEGATE ? sign : 0) | (modifiers & MODIFY_NEGATE_HIGH ? 0x80000000 : 0);
    Row *top = &rows[type_words(type) - 1];
    EACH_LANE(lane)
        top->lane[lane] = (top->lane[lane] & ~cleared) ^ flipped;
}

/* The two bits of a field of MODE that has one for f32 and then one for f64 and f16. */
static unsigned mode_for(const Wave *wave, Type type, unsigned single_field)
{
    return wave->mode >> (type == TYPE_F32 ? single_field : single_field + 2) & 3;
}

static bool flushes(const Wave *wave, Type type, unsigned direction)
{
    return type_has_mode(type) && !(mode_for(wave, type, MODE_DENORMAL_SINGLE) & direction);
}

static void flush(Row *rows, Type type)
{
    if (type == TYPE_F32) {
        EACH_LANE(lane)
            rows->lane[lane] = f32_bits(f32_flush(f32_of(rows->lane[lane])));
    } else if (type == TYPE_F64) {
        EACH_LANE(lane)
            put_U64(rows, lane, f64_bits(f64_flush(get_F64(rows, lane))));
    } else {
        EACH_LANE(lane)
            rows->lane[lane] = f16_flush_pair(rows->lane[lane]);
    }
}

static void modify(const Wave *wave, const Source *source, Row *rows)
{
    if (source->part != PART_WHOLE)
        take_part(rows, source->part, source->modifiers & MODIFY_EXTEND);
    if (source->modifiers & MODIFY_WIDEN) {
        if (flushes(wave, TYPE_F16, DENORMAL_INPUTS))
            flush(rows, TYPE_F16);
        EACH_LANE(lane)
            rows->lane[lane] = f32_bits(f16_of(rows->lane[lane]));
    }
    if (source->modifiers)
        change_signs(rows, source->type, source->modifiers);
    if (flushes(wave, source->type, DENORMAL_INPUTS))
        flush(rows, source->type);
}

/* Returns the lanes that are still to be written. */
static uint64_t take_from_other_lanes(const Dpp *dpp, const Row *from, unsigned words, Row *to,
                                      uint64_t active)
{
    uint64_t written = 0;
    EACH_LANE(lane) {
        int other = dpp->from[lane];
        bool found = other >= 0 && (dpp->fetch_inactive || has_lane(active, (unsigned)other));
        for (unsigned word = 0; word < words; word++)
            to[word].lane[lane] = found ? from[word].lane[other] : 0;
        if (found || dpp->zero_missing)
            written |= UINT64_C(1) << lane;
    }
    return written & dpp->written & active;
}

static double get_float(const Row *rows, unsigned lane, Type type)
{
    if (type == TYPE_F64)
        return get_F64(rows, lane);
    return type == TYPE_F32 ? get_F32(rows, lane) : get_F16(rows, lane);
}

static void put_float(Row *rows, unsigned lane, Type type, double value)
{
    if (type == TYPE_F64)
        put_F64(rows, lane, value);
    else if (type == TYPE_F32)
        put_F32(rows, lane, (float)value);
    else
        put_F16(rows, lane, (float)value);
}

/* The hardware scales only outside IEEE mode, and only while it flushes. Then -0 becomes 0. */
static void scale_and_clamp(const Wave *wave, const Op *op, Row *result)
{
    static const double factors[] = {1, 2, 4, 0.5};
    Type type = op->operation->result;
    bool scales =
        op->vector.scale && !(wave->mode & MODE_IEEE) && flushes(wave, type, DENORMAL_OUTPUTS);
    EACH_LANE(lane) {
        double value = get_float(result, lane, type);
        if (scales)
            value = value == 0 ? 0 : value * factors[op->vector.scale];
        if (op->vector.clamp && (!isnan(value) || wave->mode & MODE_CLAMP_NAN))
            value = value > 0 ? LESSER(value, 1) : 0;
        put_float(result, lane, type, value);
    }
}

static void quiet_nans(Row *rows, Type type)
{
    EACH_LANE(lane) {
        if (isnan(get_float(rows, lane, type)))
            put_float(rows, lane, type, NAN);
    }
}

/* Returns the lanes that are to be written. */
static uint64_t compute_slowly(const Wave *wave, const Op *op, const Source *sources, Row *result)
{
    static const int directions[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    uint64_t lanes = wave_exec(wave);
    bool quiets = op->vector.slow_reasons & wave->slow_reasons & SLOW_NOT_IEEE;
    Row copies[3][2];
    const Row *rows[3];
    for (unsigned i = 0; i < 3; i++) {
        const Source *source = &sources[i];
        unsigned words = type_words(source->type);
        rows[i] = source_rows(wave, source, copies[i]);
        if (i == 0 && op->vector.dpp.enabled && source->kind == SOURCE_VECTOR)
            lanes = take_from_other_lanes(&op->vector.dpp, rows[i], words, copies[i], lanes);
        else if (source->type <= TYPE_MASK ||
                 (!source->modifiers && source->part == PART_WHOLE && !quiets &&
                  !flushes(wave, source->type, DENORMAL_INPUTS)))
            continue;
        else if (rows[i] != copies[i])
            memcpy(copies[i], rows[i], words * sizeof(Row));
        modify(wave, source, copies[i]);
        if (quiets)
            quiet_nans(copies[i], source->type);
        rows[i] = copies[i];
    }

    Type type = op->operation->result;
    unsigned rounding = type_has_mode(type) ? mode_for(wave, type, MODE_ROUND_SINGLE) : 0;
    if (rounding)
        fesetround(directions[rounding]);
    op->operation->lanes(result, rows[0], rows[1], rows[2], extra_of(wave, op));
    if (rounding)
        fesetround(FE_TONEAREST);

    if ((op->vector.clamp || op->vector.scale) && type_is_float(type))
        scale_and_clamp(wave, op, result);
    if (flushes(wave, type, DENORMAL_OUTPUTS))
        flush(result, type);
    return lanes;
}

__attribute__((noinline)) static Op *execute_slowly(Wave *wave, Op *op)
{
    Type type = op->operation->result;
    if (wave->mode & MODE_F16_SATURATES && (type == TYPE_F16 || type == TYPE_F16_PAIR))
        return wave_stop(wave, op, STOP_UNSUPPORTED, "MODE.FP16_OVFL is set");

    Row result[RESULT_ROWS];
    uint64_t lanes = compute_slowly(wave, op, op->sources, result);
    if (op->traits & PACKED)
        compute_slowly(wave, op, op->vector.high, &result[1]);
    if (op->traits & PACKED && type_is_half(type)) {
        EACH_LANE(lane)
            result[0].lane[lane] |= result[1].lane[lane] << 16;
    }
    if (op->vector.part != PART_WHOLE)
        place_part(result, &wave->vector[op->destination], op->vector.part, op->vector.rest);
    commit(wave, op, result, lanes);
    return op + 1;
}

static inline void compute(const Wave *wave, const Op *op, const Source *sources, Row *result)
{
    Row spare[3][2];
    op->operation->lanes(result, source_rows(wave, &sources[0], spare[0]),
                         source_rows(wave, &sources[1], spare[1]),
                         source_rows(wave, &sources[2], spare[2]), extra_of(wave, op));
}

Op *execute_lanes(Wave *wave, Op *op)
{
    if (op->vector.slow_reasons & wave->slow_reasons)
        return execute_slowly(wave, op);
    Row result[RESULT_ROWS];
    compute(wave, op, op->sources, result);
    if (op->traits & PACKED)
        compute(wave, op, op->vector.high, &result[1]);
    commit(wave, op, result, wave_exec(wave));
    return op + 1;
}
