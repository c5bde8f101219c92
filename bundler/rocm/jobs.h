/* The commands that clang's driver runs, as -### and CC_PRINT_OPTIONS write them. */
#pragma once

#include "base/list.h"

/* Each job is an argument list, the program first. */
typedef LIST(Strings) Jobs;

/* Skips the lines that are no command. */
Jobs jobs_parse(Arena *arena, const char *log);

/* The arguments that follow each `flag`. */
Strings job_values(Arena *arena, Strings job, const char *flag);

bool job_compiles(Strings job);
/* Whether it runs the host's linker, or a wrapper that takes that linker's arguments. */
bool job_links_host(Strings job);

/* The programs that the jobs run, with those that clang's linker wrapper may run unlogged. */
Strings jobs_programs(Arena *arena, Jobs jobs);
/* A compile job's folders for <headers>, in the order in which they are searched. */
Strings job_header_folders(Arena *arena, Strings job);
