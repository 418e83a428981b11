"""Takes the thrift URI and the warehouse. Each line of input is a tag and a table, to which it appends a row.

The answer is "> TAG MILLISECONDS [[ROWS]]".
"""

import sys
import time

import pyarrow
from pyiceberg.catalog import Catalog, load_catalog


def append(catalog: Catalog, name: str) -> int:
    row = pyarrow.table({"id": [1]})
    table = catalog.create_table_if_not_exists(name, row.schema)
    table.append(row)
    return table.scan().to_arrow().num_rows


def main(uri: str, warehouse: str) -> None:
    catalog = load_catalog("lab", type="hive", uri=uri, warehouse=warehouse)
    for line in sys.stdin:
        tag, name = line.split()
        start = time.monotonic()
        rows = append(catalog, name)
        print(f"> {tag} {round((time.monotonic() - start) * 1000)} [[{rows}]]", flush=True)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])
