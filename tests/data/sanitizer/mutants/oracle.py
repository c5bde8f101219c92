"""Says why a launch is still correct without one of its instructions, if it is. It goes by
llvm-objdump's text and the waves' traces, shares no code with the sanitizer, and knows only gfx9."""

import re
from collections import namedtuple

REGISTER = re.compile(r"\b([sva])(?:(\d+)\b|\[(\d+):(\d+)\])")
VECTOR_MEMORY = ("global_", "buffer_", "scratch_", "flat_")
WAVES_IN_WORKGROUP = 2


def registers_in(text):
    return frozenset(file + str(number) for file, only, first, last in REGISTER.findall(text)
                     for number in range(int(only or first), int(only or last) + 1))


class Instruction:
    def __init__(self, address, size, text):
        name, _, operands = text.partition(" ")
        self.address, self.size, self.text, self.name = address, size, text, name
        self.limits = {c: int(n) for c, n in re.findall(r"(vm|lgkm)cnt\((\d+)\)", operands)}
        self.counters = {"vm"} if name.startswith(VECTOR_MEMORY) else set()
        if name.startswith(("ds_", "s_load", "flat_")):
            self.counters.add("lgkm")
        self.in_order = not name.startswith(("s_load", "flat_"))
        self.invalidates = name.startswith(("buffer_inv", "buffer_wbinv"))
        self.writes_back = name == "buffer_wbl2"
        self.orders = self.invalidates or self.writes_back or name in ("s_waitcnt", "s_barrier")
        self.is_atomic = "atomic" in name or bool(re.search(r"\b(glc|sc0|sc1)\b", operands))
        returns = re.search("load|read|permute|swizzle|rtn", name) and "lds" not in text
        returns = returns or "atomic" in name and re.search(r"\b(glc|sc0)\b", operands)
        first, _, rest = operands.partition(",")
        self.loads = registers_in(first) if self.counters and returns else frozenset()
        self.uses = registers_in(rest if self.loads else operands)

    def needs(self, load):
        follows = load.in_order and self.in_order and load.counters == self.counters
        return load.loads & self.uses or load.loads & self.loads and not follows


Access = namedtuple("Access", "space kind start end")


def overlap(a, b):
    return a.space == b.space != "scratch" and a.start < b.end and b.start < a.end


class Step:
    """One execution of an instruction. `phase` counts the barriers before it."""

    def __init__(self, word, code, phase):
        address, *accesses = word.split(":")
        self.instruction, self.phase = code[int(address, 16)], phase
        self.accesses = [Access(space, kind, int(start), int(end))
                         for space, kind, start, end in (each.split(",") for each in accesses)]

    def does(self, space, *kinds):
        return any(each.space == space and (each.kind in kinds or not kinds) for each in self.accesses)


def advance(pending, step):
    """`pending` has the steps that each counter still counts, from the oldest."""
    if not step.instruction.counters and not step.instruction.limits:
        return pending
    after = dict(pending)
    for counter in step.instruction.counters:
        after[counter] += (step,)
    for counter, limit in step.instruction.limits.items():
        if limit == 0:
            after[counter] = ()
        elif all(each.instruction.in_order for each in pending[counter]):
            after[counter] = pending[counter][-limit:]
    return after


class Wave:
    def __init__(self, line, code):
        self.steps, self.pending, self.visits = [], [{"vm": (), "lgkm": ()}], {}
        self.phases = [[]]  # the steps of each that access LDS or memory
        for index, word in enumerate(line.split()):
            step = Step(word, code, len(self.phases) - 1)
            self.steps.append(step)
            self.pending.append(advance(self.pending[-1], step))
            self.visits.setdefault(step.instruction, []).append(index)
            if step.instruction.name == "s_barrier":
                self.phases.append([])
            elif step.does("LDS") or step.does("memory"):
                self.phases[-1].append(step)

    def in_phase(self, phase):
        return self.phases[phase] if phase < len(self.phases) else []

    def overtakings(self, wait):
        """Each step that, without the wait, is still under way at a later one, with that one."""
        index = 0
        for visit in self.visits.get(wait, ()):
            if visit < index:
                continue
            pending, index = self.pending[visit], visit + 1
            while index < len(self.steps) and pending != self.pending[index]:
                step = self.steps[index]
                for counter, steps in pending.items():
                    for late in set(steps) - set(self.pending[index][counter]):
                        yield late, step
                if step.instruction is not wait:
                    pending = advance(pending, step)
                index += 1


class Launch:
    def __init__(self, trace, code):
        self.waves = [Wave(line, code) for line in trace.splitlines()]
        self.flags = {access for wave in self.waves for phase in wave.phases for step in phase
                      if step.instruction.is_atomic for access in step.accesses
                      if access.space == "memory"}

    def orderings(self):
        """The barriers, waits and cache controls that were executed."""
        found = {each for wave in self.waves for each in wave.visits if each.orders}
        return sorted(found, key=lambda each: each.address)

    def mates_of(self, wave):
        first = self.waves.index(wave) // WAVES_IN_WORKGROUP * WAVES_IN_WORKGROUP
        return [each for each in self.waves[first:first + WAVES_IN_WORKGROUP] if each is not wave]

    def touches_flag(self, step):
        return any(overlap(access, flag) for access in step.accesses for flag in self.flags)

    def conflict(self, a, b):
        """Whether two waves' steps need an order. A flag may speak for all of a workgroup."""
        if a.does("memory") and b.does("memory") and self.touches_flag(a) != self.touches_flag(b):
            return True
        return any(overlap(x, y) and (x.kind != y.kind or x.kind == "write")
                   for x in a.accesses for y in b.accesses)

    def why_barrier_is_needless(self, barrier):
        for wave in self.waves:
            for phase in (wave.steps[visit].phase for visit in wave.visits.get(barrier, ())):
                for mate in self.mates_of(wave):
                    if any(self.conflict(a, b)
                           for a in wave.in_phase(phase) for b in mate.in_phase(phase + 1)):
                        return None
        return "the waves share nothing across it"

    def must_complete(self, wave, late, step):
        instruction = step.instruction
        has_lanes = late.accesses or late.instruction.name.startswith("ds_")
        if has_lanes and instruction.needs(late.instruction):
            return True
        if late.does("LDS") and instruction.name == "s_barrier":
            return any(self.conflict(late, other)
                       for mate in self.mates_of(wave) for other in mate.in_phase(step.phase + 1))
        is_published = late.does("memory", "write") or late.instruction.writes_back
        if is_published and (self.touches_flag(step) or instruction.name == "s_barrier" and self.flags):
            return True
        return self.touches_flag(late) and instruction.invalidates

    def why_wait_is_needless(self, wait):
        reason = "nothing that it waits for is under way"
        for wave in self.waves:
            for late, step in wave.overtakings(wait):
                if self.must_complete(wave, late, step):
                    return None
                reason = "nothing depends on it before a later wait"
        return reason

    def why_cache_control_is_needless(self, control):
        for wave in self.waves:
            for visit in wave.visits.get(control, ()):
                if control.writes_back:
                    steps, kind = wave.steps[:visit], "write"
                else:
                    steps, kind = wave.steps[visit:], "read"
                if any(step.does("memory", kind) and not self.touches_flag(step) for step in steps):
                    return None
        return "it is the half of a full fence that has nothing to order"

    def why_needless(self, instruction):
        if instruction.name == "s_barrier":
            return self.why_barrier_is_needless(instruction)
        if instruction.name == "s_waitcnt":
            return self.why_wait_is_needless(instruction)
        return self.why_cache_control_is_needless(instruction)
