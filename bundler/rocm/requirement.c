#include "rocm/requirement.h"

#include "base/quote.h"
#include "base/text.h"
#include "codeobj/target.h"
#include "rocm/install_gaps.h"
#include "rocm/jobs.h"
#include "rocm/state.h"

#include <inttypes.h>
#include <string.h>

static const char *compiler_text(Arena *arena, Toolchain toolchain)
{
    const Tools *const tools = &toolchain->tools;
    return arena_printf(arena, "clang %s (%s, run by %s)", toolchain->identity.clang_version,
                        tools_path(arena, tools, toolchain->identity.clang),
                        tools->options.install->hipcc);
}

bool toolchain_require_clang(Toolchain toolchain, uint64_t major, Error *error)
{
    AUTO(Arena) arena = {0};
    const ToolchainIdentity *identity = NULL;
    if (!toolchain_identify(toolchain, &identity, error))
        return false;
    if (identity->clang_major != major)
        return FAIL(error, STATUS_UNABLE,
                    "the manifest asks for clang %" PRIu64 ", and this is %s. Name an install with "
                    "that clang with --rocm",
                    major, compiler_text(&arena, toolchain));
    return true;
}

/* Each complaint, without the place in our one-line file. */
static Strings complaints_in(Arena *arena, const Outcome *outcome)
{
    static const char mark[] = "error: ";
    const char *const said = (const char *)outcome->err.data;
    Strings complaints = {0};
    for (const char *at = strstr(said, mark); at; at = strstr(at, mark)) {
        at += strlen(mark);
        LIST_ADD(arena, &complaints, arena_copy(arena, at, strcspn(at, "\n")));
    }
    return complaints;
}

static const char *meaning_of(const char *complaint)
{
    static const struct {
        const char *words;
        const char *meaning;
    } meanings[] = {
        {"instruction not supported on this GPU",
         "The instruction is not on this GPU: build for a target that has it"},
        {"operand", "The GPU has the instruction, but for this assembler its operands are not "
                    "valid. Releases of clang differ in that: name the install that the code was "
                    "written for with --rocm, or correct the operands and flags"},
        {"invalid instruction", "This assembler knows no such instruction: check its spelling, or "
                                "name a newer install with --rocm"},
        {"target ID", "This clang does not know the target: name a newer install with --rocm"},
    };
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (strstr(complaint, meanings[i].words))
            return meanings[i].meaning;
    return "Correct the instruction or its flags, or name another install with --rocm";
}

bool toolchain_require_instruction(Toolchain toolchain, const char *target, const char *instruction,
                                   Strings flags, Error *error)
{
    AUTO(Arena) arena = {0};
    const Tools *const tools = &toolchain->tools;
    const ToolchainIdentity *identity = NULL;
    if (!toolchain_identify(toolchain, &identity, error))
        return false;

    Question question = {.input = arena_printf(&arena, "%s\n", instruction)};
    STRINGS_ADD(&arena, &question.arguments, tools_path_inside(&arena, tools, identity->clang),
                "--target=amdgcn-amd-amdhsa", arena_printf(&arena, "-mcpu=%s", target));
    strings_add_all(&arena, &question.arguments, flags);
    STRINGS_ADD(&arena, &question.arguments, "-c", "-o", "/dev/null", "-x", "assembler");

    /* The identity's digest vouches for the assembler, so the answer needs no witness. */
    const char *const key =
        arena_printf(&arena, "assembles\n%s\n%s\n%s", digest_text(identity->digest).hex,
                     quote_command(&arena, question.arguments), instruction);
    if (memo_recall(&arena, tools->options.memo, key))
        return true;
    Outcome outcome;
    if (!tools_ask(&arena, tools, question, &outcome, error))
        return false;
    if (outcome.exit_code == 0) {
        memo_keep(tools->options.memo, key, "yes", (Strings){0}, moment_now());
        return true;
    }

    const Strings complaints = complaints_in(&arena, &outcome);
    const char *const words = complaints.count > 0
                                  ? complaints.items[0]
                                  : string_trim(&arena, (const char *)outcome.err.data);
    return FAIL(error, STATUS_UNABLE, "%s does not assemble `%s` for %s%s%s. It says: \"%s\". %s",
                compiler_text(&arena, toolchain), instruction, target,
                flags.count > 0 ? " with " : "", quote_command(&arena, flags), words,
                meaning_of(words));
}

