#!/usr/bin/env python3
"""Translates seeded sentences that hold quantities, and counts the facts that changed.

    scripts/evaluate/quantities.py [--count 2000] [--to fr de ro] [--model NAME] [--seed 0]

The judge, quantity_judge.py, shares no code with regard. The exit status is 1 if a fact changed.
"""

import argparse
import json
import random
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from num2words import num2words
from quantity_judge import Amount, Date, Fact, Range, Time, Verbatim, changed_facts

Phrase = tuple[str, list[Fact]]

MONTHS = "January February March April May June July August September October November December"
# For each dimension: CLDR's unit, and its English spellings.
UNITS = {
    "length": {
        "mile": ["miles"],
        "foot": ["feet", "ft"],
        "inch": ["inches"],
        "yard": ["yards", "yds"],
        "kilometer": ["km", "kilometres"],
        "meter": ["metres", "meters"],
        "centimeter": ["cm"],
    },
    "mass": {
        "pound": ["lbs", "lb"],
        "ounce": ["ounces", "oz"],
        "kilogram": ["kg", "kilograms"],
        "gram": ["g", "grams"],
        "milligram": ["mg"],
    },
    "volume": {
        "gallon": ["gallons"],
        "liter": ["litres"],
        "milliliter": ["ml"],
        "tablespoon": ["tablespoons", "tbsp"],
        "teaspoon": ["teaspoons", "tsp"],
    },
    "temperature": {
        "fahrenheit": ["°F", "degrees Fahrenheit"],
        "celsius": ["°C", "degrees Celsius"],
    },
    "duration": {"minute": ["minutes"], "day": ["days"], "week": ["weeks"], "month": ["months"]},
}
TEMPLATES = """\
The ticket costs {money}.
We paid {money} for {count} chairs.
Your balance is {signed_money}.
Net income was {signed_money} in {year}.
The city spent {large_money} on the bridge.
Revenue rose {percent} to {large_money}.
The repair will cost {money_range}.
The fund is worth {large_money_range}.
The result was {loss} in {year}.
It affects {ratio} patients.
The margin is plus or minus {percent}.
Dinner is at {spoken_time}.
Upgrade from {bare_version} to {bare_version}.
We charge {money} for adults and {money} for children.
The train leaves at {time}.
We are open from {time} until {time}.
The workshop runs {time_range} on {date}.
Please arrive before {time} and bring {money}.
The contract was signed on {date}.
The deadline is {numeric_date}.
On {date}, {count} people voted.
The village is {length} from the coast.
Leave a gap of {length} between the posts.
The trail is {length_range} long.
The parcel weighs {mass} and costs {money}.
Add {volume} of water and {mass} of flour.
Take {mass} every morning for {duration}.
Store it below {temperature}.
Overnight it fell to {signed_temperature}.
Bake at {temperature} for {duration}.
Prices fell by {percent} in {year}.
About {large_count} people live there.
The library holds {count} films and {count} maps.
The average score was {decimal}.
You need {version} or newer.
{version} fixes {count} bugs.
Order {code} will ship in {duration}.
Total: {money}
Distance to go: {length}
Closes at {time}"""


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def number(self, most_digits: int = 4, decimals: tuple[int, ...] = (0, 0, 1, 2, 3)) -> Decimal:
        whole = self.random.randint(2, 10 ** self.random.randint(1, most_digits) - 1)
        places = self.random.choice(decimals)
        fraction = self.random.randrange(1, 10**places) if places else 0
        return Decimal(f"{whole}.{fraction:0{places}}" if places else whole)

    def amount(self, value: Decimal, unit: str = "", before: str = "", after: str = "") -> Phrase:
        sign = "-" if value < 0 else ""
        return f"{sign}{before}{abs(value):,}{after}", [Amount(value, unit)]

    def money(self, sign: int = 1) -> Phrase:
        value = sign * self.number(6, (0, 0, 2))
        currency = self.random.choice([*"$$$€£₹¥", "A$"])
        word = {"$": " dollars", "€": " euros", "₹": " rupees", "¥": " yen"}.get(currency)
        if word and self.random.random() < 0.25:
            return self.amount(value, currency, after=word)
        return self.amount(value, currency, before=currency)

    def scaled(self, currency: str) -> Phrase:
        value = self.number(3, (0, 1, 2))
        words = [
            (" million", 6),
            (" billion", 9),
            *([("bn", 9), ("m", 6), ("k", 3)] * bool(currency)),
        ]
        word, exponent = self.random.choice(words)
        return f"{currency}{value}{word}", [Amount(value.scaleb(exponent), currency)]

    def money_range(self, word: str = "", exponent: int = 0) -> Phrase:
        low = self.random.randint(3, 400)
        high = low + self.random.randint(1, 400)
        currency = self.random.choice("$€£")
        ends = [Decimal(end).scaleb(exponent) for end in (low, high)]
        return f"{currency}{low}-{high}{word}", [Range(ends[0], ends[1], currency)]

    def loss(self) -> Phrase:
        text, (fact,) = self.amount(self.number(5, (0, 1)))
        assert isinstance(fact, Amount)
        return f"({text})", [Amount(-fact.value)]

    def ratio(self) -> Phrase:
        size = self.random.choice([1, 2, 5]) * 10 ** self.random.randint(3, 5)
        return f"1/{size:,}", [Amount(Decimal(size)), Amount(Decimal(1))]

    def spoken_time(self) -> Phrase:
        hour = self.random.randint(2, 11)
        words, minutes = self.random.choice(
            [("half past", 30), ("quarter past", 15), ("quarter to", -15)]
        )
        return f"{words} {num2words(hour)}", [Time(*divmod(60 * hour + minutes, 60))]

    def bare_version(self) -> Phrase:
        number = f"{self.random.randint(1, 12)}.{self.random.randint(0, 20)}"
        return number, [Verbatim(number)]

    def measure(self, dimension: str, sign: int = 1) -> Phrase:
        unit, spellings = self.random.choice(list(UNITS[dimension].items()))
        spelling = self.random.choice(spellings)
        whole = dimension in ("duration", "temperature")
        value = sign * (self.number(2, (0,)) if whole else self.number())
        return self.amount(value, unit, after=spelling if "°" in spelling else f" {spelling}")

    def length_range(self) -> Phrase:
        low = self.random.randint(2, 40)
        high = low + self.random.randint(1, 40)
        unit, spellings = self.random.choice(list(UNITS["length"].items()))
        link = self.random.choice(["-", "–", " to "])
        return f"{low}{link}{high} {spellings[0]}", [Range(Decimal(low), Decimal(high), unit)]

    def time(self) -> Phrase:
        hour, minute = self.random.randrange(24), self.random.choice([0, 0, 5, 15, 30, 45])
        if self.random.random() < 0.2:
            return f"{hour:02}:{minute:02}", [Time(hour, minute)]
        period = self.random.choice([" %sm", "%sm", " %s.m.", " %sM"]) % "ap"[hour >= 12]
        period = period.upper() if period.endswith("M") else period
        clock = f"{hour % 12 or 12}:{minute:02}" if minute else f"{hour % 12 or 12}"
        return clock + period, [Time(hour, minute)]

    def time_range(self) -> Phrase:
        start = self.random.randint(13, 20)
        end = start + self.random.randint(1, 3)
        return f"{start - 12}-{end - 12} pm", [Time(start, 0), Time(end, 0)]

    def date(self, numeric: bool = False) -> Phrase:
        day, month = self.random.randint(1, 28), self.random.randint(1, 12)
        year, name = self.random.randint(1950, 2035), MONTHS.split()[month - 1]
        if numeric:
            text = self.random.choice([f"{month}/{day}/{year}", f"{year}-{month:02}-{day:02}"])
            ambiguous = "/" in text and day <= 12 and day != month
            return text, [Verbatim(text) if ambiguous else Date(day, month, year, text)]
        if self.random.random() < 0.4:
            return f"{name} {day}", [Date(day, month)]
        text = self.random.choice([f"{name} {day}, {year}", f"{day} {name} {year}"])
        return text, [Date(day, month, year)]

    def version(self) -> Phrase:
        name = self.random.choice(
            ["Python", "PHP", "Ubuntu", "Android", "macOS", "Firefox", "Node"]
        )
        parts = [self.random.randint(1, 24), self.random.choice([0, 1, 4, 10, 12, 20]), 3]
        number = ".".join(map(str, parts[: self.random.choice([2, 2, 3])]))
        return f"{name} {number}", [Verbatim(number)]

    def code(self) -> Phrase:
        digits = f"{self.random.randrange(10**6):0{self.random.choice([6, 8])}}"
        if not digits.startswith("0"):
            return digits, [Amount(Decimal(digits))]
        return digits, [Verbatim(digits)]

    def year(self) -> Phrase:
        year = self.random.randint(1900, 2030)
        return str(year), [Amount(Decimal(year))]

    def sentence(self) -> Phrase:
        makers: dict[str, Callable[[], Phrase]] = {
            "money": self.money,
            "signed_money": lambda: self.money(-1),
            "large_money": lambda: self.scaled(self.random.choice("$€£")),
            "large_money_range": lambda: self.money_range(" million", 6),
            "count": lambda: self.amount(self.number(6, (0,))),
            "large_count": lambda: self.scaled(""),
            "decimal": lambda: self.amount(self.number(2, (1, 3))),
            "percent": lambda: self.amount(
                self.number(2, (0, 1, 2)), "percent", after=self.random.choice(["%", " percent"])
            ),
            "signed_temperature": lambda: self.measure("temperature", -1),
            "numeric_date": lambda: self.date(numeric=True),
        }
        first, *rest = self.random.choice(TEMPLATES.split("\n")).split("{")
        text = first
        facts: list[Fact] = []
        for name, _, after in (part.partition("}") for part in rest):
            make = makers.get(name) or getattr(self, name, None)
            phrase, more = make() if make else self.measure(name)
            text += phrase + (after[1:] if phrase.endswith(".") and after == "." else after)
            facts += more
        return text, facts


