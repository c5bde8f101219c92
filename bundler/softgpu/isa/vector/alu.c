#include "softgpu/isa/vector/gather.h"
#include "softgpu/isa/vector/lanewise.h"

#include <fenv.h>

/* One op on its way. Only the first `count` lanes of its rows mean anything. */
typedef struct {
    const Wave *wave;
    const Op *op;
    unsigned count;
    uint8_t modes;  /* the reasons for the slow path that come of the wave's MODE */
    uint64_t lanes; /* that are to be written */
} Step;

static const struct {
    uint8_t shift;
    uint8_t width;
} parts[] = {
    [PART_WHOLE] = {0, 32},  [PART_BYTE_0] = {0, 8},  [PART_BYTE_1] = {8, 8},
    [PART_BYTE_2] = {16, 8}, [PART_BYTE_3] = {24, 8}, [PART_LOW] = {0, 16},
    [PART_HIGH] = {16, 16},
};

static void take_part(Row *to, const Row *from, Part part, bool extend, unsigned count)
{
    if (part >= PART_LOW_TWICE) {
        unsigned low = part == PART_LOW_TWICE ? 0 : 16;
        unsigned high = part == PART_HIGH_TWICE ? 16 : 0;
        EACH_LANE_BELOW(lane, count)
            to->lane[lane] = (from->lane[lane] >> low & 0xffff) | from->lane[lane] >> high << 16;
        return;
    }
    unsigned shift = parts[part].shift;
    unsigned width = parts[part].width;
    uint32_t kept = UINT32_MAX >> (32 - width);
    uint32_t sign = extend ? 1U << (width - 1) : 0;
    EACH_LANE_BELOW(lane, count)
        to->lane[lane] = ((from->lane[lane] >> shift & kept) ^ sign) - sign;
}

static void place_part(Row *result, const Row *old, Part part, Rest rest, unsigned count)
{
    unsigned shift = parts[part].shift;
    unsigned width = parts[part].width;
    uint32_t own = UINT32_MAX >> (32 - width) << shift;
    uint32_t written = rest == REST_SIGN ? UINT32_MAX : own;
    uint32_t kept = rest == REST_KEPT ? ~own : 0;
    EACH_LANE_BELOW(lane, count) {
        uint32_t value = (uint32_t)sign_extend(result->lane[lane], width) << shift;
        result->lane[lane] = (value & written) | (old->lane[lane] & kept);
    }
}

