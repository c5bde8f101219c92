#include "softgpu/sanitizer/propagation.h"

#include "softgpu/sanitizer/smear.h"

#include <stddef.h>
#include <stdlib.h>

enum { OUTPUT_LIMIT = 40 }; /* a matrix's 32 registers are the most */

/* What the undefined bits are in each round. All ones is NaN in every format that has one. The next
 * four are large values of both signs, as integers and as floats of any width, and then come small
 * integers. The rest differ from register to register and from lane to lane. Each is the complement
 * of its neighbour, so that every bit takes both values. */
enum { ZEROS, ONES, FIRST_SMALL = 6, FIRST_SCRAMBLED = 8, ROUND_COUNT = 12 };
static const uint32_t patterns[ROUND_COUNT / 2] = {0,    0x7b7b7b7b, 0xfbfbfbfb,
                                                   0x01, 0x9e3779b9, 0x85ebca6b};

typedef struct {
    unsigned first;
    unsigned count;
} Run;

typedef struct {
    unsigned number;
    unsigned place; /* in its operand */
    Row base;       /* what the first round gave */
    Row ones;       /* and the second */
    Row bitwise;    /* as in Changes */
    uint32_t written;
    ShadowRow shadow;
    uint64_t lanes;                     /* with an undefined bit */
    uint64_t changed_by[OPERAND_LIMIT]; /* the lanes that each input changes by itself */
} Output;

struct Propagator {
    Wave wave;
    const Wave *real;
    const RegisterShadow *shadow;
    Op op;
    Run operands[OPERAND_LIMIT];
    Run inputs[OPERAND_LIMIT]; /* the operands with undefined bits, destinations last */
    unsigned input_count;
    unsigned output_count;
    Output outputs[OUTPUT_LIMIT];
};

Propagator *propagator_new(void)
{
    Propagator *propagator = allocated(aligned_alloc(_Alignof(Propagator), sizeof *propagator));
    /* An instruction may compute on a register that it does not use. */
    memset(&propagator->wave, 0, offsetof(Wave, vector) + 2 * sizeof(Row));
    return propagator;
}

void propagator_free(Propagator *propagator)
{
    free(propagator);
}

static uint32_t get_scalar(const Wave *wave, unsigned number)
{
    return number < REGISTER_SCC ? wave->scalar[number] : wave->scc;
}

static void set_scalar(Wave *wave, unsigned number, uint32_t value)
{
    if (number < REGISTER_SCC)
        wave->scalar[number] = value;
    else
        wave->scc = value & 1;
}

static uint32_t blend(uint32_t value, uint32_t undefined, uint32_t pattern)
{
    return (value & ~undefined) | (pattern & undefined);
}

/* Lane 0's word in a round. Each further lane adds `*step`. */
static uint32_t pattern_of(unsigned round, unsigned number, uint32_t *step)
{
    uint32_t word = patterns[round / 2];
    *step = 0;
    if (round >= FIRST_SCRAMBLED) {
        *step = word * (2 * number + 1);
        word = (*step ^ *step >> 15) * word;
    }
    *step = round % 2 ? -*step : *step;
    return round % 2 ? ~word : word;
}

static void perturb(Propagator *propagator, Run run, unsigned round)
{
    for (unsigned number = run.first; number < run.first + run.count; number++) {
        if (!propagator->shadow->lanes[number])
            continue;
        const Row *restrict undefined = &propagator->shadow->rows[number]->bits;
        uint32_t step;
        uint32_t word = pattern_of(round, number, &step);
        if (!is_vector_register(number)) {
            set_scalar(&propagator->wave, number,
                       blend(get_scalar(&propagator->wave, number), undefined->lane[0], word));
            continue;
        }
        Row *restrict row = &propagator->wave.vector[number - FIRST_VECTOR_REGISTER];
        for (unsigned lane = 0; lane < WAVE_SIZE_LIMIT; lane++, word += step)
            row->lane[lane] = blend(row->lane[lane], undefined->lane[lane], word);
    }
}

static void restore(Propagator *propagator, Run run)
{
    if (!is_vector_register(run.first)) {
        for (unsigned number = run.first; number < run.first + run.count; number++)
            set_scalar(&propagator->wave, number, get_scalar(propagator->real, number));
        return;
    }
    unsigned first = run.first - FIRST_VECTOR_REGISTER;
    memcpy(&propagator->wave.vector[first], &propagator->real->vector[first],
           run.count * sizeof(Row));
}