@dataclass
class Result:
    source: str
    raw: str
    translation: str
    raw_faults: list[str]
    faults: list[str]


def measure(command: list[str], language: str, count: int, seed: int) -> list[Result]:
    generator = Generator(seed)
    sentences = [generator.sentence() for _ in range(count)]

    def translate(*flags: str) -> list[str]:
        text = "".join(source + "\n" for source, _ in sentences)
        arguments = [*command, "--quiet", "--jsonl", "--to", language, *flags]
        done = subprocess.run(arguments, input=text.encode(), stdout=subprocess.PIPE, check=True)
        return [json.loads(line)["translation"] for line in done.stdout.splitlines()]

    return [
        Result(source, raw, ours, *(changed_facts(facts, each, language) for each in (raw, ours)))
        for (source, facts), raw, ours in zip(
            sentences, translate("--raw"), translate(), strict=True
        )
    ]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--binary", type=Path, default=Path(__file__).parents[2] / "build/regard")
    parser.add_argument("--model", help="the default is regard's own for each language")
    parser.add_argument("--to", nargs="+", default=["fr", "de", "ro"])
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    changed = 0
    for language in arguments.to:
        command = [str(arguments.binary), *(["-m", arguments.model] if arguments.model else [])]
        results = measure(command, language, arguments.count, arguments.seed)
        wrong = [result for result in results if result.faults]
        for result in wrong:
            print(f"  {result.source}\n    {result.translation}\n    {'; '.join(result.faults)}")
        print(
            f"{language}: of {len(results)} sentences, {len(wrong)} changed a fact "
            f"({sum(bool(result.raw_faults) for result in results)} with --raw); "
            f"{sum(not result.raw_faults for result in wrong)} were right with --raw and wrong "
            "by default",
            flush=True,
        )
        changed += len(wrong)
    return 1 if changed else 0


if __name__ == "__main__":
    sys.exit(main())
