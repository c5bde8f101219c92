#include "rocm/jobs.h"

#include "base/flags.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>

/* Reads from an opening quote, and returns what follows the closing one. */
static const char *take_word(Arena *arena, const char *at, Strings *job)
{
    Text word = text_new(arena);
    for (at++; *at && *at != '"'; at++) {
        if (*at == '\\' && at[1])
            at++;
        text_add_bytes(&word, at, 1);
    }
    LIST_ADD(arena, job, word.data);
    return *at ? at + 1 : at;
}

Jobs jobs_parse(Arena *arena, const char *log)
{
    Jobs jobs = {0};
    for (const char *at = log; *at; at += strspn(at, "\n")) {
        Strings job = {0};
        while (string_starts_with(at, " \""))
            at = take_word(arena, at + 1, &job);
        if (job.count > 0)
            LIST_ADD(arena, &jobs, job);
        at += strcspn(at, "\n");
    }
    return jobs;
}

Strings job_values(Arena *arena, Strings job, const char *flag)
{
    Strings values = {0};
    for (size_t i = 1; i + 1 < job.count; i++)
        if (string_equal(job.items[i], flag))
            LIST_ADD(arena, &values, job.items[i + 1]);
    return values;
}

bool job_compiles(Strings job)
{
    return job.count > 1 && string_equal(job.items[1], "-cc1");
}

bool job_links_host(Strings job)
{
    /* clang passes this to every linker for Linux, and to none for a GPU. */
    return strings_contain(job, "--eh-frame-hdr");
}

Strings jobs_programs(Arena *arena, Jobs jobs)
{
    static const char *const wrapped[] = {"clang", "clang-offload-bundler", "ld.lld"};
    Strings programs = {0};
    for (size_t i = 0; i < jobs.count; i++) {
        const char *const program = jobs.items[i].items[0];
        LIST_ADD(arena, &programs, program);
        if (!string_starts_with(path_name(program), "clang-linker-wrapper"))
            continue;
        strings_add_all(arena, &programs, flag_values(arena, jobs.items[i], "--linker-path="));
        for (size_t j = 0; j < COUNT_OF(wrapped); j++)
            LIST_ADD(arena, &programs, path_join(arena, path_parent(arena, program), wrapped[j]));
    }
    return programs;
}

Strings job_header_folders(Arena *arena, Strings job)
{
    Strings folders = flag_values(arena, job, "-I");
    strings_add_all(arena, &folders, job_values(arena, job, "-isystem"));
    for (size_t i = 1; i + 1 < job.count; i++)
        if (string_starts_with(job.items[i], "-internal-") &&
            string_ends_with(job.items[i], "-isystem"))
            LIST_ADD(arena, &folders, job.items[i + 1]);
    strings_add_all(arena, &folders, job_values(arena, job, "-idirafter"));
    return folders;
}
