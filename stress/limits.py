"""The only places where umlaut may refuse a directive. Each is a row of the first table in docs/limits.md."""

from enum import Enum


class Limit(Enum):
    BIT_FIELD = "A bit-field"
    VALUE_OF_BLOCK = "The last statement of `({ … })`"
    PURE_VIRTUAL = "A pure virtual function"
    TEMPLATE_PROTOTYPE = "A parameter of a function template's prototype"
    OUT_OF_LINE_PACK = "A parameter pack in the out-of-line definition"
