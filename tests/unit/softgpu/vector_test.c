/* Every vector ALU instruction that works lane by lane, with seeded operands and some lanes
 * inactive, beside its definition. RDNA's scalar floats and dual issues have the same ones. */
#include "support/unit.h"

#include "base/text.h"
#include "support/rig.h"
#include "support/vector_definitions.h"

#include <inttypes.h>
#include <math.h>

/* The sources are v2, v4 and v6. */
enum { ROUNDS = 8, DESTINATION = 8 };

#define LITERAL 1.375

/* The instructions that gfx9 made to keep the other half of a register. The rest clear it. */
#define KEEPING_HALF                                                                               \
    "v_@(mad_?16|ma@(c|dmk|dak)_f16|fma?(_mixlo)_f16|m??3_?16|@(add|sub)_i16|bitop3_b16|ashr_pk_*" \
    ")"

typedef enum { EXACT_INTEGER, EXACT_REAL, APPROXIMATE } Precision;

typedef struct {
    const char *name;
    Lookup lookup; /* for a packed instruction, of the one that does each half */
    Precision precision;
    bool clamps;
    unsigned halves; /* 2 if it is packed */
    Format result;   /* with no kind for a mask */
    bool gives_pair; /* of results, from one evaluation */
    bool gives_mask;
    bool keeps_half;
    bool is_rdna;
    bool is_scalar;
    bool names_halves;
    unsigned lanes;
    unsigned result_shift; /* 16 for the high half of a register */
    unsigned shifts[3];
    unsigned source_count;
    Format sources[3];
    unsigned registers[3]; /* 0 for the literal */
} Subject;

/* The plain vector instruction that does the same. */
static const char *plain_name(Arena *arena, const char *name)
{
    static const char *const prefixes[] = {"v_pk_", "v_dual_", "v_s_", "s_"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (string_starts_with(name, prefixes[i]) && !string_equal(name, "v_pk_mov_b32"))
            return arena_printf(arena, "v_%s", name + strlen(prefixes[i]));
    }
    return name;
}

static Subject look_up(Arena *arena, const Rig *rig, const char *name)
{
    const bool is_scalar = matches(name, "?(v_)s_*");
    const bool packed = matches(name, "v_pk_!(mov_b32)");
    const bool has_halves = rig_is_rdna(rig) && !is_scalar && !packed;
    Subject subject = {name,
                       {plain_name(arena, name)},
                       .halves = packed ? 2 : 1,
                       .keeps_half = has_halves || matches(name, KEEPING_HALF),
                       .is_rdna = rig_is_rdna(rig),
                       .is_scalar = is_scalar,
                       .names_halves = has_halves && !strstr(name, "_mix"),
                       .lanes = rig->allotment.lanes};
    const Lane lane = {format_of("f32")};
    define_integer(&subject.lookup, &lane);
    subject.precision += !subject.lookup.operands;
    define_real(&subject.lookup, &lane);
    subject.precision += !subject.lookup.operands;
    define_approximation(&subject.lookup, &lane);
    return subject;
}

/* Which half of a register it is follows from the mnemonic's length, so that both come up. */
static const char *register_text(Arena *arena, const Subject *subject, unsigned first,
                                 Format format, unsigned *shift)
{
    if (subject->is_scalar)
        return arena_printf(arena, "s%u", first);
    if (!subject->names_halves || format.bits != 16 || !shift)
        return arena_printf(arena, "v[%u:%u]", first, first + (format.bits * subject->halves > 32));
    *shift = 16 * ((strlen(subject->name) + subject->lanes / 32 + first / 2) % 2);
    return arena_printf(arena, "v%u.%c", first, *shift ? 'h' : 'l');
}

/* Notes what a word of the definition's operands says. Returns its text, or NULL if it has none. */
static const char *take_operand(Arena *arena, Subject *subject, const char *word, size_t place)
{
    const bool is_second_type = *word == 'D' || string_equal(word, "pair");
    const Format format = strchr("TK", *word) || is_second_type
                              ? format_in(subject->name, is_second_type)
                              : format_of(word);
    if (string_equal(word, "vcc")) {
        subject->gives_mask |= place < 2;
        if (subject->is_scalar || (subject->is_rdna && strstr(subject->name, "cmpx")) ||
            strstr(subject->name, "dual"))
            return NULL;
        return subject->lanes == 32 ? "vcc_lo" : word;
    }
    if (place == 0) {
        subject->result = format;
        subject->gives_pair = string_equal(word, "pair");
        return register_text(arena, subject, DESTINATION, format,
                             subject->gives_pair ? NULL : &subject->result_shift);
    }
    const unsigned i = subject->source_count++;
    subject->sources[i] = *word == '=' ? subject->result : format;
    subject->registers[i] = *word == '=' ? DESTINATION : *word == 'K' ? 0 : 2 + 2 * i;
    if (*word == 'K')
        return arena_printf(arena, "%#" PRIx64, bits_of_real(LITERAL, format));
    if (*word != '=')
        return register_text(arena, subject, subject->registers[i], format, &subject->shifts[i]);
    subject->shifts[i] = subject->result_shift;
    return NULL;
}

