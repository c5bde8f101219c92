/* Every scalar ALU instruction, with seeded operands, beside its definition in AMD's instruction
 * set guides. A definition is found by the mnemonic, and works on whole numbers of any size. */
#include "support/unit.h"

#include "base/text.h"
#include "support/rig.h"
#include "support/values.h"

#include <inttypes.h>

enum { ROUNDS = 300, DESTINATION = 8, CONSTANT = 0x8003 };

typedef struct {
    Format type; /* the last in the mnemonic */
    Integer a, b;
    Integer old;  /* in the destination */
    Integer exec; /* this and `scc` are changed to what the instruction leaves */
    bool scc;
    bool is_rdna;
} State;

static Integer with_scc(State *state, Integer value, bool scc)
{
    state->scc = scc;
    return value;
}

/* SCC says that the type cannot hold it. */
static Integer overflowing(State *state, Integer value)
{
    return with_scc(state, value, integer_of(value, state->type) != value);
}

static Integer nonzero(State *state, Integer value)
{
    return with_scc(state, value, integer_of(value, state->type) != 0);
}

static Integer field_of(const State *state)
{
    const unsigned size = state->type.bits;
    const unsigned width = (unsigned)bits_at(state->b, 16, 7);
    const Format field = {state->type.kind, width < size ? width : size};
    return width ? integer_of(state->a >> state->b % size, field) : 0;
}

static Integer by_quads(const State *state, bool whole)
{
    Integer result = 0;
    for (unsigned bit = 0; bit < state->type.bits; bit++)
        result |= (Integer)(bits_at(state->a, bit / 4 * 4, 4) != 0) << (whole ? bit : bit / 4);
    return result;
}

static Integer replicated(Integer value)
{
    Integer result = 0;
    for (unsigned bit = 0; bit < 64; bit++)
        result |= bits_at(value, bit / 2, 1) << bit;
    return result;
}

static Integer logic(const char *name, Integer a, Integer b)
{
    a = matches(name, "*@(n1|not0)_*") ? ~a : a;
    b = matches(name, "*@(n2|not1)_*") ? ~b : b;
    const Integer value = strstr(name, "and") ? a & b : name[2] == 'x' ? a ^ b : a | b;
    return matches(name, "s_@(nand|nor|xnor)_*") ? ~value : value;
}

static Integer into_exec(State *state, const char *name)
{
    const Integer before = integer_of(state->exec, state->type);
    const Integer after = integer_of(nonzero(state, logic(name, state->a, before)), state->type);
    state->exec += after - before;
    return strstr(name, "saveexec") ? before : after;
}

static bool relation(const char *name, Integer a, Integer b)
{
    return matches(name, a < b ? "*_@(lt|le|lg)_*" : a > b ? "*_@(gt|ge|lg)_*" : "*_@(eq|le|ge)_*");
}

static Integer magnitude(Integer value)
{
    return value < 0 ? -value : value;
}

/* The operands are the destination, or `-` for none, and then the sources. T is the mnemonic's last
 * type, and K a constant of 16 bits with that type's sign. */