/* The driver gives up at the first target that it does not know, so those go first. */
static bool known_to_clang(Arena *arena, Toolchain toolchain, Strings *known, Error *error)
{
    const Tools *const tools = &toolchain->tools;
    Question question = {0};
    STRINGS_ADD(arena, &question.arguments,
                tools_path_inside(arena, tools, toolchain->identity.clang),
                "--target=amdgcn-amd-amdhsa", "-nogpulib", "--print-supported-cpus");
    Outcome outcome;
    if (!tools_ask(arena, tools, question, &outcome, error))
        return false;

    const Strings listed = strings_split(arena, (const char *)outcome.err.data, " \t\n");
    const Strings all = processor_names(arena);
    for (size_t i = 0; i < all.count; i++)
        if (strings_contain(listed, all.items[i]) &&
            !processor_is_generic(processor_named(all.items[i])))
            LIST_ADD(arena, known, all.items[i]);
    return true;
}

bool toolchain_processors(Arena *arena, Toolchain toolchain, Strings *processors, Error *error)
{
    const ToolchainIdentity *identity = NULL;
    Strings known = {0};
    if (!toolchain_identify(toolchain, &identity, error) ||
        !known_to_clang(arena, toolchain, &known, error))
        return false;
    *processors = (Strings){0};
    if (known.count == 0)
        return true;

    Question question = {0};
    STRINGS_ADD(arena, &question.arguments, toolchain->tools.hipcc, "-###", "--genco",
                "-ferror-limit=0");
    for (size_t i = 0; i < known.count; i++)
        LIST_ADD(arena, &question.arguments,
                 arena_printf(arena, "--offload-arch=%s", known.items[i]));
    STRINGS_ADD(arena, &question.arguments, "-x", "hip", "/dev/null", "-o", "probe");
    Outcome outcome;
    if (!tools_ask(arena, &toolchain->tools, question, &outcome, error))
        return false;

    const char *const said = (const char *)outcome.err.data;
    const Jobs jobs = jobs_parse(arena, said);
    Strings served = {0};
    for (size_t i = 0; i < jobs.count; i++)
        if (strings_contain(jobs.items[i], "-mlink-builtin-bitcode"))
            strings_add_all(arena, &served, job_values(arena, jobs.items[i], "-target-cpu"));
    for (size_t i = 0; i < known.count; i++)
        if (strings_contain(served, known.items[i]) &&
            !strstr(said, arena_printf(arena, "device library for %s;", known.items[i])))
            LIST_ADD(arena, processors, known.items[i]);
    return true;
}

bool toolchain_require_program(Toolchain toolchain, const char *target, Error *error)
{
    AUTO(Arena) arena = {0};
    const ToolchainIdentity *identity = NULL;
    Question question = {.input = "#include <hip/hip_runtime.h>\n"
                                  "__global__ void kernel() {}\n"
                                  "int main() { kernel<<<1, 1>>>(); }\n"};
    STRINGS_ADD(&arena, &question.arguments, toolchain->tools.hipcc,
                arena_printf(&arena, "--offload-arch=%s", target), "-o", "trial", "-x", "hip");
    Outcome outcome;
    if (!toolchain_identify(toolchain, &identity, error) ||
        !tools_ask(&arena, &toolchain->tools, question, &outcome, error))
        return false;
    if (outcome.exit_code == 0)
        return true;
    return install_gaps_check(toolchain->tools.options.install->hipcc,
                              toolchain->probe.clang_version, &outcome, error) &&
           FAIL(error, STATUS_UNABLE,
                "%s cannot build a small program for %s. Mend that install, or name another with "
                "--rocm. It says:\n%s",
                compiler_text(&arena, toolchain), target,
                string_trim(&arena, (const char *)outcome.err.data));
}
