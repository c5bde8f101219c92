/* In each faulty text a ^ stands before the place that the message must point at. */
#include "base/text.h"
#include "manifest/manifest.h"
#include "support/unit.h"

#define TOP "schema: 1\nname: n\ntarget: gfx90a\n"
#define ANY_FIXTURE "fixtures: {f: {path: f, file: {source: s}}}\n"
#define FIXTURES(text) TOP "fixtures:\n  " text "\n"
#define PROGRAM(keys) FIXTURES("p: {path: p, program: {source: p.hip, " keys "}}")
#define AT_PATH(path) FIXTURES("p: {path: " path ", program: {source: p.hip}}")
#define CHECK(text)                                                                                \
    FIXTURES("p: {path: p, program: {source: p.hip}}\n  k: {path: k, kernel: {source: k.hip}}")    \
    "checks:\n  c: {" text "}\n"
#define RUN "run: {program: p}, "
#define LAUNCH "launch: {object: k, kernel: k, grid: [1], block: [1], "
#define ARGUMENT(text) CHECK(LAUNCH "args: [" text "]}")

typedef struct {
    const char *text;
    const char *words;
} Fault;

static void assert_refused(Fault fault)
{
    AUTO(Arena) arena = {0};
    const char *const mark = strchr(fault.text, '^');
    unsigned line = 1;
    unsigned column = 1;
    for (const char *at = fault.text; at < mark; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + 1;
    }
    const char *const text =
        arena_printf(&arena, "%.*s%s", (int)(mark - fault.text), fault.text, mark + 1);

    Error error = {0};
    const Manifest *manifest = NULL;
    if (manifest_parse(&arena, bytes_of_string(text), "m.yaml", &(ManifestOptions){0}, &manifest,
                       &error))
        fail_msg("accepted:\n%s", text);
    assert_contains(error.message, fault.words);
    assert_contains(error.message, arena_printf(&arena, "m.yaml:%u:%u: ", line, column));
    assert_int_equal(error.status, STATUS_INVALID);
}

static void assert_each_refused(const Fault *faults, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_refused(faults[i]);
}

static void faulty_yaml_is_located(void **state)
{
    static const Fault faults[] = {
        {"^# nothing\n", "is empty"},
        {"^```yaml\n" TOP, "Markdown's fences"},
        {"^[a]", "a manifest must be a mapping"},
        {TOP "fixtures:\n^\tf: 1\n", "no tab here"},
        {TOP "about: a\n^\tb: 1\n", "no tab here"},
        {"schema:\u00a01\nname^: n\n", "no-break space at line 1, column 8"},
        {TOP "fixtures:\n^\u00a0\u00a0f: 1\n", "indented with no-break spaces"},
        {TOP "^name: again\n", "duplicate key \"name\"; the first is on line 2"},
        {TOP "about: a^: b\n", "in quotes"},
        {TOP "about: ^\"a\\0b\"\n", "NUL"},
        {TOP "about: caf^\xff\n", "UTF-8"},
        {TOP "about: ^\x1b[2J\n", "control characters"},
        {TOP "about: ^*nowhere\n", "&nowhere"},
        {TOP "x-loop: &loop [^*loop]\n", "&loop"},
        {TOP "about: ^!include other.yaml\n", "unknown tag"},
        {TOP "<<: ^text\n", "merges a mapping"},
        {TOP "^[a]: b\n", "a key must be text"},
        {TOP ANY_FIXTURE "^---\nname: second\n", "another document"},
    };
    assert_each_refused(faults, COUNT_OF(faults));
}

