/* The options of the commands that build. One that a command does not list counts as not given. */
#pragma once

#include "build/build.h"
#include "cli/command.h"

extern const Option option_target;
extern const Option option_rocm;
extern const Option option_cache;
extern const Option option_jobs;
extern const Option option_no_sandbox;
extern const Option option_allow_env;
extern const Option option_shard;
extern const Option option_locked;

/* --cache, else FIXTURE_CACHE, else the XDG cache. NULL if there is none. */
const char *building_cache(const Invocation *invocation);
/* Reads --rocm, the cache's folder, --jobs and --no-sandbox. */
MUST_CHECK bool building_options(const Invocation *invocation, BuildOptions *options, Error *error);
/* Reads --shard. */
MUST_CHECK bool building_shard(const Invocation *invocation, Shard *shard, Error *error);
