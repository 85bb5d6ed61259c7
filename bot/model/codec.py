"""The model as JSON."""

from functools import cache
from typing import Any

import msgspec

# The hooks are called for `Label`, the one type here that msgspec does not know.
encode = msgspec.json.Encoder(enc_hook=str).encode


@cache
def _decoder(shape: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(shape, dec_hook=lambda label_type, name: label_type(name))


def decode(content: bytes, shape: Any) -> Any:
    return _decoder(shape).decode(content)