static void faults_at_the_top_are_located(void **state)
{
    static const Fault faults[] = {
        {"^schema: 1\nname: n\n" ANY_FIXTURE, "needs the key \"target\""},
        {"schema: 1\nname: n\ntarget: ^gfx9Oa\n" ANY_FIXTURE, "gfx90a"},
        {"schema: 1\nname: n\ntarget: ^[]\n" ANY_FIXTURE, "1 to 64 of them"},
        {"schema: 1\nname: n\ntarget: [gfx90a, ^GFX90A]\n" ANY_FIXTURE, "duplicate target"},
        {"schema: 1\nname: n\ntarget: ^gfx942, gfx950\n" ANY_FIXTURE, "or a list such as"},
        {"novelty: 1\nschema: ^2\n", "upgrade fixture"},
        {TOP "^fixture: {}\n", "did you mean \"fixtures\"?"},
        {TOP "^fixtures:\n", "at least one fixture"},
        {TOP "fixtures: ^[a]\n", "must be a mapping"},
        {TOP ANY_FIXTURE "root: ^/srv\n", "that the manifest lies inside"},
        {TOP ANY_FIXTURE "root: ^kernels\n", "that the manifest lies inside"},
        {TOP ANY_FIXTURE "root: ^..\n", "leads outside"},
        {TOP ANY_FIXTURE "mount: ^build\n", "an absolute path"},
        {TOP ANY_FIXTURE "mount: ^/\n", "overlaps the system folder"},
        {TOP ANY_FIXTURE "mount: ^/build/../usr/src\n", "the system folder /usr"},
        {TOP ANY_FIXTURE "mount: ^/tmp/\n", "the system folder /tmp"},
        {TOP ANY_FIXTURE "mount: ^/run/fixture/x\n", "the system folder"},
        {TOP ANY_FIXTURE "toolchain: {clang: ^22.1}\n", "a major version"},
    };
    assert_each_refused(faults, COUNT_OF(faults));
}

static void faulty_fixtures_are_located(void **state)
{
    static const Fault faults[] = {
        {PROGRAM("^defnes: {}"), "unknown key \"defnes\"; did you mean \"defines\"?"},
        {PROGRAM("^flags:-O1"), "a space after the colon"},
        {PROGRAM("flags: ^-O1"), "\"flags\" must be a list"},
        {PROGRAM("defines: {^-DX: 1}"), "cannot name a macro"},
        {PROGRAM("defines: {X: {path_of: ^q}}"), "no fixture is named \"q\""},
        {PROGRAM("defines: {X: ^{path_of: p}}"), "cycle: p -> p"},
        {PROGRAM("target: [gfx90a, ^GFX90A]"), "duplicate target"},
        {FIXTURES("a: {path: a, program: {source: s, defines: {X: {path_of: b}}}}\n"
                  "  b: {path: b, program: {source: s, defines: {X: {path_of: c}}}}\n"
                  "  c: {path: c, program: {source: s, defines: {X: ^{relative_path_of: b}}}}"),
         "cycle: b -> c -> b"},
        {FIXTURES("f: ^{path: f}"), "needs one of program, kernel, tensile, extract, file"},
        {FIXTURES("f: {path: f, file: {source: s}, ^kernel: {}}"), "cannot stand beside \"file\""},
        {FIXTURES("f: {path: f, file: {source: s}, publish: ^maybe}"), "true or false"},
        {FIXTURES("f: {path: f, file: {source: s}, sha256: ^abc}"), "64 hexadecimal digits"},
        {FIXTURES("f: {path: f, kernel: {source: ^[a, b]}}"), "a kernel has one source"},
        {FIXTURES("f: {path: f, tensile: {library: ^cublas}}"), "one of hipblaslt, rocblas"},
        {FIXTURES("f: {path: f, tensile: {library: rocblas, type: ^'S*'}}"), "data types"},
        {FIXTURES("f: {path: f, file: {source: ^{env: HOME, path: x}}}"), "--allow-env HOME"},
        {FIXTURES("^../f: {path: f, file: {source: s}}"), "holds no /"},
        {FIXTURES("^\"\\e[2J\": {path: f, file: {source: s}}"), "control character"},
    };
    assert_each_refused(faults, COUNT_OF(faults));
}

#define COMMAND(keys) FIXTURES("c: {path: c, command: {" keys "}}")

