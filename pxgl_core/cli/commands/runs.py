from pxgl_core.cli.options import Json
from pxgl_core.cli.output import print_json, print_table, records
from pxgl_core.errors import InputError


def command(json: Json = False) -> None:
    """List the stored runs, newest first."""
    import pandas as pd

    from pxgl_core.runs.store import list_runs

    rows: list[tuple[str, str, str]] = []
    for stored in list_runs():
        try:
            rows.append((stored.id, stored.record().name, stored.status().state))
        except InputError as error:
            rows.append((stored.id, str(error), "unreadable"))
    table = pd.DataFrame(rows, columns=["run", "name", "state"])
    if json:
        print_json({"runs": records(table)})
    else:
        print_table(table)