/* A scalar instruction works on the one active lane, and a dual issue has a move beside it. */
static const char *in_context(Arena *arena, const Subject *subject, const char *instruction)
{
    if (strstr(subject->name, "dual"))
        return arena_printf(arena, "v_dual_mov_b32 v11, v13 :: %s", instruction);
    if (!subject->is_scalar)
        return instruction;
    return arena_printf(arena,
                        "v_readfirstlane_b32 s2, v2\nv_readfirstlane_b32 s4, v4\n"
                        "v_readfirstlane_b32 s6, v6\nv_readfirstlane_b32 s8, v8\n%s\n%s",
                        instruction,
                        subject->gives_mask ? "s_cselect_b64 vcc, exec, 0" : "v_mov_b32 v8, s8");
}

/* Fills in the subject's operands, and returns its assembly. */
static const char *describe(Arena *arena, Subject *subject)
{
    Strings operands = {0};
    const char *modifier = subject->clamps ? "clamp" : "";
    char *rest = arena_printf(arena, "%s", subject->lookup.operands);
    for (size_t place = 0; rest; place++) {
        const char *word = strsep(&rest, " ");
        if (strchr(word, ':')) {
            modifier = word;
        } else if (!string_equal(word, "clamp")) {
            const char *text = take_operand(arena, subject, word, place);
            if (text)
                LIST_ADD(arena, &operands, text);
        }
    }
    return in_context(arena, subject,
                      arena_printf(arena, "%s %s %s", subject->name,
                                   strings_join(arena, operands, ", "), modifier));
}

static uint64_t get(const Row *rows, unsigned lane)
{
    return rows[0].lane[lane] | (uint64_t)rows[1].lane[lane] << 32;
}

static uint64_t with_bits(uint64_t whole, unsigned lowest, unsigned width, Integer part)
{
    return (whole & ~(uint64_t)(bits_at(-1, 0, width) << lowest)) |
           (uint64_t)(bits_at(part, 0, width) << lowest);
}

static void draw_registers(Row *rows, const Subject *subject, uint64_t *seed)
{
    for (unsigned lane = 0; lane < WAVE_SIZE_LIMIT; lane++) {
        for (unsigned i = 2; i < DESTINATION + 2; i++)
            rows[i].lane[lane] = (uint32_t)draw_bits(seed);
        for (unsigned i = 0; i < subject->source_count * subject->halves; i++) {
            const Format format = subject->sources[i / subject->halves];
            Row *own = &rows[subject->registers[i / subject->halves]];
            const unsigned lowest =
                i % subject->halves * format.bits + subject->shifts[i / subject->halves];
            const bool repeats = i == 1 && subject->halves == 1 && draw_bits(seed) % 8 == 0;
            const uint64_t bits = with_bits(get(own, lane), lowest, format.bits,
                                            repeats && format.kind == subject->sources[0].kind
                                                ? get(&rows[2], lane) >> subject->shifts[0]
                                                : draw_value(seed, format));
            own[0].lane[lane] = (uint32_t)bits;
            own[1].lane[lane] = (uint32_t)(bits >> 32);
        }
    }
}

/* The result's bits, with the carry above them. */
static Integer evaluate(Subject *subject, const Row *rows, unsigned lane, unsigned half, bool carry)
{
    Integer whole[3] = {0};
    double real[3] = {0};
    for (unsigned i = 0; i < subject->source_count; i++) {
        const Format format = subject->sources[i];
        const uint64_t bits = subject->registers[i] ? get(&rows[subject->registers[i]], lane) >>
                                                          (half * format.bits + subject->shifts[i])
                                                    : bits_of_real(LITERAL, format);
        whole[i] = integer_of(bits, format);
        real[i] = real_of(bits, format);
    }
    const Lane values = {format_in(subject->name, 0),
                         whole[0],
                         whole[1],
                         whole[2],
                         real[0],
                         real[1],
                         real[2],
                         carry,
                         lane};
    if (subject->precision == EXACT_INTEGER)
        return define_integer(&subject->lookup, &values);
    return bits_of_real((subject->precision == EXACT_REAL ? define_real : define_approximation)(
                            &subject->lookup, &values),
                        subject->result);
}