static void prepare(Propagator *propagator, unsigned round)
{
    for (unsigned i = 0; i < propagator->op.operand_count; i++)
        restore(propagator, propagator->operands[i]);
    for (unsigned i = 0; i < propagator->input_count; i++)
        perturb(propagator, propagator->inputs[i], round);
}

static const Row *result_of(const Propagator *propagator, const Output *output, Row *spare)
{
    if (is_vector_register(output->number))
        return &propagator->wave.vector[output->number - FIRST_VECTOR_REGISTER];
    *spare = (Row){{get_scalar(&propagator->wave, output->number)}};
    return spare;
}

static uint64_t lanes_differing(const Row *a, const Row *b)
{
    uint64_t lanes = 0;
    for (unsigned lane = 0; lane < WAVE_SIZE_LIMIT; lane++)
        lanes |= (uint64_t)(a->lane[lane] != b->lane[lane]) << lane;
    return lanes;
}

static void add_differences(Row *restrict bits, const Row *restrict a, const Row *restrict b)
{
    for (unsigned lane = 0; lane < WAVE_SIZE_LIMIT; lane++)
        bits->lane[lane] |= a->lane[lane] ^ b->lane[lane];
}

/* Runs what was prepared. `alone` is the input that it is about, or OPERAND_LIMIT. */
static void run_round(Propagator *propagator, unsigned round, unsigned alone)
{
    propagator->op.execute(&propagator->wave, &propagator->op);
    for (Output *output = propagator->outputs;
         output < propagator->outputs + propagator->output_count; output++) {
        Row spare;
        const Row *result = result_of(propagator, output, &spare);
        if (round == ZEROS) {
            output->base = *result;
            output->shadow.bits = (Row){0};
            continue;
        }
        if (alone < OPERAND_LIMIT)
            output->changed_by[alone] = lanes_differing(result, &output->base);
        else if (round == ONES)
            output->ones = *result;
        add_differences(&output->shadow.bits, result, &output->base);
    }
}

static uint32_t source_word(const Wave *wave, const Source *source, unsigned word, uint64_t lane)
{
    if (source->kind == SOURCE_VECTOR)
        return wave->vector[source->index + word].lane[lane];
    return (uint32_t)(wave_read(wave, source, type_words(source->type)) >> 32 * word);
}

/* Gives the undefined bits of `own` the values that they have in `other`. */
static void imitate(Propagator *propagator, const Source *own, const Source *other)
{
    Wave *wave = &propagator->wave;
    bool is_vector = own->kind == SOURCE_VECTOR;
    if (!is_vector && own->kind != SOURCE_SCALAR)
        return;
    int from = __builtin_ctz(source_bits(other));
    int to = __builtin_ctz(source_bits(own));
    for (unsigned word = 0; word < type_words(own->type); word++) {
        unsigned index = own->index + word;
        unsigned number = index + (is_vector ? FIRST_VECTOR_REGISTER : 0);
        EACH_LANE_OF(lane, propagator->shadow->lanes[number]) {
            uint32_t *value = is_vector ? &wave->vector[index].lane[lane] : &wave->scalar[index];
            uint64_t seen = is_vector ? lane : first_lane(wave_exec(wave));
            *value = blend(*value, register_shadow_get(propagator->shadow, number, lane),
                           source_word(wave, other, word, seen) >> from << to);
        }
    }
}

static bool is_comparison(const Op *op)
{
    if (op->kind == OP_VECTOR)
        return op->operation->result == TYPE_MASK;
    return op->kind == OP_SCALAR && op->operation->result == TYPE_NONE &&
           op->operation->sources[0] == op->operation->sources[1];
}

/* No pattern is likely to hit the one value that is equal, or to pass a bound near the end of the
 * range. */
