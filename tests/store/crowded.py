"""The records of the frozen `crowded` indexes: enough for common terms and several vector lists."""


def records():
    for n in range(1_200):
        words = ["weather"] * (1 + n % 3) + ["forecast"] * (1 + n % 7) + ["harbour"] * (n % 11)
        words += ["car"] * (n % 5 == 0) + ["money"] * (n % 97 == 0)
        yield {"id": f"item{n:04}", "name": "Tool", "description": " ".join(words)}
