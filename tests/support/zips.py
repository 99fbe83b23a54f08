"""Makes zips, of any names and with any faults."""

import io
import stat
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo


def zipped(files, links=(), method=ZIP_DEFLATED):
    """`links` names those of the files that are symbolic links."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = ZipInfo(name)
            entry.external_attr = (stat.S_IFLNK if name in links else stat.S_IFREG) << 16
            archive.writestr(entry, content, method)
    return buffer.getvalue()


def contents(folder):
    return {each.relative_to(folder).as_posix(): each.read_text() for each in folder.rglob("*") if each.is_file()}