static Integer evaluate(Lookup *lookup, State *s)
{
    const Integer a = s->a;
    const Integer b = s->b;
    const unsigned n = s->type.bits;
    const char *name = lookup->name;
    DEFINE("s_add?(_co)_[ui]32", "T T T", overflowing(s, a + b));
    DEFINE("s_sub?(_co)_[ui]32", "T T T", overflowing(s, a - b));
    DEFINE("s_@(addc|add_co_ci)_u32", "T T T", overflowing(s, a + b + s->scc));
    DEFINE("s_@(subb|sub_co_ci)_u32", "T T T", overflowing(s, a - b - s->scc));
    DEFINE("s_lshl?_add_u32", "T T T", overflowing(s, (a << (name[6] - '0')) + b));
    DEFINE("s_addk?(_co)_i32", "T K", overflowing(s, s->old + a));
    DEFINE("s_mulk_i32", "T K", s->old * a);
    DEFINE("s_mul_i32", "T T T", a * b);
    DEFINE("s_add_nc_u64", "T T T", a + b);
    DEFINE("s_sub_nc_u64", "T T T", a - b);
    DEFINE("s_mul_u64", "T T T", (uint64_t)a * (uint64_t)b);
    DEFINE("s_mul_hi_*", "T T T", a * b >> 32);
    DEFINE("s_min_*", "T T T", with_scc(s, a < b ? a : b, a < b));
    DEFINE("s_max_*", "T T T", with_scc(s, a > b ? a : b, a > b || (a == b && s->is_rdna)));
    DEFINE("s_abs_i32", "T T", nonzero(s, magnitude(a)));
    DEFINE("s_absdiff_i32", "T T T", nonzero(s, magnitude(integer_of(a - b, s->type))));

    DEFINE("s_mov_*", "T T", a);
    DEFINE("s_movk_i32", "T K", a);
    DEFINE("s_cmov_*", "T T", s->scc ? a : s->old);
    DEFINE("s_cmovk_i32", "T K", s->scc ? a : s->old);
    DEFINE("s_cselect_*", "T T T", s->scc ? a : b);
    DEFINE("s_sext_*", "i32 T", a);
    DEFINE("s_pack_*", "b32 b32 b32",
           bits_at(a, name[7] == 'h' ? 16 : 0, 16) | bits_at(b, name[8] == 'h' ? 16 : 0, 16) << 16);

    DEFINE("s_not_*", "T T", nonzero(s, ~a));
    DEFINE("s_*exec_b??", "T T", into_exec(s, name));
    DEFINE("s_?(n|x|xn)@(and|or)?(n2|_not1)_b??", "T T T", nonzero(s, logic(name, a, b)));
    DEFINE("s_lshl_*", "T T u32", nonzero(s, a << b % n));
    DEFINE("s_[la]shr_*", "T T u32", nonzero(s, a >> b % n));
    DEFINE("s_bfe_*", "T T u32", nonzero(s, field_of(s)));
    DEFINE("s_bfm_*", "T u32 u32", bits_at(-1, 0, (unsigned)(a % n)) << b % n);
    DEFINE("s_bitset0_*", "T u32", s->old & ~((Integer)1 << a % n));
    DEFINE("s_bitset1_*", "T u32", s->old | (Integer)1 << a % n);
    DEFINE("s_brev_*", "T T", reversed_bits(a, n));
    DEFINE("s_bitreplicate_*", "b64 T", replicated(a));
    DEFINE("s_bcnt0_*", "i32 T", nonzero(s, count_bits(~a, n)));
    DEFINE("s_bcnt1_*", "i32 T", nonzero(s, count_bits(a, n)));
    DEFINE("s_ff[01]_*", "i32 T", search_up(a, n, name[4] == '1'));
    DEFINE("s_ctz_*", "i32 T", search_up(a, n, true));
    DEFINE("s_@(flbit|clz|cls)_*", "i32 T", search_down(a, n, a >= 0));
    DEFINE("s_wqm_*", "T T", nonzero(s, by_quads(s, true)));
    DEFINE("s_quadmask_*", "T T", nonzero(s, by_quads(s, false)));

    DEFINE("s_cmp_*", "- T T", with_scc(s, 0, relation(name, a, b)));
    DEFINE("s_cmpk_*", "- T K", with_scc(s, 0, relation(name, a, b)));
    DEFINE("s_bitcmp*", "- T u32", with_scc(s, 0, (a >> b % n & 1) == name[8] - '0'));
    return 0;
}

/* The destination is s8 and the sources s2 and s4. An operand that is absent has no kind. */
typedef struct {
    Lookup lookup;
    Format formats[3];
    bool is_constant[3];
} Subject;