static bool agrees(const Subject *subject, uint64_t found, uint64_t wanted)
{
    const Format format = subject->result;
    if (same_value(found, wanted, format))
        return true;
    /* The host's multiples of pi are not quite zeros of the sine. */
    const bool both_zero = matches(subject->name, "v_@(sin|cos)_*") &&
                           real_of(found, format) == 0 && fabs(real_of(wanted, format)) < 1e-15;
    return subject->precision == APPROXIMATE &&
           (both_zero || same_value(found, wanted + 1, format) ||
            same_value(found, wanted - 1, format));
}

/* Returns the lane's bit of the mask. */
static bool check_lane(Subject *subject, const Row *before, uint64_t found, unsigned lane,
                       bool carry)
{
    const unsigned bits = subject->result.bits;
    const unsigned count = subject->gives_pair ? 2 : subject->halves;
    uint64_t wanted = get(&before[DESTINATION], lane);
    if (bits == 16 && !subject->keeps_half)
        wanted = with_bits(wanted, 16, 16, 0);
    Integer value = 0;
    for (unsigned half = 0; half < count; half++) {
        value = subject->gives_pair && half ? value >> bits
                                            : evaluate(subject, before, lane, half, carry);
        const Integer own = subject->clamps ? saturated(value, subject->result) : value;
        const unsigned lowest = half * bits + subject->result_shift;
        const uint64_t given = found >> lowest;
        wanted = with_bits(wanted, lowest, bits,
                           bits && agrees(subject, given, (uint64_t)own) ? given : own);
    }
    if (found != wanted)
        fail_msg("%s%s of %#" PRIx64 ", %#" PRIx64 " and %#" PRIx64 " gave %#" PRIx64
                 ", not %#" PRIx64,
                 subject->name, subject->clamps ? " clamp" : "", get(&before[2], lane),
                 get(&before[4], lane), get(&before[6], lane), found, wanted);
    return bits_at(value, bits, 1);
}

static void check_round(Rig *rig, Subject *subject, uint64_t *seed, uint64_t active)
{
    Wave *wave = &rig->wave;
    Row before[DESTINATION + 2] = {0};
    const uint64_t carries = draw_bits(seed);
    draw_registers(before, subject, seed);
    memcpy(wave->vector, before, sizeof before);
    wave_set_pair(wave, SGPR_VCC, carries);
    wave_set_pair(wave, SGPR_EXEC, active);
    if (!rig_run(rig))
        fail_msg("%s stopped the wave", subject->name);

    uint64_t mask = 0;
    for (unsigned lane = 0; lane < WAVE_SIZE_LIMIT; lane++) {
        const uint64_t found = get(&wave->vector[DESTINATION], lane);
        if (has_lane(active, lane))
            mask |= (uint64_t)check_lane(subject, before, found, lane, has_lane(carries, lane))
                    << lane;
        else
            assert_int_equal(found, get(&before[DESTINATION], lane));
    }
    const bool writes_exec = string_starts_with(subject->name, "v_cmpx");
    if (subject->gives_mask && wave_mask(wave, SGPR_VCC) !=
                                   (writes_exec && subject->is_rdna ? carries & wave->lanes : mask))
        fail_msg("%s gave the mask %#" PRIx64 ", not %#" PRIx64, subject->name,
                 wave_pair(wave, SGPR_VCC), mask);
    assert_int_equal(wave_exec(wave), writes_exec ? mask : active);
}

/* Its code is the rig's next piece. */
static void check_subject(Rig *rig, Subject *subject, unsigned rounds)
{
    const uint64_t start = rig->pc;
    uint64_t seed = start - address_of(rig->words);
    for (unsigned round = 0; round < rounds; round++) {
        rig->pc = start;
        rig->audits = round == 1;
        const uint64_t active = round % 2 ? draw_bits(&seed) : ALL_LANES;
        check_round(rig, subject, &seed,
                    subject->is_scalar ? 1U << round % 32 : active & rig->wave.lanes);
    }
    rig_confirm(rig);
}

static void check_target(const char *target, unsigned lanes, bool clamps)
{
    AUTO(Arena) arena = {0};
    Rig *rig = rig_start(target, NULL);
    rig_set_lanes(rig, lanes);
    rig->names_halves = rig_is_rdna(rig);
    const Strings names =
        rig_mnemonics(&arena, rig, lanes == 32 ? "@(v_*|s_*_f@(16|32)*)" : "v_!(dual_*)");
    LIST(Subject) subjects = {0};
    Text assembly = text_new(&arena);
    for (size_t i = 0; i < names.count; i++) {
        Subject subject = look_up(&arena, rig, names.items[i]);
        subject.clamps = clamps;
        if (subject.lookup.operands && (!clamps || strstr(subject.lookup.operands, "clamp"))) {
            text_printf(&assembly, "%s\ns_endpgm\n", describe(&arena, &subject));
            LIST_ADD(&arena, &subjects, subject);
        }
    }
    assert_true(subjects.count > 20);
    rig_load(rig, assembly.data);
    for (size_t i = 0; i < subjects.count; i++)
        check_subject(rig, &subjects.items[i], subjects.items[i].is_scalar ? 16 * ROUNDS : ROUNDS);
}