static void faulty_commands_and_inputs_are_located(void **state)
{
    static const Fault faults[] = {
        {COMMAND("argv: ^python3 gen.py"), "for a line of shell"},
        {COMMAND("argv: ^[]"), "a list of a program and its arguments"},
        {COMMAND("argv: [^python3 gen.py]"), "an item of its own"},
        {COMMAND("argv: [^'']"), "must be text"},
        {COMMAND("argv: [a], env: {^PATH: /x}"), "may not set PATH"},
        {COMMAND("argv: [a], env: {^A=1}"), "cannot name a variable"},
        {COMMAND("argv: [a], tools: ^cmake"), "must be a list"},
        {COMMAND("argv: [a, ^{path_of: c}]"), "cycle: c -> c"},
        {PROGRAM("inputs: [{^pathof: p}]"), "did you mean \"path_of\"?"},
        {PROGRAM("inputs: [^\"../*.h\"]"), "leaves the root"},
        {PROGRAM("inputs: [*^.h]"), "a pattern that starts with * in quotes"},
        {PROGRAM("flags: [{^relative_path_of: p}]"), "unknown key"},
        {FIXTURES("h: {path: ^h, command: {argv: [a]}}\n  p: {path: p, program: {source: h}}"),
         "read it as {path_of: h}"},
        {FIXTURES("k: {path: k, kernel: {source: k.s, flags: [^-mcpu=gfx942]}}"), "use \"target\""},
    };
    assert_each_refused(faults, COUNT_OF(faults));
}

#define LISTED(text)                                                                               \
    "schema: 1\nname: n\ntarget: [gfx942, gfx950]\nfixtures:\n"                                    \
    "  k: {path: '{target}/k', target: gfx950, kernel: {source: s}}\n  " text "\n"

static void misuses_of_a_list_of_targets_are_located(void **state)
{
    static const Fault faults[] = {
        {LISTED("f: {path: ^f, kernel: {source: s}}"), "put {target} in this path"},
        {LISTED("f: {path: f, program: {source: ^'{target}.hip'}}"), "this fixture is built once"},
        {LISTED("f: {path: f, program: {source: s, inputs: [{path_of: ^k}]}}"),
         "is built for each target"},
        {LISTED("f: {path: '{target}/f', program: {source: s, inputs: [{path_of: ^k}]}}"),
         "\"k\" is not built for gfx942"},
        {LISTED("f: {path: '{target}/f', target: ^gfx90a, kernel: {source: s}}"),
         "not in the manifest's list"},
        {LISTED("f: {path: '{target}/f', ^sha256: abc, kernel: {source: s}}"), "for each target"},
        {LISTED("^k@gfx950: {path: f, file: {source: s}}"), "two entries are named"},
        {LISTED("f: {path: out/^{target}/f, kernel: {source: s}}"), "{target} in quotes"},
    };
    assert_each_refused(faults, COUNT_OF(faults));
}

static void what_a_list_of_targets_multiplies_is_limited(void **state)
{
    AUTO(Arena) arena = {0};
    Text text = text_new(&arena);
    text_add(&text, "schema: 1\nname: n\ntarget: [gfx90a, gfx942, gfx950]\nx-a: &a ");
    for (int i = 0; i < 8000; i++)
        text_add(&text, "abcdefgh");
    text_add(&text, "\n" ANY_FIXTURE "checks:\n");
    for (int i = 0; i < 900; i++)
        text_printf(&text, "  c%d: {about: *a, run: {program: f}}\n", i);
    const Manifest *manifest = NULL;
    assert_fails(manifest_parse(&arena, bytes_of_string(text.data), "m.yaml", &(ManifestOptions){0},
                                &manifest, &error),
                 STATUS_INVALID, "written out for each target, the manifest is past the limit");
}