static void run_comparison_rounds(Propagator *propagator)
{
    const Source *sources = propagator->op.sources;
    prepare(propagator, ZEROS);
    imitate(propagator, &sources[0], &sources[1]);
    imitate(propagator, &sources[1], &sources[0]);
    run_round(propagator, ROUND_COUNT, OPERAND_LIMIT);

    bool is_wide = type_words(sources[0].type) == 2;
    unsigned width = is_wide ? 64 : (unsigned)__builtin_popcount(source_bits(&sources[0]));
    uint64_t sign = UINT64_C(1) << (width - 1);
    uint64_t infinity = sign - (sign >> (is_wide ? 11 : width == 32 ? 8 : 5));
    const uint64_t ends[] = {sign - 1, sign, infinity, sign | infinity};
    for (unsigned i = 0; i < COUNT_OF(ends); i++) {
        prepare(propagator, ZEROS);
        for (unsigned side = 0; side < 2; side++)
            imitate(propagator, &sources[side],
                    &(Source){ends[i ^ side], .kind = SOURCE_CONSTANT, .type = TYPE_U64,
                              .scalar = SGPR_ZERO});
        run_round(propagator, ROUND_COUNT, OPERAND_LIMIT);
    }
}

static void run_patterns(Propagator *propagator, unsigned first, unsigned end)
{
    for (unsigned round = first; round < end; round++) {
        prepare(propagator, round);
        run_round(propagator, round, OPERAND_LIMIT);
    }
}

/* Two rounds show what is kept of a destination, and a NaN what reaches a sum of products. */
static void run_rounds(Propagator *propagator, bool reads_undefined)
{
    const Op *op = &propagator->op;
    run_patterns(propagator, ZEROS, ONES + 1);
    if (op->kind == OP_MATRIX)
        return;
    for (unsigned i = 0; propagator->input_count > 1 && i < propagator->input_count; i++) {
        prepare(propagator, ZEROS);
        perturb(propagator, propagator->inputs[i], ONES);
        run_round(propagator, ONES, i);
    }
    for (unsigned i = 0; i < propagator->output_count; i++)
        propagator->outputs[i].bitwise = propagator->outputs[i].shadow.bits;
    if (reads_undefined)
        run_patterns(propagator, ONES + 1, smears_elements(op) ? FIRST_SMALL : ROUND_COUNT);
    if (reads_undefined && is_comparison(op))
        run_comparison_rounds(propagator);
}

static void begin(Propagator *propagator, const RegisterShadow *shadow, const Wave *wave,
                  const Op *op)
{
    memcpy(&propagator->wave, wave, offsetof(Wave, vector));
    propagator->wave.observer = NULL;
    propagator->wave.stray_count = 0;
    propagator->real = wave;
    propagator->shadow = shadow;
    propagator->op = *op;
    propagator->input_count = propagator->output_count = 0;
}

static void add_input(Propagator *propagator, Run run)
{
    for (const Run *each = propagator->inputs; each < propagator->inputs + propagator->input_count;
         each++) {
        if (each->first == run.first && each->count == run.count)
            return;
    }
    if (register_shadow_lanes(propagator->shadow, run.first, run.count))
        propagator->inputs[propagator->input_count++] = run;
}

/* True if it reads an undefined bit, and does not just write over one. */
static bool list_operands(Propagator *propagator)
{
    const Op *op = &propagator->op;
    for (unsigned i = 0; i < op->operand_count; i++) {
        const Operand *operand = &op->operands[i];
        propagator->operands[i] =
            (Run){operand_register(propagator->real, op, operand), operand->count};
        if (operand->use & USE_READ)
            add_input(propagator, propagator->operands[i]);
    }
    bool reads_undefined = propagator->input_count > 0;
    for (unsigned i = 0; i < op->operand_count; i++) {
        Run run = propagator->operands[i];
        if (!(op->operands[i].use & USE_WRITE))
            continue;
        if (is_vector_register(run.first) && op->kind != OP_MATRIX)
            add_input(propagator, run);
        for (unsigned place = 0; place < run.count; place++) {
            Output *output = &propagator->outputs[propagator->output_count++];
            output->number = run.first + place;
            output->place = place;
            output->lanes = 0;
            output->written = operand_bits(propagator->real, op, &op->operands[i]);
            memset(output->changed_by, 0, sizeof output->changed_by);
        }
    }
    return reads_undefined;
}

static bool is_condition(const Op *op, const Output *output)
{
    return output->number == REGISTER_SCC ||
           (op->kind == OP_VECTOR && op->vector.gives_mask && !is_vector_register(output->number));
}