static void each_instruction_gives_the_result_of_its_definition(void **state)
{
    for (size_t i = 0; rig_any_target(i); i++)
        check_target(rig_any_target(i), 64, false);
    for (size_t i = 0; rig_rdna_target(i); i++)
        check_target(rig_rdna_target(i), 32, false);
}

static void integers_saturate_under_clamp(void **state)
{
    for (size_t i = 0; rig_any_target(i); i++)
        check_target(rig_any_target(i), 64, true);
}

#define HALF_QUOTIENT(half)                                                                        \
    "v_cvt_f32_f16 v10, v2" half "\nv_cvt_f32_f16 v11, v4" half "\nv_rcp_f32 v11, v11\n"           \
    "v_mul_f32 v10, v10, v11\nv_cvt_f16_f32 v10" half ", v10\n"

/* The steps have no meaning but the quotient that they give together. */
static void the_steps_of_a_division_give_the_hosts_quotient(void **state)
{
    static const struct {
        const char *name;
        const char *steps;
        const char *targets;
    } divisions[] = {
        {"quotient_f16", HALF_QUOTIENT("") "v_div_fixup_legacy_f16 v8, v10, v4, v2", "gfx9*"},
        {"quotient_f16", HALF_QUOTIENT("") "v_mov_b32 v8, 0\nv_div_fixup_f16 v8, v10, v4, v2",
         "gfx9*"},
        {"quotient_f16", HALF_QUOTIENT(".l") "v_div_fixup_f16 v8.l, v10.l, v4.l, v2.l", "gfx1*"},
        {"quotient_f32",
         "v_div_scale_f32 v10, vcc, v4, v4, v2\n"
         "v_div_scale_f32 v12, vcc, v2, v4, v2\n"
         "v_rcp_f32 v11, v10\n"
         "v_fma_f32 v13, -v10, v11, 1.0\nv_fmac_f32 v11, v13, v11\n"
         "v_mul_f32 v13, v12, v11\n"
         "v_fma_f32 v14, -v10, v13, v12\nv_fmac_f32 v13, v14, v11\n"
         "v_fma_f32 v14, -v10, v13, v12\nv_div_fmas_f32 v14, v14, v11, v13\n"
         "v_div_fixup_f32 v8, v14, v4, v2",
         "*"},
        {"quotient_f64",
         "v_div_scale_f64 v[10:11], vcc, v[4:5], v[4:5], v[2:3]\n"
         "v_div_scale_f64 v[14:15], vcc, v[2:3], v[4:5], v[2:3]\n"
         "v_rcp_f64 v[12:13], v[10:11]\n"
         ".rept 2\nv_fma_f64 v[16:17], -v[10:11], v[12:13], 1.0\n"
         "v_fma_f64 v[12:13], v[16:17], v[12:13], v[12:13]\n.endr\n"
         "v_mul_f64 v[16:17], v[14:15], v[12:13]\n"
         "v_fma_f64 v[18:19], -v[10:11], v[16:17], v[14:15]\n"
         "v_div_fmas_f64 v[18:19], v[18:19], v[12:13], v[16:17]\n"
         "v_div_fixup_f64 v[8:9], v[18:19], v[4:5], v[2:3]",
         "*"},
    };
    AUTO(Arena) arena = {0};
    for (size_t target = 0; rig_any_target(target); target++) {
        for (size_t i = 0; i < COUNT_OF(divisions); i++) {
            if (!matches(rig_any_target(target), divisions[i].targets))
                continue;
            Rig *rig = rig_start(rig_any_target(target), NULL);
            rig->names_halves = rig_is_rdna(rig);
            Subject subject = look_up(&arena, rig, divisions[i].name);
            subject.names_halves = false;
            describe(&arena, &subject);
            rig_load(rig, divisions[i].steps);
            check_subject(rig, &subject, 10 * ROUNDS);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_instruction_gives_the_result_of_its_definition),
        cmocka_unit_test(integers_saturate_under_clamp),
        cmocka_unit_test(the_steps_of_a_division_give_the_hosts_quotient),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