static void paths_that_leave_or_collide_are_located(void **state)
{
    static const Fault faults[] = {
        {AT_PATH("^a/../../p"), "leaves the root"},
        {AT_PATH("^/etc/passwd"), "is absolute"},
        {AT_PATH("^bin/"), "names a folder"},
        {AT_PATH("^bin\\p"), "backslash"},
        {AT_PATH("^.git/hooks/pre-commit"), "git's own"},
        {AT_PATH("^./p.hip"), "would overwrite \"p.hip\""},
        {AT_PATH("^m.yaml"), "the manifest itself"},
        {AT_PATH("^m.lock"), "the manifest's lock"},
        {AT_PATH("^SHA256SUMS"), "a bundle's list of digests"},
        {AT_PATH("^index.dsse.json/p"), "a bundle's signed index"},
        {PROGRAM("inputs: [^SHA256SUMS]"), "a bundle's list of digests"},
        {PROGRAM("inputs: [p-1, p.h, ^p/x.h]"), "both a file and the folder"},
        {FIXTURES("a: {path: x, file: {source: s}}\n  b: {path: ^.//x, file: {source: s}}"),
         "\"a\" (line 5) and \"b\" have the same path"},
        {FIXTURES("f: {path: f, file: {source: {rocm: ^../../etc/passwd}}}"), "leaves the ROCm"},
        {FIXTURES("f: {path: f, file: {source: {env: A, path: ^../x}}}"), "leaves the variable's"},
        {FIXTURES("k: {path: k, kernel: {source: s, compile_as: ^s}}"), "would overwrite"},
    };
    assert_each_refused(faults, COUNT_OF(faults));
}

static void what_hipcc_would_change_is_refused(void **state)
{
    static const Fault faults[] = {
        {AT_PATH("^o$X-1"), "would expand the $"},
        {AT_PATH("^a`id`"), "would expand the `"},
        {AT_PATH("^-p"), "for an option"},
        {FIXTURES("k: {path: k, kernel: {source: s, compile_as: ^a\"b}}"), "would expand the \""},
        {FIXTURES("k: {path: k, kernel: {source: ^$HOME.a}}"), "static library"},
        {PROGRAM("flags: [^-o, x]"), "may not hold \"-o\""},
        {PROGRAM("flags: [-Xclang, ^-o]"), "may not hold \"-o\""},
        {PROGRAM("flags: [^-oout]"), "may not hold"},
        {PROGRAM("flags: [^--offload-arch=gfx908]"), "use \"target\""},
        {PROGRAM("flags: [^--amdgpu-target=gfx908]"), "use \"target\""},
        {PROGRAM("flags: [^'@more']"), "from a file"},
        {PROGRAM("flags: [^'-Wl,@more']"), "from a file"},
        {PROGRAM("flags: [^'']"), "an empty argument"},
        {PROGRAM("flags: [^'--amdhsa-code-object-version=5;id']"), "its own option"},
        {PROGRAM("defines: {X: ^$HOME.a}"), "static library"},
        {PROGRAM("defines: {X: ^a--genco}"), "its own option --genco"},
        {PROGRAM("defines: {X: ^\"1\\n2\"}"), "line break"},
    };
    assert_each_refused(faults, COUNT_OF(faults));
}

