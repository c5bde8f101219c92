#include "manifest/shape.h"

#include "manifest/check.h"

const Shape shapes[SHAPE_COUNT] = {
    [SHAPE_MANIFEST] = {"manifest", .required = WORDS("schema", "name", "target", "fixtures"),
                        .optional =
                            WORDS("about", "root", "mount", "toolchain", "sanitize", "checks"),
                        .ignored_prefix = "x-"},
    [SHAPE_TOOLCHAIN] = {"toolchain", .optional = WORDS("image", "clang", "assembles")},
    [SHAPE_PROBE] = {"probe", .required = WORDS("instruction"), .optional = WORDS("flags")},

    /* The kinds stand in the order of FixtureKind. */
    [SHAPE_FIXTURE] = {"fixture", .required = WORDS("path"),
                       .one_of =
                           WORDS("program", "kernel", "tensile", "extract", "file", "command"),
                       .optional = WORDS("about", "publish", "sha256", "target")},
    [SHAPE_PROGRAM] = {"program", .required = WORDS("source"),
                       .optional = WORDS("inputs", "flags", "defines", "target")},
    [SHAPE_KERNEL] = {"kernel", .required = WORDS("source"),
                      .optional = WORDS("inputs", "flags", "defines", "target", "compile_as")},
    [SHAPE_DEFINE] = {"define", .one_of = WORDS("string", "path_of", "relative_path_of")},
    [SHAPE_TENSILE] = {"tensile", .required = WORDS("library"),
                       .optional = WORDS("type", "transpose", "chip_id", "cu_count")},
    [SHAPE_EXTRACT] = {"extract", .required = WORDS("source"), .optional = WORDS("index")},
    [SHAPE_FILE] = {"file", .required = WORDS("source")},
    [SHAPE_COMMAND] = {"command", .required = WORDS("argv"),
                       .optional = WORDS("inputs", "tools", "env")},
    [SHAPE_ROCM_SOURCE] = {"rocm_source", .required = WORDS("rocm")},
    [SHAPE_ENV_SOURCE] = {"env_source", .required = WORDS("env", "path")},

    /* The kinds stand in the order of CheckKind. */
    [SHAPE_CHECK] = {"check", .one_of = WORDS("run", "launch", "gemm"),
                     .optional = WORDS("about", "needs", "tags", "timeout", "sanitize",
                                       "compute_units", "expect")},
    [SHAPE_PATH_OF] = {"path_of", .required = WORDS("path_of")},
    [SHAPE_RUN] = {"run", .required = WORDS("program"), .optional = WORDS("args", "env", "inputs")},
    [SHAPE_RUN_EXPECT] = {"run_expect",
                          .optional = WORDS("exit", "dispatches", "loads", "stdout", "stderr",
                                            "reference", "files", "fault", "findings")},
    [SHAPE_STDOUT] = {"stdout", .one_of = WORDS("file", "contains")},
    [SHAPE_REFERENCE] = {"reference", .required = WORDS("file"), .optional = WORDS("abs", "rel")},
    [SHAPE_LAUNCH] = {"launch", .required = WORDS("object", "kernel", "grid", "block"),
                      .optional = WORDS("shared", "args", "env")},
    /* An argument with "buffer" has the next shape; the key is here too for the suggestions. */
    [SHAPE_SCALAR] = {"scalar",
                      .one_of = WORDS("i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f16",
                                      "bf16", "f32", "f64", "bytes", "buffer")},
    [SHAPE_BUFFER] = {"buffer", .required = WORDS("buffer"),
                      .one_of = WORDS("file", "size", "count"),
                      .optional = WORDS("type", "random")},
    [SHAPE_LAUNCH_EXPECT] = {"launch_expect", .optional = WORDS("buffers", "fault", "findings")},
    [SHAPE_EXPECTED_BUFFER] = {"expected_buffer", .one_of = WORDS("sha256", "file"),
                               .optional = WORDS("type", "abs", "rel")},
    [SHAPE_GEMM] = {"gemm", .required = WORDS("object", "m", "n", "k"),
                    .optional = WORDS("transpose", "batch", "kernel", "count", "env")},
};

const char *fixture_kind_name(FixtureKind kind)
{
    return shapes[SHAPE_FIXTURE].one_of[kind];
}

const char *check_kind_name(CheckKind kind)
{
    return shapes[SHAPE_CHECK].one_of[kind];
}

void strings_add_words(Arena *arena, Strings *strings, const char *const *words)
{
    for (; words && *words; words++)
        LIST_ADD(arena, strings, *words);
}
