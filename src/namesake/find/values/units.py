"""The units that the check knows, by their names in CLDR, and how they convert."""

from typing import NamedTuple

PERCENT = "concentr-percent"
DEGREES = "temperature-generic"

# Each unit's size, and the symbols that it has in every language. Babel carries no sizes.
_TABLE: dict[str, dict[str, tuple[float, str]]] = {
    "length": {
        "nanometer": (1e-9, "nm"),
        "micrometer": (1e-6, "µm μm"),
        "millimeter": (1e-3, "mm"),
        "centimeter": (1e-2, "cm"),
        "meter": (1, "m"),
        "kilometer": (1e3, "km Km KM kms"),
        "inch": (0.0254, ""),
        "foot": (0.3048, "ft"),
        "yard": (0.9144, "yd yds"),
        "mile": (1609.344, ""),
        "nautical-mile": (1852, "nmi"),
    },
    "area": {
        "square-centimeter": (1e-4, "cm² cm2"),
        "square-meter": (1, "m² m2 qm sqm ㎡"),
        "hectare": (1e4, ""),
        "square-kilometer": (1e6, "km² km2"),
        "square-foot": (0.09290304, "ft²"),
        "acre": (4046.8564224, ""),
        "square-mile": (2589988.110336, "mi²"),
    },
    "volume": {
        "milliliter": (1e-3, "ml mL"),
        "centiliter": (1e-2, "cl cL"),
        "deciliter": (0.1, "dl dL"),
        "liter": (1, "l L"),
        "cubic-centimeter": (1e-3, "cm³ cm3"),
        "cubic-meter": (1e3, "m³ m3"),
        "fluid-ounce": (0.0295735, ""),
        "gallon": (3.785411784, ""),
    },
    "mass": {
        "microgram": (1e-6, "µg μg mcg"),
        "milligram": (1e-3, "mg"),
        "gram": (1, "g"),
        "kilogram": (1e3, "kg Kg KG kgs"),
        "tonne": (1e6, "t"),
        "ounce": (28.349523125, "oz"),
        "pound": (453.59237, "lb lbs"),
        "stone": (6350.29318, ""),
    },
    "duration": {
        "nanosecond": (1e-9, "ns"),
        "microsecond": (1e-6, "µs μs"),
        "millisecond": (1e-3, "ms"),
        "second": (1, "s"),
        "minute": (60, "min"),
        "hour": (3600, "h"),
        "day": (86400, ""),
        "week": (604800, ""),
        "month": (2629800, ""),
        "year": (31557600, ""),
        "decade": (315576000, ""),
        "century": (3155760000, ""),
    },
    "digital": {
        "bit": (0.125, "bit"),
        "byte": (1, "B"),
        "kilobit": (125, "kbit Kbit kb Kb kbps Kbps"),
        "kilobyte": (1e3, "kB KB kb Kb KiB kiB"),
        "megabit": (125e3, "Mbit Mb mb Mbps"),
        "megabyte": (1e6, "MB mb MiB"),
        "gigabit": (125e6, "Gbit Gb gb Gbps"),
        "gigabyte": (1e9, "GB gb GiB"),
        "terabyte": (1e12, "TB TiB"),
        "petabyte": (1e15, "PB PiB"),
    },
    "speed": {
        "meter-per-second": (1, "m/s"),
        "kilometer-per-hour": (1 / 3.6, "km/h kmh kph"),
        "mile-per-hour": (0.44704, "mph"),
        "knot": (0.514444, "kn"),
    },
    "temperature": {"generic": (1, "°"), "celsius": (1, "°C ℃ ºC"), "fahrenheit": (5 / 9, "°F ℉ ºF")},
    "power": {
        "milliwatt": (1e-3, "mW"),
        "watt": (1, "W"),
        "kilowatt": (1e3, "kW KW"),
        "megawatt": (1e6, "MW"),
        "gigawatt": (1e9, "GW"),
        "horsepower": (745.7, "hp"),
    },
    "energy": {
        "joule": (1, "J"),
        "kilojoule": (1e3, "kJ"),
        "kilocalorie": (4184, "kcal"),
        "kilowatt-hour": (3.6e6, "kWh"),
        "megawatt-hour": (3.6e9, "MWh"),
        "gigawatt-hour": (3.6e12, "GWh"),
    },
    "frequency": {
        "hertz": (1, "Hz"),
        "kilohertz": (1e3, "kHz KHz"),
        "megahertz": (1e6, "MHz"),
        "gigahertz": (1e9, "GHz"),
    },
    "pressure": {
        "pascal": (1, "Pa"),
        "hectopascal": (100, "hPa"),
        "kilopascal": (1e3, "kPa"),
        "megapascal": (1e6, "MPa"),
        "millibar": (100, "mbar"),
        "bar": (1e5, "bar"),
        "millimeter-ofhg": (133.322, "mmHg"),
        "pound-force-per-square-inch": (6894.757, "psi"),
    },
    "electric": {
        "milliampere": (1e-3, "mA"),
        "ampere": (1, "A"),
        "milliampere-hour": (1e-3, "mAh"),
        "ampere-hour": (1, "Ah"),
        "millivolt": (1e-3, "mV"),
        "volt": (1, "V"),
        "kilovolt": (1e3, "kV"),
    },
    "graphics": {"pixel": (1, "px"), "megapixel": (1e6, "Mpx")},
    "concentr": {"percent": (0.01, "% ％ ٪"), "permille": (0.001, "‰ ؉")},
}


