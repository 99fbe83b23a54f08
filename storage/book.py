"""The results of trusted searches: for each position and version of the evaluation, the best so far."""

from sqlalchemy import Connection, Insert, select

from .rows import BookEntry
from .schema import findings
from .write.bulk import Bulk, upsert


def _keep_the_better(dialect: str) -> Insert:
    insert = upsert(findings, dialect)
    new, old = insert.excluded, findings.c
    return insert.on_conflict_do_update(
        index_elements=list(findings.primary_key),
        set_={name: new[name] for name in BookEntry._fields},
        where=(new.proved & ~old.proved) | ((new.proved == old.proved) & (new.depth > old.depth)),
    )


# One at a time, since PostgreSQL refuses a statement that meets the same row twice.
KEEP_FINDING = Bulk(_keep_the_better, " ".join(("position", "evaluation", *BookEntry._fields)), together=1)


def finding(connection: Connection, position: bytes, evaluation: str | None) -> tuple[str, BookEntry] | None:
    """With its evaluation's version. Where none is asked for, it is the best of any."""
    query = select(findings.c.evaluation, *findings.c[BookEntry._fields]).where(findings.c.position == position)
    if evaluation is not None:
        query = query.where(findings.c.evaluation == evaluation)
    row = connection.execute(query.order_by(findings.c.proved.desc(), findings.c.depth.desc())).first()
    return None if row is None else (row[0], BookEntry(*row[1:]))