/* The lane of the inputs that a scalar output has most likely come from. */
static uint64_t source_lane(const Propagator *propagator, const Output *output)
{
    const Op *op = &propagator->op;
    if (op->kind != OP_VECTOR)
        return 0;
    if (is_condition(op, output))
        return (32 * output->place + first_lane(output->shadow.bits.lane[0])) % WAVE_SIZE_LIMIT;
    return first_lane(operand_lanes(propagator->real, op));
}

/* Of the inputs that change a lane, it takes the first whose value is more than a copy, else the
 * first. */
static void choose_origins(const Propagator *propagator, Output *output)
{
    Origin *origins = output->shadow.origins;
    bool is_vector = is_vector_register(output->number);
    uint64_t changed = 0;
    for (unsigned i = 0; i < propagator->input_count; i++)
        changed |= output->changed_by[i];
    uint64_t chosen = 0;
    uint64_t settled = 0;
    for (unsigned i = 0; i < propagator->input_count; i++) {
        Run run = propagator->inputs[i];
        uint64_t lanes = output->lanes & ~settled & (output->changed_by[i] | ~changed);
        EACH_LANE_OF(lane, lanes) {
            const Origin *origin =
                register_shadow_origin(propagator->shadow, run.first, run.count, output->place,
                                       is_vector ? lane : source_lane(propagator, output));
            if (origin->computed || !has_lane(chosen, (unsigned)lane))
                origins[lane] = *origin;
            settled |= (uint64_t)origin->computed << lane;
        }
        chosen |= lanes;
    }
}

static void finish(const Propagator *propagator, Output *output)
{
    const Op *op = &propagator->op;
    bool is_mask = is_condition(op, output);
    uint64_t written = is_vector_register(output->number) ? operand_lanes(propagator->real, op) : 1;
    EACH_LANE_OF(lane, output->lanes & written) {
        uint32_t *bits = &output->shadow.bits.lane[lane];
        Changes changes = {*bits, output->bitwise.lane[lane],
                           ~output->base.lane[lane] & output->ones.lane[lane]};
        if (is_mask || op->kind == OP_MATRIX || changes.changed & ~changes.moved)
            output->shadow.origins[lane].computed = true;
        if (!is_mask)
            *bits = smear(op, changes, output->written);
    }
}

void propagate_registers(Propagator *propagator, RegisterShadow *shadow, const Wave *wave,
                         const Op *op)
{
    static const Row zeros;
    begin(propagator, shadow, wave, op);
    bool reads_undefined = list_operands(propagator);
    Output *end = propagator->outputs + propagator->output_count;
    if (propagator->input_count > 0) {
        run_rounds(propagator, reads_undefined);
        for (Output *output = propagator->outputs; output < end; output++) {
            output->lanes = lanes_differing(&output->shadow.bits, &zeros) & wave->lanes;
            choose_origins(propagator, output);
            finish(propagator, output);
        }
    }
    for (const Output *output = propagator->outputs; output < end; output++)
        register_shadow_replace(shadow, output->number, &output->shadow, output->lanes);
}

/* Each round has a lane. */
uint64_t propagate_atomic(const Operation *operation, const uint64_t values[3],
                          const uint64_t undefined[3])
{
    uint64_t places[ROUND_COUNT];
    Row offsets;
    Row rows[3][2];
    for (unsigned round = 0; round < ROUND_COUNT; round++) {
        for (unsigned i = 0; i < 6; i++) {
            uint32_t step;
            unsigned shift = 32 * (i % 2);
            rows[i / 2][i % 2].lane[round] =
                blend((uint32_t)(values[i / 2] >> shift), (uint32_t)(undefined[i / 2] >> shift),
                      pattern_of(round, i, &step));
        }
        places[round] = rows[0][0].lane[round] | (uint64_t)rows[0][1].lane[round] << 32;
        offsets.lane[round] = round * sizeof *places;
    }
    operation->combine(&(Atomics){(uint8_t *)places,
                                  &offsets,
                                  first_lanes(ROUND_COUNT),
                                  {rows[1], rows[2]},
                                  rows[0],
                                  DENORMAL_ALL});
    uint64_t differences = 0;
    for (unsigned round = 1; round < ROUND_COUNT; round++)
        differences |= places[round] ^ places[ZEROS];
    return differences;
}
