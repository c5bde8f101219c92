#include "support/unit.h"

#include "base/process.h"
#include "codeobj/elf_file.h"
#include "support/rig.h"

Rig *rig_start(Architecture architecture, const char *path)
{
    static Rig rig;
    Code_cleanup(&rig.code);
    Memory_cleanup(&rig.memory);
    memset(&rig, 0, sizeof rig);

    instruction_set_fill(&rig.set, architecture, host_path_find(path));
    assert_true(memory_add(&rig.memory, (Allocation){address_of(rig.data), RIG_DATA_SIZE}));
    assert_true(memory_add(
        &rig.memory, (Allocation){address_of(rig.words), sizeof rig.words, ALLOCATION_CODE, true}));
    rig.code = (Code){&rig.set, &rig.memory};
    rig.launch.memory = &rig.memory;
    rig.launch.processor = architecture;
    rig.workgroup = (Workgroup){&rig.launch,       &rig.code, &rig.stop,   {0},
                                {WAVE_SIZE, 1, 1}, rig.lds,   RIG_LDS_SIZE};

    Wave *wave = &rig.wave;
    wave->workgroup = &rig.workgroup;
    wave->scratch = rig.scratch;
    wave->scratch_size = RIG_SCRATCH_SIZE;
    wave_set_mode(wave, RIG_MODE);
    wave_set_pair(wave, SGPR_EXEC, ALL_LANES);
    wave_set_pair(wave, 0, address_of(rig.data));
    for (unsigned lane = 0; lane < WAVE_SIZE; lane++)
        wave->vector[0].lane[lane] = lane;
    rig.pc = address_of(rig.words);
    return &rig;
}

void rig_load(Rig *rig, const char *assembly)
{
    AUTO(Arena) arena = {0};
    const char *text = arena_printf(&arena, "%s\ns_endpgm\n", assembly);
    const char *arguments[] = {"llvm-mc-22", "-triple=amdgcn-amd-amdhsa", "-filetype=obj", "-mcpu",
                               architecture_name(rig->set.processor)};
    const Process process = {{arguments, COUNT_OF(arguments)},
                             .input = {(const uint8_t *)text, strlen(text)}};
    Outcome outcome = {0};
    assert_ok(process_run(&arena, &process, &outcome, &error));
    if (outcome.exit_code != 0)
        fail_msg("%s", (const char *)outcome.err.data);

    AUTO(ElfFile) file = {0};
    assert_ok(elf_file_open(&file, outcome.out, &error));
    const Bytes code = elf_file_section_named(&file, ".text")->bytes;
    assert_true(code.size <= sizeof rig->words);
    memcpy(rig->words, code.data, code.size);
    Code_cleanup(&rig->code);
    rig->pc = address_of(rig->words);
}

bool rig_run(Rig *rig)
{
    Wave *wave = &rig->wave;
    wave->next = code_at(&rig->code, rig->pc);
    do {
        wave->state = WAVE_READY;
        for (Op *op = wave->next; op;)
            op = op->execute(wave, op);
    } while (wave->state < WAVE_ENDED);

    if (wave->state == WAVE_ENDED)
        rig->pc = wave->next->pc;
    return wave->state == WAVE_ENDED;
}
