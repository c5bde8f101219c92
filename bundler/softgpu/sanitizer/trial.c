#include "softgpu/sanitizer/trial.h"

#include <stddef.h>
#include <stdlib.h>

enum { OUTPUT_LIMIT = 40 }; /* a matrix's 32 registers are the most */

/* What the undefined bits are in each trial. All ones is NaN in every format that has one, which
 * then spreads through whatever is computed from it. The next four are large values of both signs,
 * as integers and as floats of any width. The rest differ from register to register and from lane
 * to lane. Each is the complement of its neighbour, so that every bit takes both values. */
enum { ZEROS, ONES, FIRST_SCRAMBLED = 6, TRIAL_COUNT = 10 };
static const uint32_t patterns[TRIAL_COUNT / 2] = {0, 0x7b7b7b7b, 0xfbfbfbfb, 0x9e3779b9,
                                                   0x85ebca6b};

typedef struct {
    unsigned first;
    unsigned count;
} Run;

typedef struct {
    unsigned number;
    unsigned place; /* in its operand */
    Row base;       /* what the first trial gave */
    Row ones;       /* and the second */
    ShadowRow shadow;
    uint64_t lanes;                     /* with an undefined bit */
    uint64_t changed_by[OPERAND_LIMIT]; /* the lanes that each input changes by itself */
} Output;

