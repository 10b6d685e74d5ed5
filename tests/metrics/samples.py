"""Seeded tables, JSON values and receipts; and PubTabNet's samples."""

import json


def random_table(rng, tags=("td", "td", "th"), wrapped=True):
    words = ["", "ab", "1.5", " ", "<b>x</b>y", "<i><b>z</b></i>", "表", "a<br>b", "&lt;b&gt;"]
    words += ["<sup>2</sup>", "<unk>u</unk>v", "<table><tr><td>n</td>o</tr></table>", "long " * 15]

    def cell():
        tag, span = rng.choice(tags), rng.choice(["", "", "", ' colspan="2"', ' rowspan="3"'])
        return f"<{tag}{span}>{''.join(rng.choices(words, k=2))}</{tag}>"

    def rows():
        cells = (
            "".join(cell() for _ in range(rng.randint(1, 3))) for _ in range(rng.randint(1, 2))
        )
        return "".join(f"<tr>{row}</tr>" for row in cells)

    body = rows() if rng.random() < 0.5 else f"<thead>{rows()}</thead>\n<tbody>{rows()}</tbody>"
    return (
        f"<html><body><table>{body}</table></body></html>" if wrapped else f"<table>{body}</table>"
    )


def published_tables(data):
    """The predictions and true tables by name, and the published scores."""
    return [
        json.loads((data / f"tables/{name}.json").read_text(encoding="utf-8"))
        for name in ("sample_pred", "sample_gt", "expected")
    ]


def random_value(rng, depth=2):
    plain = ["tea", "tee", " cake ", " ", "", "茶", "a<leaf>b", 0, 12, 1.5, True, False, None]
    kind = rng.choice(["plain", "object", "objects", "list"]) if depth else "plain"
    if kind == "plain":
        return rng.choice(plain)
    if kind == "object":
        return random_object(rng, depth)
    item = random_object if kind == "objects" else random_value
    return [item(rng, depth - 1) for _ in range(rng.randint(0, 3))]


def random_object(rng, depth=2):
    keys = rng.sample(["b", "aa", "a", "nm", "<subtree>", "<leaf>k", ""], rng.randint(0, 3))
    return {key: random_value(rng, max(0, depth - 1)) for key in keys}


def receipt_pair(rng):
    """A mostly right prediction of a receipt in CORD's form, and the true one."""
    dishes = ["ICED TEA", "NASI GORENG", "CHICKEN KATSU", "CHEESE CAKE", "MINERAL WATER", "LATTE"]

    def price():
        return f"{rng.randint(5, 300)},{rng.choice(['000', '500'])}"

    def misread(value):
        if isinstance(value, dict):
            return {key: misread(inner) for key, inner in value.items() if rng.random() > 0.02}
        if isinstance(value, list):
            return [misread(item) for item in value]
        place = rng.randrange(len(value))
        return value if rng.random() > 0.1 else f"{value[:place]}8{value[place + 1 :]}"

    true = {
        "menu": [
            {"nm": rng.choice(dishes), "cnt": str(rng.randint(1, 4)), "price": price()}
            for _ in range(rng.randint(1, 8))
        ],
        "sub_total": {"subtotal_price": price(), "tax_price": price()},
        "total": {"total_price": price(), "cashprice": price(), "changeprice": price()},
    }
    return misread(true), true
