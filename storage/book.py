"""The book: the best trusted search so far of each position, for each version of the evaluation."""

from sqlalchemy import Connection, Insert, select

from .rows import Document
from .schema import findings
from .write.bulk import Bulk, upsert

_ENTRY = [column for column in findings.c if not column.primary_key]


def _keep_the_better(dialect: str) -> Insert:
    insert = upsert(findings, dialect)
    new, old = insert.excluded, findings.c
    return insert.on_conflict_do_update(
        index_elements=list(findings.primary_key),
        set_={column.name: new[column.name] for column in _ENTRY},
        where=(new.proved & ~old.proved) | ((new.proved == old.proved) & (new.depth > old.depth)),
    )


# One at a time, since PostgreSQL refuses a statement that meets the same row twice.
KEEP_ENTRY = Bulk(_keep_the_better, together=1)


def entry(connection: Connection, position: bytes, evaluation: str | None) -> Document | None:
    """Return an entry's columns and its `evaluation`. Where none is asked for, the best entry of any is given."""
    query = select(*_ENTRY, findings.c.evaluation).where(findings.c.position == position)
    if evaluation is not None:
        query = query.where(findings.c.evaluation == evaluation)
    row = connection.execute(query.order_by(findings.c.proved.desc(), findings.c.depth.desc())).first()
    return None if row is None else row._asdict()
