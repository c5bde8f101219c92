/* A WWW-Authenticate header: how a registry wants us to sign in. */
#pragma once

#include "base/list.h"

typedef enum { CHALLENGE_UNKNOWN, CHALLENGE_BASIC, CHALLENGE_BEARER } ChallengeKind;

/* Any of the strings may be NULL. */
typedef struct {
    ChallengeKind kind;
    const char *realm; /* of a Bearer challenge: the URL of the token service */
    const char *service;
    const char *scope;
} Challenge;

/* Takes Bearer where both are offered, in one header or in several. */
Challenge challenge_choose(Arena *arena, Strings headers);