static void faulty_checks_are_located(void **state)
{
    static const Fault faults[] = {
        {CHECK("run: {program: ^k}"), "not a program"},
        {CHECK("run: {program: p}, timeout: ^0"), "seconds"},
        {CHECK("run: {program: p}, needs: ^cpu"), "one of any, gpu"},
        {CHECK("run: {program: p}, expect: {exit: ^256}"), "from 0 to 255"},
        {CHECK("run: {program: p}, expect: {^buffers: {}}"), "the choices are: exit"},
        {CHECK("run: {program: p}, expect: {stdout: {contains: ^''}}"), "not nothing"},
        {CHECK("run: {program: p}, expect: {reference: {file: r, abs: ^-1}}"), "from 0 up"},
        {CHECK("run: {program: p, env: {^A=B: c}}"), "cannot name a variable"},
        {CHECK("gemm: ^{object: k, m: 1, n: 1, k: 1}"), "\"transpose\""},
        {CHECK("gemm: {object: ^p, m: 1, n: 1, k: 1}"), "not a code object"},
        {CHECK("launch: {object: k, kernel: k, grid: ^[1, 1, 1, 1], block: 1}"), "1 to 3 numbers"},
        {CHECK("launch: {object: k, kernel: k, grid: 1, block: ^[64, 32]}"), "2048 work-items"},
        {CHECK("launch: {object: k, kernel: k, grid: [1,^024], block: 1}"), "between thousands"},
        {ARGUMENT("^4"), "such as {i32: 4}"},
        {ARGUMENT("{i32: ^2147483648}"), "that it can hold"},
        {ARGUMENT("{u64: ^-1}"), "that it can hold"},
        {ARGUMENT("{f32: ^1e39}"), "that it can hold"},
        {ARGUMENT("{f16: ^65520}"), "that it can hold"},
        {ARGUMENT("{bf16: ^3.4e38}"), "that it can hold"},
        {ARGUMENT("{^e4m3: 1}"), "unknown key"},
        {ARGUMENT("{buffer: b, count: 1, type: ^fp8}"), "e4m3fnuz"},
        {CHECK(RUN "tags: ^slow"), "a list"},
        {CHECK(RUN "tags: [^very slow]"), "cannot be a tag"},
        {CHECK(RUN "compute_units: ^0"), "from 1 to 1024"},
        {CHECK(RUN "sanitize: ^race"), "true or false"},
        {CHECK(RUN "sanitize: ^false, expect: {findings: [race]}"), "needs the sanitizer"},
        {CHECK(RUN "expect: {findings: [^races]}"), "race, wait, uninitialized"},
        {CHECK(RUN "expect: {fault: true, ^exit: 134}"), "cannot stand beside \"fault\""},
        {CHECK(LAUNCH "}, expect: {fault: true, ^buffers: {}}"), "cannot stand beside \"fault\""},
        {CHECK(RUN "expect: {stderr: {contains: ^''}}"), "must be text"},
        {CHECK(RUN "expect: {files: {^../a: {file: e}}}"), "leaves the mount"},
        {CHECK(RUN "expect: {files: {^k: {file: e}}}"), "cannot write"},
        {CHECK(RUN "expect: {files: {a: {file: e}, ^./a: {file: e}}}"), "duplicate file"},
        {CHECK(RUN "expect: {files: {a: ^{file: e, rel: 1}}}"), "a tolerance needs"},
        {ARGUMENT("{bytes: ^abc}"), "pairs of hexadecimal digits"},
        {ARGUMENT("^{buffer: b}"), "one of file, size, count"},
        {ARGUMENT("^{buffer: b, count: 1}"), "needs a \"type\""},
        {ARGUMENT("{buffer: b, type: f32, size: ^6}"), "whole number of elements"},
        {ARGUMENT("{buffer: b, size: 1}, ^{buffer: b, size: 1}"), "duplicate buffer"},
        {CHECK(LAUNCH "args: [{buffer: out, size: 4}]}, expect: {buffers: {^otu: {}}}"),
         "did you mean \"out\"?"},
        {CHECK(LAUNCH "args: [{buffer: b, size: 4}]}, expect: {buffers: {b: ^{file: e, abs: 1}}}"),
         "their \"type\""},
    };
    assert_each_refused(faults, COUNT_OF(faults));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faulty_yaml_is_located),
        cmocka_unit_test(faults_at_the_top_are_located),
        cmocka_unit_test(faulty_fixtures_are_located),
        cmocka_unit_test(faulty_commands_and_inputs_are_located),
        cmocka_unit_test(misuses_of_a_list_of_targets_are_located),
        cmocka_unit_test(what_a_list_of_targets_multiplies_is_limited),
        cmocka_unit_test(paths_that_leave_or_collide_are_located),
        cmocka_unit_test(what_hipcc_would_change_is_refused),
        cmocka_unit_test(faulty_checks_are_located),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
