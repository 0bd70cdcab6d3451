"""Finite fields, the raw material of resolvable designs."""

from itertools import product


def prime_power_factors(number: int) -> list[int]:
    """360 gives [8, 9, 5]."""
    factors = []
    for prime in range(2, number + 1):
        power = 1
        while number % prime == 0:
            number //= prime
            power *= prime
        if power > 1:
            factors.append(power)
    return factors


def is_prime_power(number: int) -> bool:
    return len(prime_power_factors(number)) == 1


class Field:
    """The field with `order` elements: polynomials written as numbers in base p, so 0 is zero."""

    def __init__(self, order: int) -> None:
        self.order = order
        self._prime = next(p for p in range(2, order + 1) if order % p == 0)
        self._places = [p for e in range(order.bit_length()) if (p := self._prime**e) < order]
        self._powers = self._powers_of_a_generator()
        self._logs = {element: exponent for exponent, element in enumerate(self._powers)}

    def add(self, a: int, b: int) -> int:
        return sum((a // place + b // place) % self._prime * place for place in self._places)

    def multiply(self, a: int, b: int) -> int:
        return self.power(self._logs[a] + self._logs[b]) if a and b else 0

    def power(self, exponent: int) -> int:
        """The field's generator to this power."""
        return self._powers[exponent % (self.order - 1)]

    def _powers_of_a_generator(self) -> list[int]:
        # Try each rule for reducing x^degree until the powers of x visit every non-zero element.
        degree = len(self._places)
        for rule in product(range(self._prime), repeat=degree):
            if rule[0] == 0:
                continue
            powers, digits = [1], [1] + [0] * (degree - 1)
            while True:
                shifted = zip([0, *digits[:-1]], rule, strict=True)
                digits = [(digit + digits[-1] * carry) % self._prime for digit, carry in shifted]
                element = sum(d * place for d, place in zip(digits, self._places, strict=True))
                if element == 1:
                    break
                powers.append(element)
            if len(powers) == self.order - 1:
                return powers
        raise ValueError(f"no field has {self.order} elements")