static inline void change_signs(Row *to, const Row *from, const Source *source, unsigned count)
{
    unsigned modifiers = source->modifiers;
    uint32_t sign = type_is_half(source->type) || type_is_pair(source->type) ? 0x8000 : 0x80000000;
    uint32_t kept = modifiers & MODIFY_ABS ? ~sign : UINT32_MAX;
    uint32_t flipped =
        (modifiers & MODIFY_NEGATE ? sign : 0) | (modifiers & MODIFY_NEGATE_HIGH ? 0x80000000 : 0);
    if (type_words(source->type) == 2)
        row_copy(to++, from++, count);
    EACH_LANE_BELOW(lane, count)
        to->lane[lane] = (from->lane[lane] & kept) ^ flipped;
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

__attribute__((noinline)) static void flush(Row *to, const Row *from, Type type, unsigned count)
{
    if (type == TYPE_F32) {
        EACH_LANE_BELOW(lane, count)
            to->lane[lane] = f32_bits(f32_flush(f32_of(from->lane[lane])));
    } else if (type == TYPE_F64) {
        EACH_LANE_BELOW(lane, count)
            put_U64(to, lane, f64_bits(f64_flush(get_F64(from, lane))));
    } else {
        EACH_LANE_BELOW(lane, count)
            to->lane[lane] = f16_flush_pair(from->lane[lane]);
    }
}

__attribute__((noinline)) static void widen(const Wave *wave, Row *to, const Row *from,
                                            unsigned count)
{
    if (flushes(wave, TYPE_F16, DENORMAL_INPUTS))
        flush(to, from, TYPE_F16, count), from = to;
    row_widen_f16(to, from, 0, count);
}

/* Gives each `value` of a float type the value of an expression of it. */
#define MAP_FLOATS(to, from, type, count, expression)                                              \
    do {                                                                                           \
        if ((type) == TYPE_F64)                                                                    \
            MAP_FLOATS_OF(F64, to, from, count, expression)                                        \
        else if ((type) == TYPE_F32)                                                               \
            MAP_FLOATS_OF(F32, to, from, count, expression)                                        \
        else                                                                                       \
            MAP_FLOATS_OF(F16, to, from, count, expression)                                        \
    } while (0)
#define MAP_FLOATS_OF(Type, to, from, count, expression)                                           \
    {EACH_LANE_BELOW(lane, count){Lane##Type value = get_##Type(from, lane);                       \
    put_##Type(to, lane, expression);                                                              \
    }                                                                                              \
    }

__attribute__((noinline)) static void quiet_nans(Row *to, const Row *from, Type type,
                                                 unsigned count)
{
    MAP_FLOATS(to, from, type, count, value);
}

/* The hardware scales only outside IEEE mode, and only while it flushes. Then -0 becomes 0. */
__attribute__((noinline)) static void scale_and_clamp(const Step *step, Row *result)
{
    static const float factors[] = {1, 2, 4, 0.5F};
    const Wave *wave = step->wave;
    const VectorFields *vector = &step->op->vector;
    Type type = step->op->operation->result;
    float factor = factors[vector->scale];
    if (vector->scale && !(wave->mode & MODE_IEEE) && flushes(wave, type, DENORMAL_OUTPUTS))
        MAP_FLOATS(result, result, type, step->count, value == 0 ? 0 : value * factor);
    float of_nan = wave->mode & MODE_CLAMP_NAN ? 0 : NAN;
    if (vector->clamp)
        MAP_FLOATS(result, result, type, step->count,
                   isnan(value) ? of_nan : LESSER(GREATER(value, 0), 1));
}

__attribute__((noinline)) static void take_from_other_lanes(Step *step, Row *to, const Row *from,
                                                            unsigned words)
{
    const Dpp *dpp = &step->op->vector.dpp;
    Row offsets;
    Row missing;
    Row active = {0};
    row_fill(&missing, UINT32_MAX);
    row_merge(&active, &missing, dpp->fetch_inactive ? ALL_LANES : step->lanes);
    EACH_LANE_BELOW(lane, step->count) {
        offsets.lane[lane] = 4 * (uint32_t)GREATER(dpp->from[lane], 0);
        missing.lane[lane] = dpp->from[lane] < 0 ? UINT32_MAX : 0;
    }
    Row found;
    row_permute(&found, &active, &offsets, step->count);
    EACH_LANE_BELOW(lane, step->count)
        found.lane[lane] &= ~missing.lane[lane];
    for (unsigned word = 0; word < words; word++) {
        row_permute(&to[word], &from[word], &offsets, step->count);
        EACH_LANE_BELOW(lane, step->count)
            to[word].lane[lane] &= found.lane[lane];
    }
    step->lanes &= dpp->written;
    if (!dpp->zero_missing)
        step->lanes &= row_signs_below(&found, step->count);
}

/* Each change goes from wherever the source is by then to `own`. */
static const Row *modify(const Step *step, const Source *source, const Row *rows, Row own[2])
{
    const unsigned count = step->count;
    if (source->part != PART_WHOLE)
        take_part(own, rows, source->part, source->modifiers & MODIFY_EXTEND, count), rows = own;
    if (source->modifiers & MODIFY_WIDEN)
        widen(step->wave, own, rows, count), rows = own;
    if (source->modifiers >= MODIFY_ABS)
        change_signs(own, rows, source, count), rows = own;
    if (step->modes && flushes(step->wave, source->type, DENORMAL_INPUTS))
        flush(own, rows, source->type, count), rows = own;
    if (step->modes & SLOW_NOT_IEEE)
        quiet_nans(own, rows, source->type, count), rows = own;
    return rows;
}

static ALWAYS_INLINE const Row *fetch(Step *step, const Source *source, bool is_first, Row own[2])
{
    if (source->kind > SOURCE_VECTOR && source->type == TYPE_MASK)
        return NULL;
    const Row *rows = source_rows(step->wave, source, own);
    if (is_first && step->op->vector.dpp.enabled && source->kind == SOURCE_VECTOR)
        take_from_other_lanes(step, own, rows, type_words(source->type)), rows = own;
    if ((source->part | source->modifiers | step->modes) && source->type > TYPE_MASK)
        return modify(step, source, rows, own);
    return rows;
}

static uint64_t call(const Step *step, Row *result, const Row *const rows[3])
{
    const Operation *operation = step->op->operation;
    return operation->lanes(result, rows[0], rows[1], rows[2],
                            lanes_extra(step->wave, step->op, operation->sources[2]), step->count);
}

static uint64_t call_rounding(const Step *step, Row *result, const Row *const rows[3],
                              int direction)
{
    if (direction != FE_TONEAREST)
        fesetround(direction);
    uint64_t mask = call(step, result, rows);
    if (direction != FE_TONEAREST)
        fesetround(FE_TONEAREST);
    return mask;
}

static uint32_t finite_or(uint32_t bits, uint32_t other, uint32_t half)
{
    return ((bits & half & 0x7fff7fff) == (half & 0x7c007c00) ? other : bits) & half;
}

/* Rounded toward zero, an overflow gives the largest f16, while a true infinity stays. */
static void saturate_f16(const Step *step, Row *result, const Row *const rows[3])
{
    Row bounded;
    call_rounding(step, &bounded, rows, FE_TOWARDZERO);
    EACH_LANE_BELOW(lane, step->count)
        result->lane[lane] = finite_or(result->lane[lane], bounded.lane[lane], 0xffff) |
                             finite_or(result->lane[lane], bounded.lane[lane], 0xffff0000);
}

__attribute__((noinline)) static uint64_t call_in_mode(const Step *step, Row *result,
                                                       const Row *const rows[3])
{
    static const int directions[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    const Wave *wave = step->wave;
    Type type = step->op->operation->result;
    unsigned rounding = type_has_mode(type) ? mode_for(wave, type, MODE_ROUND_SINGLE) : 0;
    uint64_t mask = call_rounding(step, result, rows, directions[rounding]);
    if (wave->mode & MODE_F16_SATURATES && (type == TYPE_F16 || type == TYPE_F16_PAIR))
        saturate_f16(step, result, rows);
    return mask;
}

static ALWAYS_INLINE uint64_t compute(Step *step, const Source *sources, Row *result)
{
    const Op *op = step->op;
    Row own[3][2];
    const Row *const rows[] = {fetch(step, &sources[0], true, own[0]),
                               fetch(step, &sources[1], false, own[1]),
                               fetch(step, &sources[2], false, own[2])};
    uint64_t mask = step->modes ? call_in_mode(step, result, rows) : call(step, result, rows);
    Type type = op->operation->result;
    if ((op->vector.clamp || op->vector.scale) && type_is_float(type))
        scale_and_clamp(step, result);
    if (step->modes && flushes(step->wave, type, DENORMAL_OUTPUTS))
        flush(result, result, type, step->count);
    return mask;
}

/* Whether the result can go straight to its registers: all of them change, and nothing reads their
 * old values once it has begun. */
static bool is_in_place(const Step *step)
{
    const Op *op = step->op;
    const VectorFields *vector = &op->vector;
    if (step->lanes != first_lanes(step->count) || vector->part != PART_WHOLE ||
        vector->dpp.enabled || step->modes)
        return false;
    for (unsigned i = 0; op->traits & PACKED && i < 3; i++) {
        if (vector->high[i].kind == SOURCE_VECTOR && vector->high[i].index == op->destination)
            return false;
    }
    return true;
}

Op *execute_on_rows(Wave *wave, Op *op)
{
    if (--op->ramps.credit < 0) {
        op->execute = op->operation->plain;
        op->ramps.kept |= op->ramps.taken;
        op->ramps.others |= op->ramps.taken;
    }
    ramps_give_up(wave, op);
    return op->operation->plain(wave, op);
}

Op *execute_filling(Wave *wave, Op *op)
{
    ramps_give_way(wave, op);
    return op->operation->plain(wave, op);
}

Op *execute_refreshing(Wave *wave, Op *op)
{
    for (const Source *source = op->sources; source < op->sources + 3; source++) {
        if (source->rows)
            source_rows(wave, source, source->rows);
    }
    return op->operation->plain(wave, op);
}

Op *execute_in_some_lanes(Wave *wave, Op *op, const Row *a, const Row *b, const Row *c)
{
    const uint64_t extra = lanes_extra(wave, op, op->operation->sources[2]);
    const uint64_t lanes = wave_exec(wave);
    Row result[2];
    uint64_t mask = op->operation->lanes(result, a, b, c, extra, lanes_reach(lanes));
    rows_write(&wave->vector[op->destination], result, op->vector.words, lanes);
    if (op->vector.gives_mask)
        commit_mask(wave, op, mask & lanes);
    return op + 1;
}

__attribute__((noinline)) static Op *execute_in_full(Wave *wave, Op *op)
{
    const VectorFields *vector = &op->vector;
    const uint64_t lanes = wave_exec(wave);
    Step step = {wave, op, lanes_reach(lanes),
                 vector->slow_reasons & wave->slow_reasons & (uint8_t)~SLOW_MODIFIED, lanes};
    Row spare[2];
    Row *destination = &wave->vector[op->destination];
    Row *result = is_in_place(&step) ? destination : spare;
    uint64_t mask = compute(&step, op->sources, result);
    if (op->traits & PACKED)
        compute(&step, vector->high, vector->words == 2 ? &result[1] : &spare[1]);
    if (op->traits & PACKED && vector->words == 1) {
        EACH_LANE_BELOW(lane, step.count)
            result->lane[lane] |= spare[1].lane[lane] << 16;
    }
    if (vector->part != PART_WHOLE)
        place_part(result, destination, vector->part, vector->rest, step.count);
    if (result != destination)
        rows_write(destination, result, vector->words, step.lanes);
    if (vector->gives_mask)
        commit_mask(wave, op, mask & step.lanes);
    return op + 1;
}

__attribute__((noinline)) static Op *execute_pair(Wave *wave, Op *op)
{
    for (unsigned half = 0; half < 2; half++) {
        const Source *sources = half ? op->vector.high : op->sources;
        Row spare[3][2];
        op->operation->lanes(&wave->vector[op->destination + half],
                             source_rows(wave, &sources[0], spare[0]),
                             source_rows(wave, &sources[1], spare[1]),
                             source_rows(wave, &sources[2], spare[2]), 0, wave->size);
    }
    return op + 1;
}

Op *execute_lanes(Wave *wave, Op *op)
{
    const bool is_usual = !(op->vector.slow_reasons & wave->slow_reasons & ~SLOW_MODIFIED);
    if (is_usual && op->vector.is_pair && wave_is_whole(wave))
        return execute_pair(wave, op);
    if (!is_usual || !op->vector.stages)
        return execute_in_full(wave, op);
    const unsigned count = lanes_reach(wave_exec(wave));
    for (const Source *source = op->sources; source < op->sources + 3; source++) {
        if (source->kind != SOURCE_VECTOR || !source->rows)
            continue;
        const Row *rows = &wave->vector[source->index];
        if (source->part == PART_WHOLE && !(source->modifiers & MODIFY_WIDEN))
            change_signs(source->rows, rows, source, count);
        else
            modify(&(Step){wave, op, count}, source, rows, source->rows);
    }
    return op->operation->plain(wave, op);
}
