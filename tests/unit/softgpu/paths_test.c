/* Every vector opcode, with seeded operands and modes, gives the same bits on each host path. */
#include "support/unit.h"

#include "softgpu/isa/decoder.h"
#include "support/rig.h"
#include "support/values.h"

enum { ROUNDS = 6, SOURCE_ROWS = 16, RESULT = 32, RESULT_ROWS = 32 };

/* The opcodes of VOP3 and VOP3P, then those of the loads from LDS and from memory. */
enum { ALU_OPCODES = 1024, LDS_OPCODES = 256, OPCODES = ALU_OPCODES + LDS_OPCODES + 128 };

static uint32_t draw(uint64_t *seed)
{
    return (uint32_t)draw_bits(seed);
}

/* Often an edge of f32, of the high word of f64, or of a pair of f16. */
static uint32_t draw_operand(uint64_t *seed)
{
    static const uint32_t edges[] = {0,          1,          0x007fffff, 0x00800000, 0x3f800000,
                                     0x3f000000, 0x4f000000, 0x7f7fffff, 0x7f800000, 0x7f800001,
                                     0x7fc00000, 0x7ff00000, 0x3ff00000, 0x7c007bff, 0x7d000400};
    const uint32_t bits = draw(seed);
    return bits % 2 ? draw(seed) : edges[bits / 2 % COUNT_OF(edges)] ^ (draw(seed) & 0x80000000);
}

static void draw_instruction(uint64_t *seed, unsigned opcode, unsigned round, uint32_t words[2])
{
    if (opcode < ALU_OPCODES) {
        words[0] = 0xd0000000 | opcode << 16 | RESULT | (round % 3 == 2 ? draw(seed) & 0xff00 : 0);
        words[1] = 256 | 260 << 9 | (round % 2 ? 264 : 4) << 18;
        words[1] |= round % 3 == 2 ? draw(seed) & 0xe0000000 : 0;
    } else {
        const unsigned rest = opcode - ALU_OPCODES;
        words[0] =
            rest < LDS_OPCODES ? 0xd8000000 | rest << 17 : 0xdc008000 | (rest - LDS_OPCODES) << 18;
        words[1] = (uint32_t)RESULT << 24 | 4 << 8 | SOURCE_ROWS;
    }
}

/* A digest of all that the instruction could have changed. */
static uint64_t try_once(Rig *rig, unsigned opcode, unsigned round)
{
    uint64_t seed = opcode * ROUNDS + round;
    Wave *wave = &rig->wave;
    for (unsigned i = 0; i < SOURCE_ROWS * WAVE_SIZE_LIMIT; i++)
        wave->vector[i / WAVE_SIZE_LIMIT].lane[i % WAVE_SIZE_LIMIT] = draw_operand(&seed);
    for (unsigned lane = 0; lane < WAVE_SIZE_LIMIT; lane++)
        wave->vector[SOURCE_ROWS].lane[lane] = round % 2 ? 4 * lane : 8 * (draw(&seed) % 100);
    for (size_t i = 0; opcode >= ALU_OPCODES && i < RIG_DATA_SIZE; i++)
        rig->data[i] = rig->lds[i] = (uint8_t)draw(&seed);
    memset(&wave->vector[RESULT], 0x55, RESULT_ROWS * sizeof(Row));
    memset(&wave->scalar[2], 0x35, (SGPR_M0 - 2) * sizeof *wave->scalar);
    wave_set_pair(wave, 0, address_of(rig->data));
    wave_set_pair(wave, SGPR_EXEC, round < 2 ? ALL_LANES : seed);
    wave_set_mode(wave, round < 4 ? RIG_MODE : draw(&seed) % 1024);

    uint32_t words[2];
    Op ops[INSTRUCTION_OPS_LIMIT];
    draw_instruction(&seed, opcode, round, words);
    decode(&rig->set, (Bytes){(const uint8_t *)words, sizeof words}, 0, rig->allotment, ops);
    Op *op = ops;
    /* The faster paths also go through the code's cache, and so take an op's shortest way. */
    if (rig->set.path != HOST_PORTABLE && ops->kind == OP_VECTOR) {
        memcpy(rig->words, words, sizeof words);
        memset(&rig->words[2], 0xff, 4);
        Code_cleanup(&rig->code);
        op = code_at(&rig->code, address_of(rig->words), rig->allotment);
    }
    uint64_t digest = op->execute(wave, op) != NULL;
    for (unsigned i = 0; i < RESULT_ROWS * WAVE_SIZE_LIMIT; i++)
        digest = digest * 1099511628211 + wave->vector[RESULT + i / 64].lane[i % 64];
    for (unsigned i = 2; i < SGPR_COUNT; i++)
        digest = digest * 1099511628211 + wave->scalar[i];
    for (size_t i = 0; opcode >= ALU_OPCODES && i < RIG_DATA_SIZE; i++)
        digest = (digest * 1099511628211 + rig->data[i]) * 257 + rig->lds[i];
    return digest;
}

static void assert_agrees_with_the_portable_path(const char *path)
{
    if (!host_path_find(path, &(HostPath){0}))
        skip();
    static uint64_t digests[OPCODES][ROUNDS];
    for (size_t target = 0; rig_target(target); target++) {
        Rig *rig = rig_start(rig_target(target), "portable");
        for (unsigned i = 0; i < OPCODES * ROUNDS; i++)
            digests[i / ROUNDS][i % ROUNDS] = try_once(rig, i / ROUNDS, i % ROUNDS);

        int differences = 0;
        rig = rig_start(rig_target(target), path);
        for (unsigned i = 0; i < OPCODES * ROUNDS; i++) {
            if (try_once(rig, i / ROUNDS, i % ROUNDS) != digests[i / ROUNDS][i % ROUNDS]) {
                print_error("opcode %u differs in round %u\n", i / ROUNDS, i % ROUNDS);
                differences++;
            }
        }
        assert_int_equal(differences, 0);
    }
}

static void avx2_gives_the_same_bits_as_plain_c(void **state)
{
    assert_agrees_with_the_portable_path("avx2");
}

static void avx512_gives_the_same_bits_as_plain_c(void **state)
{
    assert_agrees_with_the_portable_path("avx512");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(avx2_gives_the_same_bits_as_plain_c),
        cmocka_unit_test(avx512_gives_the_same_bits_as_plain_c),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
