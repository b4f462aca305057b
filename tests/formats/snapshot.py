"""The schemas of all the JSON in the database. `python -m tests.formats.snapshot` saves those of a new format."""

import json
from pathlib import Path

import msgspec

from mailbot.store import schema

SAVED = Path(__file__).with_name(f"{schema.REVISION}.schema.json")


def current():
    columns = schema.packed_columns()
    schemas, shapes = msgspec.json.schema_components([column.type.shape for column in columns])
    return json.loads(msgspec.json.encode({"columns": dict(zip(map(str, columns), schemas, strict=True))} | shapes))


if __name__ == "__main__":
    with SAVED.open("x") as file:  # A format that has a snapshot is fixed.
        file.write("{\n" + ",\n".join(f"{json.dumps(k)}: {json.dumps(v)}" for k, v in current().items()) + "\n}\n")