class Unit(NamedTuple):
    dimension: str
    size: float
    symbols: list[str]


UNITS = {
    f"{group}-{name}": Unit(
        name.removeprefix("milli").removeprefix("kilo") if group == "electric" else group,
        size,
        symbols.split(),
    )
    for group, units in _TABLE.items()
    for name, (size, symbols) in units.items()
}
# Words leave the difference to the rest of the sentence: `50 miles an hour`, `20 degrees`, `4 meters square`.
KIN = [
    {"length-mile", "speed-mile-per-hour"},
    {"length-mile", "length-nautical-mile"},
    {"length-kilometer", "speed-kilometer-per-hour"},
    {"length-meter", "speed-meter-per-second"},
    {"power-kilowatt", "energy-kilowatt-hour"},
    {"power-megawatt", "energy-megawatt-hour"},
    {"power-gigawatt", "energy-gigawatt-hour"},
    {"mass-ounce", "volume-fluid-ounce"},
    {DEGREES, "temperature-celsius"},
    {DEGREES, "temperature-fahrenheit"},
]


def dimension(unit: str) -> str:
    """A unit that is not in the table is a currency."""
    return UNITS[unit].dimension if unit in UNITS else "money"


def convert(amount: float, unit: str, other: str) -> list[float]:
    """What an amount may come to in another unit. Empty if the two do not convert."""
    if unit == other or dimension(unit) != dimension(other) or unit not in UNITS:
        return []
    ratio = UNITS[unit].size / UNITS[other].size
    if dimension(unit) == "temperature":
        scales = {unit, other} - {DEGREES}
        to_celsius, to_fahrenheit = (amount - 32) * 5 / 9, amount * 9 / 5 + 32
        if len(scales) < 2:
            return [to_celsius, to_fahrenheit]
        return [to_celsius if ratio < 1 else to_fahrenheit, amount * ratio]  # A reading, or a difference.
    if dimension(unit) == "digital":
        return [amount * ratio, amount * _binary_size(unit) / _binary_size(other)]
    return [amount * ratio]


def _binary_size(unit: str) -> float:
    prefixes = ("kilo", "mega", "giga", "tera", "peta")
    power = next((power for power, prefix in enumerate(prefixes, 1) if prefix in unit), 0)
    return UNITS[unit].size * 1.024**power