static void describe(Subject *subject, Text *assembly)
{
    const Format type = format_in(subject->lookup.name, 0);
    const char *separator = " ";
    text_add(assembly, subject->lookup.name);
    const char *word = subject->lookup.operands;
    for (unsigned i = 0; *word; i++, word += strcspn(word, " "), word += *word == ' ') {
        if (*word == '-')
            continue;
        const unsigned first = i ? 2 * i : DESTINATION;
        subject->is_constant[i] = *word == 'K';
        subject->formats[i] = *word == 'K'   ? (Format){type.kind, 16}
                              : *word == 'T' ? type
                                             : format_of(word);
        if (*word == 'K')
            text_printf(assembly, "%s%#x", separator, CONSTANT);
        else
            text_printf(assembly, "%ss[%u:%u]", separator, first,
                        first + (subject->formats[i].bits > 32));
        separator = ", ";
    }
    text_add(assembly, "\ns_endpgm\n");
}

static Integer draw_operand(Wave *wave, const Subject *subject, unsigned i, uint64_t *seed)
{
    const Format format = subject->formats[i].kind ? subject->formats[i] : format_of("b64");
    uint64_t bits = subject->is_constant[i] ? CONSTANT : draw_value(seed, format);
    if (i > 0 && draw_bits(seed) % 8 == 0 && !subject->is_constant[i])
        bits =
            i == 2 ? wave_pair(wave, 2) : (uint64_t)integer_of(CONSTANT, (Format){format.kind, 16});
    wave_set_pair(wave, i ? 2 * i : DESTINATION, bits);
    return integer_of(bits, format);
}

static void check_round(Rig *rig, Subject *subject, uint64_t *seed)
{
    Wave *wave = &rig->wave;
    State state = {format_in(subject->lookup.name, 0), .is_rdna = rig_is_rdna(rig)};
    state.old = draw_operand(wave, subject, 0, seed);
    state.a = draw_operand(wave, subject, 1, seed);
    state.b = draw_operand(wave, subject, 2, seed);
    state.scc = wave->scc = draw_bits(seed) % 2;
    wave_set_pair(wave, SGPR_EXEC, draw_value(seed, format_of("b64")));
    state.exec = wave_exec(wave);

    const uint64_t written = (uint64_t)bits_at(-1, 0, subject->formats[0].bits);
    const uint64_t wanted = ((uint64_t)evaluate(&subject->lookup, &state) & written) |
                            (wave_pair(wave, DESTINATION) & ~written);
    assert_true(rig_run(rig));
    if (wave_pair(wave, DESTINATION) != wanted || wave->scc != state.scc ||
        wave_exec(wave) != (uint64_t)state.exec)
        fail_msg("%s of %#" PRIx64 " and %#" PRIx64 " gave %#" PRIx64 " and SCC %d, not %#" PRIx64
                 " and %d",
                 subject->lookup.name, (uint64_t)state.a, (uint64_t)state.b,
                 wave_pair(wave, DESTINATION), wave->scc, wanted, state.scc);
}

static void check_target(const char *target)
{
    AUTO(Arena) arena = {0};
    Rig *rig = rig_start(target, NULL);
    const Strings names = rig_mnemonics(&arena, rig, "s_!(*_f16*|*_f32*)");
    LIST(Subject) subjects = {0};
    Text assembly = text_new(&arena);
    for (size_t i = 0; i < names.count; i++) {
        Subject subject = {{names.items[i]}};
        evaluate(&subject.lookup, &(State){format_of("b32")});
        if (subject.lookup.operands) {
            describe(&subject, &assembly);
            LIST_ADD(&arena, &subjects, subject);
        }
    }
    assert_true(subjects.count > 100);
    rig_load(rig, assembly.data);

    for (size_t i = 0; i < subjects.count; i++) {
        const uint64_t start = rig->pc;
        uint64_t seed = i;
        for (unsigned round = 0; round < ROUNDS; round++) {
            rig->pc = start;
            rig->audits = round < 8;
            check_round(rig, &subjects.items[i], &seed);
        }
        rig_confirm(rig);
    }
}

static void each_instruction_gives_the_result_and_the_scc_of_its_definition(void **state)
{
    for (size_t i = 0; rig_any_target(i); i++)
        check_target(rig_any_target(i));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_instruction_gives_the_result_and_the_scc_of_its_definition),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