struct Trials {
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

Trials *trials_new(void)
{
    Trials *trials = allocated(aligned_alloc(_Alignof(Trials), sizeof *trials));
    /* An instruction may compute on a register that it does not use. */
    trials->wave.vector[0] = trials->wave.vector[1] = (Row){0};
    return trials;
}

void trials_free(Trials *trials)
{
    free(trials);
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

/* Lane 0's word in a trial. Each further lane adds `*step`. */
static uint32_t pattern_of(unsigned trial, unsigned number, uint32_t *step)
{
    uint32_t word = patterns[trial / 2];
    *step = 0;
    if (trial >= FIRST_SCRAMBLED) {
        *step = word * (2 * number + 1);
        word = (*step ^ *step >> 15) * word;
    }
    *step = trial % 2 ? -*step : *step;
    return trial % 2 ? ~word : word;
}

static void perturb(Trials *trials, Run run, unsigned trial)
{
    for (unsigned number = run.first; number < run.first + run.count; number++) {
        if (!trials->shadow->lanes[number])
            continue;
        const Row *restrict undefined = &trials->shadow->rows[number]->bits;
        uint32_t step;
        uint32_t word = pattern_of(trial, number, &step);
        if (!is_vector_register(number)) {
            set_scalar(&trials->wave, number,
                       blend(get_scalar(&trials->wave, number), undefined->lane[0], word));
            continue;
        }
        Row *restrict row = &trials->wave.vector[number - FIRST_VECTOR_REGISTER];
        for (unsigned lane = 0; lane < WAVE_SIZE_LIMIT; lane++, word += step)
            row->lane[lane] = blend(row->lane[lane], undefined->lane[lane], word);
    }
}

static void restore(Trials *trials, Run run)
{
    if (!is_vector_register(run.first)) {
        for (unsigned number = run.first; number < run.first + run.count; number++)
            set_scalar(&trials->wave, number, get_scalar(trials->real, number));
        return;
    }
    unsigned first = run.first - FIRST_VECTOR_REGISTER;
    memcpy(&trials->wave.vector[first], &trials->real->vector[first], run.count * sizeof(Row));
}

static void prepare(Trials *trials, unsigned trial)
{
    for (unsigned i = 0; i < trials->op.operand_count; i++)
        restore(trials, trials->operands[i]);
    for (unsigned i = 0; i < trials->input_count; i++)
        perturb(trials, trials->inputs[i], trial);
}

static const Row *result_of(const Trials *trials, const Output *output, Row *spare)
{
    if (is_vector_register(output->number))
        return &trials->wave.vector[output->number - FIRST_VECTOR_REGISTER];
    *spare = (Row){{get_scalar(&trials->wave, output->number)}};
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
static void run_trial(Trials *trials, unsigned trial, unsigned alone)
{
    trials->op.execute(&trials->wave, &trials->op);
    for (Output *output = trials->outputs; output < trials->outputs + trials->output_count;
         output++) {
        Row spare;
        const Row *result = result_of(trials, output, &spare);
        if (trial == ZEROS) {
            output->base = *result;
            output->shadow.bits = (Row){0};
            continue;
        }
        if (alone < OPERAND_LIMIT)
            output->changed_by[alone] = lanes_differing(result, &output->base);
        else if (trial == ONES)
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
static void imitate(Trials *trials, const Source *own, const Source *other)
{
    Wave *wave = &trials->wave;
    bool is_vector = own->kind == SOURCE_VECTOR;
    if (!is_vector && own->kind != SOURCE_SCALAR)
        return;
    int from = __builtin_ctz(source_bits(other));
    int to = __builtin_ctz(source_bits(own));
    for (unsigned word = 0; word < type_words(own->type); word++) {
        unsigned index = own->index + word;
        unsigned number = index + (is_vector ? FIRST_VECTOR_REGISTER : 0);
        EACH_LANE_OF(lane, trials->shadow->lanes[number]) {
            uint32_t *value = is_vector ? &wave->vector[index].lane[lane] : &wave->scalar[index];
            uint64_t seen = is_vector ? lane : first_lane(wave_exec(wave));
            *value = blend(*value, register_shadow_get(trials->shadow, number, lane),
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

/* Of the type that it classifies, or 0 if it is no such op. */
static uint64_t infinity_for(const Op *op)
{
    const Operation *operation = op->instruction->operation;
    if (operation == &vector_class_f64)
        return UINT64_C(0x7ff) << 52;
    return operation == &vector_class_f32   ? 0x7f800000
           : operation == &vector_class_f16 ? 0x7c00
                                            : 0;
}

static void run_trials(Trials *trials, bool reads_undefined)
{
    const Op *op = &trials->op;
    bool is_matrix = op->kind == OP_MATRIX;
    /* Two show what is kept of a destination, and a NaN shows what reaches a sum of products. */
    unsigned count = reads_undefined && !is_matrix ? TRIAL_COUNT : ONES + 1;
    for (unsigned trial = 0; trial < count; trial++) {
        prepare(trials, trial);
        run_trial(trials, trial, OPERAND_LIMIT);
    }
    for (unsigned i = 0; trials->input_count > 1 && !is_matrix && i < trials->input_count; i++) {
        prepare(trials, ZEROS);
        perturb(trials, trials->inputs[i], ONES);
        run_trial(trials, ONES, i);
    }
    /* No pattern is likely to hit the one value that is equal, or that is of the class asked for.
     */
    if (reads_undefined && is_comparison(op)) {
        const Source infinity = {infinity_for(op), .kind = SOURCE_CONSTANT,
                                 .type = op->sources[0].type};
        prepare(trials, ZEROS);
        imitate(trials, &op->sources[0], infinity.constant ? &infinity : &op->sources[1]);
        imitate(trials, &op->sources[1], &op->sources[0]);
        run_trial(trials, TRIAL_COUNT, OPERAND_LIMIT);
    }
}

static void begin(Trials *trials, const RegisterShadow *shadow, const Wave *wave, const Op *op)
{
    memcpy(&trials->wave, wave, offsetof(Wave, vector));
    trials->wave.observer = NULL;
    trials->wave.stray_count = 0;
    trials->real = wave;
    trials->shadow = shadow;
    trials->op = *op;
    trials->input_count = trials->output_count = 0;
}

static void add_input(Trials *trials, Run run)
{
    for (const Run *each = trials->inputs; each < trials->inputs + trials->input_count; each++) {
        if (each->first == run.first && each->count == run.count)
            return;
    }
    if (register_shadow_lanes(trials->shadow, run.first, run.count))
        trials->inputs[trials->input_count++] = run;
}

/* True if it reads an undefined bit, and does not just write over one. */
static bool list_operands(Trials *trials)
{
    const Op *op = &trials->op;
    for (unsigned i = 0; i < op->operand_count; i++) {
        const Operand *operand = &op->operands[i];
        trials->operands[i] = (Run){operand_register(trials->real, op, operand), operand->count};
        if (operand->use & USE_READ)
            add_input(trials, trials->operands[i]);
    }
    bool reads_undefined = trials->input_count > 0;
    for (unsigned i = 0; i < op->operand_count; i++) {
        Run run = trials->operands[i];
        if (!(op->operands[i].use & USE_WRITE))
            continue;
        if (is_vector_register(run.first) && op->kind != OP_MATRIX)
            add_input(trials, run);
        for (unsigned place = 0; place < run.count; place++) {
            Output *output = &trials->outputs[trials->output_count++];
            output->number = run.first + place;
            output->place = place;
            output->lanes = 0;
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
static uint64_t source_lane(const Trials *trials, const Output *output)
{
    const Op *op = &trials->op;
    if (op->kind != OP_VECTOR)
        return 0;
    if (is_condition(op, output))
        return (32 * output->place + first_lane(output->shadow.bits.lane[0])) % WAVE_SIZE_LIMIT;
    return first_lane(operand_lanes(trials->real, op));
}

/* Of the inputs that change a lane, it takes the first whose value is more than a copy, else the
 * first. */
static void choose_origins(const Trials *trials, Output *output)
{
    Origin *origins = output->shadow.origins;
    bool is_vector = is_vector_register(output->number);
    uint64_t changed = 0;
    for (unsigned i = 0; i < trials->input_count; i++)
        changed |= output->changed_by[i];
    uint64_t chosen = 0;
    uint64_t settled = 0;
    for (unsigned i = 0; i < trials->input_count; i++) {
        Run run = trials->inputs[i];
        uint64_t lanes = output->lanes & ~settled & (output->changed_by[i] | ~changed);
        EACH_LANE_OF(lane, lanes) {
            const Origin *origin =
                register_shadow_origin(trials->shadow, run.first, run.count, output->place,
                                       is_vector ? lane : source_lane(trials, output));
            if (origin->computed || !has_lane(chosen, (unsigned)lane))
                origins[lane] = *origin;
            settled |= (uint64_t)origin->computed << lane;
        }
        chosen |= lanes;
    }
    /* Bits that are only moved are 0 in the first trial and 1 in the second. */
    bool is_computed = is_condition(&trials->op, output);
    EACH_LANE_OF(lane, output->lanes & ~settled) {
        uint32_t moved = ~output->base.lane[lane] & output->ones.lane[lane];
        origins[lane].computed = is_computed || output->shadow.bits.lane[lane] & ~moved;
    }
}

void trials_propagate(Trials *trials, RegisterShadow *shadow, const Wave *wave, const Op *op)
{
    static const Row zeros;
    begin(trials, shadow, wave, op);
    bool reads_undefined = list_operands(trials);
    Output *end = trials->outputs + trials->output_count;
    if (trials->input_count > 0) {
        run_trials(trials, reads_undefined);
        for (Output *output = trials->outputs; output < end; output++) {
            output->lanes = lanes_differing(&output->shadow.bits, &zeros) & wave->lanes;
            choose_origins(trials, output);
        }
    }
    for (const Output *output = trials->outputs; output < end; output++)
        register_shadow_replace(shadow, output->number, &output->shadow, output->lanes);
}

/* Each trial has a lane. */
uint64_t trials_combine(const Operation *operation, const uint64_t values[3],
                        const uint64_t undefined[3])
{
    uint64_t places[TRIAL_COUNT];
    Row offsets;
    Row rows[3][2];
    for (unsigned trial = 0; trial < TRIAL_COUNT; trial++) {
        for (unsigned i = 0; i < 6; i++) {
            uint32_t step;
            unsigned shift = 32 * (i % 2);
            rows[i / 2][i % 2].lane[trial] =
                blend((uint32_t)(values[i / 2] >> shift), (uint32_t)(undefined[i / 2] >> shift),
                      pattern_of(trial, i, &step));
        }
        places[trial] = rows[0][0].lane[trial] | (uint64_t)rows[0][1].lane[trial] << 32;
        offsets.lane[trial] = trial * sizeof *places;
    }
    operation->combine(&(Atomics){(uint8_t *)places,
                                  &offsets,
                                  first_lanes(TRIAL_COUNT),
                                  {rows[1], rows[2]},
                                  rows[0],
                                  DENORMAL_ALL});
    uint64_t differences = 0;
    for (unsigned trial = 1; trial < TRIAL_COUNT; trial++)
        differences |= places[trial] ^ places[ZEROS];
    return differences;
}
