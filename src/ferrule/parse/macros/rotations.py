"""Recognises a macro that rotates 32 bits, which would be wrong for any wider argument."""

from ..clang.tokens import closing, is_name


def rotates_32_bits(tokens: list[str], argument: str) -> bool:
    """Whether it shifts the argument both ways, by `n` and `32 - n` or by just two such numbers."""
    left, right = (_counts(tokens, argument, shift) for shift in ("<<", ">>"))
    pairs = [(one, other) for one in left for other in right]
    if any(one == ["32", "-", *other] or other == ["32", "-", *one] for one, other in pairs):
        return True
    numbers = [int(each[0]) for each in left + right if len(each) == 1 and each[0].isdecimal()]
    is_all = len(pairs) == 1 and len(numbers) == tokens.count(argument) == 2
    return is_all and sum(numbers) == 32 and "|" in tokens


def _counts(tokens: list[str], argument: str, shift: str) -> list[list[str]]:
    """What follows each such shift of the argument, without parentheses."""
    found = []
    for position in (position for position, token in enumerate(tokens[:-1]) if token == shift):
        before = position - 1
        while before > 0 and tokens[before] == ")":
            before -= 1
        start = before - (position - 1 - before)
        # Neither `(a + x) << n` nor `(uint64_t)(x) << n` is a shift of `x` as it came.
        is_whole = start >= 0 and all(each == "(" for each in tokens[start:before])
        is_converted = start > 0 and (tokens[start - 1] == ")" or is_name(tokens[start - 1]))
        if tokens[before] == argument and is_whole and not is_converted:
            end = closing(tokens, position + 1) if tokens[position + 1] == "(" else position + 1
            found.append([each for each in tokens[position + 1 : end + 1] if each not in "()"])
    return found
