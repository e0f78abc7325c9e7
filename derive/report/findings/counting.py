"""Apart from the rest of the wording, which loads the printers."""


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
