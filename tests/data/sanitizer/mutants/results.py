"""How the output of each kernel of kernels.hip must start."""

from itertools import accumulate

IN = [(i * 2654435761 & 0xFFFFFFFF) >> 24 for i in range(2048)]
ALL = range(512)
GROUPS = [IN[start:start + 128] for start in ALL[::128]]


def product():
    return [sum(IN[i // 16 * 32 + k] * IN[1024 + k * 16 + i % 16] for k in range(32)) for i in ALL]


def for_each_group(function):
    return lambda: [value for group in GROUPS for value in function(group)]


RESULTS = {
    "gemm": product,
    "double_buffer": product,
    "tree_sum": lambda: [sum(sum(group[:100]) for group in GROUPS)],
    "shuffle_sum": lambda: [sum(group) for group in GROUPS],
    "scan": for_each_group(accumulate),
    "transpose": for_each_group(lambda g: [g[i % 8 * 16 + i // 8] for i in range(128)]),
    "histogram": lambda: [sum(value % 128 == i for value in IN) for i in range(128)],
    "stencil": lambda: [IN[i] + 2 * IN[i + 1] + IN[i + 2] for i in ALL],
    "private_counts": lambda: [sum(v for v in IN[i::512] if v % 80 == IN[i] % 80) for i in ALL],
    "compact": for_each_group(lambda g: ([v for v in g if v % 2] + [0] * 128)[:128]),
    "last_block": lambda: [sum(IN[:512])],
    "handover": lambda: list(accumulate(group[0] for group in GROUPS)),
    "spin_lock": lambda: [sum(IN[:512:64])],
    "load_to_lds": for_each_group(reversed),
    "pipelined_loads": lambda: [(IN[i] << 8) + IN[i + 512] for i in ALL],
}
