"""Fresh rows for the string tasks of "LLM Priors for ERM over Programs", and for siblings of them."""

import hashlib
import math
import random
from itertools import product

import networkx
import sympy


def bits(rng, length):
    return "".join(rng.choices("01", k=length))


def flipped(rng, x, places):
    return "".join("10"[int(bit)] if place in places else bit for place, bit in enumerate(x))


def mirrored(rng, length):
    half = bits(rng, length // 2)
    return half + bits(rng, length % 2) + half[::-1]


def with_motif(motif, copies=1):
    def draw(rng, length):
        x = bits(rng, length)
        for _ in range(rng.randint(0, copies)):
            place = rng.randint(0, length - len(motif))
            x = x[:place] + motif + x[place + len(motif) :]
        return x

    return draw


def occurrences(motif, x):
    return sum(x.startswith(motif, place) for place in range(len(x)))


def nested(brackets):
    """A test, and a sampler that gives well nested words and ones with a few symbols changed."""
    closing, width = dict(zip(brackets[::2], brackets[1::2])), len(brackets[0])

    def test(x):
        stack = []
        for token in (x[place : place + width] for place in range(0, len(x), width)):
            if token in closing:
                stack.append(closing[token])
            elif not stack or stack.pop() != token:
                return False
        return not stack

    def draw(rng, length):
        tokens, stack, left = [], [], length // width // 2
        while left or stack:
            opens = left and (not stack or rng.random() < 0.5)
            tokens.append(rng.choice(list(closing)) if opens else stack.pop())
            stack, left = ([*stack, closing[tokens[-1]]], left - 1) if opens else (stack, left)
        x = list("".join(tokens))
        for place in rng.sample(range(len(x)), rng.choice([0, rng.randint(1, 5)])):
            x[place] = rng.choice(sorted(set("".join(brackets)) - {x[place]}))
        return "".join(x)

    return test, draw


def automaton(table, steps=1, ring=False):
    def test(x):
        for _ in range(steps):
            padded = x[-1] + x + x[0] if ring else f"0{x}0"
            x = "".join(str(table >> int(padded[place : place + 3], 2) & 1) for place in range(len(x)))
        return x.count("1") % 2

    return test, bits


def primes(offset, base=10):
    def draw(rng, length):
        low, high = base ** (length - 1), base**length * 9 // 10
        if rng.random() < 0.5:
            value = sympy.nextprime(rng.randrange(low, high))
        else:
            value = math.prod(
                rng.randrange(math.isqrt(low) + 1, math.isqrt(high)) // 10 * 10 + rng.choice([1, 3, 7, 9]) for _ in "ab"
            )
        return f"{value + offset:{'b' if base == 2 else 'd'}}"

    return lambda x: sympy.isprime(int(x, base) - offset), draw


def graph_of(x):
    return networkx.MultiGraph([(x[place + 1 : place + 3], x[place + 4 : place + 6]) for place in range(0, len(x), 6)])


def cycles(x):
    return len(x) // 6 - len(graph := graph_of(x)) + networkx.number_connected_components(graph)


def edges(rng, length):
    size, ids = max(length // 6, 4), rng.sample(range(1, 100), 99)
    ids = ids[: rng.randint(size * 2 // 3 + 1, size + 2)]
    pairs = [
        (ids[place], rng.choice(ids[:place])) for place in range(1, min(len(ids), size + 1)) if rng.random() < 0.93
    ]
    pairs += [rng.sample(ids, 2) for _ in range(size - len(pairs))]
    return "".join(f"u{a:02}v{b:02}" for a, b in rng.sample(pairs, size))


def digits(rng, length):
    return str(rng.randrange(10 ** (length - 1), 10**length))


def squares(rng, length):
    return str(math.isqrt(int(digits(rng, length))) ** 2) if rng.random() < 0.5 else digits(rng, length)


def near_mirror(most):
    return lambda rng, length: flipped(rng, mirrored(rng, length), rng.sample(range(length // 2), rng.randint(0, most)))


def mismatches(x):
    return sum(a != b for a, b in zip(x, x[::-1])) // 2


def tasks(length, seed):
    """The paper's, and then the siblings. Each is a test and a sampler."""
    hidden = random.Random(seed).sample(range(length), 10)

    def ones(x, size):
        return sum(x[place] == "1" for place in hidden[:size])

    paper = {
        "full_parity": (lambda x: x.count("1") % 2, bits),
        "first_half_parity": (lambda x: x[: len(x) // 2].count("1") % 2, bits),
        "parity3": (lambda x: ones(x, 3) % 2, bits),
        "parity10": (lambda x: ones(x, 10) % 2, bits),
        "pattern1": (lambda x: "10101010" in x, with_motif("10101010")),
        "pattern2": (lambda x: "00111111" in x, with_motif("00111111")),
        "palindrome": (lambda x: x == x[::-1], near_mirror(1)),
        "dyck2": nested(["00", "01", "10", "11"]),
        "ca_parity": automaton(30),
        "is_prime": primes(0),
        "is_prime_47": primes(47),
        "cycle_count": (lambda x: cycles(x) > max(1, len(x) // 36), edges),
    }
    siblings = {
        "parity of 13 to 61": (lambda x: x[13:62].count("1") % 2, bits),
        "count mod 3": (lambda x: x.count("1") % 3 == 1, bits),
        "majority": (lambda x: 2 * x.count("1") > len(x), bits),
        "at least 55 ones": (lambda x: x.count("1") >= 55, bits),
        "6-parity": (lambda x: ones(x, 6) % 2, bits),
        "3 of 7 positions": (lambda x: ones(x, 7) >= 3, bits),
        "another motif": (lambda x: "1101000110" in x, with_motif("1101000110")),
        "two occurrences": (lambda x: occurrences("1100101", x) > 1, with_motif("1100101", 2)),
        "parity of occurrences": (lambda x: occurrences("0110", x) % 2, bits),
        "at most 3 mismatches": (lambda x: mismatches(x) <= 3, near_mirror(7)),
        "palindromic prefix": (
            lambda x: not mismatches(x[:30]),
            lambda rng, n: near_mirror(2)(rng, 30) + bits(rng, n - 30),
        ),
        "Dyck-1": nested(["1", "0"]),
        "Dyck-3 in blocks": nested([f"{a}{b}{c}" for a, b, c in product("01", repeat=3)][:6]),
        "Dyck-3 in brackets": nested(list("()[]{}")),
        "rule 90": automaton(90),
        "rule 110": automaton(110),
        "rule 110 on a ring": automaton(110, ring=True),
        "rule 30 twice": automaton(30, 2),
        "prime less 311": primes(-311),
        "multiple of 7": (lambda x: int(x) % 7 == 0, digits),
        "square": (lambda x: math.isqrt(int(x)) ** 2 == int(x), squares),
        "prime in base 2": primes(0, 2),
        "connected": (lambda x: networkx.is_connected(graph_of(x)), edges),
        "forest": (lambda x: not cycles(x), edges),
        "two components": (lambda x: networkx.number_connected_components(graph_of(x)) == 2, edges),
        "a motif and even parity": (lambda x: "110011" in x and x.count("1") % 2 == 0, bits),
        "a prefix or many ones": (lambda x: x.startswith("101") or x.count("1") > 53, bits),
    }
    return paper, siblings


CONTROLS = {
    "sha256_parity": (lambda x: int(hashlib.sha256(x.encode()).hexdigest(), 16).bit_count() % 2, bits),
    "random labels": (lambda x: random.Random(x).random() < 0.5, bits),
}


def rows(task, length, size, seed):
    """Half of each label, alternating."""
    (test, draw), rng, found = task, random.Random(f"rows {seed}"), ([], [])
    while min(map(len, found)) < size // 2:
        found[bool(test(x := draw(rng, length)))].append(x)
    return [(x, str(label)) for pair in list(zip(*found))[: size // 2] for label, x in enumerate(pair)]
